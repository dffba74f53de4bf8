# SPDX-License-Identifier: Apache-2.0
"""Handshakes, and the encrypted session in which each ends. Neither does any I/O."""

from threading import Lock
from typing import Any

from ioe._core import Bytes, Output, call, constant, new
from ioe._errors import Error
from ioe._identity import Identity, identity_of, new_identity


class Session:
    """Comes from a handshake or a login. Messages may be lost or come out of order."""

    def __init__(self, state: Any, peer: Identity, lent: object) -> None:
        self.peer = peer
        self._state, self._lent = state, lent
        # Two threads that sealed at once could share a nonce.
        self._lock = Lock()

    def seal(self, plaintext: Bytes, *, ad: Bytes = b"") -> bytes:
        message = Output(len(plaintext) + constant("SESSION_OVERHEAD"))
        with self._lock:
            call("session_seal", self._state, message, ad, plaintext)
        return message.take()

    def open(self, message: Bytes, *, ad: Bytes = b"") -> bytes:
        """Opens each message once."""
        plaintext = Output(len(message))
        with self._lock:
            call("session_open", self._state, plaintext, ad, message)
        return plaintext.take()


class Handshake:
    """Comes from connect() or listen() in `cls` or `idka`.

    Send output(), unless it is empty, at the start, after each receive() and after a silence,
    until `session` is set and the peer has been heard in it.
    """

    def __init__(self, start: str, *arguments: Any, lent: object) -> None:
        self.session: Session | None = None
        self._state, self._lent, self._lock = new("handshake"), lent, Lock()
        call(start, self._state, *arguments)

    def output(self) -> bytes:
        message = Output("HANDSHAKE_MESSAGE_MAX_SIZE")
        with self._lock:
            call("handshake_output", self._state, message)
        return message.take()

    def receive(self, message: Bytes) -> None:
        """A repeat is no error. A message that is refused changes nothing."""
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
