# SPDX-License-Identifier: Apache-2.0
"""A fleet's life, with the installed tool and samples/mesh. Each test is a Twister scenario.

All run with a pqid fleet too. That has no anonymous reports, and its sessions are logins.
"""

import time
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random

from command import AT, ioe
from deployment import IS_PQID, OUT_OF_RANGE, Flooder
from floods import ANY_GATEWAYS, check_floods, flooding
from network import STUCK_SECONDS
from pqid_fleet import MESSAGE_MAX

from ioe._files.records import Kind


def reads(site, node, name, text, **members):
    node.run(f"node reading gateway {text}")
    return site.gateway.line(type="reading", id=name, text=text, **members)


def reports(site, node, text):
    node.run(f"node report {site.relay.address} {text}")
    return site.gateway.line(type="report", id=None, text=text)


def sender_of(report):
    Path("evidence").write_text(report["evidence"])
    return ioe("trace", *AT, "evidence")["id"]


def await_bulletin(site, number, *nodes):
    for node in nodes:
        site.await_news(node, f".*Bulletin {number} applies")
        node.lines.clear()
        # A post-quantum announcement follows its bulletin too slowly to have come already.
        if not IS_PQID:
            node.run("node catch_up")
        site.await_news(node, "accepted epoch .*")


def test_up_and_down(build_with_pump):
    site = build_with_pump(pump=(20, 0))
    pump, gateway, cable = site.pump, site.gateway, site.cables[site.bridge]
    assert reads(site, pump, "pump", "21.5")["generation"] == 1
    if IS_PQID:
        pump.run("node connect gateway ioe-gateway")
    else:
        assert sender_of(reports(site, pump, "door")) == "pump"

    # The computer begins a cls handshake, and the pump one of idka. With pqid it logs in again.
    gateway.order(id="pump", text="open")
    pump.expect("accepted private from 1 by ioe-gateway: open")
    gateway.event("sent", id="pump")
    pump.run("node connect gateway ioe-gateway")
    pump.run("node tell gateway opened")
    gateway.line(type="private", id="pump", text="opened")
    Path("boss.csv").write_text("id,rights\nboss,4")
    ioe("enrol", *AT, "--csv", "boss.csv", "--out", "keys")
    ioe(
        "command",
        "--key",
        "keys/boss.keys",
        "--to",
        "pump",
        "--text",
        "stop",
        "--out",
        "fleet/public",
    )
    pump.expect("accepted command from 1 by boss: stop")
    gateway.event("command_taken", id="pump")

    draw, faults = Random(8), []

    def spoil(data):
        cut = draw.randrange(len(data))
        spoilt = [data[:cut], data[:cut] + draw.randbytes(9) + data[cut:], *[data] * 2]
        faults.append(len(faults) % len(spoilt))
        return spoilt[faults[-1]] if len(faults) < 24 else data

    cable.spoil = spoil
    ioe("bulletin", *AT)
    await_bulletin(site, 2, pump)
    for number in range(1 if IS_PQID else 3):
        reads(site, pump, "pump", f"noisy-{number}")
    assert len(faults) > 8
    cable.spoil = lambda data: data

    site.restart(site.bridge)
    gateway.event("bridge")
    reads(site, pump, "pump", "bridge-restarted")
    gateway.kill()
    pump.run("node reading gateway computer-away")
    site.start_gateway().line(id="pump", text="computer-away")
    assert gateway.lines == site.gateway.lines == []


