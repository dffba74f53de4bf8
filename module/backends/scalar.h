/* SPDX-License-Identifier: Apache-2.0 */

/* Integers modulo a group's order, in constant time. An output may be an input. */

#ifndef IOE_BACKENDS_SCALAR_H_
#define IOE_BACKENDS_SCALAR_H_

#include <ioe/keys.h>

#include "arch/mp.h"

#ifdef __AVR__
#define IOE_SCALAR_MAX_SIZE IOE_CLS_SCALAR_MAX_SIZE
#elif defined(CONFIG_IOE_CLS_P384)
#define IOE_SCALAR_MAX_SIZE 48
#else
#define IOE_SCALAR_MAX_SIZE 32
#endif
#define IOE_SCALAR_LIMBS IOE_LIMBS(8 * IOE_SCALAR_MAX_SIZE)

/* Always below the order, and not in Montgomery form. Arithmetic sets the order's limbs only. */
struct ioe_scalar {
	ioe_limb limbs[IOE_SCALAR_LIMBS];
};

static inline size_t ioe_scalar_size(const struct ioe_modulus *order)
{
	return (order->bits + 7U) / 8;
}

/* Both reveal only whether the value is in range. A secret key must also be nonzero. */
int ioe_scalar_decode(const struct ioe_modulus *order, struct ioe_scalar *out, const uint8_t *in);
int ioe_scalar_decode_key(const struct ioe_modulus *order, struct ioe_scalar *out,
			  const uint8_t *in);
void ioe_scalar_encode(const struct ioe_modulus *order, uint8_t *out, const struct ioe_scalar *a);

/* Reduces twice the scalar size of uniform bytes, and turns 0 into 1. */
void ioe_scalar_from_wide(const struct ioe_modulus *order, struct ioe_scalar *out,
			  const uint8_t *wide);

/* 2v + 1 for 16 uniform bytes v: a factor with 128 bits of entropy that is cheap to apply. */
#define IOE_SHORT_SCALAR_SIZE 16
void ioe_scalar_from_short(struct ioe_scalar *out, const uint8_t bytes[IOE_SHORT_SCALAR_SIZE]);

void ioe_scalar_add(const struct ioe_modulus *order, struct ioe_scalar *out,
		    const struct ioe_scalar *a, const struct ioe_scalar *b);
void ioe_scalar_mul(const struct ioe_modulus *order, struct ioe_scalar *out,
		    const struct ioe_scalar *a, const struct ioe_scalar *b);
/* out = a + bc, the response of every proof of knowledge here. */
void ioe_scalar_add_product(const struct ioe_modulus *order, struct ioe_scalar *out,
			    const struct ioe_scalar *a, const struct ioe_scalar *b,
			    const struct ioe_scalar *c);
/* k = halves[0] + halves[1] * w, where w is about the root of the order. */
void ioe_scalar_split(const struct ioe_modulus *order, struct ioe_scalar halves[2],
		      const struct ioe_scalar *k);
void ioe_scalar_split_weight(const struct ioe_modulus *order, struct ioe_scalar *w);
void ioe_scalar_negate(const struct ioe_modulus *order, struct ioe_scalar *out,
		       const struct ioe_scalar *a);
void ioe_scalar_invert(const struct ioe_modulus *order, struct ioe_scalar *out,
		       const struct ioe_scalar *a);

#endif /* IOE_BACKENDS_SCALAR_H_ */
