# SPDX-License-Identifier: Apache-2.0
"""The commands for y^2 = x^3 - 3x + b, over any field with p = 3 mod 4. The driver loads the curve.

Coordinates come and go as plain numbers, and points as x and y.
"""

from generate.engine.assembler import EACH_DIGIT, Routine
from generate.engine.elements import ONE, Element, if_next_bit, if_zero, join, literal, variable
from generate.engine.groups import Group
from generate.engine.interface import DIGIT_BITS, KEY_ROWS, OPEN_ROWS, OPERANDS

TERMS = 3
KEYS = variable(KEY_ROWS, OPEN_ROWS).split(KEY_ROWS)
RESIDUE = variable(1, OPERANDS["RESIDUE"])
POINTS = variable(2 * TERMS, OPERANDS["P"]).split(TERMS)
# R^2, b in Montgomery form, and (p - 3)/4 in the top bits.
R_SQUARED, B, EXPONENT = variable(3, OPERANDS["CURVE"]).split(3)


class Nist(Group):
    def sum_from(self, products: Element, is_doubling: bool = False) -> Element:
        xx, yy, zz, xy, yz, xz = products.split(6)
        offset, zz3 = 3 * (B * zz - xz), 3 * zz
        minus, plus = yy - offset, yy + offset
        u, v = 3 * (B * xz - xx - zz3), 3 * xx - zz3
        z = 4 * (yy * yz) if is_doubling else yz * plus + xy * v
        return join(xy * minus - yz * u, u * v + plus * minus, z)

    def doubled(self, point: Element) -> Element:
        x, y, z = point.split(3)
        return self.sum_from(join(x * x, y * y, z * z, 2 * join(x * y, y * z, x * z)), True)


GROUP = Nist(1, TERMS)
base, power, bits = variable(), variable(), variable()


@Routine
def take_bit() -> None:
    square = power.squared()
    power.set(if_next_bit(bits, square * base, square))


@Routine
def take_digit() -> None:
    take_bit(DIGIT_BITS)


def raised(a: Element) -> Element:
    """a^((p - 3)/4), from which follow both a root and the inverse."""
    join(base, power, bits).set(join(a, ONE, EXPONENT))
    take_digit(EACH_DIGIT)
    return power


def prepare() -> None:
    ONE.set(R_SQUARED * literal(1))


def solve_y() -> None:
    x, y = POINTS[0].split(2)
    x = x * R_SQUARED
    square = x.squared() * x - 3 * x + B
    root = raised(square) * square
    RESIDUE.set(root.squared() - square)
    y.set(root * literal(1))


def add_multiples(count: int) -> None:
    GROUP.sum_multiples([join(each * R_SQUARED, ONE) for each in POINTS[:count]], KEYS)
    x, y, z = GROUP.total.split(3)
    POINTS[0].set(join(x, y) * (raised(z).squared().squared() * z * literal(1)))
    RESIDUE.set(if_zero(z, ONE, z - z))
