# SPDX-License-Identifier: Apache-2.0
"""A gateway and its sensors on a mesh that loses nothing, all on the library's own calls."""

import json
from collections import deque
from contextlib import suppress
from pathlib import Path

from ioe import Error, KeyRole, Policy, bulletin, cls, gsc, idka, reading, renewal
from ioe._tool import bridge, files, records, succession
from ioe._tool.bridge import Packet
from ioe._tool.commands.common import read_bundle
from ioe._tool.downlink import ALL_NODES
from ioe._tool.gateway import Gateway
from ioe._tool.ledger import Ledger
from ioe._tool.mesh_gateway import MeshGateway
from ioe._tool.records import Kind
from ioe._tool.trust import by_any_key
from tool.cli import ioe

GATEWAY_NAME, MESSAGE_MAX, DAY = b"ioe-gateway", 2048, 86400


class Sensor:
    """It answers each message with those that it then sends, as module/mesh does."""

    def __init__(self, path):
        self.keys = {each[0]: each for each in files.read_records(Path(path))}
        self.name = records.name_in(self.keys[Kind.CLS_KEY])
        self.policy, self.known = Policy(capacity=MESSAGE_MAX), reading.Announcement()
        self.counter, self.is_awake, self.heard = 0, True, []
        self.pending = self.handshake = self.session = None

    @property
    def signer(self):
        return cls.Signer(self.keys[Kind.CLS_KEY])

    def current(self, role, kind):
        return self.policy.keys(role) or [self.keys[kind]]

    @property
    def authorities(self):
        return self.current(KeyRole.AUTHORITY, Kind.CLS_AUTHORITY)

    def reading(self, payload=b"21.5"):
        self.counter += 1
        return reading.sign(self.signer, self.known.epoch, self.counter, payload)

    def report(self, payload=b"door"):
        destination = self.current(KeyRole.GATEWAY, Kind.GSC_DESTINATION_KEY)[:1]
        member = gsc.Member(self.keys[Kind.GSC_MEMBER_KEY])
        return reading.signcrypt(member, destination, self.known.epoch, payload)

    def connect(self, scheme):
        if scheme == "idka":
            self.handshake = idka.connect(self.keys[Kind.IDKA_NODE_KEY], GATEWAY_NAME, self.policy)
        else:
            verifier = cls.Verifier(self.authorities[0], self.policy)
            self.handshake = cls.connect(self.signer, verifier, GATEWAY_NAME)
        return self.handshake.output()

    def request(self, anyway=False):
        own = self.keys[Kind.CLS_KEY], self.keys[Kind.GSC_MEMBER_KEY]
        if not (anyway or self.pending or renewal.is_due(self.policy, 30 * DAY, *own)):
            return None
        if self.pending is None or self.authorities[0][3:-4] not in self.pending:
            self.pending, _ = cls.request(self.authorities[0], self.name)
        return renewal.request(self.signer, self.authorities[0], self.pending)

    def _take_announcement(self, message):
        def under(authority):
            verifier = cls.Verifier(authority, self.policy)
            return reading.accept_epoch(verifier, GATEWAY_NAME, message, self.known)

        with suppress(Error):
            self.known = by_any_key(self.authorities, under)
            self.policy.set_time(self.known.time)
        own = bulletin.number(self.policy)
        if int.from_bytes(message[15:19]) > own:
            return records.header(Kind.BULLETIN_QUERY) + own.to_bytes(4)
        return None

    def _take_parcel(self, parcel):
        response, *others = renewal.open_parcel(self.pending, parcel)
        self.keys |= {each[0]: each for each in (*others, cls.accept(self.pending, response))}
        self.pending = None

    def take(self, message):
        match message[0]:
            case Kind.EPOCH_ANNOUNCEMENT:
                return self._take_announcement(message)
            case Kind.BULLETIN:
                with suppress(Error):
                    bulletin.apply(self.keys[Kind.BULLETIN_ISSUER], self.policy, message)
            case Kind.PARCEL:
                self._take_parcel(message)
            case Kind.SESSION_MESSAGE:
                self.heard.append(self.session.open(message))
            case _:
                if message[0] == Kind.CLS_HANDSHAKE_1:
                    verifier = cls.Verifier(self.authorities[0], self.policy)
                    self.handshake = cls.listen(self.signer, verifier)
                self.handshake.receive(message)
                self.session = self.handshake.session
                return self.handshake.output()
        return None


class Mesh:
    def __init__(self, sensors, clock):
        self.sensors, self.clock, self.ledger = sensors, clock, None
        self.lines, self.events, self.sent_down = [], [], []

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
            succession.inherit(gateway, Path(after))
        self.gateway = MeshGateway(gateway)
        self.gateway.take(Packet(bridge.READY, body=MESSAGE_MAX.to_bytes(2)))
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
            self.sent_down.append(packet)
            addresses = self.sensors if packet.address == ALL_NODES else [packet.address]
            awake = [each for each in addresses if self.sensors[each].is_awake]
            answers = ((each, self.sensors[each].take(packet.body)) for each in awake)
            upward.extend(pair for pair in answers if pair[1])
            self.gateway.take(Packet(bridge.SENT, packet.lane, body=bytes([bool(awake)])))

    def settle(self):
        """Gives the gateway the latest bulletin, and a second in which to act."""
        Path("inbox/latest").write_bytes(Path("fleet/public/bulletin.ioe").read_bytes())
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
