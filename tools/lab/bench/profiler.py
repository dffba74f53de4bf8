# SPDX-License-Identifier: Apache-2.0
"""`make profile`: one row's instructions and modelled cycles, by function."""

import argparse
import os
import subprocess
from contextlib import closing
from dataclasses import replace

from tabulate import tabulate

from lab.bench.firmware import FIRMWARE, Firmware
from lab.bench.tracer import Cost, trace
from lab.checkout import ROOT, ToolError, run_tool

# Functions with a smaller share have the last line together.
LEAST_SHARE = 0.001


def choose(op: str, impl: str, target: str | None = None) -> Firmware:
    programs = [each for each in FIRMWARE if target in (None, each.target)]
    if not programs:
        targets = dict.fromkeys(each.target for each in FIRMWARE)
        raise ToolError(f"TARGET is one of: {', '.join(targets)}")
    impls = dict.fromkeys(each.impl for each in programs)
    if impl not in impls:
        raise ToolError(f"IMPL is one of: {', '.join(impls)}")
    for each in programs:
        if each.impl == impl and op.startswith(each.ops):
            return each
    starts = sorted({start for each in programs if each.impl == impl for start in each.ops})
    raise ToolError(
        f"OP names a row of docs/generated/cortex-m4.md, which starts: {' '.join(starts)}"
    )


def profile(firmware: Firmware, op: str) -> tuple[Cost, int]:
    """The row's cost, and the number of items that it covers."""
    family = op.rpartition(".")[0] + "."
    total, items, others = Cost(), 0, list[str]()
    with closing(trace(firmware.elf, firmware.provisioning)) as measurements:
        for each in measurements:
            name = firmware.prefix + each.op
            if name == op:
                total.add(each.cost)
                items = each.items
            elif items and not name.startswith(family):
                break
            others.append(name)
    if not items:
        near = [name for name in others if name.startswith(family)] or others
        raise ToolError(f"there is no row {op}. There are: {' '.join(dict.fromkeys(near))}")
    return total, items


def table(cost: Cost, items: int = 1) -> str:
    weights = cost.cycles if cost.cycles.total() else cost.instructions

    def line(title: str, functions: list[str]) -> list[str]:
        instructions, cycles, on_flash, calls = (
            sum(counts[name] for name in functions)
            for counts in (cost.instructions, cost.cycles, cost.cycles_flash, cost.calls)
        )
        return [
            title,
            f"{instructions // items:,}",
            f"{cycles // items:,}" if cycles else "",
            f"{sum(weights[name] for name in functions) / weights.total():.1%}",
            f"{on_flash // items:,}" if on_flash else "",
            *(
                (f"{calls / items:,.0f}", f"{instructions / calls:,.0f}")
                if [title] == functions and calls > 0
                else ()
            ),
        ]

    ranked = [name for name, weight in weights.most_common() if weight]
    large = [name for name in ranked if weights[name] >= LEAST_SHARE * weights.total()]
    lines = [line("total", ranked), *(line(name, [name]) for name in large)]
    if small := ranked[len(large) :]:
        lines.append(line("the rest", small))
    headers = ["function", "instructions", "cycles*", "", "on flash*", "calls", "instr. a call"]
    return tabulate(lines, headers, disable_numparse=True, colalign=["left"] + ["right"] * 6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("op", nargs="?", default=os.environ.get("OP", ""))
    parser.add_argument("--impl", default=os.environ.get("IMPL") or "ioe")
    parser.add_argument("--target", default=os.environ.get("TARGET") or None)
    parser.add_argument("--preset", default=os.environ.get("PRESET"), help="another build of it")
    arguments = parser.parse_args()
    firmware = choose(arguments.op, arguments.impl, arguments.target)
    if arguments.preset:
        firmware = replace(firmware, preset=arguments.preset)
    build = ["make", f"build-{firmware.preset}", f"TARGETS={firmware.name}"]
    if subprocess.run(build, cwd=ROOT, check=False).returncode != 0:
        raise ToolError(f"{firmware.name} did not build")
    print(table(*profile(firmware, arguments.op)))
    print("\nA function's line leaves out what it calls, and includes what is inlined in it.")
    print("Columns with a star are modelled.")


if __name__ == "__main__":
    run_tool(main)
