# SPDX-License-Identifier: Apache-2.0
"""Runs `ioe sim`, as a user would."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from lab.checkout import BUILD, ROOT, ToolError

SCENARIOS = ROOT / "netsim/scenarios"
# So that `make clean` removes the model's build.
ENVIRONMENT = {"XDG_CACHE_HOME": str(BUILD / "cache")}


def run(scenario: Path, out: Path, *options: str | Path) -> dict[str, Any]:
    command = [sys.executable, "-m", "ioe", "sim", scenario, "--out", out, "--json", *options]
    result = subprocess.run(
        command, env=os.environ | ENVIRONMENT, capture_output=True, text=True, check=False
    )
    if result.returncode:
        raise ToolError(f"`ioe sim {scenario.name}` failed:\n{result.stderr}")
    summary: dict[str, Any] = json.loads(result.stdout)
    return summary


def cases_of(scenario: Path | str, *options: str | Path) -> list[dict[str, Any]]:
    """Of a scenario's file or its text."""
    with tempfile.TemporaryDirectory() as name:
        if isinstance(scenario, str):
            (path := Path(name, "scenario.yaml")).write_text(scenario, encoding="utf-8")
            scenario = path
        return list(run(scenario, Path(name, "out"), *options)["cases"])
