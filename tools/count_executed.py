# SPDX-License-Identifier: Apache-2.0
"""Counts what a Twister run executed, and fails unless that was everything.

Twister itself succeeds when a filter leaves nothing, or when it builds a test but finds no
emulator for it.
"""

import argparse
import json
import sys
from pathlib import Path

# Physical boards, for which building is the test.
BUILD_ONLY = {
    "ioe.mesh.board",
    "ioe.mesh.sensor_of_2000",
    "ioe.mesh.nrf52832",
    "ioe.microbit.board",
    "ioe.post_quantum.board",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="twister.json")
    report = parser.parse_args().report
    try:
        suites = json.loads(report.read_text())["testsuites"]
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"error: {report} is not a Twister report: {error}")

    passed = [suite for suite in suites if suite["status"] == "passed"]
    cases = sum(case["status"] == "passed" for suite in passed for case in suite["testcases"])
    print(f"Executed and passed: {len(passed)} configurations, {cases} cases")
    problems = [
        f"{suite['name']} on {suite['platform']}: {suite['status']}"
        for suite in suites
        if suite["status"] not in ("passed", "filtered")
        and not (suite["status"] == "not run" and suite["name"].split("/")[-1] in BUILD_ONLY)
    ]
    if cases == 0:
        problems.append("nothing was executed")
    if problems:
        sys.exit("\n".join(f"error: {problem}" for problem in problems))


if __name__ == "__main__":
    main()
