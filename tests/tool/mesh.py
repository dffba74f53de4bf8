# SPDX-License-Identifier: Apache-2.0
"""`ioe gateway` and real nodes, on a mesh that loses nothing."""

import json
import shutil
import time
from collections import deque
from pathlib import Path

from ioe._cli.common import read_bundle
from ioe._core import lib
from ioe._files import files, records
from ioe._files.records import Kind
from ioe._gateway import bridge, replaced_gateway
from ioe._gateway.bridge import Packet
from ioe._gateway.downlink import ALL_NODES
from ioe._gateway.gateway import Gateway
from ioe._gateway.ledger import Ledger
from ioe._gateway.mesh_gateway import MeshGateway
from support.nodes import MESSAGE_MAX, Sensor
from tool.cli import classical_keys, ioe

BRIDGE, DAY = 0x7FFF, 86400
# For news, by a node that has no bulletin.
QUERY = records.header(Kind.QUERY) + bytes([lib.IOE_TOPIC_NEWS]) + bytes(4)


class Clock:
    def __init__(self, monkeypatch):
        self.ahead = 0
        for name in ("time", "monotonic"):
            real = getattr(time, name)
            monkeypatch.setattr(time, name, lambda real=real: real() + self.ahead)
        monkeypatch.setattr(time, "sleep", self.pass_time)

    def pass_time(self, seconds):
        self.ahead += seconds


def sensor_with(path, **sizes):
    """As firmware without logins, whose keys are longer than its messages."""
    held = [each for each in classical_keys(path) if each[0] < Kind.LOGIN_MASTER_KEY]
    return Sensor(held, lambda: time.monotonic(), **sizes).start()


class Mesh:
    def __init__(self, sensors, clock, message_max=MESSAGE_MAX):
        self.message_max = message_max
        self.sensors, self.clock, self.ledger = sensors, clock, None
        self.lines, self.events, self.sent_down, self.slowed = [], [], [], []

    def start(self, state="state", after=None):
        self.stop()
        ioe("export", "--authority", "fleet", "--out", "bundle")
        files.make_folder(Path("inbox"))
        self.clock.pass_time(1)
        self.ledger = Ledger(Path(state))
        self.ledger.db.execute("PRAGMA synchronous = OFF")
        trust, tell = read_bundle(Path("bundle")), self.events.append
        gateway = Gateway(trust, self.ledger, self._write, tell, Path("inbox"))
        if after:
            replaced_gateway.inherit(gateway, Path(after))
        self.gateway = MeshGateway(gateway)
        self.gateway.take(Packet(bridge.READY, 0, BRIDGE, self.message_max.to_bytes(2)))
        self.settle()

    def stop(self):
        if self.ledger:
            self.ledger.close()

    def _write(self, text):
        self.lines += map(json.loads, text.splitlines())
        with Path("lines.jsonl").open("a") as file:
            file.write(text)

    def _carry(self, upward):
        """Until nothing is left to send in either direction."""
        while True:
            while upward:
                address, message = upward.popleft()
                self.gateway.take(Packet(bridge.HEARD, 0, address, message))
            if (packet := self.gateway.next_packet()) is None:
                return
            if packet.kind == bridge.SLOW:
                self.slowed.append(packet.address)
                continue
            self.sent_down.append(packet)
            addresses = self.sensors if packet.address == ALL_NODES else [packet.address]
            awake = [each for each in addresses if self.sensors[each].is_awake]
            for address in awake:
                sensor = self.sensors[address]
                sensor.hear(BRIDGE, packet.body, packet.address == ALL_NODES)
                upward.extend((address, message) for *_, message in sensor.flush())
            self.gateway.take(Packet(bridge.SENT, packet.lane, body=bytes([bool(awake)])))

    def settle(self):
        """Gives the gateway the latest bulletin, and a second in which to act."""
        shutil.copytree("fleet/public", "inbox", dirs_exist_ok=True)
        self.clock.pass_time(1)
        self.gateway.keep_up()
        self._carry(deque())

    def send(self, messages):
        """By source address. Returns the new lines, and the reasons for the new refusals."""
        lines, events = len(self.lines), len(self.events)
        self._carry(deque(pair for pair in dict(messages).items() if pair[1]))
        refused = [each for each in self.events[events:] if each["event"] == "refused"]
        return self.lines[lines:], {each["address"]: each["reason"] for each in refused}

    def all_send(self, make):
        return self.send({at: make(each) for at, each in self.sensors.items() if each.is_awake})

    def events_of(self, name):
        return [each for each in self.events if each["event"] == name]
