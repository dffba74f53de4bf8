# SPDX-License-Identifier: Apache-2.0
"""What a card answers, to a right reader and to a wrong one."""

import pytest

from card.issuer import KEY, PERIOD, PIN, WRONG, answer_of, epoch_in
from host.calls.points import BAD_G1
from ioe import _periods, gsc, reading
from ioe._core import ffi
from ioe._device.card import AID, Card
from ioe._files import records
from ioe._files.records import Kind
from model import gsc as model
from model.bls12_381 import ORDER, decode, g, g2, pair
from support.cards import Chip

SELECT = "00a4040c08" + AID.hex()
VERIFY = "0020000008" + PIN.hex()


@pytest.fixture
def chip(issuer):
    return Chip(issuer.image)


def statuses(chip, *apdus):
    return " ".join(chip.transmit(bytes.fromhex(each))[-2:].hex() for each in apdus)


def signing(data, is_chained=False):
    return f"{'90' if is_chained else '80'}2a0000{len(data):02x}{data.hex()}"


@pytest.mark.parametrize(
    ("count", "size", "ad_size"), [(1, 0, 0), (1, 255, 49), (1, 49, 255), (2, 8, 1), (12, 9, 7)]
)
def test_each_receiver_opens_its_message_and_the_manager_traces_it(
    issuer, chip, count, size, ad_size
):
    plaintext, ad, group = bytes(range(size)), b"a" * ad_size, gsc.Group(issuer.group_key)
    made = Card(chip.transmit).signcrypt(PIN, issuer.order(0, count, plaintext, ad))
    opened = [group.unsigncrypt(key, made, ad=ad) for key, _ in issuer.receivers[:count]]
    assert opened == [plaintext] * count
    assert group.trace([issuer.join()[1], issuer.entry], made, ad=ad).name == b"driver"


@pytest.mark.parametrize("step", [1, 54, 56])
def test_a_chain_may_be_cut_anywhere_and_the_answer_fetched_in_any_pieces(issuer, chip, step):
    order = issuer.order(count=2, ad=b"challenge")
    chain = [signing(order[at : at + step], True) for at in range(0, len(order), step)]
    assert set(statuses(chip, SELECT, VERIFY, *chain).split()) == {"9000"}
    answer, made = chip.transmit(bytes.fromhex("802a0000")), b""
    while answer[-2] == 0x61:
        answer = chip.transmit(b"\0\xc0\0\0" + bytes([min(step, answer[-1] or 256)]))
        made += answer[:-2]
    key = issuer.receivers[1][0]
    assert gsc.Group(issuer.group_key).unsigncrypt(key, made, ad=b"challenge") == b"unlock"


@pytest.mark.parametrize(
    ("apdus", "expected"),
    [
        (["", "00", "00a404", "00a4040009" + AID.hex(), "00a40400000008"], "6700 " * 5),
        ([SELECT + "00", SELECT + "0000"], "9000 6700"),
        ([VERIFY, "00a4040c01f0", "00a40000023f00", VERIFY], "6985 6a82 6a82 6985"),
        (["00a4040108" + AID.hex(), SELECT, "00200080"], "6a86 9000 6a86"),
        ([SELECT, "00b0000000", "80ca000000", "0c200000", "a0200000"], "9000 6d00 6d00 6e00 6e00"),
        ([SELECT, "10" + VERIFY[2:], "0020000003313233"], "9000 6884 6700"),
        (
            [SELECT, "00200000", VERIFY, "00200000", SELECT, "00200000"],
            "9000 6300 9000 9000 9000 6300",
        ),
        ([SELECT, "00c0000001", "802a0000"], "9000 6985 6982"),
        (
            ["00a4040008" + AID.hex(), "00c0000010", "00c000000f", "00c0000001"],
            "610f 6c0f 9000 6985",
        ),
        (["00a4040008" + AID.hex(), "00c000000100"], "610f 6700"),
        ([SELECT, VERIFY, "902a0000", VERIFY, "802a0000"], "9000 9000 9000 6883 6982"),
        ([SELECT, VERIFY, "902a0000", SELECT, "802a0000"], "9000 9000 9000 9000 6982"),
        ([SELECT, VERIFY, "802a0000"], "9000 9000 6700"),
        ([SELECT, VERIFY, signing(bytes(11))], "9000 9000 6a80"),
        ([SELECT, VERIFY, signing(b"\1\xff\x32" + bytes(8))], "9000 9000 6a84"),
        ([SELECT, VERIFY, signing(b"\x0d" + bytes(10))], "9000 9000 6a84"),
        ([SELECT, "80d8000020" + KEY.hex(), "80d8000001ff", "00440000"], "9000 6985 6700 9000"),
        ([SELECT, "0084000008", "008400000110", "00440000011f"], "9000 6c10 6700 6700"),
        ([SELECT, "80e8000020" + "00" * 32, "80e8000001ff", "80e80000"], "9000 6985 6700 6700"),
    ],
)
def test_status_words(chip, apdus, expected):
    assert statuses(chip, *apdus) == expected.strip()


