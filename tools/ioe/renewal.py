# SPDX-License-Identifier: Apache-2.0
"""New keys for a device in the field, from an authority that may be offline.

The device begins with cls.request(), and signs for it with the key that it has. The answer is a
parcel, which only that device can open and only the authority can make.
"""

from collections.abc import Sequence

from ioe import cls
from ioe._core import RNG, Bytes, Output, call, constant, ffi, unsigned
from ioe._identity import Identity, identity_of, new_identity
from ioe._joined import join, split
from ioe._policy import Policy, state_of
from ioe._research import allowed

__all__ = ["is_due", "open_parcel", "request", "seal_parcel", "verify"]


def is_due(policy: Policy, margin: int, key: Bytes, member_key: Bytes = b"") -> bool:
    """Tells whether a key is about to expire, or the policy has a later authority or group.

    Args:
        policy: Has the time and the current keys.
        margin: How many seconds before its expiry a device begins to ask.
        key: The device's cls key.
        member_key: Its gsc key, if it has one.
    """
    due = ffi.new("bool *")
    call("renewal_is_due", state_of(policy), due, unsigned(margin, "a margin"), key, member_key)
    return bool(due[0])


def request(signer: cls.Signer, authority: Bytes, pending: Bytes) -> bytes:
    """Returns a device's signed request for new keys.

    Args:
        signer: The key that it has now.
        authority: The public key of the authority that is to issue the new keys.
        pending: The secret from `cls.request()`.
    """
    made = Output("RENEWAL_REQUEST_MAX_SIZE")
    call("renewal_request", signer._state, RNG, made, authority, pending)
    return made.take()


def verify(verifier: cls.Verifier, authority: Bytes, request: Bytes) -> tuple[Identity, bytes]:
    """Verifies a request, and returns who asks and the request to give to `cls.issue()`.

    Args:
        verifier: The authority that issued the device's present key.
        authority: The public key of the authority that is to issue the new keys.
        request: What the device sent.
    """
    device, cls_request = new_identity(), Output("CLS_REQUEST_MAX_SIZE")
    call("renewal_verify", verifier._state, device, cls_request, authority, request)
    return identity_of(device), cls_request.take()


def seal_parcel(master_key: Bytes, cls_request: Bytes, records: Sequence[bytes]) -> bytes:
    """Returns a parcel, which is encrypted to the device that asked.

    Args:
        master_key: The secret of the authority that issues the new key.
        cls_request: The request that `verify()` returned.
        records: The cls response, and then any other keys.
    """
    contents = join(records)
    parcel = Output(len(contents) + constant("PARCEL_MAX_OVERHEAD"))
    call("parcel_seal", RNG, parcel, allowed(master_key), cls_request, contents)
    return parcel.take()


def open_parcel(pending: Bytes, parcel: Bytes) -> list[bytes]:
    """Opens a parcel on the device, and returns its records.

    Args:
        pending: The secret from `cls.request()`.
        parcel: What the authority sent.
    """
    contents = Output(len(parcel))
    call("parcel_open", contents, allowed(pending), parcel)
    return split(contents.take())
