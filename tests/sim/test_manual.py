# SPDX-License-Identifier: Apache-2.0
"""The examples of docs/network.md, and the definitions from which the reference is written."""

import csv
import re
from pathlib import Path

import pytest

from ioe._sim import columns, comparison, schema
from ioe._sim.document import walk
from sim.study import Study
from tool import manual

PAGE = "docs/network.md"


# The last block is a declared scheme, which test_schemes.py runs.
@pytest.mark.parametrize(
    ("text", "cases"), list(zip(manual.blocks(PAGE, "yaml")[:-1], (1, 6, 2, 1), strict=True))
)
def test_an_example_runs_and_uses_all_that_it_says(text, cases):
    Path("nodes.csv").write_text(manual.blocks(PAGE, "text")[0])
    study = Study(text)
    assert (len(study.cases), study.summary["unused"]) == (cases, [])
    assert all(study.mean("delivery", label) > 0 for label in study.cases)


def test_every_setting_says_what_it_takes_and_means():
    boards = ["nrf52840"]
    sections = schema.of_cases([], boards), schema.of_declared_board(boards, ["a"]), schema.DECLARED
    fields = [pair for section in sections for pair in walk(section)]
    assert [name for name, field in fields if not (field.takes and field.meaning)] == []


def test_the_reference_has_exactly_what_a_study_writes():
    study = Study("{scheme: [none, cls], traffic.payload: [8, 9], seeds: 1}", "--pcap")
    case = study.summary["cases"][-1]
    assert set(columns.SUMMARY) == set(study.summary)
    assert set(columns.CASE) == set(case)
    assert set(columns.METRICS) == set(case["metrics"])
    assert set(columns.ESTIMATE) == set(case["metrics"]["delivery"])
    assert set(columns.OUTCOMES) == set(comparison.OUTCOMES)
    # These tests draw no figures.
    files = {path.name + "/" * path.is_dir() for path in Path("out").iterdir()}
    assert set(columns.FILES) == files | {"figures/"}

    def general(title):
        title = re.sub(f"^({'|'.join(columns.METRICS)})", "METRIC", title)
        return re.sub("_over_none(?=_)", "", title).replace("traffic.payload", "SETTING")

    header = next(csv.reader(Path("out/cases.csv").read_text().splitlines()))
    assert set(columns.CASES) == set(map(general, header))
