# SPDX-License-Identifier: Apache-2.0
"""Sensors and gateways as the network sees them: each hears, has letters, and learns their fate."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

from ioe._cli.common import read_bundle
from ioe._core import constant
from ioe._files import files, records
from ioe._files.failures import Unavailable
from ioe._files.records import Kind
from ioe._fleet import PENDING, TO_ALL
from ioe._gateway import bridge
from ioe._gateway.bridge import Packet
from ioe._gateway.downlink import ALL_NODES
from ioe._gateway.gateway import Gateway
from ioe._gateway.ledger import Ledger
from ioe._gateway.mesh_gateway import MeshGateway
from support.nodes import Sensor
from tool.cli import ioe

# The default firmware's.
MESSAGE_MAX, PQID_MESSAGE_MAX = 1024, 8960


class Board(Sensor):
    def __init__(self, machine, address, path):
        rate = 1 + machine.choices.uniform(-100e-6, 100e-6)
        held = files.read_records(path)
        self.has_cls, has_pqid = (
            bool(records.select(held, e)) for e in (Kind.CLS_KEY, Kind.LOGIN_KEY)
        )
        size = PQID_MESSAGE_MAX if has_pqid else MESSAGE_MAX
        super().__init__(held, lambda: machine.now * rate, message_max=size)
        self.address, self.link_result = address, PENDING
        own = records.identity_in(records.own_key(held))
        self.who = own.name, own.generation
        # A thief's firmware may ignore what would make it give up.
        self.is_deaf = False
        self.start()

    @property
    def bulletin(self):
        return self.chip.status.bulletin

    @property
    def is_up(self):
        return self.is_awake and self.chip.has_power

    def reboot(self):
        self.chip.restart()
        self.letters = []
        self.start()

    def take(self, source, message, is_to_all):
        is_ignored = self.is_deaf and message[0] == Kind.BULLETIN
        return not is_ignored and self.hear(source, message, is_to_all) == "ok"

    def outgoing(self):
        letters = self.flush() if self.is_up else []
        return letters if self.is_up else []

    def sent(self, lane, has_arrived):
        self.call("sent", lane, 0 if has_arrived else constant("ERR_TIMEOUT"))


class Station:
    """`ioe gateway --port`, with a clock that is a few seconds off."""

    def __init__(self, machine, address, name, on_line):
        self.machine, self.address, self.on_line = machine, address, on_line
        self.options = ("--gateway", name) if name else ()
        self.folder, self.skew = Path(name or "first"), machine.choices.randint(-5, 5)
        self.state, self.inbox = self.folder / "state", self.folder / "inbox"
        self.inbox.mkdir(parents=True)
        self.mesh = self.ledger = None
        self.events = []

    @property
    def is_up(self):
        return self.mesh is not None

    @property
    def bulletin(self):
        return self.gateway.core.bulletin_number

    @contextmanager
    def _running(self):
        self.machine.skew = self.skew
        try:
            yield
        except Unavailable as error:
            if error.reason != "replaced":
                raise
            self.stop()
        finally:
            self.machine.skew = 0

    def export(self):
        ioe("export", "--authority", "fleet", "--out", self.folder / "bundle", *self.options)

    def start(self):
        self.stop()
        self.machine.pass_time(1)
        with self._running():
            self.ledger = Ledger(self.state)
            trust = read_bundle(self.folder / "bundle")
            self.gateway = Gateway(trust, self.ledger, self._write, self.events.append, self.inbox)
            self.who = self.gateway.identity.name, self.gateway.identity.generation
            self.mesh = MeshGateway(self.gateway)
            size = PQID_MESSAGE_MAX if records.is_post_quantum(trust.bulletin) else MESSAGE_MAX
            self.mesh.take(Packet(bridge.READY, 0, self.address, size.to_bytes(2)))
            self.mesh.keep_up()

    def stop(self):
        if self.ledger:
            self.ledger.close()
        self.mesh = self.ledger = None

    def replace_state(self, source, place):
        self.stop()
        shutil.rmtree(place, ignore_errors=True)
        if source.exists():
            shutil.copytree(source, place)

    def _write(self, text):
        for line in text.splitlines():
            self.on_line(self, json.loads(line))

    def keep_up(self):
        with self._running():
            self.mesh.keep_up()

    def take(self, source, message, is_to_all):
        refused = self.gateway.refused
        with self._running():
            self.mesh.take(Packet(bridge.HEARD, 0, source, message))
        return self.gateway.refused == refused

    def outgoing(self):
        with self._running():
            packets = list(iter(self.mesh.next_packet, None)) if self.is_up else []
        packets = [each for each in packets if each.kind == bridge.SEND]
        return [(TO_ALL if p.address == ALL_NODES else p.address, p.lane, p.body) for p in packets]

    def sent(self, lane, has_arrived):
        with self._running():
            self.mesh.take(Packet(bridge.SENT, lane, body=bytes([has_arrived])))
