# SPDX-License-Identifier: Apache-2.0
"""The stories of tests/zephyr/fleet, with real nodes and no Zephyr. `make fleet` has 2,000."""

import os
import shutil
import time
from contextlib import chdir
from pathlib import Path

import pytest

from ioe import RefusedError
from ioe._files import files, records
from ioe._files.failures import Unavailable
from ioe._files.records import Kind
from ioe._gateway.downlink import ALL_NODES
from ioe._gateway.gateway import CAUSES
from support.nodes import AUTHORITY, KEY, MEMBER, Sensor, outcome
from tool.cli import PASSPHRASE, attempt, enrol, failure, ioe
from tool.mesh import DAY, QUERY, Clock, Mesh, sensor_with

AT, SIZE = ("--authority", "fleet"), int(os.environ.get("IOE_TEST_NODES", 200))
RENEW = ("renew", *AT, "--requests", "state/requests", "--out", "inbox")
NAMES = {address: f"sensor-{address:04}" for address in range(1, SIZE + 1)}


@pytest.fixture(scope="module")
def factory(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("factory")), pytest.MonkeyPatch.context() as patch:
        patch.setenv("IOE_PASSPHRASE", PASSPHRASE)
        patch.setattr("ioe._authority.vault.MEMORY", 64)
        ioe("init", "fleet", "--schemes", "cls,gsc,idka")
        enrol(*NAMES.values(), options=("--expires", int(time.time()) + 100 * DAY))
        return Path.cwd()


@pytest.fixture
def mesh(factory, monkeypatch):
    # No story here cuts the power, and each reading would wait for the disk.
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    shutil.copytree(factory / "fleet", "fleet")
    sensors = {at: sensor_with(factory / f"keys/{name}.keys") for at, name in NAMES.items()}
    running = Mesh(sensors, Clock(monkeypatch))
    running.start()
    yield running
    running.stop()


def ids(lines):
    return [each["id"] for each in lines]


def sender_of(line):
    Path("evidence").write_text(line["evidence"])
    return ioe("trace", *AT, "evidence")["id"]


def renew_all(mesh, *options):
    mesh.clock.pass_time(1)
    assert mesh.all_send(Sensor.request) == ([], {})
    renewed = ioe(*RENEW, *options)["renewed"]
    mesh.settle()
    return renewed


def test_up_and_down(mesh):
    lines, refused = mesh.all_send(Sensor.reading)
    assert (ids(lines), refused) == (list(NAMES.values()), {})
    assert {each.chip.status.bulletin for each in mesh.sensors.values()} == {2}

    for address, scheme in ((1, "idka"), (2, "cls")):
        sensor = mesh.sensors[address]
        mesh.send({address: sensor.connect(scheme)})
        (line,), _ = mesh.send({address: sensor.private(b"hello")})
        assert (line["type"], line["id"], line["text"]) == ("private", NAMES[address], "hello")
    mesh.sensors[4].is_awake = False
    for name in (NAMES[1], NAMES[3], NAMES[4], "stranger"):
        mesh.gateway.orders.say(name, b"open")
    mesh.settle()
    mesh.clock.pass_time(400)
    mesh.settle()
    assert mesh.sensors[1].payloads("private") == mesh.sensors[3].payloads("private") == [b"open"]
    assert ids(mesh.events_of("sent")) == [NAMES[1], NAMES[3]]
    assert ids(mesh.events_of("unsent")) == ["stranger", NAMES[4]]


def test_junk_of_every_type_is_refused_and_stops_nothing(mesh):
    for kind in range(256):
        for rest in (b"", b"\1", b"\1\1", b"\1\1\x40" + bytes(200)):
            # Any sooner, and the sender would be refused as busy, without a word.
            mesh.clock.pass_time(10)
            lines, refused = mesh.send({1: bytes([kind]) + rest})
            assert not lines
            assert refused or kind == Kind.BULLETIN
    assert ids(mesh.send({1: mesh.sensors[1].reading()})[0]) == [NAMES[1]]


