# SPDX-License-Identifier: Apache-2.0
"""Runs netsim's star scenario with processor times from the cycle model."""

import json
import statistics
from dataclasses import dataclass

from lab.checkout import BUILD, ToolError, run_program
from lab.figures import Figures

SENSORS = 10
READINGS = 30
PERIOD_SECONDS = 60

# The benchmark's op behind each of the scenario's costs.
COSTS: dict[str, dict[str, str]] = {
    "none": {},
    "cls": {
        "protectCost": "cls.p256.sign",
        "checkCost": "cls.p256.verify_known",
        "firstCheckCost": "cls.p256.verify_and_cache",
    },
    "gsc": {"protectCost": "gsc.signcrypt", "checkCost": "gsc.unsigncrypt"},
}


@dataclass(frozen=True)
class Outcome:
    scheme: str
    sent: int
    refused: int
    false_readings: int
    message_bytes: float
    latencies: list[float]
    # Per node, the gateway first: joules by state, and as "drawn" from ns-3's battery.
    joules: list[dict[str, float]]

    @property
    def accepted(self) -> int:
        return len(self.latencies)

    @property
    def median_latency(self) -> float:
        return statistics.median(self.latencies)

    def sensor_joules_per_reading(self, *states: str) -> float:
        return sum(node[state] for node in self.joules[1:] for state in states) / self.sent


def seconds(figures: Figures, op: str) -> float:
    if (milliseconds := figures.get(op).milliseconds) is None:
        raise ToolError(f"the benchmark has no cycles for {op}")
    return milliseconds / 1e3


def simulate(scheme: str, figures: Figures, tamperers: int = 0) -> Outcome:
    options = {
        "scheme": scheme,
        "sensors": SENSORS,
        "readings": READINGS,
        "period": f"{PERIOD_SECONDS}s",
        "tamperers": tamperers,
    } | {cost: f"{seconds(figures, op):.9f}s" for cost, op in COSTS[scheme].items()}
    arguments = (f"--{name}={value}" for name, value in options.items())
    result = json.loads(run_program(BUILD / "host/netsim/star", *arguments))
    return Outcome(scheme, message_bytes=result.pop("sent_bytes") / result["sent"], **result)
