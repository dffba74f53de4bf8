# SPDX-License-Identifier: Apache-2.0
"""Constants of BLS12-381, and the context that RELIC would otherwise compute at start-up.

The context holds only what the pairing reads. Another part of RELIC would read zeros until its
fields are added here.
"""

from collections.abc import Iterator

from generate.tables import Curve, Modulus, braces, limbs

Fp2 = tuple[int, int]

Z = -0xD201000000010000
ORDER = Modulus(Z**4 - Z**2 + 1)
P = (Z - 1) ** 2 * ORDER.value // 3 + Z
FIELD = Modulus(P)
G1 = (
    0x17F1D3A73197D7942695638C4FA9AC0FC3688C4F9774B905A14E3A3F171BAC586C55E83FF97A1AEFFB3AF00ADB22C6BB,
    0x08B3F481E3AAA0F1A09E30ED741D8AE4FCF5E095D5D00AF600DB18CB2C04B3EDD03CC744A2888AE40CAA232946C5E7E1,
)
G2 = (
    (
        0x024AA2B2F08F0A91260805272DC51051C6E47AD4FA403B02B4510B647AE3D1770BAC0326A805BBEFD48056C8C121BDB8,
        0x13E02B6052719F607DACD3A088274F65596BD0D09920B61AB5DA61BBDC7F5049334CF11213945D57E5AC7D055D042B7E,
    ),
    (
        0x0CE5D527727D6E118CC9CDC6DA2E351AADFD9BAA8CBDD3A76D429A695160D12C923AC9CC3BACA289E193548608B82801,
        0x0606C4A02EA734CC32ACD2B02BC28B99CB3E287E85A763AF267492AB572E99AB3F370D275CEC1DA1AAA9075FF05F79BE,
    ),
)
G1_GENERATOR = braces(*map(FIELD.montgomery, (*G1, 1)))
# With this cube root of unity, (beta x, y) = -z^2 (x, y) on G1.
BETA = pow(2, (P - 1) // 3, P)
COMB_BLOCKS = 2
COMB_SPACING = 26


def fp2_mul(a: Fp2, b: Fp2) -> Fp2:
    return (a[0] * b[0] - a[1] * b[1]) % P, (a[0] * b[1] + a[1] * b[0]) % P


def fp2_sub(a: Fp2, b: Fp2) -> Fp2:
    return (a[0] - b[0]) % P, (a[1] - b[1]) % P


def fp2_norm(a: Fp2) -> int:
    return (a[0] ** 2 + a[1] ** 2) % P


def fp2_inverse(a: Fp2) -> Fp2:
    return fp2_mul((a[0], -a[1]), (pow(fp2_norm(a), -1, P), 0))


def xi_power(exponent: int) -> Fp2:
    """(1 + i)^exponent, where 1 + i is the non-residue that the tower is built on."""
    result = (1, 0)
    for bit in f"{exponent % (P * P - 1):b}":
        result = fp2_mul(result, result)
        if bit == "1":
            result = fp2_mul(result, (1, 1))
    return result


def fp2(value: Fp2) -> str:
    return braces(*map(FIELD.montgomery, value))


def generator_lines() -> Iterator[str]:
    """Each `struct ioe_line` of the Miller loop, as it doubles and adds its way to -z G2."""
    x, y = G2
    for bit in f"{-Z:b}"[1:]:
        for is_chord in range(1 + int(bit)):
            if is_chord:
                rise, run, other_x = fp2_sub(y, G2[1]), fp2_sub(x, G2[0]), G2[0]
            else:
                rise, run, other_x = fp2_mul((3, 0), fp2_mul(x, x)), fp2_mul((2, 0), y), x
            slope = fp2_mul(rise, fp2_inverse(run))
            constant = fp2_sub(fp2_mul(slope, x), y)
            yield braces(fp2(constant), fp2(fp2_sub((0, 0), slope)))
            x = fp2_sub(fp2_sub(fp2_mul(slope, slope), x), other_x)
            y = fp2_sub(constant, fp2_mul(slope, x))


def shared_constants() -> str:
    """Those of every backend."""
    return f"""{FIELD.define("ioe_fp381_field")}
{ORDER.define("ioe_pairing_order")}
const struct ioe_g1 ioe_g1_generator = {G1_GENERATOR};
const struct ioe_g2 ioe_g2_generator = {braces(*map(fp2, (*G2, (1, 0))))};"""


def constants() -> str:
    psi_x = xi_power(-(P - 1) // 3)
    return f"""#include "backends/pairing/relic/constants.h"

_Static_assert(IOE_G1_COMB_BLOCKS == {COMB_BLOCKS} && IOE_G1_COMB_SPACING == {COMB_SPACING},
	"pairing.h and its generator disagree");

{shared_constants()}
const ioe_fp ioe_fp_half_p = {FIELD.plain((P - 1) // 2)};
const ioe_fp ioe_fp_root_exponent = {FIELD.plain((P - 3) // 4)};
const ioe_fp ioe_fp_twice_p = {FIELD.plain(2 * P)};
const ioe_fp ioe_fp_four_p = {FIELD.plain(4 * P)};
const ioe_fp ioe_g1_beta = {FIELD.montgomery(BETA)};
const ioe_fp ioe_g2_beta = {FIELD.montgomery(fp2_norm(psi_x))};
const ioe_fp2 ioe_g2_psi_x = {fp2(psi_x)};
const ioe_fp2 ioe_g2_psi_y = {fp2(xi_power(-(P - 1) // 2))};
const struct ioe_line ioe_g2_generator_lines[] = {braces(*generator_lines())};
const struct ioe_g1_table ioe_g1_generator_table =
	{{{Curve(FIELD, 0).comb(G1, COMB_BLOCKS, COMB_SPACING)}}};"""


def big_number(value: int) -> str:
    """RELIC's bn_st."""
    bits = value.bit_length()
    return braces(
        ".alloc = RLC_BN_SIZE",
        f".used = IOE_LIMBS({bits})",
        ".sign = RLC_POS",
        f".dp = {limbs(value, bits)}",
    )


def relic_context() -> str:
    """Only the fields that RELIC's tower and its chord read."""
    frobenius = (fp2(xi_power(i * (P - 1) // 6)) for i in range(1, 6))
    return f"""#include "backends/pairing/relic/port.h"

const ctx_t ioe_relic_context = {{
	.code = RLC_OK,
	.fp_id = B12_381,
	.prime = {big_number(P)},
	.one = {big_number(2**384 % P)},
	.conv = {big_number(2**768 % P)},
	.mod8 = {P % 8},
	.qnr = -1,
	.qnr2 = 1,
	.fp2_p1 = {braces(*frobenius)},
	.ep2_is_twist = RLC_EP_MTYPE,
}};"""
