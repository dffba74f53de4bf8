# SPDX-License-Identifier: Apache-2.0
"""Elements of the field and of BLS12-381's tower over it, whose operators emit microcode.

The tower is i^2 = -1, v^3 = 1 + i and w^2 = v. An element lists its coordinates from the lowest,
in Montgomery form. A point or a table is such a list too.
"""

from __future__ import annotations

from functools import partial

from generate.engine.assembler import Op, Row, emit


class Element:
    def __init__(self, *rows: Row) -> None:
        self.rows, self.degree = rows, len(rows)

    def split(self, count: int) -> list[Element]:
        size = self.degree // count
        return [Element(*self.rows[at : at + size]) for at in range(0, self.degree, size)]

    def _each(self, op: Op, other: Element) -> Element:
        assert self.degree == other.degree
        return Element(*map(partial(emit, op), self.rows, other.rows))

    def __add__(self, other: Element) -> Element:
        return self._each(Op.ADD, other)

    def __sub__(self, other: Element) -> Element:
        return self._each(Op.SUBTRACT, other)

    def __neg__(self) -> Element:
        return zero(self.degree) - self

    def __rmul__(self, factor: int) -> Element:
        if factor == 1:
            return self
        half = factor // 2 * self
        return half + half + self if factor % 2 else half + half

    def __mul__(self, other: Element) -> Element:
        """The right one may be of a subfield."""
        if other.degree < self.degree:
            return join(*(each * other for each in self.split(self.degree // other.degree)))
        if self.degree == 1:
            return self._each(Op.MULTIPLY, other)
        if self.degree == 6:
            (a0, a1, a2), (b0, b1, b2) = self.split(3), other.split(3)
            t0, t1, t2 = a0 * b0, a1 * b1, a2 * b2
            return join(
                t0 + cross(a1, a2, b1, b2, t1, t2).twisted(),
                cross(a0, a1, b0, b1, t0, t1) + t2.twisted(),
                cross(a0, a2, b0, b2, t0, t2) + t1,
            )
        (a0, a1), (b0, b1) = self.split(2), other.split(2)
        t0, t1 = a0 * b0, a1 * b1
        return join(
            t0 - t1 if self.degree == 2 else t0 + t1.twisted(), cross(a0, a1, b0, b1, t0, t1)
        )

    def squared(self) -> Element:
        if self.degree == 1:
            return self * self
        a, b = self.split(2)
        ab = a * b
        if self.degree == 2:
            return join((a + b) * (a - b), 2 * ab)
        return join((a + b) * (a + b.twisted()) - ab - ab.twisted(), 2 * ab)

    def twisted(self) -> Element:
        """Times what the next floor of the tower takes a root of: 1 + i in Fp2, and v in Fp6."""
        if self.degree == 2:
            a, b = self.split(2)
            return join(a - b, a + b)
        a, b, c = self.split(3)
        return join(c.twisted(), a, b)

    def conjugate(self) -> Element:
        a, b = self.split(2)
        return join(a, -b)

    def norm(self) -> Element:
        """Into Fp. As -1 is no square, it is 0 only for 0, also of two unrelated values."""
        if self.degree == 1:
            return self
        a, b = (each.norm() for each in self.split(2))
        return a * a + b * b

    def set(self, value: Element) -> None:
        """Coordinate by coordinate, so none may come from an earlier one of this variable."""
        assert self.degree == value.degree
        for at, (row, source) in enumerate(map(lambda *pair: pair, self.rows, value.rows)):
            assert source not in self.rows[:at]
            if row is not source:
                emit(Op.SELECT, source, source, into=row)


def join(*parts: Element) -> Element:
    return Element(*(row for part in parts for row in part.rows))


def cross(a0: Element, a1: Element, b0: Element, b1: Element, t0: Element, t1: Element) -> Element:
    """Karatsuba's a0 b1 + a1 b0, given t0 = a0 b0 and t1 = a1 b1."""
    return (a0 + a1) * (b0 + b1) - t0 - t1


def variable(degree: int = 1, at: int | None = None) -> Element:
    return Element(*(Row(True, None if at is None else at + i) for i in range(degree)))


# Each command sets these first.
ZERO, ONE = variable(), variable()


def zero(degree: int) -> Element:
    return join(*[ZERO] * degree)


def one(degree: int) -> Element:
    return join(ONE, zero(degree - 1))


def literal(number: int) -> Element:
    """Those very bits, whatever the modulus."""
    return Element(emit(Op.LOAD, literal=number))


def if_less(a: Element, b: Element, then: Element, otherwise: Element) -> Element:
    """Compares the rows as they stand."""
    emit(Op.SUBTRACT, *a.rows, *b.rows)
    return then._each(Op.SELECT, otherwise)


def if_zero(a: Element, then: Element, otherwise: Element) -> Element:
    return if_less(ZERO, a.norm(), otherwise, then)


def if_next_bit(scalar: Element, then: Element, otherwise: Element) -> Element:
    """Shifts the top bit out of that variable."""
    emit(Op.WRAP, *scalar.rows, *scalar.rows, into=scalar.rows[0])
    return then._each(Op.SELECT, otherwise)
