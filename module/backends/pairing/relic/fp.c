/* SPDX-License-Identifier: Apache-2.0 */

#include <string.h>

#include <ioe/keys.h>

#include "backends/pairing/relic/field.h"

#define ROOT_WINDOW 4U

void ioe_fp_negate(ioe_fp out, const ioe_fp a)
{
	static const ioe_fp zero;

	ioe_fp_sub(out, zero, a);
}

void ioe_fp_halve(ioe_fp out, const ioe_fp a)
{
	memmove(out, a, sizeof(ioe_fp));
	ioe_mp_add_if(out, ioe_fp381_field.m, ioe_mask(out[0] & 1), IOE_FP381_LIMBS);
	ioe_mp_halve(out, IOE_FP381_LIMBS);
}

void ioe_fp_mul(ioe_fp out, const ioe_fp a, const ioe_fp b)
{
	ioe_limb wide[2 * IOE_FP381_LIMBS];

	ioe_mul384(wide, a, b);
	ioe_fp381_reduce(out, wide);
}

void ioe_fp_square(ioe_fp out, const ioe_fp a)
{
	ioe_fp_mul(out, a, a);
}

void ioe_fp_invert(ioe_fp out, const ioe_fp a)
{
	/* Inverting aR gives 1/(aR), two factors of R short. */
	ioe_mod_invert(out, a, &ioe_fp381_field);
	ioe_fp_mul(out, out, ioe_fp381_field.r2);
	ioe_fp_mul(out, out, ioe_fp381_field.r2);
}

ioe_limb ioe_fp_root(ioe_fp out, const ioe_fp a)
{
	ioe_fp powers[1U << ROOT_WINDOW];
	ioe_fp root;

	memcpy(powers[0], ioe_fp381_field.r, sizeof(ioe_fp));
	for (size_t i = 1; i < 1U << ROOT_WINDOW; i++) {
		ioe_fp_mul(powers[i], powers[i - 1], a);
	}

	/* The exponent is a public constant, so it may index. */
	memcpy(root, powers[0], sizeof(root));
	for (unsigned int bit = 380; bit > 0;) {
		bit -= ROOT_WINDOW;

		ioe_limb digit = ioe_fp_root_exponent[bit / IOE_LIMB_BITS] >> (bit % IOE_LIMB_BITS);

		for (unsigned int i = 0; i < ROOT_WINDOW; i++) {
			ioe_fp_square(root, root);
		}
		ioe_fp_mul(root, root, powers[digit % (1U << ROOT_WINDOW)]);
	}

	memcpy(out, root, sizeof(root));
	ioe_fp_square(root, root);
	ioe_fp_sub(root, root, powers[1]);
	ioe_wipe(powers, sizeof(powers));
	return ioe_mp_is_zero(root, IOE_FP381_LIMBS);
}

static void to_plain(ioe_fp out, const ioe_fp a)
{
	static const ioe_fp plain_one = {1};

	ioe_fp_mul(out, a, plain_one);
}

ioe_limb ioe_fp_is_larger_root(const ioe_fp a)
{
	ioe_fp plain;

	to_plain(plain, a);

	ioe_limb larger = ioe_mp_is_less(ioe_fp_half_p, plain, IOE_FP381_LIMBS);

	ioe_wipe(plain, sizeof(plain));
	return larger;
}

ioe_limb ioe_fp_is_odd(const ioe_fp a)
{
	ioe_fp plain;

	to_plain(plain, a);
	return ioe_mask(plain[0] & 1);
}

ioe_limb ioe_fp_from_bytes(ioe_fp out, const uint8_t *in)
{
	ioe_mp_from_bytes(out, IOE_FP381_LIMBS, in, IOE_FP_SIZE);

	ioe_limb in_range = ioe_mp_is_less(out, ioe_fp381_field.m, IOE_FP381_LIMBS);

	ioe_fp_mul(out, out, ioe_fp381_field.r2);
	return in_range;
}

void ioe_fp_to_bytes(uint8_t *out, const ioe_fp a)
{
	ioe_fp plain;

	to_plain(plain, a);
	ioe_mp_to_bytes(out, IOE_FP_SIZE, plain);
	ioe_wipe(plain, sizeof(plain));
}
