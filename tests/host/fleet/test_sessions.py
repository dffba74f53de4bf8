# SPDX-License-Identifier: Apache-2.0
"""Handshakes by address, private messages, and reports through a forwarder."""

from collections import Counter

import pytest

from host.fleet.site import GATEWAY
from ioe._core import constant
from ioe._files.records import Kind
from ioe._fleet import PENDING, TO_ALL, TO_GATEWAY
from support.nodes import GATEWAY_NAME, KEY, outcome

RELAY = 9


def connect(site, node, to=GATEWAY, name=GATEWAY_NAME, scheme="cls"):
    node.letters.append((to, 0, node.connect(scheme, to, name)))
    site.settle()


@pytest.mark.parametrize("scheme", ["cls", "idka"])
def test_a_session_carries_messages_both_ways_and_each_once(site, pump, scheme):
    connect(site, pump, scheme=scheme)
    assert pump.results("connected") == ["ok"]
    message = pump.private(b"up")
    assert site.gateway.hear(2, message, is_to_all=True) == "type"
    assert [site.gateway.hear(2, message) for _ in range(2)] == ["ok", "repeated"]
    pump.hear(GATEWAY, site.gateway.private(b"down", 2))
    assert (site.gateway.payloads("private"), pump.payloads("private")) == ([b"up"], [b"down"])
    pump.call("disconnect", TO_GATEWAY)
    assert outcome(pump.private, b"up") == outcome(pump.call, "disconnect", GATEWAY) == "not_found"


def test_a_repeated_first_message_gets_the_same_answer(site, pump):
    first = pump.connect("cls")
    for _ in range(2):
        site.gateway.hear(2, first)
    one, other = site.gateway.flush()
    assert one == other


def test_a_connection_fails_at_its_deadline_with_the_last_refusal(site, pump):
    connect(site, pump, name=b"another")
    connect(site, pump, to=77)
    assert outcome(pump.connect, "cls", 77) == "busy"
    assert outcome(pump.connect, "cls", TO_ALL) == "argument"
    site.settle(299)
    assert pump.results("connected") == []
    site.settle(1)
    assert pump.results("connected") == ["mismatch", "timeout"]


def test_a_connection_can_be_given_up_and_begun_again_at_once(site, pump):
    late = pump.connect("cls")
    pump.call("disconnect", GATEWAY)
    connect(site, pump)
    assert pump.results("connected") == ["cancelled", "ok"]
    site.gateway.hear(2, late)
    assert pump.hear(GATEWAY, site.gateway.flush()[0][2]) == "not_found"
    assert site.gateway.hear(2, pump.private(b"up")) == "ok"


def test_a_connection_fails_if_its_last_message_does_not_arrive(site, pump):
    pump.link_result = PENDING
    connect(site, pump)
    assert pump.results("connected") == []
    pump.call("sent", pump.node.device.lib.IOE_LANE_FIRST_PEER, constant("ERR_TIMEOUT"))
    site.settle()
    assert (pump.results("connected"), outcome(pump.private, b"")) == (["timeout"], "not_found")


def test_an_old_session_lasts_until_the_new_one_unless_the_name_differs(site, pump):
    connect(site, pump)
    pump.connect("cls")
    assert outcome(pump.private, b"") == "ok"
    site.settle(300)
    pump.connect("cls", name=b"another")
    assert outcome(pump.private, b"") == "not_found"


def test_sessions_leave_a_place_for_a_handshake_and_the_idlest_ends(site):
    nodes = [site.add(address, b"node-%d" % address) for address in range(2, 6)]
    for node in nodes:
        site.settle(1)
        connect(site, node)
    verdicts = [
        site.gateway.hear(at, node.private(b"", GATEWAY)) for at, node in enumerate(nodes, 2)
    ]
    assert verdicts == ["not_found", "ok", "ok", "ok"]


def test_unfinished_handshakes_give_way_only_after_a_while(site, pump):
    first = pump.connect("cls")
    assert [site.gateway.hear(at, first) for at in range(10, 15)] == ["ok"] * 4 + ["full"]
    site.now += 15
    assert site.gateway.hear(14, first) == "ok"


