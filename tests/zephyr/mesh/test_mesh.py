# SPDX-License-Identifier: Apache-2.0
"""Five nodes on Zephyr's Mesh stack. The reference model plays the authority and the manager.

Alice (address 3) and Bob (4) reach the gateway (1) only through the relay (2). Mallory (5) hears
both of those. The tests tell one story, in order.
"""

import os
import re
from functools import partial
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import pytest
from floods import ANY_GATEWAYS, check_floods, flooding
from network import Network, chance
from sniffer import Sniffer

from model import cls, gsc, idka, transport
from model.wire import Identity, record

KEY, AUTHORITY, ISSUER, MEMBER, DESTINATION, RECEIVER, GROUP, IDKA_NODE, IDKA_SERVER = range(1, 10)
PLACES = {"gateway": (20, 0), "relay": (10, 0), "alice": (0, 3), "bob": (0, -3), "mallory": (15, 8)}
NETWORK_KEY, APPLICATION_KEY = chance.randbytes(16), chance.randbytes(16)


def random():
    return chance.randbytes(32)


def identity_of(name):
    return Identity(name.replace("gateway", "ioe-gateway").encode(), generation=1)


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    elf = Path(os.environ["IOE_ELF"])
    network = Network(tmp_path_factory.mktemp("mesh"), elf, dict(enumerate(PLACES.values(), 1)))
    try:
        network.boot()
        yield SimpleNamespace(
            network=network, **dict(zip(PLACES, network.nodes.values(), strict=True))
        )
    finally:
        network.close()


def sniff(fleet, *nodes):
    frames = [frame for node in nodes for frame in node.frames]
    return Sniffer(NETWORK_KEY, APPLICATION_KEY).access_messages(frames)


def test_nodes_enrol_join_and_hear_the_epoch(fleet):
    (master, authority), idka_master = cls.setup(random()), idka.setup(random())
    fleet.authority = authority
    fleet.bulletin_key, issuer = transport.keygen(random())
    (manager, fleet.group), fleet.roster, fleet.members = gsc.setup(random()), [], {}

    def give(node, handle, key):
        node.run(f"ioe enrol import {handle} {key.hex()}")

    for name in PLACES:
        node = getattr(fleet, name)
        give(node, AUTHORITY, authority)
        give(node, ISSUER, issuer)
        request = node.ask(f"ioe enrol begin {KEY} {AUTHORITY} {identity_of(name).name.decode()}")
        response = cls.issue(random(), master, request, identity_of(name))
        node.run(f"ioe enrol finish {KEY} {response.hex()}")

    fleet.gateway.run(f"ioe enrol generate {RECEIVER} receiver")
    fleet.destination = fleet.gateway.ask(f"ioe public {RECEIVER}")
    give(fleet.gateway, GROUP, fleet.group)
    give(fleet.gateway, IDKA_SERVER, idka.extract(idka_master, idka.SERVER, identity_of("gateway")))
    give(fleet.alice, IDKA_NODE, idka.extract(idka_master, idka.NODE, identity_of("alice")))
    for name in ("alice", "bob"):
        fleet.members[name], entry = gsc.join(random(), manager, identity_of(name))
        give(getattr(fleet, name), MEMBER, fleet.members[name])
        fleet.roster.append(entry)
    # Mallory is on the network, but makes up her own credential for the group.
    guess = record(gsc.MANAGER_KEY, (1234).to_bytes(32), fleet.group[3:-4])
    give(fleet.mallory, MEMBER, gsc.join(random(), guess, identity_of("mallory"))[0])

    sensors = (fleet.alice, fleet.bob, fleet.mallory)
    for sensor in sensors:
        give(sensor, DESTINATION, fleet.destination)
    for node in fleet.network.nodes.values():
        node.run("ioe enrol lock")
    # The relay is provisioned over the air, and the others take the quick way.
    mesh_keys = f"{NETWORK_KEY.hex()} {APPLICATION_KEY.hex()}"
    for node in (fleet.gateway, *sensors):
        node.run(f"node join {node.address} {mesh_keys}")
    uuid = fleet.relay.expect(".*Device UUID: (.*)")[1].replace("-", "")
    fleet.gateway.run(f"provision {fleet.relay.address} {uuid} {NETWORK_KEY.hex()}")
    fleet.relay.expect(".*Primary Element: 0x0002")
    fleet.gateway.run(f"configure {fleet.relay.address} {APPLICATION_KEY.hex()}")
    for sensor in sensors:
        sensor.run("node role sensor")
    fleet.relay.run("node role relay")
    fleet.gateway.run("node role gateway")
    for sensor in (*sensors, fleet.relay):
        sensor.expect("accepted epoch from 1 by -:")