def test_least_privilege(monkeypatch):
    """The station's own half needs firmware. These files are what it writes."""
    ioe("init", "fleet", "--schemes", "cls,gsc,idka")
    authority = files.read_record(Path("fleet/public/trust.ioe"), "", Kind.CLS_AUTHORITY)
    note, public = records.frame(Kind.SCHEME_LIST, b"cls gsc idka"), "fleet/public/trust.ioe"
    made = {name: sensor_with(public) for name in (*NAMES.values(), "not-ordered")}
    Path("requests").mkdir()
    for name, sensor in made.items():
        request = sensor.chip.make("enrol_begin", [KEY, AUTHORITY], [name.encode(), b""])
        data = records.pack(Kind.STATION_REQUEST, [note, authority, request])
        Path(f"requests/{name}.request").write_bytes(data)
    Path("requests/damaged.request").write_bytes(data[:-1])
    Path("order.csv").write_text("\n".join(["id", *NAMES.values()]))

    batch = ("--requests", "requests", "--csv", "order.csv", "--out", "answers", "--json")
    result = attempt("enrol", *AT, *batch)
    assert (result.code, result.json["enrolled"]) == (1, SIZE)
    assert set(result.json["refused"]) == {"damaged.request", "not-ordered.request"}
    shutil.copytree("fleet", "later")
    ioe("rollover", "authority", "--authority", "later")
    assert len(attempt("enrol", "--authority", "later", *batch).json["refused"]) == SIZE + 2
    sensors = {}
    for address, name in NAMES.items():
        (parcel,) = files.read_records(Path(f"answers/{name}.answer"))
        sensors[address] = made[name]
        made[name].chip.call("enrol_finish", KEY, parcel)
    mesh = Mesh(sensors, Clock(monkeypatch))
    mesh.start()
    assert ids(mesh.all_send(Sensor.reading)[0]) == list(NAMES.values())
    assert sender_of(mesh.send({7: sensors[7].report()})[0][0]) == NAMES[7]
    mesh.stop()
    held = {each["type"] for each in ioe("inspect", "bundle")["records"] if each["secret"]}
    assert held == {"cls key", "gsc receiver key", "idka server key"}


