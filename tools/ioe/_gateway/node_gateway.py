# SPDX-License-Identifier: Apache-2.0
"""The fleet core's node at a gateway, and all that goes down to devices, on whatever link."""

import time
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from hashlib import sha256

from ioe import Error
from ioe._core import constant, error_of, ffi, lib
from ioe._files import json_forms, records
from ioe._files.records import Kind
from ioe._fleet import Event, Node
from ioe._gateway import gateway_core
from ioe._gateway.downlink import Lane, Letter
from ioe._gateway.gateway import Gateway
from ioe._gateway.orders import Orders

TICK_SECONDS, UPKEEP_SECONDS = 0.2, 1


class NodeGateway(ABC):
    def __init__(self, gateway: Gateway) -> None:
        """Set the node's link and pace, and then call `_start`."""
        self.gateway, self._told, self._upkeep_at = gateway, (0, 0), 0.0
        self._node = Node(
            gateway.core.device,
            self._send,
            self._on_event,
            message_max=gateway_core.DATA_SIZE,
            peers=gateway_core.PEERS,
        )
        self._node.config.is_gateway = True
        # A bulletin must come through the news, which finds its lists.
        self._node.keys.issuer = 0
        # Those in a lasting session who have been told of this epoch.
        self._up_to_date: set[bytes] = set()
        # Those who have sent a query or a reading in the post-quantum form.
        self._post_quantum: set[bytes] = set()
        # With no measure of load, the oldest unfinished handshake always gives way.
        self._node.pace.patience = 0
        self.orders = Orders(gateway, self._node, self.address_of, self.post)

    def _start(self) -> None:
        self._node.start()
        self.gateway.core.attach(self._node.state)

    @abstractmethod
    def _send(self, to: int, lane: int, message: bytes) -> int:
        """The `send` of the node's link."""

    @abstractmethod
    def post(self, lane: Lane, topic: Hashable, letter: Letter) -> None:
        """It takes the place of one that waits with the same topic."""

    @abstractmethod
    def _is_own(self, address: int) -> bool:
        """The state may have served another link."""

    @abstractmethod
    def _origin(self, address: int) -> json_forms.Json:
        """For an event."""

    def address_of(self, name: bytes) -> int | None:
        address = self.gateway.ledger.address_of(name)
        return address if address is not None and self._is_own(address) else None

    def _on_event(self, event: Event) -> None:
        edition = self.gateway.news.edition
        who = json_forms.of_identity(event.identity and edition.with_rights(event.identity))
        self.orders.follow(event)
        if event.type == "session_ended":
            self.gateway.tell({"event": event.type, **who, "reason": error_of(event.result).reason})
        elif event.type == "warning":
            cause = f"{event.payload.decode()}: {error_of(event.result)}"
            self.gateway.tell({"event": "unsent", "cause": cause})
        elif event.type == "session" and event.identity:
            self.gateway.tell({"event": event.type, **who})
            self._up_to_date.add(event.identity.name)
        elif event.type == "private" and event.identity:
            receipt = {"receipt": sha256(event.message).hexdigest()[:32]}
            self.gateway.post(
                {"type": event.type, **who, **json_forms.of_payload(event.payload), **receipt}
            )
            # A sealed reading shows no epoch, and a sleeper's clock stands still.
            name = event.identity.name
            if event.message[0] == Kind.SEALED_MESSAGE and name not in self._up_to_date:
                self._up_to_date.add(name)
                self._post_announcement(event.source)

    def _post_announcement(self, address: int) -> None:
        form = constant("ADDRESSED") + self._node.link.address
        letter = Letter(address, lambda: self.gateway.core.announcement(form))
        self.post(Lane.PARCELS, (address, Kind.ADDRESSED_ANNOUNCEMENT), letter)

    def _post_parcel(self, name: bytes) -> None:
        gateway = self.gateway

        def on_end(has_arrived: bool) -> None:
            if has_arrived:
                gateway.requests.forget(name)
                gateway.tell({"event": "renewal_sent", "id": name.decode(errors="replace")})

        if name in gateway.parcels and (address := self.address_of(name)) is not None:
            self.post(Lane.PARCELS, name, Letter(address, lambda: gateway.parcel_for(name), on_end))

    def _post_commands(self, name: bytes) -> None:
        gateway = self.gateway
        if (address := self.address_of(name)) is None:
            return
        is_long = name in self._post_quantum or not gateway.core.has_classical_form
        # A device judges an expiry by its clock, which stands still in a deep sleep. A post-quantum
        # one that hears a classical announcement asks for its own form, and so shows what it is.
        self._post_announcement(address)
        for each in gateway.commands.waiting_for(name, gateway.news.proof_for, is_long):
            self.post(Lane.PARCELS, (address, each), Letter.of(address, each))

    def _note_form(self, address: int, message: bytes) -> None:
        is_query = message[0] == Kind.QUERY and message[2] == lib.IOE_FORM_POST_QUANTUM
        if is_query or (message[0] in records.SIGNED_READINGS and records.is_post_quantum(message)):
            for name in set(self.gateway.ledger.names_at(address)) - self._post_quantum:
                self._post_quantum.add(name)
                self.gateway.commands.hasten(name)

    def tick(self) -> None:
        """Call it at least every TICK_SECONDS."""
        if time.monotonic() >= self._upkeep_at:
            self._upkeep_at = time.monotonic() + UPKEEP_SECONDS
            self.keep_up()

    def keep_up(self) -> None:
        gateway = self.gateway
        for name in gateway.keep_up():
            self._post_parcel(name)
        if (news := (gateway.core.bulletin_number, gateway.epoch)) != self._told:
            self._told = news
            self._up_to_date.clear()
            self._node.call("announce")
        self._node.keys.earlier_idka_server = gateway.core.earlier_idka_server
        self._node.poll()
        self.post_due_commands()

    def post_due_commands(self) -> None:
        for name in self.gateway.commands.due_names():
            self._post_commands(name)

    def _hear(self, address: int, message: bytes) -> Error | None:
        gateway = self.gateway
        try:
            if message[0] == Kind.NOTICE and len(message) == ffi.sizeof("struct ioe_notice"):
                for name in gateway.ledger.names_at(address):
                    gateway.commands.take_notice(name, message)
                    self.orders.take_notice(name, message)
            else:
                self._node.call("receive", (address, False), message)
        except Error as error:
            gateway.refuse(self._origin(address), error, message)
            return error
        return None

    def hear(self, batch: Sequence[tuple[int, bytes]]) -> list[Error | None]:
        """Devices' messages, none empty, by address. What it accepts is safe when it returns."""
        gateway = self.gateway
        gateway.core.device.set_uptime(time.monotonic())
        refusals: list[Error | None] = []
        with gateway.ledger.taking():
            for start in range(0, len(batch), gateway_core.BATCH):
                part = batch[start : start + gateway_core.BATCH]
                with gateway.core.foreseeing(self._node, part):
                    refusals += [self._hear(address, message) for address, message in part]
        gateway.ledger.deliver(gateway.write)
        for (address, message), refusal in zip(batch, refusals, strict=True):
            if refusal is None and gateway.core.has_both_forms:
                self._note_form(address, message)
            if refusal is None and message[0] in records.RENEWAL_REQUESTS:
                asker = records.identity_in(message)
                gateway.tell({"event": "renewal_request", **json_forms.of_identity(asker)})
                self._post_parcel(asker.name)
            if refusal is None and message[0] != Kind.NOTICE and gateway.commands.has_any:
                for name in filter(gateway.commands.is_due, gateway.ledger.names_at(address)):
                    self._post_commands(name)
        return refusals
