# SPDX-License-Identifier: Apache-2.0
"""A post-quantum device whose store has no room for a second bulletin."""

from functools import cache
from itertools import count

import pytest

from host.fleet.site import NOW
from host.fleet.test_post_quantum import SUITE, term_of, with_term
from host.fleet.test_post_quantum_renewal import CLASSICAL, FLEET, SIZE, answer, ask, keys_of, take
from ioe import Policy, bulletin
from ioe._core import NULL, call, lib
from ioe._policy import state_of
from support.nodes import KEY, Chip, outcome

OLD, NEW = bulletin.keygen(SUITE), bulletin.keygen(SUITE)
# Who signs each term, and the root that it names.
TERMS = {1: (OLD, OLD), 2: (OLD, NEW), 3: (NEW, NEW)}
# Less than NVS leaves of 32 KB.
ROOM = 23000


@cache
def signed_term(number):
    signer, root = TERMS[number]
    return term_of(signer[0], number, FLEET.issuer, root[1])


def issued(kind, term, number, classical_suite=1):
    policy, entries = Policy(NOW), [(lib.POLICY_TERM, signed_term(term))]
    if kind == "mixed":
        own = term_of(CLASSICAL.bulletin_key, term, CLASSICAL.issuer, CLASSICAL.issuer)
        other = with_term(CLASSICAL.bulletin_key, own, number)
        entries += [(lib.POLICY_CLASSICAL, bytes([classical_suite]) + other[-65:])]
        entries += [(lib.POLICY_TERM, own)]
    for entry in entries:
        call("policy_add", state_of(policy), *entry)
    return bulletin.issue(FLEET.bulletin_key, policy, number)


def device(kind, room=ROOM, replay_slots=0):
    held = [OLD[1] if each == FLEET.issuer else each for each in keys_of(kind)]
    return Chip(held, data_size=SIZE, store_size=room, record_max=512, replay_slots=replay_slots)


def stored_size(chip):
    chip.restart()
    return len(chip.make("get_bulletin", [KEY, NULL], size=SIZE))


@pytest.mark.parametrize("kind", ["pqid", "mixed"])
def test_it_takes_bulletins_a_new_root_and_new_keys(kind):
    chip = device(kind)
    for number, term in enumerate((1, 1, 2, 2, 2, 3, 3), start=1):
        chip.take_bulletin(issued(kind, term, number))
        assert take(chip, answer(ask(chip))) == "ok"
        assert (stored_size(chip) < 300) == (kind == "mixed" and term != 2)
        assert chip.status.bulletin == number


def test_a_gateway_stores_both_forms_and_a_sensor_with_no_room_the_short_one():
    gateway, cramped = device("mixed", replay_slots=9), device("mixed", room=15000)
    gateway.take_bulletin(whole := issued("mixed", 1, 1))
    cramped.take_bulletin(issued("mixed", 2, 1))
    assert stored_size(gateway) == len(whole)
    assert stored_size(cramped) < 300


def test_a_short_form_that_it_could_not_verify_is_not_stored():
    (chip := device("mixed")).take_bulletin(whole := issued("mixed", 1, 1, classical_suite=9))
    assert stored_size(chip) == len(whole)


def test_after_a_power_cut_it_has_a_bulletin_or_refuses_everyone_until_one_comes():
    first, second = (issued("pqid", 1, number) for number in (1, 2))
    numbers = set()
    for changes in count(0, 3):
        (chip := device("pqid")).take_bulletin(first)
        chip.cut_power_after(changes)
        outcome(chip.take_bulletin, second)
        if chip.has_power:
            break
        chip.restart()
        numbers.add(number := chip.status.bulletin)
        assert number or outcome(ask, chip) == "corrupt"
        assert outcome(chip.take_bulletin, second) in ("ok", "repeated")
    assert numbers >= {0, 1}