def test_readings_verify_across_two_hops(fleet):
    # Above the 380 bytes of the largest access message.
    long = "0123456789" * 30
    fleet.alice.start("node reading 1 21.5C")
    fleet.bob.start(f"node reading 1 {long}")
    fleet.gateway.expect("accepted reading from 3 by alice: 21.5C")
    fleet.gateway.expect(f"accepted reading from 4 by bob: {long}")
    assert fleet.alice.finish() == fleet.bob.finish() == "ok"
    # They are out of the gateway's range, so the relay's radio carried them.
    assert {3, 4} <= set(sniff(fleet, fleet.relay))


def test_reports_open_unless_forged(fleet):
    fleet.bob.start("node report 2 door-open")
    fleet.mallory.start("node report 2 clear")
    fleet.relay.expect("accepted forwarding from 4 by bob:")
    fleet.gateway.expect("accepted report from 2 by -: door-open")
    fleet.gateway.expect("refused report from 2: forged or altered")
    assert fleet.bob.finish() == fleet.mallory.finish() == "ok"
    fleet.reports = [bytes.fromhex(fleet.gateway.expect("evidence (.*)")[1]) for _ in range(2)]


def test_no_bytes_of_a_report_travel_under_its_senders_address(fleet):
    seen = sniff(fleet, *fleet.network.nodes.values())
    # What follows the epoch, which every reading shares.
    for body in (report[11:] for report in fleet.reports):
        windows = [body[i : i + 6] for i in range(len(body) - 5)]
        carriers = {
            source
            for source, messages in seen.items()
            if any(w in m for w in windows for m in messages)
        }
        assert carriers == {fleet.relay.address}
    # The sniffer did read the senders' own traffic, sessions included.
    for sender in (fleet.bob, fleet.mallory):
        assert any(message[7:9] == b"\0\x48" for message in seen[sender.address])


def test_a_session_by_idka_carries_messages_both_ways(fleet):
    fleet.alice.run("node connect 1 ioe-gateway")
    fleet.gateway.expect("accepted session from 3 by alice:")
    fleet.alice.start("node tell 1 hello")
    fleet.gateway.start("node tell 3 sleep")
    fleet.gateway.expect("accepted private from 3 by alice: hello")
    fleet.alice.expect("accepted private from 1 by ioe-gateway: sleep")
    assert fleet.alice.finish() == fleet.gateway.finish() == "ok"
    fleet.alice.run("test disconnect 1")
    fleet.alice.start("node tell 1 again")
    assert fleet.alice.finish().startswith("error: ")


def test_a_member_is_traced_revoked_over_the_mesh_and_refused(fleet):
    # Bob's is the longer.
    sender, position = gsc.trace(fleet.group, fleet.roster, b"", max(fleet.reports, key=len))
    assert sender == identity_of("bob")

    # Only his membership, at first, so that the relay still forwards for him.
    revocations = [gsc.revoke(fleet.roster[position])]
    bulletin = transport.bulletin(random(), fleet.bulletin_key, 1, 1_800_000_000, [], revocations)
    fleet.alice.run(f"node bulletin 1 {bulletin.hex()}")
    fleet.gateway.expect("accepted bulletin from 3 by -:")
    fleet.bob.run("node report 2 door-shut")
    fleet.gateway.expect("refused report from 2: sender is revoked")

    bulletin = transport.bulletin(
        random(), fleet.bulletin_key, 2, 1_800_000_001, [sender], revocations
    )
    fleet.relay.run(f"node bulletin 0xffff {bulletin.hex()}")
    for node in (fleet.gateway, fleet.alice, fleet.mallory):
        node.expect("accepted bulletin from 2 by -:")
    fleet.bob.run("node reading 1 22.0C")
    fleet.gateway.expect("refused reading from 4: sender is revoked")


