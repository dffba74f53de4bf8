# SPDX-License-Identifier: Apache-2.0
"""Several records in one string of bytes, each after its length."""

from collections.abc import Iterable

from ioe._errors import MalformedError

HEADER_SIZE = 3


def join(records: Iterable[bytes]) -> bytes:
    return b"".join(len(record).to_bytes(4) + record for record in records)


def split(joined: bytes) -> list[bytes]:
    records, start = [], 0
    while start < len(joined):
        end = start + 4 + int.from_bytes(joined[start : start + 4])
        if end > len(joined) or end < start + 4 + HEADER_SIZE:
            raise MalformedError("length", "a record in it is cut short")
        records.append(joined[start + 4 : end])
        start = end
    return records
