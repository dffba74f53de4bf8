# SPDX-License-Identifier: Apache-2.0
"""Renewals, rollovers and the time, with a power cut at every write and erase."""

from contextlib import suppress
from dataclasses import replace
from itertools import count

import pytest
from device import (
    AUTHORITY_RECORD,
    BULLETIN_KEY,
    DESTINATION_RECORD,
    GROUP_RECORD,
    IDENTITY,
    ISSUER_RECORD,
    MASTER_KEY,
    MEMBER_RECORD,
    RECEIVER_RECORD,
    PowerLostError,
    draw,
)

from model import cls, gsc, idka, transport
from model.wire import RefusedError, prefixed, record

# As in <ioe/handles.h>.
KEY, AUTHORITY, ISSUER, MEMBER, DESTINATION, IDKA_NODE = 1, 2, 3, 4, 5, 8
NOW, DAY = 1_800_000_000, 86400
OLD, NEW = replace(IDENTITY, expires=NOW + 99 * DAY), replace(IDENTITY, expires=NOW + 400 * DAY)
NEXT_MASTER_KEY, NEXT_AUTHORITY = cls.setup(draw(32))
NEXT_MANAGER_KEY, NEXT_GROUP = gsc.setup(draw(32))
NEXT_MEMBER, _ = gsc.join(draw(32), NEXT_MANAGER_KEY, NEW)
NEXT_RECEIVER, NEXT_DESTINATION = gsc.receiver_keygen(draw(32))
NODE_KEY = idka.extract(idka.setup(draw(32)), idka.NODE, NEW)
AUTHORITIES = {"old": AUTHORITY_RECORD, "new": NEXT_AUTHORITY}
LISTED = [(1, NEXT_AUTHORITY), (1, AUTHORITY_RECORD), (2, NEXT_GROUP), (2, GROUP_RECORD)]


def bulletin(number, keys=()):
    issued = transport.bulletin(bytes(32), BULLETIN_KEY, number, NOW, keys=keys)
    return f"ioe bulletin {ISSUER} {issued.hex()}"


ROLLOVER = bulletin(2, [*LISTED, (4, NEXT_DESTINATION), (4, DESTINATION_RECORD)])


@pytest.fixture
def in_the_field(boot):
    with boot() as device:
        held = (AUTHORITY_RECORD, ISSUER_RECORD, MEMBER_RECORD, DESTINATION_RECORD)
        for handle, key in enumerate(held, AUTHORITY):
            device.run(f"ioe enrol import {handle} {key.hex()}")
        request = device.run(f"ioe enrol begin {KEY} {AUTHORITY} device")
        device.run(f"ioe enrol finish {KEY} {cls.issue(bytes(32), MASTER_KEY, request, OLD).hex()}")
        device.run("ioe enrol lock")
        device.run(bulletin(1))
    return boot


def parcel_for(request, master_key=NEXT_MASTER_KEY):
    asked = record(cls.REQUEST, request[3:10], request[-103:-70])
    keys = (cls.issue(bytes(32), master_key, asked, NEW), NEXT_MEMBER, NODE_KEY)
    return transport.seal_parcel(bytes(32), master_key, asked, prefixed(*keys))


def signs_under(device):
    signed = device.run(f"ioe public {KEY}"), device.run(f"ioe sign {KEY} hi")
    for name, authority in AUTHORITIES.items():
        with suppress(RefusedError):
            return name, cls.verify(authority, *signed, b"", b"hi")
    raise AssertionError("no authority verifies it")


def time_of(device):
    return int(device.shell("ioe status")[0].split()[1])


