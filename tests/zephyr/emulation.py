# SPDX-License-Identifier: Apache-2.0
"""nRF52840 machines in Renode, each with its UART on a pseudo-terminal."""

import subprocess
import time
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "renode"
RADIO_RANGE = 12


class Emulation:
    """`positions` maps each machine's number to its place, or to None if it needs no radio."""

    def __init__(self, folder, elf, positions):
        self.folder, self.numbers = folder, list(positions)
        # Renode's monitor cannot quote every path, so it gets links with plain names.
        (folder / "firmware.elf").symlink_to(elf)
        (folder / "renode").symlink_to(SCRIPTS)
        script = ["$elf = $ORIGIN/firmware.elf"]
        if any(positions.values()):
            script += [
                'emulation CreateBLEMedium "air"',
                f"air SetRangeWirelessFunction {RADIO_RANGE}",
                "$platform = $ORIGIN/renode/nrf52840-radio.repl",
            ]
        for number, position in positions.items():
            script += [
                f'$name = "node{number}"',
                f"$device_id = {number}",
                "include $ORIGIN/renode/nrf52840.resc",
                *self.connections(number, position),
                f'emulation CreateUartPtyTerminal "shell{number}" "{self.port(number)}" true',
                f"connector Connect sysbus.uart0 shell{number}",
                "mach clear",
            ]
        # Frames pass between nodes once in each quantum.
        script += [
            f'emulation SetGlobalQuantum "{0.0001 if any(positions.values()) else 0.001}"',
            "emulation SetGlobalAdvanceImmediately true",
        ]
        (folder / "network.resc").write_text("\n".join(script) + "\n")

        with (folder / "renode.log").open("w") as log:
            command = ["renode", "--disable-gui", "--console", "--plain", "network.resc"]
            self.process = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.PIPE, stdout=log, stderr=log, text=True
            )
        self.log = (folder / "renode.log").open(errors="replace")

    def connections(self, number, position):
        if position is None:
            return []
        return [
            "connector Connect sysbus.radio air",
            "air SetPosition sysbus.radio {} {} 0".format(*position),
        ]

    def port(self, number):
        return self.folder / f"uart{number}"

    def monitor(self, *commands):
        """Returns once Renode has run them."""
        done = self.folder / "done"
        done.unlink(missing_ok=True)
        marker = f"python \"open('{done}', 'w').close()\""
        print(*commands, marker, sep="\n", file=self.process.stdin, flush=True)
        while not done.exists():
            self.poll()

    def on(self, number, *commands):
        self.monitor(
            "emulation PauseAll",
            f'mach set "node{number}"',
            *commands,
            "mach clear",
            "emulation StartAll",
        )

    def poll(self):
        log = self.log.read()
        assert self.process.poll() is None, log[-2000:]
        assert "There was an error" not in log, log[-2000:]
        time.sleep(0.02)

    def close(self):
        self.process.kill()
        self.process.wait()
        self.log.close()
