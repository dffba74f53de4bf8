# SPDX-License-Identifier: Apache-2.0
"""What the backend has for its devices. Each order needs a lasting or a fresh session."""

import json
import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from ioe import Error, Identity, RefusedError
from ioe._core import constant, lib
from ioe._files.records import HEADER_SIZE, Kind
from ioe._files.values import parse_id
from ioe._fleet import Event, Node
from ioe._gateway.downlink import Lane, Letter
from ioe._gateway.gateway import Gateway
from ioe._identity import new_identity

# A device drops its idlest session without a word, so an older one is not trusted to deliver.
FRESH_SECONDS = 120
UNSENT_MAX = 16


def _order_in(line: Any) -> tuple[str, bytes]:
    match line:
        case {"id": str(name), "text": str(text), **others} if not others:
            payload = text.encode()
        case {"id": str(name), "hex": str(digits), **others} if not others:
            payload = bytes.fromhex(digits)
        case _:
            raise ValueError('it is not an object with "id", and "text" or "hex"')
    if len(payload) >= constant("SESSION_PLAINTEXT_MAX"):
        raise ValueError("it is too long for a session")
    return parse_id(name), payload


class Orders:
    def __init__(
        self,
        gateway: Gateway,
        node: Node,
        address_of: Callable[[bytes], int | None],
        post: Callable[[Lane, Hashable, Letter], None],
    ) -> None:
        self._gateway, self._node, self._address_of, self._post = gateway, node, address_of, post
        # By address: who is in the session and when it was heard; who is awaited, and with what.
        self._heard: dict[int, tuple[bytes, float]] = {}
        self._unsent: dict[int, tuple[str, list[bytes]]] = {}
        # For the letter that the node is now sending.
        self.on_end: Callable[[bool], None] = lambda has_arrived: None

    def _tell_of(self, name: str, failure: str | None) -> None:
        event = {"event": "sent"} if failure is None else {"event": "unsent", "cause": failure}
        self._gateway.tell(event | {"id": name})

    def _tell_end(self, name: str, has_arrived: bool) -> None:
        self._tell_of(name, None if has_arrived else "the device did not answer")

    def _send(self, address: int, name: str, payload: bytes) -> None:
        self.on_end = partial(self._tell_end, name)
        try:
            self._node.call("send_private", address, payload)
        except Error as error:
            self._tell_of(name, str(error))

    def _connect(self, address: int, name: bytes) -> None:
        """Not to a device that logs in, nor without a cls key."""
        try:
            self._gateway.core.run("admit_classical", new_identity(Identity(name)))
            self._node.call("connect", address, name)
        except Error as error:
            if error.reason not in ("denied", "not_found"):
                raise
            cause = "it has no session, and a post-quantum device must begin its own"
            raise RefusedError("not_found", cause) from None

    def _say(self, name: str, payload: bytes) -> None:
        address = self._address_of(name.encode())
        if address is None:
            raise RefusedError("not_found", "the gateway has not heard from it")
        # An empty message only keeps a lasting session, and one that is refused needs a new one.
        if payload and (lasting := self._gateway.ledger.next_in_session(name.encode())):
            try:
                sealed = self._gateway.core.seal(*lasting, payload)
            except Error as error:
                if not isinstance(error, RefusedError) and error.reason != "denied":
                    raise
            else:
                letter = Letter.of(address, sealed, partial(self._tell_end, name))
                self._post(Lane.SESSIONS, sealed, replace(letter, follows=name.encode()))
                return
        peer, heard = self._heard.get(address, (b"", 0.0))
        is_fresh = peer == name.encode() and time.monotonic() - heard < FRESH_SECONDS
        if address not in self._unsent:
            if is_fresh:
                self._send(address, name, payload)
                return
            self._connect(address, name.encode())
        awaited, unsent = self._unsent.setdefault(address, (name, []))
        if awaited != name or len(unsent) == UNSENT_MAX:
            raise Error("busy", "too much is waiting for that address")
        unsent.append(payload)

    def say(self, name: str, payload: bytes) -> None:
        """It ends in the event "sent" or "unsent"."""
        self._gateway.core.device.set_uptime(time.monotonic())
        try:
            self._say(name, payload)
        except Error as error:
            self._tell_of(name, str(error))

    def take_line(self, line: bytes) -> None:
        try:
            order = _order_in(json.loads(line))
        except (ValueError, RecursionError) as error:
            self._gateway.tell({"event": "unsent", "cause": f"a line of input: {error}"})
        else:
            self.say(*order)

    def take_notice(self, name: bytes, notice: bytes) -> None:
        """Within a change to the ledger. Later orders then get a session of their own."""
        if notice[HEADER_SIZE] == lib.IOE_NOTICE_UNKNOWN_SESSION:
            query = "DELETE FROM sessions WHERE name = ? AND id = ?"
            if self._gateway.ledger.db.execute(query, (name, notice[HEADER_SIZE + 1 :])).rowcount:
                self._heard.pop(self._address_of(name) or 0, None)
                self._tell_of(name.decode(errors="replace"), "the device had ended its session")

    def follow(self, event: Event) -> None:
        if event.message[:1] == bytes([Kind.SEALED_MESSAGE]):
            self._heard.pop(event.source, None)
        elif event.type in ("session", "private") and event.identity:
            self._heard[event.source] = event.identity.name, time.monotonic()
        elif event.type == "connected":
            name, unsent = self._unsent.pop(event.source)
            for payload in unsent:
                if event.result:
                    self._tell_of(name, "the handshake did not end")
                else:
                    self._send(event.source, name, payload)
