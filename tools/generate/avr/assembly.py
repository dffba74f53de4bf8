# SPDX-License-Identifier: Apache-2.0
"""Building blocks for AVR assembly under avr-gcc's calling convention.

Arguments come in r24, r22 and r20. A function must keep r2 to r17 and Y, and leave r1 at zero.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

Registers = Sequence[str]
POINTERS = {"X": 26, "Y": 28, "Z": 30}


def registers(first: int, count: int) -> list[str]:
    return [f"r{number}" for number in range(first, first + count)]


class Assembly:
    def __init__(self, section: str) -> None:
        self.lines = ["#include <avr/io.h>", f'\t.section .text.{section}, "ax", @progbits']

    def __call__(self, *instructions: str) -> None:
        self.lines += [f"\t{instruction}" for instruction in instructions]

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def label(self, name: str) -> None:
        self.lines.append(f"{name}:")

    def entry(self, name: str) -> None:
        self(f".global {name}", f".type {name}, @function")
        self.label(name)

    def table(self, name: str, data: bytes) -> None:
        self.label(name)
        self(f".byte {', '.join(map(str, data))}", ".p2align 1")

    @contextmanager
    def saving(self, saved: Registers) -> Iterator[None]:
        self(*(f"push {register}" for register in saved))
        yield
        self(*(f"pop {register}" for register in reversed(saved)))

    def advance(self, pointer: str, distance: int) -> None:
        """Changes the flags."""
        low = POINTERS[pointer]
        if abs(distance) > 63:
            self(f"subi r{low}, lo8({-distance})", f"sbci r{low + 1}, hi8({-distance})")
        elif distance != 0:
            self(f"{'adiw' if distance > 0 else 'sbiw'} r{low}, {abs(distance)}")

    def move_stack(self, distance: int) -> None:
        """Leaves Y at the new stack pointer, one below the first byte in use."""
        self("in r28, _SFR_IO_ADDR(SPL)", "in r29, _SFR_IO_ADDR(SPH)")
        self.advance("Y", distance)
        # Interrupts resume one instruction after SREG is restored.
        self("in r0, _SFR_IO_ADDR(SREG)", "cli", "out _SFR_IO_ADDR(SPH), r29")
        self("out _SFR_IO_ADDR(SREG), r0", "out _SFR_IO_ADDR(SPL), r28")

    def each(self, operation: str, targets: Registers, sources: Registers) -> None:
        """One operation across a number, from its lowest byte, with the carry where it has one."""
        later = {"add": "adc", "sub": "sbc"}.get(operation, operation)
        for i, (target, source) in enumerate(zip(targets, sources, strict=True)):
            self(f"{later if i else operation} {target}, {source}")

    def copy(self, targets: Registers, sources: Registers) -> None:
        """Both must be whole register pairs."""
        self.each("movw", targets[::2], sources[::2])

    def load(self, into: Registers, pointer: str, offset: int = 0) -> None:
        self(*(f"ldd {register}, {pointer}+{offset + i}" for i, register in enumerate(into)))

    def store(self, value: Registers, pointer: str, offset: int = 0) -> None:
        self(*(f"std {pointer}+{offset + i}, {register}" for i, register in enumerate(value)))

    def rotate_left(self, value: Registers) -> None:
        """By one bit. r1 must be zero."""
        self(f"lsl {value[0]}", *(f"rol {each}" for each in value[1:]), f"adc {value[0]}, r1")

    def rotate_right(self, value: Registers) -> None:
        self(f"bst {value[0]}, 0", *(f"ror {each}" for each in reversed(value)))
        self(f"bld {value[-1]}, 7")
