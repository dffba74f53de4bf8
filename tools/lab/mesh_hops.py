# SPDX-License-Identifier: Apache-2.0
"""Sets one unsegmented Mesh PDU in the model beside Texas Instruments' measurement, SWRA732.

No reading is as short as TI's: the vendor opcode, the fragment's header and the shortest MIC fill
a PDU's 15 bytes. One byte more takes two segments, and so 64 ms over a hop. So the header is left
out here. Zephyr's controller adds 4.3 ms for each relay. TI's advertised every 10 ms, and added
80 ms for the first relay and 23 ms on average for each later one.
"""

from statistics import fmean, median

from ioe._sim.results import Result
from lab import mesh_check, studies

# Its table 6-2: by hops, the milliseconds from end to end for payloads of 1 to 4 bytes.
PUBLISHED = {
    1: (33.48, 29.16, 18.96, 20.28),
    2: (104.51, 103.19, 102.96, 103.94),
    3: (122.88, 118.77, 118.66, 119.41),
    4: (131.57, 134.60, 135.25, 136.13),
    5: (157.44, 158.63, 154.85, 162.25),
    6: (191.67, 198.51, 195.64, 196.11),
}
HEADERS = ["Hops", "TI, ms", "Model, ms", "Error"]
FRAGMENT_HEADER_SIZE = 8
MESSAGES = 100


def run(hops: int, hidden_bytes: int = FRAGMENT_HEADER_SIZE) -> Result:
    """No scenario can leave the fragment's header out, so this goes through the plan."""
    case = mesh_check.line(hops, size=4, messages=MESSAGES)
    return studies.simulate(case, 1, f"default ioe::MeshLink::HiddenBytes {hidden_bytes}\n")


def milliseconds() -> dict[int, float]:
    return {hops: 1e3 * median(run(hops).latencies) for hops in PUBLISHED}


def rows(modelled: dict[int, float]) -> list[list[str]]:
    return [
        [
            str(hops),
            f"{min(published):.0f} to {max(published):.0f}",
            f"{modelled[hops]:.1f}",
            f"{100 * (modelled[hops] / fmean(published) - 1):+.0f} %",
        ]
        for hops, published in PUBLISHED.items()
    ]
