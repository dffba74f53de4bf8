# SPDX-License-Identifier: Apache-2.0
"""The tables that a study writes: of each run's nodes and exchanges, and of its cases."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from ioe._files.values import as_cell
from ioe._sim import comparison, paired
from ioe._sim.results import Result
from ioe._sim.summary import Json, Point
from ioe._sim.sweeps import Sweeps, number_of

ENDS = {"": "mean", "_low": "low", "_high": "high"}
PAGE_ROWS = 40
LATEX = {
    **{each: f"\\{each}" for each in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",
    # The end of the row before would take these two as its own.
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
    "µ": r"$\mu$",
    comparison.MINUS: "$-$",
}


def _writer(file: TextIO) -> Any:
    # Text is quoted, or a spreadsheet that splits at semicolons could find a formula in it.
    return csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)


@contextmanager
def opened(path: Path, columns: Iterable[str]) -> Iterator[Any]:
    """It takes the place of the old one only when it is whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            writer = _writer(file)
            writer.writerow(columns)
            yield writer
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _starts(number: int, label: str, result: Result) -> list[tuple[Any, ...]]:
    run = (number, as_cell(label), result.seed)
    return [(*run, as_cell(each.node.name), each.node.role) for each in result.nodes]


def node_rows(number: int, label: str, result: Result) -> Iterator[tuple[Any, ...]]:
    readings = [each for each in result.exchanges if each.kind == "reading"]
    taken = Counter(each.node for each in readings)
    accepted = Counter(each.node for each in readings if each.latency is not None)
    for i, (start, each) in enumerate(
        zip(_starts(number, label, result), result.nodes, strict=True)
    ):
        node, gateway = each.node, as_cell(result.nodes[each.node.gateway].node.name)
        yield (
            *(*start, node.x, node.y, gateway, node.hops, taken[i], accepted[i]),
            *(*each.joules.values(), each.drawn, each.lifetime_days, each.died),
            *(each.packets, each.collisions, each.overflows),
        )


def message_rows(number: int, label: str, result: Result) -> Iterator[tuple[Any, ...]]:
    starts = _starts(number, label, result)
    return ((*starts[each.node], *each[1:]) for each in result.exchanges)


def cases_csv(sweeps: Sweeps) -> str:
    counted = [name for name in sweeps.names if any(number_of(p, name) for p in sweeps.points)]

    def row(point: Point) -> Json:
        case = point.entry
        over = (paired.over_none(sweeps, point) or {}).get("metrics", {})
        metrics = case["metrics"] | {
            f"{each.metric}_over_none": over.get(each.metric) for each in comparison.OVER_NONE
        }
        return {
            "case": case["case"],
            **{name: as_cell(case[name]) for name in ("label", "scheme")},
            **{name: as_cell(case["settings"].get(name, "")) for name in sweeps.names},
            **{f"{name}_value": number_of(point, name) for name in counted},
            **{
                name + suffix: found and found[end]
                for name, found in metrics.items()
                for suffix, end in ENDS.items()
            },
        }

    rows, text = [row(point) for point in sweeps.points], io.StringIO()
    _writer(text).writerows([rows[0], *(each.values() for each in rows)])
    return text.getvalue()


def _latex(text: str) -> str:
    # Two hyphens or commas would become one sign.
    return re.sub(r"([-,])(?=\1)", r"\1{}", text.translate(str.maketrans(LATEX)))


def cases_latex(cases: Sequence[Json]) -> str:
    table = comparison.table(cases, comparison.MAIN)
    header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in table)
    is_long = len(rows) > PAGE_ROWS
    kind = "longtable" if is_long else "tabular"
    lines = [
        "% Modelled by `ioe sim`: means over the seeds, with 95 % confidence intervals.",
        rf"% It needs \usepackage{{booktabs{',longtable' * is_long}}}.",
        rf"\begin{{{kind}}}{{@{{}}l{'r' * (len(table[0]) - 1)}@{{}}}}",
        *(r"\toprule", header, r"\midrule", *[r"\endhead"] * is_long, *rows, r"\bottomrule"),
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"
