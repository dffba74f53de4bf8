# SPDX-License-Identifier: Apache-2.0
"""Signed and anonymous readings, their epochs and the replay cache."""

from dataclasses import replace
from random import Random

import pytest

from host.calls.api import NOW
from host.calls.binding import outcome
from host.calls.scenarios import (
    AD,
    GATEWAY,
    RANDOM,
    READING,
    SENSOR,
    enrol_another,
    flipped,
    replaced,
    run_cls,
    run_gsc,
)
from host.calls.transport_api import Cache, Store, Transport
from model import cls as cls_model
from model import gsc as gsc_model
from model import transport as model
from model.wire import Identity

C, G = run_cls(cls_model), run_gsc(gsc_model)
GATEWAY_KEY = enrol_another(cls_model, C, GATEWAY)
EPOCH = GATEWAY.generation << 32 | 7


class Gateway:
    """Takes readings of one kind. `make` gives a different one for each number."""

    def __init__(self, library, kind, slots=8):
        self.api, self.kind = Transport(library), kind
        self.verifier, self.group = (
            self.api.cls.verifier(C.authority),
            self.api.gsc.group(G.group_key),
        )
        self.cache = Cache(library, Store(slots), EPOCH)

    def make(self, number, epoch=EPOCH, payload=READING, side=None):
        side = side or self.api
        if self.kind == "signed":
            return side.sign_reading(RANDOM, C.key, epoch, number, AD, payload)
        return side.signcrypt_reading(
            number.to_bytes(32), G.member_key, epoch, G.destination_key, AD, payload
        )

    def open(self, reading, ad=AD):
        if self.kind == "anonymous":
            return self.api.open_reading(self.group, self.cache, G.receiver_key, ad, reading)
        sender, payload = self.api.verify_reading(self.verifier, self.cache, ad, reading)
        assert sender.rights == SENSOR.rights
        return payload

    def takes(self, reading, ad=AD):
        return outcome(self.open, reading, ad)

    def restart(self):
        self.cache = Cache(self.api.library, self.cache.store)


@pytest.fixture(params=["signed", "anonymous"])
def gateway(default_library, request):
    return Gateway(default_library, request.param)


@pytest.mark.parametrize("kind", ["signed", "anonymous"])
def test_agrees_with_the_model_up_to_the_limit(library, kind):
    gateway = Gateway(library, kind)
    for number, payload in ((0, b""), (1, READING), (2**32 - 1, bytes(2**20))):
        reading = gateway.make(number, payload=payload)
        assert reading == gateway.make(number, payload=payload, side=model)
        assert gateway.open(reading) == payload
    assert outcome(gateway.make, 3, payload=bytes(2**20 + 1)) == "LENGTH"
    assert gateway.takes(gateway.make(3, payload=bytes(2**20 + 1), side=model)) == "LENGTH"


def test_a_replay_is_refused_after_a_restart_and_by_a_replacement(gateway):
    reading = gateway.make(1)
    assert [gateway.takes(reading), gateway.takes(reading)] == ["OK", "REPEATED"]
    gateway.restart()
    assert [gateway.takes(reading), gateway.takes(gateway.make(2))] == ["REPEATED", "OK"]
    gateway.cache = Cache(gateway.api.library, Store(8), GATEWAY.generation + 1 << 32)
    assert gateway.takes(reading) == "STALE"


def test_two_epochs_are_open_and_a_reading_cannot_move_between_them(gateway):
    accepted, late = gateway.make(1), gateway.make(2)
    assert gateway.takes(accepted) == "OK"
    assert {gateway.takes(gateway.make(3, EPOCH + step)) for step in (-1, 1)} == {"STALE"}
    gateway.cache.advance()
    gateway.restart()
    assert [gateway.takes(accepted), gateway.takes(late)] == ["REPEATED", "OK"]
    assert gateway.takes(replaced(accepted, 3, (EPOCH + 1).to_bytes(8))) == "FORGED"
    assert gateway.takes(gateway.make(1, EPOCH + 1)) == "OK"
    assert gateway.cache.status == (EPOCH + 1, 3)
    gateway.cache.advance()
    assert gateway.takes(accepted) == gateway.takes(gateway.make(4)) == "STALE"
    assert gateway.cache.status == (EPOCH + 2, 4)


def test_junk_changes_nothing(gateway):
    reading, stored = gateway.make(1), list(gateway.cache.store.slots)
    damaged = [flipped(reading, bit) for bit in range(0, 8 * len(reading), 7)]
    damaged += [reading + b"\0", *(reading[:length] for length in range(len(reading)))]
    assert "OK" not in set(map(gateway.takes, damaged))
    assert gateway.takes(reading, b"room 13") == "FORGED"
    assert gateway.cache.store.slots == stored
    assert gateway.takes(reading) == "OK"