def test_a_revoked_peers_session_ends(site, pump):
    connect(site, pump)
    site.gateway.chip.take_bulletin(site.authority.bulletin(1, b"pump"))
    assert [site.gateway.hear(2, pump.private(b"")) for _ in range(2)] == ["revoked", "not_found"]


@pytest.fixture
def senders(site):
    site.add(RELAY, b"relay", forward_to=TO_GATEWAY)
    nodes = [site.add(address, b"node-%d" % address) for address in (2, 3, 4)]
    site.settle()
    return nodes


def report(site, node, payload):
    assert node.call("send_report", RELAY, b"relay", payload) == PENDING
    assert outcome(node.reading) == "busy"
    return site.settle()


def test_a_report_leaves_under_the_forwarders_address_after_a_while(site, senders):
    assert {kind for *_, kind in report(site, senders[0], b"door")} == {
        Kind.CLS_HANDSHAKE_1,
        Kind.CLS_HANDSHAKE_2,
        Kind.CLS_HANDSHAKE_3,
        Kind.SESSION_MESSAGE,
    }
    assert senders[0].results("sent") == site.nodes[RELAY].results("forwarding") == ["ok"]
    assert outcome(senders[0].private, b"", RELAY) == "not_found"
    assert site.settle(29) == []
    assert site.settle(31) == [(RELAY, GATEWAY, Kind.ANONYMOUS_READING)]
    assert site.gateway.payloads("report") == [b"door"]


def test_reports_wait_a_random_time_and_leave_in_any_order(site, senders):
    orders, waits = Counter(), set()
    for _ in range(24):
        site.gateway.events.clear()
        for number, node in enumerate(senders[:2]):
            report(site, node, bytes([number]))
        waits.add(site.nodes[RELAY].node.poll())
        site.settle(60)
        orders[b"".join(site.gateway.payloads("report"))] += 1
    assert set(orders) == {b"\0\1", b"\1\0"}
    assert len(waits) > 20


def test_one_sender_gets_half_of_the_pool_and_a_full_one_leaves_at_once(site, senders):
    for _ in range(3):
        report(site, senders[0], b"first")
    assert site.nodes[RELAY].results("forwarding") == ["ok", "ok", "full"]
    report(site, senders[1], b"second")
    assert site.gateway.payloads("report") == []
    report(site, senders[2], b"third")
    assert sorted(site.gateway.payloads("report")) == [b"first", b"first", b"second", b"third"]


def test_a_report_to_a_node_that_is_absent_or_no_forwarder_goes_nowhere(site, senders):
    senders[0].call("send_report", 3, b"node-3", b"door")
    senders[2].call("send_report", 77, b"absent", b"door")
    site.settle()
    site.settle(300)
    assert senders[1].results("forwarding") == ["unsupported"]
    assert (senders[2].results("sent"), outcome(senders[2].reading)) == (["timeout"], "ok")
    assert site.gateway.payloads("report") == []


@pytest.mark.parametrize("content", [b"", b"\2" + bytes([Kind.ANONYMOUS_READING]), b"\1no report"])
def test_a_forwarder_takes_only_reports_and_private_messages(site, senders, content):
    relay = site.nodes[RELAY]
    connect(site, senders[0], RELAY, b"relay")
    # Its buffer is then wiped, and so begins as a private message does.
    assert relay.hear(2, senders[0].private(b"hello", RELAY)) == "ok"
    assert relay.hear(2, senders[0].chip.make("seal", [KEY, 1], [b"", content])) == "type"


def test_a_full_pool_takes_no_more(site, senders):
    site.nodes[RELAY].link_result = PENDING
    for node in senders * 2:
        report(site, node, b"door")
    assert site.nodes[RELAY].results("forwarding") == ["ok"] * 5 + ["full"]


def test_a_node_has_no_more_peers_than_places(site, pump):
    node = site.add(3, b"small", peers=2)
    assert [outcome(node.connect, "cls", at) for at in range(10, 13)] == ["ok", "ok", "full"]
    assert node.hear(2, pump.connect("cls")) == "full"
