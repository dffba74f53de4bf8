# SPDX-License-Identifier: Apache-2.0
"""A short life of a mixed fleet, in which each kind of message and file is made: the seeds.

Its keys are the same in every run, so a corpus and a finding stay of use.
"""

import shutil
import time
from pathlib import Path

from ioe._core import lib
from ioe._fleet import TO_GATEWAY
from simulation.machine import DAY
from simulation.story import Story
from support.nodes import GATEWAY_NAME, outcome
from tool.cli import attempt, enrol, ioe
from tool.star import AT, MAY_COMMAND


def found(patch, library=lib):
    """`sensor-0` and `pump` are post-quantum; `sensor-1` and `valve` are not; `boss` commands."""
    patch.setattr("simulation.operator.BOARDS", 2)
    story = Story(patch, 1, library, "mixed")
    patch.setattr(time, "time_ns", lambda: int(time.time() * 1e9))
    enrol("pump", "boss", options=("--rights", MAY_COMMAND))
    enrol("valve", options=("--schemes", "cls,gsc,idka"))
    for board in story.network.boards.values():
        board.node.config.command_rights, board.node.config.is_compact = MAY_COMMAND, True
    settle(story)
    return story


def settle(story, seconds=60):
    story.operator.deliver()
    for _ in range(3):
        story.machine.pass_time(seconds)
        story.network.carry()


def command_all(inbox):
    ioe("command", "--key", "keys/boss.keys", "--all", "--text", "open", "--out", inbox)


def revoke_a_crate():
    """So many that the bulletin has a tree."""
    enrol(*(names := [f"crate-{n}" for n in range(100)]), out="crate", options=("--schemes", "cls"))
    ioe("revoke", *AT, *names)


def talk(story):
    boards, station = list(story.network.boards.values()), story.operator.stations[0]
    command_all(station.inbox)
    for board, peer in zip(boards, reversed(boards), strict=True):
        assert story.read(board)
        assert story.report(board)
        assert story.talk(board, peer.address, peer.who[0])
        for scheme in ("idka", "cls"):
            assert story.talk(board, station.address, GATEWAY_NAME, scheme)
        outcome(board.call, "disconnect", TO_GATEWAY)
        for _ in range(2):
            outcome(board.call, "send_sealed", story.invariants.payload_by(board))
            story.network.carry()
        station.mesh.orders.say(board.who[0].decode(), b"open")
        assert story.read(board)
    settle(story, 600)
    assert all(each.payloads("command") for each in boards)


def live(story):
    """The renewals' requests are left in `requests`, and their parcels in `first/inbox`."""
    talk(story)
    revoke_a_crate()
    for what in ("login", "group"):
        ioe("rollover", what, *AT)
    story.operator.restart_gateways()
    settle(story, DAY // 2)
    for station in story.operator.stations:
        shutil.copytree(station.state / "requests", "requests", dirs_exist_ok=True)
    story.operator.renew()
    settle(story)
    assert story.network.counts["renewals"] >= 2
    talk(story)


def run(*arguments):
    """Whatever it is given, a command ends with an exit code, and sends a terminal no command."""
    result = attempt(*arguments)
    assert result.code in range(6)
    assert "\x1b" not in result.errors
    return result.code


def restorer_of(folder):
    """Gives what puts the folder back as it is now."""
    saved = {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}

    def restore():
        for path in {each for each in Path(folder).rglob("*") if each.is_file()} - saved.keys():
            path.unlink()
        for path, contents in saved.items():
            path.write_bytes(contents)

    return restore
