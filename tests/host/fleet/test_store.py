# SPDX-License-Identifier: Apache-2.0
"""A device's store: a power cut at every change of its life, and records that are damaged."""

from itertools import count

import pytest

from host.fleet.site import NOW
from ioe import Error, Identity
from ioe._core import NULL, ffi
from ioe._files.records import Kind
from model.wire import record as framed
from support.nodes import AUTHORITY, GATEWAY_NAME, ISSUER, KEY, MEMBER, Chip, outcome

SPARE = 20


def sign_reading(chip):
    chip.call("accept_epoch", AUTHORITY, 1, GATEWAY_NAME, chip.make("announce_epoch", [KEY]))
    return chip.make("sign_reading", [KEY], [b"", b"21.5"])


def takes(chip, reading):
    return outcome(chip.make, "verify_reading", [AUTHORITY, NULL, NULL], [b"", reading])


def is_locked(chip):
    return outcome(chip.call, "destroy", SPARE) == "locked"


def judges(chip, name):
    return outcome(chip.policy.check, Identity(name, 1))


@pytest.mark.parametrize("record_max", [1024, 128], ids=["whole", "in pieces"])
def test_all_that_was_confirmed_outlasts_a_cut_at_any_change(authority, record_max):
    keys = dict(zip((KEY, AUTHORITY, ISSUER), authority.keys_of(GATEWAY_NAME), strict=False))
    bulletins = [authority.bulletin(n, b"thief", *[bytes([n]) * 60] * (n % 2)) for n in (1, 2, 3)]
    for changes in count():
        chip, held, number, taken, stage = Chip(record_max=record_max), {}, 0, [], "open"
        chip.cut_power_after(changes)
        try:
            for handle, record in keys.items():
                chip.call("import", handle, record)
                held[handle] = record
            chip.call("lock")
            stage = "locked"
            for each in bulletins:
                chip.take_bulletin(each)
                number += 1
                if takes(chip, reading := sign_reading(chip)) == "ok":
                    taken.append(reading)
            stage = "erasing"
            chip.call("erase")
        except Error:
            assert not chip.has_power
        if chip.has_power:
            break
        chip.restart()
        if stage == "erasing":
            assert is_locked(chip) or {outcome(chip.export, each) for each in keys} == {"not_found"}
            continue
        assert {handle: chip.export(handle) for handle in held} == held
        assert chip.status.bulletin in (number, number + 1)
        if stage == "locked":
            assert is_locked(chip)
            assert judges(chip, b"thief") == ("revoked" if chip.status.bulletin else "ok")
            assert takes(chip, sign_reading(chip)) == "ok"
            assert {takes(chip, each) for each in taken} <= {"repeated", "stale"}
    assert changes > 40


@pytest.fixture
def chip(authority):
    device = Chip(authority.keys_of(GATEWAY_NAME))
    device.take_bulletin(authority.bulletin(2, b"thief"))
    return device


def damage(chip, shelf, index, record=b"damaged"):
    chip.put(shelf, index, record)
    chip.restart()


@pytest.mark.parametrize("left", [b"", b"damaged"])
def test_a_lost_bulletin_shuts_every_peer_out_until_it_comes_again(authority, chip, left):
    reading = sign_reading(chip)
    damage(chip, "s", Kind.STORED_BULLETIN, left)
    assert takes(chip, reading) == "corrupt"
    assert outcome(chip.take_bulletin, authority.bulletin(1)) == "stale"
    chip.take_bulletin(authority.bulletin(2, b"thief"))
    assert (takes(chip, sign_reading(chip)), judges(chip, b"thief")) == ("ok", "revoked")


@pytest.mark.parametrize("spoilt", ["checksum", "issuer's length"])
def test_a_stored_bulletin_is_checked_before_it_is_read(authority, chip, spoilt):
    reading, body = sign_reading(chip), authority.issuer + authority.bulletin(2, b"thief")
    whole = framed(Kind.STORED_BULLETIN, len(authority.issuer).to_bytes(2), body)
    left = whole[:-1] + bytes([whole[-1] ^ 1])
    damage(chip, "s", Kind.STORED_BULLETIN, whole)
    assert takes(chip, sign_reading(chip)) == "ok"
    if spoilt != "checksum":
        left = framed(Kind.STORED_BULLETIN, (len(body) + 1).to_bytes(2), body)
    damage(chip, "s", Kind.STORED_BULLETIN, left)
    assert takes(chip, reading) == "corrupt"
    assert outcome(chip.make, "public_key", [AUTHORITY]) == "corrupt"


def head_of(length):
    return framed(Kind.STORED_PIECES, b"p", length.to_bytes(4))


@pytest.mark.parametrize(
    ("left", "pieces", "verdict"),
    [
        (head_of(50_000), 0, "unsupported"),
        (head_of(300), 2, "corrupt"),
        (head_of(300), 300, "corrupt"),
        (bytes(50_000), 0, "unsupported"),
        (framed(Kind.CLS_MASTER_KEY, bytes(65)), 0, "unsupported"),
        (framed(Kind.STORED_BLS_PEER, bytes(95)), 0, "length"),
    ],
    ids=["long head", "missing piece", "too many pieces", "long", "unknown", "short"],
)
def test_a_key_that_this_build_cannot_use_is_refused_and_kept(chip, left, pieces, verdict):
    whole = Kind.CLS_MASTER_KEY, Kind.STORED_BLS_PEER
    for piece in range(pieces):
        chip.put("p", 256 * SPARE + piece, b"x")
    damage(chip, "k", SPARE, left)
    assert outcome(chip.call, "verify", SPARE, NULL, b"", b"", b"", b"") == verdict
    assert outcome(chip.call, "generate_receiver", SPARE) == "exists"
    assert outcome(chip.export, SPARE) == ("ok" if left[0] in whole else verdict)


