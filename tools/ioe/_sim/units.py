# SPDX-License-Identifier: Apache-2.0
"""Scalars as people write them in a scenario. A bad one raises ValueError."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ioe._tool.values import quoted

NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
DAY = 86400
YEAR = 365.25 * DAY


def suggestion(text: str, known: Iterable[str]) -> str:
    known = list(known)
    by_fold = {each.casefold(): each for each in known}
    near = difflib.get_close_matches(text.casefold()[:80], by_fold, 1)
    return f"did you mean {by_fold[near[0]]}?" if near else f"use one of {', '.join(known)}"


@dataclass(frozen=True)
class Dimension:
    # Each unit's size in the first one.
    units: Mapping[str, float]
    aliases: Mapping[str, str]
    example: str

    def parse(self, text: str) -> float:
        found = re.fullmatch(rf"({NUMBER})\s*([^\s0-9.,]*)", text.replace("μ", "µ"))
        if found is None:
            raise ValueError(
                f"{quoted(text)} is no number with a unit; write it like {self.example}"
            )
        if not found[2]:
            raise ValueError(f"{text} needs a unit; write it like {self.example}")
        unit = self.aliases.get(found[2], self.aliases.get(found[2].removesuffix("s"), found[2]))
        if unit not in self.units:
            raise ValueError(f"{quoted(unit)} is no unit here; {suggestion(unit, self.units)}")
        return float(found[1]) * self.units[unit]

    def show(self, value: float, digits: int = 6) -> str:
        fitting = [unit for unit, size in self.units.items() if size <= abs(value) * (1 + 1e-9)]
        unit = max(fitting, key=self.units.__getitem__, default=None)
        unit = unit or (
            min(self.units, key=self.units.__getitem__) if value else next(iter(self.units))
        )
        return f"{rounded(value / self.units[unit], digits)} {unit}"


def rounded(value: float, digits: int = 3) -> str:
    text = f"{value:.{digits}g}"
    return f"{float(text):,.0f}" if "e+" in text else text


TIME = Dimension(
    {"s": 1, "µs": 1e-6, "ms": 1e-3, "min": 60, "h": 3600, "d": DAY, "y": YEAR},
    {"us": "µs", "sec": "s", "second": "s", "minute": "min", "min": "min", "hour": "h"}
    | {"day": "d", "year": "y"},
    "10 s",
)
LENGTH = Dimension({"m": 1, "cm": 0.01, "km": 1000}, {"metre": "m", "meter": "m"}, "25 m")
SIZE = Dimension({"B": 1, "KiB": 1024}, {"byte": "B"}, "64 B")
CHARGE = Dimension({"mAh": 1, "µAh": 1e-3, "Ah": 1e3}, {"uAh": "µAh"}, "220 mAh")
CURRENT = Dimension({"A": 1, "nA": 1e-9, "µA": 1e-6, "mA": 1e-3}, {"uA": "µA"}, "3.3 mA")
VOLTAGE = Dimension({"V": 1, "mV": 1e-3}, {}, "3 V")
FREQUENCY = Dimension({"Hz": 1, "kHz": 1e3, "MHz": 1e6, "GHz": 1e9}, {}, "64 MHz")
ENERGY = Dimension({"J": 1, "µJ": 1e-6, "mJ": 1e-3}, {"uJ": "µJ"}, "200 mJ")
