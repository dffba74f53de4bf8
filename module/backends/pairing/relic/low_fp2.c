/* SPDX-License-Identifier: Apache-2.0 */

/*
 * RELIC's low-level Fp2 layer on our kernels. Its lazy reduction counts on the exact offsets
 * noted here. Suffixes: n and d do not reduce, m reduces modulo p, and c modulo pR.
 */

#include "backends/pairing/relic/field.h"
#include "backends/pairing/relic/port.h"

#include <relic_fpx_low.h>

typedef ioe_limb wide[2 * IOE_FP381_LIMBS];

#define ON_BOTH_PARTS(name, output, input, kernel)                                                 \
	void name(output c, input a, input b)                                                      \
	{                                                                                          \
		kernel(c[0], a[0], b[0]);                                                          \
		kernel(c[1], a[1], b[1]);                                                          \
	}

ON_BOTH_PARTS(fp2_addn_low, fp2_t, const fp2_t, ioe_add384)
ON_BOTH_PARTS(fp2_addm_low, fp2_t, const fp2_t, ioe_fp381_add)
ON_BOTH_PARTS(fp2_subm_low, fp2_t, const fp2_t, ioe_fp381_sub)
ON_BOTH_PARTS(fp2_addd_low, dv2_t, dv2_t, ioe_add768)
ON_BOTH_PARTS(fp2_addc_low, dv2_t, dv2_t, ioe_fp381_add_wide)
ON_BOTH_PARTS(fp2_subc_low, dv2_t, dv2_t, ioe_fp381_sub_wide)

void fp2_dblm_low(fp2_t c, const fp2_t a)
{
	ioe_fp2_add(c, a, a);
}

void fp2_norm_low(fp2_t c, const fp2_t a)
{
	ioe_fp2_mul_nonresidue(c, a);
}

/* Wide, times 1 + i. */
void fp2_nord_low(dv2_t c, dv2_t a)
{
	wide real;

	ioe_fp381_sub_wide(real, a[0], a[1]);
	ioe_fp381_add_wide(c[1], a[0], a[1]);
	memcpy(c[0], real, sizeof(real));
}

/* The same without reduction; pR/2 keeps the real part positive. */
void fp2_norh_low(dv2_t c, dv2_t a)
{
	wide real;

	ioe_sub768(real, a[0], a[1]);
	ioe_add768(c[1], a[0], a[1]);
	ioe_add768(c[0], real, ioe_fp_wide_half);
}

/* Karatsuba. Leaves a0 b0 in c[0] and a1 b1 in `last`, for the caller to subtract. */
static void multiply(dv2_t c, wide last, const fp2_t a, const fp2_t b)
{
	ioe_fp sum_a;
	ioe_fp sum_b;

	ioe_add384(sum_a, a[0], a[1]);
	ioe_add384(sum_b, b[0], b[1]);
	ioe_mul384(c[1], sum_a, sum_b);
	ioe_mul384(c[0], a[0], b[0]);
	ioe_mul384(last, a[1], b[1]);
	ioe_sub768(c[1], c[1], c[0]);
	ioe_sub768(c[1], c[1], last);
}

void fp2_muln_low(dv2_t c, const fp2_t a, const fp2_t b)
{
	wide last;

	multiply(c, last, a, b);
	ioe_fp381_sub_wide(c[0], c[0], last);
}

/* pR/4 keeps the real part positive, and small enough for unreduced sums. */
void fp2_mulc_low(dv2_t c, const fp2_t a, const fp2_t b)
{
	wide last;

	multiply(c, last, a, b);
	ioe_sub768(c[0], c[0], last);
	ioe_add768(c[0], c[0], ioe_fp_wide_quarter);
}

/* (a0 + a1)(a0 - a1) + 2 a0 a1 i */
void fp2_sqrn_low(dv2_t c, const fp2_t a)
{
	ioe_fp sum;
	ioe_fp difference;

	ioe_add384(sum, a[0], a[1]);
	ioe_fp381_sub(difference, a[0], a[1]);
	ioe_mul384(c[0], sum, difference);
	ioe_add384(sum, a[0], a[0]);
	ioe_mul384(c[1], sum, a[1]);
}

void fp2_rdcn_low(fp2_t c, dv2_t a)
{
	ioe_fp381_reduce(c[0], a[0]);
	ioe_fp381_reduce(c[1], a[1]);
}

void fp2_mulm_low(fp2_t c, const fp2_t a, const fp2_t b)
{
	dv2_t product;

	fp2_muln_low(product, a, b);
	fp2_rdcn_low(c, product);
}

void fp2_sqrm_low(fp2_t c, const fp2_t a)
{
	dv2_t square;

	fp2_sqrn_low(square, a);
	fp2_rdcn_low(c, square);
}
