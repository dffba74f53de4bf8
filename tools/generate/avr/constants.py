# SPDX-License-Identifier: Apache-2.0
"""backends/curve/avr/constants.h for one curve."""

import re
from collections.abc import Iterator
from itertools import product

from generate.curves import NamedCurve
from generate.tables import Curve, Point, braces

# As constants.h has them.
TEETH = {"p160": 6, "p192": 5, "p256": 6}


def array(number: int, size: int) -> str:
    return braces(*map(str, number.to_bytes(size, "little")))


def signs_of_entries(teeth: int) -> Iterator[tuple[int, ...]]:
    """In the order of backends/recode.h, lowest tooth first."""
    return ((*reversed(signs), 1) for signs in product((-1, 1), repeat=teeth - 1))


def comb(curve: NamedCurve, teeth: int, spacing: int) -> Iterator[Point]:
    add, powers = Curve(curve.field, -3).add, [curve.generator]
    while len(powers) <= (teeth - 1) * spacing:
        powers.append(add(powers[-1], powers[-1]))
    for signs in signs_of_entries(teeth):
        total = powers[-1]
        for sign, (x, y) in zip(signs[:-1], powers[::spacing], strict=False):
            total = add(total, (x, sign * y % curve.field.value))
        yield total


def source(curve: NamedCurve) -> str:
    p, n, teeth = curve.field.value, curve.order.value, TEETH[curve.name]
    size, order_size = p.bit_length() // 8, -(-n.bit_length() // 8)
    spacing, radix = -(-n.bit_length() // teeth), 256**order_size
    entries = (braces(array(x, size), array(y, size)) for x, y in comb(curve, teeth, spacing))
    runs = re.findall("(1+)(0*)", f"{(p - 3) // 4:b}")
    exponent = (braces(str(len(ones)), str(len(zeros))) for ones, zeros in runs)
    return f"""#include "backends/curve/avr/constants.h"

_Static_assert(COMB_TEETH == {teeth} && COMB_SPACING == {spacing},
	"constants.h and its generator disagree");

const struct ioe_modulus FIELD = {{
	.m = (const ioe_limb[]){array(p, size)},
	.bits = {p.bit_length()},
	.limbs = {size},
}};
const struct ioe_modulus ORDER = {{
	.m = (const ioe_limb[]){array(n, order_size)},
	.r = (const ioe_limb[]){array(radix % n, order_size)},
	.r2 = (const ioe_limb[]){array(radix**2 % n, order_size)},
	.minus_inverse = {-pow(n, -1, 256) % 256},
	.bits = {n.bit_length()},
	.limbs = {order_size},
}};

const element ioe_curve_b PROGMEM = {array(curve.b, size)};
const struct bit_run ioe_curve_exponent[] PROGMEM = {braces(*exponent, "{0, 0}")};
const struct affine ioe_curve_comb[] PROGMEM = {braces(*entries)};"""
