# SPDX-License-Identifier: Apache-2.0
"""Every key is replaced over the air, even after the authority was stolen."""

import shutil
from pathlib import Path

import pytest

from ioe._core import ffi, lib
from ioe._files import files
from ioe._fleet import TO_ALL
from simulation.adversary import ADDRESS
from simulation.machine import DAY, HOUR
from simulation.operator import ROLLOVERS
from simulation.parties import Board
from support.nodes import Chip, Sensor, outcome
from tool.cli import PASSPHRASE, attempt, enrol, failure, ioe
from tool.mesh import Mesh
from tool.test_life_cycle import RENEW
from tool.test_tool_limits import StoppedClock

AT, STOLEN = ("--authority", "fleet"), ("--authority", "stolen")
# Room for a login's messages.
LONG = 12000


def keys_of(board):
    handles = (getattr(lib, f"IOE_HANDLE_{name}") for name in ("KEY", "MEMBER", "IDKA_NODE"))
    return [board.chip.export(each) for each in handles]


@pytest.mark.parametrize("what", [*ROLLOVERS, "gateway/north"])
def test_every_device_works_after_a_rollover(story, what):
    before = keys_of(pump := story.operator.honest[0])
    story.operator.roll_over(what)
    story.calm()
    changed = {"group": [0, 1, 2], "authority": [0, 2], "idka": [0, 2], "all": [0, 1, 2]}
    assert [n for n, each in enumerate(keys_of(pump)) if each != before[n]] == changed.get(what, [])
    pump.reboot()
    story.calm()


def test_sessions_by_idka_work_under_both_master_keys_while_they_overlap(story):
    renewed, late = story.operator.honest[:2]
    late.is_awake = False
    story.operator.roll_over("idka")
    for _ in range(2):
        story.machine.pass_time(DAY)
        story.network.carry()
        story.operator.renew()
        story.network.carry()
    late.is_awake = True
    story.machine.pass_time(600)
    story.network.carry()
    assert (renewed.results("renewal"), late.results("renewal")) == (["ok"], [])
    for board in (renewed, late):
        assert story.talk(board, 0x7F01, b"ioe-gateway", "idka")


def test_a_theft_of_the_authority_and_its_passphrase(story, monkeypatch):
    network, operator = story.network, story.operator
    shutil.copytree("fleet", "stolen")
    assert "root" in failure("rollover", "bulletin", *STOLEN)[1]["cause"]
    ioe("init", "other", "--root", "other-root")
    assert failure("rollover", "all", *STOLEN, "--root", "other-root")[0] == 2

    # The thief revokes a device, replaces keys, and sends the fleet's time years ahead.
    enrol("mole", authority="stolen", out="loot")
    ioe("revoke", *STOLEN, "sensor-0")
    for what in ("gateway", "authority", "group"):
        ioe("rollover", what, "--now", *STOLEN)
    story.machine.pass_time(3000 * DAY)
    ioe("bulletin", *STOLEN, "--clock-is-right")
    story.machine.pass_time(-3000 * DAY)
    network.deliver(ADDRESS, TO_ALL, forged := Path("stolen/public/bulletin.ioe").read_bytes())
    assert min(each.chip.status.time for each in operator.honest) > story.machine.now + 2999 * DAY

    monkeypatch.setenv("IOE_NEW_PASSPHRASE", "one that the thief has not seen")
    ioe("rollover", "all", *AT, "--root", operator.root)
    assert attempt("bulletin", *AT).code != 0
    monkeypatch.setenv("IOE_PASSPHRASE", "one that the thief has not seen")
    story.calm()

    mole = network.boards[99] = Board(story.machine, 99, Path("loot/mole.keys"))
    mole.is_deaf = True
    for station in operator.stations:
        station.take(99, mole.request(anyway=True), False)
    operator.renew()
    assert not list(Path().glob("*/inbox/mole.renewal"))
    assert not story.talk(mole, operator.honest[0].address, b"sensor-0")
    assert {each.hear(ADDRESS, forged) for each in operator.honest if each is not mole} == {"stale"}


