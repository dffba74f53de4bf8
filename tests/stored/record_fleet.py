# SPDX-License-Identifier: Apache-2.0
"""Writes what 0.2.0 first stored and sent: a mixed fleet with a root, in the middle of its work.

Usage, in tests/ and with ASan preloaded: python -m stored.record_fleet stored/added-in-0.2

Once its version is released, the folder never changes. Its keys are for tests, and protect nothing.
"""

import shutil
import sys
import tempfile
import time
from contextlib import nullcontext
from itertools import count
from pathlib import Path

import pytest

from ioe._core import lib
from ioe._device import pcsc
from ioe._files import files, records
from ioe._files.records import Kind
from ioe._fleet import TO_GATEWAY
from lab.pages.record_layouts import NO_SUITE
from stored.record import PASSPHRASE
from support import cards
from tool.cli import classical_keys, enrol, ioe
from tool.star import AT, MAY_COMMAND, Star
from tool.test_tool_limits import StoppedClock

# The longest message of each. Only the pump's firmware has pqid.
NODES = {"pump": 8960, "valve": 2048}
# With such names, a few need the tree.
LOST = [f"lost-{number:059}" for number in range(16)]
EXPIRY = ("--expires", "2027-12-31")
RENEWAL = ("--expires", "2030-01-01")
SPARE = ("keys", "inbox", "some.csv", "lock")


def prepare(monkeypatch):
    """Gives the clock."""
    for name in ("IOE_PASSPHRASE", "IOE_ROOT_PASSPHRASE"):
        monkeypatch.setenv(name, f"{PASSPHRASE}, as {name}")
    monkeypatch.setenv("IOE_PIN", "271828")
    monkeypatch.delenv("IOE_AUTHORITY", raising=False)
    monkeypatch.setattr("ioe._authority.vault.MEMORY", 64)
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    # A notice names a command by its fraction of a second, so those must differ.
    ticks = count(1)
    monkeypatch.setattr(time, "time_ns", lambda: int(time.time()) * 10**9 + 1000 * next(ticks))
    return StoppedClock(monkeypatch)


def insert(monkeypatch, card):
    monkeypatch.setattr(pcsc, "connect", lambda _: nullcontext(card.reset().transmit))


def command(star, to, text):
    star.settle()
    ioe("command", "--key", "boss.keys", "--to", to, "--text", text, "--out", "inbox")
    star.settle()


def store_of(chip):
    for shelf, end in {"k": 256, "s": 1024, "p": 1 << 15, "q": 1 << 15}.items():
        for index in range(end):
            if (held := chip.lib.ioe_host_get(chip.host, ord(shelf), index)).len:
                yield shelf, index, bytes(held.data[0 : held.len])


class Overheard(Star):
    """It keeps the last message of each form."""

    def __init__(self, clock):
        self.heard = {}
        super().__init__(clock)

    def _keep(self, frame):
        if frame and frame[0] != Kind.BULLETIN:
            suite = None if frame[0] in NO_SUITE else frame[2]
            self.heard[frame[0], suite, frame[3] * (frame[0] == Kind.QUERY)] = frame
        return frame

    def send(self, address, frame):
        super().send(address, self._keep(frame))

    def receive(self, address):
        return self._keep(super().receive(address))


def without_origin(source, path):
    """That would name a folder of this computer."""
    kind, held = Kind(Path(source).read_bytes()[0]), files.read_records(Path(source))
    Path(path).write_bytes(records.pack(kind, (each for each in held if each[0] != Kind.ORIGIN)))


def found():
    ioe("init", "fleet", "--schemes", "cls,gsc,idka,pqid", "--root", "root.ioe")
    ioe("backup", *AT, "backup.ioe")
    enrol("pump", options=EXPIRY)
    enrol("boss", options=("--rights", MAY_COMMAND, "--schemes", "cls,pqid"))
    enrol("valve", "meter", options=(*EXPIRY, "--schemes", "cls,gsc"))
    enrol(*LOST, options=("--schemes", "cls"))
    for name in ("valve", "meter"):
        held = (e for e in classical_keys(f"keys/{name}.keys") if e[0] < Kind.LOGIN_MASTER_KEY)
        Path(f"keys/{name}.keys").write_bytes(records.pack(Kind.DEVICE_KEYS, held))
    without_origin("keys/boss.keys", "boss.keys")
    ioe("revoke", *AT, *LOST)


def work(star, node):
    node.does("catch_up")
    assert [node.signs(b"whole"), node.signs(b"compact")] == ["ok", "ok"]
    for _ in range(2):
        node.does("disconnect", TO_GATEWAY)
        assert [node.seals(), node.seals(b"sealed")] == ["not_found", "ok"]
    command(star, node.address, "taken")
    node.settle()
    assert node.payloads("command") == [b"taken"]
    Path(f"{node.address}-taken.ioe").write_bytes(star.heard[Kind.MESSAGE_WITH_PROOF, 1, 0])


def in_short_frames(star):
    star.frame_size = 51
    star.start()
    meter = star.remote("meter")
    assert [meter.does("catch_up"), meter.signs()] == ["ok", "ok"]
    star.frame_size = None
    star.start()


def with_a_note(star, node):
    """A node adds one while it lacks the bulletin that its gateway has announced."""
    ioe("bulletin", *AT)
    star.settle()
    star.queues.clear()
    assert node.hear(0, Path("state/announcement.ioe").read_bytes()) == node.signs() == "ok"


def unsent_by(node):
    node.call("send_reading", TO_GATEWAY, b"unsent")
    node.call("send_sealed", b"unsent")
    made = [message for *_, message in node.flush()]
    if node.chip.status.is_post_quantum:
        made += [node.chip.make("sign_reading", [lib.IOE_HANDLE_LOGIN_KEY], [b"", b"unsent"], 8960)]
    return made


def write_lines(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines))


def record(monkeypatch):
    clock = prepare(monkeypatch)
    found()
    insert(monkeypatch, card := cards.Chip())
    ioe("card", "personalise", *AT, "--id", "driver")
    Path("card.bin").write_bytes(card.flash[:])

    in_short_frames(star := Overheard(clock))
    nodes = [star.remote(name, message_max=size) for name, size in NODES.items()]
    with_a_note(star, nodes[1])
    unsent = []
    for node in nodes:
        work(star, node)
        star.send(node.address, node.request(anyway=True))
    ioe("renew", *AT, "--requests", "state/requests", "--out", "parcels", *RENEWAL)
    for node in nodes:
        command(star, node.address, "waiting")
        unsent += unsent_by(node)
        lines = (f"{shelf} {index} {held.hex()}" for shelf, index, held in store_of(node.chip))
        write_lines(f"{node.address}-store.txt", lines)
    star.stop()
    without_origin("bundle", "bundle")
    write_lines("unsent.hex", (each.hex() for each in unsent))
    write_lines("heard.hex", sorted(each.hex() for each in star.heard.values()))
    shutil.copy(max(Path("inbox").glob("*.command")), "last.command")
    for path in Path("parcels").glob("*.ioe"):
        path.unlink()


def main():
    folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as desk, pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(desk)
        record(monkeypatch)
        shutil.copytree(desk, folder, ignore=shutil.ignore_patterns(*SPARE))


if __name__ == "__main__":
    main()
