# SPDX-License-Identifier: Apache-2.0
"""Compact readings, lasting sessions, sensors that hear nothing, and LoRaWAN's frames."""

import shutil
import time
from pathlib import Path

import pytest

from ioe._core import NULL, ffi, lib
from ioe._files.records import Kind
from ioe._fleet import TO_GATEWAY
from model import small_frames
from support.nodes import AUTHORITY, KEY, outcome
from tool.cli import enrol, ioe, record_in
from tool.mesh import DAY, sensor_with
from tool.star import AT, RENEW, Remote


@pytest.fixture
def pump(star):
    """The gateway knows its key, and they have a lasting session."""
    made = star.remote("pump")
    assert (made.signs(), made.seals(), made.results("connected")) == ("ok", "not_found", ["ok"])
    assert star.texts() == ["21.5"]
    return made


def kept(pump, call, *arguments):
    """The message of a call, which does not reach the gateway."""
    pump.call(call, *arguments)
    (*_, message), *_ = pump.flush()
    return message


def session_in(pump):
    held = pump.chip.lib.ioe_host_get(pump.chip.host, ord("s"), Kind.STORED_SESSION)
    return bytes(held.data[0 : held.len]) if held.len else b""


def test_a_reading_is_compact_once_the_gateway_knows_its_key(star, pump):
    pump.wake()
    pump.sent.clear()
    assert (pump.signs(b"1234"), [len(each) for each in pump.sent]) == ("ok", [64])
    assert [(each["type"], each["id"], each["text"]) for each in star.lines] == [
        ("reading", "pump", "1234")
    ]
    assert star.verdict_on(pump.sent[0]) == "repeated"
    key, authority = (record_in("keys/pump.keys", e) for e in (Kind.CLS_KEY, Kind.CLS_AUTHORITY))
    epoch = pump.chip.status.epoch
    assert small_frames.open_compact(authority, key, epoch, pump.sent[0]) == b"1234"
    assert star.verdict_on(small_frames.compact(key, epoch, 1 << 20, b"model")) == "accepted"


@pytest.mark.parametrize(
    "call", [("send_reading", TO_GATEWAY), ("send_sealed",)], ids=["compact", "sealed"]
)
def test_no_change_or_cut_passes(star, pump, call):
    message = kept(pump, *call, b"21.5")
    flipped = [
        message[:at] + bytes([message[at] ^ 1 << at % 8]) + message[at + 1 :]
        for at in range(len(message))
    ]
    cut = [message[:length] for length in range(1, len(message))]
    assert "accepted" not in {star.verdict_on(each) for each in (*flipped, *cut, message + b"0")}
    assert (star.verdict_on(message), star.texts()) == ("accepted", ["21.5"])


def test_a_compact_reading_is_for_one_epoch_and_obeys_the_bulletin(star, pump):
    key, epoch = record_in("keys/pump.keys", Kind.CLS_KEY), pump.chip.status.epoch
    assert star.verdict_on(small_frames.compact(key, epoch + 251, 1 << 20, b"")) == "forged"
    ioe("revoke", *AT, "pump")
    star.settle()
    messages = kept(pump, "send_reading", TO_GATEWAY, b""), kept(pump, "send_sealed", b"0")
    assert [star.verdict_on(each) for each in messages] == ["revoked", "revoked"]


def test_new_keys_lose_no_reading(star, pump):
    star.send("pump", pump.request(anyway=True))
    ioe(*RENEW, "--days", 365)
    star.settle()
    pump.settle()
    assert (pump.results("renewal"), session_in(pump)) == (["ok"], b"")
    pump.sent.clear()
    assert [pump.signs(b"whole"), pump.signs(b"compact")] == ["ok", "ok"]
    assert [each[0] for each in pump.sent] == [
        Kind.SIGNED_READING,
        Kind.QUERY,
        Kind.COMPACT_READING,
    ]
    assert [pump.seals(), pump.seals(b"sealed")] == ["not_found", "ok"]
    assert star.texts() == ["whole", "compact", "sealed"]