def test_a_fleet_gets_its_first_root_in_the_field(monkeypatch):
    monkeypatch.setenv("IOE_ROOT_PASSPHRASE", "the passphrase of the root")
    clock = StoppedClock(monkeypatch)
    ioe("init", "fleet", "--schemes", "cls")
    enrol("pump")
    chip = Chip(files.read_records(Path("keys/pump.keys")))
    assert "no root" in failure("rollover", "bulletin", *AT)[1]["cause"]
    assert "stolen with" in failure("rollover", "root", *AT, "--new-root", "fleet/r")[1]["cause"]
    for options in (
        ("root", "--new-root", "root"),
        ("bulletin", "--now", "--force", "--root", "root"),
    ):
        clock.pass_time(HOUR)
        number = ioe("rollover", *options, *AT)["bulletin"]
        chip.take_bulletin(Path("fleet/public/bulletin.ioe").read_bytes())
        chip.restart()
        assert chip.status.bulletin == number
    assert failure("rollover", "root", *AT, "--root", "root", "--new-root", "root")[0] == 2
    monkeypatch.setenv("IOE_ROOT_PASSPHRASE", "another passphrase")
    assert attempt("rollover", "bulletin", "--force", *AT, "--root", "root").code != 0


def logs_in(client, provider):
    channels, peer = ffi.new("uint32_t[2]"), ffi.new("struct ioe_identity *")
    own, its = lib.IOE_HANDLE_LOGIN_KEY, lib.IOE_HANDLE_PROVIDER_KEY
    before, after = [own, lib.IOE_HANDLE_PROVIDER, channels], [b"", b""]
    hello = client.make("connect", before, after, LONG)
    provider.call("listen", its, 0, channels + 1, b"")
    verdict = outcome(provider.make, "handshake", [its, channels[1], peer], [b"", hello], LONG)
    client.call("close", own, channels[0])
    outcome(provider.call, "close", its, channels[1])
    return verdict


@pytest.mark.parametrize("what", ["gateway", "login"])
def test_logins_follow_a_rollover(fleet, monkeypatch, what):
    def provider():
        made = Chip(files.read_records(Path("bundle")), data_size=LONG, record_max=LONG)
        made.call("set_time", int(clock.now))
        made.take_bulletin(Path("fleet/public/post-quantum.ioe").read_bytes())
        return made

    clock, held = StoppedClock(monkeypatch), files.read_records(Path("keys/pump.keys"))
    pump = Sensor(held, lambda: clock.now, message_max=LONG).start()
    mesh = Mesh({1: pump}, clock, LONG)
    ioe("bulletin", *AT, "--clock-is-right")
    mesh.start()
    assert logs_in(pump.chip, provider()) == "ok"
    before = pump.chip.export(lib.IOE_HANDLE_LOGIN_KEY)
    ioe("rollover", what, *AT)
    mesh.start()
    if what == "login":
        mesh.clock.pass_time(DAY)
        mesh.settle()
        assert len(ioe(*RENEW)["renewed"]) == 1
        mesh.settle()
        assert '"valve"' in (refusal := failure("rollover", what, "--finish", *AT)[1]["cause"])
        assert '"pump"' not in refusal
        ioe("rollover", what, "--finish", "--force", *AT)
        mesh.start()
    assert (pump.chip.export(lib.IOE_HANDLE_LOGIN_KEY) != before) == (what == "login")
    assert logs_in(pump.chip, provider()) == "ok"
    stale = Chip(held, data_size=LONG, record_max=LONG)
    stale.call("set_time", int(clock.now))
    assert logs_in(stale, provider()) != "ok"
    mesh.stop()


def test_no_overlap_makes_a_bulletin_that_the_devices_have_no_room_for(monkeypatch):
    for name in ("ROOT", "NEW_ROOT", "NEW"):
        monkeypatch.setenv(f"IOE_{name}_PASSPHRASE", PASSPHRASE)
    ioe("init", "fleet", "--schemes", "cls-p384", "--root", "root")
    ioe("bulletin", *AT, "--max-bytes", 512)
    for options in (("bulletin",), ("root", "--new-root", "next")):
        assert "512 bytes" in failure("rollover", *options, *AT, "--root", "root")[1]["cause"]
    assert not Path("next").exists()
    for options in (("bulletin", "--now"), ("all",)):
        assert ioe("rollover", *options, *AT, "--root", "root")["bytes"] <= 512
