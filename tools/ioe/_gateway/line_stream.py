# SPDX-License-Identifier: Apache-2.0
"""Feeds a gateway from a stream with one message on each line, and writes downlinks as lines."""

import json
import os
import select
from collections.abc import Iterator

from ioe import MalformedError
from ioe._files import records
from ioe._files.json_forms import Json
from ioe._gateway.gateway_core import BATCH
from ioe._gateway.peers import ADDRESS_MAX
from ioe._gateway.relay import Frames, Relay

READ_SIZE = 1 << 20
# The longest reading or bulletin, with room for spaces between its bytes.
LINE_MAX = 4 << 20
IDLE_SECONDS = 1


class Lines:
    def __init__(self, descriptor: int) -> None:
        self.descriptor, self.has_ended, self._rest = descriptor, False, b""

    def read(self) -> list[bytes]:
        """Whatever whole lines have come, so a batch never waits to fill. An endless one is cut."""
        data = os.read(self.descriptor, READ_SIZE)
        self.has_ended = not data
        *lines, rest = (self._rest + (data or b"\n")).split(b"\n")
        self._rest = rest[: LINE_MAX + 1]
        return lines

    def waiting(self) -> list[bytes]:
        """Those that are not blank, with no wait."""
        is_ready = not self.has_ended and select.select([self.descriptor], [], [], 0)[0]
        return list(filter(bytes.strip, self.read())) if is_ready else []


def _arrivals(lines: Lines) -> Iterator[list[bytes]]:
    while not lines.has_ended:
        yield lines.read() if select.select([lines.descriptor], [], [], IDLE_SECONDS)[0] else []


def _message_in(line: bytes) -> tuple[str | None, bytes] | None:
    """With its address, if it has one. None for an order."""
    if len(line) > LINE_MAX:
        raise MalformedError("length", f"a line has at most {LINE_MAX:,} bytes")
    try:
        text = line.decode("utf-8-sig")
        match json.loads(text) if text.lstrip().startswith("{") else text:
            case str():
                return None, bytes.fromhex(text)
            case {"from": str(address), "hex": str(digits)}:
                if 0 < len(address.encode()) <= ADDRESS_MAX:
                    return address, bytes.fromhex(digits)
            case {"id": _}:
                return None
    except (ValueError, RecursionError):
        pass
    raise MalformedError("encoding", 'the line is not in hex, nor an object with "from" and "hex"')


def _exchange(relay: Relay, uplinks: Frames) -> None:
    lines = (
        json.dumps({"type": "downlink", "to": peer or None, "hex": frame.hex()}) + "\n"
        for peer, frame in relay.exchange(uplinks)
    )
    if text := "".join(lines):
        relay.hub.gateway.write(text)


def _take(relay: Relay, lines: list[bytes], first_number: int) -> None:
    hub, batch, uplinks, orders = relay.hub, list[tuple[Json, bytes]](), Frames(), []
    for number, line in enumerate(lines, first_number):
        try:
            match _message_in(line):
                case None:
                    orders.append(line)
                # Its answer is for the device that it names.
                case None, message if message and message[0] in records.RENEWAL_REQUESTS:
                    uplinks.append(("", message))
                case None, message if message:
                    batch.append(({"line": number}, message))
                case str(address), message if message:
                    uplinks.append((address, message))
        except MalformedError as error:
            hub.gateway.refuse({"line": number}, error)
    hub.keep_up()
    hub.gateway.take(batch)
    _exchange(relay, uplinks)
    for line in orders:
        hub.orders.take_line(line)
    hub.post_due_commands()
    _exchange(relay, [])


def serve(relay: Relay, stream: Lines) -> None:
    """Until the stream ends."""
    number = 1
    _take(relay, [], number)
    for lines in _arrivals(stream):
        for start in range(0, len(lines) or 1, BATCH):
            _take(relay, lines[start : start + BATCH], number + start)
        number += len(lines)
