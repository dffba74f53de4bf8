# SPDX-License-Identifier: Apache-2.0
"""Nodes and a gateway in firmware: readings, news, and what a link may do."""

import pytest

from host.fleet.site import GATEWAY
from ioe._core import constant, ffi
from ioe._files.records import Kind
from ioe._fleet import PENDING, TO_ALL, TO_GATEWAY
from support.nodes import AUTHORITY, GATEWAY_NAME, KEY, MESSAGE_MAX, Chip, Sensor, outcome

ANNOUNCEMENT, QUERY = Kind.ADDRESSED_ANNOUNCEMENT, Kind.QUERY
# For firmware of format version 1, which a gateway also serves.
BOTH, OLD_QUERY = [ANNOUNCEMENT, Kind.EPOCH_ANNOUNCEMENT], Kind.BULLETIN_QUERY


def test_a_reading_is_taken_once_even_after_the_gateway_restarts(site, pump):
    reading = pump.reading()
    assert [site.gateway.hear(2, reading) for _ in range(2)] == ["ok", "repeated"]
    site.gateway.chip.restart()
    site.gateway.start(b"")
    site.settle()
    assert site.gateway.hear(2, reading) == "repeated"
    (accepted,) = (each for each in site.gateway.events if not each.result)
    assert (accepted.type, accepted.identity.name, accepted.payload) == (
        "reading",
        b"pump",
        b"21.5",
    )


def test_a_notice_quotes_no_byte_from_beyond_the_message_that_was_refused_unread(site, pump):
    site.gateway.chip.call("destroy", AUTHORITY)
    reading = bytes([Kind.COMPACT_READING, 1, 1]) + b"hint"
    for length in range(1, len(reading) + 1):
        assert site.gateway.hear(10 + length, reading[:length]) == "not_found"
    assert [(to, letter[4:]) for to, _, letter in site.gateway.letters] == [(17, b"hint")]


def test_a_full_epoch_is_followed_by_another_and_the_one_before_closes(site, pump):
    first, late = pump.chip.status.epoch, pump.report()
    for _ in range(8):
        assert site.gateway.hear(3, pump.report()) == "ok"
        site.settle()
    assert pump.chip.status.epoch == first + 2
    assert site.gateway.hear(3, late) == "stale"


def test_a_reading_before_any_announcement_asks_for_one(site):
    site.settle()
    late = site.add(2, b"late")
    assert outcome(late.reading) == outcome(late.call, "catch_up") == "state"
    assert outcome(late.reading, b"21.5", GATEWAY) == "no_epoch"
    assert site.settle() == [(2, GATEWAY, QUERY), (GATEWAY, 2, ANNOUNCEMENT)]
    assert site.gateway.hear(2, late.reading()) == "ok"


def test_a_bulletin_reaches_a_listener_at_once_and_a_sleeper_when_it_is_heard(site, pump):
    sleeper = site.add(3, b"sleeper")
    site.settle(600)
    sleeper.is_awake = False
    site.gateway.chip.take_bulletin(site.authority.bulletin(1, b"sleeper"))
    site.gateway.call("announce")
    assert site.settle() == [(GATEWAY, TO_ALL, kind) for kind in (Kind.BULLETIN, *BOTH)]
    assert (pump.chip.status.bulletin, sleeper.chip.status.bulletin) == (1, 0)
    sleeper.is_awake = True
    assert site.gateway.hear(3, sleeper.reading()) == "revoked"
    assert [kind for *_, kind in site.settle()] == [*BOTH, QUERY, Kind.BULLETIN, ANNOUNCEMENT]
    assert sleeper.chip.status.bulletin == 1


