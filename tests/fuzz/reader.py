# SPDX-License-Identifier: Apache-2.0
"""An input is two bytes that choose a reader, one that the reader interprets, and its data."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

# In the third byte: that tags and signatures are to pass. See leniency.h.
LENIENT = 0x80
BOTH = (0, LENIENT)
# Between the frames or answers of one input.
GAP = b"\xff\xfe\xfd"


@dataclass(frozen=True)
class Reader:
    # Takes the data and the third byte. Whatever it raises is a finding.
    read: Callable[[bytes, int], object]
    seed: bytes
    # The values of the third byte for which the seed is written.
    choices: Sequence[int] = (0,)


def with_checksum(data):
    return data[:-4] + zlib.crc32(data[:-4]).to_bytes(4)


def seeds_of(readers):
    for number, reader in enumerate(readers):
        for choice in reader.choices:
            yield number.to_bytes(2) + bytes([choice]) + reader.seed


def dispatch(readers, whole):
    if len(whole) > 3:
        reader, data = readers[int.from_bytes(whole[:2]) % len(readers)], whole[3:]
        has_checksum = reader.seed == with_checksum(reader.seed)
        reader.read(with_checksum(data) if has_checksum else data, whole[2])