@pytest.mark.parametrize("fate", ["lost", "copied"])
def test_a_node_comes_back_to_a_gateway_that_has_forgotten_it(star, pump, fate):
    shutil.copytree("state", "copy")
    pump.sent.clear()
    assert (pump.signs(), pump.seals(), len(star.texts())) == ("ok", "ok", 2)
    recorded = pump.sent[:]
    star.stop()
    shutil.rmtree("state")
    if fate == "copied":
        Path("copy").rename("state")
    star.start()
    assert [star.verdict_on(each) for each in recorded] == ["not_found", "not_found"]
    assert [pump.signs(b"lost"), pump.signs(b"signed")] == ["ok", "ok"]
    assert [pump.seals(b"lost"), pump.seals(), pump.seals(b"sealed")] == ["ok", "not_found", "ok"]
    assert star.texts() == ["signed", "sealed"]


def test_a_session_outlasts_both_ends_and_takes_each_message_once(star, pump):
    for turn in range(3):
        pump.wake()
        star.start()
        pump.sent.clear()
        assert (pump.seals(bytes(24)), [len(each) for each in pump.sent]) == ("ok", [51])
        assert (star.verdict_on(pump.sent[0]), star.texts()) == ("repeated", ["\0" * 24])
        assert small_frames.unseal(session_in(pump), pump.sent[0]) == bytes(24)

        star.hub.orders.say("pump", b"order %d" % turn)
        star.settle()
        (order,) = star.queues["pump"]
        pump.settle()
        pump.wake()
        assert pump.hear(0, order) == "repeated"
    assert pump.payloads("private") == [b"order 0", b"order 1", b"order 2"]
    assert (pump.hear(0, pump.sent[0]), pump.seals(b"")) == ("forged", "length")
    assert [outcome(pump.call, "disconnect", TO_GATEWAY) for _ in "12"] == ["ok", "not_found"]
    assert session_in(pump) == b""


def test_an_order_is_given_out_only_once_its_counter_is_stored(star, pump):
    star.hub.orders.say("pump", b"open")
    star.settle()
    pump.chip.cut_power_after(0)
    assert pump.hear(0, order := star.queues["pump"].pop()) == "storage"
    pump.wake()
    assert (pump.hear(0, order), pump.payloads("private")) == ("ok", [b"open"])


def test_a_counter_that_comes_again_shows_nothing_of_the_plaintexts(star, pump):
    counter = pump.chip.lib.ioe_host_get(pump.chip.host, ord("s"), Kind.STORED_COUNTER)
    earlier, made = bytes(counter.data[0 : counter.len]), []
    for payload in (bytes(16), bytes(15) + b"\1"):
        pump.chip.put("s", Kind.STORED_COUNTER, earlier)
        pump.wake()
        made.append(kept(pump, "send_sealed", payload))
    assert made[0][:11] == made[1][:11]
    assert sum(a == b for a, b in zip(made[0][27:], made[1][27:], strict=True)) < 6


def test_a_session_ends_with_its_gateway_its_keys_or_its_record(star, pump):
    whole = session_in(pump)
    for damaged in (
        whole[:-1],
        whole[:20],
        whole[:80] + b"\xff" * 9,
        whole[:9] + b"?" + whole[10:],
    ):
        pump.chip.put("s", Kind.STORED_SESSION, damaged)
        assert outcome(pump.chip.make, "seal_lasting", [], [b"0"]) == "not_found"
    pump.chip.put("s", Kind.STORED_SESSION, whole)
    ioe("rollover", "gateway", *AT)
    pump.chip.take_bulletin(Path("fleet/public/bulletin.ioe").read_bytes())
    assert outcome(pump.chip.make, "seal_lasting", [], [b"0"]) == "not_found"
    assert outcome(pump.chip.make, "open_lasting", [NULL], [bytes(30)]) == "not_found"
    pump.chip.call("erase")
    assert session_in(pump) == b""


