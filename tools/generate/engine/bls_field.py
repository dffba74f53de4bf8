# SPDX-License-Identifier: Apache-2.0
"""What needs BLS12-381's own prime: constants, inverses, roots and signs, in Fp and Fp2."""

import re

from generate.bls12_381 import Fp2, P
from generate.engine.assembler import Routine
from generate.engine.elements import ONE, Element, if_less, if_zero, join, literal, variable

R = 2**384
base, power = variable(), variable()


def constant(value: Fp2, degree: int = 2) -> Element:
    return join(*(literal(part * R % P) for part in value[:degree]))


def real(value: int) -> Element:
    return constant((value, 0), 1)


def prepare() -> None:
    ONE.set(real(1))


def to_plain(a: Element) -> Element:
    return a * literal(1)


def from_plain(a: Element) -> Element:
    """Any 384 bits."""
    return a * real(R)


@Routine
def square_power() -> None:
    power.set(power.squared())


@Routine
def raise_base() -> None:
    """To (p - 3)/4, by windows of up to four bits that begin and end with a one."""
    square, odd_powers = base.squared(), [base]
    for _ in range(7):
        odd_powers.append(odd_powers[-1] * square)
    (_, first), *windows = re.findall("(0*)(1(?:.{0,2}1)?|$)", f"{(P - 3) // 4:b}")
    power.set(odd_powers[int(first, 2) // 2])
    for zeros, window in windows:
        if zeros or window:
            square_power(len(zeros + window))
        if window:
            power.set(power * odd_powers[int(window, 2) // 2])


def raised(a: Element) -> Element:
    base.set(a)
    raise_base()
    return power


def inverse(a: Element) -> Element:
    """0 for 0."""
    if a.degree == 2:
        return a.conjugate() * inverse(a.norm())
    return raised(a).squared().squared() * a


def root_or_of_negative(a: Element) -> Element:
    """In Fp, one of a and -a is a square."""
    return raised(a) * a


def root_given_norm(a: Element, root_of_norm: Element) -> Element:
    """With d = (a0 + that)/2, a root is (s, a1/2s) if s^2 = d, and (a1/2s, s) if s^2 = -d."""
    (a0, a1), half = a.split(2), real((P + 1) // 2)
    d = (a0 + root_of_norm) * half
    d = if_zero(d, a0, d)
    # This is 1/s in the first case, and -1/s in the second.
    e = raised(d)
    s, other = e * d, e * a1 * half
    return if_zero(s.squared() - d, join(s, other), join(-other, s))


def root(a: Element) -> Element:
    """Some other value, if it has none."""
    of_norm = root_or_of_negative(a.norm())
    return of_norm if a.degree == 1 else root_given_norm(a, of_norm)


def if_odd(a: Element, then: Element, otherwise: Element) -> Element:
    """RFC 9380's sgn0. Half of an odd number is in the field's upper half."""
    if a.degree == 2:
        a0, a1 = a.split(2)
        a = if_zero(a0, a1, a0)
    return if_less(literal((P - 1) // 2), a * literal((P + 1) // 2), then, otherwise)
