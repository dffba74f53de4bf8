/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/pairing/relic/group.h"

typedef ioe_fp2 element;
typedef struct ioe_g2 point;

#define FIELD(name) ioe_fp2_##name
#define GROUP(name) ioe_g2_##name

/* b = 4(1 + i) */
static void mul_by_b_times(element out, const element a, ioe_limb factor)
{
	ioe_fp real;

	ioe_sub384(real, ioe_fp_four_p, a[1]);
	ioe_add384(real, real, a[0]);
	ioe_add384(out[1], a[0], a[1]);
	ioe_fp_scale(out[0], real, 4 * factor);
	ioe_fp_scale(out[1], out[1], 4 * factor);
}

static ioe_limb in_subgroup(const point *p);

#include "backends/pairing/relic/group.inc"

/* The Frobenius map, carried over to the twist. */
static void psi(point *out, const point *p)
{
	*out = *p;
	ioe_fp_negate(out->x[1], out->x[1]);
	ioe_fp_negate(out->y[1], out->y[1]);
	ioe_fp_negate(out->z[1], out->z[1]);
	ioe_fp2_mul(out->x, out->x, ioe_g2_psi_x);
	ioe_fp2_mul(out->y, out->y, ioe_g2_psi_y);
}

/* Scalars have four parts, in base -z. */
#define PARTS 4U

static void mul_by_base_power(point *p, size_t power)
{
	if (power % 2 != 0) {
		psi(p, p);
		ioe_fp2_negate(p->y, p->y);
	}
	if (power >= 2) {
		mul_by_z_squared(p);
	}
}

#include "backends/pairing/relic/multiply.inc"

void ioe_g2_double_with_tangent(struct ioe_g2 *p, ioe_fp2 constant, ioe_fp2 xx, ioe_fp2 yz2)
{
	element yy;

	ioe_fp2_square(xx, p->x);
	double_with_terms(p, p, yy, constant, yz2);
	ioe_fp2_sub(constant, constant, yy);
}

/* Scott's test: psi(P) = zP holds on G2 and nowhere else on the twist. */
static ioe_limb in_subgroup(const point *p)
{
	point images[2];

	mul_by_z(&images[0], p);
	psi(&images[1], p);

	ioe_limb equal = are_equal(&images[0], &images[1]);

	ioe_wipe(images, sizeof(images));
	return equal;
}

/* Budroni and Pintore: z(zP + psi(P)) - (zP + psi(P)) + psi^2(2P) - P */
void ioe_g2_clear_cofactor(struct ioe_g2 *p)
{
	point sum;
	point term;

	mul_by_z(&sum, p);
	psi(&term, p);
	ioe_g2_add(&sum, &sum, &term);

	ioe_g2_double(&term, p);
	mul_by_z_squared(&term);
	ioe_g2_add(p, p, &sum);
	ioe_g2_negate(p, p);
	ioe_g2_add(p, p, &term);

	mul_by_z(&term, &sum);
	ioe_g2_add(p, p, &term);
}
