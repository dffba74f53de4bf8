# SPDX-License-Identifier: Apache-2.0
"""Output that cannot be written, or was cut short."""

import json
import os
import resource
from pathlib import Path

import pytest

from ioe._files import output
from ioe._files.failures import BadInput
from ioe._gateway import replaced_gateway
from tool.cli import enrol, ioe, spawn
from tool.test_gateway import AT, GATEWAY, Sensor, stream

# Above the size of the gateway's database, which has the same limit.
FILLED = 1 << 20
UNBUFFERED = {"PYTHONUNBUFFERED": "1"}


def into_file(*arguments, lines="", room=None, environment=UNBUFFERED):
    """Appends to `out`, on a disk that is full after `room` more bytes. Gives code and errors."""

    def limit():
        if room is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (Path("out").stat().st_size + room,) * 2)

    with Path("out").open("ab") as file:
        process = spawn(*arguments, stdout=file, preexec_fn=limit, env=os.environ | environment)
    errors = process.communicate(lines)[1]
    assert "Traceback" not in errors
    return process.returncode, errors


def test_a_full_disk_fails_the_gateway_and_loses_no_reading(fleet):
    ioe("export", *AT, "--out", "bundle")
    stream()
    pump = Sensor("pump")
    readings = "".join(f"{pump.signed(number, b'%d' % number)}\n" for number in range(24))
    Path("out").write_bytes(b"\n" * FILLED)
    code, errors = into_file(*GATEWAY, lines=readings, room=4000)
    assert (code, json.loads(errors.splitlines()[-1])["error"]) == (5, "system")
    assert Path("out").read_bytes().endswith(b"}\n")
    assert into_file(*GATEWAY, lines=readings)[0] == 0
    lines = Path("out").read_text().strip().splitlines()
    assert {json.loads(line)["text"] for line in lines} == set(map(str, range(24)))


def test_a_deleted_file_fails_the_gateway_and_loses_no_reading(fleet):
    ioe("export", *AT, "--out", "bundle")
    stream()
    with Path("out").open("ab") as file:
        process = spawn(*GATEWAY, "--inbox", "fleet/public", stdout=file)
    ioe("bulletin", *AT)
    assert any('"bulletin"' in event for event in process.stderr)
    Path("out").unlink()
    process.communicate(Sensor("pump").signed(1))
    assert process.returncode == 5
    assert [each["text"] for each in stream()[0]] == ["21.5"]


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("form", ["--csv", "--json"])
def test_a_full_disk_fails_any_command(fleet, form, unbuffered):
    enrol(*(f"meter-{number}" for number in range(9)), options=["--schemes", "cls"])
    environment = {"PYTHONUNBUFFERED": unbuffered}
    code, errors = into_file("list", *AT, form, room=100, environment=environment)
    assert (code, "Exception" in errors) == (5, False)


def test_lines_are_on_the_disk_when_they_count_as_handed_on(monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_size))
    with Path("out").open("ab") as file:
        output.LineWriter(file.fileno())("line\n")
    assert synced == [5]


def line(counter):
    return json.dumps({"type": "reading", "receipt": f"{1:016x}-{0:032x}-{counter:08x}"}).encode()


@pytest.mark.parametrize(
    ("rest", "kept"),
    [
        (line(2)[:3], b""),
        (line(2)[:-1], b""),
        (line(2)[:20] + bytes(9), b""),
        (line(2), line(2) + b"\n"),
        (b"a note", b"a note\n"),
    ],
)
def test_a_start_removes_a_torn_line_and_nothing_else(rest, kept):
    Path("out").write_bytes(line(1) + b"\n" + rest)
    with Path("out").open("ab") as file:
        output.LineWriter(file.fileno())("next\n")
    assert Path("out").read_bytes() == line(1) + b"\n" + kept + b"next\n"


def test_an_heir_passes_over_torn_lines_but_not_damage():
    torn = line(2)[:30]
    Path("out").write_bytes(b"\n".join([line(1), torn, torn + line(3), torn]))
    assert [mark[2] for mark in replaced_gateway._last_epoch_in(Path("out"), "ioe-gateway", 2)] == [
        1,
        3,
    ]
    Path("out").write_bytes(line(1)[30:] + b"\n" + line(2))
    with pytest.raises(BadInput, match="line 1"):
        replaced_gateway._last_epoch_in(Path("out"), "ioe-gateway", 2)
