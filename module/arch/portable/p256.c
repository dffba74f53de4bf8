/* SPDX-License-Identifier: Apache-2.0 */

#include "arch/kernels.h"

void ioe_p256_add(ioe_limb *out, const ioe_limb *a, const ioe_limb *b)
{
	ioe_mod_add(out, a, b, &ioe_p256_field);
}

void ioe_p256_sub(ioe_limb *out, const ioe_limb *a, const ioe_limb *b)
{
	ioe_mod_sub(out, a, b, &ioe_p256_field);
}

void ioe_p256_mul(ioe_limb *out, const ioe_limb *a, const ioe_limb *b)
{
	ioe_mod_mul(out, a, b, &ioe_p256_field);
}
