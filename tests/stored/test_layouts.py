# SPDX-License-Identifier: Apache-2.0
"""The layouts in record_types.h, and so the manual's tables, fit real records to the byte."""

import json
import re
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from ioe import Identity, bls, bulletin, login
from ioe._authority.first_bulletin import origin
from ioe._core import lib
from ioe._device import flash_image
from ioe._files import bulletins, records
from ioe._files.records import Kind
from lab.checkout import ROOT
from lab.pages import format_tables, marked_tables
from lab.pages.record_layouts import NAMED, SIZES, Field, layouts
from stored.record_fleet import store_of
from support.nodes import Chip
from tool import manual

LAYOUTS, VECTORS = layouts(), (ROOT / "tests/vectors/version-1.json").read_text()
# No sample has these: only firmware 0.1.0 and a station make them.
UNSEEN = {Kind.BULLETIN_QUERY, Kind.STATION_REQUEST, Kind.SCHEME_LIST}
YEAR_2020 = 1_577_836_800
# What else shows that a field is in its place, by its form or its label.
CHECKS = {
    "point": lambda value: value[0] in (2, 3),
    "G1": lambda value: value[0] >> 6 == 2,
    "G2": lambda value: value[0] >> 6 == 2,
    "gsc proof": lambda value: {each >> 6 for each in value[:144:48]} == {2},
    **dict.fromkeys(NAMED, lambda value: 1 <= value[0] <= 64 and value[1:2].isalpha()),
    **dict.fromkeys(("time", "expiry"), lambda value: not 0 < int.from_bytes(value) < YEAR_2020),
    **dict.fromkeys(("epoch", "oldest", "current"), lambda value: value[:3] == bytes(3)),
    **dict.fromkeys(("counter", "number", "term"), lambda value: value[0] == 0),
    "cipher": lambda value: value[0] in (1, 2),
    "zeros": lambda value: not any(value),
}


def cut(layout, record):
    """Its fields by label, or None if it does not fit."""
    suite = record[2] if layout.header_size == 3 else 1
    end = len(record) - layout.checksum_size
    if record[:2] != bytes([layout.type, 1]) or suite not in SIZES or not layout.exists_in(suite):
        return None
    if record[end:] not in (b"", zlib.crc32(record[:end]).to_bytes(4)):
        return None
    at, found = layout.header_size, {}
    for place, field in enumerate(layout.fields):
        factor, _, counter = field.form.rpartition(" x ")
        size = field.size(suite)
        if counter in found:
            size = int(factor or 1) * int.from_bytes(found[counter])
        elif size is None:
            size = end - at - sum(each.size(suite) for each in layout.fields[place + 1 :])
        elif field.form in NAMED and at < end:
            size += record[at]
        if not 0 <= size <= end - at or size % int(unit_of(field)):
            return None
        found[field.label], at = record[at : at + size], at + size
        checks = (CHECKS[each] for each in (field.form, field.label) if each in CHECKS)
        if not all(check(found[field.label]) for check in checks):
            return None
    return found if at == end else None


def unit_of(field):
    return field.form.removesuffix(" each") if field.form.endswith(" each") else 1


def within(layout, fields):
    """The records that it holds."""
    for field in layout.fields:
        value = fields[field.label]
        if field.form == "records":
            yield from records.split(value)
        elif value and (field.form.endswith("record") or field == Field("proof", "length")):
            yield value


def stored():
    for path in Path(__file__).parent.glob("*/**/*"):
        if path.suffix == ".hex":
            yield from map(bytes.fromhex, path.read_text().split())
        elif path.suffix in (".ioe", ".keys", ".renewal", ".request", ".command"):
            yield path.read_bytes()
        elif path.name.endswith("-store.txt"):
            lines = map(str.split, path.read_text().splitlines())
            yield from (bytes.fromhex(text) for shelf, _, text in lines if shelf in "ks")
        elif path.name == "device-store.bin":
            place, _ = flash_image.read(image := path.read_bytes())
            yield from (e for name, e in place.read(image).items() if re.match(b"ioe/[ksra]", name))
    state = Path(__file__).parent / "added-in-0.2/state/gateway.db"
    with closing(sqlite3.connect(f"{state.as_uri()}?immutable=1", uri=True)) as connection:
        yield from (record for (record,) in connection.execute("SELECT record FROM clients"))


