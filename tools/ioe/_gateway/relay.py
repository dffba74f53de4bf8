# SPDX-License-Identifier: Apache-2.0
"""A hub behind something else that carries its frames: a broker, or the program that runs it."""

import time
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ioe import Error
from ioe._core import Output, call, constant, ffi, lib, pointer_to
from ioe._files.records import Kind
from ioe._gateway.hub import HANDSHAKE_SECONDS, Hub, Offer

Frames = list[tuple[str, bytes]]

FRAGMENTS = (Kind.FRAGMENT, Kind.FRAGMENT_THAT_ASKS)
# For each peer that has a message on its way in.
# The longest reading or hello, which is that of SPHINCS+.
UPLINK_MAX, TRANSFERS_MAX = 20480, 8192
# After so many frames with no status, only the 8th, 16th, 32nd... uplink is answered.
EAGER_FRAMES = 4


class Relay:
    """Each message is one frame, and is taken to arrive."""

    def __init__(self, hub: Hub) -> None:
        self.hub = hub

    def exchange(self, uplinks: Sequence[tuple[str, bytes]]) -> Frames:
        """None is empty. With no uplinks, it gives what has become due."""
        self.hub.take(uplinks)
        downlinks = []
        for peer in self.hub.newly_posted():
            while offer := self.hub.offer_for(peer):
                downlinks.append((peer, offer.message))
                self.hub.end_offer(peer, offer.tag)
        return downlinks


class Arrival:
    def __init__(self) -> None:
        self._kept = [
            ffi.new(each)
            for each in ("struct ioe_fragment_source[2]", "struct ioe_fragment_slot *")
        ]
        self._kept.append(ffi.new("uint8_t[]", UPLINK_MAX))
        sources, slot, buffer = self._kept
        self._state, patience = ffi.new("struct ioe_reassembler *"), 1000 * HANDSHAKE_SECONDS
        config = ffi.new(
            "struct ioe_reassembler_config *",
            [sources, 2, slot, 1, buffer, UPLINK_MAX, patience, patience],
        )
        call("reassembler_init", self._state, config, self._now())

    @staticmethod
    def _now() -> int:
        return int(1000 * time.monotonic()) % 2**32

    def take(self, frame: bytes) -> tuple[bytes, bytes]:
        """The status to send and the whole message, either of which may be empty."""
        status, message = ffi.new("struct ioe_fragment_status *"), Output(UPLINK_MAX)
        origin = ffi.new("struct ioe_fragment_origin *")
        call("reassembler_receive", self._state, status, origin[0], frame, self._now())
        lacks = lib.ioe_reassembler_take(
            self._state, status, origin, *message.arguments, self._now()
        )
        return bytes(status.bytes)[: status.len], b"" if lacks else message.take()


class Departure:
    def __init__(self, offer: Offer, frame_size: int) -> None:
        self.tag, self._size, self._message = offer.tag, frame_size, pointer_to(offer.message)
        self._state, self._awaits_status = ffi.new("struct ioe_fragmenter *"), False
        pace = ffi.new("struct ioe_fragment_pace *", {"frame_size": frame_size, "retries": 254})
        its_id = int.from_bytes(offer.tag[:2])
        call(
            "fragmenter_start", self._state, pace, its_id, False, self._message, len(offer.message)
        )

    def take_status(self, status: bytes) -> None:
        """One from within a burst may be behind the frames that the network still holds."""
        if self._awaits_status or status[4:5] == b"\1":
            with suppress(Error):
                call("fragmenter_take_status", self._state, status)

    def next(self) -> bytes | bool:
        """A frame; or else whether the message has arrived."""
        frame, no_wait = Output(self._size), ffi.new("uint32_t *")
        result = lib.ioe_fragmenter_next(self._state, *frame.arguments, no_wait, 0)
        if result != constant("FRAGMENT_PENDING"):
            return bool(result == 0)
        self._awaits_status = frame.data[0] == Kind.FRAGMENT_THAT_ASKS
        return frame.take()


@dataclass
class Transfers:
    arrival: Arrival | None = None
    departure: Departure | None = None
    unanswered: int = 0


class FrameRelay(Relay):
    """For short frames, where each uplink lets one come down. <ioe/frames.h> is the other end."""

    def __init__(self, hub: Hub, frame_size: int) -> None:
        super().__init__(hub)
        self._size, self._transfers = frame_size, OrderedDict[str, Transfers]()

    def _of(self, peer: str) -> Transfers:
        transfers = self._transfers.setdefault(peer, Transfers())
        self._transfers.move_to_end(peer)
        if len(self._transfers) > TRANSFERS_MAX:
            self._transfers.popitem(last=False)
        return transfers

    def _take(self, peer: str, frame: bytes) -> tuple[bytes, bytes]:
        if frame[0] == Kind.FRAGMENT_STATUS:
            (transfers := self._of(peer)).unanswered = 0
            if transfers.departure:
                transfers.departure.take_status(frame)
            return b"", b""
        if frame[0] not in FRAGMENTS:
            return b"", frame
        transfers = self._of(peer)
        transfers.arrival = transfers.arrival or Arrival()
        try:
            return transfers.arrival.take(frame)
        except Error as error:
            self.hub.gateway.refuse({"address": peer}, error)
            return b"", b""

    def _next_for(self, peer: str) -> bytes:
        while offer := self.hub.offer_for(peer):
            # It is not worth a status.
            if offer.message[0] == Kind.NOTICE:
                self.hub.end_offer(peer, offer.tag)
                return offer.message
            transfers = self._of(peer)
            transfers.unanswered += 1
            if transfers.unanswered > EAGER_FRAMES and transfers.unanswered.bit_count() > 1:
                break
            try:
                if not transfers.departure or transfers.departure.tag != offer.tag:
                    transfers.departure = Departure(offer, self._size)
                found = transfers.departure.next()
            except Error:
                cause = f"its {len(offer.message):,} bytes need too many frames"
                self.hub.gateway.tell(
                    {"event": "too_long", "type": Kind(offer.message[0]).title, "cause": cause}
                )
                found = False
            if isinstance(found, bytes):
                return found
            self.hub.end_offer(peer, offer.tag, found)
        return b""

    def exchange(self, uplinks: Sequence[tuple[str, bytes]]) -> Frames:
        taken = [(peer, frame, *self._take(peer, frame)) for peer, frame in uplinks]
        self.hub.take([(peer, message) for peer, *_, message in taken if message])
        # While a node is sending pieces, it waits for a status alone.
        answers = {
            peer: status if frame[0] in FRAGMENTS else None for peer, frame, status, _ in taken
        }
        idle = [
            each
            for each in self.hub.newly_posted()
            if each not in answers and not self._of(each).unanswered
        ]
        answers |= dict.fromkeys(idle)
        frames = [
            (peer, self._next_for(peer) if status is None else status)
            for peer, status in answers.items()
        ]
        # Or one whose every reading is in pieces would never hear any news.
        whole = dict.fromkeys(peer for peer, *_, message in taken if message and answers[peer])
        frames += [(peer, self._next_for(peer)) for peer in whole]
        return [(peer, frame) for peer, frame in frames if frame]


def relay_for(hub: Hub, frame_size: int | None) -> Relay:
    return Relay(hub) if frame_size is None else FrameRelay(hub, frame_size)
