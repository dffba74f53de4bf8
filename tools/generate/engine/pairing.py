# SPDX-License-Identifier: Apache-2.0
"""The commands of the optimal ate pairing. Neither point need be affine."""

from generate.bls12_381 import P, xi_power
from generate.engine import bls_field as field
from generate.engine.assembler import Routine
from generate.engine.bls_groups import G1, G2, RUNS
from generate.engine.elements import Element, cross, join, one, variable, zero
from generate.engine.interface import OPERANDS

F = variable(12, OPERANDS["F"])
factor, kept, start = variable(12), variable(12), variable(12)
# Of x, y and 1, in the equation of a line through points of the twist.
line = variable(6)


@Routine
def multiply() -> None:
    F.set(F * factor)


def multiply_by(value: Element) -> None:
    factor.set(value)
    multiply()


@Routine
def square() -> None:
    F.set(F.squared())


def times_linear(a: Element, b0: Element, b1: Element) -> Element:
    """a (b0 + b1 v), in Fp6."""
    a0, a1, a2 = a.split(3)
    t0, t1 = a0 * b0, a1 * b1
    return join(t0 + (a2 * b1).twisted(), cross(a0, a1, b0, b1, t0, t1), t1 + a2 * b0)


@Routine
def multiply_by_line() -> None:
    """At P = (x, y, z), the line (a, b, c) has the value cz + ax v + by vw."""
    a, b, c = map(Element.__mul__, line.split(3), G1.p.split(3))
    f0, f1 = F.split(2)
    t0, t1 = times_linear(f0, c, a), (f1 * b).twisted()
    F.set(join(t0 + t1.twisted(), times_linear(f0 + f1, c, a + b) - t0 - t1))


@Routine
def take_tangent() -> None:
    twice, yy, zz, yz = G2.doubled_with_terms(G2.total)
    line.set(join(3 * -G2.total.split(3)[0].squared(), 2 * yz, yy - zz))
    G2.total.set(twice)
    multiply_by_line()


@Routine
def take_bit() -> None:
    square()
    take_tangent()


@Routine
def take_chord() -> None:
    (x1, y1, z1), (x2, y2, z2) = G2.total.split(3), G2.addend.split(3)
    line.set(join(y1 * z2 - y2 * z1, z1 * x2 - z2 * x1, x1 * y2 - x2 * y1))
    G2.add()
    multiply_by_line()


def miller_loop() -> None:
    kept.set(F)
    F.set(one(12))
    join(G2.total, G2.addend).set(join(G2.q, G2.q))
    for zeros in RUNS[:-1]:
        take_bit(zeros + 1)
        take_chord()
    take_bit(RUNS[-1])
    # z is negative.
    F.set(F.conjugate())
    multiply_by(kept)


def square_in_fp4(a: Element, b: Element) -> tuple[Element, Element]:
    aa, bb = a.squared(), b.squared()
    return aa + bb.twisted(), (a + b).squared() - aa - bb


@Routine
def square_cyclotomic() -> None:
    """Granger and Scott's. Each coordinate g becomes 3t - 2g or 3t + 2g."""
    g = F.split(6)
    (t0, t4), (t1, t5), (t2, t3) = (square_in_fp4(g[i], g[j]) for i, j in ((0, 4), (3, 2), (1, 5)))
    (g0, g1), even, odd = F.split(2), join(t0, t1, t2), join(t3.twisted(), t4, t5)
    F.set(join(2 * (even - g0) + even, 2 * (odd + g1) + odd))


@Routine
def raise_to_z() -> None:
    """Leaves what F was in `factor`. In this subgroup, the conjugate is the inverse."""
    factor.set(F)
    for zeros in RUNS[:-1]:
        square_cyclotomic(zeros + 1)
        multiply()
    square_cyclotomic(RUNS[-1])
    F.set(F.conjugate())


@Routine
def raise_factor_to_p() -> None:
    for at, each in enumerate(factor.split(6)):
        power_of_w = 2 * (at % 3) + at // 3
        each.set(each.conjugate() * field.constant(xi_power(power_of_w * (P - 1) // 6)))


def inverse_in_fp6(a: Element) -> Element:
    a0, a1, a2 = a.split(3)
    b0 = a0.squared() - (a1 * a2).twisted()
    b1, b2 = a2.squared().twisted() - a0 * a1, a1.squared() - a0 * a2
    return join(b0, b1, b2) * field.inverse(a0 * b0 + (a2 * b1 + a1 * b2).twisted())


def final_exponentiation() -> None:
    # p^6 - 1: the conjugate's square, over the product of F and its conjugate, which is in Fp6.
    multiply_by(F.conjugate())
    F.set(join(inverse_in_fp6(F.split(2)[0]), zero(6)))
    multiply(2)
    # p^2 + 1
    factor.set(F)
    raise_factor_to_p(2)
    multiply()

    # Hayashida, Hayasaka and Teruya: 3(p^4 - p^2 + 1)/r = (z - 1)^2 (z + p)(z^2 + p^2 - 1) + 3
    start.set(F)
    for _ in range(2):
        raise_to_z()
        multiply_by(factor.conjugate())
    raise_to_z()
    raise_factor_to_p()
    multiply()
    kept.set(F)
    raise_to_z(2)
    multiply_by(kept.conjugate())
    factor.set(kept)
    raise_factor_to_p(2)
    multiply()
    factor.set(start)
    multiply(3)


def encode() -> None:
    F.set(field.to_plain(F))