def test_least_privilege(build):
    site = build(pump=(0, 5))
    trust = Path("fleet/public/trust.ioe").rename("trust.ioe")
    files = ("--trust", trust, "--requests", "out", "--answers", "in")

    def station(*options, code):
        command = ("station", *files, "--lock", "--timeout", STUCK_SECONDS, *options)
        return site.on_console(site.pump, lambda port: ioe(*command, "--port", port, code=code))

    def visit(name="pump", code=0):
        # The station has no way to the authority.
        Path("fleet").rename("safe")
        result = station("--id", name, code=code)
        Path("safe").rename("fleet")
        return result

    site.pump.run("shell echo on\rioe info")
    assert [visit()["state"] for _ in range(2)] == ["requested", "waiting"]
    assert "not those of" in visit("valve", code=4)["cause"]
    Path("order.csv").write_text("id,rights\npump,5")
    assert ioe("enrol", *AT, "--requests", "out", "--csv", "order.csv", "--out", "in")["enrolled"]
    for path in (trust, "out/pump.request", "in/pump.answer"):
        assert not ioe("inspect", path)["secret"]
    assert [visit()["state"] for _ in range(2)] == ["enrolled"] * 2
    assert "locked" in station("--id", "valve", "--overwrite", code=4)["cause"]

    site.restart(site.pump)
    site.join(site.pump, "sensor")
    site.start_gateway(site.pump)
    held = {each["type"] for each in ioe("inspect", "bundle")["records"] if each["secret"]}
    assert held == (
        {"login key", "login provider key"}
        if IS_PQID
        else {"cls key", "gsc receiver key", "idka server key"}
    )
    with site.counting_frames("A reading of 8 bytes"):
        reads(site, site.pump, "pump", "21.50000", rights=5)
    with site.counting_frames("A login" if IS_PQID else "An idka handshake"):
        site.pump.run("node connect gateway ioe-gateway")
        site.gateway.event("session", id="pump")
    with site.counting_frames("A request for news, and an announcement"):
        site.pump.lines.clear()
        site.pump.run("node catch_up")
        site.pump.expect("accepted epoch .*")
    site.pump.run("ioe keys")
    site.pump.expect("11 login-key" if IS_PQID else "4 gsc-member")


def try_a_forwarder(site, pump, relay):
    """The thief finds one that has not heard of the theft."""
    site.move(pump, (OUT_OF_RANGE[0] + 1, OUT_OF_RANGE[1]))
    pump.run(f"node report {relay.address} all-clear")
    assert site.status(relay)["bulletin"] == 1
    site.move(relay, site.places["relay"])
    site.move(pump, site.places["pump"])
    site.gateway.event("refused", address=relay.address, reason="revoked")
    reads(site, relay, "relay", "awake")
    relay.expect("accepted bulletin from 1 .*")

    # Neither handshake is answered, so only a restart spares the pump its long wait.
    pump.start(f"node report {relay.address} again")
    relay.expect(f"refused session from {pump.address}: sender is revoked")
    site.restart(pump)


def test_theft(build_with_pump):
    site = build_with_pump(spare=(5, 5))
    pump, gateway = site.pump, site.gateway
    pump.run("node connect gateway ioe-gateway")
    gateway.event("session", id="pump")

    for relay in site.relays:
        site.move(relay, OUT_OF_RANGE)
    ioe("revoke", *AT, "pump")
    gateway.event("session_ended", id="pump", reason="revoked")
    await_bulletin(site, 2, pump)
    pump.run("node reading gateway 99")
    gateway.event("refused", address=pump.address, reason="revoked")

    for relay in site.relays:
        try_a_forwarder(site, pump, relay)
    pump.start("node connect gateway ioe-gateway")
    gateway.event("refused", address=pump.address, reason="revoked")
    site.restart(pump)

    site.flash(site.spare, "pump")
    site.join(site.spare, "sensor")
    site.spare.start("node reading 1 too-early")
    assert site.spare.finish() == "error: no gateway's announcement heard yet"
    site.spare.expect("accepted epoch from 1 .*")
    reads(site, site.spare, "pump", "21.5", generation=2)
    pump.run("node reading gateway 99")
    gateway.event("refused", address=pump.address, reason="revoked")
    assert gateway.lines == []


