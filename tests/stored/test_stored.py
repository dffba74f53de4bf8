# SPDX-License-Identifier: Apache-2.0
"""What users stored with each version still opens. tests/vectors does this for the library."""

import json
import shutil
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from ioe import cls, renewal
from ioe._cli.common import read_bundle
from ioe._files import records
from ioe._files.records import Kind
from ioe._gateway.gateway import Gateway
from ioe._gateway.ledger import Ledger
from stored.record import PASSPHRASE
from tool.cli import enrol, ioe, reason, record_in, statuses

AT = ("--authority", "fleet")


@pytest.fixture(
    autouse=True, params=sorted(Path(__file__).parent.glob("version-*")), ids=lambda path: path.name
)
def stored(request, tmp_path, monkeypatch):
    """A copy, an hour after it was made."""
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "stored"))
    monkeypatch.setenv("IOE_PASSPHRASE", PASSPHRASE)
    monkeypatch.delenv("IOE_AUTHORITY", raising=False)
    made = datetime.fromisoformat(json.loads(Path("lines.jsonl").read_text())["received"])
    monkeypatch.setattr(time, "time", lambda: made.timestamp() + 3600)


def goes_on(authority, bulletin):
    at = ("--authority", authority)
    assert statuses(authority) == {"pump": "active", "stolen": "revoked"}
    assert ioe("list", *at)[0]["expires"].startswith("2100-01-01")
    assert [ioe("trace", *at, f"{name}.ioe")["id"] for name in ("gsc", "stolen")] == [
        "pump",
        "stolen",
    ]
    assert enrol("stolen", authority=authority)["replaced"] == ["stolen"]
    assert ioe("revoke", *at, "pump")["bulletin"] > bulletin
    assert reason("open", *at, "gsc.ioe") == (1, "revoked")


def test_the_authority():
    goes_on("fleet", 3)


def test_a_backup_and_its_journal():
    assert ioe("restore", "backup.ioe", "restored", "--journal", "fleet/journal.ioe")["caught_up"]
    goes_on("restored", ioe("recover", "--authority", "restored", "bundle.ioe")["bulletin"])


def test_a_backup_alone_and_a_gateways_state():
    with closing(Ledger(Path("state"))) as ledger:
        Gateway(read_bundle(Path("bundle.ioe")), ledger, print, print)
    ioe("restore", "backup.ioe", "restored")
    assert ioe("recover", "--authority", "restored", "state/bulletins")["revoked"] == ["stolen"]
    assert reason("open", "--authority", "restored", "stolen.ioe") == (1, "revoked")


def test_keys_signatures_and_reports():
    trust = ("--bundle", "fleet/public/trust.ioe", "--bulletin", "fleet/public/bulletin.ioe")
    for scheme in ("cls", "pqid"):
        ioe("sign", "devices.csv", "--key", "keys/pump.keys", "--scheme", scheme, "--out", scheme)
        for signature in (scheme, f"{scheme}.ioe"):
            signer = ioe("verify", "devices.csv", signature, *trust)
            assert (signer["id"], signer["rights"]) == ("pump", 5)
    assert (
        ioe("open", "gsc.ioe", "--bundle", "bundle.ioe")["text"] == Path("devices.csv").read_text()
    )
    assert reason("open", "stolen.ioe", "--bundle", "bundle.ioe") == (1, "revoked")


def test_a_gateways_state():
    lines, events = [], []
    with closing(Ledger(Path("state"))) as ledger:
        gateway = Gateway(read_bundle(Path("bundle.ioe")), ledger, lines.append, events.append)
        gateway.take(
            [({}, bytes.fromhex(each)) for each in Path("readings.hex").read_text().split()]
        )
    assert [event["reason"] for event in events] == ["repeated"]
    assert [json.loads(line)["text"] for line in lines] == ["21.5"]


def test_a_renewal_and_its_request():
    pending, parcel = (
        Path("pending.ioe").read_bytes(),
        record_in("renewals/pump.renewal", Kind.PARCEL),
    )
    key = cls.accept(pending, renewal.open_parcel(pending, parcel)[0])
    assert records.identity_in(key).name == b"pump"
    ioe("renew", *AT, "--requests", "state/requests", "--out", "again")
    assert record_in("again/pump.renewal", Kind.PARCEL) == parcel
