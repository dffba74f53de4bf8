# SPDX-License-Identifier: Apache-2.0
"""Assembles a generated file, and runs a function of it on unknown numbers.

Addresses and branches must not depend on those numbers, so they are concrete.
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from elftools.elf.elffile import ELFFile

from generate.__main__ import GENERATORS
from proofs.kernels.forms import NotProvenError, join

INSTRUCTIONS_MAX = 100_000


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@cache
def generated_for_avr(curve):
    with tempfile.TemporaryDirectory() as folder:
        run(sys.executable, "-m", "generate.avr", curve, folder)
        return {f"{curve}/{path.name}": path.read_text() for path in Path(folder).glob("*.S")}


@cache
def generated(file):
    """The text that a build assembles. An AVR's file is named as in "p192/field.S"."""
    return GENERATORS[file]() if file in GENERATORS else generated_for_avr(file[:4])[file]


@dataclass(frozen=True)
class Program:
    start: int
    image: bytes
    symbols: dict
    # By address: the mnemonic, the operands and the next address.
    instructions: dict


@cache
def assembled(core, text):
    with tempfile.TemporaryDirectory() as folder:
        source, elf, image = (Path(folder, name) for name in ("kernel.S", "elf", "image"))
        source.write_text(text + "\n")
        link = ["-nostdlib", "-static", f"-Wl,-e,0,--build-id=none,-Ttext={core.CODE:#x}"]
        run(f"{core.TOOLS}gcc", *core.FLAGS, *link, source, "-o", elf)
        run(f"{core.TOOLS}objcopy", "-O", "binary", "-j", ".text", "-j", ".rodata", elf, image)
        listing = run(f"{core.TOOLS}objdump", "-dz", "--no-show-raw-insn", *core.SYNTAX, elf)
        with elf.open("rb") as file:
            table = ELFFile(file).get_section_by_name(".symtab")
            symbols = {each.name: each["st_value"] & ~1 for each in table.iter_symbols()}
        lines = re.findall(rf"^ *(\w+):\t(\S+)[ \t]*([^<\n{core.COMMENT}]*)", listing, re.M)
        addresses = [int(address, 16) for address, *_ in lines]
        instructions = {
            address: (mnemonic, operands.strip(), following)
            for address, following, (_, mnemonic, operands) in zip(
                addresses, [*addresses[1:], None], lines, strict=True
            )
        }
        return Program(core.CODE, image.read_bytes(), symbols, instructions)


def known(x):
    if not isinstance(x, int):
        raise NotProvenError("an address, a count or a branch depends on a value")
    return x


class Machine:
    """A subclass gives an instruction set's constants, execute(), and how a function is called."""

    CODE, DATA, STACK, STACK_SIZE, RETURN = 0x10000, 0x20000, 0x30000, 0x400, 0x1F000
    SYNTAX = ()
    # The unknown inputs come in pieces of so many bits, if not in whole words.
    PIECE_BITS = None

    def __init__(self, program, words):
        self.program, self.words, self.size = program, words, self.BITS // 8
        self.registers = {name: words.unknown(self.BITS) for name in self.REGISTERS}
        self.carry, self.is_zero = words.unknown(1), None
        self.memory = {}
        self.writable = set(range(self.STACK - self.STACK_SIZE, self.STACK, self.size))
        # When each byte was last read, and first written.
        self.read_at, self.written_at, self.time = {}, {}, 0
        # Functions that stand in for the routines at some addresses.
        self.summaries = {}
        self.reached = set()

    def _word_at(self, address):
        offset = address - self.program.start
        if offset % self.size == 0 and 0 <= offset <= len(self.program.image) - self.size:
            return int.from_bytes(self.program.image[offset : offset + self.size], "little")
        if address not in self.memory:
            if address not in self.writable:
                raise NotProvenError(f"it reads {address:#x}, which is not its own")
            self.memory[address] = self.words.unknown(self.BITS)
        return self.memory[address]

    def load(self, address, is_half=False):
        for at in range(known(address), address + (2 if is_half else self.size)):
            self.read_at[at] = self.time
        if is_half:
            return self.words.split(self._word_at(address & ~2), 16)[not address & 2]
        return self._word_at(address)

    def store(self, address, word, is_half=False):
        for at in range(known(address), address + (2 if is_half else self.size)):
            self.written_at.setdefault(at, self.time)
        if is_half:
            high, low = self.words.split(self._word_at(address & ~2), 16)
            half = self.words.split(word, 16)[1]
            address, word = address & ~2, join([low, half] if address & 2 else [half, high], 16)
        if address not in self.writable:
            raise NotProvenError(f"it writes {address:#x}, which is not its own")
        self.memory[address] = word

    def call(self, name, arguments, is_private=False):
        """A private routine need not keep its caller's registers, but for the stack pointer."""
        self.enter(arguments)
        kept = {each: self.registers[each] for each in self.KEPT[: 1 if is_private else None]}
        self.link()
        self.next = self.program.symbols[name]
        self.at_entry = dict(self.registers), dict(self.memory)
        while known(self.next) != self.RETURN:
            self.here, self.time = self.next, self.time + 1
            if self.here not in self.program.instructions or self.time > INSTRUCTIONS_MAX:
                raise NotProvenError("it does not return")
            if self.here in self.summaries:
                self.summaries[self.here]()
                continue
            self.reached.add(self.here)
            mnemonic, operands, self.next = self.program.instructions[self.here]
            if self.execute(mnemonic, operands) is NotImplemented:
                raise NotProvenError(f"unknown instruction: {mnemonic} {operands}")
        if any(self.registers[each] != word for each, word in kept.items()):
            raise NotProvenError("it changes a register of its caller")