def test_an_order_must_be_exact_and_its_keys_sound(issuer, chip):
    order, twice = issuer.order(), issuer.order(count=2)[:-55] + issuer.destinations[0]
    keys = [records.frame(Kind.GSC_DESTINATION_KEY, point) for point, _ in BAD_G1.values()]
    spoiled = [twice, order[:-1] + bytes([order[-1] ^ 1]), *(order[:-55] + key for key in keys)]
    card = Card(chip.transmit)
    assert {answer_of(card.signcrypt, PIN, each) for each in spoiled} == {0x6A80}
    assert {answer_of(card.signcrypt, PIN, each) for each in (order[:-1], order + b"\0")} == {
        0x6700
    }


def test_a_pin_pays_for_one_message(issuer, chip):
    assert statuses(chip, SELECT, VERIFY, *[signing(issuer.order())] * 2) == "9000 9000 6100 6982"


def test_three_wrong_pins_in_a_row_block_it_until_the_issuer_sets_another(issuer, chip):
    def tries(*pins):
        return [answer_of(Card(chip.reset().transmit).signcrypt, e, issuer.order()) for e in pins]

    assert tries(*[WRONG, WRONG, PIN] * 4) == ["pin", "pin", "ok"] * 4
    assert tries(WRONG, WRONG) == ["pin"] * 2
    assert Card(chip.transmit).has_key(KEY)
    assert tries(WRONG, PIN) == ["pin", "blocked"]
    Card(chip.transmit).load(KEY, WRONG)
    assert tries(PIN, WRONG) == ["pin", "ok"]


def test_it_signs_only_once_locked_and_locks_only_once_whole(issuer):
    card, lasting = Card((chip := Chip()).transmit), bytes(4) + issuer.member_key
    assert (card.is_locked, answer_of(card.lock), answer_of(card.load, KEY, PIN)) == (
        False,
        0x6985,
        0x6985,
    )
    for contents in (PIN, lasting):
        card.put_key(KEY)
        card.load(KEY, contents)
        assert answer_of(card.lock) == 0x6985
    card.load(KEY, PIN)
    assert answer_of(card.signcrypt, PIN, issuer.order()) == 0x6985
    card.lock()
    assert Card(chip.transmit).is_locked
    assert issuer.is_accepted(chip)


def test_a_load_works_once_and_only_with_the_key_and_a_sound_credential(issuer, chip):
    chip.random, sent = bytes, []
    card = Card(lambda apdu: sent.append(apdu.hex()) or chip.transmit(apdu))
    card.load(KEY, PIN)
    assert statuses(chip, sent[-1]) == "6985"
    assert statuses(chip.reset(), *sent[-4:]) == "610f 9000 9000 6982"
    assert not card.has_key(bytes(32))
    own = issuer.member_key[3:-4]
    unsound = [bytes(32) + own[32:], own[:32] + BAD_G1["generator plus torsion"][0] + own[80:]]
    for key in (bytes(183), *(records.frame(Kind.GSC_MEMBER_KEY, each) for each in unsound)):
        assert answer_of(card.load, KEY, bytes(4) + key) == 0x6A80
    assert issuer.is_accepted(chip)