def test_expiry(build):
    site, soon = build(pump=(0, 5), stolen=(5, 0)), datetime.now(UTC) + timedelta(days=20)
    for name in ("pump", "stolen"):
        site.flash(getattr(site, name), name, soon.date())
        site.join(getattr(site, name), "sensor")
    assert [each["id"] for each in ioe("list", *AT, "--expiring")] == ["pump", "stolen"]
    began = int(time.time())
    pump, gateway = site.pump, site.start_gateway(site.pump, site.stolen)
    assert began <= site.status(pump)["time"] <= time.time() + 60

    gateway.event("renewal_request", id="stolen")
    ioe("revoke", *AT, "stolen")
    gateway.event("renewal_request", id="pump")
    folders = ("--requests", "state/requests", "--out", "fleet/public")
    done = ioe("renew", *AT, *folders, "--days", 365, code=1)
    assert done["refused"] == {"stolen.request": "the device is revoked"}
    pump.expect("accepted renewal from 1 .*")
    gateway.event("refused", address=site.stolen.address, reason="revoked")
    assert ioe("list", *AT, "--expiring") == []
    # At this test's pace, its requests would keep the bridge busy.
    site.move(site.stolen, OUT_OF_RANGE)

    before = site.status(pump)["time"]
    site.restart(pump)
    pump.run(f"ioe time {began - 86400}")
    assert site.status(pump)["time"] >= before
    (renewed,) = done["renewed"]
    reads(site, pump, "pump", "21.5", generation=1, expires=renewed["expires"])
    pump.run("node connect gateway ioe-gateway")
    gateway.event("session", id="pump", expires=renewed["expires"])
    assert renewed["expires"] > f"{soon + timedelta(days=340)}"


def roll_group_and_authority(site, pump, relay):
    """Both at once, so that one renewal serves. Until then the relay and the pump differ."""
    Path("gone.csv").write_text("id\ngone")
    ioe("enrol", *AT, "--csv", "gone.csv", "--out", "keys")
    ioe("revoke", *AT, "gone")
    assert ioe("inspect", "fleet/public/bulletin.ioe")["revoked_members"] == 1
    for what in ("group", "authority"):
        assert ioe("rollover", what, *AT)["not_renewed"] == 2
    ioe("rollover", "group", "--finish", *AT, code=2)
    site.start_gateway(pump, relay)
    site.renew({"pump": pump}, "--id", "pump")
    assert sender_of(reports(site, pump, "mixed")) == "pump"
    site.renew({"relay": relay})
    for what in ("group", "authority"):
        last = ioe("rollover", what, "--finish", *AT)["bulletin"]
    assert ioe("inspect", "fleet/public/bulletin.ioe")["revoked_members"] == 0
    return last


def roll_login_authority(site, pump):
    begun = ioe("rollover", "login", *AT)
    assert begun["not_renewed"] == 1
    ioe("rollover", "login", "--finish", *AT, code=2)
    site.start_gateway()
    site.await_news(pump, f".*Bulletin {begun['bulletin']} applies")
    site.renew({"pump": pump})
    return ioe("rollover", "login", "--finish", *AT)["bulletin"]


def test_new_keys(build_with_pump):
    site = build_with_pump()
    pump, old = site.pump, site.gateway
    reads(site, pump, "pump", "before")

    # The relay holds a report, and the bridge a reading, that were made for the old gateway.
    old.kill()
    Path("old.jsonl").write_text("\n".join(old.log))
    pump.run("node reading gateway in-flight")
    for relay in site.relays:
        pump.run(f"node report {relay.address} in-flight")
    ioe("rollover", "gateway", *AT)
    after = ("--after", "old.jsonl")
    gateway = site.start_gateway(pump, *site.relays, state="state-2", options=after)
    gateway.line(type="reading", text="in-flight")
    if not IS_PQID:
        gateway.line(type="report", text="in-flight")
    Path("state").rename("stolen")
    Path("state").symlink_to("state-2")
    ioe("rollover", "gateway", "--finish", *AT)
    await_bulletin(site, 3, pump)

    if IS_PQID:
        last = roll_login_authority(site, pump)
    else:
        assert reports(site, pump, "to-the-new-key")["receipt"].startswith("00000002")
        last = roll_group_and_authority(site, pump, site.relay)
    await_bulletin(site, last, pump)
    site.restart(pump)
    reads(site, pump, "pump", "after")
    if IS_PQID:
        # Its provider and its credential are both new.
        pump.run("node connect gateway ioe-gateway")
        site.gateway.event("session", id="pump")
    else:
        assert sender_of(reports(site, pump, "after")) == "pump"


