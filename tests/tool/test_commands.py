# SPDX-License-Identifier: Apache-2.0
"""Signed commands, from `ioe command` to a node."""

import time
from pathlib import Path

import pytest

from ioe._files.records import Kind
from model import small_frames
from model.wire import record
from support.nodes import outcome
from tool.cli import attempt, enrol, failure, ioe, record_in
from tool.mesh import DAY, Mesh, sensor_with
from tool.star import AT, MAY_COMMAND


def command(*options, sender="boss", text="open"):
    return ioe("command", "--key", f"keys/{sender}.keys", "--text", text, *options)


def made(*options, **more):
    return bytes.fromhex(command(*options or ("--to", "pump"), **more)["hex"][0])


def modelled(ahead=0, fraction=1, lasts=9999, target=b"pump", is_prefix=0):
    issued, key = int(time.time()) + ahead, record_in("keys/boss.keys", Kind.CLS_KEY)
    return small_frames.command(
        key, issued << 32 | fraction, issued + lasts, target, b"", is_prefix
    )


@pytest.fixture
def pump(star):
    return star.remote("pump")


def test_each_device_that_it_is_for_acts_once_though_it_sleeps_or_the_gateway_restarts(star, pump):
    sleeper, valve = star.remote("pump-2"), star.remote("valve")
    assert pump.signs() == valve.signs() == "ok"
    about = command("--prefix", "pump", "--out", "inbox")
    command("--to", "valve", "--to", "pump", "--to", "valve", "--out", "inbox", text="close")
    assert ioe("inspect", about["file"])["records"][0]["to"] == "pump*"
    star.settle()
    assert star.told("command", "to") == ["pump*", "valve", "pump"]
    pump.settle()
    # Valve's is lost on its way.
    star.queues.clear()
    star.start()
    for each in (pump, sleeper, valve) * 2:
        star.settle(60)
        each.wake()
        each.signs()
    assert [each.payloads("command") for each in (pump, sleeper, valve)] == [
        [b"open", b"close"],
        [b"open"],
        [b"close"],
    ]
    assert star.told("command_taken") == ["pump", "pump", "pump-2", "valve"]
    assert {each.identity.name for each in pump.events if each.type == "command"} == {b"boss"}


def test_a_device_that_only_listens_is_offered_it_again_but_ever_less_often(star, pump):
    pump.signs()
    command("--to", "pump", "--out", "inbox")
    for _ in range(100):
        star.settle(2)
    assert [each[0] for each in star.queues.pop("pump")].count(Kind.COMMAND) == 5
    star.start()
    pump.settle()
    star.settle(600)
    assert (pump.payloads("command"), list(star.queues["pump"])) == ([b"open"], [])


def test_a_clock_that_is_set_back_lets_none_through_twice(star, pump):
    old, then = modelled(lasts=30 * DAY), int(time.time())
    star.settle(2 * DAY)
    pump.does("catch_up")
    commands = [modelled(fraction=number + 1) for number in range(12)]
    assert {pump.hear(0, each) for each in commands} == {"ok"}
    pump.chip.call("set_time", then)
    assert pump.hear(0, old) == "stale"
    star.settle(5)
    pump.does("catch_up")
    assert {pump.hear(0, each) for each in commands} == {"stale", "repeated"}


def test_serials_from_a_thiefs_future_give_way(star, pump):
    future = ((int(time.time()) + 2 * DAY) << 32).to_bytes(8)
    pump.chip.put("s", Kind.STORED_COMMANDS, record(Kind.STORED_COMMANDS, future * 11))
    assert pump.hear(0, made()) == "stale"
    star.settle(3700)
    pump.does("catch_up")
    assert pump.hear(0, made()) == "ok"


def test_a_command_reaches_a_mesh(crew, make_star):
    (star := make_star()).stop()
    pump = sensor_with("keys/pump.keys")
    pump.node.config.command_rights = MAY_COMMAND
    (mesh := Mesh({1: pump}, star.clock)).start()
    mesh.send({1: pump.reading()})
    command("--all", "--out", "inbox")
    mesh.settle()
    mesh.stop()
    assert (pump.payloads("command"), len(mesh.events_of("command_taken"))) == ([b"open"], 1)


