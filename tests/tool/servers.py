# SPDX-License-Identifier: Apache-2.0
"""`ioe gateway` and Mosquitto as processes on loopback, and a device's end of each link."""

import base64
import getpass
import json
import secrets
import socket
import subprocess
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Thread

from aiocoap import CON, POST, Message
from aiocoap.numbers import OptionNumber
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tool.cli import spawn

PATIENCE_SECONDS, QUIET_SECONDS = 90, 0.1


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(is_done, action=lambda: time.sleep(0.05)):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := is_done()):
        assert time.monotonic() < deadline
        action()
    return found


class Queues:
    def __init__(self):
        self.queues = defaultdict(Queue)

    def receive(self, address):
        with suppress(Empty):
            return self.queues[address].get(timeout=QUIET_SECONDS)
        return None


class Running(Queues):
    """It is also the link of lines."""

    def __init__(self, *options, bundle="bundle", state="state"):
        super().__init__()
        self.options = ("--bundle", bundle, "--state", state, "--inbox", "inbox", *options)
        self.lines, self.events = [], []
        self.start()

    def start(self):
        self.events.clear()
        self.process = spawn("gateway", "--json", *self.options)
        pipes = (self.process.stdout, self.lines), (self.process.stderr, self.events)
        self.readers = [Thread(target=self._read, args=each) for each in pipes]
        for each in self.readers:
            each.start()
        until(lambda: self.told("listening" if "--coap" in self.options else "epoch"))

    def _read(self, pipe, found):
        # A kill may tear the last.
        for line in filter(lambda line: line.endswith("\n"), pipe):
            if (value := json.loads(line)).get("type") == "downlink":
                self.queues[value["to"]].put(bytes.fromhex(value["hex"]))
            else:
                found.append(value)

    def kill(self):
        self.process.kill()
        for each in self.readers:
            each.join()
        self.process.communicate()

    def told(self, event):
        assert self.process.poll() is None, self.events
        return [each for each in self.events if each.get("event") == event]

    def has(self, **wanted):
        return [each for each in self.lines if wanted.items() <= each.items()]

    def type(self, line):
        print(
            line if isinstance(line, str) else json.dumps(line), file=self.process.stdin, flush=True
        )

    def send(self, address, frame):
        self.type({"from": address, "hex": frame.hex()})


class Mosquitto:
    def __init__(self, *settings):
        self.port = free_port()
        lines = [f"user {getpass.getuser()}", f"listener {self.port} 127.0.0.1", "persistence true"]
        lines += ["max_queued_messages 0", "max_inflight_messages 256", "set_tcp_nodelay true"]
        Path("broker.conf").write_text("\n".join([*lines, *(settings or ["allow_anonymous true"])]))
        self.start()

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def start(self):
        command = ["/usr/sbin/mosquitto", "-c", "broker.conf"]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        until(self._is_listening)

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def client(self, name, topic=None, take=None):
        made = Client(CallbackAPIVersion.VERSION2, name, clean_session=False)
        made.reconnect_delay_set(1, 1)
        made.on_message = lambda _, data, message: take(message)
        made.on_subscribe = lambda *_: subscribed.append(True)
        subscribed = []
        made.connect("127.0.0.1", self.port)
        made.loop_start()
        if topic:
            made.subscribe(topic, qos=1)
            until(lambda: subscribed)
        return made


class OverMqtt(Queues):
    """The network server's part, with the members that its documentation shows."""

    def __init__(self, broker, form):
        super().__init__()
        self.form, self.topics = form, {}
        self.client = broker.client("network", "#", self._take)

    def _take(self, message):
        for address, (_, down) in list(self.topics.items()):
            if message.topic == down:
                self.queues[address].put(self._frame_in(address, message.payload))

    def _frame_in(self, address, payload):
        if self.form == "plain":
            return payload
        if self.form == "tts":
            (item,) = json.loads(payload)["downlinks"]
            data = item.pop("frm_payload")
            assert item == {"f_port": 1, "priority": "NORMAL"}
        else:
            data = (item := json.loads(payload)).pop("data")
            assert item == {
                "devEui": address.encode().hex().zfill(16),
                "confirmed": False,
                "fPort": 1,
            }
        return base64.b64decode(data)

    def send(self, address, frame, port=1):
        data, eui = base64.b64encode(frame).decode(), address.encode().hex().zfill(16)
        if self.form == "plain":
            topics, payload = (f"ioe/{address}/up", f"ioe/{address}/down"), frame
        elif self.form == "tts":
            topics = [f"v3/farm@ttn/devices/{address}/{end}" for end in ("up", "down/push")]
            uplink = {"f_port": port, "f_cnt": 1, "frm_payload": data, "rx_metadata": []}
            payload = json.dumps(
                {"end_device_ids": {"device_id": address}, "uplink_message": uplink}
            )
        else:
            topics = [f"application/17/device/{eui}/{end}" for end in ("event/up", "command/down")]
            payload = json.dumps(
                {"deviceInfo": {"devEui": eui}, "dr": 0, "fPort": port, "data": data}
            )
        self.topics[address] = topics
        self.client.publish(topics[0], payload, qos=1)


class OverCoap:
    """Each request comes from a new port, as through a NAT."""

    def __init__(self, port):
        self.port, self.mailboxes = port, defaultdict(lambda: secrets.token_hex(8))
        self.echo, self.got = None, {}

    def ask(self, payload=b"", code=POST, source="127.0.0.1", **options):
        """The response, and by how many bytes it is longer than the request."""
        request = Message(code=code, payload=payload, **{"uri_path": ["ioe"]} | options)
        request.mtype, request.mid = CON, secrets.randbits(16)
        with socket.socket(type=socket.SOCK_DGRAM) as link:
            link.bind((source, 0))
            link.settimeout(PATIENCE_SECONDS)
            link.sendto(sent := request.encode(), ("127.0.0.1", self.port))
            received = link.recv(2048)
        return Message.decode(received), len(received) - len(sent)

    def _post(self, address, payload):
        query = [f"m={self.mailboxes[address]}", *self.got.pop(address, [])]
        response, _ = self.ask(payload, uri_query=query, echo=self.echo)
        self.echo = response.opt.echo or self.echo
        return response

    def send(self, address, frame):
        self._post(address, frame)

    def receive(self, address):
        if (response := self._post(address, b"")).opt.echo:
            response = self._post(address, b"")
        if not response.opt.get_option(OptionNumber.ETAG):
            time.sleep(QUIET_SECONDS)
            return None
        self.got[address] = [f"got={response.opt.etag.hex()}"]
        return response.payload
