/* SPDX-License-Identifier: Apache-2.0 */

/* The part of arch/mp.h's modular arithmetic that scalars need, with the least stack. */

#include <ioe/keys.h>

#include "arch/avr/kernels.h"

/* For a value below 2m, whose top bit is `carry`. */
static void reduce_once(ioe_limb *out, const ioe_limb *value, ioe_limb carry,
			const struct ioe_modulus *mod)
{
	const ioe_limb borrow = ioe_mp_sub(out, value, mod->m, mod->limbs);

	ioe_mp_add_if(out, mod->m, ioe_mask(borrow & ~carry), mod->limbs);
}

void ioe_mod_add(ioe_limb *out, const ioe_limb *a, const ioe_limb *b, const struct ioe_modulus *mod)
{
	reduce_once(out, out, ioe_mp_add(out, a, b, mod->limbs), mod);
}

void ioe_mod_sub(ioe_limb *out, const ioe_limb *a, const ioe_limb *b, const struct ioe_modulus *mod)
{
	ioe_mp_add_if(out, mod->m, ioe_mask(ioe_mp_sub(out, a, b, mod->limbs)), mod->limbs);
}

void ioe_mod_mul(ioe_limb *out, const ioe_limb *a, const ioe_limb *b, const struct ioe_modulus *mod)
{
	const size_t limbs = mod->limbs;
	ioe_limb wide[2 * IOE_CLS_SCALAR_MAX_SIZE] = {0};
	uint16_t top = 0;

	for (ioe_limb *sum = wide; sum < wide + limbs; sum++) {
		top += ioe_mp_add_multiple(sum, b, *a++, limbs);
		top += ioe_mp_add_multiple(
			sum, mod->m, (ioe_limb)(*sum * (unsigned int)mod->minus_inverse), limbs);
		sum[limbs] = (ioe_limb)top;
		top >>= IOE_LIMB_BITS;
	}
	reduce_once(out, wide + limbs, (ioe_limb)top, mod);
	ioe_wipe(wide, sizeof(wide));
}
