# SPDX-License-Identifier: Apache-2.0
"""Multiples of points, by Renes, Costello and Batina's formulas, which have no special case."""

from collections.abc import Sequence
from functools import partial

from generate.engine.assembler import EACH_DIGIT, Routine
from generate.engine.elements import Element, cross, if_next_bit, join, one, variable, zero
from generate.engine.interface import DIGIT_BITS

WINDOW = 4


class Term:
    """A point's multiples from 0 to 15, and what is left of its scalar."""

    def __init__(self, group: "Group") -> None:
        self.group, self.scalar = group, variable()
        self.multiples = variable(group.total.degree << WINDOW)
        self.fill_table, self.add_digit = Routine(self._fill_table), Routine(self._add_digit)

    def _fill_table(self) -> None:
        group = self.group
        entries = self.multiples.split(1 << WINDOW)
        entries[0].set(group.infinity)
        group.total.set(group.addend)
        for at, entry in enumerate(entries[1:]):
            if at > 0:
                group.add()
            entry.set(group.total)

    def _add_digit(self) -> None:
        """Each bit keeps half of the entries, so that no address depends on it."""
        entries = self.multiples
        for _ in range(WINDOW):
            lower, upper = entries.split(2)
            entries = if_next_bit(self.scalar, upper, lower)
        self.group.addend.set(entries)
        self.group.add()


class Group:
    """In homogeneous coordinates. `double` and `add` change `total`, the second by `addend`."""

    def __init__(self, degree: int, terms: int) -> None:
        self.degree = degree
        self.total, self.addend = variable(3 * degree), variable(3 * degree)
        self.infinity = join(zero(degree), one(degree), zero(degree))
        self.double, self.add = Routine(self._double), Routine(self._add)
        self._terms = [Term(self) for _ in range(terms)]

    def doubled(self, point: Element) -> Element:
        raise NotImplementedError

    def sum_from(self, products: Element) -> Element:
        """From xx, yy, zz, xy, yz and xz, where xx = x1 x2, xy = x1 y2 + x2 y1, and so on."""
        raise NotImplementedError

    def _double(self) -> None:
        self.total.set(self.doubled(self.total))

    def _add(self) -> None:
        (x1, y1, z1), (x2, y2, z2) = self.total.split(3), self.addend.split(3)
        xx, yy, zz = x1 * x2, y1 * y2, z1 * z2
        xy, yz = cross(x1, y1, x2, y2, xx, yy), cross(y1, z1, y2, z2, yy, zz)
        self.total.set(self.sum_from(join(xx, yy, zz, xy, yz, cross(x1, z1, x2, z2, xx, zz))))

    def include(self, point: Element) -> None:
        self.addend.set(point)
        self.add()

    def _take_window(self, count: int) -> None:
        self.double(WINDOW)
        for term in self._terms[:count]:
            term.add_digit()

    def sum_multiples(
        self, points: Sequence[Element], scalars: Sequence[Element], digits: int = EACH_DIGIT
    ) -> None:
        """Into `total`. Each scalar is the top so many digits of its row."""
        for at, point in enumerate(points):
            self._terms[at].scalar.set(scalars[at])
            self.addend.set(point)
            self._terms[at].fill_table()
        self.total.set(self.infinity)
        window = Routine(partial(self._take_window, len(points)))
        Routine(partial(window, DIGIT_BITS // WINDOW))(digits)
