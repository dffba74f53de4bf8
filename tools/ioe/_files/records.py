# SPDX-License-Identifier: Apache-2.0
"""The frame of docs/formats.md, and the tool's files that hold several records."""

import struct
import zlib
from collections.abc import Iterable, Sequence
from hashlib import sha256

from ioe import Identity, MalformedError
from ioe._core import constant, lib
from ioe._joined import HEADER_SIZE as HEADER_SIZE
from ioe._joined import join as join
from ioe._joined import split as split
from ioe._native.record_types import Kind as Kind
from ioe.reading import _POINT_SIZES as POINT_SIZES

VERSION = 1
NO_CHECKSUM = constant("TYPE_NO_CHECKSUM")

CONTAINERS = (
    *map(Kind, range(Kind.DEVICE_KEYS, Kind.STATION_REQUEST + 1)),
    Kind.LISTS_FILE,
    Kind.COMMAND_FILE,
)
ANNOUNCEMENTS = (Kind.EPOCH_ANNOUNCEMENT, Kind.ADDRESSED_ANNOUNCEMENT)
RENEWAL_REQUESTS = (Kind.RENEWAL_REQUEST, Kind.DATED_RENEWAL_REQUEST)
SIGNED_READINGS = (Kind.SIGNED_READING, Kind.READING_WITH_NOTE)
NOTE_SIZE = 19
# A bulletin lists a login authority by the fingerprint with which it begins.
FINGERPRINT_END = HEADER_SIZE + 32
PLAIN_GSC = (Kind.GSC_MESSAGE, Kind.GSC_MESSAGE_TO_SEVERAL)
ANONYMOUS_READINGS = (Kind.ANONYMOUS_READING, Kind.ANONYMOUS_READING_TO_SEVERAL)

# Where a record's ID begins.
IDENTITY_OFFSETS = {
    **dict.fromkeys((Kind.CLS_RESPONSE, Kind.CLS_KEY, Kind.CLS_PUBLIC_KEY), 3),
    **dict.fromkeys((Kind.IDKA_NODE_KEY, Kind.IDKA_SERVER_KEY, Kind.IDKA_HANDSHAKE_2), 3),
    **dict.fromkeys(map(Kind, range(Kind.LOGIN_PROVIDER_KEY, Kind.LOGIN_KEY + 1)), 3),
    Kind.PQID_SIGNATURE: 3,
    **dict.fromkeys(RENEWAL_REQUESTS, 3),
    Kind.IDKA_HANDSHAKE_1: 4,
    Kind.EPOCH_ANNOUNCEMENT: 19,
    Kind.ADDRESSED_ANNOUNCEMENT: 21,
    Kind.SIGNED_READING: 15,
    Kind.READING_WITH_NOTE: 34,
    Kind.GSC_ROSTER_ENTRY: 43,
}

# The sizes of a public key and of a signature. Each algorithm has two suites, one for each KEM.
PQID_SIZES = {
    lib.IOE_PQID_MLDSA44_MLKEM768 + 2 * place + kem: sizes
    for place, sizes in enumerate([(1312, 2420), (1952, 3309), (897, 666), (32, 7856)])
    for kem in (0, 1)
}


def header(kind: Kind, suite: int = 1) -> bytes:
    return bytes((kind, VERSION, suite))


def frame(kind: Kind, fields: bytes, suite: int = 1) -> bytes:
    record = header(kind, suite) + fields
    return record + zlib.crc32(record).to_bytes(4)


def kind_of(record: bytes) -> Kind:
    """Also checks the version, and the checksum if it has one."""
    try:
        kind, version, _ = Kind(record[0]), record[1], record[2]
    except (IndexError, ValueError):
        raise MalformedError("type", "not in any format of ioe-crypto") from None
    if version != VERSION:
        raise MalformedError(
            "unsupported", f"not a file of ioe-crypto, or one of a later format than {VERSION}"
        )
    if not kind & NO_CHECKSUM and zlib.crc32(record[:-4]).to_bytes(4) != record[-4:]:
        raise MalformedError("corrupt", f"a damaged or incomplete {kind.title}")
    return kind


def pack(kind: Kind, records: Iterable[bytes]) -> bytes:
    return frame(kind, join(records))


