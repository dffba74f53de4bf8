# SPDX-License-Identifier: Apache-2.0
"""Post-quantum signatures by name, with the keys of `ioe.login`."""

from ioe._core import RNG, Bytes, Output, call, ffi, unsigned
from ioe._identity import Identity, identity_of, new_identity
from ioe._policy import Policy, state_of

__all__ = ["sign", "verify"]


def sign(key: Bytes, message: Bytes, *, time: int = 0, ad: Bytes = b"") -> bytes:
    """Returns a signature, which has the signer's credential in it.

    Args:
        key: The signer's key, from `login.accept()`.
        message: The message.
        time: The signer's own word on when it signed, as a Unix time.
        ad: Associated data, which both sides must give alike.
    """
    signature = Output("PQID_SIGNATURE_MAX_SIZE")
    call("pqid_sign", RNG, signature, key, unsigned(time, "the time"), ad, message)
    return signature.take()


def verify(
    authority: Bytes,
    message: Bytes,
    signature: Bytes,
    policy: Policy | None = None,
    *,
    ad: Bytes = b"",
) -> tuple[Identity, int]:
    """Returns who signed and the time that it gave, or raises RefusedError or MalformedError.

    Args:
        authority: The authority's public record.
        message: The message.
        signature: The signature.
        policy: Says who is revoked or has expired.
        ad: Associated data, which both sides must give alike.
    """
    signer, time = new_identity(), ffi.new("uint32_t *")
    call("pqid_verify", state_of(policy), signer, time, authority, signature, ad, message)
    return identity_of(signer), int(time[0])
