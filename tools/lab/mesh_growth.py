# SPDX-License-Identifier: Apache-2.0
"""Times the simulator on each case of large-mesh.yaml, with one core."""

import os
import re
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from ioe._sim import boards, plan, simulator
from ioe._sim.results import Result
from ioe._sim.scenario import Scenario
from lab import studies

HEADERS = ["Nodes", "Readings", "Delivered", "Radio packets", "Collisions", "Seconds", "MB"]


def _measure(text: str) -> tuple[str, float, int]:
    """The output, the seconds and the peak in kB. The peak of wait4() would count this process."""
    start, process, peak = time.perf_counter(), simulator.start(), 0
    with ThreadPoolExecutor(1) as pool:
        output = pool.submit(simulator.finish, process, text)
        while wait([output], 0.01).not_done:
            with suppress(OSError):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
    return output.result(), time.perf_counter() - start, peak


def rows() -> list[list[str]]:
    os.environ.update(studies.ENVIRONMENT)
    scenario, found = Scenario(studies.SCENARIOS / "large-mesh.yaml", boards.FIGURES), []
    seed = scenario.seeds[0]
    simulator.program()
    for case in scenario.cases:
        output, seconds, kilobytes = _measure(plan.write(case, case.nodes(seed), seed))
        result = Result(case, seed, output)
        found.append(
            [
                *(f"{count:,}" for count in (len(result.nodes), len(result.readings))),
                f"{100 * len(result.latencies) / len(result.readings):.1f} %",
                f"{sum(node.packets for node in result.nodes):,}",
                f"{sum(node.collisions for node in result.nodes):,}",
                f"{seconds:.1f}",
                f"{kilobytes / 1e3:.0f}",
            ]
        )
    return found
