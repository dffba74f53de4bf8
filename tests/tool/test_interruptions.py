# SPDX-License-Identifier: Apache-2.0
"""Kills, full disks, and commands that run at once."""

import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

from ioe import gsc
from ioe._authority import tracing
from ioe._authority.authority import Authority
from ioe._files.records import Kind
from tool.cli import PASSPHRASE, attempt, enrol, ioe, record_in, spawn, statuses

AT = ("--authority", "fleet")
ENROL = ("enrol", *AT, "--csv", "all.csv", "--out", "out")


def each_kill(*arguments):
    """Yields after each, with the folder as that kill left it."""
    here, pristine = Path.cwd(), Path(f"{Path.cwd()}-pristine")
    shutil.copytree(here, pristine)
    for step in count():
        command = [sys.executable, Path(__file__).with_name("killed.py"), str(step), *arguments]
        result = subprocess.run(command, capture_output=True, check=False)
        if result.returncode == 0:
            assert step > 4
            return
        assert result.returncode == -signal.SIGKILL, result.stderr
        yield
        for path in here.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        shutil.copytree(pristine, here, dirs_exist_ok=True)


def check_traceable(*folders):
    """Every key on the disk, in a draft too, leads to its own device."""
    authority = Authority(Path("fleet"))
    authority.unlock(PASSPHRASE)
    assert authority.db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    for path in (path for folder in folders for path in Path(folder).glob("*.keys*")):
        if path.suffix == ".keys" or path.stat().st_size > 0:
            member = gsc.Member(record_in(path, Kind.GSC_MEMBER_KEY))
            message = member.signcrypt([record_in(path, Kind.GSC_DESTINATION_KEY)], b"")
            assert (
                tracing.trace(authority, message, b"").name.decode()
                == path.name.split(".")[path.suffix != ".keys"]
            )
    return authority.db.execute("SELECT count(*) FROM members").fetchone()[0]


def write_fleet(names, path="all.csv"):
    Path(path).write_text("\n".join(["id", *names]))
    return names


def test_an_enrolment_killed_at_any_write_is_recorded_and_finishes():
    ioe("init", "fleet")
    ioe("backup", *AT, "copy")
    names, seen = write_fleet(["a", "b", "c"]), set()
    for _ in each_kill(*ENROL):
        check_traceable("out")
        seen |= set(statuses().values())
        ioe(*ENROL)
        assert statuses() == dict.fromkeys(names, "active")
        assert sorted(path.name for path in Path("out").iterdir()) == [f"{n}.keys" for n in names]
        assert check_traceable("out") == len(names)
        assert ioe("restore", "copy", "again", "--journal", "fleet/journal.ioe")["devices"] == 3
    assert seen == {"active", "unfinished"}


def test_a_revocation_killed_at_any_write_finishes_with_one_bulletin(fleet):
    for _ in each_kill("revoke", *AT, "pump"):
        assert ioe("revoke", *AT, "pump")["bulletin"] == 2
        assert ioe("inspect", "fleet/public/bulletin.ioe")["revoked"][0]["id"] == "pump"


def test_an_init_killed_at_any_write_leaves_an_authority_or_none():
    for _ in each_kill("init", "fleet", "--schemes", "cls"):
        existed = Path("fleet/authority.db").exists()
        assert attempt("init", "fleet").code == (2 if existed else 0)
        assert enrol("pump")["enrolled"] == 1


def test_ctrl_c_and_a_full_disk():
    ioe("init", "fleet", "--schemes", "cls,gsc")
    names = write_fleet([f"meter-{number}" for number in range(1600)])
    process = spawn(*ENROL)
    while not any(Path("out").glob("*.keys")):
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130

    def limit():
        room = Path("fleet/journal.ioe").stat().st_size + 1000
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    process = spawn(*ENROL, preexec_fn=limit)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 5
    ioe(*ENROL)
    assert statuses() == dict.fromkeys(names, "active")
    assert len(list(Path("out").iterdir())) == len(names)


def test_commands_at_once_take_turns(fleet):
    names = [f"meter-{number}" for number in range(40)]
    write_fleet(names[:30], "first.csv")
    write_fleet(names[10:], "second.csv")
    running = [spawn("enrol", *AT, "--csv", f"{n}.csv", "--out", n) for n in ("first", "second")]
    running += [spawn("revoke", *AT, name) for name in ("pump", "valve")]
    running += [spawn("bulletin", *AT), spawn("backup", *AT, "copy")]
    for process in running:
        errors = process.communicate()[1]
        assert process.returncode == 0, errors
    assert sorted(path.name for path in Path().glob("[fs][ie]*/*.keys")) == sorted(
        f"{name}.keys" for name in names
    )
    assert check_traceable("first", "second") == 42
    latest = ioe("inspect", "fleet/public/bulletin.ioe")
    assert (latest["number"], latest["revoked_members"]) == (4, 2)
    ioe("restore", "copy", "again", "--journal", "fleet/journal.ioe")
    tables = [
        [
            line
            for line in sqlite3.connect(f"{each}/authority.db").iterdump()
            if "settings" not in line and "lists" not in line
        ]
        for each in ("fleet", "again")
    ]
    assert sorted(tables[0]) == sorted(tables[1])
