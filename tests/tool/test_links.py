# SPDX-License-Identifier: Apache-2.0
"""A fleet's life on each link, with real nodes, `ioe gateway` and Mosquitto on loopback."""

import asyncio
import gc
import json
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from unittest.mock import Mock

import pytest
from aiocoap import GET, Code, Message
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from ioe._files.records import Kind
from ioe._gateway.coap import Mailboxes, Refusal, _serve
from ioe._gateway.mqtt import parse_address
from tool.cli import ioe, spawn
from tool.mesh import QUERY, sensor_with
from tool.servers import Mosquitto, OverCoap, OverMqtt, Running, free_port, until
from tool.star import AT, RENEW, Remote
from tool.test_gateway import GATEWAY, Sensor


class Site(ExitStack):
    def gateway(self, *options, **places):
        self.callback((made := Running(*options, **places)).kill)
        return made

    def broker(self, *settings):
        self.callback((made := Mosquitto(*settings)).stop)
        return made

    def mind(self, client):
        self.callback(client.loop_stop)
        self.callback(client.disconnect)
        return client

    def serve(self, link):
        """The gateway, and the devices' end."""
        if link == "lines":
            return (made := self.gateway()), made
        if link == "coap":
            port = free_port(socket.SOCK_DGRAM)
            return self.gateway("--coap", port), OverCoap(port)
        network = OverMqtt(broker := self.broker(), link)
        self.mind(network.client)
        url = f"mqtt://127.0.0.1:{broker.port}"
        return self.gateway("--mqtt", url, "--mqtt-format", link), network


def publish():
    shutil.copytree("fleet/public", "inbox", dirs_exist_ok=True)


@pytest.fixture
def site(crew):
    ioe("export", *AT, "--out", "bundle")
    publish()
    with Site() as made:
        yield made


def refusal(*options):
    """The exit code and the cause."""
    process = spawn(*GATEWAY, *options)
    errors = process.communicate("", timeout=90)[1]
    return process.returncode, json.loads(errors.splitlines()[-1])["cause"]


@pytest.mark.parametrize("link", ["lines", "coap", "plain", "chirpstack", "tts"])
def test_the_whole_life_cycle(site, link):
    gateway, network = site.serve(link)
    pump = Remote("pump", network, 51 if link in ("chirpstack", "tts") else None)

    def goes_on_until(is_done):
        until(is_done, lambda: pump.does("catch_up"))

    goes_on_until(lambda: pump.chip.status.epoch)
    until(lambda: gateway.has(type="reading", id="pump", text="21.5"), pump.signs)
    until(lambda: gateway.has(type="private", id="pump", text="21.5"), pump.seals)
    pump.does("send_report_directly", b"door")
    until(lambda: gateway.has(type="report", id=None, text="door"))
    gateway.type({"id": "pump", "text": "hush"})
    ioe("command", "--key", "keys/boss.keys", "--to", "pump", "--text", "open", "--out", "inbox")
    goes_on_until(lambda: gateway.told("command_taken") and pump.payloads("private"))
    assert (pump.payloads("command"), pump.payloads("private")) == ([b"open"], [b"hush"])

    ioe("rollover", "authority", *AT)
    ioe("export", *AT, "--out", "bundle")
    publish()
    gateway.kill()
    gateway.start()
    goes_on_until(lambda: gateway.told("renewal_request"))
    ioe(*RENEW)
    goes_on_until(lambda: "ok" in pump.results("renewal"))
    ioe("rollover", "authority", "--finish", "--force", *AT)
    publish()
    until(lambda: gateway.has(text="renewed"), lambda: pump.signs(b"renewed"))

    ioe("revoke", *AT, "pump")
    publish()
    until(lambda: any(each["reason"] == "revoked" for each in gateway.told("refused")), pump.signs)


