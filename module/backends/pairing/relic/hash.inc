/* SPDX-License-Identifier: Apache-2.0 */

/*
 * RFC 9380's BLS12381G1_ and G2_XMD:SHA-256_SSWU_RO_, in constant time: the simplified SWU map
 * onto a curve y^2 = x^3 + Ax + B, then an isogeny from that curve to ours.
 *
 * The including file defines `element`, `point`, FIELD(), GROUP(), MAP, and
 * root_or_root_times_z(), which replaces a by the root of a or else of Za, and says if a had one.
 */

#include <string.h>

#include "backends/symmetric/symmetric.h"

#define PARTS             (sizeof(element) / IOE_FP_SIZE)
#define PART_SIZE         ((size_t)64)
#define UNIFORM_SIZE      (PARTS * PART_SIZE)
#define TERMS(polynomial) (polynomial), sizeof(polynomial) / sizeof(element)

static void evaluate(element out, const element x, const element *coefficients, size_t count)
{
	memcpy(out, coefficients[--count], sizeof(element));
	while (count-- > 0) {
		FIELD(mul)(out, out, x);
		FIELD(add)(out, out, coefficients[count]);
	}
}

static void copy_if(element out, const element a, ioe_limb mask)
{
	ioe_fps_copy_if(out, a, mask, sizeof(element));
}

static void map_to_isogenous_curve(element x, element y, const element u)
{
	element zuu;
	element t;

	/* x = -B/A (1 + 1/(Z^2 u^4 + Z u^2)), or B/(ZA) where that divides by 0 */
	FIELD(square)(zuu, u);
	FIELD(mul)(zuu, zuu, MAP.z);
	FIELD(square)(t, zuu);
	FIELD(add)(t, t, zuu);
	FIELD(invert)(x, t);
	FIELD(mul)(x, x, MAP.minus_b_over_a);
	FIELD(add)(x, x, MAP.minus_b_over_a);
	copy_if(x, MAP.b_over_za, ioe_mp_is_zero((ioe_limb *)t, PARTS * IOE_FP381_LIMBS));
	evaluate(y, x, TERMS(MAP.curve));

	/* If x is off the curve, Z u^2 x is on it, and its y is Z u^3 times this root. */
	const ioe_limb off_curve = ~root_or_root_times_z(y);

	FIELD(mul)(t, zuu, x);
	copy_if(x, t, off_curve);
	FIELD(mul)(t, zuu, u);
	FIELD(mul)(t, t, y);
	copy_if(y, t, off_curve);

	FIELD(negate)(t, y);
	copy_if(y, t, FIELD(is_odd)(y) ^ FIELD(is_odd)(u));
}

static void map_to_curve(point *out, const uint8_t uniform[UNIFORM_SIZE])
{
	ioe_fp_wide wide;
	element u, x, y, kernel;

	for (size_t i = 0; i < PARTS; i++) {
		ioe_limb *part = (ioe_limb *)u + i * IOE_FP381_LIMBS;

		/* Reduction divides by R; two factors of R then give Montgomery form. */
		ioe_mp_from_bytes(wide, (size_t)2 * IOE_FP381_LIMBS, uniform + i * PART_SIZE,
				  PART_SIZE);
		ioe_fp_reduce(part, wide);
		ioe_fp_mul(part, part, ioe_fp381_field.r2);
		ioe_fp_mul(part, part, ioe_fp381_field.r2);
	}
	map_to_isogenous_curve(x, y, u);

	/* (X(x)/kernel^2, y Y(x)/kernel^3), which is infinity on the kernel, as it should be */
	evaluate(kernel, x, TERMS(MAP.kernel));
	evaluate(out->x, x, TERMS(MAP.x_numerator));
	evaluate(out->y, x, TERMS(MAP.y_numerator));
	FIELD(mul)(out->x, out->x, kernel);
	FIELD(mul)(out->y, out->y, y);
	FIELD(square)(out->z, kernel);
	FIELD(mul)(out->z, out->z, kernel);
}

int GROUP(hash)(point *out, const char *tag, const uint8_t *message, size_t len)
{
	uint8_t uniform[2 * UNIFORM_SIZE];
	point second;
	int err = ioe_expand_message(uniform, sizeof(uniform) / IOE_SHA256_SIZE, tag, message, len);

	if (err == 0) {
		map_to_curve(out, uniform);
		map_to_curve(&second, uniform + UNIFORM_SIZE);
		GROUP(add)(out, out, &second);
		GROUP(clear_cofactor)(out);
	}
	return err;
}
