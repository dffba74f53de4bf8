# SPDX-License-Identifier: Apache-2.0
"""The installed `ioe` command and samples/factory, through MCUmgr on Renode's pseudo-terminal."""

import os
import re
from pathlib import Path

import pytest
from command import AT, PASSPHRASE, ioe
from emulation import Emulation

from ioe._device.mcumgr import open_mcumgr
from ioe._device.shell import ShellRefusal, open_port

PATIENCE_SECONDS = 60
ODD_NAME = 'Zoë "7" \\x41 *'


class Board(Emulation):
    def restart(self):
        """What it prints."""
        with open_port(str(self.port(1)), 115200, PATIENCE_SECONDS) as port:
            port.timeout = PATIENCE_SECONDS
            self.on(1, "machine Reset")
            text = port.read_until(b"The device is ready").decode(errors="replace")
        assert "The device is ready" in text
        return text

    def signer(self):
        for name, digits in re.findall(r"(key|signature) (\w+)", self.restart()):
            Path(name).write_text(digits)
        Path("note").write_text("hello")
        return ioe("verify", *AT, "note", "signature", "--public-key", "key")["id"]

    @property
    def options(self):
        return "--port", self.port(1), "--mcumgr", "--timeout", PATIENCE_SECONDS


@pytest.fixture
def board(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IOE_PASSPHRASE", PASSPHRASE)
    ioe("init", "fleet")
    board = Board(tmp_path, Path(os.environ["IOE_ELF"]), {1: None})
    try:
        board.monitor()
        assert "signature" not in board.restart()
        yield board
    finally:
        board.close()


def test_enrolment_and_the_lock(board):
    assert ioe("enrol", *AT, *board.options, "--id", "first")["schemes"] == ["cls", "gsc"]
    with (
        open_mcumgr(str(board.port(1)), 115200, PATIENCE_SECONDS) as console,
        pytest.raises(ShellRefusal, match="invalid argument"),
    ):
        console.run("ioe sign 1 hello")
    ioe("enrol", *AT, *board.options, "--id", ODD_NAME, "--overwrite", "--lock")
    assert board.signer() == ODD_NAME
    assert (
        "locked"
        in ioe("enrol", *AT, *board.options, "--id", "other", "--overwrite", code=4)["cause"]
    )
    with_shell = ("--port", board.port(1), "--timeout", 1, "--id", "other")
    assert "--mcumgr" in ioe("enrol", *AT, *with_shell, code=4)["fix"]


def test_a_station(board):
    folders = ("--requests", "requests", "--answers", "answers")
    visit = (
        "station",
        "--trust",
        "fleet/public/trust.ioe",
        *board.options,
        *folders,
        "--id",
        "pump",
        "--lock",
    )
    assert ioe(*visit)["state"] == "requested"
    ioe("enrol", *AT, "--requests", "requests", "--out", "answers")
    board.restart()
    assert ioe(*visit) == {"id": "pump", "state": "enrolled", "locked": True}
    assert board.signer() == "pump"
