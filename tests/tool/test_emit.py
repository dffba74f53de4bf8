# SPDX-License-Identifier: Apache-2.0
"""emit, and its images. tests/zephyr boots them with real firmware."""

import shutil
import struct
import time
from pathlib import Path

import pytest
from intelhex import IntelHex

from ioe._device import flash_image
from ioe._device.partition import Partition
from ioe._device.settings_stores import STORES, name_hash
from ioe._files import records
from ioe._files.records import Kind
from lab.checkout import ROOT
from tool.cli import attempt, enrol, failure, ioe, reason, record_in

AT, BULLETIN = ("--authority", "fleet"), Path("fleet/public/bulletin.ioe")
FLASH = ("emit", "keys/pump.keys", "--format", "flash")
STORED = ROOT / "tests/stored/version-1"


def contents_of(path):
    return flash_image.read(Path(path).read_bytes())[1]


@pytest.mark.parametrize(
    ("store", "size", "sector_size", "write_block"),
    [
        ("nvs", 0x8000, 4096, 8),
        ("nvs", 0x8000, 2048, 16),
        ("nvs", 0x10000, 0x8000, 32),
        ("zms", 0x9000, 4096, 16),
        ("zms", 0x20000, 0x10000, 32),
    ],
)
def test_an_image_holds_the_keys_and_inspect_describes_it(
    fleet, store, size, sector_size, write_block
):
    layout = ("--store", store, "--size", size, "--sector-size", sector_size)
    layout += ("--write-block", write_block, "--address", 0, "--lock")
    for name in ("o.hex", "o.BIN"):
        ioe(*FLASH, *layout, "--out", name)
    assert Path("o.BIN").read_bytes() == IntelHex("o.hex").tobinstr(0, size - 1)
    held, found = records.unpack(Path("keys/pump.keys").read_bytes()), contents_of("o.BIN")
    assert {*found.keys.values(), found.bulletin, record_in("keys/pump.keys", Kind.ORIGIN)} == {
        *held
    }
    about = ioe("inspect", "o.hex")
    assert about.pop("address") == "0x0"
    assert about == ioe("inspect", "o.BIN")
    names = ("store", "bytes", "sector_size", "write_block_up_to", "id", "locked", "secret")
    expected = [store, size, sector_size, write_block, "pump", True, True]
    assert [about[name] for name in names] == expected


def test_inspect_reads_what_zephyr_wrote():
    about = ioe("inspect", STORED / "device-store.bin")
    assert (about["store"], about["sector_size"]) == ("nvs", 4096)
    assert "cls key" in [each["type"] for each in about["records"]]


@pytest.mark.parametrize("content", [":00000001FF\n", ":0100000000FE\n", ":)", "\xff" * 8192])
def test_inspect_refuses_other_images(content):
    Path("other").write_text(content, "latin-1")
    assert failure("inspect", "other")[0] == 2


@pytest.mark.parametrize("store", STORES)
@pytest.mark.parametrize("sectors", [2, 3, 8])
def test_the_backend_is_made_to_erase_the_open_sector(store, sectors):
    """It does if the next one is closed, and the open one has no entry."""
    place = Partition(STORES[store], sectors * 2048, 2048, 4)
    image = place.build({"a/b": bytes(100)})
    parts = [image[start : start + 2048] for start in range(0, len(image), 2048)]
    closed = [place._entry(part, 0) is not None for part in parts]
    assert closed == [True, False, True, *[False] * 5][:sectors]
    assert place._entry(parts[1], 1) is None


def test_names_hash_as_in_zephyr():
    """The values are those of sys_hash32() in Zephyr 4.3.0."""
    names = (b"ioe/k/1", b"ioe/s/98", b"ioe/s/100", b"ioe/p/2560")
    assert [name_hash(name) for name in names] == [0x5D5FC8E8, 0x98AAE377, 0xEC781690, 0xA8898896]


def test_zms_names_that_collide_take_the_next_free_id():
    one, other = "ioe/r/2653", "ioe/r/3585"
    first = 0x80000000 | name_hash(one.encode()) & 0x3FFFFFE0
    assert name_hash(other.encode()) & 0x3FFFFFE0 == first & 0x3FFFFFE0
    items = dict(STORES["zms"].items({one: b"1", other: b"2"}))
    assert [items[first], items[first + 2]] == [one.encode(), other.encode()]
    links = [struct.unpack("<II", items[node]) for node in (0x80000000, first + 1, first + 3)]
    assert links == [(0, first + 1), (0x80000000, first + 3), (first + 1, 0)]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--address 0xf8010", "cannot start at 0xf8010"),
        ("--address 0xf8010 --out o.bin", "cannot start"),
        ("--address 0xffffc000", "cannot start"),
        ("--address -4096", "out of range"),
        ("--size 0x3000", "need a partition of"),
        ("--size 0x8010", "will not do"),
        ("--size 0", "will not do"),
        ("--size 0x1001000", "will not do"),
        ("--sector-size 3000", "will not do"),
        ("--sector-size 0", "will not do"),
        ("--sector-size 0x10000 --size 0x20000 --address 0", "cannot use nvs"),
        ("--write-block 3", "--write-block"),
        ("--out o.uf2", "writes no .uf2"),
        ("--format c --out o.bin", "writes no .bin"),
        ("--format c --store zms", "--store goes with"),
        ("--format bin", "needs --out"),
        ("--out note", "already exists"),
        ("--bulletin other/public/bulletin.ioe", "is refused"),
        ("--authority other", "is refused"),
    ],
)
def test_what_would_not_work_is_refused(fleet, options, words):
    if "other" in options:
        ioe("init", "other")
    code, about = failure(*FLASH, *options.split())
    assert (code, words in about["cause"]) == (2, True)


