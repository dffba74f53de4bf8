# SPDX-License-Identifier: Apache-2.0
"""Several gateways: failing over, revoking one, and two on one bundle."""

import shutil
from pathlib import Path

import pytest

from ioe._files.failures import BadInput
from ioe._files.records import Kind
from simulation.adversary import ADDRESS
from simulation.parties import Station
from support.nodes import TO_GATEWAY
from tool.cli import attempt, ioe

AT = ("--authority", "fleet")


@pytest.fixture
def lines(story):
    found = []
    for board in story.operator.honest:
        board.chip.call("choose_gateway", story.operator.stations[0].address)
    for station in story.operator.stations:
        station.on_line = lambda s, line: (found.append(line), story.invariants.line(s, line))
    return found


def test_a_sensor_fails_over_and_back(story, lines):
    pump, (first, north) = story.operator.honest[0], story.operator.stations
    for down, up in ((first, north), (north, first)):
        down.stop()
        assert (story.read(pump), story.report(pump)) == (True, True)
        assert story.talk(pump, TO_GATEWAY, b"ioe-gateway", "idka")
        assert {each["gateway"] for each in lines[-3:]} == {up.who[0].decode()}
        assert [each.get("resent") for each in lines[-3:]] == [True, None, None]
        down.start()
    first.stop()
    north.stop()
    assert (story.read(pump), pump.results("sent")[-1]) == (False, "timeout")


def test_a_reading_whose_confirmation_is_lost_keeps_its_receipt(story, lines):
    pump = story.operator.honest[0]
    pump.call("send_reading", TO_GATEWAY, story.invariants.payload_by(pump))
    ((to, lane, message),) = pump.outgoing()
    story.network.post(pump, to, message)
    pump.sent(lane, False)
    story.network.carry()
    assert len({each["gateway"] for each in lines}) == len(lines) == 2
    assert lines[0]["receipt"] == lines[1]["receipt"]

    # What was made for one is of no use at the other, and the tool reads both.
    (_, _, again), north = (
        story.network.overheard[Kind.READING_WITH_NOTE][0],
        story.operator.stations[1],
    )
    assert not north.take(ADDRESS, message, False)
    assert north.events[-1].items() > {"reason": "stale", "claims_id": "sensor-0"}.items()
    Path("again").write_bytes(again)
    assert ioe("open", "again", *AT)["text"] == lines[0]["text"]


def test_a_compact_reading_fails_over_whole_and_keeps_its_receipt(story, lines):
    pump = story.operator.honest[0]
    pump.node.config.is_compact = True
    assert story.read(pump)
    lines.clear()
    pump.call("send_reading", TO_GATEWAY, story.invariants.payload_by(pump))
    ((to, lane, message),) = pump.outgoing()
    assert message[0] == Kind.COMPACT_READING
    story.network.post(pump, to, message)
    pump.sent(lane, False)
    story.network.carry()
    assert len({each["gateway"] for each in lines}) == len(lines) == 2
    assert len({(each["receipt"], each["text"]) for each in lines}) == 1


def test_no_gateway_is_tried_twice_if_the_one_in_use_changes_meanwhile(story):
    pump = story.operator.honest[0]
    pump.call("send_reading", TO_GATEWAY, b"door")
    ((first, lane, _),) = pump.outgoing()
    pump.sent(lane, False)
    ((second, _, _),) = pump.outgoing()
    assert second != first
    pump.chip.call("choose_gateway", first)
    pump.sent(lane, False)
    assert (pump.outgoing(), pump.results("sent")[-1]) == ([], "timeout")


@pytest.mark.parametrize("place", [0, 1])
def test_revoking_one_leaves_the_other_working(story, lines, place):
    stolen, other = story.operator.stations[place], story.operator.stations[1 - place]
    for board in story.operator.honest:
        board.chip.call("choose_gateway", stolen.address)
    ioe("revoke", *AT, stolen.who[0].decode())
    # Its thief keeps the bulletin from it, and it goes on confirming readings.
    stolen.take = lambda *_: True
    shutil.copytree("fleet/public", other.inbox, dirs_exist_ok=True)
    story.machine.pass_time(600)
    story.network.carry()
    for board in story.operator.honest:
        assert (story.read(board), story.report(board)) == (True, True)
    assert {each["gateway"] for each in lines} == {other.who[0].decode()}
    heard = story.network.overheard[Kind.ADDRESSED_ANNOUNCEMENT]
    own = [message for source, _, message in heard if source == stolen.address][-1]
    assert story.operator.honest[0].hear(ADDRESS, own) in ("revoked", "stale")


def test_two_gateways_on_one_bundle_say_so(story):
    first = story.operator.stations[0]
    twin = story.network.stations[ADDRESS] = Station(story.machine, ADDRESS, "twin", print)
    shutil.copy(first.folder / "bundle", twin.folder)
    twin.start()
    story.machine.pass_time(600)
    story.network.carry()
    twin.stop()
    for station, other in ((first, twin), (twin, first)):
        assert [e["address"] for e in station.events if e["event"] == "twin"] == [other.address]


def test_a_state_serves_one_gateway_and_no_device_has_a_gateways_name(story):
    first, north = story.operator.stations
    first.stop()
    north.state = first.state
    with pytest.raises(BadInput, match="state of the gateway ioe-gateway"):
        north.start()
    for name in ("ioe-gateway", "ioe-gateway/north", "ioe-gateway/south"):
        Path("one.csv").write_text(f"id\n{name}")
        assert attempt("enrol", *AT, "--csv", "one.csv", "--out", "keys").code == 2
