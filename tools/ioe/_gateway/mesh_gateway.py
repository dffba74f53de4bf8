# SPDX-License-Identifier: Apache-2.0
"""The fleet core's node, on a link that is the serial bridge to a mesh."""

import secrets
import time

from ioe import Error
from ioe._core import constant, error_of, lib
from ioe._files import json_forms, records
from ioe._files.records import Kind
from ioe._fleet import PENDING, TO_ALL, Event, Node
from ioe._gateway import bridge, gateway_core
from ioe._gateway.bridge import Packet
from ioe._gateway.downlink import ALL_NODES, Downlink, Lane, Letter
from ioe._gateway.gateway import ANNOUNCE_SECONDS, Gateway
from ioe._gateway.orders import Orders

# Every other lane of the node shares that of the sessions.
LANES = {lib.IOE_LANE_SPREAD: Lane.EVERYONE, lib.IOE_LANE_UPKEEP: Lane.NEWS}


class MeshGateway:
    def __init__(self, gateway: Gateway) -> None:
        self.gateway, self._downlink = gateway, Downlink()
        self._node = node = Node(
            gateway.core.device,
            self._post,
            self._on_event,
            message_max=gateway_core.DATA_SIZE,
            peers=gateway_core.PEERS,
        )
        node.link.can_broadcast = node.link.is_listening = node.config.is_gateway = True
        # With no measure of load, the oldest unfinished handshake always gives way.
        node.pace.patience = 0
        node.start()
        gateway.core.attach(node.state)
        self.orders = Orders(gateway, node)
        # 0 until the bridge has said that it is ready.
        self._message_max = 0
        self._told, self._twin = (0, 0), 0
        self._to_slow: set[int] = set()

    def greet(self) -> Packet:
        """The first packet on each new connection."""
        self._message_max = 0
        return Packet(bridge.HELLO)

    def _post(self, to: int, lane: int, message: bytes) -> int:
        address, way = ALL_NODES if to == TO_ALL else to, LANES.get(lane, Lane.SESSIONS)
        if lane == lib.IOE_LANE_APPLICATION:
            self._downlink.post(way, message, Letter(address, lambda: message, self.orders.on_end))
            return 0

        def on_end(has_arrived: bool) -> None:
            if lane not in self._downlink.waiting[way]:
                self._node.call("sent", lane, 0 if has_arrived else constant("ERR_TIMEOUT"))

        self._downlink.post(way, lane, Letter(address, lambda: message, on_end))
        return PENDING

    def _on_event(self, event: Event) -> None:
        edition = self.gateway.news.edition
        who = json_forms.of_identity(event.identity and edition.with_rights(event.identity))
        self.orders.follow(event)
        if event.type == "session_ended":
            self.gateway.tell({"event": event.type, **who, "reason": error_of(event.result).reason})
        elif event.type == "warning":
            cause = f"{event.payload.decode()}: {error_of(event.result)}"
            self.gateway.tell({"event": "unsent", "cause": cause})
        elif event.type == "session" and event.identity:
            self.gateway.tell({"event": event.type, **who})
        elif event.type == "private" and event.identity:
            line = who | json_forms.of_payload(event.payload) | {"receipt": secrets.token_hex(16)}
            self.gateway.post({"type": event.type, **line})

    def _post_parcel(self, name: bytes) -> None:
        gateway = self.gateway

        def on_end(has_arrived: bool) -> None:
            if has_arrived:
                gateway.requests.forget(name)
                gateway.tell({"event": "renewal_sent", "id": name.decode(errors="replace")})

        if name in gateway.parcels and (address := gateway.ledger.address_of(name)) is not None:
            self._downlink.post(
                Lane.PARCELS, name, Letter(address, lambda: gateway.parcel_for(name), on_end)
            )

    def keep_up(self) -> None:
        """Call it about once a second."""
        for name in self.gateway.keep_up():
            self._post_parcel(name)
        if (news := (self.gateway.core.bulletin_number, self.gateway.epoch)) != self._told:
            self._told = news
            self._node.call("announce")
        self._node.keys.earlier_idka_server = self.gateway.core.earlier_idka_server
        self._node.poll()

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
        gateway = self.gateway
        gateway.core.device.set_uptime(time.monotonic())
        try:
            if message[0] in (Kind.BULLETIN, *records.ANNOUNCEMENTS):
                self._hear_news(address, message)
                return
            with gateway.ledger.taking():
                self._node.call("receive", (address, False), message)
        except Error as error:
            if error.reason == "busy":
                self._to_slow.add(address)
            gateway.refuse({"address": address}, error, message)
            return
        gateway.ledger.deliver(gateway.write)
        if message[0] in records.RENEWAL_REQUESTS:
            gateway.tell_of_request(message)
            self._post_parcel(records.name_in(message))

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
