# SPDX-License-Identifier: Apache-2.0
"""Post-quantum nodes log in to `ioe gateway`."""

import asyncio
import shutil
import socket
import time
from pathlib import Path

import pytest
from aiocoap import POST, Context, Message

from ioe._files import files
from ioe._files.records import Kind
from ioe._fleet import TO_GATEWAY
from support.nodes import GATEWAY_NAME, Sensor, outcome
from tool.cli import enrol, ioe
from tool.mesh import Clock, Mesh
from tool.servers import OverCoap, Running, free_port, until
from tool.star import AT, RENEW, Remote

HELLO, SHORT, MESSAGE_MAX = Kind.LOGIN_HELLO, Kind.LOGIN_SHORT_HELLO, 8960
NO_SESSION = "it has no session, and a post-quantum device must begin its own"


@pytest.fixture
def schemes():
    return "pqid"


@pytest.fixture
def crew(desk, schemes):
    ioe("init", "fleet", "--schemes", schemes)
    enrol("pump", "valve")


def remote(name, network, frame_size=None):
    (made := Remote(name, network, frame_size, message_max=MESSAGE_MAX)).settle()
    return made


def hellos(node):
    """Since the last time."""
    sent, node.sent = node.sent, []
    return [each[0] for each in sent if each[0] in (HELLO, SHORT)]


@pytest.fixture
def pump(star):
    made = remote("pump", star)
    assert ([made.seals(), made.seals()], hellos(made)) == (["not_found", "ok"], [HELLO])
    assert (star.texts(), star.told("session")) == (["21.5"], ["pump"])
    return made


@pytest.mark.parametrize("schemes", ["pqid", "cls,pqid"])
def test_a_session_outlasts_both_ends_and_the_next_login_is_short(star, pump):
    pump.wake()
    star.start()
    star.hub.orders.say("pump", b"open")
    star.settle()
    assert (pump.seals(b"again"), hellos(pump), star.texts()) == ("ok", [], ["again"])
    assert pump.payloads("private") == [b"open"]
    pump.does("disconnect", TO_GATEWAY)
    assert ([pump.seals(), pump.seals()], hellos(pump)) == (["not_found", "ok"], [SHORT])


def test_a_gateway_that_has_lost_its_state_gets_the_whole_hello(star, pump):
    star.stop()
    shutil.rmtree("state")
    star.start()
    assert [pump.seals() for _ in "123"] == ["ok", "not_found", "ok"]
    assert (hellos(pump), star.texts()) == ([SHORT, HELLO], ["21.5"])


@pytest.mark.parametrize("schemes", ["pqid", "cls,pqid"])
def test_an_order_needs_a_session_that_the_device_began(star):
    def order():
        star.hub.orders.say("pump", b"open")
        star.settle()
        pump.settle()
        return star.told("unsent", "cause")

    pump = remote("pump", star)
    pump.does("connect", TO_GATEWAY, GATEWAY_NAME)
    assert (order(), pump.payloads("private")) == ([], [b"open"])
    star.settle(121)
    assert order() == [NO_SESSION]


@pytest.mark.parametrize("schemes", ["pqid", "cls,pqid"])
def test_a_session_through_a_rollover_of_the_login_authority(star, pump):
    late = remote("valve", star)
    ioe("rollover", "login", *AT)
    Path("bundle").unlink()
    star.start()
    pump.does("connect", TO_GATEWAY, GATEWAY_NAME)
    assert (pump.results("connected"), hellos(pump)) == (["ok", "ok"], [SHORT])
    assert [late.seals(), late.seals()] == ["not_found", "ok"]
    for _ in range(4):
        star.settle(600)
        pump.does("catch_up")
    ioe(*RENEW)
    star.settle()
    pump.settle()
    assert pump.results("renewal") == ["ok"]
    assert ([pump.seals(), pump.seals()], hellos(pump)) == (["not_found", "ok"], [HELLO])
    ioe("rollover", "login", "--finish", "--force", *AT)
    star.settle()
    star.texts()
    assert (pump.seals(b"renewed"), late.seals(b"late"), star.texts()) == ("ok", "ok", ["renewed"])


def test_a_login_in_frames_that_get_lost(make_star):
    star = make_star(frame_size=222, loss=0.2)
    pump = remote("pump", star, 222)
    for _ in range(50):
        star.settle(60)
        pump.seals()
        if star.lines:
            break
    assert star.texts()[:1] == ["21.5"]


def test_on_a_mesh(crew, monkeypatch):
    held = files.read_records(Path("keys/pump.keys"))
    clock = Clock(monkeypatch)
    pump = Sensor(held, lambda: time.monotonic(), message_max=MESSAGE_MAX).start()
    mesh = Mesh({2: pump}, clock, MESSAGE_MAX)
    mesh.start()
    for kind in (HELLO, SHORT):
        assert outcome(pump.call, "send_sealed", b"21.5") == "not_found"
        assert (hello := pump.letters.pop()[2])[0] == kind
        assert mesh.send({2: hello}) == ([], {})
        pump.call("send_sealed", b"21.5")
        assert [each["text"] for each in mesh.send({2: pump.letters.pop()[2]})[0]] == ["21.5"]
        pump.call("disconnect", TO_GATEWAY)
    mesh.stop()


class InBlocks(OverCoap):
    def ask(self, payload=b"", **options):
        async def request():
            message = Message(code=POST, payload=payload, uri=f"coap://127.0.0.1:{self.port}/ioe")
            message.opt.uri_query, message.opt.echo = options["uri_query"], options["echo"]
            client = await Context.create_client_context(transports=["simple6"])
            try:
                return await client.request(message).response
            finally:
                await client.shutdown()

        return asyncio.run(request()), None


def test_over_coap_to_the_command_itself(crew):
    ioe("export", *AT, "--out", "bundle")
    shutil.copytree("fleet/public", "inbox")
    gateway = Running("--coap", port := free_port(socket.SOCK_DGRAM))
    try:
        pump = remote("pump", InBlocks(port))
        until(lambda: gateway.has(type="private", id="pump", text="21.5"), pump.seals)
        pump.does("disconnect", TO_GATEWAY)
        until(lambda: gateway.has(text="again"), lambda: pump.seals(b"again"))
        assert hellos(pump) == [HELLO, SHORT]
    finally:
        gateway.kill()
