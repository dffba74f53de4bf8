# SPDX-License-Identifier: Apache-2.0
"""`ioe gateway`, through each of its links, with no socket. It keeps its state between inputs."""

import asyncio
import json
from base64 import b64encode
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from aiocoap import CON, POST, Message
from aiocoap.error import UnparsableMessage
from paho.mqtt.client import MQTTMessage

from fuzz import core, life
from fuzz.reader import BOTH, GAP, LENIENT, Reader
from ioe._files import records
from ioe._files.failures import BadInput
from ioe._files.records import Kind
from ioe._fleet import TO_GATEWAY
from ioe._gateway import bridge, coap, line_stream, mqtt, replaced_gateway
from ioe._gateway.gateway_core import GatewayCore
from ioe._gateway.mqtt_formats import FORMATS
from ioe._gateway.relay import FrameRelay
from support.nodes import GATEWAY_NAME
from tool.star import Star

PORT, FRAME_SIZE = 7, 51


def uplinks_of(star):
    """Some have reached the gateway, and the last of each node have not."""
    sent = []
    for name in ("pump", "valve"):
        remote = star.remote(name, message_max=8960)
        for _ in range(2):
            remote.does("disconnect", TO_GATEWAY)
            remote.signs(), remote.seals(), remote.seals()
        remote.does("connect", TO_GATEWAY, GATEWAY_NAME)
        remote.does("send_private", TO_GATEWAY, b"21.5")
        sent += [*remote.sent, remote.reading(), remote.report(), remote.request(True)]
        sent.append(remote.connect("cls"))
    assert {"reading", "private"} <= {each["type"] for each in star.lines}
    return list({(each[:3], len(each) // 64): each for each in sent}.values())


class Links:
    def __init__(self, story, star):
        self.star, self.station = star, story.operator.stations[0]
        self.frames, self.mailboxes = FrameRelay(star.hub, FRAME_SIZE), coap.Mailboxes(star.hub)
        self.station.on_line, self.runner = lambda *_: None, asyncio.Runner()

    def message(self, data):
        self.star.relay.exchange([("pump", data)])

    def batch(self, data):
        self.star.hub.gateway.take(
            [({}, each) for each in (data, data[: len(data) // 2], data) if each]
        )

    def lines(self, data):
        line_stream._take(self.star.relay, data.split(b"\n"), 1)

    def framed(self, data):
        for frame in filter(None, data.split(GAP)):
            self.frames.exchange([("valve", frame)])

    def broker(self, name, data):
        form = FORMATS[name](None, PORT)
        message = MQTTMessage(topic=f"any/device{form.up}".encode())
        message.payload = data
        uplinks = mqtt.Broker._uplinks_in(SimpleNamespace(_form=form), [message], self.frames)
        for peer, frame in self.frames.exchange(uplinks):
            form.wrapped(peer, frame)

    async def _serve(self, request):
        await self.mailboxes.needs_blockwise_assembly(request)
        rendering = asyncio.ensure_future(self.mailboxes.render(request))
        await asyncio.sleep(0)
        self.mailboxes.take_arrivals()
        await rendering

    def coap(self, data):
        remote = SimpleNamespace(sockaddr=("host", 1), hostinfo="host:1")
        # aiocoap drops the datagram, before any of our code sees it.
        try:
            request = Message.decode(data, remote)
        except (UnparsableMessage, UnicodeError):
            return
        with suppress(coap.Refusal):
            self.runner.run(self._serve(request))

    def packet(self, data):
        head, mesh = data[:4].ljust(4), self.station.mesh
        mesh.take(bridge.Packet(head[0], head[1], int.from_bytes(head[2:]), data[4:]))
        for each in iter(mesh.next_packet, None):
            mesh.take(bridge.Packet(bridge.SENT, each.lane, body=b"\1"))

    def inbox(self, data):
        Path("inbox/draft").write_bytes(data)
        Path("inbox/draft").replace("inbox/input")
        self.star.hub.keep_up()

    def earlier_lines(self, data):
        Path("earlier").write_bytes(data)
        with suppress(BadInput):
            replaced_gateway._last_epoch_in(Path("earlier"), GATEWAY_NAME.decode(), 9)

    def reader(self, link, seed, choices=BOTH):
        def read(data, choice):
            core.is_lenient.value = choice >= LENIENT
            link(data)
            for each in (self.star.lines, self.star.events, self.station.events):
                each.clear()

        return Reader(read, seed, choices)


def datagram(payload, **options):
    message = Message(code=POST, payload=payload, uri_path=coap.PATH, **options)
    message.mtype, message.mid, message.token = CON, 1, b"t"
    return message.encode()


def readers(patch):
    # A bulletin that passed for the authority's could retire the gateway, and end the run.
    def take_bulletin(gateway, offered, real=GatewayCore.take_bulletin):
        core.is_lenient.value = False
        return real(gateway, offered)

    patch.setattr(GatewayCore, "take_bulletin", take_bulletin)
    story = life.found(patch, core.LIBRARY)
    life.talk(story)
    life.revoke_a_crate()
    life.settle(story)
    star = Star(story.machine)
    life.command_all("inbox")
    star.settle()
    uplinks, links = uplinks_of(star), Links(story, star)
    reader, reading = links.reader, records.first(uplinks[::-1], *records.SIGNED_READINGS)

    yield reader(links.earlier_lines, "\n".join(map(json.dumps, star.lines[:4])).encode(), (0,))
    yield from (reader(links.message, each) for each in uplinks)
    readings = (*records.SIGNED_READINGS, *records.ANONYMOUS_READINGS, Kind.COMPACT_READING)
    yield from (reader(links.batch, each) for each in records.select(uplinks, *readings))
    for *_, last in story.network.overheard.values():
        yield reader(links.packet, bytes([bridge.HEARD, 0]) + last[0].to_bytes(2) + last[2])
    yield reader(links.packet, bytes([bridge.READY, 0, 0x7F, 1, 0x23, 0]), (0,))
    yield reader(links.packet, bytes([bridge.SENT, 1, 0, 0, 1]), (0,))
    for path in sorted(Path("inbox").iterdir()):
        yield reader(links.inbox, path.read_bytes())
    for line in (
        reading.hex(),
        json.dumps({"from": "valve", "hex": reading.hex()}),
        '{"id": "valve", "text": "\\u00e9"}\n{"id": "pump", "hex": "00"}',
    ):
        yield reader(links.lines, line.encode())
    star.relay, star.frame_size, whole = links.frames, FRAME_SIZE, star.relay
    (framed := star.remote("valve")).signs()
    star.relay = whole
    yield reader(links.framed, GAP.join(framed.sent))
    text = b64encode(reading[:FRAME_SIZE]).decode()
    for name, event in (
        ("chirpstack", {"deviceInfo": {}, "fPort": PORT, "data": text}),
        ("tts", {"uplink_message": {"f_port": PORT, "frm_payload": text}}),
    ):
        yield reader(partial(links.broker, name), json.dumps(event).encode(), (0,))
    query = ("m=0123456789abcdef", "got=01234567")
    for payload in (b"", reading, records.first(uplinks, Kind.QUERY)):
        yield reader(links.coap, datagram(payload, uri_query=query, echo=bytes(8)), (0,))
    yield reader(links.coap, datagram(bytes(64), block1=(1, True, 2)), (0,))
    core.forget_coverage()
