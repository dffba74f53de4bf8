# SPDX-License-Identifier: Apache-2.0
"""The limits of the command and the Python API, at each and one above it."""

import json
import os
import time
from pathlib import Path

import pytest

from ioe import Identity, Policy, bls, cls, gsc, login, pqid, reading
from ioe._authority import backup
from ioe._device import shell
from ioe._files import files
from ioe._files.failures import BadInput, DeviceFailure
from ioe._gateway import bridge, line_stream, replaced_gateway
from ioe._gateway.bridge import Packet
from ioe._gateway.downlink import Downlink, Lane, Letter
from ioe._gateway.hub import Hub
from ioe._gateway.relay import Relay
from ioe._sheets import fleet_file
from ioe._sheets.sheet import Sheet, Source
from tool.cli import attempt, enrol, failure, ioe, statuses
from tool.mesh import BRIDGE, DAY, QUERY, Mesh, sensor_with
from tool.test_api import NOW, SERVER, refusal
from tool.test_fleet_file import read

AT, KEY = ("--authority", "fleet"), ("--key", "keys/pump.keys")
BULLETIN = Path("fleet/public/bulletin.ioe")
WEEK = 7 * DAY


class StoppedClock:
    def __init__(self, monkeypatch):
        self.now = NOW
        monkeypatch.setattr(time, "time", lambda: self.now)
        monkeypatch.setattr(time, "monotonic", lambda: self.now - NOW)
        monkeypatch.setattr(time, "sleep", self.pass_time)

    def pass_time(self, seconds):
        self.now += seconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    return StoppedClock(monkeypatch)


@pytest.fixture
def mesh(clock, fleet):
    running = Mesh({1: sensor_with("keys/pump.keys"), 2: sensor_with("keys/valve.keys")}, clock)
    running.start()
    yield running
    running.stop()


def test_the_size_of_a_fleet_file():
    (path := Path("f.csv")).touch()
    os.truncate(path, 64 << 20)
    with pytest.raises(BadInput, match="has no column called id"):
        Sheet(Source(path, encoding="ascii"), ["id"], "")
    os.truncate(path, (64 << 20) + 1)
    with pytest.raises(BadInput, match="larger than the limit of 67,108,864 bytes"):
        Sheet(Source(path, encoding="ascii"), ["id"], "")


def test_a_file_that_does_not_tell_its_size_has_the_same_limit():
    def through_a_pipe(size):
        source, sink = os.pipe()
        with os.fdopen(source, "rb"):
            with os.fdopen(sink, "wb") as file:
                file.write(bytes(size))
            return files.read(Path(f"/dev/fd/{source}"), 40_000)

    assert through_a_pipe(40_000) == bytes(40_000)
    with pytest.raises(BadInput, match="larger than the limit of 40,000 bytes"):
        through_a_pipe(40_001)


def test_devices_are_counted_before_any_row_is_parsed(monkeypatch):
    """Parsing a million rows takes minutes if they have dates."""

    class ParsingBegan(Exception):
        pass

    def begin(*_):
        raise ParsingBegan

    monkeypatch.setattr(fleet_file, "for_each_device", begin)
    text = "title\nid\n\n" + "a\n" * 1_000_000
    with pytest.raises(ParsingBegan):
        read(text)
    with pytest.raises(BadInput, match="line 1000004: a file has at most 1,000,000 devices"):
        read(text + "a")


def test_ids_and_rights_at_their_limits_are_enrolled_whole(fleet):
    for row in (f"{'n' * 65},0", "a,0x100000000", f"a,0b1{'0' * 32}"):
        Path("f.csv").write_text(f"id,rights\nb,1\n{row}")
        code, about = failure("enrol", *AT, "--csv", "f.csv", "--out", "keys")
        assert (code, about["cause"][:13]) == (2, "f.csv, line 3")
    assert set(statuses()) == {"pump", "valve"}

    # Each of its bytes takes three in the file's name.
    names = {"é" * 32: "0xffffffff", "n": f"0b{'1' * 32}"}
    Path("f.csv").write_text("\n".join(["id,rights", *map(",".join, names.items())]), "utf-8")
    for name, file in ioe("enrol", *AT, "--csv", "f.csv", "--out", "keys")["files"].items():
        Path("signed").write_text(ioe("sign", "note", "--key", f"keys/{file}")["hex"])
        signer = ioe("verify", *AT, "note", "signed")
        assert (signer["id"], signer["rights"]) == (name, 2**32 - 1)
    assert set(statuses()) == {"pump", "valve", *names}


