# SPDX-License-Identifier: Apache-2.0
"""The commands for G1 and G2: sums, multiples, checks and RFC 9380's map."""

from generate import bls12_381, hash_to_curve
from generate.bls12_381 import Z, xi_power
from generate.engine import bls_field as field
from generate.engine.assembler import Routine
from generate.engine.elements import Element, if_zero, join, one, variable
from generate.engine.groups import Group
from generate.engine.interface import OPERANDS
from generate.engine.nist import KEYS, RESIDUE

# The zeros that come before each one of -z after its first, and those at its end.
RUNS = [len(zeros) for zeros in f"{-Z:b}".split("1")[1:]]


def negative(point: Element) -> Element:
    x, y, z = point.split(3)
    return join(x, -y, z)


def difference(p: Element, q: Element) -> Element:
    """0 only for equal points."""
    (x1, y1, z1), (x2, y2, z2) = p.split(3), q.split(3)
    return join(x1 * z2 - x2 * z1, y1 * z2 - y2 * z1).norm()


def psi(point: Element) -> Element:
    """The Frobenius map, carried over to the twist."""
    x, y, z = (each.conjugate() for each in point.split(3))
    p = bls12_381.P
    return join(
        x * field.constant(xi_power(-(p - 1) // 3)), y * field.constant(xi_power(-(p - 1) // 2)), z
    )


class Bls(Group):
    """y^2 = x^3 + b, where b is 4 in G1 and 4(1 + i) in G2."""

    def __init__(self, degree: int, swu: hash_to_curve.Map) -> None:
        super().__init__(degree, terms=3 - degree)
        self.p, self.q = (variable(3 * degree, OPERANDS[name]) for name in "PQ")
        self._swu, self._u = swu, variable(degree)
        self.times_z, self._map_u = Routine(self._times_z), Routine(self._map_to_addend)

    def times_b(self, factor: int, a: Element) -> Element:
        return 4 * factor * (a.twisted() if self.degree == 2 else a)

    def sum_from(self, products: Element) -> Element:
        xx, yy, zz, xy, yz, xz = products.split(6)
        xx, zz, xz = 3 * xx, self.times_b(3, zz), self.times_b(3, xz)
        minus, plus = yy - zz, yy + zz
        return join(xy * minus - yz * xz, plus * minus + xx * xz, yz * plus + xy * xx)

    def doubled_with_terms(self, point: Element) -> tuple[Element, Element, Element, Element]:
        """Also y^2, 3b z^2 and yz, from which the pairing makes the tangent."""
        x, y, z = point.split(3)
        yy, zz, yz = y.squared(), self.times_b(3, z.squared()), y * z
        minus, yy8 = yy - 3 * zz, 8 * yy
        return join(2 * (x * y * minus), minus * (yy + zz) + yy8 * zz, yy8 * yz), yy, zz, yz

    def doubled(self, point: Element) -> Element:
        return self.doubled_with_terms(point)[0]

    def _times_z(self) -> None:
        """Leaves what `total` was in `addend`."""
        self.addend.set(self.total)
        for zeros in RUNS[:-1]:
            self.double(zeros + 1)
            self.add()
        self.double(RUNS[-1])
        self.total.set(negative(self.total))

    def add_command(self) -> None:
        self.total.set(self.p)
        self.include(self.q)
        self.p.set(self.total)

    def double_command(self) -> None:
        self.total.set(self.p)
        self.double()
        self.p.set(self.total)

    def multiply(self, count: int, digits: int) -> None:
        self.sum_multiples([self.p, self.q][:count], KEYS, digits)
        self.p.set(self.total)

    def compare(self) -> None:
        RESIDUE.set(difference(self.p, self.q))

    def encode(self) -> None:
        x, y, z = self.p.split(3)
        join(x, y).set(join(x, y) * field.to_plain(field.inverse(z)))

    def solve_y(self) -> None:
        x = field.from_plain(self.p.split(3)[0])
        square = x.squared() * x + self.times_b(1, one(self.degree))
        y = field.root(square)
        RESIDUE.set((y.squared() - square).norm())
        self.p.set(join(x, y, one(self.degree)))
        self.q.split(3)[0].set(field.to_plain(y))

    def check(self) -> None:
        """Scott's tests: (beta x, -y) = z^2 (x, y) only on G1, and psi(P) = zP only on G2."""
        self.total.set(self.p)
        self.times_z(3 - self.degree)
        if self.degree == 1:
            x, y, z = self.p.split(3)
            image = join(x * field.real(bls12_381.BETA), -y, z)
        else:
            image = psi(self.p)
        RESIDUE.set(difference(image, self.total))

    def _evaluate(self, polynomial: hash_to_curve.Polynomial, x: Element) -> Element:
        value = field.constant(polynomial[-1], self.degree)
        for coefficient in polynomial[-2::-1]:
            value = value * x + field.constant(coefficient, self.degree)
        return value

    def _map_to_addend(self) -> None:
        """The simplified SWU map onto an isogenous curve, and then the isogeny."""
        swu, u = self._swu, self._u
        z, minus_b_over_a, b_over_za = (
            field.constant(each, self.degree) for each in (swu.z, swu.minus_b_over_a, swu.b_over_za)
        )
        zuu = z * u.squared()
        t = zuu.squared() + zuu
        x = if_zero(t, b_over_za, minus_b_over_a * field.inverse(t) + minus_b_over_a)
        square = self._evaluate(swu.curve, x)

        # If x is off the curve, Z u^2 x is on it, and its y is Z u^3 times a root of Z square.
        norm = square.norm()
        y = field.root_or_of_negative(norm)
        miss = y.squared() - norm
        y = if_zero(miss, y, y * field.real(swu.root_of_minus_norm))
        if self.degree == 2:
            y = field.root_given_norm(if_zero(miss, square, z * square), y)
        x, y = if_zero(miss, join(x, y), join(x, u * y) * zuu).split(2)
        y = field.if_odd(y, -y, y)
        y = field.if_odd(u, -y, y)

        kernel = self._evaluate(swu.kernel, x)
        x_numerator, y_numerator = (self._evaluate(each, x) for each in swu.numerators)
        self.addend.set(join(x_numerator * kernel, y_numerator * y, kernel.squared() * kernel))

    def map_to_group(self) -> None:
        """F has two rows for each 64 uniform bytes: their low 384 bits, and the rest."""
        self.total.set(self.infinity)
        for uniform in variable(4 * self.degree, OPERANDS["F"]).split(2):
            halves = (each.split(2) for each in uniform.split(self.degree))
            self._u.set(field.from_plain(join(*(low_plus_high(*each) for each in halves))))
            self._map_u()
            self.add()
        self.p.set(self.total)
        self.times_z()
        if self.degree == 1:
            # (1 - z) P
            self.total.set(negative(self.total))
            self.add()
        else:
            # Budroni and Pintore: (z - 1)(zP + psi(P)) + psi^2(2P) - P
            self.q.set(psi(self.p))
            self.include(self.q)
            self.times_z()
            self.include(negative(self.addend))
            self.include(psi(self.q))
            self.add()
            self.include(negative(self.p))
        self.p.set(self.total)


def low_plus_high(low: Element, high: Element) -> Element:
    """low + 2^384 high, as a plain number below p."""
    return low * one(1) + field.from_plain(high)


G1, G2 = Bls(1, hash_to_curve.G1_MAP), Bls(2, hash_to_curve.G2_MAP)
