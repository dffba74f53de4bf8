/* SPDX-License-Identifier: Apache-2.0 */

/* Multiplication in G1, and the making of its tables, with no table in RAM. */

#include <ioe/keys.h>

#include "backends/pairing/relic/group.h"
#include "backends/recode.h"

#define ORDER_BITS 255U

/* Turning the sum over and back needs no copy of p. */
static void add_or_subtract(struct ioe_g1 *sum, const struct ioe_g1 *p, ioe_limb subtracts)
{
	ioe_g1_negate_if(sum, subtracts);
	ioe_g1_add_affine(sum, p->x, p->y);
	ioe_g1_negate_if(sum, subtracts);
}

void ioe_g1_mul_small(struct ioe_g1 *out, const struct ioe_g1 *p, const struct ioe_scalar *k)
{
	struct ioe_signs signs;

	ioe_recode(&ioe_pairing_order, &signs, k, ORDER_BITS);
	*out = (struct ioe_g1){.y = {1}};
	for (unsigned int bit = ORDER_BITS; bit-- > 0;) {
		ioe_g1_double(out, out);
		add_or_subtract(out, p, ioe_digit_at(&signs, bit, 1, 1).negative);
	}
	ioe_wipe(&signs, sizeof(signs));
}

static void double_to_next_tooth(struct ioe_g1 *p)
{
	for (size_t i = 0; i < IOE_G1_COMB_SPACING; i++) {
		ioe_g1_double(p, p);
	}
}

static void make_affine(struct ioe_g1 *p)
{
	ioe_fp_invert(p->z, p->z);
	ioe_fp_mul(p->x, p->x, p->z);
	ioe_fp_mul(p->y, p->y, p->z);
	ioe_fp_copy(p->z, ioe_fp381_field.r);
}

void ioe_g1_table_entry(struct ioe_g1 *entry, struct ioe_g1 *base, size_t index)
{
	const size_t signs = index % IOE_LOOKUP_ENTRIES;

	if (index > 0 && signs == 0) {
		for (size_t tooth = 0; tooth < IOE_COMB_TEETH; tooth++) {
			double_to_next_tooth(base);
		}
		make_affine(base);
	}
	*entry = *base;
	for (size_t tooth = IOE_COMB_TEETH - 1; tooth-- > 0;) {
		double_to_next_tooth(entry);
		add_or_subtract(entry, base, ioe_mask(~signs >> tooth & 1));
	}
	make_affine(entry);
}