def test_no_backup_is_written_that_could_not_be_restored(fleet, monkeypatch):
    assert backup.SIZE_MAX == 2**31 - 1
    ioe("backup", *AT, "measured")
    size = Path("measured").stat().st_size
    monkeypatch.setattr(backup, "SIZE_MAX", size)
    ioe("backup", *AT, "copy")
    assert ioe("restore", "copy", "restored")["devices"] == 2

    monkeypatch.setattr(backup, "SIZE_MAX", size - 1)
    assert "larger than the limit" in failure("restore", "copy", "other")[1]["cause"]
    for options in ((), ("--new-journal", "new.ioe")):
        code, about = failure("backup", *AT, "second", *options)
        assert (code, f"at most {size - 1:,} bytes" in about["cause"]) == (3, True)
    assert not [name for name in ("other", "second", "new.ioe") if Path(name).exists()]
    monkeypatch.setattr(backup, "SIZE_MAX", size)
    assert ioe("restore", "copy", "other", "--journal", "fleet/journal.ioe")["caught_up"]


def test_associated_data(fleet):
    longest, above = ("--ad", "a" * 32768), ("--ad", "é" + "a" * 32767)
    ioe("sign", "note", *KEY, *longest, "--out", "signed")
    assert ioe("verify", *AT, "note", "signed", *longest)["id"] == "pump"
    ioe("export", *AT, "--out", "bundle")
    for command in (
        ("sign", "note", *KEY),
        ("verify", *AT, "note", "signed"),
        ("gateway", "--bundle", "bundle", "--state", "state"),
    ):
        result = attempt(*command, *above)
        assert (result.code, "at most 32,768 bytes" in result.errors) == (2, True)
    assert not Path("state").exists()


