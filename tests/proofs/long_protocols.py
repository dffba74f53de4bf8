# SPDX-License-Identifier: Apache-2.0
"""Verifpal's search of each protocol. With -s, it prints the attacks."""

from dataclasses import replace

import pytest

from proofs.protocols.cases import LIMITS, REAL, WEAKENED
from proofs.protocols.verifpal import attacks_on


def check(case, folder):
    attacks = attacks_on(case, folder)
    for query, steps in attacks.items():
        print(f"\n{case}: {query}\n{steps}")
    assert set(attacks) == set(case.attacked)


@pytest.mark.parametrize("case", REAL, ids=str)
def test_a_protocol_keeps_its_promises(case, tmp_path):
    check(case, tmp_path)


@pytest.mark.parametrize("case", LIMITS + WEAKENED, ids=str)
def test_an_attack_is_found_and_needs_what_its_case_gives(case, tmp_path):
    check(case, tmp_path)
    # Or else an attack on secrecy could pass for one on forward secrecy, or a forgery for a replay.
    milder = replace(case, sessions=1, meets_mallory=None, last_phase=max(case.last_phase - 1, 0))
    if milder != case:
        check(replace(milder, attacked=()), tmp_path)
