/* SPDX-License-Identifier: Apache-2.0 */

/* What the files of the native P-256 backend share. Elements are in Montgomery form. */

#ifndef IOE_BACKENDS_CURVE_NATIVE_P256_H_
#define IOE_BACKENDS_CURVE_NATIVE_P256_H_

#include "arch/kernels.h"
#include "backends/curve/curve.h"
#include "backends/recode.h"

#define P256_SIZE 32

/* 13 KB of table buys 52 additions and 3 doublings per multiplication of G. */
#define P256_COMB_BLOCKS     13U
#define P256_COMB_SPACING    4U
#define P256_COMB_BLOCK_BITS (IOE_COMB_TEETH * P256_COMB_SPACING)
#define P256_COMB_BITS       (P256_COMB_BLOCKS * P256_COMB_BLOCK_BITS)

typedef ioe_limb p256_element[IOE_P256_LIMBS];

struct p256_affine {
	p256_element x, y;
};

/* Homogeneous or Jacobian, as each file says. z is 0 at infinity. */
struct p256_projective {
	p256_element x, y, z;
};

extern const p256_element ioe_p256_b;
extern const struct p256_affine ioe_p256_comb[P256_COMB_BLOCKS * IOE_LOOKUP_ENTRIES];

void ioe_p256_from_bytes(p256_element out, const uint8_t *in);
void ioe_p256_to_bytes(uint8_t *out, const p256_element a);
void ioe_p256_negate(p256_element out, const p256_element a);
void ioe_p256_invert(p256_element out, const p256_element a);
/* A square root of a, if it has one. */
void ioe_p256_root(p256_element out, const p256_element a);

int ioe_p256_mul_base(struct ioe_point *out, const struct ioe_scalar *k);
int ioe_p256_sum_public(struct ioe_point *out, const struct ioe_scalar *k,
			const struct ioe_term *terms, size_t count);

#endif /* IOE_BACKENDS_CURVE_NATIVE_P256_H_ */
