# SPDX-License-Identifier: Apache-2.0
"""nRF52840 nodes in Renode, each with a shell, and a record of what they put on the air.

Keep a node's story under 512 s: once Renode's RTC has passed its 24 bits, a sleep may never end.

Their time passes only in `Network.poll`, and all chance comes from one seed. So the same image and
the same steps give the same run, whatever the host's load.
"""

import os
import re
import select
import time
from random import Random

from emulation import Renode

ESCAPES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|uart:~\$ |\r")
RADIO_RANGE = 12
# Both in the nodes' own time.
STEP_SECONDS, PATIENCE_SECONDS = 0.05, 120
# Of the host, for an emulator that hangs.
STUCK_SECONDS = 300

chance = Random(os.environ.get("IOE_SEED", "1"))


class Node:
    def __init__(self, network, address):
        self.network, self.address = network, address
        self.pending, self.lines, self.frames, self.is_starting = "", [], [], True

    def hear(self, data):
        *complete, self.pending = (self.pending + data.decode(errors="replace")).split("\n")
        for line in filter(None, (ESCAPES.sub("", line).strip() for line in complete)):
            print(f"{self.network.seconds:7.2f} node {self.address}: {line[:150]}", flush=True)
            self.lines.append(line)
        for line in complete:
            assert "FATAL ERROR" not in line, f"node {self.address} died"
            if "The node is ready" in line:
                assert self.is_starting, f"node {self.address} restarted"
                self.is_starting = False

    def take(self, pattern):
        """Removes the first line that matches."""
        for line in self.lines:
            if match := re.fullmatch(pattern, line):
                self.lines.remove(line)
                return match
        return None

    def expect(self, pattern):
        return self.network.wait_for(lambda: self.take(pattern), f"{pattern} at {self.address}")

    def await_start(self):
        self.expect("The node is ready")
        # An echo would pass for an answer.
        self.start("shell echo off")
        self.expect(".*shell echo off")

    def write(self, uart, data):
        self.network.request(f"type node{self.address} {uart} {data.hex()}")

    def start(self, command):
        self.write("uart0", command.encode() + b"\r")

    def finish(self):
        return self.expect("ok|error: .*")[0]

    def run(self, command):
        self.start(command)
        assert self.finish() == "ok", command

    def ask(self, command):
        """For a command that prints bytes."""
        self.run(command)
        return bytes.fromhex(self.expect("[0-9a-f]{80,}")[0])


class Network(Renode):
    """`positions` maps each node's Mesh address to its place."""

    patience = PATIENCE_SECONDS

    def __init__(self, folder, elf, positions):
        self.nodes = {address: Node(self, address) for address in positions}
        self.seconds, self.listeners = 0, {}
        script = [
            'emulation CreateBLEMedium "air"',
            f"air SetRangeWirelessFunction {RADIO_RANGE}",
            "$platform = $ORIGIN/renode/nrf52840-radio.repl",
        ]
        for address, (x, y) in positions.items():
            script += self.machine(
                address,
                "connector Connect sysbus.radio air",
                f"air SetPosition sysbus.radio {x} {y} 0",
            )
            self.listen(self.nodes[address], "uart0", self.nodes[address].hear)
            self.listen(self.nodes[address], "radio", self.nodes[address].frames.append)
        self.requests, self.replies = (
            self._pipe(folder / name) for name in ("requests", "replies")
        )
        script += [
            "include $ORIGIN/renode/lockstep.py",
            f'lockstep "{folder}/requests" "{folder}/replies" {chance.getrandbits(31)}',
            "quit",
        ]
        super().__init__(folder, elf, script)

    @staticmethod
    def _pipe(path):
        os.mkfifo(path)
        # For both directions, so that it opens before Renode does.
        return path.open("r+b", buffering=0)

    def listen(self, node, device, listener):
        self.listeners[f"node{node.address} {device}"] = listener

    def request(self, line):
        self.requests.write(line.encode() + b"\n")
        reply, deadline = b"", time.monotonic() + STUCK_SECONDS
        while not reply.endswith(b"done\n"):
            if select.select([self.replies], [], [], 0.2)[0]:
                reply += self.replies.read(65536)
            self.check()
            assert time.monotonic() < deadline, f"Renode never finished {line}"
        for each in reply.decode().splitlines()[:-1]:
            origin, data = each.rsplit(" ", 1)
            if origin in self.listeners:
                self.listeners[origin](bytes.fromhex(data))

    def poll(self):
        self.seconds += STEP_SECONDS
        self.request(f"run {round(STEP_SECONDS * 1e6)}")

    def wait(self, seconds):
        for _ in range(round(seconds / STEP_SECONDS)):
            self.poll()

    def wait_for(self, find, what):
        deadline = self.seconds + self.patience
        while not (found := find()):
            assert self.seconds < deadline, f"waited in vain for {what}"
            self.poll()
        return found

    def on(self, node, *commands):
        for command in (f'mach set "node{node.address}"', *commands, "mach clear"):
            self.request(command)

    def boot(self):
        for node in self.nodes.values():
            node.await_start()

    def restart(self, node):
        """Its flash stays as it is."""
        node.is_starting = True
        self.on(node, "machine Reset")
        node.await_start()

    def close(self):
        super().close()
        self.requests.close()
        self.replies.close()
