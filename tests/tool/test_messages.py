# SPDX-License-Identifier: Apache-2.0
"""sign, verify, open, trace, export and inspect."""

import json
import os
import re
from pathlib import Path

import pytest

from ioe import Identity, bls, cls
from ioe._files import files, records
from ioe._files.records import Kind
from lab.checkout import ROOT
from tool.cli import attempt, failure, ioe, reason, record_in

AT, KEY = ("--authority", "fleet"), ("--key", "keys/valve.keys")


@pytest.mark.parametrize("scheme", ["cls", "pqid"])
def test_signatures(fleet, monkeypatch, scheme):
    ioe("init", "other")
    ioe("sign", "note", *KEY, "--scheme", scheme, "--ad", "é", "--out", "signed")
    ioe("revoke", *AT, "valve")
    Path("old").write_bytes(Path("other/public/trust.ioe").read_bytes())
    monkeypatch.delenv("IOE_PASSPHRASE")
    assert reason("verify", *AT, "note", "signed", "--ad", "é") == (1, "revoked")
    assert reason("verify", *AT, "note", "signed") == (1, "forged")
    assert failure("verify", "--bundle", "old", "note", "signed", "--ad", "é")[0] == 1
    whole = Path("signed").read_bytes()
    for damaged in (b"", whole[:-1], whole[:40] + b"\xaa\x55" + whole[42:], whole + b"\0"):
        Path("damaged").write_bytes(damaged)
        assert failure("verify", *AT, "note", "damaged", "--ad", "é")[0] == 1
    assert failure("verify", *AT, "note", "missing")[0] == 2
    assert failure("sign", "note", *KEY, "--out", "signed")[0] == 2


def test_a_signed_file_may_be_empty_or_larger_than_the_limit_on_records(fleet):
    for size in (0, files.SIZE_MAX + 1):
        os.truncate("note", size)
        ioe("sign", "note", *KEY, "--out", f"signed{size}")
        assert ioe("verify", *AT, "note", f"signed{size}")["id"] == "valve"
    os.truncate("note", files.SIZE_MAX + 2)
    assert reason("verify", *AT, "note", f"signed{size}") == (1, "forged")


def test_a_bundle_verifies_and_opens_but_holds_nothing_that_enrols_or_traces(fleet, monkeypatch):
    Path("note").write_bytes(payload := bytes(range(256)))
    ioe("sign", "note", *KEY, "--scheme", "gsc", "--out", "report")
    for _ in "12":
        ioe("export", *AT, "--out", "bundle")
    assert failure("export", *AT, "--out", "note")[0] == 2
    secrets = [each["type"] for each in ioe("inspect", "bundle")["records"] if each["secret"]]
    assert secrets == [
        "cls key",
        "login key",
        "gsc receiver key",
        "idka server key",
        "login provider key",
    ]
    assert attempt("open", *AT, "report").output == payload
    ioe("revoke", *AT, "valve")
    assert ioe("trace", *AT, "report")["status"] == "revoked"

    monkeypatch.delenv("IOE_PASSPHRASE")
    opened = ioe("open", "--bundle", "bundle", "report")
    assert opened == {"id": None, "text": None, "hex": payload.hex()}
    later = ("--bulletin", "fleet/public/bulletin.ioe")
    assert reason("open", "--bundle", "bundle", *later, "report") == (1, "revoked")
    assert ioe("verify", "--bundle", "bundle", later[1])["bulletin"] == 2
    assert failure("open", "--bundle", "fleet/public/trust.ioe", "report")[0] == 2
    assert failure("open", "--bundle", "keys/pump.keys", "report")[0] == 2


def test_an_altered_message_is_neither_opened_nor_traced(fleet):
    message = bytes.fromhex(ioe("sign", "note", *KEY, "--scheme", "gsc")["hex"])
    for altered in (message[:-1] + bytes([message[-1] ^ 1]), message[:100], b"", b"hello"):
        Path("altered").write_bytes(altered)
        for command in ("verify", "open", "trace"):
            assert failure(command, *AT, "altered")[0] == 1


