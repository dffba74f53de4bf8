/* SPDX-License-Identifier: Apache-2.0 */

/* The encodings of points and scalars, for which other proofs have a model. */

#include "proof.h"

#include "backends/curve/curve.h"

static int solve_y(struct ioe_point *point, bool odd)
{
	(void)odd;
	scramble(point->y, sizeof(point->y));
	return any_result();
}

static void decode(uint16_t bits)
{
	const size_t limbs = IOE_LIMBS(bits);
	const struct ioe_modulus modulus = {.m = (void *)any_bytes(limbs * sizeof(ioe_limb)),
					    .bits = bits,
					    .limbs = (uint16_t)limbs};
	const struct ioe_curve curve = {&modulus, &modulus, solve_y};
	struct ioe_scalar scalar;
	struct ioe_point point;

	REACH(ioe_point_decode(&curve, &point, any_bytes(ioe_point_size(&curve))) == 0);
	REACH(ioe_scalar_decode_key(&modulus, &scalar, any_bytes(ioe_scalar_size(&modulus))) == 0);
}

void prove_points(void)
{
	decode(256);
}
