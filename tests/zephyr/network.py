# SPDX-License-Identifier: Apache-2.0
"""nRF52840 nodes in Renode, each with a shell, and a record of what they put on the air."""

import os
import re
import time
import tty

from emulation import Emulation

ESCAPES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|uart:~\$ |\r")
# Of the host, for one step. Emulation runs about ten times slower than the nodes' own time.
PATIENCE_SECONDS = 600


class Node:
    def __init__(self, network, address):
        self.network, self.address = network, address
        self.terminal = os.open(network.port(address), os.O_RDWR | os.O_NONBLOCK)
        tty.setraw(self.terminal)
        self.pending, self.lines = "", []

    def poll(self):
        try:
            self.pending += os.read(self.terminal, 65536).decode(errors="replace")
        except BlockingIOError:
            return
        *complete, self.pending = self.pending.split("\n")
        for line in filter(None, (ESCAPES.sub("", line).strip() for line in complete)):
            print(f"node {self.address}: {line[:150]}", flush=True)
            assert "FATAL ERROR" not in line
            self.lines.append(line)

    def expect(self, pattern):
        """Waits for a line, and removes it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            for line in self.lines:
                if match := re.fullmatch(pattern, line):
                    self.lines.remove(line)
                    return match
            self.network.poll()
        raise AssertionError(f"node {self.address} never printed {pattern}")

    def await_start(self):
        self.expect("The node is ready")
        # An echo would pass for an answer.
        self.start("shell echo off")
        self.expect(".*shell echo off")

    def start(self, command):
        os.write(self.terminal, command.encode() + b"\r")

    def finish(self):
        return self.expect("ok|error: .*")[0]

    def run(self, command):
        self.start(command)
        assert self.finish() == "ok", command

    def ask(self, command):
        """For a command that prints bytes."""
        self.run(command)
        return bytes.fromhex(self.expect("[0-9a-f]{80,}")[0])


class Network(Emulation):
    """Its machines' numbers are their Mesh addresses."""

    def __init__(self, folder, elf, positions):
        self.nodes = {}
        super().__init__(folder, elf, positions)

    def connections(self, number, position):
        return [
            *super().connections(number, position),
            "include $ORIGIN/renode/record-air.py",
            f'record_air "{self.folder}/air{number}.txt"',
        ]

    def boot(self):
        self.monitor()
        self.nodes = {address: Node(self, address) for address in self.numbers}
        self.monitor("emulation StartAll")
        for node in self.nodes.values():
            node.await_start()

    def restart(self, node):
        """Its flash stays as it is."""
        self.on(node.address, "machine Reset")
        node.await_start()

    def poll(self):
        for node in self.nodes.values():
            node.poll()
        super().poll()

    def frames_from(self, node):
        """Each radio frame that it has sent."""
        return [
            bytes.fromhex(line)
            for line in (self.folder / f"air{node.address}.txt").read_text().split("\n")[:-1]
        ]
