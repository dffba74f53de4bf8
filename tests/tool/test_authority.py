# SPDX-License-Identifier: Apache-2.0
"""init, list, revoke, and what lies on the disk."""

import csv
import io
import json
import os
import pty
import sqlite3
import stat
import time
from pathlib import Path

import pytest

from ioe import Policy, RefusedError, bulletin, cls, idka, login
from ioe import _cli as commands
from ioe._authority.authority import Authority
from ioe._files.records import Kind
from tool.cli import PASSPHRASE, attempt, enrol, failure, ioe, reason, record_in, spawn, statuses

AT = ("--authority", "fleet")


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_files_are_private_and_hold_no_secret_in_the_clear(fleet):
    ioe("backup", *AT, "copy")
    assert stat.S_IMODE(Path("fleet").stat().st_mode) == 0o711
    for path in [Path("copy"), *Path().glob("fleet/*.*"), *Path().glob("keys/*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
    authority = Authority(Path("fleet"))
    authority.unlock(PASSPHRASE)
    keys = [each for key in authority.all_keys() for each in authority.secrets_of(key)]
    # Past the public parts with which login keys begin.
    secrets = [key[3:35] if key[0] in (0x10, 0x20, 0x25, 0x30, 0x50) else key[-40:] for key in keys]
    secrets = [
        each for each, key in zip(secrets, keys, strict=True) if key[0] not in (0x15, 0x72, 0x77)
    ]
    secrets.append(record_in("keys/pump.keys", Kind.GSC_MEMBER_KEY)[3:35])
    assert len(secrets) == 9
    stored = b"".join([*contents("fleet").values(), Path("copy").read_bytes()])
    assert not [secret for secret in secrets if secret in stored or secret.hex().encode() in stored]
    assert b"pump" not in Path("fleet/journal.ioe").read_bytes() + Path("copy").read_bytes()


def test_init_never_overwrites(fleet):
    before = contents("fleet")
    assert failure("init", "fleet")[0] == 2
    assert failure("init", "other", "--journal", "fleet/journal.ioe")[0] == 2
    assert failure("init", "note")[0] == 2
    assert contents("fleet") == before
    assert not Path("other").exists()


def test_of_two_inits_at_once_one_wins():
    racers = [spawn("init", "fleet") for _ in "12"]
    for racer in racers:
        racer.communicate()
    assert sorted(racer.returncode for racer in racers) == [0, 2]
    assert enrol("pump")["enrolled"] == 1


def test_the_passphrase(fleet, monkeypatch):
    monkeypatch.setenv("IOE_NEW_PASSPHRASE", "café au lait")
    ioe("passphrase", *AT)
    assert reason("revoke", *AT, "pump") == (3, "passphrase")
    monkeypatch.delenv("IOE_PASSPHRASE")
    assert "IOE_PASSPHRASE" in failure("revoke", *AT, "pump")[1]["fix"]
    assert statuses() == {"pump": "active", "valve": "active"}
    monkeypatch.setenv("IOE_PASSPHRASE", "cafe\u0301 au lait")
    assert ioe("revoke", *AT, "pump")["revoked"] == ["pump"]


def test_the_prompt_asks_twice_and_shows_nothing(monkeypatch):
    monkeypatch.delenv("IOE_PASSPHRASE")
    keyboard, terminal = pty.openpty()
    process = spawn("init", "fleet", stdin=terminal, start_new_session=True)
    for prompt in ("New passphrase:", "confirmation:"):
        shown = ""
        while prompt not in shown:
            shown += (typed := process.stderr.read(1))
            assert typed, shown
        time.sleep(0.5)
        os.write(keyboard, PASSPHRASE.encode() + b"\n")
    assert PASSPHRASE not in "".join(process.communicate())
    os.write(terminal, b"end")
    assert PASSPHRASE.encode() not in os.read(keyboard, 1000)
    monkeypatch.setenv("IOE_PASSPHRASE", PASSPHRASE)
    assert enrol("pump")["enrolled"] == 1


@pytest.mark.parametrize(
    "schemes", ["cls-p384,idka", "pqid-mldsa65-mlkem512", "gsc", "cls cid", "cls-p192,lpqs"]
)
def test_other_schemes(schemes):
    research = ["--insecure-research"] * ("lpqs" in schemes)
    if research:
        assert "--insecure-research" in failure("init", "fleet", "--schemes", schemes)[1]["fix"]
    made = ioe("init", "fleet", "--schemes", schemes, *research)["schemes"]
    assert made == [each.split("-")[0] for each in schemes.replace(",", " ").split()]
    enrol("pump")
    result = attempt("revoke", *AT, "pump")
    assert (result.code, "research only" in result.errors) == (0, bool(research))
    issuer = ioe("inspect", "fleet/public/bulletin.ioe")["suite"]
    assert issuer.startswith("pqid") == (made == ["pqid"])
    ioe("export", *AT, "--out", "bundle")
    assert bool(record_in("bundle", Kind.LOGIN_PROVIDER_KEY)) == ("pqid" in made)


@pytest.mark.parametrize("schemes", ["rsa", "pqid,cid", "cls,cls-p384", ""])
def test_an_impossible_choice_of_schemes(schemes):
    assert failure("init", "fleet", "--schemes", schemes)[0] == 2
    assert not Path("fleet").exists()


def test_one_revocation_reaches_every_scheme_and_the_replacement_works(fleet):
    ioe("export", *AT, "--out", "bundle")

    def verdicts(keys):
        found = []
        for scheme in ("cls", "pqid", "gsc"):
            Path("made").write_text(ioe("sign", "note", "--key", keys, "--scheme", scheme)["hex"])
            arguments = ["note"] * (scheme != "gsc")
            found.append(attempt("verify", *AT, *arguments, "made", "--json").json.get("reason"))
        policy, issued = Policy(int(time.time())), Path("fleet/public/bulletin.ioe").read_bytes()
        bulletin.apply(record_in("bundle", Kind.BULLETIN_ISSUER), policy, issued)
        mine, its = (lambda kind, at=path: record_in(at, kind) for path in (keys, "bundle"))
        node = idka.connect(mine(Kind.IDKA_NODE_KEY), b"ioe-gateway")
        hello = login.Client(mine(Kind.LOGIN_KEY), mine(Kind.LOGIN_PROVIDER), policy).hello
        for first_step in (
            lambda: idka.listen(its(Kind.IDKA_SERVER_KEY), policy).receive(node.output()),
            lambda: login.Provider(its(Kind.LOGIN_PROVIDER_KEY), policy).validate(hello),
        ):
            try:
                first_step()
                found.append(None)
            except RefusedError as error:
                found.append(error.reason)
        return found

    assert verdicts("keys/pump.keys") == [None] * 5
    assert ioe("revoke", *AT, "pump")["bulletin"] == 2
    assert verdicts("keys/pump.keys") == ["revoked"] * 5
    assert verdicts("keys/valve.keys") == [None] * 5
    again = ioe("revoke", *AT, "pump")
    assert (again["bulletin"], again["already_revoked"]) == (2, ["pump"])

    assert enrol("pump", "valve", options=["--replace"])["files"] == {"pump": "pump@2.keys"}
    ioe("bulletin", *AT)
    assert verdicts("keys/pump@2.keys") == [None] * 5
    assert verdicts("keys/pump.keys") == ["revoked"] * 5
    assert statuses() == {"pump": "active", "valve": "active"}
    every = [(each["generation"], each["status"]) for each in ioe("list", *AT, "--all")]
    assert every == [(1, "revoked"), (2, "active"), (1, "active")]


def test_an_unknown_id_revokes_nobody(fleet):
    code, about = failure("revoke", *AT, "pump", "valv")
    assert (code, 'Did you mean "valve"?' in about["fix"]) == (2, True)
    assert set(statuses().values()) == {"active"}


def test_expiry(fleet, monkeypatch):
    enrol("brief", options=["--expires", "2040-01-01"])
    ioe("sign", "note", "--key", "keys/brief.keys", "--out", "signed")
    ioe("sign", "note", "--key", "keys/brief.keys", "--out", "hidden", "--scheme", "gsc")
    assert ioe("verify", *AT, "note", "signed")["expires"] == "2040-01-01T00:00:00Z"
    with monkeypatch.context() as later:
        later.setattr(time, "time", lambda: 2_208_988_800)
        assert statuses()["brief"] == "expired"
        assert reason("verify", *AT, "note", "signed") == (1, "expired")
        ioe("bulletin", *AT, "--clock-is-right")
    # The bulletin's time stands, although this computer's clock has gone back.
    assert reason("verify", *AT, "note", "signed") == (1, "expired")
    assert reason("verify", *AT, "hidden") == (1, "expired")


def test_exported_csv_holds_no_formula_and_reads_back(fleet):
    names = ["=1+1", "+1", "-1", "@x", "'=1", "a;=1", "007"]
    Path("odd.csv").write_text("id,rights\n" + "\n".join(f'"{name}"' for name in names))
    as_text = Path("odd.csv").read_text().replace("'=1", "''=1").replace("=1+1", "'=1+1")
    Path("odd.csv").write_text(as_text)
    ioe("enrol", *AT, "--csv", "odd.csv", "--out", "keys", "--schemes", "cls")
    exported = attempt("list", *AT, "--csv").output
    cells = [cell for row in csv.reader(io.StringIO(exported.decode("utf-8-sig"))) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    assert b'"a;=1"' in exported
    Path("back.csv").write_bytes(exported)
    ioe("init", "other")
    ioe("enrol", "--authority", "other", "--csv", "back.csv", "--out", "more")
    assert set(statuses("other")) == {*names, "pump", "valve"}


def test_a_database_that_is_not_ours_or_is_later(fleet):
    with sqlite3.connect("fleet/authority.db") as database:
        database.execute("PRAGMA user_version = 3")
    assert "later ioe" in failure("list", *AT)[1]["fix"]
    Path("fleet/authority.db").write_bytes(b"junk" * 100)
    assert failure("list", *AT)[0] == 3
    assert failure("list", "--authority", "nowhere")[0] == 3


def test_a_swapped_public_key_is_noticed(fleet):
    foreign = cls.setup()[1]
    with sqlite3.connect("fleet/authority.db") as database:
        public = len(foreign).to_bytes(4) + foreign
        database.execute("UPDATE keys SET public = ? WHERE purpose = 'cls'", (public,))
    Path("new.csv").write_text("id\nnew")
    assert "damaged" in failure("enrol", *AT, "--csv", "new.csv", "--out", "keys")[1]["cause"]


@pytest.mark.parametrize("name", commands.ioe.commands)
def test_every_command_has_help_and_json(name):
    assert b"--json" in attempt(name, "--help").output
    result = attempt(name, "--json")
    # A gateway's output is for verified readings alone.
    about = result.errors.splitlines()[0] if name == "gateway" else result.output
    assert (result.code, json.loads(about)["error"]) == (2, "bad_input")


def test_a_closed_pipe_is_neither_a_refusal_nor_a_traceback(fleet):
    process = spawn("list", *AT)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)
