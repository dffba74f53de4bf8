# SPDX-License-Identifier: Apache-2.0
"""The geometry and colours of the report's figures."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ioe._sim.comparison import LATENCY, LIFETIME
from ioe._sim.results import NodeResult
from ioe._sim.summary import Json

MAP_SIZE, MAP_MARGIN = 300, 12
# From short to long, and in that order of lightness.
LIFE_COLOURS = ("#67001f", "#b2182b", "#e0662b", "#e9a62f", "#a8c93a", "#5fd0b0")


@dataclass(frozen=True)
class LogScale:
    # Powers of ten.
    low: float
    high: float

    @classmethod
    def around(cls, values: Sequence[float]) -> "LogScale":
        powers = [math.log10(each) for each in values if each > 0] or [0]
        low = math.floor(min(powers))
        return cls(low, max(math.ceil(max(powers)), low + 1))

    def percent(self, value: float) -> float:
        share = (math.log10(value) - self.low) / (self.high - self.low) if value > 0 else 0
        return round(100 * share, 2)


def shares(parts: Mapping[str, float]) -> list[tuple[str, float, float]]:
    """Each part's name, value and percentage."""
    total = sum(parts.values())
    return [(name, value, round(100 * value / total, 2)) for name, value in parts.items() if value]


def latency(cases: Sequence[Json]) -> Json:
    """For each case, the places of five percentiles and of a histogram's bars."""
    scale = LogScale.around([each for case in cases for each in case["latency_percentiles_s"]])
    bins = 80

    def row(percentiles: Sequence[float]) -> Json | None:
        if not percentiles:
            return None
        counts = [0] * bins
        for value in percentiles:
            counts[min(int(scale.percent(value) * bins / 100), bins - 1)] += 1
        return {
            "bars": [
                (100 * i / bins, 100 / bins, math.sqrt(n / max(counts)))
                for i, n in enumerate(counts)
                if n
            ],
            "median": scale.percent(percentiles[50]),
            "range": f"{LATENCY.show(percentiles[0], 3)} to {LATENCY.show(percentiles[-1], 3)}",
        }

    powers = range(int(scale.low), int(scale.high) + 1)
    return {
        "ticks": [(scale.percent(10**power), LATENCY.show(10**power)) for power in powers],
        "rows": [(case["label"], row(case["latency_percentiles_s"])) for case in cases],
    }


def maps(cases: Sequence[tuple[str, Sequence[NodeResult]]]) -> Json:
    """All on one scale of colour."""
    lives = [each.lifetime_days for _, nodes in cases for each in nodes if each.lifetime_days]
    least, ratio = (min(lives), max(lives) / min(lives)) if lives else (1, 1)
    steps = len(LIFE_COLOURS) if ratio > 1.001 else 1

    def colour(days: float | None) -> str:
        if not days:
            return "#fff"
        step = int(steps * math.log(days / least) / math.log(ratio)) if steps > 1 else 0
        return LIFE_COLOURS[min(step, steps - 1) - steps]

    def drawn(nodes: Sequence[NodeResult]) -> Json:
        xs, ys = [each.node.x for each in nodes], [each.node.y for each in nodes]
        left, top, width, height = min(xs), max(ys), max(xs) - min(xs), max(ys) - min(ys)
        zoom = (MAP_SIZE - 2 * MAP_MARGIN) / (max(width, height) or 1)
        marks = [
            {
                "x": round(MAP_MARGIN + (each.node.x - left) * zoom, 1),
                "y": round(MAP_MARGIN + (top - each.node.y) * zoom, 1),
                "role": each.node.role,
                "name": each.node.name,
                "colour": colour(each.lifetime_days),
                "life": LIFETIME.show(each.lifetime_days, 3) if each.lifetime_days else "mains",
            }
            # Gateways and relays go on top.
            for each in sorted(
                nodes, key=lambda each: (not each.node.sends, each.node.role == "gateway")
            )
        ]
        radius = round(min(7, max(1.5, 90 / math.sqrt(len(nodes)))), 1)
        size = (MAP_SIZE, round(height * zoom + 2 * MAP_MARGIN))
        return {
            "marks": marks,
            "radius": radius,
            "size": size,
            "extent": f"{width:,.0f} by {height:,.0f} m",
        }

    key = [
        (LIFE_COLOURS[i - steps], LIFETIME.show(least * ratio ** (i / steps), 3))
        for i in range(steps)
    ]
    return {"key": key if lives else [], "maps": [(label, drawn(nodes)) for label, nodes in cases]}