def test_lines_in_hex_alone_get_no_downlink_but_a_parcel(site):
    gateway, pump = site.gateway(), sensor_with("keys/pump.keys")
    junk = [
        '{"from": 7, "hex": "00"}',
        '{"from": "", "hex": "00"}',
        '{"hex": "00"}',
        "{",
        '{"from": "\\ud800", "hex": "00"}',
    ]
    (command,) = ioe("command", "--key", "keys/boss.keys", "--to", "valve", "--text", "x")["hex"]
    for line in (
        *junk,
        Sensor("pump").signed(1),
        QUERY.hex(),
        command,
        pump.request(anyway=True).hex(),
    ):
        gateway.type(line)
    until(lambda: gateway.told("renewal_request"))
    ioe(*RENEW, "--days", 365)
    assert pump.hear(0, until(lambda: gateway.receive(None))) == "ok"
    assert [each["line"] for each in gateway.told("refused")] == [1, 2, 3, 4, 5, 7]
    assert (len(gateway.lines), len(gateway.told("command")), list(gateway.queues)) == (
        1,
        1,
        [None],
    )


def test_libcoaps_client_posts_a_reading_in_blocks_and_fetches_the_news(site):
    def client(*options, query=""):
        command = ["coap-client-notls", "-m", "post", "-b", "64", "-B", "60", *options]
        url = f"coap://[::1]:{port}/ioe{query}"
        return subprocess.run([*command, url], capture_output=True, check=True)

    gateway = site.gateway("--coap", f"[::1]:{(port := free_port(socket.SOCK_DGRAM))}")
    Path("reading").write_bytes(bytes.fromhex(Sensor("pump").signed(1, b"x" * 500)))
    assert client("-f", "reading").stderr == b""
    until(lambda: gateway.has(id="pump", text="x" * 500))
    assert b"4.03 repeated" in client("-f", "reading").stderr
    Path("query").write_bytes(QUERY)
    client("-f", "query", query="?m=0011223344556677")
    client("-o", "news", query="?m=0011223344556677")
    assert Path("news").read_bytes() == Path("fleet/public/bulletin.ioe").read_bytes()


def test_coap_answers_an_unverified_address_with_little_and_serves_loopback_alone(site):
    gateway, network = site.serve("coap")
    assert gateway.told("listening")[0]["host"] == "127.0.0.1"
    mailbox = {"uri_query": ["m=0011223344556677"]}
    asked = [
        (network.ask(QUERY, **mailbox), Code.CHANGED),
        (first := network.ask(**mailbox), Code.UNAUTHORIZED),
        (network.ask(echo=first[0].opt.echo, source="127.0.0.2", **mailbox), Code.UNAUTHORIZED),
        (network.ask(echo=b"guessed!", block2=(0, 0, 6), **mailbox), Code.UNAUTHORIZED),
        (network.ask(block2=(1, 0, 0), **mailbox), Code.REQUEST_ENTITY_INCOMPLETE),
        (network.ask(b"\x5a", **mailbox), Code.BAD_REQUEST),
        (network.ask(QUERY), Code.CHANGED),
        (network.ask(uri_path=[]), Code.NOT_FOUND),
        (network.ask(uri_path=[".well-known", "core"], code=GET), Code.NOT_FOUND),
        (network.ask(code=GET), Code.METHOD_NOT_ALLOWED),
        (network.ask(uri_query=["m"]), Code.BAD_OPTION),
        (network.ask(bytes(1024), block1=(64, 1, 6)), Code.REQUEST_ENTITY_TOO_LARGE),
    ]
    assert [response.code for (response, _), _ in asked] == [code for _, code in asked]
    assert max(growth for (_, growth), _ in asked) <= 0
    assert network.ask(echo=first[0].opt.echo, **mailbox)[0].payload[0] == Kind.BULLETIN
    assert Code.SERVICE_UNAVAILABLE in [network.ask(QUERY, **mailbox)[0].code for _ in range(9)]
    code, cause = refusal("--coap", network.port, "--state", "other")
    assert (code, "in use" in cause) == (2, True)


