# SPDX-License-Identifier: Apache-2.0
"""Decides claims about one path through a kernel, with Z3 for exact linear programming.

Z3 sees a relaxation: a few whole numbers, whose terms are real and known only by their bounds.
So a true claim may go unproven, but whatever is ruled out is impossible.
"""

from collections import defaultdict
from functools import cache, cached_property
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

# These bound the search, and a proof that needs more fails. None depends on the clock.
FEW_VALUES, LATEST_CARRIES, BRANCHES, CASE_DEPTH = 256, (0, 24), 400, 3


def carries_in(x):
    """Those that are not yet known, inside products too. The oldest comes first."""
    found = set()
    for atom in atoms_of(x):
        found.update(*map(carries_in, atom.factors), [atom] * bool(atom.definitions[REMAINDERS]))
    return sorted((each for each in found if each.low < each.high), reverse=True)


def is_small(atom):
    return 0 < atom.high - atom.low <= FEW_VALUES


def is_carry(atom):
    return is_small(atom) and atom.definitions[REMAINDERS] and not atom.definitions[CARRIES]


def number(n):
    return str(n) if n >= 0 else f"(- {-n})"


def declare(name, low, high):
    lines = [f"(declare-const {name} Real)"]
    lines += [f"(assert (>= {name} {number(low)}))"] if low is not None else []
    return lines + ([f"(assert (<= {name} {number(high)}))"] if high is not None else [])


def linear_program(quantities, context):
    """Each is its bounds and its rows, and becomes x0, x1 and so on.

    Atoms that stand in the same proportion in every row, as a number's words do, become one.
    """
    lines, rows = [], []
    for i, (low, high, its_rows) in enumerate(quantities):
        lines += declare(f"x{i}", low, high)
        rows += [(f"(* {1 << shift} x{i})", x) for x, shift in its_rows]
    columns, merged, sums = defaultdict(list), defaultdict(dict), defaultdict(str)
    for i, (_, x) in enumerate(rows):
        for atom, n in terms_of(x).items():
            columns[atom] += [(i, n)] * (n != 0)
    for atom, column in columns.items():
        if column:
            factor = gcd(*(n for _, n in column)) * (1 if column[0][1] > 0 else -1)
            merged[tuple((i, n // factor) for i, n in column)][atom] = factor
    for j, (column, terms) in enumerate(merged.items()):
        lines += declare(f"y{j}", *interval(terms))
        for i, n in column:
            sums[i] += f" (* {number(n)} y{j})"
    lines += [f"(assert (= {left} (+ 0{sums[i]})))" for i, (left, _) in enumerate(rows)]
    program = z3.SimpleSolver(ctx=context)
    program.from_string("\n".join(lines))
    return program


def search(program, integers, conditions):
    """Branch and bound. None if no condition can hold; else a guess at the first integer."""
    waiting, guess = [[each] for each in conditions], 0
    for _ in range(BRANCHES):
        if not waiting:
            return None
        assumed = waiting.pop()
        answer = program.check(*assumed)
        if answer == z3.unsat:
            continue
        if answer != z3.sat:
            break
        model = program.model()
        for x in integers:
            value = model.eval(x, model_completion=True).as_fraction()
            if value.denominator > 1:
                waiting += [[*assumed, x <= value // 1], [*assumed, x >= value // 1 + 1]]
                break
        else:
            return model.eval(integers[0], model_completion=True).as_long()
    return guess


class Solver:
    def __init__(self, words):
        self.words = words
        self.known = [*words.given, *words.facts, *((x, *ends) for x, ends in words.cases.items())]
        self._rows = cache(self._rows)

    @cached_property
    def context(self):
        """Its own, so that the search does not depend on what ran before."""
        return z3.Context()

    def _rows(self, x):
        """x in REMAINDERS: with its products as they were made, and multiplied out."""
        whole, shift = rewritten(x, REMAINDERS)
        return [
            (each, shift) for each in dict.fromkeys([whole, self.words.without_products(whole)])
        ]

    def _program(self, *forms):
        """All that is known, and a variable for each form."""
        limits = [*((x, *interval(terms_of(x))) for x in forms), *self.known]
        program = linear_program([(*ends, self._rows(x)) for x, *ends in limits], self.context)
        return program, [z3.Real(f"x{i}", self.context) for i in range(len(forms))]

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
        if is_small(atom):
            program, (x,) = self._program(atom.form)
            if (value := search(program, [x], [x == x])) is None:
                return False
            if search(program, [x], [x <= value - 1, x >= value + 1]) is None:
                self._fix(atom, value)
        return True

    def _choices_of_integers(self, difference):
        """Few are fast, and more are exact. The result's last bits say if the modulus is added."""
        bits = [*filter(is_small, reversed(carries_in(self.words.polynomial(difference))))][:3]
        bits += [
            x for bit in bits for x in carries_in(bit.definitions[REMAINDERS][0]) if is_carry(x)
        ]
        latest = [*filter(is_carry, reversed(self.words.atoms))]
        return [dict.fromkeys(bits + latest[:count]) for count in LATEST_CARRIES]

    def _is_positive(self, forms, excess, choices):
        for carries in choices:
            program, variables = self._program(*forms, excess, *(each.form for each in carries))
            conditions = [x <= 0 for x in variables[: len(forms)]]
            if search(program, variables[len(forms) :], conditions) is None:
                return True
        return False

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
        open_carries = [*filter(is_small, carries_in(excess))]
        choices = self._choices_of_integers(difference)
        # With large coefficients, only the cases below can help.
        if max(map(abs, terms_of(excess).values())) > 2**64 or not (
            excess == 0 or self._is_positive([1 - excess, 1 + excess], excess, choices)
        ):
            failure = "the result may be wrong"
        elif margin is not None and not self._is_positive([margin], excess, choices):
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
