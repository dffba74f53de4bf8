# SPDX-License-Identifier: Apache-2.0
"""enrol and emit, without firmware. tests/zephyr/tool has them with it."""

import os
import pty
import subprocess
from base64 import b64decode
from pathlib import Path
from threading import Thread

import pytest
from smp import packet

from ioe import Identity, cls, login, renewal
from ioe._files import records
from ioe._files.records import Kind
from lab.checkout import BUILD, ROOT
from tool.cli import attempt, enrol, failure, ioe, record_in, statuses

AT, TRUST = ("--authority", "fleet"), "fleet/public/trust.ioe"
FROM_CSV = ("enrol", *AT, "--csv", "f.csv", "--out", "keys")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("new,\nnew,", "line 3: duplicate"),
        ("new,\nold,2020-01-01", "line 3: the expiry"),
        ("new,\npump,2040-01-01", 'line 3: "pump" is already enrolled'),
        ("new,\nioe-gateway,", "line 3: .* gateway's name"),
        ("new,\ntaken,", "taken.keys already exists"),
    ],
)
def test_after_one_bad_row_nothing_is_enrolled(fleet, rows, words):
    Path("f.csv").write_text(f"id,expires\n{rows}")
    Path("keys/taken.keys").write_text("somebody's file")
    code, about = failure(*FROM_CSV)
    assert code == 2
    assert words.replace(".*", '"ioe-gateway" is the') in about["cause"]
    assert set(statuses()) == {"pump", "valve"}
    assert len(list(Path("keys").iterdir())) == 3


def test_a_longer_list_enrols_only_what_is_new_and_says_where_secrets_were_made(fleet):
    before = Path("keys/pump.keys").read_bytes()
    Path("f.csv").write_text("id,rights\npump\nnew,9\nvalve")
    result = attempt(*FROM_CSV, "--json")
    assert (result.json["enrolled"], result.json["already_enrolled"]) == (1, 2)
    assert "made on this computer" in result.errors
    assert Path("keys/pump.keys").read_bytes() == before
    ioe("sign", "note", "--key", "keys/new.keys", "--out", "signed")
    assert ioe("verify", *AT, "note", "signed")["rights"] == 9


def test_another_authoritys_key_file_is_not_replaced(fleet):
    ioe("init", "other")
    assert failure("enrol", "--authority", "other", "--csv", "some.csv", "--out", "keys")[0] == 2


def test_an_id_is_never_a_path(fleet):
    names = ["../up", "/etc/x", "..a", ".a", "-rf", "a\\b", "pump@2", "%41", "A", "語" * 21]
    written = enrol(*names, out="odd", options=["--schemes", "cls"])["files"]
    assert sorted(written.values()) == sorted(path.name for path in Path("odd").iterdir())
    assert not [name for name in written.values() if name[0] in ".-"]
    assert [ioe("inspect", Path("odd", written[name]))["id"] for name in names] == names


def make_requests(name):
    """As a device would, from the public file. One is saved in hex, as a terminal shows it."""
    first = cls.request(record_in(TRUST, Kind.CLS_AUTHORITY), name)
    second = login.request(record_in(TRUST, Kind.LOGIN_PROVIDER), Identity(name))
    Path("cls.hex").write_text(f" {first[1].hex().upper()}\r\n", encoding="utf-16")
    Path("login.bin").write_bytes(second[1])
    return first[0], second[0]


REQUESTS = ("enrol", *AT, "--request", "cls.hex", "--request", "login.bin", "--out")