def test_replays(build_with_pump):
    site = build_with_pump(spare=(5, 5), **({"mallory": (10, 0)} if IS_PQID else {}))
    pump, old, mallory = site.pump, site.gateway, site.mallory if IS_PQID else site.relay
    reads(site, pump, "pump", "21.5")
    if not IS_PQID:
        reports(site, pump, "door")
    recorded = {each for each in site.cables[site.bridge].heard if each[0] != Kind.QUERY}
    assert {each[0] for each in recorded} == ({0x5A} if IS_PQID else {0x2A, 0x5A})

    def replay(bridge, reason):
        for message in recorded:
            site.send_any(mallory, bridge, message)
            site.gateway.event("refused", address=mallory.address, reason=reason)
        assert site.gateway.lines == []

    site.restart(site.bridge)
    site.start_gateway()
    replay(site.bridge, "repeated")

    # Another computer and another radio, first knowing what the old one delivered and then not.
    ioe("rollover", "gateway", *AT)
    assert site.gateway.process.wait(60) == 3
    site.move(site.bridge, OUT_OF_RANGE)
    site.join(site.spare, "bridge")
    Path("old.jsonl").write_text("\n".join(old.log))
    site.start_gateway(pump, bridge=site.spare, state="second", options=("--after", "old.jsonl"))
    replay(site.spare, "repeated")
    site.start_gateway(pump, bridge=site.spare, state="third")
    replay(site.spare, "stale")
    assert site.status(pump)["gateway"] == site.spare.address
    reads(site, pump, "pump", "21.6")


def test_floods(build_with_pump):
    site = build_with_pump(pump=(20, 3), mallory=(5, 8))
    floods = {"old bulletins": Path("fleet/public/bulletin.ioe").read_bytes()}

    def read(text):
        site.pump.start(f"node reading gateway {text}")
        site.gateway.line(type="reading", id="pump", text=text)

    if IS_PQID:
        site.join(site.mallory, "bridge")
        site.further = Flooder(site, site.mallory)
        # Each of these asks for 6 KB.
        floods["queries"] = bytes([Kind.QUERY, 1, 2, 0, 0, 0, 0, 0])
        check_floods(site.pump, site.further.flooding, floods, read, readings=2)
        return
    site.flash(site.mallory, "mallory")
    site.join(site.mallory, "sensor")
    forged = bytes.fromhex(reports(site, site.pump, "door")["evidence"])
    floods["forged reports"] = forged[:20] + bytes([forged[20] ^ 1]) + forged[21:]
    check_floods(site.pump, partial(flooding, site.mallory), ANY_GATEWAYS | floods, read)


def test_large_fleet(build_with_pump):
    site = build_with_pump(spare=(5, 5))
    pump = site.pump
    Path("crate.csv").write_text("\n".join(["id", *(f"crate-{n}" for n in range(500))]))
    ioe("enrol", *AT, "--csv", "crate.csv", "--out", "keys")
    ioe("export", *AT, "--gateway", "north", "--out", "north")
    done = ioe("revoke", *AT, "--csv", "crate.csv")
    assert done["bytes"] <= (MESSAGE_MAX if IS_PQID else 1024)
    assert ioe("inspect", done["file"])["has_tree"]
    await_bulletin(site, done["bulletin"], pump, *site.relays)
    if IS_PQID:
        pump.run("node connect gateway ioe-gateway")
        site.gateway.event("session", id="pump")
    else:
        # The pump and its forwarder each fetch a proof for their handshake.
        assert sender_of(reports(site, pump, "door")) == "pump"

    north = site.start_further_gateway(site.spare, "north", pump)
    pump.run("node reading 1 first")
    site.gateway.line(text="first", gateway="ioe-gateway")
    site.move(site.bridge, OUT_OF_RANGE)
    pump.run("node reading gateway second")
    assert north.line(text="second", resent=True)["receipt"].startswith("00000001")
    site.restart(pump)
    pump.run("node reading gateway third")
    north.line(text="third", gateway="ioe-gateway/north")
