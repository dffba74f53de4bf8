# SPDX-License-Identifier: Apache-2.0
"""A sample of `make simulate`, under ASan. `make simulate ARGS='1 --years 2'` replays a seed."""

import json
import subprocess
import sys

import pytest

from ioe._core import lib
from lab.checkout import ROOT
from simulation.faults import FAULTS, library_without
from simulation.invariants import Violation
from simulation.story import Story
from support.nodes import sanitized


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_seed_holds_and_replays_exactly(monkeypatch):
    seed = 2
    command = [sys.executable, "-m", "simulation", str(seed), "--years", "2"]
    again = subprocess.run(command, cwd=ROOT / "tests", capture_output=True).stdout
    counts = Story(monkeypatch, seed, sanitized()).run(2)
    assert json.loads(again) == {"seed": seed} | counts
    wanted = ("reading", "report", "resent", "peer private", "power cuts", "renewals")
    assert min(counts[each] for each in wanted) > 0


def test_more_seeds_hold():
    command = [sys.executable, "-m", "simulation", "1", "3", "--years", "3"]
    result = subprocess.run(command, cwd=ROOT / "tests", capture_output=True, text=True)
    assert (result.returncode, result.stdout.count("digest")) == (0, 2), result.stdout


@pytest.mark.parametrize("fleet", ["pqid", "mixed"])
def test_a_short_seed_holds_with_pqid(fleet, monkeypatch):
    counts = Story(monkeypatch, 2, lib, fleet).run(0.5)
    assert min(counts[each] for each in ("reading", "power cuts", "renewals")) > 0


@pytest.mark.parametrize("fault", FAULTS)
def test_it_finds_a_fault_whose_fix_is_taken_out(fault, monkeypatch):
    with pytest.raises(Violation) as found:
        Story(monkeypatch, 1, library_without(fault, monkeypatch)).run(5)
    assert found.value.args[0] == FAULTS[fault][0]
