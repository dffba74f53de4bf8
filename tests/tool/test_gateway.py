# SPDX-License-Identifier: Apache-2.0
"""`ioe gateway` on a stream."""

import json
import re
import shutil
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from ioe import cls, gsc, reading
from ioe._cli import gateway as gateway_command
from ioe._cli.common import read_bundle
from ioe._files.records import Kind
from ioe._gateway import ledger, line_stream
from ioe._gateway.gateway import Gateway
from tool.cli import attempt, ioe, record_in, spawn
from tool.mesh import sensor_with

AT = ("--authority", "fleet")
GATEWAY = ("gateway", "--bundle", "bundle", "--state", "state", "--json")


def stream(*lines, options=()):
    """The lines that it wrote, and each refused line's reason."""
    process = spawn(*GATEWAY, *options)
    output, errors = process.communicate("\n".join(lines))
    assert process.returncode == 0, errors
    events = map(json.loads, errors.splitlines())
    refused = {each["line"]: each["reason"] for each in events if each["event"] == "refused"}
    return list(map(json.loads, output.splitlines())), refused


class Sensor:
    def __init__(self, name):
        keys = f"keys/{name}.keys"
        self.signer = cls.Signer(record_in(keys, Kind.CLS_KEY))
        self.member = gsc.Member(record_in(keys, Kind.GSC_MEMBER_KEY))
        self.destinations = [record_in(keys, Kind.GSC_DESTINATION_KEY)]
        verifier = cls.Verifier(record_in(keys, Kind.CLS_AUTHORITY))
        announcement = Path("state/announcement.ioe").read_bytes()
        self.epoch = reading.accept_epoch(verifier, b"ioe-gateway", announcement).epoch

    def signed(self, counter, payload=b"21.5", ad=b""):
        return reading.sign(self.signer, self.epoch, counter, payload, ad=ad).hex()

    def anonymous(self, payload=b"door"):
        return reading.signcrypt(self.member, self.destinations, self.epoch, payload).hex()


@pytest.fixture
def pump(fleet):
    ioe("export", *AT, "--out", "bundle")
    stream()
    return Sensor("pump")


def test_good_lines_come_out_in_order_and_bad_ones_are_named(pump):
    good = [pump.signed(number, b"%d" % number) for number in range(600)]
    report, forged = pump.anonymous(b'\xff"\n'), good[5][:-132] + "00" + good[5][-130:]
    bad = {"not hex": "encoding", forged: "forged", good[3]: "repeated", "00": "type"}
    bad |= {pump.anonymous()[:-2]: "forged", "0" * (line_stream.LINE_MAX + 2): "length"}
    bad |= {reading.sign(pump.signer, 0, 0, b"").hex(): "stale"}
    bad |= {reading.sign(pump.signer, 2**64 - 1, 0, b"").hex(): "stale"}
    lines, refused = stream(*good[:10], *bad, "", f" {report}\r", *good[10:])
    assert refused == dict(enumerate(bad.values(), 11))
    anonymous = lines.pop(10)
    assert [(each["id"], each["text"]) for each in lines] == [("pump", str(n)) for n in range(600)]
    assert (anonymous["id"], anonymous["text"], anonymous["hex"]) == (None, None, "ff220a")
    assert len({each["receipt"] for each in lines}) == 600
    Path("evidence").write_text(anonymous["evidence"])
    assert ioe("trace", *AT, "evidence")["id"] == "pump"


def test_a_replay_is_refused_after_a_restart_and_after_the_state_is_lost(pump):
    recorded = [pump.signed(100), pump.anonymous()]
    assert len(stream(*recorded)[0]) == 2
    lines, refused = stream(*recorded, pump.signed(100), pump.signed(36), pump.signed(37))
    assert (len(lines), refused) == (1, dict.fromkeys((1, 2, 3, 4), "repeated"))
    shutil.rmtree("state")
    assert stream(*recorded) == ([], {1: "stale", 2: "stale"})
    assert len(stream(Sensor("pump").signed(0))[0]) == 1


@pytest.mark.parametrize(
    "restore",
    ["rm -r state; cp -a copy state", "cp -r copy/. state", "cp -p copy/gateway.db state"],
    ids=["in its place", "over it", "database alone"],
)
def test_a_restored_state_takes_no_reading_twice(pump, restore):
    subprocess.run(["cp", "-a", "state", "copy"], check=True)
    recorded = [pump.signed(1), pump.anonymous()]
    assert len(stream(*recorded)[0]) == 2
    subprocess.run(["sh", "-ec", restore], check=True)
    assert stream(*recorded) == ([], {1: "stale", 2: "stale"})
    # A new name makes no copy.
    Path("state").rename("moved")
    Path("state").symlink_to("moved")
    assert len(stream(Sensor("pump").signed(0))[0]) == 1


def test_what_is_meant_for_another_user_can_be_read_by_one(pump):
    stream(sensor_with("keys/pump.keys").request(anyway=True).hex())
    ioe("revoke", *AT, "valve")
    ioe("renew", *AT, "--requests", "state/requests", "--out", "new/inbox")
    folders = list(map(Path, ("fleet/public", "new/inbox", "state/requests", "state/bulletins")))
    assert {path.parent.stat().st_mode & 0o777 for path in folders} == {0o711}
    shared = [
        *Path("state").glob("*announcement.ioe"),
        *(path for each in folders for path in each.iterdir()),
    ]
    assert {path.stat().st_mode & 0o777 for path in folders} == {0o755}
    assert [path.stat().st_mode & 0o777 for path in shared] == [0o644] * 12
    private = {Path("bundle"), *Path("state").iterdir()} - {*folders, *shared}
    assert {path.stat().st_mode & 0o077 for path in private} == {0}


