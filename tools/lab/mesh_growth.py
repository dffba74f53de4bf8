# SPDX-License-Identifier: Apache-2.0
"""Times the simulator on each case of large-mesh.yaml, with one core."""

import os
import subprocess
import time

from ioe._sim import boards, plan, simulator
from ioe._sim.results import Result
from ioe._sim.scenario import Scenario
from lab import studies
from lab.checkout import ToolError

HEADERS = ["Nodes", "Readings", "Delivered", "Radio packets", "Collisions", "Seconds", "MB"]


def rows() -> list[list[str]]:
    os.environ.update(studies.ENVIRONMENT)
    scenario, program = (
        Scenario(studies.SCENARIOS / "large-mesh.yaml", boards.FIGURES),
        simulator.program(),
    )
    found = []
    for case in scenario.cases:
        seed, pipe, start = scenario.seeds[0], subprocess.PIPE, time.perf_counter()
        # The peak that it reports is at least this process's, from before it started.
        process = subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True)
        assert process.stdin is not None
        assert process.stdout is not None
        with process.stdin:
            process.stdin.write(plan.write(case, case.nodes(seed), seed))
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise ToolError("the simulator failed on large-mesh.yaml")
        result = Result(case, seed, output)
        found.append(
            [
                *(f"{count:,}" for count in (len(result.nodes), len(result.readings))),
                f"{100 * len(result.latencies) / len(result.readings):.1f} %",
                f"{sum(node.packets for node in result.nodes):,}",
                f"{sum(node.collisions for node in result.nodes):,}",
                f"{seconds:.1f}",
                f"{usage.ru_maxrss / 1e3:.0f}",
            ]
        )
    return found
