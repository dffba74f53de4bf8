# SPDX-License-Identifier: Apache-2.0
"""For `make engine`: faults all through each call, and the secrets of the driver's own code."""

from collections import defaultdict

import pytest

from engine import faults
from firmware.test_residue import check
from lab.bench.tracer import printed_by, trace
from lab.checkout import BUILD

FIRMWARE = BUILD / "cortex-m4-engine/tests/firmware"


@pytest.mark.parametrize("call", faults.CALLS)
def test_a_failing_engine_gives_an_error(library, call):
    faults.check_faults(library, call, places=30)


@pytest.mark.parametrize("call", faults.CALLS)
def test_a_reset_in_any_one_turn_gives_an_error(library, call):
    faults.check_each_turn(library, call)


def test_no_secret_stays_on_the_stack():
    check(printed_by(FIRMWARE / "residue.elf", b"\0"))


def test_whole_calls_take_the_same_path_and_cycles_under_any_keys():
    seen = defaultdict(list)
    for each in trace(FIRMWARE / "instruction_counts.elf"):
        seen[each.op].append((each.path, each.cost.cycles.total()))
    steady = {op for op, runs in seen.items() if runs == runs[: len(runs) // 3] * 3}
    # The very first call is left out, since it waits for the wipe that follows a reset.
    assert steady >= {
        *("cls.p256.request", "cls.p256.sign", "bls.sign", "bls.public_key"),
        *("gsc.join", "gsc.member_load", "gsc.signcrypt", "gsc.unsigncrypt", "gsc.trace"),
        *("idka.node", "idka.server", "session.seal", "session.open", "periods_issue"),
    }
    assert "leak" not in steady
