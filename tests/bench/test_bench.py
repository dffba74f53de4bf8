# SPDX-License-Identifier: Apache-2.0
"""The emulator's counts are exact, so they can gate; no test here looks at a clock."""

import json
import re
from collections import Counter

import pytest

from lab import bench, cycles, demo, firmware, fleet_bench, network, pages, tables, targets
from lab.figures import COMMITTED, Figures, changes
from lab.renode import run_firmware


@pytest.fixture(scope="module")
def figures():
    return Figures(bench.count(quick=True))


def test_targets_are_met(figures):
    def not_met(*found):
        return {target.name for target in found if target.verdict != "met"}

    assert not_met(*targets.on_cortex_m4(figures), *targets.of_memory(figures)) == set()
    assert not_met(*targets.on_avr(figures)) == set()


def test_counts_are_within_three_percent_of_the_committed_ones(figures):
    """After a change that you intend, run `make figures`."""
    committed = Figures(row for row in Figures.read(COMMITTED) if not bench.is_slow(row.op))
    assert changes(figures, committed) == []


def test_no_part_has_static_ram(figures):
    assert {row.static_ram_bytes for row in figures if row.op.startswith("flash.")} == {0}


@pytest.mark.parametrize(("op", "published"), cycles.PUBLISHED.items())
def test_the_model_is_within_a_tenth_of_a_real_chip(figures, op, published):
    assert figures.get(op, impl="p256-cortex-m4").cycles == pytest.approx(published, rel=0.1)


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
    assert steps == ["enrol", "signed", "anonymous", "trace", "revoke"]


def test_the_networks_page_is_that_of_the_committed_figures():
    committed = Figures.read(COMMITTED)
    outcomes = [network.simulate(scheme, committed) for scheme in network.COSTS]
    assert pages.network(committed, outcomes) == pages.NETWORK.read_text()


@pytest.mark.parametrize("scheme", ["cls", "gsc"])
def test_the_network_charges_the_benchmarks_time_and_energy(figures, scheme):
    outcome = network.simulate(scheme, figures)
    protect, check = (
        network.seconds(figures, network.COSTS[scheme][c]) for c in ("protectCost", "checkCost")
    )
    assert (outcome.sent, outcome.refused, outcome.false_readings) == (300, 0, 0)
    assert outcome.accepted >= 290

    # At 250 kbit/s. Headers, acknowledgements and back-off add a few milliseconds a frame.
    air_time = outcome.message_bytes * 8 / 250_000
    assert 0 < outcome.median_latency - (protect + air_time + check) < 0.02
    assert outcome.sensor_joules_per_reading("processor") == pytest.approx(protect * 3.3e-3 * 3)
    assert 1 < outcome.sensor_joules_per_reading("transmit") / (air_time * 6.4e-3 * 3) < 1.6
    for node in outcome.joules:
        by_state = sum(node[state] for state in ("processor", "transmit", "receive", "sleep"))
        assert node["drawn"] == pytest.approx(by_state, rel=1e-3)


def test_the_simulated_gateway_really_checks(figures):
    for scheme in ("cls", "gsc"):
        outcome = network.simulate(scheme, figures, tamperers=2)
        assert 55 <= outcome.refused <= 60
        assert outcome.false_readings == 0
        assert outcome.accepted <= 240
    unprotected = network.simulate("none", figures, tamperers=2)
    assert (unprotected.refused, unprotected.false_readings) == (0, 60)


def test_the_demo_ends_with_a_table_and_a_report(capsys):
    demo.REPORT.unlink(missing_ok=True)
    demo.main()
    printed = capsys.readouterr().out
    assert re.search(r"signcrypted \(gsc\) +355 ", printed)
    assert printed.endswith("Report: build/demo/report.html\n")
    page = demo.REPORT.read_text()
    assert "Cycles, latency and energy are modelled" in page
    assert "Verified &#34;21.5 C&#34;" in page
    assert "://" not in page
