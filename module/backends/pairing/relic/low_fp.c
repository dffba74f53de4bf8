/* SPDX-License-Identifier: Apache-2.0 */

/*
 * RELIC's low-level Fp layer on our kernels, in place of its src/low/easy. Only the functions
 * that the pairing reaches are here, so a new use of RELIC that needs more fails to link.
 */

#include "backends/pairing/relic/field.h"
#include "backends/pairing/relic/port.h"

#include <relic_fp_low.h>

void fp_addm_low(dig_t *c, const dig_t *a, const dig_t *b)
{
	ioe_fp_add(c, a, b);
}

void fp_subm_low(dig_t *c, const dig_t *a, const dig_t *b)
{
	ioe_fp_sub(c, a, b);
}

void fp_dblm_low(dig_t *c, const dig_t *a)
{
	ioe_fp_add(c, a, a);
}

void fp_negm_low(dig_t *c, const dig_t *a)
{
	ioe_fp_negate(c, a);
}

void fp_hlvm_low(dig_t *c, const dig_t *a)
{
	ioe_fp_halve(c, a);
}

/* Halves a signed wide value modulo p. */
void fp_hlvd_low(dig_t *c, const dig_t *a)
{
	const size_t top = (size_t)2 * IOE_FP381_LIMBS - 1;
	ioe_fp_wide even = {0};

	ioe_copy384_if(even, ioe_fp381_field.m, ioe_mask(a[0] & 1));
	ioe_add768(even, even, a);
	for (size_t i = 0; i < top; i++) {
		c[i] = even[i] >> 1 | even[i + 1] << (IOE_LIMB_BITS - 1);
	}
	c[top] = even[top] >> 1 | (even[top] & (ioe_limb)1 << (IOE_LIMB_BITS - 1));
}

dig_t fp_mul1_low(dig_t *c, const dig_t *a, dig_t digit)
{
	const ioe_fp factor = {digit};
	ioe_fp_wide wide;

	ioe_mul384(wide, a, factor);
	dv_copy(c, wide, IOE_FP381_LIMBS);
	return wide[IOE_FP381_LIMBS];
}

void fp_mulm_low(dig_t *c, const dig_t *a, const dig_t *b)
{
	ioe_fp_mul(c, a, b);
}

void fp_sqrm_low(dig_t *c, const dig_t *a)
{
	ioe_fp_square(c, a);
}

void fp_rdcn_low(dig_t *c, dig_t *a)
{
	ioe_fp_reduce(c, a);
}

void fp_invm_low(dig_t *c, const dig_t *a)
{
	ioe_fp_invert(c, a);
}