def test_later_periods_take_the_place_of_the_earliest(issuer, chip):
    for first in (PERIOD, PERIOD + 1, PERIOD + 5):
        for period in range(first, first + 6):
            Card(chip.transmit).load(KEY, issuer.credential(period))
        assert all(issuer.is_accepted(chip, each) for each in (0, *range(first, first + 6)))
    assert not issuer.is_accepted(chip, PERIOD)
    made = Card(chip.transmit).signcrypt(PIN, issuer.order(PERIOD + 9))
    group = gsc.Group(_periods.group_key(issuer.manager_key, PERIOD + 9))
    (opened,) = reading.audit_anonymous(group, issuer.receivers[0][0], [made])
    assert (opened.payload, opened.epoch) == (b"unlock", epoch_in(PERIOD + 9))


def test_a_reader_hears_the_same_from_two_cards_but_for_random_bytes(issuer, chip):
    """One has been used, has a try less and has the period."""
    issuer.personalise(other := Chip(), issuer.join()[0], bytes(32))
    Card(chip.transmit).load(KEY, issuer.credential(PERIOD))
    answer_of(Card(chip.transmit).signcrypt, WRONG, issuer.order())
    shown = []
    for each in (chip, other):
        each.reset().heard.clear()
        card = Card(each.transmit)
        statuses(each, "00200000")
        card.has_key(b"\1" * 32)
        answer_of(card.signcrypt, WRONG, issuer.order())
        headers = [card.signcrypt(PIN, issuer.order(period))[:3] for period in (0, PERIOD)]
        shown.append([each.heard[:3], headers, [(len(e), e[-2:]) for e in each.heard]])
    assert shown[0] == shown[1]


def test_the_answer_for_a_period_that_it_lacks_has_a_sound_proof_of_no_members_id(issuer, chip):
    """Or a reader that knows only the group's name could tell it from a real one."""
    made = Card(chip.transmit).signcrypt(PIN, issuer.order(PERIOD))
    name = _periods.group_key(issuer.manager_key, PERIOD)[3:15].ljust(96, b"\0")
    *points, e, s1, s2, com, c, header, _ = model.split(made)
    (gr, A, B), (e, s1, s2) = map(decode, points), map(int.from_bytes, (e, s1, s2))
    assert e == model.challenge(name, (gr, A, B, A**s1 * B**e, g**s2 * gr**e), b"", com, c, header)
    assert pair(B * gr, g2) != pair(A, decode(issuer.group_key[3:-4]))


def test_a_stuck_generator_repeats_no_nonce_and_no_challenge(issuer, chip):
    chip.random, seen = bytes, []
    for _ in range(20):
        made = Card(chip.reset().transmit).signcrypt(PIN, issuer.order())
        seen += [made[3:51], made[179:211], made[211:243], chip.transmit(b"\0\x84\0\0\x10")]
    assert len(set(seen)) == len(seen)


def test_even_a_log_that_is_put_back_does_not_give_the_id_away(issuer):
    """With one rho1 and two challenges, id = (s1 - s1') / (e - e')."""
    rho1 = set()
    for ad in (b"a", b"b"):
        (chip := Chip(issuer.image)).random = bytes
        made = Card(chip.transmit).signcrypt(PIN, issuer.order(ad=ad))
        e, s1, own = map(int.from_bytes, (made[147:179], made[179:211], issuer.member_key[3:35]))
        rho1.add((s1 - e * own) % ORDER)
    assert len(rho1) == 2


def test_a_generator_that_fails_gives_nothing(issuer, chip):
    chip.random, card = lambda size: None, Card(chip.transmit)
    assert answer_of(card.signcrypt, PIN, issuer.order()) == answer_of(card.has_key, KEY) == 0x6F00


def test_no_instruction_returns_a_secret_and_none_stays_in_ram(issuer, chip):
    secrets = [KEY[:8], PIN[:6], issuer.member_key[3:11], issuer.member_key[40:48]]
    card = Card(chip.transmit)
    card.load(KEY, bytes(4) + issuer.member_key)
    made = card.signcrypt(PIN, issuer.order())
    assert not any(ffi.buffer(chip.card)[:800].partition(made)[2] or b"not there")
    for head in (bytes([first, second]) for first in (0, 0x80) for second in range(256)):
        for length in (0, 16):
            statuses(chip, SELECT)
            chip.transmit(head + bytes([0, 0, length]))
    statuses(chip, VERIFY)
    assert not any(each in b"".join(chip.heard) for each in secrets)
    assert not any(ffi.buffer(chip.card)[:800])
