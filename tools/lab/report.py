# SPDX-License-Identifier: Apache-2.0
"""The demonstration's results, as a short table and as a self-contained page."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from tabulate import tabulate

from lab import network
from lab.end_to_end import Transcript
from lab.figures import CHIPS, CORTEX_M4, Figures
from lab.network import Outcome

TITLES = {"none": "unprotected", "cls": "signed (cls)", "gsc": "signcrypted (gsc)"}
ACTIVE_STATES = ("processor", "transmit", "receive")
HEADERS = ["readings", "bytes", "M instr. to send", "accepted", "latency, ms", "mJ to send"]


def summary(figures: Figures, outcomes: list[Outcome]) -> list[list[str]]:
    def cells(outcome: Outcome) -> list[str]:
        op = network.COSTS[outcome.scheme].get("protectCost")
        instructions = figures.get(op).instructions if op else None
        return [
            TITLES[outcome.scheme],
            f"{outcome.message_bytes:.0f}",
            f"{instructions / 1e6:.2f}" if instructions else "-",
            f"{outcome.accepted}/{outcome.sent}",
            f"{outcome.median_latency * 1e3:.1f}",
            f"{outcome.sensor_joules_per_reading(*ACTIVE_STATES) * 1e3:.2f}",
        ]

    return [cells(outcome) for outcome in outcomes]


def text(figures: Figures, outcomes: list[Outcome]) -> str:
    alignment = ["left"] + ["right"] * (len(HEADERS) - 1)
    return (
        tabulate(summary(figures, outcomes), HEADERS, disable_numparse=True, colalign=alignment)
        + "\n\nInstructions are counted. Latency (median) and energy are modelled, from the "
        "Cortex-M4's documented timings."
    )


def html(transcript: Transcript, figures: Figures, outcomes: list[Outcome]) -> str:
    energy = {
        TITLES[outcome.scheme]: {
            state: outcome.sensor_joules_per_reading(state) * 1e3 for state in ACTIVE_STATES
        }
        for outcome in outcomes
    }
    templates = Environment(loader=PackageLoader("lab"), autoescape=True, undefined=StrictUndefined)
    return templates.get_template("report.html").render(
        headers=HEADERS,
        summary=summary(figures, outcomes),
        energy=energy,
        most_energy=max(sum(parts.values()) for parts in energy.values()),
        states=ACTIVE_STATES,
        transcript=transcript,
        figures=figures,
        network=network,
        chip=CHIPS[CORTEX_M4],
    )