def test_a_forged_notice_costs_one_write_for_each_reading_at_most(star, pump):
    hint, session = kept(pump, "send_reading", TO_GATEWAY, b"")[3:7], session_in(pump)[3:7]

    def verdict(kind, subject):
        return pump.hear(
            0, bytes([Kind.NOTICE, 1, 1, getattr(lib, f"IOE_NOTICE_{kind}")]) + subject
        )

    wrong = [
        ("UNKNOWN_KEY", session),
        ("UNKNOWN_SESSION", hint),
        ("COMMAND_TAKEN", hint),
        ("KNOWN_KEY", hint[:3]),
    ]
    assert [verdict(*each) for each in wrong] == ["mismatch", "mismatch", "unsupported", "length"]
    turns = [verdict(kind, hint) for kind in ("KNOWN_KEY", "UNKNOWN_KEY", "KNOWN_KEY")]
    assert turns == ["repeated", "ok", "repeated"]
    assert kept(pump, "send_reading", TO_GATEWAY, b"")[0] == Kind.SIGNED_READING


def test_a_sensor_that_hears_nothing_for_a_year_is_accepted_once_for_each_reading(star, pump):
    valve, star.is_deaf, recorded = star.remote("valve"), True, []
    valve.config["is_compact"] = False
    for day in range(1, 367):
        star.settle(DAY)
        if day % 61 == 0:
            star.start()
            for each in (pump, valve):
                each.wake()
                each.sent.clear()
            assert [pump.signs(b"compact"), pump.seals(b"sealed"), valve.signs(b"whole")] == [
                "ok"
            ] * 3
            assert [each.get("late") for each in star.lines] == [True, None, True]
            assert star.texts() == ["compact", "sealed", "whole"]
            recorded += pump.sent + valve.sent
            assert "accepted" not in set(map(star.verdict_on, recorded))
    assert star.verdict_on(valve.report()) != "accepted"

    # Once it has moved on, and that epoch has closed too, its marks in the first can go.
    never_sent = kept(valve, "send_reading", TO_GATEWAY, b"")
    star.is_deaf = False
    assert [valve.signs(), valve.signs()] == ["ok", "ok"]
    for _ in range(9):
        star.settle(DAY)
    assert {star.verdict_on(each) for each in (never_sent, recorded[-1])} == {"stale"}
    assert star.ledger.value("SELECT count(DISTINCT epoch) FROM seen") == 2
    star.settle(800 * DAY)
    for _ in range(9):
        star.settle(DAY)
    assert star.ledger.value("SELECT count(*) FROM seen") == 0
    assert "accepted" not in set(map(star.verdict_on, recorded))


@pytest.mark.parametrize(("lag", "loss"), [(False, 0), (True, 0), (True, 0.2)])
def test_the_life_cycle_in_frames_of_51_bytes(make_star, lag, loss):
    star = make_star(frame_size=51, lag=lag, loss=loss)
    pump = star.remote("pump")

    def until(is_done, action):
        for _ in range(40 if loss else 2):
            action()
            if is_done():
                return
            star.settle(600)
        raise AssertionError(star.events)

    until(lambda: "signed" in star.texts(), lambda: pump.signs(b"signed"))
    until(lambda: "sealed" in star.texts(), lambda: pump.seals(b"sealed"))
    until(lambda: "door" in star.texts(), lambda: pump.does("send_report_directly", b"door"))
    ioe(
        "command",
        "--key",
        "keys/boss.keys",
        "--all",
        "--text",
        "open",
        "--minutes",
        999,
        "--out",
        "inbox",
    )
    star.settle()
    until(lambda: star.told("command_taken"), lambda: pump.does("catch_up"))
    assert pump.payloads("command") == [b"open"]

    ioe("rollover", "authority", *AT)
    Path("bundle").unlink()
    star.start()
    until(
        lambda: star.told("renewal_request"), lambda: (pump.does("catch_up"), pump.does("catch_up"))
    )
    ioe(*RENEW)
    star.settle()
    until(lambda: "ok" in pump.results("renewal"), lambda: pump.does("catch_up"))
    until(lambda: "again" in star.texts(), lambda: pump.seals(b"again"))


def test_a_sealed_reading_takes_one_frame_and_a_deaf_node_gets_few(make_star):
    star = make_star(frame_size=51)
    pump = star.remote("pump")
    assert [pump.seals(), pump.seals()] == ["not_found", "ok"]
    pump.wake()
    pump.sent.clear()
    assert (pump.seals(), len(pump.sent)) == ("ok", 1)
    star.hub.orders.say("pump", b"open")
    for _ in range(64):
        star.send("pump", pump.chip.make("seal_lasting", [], [b"0"]))
    assert len(star.queues["pump"]) == 8
    pump.seals()
    assert (pump.payloads("private"), star.told("sent")) == ([b"open"], ["pump"])