def test_a_replay_is_refused_even_after_the_gateway_restarts(fleet):
    pieces = [message for message in sniff(fleet, fleet.alice)[3] if message[0] in b"\x5c\x5d"]
    first = next(piece for piece in pieces if piece[7:9] == b"\0\x5a")
    reading = b"".join(
        piece for _, piece in sorted({p[7]: p[8:] for p in pieces if p[2:4] == first[2:4]}.items())
    )

    fleet.network.restart(fleet.gateway)
    fleet.mallory.run(f"test send 1 {reading.hex()}")
    fleet.gateway.expect("refused reading from 5: repeated message")
    fleet.bob.run("node reading 1 22.1C")
    fleet.gateway.expect("refused reading from 4: sender is revoked")


def test_a_flood_at_most_triples_an_honest_readings_latency(fleet):
    def read(text):
        fleet.alice.start(f"node reading 1 {text}")
        fleet.gateway.expect(f"accepted reading from 3 by alice: {text}")

    floods = {
        "handshakes": bytes([0x1A, 1, 1, 1]) + fleet.authority[3:-4],
        "forged reports": min(fleet.reports, key=len),
    }
    check_floods(fleet.alice, partial(flooding, fleet.mallory), ANY_GATEWAYS | floods, read)


def test_the_radio_keeps_its_deadlines_during_pairings(fleet):
    def round_trips():
        fleet.mallory.run("test crowd 1 20")
        return [int(each) for each in fleet.mallory.expect("round trips in us: (.*)")[1].split()]

    idle = round_trips()
    message = gsc.signcrypt(random(), fleet.members["alice"], fleet.destination, b"", b"load")
    fleet.gateway.run(f"test pair {RECEIVER} {GROUP} {message.hex()}")
    busy = round_trips()
    assert not any(line.startswith("opened") for line in fleet.gateway.lines)
    pairings = int(fleet.gateway.expect(r"opened: (\d+)")[1])
    for name, times in (("idle", idle), (f"during {pairings} pairing checks", busy)):
        print(f"Round trips {name}: median {median(times):.0f} us, worst {max(times)} us")
    assert pairings > 0
    # One such check takes 480,000 us. A frame can be lost, to a node that is sending.
    assert sorted(busy)[-3] < median(idle) + 100_000


def test_the_gateway_hears_tens_of_sensors(fleet):
    fleet.mallory.run("test crowd 1 40")


def test_sends_time_out_while_mesh_is_suspended(fleet):
    fleet.mallory.run("test suspend")
    # The stack refuses a short message, and keeps a long one.
    for address, message in ((0xFFFF, "00"), (1, "00" * 40)):
        fleet.mallory.start(f"test send {address} {message}")
        assert fleet.mallory.finish() == "error: timed out"
    fleet.mallory.run("test resume")
    fleet.mallory.run("node reading 1 awake")
    fleet.gateway.expect("accepted reading from 5 by mallory: awake")


def test_no_stack_came_near_its_end(fleet):
    for node in (fleet.gateway, fleet.relay, fleet.alice):
        node.lines.clear()
        node.start("kernel thread stacks")
        node.expect(r"0x\w+ IRQ 00 .*")
        used = [int(m[1]) for line in node.lines if (m := re.search(r"ioe_.*\( *(\d+) ?%\)", line))]
        assert len(used) == 3
        assert max(used) < 98


def test_a_dead_node_fails_the_test_at_once(fleet):
    # `cpsie i` and an undefined instruction, and then an address with no memory.
    undefined = ("sysbus WriteDoubleWord 0xF0000 0xDE00B662", "cpu PC 0xF0001")
    for node, commands, sign in (
        (fleet.bob, undefined, "node 4 died"),
        (fleet.alice, ("cpu PC 0x30000001",), "CPU abort"),
    ):
        fleet.network.on(node, *commands)
        # It may be asleep.
        node.start("")
        with pytest.raises(AssertionError, match=sign):
            fleet.network.wait(0.2)
