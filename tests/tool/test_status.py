# SPDX-License-Identifier: Apache-2.0
"""What an operator sees of a fleet: status, log, rights and the alarm."""

from ioe._files import records
from ioe._files.values import shown_time
from simulation.adversary import ADDRESS
from simulation.machine import DAY
from support.nodes import KEY
from tool.cli import attempt, failure, ioe
from tool.mesh import sensor_with

AT = ("--authority", "fleet")
STATES = ("--state", "first/state", "--state", "north/state")


def test_status_follows_a_rollover(story):
    awake, asleep = story.operator.honest[:-1], story.operator.honest[-1]
    story.read(asleep)
    seen, held, asleep.is_awake = story.machine.now, asleep.bulletin, False
    story.operator.roll_over("authority")

    def progress():
        (found,) = ioe("status", *AT, *STATES)["rollovers"]
        return [found[each] for each in ("key", "devices", "issued", "in_use", "can_finish")]

    assert progress() == ["authority", 8, 0, 0, False]
    story.machine.pass_time(DAY)
    story.network.carry()
    story.operator.renew()
    assert progress() == ["authority", 8, 7, 0, False]
    story.network.carry()
    assert all(map(story.read, awake))
    assert progress() == ["authority", 8, 7, 7, False]

    first, last = ioe("status", *AT, *STATES, "sensor-0", "sensor-7")["devices"]
    assert (first["key"], first["bulletin"]) == ("latest", story.operator.bulletin[1])
    skew = story.network.stations[asleep.chip.status.gateway_address].skew
    assert (last["last_seen"], last["bulletin"]) == (shown_time(int(seen) + skew), held)
    text = attempt("status", *AT, *STATES, "--all").output.decode()
    assert "7 issued a new key, 7 seen with it" in text
    assert text.count("sensor-") == 8
    assert failure("status", *AT, "--state", "fleet")[0] == 2


def test_the_log_has_each_deed_with_its_time_and_reason(story):
    story.machine.pass_time(DAY)
    ioe("revoke", *AT, "sensor-1", "--reason", "left on a bus")
    ioe("rights", *AT, "sensor-2", "--to", 5)
    ioe("rollover", "group", *AT, "--reason", "\x1b[2J yearly")
    since = shown_time(int(story.machine.now))
    found = [each for each in ioe("log", *AT, "--since", since) if each["deed"] != "bulletin"]
    assert [(each["time"], each["deed"], each["ids"]) for each in found] == [
        (since, "revoke", ["sensor-1"]),
        (since, "rights", ["sensor-2"]),
        (since, "rollover", []),
    ]
    own = [(each["deed"], each["reason"]) for each in ioe("log", *AT, "sensor-1")]
    assert own == [("enrol", None), ("revoke", "left on a bus")]
    assert b"\x1b" not in attempt("log", *AT).output


def test_rights_change_at_gateways_at_once_and_then_in_the_key(story):
    pump, lines = story.operator.honest[0], []
    for station in story.operator.stations:
        station.on_line = lambda _, line: lines.append(line)
    ioe("rights", *AT, "sensor-0", "--to", "0x1f")
    story.operator.deliver()
    story.read(pump)
    assert (lines[0]["rights"], records.identity_in(pump.chip.export(KEY)).rights) == (31, 0)
    story.machine.pass_time(DAY)
    story.network.carry()
    story.operator.renew()
    story.network.carry()
    own = records.identity_in(pump.chip.export(KEY))
    assert (own.rights, own.generation, pump.request()) == (31, 1, b"")
    assert [len(each.results("renewal")) for each in story.operator.honest] == [1] + [0] * 7


def test_a_key_that_renews_twice_raises_an_alarm(story):
    copy, station = sensor_with("keys-1/sensor-0.keys"), story.operator.stations[0]
    folders = ("--requests", station.state / "requests", "--out", station.inbox)
    results = []
    for holder in (copy, story.operator.honest[0]):
        assert station.take(ADDRESS, holder.request(anyway=True), False)
        results.append(attempt("renew", *AT, *folders, "--days", 300))
    assert [(each.code, "ALARM" in each.errors) for each in results] == [(0, False), (1, True)]
    assert ioe("status", *AT)["alarms"] == ["sensor-0"]
    assert ioe("log", *AT, "sensor-0")[-1]["deed"] == "alarm"
    ioe("revoke", *AT, "sensor-0")
    assert ioe("status", *AT)["alarms"] == []
