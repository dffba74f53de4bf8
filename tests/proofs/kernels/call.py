# SPDX-License-Identifier: Apache-2.0
"""What a contract uses to call a kernel on unknown numbers, and to make claims of the result."""

from dataclasses import dataclass

from proofs.kernels.forms import NotProvenError, join
from proofs.kernels.machine import assembled, generated
from proofs.kernels.solver import Solver
from proofs.kernels.words import Words

# Bytes between numbers, which a kernel may not touch.
GAP = 64


@dataclass
class Number:
    """In memory. An input has a value, and a bound that it is below."""

    address: int
    bits: int
    value: object = None
    below: int | None = None


class Call:
    def __init__(self, kernel, program, choices):
        self.name, core = kernel.name, kernel.core
        self.words = Words(core.BITS, choices)
        self.machine = core(program, self.words)
        self.inputs, self.claims = [], []
        self._free = core.DATA

    def addresses(self, number):
        return range(number.address, number.address + number.bits // 8, self.machine.size)

    def _reserve(self, bits):
        address, self._free = self._free, self._free + bits // 8 + GAP
        return Number(address, bits)

    def table(self, words):
        """Known words in memory."""
        number = self._reserve(len(words) * self.words.bits)
        self.machine.memory.update(zip(self.addresses(number), words, strict=True))
        return number

    def constant(self, value, bits):
        return self.table([value >> i & self.words.ones for i in range(0, bits, self.words.bits)])

    def unknown(self, bits, below=None):
        """The words of any number below a bound."""
        size, below = self.machine.PIECE_BITS or self.words.bits, below or 2**bits
        tops = [min(2**size - 1, below - 1 >> i) for i in range(0, bits, size)]
        pieces = [self.words.atom(0, top).form if top else 0 for top in tops]
        self.inputs.append(Number(None, bits, join(pieces, size), below))
        self.words.given.append((self.inputs[-1].value, 0, below - 1))
        step = self.words.bits // size
        return [join(pieces[i : i + step], size) for i in range(0, len(pieces), step)]

    def input(self, bits, below=None):
        address = self.table(self.unknown(bits, below)).address
        self.inputs[-1].address = address
        return self.inputs[-1]

    def output(self, bits):
        return self.overwritten(self._reserve(bits))

    def overwritten(self, number):
        self.machine.writable.update(self.addresses(number))
        return number

    def assume(self, x, below):
        self.words.given.append((x, None, below - 1))

    def product(self, a, b):
        """Of two inputs."""
        product = self.words.multiply_out(a.value, b.value)
        self.words.facts.append((product, 0, (a.below - 1) * (b.below - 1)))
        return product

    def run(self, *arguments, is_private=False):
        self.arguments = [each.address if isinstance(each, Number) else each for each in arguments]
        self.machine.call(self.name, self.arguments, is_private)

    def result(self, number, index=0, count=1):
        """The value that a number has now, or one of so many values in a row."""
        words = [self.machine.memory.get(address) for address in self.addresses(number)]
        if any(word is None for word in words):
            raise NotProvenError("it leaves a word of the result unwritten")
        size = len(words) // count
        return join(words[index * size : (index + 1) * size], self.words.bits)

    def claim(self, x, is_congruent_to, modulo, below=None):
        self.claims.append((x - is_congruent_to, modulo, None if below is None else below - x))

    def claim_in_place(self, out, *inputs):
        """The output may lie on an input: no byte is written before its last reading there."""
        read_at, written_at = self.machine.read_at, self.machine.written_at
        for number in inputs:
            for i in range(out.bits // 8):
                source = number.address + i % (number.bits // 8)
                if read_at.get(source, 0) > written_at.get(out.address + i, 0):
                    raise NotProvenError("the output may not be an input")


def paths(kernel, case, program=None):
    """Runs a case of a kernel's contract, once for each way through its masks."""
    program, waiting = program or assembled(kernel.core, generated(kernel.file)), [()]
    while waiting:
        call = Call(kernel, program, waiting.pop())
        kernel.contract(call, *case)
        waiting += call.words.other_paths
        yield call


def prove(kernel, case, program=None):
    """`program` stands in for the generated one."""
    for call in paths(kernel, case, program):
        solver = Solver(call.words)
        for claim in call.claims:
            solver.prove(*claim)