def test_the_longest_anonymous_message(fleet):
    os.truncate("note", 1 << 20)
    ioe("sign", "note", *KEY, "--scheme", "gsc", "--out", "report")
    ioe("open", *AT, "report", "--out", "opened")
    assert Path("opened").read_bytes() == Path("note").read_bytes()
    os.truncate("note", (1 << 20) + 1)
    assert failure("sign", "note", *KEY, "--scheme", "gsc")[0] == 2


def test_an_insecure_key_needs_the_flag(monkeypatch):
    ioe("init", "fleet", "--schemes", "cls-p160", "--insecure-research")
    monkeypatch.setattr("ioe._research._is_allowed", False)
    command = ("verify", "--bundle", "fleet/public/trust.ioe", "fleet/public/bulletin.ioe")
    assert "--insecure-research" in failure(*command)[1]["fix"]
    assert ioe(*command, "--insecure-research")["valid"]


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("verify fleet/public/bulletin.ioe --authority fleet", "--public-key=note"),
        ("emit keys/pump.keys --format c", "--address=4096"),
        ("gateway --bundle note --state state", "--baud=9600"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(fleet, command, flag):
    result = attempt(*command.split(), flag)
    assert result.code == 2
    assert f"{flag.partition('=')[0]} goes with" in result.errors


def test_inspect_names_our_files_and_shows_no_secret(fleet):
    ioe("backup", *AT, "copy")
    secret = bls.keygen()
    Path("bls.public").write_bytes(bls.public_key(secret))
    Path("bls.signed").write_text(bls.sign(secret, b"").hex())
    for path, title in {
        "fleet": "authority database",
        "fleet/journal.ioe": "journal",
        "copy": "backup",
        "fleet/public/bulletin.ioe": "bulletin",
        "keys/pump.keys": "device keys",
        "bls.public": "bls public key",
        "bls.signed": "bls signature or proof",
    }.items():
        assert ioe("inspect", path)["type"] == title
    shown = attempt("inspect", "keys/pump.keys").output.decode()
    assert "secret: yes" in shown
    assert not re.search(r"(?<!fingerprint: )\b[0-9a-f]{16}", shown)
    for path in ("note", "keys", "missing"):
        assert failure("inspect", path)[0] == 2


def test_inspect_knows_every_object_in_the_vectors_and_survives_any_cut():
    text = "".join(path.read_text() for path in ROOT.glob("tests/vectors/*.json"))
    found = map(bytes.fromhex, re.findall(r'"((?:[1-57][0-9a-f]01)(?:[0-9a-f]{2}){15,})"', text))
    samples = {each[0]: each for each in found if len(each) != 32}
    assert len(samples) > 35
    for record in samples.values():
        Path("sample").write_bytes(record)
        assert ioe("inspect", "sample")["type"] == Kind(record[0]).title
        for length in (0, 2, 3, 4, 12, 16, len(record) - 1):
            Path("sample").write_bytes(record[:length])
            assert attempt("inspect", "sample").code in (0, 2)


def test_a_name_in_a_file_cannot_drive_the_terminal(fleet):
    authority = record_in("keys/pump.keys", Kind.CLS_AUTHORITY)
    name = Identity(b"\x1b[2J\ntype: fake\xff").name
    Path("request").write_bytes(cls.request(authority, name)[1])
    shown = attempt("inspect", "request").output
    assert b"\x1b" not in shown
    assert b"\ntype" not in shown
    assert json.dumps(ioe("inspect", "request")["id"]).startswith('"\\u001b')
    Path("nested").write_bytes(
        records.pack(Kind.DEVICE_KEYS, [Path("keys/pump.keys").read_bytes()])
    )
    assert failure("inspect", "nested")[0] == 2
