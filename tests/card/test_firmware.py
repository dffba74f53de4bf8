# SPDX-License-Identifier: Apache-2.0
"""The card's machine code, and the vehicle's story."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from card.issuer import KEY as CARD_KEY
from card.issuer import PERIOD, PIN, WRONG, answer_of
from ioe import gsc
from ioe._device.card import Card
from lab.bench.tracer import trace
from lab.checkout import BUILD, ROOT
from lab.emulators.card import PAINT, RAM_SIZE, blank_card
from tool import manual


def test_every_command_runs_within_2048_bytes_of_ram_and_leaves_no_secret_there(issuer):
    with blank_card() as chip:
        issuer.personalise(chip, issuer.member_key)
        Card(chip.transmit).load(CARD_KEY, issuer.credential(PERIOD))
        chip.reset()
        card = Card(chip.transmit)
        assert chip.transmit(bytes.fromhex("00d6000001ff")).hex() == "6d00"
        assert answer_of(card.signcrypt, WRONG, issuer.order()) == "pin"
        card.signcrypt(PIN, issuer.order(PERIOD))
        made = card.signcrypt(PIN, issuer.order(0, 10, bytes(48), b"a" * 16))
        group, key = gsc.Group(issuer.group_key), issuer.receivers[9][0]
        assert group.unsigncrypt(key, made, ad=b"a" * 16) == bytes(48)
        assert chip.transmit(bytes.fromhex("00200000")).hex() == "6300"
        ram = chip.memory()
    assert ram[:8] + ram[RAM_SIZE:] == PAINT * (8 + RAM_SIZE)
    # What is left is the frames that wait for a command, and the card's few variables.
    assert sum(byte not in (0, *PAINT) for byte in ram) < 100


def test_two_cards_with_other_pasts_run_the_same_instructions():
    rows = list(trace(BUILD / "cortex-m4-card/tests/firmware/card_twins.elf"))
    paths = [(row.op, row.path) for row in rows]
    assert paths[::2] == paths[1::2]
    assert len({path for _, path in paths}) == 4


@pytest.fixture
def reader():
    command = [sys.executable, "-m", "lab.virtual_reader"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as it:
        yield it.stdout.readline().removeprefix("export ").strip().split("=")
    assert it.returncode == 0


def test_the_manual_with_pcscd_and_opensc_and_the_firmware(reader, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(*reader)
    monkeypatch.setenv("IOE_PASSPHRASE", "a passphrase for the tests")
    monkeypatch.setenv("IOE_PIN", "271828")
    assert manual.follow("docs/card.md", Path(sys.executable).parent) > 8


def test_the_vehicles_story():
    printed = subprocess.check_output([BUILD / "host/tests/host/vehicle"], text=True)
    sample = yaml.safe_load((ROOT / "samples/vehicle/sample.yaml").read_text())
    assert re.fullmatch("\n".join(sample["common"]["harness_config"]["regex"]), printed.strip())
