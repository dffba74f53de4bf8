# SPDX-License-Identifier: Apache-2.0
"""The installed `ioe` command and samples/device, over Renode's pseudo-terminal."""

import os
import signal
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from command import AT, PASSPHRASE, ioe, start
from emulation import Emulation

from ioe._device.shell import Shell, ShellRefusal, open_port

PATIENCE_SECONDS = 300
# That which a device with pqid obeys.
BULLETIN = Path("fleet/public/post-quantum.ioe")
ODD_NAME = 'Zoë "7" \\x41 *'


class Board(Emulation):
    def flash(self, image):
        self.on(1, f"sysbus LoadHEX @{image.resolve()}", "machine Reset")
        self.await_start()

    def await_start(self):
        with open_port(str(self.port(1)), 115200, PATIENCE_SECONDS) as port:
            port.timeout = 5
            while b"uart:~$" not in port.read_until(b"uart:~$"):
                self.poll()
                port.write(b"\r")

    @contextmanager
    def shell(self):
        with open_port(str(self.port(1)), 115200, PATIENCE_SECONDS) as port:
            shell = Shell(port, PATIENCE_SECONDS)
            shell.describe()
            yield shell

    def enrolling(self, name, *options):
        port = ("--port", self.port(1), "--timeout", PATIENCE_SECONDS)
        return ("enrol", *AT, *port, "--id", name, *options)


@pytest.fixture
def board(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IOE_PASSPHRASE", PASSPHRASE)
    ioe("init", "fleet")
    Path("note").write_text("hello")
    board = Board(tmp_path, Path(os.environ["IOE_ELF"]), {1: None})
    try:
        board.monitor("emulation StartAll")
        board.await_start()
        yield board
    finally:
        board.close()


def check_every_key(board, name, has_pqid=True):
    with board.shell() as shell:
        Path("public").write_text(shell.ask("ioe public 1").hex())
        for handle, options in [(1, ["--public-key", "public"]), (11, [])][: 1 + has_pqid]:
            Path("signed").write_text(shell.ask(f"ioe sign {handle} hello").hex())
            assert ioe("verify", *AT, "note", "signed", *options)["id"] == name
        assert "8 idka-node" in shell.run("ioe keys")

        ioe("export", *AT, "--out", "bundle")
        gateway = ("gateway", "--bundle", "bundle", "--state", "state")
        ioe(*gateway)
        announcement = Path(f"state/{'post-quantum-' * has_pqid}announcement.ioe")
        shell.run(f"device hear {announcement.read_bytes().hex()}")
        sent = [shell.ask(f"device {kind} 21.5").hex() for kind in ("reading", "report")]
    lines = ioe(*gateway, lines="\n".join(sent * 2))
    assert [(each["id"], each["text"]) for each in lines] == [(name, "21.5"), (None, "21.5")]
    Path("evidence").write_text(lines[1]["evidence"])
    assert ioe("trace", *AT, "evidence")["id"] == name


def check_locked_with_bulletin(board):
    with board.shell() as shell:
        with pytest.raises(ShellRefusal, match="locked"):
            shell.run("ioe enrol destroy 1")
        with pytest.raises(ShellRefusal, match="repeated"):
            shell.run(f"ioe bulletin 3 {BULLETIN.read_bytes().hex()}")


def test_enrolment_over_the_port_is_killed_and_then_finished(board):
    command = board.enrolling(ODD_NAME, "--rights", 5, "--lock")
    process, empty = start(*command), Path("fleet/journal.ioe").stat().st_size
    while Path("fleet/journal.ioe").stat().st_size == empty:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
    # Part of the way through handing over the keys.
    time.sleep(0.5)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    assert not any(each["status"] == "active" for each in ioe("list", *AT))

    enrolled = ioe(*command)
    assert (enrolled["schemes"], enrolled["generation"]) == (["cls", "gsc", "idka", "pqid"], 1)
    assert ioe(*command)["already_enrolled"]
    board.on(1, "machine Reset")
    board.await_start()
    check_every_key(board, ODD_NAME)
    check_locked_with_bulletin(board)
    assert "locked" in ioe(*board.enrolling("other", "--overwrite"), code=4)["cause"]
    assert [each["id"] for each in ioe("list", *AT)] == [ODD_NAME]


def test_the_wrong_device_is_not_overwritten(board):
    few = ("--schemes", "cls,gsc,idka")
    ioe(*board.enrolling("first", *few))
    assert "other keys" in ioe(*board.enrolling("second", *few), code=4)["cause"]
    ioe(*board.enrolling("second", *few, "--overwrite"))
    assert "another device" in ioe(*board.enrolling("first", *few), code=2)["cause"]
    check_every_key(board, "second", has_pqid=False)


def test_enrolment_by_request_file(board):
    def paste(path):
        for line in ioe("emit", path, "--format", "shell")["text"].splitlines():
            shell.run(line)

    with board.shell() as shell:
        paste("fleet/public/trust.ioe")
        Path("request").write_text(shell.ask("ioe enrol begin 1 2 meter").hex())
        ioe("enrol", *AT, "--request", "request", "--out", "answer")
        paste("answer")
    check_every_key(board, "meter", has_pqid=False)


def test_a_flash_image(board):
    Path("fleet.csv").write_text("id\nmeter\nstolen")
    ioe("enrol", *AT, "--csv", "fleet.csv", "--out", "keys")
    ioe("revoke", *AT, "stolen")
    latest = ("--bulletin", BULLETIN)
    ioe("emit", "keys/meter.keys", "--format", "flash", *latest, "--lock", "--out", "meter.hex")
    board.flash(Path("meter.hex"))
    check_every_key(board, "meter")
    check_locked_with_bulletin(board)

    # Enough writes for NVS to collect every sector of the image.
    with board.shell() as shell:
        Path("many.csv").write_text("id\n" + "\n".join(f"{n:064}" for n in range(24)))
        ioe("enrol", *AT, "--csv", "many.csv", "--out", "keys", "--schemes", "cls")
        ioe("revoke", *AT, *(f"{n:064}" for n in range(24)))
        for _ in range(14):
            ioe("bulletin", *AT)
            shell.run(f"ioe bulletin 3 {BULLETIN.read_bytes().hex()}")
    board.on(1, "machine Reset")
    board.await_start()
    check_every_key(board, "meter")