@pytest.mark.parametrize(
    ("frame_size", "pace", "queries"), [(51, 0, 1), (51, 1, 25), (None, 0, 150)]
)
def test_news_is_asked_for_as_often_as_the_link_or_the_pace_says(
    make_star, frame_size, pace, queries
):
    star = make_star(frame_size=frame_size)
    pump = star.remote("pump")
    pump.node.pace.announce = pace * 3_600_000
    pump.does("catch_up")
    pump.sent.clear()
    for _ in range(150):
        star.settle(601)
        pump.settle()
    assert [frame[0] for frame in pump.sent].count(Kind.QUERY) == queries


@pytest.mark.parametrize("way", ["signs", "seals"])
def test_on_short_frames_a_bulletin_and_a_command_follow_readings(make_star, way):
    star = make_star(frame_size=51, lag=True)
    pump = star.remote("pump")
    assert [pump.seals(), pump.signs()] == ["not_found", "ok"]
    ioe("revoke", "valve", *AT)
    ioe("command", "--key", "keys/boss.keys", "--all", "--text", "open", "--out", "inbox")
    for _ in range(4):
        star.settle(10)
        assert getattr(pump, way)() == "ok"
    assert pump.chip.status.bulletin == star.hub.gateway.core.bulletin_number
    assert pump.payloads("command") == [b"open"]


def test_the_longest_sealed_message(star):
    pump = Remote("pump", star, message_max=9000)
    assert [pump.seals(), pump.seals()] == ["no_epoch", "not_found"]
    assert [pump.seals(bytes(size)) for size in (8192, 8193)] == ["ok", "length"]
    assert star.verdict_on(pump.sent[-1] + b"0") == "length"
    for size in (8192, 8193):
        star.hub.orders.say("pump", bytes(size))
    star.settle()
    pump.settle()
    assert (pump.payloads("private"), star.told("unsent")) == ([bytes(8192)], ["pump"])


def test_a_mailbox_has_a_limit(star, pump):
    for _ in range(65):
        star.hub.orders.say("pump", b"open")
    star.settle()
    assert (len(star.told("sent")), len(star.told("unsent"))) == (64, 1)


def test_an_ordinary_session_is_not_written_down(star):
    pump = star.remote("pump")
    assert pump.does("connect", TO_GATEWAY, b"ioe-gateway") == "ok"
    assert star.verdict_on(bytes([Kind.SEALED_MESSAGE, 1, 1]) + bytes(30), "pump") == "not_found"
    assert pump.does("send_private", TO_GATEWAY, b"hello") == "ok"
    assert (star.texts(), star.ledger.value("SELECT count(*) FROM sessions")) == (["hello"], 0)
    channel = ffi.new("uint32_t *")
    pump.chip.call("listen", KEY, AUTHORITY, channel, b"")
    assert outcome(pump.chip.call, "keep_session", KEY, channel[0]) == "state"


@pytest.mark.parametrize("frame_size", [None, 51])
@pytest.mark.parametrize("way", ["signs", "seals"])
def test_a_node_that_is_hardly_ever_awake_takes_bulletins_and_renews(make_star, way, frame_size):
    star = make_star(frame_size=frame_size, lag=True)
    enrol("sleeper", options=("--expires", int(time.time()) + 33 * DAY))
    star.settle()
    sleeper = star.remote("sleeper")
    assert sleeper.seals() == "not_found"
    ioe("revoke", "valve", *AT)
    for _ in range(40):
        star.settle(DAY)
        sleeper.wake()
        # New keys end a session.
        assert "ok" in (getattr(sleeper, way)() for _ in "12")
        if star.told("renewal_request"):
            ioe(*RENEW, "--days", 365)
    assert (len(star.texts()), sleeper.results("renewal")[0]) == (40, "ok")
    assert sleeper.chip.status.bulletin == star.hub.gateway.core.bulletin_number


