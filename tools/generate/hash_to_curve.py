# SPDX-License-Identifier: Apache-2.0
"""Constants of RFC 9380's maps. Each isogeny follows from its kernel by Kohel's formula."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from generate.bls12_381 import FIELD, Fp2, P, fp2, fp2_inverse, fp2_mul
from generate.tables import braces

# Lowest coefficient first. G1's have no imaginary parts.
Polynomial = list[Fp2]

G1_A, G1_B = (
    0x144698A3B8E9433D693A02C96D4982B0EA985383EE66A8D8E8981AEFD881AC98936F8DA0E0F97F5CF428082D584C1D,
    0x12E2908D11688030018B12E8753EEE3B2016C1F0F24F4070A0B9C14FCEF35EF55A23215A316CEAA5D1CC48E98E172BE0,
)
# The square root of the RFC's denominator of x.
G1_KERNEL = [
    0x133341FB0962A34CB0504A9C4FADA0A5090D38679B4C040D5D1C3AFB023A3409FCC0815FEA66D8B02BBEF9C8B5A66E07,
    0x0264908AF037BCEDE00D054CF5D4775E83EB6CF63C76B969F8ED174FB59FCFF78D201F46F6CFC4ED6552E59CE75177B0,
    0x1335C502C1F54C49ACEEA65E87FD7203BA0F626F305FC0CFD606A5DAE9F3C8E81A4B3B69600129FABD307C69BF319D39,
    0x094440F65F408A6E930E16E3E92DD17BF60D6E9679A8D3D58593DE55AC23703042D609537EB3549AAC234D896CA82944,
    0x04AFE09D5CF4956A23B6B71F59D2B3407B415A774B7BE81BBB6FA99CBC798E0AC98BA725A5BC328016B1C268B4766E85,
    1,
]


def real(*coefficients: int) -> Polynomial:
    return [(coefficient, 0) for coefficient in coefficients]


def plus(*terms: Sequence[Fp2]) -> Polynomial:
    columns = zip_longest(*terms, fillvalue=(0, 0))
    return [(sum(a for a, _ in column) % P, sum(b for _, b in column) % P) for column in columns]


def times(first: Polynomial, *others: Polynomial) -> Polynomial:
    for other in others:
        rows = ([(0, 0)] * i + [fp2_mul(a, b) for b in other] for i, a in enumerate(first))
        first = plus(*rows)
    return first


def derivative(polynomial: Polynomial) -> Polynomial:
    return [fp2_mul((i, 0), coefficient) for i, coefficient in enumerate(polynomial)][1:]


def isogeny(f: Polynomial, h: Polynomial, scale: int) -> tuple[Polynomial, Polynomial]:
    """Numerators over h^2 and h^3. Kohel's curve is ours once divided by `scale`."""
    degree, dh = 2 * len(h) - 1, derivative(h)
    x = plus(
        times([fp2_mul((2, 0), h[-2]), (degree, 0)], h, h),
        times(real(-2), derivative(f), dh, h),
        times(real(4), f, dh, dh),
        times(real(-4), f, h, derivative(dh)),
    )
    y = plus(times(derivative(x), h), times(real(-2), x, dh))
    return times(real(pow(scale, -2, P)), x), times(real(pow(scale, -3, P)), y)


class Map:
    """The simplified SWU map onto `curve`, and the isogeny from there."""

    def __init__(
        self, curve: Polynomial, kernel: Polynomial, z: Fp2, norm_of_z: int, scale: int
    ) -> None:
        b_over_a = fp2_mul(curve[0], fp2_inverse(curve[1]))
        self.curve, self.kernel, self.z = curve, kernel, z
        self.numerators = isogeny(curve, kernel, scale)
        self.root_of_minus_norm = pow(-norm_of_z, (P + 1) // 4, P)
        self.minus_b_over_a = fp2_mul((-1, 0), b_over_a)
        self.b_over_za = fp2_mul(b_over_a, fp2_inverse(z))

    def define(self, name: str, spell: Callable[[Fp2], str]) -> str:
        return f"""#include "backends/pairing/relic/constants.h"

const struct {name} {name} = {{
	.root_of_minus_norm = {FIELD.montgomery(self.root_of_minus_norm)},
	.z = {spell(self.z)},
	.minus_b_over_a = {spell(self.minus_b_over_a)},
	.b_over_za = {spell(self.b_over_za)},
	.curve = {braces(*map(spell, self.curve))},
	.kernel = {braces(*map(spell, self.kernel))},
	.x_numerator = {braces(*map(spell, self.numerators[0]))},
	.y_numerator = {braces(*map(spell, self.numerators[1]))},
}};"""


G1_MAP = Map(real(G1_B, G1_A, 0, 1), real(*G1_KERNEL), z=(11, 0), norm_of_z=11, scale=11)
G2_MAP = Map(
    [(1012, 1012), (0, 240), (0, 0), (1, 0)], [(6, -6), (1, 0)], z=(-2, -1), norm_of_z=5, scale=-3
)


def g1_constants() -> str:
    return G1_MAP.define("ioe_g1_map", lambda a: FIELD.montgomery(a[0]))


def g2_constants() -> str:
    return G2_MAP.define("ioe_g2_map", fp2)