def test_a_device_refuses_what_is_not_for_it_now_from_a_sender_with_the_rights(star, pump):
    good = made()
    refused = {
        made(sender="clerk"): "denied",
        made("--to", "pump-2"): "receiver",
        made("--to", "pum"): "receiver",
        made("--prefix", "pump-"): "receiver",
        made("--prefix", "v"): "receiver",
        modelled(-10, lasts=10): "expired",
        modelled(3700): "no_time",
        modelled(is_prefix=2): "encoding",
        good[:-66] + b"!" + good[-65:]: "forged",
        good[:10]: "length",
        good[:60]: "length",
    }
    assert {each: pump.hear(0, each) for each in refused} == refused
    pump.node.config.command_rights = 0
    assert pump.hear(0, good) == "denied"
    pump.node.config.command_rights = MAY_COMMAND | 2
    assert pump.hear(0, good) == "denied"
    pump.wake()
    assert [pump.hear(0, each) for each in (good, good, modelled())] == ["ok", "repeated", "ok"]
    pump.wake()
    assert (pump.hear(0, good), pump.payloads("command")) == ("repeated", [b"open", b""])


def test_a_device_with_no_time_takes_none(crew):
    pump = sensor_with("keys/pump.keys")
    pump.node.config.command_rights = MAY_COMMAND
    early = small_frames.command(record_in("keys/boss.keys", Kind.CLS_KEY), 1, 9, b"pump", b"")
    assert pump.hear(0, early) == "no_time"


@pytest.mark.parametrize(
    ("deed", "verdict"),
    [(("revoke", "boss"), "revoked"), (("rights", "boss", "--to", 1), "denied")],
)
def test_a_bulletin_stops_a_sender(star, pump, deed, verdict):
    ioe(*deed, *AT)
    pump.chip.take_bulletin(Path("fleet/public/bulletin.ioe").read_bytes())
    assert pump.hear(0, made()) == verdict


def test_the_gateway_says_who_refused_and_passes_on_nothing_forged_or_expired(star, pump):
    pump.signs()
    command("--to", "pump", "--out", "inbox", sender="clerk")
    Path("inbox/forged").write_bytes(made()[:-1] + b"!")
    Path("inbox/expired").write_bytes(modelled(-10, lasts=5))
    for _ in range(2):
        star.settle(60)
        pump.signs()
    assert (pump.results("command"), star.told("command_refused")) == (["denied"], ["pump"])
    assert star.told("ignored", "file") == ["inbox/forged"]
    # Nor one that a device has sent it.
    assert (star.verdict_on(made()), len(star.told("command", "to"))) == ("receiver", 1)


def test_it_brings_its_senders_proof_where_the_bulletin_has_a_tree(star, pump):
    enrol(
        *(names := [f"stolen-{number:053}" for number in range(30)]), options=("--schemes", "cls")
    )
    ioe("revoke", *AT, *names)
    star.settle()
    pump.signs()
    assert (pump.chip.status.tree != 0, pump.hear(0, made())) == (True, "no_proof")
    command("--all", "--out", "inbox")
    star.settle()
    pump.settle()
    assert pump.payloads("command") == [b"open"]


def test_commands_may_overtake_ten_others_and_none_is_taken_twice(star, pump):
    commands = [modelled(fraction=number + 1) for number in range(14)]
    order = [*range(3, 13), 1, 0, 2, 13, *range(14)]
    verdicts = [pump.hear(0, commands[each]) for each in order]
    assert verdicts[:14] == ["ok"] * 11 + ["stale", "ok", "ok"]
    assert set(verdicts[14:]) == {"stale", "repeated"}


def test_a_power_cut_or_a_damaged_record_never_lets_one_through_twice(star, pump):
    first = made()
    pump.chip.cut_power_after(0)
    assert pump.hear(0, first) == "storage"
    pump.wake()
    assert pump.hear(0, first) == "ok"
    pump.chip.put("s", Kind.STORED_COMMANDS, b"damaged")
    assert [pump.hear(0, each) for each in (first, first, made())] == ["stale"] * 3
    star.settle(7300)
    pump.does("catch_up")
    assert pump.hear(0, made()) == "ok"
    results = pump.chip.outcomes_with_a_failed_read(
        lambda: pump.node.call("receive", (0, False), first)
    )
    assert "ok" not in results
    assert outcome(pump.call, "receive", (0, True), made()) == "type"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--text", "x"], "whom it is for"),
        (["--all", "--to", "pump", "--text", "x"], "whom it is for"),
        (["--all"], "what it is"),
        (["--all", "--text", "x", "--hex", "00"], "what it is"),
        (["--all", "--hex", "0"], "--hex"),
        (["--all", "--text", "é" * 129], "256 bytes"),
        (["--all", "--text", "x", "--key", "keys/pump.keys"], "no rights"),
    ],
)
def test_mistakes(crew, options, cause):
    code, about = failure("command", "--key", "keys/boss.keys", *options)
    assert (code, cause in about["cause"]) == (2, True)
    assert attempt("command", "--key", "keys/boss.keys", "--all", "--text", "é" * 128).code == 0
