# SPDX-License-Identifier: Apache-2.0
"""`make synth`: places and routes the engine on an ECP5-45F, and reports its size and clock."""

import json
import subprocess
import sys
from pathlib import Path

from lab.checkout import ROOT, ToolError, run_tool
from lab.engine import rtl

FOLDER = rtl.FOLDER / "ecp5"
TARGET_MHZ = 40
# By nextpnr's names. A carry cell takes two LUTs.
RESOURCES = {
    "TRELLIS_COMB": "LUTs",
    "TRELLIS_FF": "Flip-flops",
    "MULT18X18D": "Multipliers",
    "DP16KD": "Block RAMs",
}


def _run(tool: str, *arguments: str) -> None:
    print(f"==> Running {tool}", flush=True)
    log = FOLDER / f"{tool}.log"
    program = Path(sys.executable).with_name(f"yowasp-{tool}")
    if subprocess.call([program, "-q", "-l", log.name, *arguments], cwd=FOLDER) != 0:
        raise ToolError(f"{tool} failed; see {log.relative_to(ROOT)}")


def place_and_route() -> dict[str, str]:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for path in [*rtl.sources(FOLDER), rtl.RTL / "ecp5/registered_pins.v"]:
        (FOLDER / path.name).write_bytes(path.read_bytes())
    _run("yosys", "-p", "read_verilog -sv *.v; synth_ecp5 -top registered_pins -json engine.json")
    # The slowest of the three speed grades.
    options = f"--45k --speed 6 --package CABGA381 --freq {TARGET_MHZ} --timing-allow-fail --seed 1"
    _run("nextpnr-ecp5", *options.split(), "--json", "engine.json", "--report", "report.json")
    report = json.loads((FOLDER / "report.json").read_text())
    (clock,) = report["fmax"].values()
    return {
        **{
            title: "{used:,} of {available:,}".format(**report["utilization"][name])
            for name, title in RESOURCES.items()
        },
        "Clock": f"{clock['achieved']:.1f} MHz",
    }


def main() -> None:
    figures = place_and_route()
    for title, value in figures.items():
        print(f"{title:12} {value}")
    if float(figures["Clock"].split()[0]) < TARGET_MHZ:
        raise ToolError(f"it does not close timing at {TARGET_MHZ} MHz")


if __name__ == "__main__":
    run_tool(main)
