# SPDX-License-Identifier: Apache-2.0
"""What a processor does to words, as exact statements about integers."""

from itertools import islice
from operator import and_, mul

from proofs.kernels.forms import (
    CARRIES,
    ONE,
    REMAINDERS,
    Atom,
    NotProvenError,
    centred,
    combine,
    from_terms,
    interval,
    rewritings,
    rewritten,
    terms_of,
)

# How far back bounds() looks. What it misses is left to the solver, so this only affects speed.
STEPS = 12


def bounds(x):
    found = [interval(*each) for each in islice(rewritings(x, REMAINDERS), STEPS)]
    return max(low for low, _ in found), min(high for _, high in found)


def residue(x, k):
    """x modulo 2^k, in terms from before any wrapping, so that equal remainders look alike."""
    parts = []
    for atom, n in terms_of(x).items():
        inner, bits = atom.residue or (None, 0)
        if bits < k:
            parts.append((n, atom.form))
        else:
            parts.append((n, inner if bits == k else residue(inner, k)))
    return centred(combine(parts), 1 << k)


class Words:
    """One path through a kernel. Where it divides by cases, it takes those in `choices`."""

    def __init__(self, bits, choices=()):
        self.bits, self.ones = bits, (1 << bits) - 1
        self.choices, self.other_paths = choices, []
        self.atoms = []
        # Each is (x, low, high), where a bound may be None: what the contract asks of the inputs,
        # and what follows from that.
        self.given, self.facts = [], []
        # The range that this path takes for each value on which it has divided.
        self.cases = {}
        self._remainders, self._signs, self._products = {}, {}, {}
        self._xors, self._fields = {}, {}

    def atom(self, low, high, *rule):
        self.atoms.append(Atom(low, high, rule))
        return self.atoms[-1]

    def unknown(self, bits):
        return self.atom(0, (1 << bits) - 1).form

    def _named(self, x, low, high, shift=0):
        """x / 2^shift, which is known to be whole and within the bounds, as one atom."""
        if low == high:
            return low
        if shift and not any(n % (1 << shift) for n in terms_of(x).values()):
            x, shift = from_terms({atom: n >> shift for atom, n in terms_of(x).items()}), 0
        if isinstance(x, int) or (not shift and list(x.terms.values()) == [1]):
            return x
        atom = self.atom(low, high, lambda x: x >> shift, x)
        atom.definitions = [(x, shift)] * 2
        if not shift:
            atom.residue = residue(x, self.bits), self.bits
        return atom.form

    def _new_split(self, x, k, low, high):
        remainder = self.atom(0, (1 << k) - 1, lambda x: x % (1 << k), x)
        carry = self.atom(low >> k, high >> k, lambda x: x >> k, x)
        remainder.definitions[CARRIES] = x - carry.form * (1 << k), 0
        remainder.residue = residue(x, k), k
        carry.definitions[REMAINDERS] = x - remainder.form, k
        return carry.form, remainder.form

    def _small_remainder(self, x, k):
        """x modulo 2^k, if that takes no more than its sign."""
        low, high = interval(terms_of(x))
        if low >> k == high >> k:
            block = low >> k << k
            return self._named(x - block, low - block, high - block)
        if max(-low, high + 1) > 1 << k - 1:
            return None
        if (low, high) == (-1, 0):
            self._signs[x] = x
        if x not in self._signs:
            self._signs[x], remainder = self._new_split(x, k, low, high)
            return remainder
        return self._named(x - self._signs[x] * (1 << k), 0, (1 << k) - 1)

    def split(self, x, k):
        """divmod(x, 2^k)"""
        if isinstance(x, int):
            return divmod(x, 1 << k)
        if x in self._fields and self._fields[x][2] < k:
            below, above, at = self._fields[x]
            carry, remainder = self.split(above, k - at)
            return carry, self.wrap(below + remainder * (1 << at))
        low, high = bounds(x)
        key = residue(x, k), k
        if low >> k == high >> k:
            block = low >> k << k
            self._remainders[key] = self._named(x - block, low - block, high - block)
            return low >> k, self._remainders[key]
        remainder = self._remainders.get(key)
        if remainder is None:
            remainder = self._small_remainder(*key)
        if remainder is None:
            carry, remainder = self._new_split(x, k, low, high)
        else:
            carry = self._named(x - remainder, low >> k, high >> k, k)
        self._remainders[key] = remainder
        return carry, remainder

    def wrap(self, x):
        return self.split(x, self.bits)[1]

    def add(self, x, y, carry=0):
        return self.split(x + y + carry, self.bits)

    def subtract(self, x, y, borrow=0):
        carry, word = self.split(x - y - borrow, self.bits)
        return -carry, word

    def shift_left(self, x, n):
        """What is shifted out, and the word."""
        out, kept = self.split(x, self.bits - n)
        return out, kept * (1 << n)

    def shift_right(self, x, n):
        return self.split(x, n)[0]

    def rotate_right(self, x, carry):
        """By one bit, through the carry."""
        kept, out = self.split(x, 1)
        return out, self.wrap(kept + carry * (1 << self.bits - 1))

    def signed(self, x):
        small, half = residue(x, self.bits), 1 << self.bits - 1
        low, high = interval(terms_of(small))
        if -half <= low and high < half:
            return small
        sign, rest = self.split(x, self.bits - 1)
        return rest - sign * half

    def _product(self, key, factors):
        if key not in self._products:
            (a, b), (c, d) = (interval(terms_of(each)) for each in factors)
            corners = a * c, a * d, b * c, b * d
            self._products[key] = self.atom(min(corners), max(corners), mul, *factors)
            self._products[key].factors = factors
        return self._products[key]

    def multiply(self, x, y):
        if isinstance(x, int) or isinstance(y, int):
            return x * y
        return self._product(frozenset((x, y)), (x, y)).form

    def multiply_out(self, x, y):
        """The same, term by term."""
        return combine(
            (m * n, self.multiply(1 if a is ONE else a.form, 1 if b is ONE else b.form))
            for a, m in terms_of(x).items()
            for b, n in terms_of(y).items()
        )

    def polynomial(self, x):
        """x in CARRIES, with products multiplied out."""
        x, shift = rewritten(x, CARRIES)
        if any(n % (1 << shift) for n in terms_of(x).values()):
            raise NotProvenError("a quotient is not whole term by term")
        known = combine(
            (n >> shift, atom.low if atom.low == atom.high else atom.form)
            for atom, n in terms_of(x).items()
        )
        return self.without_products(known)

    def without_products(self, x):
        """Leaves only products of inputs and carries."""
        factors = {each for atom in terms_of(x) for each in atom.factors}
        expanded = {each: self.polynomial(each) for each in factors}
        return combine(
            (n, self.multiply_out(*map(expanded.get, atom.factors)) if atom.factors else atom.form)
            for atom, n in terms_of(x).items()
        )

    def choose(self, x, *ranges):
        """Goes on with x in one of the ranges, which must cover all its values."""
        if isinstance(x, int):
            return x
        if x not in self.cases:
            if len(self.cases) == len(self.choices):
                self.other_paths += [(*self.choices, i) for i in range(1, len(ranges))]
                self.choices = (*self.choices, 0)
            self.cases[x] = ranges[self.choices[len(self.cases)]]
        low, high = self.cases[x]
        if low == high and list(x.terms.values()) == [1]:
            (atom,) = x.terms
            atom.low = atom.high = low
        return low if low == high else x

    def _mask_bit(self, x):
        """The bit that x repeats, if it plainly does."""
        bit = -residue(x, self.bits)
        low, high = bounds(bit)
        return bit if low >= 0 and high <= 1 else None

    def _by_cases(self, x):
        """x as an int if it is a mask. The third case is there for the solver to rule out."""
        others = [(1, self.ones - 1)] * (self._mask_bit(x) is None)
        return self.choose(x, (0, 0), (self.ones, self.ones), *others)

    def select(self, flag, if_set, if_clear):
        return if_set if self.choose(flag, (0, 0), (1, 1)) else if_clear

    def _common_bits(self, x, y):
        """Knows only enough to tell whether the words are both full, or both empty."""
        if isinstance(x, int) and isinstance(y, int):
            return x & y
        common = self.atom(0, min(bounds(x)[1], bounds(y)[1]), and_, x, y).form
        either = x + y - common
        most = (1 << max(bounds(x)[1], bounds(y)[1]).bit_length()) - 1
        self.facts += [(x - common, 0, None), (y - common, 0, None), (either, None, most)]
        return common

    def bitwise_and(self, x, y):
        for mask, word in ((x, y), (y, x)):
            if (bit := self._mask_bit(mask)) is not None:
                return self.wrap(self.multiply(bit, word))
        for constant, word in ((x, y), (y, x)):
            if isinstance(constant, int):
                if isinstance(word := self._by_cases(word), int):
                    return constant & word
                if constant & constant + 1 == 0:
                    return self.split(word, constant.bit_length())[1]
        return self._common_bits(x, y)

    def bitwise_or(self, x, y):
        for below, above in ((x, y), (y, x)):
            at = bounds(below)[1].bit_length()
            if at == 0:
                return above
            if at < self.bits and residue(above, at) == 0:
                word = self.wrap(below + above)
                self._fields[word] = below, self.shift_right(above, at), at
                return word
        return self.wrap(x + y - self._common_bits(x, y))

    def bitwise_xor(self, x, y):
        if x == y:
            return 0
        for mask, word in ((y, x), (x, y)):
            if (mask, word) in self._xors:
                return self._xors[mask, word]
            if self._mask_bit(mask) is not None:
                return self.wrap(self.ones - word) if self._by_cases(mask) else word
        result = self.wrap(x + y - 2 * self._common_bits(x, y))
        self._xors.update({(x, result): y, (y, result): x})
        return result
