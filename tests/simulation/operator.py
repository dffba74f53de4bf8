# SPDX-License-Identifier: Apache-2.0
"""Runs the fleet with the `ioe` command, as the manual says."""

import shutil
from itertools import count
from pathlib import Path

from ioe._authority.authority import Authority
from ioe._files.bulletins import order
from simulation.invariants import require
from simulation.machine import DAY
from simulation.parties import Board, Station
from tool.cli import attempt, enrol, ioe

AT, BOARDS, LIFE_DAYS = ("--authority", "fleet"), 8, 240
ROLLOVERS = ("gateway", "group", "authority", "idka", "bulletin", "root", "all")
# The schemes of each kind of fleet, and its rollovers.
FLEETS = {
    "classical": ("cls,gsc,idka", ROLLOVERS),
    "pqid": ("pqid", ("gateway", "login", "bulletin", "root", "all")),
    "mixed": ("cls,gsc,idka,pqid", (*ROLLOVERS, "login")),
}


class Operator:
    def __init__(self, network, fleet):
        self.network, self.machine = network, network.machine
        self.choices, self.revoked = self.machine.choices, network.invariants.revoked
        self._numbers, self.root = count(1), "root-0"
        self.schemes, self.rollovers = FLEETS[fleet]
        ioe("init", "fleet", "--schemes", self.schemes, "--root", self.root)
        for address, name in ((0x7F01, None), (0x7F02, "north")):
            network.stations[address] = Station(self.machine, address, name, self._on_line)
        self.stations = list(network.stations.values())
        self.restart_gateways()
        names = [f"sensor-{number}" for number in range(BOARDS)]
        # Half of a mixed fleet has firmware without pqid.
        if fleet == "mixed":
            self.enrol(*names[1::2], options=("--schemes", FLEETS["classical"][0]))
        self.enrol(*names[:: 1 + (fleet == "mixed")])
        self._back_up()

    def _on_line(self, station, line):
        self.network.counts[line["type"]] += 1
        self.network.counts["resent"] += "resent" in line
        self.network.invariants.line(station, line)

    @property
    def bulletin(self):
        return order(Path("fleet/public/bulletin.ioe").read_bytes())

    @property
    def honest(self):
        return [each for each in self.network.boards.values() if each.who not in self.revoked]

    def enrol(self, *names, options=()):
        folder, expiry = f"keys-{next(self._numbers)}", int(self.machine.now) + LIFE_DAYS * DAY
        made = enrol(*names, out=folder, options=("--expires", expiry, *options))["files"]
        for name in names:
            address = next(self._numbers)
            self.network.boards[address] = Board(self.machine, address, Path(folder, made[name]))

    def _back_up(self):
        Path("backup").unlink(missing_ok=True)
        ioe("backup", *AT, "backup")

    def _note_revoked(self, *whos):
        self.revoked |= dict.fromkeys(whos, self.bulletin[1]) | self.revoked

    def deliver(self):
        for station in self.stations:
            if not self.machine.chance(self.network.loss):
                lost = ["lists.ioe"] * self.machine.chance(self.network.loss)
                ignore = shutil.ignore_patterns(*lost)
                shutil.copytree("fleet/public", station.inbox, dirs_exist_ok=True, ignore=ignore)

    def restart_gateways(self):
        before = [each.who for each in self.stations if hasattr(each, "who")]
        for station in self.stations:
            station.export()
        for station in self.stations:
            station.start()
        self._note_revoked(*(set(before) - {each.who for each in self.stations}))

    def keep_the_bulletin_fresh(self):
        if self.machine.now > self.bulletin[2] + 30 * DAY:
            ioe("bulletin", *AT)
            self.deliver()

    def renew(self):
        for station in self.stations:
            folders = ("--requests", station.state / "requests", "--out", station.inbox)
            if folders[1].is_dir() and any(folders[1].iterdir()):
                result = attempt("renew", *AT, *folders, "--days", LIFE_DAYS, "--late", "--json")
                require(result.code in (0, 1), "command", result.errors)
                self.network.counts["renewals"] += len(result.json["renewed"])
                self.network.counts["alarms"] += len(result.json["alarms"])
        self.deliver()

    def revoke(self):
        """Its thief goes on using it, and a replacement may get its id."""
        board = self.choices.choice(self.honest)
        ioe("revoke", *AT, name := board.who[0].decode())
        self._note_revoked(board.who)
        board.is_deaf = self.machine.chance(0.5)
        self.enrol(name if self.machine.chance(0.5) else f"sensor-{next(self._numbers)}-b")
        thieves = [each for each in self.network.boards.values() if each.who in self.revoked]
        for each in thieves[:-3]:
            del self.network.boards[each.address]
        self.deliver()

    def revoke_a_crate(self):
        names = [
            f"never-installed-{next(self._numbers)}" for _ in range(self.choices.randint(1, 25))
        ]
        enrol(*names, out="crates", options=("--schemes", self.schemes.split(",")[0]))
        ioe("revoke", *AT, *names)
        self.deliver()

    def change_rights(self):
        name = self.choices.choice(self.honest).who[0].decode()
        ioe("rights", *AT, name, "--to", self.choices.randrange(8))

    def overlaps(self):
        states = [each for station in self.stations for each in ("--state", station.state)]
        return ioe("status", *AT, *states)["rollovers"]

    def _naming(self, key):
        what, _, further = key.partition("/")
        return what, *(("--gateway", further) if further else ())

    def finish_rollovers(self):
        for each in self.overlaps():
            if each["can_finish"]:
                ioe("rollover", *self._naming(each["key"]), "--finish", *AT)
                self.network.counts["finished rollovers"] += 1
        self.deliver()

    def roll_over(self, what=None):
        if self.overlaps():
            return
        what, options = what or self.choices.choice([*self.rollovers, "gateway/north"]), []
        if what in ("bulletin", "root", "all"):
            options += ["--root", self.root]
        if what == "root":
            self.root = f"root-{next(self._numbers)}"
            options += ["--new-root", self.root]
        ioe("rollover", *self._naming(what), *AT, *options)
        self.network.counts[f"rollover {what}"] += 1
        self._back_up()
        self.restart_gateways()

    def restore(self):
        """The disk is lost, and maybe the journal. A gateway has the latest bulletin."""
        self.restart_gateways()
        has_journal = self.machine.chance(0.5) or self.overlaps()
        kept = Path(f"mirror-{next(self._numbers)}.ioe")
        Authority(Path("fleet")).journal_path.rename(kept)
        shutil.rmtree("fleet")
        ioe("restore", "backup", "fleet", *(("--journal", kept) if has_journal else ()))
        ioe("recover", *AT, *(each.state for each in self.stations), "--root", self.root)
        self._back_up()
        self.network.counts["restores"] += 1
        self.restart_gateways()
