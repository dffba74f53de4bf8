# SPDX-License-Identifier: Apache-2.0
"""The `ioe` command on a whole fleet, by the clock, from its start to its exit."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ioe import _periods, cls, gsc, reading
from ioe._files import files, records
from ioe._files.records import Kind
from lab.bench.figures import FLEET, HOST, Row
from lab.checkout import BUILD, ToolError

SIZES = (1_000, 10_000, 100_000)
# Each from another device, as far as the fleet goes.
READINGS = 1_000
# By the fleet's size. Each revoked member costs a gateway time for every report.
REVOKED_MEMBERS = {100_000: (100, 1_000)}
# The kernel's own count for a child would begin at its parent's size.
COMMAND = """
import atexit, runpy, shutil
atexit.register(shutil.copyfile, "/proc/self/status", "status")
runpy.run_module("ioe", run_name="__main__")
"""
GATEWAY = ("gateway", "--bundle", "bundle", "--state", "state", "--inbox", "fleet/public")


def _check(is_right: bool, what: str) -> None:
    if not is_right:
        raise ToolError(f"the fleet's benchmark got a wrong result from {what}")


class _Fleet:
    def __init__(self, folder: Path, size: int) -> None:
        self.folder, self.names = folder, [f"sensor-{number:06}" for number in range(size)]
        self.rows: list[Row] = []

    def run(self, step: str | None, *arguments: str, lines: Sequence[str] = ()) -> str:
        start = time.perf_counter()
        result = subprocess.run(
            [sys.executable, "-c", COMMAND, *arguments, "--json"],
            cwd=self.folder,
            env=os.environ | {"IOE_PASSPHRASE": "the benchmark's own", "IOE_AUTHORITY": "fleet"},
            input="\n".join(lines),
            capture_output=True,
            text=True,
            check=False,
        )
        seconds = time.perf_counter() - start
        if result.returncode:
            raise ToolError(f"`ioe {arguments[0]}` failed: {result.stderr}")
        (kib,) = re.findall(r"VmHWM:\s*(\d+)", (self.folder / "status").read_text())
        if step:
            op = f"{FLEET}{len(self.names)}.{step}"
            self.rows.append(Row(op, HOST, seconds=seconds, peak_bytes=1024 * int(kib)))
        return result.stdout

    def with_sheet(self, step: str | None, names: Sequence[str], *arguments: str) -> Any:
        (self.folder / "fleet.csv").write_text("\n".join(["id", *names]))
        return json.loads(self.run(step, *arguments, "--csv", "fleet.csv"))

    def messages(self, names: Sequence[str], is_anonymous: bool) -> list[str]:
        """In a new epoch, if a bulletin has come."""
        self.run(None, *GATEWAY)
        (epoch,) = records.numbers_in((self.folder / "state/announcement.ioe").read_bytes(), "Q")

        def make(name: str) -> bytes:
            held = {each[0]: each for each in files.read_records(self.folder / f"keys/{name}.keys")}
            if not is_anonymous:
                return reading.sign(
                    cls.Signer(held[Kind.CLS_KEY]), epoch, len(self.rows), bytes(64)
                )
            member = gsc.Member(_periods.member_key(held[Kind.GSC_PERIODS], _periods.of(epoch)))
            return reading.signcrypt(member, [held[Kind.GSC_DESTINATION_KEY]], epoch, bytes(64))

        return [make(name).hex() for name in names]

    def serve(self, step: str, revoked: int, is_anonymous: bool) -> str:
        """The first devices are revoked, and a few of them send too. Returns the last message."""
        honest = self.names[revoked:][-READINGS:]
        lines = self.messages([*self.names[: min(revoked, 3)], *honest], is_anonymous)
        _check(len(self.run(step, *GATEWAY, lines=lines).splitlines()) == len(honest), "gateway")
        return lines[-1]

    def revoke(self, step: str | None, count: int) -> None:
        _check(self.with_sheet(step, self.names[:count], "revoke")["bytes"] <= 1024, "revoke")


def measure(size: int) -> list[Row]:
    # Not in the temporary folder, which may be in RAM and would make every sync free.
    with tempfile.TemporaryDirectory(dir=BUILD) as name:
        fleet, tenth = _Fleet(Path(name), size), max(size // 10, 2)
        fleet.run(None, "init", "fleet")
        enrolled = fleet.with_sheet("enrol", fleet.names, "enrol", "--out", "keys")["enrolled"]
        _check(enrolled == size, "enrol")
        fleet.run(None, "export", "--out", "bundle")
        fleet.serve("signed", 0, is_anonymous=False)
        (fleet.folder / "evidence").write_text(fleet.serve("anonymous", 0, is_anonymous=True))
        _check(
            json.loads(fleet.run("trace", "trace", "evidence"))["id"] == fleet.names[-1], "trace"
        )
        fleet.revoke("revoke", 1)
        for count in REVOKED_MEMBERS.get(size, ()):
            fleet.revoke(None, count)
            fleet.serve(f"anonymous_{count}_revoked", count, is_anonymous=True)
        fleet.revoke("revoke_a_tenth", tenth)
        fleet.serve("signed_a_tenth_revoked", tenth, is_anonymous=False)
        about = json.loads(fleet.run("status", "status", "--state", "state"))
        _check(about["counts"]["revoked"] == tenth, "status")
    return fleet.rows
