# SPDX-License-Identifier: Apache-2.0
"""A hub as a CoAP server. docs/formats.md has its one resource."""

import asyncio
import hmac
import logging
import os
import re
import secrets
import time
from typing import NoReturn

from aiocoap import Code, Context, Message, TransportTuning, Unreliable
from aiocoap.error import ConstructionRenderableError, ResolutionError
from aiocoap.resource import Resource

from ioe import Error, MalformedError
from ioe._files.failures import BadInput
from ioe._gateway.hub import Hub
from ioe._gateway.line_stream import Lines
from ioe._gateway.node_gateway import TICK_SECONDS

PATH, MESSAGE_MAX = ("ioe",), 65536
QUERY = re.compile(r"(?:m=([0-9a-f]{16}))?&?(?:got=([0-9a-f]{8}))?")
# An Echo holds for one to two of these.
ECHO_SECONDS = 3600
# aiocoap keeps every upload for minutes, in about so many bytes beside each block's own.
BLOCK_OVERHEAD, UPLOADS_A_MINUTE = 2048, 48 << 20


class Refusal(ConstructionRenderableError):  # type: ignore[misc]
    """With no text, so that it is no longer than its request."""

    def __init__(self, code: Code) -> None:
        super().__init__("")
        self.code = code


def _code_of(refusal: Error | None) -> Code:
    if refusal is None:
        return Code.CHANGED
    if refusal.reason == "busy":
        return Code.SERVICE_UNAVAILABLE
    return Code.BAD_REQUEST if isinstance(refusal, MalformedError) else Code.FORBIDDEN


class Mailboxes(Resource):  # type: ignore[misc]
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub, self._secret = hub, secrets.token_bytes(32)
        self._arrived: list[tuple[str, bytes, asyncio.Future[Error | None]]] = []
        self.has_work = asyncio.Event()
        self._minute = self._uploaded = 0

    def take_arrivals(self) -> None:
        """Together, so that they wait for the disk once."""
        arrived, self._arrived = self._arrived, []
        self.has_work.clear()
        refusals = self._hub.take([(peer, message) for peer, message, _ in arrived])
        for (*_, verdict), refusal in zip(arrived, refusals, strict=True):
            if not verdict.done():
                verdict.set_result(refusal)

    def _echoes(self, request: Message) -> list[bytes]:
        """A NAT may give a sleeper another port, so they stand for the host alone."""
        host, now = request.remote.sockaddr[0], int(time.monotonic()) // ECHO_SECONDS
        return [
            hmac.digest(self._secret, f"{host} {each}".encode(), "sha256")[:8]
            for each in (now, now - 1)
        ]

    def _has_room_for(self, block: bytes) -> bool:
        if (minute := int(time.monotonic()) // 60) != self._minute:
            self._minute, self._uploaded = minute, 0
        self._uploaded += BLOCK_OVERHEAD + len(block)
        return self._uploaded <= UPLOADS_A_MINUTE

    async def needs_blockwise_assembly(self, request: Message) -> bool:
        """This sees each block, before any is kept."""
        if tuple(request.opt.uri_path) != PATH:
            raise Refusal(Code.NOT_FOUND)
        if request.code != Code.POST:
            raise Refusal(Code.METHOD_NOT_ALLOWED)
        if request.opt.block1 and request.opt.block1.start + len(request.payload) > MESSAGE_MAX:
            raise Refusal(Code.REQUEST_ENTITY_TOO_LARGE)
        if request.opt.block1 and not self._has_room_for(request.payload):
            raise Refusal(Code.SERVICE_UNAVAILABLE)
        return True

    async def render(self, request: Message) -> Message:
        if (query := QUERY.fullmatch("&".join(request.opt.uri_query))) is None:
            raise Refusal(Code.BAD_OPTION)
        peer, refusal = query[1] or request.remote.hostinfo, None
        echoes = self._echoes(request)
        is_reachable = any(hmac.compare_digest(each, request.opt.echo or b"") for each in echoes)
        if query[2]:
            self._hub.end_offer(peer, bytes.fromhex(query[2]))
        if request.payload:
            verdict = asyncio.get_running_loop().create_future()
            self._arrived.append((peer, request.payload, verdict))
            self.has_work.set()
            refusal = await verdict
        response = Message(code=_code_of(refusal), transport_tuning=Unreliable)
        offer = self._hub.offer_for(peer) if query[1] else None
        if offer and not is_reachable:
            response.opt.echo = echoes[0]
            response.code = response.code if request.payload else Code.UNAUTHORIZED
        elif offer and not refusal:
            response.payload, response.opt.etag = offer.message, offer.tag
        if refusal:
            response.payload = refusal.reason.encode()
        return response


async def _serve(hub: Hub, host: str, port: int, orders: Lines) -> NoReturn:
    mailboxes = Mailboxes(hub)
    hub.keep_up()
    try:
        # The event loop holds it only weakly, so a garbage collection would close its socket.
        _server = await Context.create_server_context(mailboxes, (host, port), transports=["udp6"])
    except (OSError, ResolutionError) as error:
        cause = f"cannot serve CoAP on port {port} of {host}: {getattr(error, 'strerror', error)}"
        raise BadInput(cause, "Correct --coap.") from None
    hub.gateway.tell({"event": "listening", "host": host, "port": port})
    while True:
        try:
            await asyncio.wait_for(mailboxes.has_work.wait(), TICK_SECONDS)
        except TimeoutError:
            pass
        else:
            mailboxes.take_arrivals()
        for line in orders.waiting():
            hub.orders.take_line(line)
        hub.tick()
        # They wait to be fetched.
        hub.newly_posted()


def serve(hub: Hub, host: str, port: int, orders: Lines) -> NoReturn:
    # Or two gateways could share a port, and each get half of its messages.
    os.environ["AIOCOAP_REUSE_PORT"] = "0"
    # A response of its own would be sent again and again, to an address that may be forged.
    TransportTuning.EMPTY_ACK_DELAY = TransportTuning().MAX_TRANSMIT_WAIT
    # It keeps each response for twice this and 47 s, and a flood's would fill the memory.
    TransportTuning.MAX_LATENCY = 10
    # It would log each malformed packet.
    logging.getLogger("coap-server").disabled = True
    asyncio.run(_serve(hub, host, port, orders))
