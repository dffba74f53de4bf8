/* SPDX-License-Identifier: Apache-2.0 */

/*
 * RFC 9380's BLS12381G1_XMD:SHA-256_SSWU_RO_, in constant time: the simplified SWU map onto a
 * curve y^2 = x^3 + Ax + B, then an 11-isogeny from that curve to ours.
 */

#include <string.h>

#include "backends/pairing/relic/group.h"
#include "backends/symmetric/symmetric.h"

#define UNIFORM_SIZE      ((size_t)64)
#define TERMS(polynomial) (polynomial), sizeof(polynomial) / sizeof(ioe_fp)

static void evaluate(ioe_fp out, const ioe_fp x, const ioe_fp *coefficients, size_t count)
{
	memcpy(out, coefficients[--count], sizeof(ioe_fp));
	while (count-- > 0) {
		ioe_fp_mul(out, out, x);
		ioe_fp_add(out, out, coefficients[count]);
	}
}

static void map_to_isogenous_curve(ioe_fp x, ioe_fp y, const ioe_fp u)
{
	const struct ioe_g1_map *map = &ioe_g1_map;
	ioe_fp zuu;
	ioe_fp t;

	/* x = -B/A (1 + 1/(Z^2 u^4 + Z u^2)), or B/(ZA) where that divides by 0 */
	ioe_fp_square(zuu, u);
	ioe_fp_mul(zuu, zuu, map->z);
	ioe_fp_square(t, zuu);
	ioe_fp_add(t, t, zuu);
	ioe_fp_invert(x, t);
	ioe_fp_add(x, x, ioe_fp381_field.r);
	ioe_fp_mul(x, x, map->minus_b_over_a);
	ioe_mp_copy_if(x, map->b_over_za, ioe_mp_is_zero(t, IOE_FP381_LIMBS), IOE_FP381_LIMBS);
	evaluate(y, x, TERMS(map->curve));

	/* If x is off the curve, Z u^2 x is on it, and the failed root leads to its y. */
	const ioe_limb off_curve = ~ioe_fp_root(y, y);

	ioe_fp_mul(t, zuu, x);
	ioe_mp_copy_if(x, t, off_curve, IOE_FP381_LIMBS);
	ioe_fp_mul(t, zuu, u);
	ioe_fp_mul(t, t, map->root_of_minus_z);
	ioe_fp_mul(t, t, y);
	ioe_mp_copy_if(y, t, off_curve, IOE_FP381_LIMBS);

	ioe_fp_negate(t, y);
	ioe_mp_copy_if(y, t, ioe_fp_is_odd(y) ^ ioe_fp_is_odd(u), IOE_FP381_LIMBS);
}

static void map_to_curve(struct ioe_g1 *out, const uint8_t uniform[UNIFORM_SIZE])
{
	const struct ioe_g1_map *map = &ioe_g1_map;
	ioe_limb wide[2 * IOE_FP381_LIMBS];
	ioe_fp u, x, y, kernel;

	/* Reduction divides by R; two factors of R then give Montgomery form. */
	ioe_mp_from_bytes(wide, (size_t)2 * IOE_FP381_LIMBS, uniform, UNIFORM_SIZE);
	ioe_fp381_reduce(u, wide);
	ioe_fp_mul(u, u, ioe_fp381_field.r2);
	ioe_fp_mul(u, u, ioe_fp381_field.r2);
	map_to_isogenous_curve(x, y, u);

	/* (X(x)/kernel^2, y Y(x)/kernel^3), which is infinity on the kernel, as it should be */
	evaluate(kernel, x, TERMS(map->kernel));
	evaluate(out->x, x, TERMS(map->x_numerator));
	evaluate(out->y, x, TERMS(map->y_numerator));
	ioe_fp_mul(out->x, out->x, kernel);
	ioe_fp_mul(out->y, out->y, y);
	ioe_fp_square(out->z, kernel);
	ioe_fp_mul(out->z, out->z, kernel);
}

int ioe_g1_hash(struct ioe_g1 *out, const char *tag, const uint8_t *message, size_t len)
{
	uint8_t uniform[2 * UNIFORM_SIZE];
	struct ioe_g1 second;
	int err = ioe_expand_message(uniform, sizeof(uniform) / IOE_SHA256_SIZE, tag, message, len);

	if (err == 0) {
		map_to_curve(out, uniform);
		map_to_curve(&second, uniform + UNIFORM_SIZE);
		ioe_g1_add(out, out, &second);
		ioe_g1_clear_cofactor(out);
	}
	return err;
}
