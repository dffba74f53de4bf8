# SPDX-License-Identifier: Apache-2.0
"""The library on the RTL. `make engine` runs the longer tests."""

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
from host.calls.binding import Memory, invoke, outcome
from host.calls.points import BAD_G1, BAD_G2
from host.guards.test_vectors import APIS, CALLS
from lab.checkout import BUILD
from lab.emulators.renode import run_firmware
from lab.pages import marked_tables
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


def test_sphincs_which_could_not_report_a_failure_keeps_off_the_engine(library):
    scheme = library.table("sphincs128s")
    faults.fail(library, faults.NONE)
    invoke(
        scheme.keygen, Memory(scheme.public_key_size), Memory(scheme.secret_key_size), Memory(64)
    )
    assert faults.fail(library, faults.NONE) == 0


def test_the_manuals_tables_are_the_maps():
    """After a change to the map, run `make figures`."""
    assert marked_tables.engine() == marked_tables.ENGINE.read_text()


def test_bare_metal_firmware_runs_on_the_rtl_in_renode():
    lines = run_firmware(BUILD / "cortex-m4-engine/tests/firmware/engine.elf", has_engine=True)
    assert {"cls.p256.verify", "gsc.unsigncrypt", "bls.verify", "idka.server"} <= set(lines)
