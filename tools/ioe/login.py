# SPDX-License-Identifier: Apache-2.0
"""Post-quantum logins: pqid, and the experimental cid and the broken lpqs.

A client sends its `hello`, the provider its `answer`, and the client its confirmation. After a
loss, send the same bytes again.
"""

from enum import IntEnum
from threading import Lock
from typing import Any

from ioe._core import RNG, Bytes, Output, call, ffi, lib, new, unsigned
from ioe._identity import Identity, identity_of, new_identity
from ioe._policy import Policy, state_of
from ioe._research import allowed, allowed_suite
from ioe._session import Session

__all__ = [
    "Attempt",
    "Client",
    "Provider",
    "Suite",
    "accept",
    "issue",
    "provider_keygen",
    "request",
    "setup",
]

_RECORD = "LOGIN_RECORD_MAX_SIZE"


class Suite(IntEnum):
    """A scheme with its algorithms. Those of pqid name a signature and then a KEM."""

    MLDSA44_MLKEM768 = lib.IOE_PQID_MLDSA44_MLKEM768
    MLDSA44_MLKEM512 = lib.IOE_PQID_MLDSA44_MLKEM512
    MLDSA65_MLKEM768 = lib.IOE_PQID_MLDSA65_MLKEM768
    MLDSA65_MLKEM512 = lib.IOE_PQID_MLDSA65_MLKEM512
    FALCON512_MLKEM768 = lib.IOE_PQID_FALCON512_MLKEM768
    FALCON512_MLKEM512 = lib.IOE_PQID_FALCON512_MLKEM512
    SPHINCS128S_MLKEM768 = lib.IOE_PQID_SPHINCS128S_MLKEM768
    SPHINCS128S_MLKEM512 = lib.IOE_PQID_SPHINCS128S_MLKEM512
    CID_CSIDH512 = lib.IOE_CID_CSIDH512
    LPQS_P503 = lib.IOE_LPQS_P503
    LPQS_P751 = lib.IOE_LPQS_P751
    LPQS_P1019 = lib.IOE_LPQS_P1019
    LPQS_P1533 = lib.IOE_LPQS_P1533


def _context(policy: Policy | None = None) -> Any:
    return ffi.new("struct ioe_login_context *", {"rng": RNG, "policy": state_of(policy)})


def setup(suite: Suite = Suite.MLDSA44_MLKEM768) -> tuple[bytes, bytes]:
    """Creates an authority, and returns its secret master key and its public record.

    Args:
        suite: The scheme and its algorithms.
    """
    master_key, authority = Output(_RECORD), Output(_RECORD)
    call("login_setup", RNG, master_key, authority, allowed_suite(suite))
    return master_key.take(), authority.take()


def provider_keygen(master_key: Bytes, identity: Identity) -> tuple[bytes, bytes]:
    """Returns a provider's secret key and its public record.

    In cid and lpqs, that key can also make credentials.

    Args:
        master_key: The authority's secret.
        identity: Who the provider is.
    """
    key, provider = Output(_RECORD), Output(_RECORD)
    arguments = (allowed(master_key), new_identity(identity))
    call("login_provider_keygen", _context(), key, provider, *arguments)
    return key.take(), provider.take()


def request(provider: Bytes, identity: Identity) -> tuple[bytes, bytes]:
    """Begins to register, and returns the client's pending secret and its request.

    Args:
        provider: The provider's public record.
        identity: Who the client asks to be.
    """
    pending, made = Output(_RECORD), Output(_RECORD)
    call("login_request", _context(), pending, made, allowed(provider), new_identity(identity))
    return pending.take(), made.take()


def issue(master_key: Bytes, request: Bytes, identity: Identity) -> bytes:
    """Returns the authority's response to a request.

    Args:
        master_key: The authority's secret.
        request: What the client sent. Anyone can ask for any name, so know that this came from the
            right device.
        identity: Who the client is to be.
    """
    response = Output(_RECORD)
    call("login_issue", _context(), response, allowed(master_key), request, new_identity(identity))
    return response.take()


