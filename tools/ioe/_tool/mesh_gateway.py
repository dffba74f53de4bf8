# SPDX-License-Identifier: Apache-2.0
"""A gateway's side of a mesh: what it does with each packet of the bridge, and what it sends."""

import time

from ioe import Error, MalformedError
from ioe._tool import bridge, conversations, records
from ioe._tool.bridge import Packet
from ioe._tool.downlink import ALL_NODES, Downlink, Lane, Letter
from ioe._tool.gateway import ANNOUNCE_SECONDS, Gateway
from ioe._tool.records import Kind
from ioe.reading import Reading

IN_SESSIONS = (
    *conversations.FIRST,
    *conversations.ANSWERS,
    *conversations.LAST,
    Kind.SESSION_MESSAGE,
)
# Queries are not authentic, so when this many wait, one message to all answers them.
QUERIES_MAX = 8
BROADCAST_GAP_SECONDS = 60
SWEEP_SECONDS = 60
# After these, the sender may have missed an announcement or a bulletin.
BEHIND = ("stale", "revoked", "expired")


class MeshGateway:
    def __init__(self, gateway: Gateway) -> None:
        self.gateway, self._downlink = gateway, Downlink()
        self.conversations = conversations.Conversations(gateway, self._downlink)
        # 0 until the bridge has said that it is ready.
        self._message_max = 0
        self._told = (0, 0)
        self._announce_at = self._sweep_at = 0.0
        # Without the bulletin, and with it.
        self._may_broadcast_at = [0.0, 0.0]

    def greet(self) -> Packet:
        """The first packet on each new connection."""
        self._message_max = 0
        return Packet(bridge.HELLO)

    def _post_news(self, address: int, with_bulletin: bool) -> None:
        """The bulletin goes first, since a device may need it to verify the announcement."""
        lane = Lane.EVERYONE if address == ALL_NODES else Lane.NEWS
        if with_bulletin:
            self._downlink.waiting[lane].pop((address, "announcement"), None)
            self._downlink.post(lane, "bulletin", Letter(address, self._bulletin))
        self._downlink.post(lane, "announcement", Letter(address, self.gateway.announcement))

    def _bulletin(self) -> bytes:
        return self.gateway.trust.bulletin

    def _bring_up_to_date(self, address: int, with_bulletin: bool) -> None:
        waiting, now = self._downlink.waiting[Lane.NEWS], time.monotonic()
        if len(waiting) < 2 * QUERIES_MAX:
            self._post_news(address, with_bulletin)
        elif now >= self._may_broadcast_at[with_bulletin]:
            self._may_broadcast_at[with_bulletin] = now + BROADCAST_GAP_SECONDS
            self._post_news(ALL_NODES, with_bulletin or any("bulletin" in key for key in waiting))
            waiting.clear()

    def _post_parcel(self, name: bytes) -> None:
        desk, address = self.gateway.renewals, self.gateway.ledger.address_of(name)

        def on_end(has_arrived: bool) -> None:
            if has_arrived:
                desk.forget_request(name)
                self.gateway.tell({"event": "renewal_sent", "id": name.decode(errors="replace")})

        if address is not None:
            letter = Letter(address, lambda: desk.parcel_for(name), on_end)
            self._downlink.post(Lane.PARCELS, name, letter)

    def keep_up(self) -> None:
        """Call it about once a second."""
        for name in self.gateway.keep_up():
            self._post_parcel(name)
        now, news = time.monotonic(), (self.gateway.trust.number, self.gateway.epoch)
        has_new_bulletin = news[0] != self._told[0]
        if news != self._told or now >= self._announce_at:
            self._told, self._announce_at = news, now + ANNOUNCE_SECONDS
            self._post_news(ALL_NODES, has_new_bulletin)
        if has_new_bulletin or now >= self._sweep_at:
            self._sweep_at = now + SWEEP_SECONDS
            self.conversations.sweep()

    def _take_query(self, address: int, query: bytes) -> None:
        if query[:-4] != records.header(Kind.BULLETIN_QUERY):
            raise MalformedError("length", "a damaged bulletin query")
        self._bring_up_to_date(address, int.from_bytes(query[-4:]) < self.gateway.trust.number)

    def _take_for_gateway(self, address: int, message: bytes) -> None:
        (verdict,) = self.gateway.take([({"address": address}, message)])
        if isinstance(verdict, Error):
            # The source of a report is its forwarder.
            if verdict.reason in BEHIND and message[0] not in records.ANONYMOUS_READINGS:
                self._bring_up_to_date(address, False)
        elif isinstance(verdict, Reading):
            if verdict.sender is not None:
                self.gateway.ledger.note_address(verdict.sender, address)
                if verdict.epoch != self.gateway.epoch:
                    self._bring_up_to_date(address, False)
        elif verdict is not None:
            self.gateway.ledger.note_address(verdict, address)
            self._post_parcel(verdict.name)

    def _take_message(self, address: int, message: bytes) -> None:
        try:
            if message[0] == Kind.BULLETIN_QUERY:
                self._take_query(address, message)
            elif message[0] in IN_SESSIONS:
                self.conversations.take(address, message)
            else:
                self._take_for_gateway(address, message)
        except Error as error:
            self.gateway.refuse({"address": address}, error)

    def take(self, packet: Packet) -> None:
        if packet.kind == bridge.HEARD and packet.body:
            self._take_message(packet.address, packet.body)
        elif packet.kind == bridge.SENT and self._message_max:
            self._downlink.end(packet.lane, packet.body == b"\1")
        elif packet.kind == bridge.READY:
            self._message_max = int.from_bytes(packet.body[:2])
            self._downlink.start_over()
            self._post_news(ALL_NODES, False)
            about = {"address": packet.address, "message_max": self._message_max}
            self.gateway.tell({"event": "bridge", **about})

    def next_packet(self) -> Packet | None:
        while self._message_max and (found := self._downlink.start_next()):
            lane, address, message = found
            if len(message) <= self._message_max:
                return Packet(bridge.SEND, lane, address, message)
            cause = f"its {len(message):,} bytes exceed the bridge's CONFIG_IOE_MESH_MESSAGE_SIZE"
            self.gateway.tell({"event": "too_long", "type": Kind(message[0]).title, "cause": cause})
            self._downlink.end(lane, False)
        return None
