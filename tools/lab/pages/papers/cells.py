# SPDX-License-Identifier: Apache-2.0
"""A cell of a paper's table, and what the benchmark has for it."""

from dataclasses import dataclass

from lab.bench.figures import AVR, CARD, CORE, CORTEX_M4, ENGINE, HOST, Figures

PLATFORMS = {CORTEX_M4: "Cortex-M4, 64 MHz", AVR: "simavr, 16 MHz", HOST: "host"}
PLATFORMS[ENGINE], CORE_ALONE = "Cortex-M4 and engine, 40 MHz", "Engine in Verilator, 40 MHz"
PLATFORMS[CARD] = "Cortex-M4 card, 64 MHz"
FIELDS = {"ms": "milliseconds", "mJ": "millijoules", "cycles": "cycles"}


@dataclass(frozen=True)
class Source:
    # The names of rows, joined by " + " and " - ".
    rows: str
    target: str = CORTEX_M4
    impl: str = "ioe"
    # The field that holds a size.
    size: str = ""


@dataclass(frozen=True)
class Cell:
    item: str
    # None where the paper has no such cell, and ours is there to be compared with its neighbours.
    published: float | None
    platform: str
    # Without one, the note gives the reason.
    source: Source | None
    note: str = ""
    unit: str = "ms"
    is_headline: bool = False


@dataclass(frozen=True)
class Table:
    file: str
    title: str
    cells: list[Cell]


@dataclass(frozen=True)
class Result:
    status: str
    note: str
    platform: str = ""
    value: float | None = None


def reproduce(cell: Cell, figures: Figures) -> Result:
    if (source := cell.source) is None:
        return Result("not reproduced", cell.note)
    field, platform = source.size or FIELDS[cell.unit], PLATFORMS[source.target]
    platform = CORE_ALONE if source.rows.startswith(CORE) else platform
    words, total = ["+", *source.rows.split()], 0
    for sign, op in zip(words[::2], words[1::2], strict=True):
        value = getattr(figures.get(op, source.target, source.impl), field)
        if value is None:
            reason = f"The benchmark has no {field} for {op} on {source.target}."
            return Result("not reproduced", reason, platform)
        total += -value if sign == "-" else value
    is_modelled = platform.startswith("Cortex-M4") and not source.size
    return Result("modelled" if is_modelled else "measured", cell.note, platform, total)