def test_theft(mesh):
    thief, sleepers = (
        mesh.sensors[1],
        {at: mesh.sensors[at] for at in range(SIZE // 2 + 1, SIZE + 1)},
    )
    mesh.send({1: thief.connect("idka")})
    for each in (thief, *sleepers.values()):
        each.is_awake = False
    ioe("revoke", *AT, NAMES[1])
    mesh.settle()
    assert ids(mesh.events_of("session_ended")) == [NAMES[1]]
    assert mesh.send({1: thief.private(b"hello")}) == ([], {1: "not_found"})
    for message in (
        thief.reading(),
        thief.report(),
        thief.request(anyway=True),
        thief.connect("idka"),
    ):
        assert mesh.send({1: message}) == ([], {1: "revoked"})
    # A restart ends its wait for that handshake.
    thief.chip.restart()
    thief.start().is_awake = True
    assert mesh.send({1: thief.connect("cls")}) == ([], {1: "revoked"})

    # One alone is told in person, and a thousand together by a few messages to all.
    stolen = records.identity_in(thief.chip.export(KEY))
    for batch, most in (([min(sleepers)], 3), (sorted(sleepers)[1:], 40)):
        mesh.sent_down.clear()
        for at in batch:
            sleepers[at].is_awake = True
        mesh.send({at: sleepers[at].reading() for at in batch})
        assert len(mesh.sent_down) <= most
        assert (ALL_NODES in {each.address for each in mesh.sent_down}) == (most > 3)
    for each in mesh.sensors.values():
        with pytest.raises(RefusedError):
            each.chip.policy.check(stolen)

    assert enrol(NAMES[1])["replaced"] == [NAMES[1]]
    mesh.sensors[SIZE + 1] = replacement = sensor_with(f"keys/{NAMES[1]}@2.keys")
    mesh.send({SIZE + 1: QUERY})
    (line,), refused = mesh.send({1: thief.reading(), SIZE + 1: replacement.reading()})
    assert (line["id"], line["generation"], refused) == (NAMES[1], 2, {1: "revoked"})


def test_expiry(mesh):
    stolen, late = mesh.sensors[1], mesh.sensors[2]
    assert (ioe("list", *AT, "--expiring"), len(ioe("list", *AT, "--expiring", 101))) == ([], SIZE)
    assert {each.request() for each in mesh.sensors.values()} == {b""}
    late.is_awake = False
    mesh.clock.pass_time(71 * DAY)
    mesh.settle()
    assert len(mesh.events_of("old_bulletin")) == 1
    assert f"{SIZE:,} devices will have expired" in attempt("list", *AT).errors

    # The others have asked by themselves.
    assert len(ioe(*RENEW)["skipped"]) == SIZE - 1
    ioe("revoke", *AT, NAMES[1])
    first, again = (attempt(*RENEW, "--days", days, "--json") for days in (365, 900))
    assert (first.code, list(first.json["refused"])) == (1, [f"{NAMES[1]}.request"])
    assert len(first.json["renewed"]) == SIZE - 2
    assert again.json == first.json
    mesh.settle()
    assert ids(ioe("list", *AT, "--expiring")) == [NAMES[2]]
    assert [path.name for path in Path("state/requests").iterdir()] == [f"{NAMES[1]}.request"]
    Path(f"state/requests/{NAMES[1]}.request").unlink()
    assert mesh.send({1: stolen.request()}) == ([], {1: "revoked"})

    mesh.clock.pass_time(30 * DAY)
    ioe("bulletin", *AT)
    late.is_awake, old_member_key = True, late.chip.export(MEMBER)
    mesh.settle()
    lines, refused = mesh.all_send(Sensor.reading)
    assert (len(lines), refused) == (SIZE - 2, {1: "revoked", 2: "expired"})
    assert mesh.send({2: late.report()}) == ([], {2: "expired"})

    # Its id was in that bulletin, so it gets another. Revoking it then lists both.
    mesh.send({2: late.request()})
    assert "--late" in attempt(*RENEW, "--days", 365).errors
    ioe(*RENEW, "--days", 365, "--late")
    mesh.settle()
    assert late.chip.export(MEMBER) != old_member_key
    assert sender_of(mesh.send({2: late.report()})[0][0]) == NAMES[2]
    ioe("revoke", *AT, NAMES[2])
    assert ioe("inspect", "fleet/public/bulletin.ioe")["revoked_members"] == 3


def test_a_new_gateway_and_replays(mesh):
    signed = {at: each.reading() for at, each in mesh.sensors.items()}
    anonymous = {at: each.report() for at, each in mesh.sensors.items()}
    in_flight = {1: mesh.sensors[1].reading(), 2: mesh.sensors[2].report()}
    assert [len(mesh.send(each)[0]) for each in (signed, anonymous)] == [SIZE, SIZE]

    def refusals_of_replays():
        results = [mesh.send(each) for each in (signed, anonymous)]
        assert [(lines, len(refused)) for lines, refused in results] == [([], SIZE)] * 2
        return [set(refused.values()) for _, refused in results]

    mesh.start()
    assert refusals_of_replays() == [{"repeated"}] * 2
    shutil.copy("bundle", "stolen")
    ioe("rollover", "gateway", *AT)
    with pytest.raises(Unavailable, match="replaced"):
        mesh.settle()

    mesh.start("second", after="lines.jsonl")
    assert refusals_of_replays() == [{"repeated"}] * 2
    assert ids(mesh.send(in_flight)[0]) == [NAMES[1], None]
    assert ids(mesh.send({1: mesh.sensors[1].reading()})[0]) == [NAMES[1]]
    mesh.start("second", after="lines.jsonl")
    assert mesh.send(in_flight) == ([], {1: "repeated", 2: "repeated"})
    mesh.start("second, lost", after="lines.jsonl")
    assert mesh.send(in_flight) == ([], {1: "stale", 2: "stale"})
    Path("report").write_bytes(mesh.sensors[3].report())
    assert ioe("open", "report", "--bundle", "bundle")["text"] == "door"
    assert failure("open", "report", "--bundle", "stolen")[1]["reason"] == "receiver"

    ioe("rollover", "gateway", "--finish", *AT)
    mesh.start("third")
    assert refusals_of_replays() == [{"stale"}, {"receiver"}]
    assert len(mesh.all_send(Sensor.reading)[0]) == SIZE


def test_a_new_group_empties_the_list(mesh):
    ioe("revoke", *AT, *(NAMES[at] for at in range(1, 11)))
    stolen = [mesh.sensors.pop(at) for at in range(1, 11)]
    before = mesh.send({11: mesh.sensors[11].report()})[0][0]
    assert ioe("rollover", "group", *AT)["not_renewed"] == SIZE - 10
    assert "already" in failure("rollover", "group", *AT)[1]["cause"]
    assert (
        f"{SIZE - 10:,} of the devices" in failure("rollover", "group", "--finish", *AT)[1]["cause"]
    )
    mesh.settle()
    assert mesh.send({11: mesh.sensors[11].report(), 12: stolen[0].report()})[1] == {12: "revoked"}

    expiry = ioe("list", *AT)[10]["expires"]
    assert [each["expires"] for each in renew_all(mesh)] == [expiry] * (SIZE - 10)
    assert ioe("inspect", "fleet/public/bulletin.ioe")["revoked_members"] == 10
    ioe("rollover", "group", "--finish", *AT)
    assert ioe("inspect", "fleet/public/bulletin.ioe")["revoked_members"] == 0
    mesh.settle()
    lines, refused = mesh.all_send(Sensor.report)
    assert (len(lines), refused) == (SIZE - 10, {})
    assert (sender_of(before), sender_of(lines[-1])) == (NAMES[11], NAMES[SIZE])
    assert mesh.send({12: stolen[0].report()}) == ([], {12: "forged"})


def test_a_new_authority(mesh):
    sleeper, old_key = mesh.sensors[1], mesh.sensors[2].chip.export(KEY)
    sleeper.is_awake = False
    ioe("rollover", "authority", *AT)
    mesh.settle()
    mesh.start()
    mesh.send({3: mesh.sensors[3].connect("cls")})
    assert ids(mesh.events_of("session")) == [NAMES[3]]
    assert len(renew_all(mesh)) == SIZE - 1
    assert NAMES[1] in failure("rollover", "authority", "--finish", *AT)[1]["cause"]
    ioe("rollover", "authority", "--finish", "--force", *AT)
    mesh.settle()
    assert len(mesh.all_send(Sensor.reading)[0]) == SIZE - 1
    mesh.sensors[2].chip.replace(old_key)
    assert mesh.send({2: mesh.sensors[2].reading()}) == ([], {2: "revoked"})

    # It knows nothing of the key that now signs the announcements, and still finds its way back.
    sleeper.is_awake = True
    assert mesh.send({1: sleeper.reading()}) == ([], {1: "revoked"})
    mesh.send({1: sleeper.request()})
    assert "retired" in attempt(*RENEW).errors
    assert ids(ioe(*RENEW, "--late")["renewed"]) == [NAMES[1]]
    mesh.settle()
    assert ids(mesh.send({1: sleeper.reading()})[0]) == [NAMES[1]]


def test_a_power_cut_at_every_write_of_a_rollover_loses_no_node(mesh):
    """Node n loses its power after n changes to its store, modulo more than the story has."""
    cuts, receipts, period = set(), [], 24
    for address, sensor in mesh.sensors.items():
        sensor.chip.cut_power_after(address % period)

    def step(send=None):
        mesh.settle()
        for address, sensor in mesh.sensors.items():
            made = []
            if send and outcome(lambda s=sensor, made=made: made.append(send(s))) == "ok":
                receipts.extend(each["receipt"] for each in mesh.send({address: made[0]})[0])
            if not sensor.chip.has_power:
                cuts.add(address % period)
                sensor.chip.restart()
                sensor.start()

    step(Sensor.reading)
    ioe("rollover", "authority", *AT)
    mesh.settle()
    mesh.start()
    for _ in range(3):
        # Until the next announcement, from which a node learns that it has lost the bulletin.
        mesh.clock.pass_time(600)
        step(Sensor.request)
        attempt(*RENEW)
    step()
    assert cuts == set(range(len(cuts)))
    assert 6 < len(cuts) < period
    for sensor in mesh.sensors.values():
        sensor.chip.cut_power_after(period)
    ioe("rollover", "authority", "--finish", *AT)
    mesh.settle()
    lines, refused = mesh.all_send(Sensor.reading)
    assert (ids(lines), refused) == (list(NAMES.values()), {})
    assert len(receipts) == len(set(receipts)) > SIZE // 2
    assert CAUSES["repeated"] not in {each["cause"] for each in mesh.events_of("refused")}


def test_a_wrong_clock_expires_nobody_unasked_and_hides_no_member(mesh):
    sensor = mesh.sensors[1]
    report = sensor.report()
    mesh.send({1: sensor.request(anyway=True)})
    mesh.clock.pass_time(365 * DAY)
    assert failure("revoke", *AT, NAMES[2])[1]["reason"] == "clock"
    ioe("bulletin", *AT, "--clock-is-right")
    mesh.clock.pass_time(-365 * DAY)
    assert "Check this computer's clock" in attempt("bulletin", *AT).errors
    assert ids(ioe(*RENEW, "--late", "--days", 730)["renewed"]) == [NAMES[1]]
    assert "an earlier run's answer" in attempt(*RENEW).errors
    assert sender_of({"evidence": report.hex()}) == NAMES[1]


def test_a_gateway_whose_clock_went_back_says_so(mesh):
    mesh.clock.pass_time(DAY)
    mesh.send({1: mesh.sensors[1].reading()})
    mesh.clock.pass_time(-DAY)
    mesh.start()
    assert len(mesh.events_of("clock_behind")) == 1


def test_a_device_that_bulletins_have_dropped_cannot_hinder_its_replacement(mesh):
    thief = mesh.sensors[1]
    ioe("revoke", *AT, NAMES[1])
    enrol(NAMES[1])
    mesh.sensors[SIZE + 1] = replacement = sensor_with(f"keys/{NAMES[1]}@2.keys")
    ioe("rollover", "group", "--now", *AT)
    mesh.clock.pass_time(101 * DAY)
    ioe("bulletin", *AT, "--clock-is-right")
    ioe("rollover", "group", "--now", *AT)
    mesh.settle()
    shutil.rmtree("state/requests")
    assert mesh.send({SIZE + 1: replacement.request()}) == ([], {})
    assert mesh.send({1: thief.request()}) == ([], {1: "revoked"})
    Path(f"state/requests/{NAMES[1]}.request").unlink()
    mesh.send({1: thief.request()})
    assert mesh.ledger.address_of(NAMES[1].encode()) == SIZE + 1
