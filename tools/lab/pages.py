# SPDX-License-Identifier: Apache-2.0
"""Puts generated tables into the docs, between their marks, and leaves the prose alone."""

import re
from pathlib import Path

from lab import report, tables
from lab.checkout import ROOT, ToolError, replace_file
from lab.figures import COMMITTED, Figures
from lab.network import Outcome

BENCHMARKS = ROOT / "docs/benchmarks.md"
NETWORK = ROOT / "docs/network.md"
MARKED = re.compile(r"(<!-- make figures: ([^>]+) -->\n).*?(<!-- end -->)", re.S)


def filled(page: Path, contents: dict[str, str]) -> str:
    text = page.read_text(encoding="utf-8")
    if sorted(mark[2] for mark in MARKED.finditer(text)) != sorted(contents):
        raise ToolError(f"{page} needs one pair of marks for each of: {', '.join(contents)}")
    return MARKED.sub(lambda mark: f"{mark[1]}\n{contents[mark[2]]}\n\n{mark[3]}", text)


def benchmarks(figures: Figures) -> str:
    return filled(BENCHMARKS, tables.of_benchmarks(figures))


def network(figures: Figures, outcomes: list[Outcome]) -> str:
    table = tables.markdown(report.HEADERS, report.summary(figures, outcomes))
    return filled(NETWORK, {"network": table})


def publish(figures: Figures) -> None:
    text = benchmarks(figures)
    figures.write(COMMITTED)
    replace_file(BENCHMARKS, text)


def publish_network(figures: Figures, outcomes: list[Outcome]) -> None:
    replace_file(NETWORK, network(figures, outcomes))
