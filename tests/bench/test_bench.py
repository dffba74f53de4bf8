# SPDX-License-Identifier: Apache-2.0
"""The emulator's counts are exact, so they can gate; no test here looks at a clock."""

import json
import re
from collections import Counter

import pytest

from lab import benchmark
from lab.bench import cycles, firmware, fleet_bench, targets
from lab.bench.figures import COMMITTED, Figures, changes
from lab.bench.measurements import measure_firmware
from lab.bench.tracer import trace
from lab.emulators.renode import run_firmware
from lab.pages import tables


@pytest.fixture(scope="module")
def figures():
    return Figures(benchmark.count(quick=True))


def test_targets_are_met(figures):
    def not_met(*found):
        return {target.name for target in found if target.verdict != "met"}

    # One draw of this is luck. The next test ties the committed mean to this build.
    signing = Figures.read(COMMITTED).get("pqid.mldsa65.sign")
    assert signing.draws >= 100
    speeds = Figures([signing, *figures])
    missed = {core: not_met(*targets.on(speeds, core)) for core in targets.SPEEDS}
    # docs/benchmarks.md says why these are missed.
    missed["cortex-m4"] -= {"session.seal"}
    missed["rv32imac"] -= {"cls.p256.verify", "gsc.signcrypt"}
    assert {core: ops for core, ops in missed.items() if ops} == {}
    assert not_met(*targets.of_memory(figures), *targets.on_card(figures)) == set()


def test_counts_are_within_three_percent_of_the_committed_ones(figures):
    """After a change that you intend, run `make figures`."""
    committed = Figures(row for row in Figures.read(COMMITTED) if not benchmark.is_slow(row.op))
    assert changes(figures, committed) == []


def test_a_mean_is_of_fresh_draws_and_keeps_the_first(figures):
    rows = {row.op: row for row in measure_firmware(firmware.DEFAULT_LOGIN, draws=3)}
    sign, admit = rows["pqid.mldsa44.sign"], rows["pqid.mldsa44.admit"]
    lines = trace(firmware.DEFAULT_LOGIN.elf, firmware.DEFAULT_LOGIN.page(3))
    counts = [each.cost.instructions.total() for each in lines if each.op == "sign"]
    assert (sign.draws, len(set(counts)), sign.instructions) == (3, 3, round(sum(counts) / 3))
    assert sign.first_draw.cycles == figures.get(sign.op).cycles
    assert admit == figures.get(admit.op)


def test_a_kib_costs_what_its_blocks_do(figures):
    """Against two other rows, of 64 and 256 bytes."""
    short, long = (figures.get(f"yeh.aes128_gcm.bytes_{size}").cycles for size in (64, 256))
    expected = (long - short) * 1024 / 192
    assert figures.get("session.seal_per_kib").cycles == pytest.approx(expected, rel=0.01)


def test_no_part_has_static_ram(figures):
    assert {row.static_ram_bytes for row in figures if row.op.startswith("flash.")} == {0}


@pytest.mark.parametrize(("op", "published"), cycles.PUBLISHED.items())
def test_the_model_is_within_a_tenth_of_a_real_chip(figures, op, published):
    row = figures.get(op, impl="p256-cortex-m4")
    assert (row.cycles, row.cycles_flash) == pytest.approx((published, published), rel=0.1)


def test_only_a_call_that_draws_random_bytes_waits_for_them(figures):
    waits = [figures.get(f"cls.p256.{step}").wait_seconds for step in ("sign", "verify")]
    assert waits == [0.003968, None]


@pytest.mark.parametrize(
    "program", [firmware.DEFAULT, firmware.DEFAULT_LOGIN], ids=lambda program: program.name
)
def test_renode_counts_the_same(figures, program):
    instructions, stack = Counter(), Counter()
    for line in run_firmware(program.elf, provisioning=program.provisioning):
        _, name, count, depth, *_ = line.split()
        op = program.prefix + name
        instructions[op] += int(count)
        stack[op] = max(stack[op], int(depth))
    assert len(instructions) > 10
    # Renode's reading of its own counter is now and then an instruction off.
    ours = {op: figures.get(op).instructions for op in instructions}
    assert ours == pytest.approx(dict(instructions), abs=4)
    assert stack == {op: figures.get(op).stack_bytes for op in stack}


def test_json_has_each_peer_beside_ours(figures, tmp_path):
    figures.write(tmp_path / "bench.json")
    results = json.loads((tmp_path / "bench.json").read_text())["results"]
    emulated = [result for result in results if result["target"] == "cortex-m4"]
    keys = ["op", "target", "impl", "instructions", "cycles", "stack_bytes"]
    assert all(list(result)[: len(keys)] == keys for result in emulated)
    measured = {(result["op"], result["impl"]) for result in emulated}
    # Our own AES only ever encrypts.
    alone = {op for op, _ in measured if (op, "ioe") not in measured}
    assert alone == {"aes128_cbc.decrypt", *cycles.PUBLISHED}
    assert measured >= {
        ("cls.p256.sign", "mbedtls"),
        ("cls.p256.verify", "p256-cortex-m4"),
        ("pairing.pair", "stock-relic"),
    }
    assert re.search(r"pairing.pair .*stock-relic .*\(\d+\.\d\dx\)", tables.headline(figures))


def test_the_fleets_benchmark_runs_every_step():
    steps = [row.op.removeprefix("fleet.3.") for row in fleet_bench.measure(3)]
    assert steps == [
        "enrol",
        "signed",
        "anonymous",
        "trace",
        "revoke",
        "revoke_a_tenth",
        "signed_a_tenth_revoked",
        "status",
    ]


def test_a_registered_scheme_gets_rows_of_its_own(figures):
    for step, same in (("protect", "bls.sign"), ("check", "bls.verify")):
        registered = figures.get(f"registered.bls.{step}").instructions
        assert registered == pytest.approx(figures.get(same).instructions, rel=0.02)
