# SPDX-License-Identifier: Apache-2.0
"""Runs the benchmark's firmware and holds its rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ioe.checkout import BUILD
from ioe.renode import run_firmware

# Renode counts instructions, not cycles.
ASSUMED_CYCLES_PER_INSTRUCTION = 1.4
CLOCK_HZ = 64_000_000

# impl: the CMake preset and name of each firmware
FIRMWARE = {
    "ioe": [
        ("cortex-m4", "bench_ioe"),
        ("cortex-m4-suites", "bench_ioe"),
        ("cortex-m4-logins", "bench_isogeny"),
    ],
    "ioe-portable": [("cortex-m4-portable", "bench_ioe")],
    "ioe-mbedtls": [("cortex-m4-peers", "bench_ioe"), ("cortex-m4-suites-mbedtls", "bench_ioe")],
    "p256-cortex-m4": [("cortex-m4-peers", "bench_p256_cortex_m4")],
    "mbedtls": [("cortex-m4-peers", "bench_mbedtls")],
    "stock-relic": [("cortex-m4-peers", "bench_stock_relic")],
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


def measure_firmware(
    impl: str, preset: str, name: str, on_op: Callable[[str], None] = lambda op: None
) -> list[Row]:
    """Lines with one op, such as a party's turns in a handshake, add up to one row."""

    def announce(line: str) -> None:
        if line.startswith("row "):
            on_op(line.split()[1])

    totals: dict[str, tuple[int, int]] = {}
    for line in run_firmware(BUILD / preset / "tests/bench" / f"{name}.elf", on_line=announce):
        if line.startswith("row "):
            _, op, instructions, stack, *_ = line.split()
            so_far, deepest = totals.get(op, (0, 0))
            totals[op] = so_far + int(instructions), max(deepest, int(stack))
    return [
        Row(op, "cortex-m4", impl, count, round(count * ASSUMED_CYCLES_PER_INSTRUCTION), depth)
        for op, (count, depth) in totals.items()
    ]


def measure(impl: str) -> list[Row]:
    """Where two firmwares have an op, the first one's row stands."""
    rows: dict[str, Row] = {}
    for preset, name in FIRMWARE[impl]:
        for row in measure_firmware(impl, preset, name):
            rows.setdefault(row.op, row)
    return list(rows.values())


def by_op(rows: Iterable[Row], impl: str = "ioe") -> dict[str, Row]:
    return {row.op: row for row in rows if row.impl == impl}
