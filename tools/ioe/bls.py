# SPDX-License-Identifier: Apache-2.0
"""BLS signatures on BLS12-381, in their standard encodings.

A secret key has 32 bytes, big-endian, a public key 96 and a signature 48. Nothing ties a key to a
name, so get each public key over a trusted channel.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from ioe._core import RNG, Bytes, Output, batch_of, call, constant, lend, lib, new
from ioe._errors import Error, MalformedError

__all__ = [
    "Suite",
    "aggregate",
    "is_public_key",
    "keygen",
    "prove_possession",
    "public_key",
    "sign",
    "verify",
    "verify_aggregate",
]


class Suite(IntEnum):
    """How a key is used.

    BASIC aggregates signatures on distinct messages. Under POP each key comes with a proof of
    possession, so many may also sign one message.
    """

    BASIC = lib.IOE_BLS_BASIC
    POP = lib.IOE_BLS_POP


def keygen() -> bytes:
    """Returns a new secret key."""
    secret = Output("BLS_SECRET_KEY_SIZE", exact=True)
    call("bls_keygen", RNG, secret)
    return secret.take()


def public_key(secret: Bytes) -> bytes:
    """Returns the public key of a secret one.

    Args:
        secret: The signer's secret key.
    """
    public = Output("BLS_PUBLIC_KEY_SIZE", exact=True)
    call("bls_public_key", public, secret)
    return public.take()


def prove_possession(secret: Bytes) -> bytes:
    """Returns the proof that goes with the public key under POP.

    Args:
        secret: The signer's secret key.
    """
    proof = Output("BLS_SIGNATURE_SIZE", exact=True)
    call("bls_prove_possession", proof, secret)
    return proof.take()


def sign(secret: Bytes, message: Bytes, *, suite: Suite = Suite.BASIC) -> bytes:
    """Returns a signature.

    Args:
        secret: The signer's secret key.
        message: The message, of any length.
        suite: The suite that this key is used with.
    """
    signature = Output("BLS_SIGNATURE_SIZE", exact=True)
    call("bls_sign", signature, suite, secret, message)
    return signature.take()


def _peer(public: Bytes, proof: Bytes | None) -> Any:
    peer = new("bls_peer")
    if proof is None:
        call("bls_peer_load", peer, Suite.BASIC, public, b"")
    else:
        call("bls_peer_load", peer, Suite.POP, public, proof)
    return peer


def is_public_key(public: Bytes) -> bool:
    """Tells whether some bytes are a valid public key, by the draft's KeyValidate.

    Args:
        public: The bytes.
    """
    try:
        _peer(public, None)
    except Error:
        return False
    return True


def verify(public: Bytes, message: Bytes, signature: Bytes, *, proof: Bytes | None = None) -> bool:
    """Tells whether a signature is valid. Anything malformed gives False too.

    Args:
        public: The signer's public key.
        message: The message, of any length.
        signature: The signature.
        proof: The key's proof of possession. With one, the suite is POP.
    """
    try:
        call("bls_verify", _peer(public, proof), signature, message)
    except (Error, TypeError, BufferError):
        return False
    return True


def aggregate(signatures: Sequence[Bytes]) -> bytes:
    """Adds signatures, or aggregates, into one. It verifies nothing.

    Args:
        signatures: From 1 to 4,096 of them.
    """
    size = constant("BLS_SIGNATURE_SIZE")
    if any(len(signature) != size for signature in signatures):
        raise MalformedError("length", f"a signature has {size} bytes")
    total = Output(size, exact=True)
    call("bls_aggregate", total, b"".join(signatures))
    return total.take()


def verify_aggregate(
    claims: Sequence[tuple[Bytes, Bytes]],
    signature: Bytes,
    *,
    proofs: Sequence[Bytes] | None = None,
) -> bool:
    """Tells whether an aggregate bears out these claims. Anything malformed gives False too.

    Args:
        claims: Each is a public key and the message that it signed.
        signature: The aggregate.
        proofs: A proof of possession for each claim. With them, the suite is POP.
    """
    count = len(claims)
    if count > constant("BLS_SIGNERS_MAX") or (proofs is not None and len(proofs) != count):
        return False
    items, lent = batch_of("bls_claim", count), []
    try:
        for index, (public, message) in enumerate(claims):
            items[index].signer = peer = _peer(public, None if proofs is None else proofs[index])
            lent += [peer, lend(items[index], message=message)]
        call("bls_verify_aggregate", signature, items, count)
    except (Error, TypeError, BufferError):
        return False
    return True
