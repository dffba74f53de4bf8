/* SPDX-License-Identifier: Apache-2.0 */

/* Field operations built on the kernels. All take constant time. */

#include <string.h>

#include "backends/curve/native/p256.h"

void ioe_p256_from_bytes(p256_element out, const uint8_t *in)
{
	ioe_mp_from_bytes(out, IOE_P256_LIMBS, in, P256_SIZE);
	ioe_p256_mul(out, out, ioe_p256_field.r2);
}

void ioe_p256_to_bytes(uint8_t *out, const p256_element a)
{
	p256_element plain = {1};

	ioe_p256_mul(plain, plain, a);
	ioe_mp_to_bytes(out, P256_SIZE, plain);
}

void ioe_p256_negate(p256_element out, const p256_element a)
{
	static const p256_element zero;

	ioe_p256_sub(out, zero, a);
}

void ioe_p256_invert(p256_element out, const p256_element a)
{
	/* Inverting aR gives 1/(aR), two factors of R short. */
	ioe_mod_invert(out, a, &ioe_p256_field);
	ioe_p256_mul(out, out, ioe_p256_field.r2);
	ioe_p256_mul(out, out, ioe_p256_field.r2);
}

static void square_repeatedly(p256_element a, unsigned int times)
{
	while (times-- > 0) {
		ioe_p256_mul(a, a, a);
	}
}

void ioe_p256_root(p256_element out, const p256_element a)
{
	p256_element power;
	p256_element shifted;

	/* (p + 1)/4 = (((2^32 - 1) * 2^32 + 1) * 2^96 + 1) * 2^94 */
	memcpy(power, a, sizeof(power));
	for (unsigned int ones = 1; ones < 32; ones *= 2) {
		memcpy(shifted, power, sizeof(shifted));
		square_repeatedly(shifted, ones);
		ioe_p256_mul(power, power, shifted);
	}
	square_repeatedly(power, 32);
	ioe_p256_mul(power, power, a);
	square_repeatedly(power, 96);
	ioe_p256_mul(out, power, a);
	square_repeatedly(out, 94);
}
