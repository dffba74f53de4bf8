# SPDX-License-Identifier: Apache-2.0
"""The check that follows Twister in the workflow."""

import json
import subprocess
import sys

import pytest

from lab.checkout import ROOT


def suite(name, status):
    return {"name": name, "platform": "board", "status": status, "testcases": [{"status": status}]}


def count(path):
    command = [sys.executable, ROOT / "tools/count_executed.py", path]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("suites", "error"),
    [
        ([suite("a", "passed"), suite("b", "filtered"), suite("ioe.mesh.board", "not run")], ""),
        ([], "error: nothing was executed"),
        ([suite("ioe.mesh.board", "not run")], "error: nothing was executed"),
        ([suite("a", "passed"), suite("b", "not run")], "error: b on board: not run"),
        ([suite("a", "passed"), suite("b", "failed")], "error: b on board: failed"),
    ],
)
def test_only_a_run_that_executed_everything_passes(tmp_path, suites, error):
    (tmp_path / "twister.json").write_text(json.dumps({"testsuites": suites}))
    result = count(tmp_path / "twister.json")
    assert (result.returncode, result.stderr.strip()) == (bool(error), error)


def test_a_missing_report_fails(tmp_path):
    result = count(tmp_path / "twister.json")
    assert result.returncode == 1
    assert "is not a Twister report" in result.stderr