def unpack(data: bytes) -> list[bytes]:
    """The records in a container, or else the one record."""
    if kind_of(data) not in CONTAINERS:
        return [data]
    records = split(data[HEADER_SIZE:-4])
    if any(kind_of(record) in CONTAINERS for record in records):
        raise MalformedError("type", "a file of records holds another")
    return records


def select(records: Sequence[bytes], *kinds: Kind) -> list[bytes]:
    return [record for record in records if record[0] in kinds]


def first(records: Sequence[bytes], *kinds: Kind) -> bytes | None:
    return next(iter(select(records, *kinds)), None)


def is_post_quantum(record: bytes) -> bool:
    """Whether its suite is one of pqid's. A reading's comes after its note."""
    place = 2 + NOTE_SIZE * record.startswith(bytes([Kind.READING_WITH_NOTE]))
    return len(record) > place and record[place] in PQID_SIZES


def is_whole(record: bytes) -> bool:
    """Of a lost login authority, `ioe recover` may have found only what a bulletin lists."""
    return record[0] != Kind.LOGIN_AUTHORITY or len(record) > FINGERPRINT_END + 4


def own_key(held: Sequence[bytes]) -> bytes | None:
    """That with which a party signs in its own name."""
    of_pqid = next(filter(is_post_quantum, select(held, Kind.LOGIN_KEY)), None)
    return first(held, Kind.CLS_KEY) or of_pqid


def name_in(record: bytes, offset: int = HEADER_SIZE) -> bytes:
    if len(record) <= offset or len(record) <= offset + record[offset]:
        raise MalformedError("length", "a record is cut short")
    return record[offset + 1 : offset + 1 + record[offset]]


def answers(parcel: bytes, cls_request: bytes) -> bool:
    """Both begin with the name and the device's new point."""
    return parcel[HEADER_SIZE:].startswith(cls_request[HEADER_SIZE:-4])


def public_key_in(record: bytes) -> bytes:
    """That of cls, from a key, a response, a renewal request or a signed reading."""
    start = IDENTITY_OFFSETS[Kind(record[0])]
    suite = record[start - 13 if record[0] == Kind.READING_WITH_NOTE else 2]
    end = start + 13 + len(name_in(record, start)) + POINT_SIZES[suite]
    return header(Kind.CLS_PUBLIC_KEY, suite) + record[start:end]


def key_hint(public_key: bytes) -> bytes:
    """The start of its x coordinate."""
    return public_key[1 - POINT_SIZES[public_key[2]] :][: constant("HINT_SIZE")]


def key_digest(record: bytes) -> bytes:
    """For pqid it is of the credential, which a response has as well as the key and its readings."""
    if not is_post_quantum(record):
        return sha256(public_key_in(record)).digest()[:16]
    if record[0] == Kind.READING_WITH_NOTE:
        record = record[NOTE_SIZE:]
    public_size, size = PQID_SIZES[record[2]]
    start = IDENTITY_OFFSETS[Kind(record[0])]
    start += 13 + len(name_in(record, start)) + public_size
    is_issued = record[0] in (Kind.LOGIN_RESPONSE, Kind.LOGIN_KEY)
    return sha256(record[-4 - size : -4] if is_issued else record[start:][:size]).digest()[:16]


def destination_in(announcement: bytes) -> bytes:
    """That of a further gateway, or nothing."""
    start = IDENTITY_OFFSETS[Kind(announcement[0])]
    point = POINT_SIZES.get(announcement[2], 0)
    public_size, signature_size = PQID_SIZES.get(announcement[2], (point, 0))
    start += 13 + len(name_in(announcement, start)) + public_size + signature_size
    size = constant("GSC_DESTINATION_KEY_SIZE")
    has_one = len(announcement) - start > 2 * point + signature_size
    return announcement[start : start + size] if has_one else b""


def identity_in(record: bytes) -> Identity:
    """What the record says of itself, which proves nothing."""
    offset = IDENTITY_OFFSETS[Kind(record[0])]
    name = name_in(record, offset)
    return Identity(name, *numbers_in(record, "III", offset + 1 + len(name)))


def numbers_in(record: bytes, layout: str, offset: int = HEADER_SIZE) -> tuple[int, ...]:
    try:
        return struct.unpack_from(f">{layout}", record, offset)
    except struct.error:
        raise MalformedError("length", "a record is cut short") from None