@pytest.mark.parametrize("limit", [1024, 2000])
@pytest.mark.parametrize("excess", [0, 1])
def test_names_that_outgrow_the_bulletin_go_into_a_tree(limit, excess):
    ioe("init", "fleet", "--schemes", "cls")
    ioe("bulletin", *AT, *(["--max-bytes", limit] * (limit != 1024)))
    # Thirty entries share the room, and each takes 7 bytes and its name.
    room = limit + excess - BULLETIN.stat().st_size
    names = [f"{n}-".ljust((room + n) // 30 - 7, "x") for n in range(30)]
    enrol(*names)
    size, listed = ioe("revoke", *AT, *names)["bytes"], ioe("inspect", BULLETIN)["revoked"]
    assert (size <= limit, size == limit or excess, len(listed) < 30) == (True, True, excess)


@pytest.mark.parametrize("excess", [0, 1])
def test_a_bulletin_that_expires_devices_leaps_90_days_unasked(fleet, clock, excess):
    enrol("brief", options=["--expires", NOW + DAY])
    before = BULLETIN.read_bytes()
    clock.pass_time(90 * DAY + excess)
    result = attempt("bulletin", *AT, "--json")
    assert result.json.get("reason") == ("clock" if excess else None)
    assert (BULLETIN.read_bytes() == before) == bool(excess)


def test_a_device_is_listed_as_expiring_for_30_days(fleet):
    enrol("due", options=["--expires", NOW + 30 * DAY])
    enrol("not-yet", options=["--expires", NOW + 30 * DAY + 1])
    assert [each["id"] for each in ioe("list", *AT, "--expiring")] == ["due"]


@pytest.mark.parametrize("excess", [0, 1])
def test_a_gateway_warns_of_a_bulletin_over_two_months_old(mesh, clock, excess):
    clock.now = NOW + 60 * DAY + excess
    mesh.gateway.keep_up()
    assert len(mesh.events_of("old_bulletin")) == excess


def test_an_epoch_lasts_a_day(mesh, clock):
    gateway = mesh.gateway.gateway
    first, began = gateway.epoch, gateway.epoch % 2**32
    for age, has_ended in ((DAY - 1, False), (DAY, True)):
        clock.now = began + age
        gateway.keep_up()
        assert (gateway.epoch != first) == has_ended


def begin_epoch(mesh, at):
    """As a new bulletin would, of which the sensors do not hear."""
    mesh.clock.now = at
    with mesh.ledger.db:
        mesh.ledger.set("epoch_bulletin", None)
    mesh.gateway.gateway.keep_up()


def verdict_on(mesh, message):
    (verdict,) = mesh.gateway.gateway.take([({}, message)])
    return getattr(verdict, "reason", "accepted")


def test_an_epoch_stays_open_for_a_week_after_its_end(mesh, clock):
    begin_epoch(mesh, ended := clock.now + 1)
    for age in (WEEK - 1, WEEK):
        begin_epoch(mesh, ended + age)
        assert verdict_on(mesh, mesh.sensors[1].reading()) == "accepted"
    assert [each.get("late") for each in mesh.lines] == [None, True]


@pytest.mark.parametrize(("excess", "verdict"), [(0, "accepted"), (1, "stale")])
def test_a_closed_epoch_takes_signed_readings_for_800_days(mesh, clock, excess, verdict):
    began = mesh.gateway.gateway.epoch % 2**32
    for age in (DAY, 800 * DAY + excess):
        begin_epoch(mesh, began + age)
    assert verdict_on(mesh, mesh.sensors[1].reading()) == verdict


def test_the_latest_64_epochs_are_open(mesh, clock):
    verdicts = []
    for _ in range(64):
        begin_epoch(mesh, clock.now + 1)
        verdicts.append(verdict_on(mesh, mesh.sensors[1].report()))
    assert verdicts == ["accepted"] * 63 + ["stale"]


@pytest.mark.parametrize(("excess", "verdict"), [(0, "accepted"), (1, "stale")])
def test_an_heir_takes_an_epoch_until_a_week_after_its_day(mesh, clock, excess, verdict):
    sensor = mesh.sensors[1]
    mesh.send({1: sensor.reading()})
    began, in_flight = sensor.chip.status.epoch % 2**32, sensor.reading()
    ioe("rollover", "gateway", *AT)
    # A start takes a second before it reads the lines.
    clock.now = began + DAY + WEEK + excess - 1
    mesh.start("second", after="lines.jsonl")
    assert verdict_on(mesh, in_flight) == verdict
    assert len(mesh.events_of("ignored")) == excess


def serve(mesh, *lines):
    Path("input").write_text("\n".join(lines))
    with Path("input").open("rb") as file:
        line_stream.serve(
            Relay(Hub(mesh.gateway.gateway, "lines")), line_stream.Lines(file.fileno())
        )


def test_a_line_of_input(mesh):
    made = [mesh.sensors[1].reading(text).hex() for text in (b"at", b"above", b"after")]
    serve(mesh, made[0].rjust(4 << 20), made[1].rjust((4 << 20) + 1), made[2])
    assert [each["text"] for each in mesh.lines] == ["at", "after"]
    (refused,) = mesh.events_of("refused")
    assert (refused["line"], refused["cause"]) == (2, "a line has at most 4,194,304 bytes")


@pytest.mark.parametrize("options", [("--counter", 1), ("--scheme", "gsc")], ids=["cls", "gsc"])
def test_the_longest_reading_reaches_the_backend_and_an_heir(mesh, options):
    sign = ("sign", "note", *KEY, "--reading", "state/announcement.ioe", *options)
    # Control characters make the longest JSON.
    Path("note").write_bytes(payload := b"\1" * (1 << 20))
    serve(mesh, bytes.fromhex(ioe(*sign)["hex"]).hex(" "))
    assert [bytes.fromhex(each["hex"]) for each in mesh.lines] == [payload]
    assert len(replaced_gateway._last_epoch_in(Path("lines.jsonl"), "ioe-gateway", 2)) == 1
    Path("note").write_bytes(payload + b"\1")
    code, about = failure(*sign)
    assert (code, "limit of 1,048,576 bytes" in about["cause"]) == (2, True)


def test_a_line_that_an_heir_reads(mesh):
    (line,), _ = mesh.send({1: mesh.sensors[1].reading()})
    path = Path("padded.jsonl")
    path.write_text(json.dumps(line).rjust(16 << 20) + "\n")
    assert len(replaced_gateway._last_epoch_in(path, "ioe-gateway", 2)) == 1
    path.write_text(json.dumps(line).rjust((16 << 20) + 1) + "\n")
    with pytest.raises(BadInput, match="line 1, is not a gateway's"):
        replaced_gateway._last_epoch_in(path, "ioe-gateway", 2)


def restart_bridge(mesh, message_max):
    mesh.gateway.take(Packet(bridge.READY, 0, BRIDGE, message_max.to_bytes(2)))
    mesh.send({})


def test_the_longest_order(mesh):
    mesh.sensors[1] = sensor_with("keys/pump.keys", message_max=65535)
    restart_bridge(mesh, 65535)
    mesh.send({1: mesh.sensors[1].connect("cls")})
    orders = [json.dumps({"id": "pump", "text": "x" * size}) for size in (16384, 16383)]
    for each in orders:
        mesh.gateway.orders.take_line(each.encode())
    mesh.send({})
    assert mesh.sensors[1].payloads("private") == [b"x" * 16383]
    (unsent,) = mesh.events_of("unsent")
    assert "too long for a session" in unsent["cause"]


@pytest.mark.parametrize("excess", [0, 1])
def test_a_bulletin_that_the_bridge_cannot_take_is_still_obeyed(mesh, excess):
    restart_bridge(mesh, ioe("revoke", *AT, "valve")["bytes"] - excess)
    mesh.settle()
    assert (BULLETIN.read_bytes() in [each.body for each in mesh.sent_down]) == (not excess)
    assert ("bulletin" in [each["type"] for each in mesh.events_of("too_long")]) == bool(excess)
    assert verdict_on(mesh, mesh.sensors[2].reading()) == "revoked"


def test_orders_that_wait_for_a_handshake(mesh):
    mesh.send({1: mesh.sensors[1].reading()})
    for number in range(17):
        mesh.gateway.orders.say("pump", bytes([number]))
    mesh.send({})
    assert mesh.sensors[1].payloads("private") == [bytes([number]) for number in range(16)]
    (unsent,) = mesh.events_of("unsent")
    assert (len(mesh.events_of("sent")), "too much is waiting" in unsent["cause"]) == (16, True)


def test_one_handshake_too_many_ends_only_the_oldest(mesh, clock, monkeypatch):
    monkeypatch.setattr("ioe._gateway.gateway_core.PEERS", 100)
    mesh.start()
    thirds = {}
    for address, sensor in mesh.sensors.items():
        mesh.gateway.take(Packet(bridge.HEARD, 0, address, first := sensor.connect("cls")))
        answer = mesh.gateway.next_packet()
        sensor.hear(BRIDGE, answer.body)
        thirds[address] = sensor.letters.pop()[2]
        mesh.gateway.take(Packet(bridge.SENT, answer.lane, body=b"\1"))
        clock.pass_time(1)
    for address in range(3, 102):
        mesh.gateway.take(Packet(bridge.HEARD, 0, address, first))
    for address, third in thirds.items():
        mesh.gateway.take(Packet(bridge.HEARD, 0, address, third))
    assert [(each["address"], each["reason"]) for each in mesh.events_of("refused")] == [
        (1, "not_found")
    ]
    assert [each["id"] for each in mesh.events_of("session")] == ["valve"]


def test_the_bridge_is_told_to_slow_a_flood_and_nobody_else(mesh):
    bulletin, (announcement, *_) = Path("fleet/public/bulletin.ioe").read_bytes(), mesh.sent_down
    mesh.sensors |= {address: sensor_with("keys/pump.keys") for address in (5, 6, 7, 8)}
    floods = {5: QUERY, 6: b"\0", 7: bulletin, 8: announcement.body}
    for _ in range(6):
        mesh.send({1: mesh.sensors[1].reading()} | floods)
    assert (set(mesh.slowed), len(mesh.lines)) == (set(floods), 6)


@pytest.mark.parametrize("count", [8, 9])
def test_eight_queries_wait_for_an_answer_in_person(mesh, count):
    mesh.sensors = {address: sensor_with("keys/pump.keys") for address in range(1, count + 1)}
    mesh.sent_down.clear()
    mesh.all_send(lambda _: QUERY)
    told = [at for at, each in mesh.sensors.items() if each.chip.status.gateway_bulletin]
    assert sorted({each.address for each in mesh.sent_down}) == told == list(range(1, 9))


def test_renewal_requests_that_wait(mesh):
    # So many files would be slow to write.
    mesh.gateway.gateway.requests._waiting.update(map(str, range(199_999)))
    for _ in range(2):
        mesh.clock.pass_time(1)
        assert mesh.all_send(lambda sensor: sensor.request(anyway=True)) == ([], {2: "full"})
    assert mesh.events_of("refused")[0]["cause"] == "200,000 requests are waiting"
    assert [path.name for path in Path("state/requests").iterdir()] == ["pump.request"]


def test_a_full_lane_refuses_a_new_letter_but_not_a_replacement():
    downlink, ended = Downlink(), []

    def post(topic, message):
        letter = Letter(1, lambda: message, lambda has_arrived: ended.append((topic, has_arrived)))
        downlink.post(Lane.PARCELS, topic, letter)

    for topic in range(65537):
        post(topic, b"old")
    post(0, b"new")
    assert (len(downlink.waiting[Lane.PARCELS]), ended) == (65536, [(65536, False)])
    assert downlink.start_next() == (Lane.PARCELS, 1, b"new")


def test_the_longest_packet_crosses_the_bridge():
    ends, longest = (bridge.Bridge(), bridge.Bridge()), Packet(bridge.SEND, body=b"\xc0" * 65535)
    assert refusal(ends[0].send, Packet(bridge.SEND, body=bytes(65536))) == "length"
    ends[0].send(longest)
    assert list(ends[1].packets_in(b"".join(iter(lambda: ends[0].output(0), b"")))) == [longest]


def test_the_longest_answer_of_a_shell():
    class Port:
        port, in_waiting = "the port", 1

        def __init__(self, size):
            self.answers = [b"\nok\n".rjust(size, b"x")]

        def write(self, data):
            return len(data)

        def read(self, _):
            return self.answers.pop()

    assert shell.Shell(Port(1 << 20), 1).run("") == ["x" * ((1 << 20) - 4)]
    with pytest.raises(DeviceFailure, match="sends without end"):
        shell.Shell(Port((1 << 20) + 1), 1).run("")


def test_items_in_a_batch():
    """Only the last is valid, which is quick and shows that the end was reached."""
    manager, group_key = gsc.setup()
    member = gsc.Member(gsc.join(manager, SERVER)[0])
    group, (receiver, destination) = gsc.Group(group_key), gsc.receiver_keygen()
    master, authority = cls.setup()
    pending, request = cls.request(authority, SERVER.name)
    signer = cls.Signer(cls.accept(pending, cls.issue(master, request, SERVER)))
    verifier = cls.Verifier(authority)

    signed = [b""] * 65534 + [reading.sign(signer, 1, 1, b"last")]
    assert reading.audit(verifier, signed)[-1].payload == b"last"
    assert refusal(reading.audit, verifier, [b"", *signed]) == "length"
    sealed = [b""] * 65534 + [member.signcrypt([destination], b"last")]
    assert group.unsigncrypt_batch(receiver, sealed)[-1] == b"last"
    assert refusal(group.unsigncrypt_batch, receiver, [b"", *sealed]) == "length"


def test_receivers_of_one_message():
    manager, group_key = gsc.setup()
    member = gsc.Member(gsc.join(manager, SERVER)[0])
    keys, destinations = zip(*(gsc.receiver_keygen() for _ in range(256)), strict=True)
    message = reading.signcrypt(member, destinations[:255], 1, b"door")
    assert reading.audit_anonymous(gsc.Group(group_key), keys[254], [message])[0].payload == b"door"
    assert refusal(member.signcrypt, destinations, b"door") == "length"


def test_signers_of_an_aggregate(monkeypatch):
    secret = bls.keygen()
    claim, signature = (bls.public_key(secret), b"m"), bls.sign(secret, b"m", suite=bls.Suite.POP)
    proof, total = bls.prove_possession(secret), bls.aggregate([signature] * 4096)
    assert refusal(bls.aggregate, [signature] * 4097) == "length"
    # Checking the same proof for each would take most of the time.
    peer = bls._peer(claim[0], proof)
    monkeypatch.setattr(bls, "_peer", lambda *_: peer)
    assert bls.verify_aggregate([claim] * 4096, total, proofs=[proof] * 4096)
    one_more = bls.aggregate([total, signature])
    assert not bls.verify_aggregate([claim] * 4097, one_more, proofs=[proof] * 4097)


@pytest.mark.parametrize("suite", ["MLDSA65_MLKEM768", "SPHINCS128S_MLKEM768"])
def test_the_published_sizes_hold_the_longest_name_and_message(suite):
    """Each call gets a buffer of its macro's size. These have the largest keys and signatures."""
    longest, policy = Identity(b"n" * 64), Policy(NOW)
    master, authority = login.setup(login.Suite[suite])
    provider_key, provider = login.provider_keygen(master, Identity(b"p" * 64))
    pending, request = login.request(provider, longest)
    key = login.accept(pending, login.issue(master, request, longest))
    assert pqid.verify(authority, b"", pqid.sign(key, b"", time=5), policy) == (longest, 5)

    assert refusal(login.Client, key, provider, policy, bytes(257)) == "length"
    client = login.Client(key, provider, policy, bytes(256))
    answering = login.Provider(provider_key, policy).validate(client.hello)
    assert answering.admit(client.confirm(answering.answer)[1])[1] == bytes(256)
