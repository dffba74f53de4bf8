# SPDX-License-Identifier: Apache-2.0
"""`ioe card`, with the card's own code in place of a reader."""

import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from ioe import gsc
from ioe._device import pcsc
from support.cards import Chip
from tool.cli import PASSPHRASE, attempt, enrol, failure, ioe, reason, statuses
from tool.mesh import DAY, Mesh
from tool.test_tool_limits import StoppedClock

AT = ("--authority", "fleet")
PERSONALISE, RENEW = (("card", each, *AT, "--id", "driver") for each in ("personalise", "renew"))
SIGN = ("card", "sign", "note", "--to", "fleet/public/trust.ioe")


class Reader:
    def __init__(self, monkeypatch):
        self.chip = Chip()
        monkeypatch.setattr(pcsc, "connect", lambda _: nullcontext(self.chip.reset().transmit))
        monkeypatch.setenv("IOE_PIN", "271828")


@pytest.fixture
def clock(monkeypatch):
    return StoppedClock(monkeypatch)


@pytest.fixture
def reader(clock, fleet, monkeypatch):
    return Reader(monkeypatch)


def signed(*options):
    Path("made").write_bytes(bytes.fromhex(ioe(*SIGN, *options)["hex"]))
    return "made"


def verdict_of_a_gateway(clock):
    ioe("bulletin", *AT, "--clock-is-right")
    (mesh := Mesh({}, clock)).start(state := f"state-{clock.now}")
    Path("made").unlink(missing_ok=True)
    result = attempt(*SIGN, "--reading", f"{state}/announcement.ioe", "--out", "made", "--json")
    lines, refused = mesh.send({1: result.code == 0 and Path("made").read_bytes()})
    mesh.stop()
    return result.json.get("fix") or refused.get(1) or lines[0]["text"]


def test_its_message_opens_and_is_traced_until_it_is_revoked(reader):
    assert ioe(*PERSONALISE)["status"] == "active"
    _, destination = gsc.receiver_keygen()
    Path("other").write_bytes(destination)
    ioe(*SIGN, "--to", "other", "--ad", "door", "--out", "made")
    assert ioe("open", *AT, "made", "--ad", "door")["text"] == "21.5 C"
    assert ioe("trace", *AT, "made", "--ad", "door")["id"] == "driver"
    ioe("revoke", *AT, "driver")
    assert reason("open", *AT, signed()) == (1, "revoked")
    assert "revoked" in failure(*RENEW)[1]["cause"]
    assert "locked" in failure(*PERSONALISE)[1]["cause"]
    reader.chip = Chip()
    assert ioe(*PERSONALISE)["generation"] == 2
    assert ioe("open", *AT, signed())["text"] == "21.5 C"


def test_a_gateway_takes_its_readings_while_it_has_periods(reader, clock):
    ioe(*PERSONALISE)
    assert verdict_of_a_gateway(clock) == "21.5 C"
    assert ioe("trace", *AT, "made")["id"] == "driver"
    clock.pass_time(600 * DAY)
    assert verdict_of_a_gateway(clock) == "Run `ioe card renew`."
    assert "driver" in ioe("status", *AT)["periods_ending"]
    ioe(*RENEW)
    assert verdict_of_a_gateway(clock) == "21.5 C"
    ioe("revoke", *AT, "driver")
    assert verdict_of_a_gateway(clock) == "revoked"


def test_it_expires_and_is_renewed_with_another_id(reader, clock):
    ioe(*PERSONALISE, "--expires", clock.now + 10 * DAY)
    clock.pass_time(11 * DAY)
    assert verdict_of_a_gateway(clock) == "expired"
    assert reason("open", *AT, signed()) == (1, "expired")
    assert "--days" in failure(*RENEW)[1]["fix"]
    for days in (30, 60):
        ioe(*RENEW, "--days", days)
        assert verdict_of_a_gateway(clock) == ioe("open", *AT, signed())["text"] == "21.5 C"


def test_it_follows_its_group_through_a_rollover(reader, clock):
    ioe("revoke", *AT, "pump", "valve")
    ioe(*PERSONALISE)
    ioe("rollover", "group", *AT)
    assert "driver" in failure("rollover", "group", "--finish", *AT)[1]["cause"]
    assert not ioe("status", *AT)["rollovers"][0]["can_finish"]
    ioe(*RENEW)
    assert ioe("status", *AT)["rollovers"][0]["can_finish"]
    ioe("rollover", "group", "--finish", *AT)
    assert verdict_of_a_gateway(clock) == ioe("open", *AT, signed())["text"] == "21.5 C"


