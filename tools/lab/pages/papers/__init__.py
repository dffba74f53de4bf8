# SPDX-License-Identifier: Apache-2.0
"""`make papers`: the four papers' performance tables as CSV, with our figures beside theirs."""

import csv
from collections import Counter
from pathlib import Path

from tabulate import tabulate

from lab.bench.figures import Figures
from lab.checkout import BUILD
from lab.pages.papers import fares, lpqs, ricci, yeh
from lab.pages.papers.cells import Cell, reproduce

__all__ = ["TABLES", "Cell", "fares", "lpqs", "reproduce", "write_all"]

TABLES = [*yeh.TABLES, *ricci.TABLES, *fares.TABLES, *lpqs.TABLES]
COLUMNS = ["item", "unit", "paper", "paper_on", "ours", "ours_on", "status", "rows", "note"]
STATUSES = ["measured", "modelled", "not reproduced"]


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.4f}".rstrip("0").rstrip(".")


def _line(cell: Cell, figures: Figures) -> dict[str, str]:
    result = reproduce(cell, figures)
    theirs = [cell.item, cell.unit, _number(cell.published), cell.platform]
    ours = [_number(result.value), result.platform, result.status]
    rows = cell.source.rows if cell.source else ""
    return dict(zip(COLUMNS, [*theirs, *ours, rows, result.note], strict=True))


def write_all(figures: Figures, folder: Path = BUILD / "papers") -> str:
    """Returns a summary."""
    folder.mkdir(parents=True, exist_ok=True)
    summary = []
    for table in TABLES:
        lines = [_line(cell, figures) for cell in table.cells]
        with (folder / table.file).open("w", newline="", encoding="utf-8") as stream:
            writer = csv.DictWriter(stream, COLUMNS)
            writer.writeheader()
            writer.writerows(lines)
        counts = Counter(line["status"] for line in lines)
        summary.append([table.file, *(counts[status] for status in STATUSES)])
    return f"{tabulate(summary, ['cells of', *STATUSES])}\n\nTables: {folder}"