def test_a_key_that_changes_in_the_store_is_not_taken_for_its_new_kind(authority, chip):
    chip.put("k", ISSUER, chip.export(KEY))
    assert outcome(chip.make, "public_key", [ISSUER]) == "type"
    chip.put("k", KEY, authority.issuer)
    assert outcome(chip.call, "apply_bulletin", KEY, NULL, authority.bulletin(3)) == "type"
    chip.put("k", SPARE, authority.issuer)
    assert outcome(chip.export, SPARE) == "not_found"


def counter_at(reserved, kind=Kind.STORED_COUNTER, rest=bytes(6)):
    return framed(kind, (1 << 32).to_bytes(8), reserved.to_bytes(4), rest)


@pytest.mark.parametrize(
    ("left", "verdict"),
    [
        (counter_at(2**32 - 257), "ok"),
        (counter_at(2**32 - 256), "exhausted"),
        (counter_at(0)[:-1] + b"?", "corrupt"),
        (counter_at(0, Kind.STORED_TIME), "corrupt"),
        (counter_at(0, rest=bytes(5)), "corrupt"),
        (counter_at(0, rest=bytes(99)), "corrupt"),
    ],
    ids=["last", "used up", "checksum", "type", "short", "long"],
)
def test_no_reading_has_a_counter_that_may_repeat(chip, left, verdict):
    damage(chip, "s", Kind.STORED_COUNTER, left)
    assert outcome(chip.make, "sign_reading", [KEY], [b"", b""]) == verdict


def test_no_epoch_follows_the_last(authority):
    chip = Chip(authority.keys_of(GATEWAY_NAME), replay_slots=2)
    for generation in (1, 2):
        damage(chip, "s", Kind.STORED_EPOCH, epoch_at(generation, 2**32 - 1))
        assert outcome(sign_reading, chip) == "exhausted"
    damage(chip, "s", Kind.STORED_EPOCH, epoch_at(1, 2**32 - 2))
    reading, key = sign_reading(chip), chip.export(KEY)
    chip.replace(authority.keys_of(GATEWAY_NAME, generation=2)[0])
    assert outcome(chip.make, "announce_epoch", [KEY]) == "exhausted"
    chip.replace(key)
    assert (takes(chip, reading), outcome(sign_reading, chip)) == ("ok", "exhausted")
    chip.restart()
    assert outcome(sign_reading, chip) == "exhausted"


def epoch_at(generation, number):
    return framed(Kind.STORED_EPOCH, generation.to_bytes(4), number.to_bytes(4))


def test_a_bulletin_of_too_many_pieces_applies_but_is_not_stored(authority):
    chip = Chip([authority.issuer], data_size=65_000, record_max=128)
    names = [b"%060d" % number for number in range(520)]
    assert outcome(chip.take_bulletin, authority.bulletin(1, *names)) == "full"
    assert judges(chip, names[0]) == "revoked"


def test_a_damaged_member_key_stops_the_check_for_a_renewal(authority):
    chip = Chip(authority.keys_of(b"pump"))
    chip.call("set_time", NOW)
    chip.put("k", MEMBER, chip.export(MEMBER)[:-1])
    assert outcome(chip.make, "request_renewal", [], [False]) == "corrupt"


def test_no_random_bytes_come_until_the_start_is_counted(chip):
    chip.cut_power_after(0)
    chip.restart()
    assert outcome(chip.call, "random", 0, ffi.new("uint8_t[16]"), 16) == "storage"


def test_a_damaged_key_spoils_only_its_handle(chip):
    key = chip.export(KEY)
    damage(chip, "k", KEY, key[:-1] + bytes([key[-1] ^ 1]))
    assert (outcome(chip.export, KEY), outcome(chip.export, ISSUER)) == ("corrupt", "ok")


@pytest.mark.parametrize("record", [Kind.STORED_LOCK, Kind.STORED_SECOND_LOCK])
@pytest.mark.parametrize("left", [b"", b"damaged"])
def test_a_lock_outlasts_the_loss_of_either_record(chip, record, left):
    chip.call("lock")
    damage(chip, "s", record, left)
    assert is_locked(chip)


def test_a_damaged_replay_cache_begins_a_later_epoch(chip):
    reading = sign_reading(chip)
    damage(chip, "r", 1)
    assert (takes(chip, sign_reading(chip)), takes(chip, reading)) == ("ok", "stale")


def test_a_failed_read_is_not_taken_for_a_damaged_replay_cache(chip):
    reading = sign_reading(chip)
    found = chip.outcomes_with_a_failed_read(lambda: chip.make("announce_epoch", [KEY]))
    assert (found, takes(chip, reading)) == ({"storage"}, "ok")


def test_the_time_never_runs_backwards(chip):
    chip.call("set_time", NOW + 100)
    chip.set_uptime(50)
    chip.call("set_time", NOW)
    assert chip.status.time == NOW + 100
    chip.restart()
    assert chip.status.time >= NOW + 100


def test_a_generator_that_repeats_gives_new_bytes_at_each_start(authority):
    def fill(_, out, length):
        ffi.memmove(out, bytes(range(length)), length)
        return 0

    source = ffi.callback("int(void *, uint8_t *, size_t)", fill)
    chip, drawn = Chip(rng=ffi.new("struct ioe_rng *", [source])), set()
    for _ in range(4):
        chip.call("random", 0, out := ffi.new("uint8_t[16]"), 16)
        drawn.add(bytes(out))
        chip.restart()
    assert len(drawn) == 4
