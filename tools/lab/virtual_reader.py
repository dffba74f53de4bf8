# SPDX-License-Identifier: Apache-2.0
"""`make card`: a private pcscd, with the emulated card in its reader, until standard input ends.

The virtual reader listens on every interface, so this runs in a network of its own. Programs
reach the service by its socket's file.
"""

import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from lab.checkout import ToolError, run_tool
from lab.emulators.card import EmulatedCard, blank_card

PORT = 0x8C7B
CONFIGURATION = f"""FRIENDLYNAME "Emulated"
DEVICENAME /dev/null:{PORT:#x}
LIBPATH /usr/lib/pcsc/drivers/serial/libifdvpcd.so
"""
# What the reader sends in place of a command.
POWER_ON, RESET, GET_ATR = b"\1", b"\2", b"\4"


def _connect() -> socket.socket:
    for _ in range(300):
        with suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", PORT))
        time.sleep(0.1)
    raise ToolError("pcscd has not started the virtual reader")


def _relay(card: EmulatedCard, reader: socket.socket, has_power: threading.Event) -> None:
    with reader.makefile("rb") as incoming:
        while message := incoming.read(int.from_bytes(incoming.read(2))):
            if message in (POWER_ON, RESET):
                card.reset()
                has_power.set()
            elif message == GET_ATR or len(message) > 1:
                answer = card.atr if message == GET_ATR else card.transmit(message)
                reader.sendall(len(answer).to_bytes(2) + answer)


def _serve(folder: Path) -> None:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "none", "/run"], check=True)
    Path("/run/pcscd").symlink_to(folder)
    (folder / "reader.conf").write_text(CONFIGURATION)
    command = ["/usr/sbin/pcscd", "--foreground", "--critical", f"--config={folder}/reader.conf"]
    with blank_card() as card, subprocess.Popen(command, stdout=sys.stderr) as pcscd:
        try:
            has_power = threading.Event()
            threading.Thread(target=_relay, args=(card, _connect(), has_power), daemon=True).start()
            if not has_power.wait(60):
                raise ToolError("pcscd has not found the card")
            print(f"export PCSCLITE_CSOCK_NAME={folder}/pcscd.comm", flush=True)
            print("Run that in another terminal. Ctrl-D ends the card.", file=sys.stderr)
            sys.stdin.read()
        finally:
            pcscd.kill()


def main() -> None:
    if len(sys.argv) > 1:
        _serve(Path(sys.argv[1]))
        return
    with tempfile.TemporaryDirectory() as folder:
        apart = ["unshare", "--map-root-user", "--net", "--mount"]
        if subprocess.call([*apart, sys.executable, "-m", "lab.virtual_reader", folder]):
            raise ToolError("the virtual reader has failed. It needs `unshare` to be allowed.")


if __name__ == "__main__":
    run_tool(main)
