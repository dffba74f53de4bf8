# SPDX-License-Identifier: Apache-2.0
"""Feeds a gateway from a stream that has one message on each line, in hex."""

import os
import select
from collections.abc import Iterator
from pathlib import Path

from ioe import MalformedError
from ioe._authority import key_files
from ioe._files import files
from ioe._files.json_forms import Json
from ioe._gateway.gateway import Gateway
from ioe._gateway.gateway_core import BATCH

READ_SIZE = 1 << 20
# The longest reading or bulletin, with room for spaces between its bytes.
LINE_MAX = 4 << 20
IDLE_SECONDS = 1
PARCELS_FOLDER = "parcels"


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


def _arrivals(descriptor: int) -> Iterator[list[bytes]]:
    lines = Lines(descriptor)
    while not lines.has_ended:
        yield lines.read() if select.select([descriptor], [], [], IDLE_SECONDS)[0] else []


def _message_in(line: bytes) -> bytes:
    if len(line) > LINE_MAX:
        raise MalformedError("length", f"a line has at most {LINE_MAX:,} bytes")
    try:
        return bytes.fromhex(line.decode("utf-8-sig"))
    except ValueError:
        raise MalformedError("encoding", "the line is not in hex") from None


class Parcels:
    """With no link of its own, a gateway hands a parcel on by a file, for whatever has one."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway, self._folder = gateway, gateway.ledger.folder / PARCELS_FOLDER
        gateway.on_request, gateway.on_new_key = self._hand_on, self._forget

    def _path(self, name: bytes) -> Path:
        return self._folder / key_files.file_name(name, "renewal")

    def _hand_on(self, name: bytes) -> None:
        if parcel := self._gateway.parcel_for(name):
            files.make_folder(self._folder, files.PUBLIC)
            files.write(path := self._path(name), parcel, is_public=True)
            self._gateway.requests.forget(name)
            about = {"id": name.decode(errors="replace"), "file": str(path)}
            self._gateway.tell({"event": "renewal_ready", **about})

    def _forget(self, name: bytes) -> None:
        self._path(name).unlink(missing_ok=True)

    def keep_up(self) -> None:
        for name in self._gateway.keep_up():
            self._hand_on(name)


def serve(gateway: Gateway, descriptor: int) -> None:
    """Until the stream ends."""
    number, parcels = 0, Parcels(gateway)
    parcels.keep_up()
    for lines in _arrivals(descriptor):
        for start in range(0, len(lines) or 1, BATCH):
            batch: list[tuple[Json, bytes]] = []
            for line in lines[start : start + BATCH]:
                number += 1
                try:
                    if message := _message_in(line):
                        batch.append(({"line": number}, message))
                except MalformedError as error:
                    gateway.refuse({"line": number}, error)
            parcels.keep_up()
            gateway.take(batch)
