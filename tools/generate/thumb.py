# SPDX-License-Identifier: Apache-2.0
"""Thumb-2 building blocks for multi-precision code on cores with UMAAL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

Registers = Sequence[str]


class Array(NamedTuple):
    """32-bit words in memory, starting `offset` words past a register."""

    base: str
    offset: int = 0

    def at(self, index: int) -> "Array":
        return Array(self.base, self.offset + index)

    def __str__(self) -> str:
        return f"[{self.base}, #{4 * self.offset}]"


def registers(names: str) -> list[str]:
    return names.split()


def listed(names: Registers) -> str:
    return "{" + ", ".join(names) + "}"


class Assembly:
    def __init__(self) -> None:
        # Linux makes the stack executable unless each object says that it need not be.
        self.lines = ["#ifdef __linux__", '\t.section .note.GNU-stack, "", %progbits', "#endif"]
        self(".syntax unified", ".thumb")

    def __call__(self, *instructions: str) -> None:
        self.lines += [f"\t{instruction}" for instruction in instructions]

    def __str__(self) -> str:
        return "\n".join(self.lines)

    @contextmanager
    def routine(self, name: str) -> Iterator[None]:
        """Private to the file, with a calling convention and a return of its own."""
        self(f'.section .text.{name}, "ax", %progbits', ".p2align 2", f".type {name}, %function")
        self.lines.append(f"{name}:")
        yield
        self(".ltorg", f".size {name}, . - {name}")

    @contextmanager
    def function(self, name: str, saved: str = "r4-r11", frame_words: int = 0) -> Iterator[None]:
        with self.routine(name):
            self(f".global {name}", f"push {{{saved}, lr}}")
            if frame_words:
                self(f"sub sp, #{4 * frame_words}")
            yield
            if frame_words:
                self(f"add sp, #{4 * frame_words}")
            self(f"pop {{{saved}, pc}}")

    def load(self, into: Registers, source: Array | None) -> None:
        """Loads an even number of words; a missing source reads as zeros. Keeps the flags."""
        if source is None:
            self(*(f"mov {register}, #0" for register in into))
        else:
            for i in range(0, len(into), 2):
                self(f"ldrd {into[i]}, {into[i + 1]}, {source.at(i)}")

    def store(self, words: Registers, target: Array) -> None:
        for i in range(0, len(words), 2):
            self(f"strd {words[i]}, {words[i + 1]}, {target.at(i)}")

    def chain(self, operation: str, into: Registers, operands: Registers, first: bool) -> None:
        """into += operands ("add") or -= ("sub"), carrying through the flags."""
        with_carry = {"add": "adcs", "sub": "sbcs"}[operation]
        for i, (word, operand) in enumerate(zip(into, operands, strict=True)):
            self(f"{operation + 's' if first and i == 0 else with_carry} {word}, {word}, {operand}")

    def row(self, window: Registers, factor: Registers, word: str, carry: str) -> list[str]:
        """window + factor * word + carry. Returns the registers above the finished lowest one.

        UMAAL adds two words to a product and cannot overflow, so no flag is involved.
        """
        for accumulator, multiplier in zip(window, factor, strict=True):
            self(f"umaal {accumulator}, {carry}, {multiplier}, {word}")
        return [*window[1:], carry]

    def stream_past(
        self,
        out: Array,
        window: Registers,
        factor: Registers,
        stream: Array,
        addend: Array | None,
        count: int,
        spare: Registers,
        even: bool = False,
    ) -> tuple[list[str], list[str]]:
        """The low `count` words of window + factor * stream + addend go to `out`.

        With `even`, the stream's lowest bit reads as zero. Returns the registers of the four words
        above those, and the four that are now spare. Keeps the flags.
        """
        words, carries = spare[:2], spare[2:]
        for i in range(0, count - 1, 2):
            self.load(words, stream.at(i))
            if even and i == 0:
                self(f"bic {words[0]}, {words[0]}, #1")
            self.load(carries, addend.at(i) if addend else None)
            finished = window[:2]
            for word, carry in zip(words, carries, strict=True):
                window = self.row(window, factor, word, carry)
            self.store(finished, out.at(i))
            carries = finished
        if count % 2:
            last, lowest = count - 1, window[0]
            self(f"ldr {words[0]}, {stream.at(last)}")
            self(f"ldr {carries[0]}, {addend.at(last)}" if addend else f"mov {carries[0]}, #0")
            window = self.row(window, factor, words[0], carries[0])
            self(f"str {lowest}, {out.at(last)}")
            carries = [lowest, carries[1]]
        return list(window), [*words, *carries]

    def multiply_add(
        self,
        out: Array,
        window: Registers,
        factor: Registers,
        stream: Array,
        addend: Array | None,
        count: int,
        spare: Registers,
    ) -> None:
        """out = window + factor * stream + addend, for `count` words of stream and addend."""
        window, _ = self.stream_past(out, window, factor, stream, addend, count, spare)
        self.store(window, out.at(count))
