# SPDX-License-Identifier: Apache-2.0
"""A relay on an MQTT broker. It acknowledges a message only once its line has been handed on."""

import re
import ssl
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from threading import Event
from typing import Any, NoReturn
from urllib.parse import unquote, urlsplit

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode

from ioe import MalformedError
from ioe._files.failures import BadInput, DeviceFailure
from ioe._files.json_forms import Json
from ioe._gateway.gateway_core import BATCH
from ioe._gateway.line_stream import Lines
from ioe._gateway.mqtt_formats import Plain
from ioe._gateway.node_gateway import TICK_SECONDS
from ioe._gateway.peers import ADDRESS_MAX
from ioe._gateway.relay import Frames, Relay

PORTS = {"mqtt": 1883, "mqtts": 8883}
CONNECT_SECONDS, RETRY_SECONDS_MAX = 30, 10


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    has_tls: bool
    user: str | None
    root: str | None


def parse_address(url: str) -> Address:
    """No message repeats it, since it may hold a password."""
    parts = urlsplit(url.strip())
    if parts.password is not None:
        raise ValueError("other users could read that password; put it in IOE_MQTT_PASSWORD")
    root = unquote(parts.path).strip("/")
    if parts.scheme not in PORTS or not parts.hostname or re.search("[#?\0]", url + root):
        raise ValueError("it is not like mqtts://user@broker.example:8883/topic")
    user = parts.username and unquote(parts.username)
    port = parts.port or PORTS[parts.scheme]
    return Address(parts.hostname, port, parts.scheme == "mqtts", user, root or None)


def parse_topic(topic: str) -> str:
    if not topic or re.search("[#+\0]", topic) or len(topic.encode()) > 65535:
        raise ValueError("a topic to publish on is not empty, and has no + or #")
    return topic


def tls_context(authorities: Path | None, certificate: Path | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=authorities)
        if certificate is not None:
            context.load_cert_chain(certificate, password="")
    except OSError as error:
        fix = "--mqtt-ca takes PEM certificates, and --mqtt-cert one with its unencrypted key."
        raise BadInput(f"cannot load a certificate: {error.strerror}", fix) from None
    return context


class Broker:
    """The client has a thread of its own, whose callbacks only note what has happened."""

    def __init__(
        self,
        address: Address,
        form: Plain,
        identity: bytes,
        password: str | None,
        tls: ssl.SSLContext | None,
    ) -> None:
        """`identity` names its session, in which the broker keeps messages while it is away."""
        self._address, self._form = address, form
        name = "ioe" + sha256(identity + form.subscription.encode()).hexdigest()[:20]
        self._client = client = Client(CallbackAPIVersion.VERSION2, name, False, manual_ack=True)
        if address.user is not None:
            client.username_pw_set(address.user, password)
        if tls is not None:
            client.tls_set_context(tls)
        client.reconnect_delay_set(1, RETRY_SECONDS_MAX)
        client.max_inflight_messages_set(BATCH)
        client.on_connect, client.on_subscribe = self._on_connect, self._on_subscribe
        client.on_disconnect, client.on_message = self._on_disconnect, self._on_message
        # An acknowledgement in a later connection could be taken for that of another message.
        self._connection = 0
        self._arrived, self._events = deque[tuple[int, MQTTMessage]](), deque[Json]()
        self._has_news = Event()
        self.tell: Callable[[Json], None] = lambda event: None

    def _note(self, event: str, **about: str) -> None:
        self._events.append({"event": event, **about})
        self._has_news.set()

    def _on_connect(self, client: Client, _: Any, flags: Any, reason: Any, properties: Any) -> None:
        if reason.is_failure:
            self._note("broker_refused", cause=str(reason))
        else:
            client.subscribe(self._form.subscription, self._form.qos)

    def _on_subscribe(self, _: Client, data: Any, number: int, reasons: Any, more: Any) -> None:
        if reasons[0].is_failure:
            self._note("broker_refused", cause=f"no subscription to {self._form.subscription}")
        else:
            self._note("broker", topic=self._form.subscription)

    def _on_disconnect(self, _: Client, data: Any, flags: Any, reason: Any, more: Any) -> None:
        self._connection += 1
        self._note("broker_lost", cause=str(reason))

    def _on_message(self, _: Client, data: Any, message: MQTTMessage) -> None:
        self._arrived.append((self._connection, message))
        self._has_news.set()

    def connect(self) -> None:
        """A broker that cannot be used at the start is a mistake. Later it is waited for."""
        host, port = self._address.host, self._address.port
        try:
            self._client.connect(host, port)
            self._client.loop_start()
            deadline = time.monotonic() + CONNECT_SECONDS
            while not self._events and time.monotonic() < deadline:
                time.sleep(0.01)
            first = self._events[0] if self._events else {"cause": "no answer"}
        except (OSError, UnicodeError) as error:
            first = {"cause": getattr(error, "strerror", None) or str(error)}
        if "cause" in first:
            raise DeviceFailure(
                f"cannot use the broker on port {port} of {host}: {first['cause']}",
                "Check --mqtt, --mqtt-ca and IOE_MQTT_PASSWORD, and that the broker is running.",
            )

    def close(self) -> None:
        self._client.disconnect()

    def _tell_events(self) -> None:
        while self._events:
            self.tell(self._events.popleft())

    def publish(self, topic: str, lines: str) -> None:
        """Returns once the broker has them all, however long it is away."""
        sent = [self._client.publish(topic, line, qos=1) for line in lines.splitlines()]
        for each in sent:
            # One that was published with no connection stays queued, but keeps its error.
            each.rc = MQTTErrorCode.MQTT_ERR_SUCCESS
            while not each.is_published():
                each.wait_for_publish(TICK_SECONDS)
                self._tell_events()

    def _uplinks_in(self, messages: list[MQTTMessage], relay: Relay) -> Frames:
        uplinks = []
        for message in messages:
            peer = message.topic.removesuffix(self._form.up)
            if len(peer.encode()) > ADDRESS_MAX:
                too_long = MalformedError("length", f"its topic has over {ADDRESS_MAX} bytes")
                relay.hub.gateway.refuse({"address": peer[:ADDRESS_MAX]}, too_long)
                continue
            try:
                uplinks.append((peer, self._form.frame_in(bytes(message.payload))))
            except (ValueError, RecursionError) as error:
                relay.hub.gateway.refuse({"address": peer}, MalformedError("encoding", str(error)))
        return [(peer, frame) for peer, frame in uplinks if frame]

    def serve(self, relay: Relay, orders: Lines) -> NoReturn:
        while True:
            self._has_news.clear()
            relay.hub.tick()
            self._tell_events()
            for line in orders.waiting():
                relay.hub.orders.take_line(line)
            batch = [self._arrived.popleft() for _ in range(min(BATCH, len(self._arrived)))]
            for peer, frame in relay.exchange(self._uplinks_in([each for _, each in batch], relay)):
                self._client.publish(
                    peer + self._form.down, self._form.wrapped(peer, frame), self._form.qos
                )
            for connection, message in batch:
                if connection == self._connection:
                    self._client.ack(message.mid, message.qos)
            if not self._arrived:
                self._has_news.wait(TICK_SECONDS)