def test_the_longest_waits_can_be_set(site):
    patient = site.add(2, b"patient")
    patient.node.pace.renewal = patient.node.pace.catch_up = 2**32 - 1
    site.settle()
    site.gateway.chip.take_bulletin(site.authority.bulletin(1))
    patient.hear(GATEWAY, site.gateway.chip.make("announce_epoch", [KEY]))
    assert (2, GATEWAY, QUERY) in site.settle(2**32 // 1000 + 1)


def test_a_node_that_hears_nothing_unasked_asks_ever_less_often_and_then_regularly(site):
    alone = site.add(2, b"alone", link={"can_broadcast": False, "gateway": GATEWAY})
    site.gateway.node.link.can_broadcast = site.gateway.is_awake = False
    asked = [site.now for step in (0, *[10] * 130) if site.settle(step)]
    assert asked == [0, 10, 30, 70, 150, 310, 630, 1230]
    site.gateway.is_awake = True
    assert site.settle(600) == [(2, GATEWAY, QUERY), (GATEWAY, 2, ANNOUNCEMENT)]
    assert site.gateway.hear(2, alone.reading()) == "ok"
    assert [len(site.settle(step)) for step in (599, 1)] == [0, 2]
    assert outcome(alone.call, "send_bulletin", TO_ALL, site.authority.bulletin(1)) == "unsupported"


def test_a_link_that_sends_in_the_background_gets_one_letter_in_a_lane(site, pump):
    gateway, timeout = site.gateway, constant("ERR_TIMEOUT")
    gateway.link_result = pump.link_result = PENDING
    for address in (7, 8):
        gateway.hear(address, bytes([OLD_QUERY, 1, 1, 0, 0, 0, 0]))
    ((first, lane, _),) = gateway.flush()
    assert gateway.flush() == []
    gateway.call("sent", lane, timeout)
    assert (first, gateway.flush()[0][0]) == (7, 8)

    assert pump.call("send_reading", TO_GATEWAY, b"21.5") == PENDING
    for _ in range(2):
        pump.call("sent", pump.letters[0][1], timeout)
    assert pump.results("sent") == ["timeout"]


def test_a_gateway_takes_readings_while_its_bulletin_is_on_the_air(site, pump):
    site.gateway.chip.take_bulletin(site.authority.bulletin(1))
    site.gateway.chip.restart()
    site.gateway.start(b"").link_result = PENDING
    assert [message[0] for *_, message in site.gateway.flush()] == [Kind.BULLETIN]
    assert site.gateway.hear(2, pump.reading()) == "ok"


def test_a_gateway_whose_link_fails_says_so_and_tries_again(site):
    site.gateway.link_result = constant("ERR_STATE")
    assert [len(site.settle(step)) for step in (0, 9, 1)] == [1, 0, 1]
    assert site.gateway.results("warning") == ["state"] * 2


@pytest.mark.parametrize("excess", [0, 1])
def test_the_longest_message_is_the_nodes_or_else_the_links(site, pump, excess):
    overhead, verdict = len(pump.reading(b"")), "length" if excess else "ok"
    assert outcome(pump.reading, bytes(MESSAGE_MAX - overhead + excess)) == verdict
    pump.node.link.message_max = overhead + 10
    assert outcome(pump.reading, bytes(10 + excess)) == verdict
    assert site.gateway.hear(2, bytes(MESSAGE_MAX + excess)) == ("length" if excess else "type")


def test_junk_of_every_type_is_refused_and_sends_nothing(site, pump):
    for node in (pump, site.gateway):
        for kind in range(256):
            for rest in (b"", b"\1\1", b"\1\1\x40" + bytes(200)):
                # Of its exact size, for ASan.
                junk = ffi.new("uint8_t[]", [kind, *rest])
                assert node.hear(9, (junk, len(junk))) != "ok"
        assert node.hear(9, b"") == "length"
    assert pump.flush() == []


def test_a_node_refuses_to_start_without_what_its_role_needs(site, pump):
    def start(link=True, config=None, **sizes):
        node = Sensor([], **sizes)
        node.config = (config or {}) | ({} if link else {"link": ffi.NULL})
        return outcome(node.start, GATEWAY_NAME)

    assert start() == start(config={"forward_to": TO_GATEWAY}, pool=2) == "ok"
    assert start(link=False) == start(peers=1) == start(message_max=511) == "argument"
    assert start(config={"forward_to": TO_GATEWAY}, pool=1) == "unsupported"
    assert outcome(pump.node.start) == "exists"
    assert outcome(pump.call, "announce") == outcome(site.gateway.call, "catch_up") == "state"


def test_a_node_that_has_not_started_does_nothing(pump):
    chip, config, memory = pump.chip, pump.node.config, ffi.new("uint64_t[999]")
    fresh, bare = (ffi.new("struct ioe_node *", [512, 2, 0, each]) for each in (memory, ffi.NULL))
    unserved, mute = (ffi.new("struct ioe_node_config *", config[0]) for _ in range(2))
    unserved.service, mute.link = ffi.NULL, (link := ffi.new("struct ioe_link *"))
    for node, given in (
        (ffi.NULL, config),
        (bare, config),
        (fresh, ffi.NULL),
        (fresh, unserved),
        (fresh, mute),
    ):
        assert outcome(chip.run, "node_start", node, given) == "argument"
    assert link.send == ffi.NULL
    for name, *arguments in (
        ("announce",),
        ("catch_up",),
        ("disconnect", 1),
        ("send_reading", 1, b""),
        ("receive", (1, False), b"x"),
    ):
        assert outcome(chip.run, f"node_{name}", fresh, *arguments) == "state"


def test_a_nodes_calls_check_their_arguments(pump):
    nothing = (ffi.NULL, 1)
    assert pump.hear(1, nothing) == pump.hear(TO_GATEWAY, b"x") == "argument"
    assert outcome(pump.private, nothing) == "argument"
    verdicts = [outcome(pump.call, "send_bulletin", 1, each) for each in (nothing, b"", b"x")]
    assert verdicts == ["argument", "argument", "type"]
    assert outcome(pump.private, bytes(MESSAGE_MAX - constant("SESSION_OVERHEAD"))) == "length"


@pytest.mark.parametrize(
    ("lacking", "kind"),
    [
        ("issuer", Kind.BULLETIN),
        ("key", Kind.PARCEL),
        ("receiver", Kind.ANONYMOUS_READING),
        ("idka_server", Kind.IDKA_HANDSHAKE_1),
        (None, ANNOUNCEMENT),
    ],
)
def test_a_message_that_a_node_has_no_key_for_raises_no_event(site, lacking, kind):
    if lacking:
        setattr(site.gateway.node.keys, lacking, 0)
    assert site.gateway.hear(2, bytes([kind, 1, 1, 0])) == "unsupported"
    assert {each.type for each in site.gateway.events} <= {"session"}


def test_a_query_has_its_version_and_suite(site):
    queries = (bytes([OLD_QUERY, *each, 0, 0, 0, 0]) for each in ((1, 1), (2, 1), (1, 2)))
    assert [site.gateway.hear(2, each) for each in queries] == ["ok", "length", "length"]


def test_a_gateway_says_when_its_bulletin_is_too_long_to_send(site):
    gateway = site.gateway
    gateway.chip = Chip(site.authority.keys_of(GATEWAY_NAME), data_size=2 * MESSAGE_MAX)
    gateway.chip.take_bulletin(site.authority.bulletin(1, *(b"%060d" % n for n in range(40))))
    assert [message[0] for *_, message in gateway.start(b"").flush()] == BOTH
    assert gateway.results("warning") == ["length"]
