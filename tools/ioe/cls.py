# SPDX-License-Identifier: Apache-2.0
"""Certificateless signatures, and the key exchange on top of them.

The device calls request() and accept(), and the authority setup() and issue(). The authority never
learns the device's key.
"""

from collections.abc import Sequence
from enum import IntEnum
from threading import Lock

from ioe._core import RNG, Bytes, Output, batch_of, call, error_of, ffi, lend, lib, new, unsigned
from ioe._errors import Error
from ioe._identity import Identity, identity_of, new_identity
from ioe._policy import Policy, state_of
from ioe._research import allowed, allowed_suite
from ioe._session import Handshake

__all__ = [
    "Signer",
    "Suite",
    "Verifier",
    "accept",
    "connect",
    "issue",
    "listen",
    "request",
    "setup",
]


class Suite(IntEnum):
    """The curve and the hash."""

    P256 = lib.IOE_CLS_P256
    P384 = lib.IOE_CLS_P384
    #: Insecure, at 96 bits.
    P192 = lib.IOE_CLS_P192
    #: Insecure, at 80 bits.
    P160 = lib.IOE_CLS_P160


def setup(suite: Suite = Suite.P256) -> tuple[bytes, bytes]:
    """Creates an authority, and returns its secret master key and its public key.

    Args:
        suite: The curve and the hash.
    """
    master_key, authority = Output("CLS_MASTER_KEY_MAX_SIZE"), Output("CLS_AUTHORITY_MAX_SIZE")
    call("cls_setup", RNG, master_key, authority, allowed_suite(suite))
    return master_key.take(), authority.take()


def request(authority: Bytes, name: Bytes) -> tuple[bytes, bytes]:
    """Starts an enrolment, and returns the device's pending secret and its request.

    Args:
        authority: The authority's public key.
        name: The name that the device asks for.
    """
    pending, made = Output("CLS_PENDING_MAX_SIZE"), Output("CLS_REQUEST_MAX_SIZE")
    call("cls_request", RNG, pending, made, allowed(authority), name)
    return pending.take(), made.take()


def issue(master_key: Bytes, request: Bytes, identity: Identity) -> bytes:
    """Returns the authority's response to a request.

    Args:
        master_key: The authority's secret.
        request: What the device sent. Anyone can ask for any name, so know that this came from the
            right device.
        identity: Who the device is to be.
    """
    response = Output("CLS_RESPONSE_MAX_SIZE")
    call("cls_issue", RNG, response, allowed(master_key), request, new_identity(identity))
    return response.take()


def accept(pending: Bytes, response: Bytes) -> bytes:
    """Finishes an enrolment, and returns the device's secret key.

    Args:
        pending: The secret that `request()` made.
        response: The authority's answer.
    """
    key = Output("CLS_KEY_MAX_SIZE")
    call("cls_accept", key, allowed(pending), response)
    return key.take()


class Signer:
    """A device's loaded key. A verifier needs its `public_key` beside each signature.

    Args:
        key: What `accept()` returned.
    """

    def __init__(self, key: Bytes) -> None:
        self._state = new("cls_signer")
        call("cls_signer_load", self._state, allowed(key))
        public_key = Output("CLS_PUBLIC_KEY_MAX_SIZE")
        call("cls_public_key", self._state, public_key)
        self.public_key = public_key.take()

    def sign(self, message: Bytes, *, ad: Bytes = b"") -> bytes:
        """Returns a signature.

        Args:
            message: The message, of any length.
            ad: Associated data, which both sides must give alike.
        """
        signature = Output("CLS_SIGNATURE_MAX_SIZE")
        call("cls_sign", self._state, RNG, signature, ad, message)
        return signature.take()


class Verifier:
    """A trusted authority, under which signatures are verified.

    Args:
        authority: The authority's public key.
        policy: Says who is revoked or has expired.
        peers: How many signers to cache. Allow for every regular one, or for none.
    """

    def __init__(self, authority: Bytes, policy: Policy | None = None, *, peers: int = 0) -> None:
        self._state, self._policy, self._lock = new("cls_verifier"), policy, Lock()
        self._peers = ffi.new("struct ioe_cls_peer[]", unsigned(peers, "peers", 20))
        self._load(authority)

    def _load(self, authority: Bytes) -> None:
        arguments = (state_of(self._policy), self._peers, len(self._peers), allowed(authority))
        call("cls_verifier_load", self._state, *arguments)

    def verify(
        self, public_key: Bytes, message: Bytes, signature: Bytes, *, ad: Bytes = b""
    ) -> Identity:
        """Returns who signed, or raises RefusedError or MalformedError.

        Any enrolled device can sign, so check that this one may send this message.

        Args:
            public_key: The signer's `public_key`.
            message: The message, of any length.
            signature: The signature.
            ad: Associated data, which both sides must give alike.
        """
        signer = new_identity()
        with self._lock:
            call("cls_verify", self._state, signer, public_key, signature, ad, message)
        return identity_of(signer)

    def verify_batch(
        self, signed: Sequence[tuple[Bytes, Bytes, Bytes]], *, ad: Bytes = b""
    ) -> list[Identity | Error]:
        """Verifies many signatures, and lists what `verify()` would return or raise for each.

        Args:
            signed: Each is a public key, a message and a signature.
            ad: Associated data, which both sides must give alike.
        """
        names = ("public_key", "message", "signature")
        fields = [dict(zip(names, each, strict=True), ad=ad) for each in signed]
        return self._judge("cls_verify_batch", fields)

    def _judge(self, function: str, fields: Sequence[dict[str, Bytes]]) -> list[Identity | Error]:
        items = batch_of("cls_batch_item", len(fields))
        lent = [lend(item, **each) for item, each in zip(items, fields, strict=True)]
        scratch = ffi.new("struct ioe_cls_batch_scratch *")
        with self._lock:
            getattr(lib, f"ioe_{function}")(self._state, RNG, scratch, items, len(lent))
        return [error_of(it.result) if it.result else identity_of(it.signer) for it in items]


def connect(signer: Signer, verifier: Verifier, peer_name: Bytes, *, ad: Bytes = b"") -> Handshake:
    """Starts a key exchange with another device.

    Args:
        signer: This device's key.
        verifier: The peer's authority.
        peer_name: The name that it must prove.
        ad: Associated data, which both sides must give alike.
    """
    arguments = (signer._state, verifier._state, RNG, peer_name, ad)
    return Handshake("cls_connect", *arguments, lent=(signer, verifier))


def listen(signer: Signer, verifier: Verifier, *, ad: Bytes = b"") -> Handshake:
    """Prepares to answer one device.

    Args:
        signer: This device's key.
        verifier: The peer's authority.
        ad: Associated data, which both sides must give alike.
    """
    return Handshake("cls_listen", signer._state, verifier._state, RNG, ad, lent=(signer, verifier))
