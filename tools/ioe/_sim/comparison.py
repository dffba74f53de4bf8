# SPDX-License-Identifier: Apache-2.0
"""A study's figures as text, for the terminal, the report and the docs."""

import math
from collections.abc import Callable, Mapping, Sequence

from ioe._sim.estimates import Estimate
from ioe._sim.schema import CURRENTS
from ioe._sim.summary import Json
from ioe._sim.units import DAY, ENERGY, TIME, YEAR, Dimension

LATENCY = Dimension({"s": 1, "ms": 1e-3}, {}, "")
LIFETIME = Dimension({"days": 1, "s": 1 / DAY, "h": 1 / 24, "years": YEAR / DAY}, {}, "")
Shower = Callable[[Estimate], str]


def _with_interval(found: Estimate, size: float, unit: str) -> str:
    mean, spread = found["mean"] / size, (found["ci95"] or 0) / size
    # Three digits of the mean, and the interval wherever it shows in those.
    places = max(0, 2 - math.floor(math.log10(mean))) if mean else 0
    interval = f" ± {spread:,.{places}f}" if round(spread, places) else ""
    return f"{mean:,.{places}f}{interval} {unit}".strip()


def _in(dimension: Dimension) -> Shower:
    def show(found: Estimate) -> str:
        unit = dimension.show(found["mean"]).split()[-1]
        return _with_interval(found, dimension.units[unit], unit)

    return show


def _percent(found: Estimate) -> str:
    spread = 100 * (found["ci95"] or 0)
    return f"{100 * found['mean']:.1f}" + f" ± {spread:.1f}" * (spread >= 0.05) + " %"


def _whole(found: Estimate) -> str:
    return f"{found['mean']:,.0f}"


Columns = Mapping[str, tuple[str, Shower]]
MAIN: Columns = {
    "Bytes": ("message_bytes", _whole),
    "Delivered": ("delivery", _percent),
    "Median latency": ("latency_median_s", _in(LATENCY)),
    "95th percentile": ("latency_p95_s", _in(LATENCY)),
    "Energy per reading": ("active_j_per_reading", _in(ENERGY)),
    "Battery life": ("lifetime_median_days", _in(LIFETIME)),
    "Attacks accepted": ("hostile_accepted", _percent),
    "Bulletin took": ("bulletin_median_s", _in(LATENCY)),
}
CAUSES: Columns = {name.capitalize(): (f"{name}_j_per_reading", _in(ENERGY)) for name in CURRENTS}
UPKEEP: Columns = {
    "Enrolment, bytes": ("enrolment_bytes", _whole),
    "Enrolment": ("enrolment_median_s", _in(LATENCY)),
    "Handshake, bytes": ("handshake_bytes", _whole),
    "Handshake": ("handshake_median_s", _in(LATENCY)),
    "Bulletin, bytes": ("bulletin_bytes", _whole),
    "Bulletin reached": ("bulletin_reach", _percent),
}
NETWORK: Columns = {
    "Radio packets": ("packets", _whole),
    "First battery empty": ("network_lifetime_days", _in(LIFETIME)),
    "Died in the run": ("dead_nodes", lambda found: _with_interval(found, 1, "")),
}
BESIDE_PUBLISHED: Columns = {
    "Latency here": MAIN["Median latency"],
    "All sensors' energy here": ("sensors_active_j", _in(ENERGY)),
}


def table(cases: Sequence[Json], columns: Columns) -> list[list[str]]:
    """With its header, and without the columns that no case has."""
    kept = {
        title: pair
        for title, pair in columns.items()
        if any(case["metrics"][pair[0]] for case in cases)
    }
    return [
        ["Case", *kept],
        *(
            [
                case["label"],
                *(
                    show(case["metrics"][name]) if case["metrics"][name] else "-"
                    for name, show in kept.values()
                ),
            ]
            for case in cases
        ),
    ]


def beside_published(cases: Sequence[Json]) -> list[list[str]]:
    header, *rows = table(cases, BESIDE_PUBLISHED)

    def cells(published: Json | None) -> list[str]:
        figures = ((TIME, "time"), (ENERGY, "energy"))
        return [
            dimension.show(published[name]) if published and published[name] is not None else "-"
            for dimension, name in figures
        ]

    rows = [[*row, *cells(case["published"])] for row, case in zip(rows, cases, strict=True)]
    return [[*header, "Published time", "Published energy"], *rows]


def warnings(summary: Json) -> list[str]:
    def labels(is_meant: Callable[[Json], object]) -> str:
        found = [case["label"] for case in summary["cases"] if is_meant(case)]
        if len(found) == len(summary["cases"]) > 1:
            return "every case"
        return "; ".join(found[:5]) + f"; and {len(found) - 5} more" * (len(found) > 5)

    def mean(case: Json, name: str) -> float:
        return float(case["metrics"][name]["mean"])

    found = {
        "The computation was replaced by its cost, and no cryptography ran, in": labels(
            lambda case: case["computation"] == "cost" and case["scheme"] != "none"
        ),
        "Battery life takes the run to repeat for ever, with its handshakes, enrolments, bulletin "
        "or part of a period, and so depends on the duration, in": labels(
            lambda case: not case["is_steady"]
        ),
        "Some nodes have no way to a gateway within the range and TTL, in": labels(
            lambda case: mean(case, "unreachable_nodes")
        ),
        "Batteries ran out, and a dead node takes no readings, in": labels(
            lambda case: mean(case, "dead_nodes")
        ),
        "The scheme is insecure, in": labels(
            lambda case: case["about"].endswith(("(BROKEN)", "(INSECURE)"))
        ),
    }
    notes = [f"{text} {where}." for text, where in found.items() if where]
    return notes + ["One seed gives no confidence intervals."] * (len(summary["seeds"]) == 1)
