# SPDX-License-Identifier: Apache-2.0
"""A gateway's handshakes and sessions with the devices of a mesh, by their addresses."""

import secrets
import time
from dataclasses import dataclass, field

from ioe import Error, Handshake, MalformedError, RefusedError, Session, cls, idka
from ioe._tool import records, shapes
from ioe._tool.downlink import Downlink, Lane, Letter
from ioe._tool.gateway import Gateway
from ioe._tool.records import Kind
from ioe._tool.trust import by_any_key

FIRST = (Kind.CLS_HANDSHAKE_1, Kind.IDKA_HANDSHAKE_1)
ANSWERS = (Kind.CLS_HANDSHAKE_2,)
LAST = (Kind.CLS_HANDSHAKE_3, Kind.IDKA_HANDSHAKE_3)
PRIVATE = b"\0"
# A device drops its idlest session without a word, so an older one is not trusted to deliver.
FRESH_SECONDS = 120
HANDSHAKE_SECONDS = 300
HANDSHAKES_MAX = 4096
UNSENT_MAX = 16


@dataclass
class Attempt:
    handshake: Handshake
    # Its own, since it may have to try each authority.
    verifier: cls.Verifier
    since: float = field(default_factory=time.monotonic)
    # What the backend has for the device, if this side began.
    name: str = ""
    unsent: list[bytes] = field(default_factory=list)


class Conversations:
    def __init__(self, gateway: Gateway, downlink: Downlink) -> None:
        self._gateway, self._downlink, self._trust = gateway, downlink, gateway.trust
        self._answering: dict[int, Attempt] = {}
        self._connecting: dict[int, Attempt] = {}
        self._sessions: dict[int, tuple[Session, float]] = {}

    def _send(self, address: int, message: bytes, name: str | None = None) -> None:
        def on_end(has_arrived: bool) -> None:
            if name is not None:
                self._tell_of(name, None if has_arrived else "the device did not answer")

        self._downlink.post(Lane.SESSIONS, message, Letter(address, lambda: message, on_end))

    def _tell_of(self, name: str, failure: str | None) -> None:
        event = {"event": "sent"} if failure is None else {"event": "unsent", "cause": failure}
        self._gateway.tell(event | {"id": name})

    def _new_verifier(self) -> cls.Verifier:
        return cls.Verifier(self._trust.authorities[0], self._trust.policy)

    def _listen(self, first: bytes) -> Attempt:
        verifier = self._new_verifier()
        if first[0] == Kind.CLS_HANDSHAKE_1:
            return Attempt(cls.listen(self._gateway.signer, verifier), verifier)
        if (key := records.first(self._trust.records, Kind.IDKA_SERVER_KEY)) is None:
            raise MalformedError("unsupported", "this gateway has no idka key")
        return Attempt(idka.listen(key, self._trust.policy), verifier)

    def _step(self, attempt: Attempt, address: int, message: bytes) -> Session | None:
        def receive_under(authority: bytes) -> None:
            attempt.verifier._load(authority)
            attempt.handshake.receive(message)

        by_any_key(self._trust.authorities, receive_under)
        if output := attempt.handshake.output():
            self._send(address, output)
        return attempt.handshake.session

    def _open_session(self, address: int, session: Session) -> None:
        name = session.peer.name
        self._sessions = {a: s for a, s in self._sessions.items() if s[0].peer.name != name}
        self._sessions[address] = session, time.monotonic()
        self._gateway.ledger.note_address(session.peer, address)
        self._gateway.tell({"event": "session", **shapes.of_identity(session.peer)})

    def _shake(self, address: int, message: bytes) -> None:
        attempts = self._connecting if message[0] in ANSWERS else self._answering
        attempt = self._listen(message) if message[0] in FIRST else attempts.get(address)
        if attempt is None:
            raise RefusedError("state", "no handshake is waiting for it")
        session = self._step(attempt, address, message)
        attempts.pop(address, None)
        if session is None:
            attempts[address] = attempt
            if len(attempts) > HANDSHAKES_MAX:
                del attempts[next(iter(attempts))]
            return
        self._open_session(address, session)
        for payload in attempt.unsent:
            self._send(address, session.seal(PRIVATE + payload), attempt.name)

    def _hear(self, address: int, message: bytes) -> None:
        if address not in self._sessions:
            raise RefusedError("not_found", "there is no session with that address")
        session, _ = self._sessions[address]
        plaintext = session.open(message)
        if not plaintext.startswith(PRIVATE):
            raise MalformedError("type", "a gateway is no forwarder")
        self._sessions[address] = session, time.monotonic()
        line = shapes.of_identity(session.peer) | shapes.of_payload(plaintext[1:])
        self._gateway.publish({"type": "private", **line, "receipt": secrets.token_hex(16)})

    def take(self, address: int, message: bytes) -> None:
        (self._hear if message[0] == Kind.SESSION_MESSAGE else self._shake)(address, message)

    def _say(self, name: str, payload: bytes) -> None:
        address = self._gateway.ledger.address_of(name.encode())
        if address is None:
            raise RefusedError("not_found", "the gateway has not heard from it")
        session, heard = self._sessions.get(address, (None, 0.0))
        is_fresh = time.monotonic() - heard < FRESH_SECONDS
        if session is not None and session.peer.name == name.encode() and is_fresh:
            self._send(address, session.seal(PRIVATE + payload), name)
            return
        attempt = self._connecting.get(address)
        if attempt is None:
            verifier = self._new_verifier()
            handshake = cls.connect(self._gateway.signer, verifier, name.encode())
            attempt = self._connecting[address] = Attempt(handshake, verifier, name=name)
            self._send(address, handshake.output())
        if attempt.name != name or len(attempt.unsent) == UNSENT_MAX:
            raise Error("busy", "too much is waiting for that address")
        attempt.unsent.append(payload)

    def say(self, name: str, payload: bytes) -> None:
        """It ends in the event "sent" or "unsent"."""
        try:
            self._say(name, payload)
        except Error as error:
            self._tell_of(name, str(error))

    def sweep(self) -> None:
        """Ends the handshakes that have stalled, and the sessions that the policy refuses."""
        for attempts in (self._answering, self._connecting):
            for address, attempt in list(attempts.items()):
                if time.monotonic() - attempt.since > HANDSHAKE_SECONDS:
                    for _ in attempts.pop(address).unsent:
                        self._tell_of(attempt.name, "the handshake did not end")
        for address, (session, _) in list(self._sessions.items()):
            try:
                self._trust.policy.check(session.peer)
            except Error as error:
                del self._sessions[address]
                who = shapes.of_identity(session.peer)
                self._gateway.tell({"event": "session_ended", **who, "reason": error.reason})