def test_a_late_copy_keeps_the_session_and_a_counter_that_went_back_ends_it(star, pump):
    counter = pump.chip.lib.ioe_host_get(pump.chip.host, ord("s"), Kind.STORED_COUNTER)
    earlier = bytes(counter.data[0 : counter.len])
    pump.seals()
    copy = pump.sent[-1]
    for _ in range(2):
        pump.wake()
        pump.seals()
    assert star.verdict_on(copy, "pump") == "stale"
    star.settle()
    pump.wake()
    pump.settle()
    assert pump.seals() == "ok"

    pump.chip.put("s", Kind.STORED_COUNTER, earlier)
    pump.wake()
    star.texts()
    assert [pump.seals(each) for each in (b"1", b"2", b"3")] == ["ok", "not_found", "ok"]
    assert star.texts() == ["3"]


@pytest.mark.parametrize("was_offered", [False, True])
def test_an_order_follows_a_sleeper_to_its_new_address(star, pump, was_offered):
    star.hub.orders.say("pump", b"open")
    if was_offered:
        assert star.hub.offer_for("pump")
    pump.wake()
    pump.address = "elsewhere"
    pump.seals()
    assert (pump.payloads("private"), star.told("sent")) == ([b"open"], ["pump"])


def test_orders_go_on_after_a_node_has_ended_its_session(star, pump):
    pump.does("disconnect", TO_GATEWAY)
    for payload in (b"lost", b"open"):
        star.hub.orders.say("pump", payload)
        star.settle()
        pump.settle()
    assert (star.told("unsent"), pump.payloads("private")) == (["pump"], [b"open"])


def test_a_bulletin_from_a_stranger_does_not_come_before_its_lists(star, pump):
    enrol(*(stolen := [f"stolen-{number}" for number in range(120)]))
    ioe("revoke", *AT, *stolen)
    bulletin = Path("fleet/public/bulletin.ioe").read_bytes()
    for message in (bulletin, bytes([Kind.MESSAGE_WITH_PROOF, 1, 1, 0, 1, 0]) + bulletin):
        assert star.verdict_on(message) != "accepted"
    star.settle()
    assert (pump.signs(), star.texts()) == ("ok", ["21.5"])


def test_a_gateway_with_associated_data_takes_no_compact_reading(star, pump):
    compact = kept(pump, "send_reading", TO_GATEWAY, b"21.5")
    star.start(ad=b"site")
    assert (compact[0], star.verdict_on(compact)) == (Kind.COMPACT_READING, "not_found")


def test_parcels_for_lines_with_no_address_all_come_out(star):
    enrol(*(names := [f"many-{number}" for number in range(70)]))
    star.settle()
    for name in names:
        star.send("", sensor_with(f"keys/{name}.keys").request(anyway=True))
    ioe(*RENEW, "--days", 365)
    star.settle()
    assert [each[0] for each in star.queues[""]] == [Kind.PARCEL] * 70


def test_a_gateway_seals_nothing_for_a_revoked_node(star, pump):
    ioe("revoke", *AT, "pump")
    star.settle()
    star.queues.clear()
    star.hub.orders.say("pump", b"open")
    star.settle()
    assert (star.told("unsent"), list(star.queues["pump"])) == (["pump"], [])


def test_a_sealed_message_that_is_too_short_gets_no_notice(star, pump):
    short = bytes([Kind.SEALED_MESSAGE, 1, 1, 0])
    pump.does("disconnect", TO_GATEWAY)
    assert (pump.hear(0, short), pump.flush()) == ("length", [])
    assert star.verdict_on(short) == "length"


def test_notices_and_compact_readings_need_a_key_and_a_gateway(star, pump):
    def notice(kind, subject):
        return bytes([Kind.NOTICE, 1, 1, kind]) + subject

    unknown_key = notice(lib.IOE_NOTICE_UNKNOWN_KEY, bytes(4))
    assert pump.hear(0, notice(lib.IOE_NOTICE_STALE_COUNTER, bytes(4))) == "mismatch"
    assert outcome(pump.chip.call, "apply_notice", AUTHORITY, unknown_key) == "type"
    results = pump.chip.outcomes_with_a_failed_read(
        lambda: pump.chip.make("sign_compact", [KEY], [b""])
    )
    assert results == {"storage"}
    assert sensor_with("keys/valve.keys").start(b"").hear(0, unknown_key) == "unsupported"