def accept(pending: Bytes, response: Bytes) -> bytes:
    """Ends the registration, and returns the client's secret key.

    Args:
        pending: The secret that `request()` made.
        response: The authority's answer.
    """
    key = Output(_RECORD)
    call("login_accept", key, allowed(pending), response)
    return key.take()


def _identity_in(record: Bytes) -> Identity:
    identity = new_identity()
    call("login_inspect", ffi.new("enum ioe_login_suite *"), identity, record)
    return identity_of(identity)


class Client:
    """The client's side of one login. Send its `hello` to the provider.

    Args:
        key: The client's key.
        provider: The provider's public record.
        policy: Says who is revoked, and must have the time.
        message: A first message, of at most 256 bytes. It has no forward secrecy.
        ad: Associated data, which both sides must give alike.
    """

    def __init__(
        self, key: Bytes, provider: Bytes, policy: Policy, message: Bytes = b"", *, ad: Bytes = b""
    ) -> None:
        self._state, self._key, self._policy = new("login"), bytes(allowed(key)), policy
        self._lock, hello = Lock(), Output("LOGIN_HELLO_MAX_SIZE")
        call("login_start", self._state, _context(policy), hello, key, provider, ad, message)
        self._provider = _identity_in(provider)
        self.hello = hello.take()

    def confirm(self, answer: Bytes) -> tuple[Session, bytes]:
        """Checks the answer, and returns the session and the confirmation to send.

        Args:
            answer: What the provider sent.
        """
        session, confirmation = new("session"), Output("LOGIN_CONFIRMATION_SIZE", exact=True)
        arguments = (_context(self._policy), session, confirmation, self._key, answer)
        with self._lock:
            call("login_confirm", self._state, *arguments)
        return Session(session, self._provider, self._policy), confirmation.take()


class Attempt:
    """A hello that `Provider.validate()` has taken. Send its `answer` to the client."""

    def __init__(self, state: Any, policy: Policy, answer: bytes) -> None:
        self._state, self._policy, self._lock = state, policy, Lock()
        self.answer = answer

    def admit(self, confirmation: Bytes) -> tuple[Session, bytes]:
        """Returns the session, whose `peer` is the client, and the message of its hello.

        Args:
            confirmation: What the client sent last.
        """
        session, client, message = new("session"), new_identity(), Output("LOGIN_MESSAGE_MAX")
        with self._lock:
            call("login_admit", self._state, session, client, message, confirmation)
        return Session(session, identity_of(client), self._policy), message.take()


class Provider:
    """The side that clients log in to. It remembers their hellos, and answers each once.

    Args:
        key: The provider's secret key.
        policy: Says who is revoked, and must have the time.
        window: How many seconds a client's clock may be ahead of the provider's, or behind it.
        slots: How many logins may come in twice that time.
    """

    def __init__(self, key: Bytes, policy: Policy, *, window: int = 60, slots: int = 4096) -> None:
        _identity_in(allowed(key))
        self._key, self._policy, self._lock = bytes(key), policy, Lock()
        self._cache = new("login_cache")
        self._slots = ffi.new("struct ioe_login_slot[]", unsigned(slots, "slots", 16))
        call("login_cache_init", self._cache, self._slots, slots, unsigned(window, "the window"))

    def validate(self, hello: Bytes, *, ad: Bytes = b"") -> Attempt:
        """Checks a hello, and returns the attempt that holds its answer.

        Args:
            hello: What the client sent.
            ad: Associated data, which both sides must give alike.
        """
        state, answer = new("login"), Output("LOGIN_ANSWER_MAX_SIZE")
        arguments = (_context(self._policy), self._cache, answer, self._key, ad, hello)
        with self._lock:
            call("login_validate", state, *arguments)
        return Attempt(state, self._policy, answer.take())
