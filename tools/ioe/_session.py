# SPDX-License-Identifier: Apache-2.0
"""Handshakes, and the encrypted session in which each ends. Neither does any I/O."""

from threading import Lock
from typing import Any

from ioe._core import Bytes, Output, call, constant, new
from ioe._errors import Error
from ioe._identity import Identity, identity_of, new_identity


class Session:
    """An encrypted channel, which comes from a handshake or a login.

    Its `peer` is the identity at the other end. Messages may be lost or come out of order.
    """

    def __init__(self, state: Any, peer: Identity, lent: object) -> None:
        self.peer = peer
        self._state, self._lent = state, lent
        # Two threads that sealed at once could share a nonce.
        self._lock = Lock()

    def seal(self, plaintext: Bytes, *, ad: Bytes = b"") -> bytes:
        """Encrypts a message, and returns the bytes to send.

        Args:
            plaintext: What to send: at most 16,384 bytes.
            ad: Associated data, which both sides must give alike.
        """
        message = Output(len(plaintext) + constant("SESSION_OVERHEAD"))
        with self._lock:
            call("session_seal", self._state, message, ad, plaintext)
        return message.take()

    def open(self, message: Bytes, *, ad: Bytes = b"") -> bytes:
        """Decrypts a message, and returns its plaintext. Each message opens only once.

        Args:
            message: What arrived.
            ad: Associated data, which both sides must give alike.
        """
        plaintext = Output(len(message))
        with self._lock:
            call("session_open", self._state, plaintext, ad, message)
        return plaintext.take()


class Handshake:
    """One side of a key exchange, which comes from `connect()` or `listen()` in `cls` or `idka`.

    Send `output()`, unless it is empty, at the start, after each `receive()` and after a silence,
    until `session` is set and the peer has been heard in it.
    """

    def __init__(self, start: str, *arguments: Any, lent: object) -> None:
        self.session: Session | None = None
        self._state, self._lent, self._lock = new("handshake"), lent, Lock()
        call(start, self._state, *arguments)

    def output(self) -> bytes:
        """Returns the message to send, which is empty if there is none."""
        message = Output("HANDSHAKE_MESSAGE_MAX_SIZE")
        with self._lock:
            call("handshake_output", self._state, message)
        return message.take()

    def receive(self, message: Bytes) -> None:
        """Takes a message from the other side, and sets `session` once the peer is authenticated.

        A repeat is no error. A message that is refused changes nothing.

        Args:
            message: What arrived.
        """
        session, peer = new("session"), new_identity()
        with self._lock:
            try:
                call("handshake_receive", self._state, message)
            except Error as error:
                if error.reason != "repeated":
                    raise
            try:
                call("handshake_finish", self._state, session, peer)
            except Error as error:
                if error.reason != "state":
                    raise
            else:
                self.session = Session(session, identity_of(peer), self._lent)
