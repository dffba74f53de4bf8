# SPDX-License-Identifier: Apache-2.0
"""What a bulletin says, for those who must compare one with another."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ioe import Error, KeyRole, MalformedError, Policy, bulletin
from ioe._core import lib
from ioe._files import records
from ioe._files.records import Kind
from ioe._files.suites import suite_name

SIGNATURE_SIZES = {
    "p256": 65,
    "p384": 97,
    "p192": 49,
    "p160": 42,
    "mldsa44": 2420,
    "mldsa65": 3309,
    "falcon512": 666,
    "sphincs128s": 7856,
}
FIRST_ENTRY = records.HEADER_SIZE + 8


def number_and_time(issued: bytes) -> tuple[int, int]:
    number, issued_at = records.numbers_in(issued, "II")
    return number, issued_at


def order(issued: bytes) -> tuple[int, int, int]:
    """Its term, its number and its time. Later bulletins have higher ones."""
    terms = values(issued, lib.POLICY_TERM)
    return records.numbers_in(terms[0], "I")[0] if terms else 0, *number_and_time(issued)


def is_rival(offered: bytes, held: bytes) -> bool:
    """Whether one history cannot have both: a number is used twice, or falls as time goes on."""
    (term, number, issued_at), (held_term, held_number, held_at) = map(order, (offered, held))
    if term != held_term:
        return False
    if number == held_number:
        return offered != held
    return (number - held_number) * (issued_at - held_at) < 0


def is_unknown(offered: bytes, latest: bytes) -> bool:
    """Whether an authority whose latest bulletin is that can have no record of this one."""
    return order(offered) > order(latest) or is_rival(offered, latest)


def is_authentic(issuers: Iterable[bytes], offered: bytes) -> bool:
    """Under any of them."""
    for issuer in issuers:
        with suppress(Error):
            bulletin.apply(issuer, Policy(), offered)
            return True
    return False


def _term_key(issued: bytes, place: int) -> bytes | None:
    for term in values(issued, lib.POLICY_TERM):
        size = (len(term) - 7 - _signature_size(term)) // 2
        key = term[7 + place * size :][:size]
        return records.frame(Kind.BULLETIN_ISSUER, key, term[2])
    return None


def signer_of(issued: bytes) -> bytes | None:
    """The issuer that its term names, if it has one."""
    return _term_key(issued, 0)


def root_of(issued: bytes) -> bytes | None:
    return _term_key(issued, 1)


def _signature_size(signed: bytes) -> int:
    suite = suite_name("cls", signed[2]) or suite_name("pqid", signed[2])
    if suite is None:
        raise MalformedError("unsupported", "a bulletin of an unknown suite")
    return SIGNATURE_SIZES[suite.split("-")[1]]


def overhead(issuer: bytes) -> int:
    """The length of a bulletin with no entries."""
    return FIRST_ENTRY + _signature_size(issuer)


def entries(issued: bytes) -> Iterator[tuple[int, bytes]]:
    """The kind and the value of each. It verifies nothing."""
    start, end = FIRST_ENTRY, len(issued) - _signature_size(issued)
    while start < end:
        kind, length = records.numbers_in(issued, "BH", start)
        yield kind, issued[start + 3 : start + 3 + length]
        start += 3 + length
    if start != end:
        raise MalformedError("length", "a damaged or incomplete bulletin")


def values(issued: bytes, kind: int) -> list[bytes]:
    return [value for each, value in entries(issued) if each == kind]


def keys_in(issued: bytes, role: KeyRole) -> list[bytes]:
    return values(issued, lib.POLICY_KEY + role)


def names_in(issued: bytes) -> dict[bytes, int]:
    """The last revoked generation of each that it lists itself."""
    listed = sorted(values(issued, lib.POLICY_REVOKED_IDENTITY))
    return {value[4:]: int.from_bytes(value[:4]) for value in listed}
