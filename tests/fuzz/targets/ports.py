# SPDX-License-Identifier: Apache-2.0
"""What a device answers through its shell or MCUmgr, and what a card answers. No port is opened."""

import shutil
from base64 import b64decode
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import cbor2
import serial
import smpclient.transport.serial.common
from smp import packet

from fuzz import life
from fuzz.reader import GAP, Reader
from ioe._core import lib
from ioe._device import mcumgr, pcsc  # noqa: F401
from ioe._device.shell import ShellRefusal
from simulation.machine import Machine
from tool.cli import enrol, ioe
from tool.test_post_quantum import Port

ENROL = ["enrol", "--authority", "fleet", "--port", "port", "--id", "new", "--lock"]
STATION = ["station", "--trust", "fleet/public/trust.ioe", *ENROL[3:]]
STATION += ["--requests", "requests", "--answers", "answers"]
CARD_SIGN = ["card", "sign", "note", "--to", "fleet/public/trust.ioe"]
PERSONALISE = ["card", "personalise", "--authority", "fleet", "--id", "driver"]
DONE = b"\x90\0"


class Line:
    """In place of a serial.Serial. When its answers run out, it is unplugged."""

    port, in_waiting, out_waiting = "port", 0, 0
    open = close = reset_input_buffer = __exit__ = lambda *_: None

    def __init__(self, answers, wrap):
        self._answers, self._wrap, self._typed = iter(answers), wrap, b""

    def __enter__(self):
        return self

    def write(self, data):
        self._typed += data

    def read(self, _=0):
        typed, self._typed = self._typed, b""
        if typed and not typed.endswith((b"\r", b"\n")):
            return typed
        if not typed or (answer := next(self._answers, None)) is None:
            raise serial.SerialException
        return self._wrap(typed, answer)

    read_all = read


def as_it_is(_, answer):
    return answer


def in_packets(_, frame):
    return b"".join(packet.encode(frame, 127))


def with_header(typed, payload):
    """It answers the request's sequence number."""
    header = b64decode(typed[2:18])[2:10]
    return in_packets(typed, b"\x0b\0" + len(payload).to_bytes(2) + header[4:] + payload)


def conversation(patch, command, **firmware):
    """What the real shell answers, each as its lines and its error."""
    port, answers = Port(**firmware), []

    def run(line, starts_with="", real=port.run):
        try:
            answers.append((real(line), ""))
        except ShellRefusal as refusal:
            answers.append(([], refusal.verdict))
            raise
        return answers[-1][0]

    with patch.context() as brief:
        port.run = run
        brief.setattr(f"ioe._cli.{command[0]}.open_console", lambda *_: port)
        ioe(*command)
    return answers


def readers(patch):
    Machine(patch, 1, lib)
    patch.setenv("IOE_PIN", "271828")
    ioe("init", "fleet", "--schemes", "cls,gsc,pqid")
    enrol("pump")
    Path("note").write_text("21.5")
    ioe("sign", "note", "--key", "keys/pump.keys", "--scheme", "gsc", "--out", "report")
    restore_fleet = life.restorer_of("fleet")

    def restore():
        restore_fleet()
        shutil.rmtree("requests", ignore_errors=True)

    def read(command, wrap, data, _):
        line = Line(data.split(GAP), wrap)
        serial.Serial = smpclient.transport.serial.common.Serial = lambda *_, **options: line
        code = life.run(*command)
        restore()
        return code

    def read_card(command, data, _):
        answers = iter(data.split(GAP))
        pcsc.connect = lambda _: nullcontext(lambda apdu: next(answers, bytes(16) + DONE))
        code = life.run(*command)
        restore()
        return code

    def checked(read, answers):
        seed = GAP.join(answers)
        assert read(seed, 0) == 0, "the seed does not lead to the end"
        return Reader(read, seed)

    for command, lacks in ((ENROL, ["pqid"]), (ENROL, []), (STATION, ["pqid"])):
        answers = conversation(patch, command, lacks=lacks)
        restore()
        typed = (
            "\r\n".join(["", *o, f"error: {e}" if e else "ok", ""]).encode() for o, e in answers
        )
        yield checked(partial(read, command, as_it_is), typed)
    maps = [cbor2.dumps({"o": [f"{each}\n" for each in o], "error": e}) for o, e in answers]
    over_smp = [*command, "--mcumgr"]
    yield checked(partial(read, over_smp, with_header), maps)
    frame = b"\x0b\0\0\x05\0\x40\0\0" + cbor2.dumps({"rc": 8})
    yield Reader(partial(read, over_smp, with_header), frame[8:])
    yield Reader(partial(read, over_smp, in_packets), frame)
    yield Reader(partial(read, over_smp, as_it_is), in_packets(b"", frame))
    report, locked = Path("report").read_bytes(), bytes([lib.IOE_CARD_LOCKED]) + DONE
    parts = (report[:200] + b"\x61\0", report[200:] + DONE)
    yield checked(partial(read_card, CARD_SIGN), [locked, DONE, *parts])
    yield checked(partial(read_card, PERSONALISE), [DONE, DONE, bytes(16) + DONE, DONE])
