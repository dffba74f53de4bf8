# SPDX-License-Identifier: Apache-2.0
"""The service's keys in a settings partition, as Zephyr's NVS backend would write them."""

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ioe._tool import records
from ioe._tool.failures import BadInput
from ioe._tool.records import Kind

# NVS fills a sector with data from its start, and with allocation entries from its end.
ENTRY = struct.Struct("<HHHB")
ENTRY_SIZE = ENTRY.size + 1
CLOSING_ID = 0xFFFF
# The settings backend keeps its last id in the first, and each value this far after its name.
NAME_COUNT_ID, VALUE_ID_OFFSET = 0x8000, 0x4000
PIECE_SIZE = 1024


@dataclass(frozen=True)
class Partition:
    size: int
    sector_size: int


def store_settings(
    keys: Mapping[int, bytes], bulletin: bytes | None, lock: bool
) -> Iterator[tuple[str, bytes]]:
    """As in docs/formats.md, under "The service's store"."""
    stored = {("k", handle): record for handle, record in keys.items()}
    issuer = records.first(list(keys.values()), Kind.BULLETIN_ISSUER)
    state = {Kind.STORED_LOCK: b""} if lock else {}
    if bulletin is not None and issuer is not None:
        state[Kind.STORED_BULLETIN] = len(issuer).to_bytes(2) + issuer + bulletin
        state[Kind.STORED_BULLETIN_NUMBER] = bulletin[3:7]
    stored |= {("s", kind.value): records.frame(kind, fields) for kind, fields in state.items()}

    for (shelf, index), record in stored.items():
        if len(record) > PIECE_SIZE:
            for count, start in enumerate(range(0, len(record), PIECE_SIZE)):
                yield f"ioe/p/{256 * index + count}", record[start : start + PIECE_SIZE]
            record = records.frame(Kind.STORED_PIECES, b"p" + len(record).to_bytes(4))
        yield f"ioe/{shelf}/{index}", record


def _entry(identifier: int, offset: int, length: int) -> bytes:
    """It ends with its CRC-8-CCITT."""
    fields, crc = ENTRY.pack(identifier, offset, length, 0xFF), 0xFF
    for byte in fields:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1 ^ (0x07 if crc & 0x80 else 0)) & 0xFF
    return fields + bytes([crc])


def build(partition: Partition, settings: Mapping[str, bytes]) -> bytes:
    size = partition.sector_size
    if not 2 * PIECE_SIZE <= size < 1 << 16 or size & (size - 1) or partition.size % size:
        raise BadInput(
            f"a partition of {partition.size} bytes in sectors of {size} will not do",
            "--sector-size is a power of two from 2048 to 32768, and --size a multiple of it.",
        )
    items = [(NAME_COUNT_ID, struct.pack("<H", NAME_COUNT_ID + len(settings)))]
    for identifier, (name, value) in enumerate(settings.items(), NAME_COUNT_ID + 1):
        items += [(identifier + VALUE_ID_OFFSET, value), (identifier, name.encode())]

    sectors: list[bytes] = []
    data = entries = b""

    def end_sector(closing_entry: bytes) -> None:
        sectors.append(
            data.ljust(size - len(entries) - ENTRY_SIZE, b"\xff") + entries + closing_entry
        )

    for identifier, value in items:
        # Eight bytes suit every smaller write block too.
        padded = value + b"\xff" * (-len(value) % ENTRY_SIZE)
        # Beside this entry go the closing one, and room for the two that NVS adds of its own.
        if len(data) + len(padded) + len(entries) + 4 * ENTRY_SIZE > size:
            end_sector(_entry(CLOSING_ID, size - ENTRY_SIZE - len(entries), 0))
            data = entries = b""
        entries = _entry(identifier, len(data), len(value)) + entries
        data += padded
    end_sector(b"\xff" * ENTRY_SIZE)
    # NVS keeps the sector after the open one erased.
    if (needed := (len(sectors) + 1) * size) > partition.size:
        raise BadInput(
            f"the keys need a partition of {needed} bytes",
            "Enlarge it, or enrol the device in fewer schemes.",
        )
    return b"".join(sectors).ljust(partition.size, b"\xff")
