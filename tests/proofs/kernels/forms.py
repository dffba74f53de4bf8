# SPDX-License-Identifier: Apache-2.0
"""Sums of multiples of unknown integers. A value is a Form, or an int where it is known.

A sum x that overflows a word gives x = 2^k carry + remainder, which can be solved for either.
Written in CARRIES, a kernel's result is a polynomial, and each carry that was passed on cancels.
Written in REMAINDERS, a carry is a whole number's top, and its bounds show when it must be zero.
"""

from heapq import heapify, heappop, heappush
from itertools import count

CARRIES, REMAINDERS = range(2)


class NotProvenError(Exception):
    pass


class Atom:
    """An unknown integer from `low` to `high`."""

    __slots__ = ("definitions", "factors", "high", "low", "order", "residue", "rule")
    _orders = count(0, -1)

    def __init__(self, low, high, rule=None):
        self.low, self.high = low, high
        # The latest atom sorts first.
        self.order = next(self._orders)
        # A function and its arguments, from which a sample's value follows.
        self.rule = rule
        # In CARRIES and in REMAINDERS: None, or (x, k) where the atom is exactly x / 2^k.
        self.definitions = [None, None]
        # Those of a product.
        self.factors = ()
        # None, or (x, k) where the atom is x modulo 2^k.
        self.residue = None

    def __lt__(self, other):
        return self.order < other.order

    @property
    def form(self):
        return Form({self: 1})


ONE = Atom(1, 1)


class Form:
    __slots__ = ("terms",)

    def __init__(self, terms):
        self.terms = terms

    def __add__(self, other):
        return combine([(1, self), (1, other)])

    def __sub__(self, other):
        return combine([(1, self), (-1, other)])

    def __rsub__(self, other):
        return combine([(-1, self), (1, other)])

    def __neg__(self):
        return self * -1

    def __mul__(self, factor):
        return combine([(factor, self)]) if isinstance(factor, int) else NotImplemented

    __radd__, __rmul__ = __add__, __mul__

    def __eq__(self, other):
        return isinstance(other, Form) and self.terms == other.terms

    def __hash__(self):
        return hash(frozenset(self.terms.items()))

    def __bool__(self):
        raise NotProvenError("a decision depends on a value")


def terms_of(x):
    return x.terms if isinstance(x, Form) else {ONE: x}


def atoms_of(x):
    return [atom for atom in terms_of(x) if atom is not ONE]


def from_terms(terms):
    terms = {atom: n for atom, n in terms.items() if n}
    return Form(terms) if len(terms) > (ONE in terms) else terms.get(ONE, 0)


def combine(multiples):
    terms = {}
    for factor, x in multiples:
        for atom, n in terms_of(x).items():
            terms[atom] = terms.get(atom, 0) + factor * n
    return from_terms(terms)


def join(words, bits):
    return combine((1 << bits * i, word) for i, word in enumerate(words))


def centred(x, modulus):
    """The same modulo `modulus`, with the smallest coefficients."""
    half = modulus // 2
    return from_terms({atom: (n + half) % modulus - half for atom, n in terms_of(x).items()})


def interval(terms, shift=0):
    """Of an integer that is the terms' sum over 2^shift."""
    low = high = 0
    for atom, n in terms.items():
        low += n * (atom.low if n > 0 else atom.high)
        high += n * (atom.high if n > 0 else atom.low)
    return -(-low >> shift), high >> shift


def rewritings(x, basis):
    """Yields x as terms over 2^shift, after each step that replaces the latest defined atom."""
    terms, shift = dict(terms_of(x)), 0
    waiting = [atom for atom in terms if atom.definitions[basis]]
    heapify(waiting)
    yield terms, shift
    while waiting:
        atom = heappop(waiting)
        if not (n := terms.pop(atom, 0)):
            continue
        is_known = basis == CARRIES and atom.low == atom.high
        definition, k = (atom.low, 0) if is_known else atom.definitions[basis]
        if n % (1 << k):
            terms, shift, n = {each: m << k for each, m in terms.items()}, shift + k, n << k
        n >>= k
        for each, m in terms_of(definition).items():
            if each not in terms and each.definitions[basis]:
                heappush(waiting, each)
            if total := terms.get(each, 0) + n * m:
                terms[each] = total
            else:
                terms.pop(each, None)
        yield terms, shift


def rewritten(x, basis):
    *_, (terms, shift) = rewritings(x, basis)
    return from_terms(terms), shift