@pytest.mark.parametrize("halves", [0, 1], ids=["before", "midway"])
def test_every_cut_in_a_rollover_leaves_keys_that_work(in_the_field, flash, halves):
    image, seen = flash.read_bytes(), set()
    for changes in count():
        flash.write_bytes(image)
        parcel = None
        with suppress(PowerLostError), in_the_field() as device:
            device.run(f"cut {changes} {halves}")
            device.run(ROLLOVER)
            parcel = parcel_for(device.call("request_renewal", 0))
            # The application's own settings, which bring on garbage collection.
            for number in range(4):
                device.run(f"put other {f'{number:02x}' * 600}")
            device.call("accept_renewal", 0, data=parcel)
            break

        with in_the_field() as device:
            held = signs_under(device), device.call("export", MEMBER)
            assert held[0] in (("old", OLD), ("new", NEW))
            assert held[1] in (MEMBER_RECORD, NEXT_MEMBER)
            seen.add((held[0][0], held[1] == NEXT_MEMBER))
            device.call("signcrypt", MEMBER, DESTINATION, b"door")

            # A parcel that was on its way still serves.
            assert device.verdict(ROLLOVER) in ("ok", "repeated message")
            if request := device.call("request_renewal", 0):
                device.call("accept_renewal", 0, data=parcel or parcel_for(request))
            assert device.call("request_renewal", 0) == b""
            assert signs_under(device) == ("new", NEW)
            assert [device.call("export", h) for h in (MEMBER, IDKA_NODE)] == [
                NEXT_MEMBER,
                NODE_KEY,
            ]
    print(f"{changes} cut points")
    assert seen == {("old", False), ("old", True), ("new", True)}


def test_reports_go_to_the_listed_gateway_and_to_none_while_the_bulletin_is_lost(in_the_field):
    def opens(device, receiver):
        message = device.call("signcrypt", MEMBER, DESTINATION, b"door")
        return gsc.unsigncrypt(GROUP_RECORD, [], receiver, b"", message) == b"door"

    with in_the_field() as device:
        assert opens(device, RECEIVER_RECORD)
        device.run(ROLLOVER)
        assert opens(device, NEXT_RECEIVER)
        assert device.call("get_bulletin", 0).hex() in ROLLOVER
        device.run("put ioe/s/100 -")
    with in_the_field() as device:
        assert device.tries("signcrypt", MEMBER, DESTINATION) == device.tries("request_renewal", 0)
        assert device.tries("signcrypt", MEMBER, DESTINATION) != "ok"


def test_signers_of_every_listed_authority_verify(in_the_field):
    def verdicts(device):
        for master_key, authority in (
            (MASTER_KEY, AUTHORITY_RECORD),
            (NEXT_MASTER_KEY, NEXT_AUTHORITY),
        ):
            pending, request = cls.request(bytes(32), authority, IDENTITY.name)
            key = cls.accept(pending, cls.issue(bytes(32), master_key, request, IDENTITY))
            signed = cls.sign(bytes(32), key, b"", b"hi").hex(), cls.public_key(key).hex()
            yield device.verdict("ioe verify {} hi {} {}".format(AUTHORITY, *signed)) == "ok"

    with in_the_field() as device:
        assert list(verdicts(device)) == [True, False]
        device.run(ROLLOVER)
        assert list(verdicts(device)) == [True, True]
        device.run(bulletin(3, LISTED[:1]))
        assert list(verdicts(device)) == [False, True]


def test_a_device_asks_near_its_expiry_and_takes_only_its_own_parcel(in_the_field):
    with in_the_field() as device:
        assert device.call("request_renewal", 0) == b""
        device.run(f"ioe time {OLD.expires - 30 * DAY}")
        request = device.call("request_renewal", 0)
        assert device.tries("accept_renewal", 0, data=parcel_for(request)) == "forged or altered"
        assert signs_under(device) == ("old", OLD)
        parcel = parcel_for(request, MASTER_KEY)
        device.run(f"ioe renew {parcel.hex()}")
        assert signs_under(device) == ("old", NEW)
        assert device.verdict(f"ioe renew {parcel.hex()}") != "ok"


def test_the_time_never_runs_backwards_and_restarts_do_not_add_up(in_the_field, flash):
    image, later = flash.read_bytes(), NOW + 10 * DAY
    for changes in count():
        flash.write_bytes(image)
        used = NOW
        with suppress(PowerLostError), in_the_field() as device:
            device.run(f"cut {changes} 1")
            for time in (later, later + 3000, later + 4000):
                device.run(f"ioe time {time}")
                used = time_of(device)
            break
        with in_the_field() as device:
            assert time_of(device) >= used
    assert used == later + 4000
    for _ in range(3):
        with in_the_field() as device:
            assert time_of(device) == used + 3600
    with in_the_field() as device:
        device.run(f"ioe time {NOW}")
        assert time_of(device) == used + 3600
        device.call("erase", 0)
        assert time_of(device) == 0
