# SPDX-License-Identifier: Apache-2.0
"""Checks the model of a kernel against Unicorn or simavr, on inputs that carry far.

For each input, some path must take it, every bound and definition on that path must hold, and the
memory that the model gives must be the emulator's.
"""

import random

import unicorn
from unicorn import arm_const, riscv_const, x86_const

from lab.emulators.avr import Chip, Firmware
from proofs.kernels import points
from proofs.kernels.avr import Avr
from proofs.kernels.call import paths
from proofs.kernels.forms import ONE, atoms_of, terms_of
from proofs.kernels.rv32 import Rv32
from proofs.kernels.thumb import Armv6M, CortexM4
from proofs.kernels.x86_64 import X86

THUMB = unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB, arm_const, "UC_ARM_REG_"
UNICORN = {
    CortexM4: THUMB,
    Armv6M: THUMB,
    Rv32: (unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32, riscv_const, "UC_RISCV_REG_"),
    X86: (unicorn.UC_ARCH_X86, unicorn.UC_MODE_64, x86_const, "UC_X86_REG_"),
}


def carry_prone(generator, below):
    words = [0, 0, 1, 2**31, 2**32 - 1, 2**32 - 1, 2**32 - 2, generator.getrandbits(32)]
    mixed = sum(generator.choice(words) << i for i in range(0, below.bit_length(), 32))
    edge = generator.choice([0, 1, -1, -2, below // 2])
    return generator.choice([mixed, mixed, -mixed, edge, generator.randrange(below)]) % below


class Sample:
    """The value of every atom on a path, for some inputs. What is left unknown is random."""

    def __init__(self, call, inputs, generator):
        self.call, self.values = call, {ONE: 1}
        for number, value in zip(call.inputs, inputs, strict=True):
            for atom in sorted(atoms_of(number.value)):
                self.values[atom], value = divmod(value, number.value.terms[atom])
        for atom in call.words.atoms:
            if atom.rule:
                self.values[atom] = atom.rule[0](*map(self.of, atom.rule[1:]))
            elif atom not in self.values:
                self.values[atom] = generator.randint(atom.low, atom.high)

    def of(self, x):
        return sum(n * self.values[atom] for atom, n in terms_of(x).items())

    def meets(self, limits):
        return all(
            (low is None or low <= self.of(x)) and (high is None or self.of(x) <= high)
            for x, low, high in limits
        )

    def check_atoms(self):
        assert self.meets(self.call.words.facts)
        for atom, value in self.values.items():
            assert atom.low <= value <= atom.high
            assert all(self.of(x) == value << k for x, k in filter(None, atom.definitions))
            assert (
                not atom.residue or (self.of(atom.residue[0]) - value) % 2 ** atom.residue[1] == 0
            )

    def meets_claims(self):
        return all(
            self.of(difference) % modulus == 0 and (margin is None or self.of(margin) > 0)
            for difference, modulus, margin in self.call.claims
        )

    def in_bytes(self, memory):
        size = self.call.machine.size
        return {at: self.of(word).to_bytes(size, "little") for at, word in memory.items()}

    def check_against_emulator(self):
        machine = self.call.machine
        read, registers = self._in_simavr() if isinstance(machine, Avr) else self._in_unicorn()
        stack_end = machine.STACK - machine.STACK_SIZE
        numbers = {at: word for at, word in machine.memory.items() if at < stack_end}
        assert self.in_bytes(numbers) == {at: read(at, machine.size) for at in numbers}
        assert registers == {name: self.of(machine.registers[name]) for name in registers}

    def _in_simavr(self):
        program = self.call.machine.program
        chip = Chip(
            Firmware(bytes(program.start) + program.image, program.symbols | {"_end": 0}, [])
        )
        for at, data in self.in_bytes(self.call.machine.at_entry[1]).items():
            chip.write(at, data)
        chip.call(self.call.name, *self.call.arguments)
        return chip.read, {}

    def _in_unicorn(self):
        machine, program = self.call.machine, self.call.machine.program
        architecture, mode, constants, prefix = UNICORN[type(machine)]
        numbers = {name: getattr(constants, prefix + name.upper()) for name in machine.REGISTERS}
        emulator, (registers, memory) = unicorn.Uc(architecture, mode), machine.at_entry
        if isinstance(machine, X86):
            emulator.ctl_set_cpu_model(x86_const.UC_CPU_X86_BROADWELL)
        emulator.mem_map(machine.CODE, machine.STACK)
        for at, data in {program.start: program.image, **self.in_bytes(memory)}.items():
            emulator.mem_write(at, data)
        for name, number in numbers.items():
            emulator.reg_write(number, self.of(registers[name]))
        is_thumb = isinstance(machine, CortexM4)
        emulator.emu_start(program.symbols[self.call.name] + is_thumb, machine.RETURN)
        return emulator.mem_read, {name: emulator.reg_read(each) for name, each in numbers.items()}


def samples(kernel, case, count, program=None, draw=carry_prone):
    """So many inputs that the contract allows, each on the path that it takes."""
    calls, generator = [*paths(kernel, case, program)], random.Random(str(kernel))
    while count:
        # Contracts that bound a sum of products allow only smaller inputs.
        shift = generator.choice([0, 0, 1, 2, 4])
        inputs = [draw(generator, number.below) >> shift for number in calls[0].inputs]
        for call in calls:
            sample = Sample(call, inputs, generator)
            if not sample.meets(call.words.given):
                break
            if sample.meets((x, *ends) for x, ends in call.words.cases.items()):
                count -= 1
                yield sample
                break
        else:
            raise AssertionError(f"no path takes {inputs}")


def is_sampled(kernel):
    """The programs on points have no model but that of their steps."""
    return kernel.contract not in points.PROGRAMS


def check_model(kernel, case, count):
    for sample in samples(kernel, case, count):
        sample.check_atoms()
        sample.check_against_emulator()
        assert sample.meets_claims()
