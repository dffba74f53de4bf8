# SPDX-License-Identifier: Apache-2.0
"""Puts generated tables into the docs, between their marks, and leaves the prose alone."""

import re
from pathlib import Path
from typing import Any

from ioe._sim import comparison
from lab import mesh_check, mesh_growth, studies
from lab.bench.figures import COMMITTED, Figures
from lab.checkout import ROOT, ToolError, replace_file
from lab.pages import engine_tables, tables

BENCHMARKS = ROOT / "docs/benchmarks.md"
ENGINE = ROOT / "docs/engine.md"
NETWORK = ROOT / "docs/network.md"
NETWORK_MODEL = ROOT / "docs/network-model.md"
MARKED = re.compile(r"(<!-- make figures: ([^>]+) -->\n).*?(<!-- end -->)", re.S)


def filled(page: Path, contents: dict[str, str]) -> str:
    text = page.read_text(encoding="utf-8")
    if sorted(mark[2] for mark in MARKED.finditer(text)) != sorted(contents):
        raise ToolError(f"{page} needs one pair of marks for each of: {', '.join(contents)}")
    return MARKED.sub(lambda mark: f"{mark[1]}\n{contents[mark[2]]}\n\n{mark[3]}", text)


def benchmarks(figures: Figures) -> str:
    return filled(BENCHMARKS, tables.of_benchmarks(figures))


def engine() -> str:
    return filled(ENGINE, engine_tables.of_manual())


def publish(figures: Figures) -> None:
    text = benchmarks(figures)
    figures.write(COMMITTED)
    replace_file(BENCHMARKS, text)
    replace_file(ENGINE, engine())


def comparison_table(cases: list[dict[str, Any]]) -> str:
    header, *rows = comparison.table(cases, comparison.MAIN)
    return tables.markdown(header, rows)


def mesh_check_table(comparisons: list[mesh_check.Comparison]) -> str:
    return tables.markdown(mesh_check.HEADERS, mesh_check.rows(comparisons), left=0)


def publish_network() -> None:
    """From the figures that are committed."""
    compared = comparison_table(studies.cases_of(studies.SCENARIOS / "compare.yaml"))
    replace_file(NETWORK, filled(NETWORK, {"compare": compared}))
    contents = {
        "mesh check": mesh_check_table(mesh_check.compare()),
        "growth": tables.markdown(mesh_growth.HEADERS, mesh_growth.rows(), left=0),
    }
    replace_file(NETWORK_MODEL, filled(NETWORK_MODEL, contents))