def made():
    """What is in no stored file in the clear."""
    master_key, authority = login.setup()
    provider_key, provider = login.provider_keygen(master_key, Identity(b"gateway"))
    pending, request = login.request(provider, Identity(b"pump"))
    response = login.issue(master_key, request, Identity(b"pump"))
    yield from (master_key, authority, provider_key, provider, pending, request, response)
    yield from (*bulletin.keygen(login.Suite.MLDSA44_MLKEM768), origin(ROOT))
    chip, secret = Chip(), bls.keygen()
    chip.call("generate_bls", 1, lib.IOE_BLS_BASIC)
    chip.call("import_bls_peer", 2, lib.IOE_BLS_BASIC, bls.public_key(secret), b"")
    chip.call("lock")
    yield from (record for _, _, record in store_of(chip))


@pytest.fixture(scope="module")
def fitting():
    """Each layout's records."""
    # The vectors' random bytes and bls values have no frame, and may begin like one.
    framed = map(bytes.fromhex, re.findall(r'"([1-6][0-9a-f]010[1-4][0-9a-f]+)"', VECTORS))
    waiting, found = [*framed, *stored(), *made()], {each: [] for each in LAYOUTS}
    while waiting:
        record = waiting.pop()
        fits = {each: fields for each in LAYOUTS if (fields := cut(each, record)) is not None}
        assert fits, f"{Kind(record[0]).title} of {len(record)} bytes"
        for layout, fields in fits.items():
            found[layout].append(record)
            waiting += within(layout, fields)
        if record[0] == Kind.BULLETIN:
            waiting += bulletins.values(record, lib.POLICY_TERM)
        if record[0] == Kind.GROUPS_AND_RIGHTS:
            waiting += (bytes.fromhex(each["key"]) for each in json.loads(record[3:-4])["groups"])
    return found


def test_each_layout_fits_a_real_record(fitting):
    assert {each.type for each, found in fitting.items() if not found} == UNSEEN


def test_a_layout_that_is_wrong_fits_none(fitting):
    for kind, right, wrong in (
        (Kind.CLS_KEY, "PK (point), d (scalar)", "d (scalar), PK (point)"),
        (Kind.SIGNED_READING, "counter (4)", "counter (2)"),
        (Kind.EPOCH_ANNOUNCEMENT, "epoch (8), time (4)", "time (4), epoch (8)"),
        (Kind.LOGIN_RESPONSE, ", request hash (32)", ""),
    ):
        (layout,) = (each for each in LAYOUTS if each.type == kind)
        changed = replace(layout, notation=layout.notation.replace(right, wrong))
        assert cut(changed, fitting[layout][0]) is None, kind


def test_the_pages_list_each_type_once():
    marks = (mark for page in marked_tables.FORMATS for mark in marked_tables.marks_in(page))
    listed = [n for e in marks if e.startswith("records") for n in format_tables.types_under(e)]
    assert sorted(listed) == sorted({each.type for each in LAYOUTS}) == sorted(Kind)


def test_the_manuals_example_is_a_fixed_vector():
    example = manual.blocks("docs/formats.md", "text")[1]
    assert '"' + "".join(line.split()[0] for line in example.splitlines()) + '"' in VECTORS


def test_the_pages_have_each_label_under_which_the_library_hashes():
    """But for lpqs, which its model defines, and those that change no byte that is kept or sent."""
    unseen = {"batch", "weight", "blinding", "seen"}
    equations = "".join(each.read_text() for each in marked_tables.FORMATS)
    sources = (each for each in ROOT.glob("module/**/*.c") if "lpqs" not in each.parts)
    call = r'ioe_(?:hash\w*|login_seed|login_draw)\([^;"]*"(\w[^"]*)"'
    labels = {label for each in sources for label in re.findall(call, each.read_text())}
    assert len(labels) > 50
    assert {each for each in labels if not re.search(rf"[( ]{each}[,)]", equations)} <= unseen
