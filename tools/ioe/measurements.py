# SPDX-License-Identifier: Apache-2.0
"""Runs the benchmark's firmware and holds its rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ioe.checkout import BUILD
from ioe.renode import run_firmware

# Renode counts instructions, not cycles.
ASSUMED_CYCLES_PER_INSTRUCTION = 1.4
CLOCK_HZ = 64_000_000

# impl: (CMake preset, firmware)
FIRMWARE = {
    "ioe": ("cortex-m4", "bench_ioe"),
    "ioe-portable": ("cortex-m4-portable", "bench_ioe"),
    "ioe-mbedtls": ("cortex-m4-peers", "bench_ioe"),
    "p256-cortex-m4": ("cortex-m4-peers", "bench_p256_cortex_m4"),
    "mbedtls": ("cortex-m4-peers", "bench_mbedtls"),
    "stock-relic": ("cortex-m4-peers", "bench_stock_relic"),
}


@dataclass(frozen=True)
class Row:
    op: str
    target: str
    impl: str
    instructions: int
    cycles: int
    stack_bytes: int

    @property
    def seconds(self) -> float:
        return self.cycles / CLOCK_HZ


def measure(impl: str, on_op: Callable[[str], None] = lambda op: None) -> list[Row]:
    preset, name = FIRMWARE[impl]
    elf = BUILD / preset / "tests/bench" / f"{name}.elf"
    rows = []
    for line in run_firmware(elf, on_line=lambda line: on_op(line.split()[1])):
        _, op, instructions, stack = line.split()
        cycles = round(int(instructions) * ASSUMED_CYCLES_PER_INSTRUCTION)
        rows.append(Row(op, "cortex-m4", impl, int(instructions), cycles, int(stack)))
    return rows


def by_op(rows: Iterable[Row], impl: str = "ioe") -> dict[str, Row]:
    return {row.op: row for row in rows if row.impl == impl}