def test_a_revoked_sender_is_refused(gateway):
    gateway.verifier.policy.revoke(SENSOR)
    gateway.api.call("ioe_gsc_group_revoke", gateway.group, G.revocation)
    assert gateway.takes(gateway.make(1)) == "REVOKED"


def test_a_full_cache_refuses_rather_than_forgets(gateway):
    gateway.cache = Cache(gateway.api.library, Store(2), EPOCH)
    first, second = gateway.make(1), gateway.make(2, EPOCH + 1)
    assert gateway.takes(first) == "OK"
    gateway.cache.advance()
    assert gateway.cache.status == (EPOCH + 1, 0)
    results = [
        gateway.takes(each) for each in (second, flipped(second, 8 * len(second) - 8), first)
    ]
    assert results == ["FULL", "FORGED", "REPEATED"]
    gateway.cache.advance()
    assert [gateway.takes(second), gateway.takes(first)] == ["OK", "STALE"]


def test_late_readings_cannot_leave_a_full_cache_with_room(default_library):
    gateway = Gateway(default_library, "anonymous")
    gateway.cache.advance()
    assert [gateway.takes(gateway.make(n, EPOCH + n // 5)) for n in range(7)] == ["OK"] * 7
    assert gateway.cache.status == (EPOCH + 1, 0)


def test_no_reading_is_released_twice_wherever_the_store_fails(gateway):
    library = gateway.api.library
    readings = [gateway.make(n, EPOCH + n // 2) for n in range(4)]
    for writes in range(15):
        store, released = Store(8), []
        gateway.cache = Cache(library, store, EPOCH)
        store.writes_left = writes
        for index, reading in enumerate(readings):
            if index == 2:
                outcome(gateway.cache.advance)
            released += [reading] * (gateway.takes(reading) == "OK")
        assert len(released) == min(4, writes - (writes > 2))
        # Then a new cache is made on the same store, and that too may be cut short.
        if writes > 5:
            assert Cache(library, store, EPOCH + 2).created == ("OK" if writes >= 13 else "STORAGE")
        store.writes_left = float("inf")
        gateway.restart()
        assert {gateway.takes(reading) for reading in released} <= {"REPEATED", "STALE"}


def test_a_reading_that_could_not_be_stored_may_come_again(gateway):
    reading, gateway.cache.store.writes_left = gateway.make(1), 0
    assert gateway.takes(reading) == outcome(gateway.cache.advance) == "STORAGE"
    gateway.cache.store.writes_left = 1
    assert gateway.takes(reading) == "OK"


def test_a_damaged_or_shortened_store_does_not_load(default_library):
    good = Cache(default_library, Store(4), EPOCH).store.slots
    stores = [[*good[:i], flipped(good[i], 99), *good[i + 1 :]] for i in range(4)]
    for slots in [*stores, good[:3], good + good[-1:], good[::-1], Store(4).slots]:
        store = Store(0)
        store.slots = slots
        assert outcome(Cache, default_library, store) == "CORRUPT"


def test_the_limits_on_slots_and_epochs(default_library):
    results = [
        Cache(default_library, Store(count), EPOCH).created for count in (1, 2, 65535, 65536)
    ]
    assert results == ["LENGTH", "OK", "OK", "LENGTH"]
    cache = Cache(default_library, Store(2), 2**32 - 2)
    assert [outcome(cache.advance), outcome(cache.advance)] == ["OK", "EXHAUSTED"]


def test_each_signer_has_one_slot_and_its_own_window(default_library):
    gateway = Gateway(default_library, "signed")
    gateway.verifier = gateway.api.cls.verifier(C.authority, slots=1)
    results = [gateway.takes(gateway.make(counter)) for counter in (100, 37, 36, 37, 101, 37)]
    assert results == ["OK", "OK", "STALE", "REPEATED", "OK", "STALE"]
    resigned = model.sign_reading(Random(1).randbytes(32), C.key, EPOCH, 100, AD, b"91.5 C")
    assert gateway.takes(resigned) == "REPEATED"
    successor = enrol_another(cls_model, C, replace(SENSOR, generation=4))
    assert gateway.takes(model.sign_reading(RANDOM, successor, EPOCH, 0, AD, READING)) == "OK"
    assert gateway.cache.status == (EPOCH, 2)


def test_readings_and_plain_messages_do_not_pass_for_each_other(default_library):
    signed, anonymous = (Gateway(default_library, kind) for kind in ("signed", "anonymous"))
    as_a_message = model.sign_reading(RANDOM, C.key, EPOCH, 1, AD, READING, cls_model.USER_MESSAGE)
    assert signed.takes(as_a_message) == "FORGED"

    gsc, reading = anonymous.api.gsc, anonymous.make(1)
    assert anonymous.takes(G.message) == "TYPE"
    for message, error in ((reading, "TYPE"), (gsc_model.HEADER + reading[11:], "FORGED")):
        assert outcome(gsc.open, anonymous.group, G.receiver_key, AD, message) == error


def test_an_anonymous_reading_can_be_relayed_traced_and_sent_to_many(default_library):
    gateway = Gateway(default_library, "anonymous")
    gsc, receivers = gateway.api.gsc, [gsc_model.receiver_keygen(RANDOM)[1], G.destination_key]
    reading = gateway.api.signcrypt_reading(RANDOM, G.member_key, EPOCH, receivers, AD, READING)
    assert reading == model.signcrypt_reading(RANDOM, G.member_key, EPOCH, receivers, AD, READING)
    assert (outcome(gsc.verify, gateway.group, AD, reading), gateway.open(reading)) == (
        "OK",
        READING,
    )
    assert gsc.trace(G.group_key, [G.roster_entry], AD, reading) == (SENSOR, 0)


def test_anonymous_readings_of_one_sender_share_only_their_header(default_library):
    first, second = map(Gateway(default_library, "anonymous").make, (1, 2))
    assert first[:11] == second[:11]
    assert not any(first[i : i + 4] in second for i in range(11, len(first) - 3))


def test_a_sensor_takes_only_later_epochs_from_its_gateway(transport):
    verifier = transport.cls.verifier(C.authority)

    def accepted(announcement, known=EPOCH):
        return outcome(transport.accept_epoch, verifier, (known, 0, 0), GATEWAY.name, announcement)

    announcement = transport.announce(RANDOM, GATEWAY_KEY, EPOCH)
    assert announcement == model.announce(RANDOM, GATEWAY_KEY, EPOCH)
    assert transport.accept_epoch(verifier, (0, 0, 0), GATEWAY.name, announcement)[0] == EPOCH
    assert (accepted(announcement), accepted(announcement, EPOCH + 1)) == ("OK", "STALE")
    assert accepted(replaced(announcement, 10, b"\xff")) == "FORGED"
    assert accepted(announcement + b"\0") == accepted(announcement[:-1]) == "LENGTH"
    stranger = enrol_another(cls_model, C, Identity(b"stranger", GATEWAY.generation))
    assert accepted(model.announce(RANDOM, stranger, EPOCH)) == "MISMATCH"

    # A thief cannot jump past the epochs of the replacement.
    assert outcome(transport.announce, RANDOM, GATEWAY_KEY, 2**64 - 1) == "MISMATCH"
    assert accepted(model.announce(RANDOM, GATEWAY_KEY, 2**64 - 1)) == "MISMATCH"
    verifier.policy.revoke(GATEWAY)
    assert accepted(announcement) == "REVOKED"


def test_the_time_only_rises_and_stays_near_the_bulletins(transport):
    verifier = transport.cls.verifier(C.authority)
    key, issuer = model.keygen(RANDOM)
    horizon = NOW + 90 * 86400

    def time_after(time, number, known=0):
        announcement = model.announce(RANDOM, GATEWAY_KEY, EPOCH, time, number)
        return transport.accept_epoch(verifier, (0, known, 0), GATEWAY.name, announcement)[1]

    assert time_after(2**32 - 1, 0) == time_after(NOW, 1) == 0
    assert verifier.policy.apply(issuer, model.bulletin(RANDOM, key, 1, NOW)) == "OK"
    assert (time_after(NOW, 1), time_after(NOW, 1, known=NOW + 1)) == (NOW, NOW + 1)
    assert [time_after(horizon + step, 1) for step in (-1, 0, 1)] == [horizon - 1, horizon, horizon]
    assert time_after(2**32 - 1, 0) == time_after(2**32 - 1, 2) == horizon
    altered = replaced(model.announce(RANDOM, GATEWAY_KEY, EPOCH, NOW, 1), 14, b"\xff")
    assert outcome(transport.accept_epoch, verifier, (0, 0, 0), GATEWAY.name, altered) == "FORGED"


def test_a_new_bulletin_lets_the_epoch_fall_once(transport):
    verifier, known = transport.cls.verifier(C.authority), (2**64 - 1, 0, 1)
    key, issuer = model.keygen(RANDOM)

    def hears(epoch, number):
        nonlocal known
        announcement = model.announce(RANDOM, GATEWAY_KEY, epoch, NOW, number)
        known = transport.accept_epoch(verifier, known, GATEWAY.name, announcement)

    verifier.policy.apply(issuer, model.bulletin(RANDOM, key, 1, NOW))
    assert outcome(hears, EPOCH, 1) == outcome(hears, EPOCH, 2) == "STALE"
    verifier.policy.apply(issuer, model.bulletin(RANDOM, key, 2, NOW))
    assert [outcome(hears, EPOCH, number) for number in (1, 2, 1)] == ["STALE", "OK", "STALE"]
    assert (outcome(hears, EPOCH - 1, 2), known[0]) == ("STALE", EPOCH)
