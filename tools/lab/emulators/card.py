# SPDX-License-Identifier: Apache-2.0
"""The card's firmware in Renode, and a reader's end of T=0."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from serial import Serial

from ioe._core import constant, ffi, lib
from lab.checkout import BUILD, ToolError, require_built
from lab.emulators.renode import SCRIPTS, find_renode

ELF = BUILD / "cortex-m4-card/samples/card/card.elf"
RAM, RAM_SIZE, KEPT = 0x20000000, 2048, 0x10000
PAINT, PATIENCE = b"\xa5", 120


class EmulatedCard:
    def __init__(self, renode: "subprocess.Popen[bytes]", folder: Path) -> None:
        self._renode, self._folder = renode, folder
        self._line = Serial(str(self._wait_for("line")), timeout=PATIENCE)
        # In both directions, since the last reset.
        self.characters = 0
        self.atr = self.reset()

    def _wait_for(self, name: str) -> Path:
        deadline, path = time.monotonic() + PATIENCE, self._folder / name
        while not path.exists():
            if self._renode.poll() is not None or time.monotonic() > deadline:
                raise ToolError(f"Renode failed:\n{(self._folder / 'log').read_text()[-2000:]}")
            time.sleep(0.05)
        return path

    def _tell(self, command: str) -> None:
        assert self._renode.stdin is not None
        self._renode.stdin.write(f"{command}\n".encode())
        self._renode.stdin.flush()

    def _read(self, size: int) -> bytes:
        if len(data := self._line.read(size)) < size:
            raise ToolError("the card has fallen silent")
        self.characters += size
        return data

    def _write(self, data: bytes) -> None:
        self._line.write(data)
        self.characters += len(data)

    def reset(self) -> bytes:
        self._tell("machine Reset; start")
        self.characters = 0
        return self._read(len(ffi.buffer(lib.ioe_card_atr)) - 1)

    def transmit(self, apdu: bytes) -> bytes:
        header = apdu[:5].ljust(5, b"\0")
        self._write(header)
        if (first := self._read(1)) != header[1:2]:
            return first + self._read(1)
        if len(apdu) > len(header):
            self._write(apdu[5 : 5 + header[4]])
            return self._read(2)
        return self._read((header[4] or 256) + 2)

    def memory(self) -> bytes:
        """Of the chip's RAM, twice what the card may use."""
        path = self._folder / "dump"
        path.unlink(missing_ok=True)
        read = f"monitor.Machine.SystemBus.ReadBytes({RAM}, {2 * RAM_SIZE})"
        write = f"System.IO.File.WriteAllBytes('{path}.new', {read})"
        self._tell(
            f"python \"import System; {write}; System.IO.File.Move('{path}.new', '{path}')\""
        )
        return self._wait_for("dump").read_bytes()

    def ram_used(self) -> int:
        """From the deepest that the stack has been to the end of the variables."""
        return len(self.memory().strip(PAINT))


@contextmanager
def blank_card() -> Iterator[EmulatedCard]:
    require_built(ELF)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "card.elf").symlink_to(ELF)
        (folder / "renode").symlink_to(SCRIPTS)
        (folder / "erased").write_bytes(b"\xff" * constant("CARD_MEMORY_SIZE"))
        (folder / "paint").write_bytes(PAINT * 2 * RAM_SIZE)
        (folder / "run.resc").write_text(
            f"""$elf = $ORIGIN/card.elf
            include $ORIGIN/renode/nrf52840.resc
            sysbus LoadBinary $ORIGIN/erased {KEPT:#x}
            sysbus LoadBinary $ORIGIN/paint {RAM:#x}
            emulation SetGlobalQuantum "0.001"
            emulation CreateUartPtyTerminal "line" "{folder}/line"
            connector Connect uart0 line
            """
        )
        command = [find_renode(), "--disable-gui", "--console", "--plain", "run.resc"]
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen(
                command, cwd=folder, stdin=subprocess.PIPE, stdout=log, stderr=log
            ) as renode,
        ):
            try:
                yield EmulatedCard(renode, folder)
            finally:
                renode.kill()
