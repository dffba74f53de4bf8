# SPDX-License-Identifier: Apache-2.0
"""One end of the serial bridge, on the firmware's own code. It does no I/O."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from ioe._core import Output, call, constant, ffi, lend, lib, pointer_to

HELLO, READY = lib.IOE_BRIDGE_HELLO, lib.IOE_BRIDGE_READY
HEARD, SEND, SENT = lib.IOE_BRIDGE_HEARD, lib.IOE_BRIDGE_SEND, lib.IOE_BRIDGE_SENT
SLOW = lib.IOE_BRIDGE_SLOW
PIECE = 1024


@dataclass(frozen=True)
class Packet:
    kind: int
    lane: int = 0
    address: int = 0
    body: bytes = b""


class Bridge:
    def __init__(self, body_max: int = constant("BRIDGE_BODY_MAX")) -> None:
        self._state = ffi.new("struct ioe_bridge *")
        self._buffer = ffi.new("uint8_t[]", 2 * (constant("BRIDGE_OVERHEAD") + body_max))
        call("bridge_init", self._state, self._buffer, body_max, secrets.randbits(32))

    @property
    def is_idle(self) -> bool:
        return bool(lib.ioe_bridge_is_idle(self._state))

    def send(self, packet: Packet) -> None:
        made = ffi.new("struct ioe_bridge_packet *", [packet.kind, packet.lane, packet.address])
        lent = lend(made, body=packet.body)
        call("bridge_send", self._state, made)
        del lent

    def output(self, seconds: float) -> bytes:
        piece = Output(PIECE)
        call("bridge_output", self._state, piece, int(1000 * seconds) % 2**32)
        return piece.take()

    def packets_in(self, data: bytes) -> Iterator[Packet]:
        """The next output confirms each."""
        found, used = ffi.new("struct ioe_bridge_packet *"), ffi.new("size_t *")
        pointer, done = pointer_to(data), 0
        while lib.ioe_bridge_input(self._state, found, used, pointer + done, len(data) - done) == 0:
            done += used[0]
            body = bytes(ffi.buffer(found.body, found.body_len))
            yield Packet(found.kind, found.lane, found.address, body)
