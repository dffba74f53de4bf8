# SPDX-License-Identifier: Apache-2.0
"""Decides claims about one path through a kernel, with Z3 for the linear arithmetic.

Z3 sees a relaxation: a few whole numbers, whose terms are real and known only by their bounds.
So it may fail to prove a true claim, but whatever it rules out is impossible.
"""

from collections import defaultdict
from functools import cache
from math import gcd

import z3

from proofs.kernels.forms import (
    CARRIES,
    REMAINDERS,
    NotProvenError,
    atoms_of,
    centred,
    from_terms,
    interval,
    rewritten,
    terms_of,
)

# A carry with no more values than this is treated as an integer, and may be split into cases.
FEW = 256
# These bound the search, and a proof that needs more fails. Z3's steps do not depend on the clock.
STEPS, CASE_DEPTH, LATEST = 3_000_000, 4, 24


def carries_in(x):
    """The oldest first, and those inside products too."""
    found = set()
    for atom in atoms_of(x):
        found.update(*map(carries_in, atom.factors), [atom] * bool(atom.definitions[REMAINDERS]))
    return sorted((each for each in found if each.low < each.high), reverse=True)


def has_few(atom):
    return 0 < atom.high - atom.low <= FEW


def number(n):
    return str(n) if n >= 0 else f"(- {-n})"


def within(name, low, high):
    limits = [f"(<= {number(low)} {name})"] if low is not None else []
    limits += [f"(<= {name} {number(high)})"] if high is not None else []
    return f"(and true {' '.join(limits)})"


class Solver:
    def __init__(self, words):
        self.words = words
        self.known = [*words.given, *words.facts]
        self._rows = cache(self._rows)

    def _rows(self, x):
        """x in REMAINDERS: with its products as they were made, and multiplied out."""
        whole, shift = rewritten(x, REMAINDERS)
        return [(each, shift) for each in {whole: 0, self.words.without_products(whole): 0}]

    def _example(self, integers, outside=None):
        """Values of `integers` that fit all that is known, or None if there are none.

        `outside` is a range that the first must avoid.
        """
        limits = [(x, *interval(terms_of(x))) for x in integers] + self.known
        names = {x: f"x{i}" for i, (x, *_) in enumerate(limits)}
        lines = [f"(declare-const {n} {'Int' if x in integers else 'Real'})" for x, n in names.items()]
        lines += [f"(assert {within(names[x], low, high)})" for x, low, high in limits]
        if outside:
            lines.append(f"(assert (not {within(names[integers[0]], *outside)}))")

        # Atoms that stand in the same proportion in every row, as a number's words do, become one.
        rows = [(name, *row) for x, name in names.items() for row in self._rows(x)]
        columns, merged = defaultdict(list), defaultdict(dict)
        for i, (_, x, _) in enumerate(rows):
            for atom, n in terms_of(x).items():
                columns[atom].append((i, n))
        for atom, column in columns.items():
            if any(n for _, n in column):
                factor = gcd(*(n for _, n in column)) * (1 if column[0][1] > 0 else -1)
                merged[tuple((i, n // factor) for i, n in column)][atom] = factor
        sums = defaultdict(str)
        for j, (column, terms) in enumerate(merged.items()):
            lines.append(f"(declare-const y{j} Real) (assert {within(f'y{j}', *interval(terms))})")
            for i, n in column:
                sums[i] += f" (* {number(n)} y{j})"
        lines += [f"(assert (= (* {1 << k} {n}) (+ 0{sums[i]})))" for i, (n, _, k) in enumerate(rows)]

        solver = z3.SimpleSolver()
        solver.set(rlimit=STEPS)
        solver.from_string("\n".join(lines))
        answer = solver.check()
        if answer == z3.unsat:
            return None
        if answer != z3.sat:
            return [None] * len(integers)
        return [solver.model().eval(z3.Int(names[x]), True).as_long() for x in integers]

    def _fix(self, atom, value):
        self.known.append((atom.form, value, value))
        atom.low = atom.high = value

    def _settle(self, atom):
        """Fixes a carry that has only one value. False if it has none, so no input comes here."""
        for x, shift in self._rows(atom.form):
            low, high = interval(terms_of(x), shift)
            if (value := max(low, atom.low)) == min(high, atom.high):
                self._fix(atom, value)
                return True
        if has_few(atom):
            if (example := self._example([atom.form])) is None:
                return False
            (value,) = example
            if value is not None and self._example([atom.form], (value, value)) is None:
                self._fix(atom, value)
        return True

    def _is_within(self, x, limits, integers):
        """First with few carries as integers, which is faster, and then with the latest too."""
        latest = [
            atom.form
            for atom in reversed(self.words.atoms)
            if atom.definitions[REMAINDERS] and not atom.definitions[CARRIES] and has_few(atom)
        ]
        return any(
            self._example([*dict.fromkeys([x, *integers, *more])], limits) is None
            for more in ([], latest[:LATEST])
        )

    def _excess(self, difference, modulus):
        """A form that is zero only if the difference is a multiple of the modulus."""
        x = centred(self.words.polynomial(difference), modulus)
        if isinstance(x, int):
            return x
        common = gcd(modulus, *x.terms.values())
        unit, modulus = x.terms[min(x.terms)] // common, modulus // common
        factor = pow(unit, -1, modulus) if gcd(unit, modulus) == 1 else 1
        return centred(from_terms({a: n // common * factor for a, n in x.terms.items()}), modulus)

    def _failure(self, difference, modulus, margin, depth):
        """What could not be shown, or None."""
        for atom in carries_in(self._excess(difference, modulus)):
            if not self._settle(atom):
                return None
        excess = self._excess(difference, modulus)
        open_carries = [atom for atom in carries_in(excess) if has_few(atom)]
        # A bit that adds the modulus or not has no part in the excess, but matters to the range.
        last_bits = [*filter(has_few, carries_in(self.words.polynomial(difference)))][-3:]
        integers = [excess, *(atom.form for atom in open_carries + last_bits)]
        if excess != 0 and not self._is_within(excess, (0, 0), integers):
            failure = "the result may be wrong"
        elif margin is not None and not self._is_within(margin, (1, None), integers):
            failure = "the result may be too large"
        else:
            return None
        if not open_carries or depth == CASE_DEPTH:
            return failure

        atom, count = open_carries[-1], len(self.known)
        ranges = [(each, each.low, each.high) for each in self.words.atoms]
        for value in range(atom.low, atom.high + 1):
            self._fix(atom, value)
            failure = self._failure(difference, modulus, margin, depth + 1)
            # Nothing that was learnt in one case holds in the next.
            del self.known[count:]
            self._rows.cache_clear()
            for each, low, high in ranges:
                each.low, each.high = low, high
            if failure:
                return failure
        return None

    def prove(self, difference, modulus, margin):
        """The difference is a multiple of the modulus, and the margin, if any, is positive."""
        if failure := self._failure(difference, modulus, margin, 0):
            raise NotProvenError(failure)
