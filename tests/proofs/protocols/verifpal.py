# SPDX-License-Identifier: Apache-2.0
"""Edits a model as a case says, and asks Verifpal which of its queries have an attack."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

MODELS = Path(__file__).parent
VERIFPAL = MODELS.parents[2] / ".deps/verifpal"
SCENARIOS = re.compile(r"^scenarios\[\n(.*?)^\]\n", re.MULTILINE | re.DOTALL)

# What is in the model, and what takes its place wherever it stands.
Edit = tuple[str, str]


@dataclass(frozen=True)
class Case:
    model: str
    name: str
    edits: tuple[Edit, ...] = ()
    # Empty for those of the model.
    queries: tuple[str, ...] = ()
    attacked: tuple[str, ...] = ()
    sessions: int = 1
    # The principal that has a further run, with Mallory.
    meets_mallory: str | None = None
    # Keys are lost in phases 1 and 2. Later phases than this are left out.
    last_phase: int = 2

    def __str__(self) -> str:
        return re.sub(r"\W+", "_", f"{self.model} {self.name}")


def source_of(model: str) -> str:
    return (MODELS / f"{model}.vp").read_text()


def queries_of(model: str) -> tuple[str, ...]:
    return tuple(re.findall(r"^\t(\w+\? .*)$", source_of(model), re.MULTILINE))


def scenarios_of(case: Case, text: str) -> str:
    """The honest one and one with Mallory. With more at once, the search takes minutes."""
    if case.meets_mallory is None:
        return ""
    (block,) = SCENARIOS.findall(text)
    honest, *others = block.splitlines()
    (dishonest,) = (line for line in others if line.startswith(f"\t{case.meets_mallory}["))
    return f"scenarios[\n{honest}\n{dishonest}\n]\n"


def text_of(case: Case) -> str:
    text = source_of(case.model)
    for old, new in case.edits:
        assert old in text, f"{case.model}.vp no longer has {old!r}"
        text = text.replace(old, new)
    protocol = re.split(rf"\n(?:phase\[{case.last_phase + 1}\]|scenarios\[|queries\[)", text)[0]
    queries = "\n".join(case.queries or queries_of(case.model))
    return f"{protocol}\n{scenarios_of(case, text)}queries[\n{queries}\n]\n"


def attacks_on(case: Case, folder: Path) -> dict[str, str]:
    """Each query that fails, with the steps of its attack."""
    path = folder / "model.vp"
    path.write_text(text_of(case))
    # Verifpal looks for updates on the network unless its output is captured.
    result = subprocess.run(
        [VERIFPAL, "verify", path, "--sessions", str(case.sessions), "--format", "json"],
        capture_output=True,
        text=True,
        env=os.environ | {"VERIFPAL_THREADS": "1"},
        timeout=1800,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    (report,) = json.loads(result.stdout)["models"]
    verdicts = report["analysis"]["queries"]
    assert [each["query"] for each in verdicts] == list(case.queries or queries_of(case.model))
    return {each["query"]: each["summary"] for each in verdicts if each["resolved"]}