def test_an_idle_coap_server_keeps_its_port_through_a_garbage_collection():
    port = free_port(socket.SOCK_DGRAM)

    def take_the_port():
        gc.collect()
        with socket.socket(type=socket.SOCK_DGRAM) as other:
            other.bind(("127.0.0.1", port))
        pytest.fail("the server has lost its port")

    with pytest.raises(OSError, match="in use"):
        asyncio.run(_serve(Mock(tick=take_the_port), "127.0.0.1", port, Mock(waiting=list)))


def test_coap_takes_only_so_many_blocks_in_a_minute(star):
    mailboxes = Mailboxes(star.hub)
    star.settle(60 - time.monotonic() % 60)

    def takes(**options):
        request = Message(code=Code.POST, uri_path=["ioe"], payload=bytes(1024), **options)
        try:
            mailboxes.needs_blockwise_assembly(request).send(None)
        except (Refusal, StopIteration) as end:
            return isinstance(end, StopIteration)

    assert [takes(block1=(0, 1, 6)) for _ in range(16385)].index(False) == 16384
    assert takes()
    star.settle(60)
    assert takes(block1=(0, 1, 6))


def test_no_reading_is_lost_when_the_broker_and_the_gateway_die_under_load(site):
    broker, published, total = site.broker(), [], 1500
    site.mind(broker.client("backend", "ioe/verified", published.append))
    gateway = site.gateway("--mqtt", f"mqtt://127.0.0.1:{broker.port}")
    until(lambda: gateway.told("broker"))
    sender, sensors = site.mind(broker.client("sensors")), [Sensor("pump"), Sensor("valve")]
    for number in range(total):
        reading = sensors[number % 2].signed(number // 2, b"%d" % number)
        sender.publish(f"ioe/{number % 2}/up", bytes.fromhex(reading), qos=1)
    for turn in range(4):
        until(lambda turn=turn: len(gateway.lines) > turn * total // 6)
        if turn % 2:
            broker.stop()
            broker.start()
        else:
            gateway.kill()
            gateway.start()

    def receipts():
        lines = [json.loads(each.payload) for each in published[:]]
        return {(each["receipt"], each["text"]) for each in lines}

    until(lambda: len(receipts()) == total)
    assert receipts() == {(each["receipt"], each["text"]) for each in gateway.lines}
    assert {text for _, text in receipts()} == set(map(str, range(total)))


def test_two_gateways_share_a_broker_by_topic(site):
    ioe("export", *AT, "--gateway", "north", "--out", "north")
    publish()
    broker, published = site.broker(), []
    site.mind(broker.client("backend", "ioe/verified", published.append))
    site.mind((network := OverMqtt(broker, "plain")).client)
    for name, bundle in (("south", "bundle"), ("north", "north")):
        url = f"mqtt://127.0.0.1:{broker.port}/ioe/{name}"
        site.gateway("--mqtt", url, bundle=bundle, state=f"state-{name}")
    for name, place in (("pump", "north"), ("valve", "south")):
        (device := Remote(name, network)).address = f"{place}/{name}"
        until(lambda device=device: device.signs() == "ok")
    until(lambda: len(published) == 2)
    lines = [json.loads(each.payload) for each in published]
    assert {each["id"]: each["gateway"] for each in lines} == {
        "pump": "ioe-gateway/north",
        "valve": "ioe-gateway",
    }


def test_a_topic_that_could_not_be_answered_is_refused(site):
    gateway, network = site.serve("plain")
    until(lambda: gateway.told("broker"))
    network.client.publish(f"ioe/{'x' * 65528}/up", QUERY, qos=1)
    until(lambda: gateway.lines, Remote("pump", network).signs)
    assert gateway.told("refused")[0]["reason"] == "length"


@pytest.mark.parametrize("form", ["chirpstack", "tts"])
def test_what_else_a_network_server_sends_stops_nothing(site, form):
    gateway, network = site.serve(form)
    network.send("pump", b"another application's", port=2)
    network.send("pump", b"")
    (up, _), empty = network.topics["pump"], '{"deviceInfo": {}, "uplink_message": {}}'
    wrong = {
        "deviceInfo": {},
        "fPort": 1,
        "data": 7,
        "uplink_message": {"f_port": 1, "frm_payload": "!"},
    }
    for payload in (empty, b"\xff", "[]", "[" * 100_000, json.dumps(wrong)):
        network.client.publish(up, payload, qos=1)
    for frame in (b"\x5c", b"\x5d\1" + b"\xff" * 20, b"\x5e", b"\x4b"):
        network.send("pump", frame)
    pump = Remote("pump", network, 51)
    until(lambda: gateway.lines, pump.signs)
    assert [each["reason"] for each in gateway.told("refused")] == ["encoding"] * 4 + [
        "length",
        "encoding",
        "unsupported",
    ]


def write_certificate(name):
    """It is its own authority, for 127.0.0.1."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    who = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    made = x509.CertificateBuilder(
        who, who, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
    )
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    public = made.add_extension(names, False).sign(key, hashes.SHA256()).public_bytes(pem)
    Path(name).write_bytes(
        public + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )


def test_tls_a_password_and_a_certificate(site, monkeypatch):
    write_certificate("broker.pem")
    write_certificate("own.pem")
    subprocess.run(
        ["mosquitto_passwd", "-c", "-b", "passwords", "farm@ttn", "a password"], check=True
    )
    tls = (
        "certfile broker.pem",
        "keyfile broker.pem",
        "cafile own.pem",
        "require_certificate true",
    )
    broker = site.broker("password_file passwords", *tls)
    url, trust = f"mqtts://farm%40ttn@127.0.0.1:{broker.port}", ("--mqtt-ca", "broker.pem")
    own = ("--mqtt-cert", "own.pem")
    Path("password").write_text("wrong\n")
    monkeypatch.setenv("IOE_MQTT_PASSWORD_FILE", "password")
    assert refusal("--mqtt", url, *trust, *own) == (
        4,
        f"cannot use the broker on port {broker.port} of 127.0.0.1: Not authorized",
    )
    Path("password").write_text("a password\n")
    assert "certificate verify failed" in refusal("--mqtt", url, *own)[1]
    assert "mismatch" in refusal("--mqtt", url.replace("127.0.0.1", "localhost"), *trust, *own)[1]
    assert refusal("--mqtt", url, *trust)[0] == 4
    gateway = site.gateway("--mqtt", url, *trust, *own)
    until(lambda: gateway.told("broker"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--mqtt", "mqtt://user:secret@127.0.0.1"], "IOE_MQTT_PASSWORD"),
        (["--mqtt", "http://127.0.0.1"], "not like"),
        (["--mqtt", "mqtt://127.0.0.1/a/%23"], "not like"),
        (["--mqtt", "mqtt://127.0.0.1:port"], "--mqtt"),
        (["--mqtt", "mqtt://127.0.0.1", "--mqtt-verified", "a/+"], "no + or #"),
        (["--mqtt", "mqtt://127.0.0.1", "--mqtt-ca", "bundle"], "mqtts://"),
        (["--mqtt", "mqtts://127.0.0.1", "--mqtt-ca", "bundle"], "cannot load"),
        (["--mqtt", "mqtt://127.0.0.1", "--coap", "5683"], "of their own"),
        (["--mqtt-format", "tts"], "goes with --mqtt"),
        (["--coap", "5683", "--frame-size", "51"], "does not go with"),
    ],
)
def test_mistakes_in_the_options(site, options, cause):
    code, found = refusal(*options)
    assert (code, cause in found, "secret" in found) == (2, True, False)


def test_a_brokers_address():
    assert vars(parse_address(" MQTTS://farm@ttn@[::1]/v3/farm@ttn/ ")) == {
        "host": "::1",
        "port": 8883,
        "has_tls": True,
        "user": "farm@ttn",
        "root": "v3/farm@ttn",
    }
