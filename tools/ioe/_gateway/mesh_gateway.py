# SPDX-License-Identifier: Apache-2.0
"""The fleet core's node, on a link that is the serial bridge to a mesh."""

import time
from collections.abc import Hashable

from ioe import Error
from ioe._core import constant, lib
from ioe._files import json_forms, records
from ioe._files.records import Kind
from ioe._fleet import PENDING, TO_ALL
from ioe._gateway import bridge
from ioe._gateway.bridge import Packet
from ioe._gateway.downlink import ALL_NODES, Downlink, Lane, Letter
from ioe._gateway.gateway import ANNOUNCE_SECONDS, Gateway
from ioe._gateway.node_gateway import NodeGateway

# Every other lane of the node shares that of the sessions.
LANES = {lib.IOE_LANE_SPREAD: Lane.EVERYONE, lib.IOE_LANE_UPKEEP: Lane.NEWS}


class MeshGateway(NodeGateway):
    def __init__(self, gateway: Gateway) -> None:
        super().__init__(gateway)
        self._downlink = Downlink()
        self._node.link.can_broadcast = self._node.link.is_listening = True
        self._start()
        # 0 until the bridge has said that it is ready.
        self._message_max = 0
        self._twin = 0
        self._to_slow: set[int] = set()

    def greet(self) -> Packet:
        """The first packet on each new connection."""
        self._message_max = 0
        return Packet(bridge.HELLO)

    def _send(self, to: int, lane: int, message: bytes) -> int:
        address, way = ALL_NODES if to == TO_ALL else to, LANES.get(lane, Lane.SESSIONS)
        if lane == lib.IOE_LANE_APPLICATION:
            self.post(way, message, Letter.of(address, message, self.orders.on_end))
            return 0

        def on_end(has_arrived: bool) -> None:
            if lane not in self._downlink.waiting[way]:
                self._node.call("sent", lane, 0 if has_arrived else constant("ERR_TIMEOUT"))

        self.post(way, lane, Letter.of(address, message, on_end))
        return PENDING

    def post(self, lane: Lane, topic: Hashable, letter: Letter) -> None:
        self._downlink.post(lane, topic, letter)

    def _is_own(self, address: int) -> bool:
        return address < ALL_NODES

    def _origin(self, address: int) -> json_forms.Json:
        return {"address": address}

    def _hear_announcement(self, address: int, message: bytes) -> None:
        """Other gateways' are no concern of this one, unless they are made with its own key."""
        gateway, own = self.gateway, self.gateway.identity
        if records.identity_in(message) != own or address == self._twin:
            return
        epoch, announced_at = records.numbers_in(message, "QI")
        is_recent = announced_at > time.time() - ANNOUNCE_SECONDS
        is_elsewhere = message[0] == Kind.ADDRESSED_ANNOUNCEMENT and (
            records.numbers_in(message, "QIIH")[3] != self._node.link.address
        )
        if (
            is_recent
            and (is_elsewhere or not gateway.ledger.has_epoch(epoch))
            and gateway.core.has_made(message, own.name)
        ):
            self._twin = address
            cause = (
                "another gateway runs on this bundle; give it its own, from `ioe export --gateway`"
            )
            gateway.tell({"event": "twin", "address": address, "cause": cause})

    def _hear_news(self, address: int, message: bytes) -> None:
        """Honest news goes to all, unconfirmed, so slowing its sender holds up only a flood."""
        news, before = self.gateway.news, self.gateway.news.edition
        try:
            if message[0] == Kind.BULLETIN:
                news.take_from_the_air(message)
            else:
                self._hear_announcement(address, message)
        finally:
            if news.edition is before:
                self._to_slow.add(address)

    def _take_message(self, address: int, message: bytes) -> None:
        if message[0] in (Kind.BULLETIN, *records.ANNOUNCEMENTS):
            self.gateway.core.device.set_uptime(time.monotonic())
            try:
                self._hear_news(address, message)
            except Error as error:
                self.gateway.refuse(self._origin(address), error, message)
        elif (refusal := self.hear([(address, message)])[0]) and refusal.reason == "busy":
            self._to_slow.add(address)

    def take(self, packet: Packet) -> None:
        if packet.kind == bridge.HEARD and packet.body:
            self._take_message(packet.address, packet.body)
        elif packet.kind == bridge.SENT and self._message_max:
            self._downlink.end(packet.lane, packet.body == b"\1")
        elif packet.kind == bridge.READY:
            self._message_max = int.from_bytes(packet.body[:2])
            self._node.link.address = packet.address
            self._downlink.start_over()
            self._node.call("announce")
            about = {"address": packet.address, "message_max": self._message_max}
            self.gateway.tell({"event": "bridge", **about})

    def next_packet(self) -> Packet | None:
        if self._message_max and self._to_slow:
            return Packet(bridge.SLOW, address=self._to_slow.pop())
        # Nothing may be announced before the first epoch has begun.
        while self._message_max and self.gateway.epoch:
            self._node.poll()
            if (found := self._downlink.start_next()) is None:
                break
            lane, address, message = found
            if len(message) <= self._message_max:
                return Packet(bridge.SEND, lane, address, message)
            cause = f"its {len(message):,} bytes exceed the bridge's CONFIG_IOE_MESH_MESSAGE_SIZE"
            self.gateway.tell({"event": "too_long", "type": Kind(message[0]).title, "cause": cause})
            self._downlink.end(lane, False)
        return None