@pytest.mark.parametrize("damage", [b"", b"damage" * 1000], ids=["empty", "overwritten"])
def test_a_damaged_state_is_mended_as_its_error_says(pump, damage):
    recorded = pump.signed(1)
    ioe("revoke", *AT, "valve")
    stream(recorded, options=("--inbox", "fleet/public"))
    Path("state/gateway.db").write_bytes(damage)
    assert "Move gateway.db out" in spawn(*GATEWAY).communicate("")[1]
    Path("state/gateway.db").unlink()
    assert stream(recorded, Sensor("valve").signed(0)) == ([], {1: "stale", 2: "revoked"})


def test_an_inbox_that_goes_and_comes_back(pump):
    events = []
    with closing(ledger.Ledger(Path("state"))) as state:
        trust = read_bundle(Path("bundle"))
        gateway = Gateway(trust, state, print, events.append, Path("inbox"))
        ioe("revoke", *AT, "pump")
        gateway.keep_up()
        gateway.keep_up()
        shutil.copytree("fleet/public", "inbox")
        gateway.keep_up()
        # What an unmounted disk leaves.
        Path("inbox").rename("unmounted")
        Path("inbox").mkdir()
        gateway.keep_up()
    told = [each["event"] for each in events if each["event"] != "epoch"]
    assert told == ["inbox_lost", "inbox_back", "bulletin", "inbox_lost"]


def test_a_running_gateway_obeys_a_revocation_and_remembers_it(pump):
    process = spawn(*GATEWAY, "--inbox", "fleet/public")

    def event_after(line):
        print(line, file=process.stdin, flush=True)
        return json.loads(process.stderr.readline())

    assert json.loads(process.stderr.readline())["event"] == "epoch"
    print(pump.signed(1), file=process.stdin, flush=True)
    assert json.loads(process.stdout.readline())["id"] == "pump"
    second = spawn(*GATEWAY)
    assert "another gateway" in second.communicate()[1]
    assert second.returncode == 3

    ioe("revoke", *AT, "pump")
    assert (
        json.loads(process.stderr.readline()).items() > {"event": "bulletin", "number": 2}.items()
    )
    assert json.loads(process.stderr.readline())["event"] == "epoch"
    assert {event_after(each)["reason"] for each in (pump.signed(2), pump.anonymous())} == {
        "revoked"
    }
    process.kill()
    process.communicate()
    assert stream(pump.signed(3)) == ([], {1: "revoked"})


def test_bulletins_in_the_stream_and_associated_data(pump):
    valve = Sensor("valve")
    ioe("revoke", *AT, "valve")
    issued = Path("fleet/public/post-quantum.ioe").read_bytes().hex()
    readings = [valve.signed(0, ad=b"north"), pump.signed(0, ad=b"north"), pump.signed(1)]
    lines, refused = stream(
        issued[:20] + f"{int(issued[20], 16) ^ 1:x}" + issued[21:],
        issued,
        *readings,
        options=["--ad=north"],
    )
    assert (len(lines), refused) == (1, {1: "forged", 3: "revoked", 5: "forged"})


def test_an_event_in_words_is_one_line_and_leaves_out_what_has_no_value(monkeypatch, capsys):
    monkeypatch.setattr(gateway_command, "wants_json", lambda: False)
    gateway_command._tell({"event": "session", "id": "a\nb", "rights": 0, "expires": None})
    assert re.fullmatch(r"session: id a b, rights 0, time 20\S+Z\n", capsys.readouterr().err)


def test_sign_makes_readings(pump):
    sign = ("sign", "note", "--key", "keys/valve.keys", "--reading", "state/announcement.ioe")
    made = [ioe(*sign, "--counter", "0")["hex"], ioe(*sign, "--scheme", "gsc")["hex"]]
    assert [each["id"] for each in stream(*made)[0]] == ["valve", None]
    assert attempt(*sign).code == 2
    Path("signed").write_text(made[0])
    assert ioe("verify", *AT, "signed")["id"] == "valve"
    assert ioe("open", "--bundle", "bundle", "signed")["text"] == "21.5 C"


def test_lines_that_could_not_be_written_come_out_at_the_next_start(pump):
    process = spawn(*GATEWAY)
    process.stdout.close()
    process.stdin.write(pump.signed(1))
    process.stdin.close()
    assert process.wait() == 141
    assert [each["text"] for each in stream()[0]] == ["21.5"]
    assert stream() == ([], {})


def test_epochs_end_by_age_or_by_count_and_then_free_their_rows(pump, monkeypatch):
    now, events = time.time(), []
    monkeypatch.setattr(time, "time", lambda: now)
    with closing(ledger.Ledger(Path("state"))) as state:
        gateway = Gateway(read_bundle(Path("bundle")), state, lambda _: None, events.append)

        def takes(line):
            gateway.keep_up()
            before = gateway.accepted
            gateway.take([({}, bytes.fromhex(line))])
            return gateway.accepted > before

        epochs = []
        with state.db:
            state.db.execute("UPDATE epochs SET anonymous = 999998")
        for _ in range(3):
            now += 1
            assert takes(pump.anonymous())
            epochs.append(gateway.epoch)
        assert pump.epoch == epochs[0] == epochs[1] < epochs[2]
        for day in range(1, 8):
            now += 86400
            assert takes(pump.signed(day))
            assert takes(pump.anonymous()) == (day < 7)
        assert events[-1]["reason"] == "stale"
        assert state.value("SELECT count(*) FROM seen") == 7
