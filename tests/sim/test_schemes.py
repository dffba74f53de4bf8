# SPDX-License-Identifier: Apache-2.0
"""Every scheme on both links, with nodes that misbehave, by computation and by cost."""

import json
from pathlib import Path

import pytest
from pytest import approx  # noqa: PT013

from ioe._sim import schemes
from lab.bench.figures import AVR, COMMITTED, Figures
from sim.study import Study, seconds, where
from sim.test_scenario import load
from tool import manual

SECURE = ["cls", "cls-compact", "cls-session", "idka", "gsc", "bls", "pqid", "pqid-signed", "cid"]
SKIPPED_BY_COST = ("gsc", "bls", "cid")
HOSTILE = """
scheme: {scheme}
topology: {{sensors: 5}}
link: {{type: {link}, sleep: no}}
gateway_board: {{clock: 1 GHz}}
traffic: {{period: 20 min, payload: 20, readings_per_session: 4}}
enrolment: over-the-air
misbehaving: {{forgers: 1, replayers: 1, revoked: 1}}
bulletin: {{at: 40 min, also_revoked: 3}}
duration: 2 h
compute: {compute}
seeds: 1
"""


def without_the_case(rows, label):
    return [row | {"case": 0, "label": ""} for row in where(rows, label=label)]


@pytest.mark.parametrize("link", ["6lowpan", "mesh"])
@pytest.mark.parametrize("scheme", SECURE)
def test_each_attack_is_refused_and_the_cost_alone_gives_the_same_network(scheme, link):
    compute = "[real, cost]" if scheme in SKIPPED_BY_COST else "cost"
    study = Study(HOSTILE.format(scheme=scheme, link=link, compute=compute))
    real, *skipped = study.cases.values()
    assert real["computation"] == "real"
    for cost in skipped:
        assert cost["computation"] == "cost"
        assert "replaced by its cost, and no cryptography ran, in compute cost." in study.page
        for rows in (study.nodes, study.messages):
            assert without_the_case(rows, real["label"]) == without_the_case(rows, cost["label"])

    outcomes = real["outcomes"]
    assert outcomes["sensor"] == {"accepted": 12}
    assert outcomes["forger"] == {"forged": 6}
    for role, reason in (("replayer", "replayed"), ("revoked", "revoked")):
        assert {reason} <= set(outcomes[role]) <= {reason, "no_keys"}
    assert where(study.messages, role="revoked", kind="reading", outcome="accepted")
    assert real["metrics"]["bulletin_reach"]["mean"] == 1
    assert (
        len(where(study.messages, label=real["label"], kind="enrolment", outcome="accepted")) == 4
    )


def test_no_security_accepts_every_attack_and_ecdsa_none():
    names = "[none, ecdsa, ecdsa-kept]"
    study = Study(HOSTILE.format(scheme=names, link="6lowpan", compute="real"))
    for role in ("forger", "replayer", "revoked"):
        assert set(study.cases["none"]["outcomes"][role]) == {"accepted"}
        for name in ("ecdsa", "ecdsa-kept"):
            assert "accepted" not in study.cases[name]["outcomes"][role]


def test_sizes_and_times_are_the_librarys_and_the_benchmarks():
    study = Study("""
        scheme: [none, ecdsa, cls, gsc, bls, pqid, pqid-signed, cls-p384-session, pqid-falcon]
        topology: {sensors: 1}
        upkeep: 1 d
        duration: 1 min
        seeds: 1""")
    sizes = {name: study.mean("message_bytes", name) - 64 for name in study.cases}
    assert (sizes["none"], sizes["gsc"], sizes["bls"], sizes["pqid"]) == (0, 299, 6 + 48, 27)
    assert sizes["cls-p384-session"] == 27
    assert sizes["ecdsa"] == sizes["cls"] + 1 + 64
    assert sizes["pqid-signed"] == approx(
        Figures.read(COMMITTED).get("pqid.mldsa44.sign").public_bytes, abs=16
    )
    for name, ops in {
        "gsc": ["reading.signcrypt"],
        "bls": ["registered.bls.protect"],
        "pqid": ["pqid.mldsa44.start", "pqid.mldsa44.confirm", "session.seal"],
    }.items():
        assert study.mean("processor_j_per_reading", name) == approx(
            sum(map(seconds, ops)) * 9.9e-3, rel=1e-4
        )


def test_ecdsa_under_a_kept_key_sends_what_bls_does_with_its_own_signature():
    study = Study("{scheme: ecdsa-kept, topology: {sensors: 1}, duration: 1 min, seeds: 1}")
    assert study.mean("message_bytes") == 64 + 6 + 64
    peer = [seconds(f"cls.p256.{op}", impl="p256-cortex-m4") for op in ("verify_known", "sign")]
    assert [node["processor_j"] / 9.9e-3 for node in study.nodes] == approx(peer)


