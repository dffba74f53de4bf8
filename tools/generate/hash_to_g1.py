# SPDX-License-Identifier: Apache-2.0
"""Constants of RFC 9380's map to G1. The isogeny follows from its kernel by Kohel's formula."""

from itertools import zip_longest

from generate.bls12_381 import FIELD, P
from generate.tables import braces

# Lowest coefficient first.
Polynomial = list[int]

A, B = (
    0x144698A3B8E9433D693A02C96D4982B0EA985383EE66A8D8E8981AEFD881AC98936F8DA0E0F97F5CF428082D584C1D,
    0x12E2908D11688030018B12E8753EEE3B2016C1F0F24F4070A0B9C14FCEF35EF55A23215A316CEAA5D1CC48E98E172BE0,
)
Z = 11
DEGREE = 11
# The square root of the RFC's denominator of x.
KERNEL = [
    0x133341FB0962A34CB0504A9C4FADA0A5090D38679B4C040D5D1C3AFB023A3409FCC0815FEA66D8B02BBEF9C8B5A66E07,
    0x0264908AF037BCEDE00D054CF5D4775E83EB6CF63C76B969F8ED174FB59FCFF78D201F46F6CFC4ED6552E59CE75177B0,
    0x1335C502C1F54C49ACEEA65E87FD7203BA0F626F305FC0CFD606A5DAE9F3C8E81A4B3B69600129FABD307C69BF319D39,
    0x094440F65F408A6E930E16E3E92DD17BF60D6E9679A8D3D58593DE55AC23703042D609537EB3549AAC234D896CA82944,
    0x04AFE09D5CF4956A23B6B71F59D2B3407B415A774B7BE81BBB6FA99CBC798E0AC98BA725A5BC328016B1C268B4766E85,
    1,
]


def times(first: Polynomial, *others: Polynomial) -> Polynomial:
    for other in others:
        product = [0] * (len(first) + len(other) - 1)
        for i, a in enumerate(first):
            for j, b in enumerate(other):
                product[i + j] += a * b
        first = product
    return first


def plus(*terms: Polynomial) -> Polynomial:
    return [sum(column) % P for column in zip_longest(*terms, fillvalue=0)]


def derivative(polynomial: Polynomial) -> Polynomial:
    return [i * coefficient for i, coefficient in enumerate(polynomial)][1:]


def constants() -> str:
    f, h = [B, A, 0, 1], KERNEL
    dh = derivative(h)
    x = plus(
        times([2 * h[-2], DEGREE], h, h),
        times([-2], derivative(f), dh, h),
        times([4], f, dh, dh),
        times([-4], f, h, derivative(dh)),
    )
    y = plus(times(derivative(x), h), times([-2], x, dh))
    # That lands on y^2 = x^3 + 4 * 11^6, which a scaling takes to ours.
    x, y = times([pow(DEGREE, -2, P)], x), times([pow(DEGREE, -3, P)], y)

    def elements(polynomial: Polynomial) -> str:
        return braces(*map(FIELD.montgomery, polynomial))

    return f"""#include "backends/pairing/relic/constants.h"

const struct ioe_g1_map ioe_g1_map = {{
	.z = {FIELD.montgomery(Z)},
	.root_of_minus_z = {FIELD.montgomery(pow(-Z, (P + 1) // 4, P))},
	.minus_b_over_a = {FIELD.montgomery(-B * pow(A, -1, P))},
	.b_over_za = {FIELD.montgomery(B * pow(Z * A, -1, P))},
	.curve = {elements(f)},
	.kernel = {elements(h)},
	.x_numerator = {elements(x)},
	.y_numerator = {elements(y)},
}};"""
