/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Multiplication by a secret scalar, in homogeneous coordinates with the complete formulas of
 * Renes, Costello and Batina for a = -3: no input is a special case, so nothing branches.
 */

#include <string.h>

#include <ioe/keys.h>

#include "backends/curve/native/p256.h"

/* For two points: xx = x1 x2, xy = x1 y2 + x2 y1, and so on. */
struct products {
	p256_element xx, yy, zz, xy, yz, xz;
	p256_element scratch;
};

static void triple(p256_element out, const p256_element a, p256_element scratch)
{
	ioe_p256_add(scratch, a, a);
	ioe_p256_add(out, scratch, a);
}

/* The sum of two points, from their products, which it overwrites. */
static void finish_sum(struct p256_projective *out, struct products *p)
{
	ioe_limb *t = p->scratch;

	/* out->x, out->z = yy +- 3(xz - b zz) */
	ioe_p256_mul(t, ioe_p256_b, p->zz);
	ioe_p256_sub(out->x, p->xz, t);
	triple(out->x, out->x, t);
	ioe_p256_sub(out->z, p->yy, out->x);
	ioe_p256_add(out->x, p->yy, out->x);

	/* xz = 3(b xz - 3 zz - xx) and xx = 3(xx - zz) */
	triple(p->zz, p->zz, t);
	ioe_p256_mul(p->xz, ioe_p256_b, p->xz);
	ioe_p256_sub(p->xz, p->xz, p->zz);
	ioe_p256_sub(p->xz, p->xz, p->xx);
	triple(p->xz, p->xz, t);
	triple(p->xx, p->xx, t);
	ioe_p256_sub(p->xx, p->xx, p->zz);

	ioe_p256_mul(out->y, out->x, out->z);
	ioe_p256_mul(t, p->xx, p->xz);
	ioe_p256_add(out->y, out->y, t);
	ioe_p256_mul(out->x, p->xy, out->x);
	ioe_p256_mul(t, p->yz, p->xz);
	ioe_p256_sub(out->x, out->x, t);
	ioe_p256_mul(out->z, p->yz, out->z);
	ioe_p256_mul(t, p->xy, p->xx);
	ioe_p256_add(out->z, out->z, t);
}

static void add_affine(struct p256_projective *sum, const struct p256_affine *q, struct products *p)
{
	ioe_p256_mul(p->xx, sum->x, q->x);
	ioe_p256_mul(p->yy, sum->y, q->y);
	memcpy(p->zz, sum->z, sizeof(p->zz));
	ioe_p256_add(p->xy, sum->x, sum->y);
	ioe_p256_add(p->scratch, q->x, q->y);
	ioe_p256_mul(p->xy, p->xy, p->scratch);
	ioe_p256_sub(p->xy, p->xy, p->xx);
	ioe_p256_sub(p->xy, p->xy, p->yy);
	ioe_p256_mul(p->yz, q->y, sum->z);
	ioe_p256_add(p->yz, p->yz, sum->y);
	ioe_p256_mul(p->xz, q->x, sum->z);
	ioe_p256_add(p->xz, p->xz, sum->x);
	finish_sum(sum, p);
}

static void twice_product(p256_element out, const p256_element a, const p256_element b)
{
	ioe_p256_mul(out, a, b);
	ioe_p256_add(out, out, out);
}

static void double_point(struct p256_projective *sum, struct products *p)
{
	ioe_p256_mul(p->xx, sum->x, sum->x);
	ioe_p256_mul(p->yy, sum->y, sum->y);
	ioe_p256_mul(p->zz, sum->z, sum->z);
	twice_product(p->xy, sum->x, sum->y);
	twice_product(p->yz, sum->y, sum->z);
	twice_product(p->xz, sum->x, sum->z);
	finish_sum(sum, p);
}

int ioe_p256_mul_base(struct ioe_point *out, const struct ioe_scalar *k)
{
	const size_t stride = sizeof(struct p256_affine) / sizeof(ioe_limb);
	struct {
		struct ioe_signs signs;
		struct p256_projective sum;
		struct p256_affine entry;
		struct products products;
		p256_element t;
	} s = {.sum.y = {1}};

	ioe_recode(&ioe_p256_order, &s.signs, k, P256_COMB_BITS);
	for (unsigned int offset = P256_COMB_SPACING; offset-- > 0;) {
		const struct p256_affine *table = ioe_p256_comb;

		for (unsigned int bit = offset; bit < P256_COMB_BITS; bit += P256_COMB_BLOCK_BITS) {
			struct ioe_digit digit =
				ioe_digit_at(&s.signs, bit, P256_COMB_SPACING, IOE_COMB_TEETH);

			ioe_lookup(s.entry.x, table->x, stride, digit.index);
			ioe_lookup(s.entry.y, table->y, stride, digit.index);
			ioe_p256_negate(s.t, s.entry.y);
			ioe_mp_copy_if(s.entry.y, s.t, digit.negative, IOE_P256_LIMBS);
			add_affine(&s.sum, &s.entry, &s.products);
			table += IOE_LOOKUP_ENTRIES;
		}
		if (offset > 0) {
			double_point(&s.sum, &s.products);
		}
	}

	ioe_p256_invert(s.t, s.sum.z);
	ioe_p256_mul(s.sum.x, s.sum.x, s.t);
	ioe_p256_mul(s.sum.y, s.sum.y, s.t);
	ioe_p256_to_bytes(out->x, s.sum.x);
	ioe_p256_to_bytes(out->y, s.sum.y);
	ioe_wipe(&s, sizeof(s));
	return 0;
}
