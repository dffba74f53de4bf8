# SPDX-License-Identifier: Apache-2.0
"""Runs a benchmark's firmware in tools/tracer, and gives each row's cost by function."""

import subprocess
import threading
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from lab.bench.cycles import Model, Run, Untimed, cortex_m0plus
from lab.bench.figures import CORTEX_M0PLUS, CORTEX_M4, RV32IMAC
from lab.checkout import BUILD, ToolError, require_built
from lab.emulators.renode import PROVISIONING_ADDRESS
from lab.engine.rtl import LIBRARY

TRACER = BUILD / "tracer"
FLASH_SIZE = 0x100000
# For what a test gives its firmware, if that is more than the provisioning page holds.
INPUT_ADDRESS = 0x80000
INPUT_SIZE = PROVISIONING_ADDRESS - INPUT_ADDRESS
MODELS: dict[str, Callable[[bytes], Model]] = {
    CORTEX_M4: Model,
    CORTEX_M0PLUS: partial(Model, time=cortex_m0plus),
    RV32IMAC: Untimed,
}


@dataclass
class Cost:
    """Each counter is by the name of a function."""

    instructions: Counter[str] = field(default_factory=Counter)
    cycles: Counter[str] = field(default_factory=Counter)
    cycles_flash: Counter[str] = field(default_factory=Counter)
    calls: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Cost", sign: int = 1) -> None:
        for name, counts in vars(other).items():
            getattr(self, name).update({function: sign * n for function, n in counts.items()})


@dataclass
class Measurement:
    """One line "row" of tests/bench/measure.c."""

    op: str
    cost: Cost
    stack_bytes: int
    # The cost is that of so many items, and the row is that of one.
    items: int
    # Of the records that it wrote, by the name of a Row's field.
    sizes: dict[str, int]
    # Equal for two that ran the same instructions in the same order.
    path: str
    # From 0.
    draw: int


def _core_of(file: ELFFile) -> str:
    if file["e_machine"] == "EM_RISCV":
        return RV32IMAC
    attributes = file.get_section_by_name(".ARM.attributes")
    return CORTEX_M0PLUS if attributes and b"6S-M\0" in attributes.data() else CORTEX_M4


class Image:
    def __init__(self, elf: Path, provisioning: bytes, given: bytes = b"") -> None:
        flash = bytearray(b"\xff" * FLASH_SIZE)
        flash[PROVISIONING_ADDRESS : PROVISIONING_ADDRESS + len(provisioning)] = provisioning
        flash[INPUT_ADDRESS : INPUT_ADDRESS + len(given)] = given
        with require_built(elf).open("rb") as stream:
            file = ELFFile(stream)
            for segment in file.iter_segments("PT_LOAD"):
                at, data = segment["p_paddr"], segment.data()
                flash[at : at + len(data)] = data
            symbols = file.get_section_by_name(".symtab")
            assert isinstance(symbols, SymbolTableSection)
            self._names = {
                symbol["st_value"] & ~1: symbol.name
                for symbol in symbols.iter_symbols()
                if symbol["st_info"]["type"] == "STT_FUNC"
            }
            self.core = _core_of(file)
        self.flash = bytes(flash)
        self.has_engine = "ioe_engine_read" in self._names.values()
        self._starts = sorted(self._names)
        self._model = MODELS[self.core](self.flash)

    def cost(self, span: str) -> Cost:
        _, engine_clocks, *words = span.split()
        runs = [Run(*map(int, run.split(","))) for run in words]
        engine = Counter({"(the engine and its bus)": int(engine_clocks)})
        cost = Cost(cycles=+engine, cycles_flash=+engine)
        for run, (instructions, cycles) in zip(runs, self._model.cost(runs), strict=True):
            start = self._starts[bisect_right(self._starts, run.start) - 1]
            name = self._names[start]
            cost.instructions[name] += instructions
            cost.cycles[name] += cycles
            cost.cycles_flash[name] += cycles + run.waits if self.core == CORTEX_M4 else 0
            cost.calls[name] += run.jumps_in if run.start == start else 0
        return cost


def trace(
    elf: Path,
    provisioning: bytes = b"",
    timeout: int = 7200,
    *,
    given: bytes = b"",
    with_addresses: bool = False,
) -> Generator[Measurement, None, list[str]]:
    """Any ending but "exit 0" raises ToolError. Closing the generator stops the firmware."""
    image, pipe = Image(elf, provisioning, given), subprocess.PIPE
    command: list[Path | str] = [require_built(TRACER), image.core]
    command += ["addresses"] if with_addresses else map(require_built, [LIBRARY] * image.has_engine)
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as process:
        assert process.stdin is not None
        assert process.stdout is not None
        watchdog = threading.Timer(timeout, process.kill)
        watchdog.start()
        try:
            process.stdin.write(image.flash)
            process.stdin.close()
            lines = (line.decode(errors="replace").strip() for line in process.stdout)
            printed = yield from _read_rows(image, lines)
            ending = "failed" if watchdog.is_alive() else f"did not end in {timeout} s"
        finally:
            watchdog.cancel()
            process.kill()
    if printed[-1:] != ["exit 0"]:
        raise ToolError(f"{elf.name} {ending}:\n" + "\n".join(printed[-10:]))
    return printed[:-1]


def printed_by(elf: Path, provisioning: bytes = b"", given: bytes = b"") -> list[str]:
    rows = trace(elf, provisioning, given=given)
    while True:
        try:
            next(rows)
        except StopIteration as end:
            return list(end.value)


def _read_rows(image: Image, lines: Iterator[str]) -> Generator[Measurement, None, list[str]]:
    # measure() makes four spans: painting the stack, the operation, painting, and an empty call.
    spans, printed, draw = deque[str](maxlen=8), [], 0
    for line in lines:
        if line.startswith("span"):
            spans.append(line.removeprefix("span"))
            continue
        printed.append(line.removeprefix("uart "))
        draw += line == "uart draw"
        if line.startswith("uart row "):
            op, instructions, stack, *rest = line.split()[2:]
            sizes = {name: int(value) for name, value in (each.split("=") for each in rest)}
            items = sizes.pop("items", 0)
            cost = image.cost(spans[-3])
            cost.add(image.cost(spans[-7 if items else -1]), -1)
            if max(cost.instructions.total(), 0) // (items or 1) != int(instructions):
                raise ToolError(f"{op} does not print what its last call of measure() counted")
            yield Measurement(op, cost, int(stack), items or 1, sizes, spans[-3].split()[0], draw)
    return printed