def test_requests(fleet):
    pending = make_requests(b"meter")
    assert "not for" in failure(*REQUESTS, "answer", "--id", "pump")[1]["cause"]
    assert failure(*REQUESTS, "keys/pump.keys")[0] == 2
    for _ in "12":
        assert ioe(*REQUESTS, "answer", "--rights", "4")["id"] == "meter"
    # Each file is what the device takes, as it is.
    answer = {path.suffix: path.read_bytes() for path in sorted(Path().glob("answer*"))}
    assert {suffix: record[0] for suffix, record in answer.items()} == {
        "": Kind.CLS_RESPONSE,
        ".member": Kind.GSC_MEMBER_KEY,
        ".idka_node": Kind.IDKA_NODE_KEY,
        ".login_key": Kind.LOGIN_RESPONSE,
        ".login_authority": Kind.LOGIN_AUTHORITY,
        ".post_quantum_issuer": Kind.BULLETIN_ISSUER,
    }
    Path("cls.key").write_bytes(cls.accept(pending[0], answer[""]))
    Path("pq.key").write_bytes(login.accept(pending[1], answer[".login_key"]))
    commands = ioe("emit", "answer", "--format", "shell")["text"]
    assert {line.split()[-1] for line in commands.splitlines()} == {
        *map(bytes.hex, answer.values())
    }
    assert commands.splitlines()[-1].startswith("ioe enrol import 19 ")
    Path("released").write_bytes(records.pack(Kind.DEVICE_KEYS, answer.values()))
    assert ioe("emit", "released", "--format", "shell")["text"] == commands
    for key in ("cls.key", "pq.key"):
        ioe("sign", "note", "--key", key, "--out", f"{key}.signed")
        assert ioe("verify", *AT, "note", f"{key}.signed")["rights"] == 4
    assert failure("emit", "answer", "--format", "flash")[0] == 2

    stolen = {name: Path(name).read_bytes() for name in ("cls.hex", "login.bin")}
    make_requests(b"meter")
    assert "revoke it first" in failure(*REQUESTS, "second", "--rights", "4")[1]["fix"]
    ioe("revoke", *AT, "meter")
    assert ioe(*REQUESTS, "second", "--dry-run")["devices"][0]["generation"] == 2
    assert (statuses()["meter"], list(Path().glob("second*"))) == ("revoked", [])
    Path("second.member").write_text("somebody's file")
    assert "second.member already exists" in failure(*REQUESTS, "second")[1]["cause"]
    Path("second.member").unlink()
    assert ioe(*REQUESTS, "second")["generation"] == 2
    Path("answer.idka_node").replace("second.idka_node")
    assert "another device's" in failure("emit", "second", "--format", "shell")[1]["cause"]
    ioe("revoke", *AT, "meter")
    for name, request in stolen.items():
        Path(name).write_bytes(request)
    assert "has been revoked" in failure(*REQUESTS, "third")[1]["cause"]


def test_a_request_cannot_respell_an_id(fleet):
    make_requests(b"PUMP")
    assert 'is enrolled as "pump"' in failure(*REQUESTS, "answer")[1]["cause"]


def test_a_renewal_is_the_parcel_that_its_device_takes(fleet):
    authority = record_in(TRUST, Kind.CLS_AUTHORITY)
    pending, _ = cls.request(authority, b"pump")
    signer = cls.Signer(record_in("keys/pump.keys", Kind.CLS_KEY))
    Path("requests").mkdir()
    Path("requests/pump.request").write_bytes(renewal.request(signer, authority, pending))
    command, path = ("renew", *AT, "--requests", "requests", "--out", "."), Path("pump.renewal")
    assert 'no device has the id "pmup"' in failure(*command, "--id", "pmup")[1]["cause"]
    assert [each["id"] for each in ioe(*command, "--id", "PUMP")["renewed"]] == ["pump"]
    parcel = path.read_bytes()
    key = cls.accept(pending, renewal.open_parcel(pending, parcel)[0])
    assert records.identity_in(key).name == b"pump"
    for earlier in (parcel, records.pack(Kind.RENEWAL_FILE, [parcel])):
        path.write_bytes(earlier)
        assert ioe("emit", path, "--format", "shell")["text"] == f"ioe renew {parcel.hex()}\n"
        ioe(*command)
        assert path.read_bytes() == parcel


