# SPDX-License-Identifier: Apache-2.0
"""The Cortex-M4's P-256 points, whose kernels are programs of private steps on r0 to r7.

Each step is proven as any kernel is. A program then runs with the steps replaced by what they
were proven to do, and its results must equal the formulas of jacobian.inc, as polynomials.
Montgomery's form is a copy of the field, so R plays no part there.
"""

from functools import partial

import z3

from generate import curves
from proofs.kernels.forms import NotProvenError, join

P, ACCUMULATOR = curves.P256.field.value, [f"r{i}" for i in range(8)]
# Whether each has an operand at r12, and what it makes of the accumulator and that.
STEPS = {
    "p256_add": (True, lambda a, b: a + b),
    "p256_sub": (True, lambda a, b: a - b),
    "p256_take_from": (True, lambda a, b: b - a),
    "p256_three_halves": (False, lambda a: 3 * a * ((P + 1) // 2)),
    "p256_mul": (True, lambda a, b: a * b),
    "p256_sqr": (False, lambda a: a * a),
}


def step(name, call, bounds=(P, P, P)):
    registers, (has_operand, operation) = call.machine.registers, STEPS[name]
    registers.update(zip(ACCUMULATOR, call.unknown(256, bounds[0]), strict=True))
    if has_operand:
        registers["r12"] = call.input(256, bounds[1]).address
    call.run(is_private=True)
    result = join([registers[each] for each in ACCUMULATOR], 32)
    if name in ("p256_mul", "p256_sqr"):
        product = call.product(call.inputs[0], call.inputs[-1])
        call.claim(result * 2**256, product, modulo=P, below=bounds[2] << 256)
    else:
        call.claim(result, operation(*(each.value for each in call.inputs)), modulo=P, below=P)


class Elements:
    """Knows which words are an element of the field, and the polynomial that it stands for."""

    def __init__(self, call):
        self.call, self.machine, self.meanings = call, call.machine, {}
        for name in STEPS:
            self.machine.summaries[self.machine.program.symbols[name]] = partial(self.step, name)

    def words_for(self, polynomial):
        words = tuple(self.call.words.unknown(32) for _ in ACCUMULATOR)
        self.meanings[words] = polynomial
        return words

    def argument(self, polynomials):
        return self.call.table([word for each in polynomials for word in self.words_for(each)])

    def meaning(self, words):
        if (polynomial := self.meanings.get(tuple(words))) is None:
            raise NotProvenError("it takes words for an element that are none")
        return polynomial

    def at(self, address):
        return self.meaning(self.machine.load(address + 4 * i) for i in range(8))

    def step(self, name):
        machine, registers, (has_operand, operation) = (
            self.machine,
            self.machine.registers,
            STEPS[name],
        )
        operands = [self.meaning(registers[each] for each in ACCUMULATOR)]
        if has_operand:
            if registers["r12"] in range(machine.STACK - machine.STACK_SIZE, registers["sp"]):
                raise NotProvenError("an operand lies below the stack pointer")
            operands.append(self.at(registers["r12"]))
        machine.set("pc", registers["lr"])
        registers.update({each: self.call.words.unknown(32) for each in registers if each != "sp"})
        registers.update(zip(ACCUMULATOR, self.words_for(operation(*operands)), strict=True))
        machine.carry, machine.is_zero = self.call.words.unknown(1), None
        for address in [*machine.memory]:
            if machine.STACK - machine.STACK_SIZE <= address < registers["sp"]:
                del machine.memory[address]

    def claim(self, number, polynomials):
        for i, wanted in enumerate(polynomials):
            found = self.at(number.address + 32 * i)
            if z3.Solver().check(found != wanted) != z3.unsat:
                raise NotProvenError("the result may be wrong")


def double(call):
    elements, (x, y, z) = Elements(call), z3.Reals("x y z")
    point = call.overwritten(elements.argument([x, y, z]))
    call.run(point, call.output(3 * 256))
    slope, s = 3 * (x - z * z) * (x + z * z) * ((P + 1) // 2), x * y * y
    new_x = slope * slope - 2 * s
    elements.claim(point, [new_x, slope * (s - new_x) - y * y * y * y, y * z])


def claim_sum(elements, point, temporaries, other_x, other_y):
    x, y, z = z3.Reals("x y z")
    run, rise = other_x - x, other_y - y
    old_x, old_y = x * run * run, y * run * run * run
    new_x = rise * rise - run * run * run - 2 * old_x
    elements.claim(point, [new_x, (old_x - new_x) * rise - old_y, z * run])
    elements.claim(temporaries, [old_x, old_y])


def add_same_z(call):
    elements, (x, y, z, a, b, c) = Elements(call), z3.Reals("x y z a b c")
    point, temporaries = (call.overwritten(elements.argument(e)) for e in ([x, y, z], [a, b, c]))
    call.run(point, temporaries)
    claim_sum(elements, point, temporaries, a, b)


def add_distinct(call):
    elements, (x, y, z, a, b) = Elements(call), z3.Reals("x y z a b")
    point, temporaries = call.overwritten(elements.argument([x, y, z])), call.output(3 * 256)
    call.run(point, temporaries, elements.argument([a, b]))
    claim_sum(elements, point, temporaries, a * z * z, b * z * z * z)


def square_repeatedly(call, times):
    elements, power = Elements(call), z3.Real("a")
    a = call.overwritten(elements.argument([power]))
    call.run(a, times)
    for _ in range(times):
        power = power * power
    if not elements.at(a.address).eq(power):
        raise NotProvenError("the result may be wrong")


PROGRAMS = double, add_same_z, add_distinct, square_repeatedly
