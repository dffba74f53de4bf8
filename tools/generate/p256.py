# SPDX-License-Identifier: Apache-2.0
"""Constants of NIST P-256 (FIPS 186-5)."""

from generate.tables import Curve, Modulus

FIELD = Modulus(2**256 - 2**224 + 2**192 + 2**96 - 1)
ORDER = Modulus(0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551)
B = 0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B
GENERATOR = (
    0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
    0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
)
COMB_BLOCKS = 13
COMB_SPACING = 4


def moduli() -> str:
    return f"""#include "arch/mp.h"

{FIELD.define("ioe_p256_field")}
{ORDER.define("ioe_p256_order")}"""


def constants() -> str:
    return f"""#include "backends/curve/native/p256.h"

_Static_assert(P256_COMB_BLOCKS == {COMB_BLOCKS} && P256_COMB_SPACING == {COMB_SPACING},
	"p256.h and its generator disagree");

const p256_element ioe_p256_b = {FIELD.montgomery(B)};
const struct p256_affine ioe_p256_comb[] =
	{Curve(FIELD, -3).comb(GENERATOR, COMB_BLOCKS, COMB_SPACING)};"""
