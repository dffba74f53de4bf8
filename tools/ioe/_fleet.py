# SPDX-License-Identifier: Apache-2.0
"""The firmware's own key store and node, in this process."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ioe._core import NULL, RNG, Bytes, Output, constant, error_of, ffi, lib, pointer_to
from ioe._identity import Identity, identity_of
from ioe._policy import Policy

PENDING, TO_ALL, TO_GATEWAY = map(constant, ("PENDING", "TO_ALL", "TO_GATEWAY"))


def bytes_in(span: Any) -> bytes:
    """From a struct ioe_bytes."""
    return bytes(ffi.buffer(span.data, span.len)) if span.len else b""


class HeldPolicy(Policy):
    def __init__(self, state: Any) -> None:
        self._state = state


class Device:
    """Its options are those of a struct ioe_host_options."""

    def __init__(self, library: Any = lib, **options: Any) -> None:
        self.lib, self._raised = library, list[BaseException]()
        host = library.ioe_host_create(ffi.new("struct ioe_host_options *", {"rng": RNG} | options))
        if host == NULL:
            raise MemoryError
        self.host = ffi.gc(host, library.ioe_host_destroy)
        self.service = library.ioe_host_service(host)
        self.policy = HeldPolicy(library.ioe_host_policy(host))

    def callback(self, struct: str, member: str, function: Callable[..., int | None]) -> Any:
        """Whatever it raises fails the C call, and is raised from `run`. Keep the result."""
        (kind,) = (
            each.type for name, each in ffi.typeof(f"struct {struct}").fields if name == member
        )

        def guarded(*arguments: Any) -> int | None:
            try:
                return function(*arguments)
            except BaseException as error:
                self._raised.append(error)
                return None if kind.result.kind == "void" else constant("ERR_STORAGE")

        return ffi.callback(kind, guarded)

    def run(self, name: str, *arguments: Any) -> int:
        """Calls ioe_<name>. Bytes stand for a struct ioe_bytes, and Outputs for two arguments."""
        flat: list[Any] = []
        for each in arguments:
            if isinstance(each, Output):
                flat += each.arguments
            else:
                flat.append((pointer_to(each), len(each)) if isinstance(each, Bytes) else each)
        result: int = getattr(self.lib, f"ioe_{name}")(*flat) or 0
        if self._raised:
            raised = self._raised[0]
            self._raised.clear()
            raise raised
        if result < 0:
            raise error_of(result)
        return result

    def call(self, operation: str, *arguments: Any) -> None:
        self.run(f"service_{operation}", self.service, *arguments)

    def set_uptime(self, seconds: float) -> None:
        self.lib.ioe_host_set_uptime(self.host, int(1000 * seconds))


@dataclass(frozen=True)
class Event:
    # As in enum ioe_event_type, in lower case and without IOE_EVENT_.
    type: str
    result: int
    source: int
    identity: Identity | None
    payload: bytes
    message: bytes


class Node:
    """`send` gets the address, the lane and the message, and returns 0 or PENDING.

    `link`, `keys`, `pace` and `config` are the C structs. Set them before `start`.
    """

    def __init__(
        self,
        device: Device,
        send: Callable[[int, int, bytes], int],
        handler: Callable[[Event], None],
        *,
        message_max: int,
        peers: int,
        pool: int = 0,
    ) -> None:
        def on_letter(_: Any, letter: Any) -> int:
            return send(letter.to, letter.lane, bytes_in(letter.message))

        def on_event(event: Any, _: Any) -> None:
            name = ffi.string(ffi.cast("enum ioe_event_type", event.type))
            who = identity_of(event.identity) if event.identity else None
            kind = name.removeprefix("IOE_EVENT_").lower()
            payload, message = bytes_in(event.payload), bytes_in(event.message)
            handler(Event(kind, event.result, event.source, who, payload, message))

        self.device, self.state = device, ffi.new("struct ioe_node *", [message_max, peers, pool])
        self._kept = [
            ffi.new("uint64_t[]", device.lib.ioe_host_node_words(self.state)),
            device.callback("ioe_link", "send", on_letter),
            device.callback("ioe_node_config", "handler", on_event),
        ]
        self.link = ffi.new("struct ioe_link *")
        self.keys = ffi.new("struct ioe_node_keys *", lib.ioe_node_standard_keys)
        self.pace = ffi.new("struct ioe_node_pace *", lib.ioe_node_standard_pace)
        parts = {"service": device.service, "link": self.link, "keys": self.keys, "pace": self.pace}
        self.config = ffi.new("struct ioe_node_config *", parts)
        self.state.memory, self.link.send, self.config.handler = self._kept

    def start(self, gateway_name: bytes = b"") -> None:
        self._kept.append(name := pointer_to(gateway_name))
        self.config.gateway_name = name, len(gateway_name)
        self.call("start", self.config)

    def call(self, name: str, *arguments: Any) -> int:
        return self.device.run(f"node_{name}", self.state, *arguments)

    def poll(self) -> int:
        """Does all that is due, and returns the milliseconds until more is."""
        while not (wait := self.call("poll")):
            pass
        return wait
