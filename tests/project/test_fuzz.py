# SPDX-License-Identifier: Apache-2.0
"""`make fuzz` itself, with the real Makefile and small programs in place of the fuzzers."""

import json
import re
import shutil
import sys

import pytest

from lab import fuzz
from lab.checkout import ROOT, ToolError

FINISHES = 'int puts(const char *); int main(void) { puts("#5 DONE %s\\nDone 5 runs in 1 s"); }'
PROGRAMS = {
    "keys": "not C",
    "links": "int main(void) { return 1; }",
    "node": FINISHES % "corp: 1",
    "card": FINISHES % "cov: 9",
}


def test_one_that_does_not_build_or_finds_something_stops_no_other(tmp_path, monkeypatch, capsys):
    shutil.copy(ROOT / "Makefile", tmp_path)
    preset = {"name": "fuzz", "generator": "Ninja", "binaryDir": "build/fuzz"}
    presets = {"version": 3, "configurePresets": [preset]}
    (tmp_path / "CMakePresets.json").write_text(json.dumps(presets))
    lines = ["cmake_minimum_required(VERSION 3.21)", "project(fuzzers C)"]
    for name, source in PROGRAMS.items():
        (tmp_path / f"{name}.c").write_text(source)
        lines.append(f"add_executable(fuzz_{name} {name}.c)")
    (tmp_path / "CMakeLists.txt").write_text("\n".join(lines))
    built = tmp_path / "build/fuzz"
    for name, value in {"ROOT": tmp_path, "PROGRAMS": built, "RUNS": built / "runs"}.items():
        monkeypatch.setattr(fuzz, name, value)
    monkeypatch.setattr(sys, "argv", ["fuzz", *PROGRAMS, "--jobs", "1"])

    with pytest.raises(ToolError, match=r": keys, links, node$"):
        fuzz.main()
    assert capsys.readouterr().out.splitlines()[1:] == [
        "keys: DOES NOT BUILD; see build/fuzz/runs/keys.log",
        "links: FAILED; see build/fuzz/runs/links.log",
        "node: RAN BLIND, with no coverage to guide it; see build/fuzz/runs/node.log",
        "card: 5 inputs in 1 s, and no finding",
    ]
    assert "keys.c:1" in (built / "runs/keys.log").read_text()


def test_it_runs_every_fuzzer_and_builds_none_beforehand():
    folder = ROOT / "tests/fuzz"
    listed = (folder / "CMakeLists.txt").read_text()
    in_loop = re.search(r"foreach\(name ([^)]+)", listed)[1].split()
    assert {*in_loop, *re.findall(r"^add_fuzzer\((\w+)", listed, re.M)} == set(fuzz.IN_C)
    assert {path.stem for path in folder.glob("targets/[!_]*.py")} == set(fuzz.IN_PYTHON)
    assert "build-fuzz" not in re.search(r"^fuzz:.*", (ROOT / "Makefile").read_text(), re.M)[0]