def test_after_a_theft_of_the_authority_only_a_new_card_is_renewed(reader, monkeypatch):
    monkeypatch.setenv("IOE_ROOT_PASSPHRASE", "the passphrase of the root")
    monkeypatch.setenv("IOE_NEW_PASSPHRASE", PASSPHRASE + "!")
    ioe("rollover", "root", *AT, "--new-root", "root")
    ioe("rollover", "root", "--finish", *AT)
    ioe(*PERSONALISE)
    ioe("rollover", "all", *AT, "--root", "root")
    monkeypatch.setenv("IOE_PASSPHRASE", PASSPHRASE + "!")
    assert "thief" in failure(*RENEW)[1]["cause"]
    ioe("revoke", *AT, "driver")
    reader.chip = Chip()
    ioe(*PERSONALISE)
    assert ioe(*RENEW)["generation"] == 2


def test_a_blocked_card_gets_a_new_pin(reader, monkeypatch):
    ioe(*PERSONALISE)
    monkeypatch.setenv("IOE_PIN", " 0042 ")
    assert [reason(*SIGN) for _ in range(4)] == [(1, "pin")] * 3 + [(1, "blocked")]
    ioe(*RENEW, "--new-pin")
    assert ioe("open", *AT, signed())["text"] == "21.5 C"


@pytest.mark.parametrize("commands", [2, 3, 5, 17, 19])
def test_a_card_that_is_pulled_out_is_finished_by_the_same_command(reader, commands):
    reader.chip.commands_left = commands
    assert attempt(*PERSONALISE).code != 0
    assert statuses()["driver"] == "unfinished"
    reader.chip.commands_left = float("inf")
    ioe(*PERSONALISE)
    assert ioe("trace", *AT, signed())["status"] == "active"


def test_one_that_was_locked_before_the_authority_heard_of_it_is_finished_too(reader):
    def pull_after_the_lock(apdu, transmit=reader.chip.transmit):
        answer = transmit(apdu)
        return b"" if apdu[1] == 0x44 else answer

    reader.chip.transmit = pull_after_the_lock
    assert failure(*PERSONALISE)[0] == 4
    del reader.chip.transmit
    assert ioe(*PERSONALISE)["status"] == "active"


def test_the_wrong_card_or_id_changes_nothing(reader):
    assert "personalise" in failure(*SIGN)[1]["fix"]
    assert "already enrolled" in failure(*PERSONALISE[:-1], "pump")[1]["cause"]
    ioe(*PERSONALISE)
    own, before = reader.chip, statuses()
    assert "locked" in failure(*PERSONALISE[:-1], "another")[1]["cause"]
    assert "not the card" in failure(*RENEW[:-1], "pump")[1]["cause"]
    reader.chip = Chip()
    assert "already enrolled" in failure(*PERSONALISE)[1]["cause"]
    assert (statuses(), reader.chip.changes) == (before, [])
    ioe(*PERSONALISE[:-1], "another")
    assert "not the card" in failure(*RENEW)[1]["cause"]
    reader.chip = own
    assert enrol("driver", options=("--schemes", "gsc"))["enrolled"] == 0
    assert ioe("trace", *AT, signed())["id"] == "driver"


@pytest.mark.parametrize("pin", ["123", "123456789", "12a4", "١٢٣٤", ""])
def test_a_mistyped_pin_or_order_costs_no_try(reader, monkeypatch, pin):
    ioe(*PERSONALISE)
    reader.chip.heard.clear()
    Path("long").write_bytes(bytes(256))
    for arguments in (
        (*SIGN, *SIGN[-2:]),
        (*SIGN, "--ad", "a" * 256),
        (*SIGN, "--to", "note"),
        (*SIGN, "--out", "note"),
        ("card", "sign", "long", *SIGN[-2:]),
    ):
        assert failure(*arguments)[0] == 2
    monkeypatch.setenv("IOE_PIN", pin)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: False)
    assert (failure(*SIGN)[0], reader.chip.heard) == (2, [])


@pytest.mark.parametrize("answer", [b"", b"\x6a\x82", b"\x61\x01"])
def test_another_kind_of_card_is_named(reader, answer):
    reader.chip.transmit = lambda apdu: answer
    assert "no ioe application" in failure(*SIGN)[1]["cause"]


def test_an_authority_with_a_group_alone_issues_cards(reader):
    ioe("init", "plain", "--schemes", "gsc")
    ioe("card", "personalise", "--authority", "plain", "--id", "driver")
    ioe("card", "sign", "note", "--to", "plain/public/trust.ioe", "--out", "made")
    assert ioe("open", "--authority", "plain", "made")["text"] == "21.5 C"


@pytest.mark.parametrize(("has_package", "code"), [(True, 4), (False, 6)])
def test_without_the_service_or_its_package(fleet, monkeypatch, has_package, code):
    monkeypatch.setenv("IOE_PIN", "271828")
    monkeypatch.setenv("PCSCLITE_CSOCK_NAME", str(Path("no-socket").resolve()))
    if not has_package:
        monkeypatch.setitem(sys.modules, "smartcard", None)
    assert failure(*SIGN)[0] == code
