# SPDX-License-Identifier: Apache-2.0
"""As `reading.sign` and `reading.audit`, with a login key of pqid and its authority."""

from hashlib import sha256
from typing import Any

from ioe._core import RNG, Output, call, constant, ffi, pointer_to
from ioe._fleet import bytes_in
from ioe._identity import identity_of, new_identity
from ioe._policy import Policy, state_of
from ioe.reading import Reading

# It has an epoch and a counter where a bare signature has a time.
OVERHEAD = constant("PQID_SIGNATURE_MAX_SIZE") + 8


def _fields(*spans: bytes) -> list[Any]:
    """The caller keeps the bytes."""
    return [ffi.new("struct ioe_field *", (pointer_to(each), len(each)))[0] for each in spans]


def sign(key: bytes, epoch: int, counter: int, payload: bytes, ad: bytes) -> bytes:
    made = Output(OVERHEAD + len(payload))
    call("reading_sign_pqid", RNG, made, *_fields(key), epoch, counter, *_fields(ad, payload))
    return made.take()


def audit(authority: bytes, policy: Policy, message: bytes, ad: bytes) -> Reading:
    sender, parts = new_identity(), ffi.new("struct ioe_reading_parts *")
    lent = _fields(authority, ad, message)
    call("reading_audit_pqid", state_of(policy), sender, parts, *lent)
    source = sha256(bytes_in(parts.source)).digest()[:16]
    return Reading(bytes_in(parts.payload), parts.epoch, identity_of(sender), parts.counter, source)
