/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/pairing/relic/group.h"

typedef ioe_fp element;
typedef struct ioe_g1 point;

#define FIELD(name) ioe_fp_##name
#define GROUP(name) ioe_g1_##name

/* b = 4 */
static void mul_by_b_times(element out, const element a, ioe_limb factor)
{
	ioe_fp_scale(out, a, 4 * factor);
}

static ioe_limb in_subgroup(const point *p);

#include "backends/pairing/relic/group.inc"

/* Scalars have two parts, in base z^2. */
#define PARTS 2U

static void mul_by_base_power(point *p, size_t power)
{
	if (power > 0) {
		mul_by_z_squared(p);
	}
}

#include "backends/pairing/relic/multiply.inc"

void ioe_g1_mul_sum(struct ioe_g1 *out, const struct ioe_g1 *p, const struct ioe_scalar *k,
		    const struct ioe_g1 *q, const struct ioe_scalar *l)
{
	struct term terms[2];

	prepare_whole(&terms[0], p, k);
	prepare_whole(&terms[1], q, l);
	add_up(out, terms, 2, PARTS, PART_BITS);
}

int ioe_g1_compare(ioe_limb *equal, const struct ioe_g1 *p, const struct ioe_g1 *q)
{
	*equal = are_equal(p, q);
	return 0;
}

void ioe_g1_add_affine(struct ioe_g1 *sum, const ioe_fp x, const ioe_fp y)
{
	struct products s;

	ioe_fp_mul(s.xx, sum->x, x);
	ioe_fp_mul(s.yy, sum->y, y);
	ioe_fp_copy(s.zz, sum->z);
	cross_product(s.xy, sum->x, sum->y, x, y, s.xx, s.yy);
	ioe_fp_mul(s.yz, sum->z, y);
	ioe_fp_add_loosely(s.yz, s.yz, sum->y);
	ioe_fp_mul(s.xz, sum->z, x);
	ioe_fp_add_loosely(s.xz, s.xz, sum->x);
	finish_addition(sum, &s);
}

/* Scott's test: (beta x, y) = -z^2 (x, y) holds on G1 and nowhere else on the curve. */
static ioe_limb in_subgroup(const point *p)
{
	point images[2];

	mul_by_z(&images[0], p);
	mul_by_z(&images[1], &images[0]);
	images[0] = *p;
	mul_by_z_squared(&images[0]);

	ioe_limb equal = are_equal(&images[0], &images[1]);

	ioe_wipe(images, sizeof(images));
	return equal;
}

void ioe_g1_clear_cofactor(struct ioe_g1 *p)
{
	point multiple;

	mul_by_z(&multiple, p);
	ioe_g1_negate(&multiple, &multiple);
	ioe_g1_add(p, p, &multiple);
}