def test_bad_requests_enrol_nobody(fleet):
    make_requests(b"meter")
    good = Path("login.bin").read_bytes()
    foreign = login.provider_keygen(login.setup()[0], Identity(b"g"))[1]
    others = [login.request(foreign, Identity(b"meter"))[1], good[:-1], b"", b"zz"]
    others += [cls.request(record_in(TRUST, Kind.CLS_AUTHORITY), b"meter")[1]]
    others += [login.request(record_in(TRUST, Kind.LOGIN_PROVIDER), Identity(b"other"))[1]]
    for bad in others:
        Path("login.bin").write_bytes(bad)
        assert failure(*REQUESTS, "answer")[0] == 2
    for name in (b"\xff", b"a\nb", b" padded"):
        make_requests(name)
        assert failure(*REQUESTS, "answer")[0] == 2
    assert set(statuses()) == {"pump", "valve"}


@pytest.mark.parametrize(
    "options",
    [
        "--csv f.csv",
        "--port p",
        "--csv f.csv --out o --port p",
        "--csv f.csv --out o --lock",
        "--csv f.csv --out o --schemes cid",
        "--csv f.csv --out o --expires 01/02/2040",
        "--csv f.csv --out note",
        "--csv missing.csv --out o",
    ],
)
def test_options_that_do_not_go_together(fleet, options):
    Path("f.csv").write_text("id\nnew")
    assert failure("enrol", *AT, *options.split())[0] == 2


def test_a_port_that_is_missing_or_silent(fleet, monkeypatch):
    monkeypatch.setattr("ioe._device.shell.ECHO_SECONDS", 0.1)
    _, terminal = pty.openpty()
    for port, words in (
        ("absent", "absent"),
        ("note", "note"),
        (os.ttyname(terminal), "no answer"),
    ):
        code, about = failure("enrol", *AT, "--port", port, "--id", "new", "--timeout", "0.2")
        assert (code, words in about["cause"]) == (4, True)
    assert "new" not in statuses()


@pytest.mark.parametrize("answer", [b"\6\tA\n", b"\6\t\n", b"\x0b", b"\7", b"\xa1", b"\xa1\1\1"])
def test_whatever_mcumgr_answers_gives_no_traceback(fleet, answer):
    """Bad Base64, an empty packet, a short header; and CBOR that is no map, cut, or of numbers."""
    device, terminal = pty.openpty()

    def respond():
        header = b"\x0b\0\0" + bytes([len(answer)]) + b64decode(os.read(device, 99)[2:18])[6:10]
        packets = packet.encode(answer if answer == b"\x0b" else header + answer)
        os.write(device, answer if answer.endswith(b"\n") else b"".join(packets))

    Thread(target=respond, daemon=True).start()
    code, about = failure("enrol", *AT, "--port", os.ttyname(terminal), "--mcumgr", "--id", "new")
    assert (code, about["cause"]) == (4, "the device's answer was garbled")


def test_firmware_built_with_the_header_signs(fleet):
    enrol("*/ #error")
    ioe("emit", "keys/%2A%2F%20%23error.keys", "--format", "c", "--out", "keys.h")
    Path("main.c").write_text(
        r"""
        #include <stdio.h>
        #include <stdlib.h>
        #include <ioe/cls.h>
        #include "keys.h"
        static int fill(void *c, uint8_t *out, size_t n) { arc4random_buf(out, n); return 0; }
        #define LOAD(handle, key) \
            if (handle == IOE_HANDLE_KEY) ioe_cls_signer_load(&signer, key, sizeof(key));
        int main(void) {
            struct ioe_cls_signer signer;
            uint8_t out[200];
            size_t len = sizeof(out);
            IOE_ENROLLED_KEYS(LOAD)
            ioe_cls_sign(&signer, &(struct ioe_rng){fill}, out, &len, 0, 0, "21.5 C", 6);
            fwrite(out, 1, len, stdout);
            len = sizeof(out);
            ioe_cls_public_key(&signer, out, &len);
            fwrite(out, 1, len, stderr);
        }"""
    )
    library = [f"-I{ROOT}/module/include", BUILD / "python/module/libioe.a", "-Wl,--gc-sections"]
    subprocess.run(["cc", "-w", "main.c", *library], check=True)
    made = subprocess.run(["./a.out"], capture_output=True, check=True)
    Path("signed").write_bytes(made.stdout)
    Path("public").write_bytes(made.stderr)
    assert ioe("verify", *AT, "note", "signed", "--public-key", "public")["id"] == "*/ #error"