def test_the_defaults_are_those_of_an_nrf52840_dk(fleet):
    assert ioe(*FLASH, "--size", "0x4000")["text"].startswith(":02000004000F")
    ioe(*FLASH, "--out", "o.hex")
    about = ioe("inspect", "o.hex")
    assert (about["address"], about["store"], about["locked"]) == ("0xf8000", "nvs", False)
    assert failure("emit", BULLETIN, "--format", "c")[0] == 2


def test_every_format_has_the_bulletin_of_today_and_not_of_the_enrolment(fleet, monkeypatch):
    shutil.copy(BULLETIN, "old.ioe")
    ioe("export", *AT, "--out", "bundle")
    ioe("revoke", *AT, "valve")
    latest = BULLETIN.read_bytes()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    for number, source in enumerate(("../keys/pump.keys", "../bundle")):
        for options in ((), ("--bulletin", "../old.ioe")):
            shell = ioe("emit", source, "--format", "shell", "--lock", *options)["text"]
            assert shell.splitlines()[-3::2] == [f"ioe bulletin 3 {latest.hex()}", "ioe enrol lock"]
        ioe("emit", source, "--format", "bin", "--out", f"{number}.bin")
        assert contents_of(f"{number}.bin").bulletin == latest
        header = "".join(ioe("emit", source, "--format", "c")["text"].split())
        assert ",".join(f"0x{byte:02x}" for byte in latest) in header
        assert "X(IOE_HANDLE_ISSUER,ioe_enrolled_bulletin)" in header


def test_away_from_the_authority_a_bulletin_must_be_given(fleet, monkeypatch):
    ioe("bulletin", *AT)
    Path("fleet").rename("moved")
    assert reason(*FLASH) == (2, "bulletin")
    ioe("init", "fleet")
    assert reason(*FLASH) == (2, "bulletin")
    assert ioe(*FLASH, "--authority", "moved")["bulletin"] == 2
    assert ioe(*FLASH, "--bulletin", "moved/public/bulletin.ioe")["bulletin"] == 2
    monkeypatch.setenv("IOE_AUTHORITY", "moved")
    assert ioe(*FLASH)["bulletin"] == 2


def test_released_keys_name_no_authority():
    command = ("emit", STORED / "keys/pump.keys", "--format", "flash")
    assert reason(*command) == (2, "bulletin")
    assert ioe(*command, "--authority", STORED / "fleet")["bulletin"] == 3


def test_keys_that_are_revoked_or_expired_are_not_emitted(fleet, monkeypatch):
    enrol("brief", options=["--expires", "2090-01-01"])
    ioe("revoke", *AT, "pump")
    assert reason(*FLASH) == (2, "revoked")
    monkeypatch.setattr(time, "time", lambda: 3_800_000_000)
    assert reason("emit", "keys/brief.keys", "--format", "c") == (2, "expired")


def test_a_folder(fleet):
    ioe("revoke", *AT, "valve")
    enrol("valve")
    Path("keys/notes.txt").touch()
    command = ("emit", "keys", "--format", "bin", "--lock", "--out", "images")
    result = attempt(*command, "--json")
    assert result.json["files"] == {"pump.keys": "pump.bin", "valve@2.keys": "valve@2.bin"}
    assert set(result.json["skipped"]) == {"valve.keys", "notes.txt"}
    assert "skipped valve.keys: its keys are revoked" in result.errors
    about = ioe("inspect", "images/valve@2.bin")
    assert (about["id"], about["locked"], about["records"][-1]["number"]) == ("valve", True, 2)

    Path("images/pump.bin").unlink()
    assert ioe(*command) == result.json
    assert ioe("inspect", "images/pump.bin")["id"] == "pump"
    ioe("bulletin", *AT)
    assert "already exists" in failure(*command)[1]["cause"]
    Path("keys/zebra.keys").write_text("damaged")
    assert "zebra.keys" in failure(*command[:-1], "more")[1]["cause"]
    assert not Path("more").exists()
    assert failure(*command[:-2])[0] == 2
