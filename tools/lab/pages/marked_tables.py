# SPDX-License-Identifier: Apache-2.0
"""Writes docs/generated, and puts tables between the other pages' marks, leaving their prose."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ioe._sim import comparison
from ioe._sim.battery import COULOMBS_PER_MAH
from ioe._sim.results import CAUSES
from ioe._sim.units import DAY, YEAR
from lab import mesh_check, mesh_hops, network_growth, studies
from lab.bench.figures import COMMITTED, Figures
from lab.checkout import ROOT, ToolError, replace_file
from lab.pages import (
    benchmark_pages,
    engine_tables,
    format_tables,
    layout,
    study_pages,
    summaries,
    tables,
)

BENCHMARKS = ROOT / "docs/benchmarks.md"
README = ROOT / "README.md"
CHOOSING = ROOT / "docs/choosing.md"
ENGINE = ROOT / "docs/engine.md"
FORMATS = sorted(ROOT.glob("docs/formats*.md"))
NETWORK = ROOT / "docs/network.md"
NETWORK_MODEL = ROOT / "docs/network-model.md"
GENERATED = ROOT / "docs/generated"
PLOT = GENERATED / "cycles.svg"
MARKED = re.compile(r"(<!-- make figures: ([^>]+) -->\n).*?(<!-- end -->)", re.S)


def filled(page: Path, contents: Mapping[str, str | None]) -> str:
    """A table that is None stays as it is."""
    text = page.read_text(encoding="utf-8")
    if sorted(mark[2] for mark in MARKED.finditer(text)) != sorted(contents):
        raise ToolError(f"{page} needs one pair of marks for each of: {', '.join(contents)}")

    def fill(mark: re.Match[str]) -> str:
        table = contents[mark[2]]
        return mark[0] if table is None else f"{mark[1]}\n{table}\n\n{mark[3]}"

    return MARKED.sub(fill, text)


def benchmarks(figures: Figures) -> str:
    contents = {
        "headline": summaries.headline(figures),
        "missed": tables.missed(figures),
        "cycle model": tables.model_check(figures),
        "boards": tables.boards(figures),
    }
    return filled(BENCHMARKS, contents)


def engine() -> str:
    return filled(ENGINE, engine_tables.of_manual())


def marks_in(page: Path) -> list[str]:
    return [mark[2] for mark in MARKED.finditer(page.read_text(encoding="utf-8"))]


def formats(page: Path) -> str:
    return filled(page, {mark: format_tables.table_for(mark) for mark in marks_in(page)})


def pages(figures: Figures) -> dict[Path, str]:
    """The whole text of each file that follows from the figures and the source."""
    generated = benchmark_pages.pages(figures) | study_pages.pages()
    generated["index.md"] = layout.index(generated)
    return {
        **{GENERATED / name: text for name, text in generated.items()},
        README: filled(README, {"headline": summaries.headline(figures)}),
        CHOOSING: filled(CHOOSING, {"costs": summaries.costs(figures)}),
        BENCHMARKS: benchmarks(figures),
        **{page: formats(page) for page in FORMATS},
    }


def publish_boards(figures: Figures) -> None:
    """Only one page shows the physical boards."""
    text = benchmarks(figures)
    figures.write(COMMITTED)
    replace_file(BENCHMARKS, text)


def publish(figures: Figures) -> None:
    # Here, since `make import` has no Matplotlib.
    from lab.pages import plot

    texts = pages(figures) | {PLOT: plot.svg(figures)}
    figures.write(COMMITTED)
    for path, text in texts.items():
        replace_file(path, text)
    replace_file(ENGINE, engine())


def comparison_table(cases: list[dict[str, Any]]) -> str:
    header, *rows = comparison.table(cases, comparison.MAIN)
    return tables.markdown(header, rows)


def year_table(cases: list[dict[str, Any]]) -> str:
    """One sensor's charge, by what it went on."""

    def row(case: dict[str, Any]) -> list[str]:
        mean = {name: found["mean"] for name, found in case["metrics"].items() if found}
        joules_per_mah = COULOMBS_PER_MAH * case["board"]["voltage"]["value"]
        scale = mean["readings"] * mean["delivery"] / joules_per_mah
        parts = [mean[f"{each}_j_per_reading"] * scale for each in (*CAUSES, "sleep")]
        life = mean[comparison.FIRST_TO_DIE] * DAY / YEAR
        return [case["label"], *(f"{each:.2f}" for each in (*parts, sum(parts), life))]

    header = ["Case", "Readings", "Handshakes", "Upkeep", "Idle", "Sleep", "All", "Lasts, years"]
    return tables.markdown(header, list(map(row, cases)))


def mesh_check_table(comparisons: list[mesh_check.Comparison]) -> str:
    return tables.markdown(mesh_check.HEADERS, mesh_check.rows(comparisons), left=0)


def mesh_hops_table(milliseconds: dict[int, float]) -> str:
    return tables.markdown(mesh_hops.HEADERS, mesh_hops.rows(milliseconds), left=0)


def growth_table() -> str:
    return tables.markdown(network_growth.HEADERS, list(network_growth.rows()))


def publish_network(quick: bool) -> None:
    """From the figures that are committed."""
    compared = comparison_table(studies.cases_of(studies.SCENARIOS / "compare.yaml"))
    year = None if quick else year_table(studies.cases_of(studies.SCENARIOS / "coin-cell.yaml"))
    replace_file(NETWORK, filled(NETWORK, {"compare": compared, "coin cell": year}))
    contents = {
        "mesh check": mesh_check_table(mesh_check.compare()),
        "mesh hops": mesh_hops_table(mesh_hops.milliseconds()),
        "growth": None if quick else growth_table(),
    }
    replace_file(NETWORK_MODEL, filled(NETWORK_MODEL, contents))
