# SPDX-License-Identifier: Apache-2.0
"""The files of docs/generated that hold the benchmark's rows."""

from lab.bench import legend
from lab.bench.figures import Figures
from lab.pages import tables
from lab.pages.layout import definitions, page

# By file: its title, and each heading with the name of its table in tables.of_benchmarks().
PAGES = {
    "targets.md": (
        "Against the targets",
        {
            "Cortex-M4": "targets",
            "Memory on the Cortex-M4": "memory targets",
            "Cortex-M0+": "targets on cortex-m0plus",
            "RV32IMAC": "targets on rv32imac",
            "ATmega328P": "targets on the Uno",
            "With the engine": "targets with the engine",
            "The card": "targets on the card",
        },
    ),
    "cortex-m4.md": (
        "Every operation on the Cortex-M4",
        {
            "Certificateless signatures": "signatures",
            "Pairing schemes": "pairings",
            "Logins": "logins",
            "Transport, hashes, ciphers and isogenies": "other operations",
            "Longer messages": "per KiB",
            "Flash": "flash",
        },
    ),
    "other-processors.md": (
        "Other processors",
        {
            "Cortex-M0+": "cortex-m0plus",
            "RV32IMAC": "rv32imac",
            "ATmega328P": "atmega328p",
            "With the engine": "engine",
            "The card": "card",
        },
    ),
    "host.md": ("On a computer", {"Gateway": "gateway", "The ioe command": "fleet"}),
    "comparisons.md": (
        "Beside other libraries and the papers",
        {
            "Beside the peers": "peers",
            "Beside the papers": "papers",
            "Beside the LPQS paper": "beside lpqs",
            "Parts that the papers time": "parts for the papers",
        },
    ),
}
INTRODUCTION = (
    "A column with a star is modelled. [The legend](legend.md) explains the names, and "
    "[the benchmarks' page](../benchmarks.md#method) the method."
)


def pages(figures: Figures) -> dict[str, str]:
    known = tables.of_benchmarks(figures)
    explained = {
        "Columns": definitions("Column", legend.COLUMNS, as_code=False),
        "Implementations": definitions("Name", legend.IMPLEMENTATIONS),
        "Rows": definitions("Rows", legend.ROWS),
    }
    return {
        **{
            file: page(title, INTRODUCTION, {head: known[name] for head, name in sections.items()})
            for file, (title, sections) in PAGES.items()
        },
        "legend.md": page(
            "Legend of the benchmark's tables", "In a row's name, `*` is any text.", explained
        ),
    }
