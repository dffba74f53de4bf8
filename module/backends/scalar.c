/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/scalar.h"

#include <ioe/keys.h>

int ioe_scalar_decode(const struct ioe_modulus *order, struct ioe_scalar *out, const uint8_t *in)
{
	ioe_mp_from_bytes(out->limbs, IOE_SCALAR_LIMBS, in, ioe_scalar_size(order));
	return ioe_reveal(ioe_mp_is_less(out->limbs, order->m, order->limbs)) ? 0
									      : IOE_ERR_ENCODING;
}

int ioe_scalar_decode_key(const struct ioe_modulus *order, struct ioe_scalar *out,
			  const uint8_t *in)
{
	int err = ioe_scalar_decode(order, out, in);

	return ioe_reveal(ioe_mp_is_zero(out->limbs, order->limbs)) ? IOE_ERR_ENCODING : err;
}

void ioe_scalar_encode(const struct ioe_modulus *order, uint8_t *out, const struct ioe_scalar *a)
{
	ioe_mp_to_bytes(out, ioe_scalar_size(order), a->limbs);
}

void ioe_scalar_from_wide(const struct ioe_modulus *order, struct ioe_scalar *out,
			  const uint8_t *wide)
{
	ioe_limb value[2 * IOE_SCALAR_LIMBS];
	ioe_limb *low = value;
	ioe_limb *high = value + order->limbs;

	/* Montgomery products with R and R^2 reduce the halves and give the high one its weight. */
	ioe_mp_from_bytes(value, (size_t)2 * IOE_SCALAR_LIMBS, wide, 2 * ioe_scalar_size(order));
	ioe_mod_mul(low, low, order->r, order);
	ioe_mod_mul(high, high, order->r2, order);
	*out = (struct ioe_scalar){0};
	ioe_mod_add(out->limbs, low, high, order);
	out->limbs[0] |= ioe_mp_is_zero(out->limbs, order->limbs) & 1;
	ioe_wipe(value, sizeof(value));
}

void ioe_scalar_from_short(struct ioe_scalar *out, const uint8_t bytes[IOE_SHORT_SCALAR_SIZE])
{
	ioe_mp_from_bytes(out->limbs, IOE_SCALAR_LIMBS, bytes, IOE_SHORT_SCALAR_SIZE);
	ioe_mp_add(out->limbs, out->limbs, out->limbs, IOE_SCALAR_LIMBS);
	out->limbs[0] |= 1;
}

void ioe_scalar_add(const struct ioe_modulus *order, struct ioe_scalar *out,
		    const struct ioe_scalar *a, const struct ioe_scalar *b)
{
	ioe_mod_add(out->limbs, a->limbs, b->limbs, order);
}

void ioe_scalar_mul(const struct ioe_modulus *order, struct ioe_scalar *out,
		    const struct ioe_scalar *a, const struct ioe_scalar *b)
{
	ioe_mod_mul(out->limbs, a->limbs, b->limbs, order);
	ioe_mod_mul(out->limbs, out->limbs, order->r2, order);
}

void ioe_scalar_add_product(const struct ioe_modulus *order, struct ioe_scalar *out,
			    const struct ioe_scalar *a, const struct ioe_scalar *b,
			    const struct ioe_scalar *c)
{
	struct ioe_scalar product;

	ioe_scalar_mul(order, &product, b, c);
	ioe_scalar_add(order, out, a, &product);
	ioe_wipe(&product, sizeof(product));
}

void ioe_scalar_split(const struct ioe_modulus *order, struct ioe_scalar halves[2],
		      const struct ioe_scalar *k)
{
	const size_t low = order->limbs / 2U;

	halves[0] = halves[1] = (struct ioe_scalar){0};
	for (size_t i = 0; i < order->limbs; i++) {
		halves[i >= low].limbs[i >= low ? i - low : i] = k->limbs[i];
	}
}

void ioe_scalar_split_weight(const struct ioe_modulus *order, struct ioe_scalar *w)
{
	*w = (struct ioe_scalar){0};
	w->limbs[order->limbs / 2U] = 1;
}

void ioe_scalar_negate(const struct ioe_modulus *order, struct ioe_scalar *out,
		       const struct ioe_scalar *a)
{
	const ioe_limb nonzero = ~ioe_mp_is_zero(a->limbs, order->limbs);

	ioe_mp_sub(out->limbs, order->m, a->limbs, order->limbs);
	for (size_t i = 0; i < order->limbs; i++) {
		out->limbs[i] &= nonzero;
	}
}

void ioe_scalar_invert(const struct ioe_modulus *order, struct ioe_scalar *out,
		       const struct ioe_scalar *a)
{
	ioe_mod_invert(out->limbs, a->limbs, order);
}
