/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/curve/native/p256.h"

#include <string.h>

#include <ioe/error.h>

static int solve_y(struct ioe_point *point, bool odd)
{
	p256_element x;
	p256_element y;
	p256_element y_squared;

	/* y^2 = x^3 - 3x + b */
	ioe_p256_from_bytes(x, point->x);
	ioe_p256_mul(y_squared, x, x);
	ioe_p256_mul(y_squared, y_squared, x);
	ioe_p256_add(y_squared, y_squared, ioe_p256_b);
	for (int i = 0; i < 3; i++) {
		ioe_p256_sub(y_squared, y_squared, x);
	}

	ioe_p256_root(y, y_squared);
	ioe_p256_mul(x, y, y);
	if (memcmp(x, y_squared, sizeof(x)) != 0) {
		return IOE_ERR_OFF_CURVE;
	}

	ioe_p256_to_bytes(point->y, y);
	if ((point->y[P256_SIZE - 1] & 1) != odd) {
		ioe_p256_negate(y, y);
		ioe_p256_to_bytes(point->y, y);
	}
	return 0;
}

const struct ioe_curve ioe_curve_p256 = {
	.field = &ioe_p256_field,
	.order = &ioe_p256_order,
	.solve_y = solve_y,
	.mul_base = ioe_p256_mul_base,
	.sum_public = ioe_p256_sum_public,
};
