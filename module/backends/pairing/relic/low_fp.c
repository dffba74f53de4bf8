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

/* Halves a wide value modulo p. It is below 2pR, so adding p cannot overflow. */
void fp_hlvd_low(dig_t *c, const dig_t *a)
{
	const ioe_limb odd = ioe_mask(a[0] & 1);
	ioe_limb addend[2 * IOE_FP381_LIMBS] = {0};

	ioe_mp_copy_if(addend, ioe_fp381_field.m, odd, IOE_FP381_LIMBS);
	ioe_add768(c, a, addend);
	ioe_mp_halve(c, (size_t)2 * IOE_FP381_LIMBS);
}

dig_t fp_mul1_low(dig_t *c, const dig_t *a, dig_t digit)
{
	const ioe_fp factor = {digit};
	ioe_limb wide[2 * IOE_FP381_LIMBS];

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
	ioe_fp381_reduce(c, a);
}

void fp_invm_low(dig_t *c, const dig_t *a)
{
	ioe_fp_invert(c, a);
}
