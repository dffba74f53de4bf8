# SPDX-License-Identifier: Apache-2.0
"""Runs bare-metal firmware in Renode and collects what it prints."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from lab.checkout import BUILD, DEPS, ROOT, ToolError, require_built

SCRIPTS = ROOT / "renode"
PROVISIONING_ADDRESS = 0xFF000


def find_renode() -> str:
    found = shutil.which("renode") or shutil.which("renode", path=DEPS / "bin")
    if found is None:
        raise ToolError("Renode is missing. Run `make deps`, or put `renode` on PATH.")
    return found


def run_firmware(
    elf: Path,
    *,
    platform: str = "nrf52840.repl",
    provisioning: bytes = b"",
    on_line: Callable[[str], None] = lambda line: None,
    timeout: int = 600,
    has_engine: bool = False,
) -> list[str]:
    """Returns the UART's lines before "exit 0". Any other ending raises ToolError."""
    require_built(elf)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Renode's monitor cannot quote every path, so it gets links with plain names.
        (folder / "firmware.elf").symlink_to(elf.resolve())
        (folder / "renode").symlink_to(SCRIPTS)
        (folder / "engine").symlink_to(BUILD / "engine")
        (folder / "page.bin").write_bytes(provisioning.ljust(4096, b"\xff"))
        (folder / "run.resc").write_text(
            f"""$elf = $ORIGIN/firmware.elf
            $platform = $ORIGIN/renode/{platform}
            include $ORIGIN/renode/nrf52840.resc
            machine LoadPlatformDescription $ORIGIN/renode/instruction-counter.repl
            {"include $ORIGIN/renode/engine.resc" * has_engine}
            sysbus LoadBinary $ORIGIN/page.bin {PROVISIONING_ADDRESS:#x}
            uart0 CreateFileBackend $ORIGIN/uart.txt true
            emulation SetGlobalAdvanceImmediately true
            emulation SetGlobalQuantum "0.05"
            start
            """
        )
        command = [find_renode(), "--disable-gui", "--console", "--plain", "run.resc"]
        with (
            (folder / "log.txt").open("w") as log,
            subprocess.Popen(
                command, cwd=folder, stdin=subprocess.PIPE, stdout=log, stderr=log
            ) as process,
        ):
            try:
                lines = _follow_uart(process, folder, on_line, timeout)
            finally:
                process.kill()
    if lines[-1] != "exit 0":
        raise ToolError(f"{elf.name} failed:\n" + "\n".join(lines[-10:]))
    return lines[:-1]


def _follow_uart(
    process: "subprocess.Popen[bytes]", folder: Path, on_line: Callable[[str], None], timeout: int
) -> list[str]:
    uart, lines = folder / "uart.txt", list[str]()
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        try:
            text = uart.read_text(errors="replace")
        except FileNotFoundError:
            # Renode makes the file, and then replaces it.
            text = ""
        for line in text.split("\n")[len(lines) : -1]:
            lines.append(line)
            if line.startswith("exit "):
                return lines
            on_line(line)
        log = (folder / "log.txt").read_text(errors="replace")
        # After an error in a script, Renode waits at its prompt.
        if process.poll() is not None or "There was an error" in log or "CPU abort" in log:
            raise ToolError(f"Renode stopped before the firmware ended:\n{log[-2000:]}")
        time.sleep(0.05)
    raise ToolError(f"the firmware did not end in {timeout} s:\n" + "\n".join(lines[-10:]))
