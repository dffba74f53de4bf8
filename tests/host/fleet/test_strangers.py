# SPDX-License-Identifier: Apache-2.0
"""What someone with no key can do to a node, and what a drifting clock can."""

import pytest

from host.fleet.site import GATEWAY, NOW
from ioe._files.records import Kind
from tool.mesh import QUERY

DAY, STRANGER = 86400, 9


def announcement_for(site, address):
    site.gateway.hear(address, QUERY)
    return site.gateway.flush()[-1][2]


def test_a_forged_announcement_changes_nothing(site, pump):
    real = announcement_for(site, STRANGER)
    for forged in (real[:15] + b"\xff" * 4, real[:15] + b"\xff" * 4 + real[19:]):
        assert pump.hear(STRANGER, forged, True) in ("length", "forged")
        assert site.settle(1) == []


def test_a_relayed_announcement_leads_to_its_gateway(site, pump):
    site.now += 5
    assert pump.hear(STRANGER, announcement_for(site, STRANGER), True) == "ok"
    assert pump.chip.status.gateway_address == GATEWAY
    site.gateway.hear(STRANGER, bytes([Kind.BULLETIN_QUERY, 1, 1, 0, 0, 0, 0]))
    assert pump.hear(STRANGER, site.gateway.flush()[-1][2], True) == "unsupported"


def test_no_crowd_of_queries_makes_a_gateway_broadcast(site, pump):
    for address in range(10, 60):
        site.gateway.hear(address, QUERY)
    assert [to for to, *_ in site.gateway.flush()] == list(range(10, 18))


@pytest.mark.parametrize(
    ("kind", "at_once", "in_20_s"),
    [("query", 4, 2), ("handshake", 4, 4), ("reading", 100, 100), ("report", 4, 4)],
)
def test_a_stranger_gets_a_share_of_the_time_and_hinders_nobody(site, pump, kind, at_once, in_20_s):
    made = {"reading": pump.reading(), "report": pump.report()}
    forged = {name: each[:-1] + bytes([each[-1] ^ 1]) for name, each in made.items()}
    junk = ({"query": QUERY, "handshake": pump.connect("cls")} | forged)[kind]

    def heeded():
        return sum(site.gateway.hear(STRANGER, junk) != "busy" for _ in range(110))

    assert heeded() == at_once
    site.now += 20
    assert heeded() == in_20_s
    assert site.gateway.hear(2, pump.reading()) == "ok"
    # It may have taken a sensor's address.
    assert site.gateway.hear(STRANGER, pump.reading()) == ("busy" if kind == "reading" else "ok")


@pytest.mark.parametrize("junk", [b"\0", QUERY[:-1], bytes([Kind.SESSION_MESSAGE]) + bytes(40)])
def test_bytes_that_are_ignored_soon_mark_their_sender_as_busy(site, pump, junk):
    assert "busy" not in {site.gateway.hear(STRANGER, junk, True) for _ in range(9)}
    heard = [site.gateway.hear(STRANGER, junk) for _ in range(9)]
    assert "busy" not in heard[:4]
    assert set(heard[4:]) == {"busy"}
    assert site.gateway.hear(STRANGER, pump.reading()) == "ok"


def test_a_refused_reading_gets_no_more_answers_than_a_query(site, pump):
    site.gateway.chip.take_bulletin(site.authority.bulletin(1, b"pump"))
    reading, answered = pump.reading(), 0
    for _ in range(50):
        site.gateway.hear(STRANGER, reading)
        answered += bool(site.gateway.flush())
    assert answered == 4


def test_an_honest_sender_is_never_held_back(site, pump):
    assert {site.gateway.hear(2, pump.reading()) for _ in range(150)} == {"ok"}


def test_a_node_that_cannot_take_a_bulletin_asks_ever_less_often(site, pump):
    pump.chip.call("destroy", pump.node.keys.issuer)
    site.gateway.chip.take_bulletin(site.authority.bulletin(1))
    site.gateway.call("announce")
    asked = [site.now for step in (0, *[10] * 40) if (2, GATEWAY, Kind.QUERY) in site.settle(step)]
    assert asked == [0, 10, 30, 70, 150, 310]


@pytest.mark.parametrize("ppm", [-200, 20, 200])
def test_a_drifting_clock_follows_the_announcements(site, ppm):
    pump = site.add(2, b"pump")
    pump.clock = lambda: site.now * (1 + ppm / 1e6)
    site.gateway.chip.take_bulletin(site.authority.bulletin(1))
    for _ in range(40):
        site.settle(DAY if site.carried else 0)
    assert abs(pump.chip.status.time - NOW - site.now) <= 3 + abs(ppm) * DAY / 1e6


def test_a_replayed_announcement_does_not_hold_a_clock_back(site, pump):
    site.gateway.chip.take_bulletin(site.authority.bulletin(1))
    site.settle(600)
    old, before = announcement_for(site, STRANGER), pump.chip.status.time
    for _ in range(10):
        site.now += DAY
        pump.hear(STRANGER, old)
    assert pump.chip.status.time >= before + 10 * DAY - 100
