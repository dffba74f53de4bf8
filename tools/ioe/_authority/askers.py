# SPDX-License-Identifier: Apache-2.0
"""Who has signed a renewal request, with cls or with pqid, and what it asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from ioe import Identity, Policy, RefusedError, cls, renewal
from ioe._core import RNG, Output, call, constant, ffi
from ioe._files import records
from ioe._files.trust import by_any_key
from ioe._files.values import UINT32_MAX
from ioe._fleet import bytes_in
from ioe._identity import identity_of, new_identity
from ioe._research import allowed


@dataclass(frozen=True)
class Asker:
    identity: Identity
    # The authority that issued its present key.
    issuer: bytes
    # The digest of that key.
    key: bytes
    # What every repeat of the request has in common.
    subject: bytes
    # Empty if a post-quantum device has no cls key.
    cls_request: bytes
    is_dated: bool
    # It rises from one request to the next: the date or, without one, the key's expiry.
    order: int
    lacks_keys: bool
    # Only with a cls signature.
    login_request: bytes = b""
    moves_over: bool = False
    is_post_quantum: bool = False


def by_cls(authorities: Sequence[bytes], request: bytes) -> Asker:
    """The current authority comes first. It heeds no expiry, revocation or retirement."""
    before_all_expiry = Policy(time=1, capacity=0)

    def under(issuer: bytes) -> Asker:
        verifier = cls.Verifier(issuer, before_all_expiry)
        identity, cls_request = renewal.verify(verifier, authorities[0], request)
        call("renewal_read", details := ffi.new("struct ioe_renewal_details *"), request)
        return Asker(
            identity,
            issuer,
            records.key_digest(request),
            subject=cls_request,
            cls_request=cls_request,
            is_dated=details.is_dated,
            order=details.time if details.is_dated else identity.expires or UINT32_MAX,
            lacks_keys=details.lacks_keys,
            login_request=bytes_in(details.login_request),
            moves_over=details.moves_over,
        )

    return by_any_key(authorities, under)


def by_pqid(authorities: Sequence[bytes], cls_authority: bytes, request: bytes) -> Asker:
    """The same, under login authorities."""

    def under(issuer: bytes) -> Asker:
        call("pqid_renewal_verify", order := ffi.new("struct ioe_pqid_order *"), issuer, request)
        is_current = authorities[0].startswith(bytes_in(order.fingerprint), records.HEADER_SIZE)
        if not is_current or bytes_in(order.cls_authority) not in (b"", cls_authority):
            raise RefusedError("stale", "it asks another authority")
        return Asker(
            identity_of(order.device),
            issuer,
            records.key_digest(request),
            subject=bytes(order.digest),
            cls_request=bytes_in(order.cls_request),
            is_dated=True,
            order=order.details.time,
            lacks_keys=order.details.lacks_keys,
            is_post_quantum=True,
        )

    return by_any_key(authorities, under)


def seal_with_pqid(
    master_key: bytes, request: bytes, identity: Identity, others: Sequence[bytes]
) -> tuple[bytes, bytes]:
    """The parcel, and the new credential in it. A cls response is the first of the others."""
    contents = records.join(others)
    parcel = Output(len(contents) + constant("PQID_PARCEL_MAX_OVERHEAD"))
    credential = Output("LOGIN_RECORD_MAX_SIZE")
    arguments = (allowed(master_key), request, new_identity(identity), contents)
    call("pqid_parcel_seal", RNG, parcel, credential, *arguments)
    return parcel.take(), credential.take()