def test_the_processors_energy_follows_the_payload():
    study = Study("""
        scheme: [cls, gsc]
        topology: {sensors: 1}
        traffic: {payload: [16 B, 4 KiB]}
        duration: 1 min
        seeds: 1""")
    for scheme, ops in {
        "cls": ["cls.p256.sign"] * 2,
        "gsc": ["gsc.unsigncrypt", "gsc.signcrypt"],
    }.items():
        small, large = (where(study.nodes, label=f"{scheme}, payload {n} B") for n in (16, 4096))
        more = [b["processor_j"] - a["processor_j"] for a, b in zip(small, large, strict=True)]
        expected = [seconds(f"{op}_per_kib") * 4080 / 1024 * 9.9e-3 for op in ops]
        assert more == approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("board", "names"),
    [
        ("nrf52840", sorted(schemes.built_in().keys() - {"none"})),
        ("uno", ["ecdsa", "ecdsa-kept", "cls", "cls-p160", "cls-p192-session"]),
    ],
)
def test_every_scheme_takes_longer_over_a_longer_payload(board, names):
    text = f"scheme: {names}\nboard: {board}\ngateway_board: {board}\ntraffic.payload: [1, 4096]"
    times = [[*case.costs["reading"], *case.costs["first_check"]] for case in load(text).cases]
    for short, long in zip(times[::2], times[1::2], strict=True):
        # No hash or cipher here takes under 30 cycles a byte.
        assert all(0 < a < b - 30 * 4095 / 64e6 for a, b in zip(short, long, strict=True))


def test_each_revoked_member_slows_a_gsc_gateway():
    study = Study("{scheme: gsc, bulletin: {at: 0 s, also_revoked: [0, 40]}, traffic: 5 min}")
    short, long = (case["metrics"]["latency_median_s"]["mean"] for case in study.cases.values())
    assert long - short == approx(40 * seconds("gsc.revocation_entry"), rel=0.03)


def test_other_boards_and_other_figures():
    figures = json.loads(COMMITTED.read_text())
    for row in figures["results"]:
        row |= {name: 2 * row[name] for name in ("cycles", "cycles_flash") if name in row}
    Path("slow.json").write_text(json.dumps(figures))
    study = Study(
        "board: [uno, {name: nrf52840, clock: 128 MHz, processor: 6 mA}]\nupkeep: 1 d\nseeds: 1",
        "--figures",
        "slow.json",
    )
    uno, fast = (
        case["metrics"]["processor_j_per_reading"]["mean"] for case in study.cases.values()
    )
    assert uno == approx(2 * seconds("cls.p256.sign", target=AVR) * 9.2e-3 * 5, rel=1e-6)
    # Neither the figures' cycles nor the clock changes the wait for random bytes.
    assert fast == approx(seconds("cls.p256.sign") * 6e-3 * 3, rel=1e-6)
    assert "Set by the scenario" in study.page
    assert "Assumed" in study.page


def test_a_board_with_the_engine_has_its_cycles_and_an_assumed_current():
    study = Study(
        "{scheme: gsc, seeds: 1, gateway_board: engine, upkeep: 1 d,"
        " board: [engine, {name: engine, processor: 12 mA}]}"
    )
    assumed, given = (
        case["metrics"]["processor_j_per_reading"]["mean"] for case in study.cases.values()
    )
    assert assumed == approx(seconds("gsc.signcrypt", target="engine") * 6e-3 * 3, rel=0.01)
    assert given == approx(2 * assumed)
    assert "Assumed, for the processor and the engine" in study.page


def test_a_declared_scheme_has_its_sizes_and_times():
    declared = manual.blocks("docs/network.md", "yaml")[-1]
    study = Study(declared + "enrolment: over-the-air\ntopology: {sensors: 1}\nduration: 2 min")
    sizes = [study.mean(f"{name}_bytes", "mine") for name in ("message", "handshake", "enrolment")]
    assert sizes == [64 + 12, 40 + 56 + 16, 40 + 72]
    gateway, sensor = where(study.nodes, label="mine", seed=1)
    assert sensor["processor_j"] == approx((20 + 30 + 2 * (0.3 + 4 / 16)) * 9.9e-6)
    assert gateway["processor_j"] == approx((5 + 30 + 1 + 0.3 + 2 * 4 / 16) * 9.9e-6)


def test_both_modes_agree_in_a_crowd():
    study = Study("""
        scheme: gsc
        gateway_board: {clock: 1 GHz}
        topology: {shape: grid, sensors: 64, spacing: 8 m}
        traffic: {payload: 8, jitter: 2 s}
        duration: 2 min
        compute: [real, cost]
        seeds: 1""")
    real, cost = (without_the_case(study.messages, label) for label in study.cases)
    assert real == cost


def test_ecdsa_on_the_uno_is_micro_eccs():
    study = Study("{scheme: ecdsa, board: uno, upkeep: 1 d, seeds: 1}")
    sign = seconds("cls.p256.sign", target=AVR, impl="micro-ecc")
    assert study.mean("processor_j_per_reading") == approx(sign * 9.2e-3 * 5, rel=1e-6)
