/* SPDX-License-Identifier: Apache-2.0 */

/* One curve y^2 = x^3 - 3x + b, with p = 3 mod 4, for a chip with 2 KB of RAM. */

#include <string.h>

#include "arch/avr/kernels.h"
#include "backends/curve/avr/constants.h"
#include "backends/recode.h"

#include "backends/curve/avr/field.inc"
#include "backends/curve/avr/jacobian.inc"
#include "backends/curve/avr/public.inc"
#include "backends/curve/avr/secret.inc"

static int solve_y(struct ioe_point *point, bool odd)
{
	element y_squared;
	element y;
	struct affine scratch;
	ioe_limb *t = scratch.x;

	/* y^2 = (x^2 - 3)x + b */
	from_bytes(y, point->x);
	ioe_field_square(y_squared, y);
	set_small(t, 3);
	ioe_field_sub(y_squared, y_squared, t);
	ioe_field_mul(y_squared, y_squared, y);
	memcpy_P(t, ioe_curve_b, ELEMENT_SIZE);
	ioe_field_add(y_squared, y_squared, t);

	power(y, y_squared, &scratch);
	ioe_field_mul(y, y, y_squared);
	ioe_field_square(t, y);
	if (memcmp(t, y_squared, ELEMENT_SIZE) != 0) {
		return IOE_ERR_OFF_CURVE;
	}
	negate_if(y, ioe_mask((y[0] & 1) ^ odd), t);
	to_bytes(point->y, y);
	return 0;
}

/* The linker cannot drop what a table points to, so only a build that needs mul() lists it. */
#ifdef CONFIG_IOE_CLS_HANDSHAKE
#define HAS_MUL true
#else
#define HAS_MUL false
#endif

const struct ioe_curve CURVE = {
	.field = &FIELD,
	.order = &ORDER,
	.solve_y = solve_y,
	.mul_base = mul_base,
	.mul = HAS_MUL ? mul : NULL,
	.sum_public = sum_public,
};
