# SPDX-License-Identifier: Apache-2.0
"""The fleet that record_fleet.py left goes on where it stopped, with nothing lost."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ioe._files import records
from ioe._files.records import Kind
from ioe._fleet import TO_GATEWAY
from ioe._gateway.ledger import WITNESS, _stamp
from stored.record_fleet import LOST, NODES, RENEWAL, insert, prepare
from support import cards
from tool.cli import ioe, statuses
from tool.star import AT, Remote, Star

ONCE = (Kind.COMPACT_READING, Kind.SEALED_MESSAGE, Kind.SIGNED_READING, Kind.READING_WITH_NOTE)


def messages_in(path):
    return [bytes.fromhex(each) for each in Path(path).read_text().split()]


@pytest.fixture(autouse=True)
def clock(tmp_path, monkeypatch):
    """A copy, a minute after it was made."""
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("added-in-0.2"), tmp_path / "copy"))
    (made := prepare(monkeypatch)).pass_time(60)
    return made


@pytest.fixture
def star(clock):
    """A gateway drops the sessions of a state that was copied, so this must pass for its own."""
    (witness,) = Path("state").glob(f"{WITNESS}*")
    with closing(sqlite3.connect("state/gateway.db")) as connection, connection:
        connection.execute(
            "UPDATE settings SET value = ? WHERE name = 'witness'", [_stamp(witness)]
        )
    Path("inbox").mkdir()
    yield (made := Star(clock))
    made.stop()


def woken(name, star):
    """With nothing but its flash."""
    Path("keys").mkdir(exist_ok=True)
    Path(f"keys/{name}.keys").write_bytes(records.pack(Kind.DEVICE_KEYS, []))
    node = Remote(name, star, message_max=NODES[name])
    for shelf, index, text in map(str.split, Path(f"{name}-store.txt").read_text().splitlines()):
        node.chip.put(shelf, int(index), bytes.fromhex(text))
    node.wake()
    return node


def is_whole(authority):
    active = dict.fromkeys(("pump", "valve", "meter", "boss", "driver"), "active")
    return statuses(authority) == active | dict.fromkeys(LOST, "revoked")


def test_the_authority_answers_as_it_did_and_its_root_begins_a_term_that_devices_take(star):
    assert is_whole("fleet")
    ioe("renew", *AT, "--requests", "state/requests", "--out", "again", *RENEWAL)
    for name in NODES:
        assert Path(f"again/{name}.renewal").read_bytes() == (
            Path(f"parcels/{name}.renewal").read_bytes()
        )
    number = ioe("rollover", "bulletin", *AT, "--root", "root.ioe")["bulletin"]
    star.settle()
    for node in (woken(name, star) for name in NODES):
        node.does("catch_up")
        assert node.chip.status.bulletin == number


def test_a_backup_and_its_journal():
    assert ioe("restore", "backup.ioe", "restored", "--journal", "fleet/journal.ioe")["caught_up"]
    assert is_whole("restored")


def test_the_gateway_takes_what_was_on_its_way_but_nothing_twice(star):
    heard = [each for each in messages_in("heard.hex") if each[0] in ONCE]
    assert [star.verdict_on(each) for each in heard] == ["repeated"] * len(ONCE)
    unsent = messages_in("unsent.hex")
    assert [star.verdict_on(each) for each in unsent] == ["accepted"] * len(unsent)
    assert star.texts() == ["unsent"] * 5


@pytest.mark.parametrize("name", NODES)
def test_a_node_keeps_its_gateway_its_session_and_its_commands(star, name):
    node = woken(name, star)
    assert node.chip.status.is_post_quantum == (name == "pump")
    assert node.hear(0, Path(f"{name}-taken.ioe").read_bytes()) == "repeated"
    assert [node.signs(b"compact"), node.seals(b"sealed")] == ["ok", "ok"]
    assert {Kind.COMPACT_READING, Kind.SEALED_MESSAGE} <= {each[0] for each in node.sent}
    assert (star.texts(), node.payloads("command")) == (["compact", "sealed"], [b"waiting"])


def test_both_ends_remember_a_login_so_the_next_hello_is_short(star):
    pump = woken("pump", star)
    pump.does("disconnect", TO_GATEWAY)
    assert [pump.seals(), pump.seals()] == ["not_found", "ok"]
    assert [e[0] for e in pump.sent if e[0] in (Kind.LOGIN_HELLO, Kind.LOGIN_SHORT_HELLO)] == [
        Kind.LOGIN_SHORT_HELLO
    ]


@pytest.mark.parametrize("name", NODES)
def test_a_renewal_that_was_under_way(star, name):
    node = woken(name, star)
    assert node.hear(0, Path(f"parcels/{name}.renewal").read_bytes()) == "ok"
    assert node.signs() == "ok"
    assert star.lines[-1]["expires"].startswith("2030-01-01")


def test_the_card(monkeypatch):
    insert(monkeypatch, cards.Chip(Path("card.bin").read_bytes()))
    Path("note").write_text("unlock")
    ioe("card", "sign", "note", "--to", "fleet/public/trust.ioe", "--out", "lasting")
    reading = ("--reading", "state/announcement.ioe", "--out", "of-a-period")
    ioe("card", "sign", "note", "--to", "fleet/public/trust.ioe", *reading)
    assert ioe("open", *AT, "lasting")["text"] == "unlock"
    assert [ioe("trace", *AT, each)["id"] for each in ("lasting", "of-a-period")] == ["driver"] * 2
    assert ioe("card", "renew", *AT, "--id", "driver")["status"] == "active"
