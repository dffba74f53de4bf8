# SPDX-License-Identifier: Apache-2.0
"""The card is pulled out before, within and after each write and erase."""

import random

import pytest

from card.issuer import KEY, PERIOD, PIN, WRONG, answer_of
from ioe._device.card import Card
from support.cards import Chip


def torn(image, changes):
    """A card for each place: with none of a change, with half, and with some of its bits."""
    flash, bits = bytearray(image), random.Random(1)
    for offset, new in changes:
        place, half = slice(offset, offset + len(new)), len(new) // 2
        old = bytes(flash[place])
        mixed = bytes(a ^ (a ^ b) & bits.getrandbits(8) for a, b in zip(old, new, strict=True))
        for flash[place] in (old, new[:half] + old[half:], old[:half] + new[half:], mixed):
            yield Chip(flash)
        flash[place] = new
    yield Chip(flash)


def tries_left(issuer, chip):
    card, left = Card(Chip(chip.flash[:]).transmit), 0
    while answer_of(card.signcrypt, WRONG, issuer.order()) == "pin":
        left += 1
    return left


def changes_of(image, action):
    action(Card((chip := Chip(image)).transmit))
    return chip.changes


@pytest.mark.parametrize("uses", [0, 9], ids=["new", "worn"])
def test_the_try_is_spent_before_anything_depends_on_the_pin(issuer, uses):
    card = Card((chip := Chip(issuer.image)).transmit)
    for pin in [PIN] * uses + [WRONG]:
        answer_of(card.signcrypt, pin, b"\0")
    image = chip.flash[:]
    right, wrong = (
        changes_of(image, lambda card, pin=pin: answer_of(card.signcrypt, pin, b"\0"))
        for pin in (PIN, WRONG)
    )
    assert right[:-1] == wrong
    assert [tries_left(issuer, each) for each in torn(image, right)] == [2] * 12 + [1] + [3] * 4
    assert all(map(issuer.is_accepted, torn(image, right)))


@pytest.mark.parametrize("pin", [PIN, WRONG])
@pytest.mark.parametrize("changes", [0, 1, 2])
def test_flash_that_stores_nothing_gives_no_free_try(issuer, pin, changes):
    (chip := Chip(issuer.image)).changes_left = changes
    assert answer_of(Card(chip.transmit).signcrypt, pin, issuer.order()) == 0x6581


def test_no_tear_and_no_stuck_generator_repeats_a_nonce(issuer):
    def use(chip):
        chip.random = bytes
        return Card(chip.transmit).signcrypt(PIN, issuer.order())[3:51]

    chip = Chip(issuer.image)
    given = {use(chip) for _ in range(9)}
    image, chip.changes = chip.flash[:], []
    use(chip)
    assert len(given) == 9
    assert given.isdisjoint(map(use, torn(image, chip.changes)))


@pytest.mark.parametrize("period", [0, PERIOD + 2, PERIOD + 7], ids=["lasting", "again", "later"])
def test_a_load_loses_no_credential_that_is_in_use(issuer, period):
    card, in_use = Card((chip := Chip(issuer.image)).transmit), range(PERIOD + 1, PERIOD + 7)
    for each in (PERIOD, *in_use):
        card.load(KEY, issuer.credential(each))
    new = issuer.credential(period) if period else bytes(4) + issuer.join()[0]
    image = chip.flash[:]
    changes = changes_of(image, lambda card: card.load(KEY, new))
    assert len(changes) == 38
    for place, each in enumerate(torn(image, changes)):
        assert issuer.is_accepted(each, period if period < PERIOD + 7 else in_use[place % 6])
        if place % 16 == 1:
            Card(each.transmit).load(KEY, new)
            assert all(issuer.is_accepted(each, held) for held in (0, period, *in_use))


def test_a_new_pin_leaves_the_old_one_or_the_new(issuer):
    changes = changes_of(issuer.image, lambda card: card.load(KEY, WRONG))
    takes_old = [
        [answer_of(Card(each.transmit).signcrypt, pin, issuer.order()) for pin in (PIN, WRONG)]
        for each in torn(issuer.image, changes)
    ]
    assert takes_old == [["ok", "pin"]] * 24 + [["pin", "ok"]]


def test_personalisation_locks_only_a_whole_card_and_can_be_done_again(issuer):
    issuer.personalise(chip := Chip(), issuer.member_key)
    locked = []
    for each in torn(Chip().flash[:], chip.changes):
        locked.append(Card(each.transmit).is_locked)
        if not locked[-1]:
            assert answer_of(Card(each.transmit).signcrypt, PIN, issuer.order()) == 0x6985
            issuer.personalise(each, issuer.member_key)
        assert issuer.is_accepted(each)
    assert locked == [False] * (4 * len(chip.changes) - 3) + [True] * 4


def test_a_locked_card_whose_key_is_damaged_gives_its_credential_to_nobody(issuer):
    card = Card((chip := Chip(b"\0" + issuer.image[1:])).transmit)
    assert answer_of(card.signcrypt, PIN, issuer.order()) == 0x6985
    card.put_key(bytes(32))
    card.load(bytes(32), PIN)
    assert answer_of(card.lock) == 0x6985
    assert issuer.member_key[3:35] in issuer.image
    assert issuer.member_key[3:35] not in chip.flash[:]
