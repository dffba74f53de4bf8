# SPDX-License-Identifier: Apache-2.0
"""The library on the RTL. `make engine` runs the longer tests."""

import hashlib

import pytest

from engine import faults
from host.backends.test_curve import (  # noqa: F401
    test_decoding_agrees_with_the_model_on_small_and_large_x,
)
from host.backends.test_pairing import test_rfc_9380_hashing  # noqa: F401
from host.backends.test_symmetric import (  # noqa: F401
    test_rfc_9380_expand_message,
    test_wycheproof_aes,
)
from host.calls.api import Bls
from host.calls.binding import Memory, outcome
from host.calls.points import BAD_G1, BAD_G2
from host.fleet.site import Authority
from host.guards.test_vectors import APIS, CALLS
from ioe._core import ffi
from lab.checkout import BUILD
from lab.emulators.renode import run_firmware
from lab.pages import marked_tables
from support import nodes
from vectors.record import from_json, to_json

# The first of each is on P-256.
FIRST_VECTORS = {each["call"]: each for each in reversed(CALLS)}


@pytest.mark.parametrize("call", FIRST_VECTORS)
def test_each_call_gives_the_bytes_of_the_fixed_vectors(library, call):
    (scheme, name), vector = call.split("."), FIRST_VECTORS[call]
    output = getattr(APIS[scheme](library), name)(*map(from_json, vector["inputs"].values()))
    assert to_json(output) == vector["output"]


def test_invalid_points_get_the_same_errors(library):
    bls = Bls(library)
    assert [outcome(bls.aggregate, [point]) for point, _ in BAD_G1.values()] == [
        error for _, error in BAD_G1.values()
    ]
    assert [outcome(bls.peer, 1, point) for point, _ in BAD_G2.values()] == [
        error for _, error in BAD_G2.values()
    ]


@pytest.mark.parametrize("call", ["cls.verify", "bls.sign", "gsc.revoked"])
def test_a_failing_engine_gives_an_error(library, call):
    faults.check_faults(library, call, places=6)


@pytest.mark.parametrize("fault", [faults.LOW, faults.HIGH])
def test_a_missing_engine_gives_an_error(library, fault):
    faults.fail(library, fault)
    found = {faults.result_of(library, call) for call in faults.CALLS}
    faults.fail(library, faults.NONE)
    assert found == {"BACKEND"}


@pytest.mark.parametrize("call", ["bls.sign", "gsc.signcrypt"])
def test_a_reset_in_any_one_turn_gives_an_error(library, call):
    faults.check_each_turn(library, call)


def test_what_a_reset_engine_has_encrypted_is_wiped(library):
    faults.fail(library, faults.ONE_TURN)
    result = library.result("ioe_gcm_seal", Memory(28), out := Memory(56), b"", b"x" * 40)
    faults.fail(library, faults.NONE)
    assert (result, out.read()[:40]) == ("BACKEND", bytes(40))


@pytest.mark.parametrize("fault", [faults.RESET, faults.STUCK])
def test_a_hash_is_right_wherever_the_engine_fails(library, fault):
    for transfer in range(100):
        faults.fail(library, fault, transfer)
        library.call("probe_sha256", digest := Memory(32), bytes(range(99)), 0)
        assert digest.read() == hashlib.sha256(bytes(range(99))).digest()
    faults.fail(library, faults.NONE)


def test_a_device_that_starts_before_its_engine_finds_its_bulletin_later(library, monkeypatch):
    monkeypatch.setattr(nodes, "sanitized", lambda: ffi.dlopen(library.path))
    authority = Authority()
    chip = nodes.Chip(authority.keys_of(b"pump"))
    chip.take_bulletin(authority.bulletin(7))
    faults.fail(library, faults.LOW)
    chip.restart()
    assert chip.status.bulletin == 0
    faults.fail(library, faults.NONE)
    assert nodes.outcome(chip.take_bulletin, authority.bulletin(6)) == "stale"
    assert chip.status.bulletin == 7


def test_the_manuals_tables_are_the_maps():
    """After a change to the map, run `make figures`."""
    assert marked_tables.engine() == marked_tables.ENGINE.read_text()


def test_bare_metal_firmware_runs_on_the_rtl_in_renode():
    lines = run_firmware(BUILD / "cortex-m4-engine/tests/firmware/engine.elf", has_engine=True)
    assert {"cls.p256.verify", "gsc.unsigncrypt", "bls.verify", "idka.server"} <= set(lines)
