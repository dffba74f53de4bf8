# SPDX-License-Identifier: Apache-2.0
"""Holds the Mesh model to Zephyr's stack, as the Twister scenario ioe.mesh.model measured it.

To compare the two afresh:

    west twister -T ioe-crypto/samples/mesh -p nrf52840dk_renode -s ioe.mesh.model
    .deps/venv/bin/python -m lab.mesh_check "$(find twister-out -name zephyr_mesh.json)"
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tabulate import tabulate

from ioe._sim.case import Case
from lab import studies
from lab.checkout import ROOT, run_tool

MEASURED = ROOT / "tests/zephyr/model/measured.json"
TOLERANCE = 0.15
MESSAGES = 9
HEADERS = [
    "Hops",
    "Bytes",
    "Zephyr, ms",
    "Model, ms",
    "Error",
    "Zephyr's packets",
    "The model's",
    "Error",
]


def line(hops: int, size: int, messages: int) -> Case:
    """That test's line. Renode has no fading, and `none` sends nothing but its readings."""
    return studies.only_case(f"""
        scheme: none
        topology: {{shape: line, sensors: 1, relays: {hops - 1}, spacing: {10 * hops} m}}
        link: {{type: mesh, range: 12 m, fading: none, sleep: no}}
        traffic: {{period: 20 s, jitter: 1 s, payload: {size}}}
        duration: {20 * messages} s""")


@dataclass(frozen=True)
class Comparison:
    hops: int
    size: int
    # Zephyr's, and the model's.
    seconds: tuple[float, float]
    packets: tuple[float, float]

    @property
    def errors(self) -> list[float]:
        return [modelled / real - 1 for real, modelled in (self.seconds, self.packets)]


def compare(measured: Path = MEASURED) -> list[Comparison]:
    found = []
    for row in json.loads(measured.read_text()):
        hops, size = row["hops"], row["bytes"]
        run = studies.simulate(line(hops, size, MESSAGES), 1)
        seconds = median(run.latencies)
        packets = sum(node.packets for node in run.nodes) / MESSAGES
        found.append(Comparison(hops, size, (row["seconds"], seconds), (row["packets"], packets)))
    return found


def misses(comparisons: list[Comparison]) -> list[Comparison]:
    return [each for each in comparisons if max(map(abs, each.errors)) > TOLERANCE]


def rows(comparisons: list[Comparison]) -> list[list[str]]:
    return [
        [
            *(str(each.hops), f"{each.size:,}"),
            *(f"{1e3 * seconds:,.0f}" for seconds in each.seconds),
            f"{100 * each.errors[0]:+.1f} %",
            *(f"{packets:,.0f}" for packets in each.packets),
            f"{100 * each.errors[1]:+.1f} %",
        ]
        for each in comparisons
    ]


def main() -> None:
    comparisons = compare(*map(Path, sys.argv[1:2]))
    print(tabulate(rows(comparisons), HEADERS, disable_numparse=True))
    sys.exit(bool(misses(comparisons)))


if __name__ == "__main__":
    run_tool(main)
