/* SPDX-License-Identifier: Apache-2.0 */

#include "arch/kernels.h"

#define LIMBS ((size_t)IOE_FP381_LIMBS)

void ioe_fp381_add(ioe_limb *out, const ioe_limb *a, const ioe_limb *b)
{
	ioe_mod_add(out, a, b, &ioe_fp381_field);
}

void ioe_fp381_sub(ioe_limb *out, const ioe_limb *a, const ioe_limb *b)
{
	ioe_mod_sub(out, a, b, &ioe_fp381_field);
}

void ioe_fp381_add_wide(ioe_limb *out, const ioe_limb *a, const ioe_limb *b)
{
	ioe_limb *high = out + LIMBS;

	ioe_mp_add(out, a, b, 2 * LIMBS);
	ioe_mp_add_if(high, ioe_fp381_field.m,
		      ioe_mask(ioe_mp_sub(high, high, ioe_fp381_field.m, LIMBS)), LIMBS);
}

void ioe_fp381_sub_wide(ioe_limb *out, const ioe_limb *a, const ioe_limb *b)
{
	ioe_mp_add_if(out + LIMBS, ioe_fp381_field.m, ioe_mask(ioe_mp_sub(out, a, b, 2 * LIMBS)),
		      LIMBS);
}

void ioe_fp381_reduce(ioe_limb *out, const ioe_limb *wide)
{
	ioe_mod_reduce(out, wide, &ioe_fp381_field);
}

void ioe_add384(ioe_limb *out, const ioe_limb *a, const ioe_limb *b)
{
	ioe_mp_add(out, a, b, LIMBS);
}

void ioe_add768(ioe_limb *out, const ioe_limb *a, const ioe_limb *b)
{
	ioe_mp_add(out, a, b, 2 * LIMBS);
}

void ioe_sub768(ioe_limb *out, const ioe_limb *a, const ioe_limb *b)
{
	ioe_mp_sub(out, a, b, 2 * LIMBS);
}

void ioe_mul384(ioe_limb *wide, const ioe_limb *a, const ioe_limb *b)
{
	ioe_mp_mul(wide, a, b, LIMBS);
}
