/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Multi-precision arithmetic for any length. Limbs are least significant first.
 * Time depends on lengths only, and an output may be one of the inputs.
 */

#ifndef IOE_ARCH_MP_H_
#define IOE_ARCH_MP_H_

#include "arch/limb.h"

/* Binds only those that need scratch space: ioe_mod_invert() and ioe_mod_mul(). */
#define IOE_MP_MAX_BITS 384

/* An odd modulus m. Its Montgomery radix R is 2^(limbs * IOE_LIMB_BITS). */
struct ioe_modulus {
	const ioe_limb *m;
	/* R mod m and R^2 mod m */
	const ioe_limb *r;
	const ioe_limb *r2;
	/* -1/m mod 2^IOE_LIMB_BITS */
	ioe_limb minus_inverse;
	uint16_t bits;
	uint16_t limbs;
};

/* These two return the carry or borrow, 0 or 1. */
ioe_limb ioe_mp_add(ioe_limb *out, const ioe_limb *a, const ioe_limb *b, size_t limbs);
ioe_limb ioe_mp_sub(ioe_limb *out, const ioe_limb *a, const ioe_limb *b, size_t limbs);

/* out += a & mask; returns the carry. */
ioe_limb ioe_mp_add_if(ioe_limb *out, const ioe_limb *a, ioe_limb mask, size_t limbs);
void ioe_mp_copy_if(ioe_limb *out, const ioe_limb *a, ioe_limb mask, size_t limbs);
void ioe_mp_halve(ioe_limb *a, size_t limbs);

/* Comparisons return a mask. */
ioe_limb ioe_mp_is_zero(const ioe_limb *a, size_t limbs);
ioe_limb ioe_mp_is_less(const ioe_limb *a, const ioe_limb *b, size_t limbs);
ioe_limb ioe_bytes_equal(const uint8_t *a, const uint8_t *b, size_t len);

/* Big-endian bytes; len must not exceed the size of the limbs. */
void ioe_mp_from_bytes(ioe_limb *out, size_t limbs, const uint8_t *bytes, size_t len);
void ioe_mp_to_bytes(uint8_t *bytes, size_t len, const ioe_limb *a);

/* out has twice the limbs and must not overlap an input. */
void ioe_mp_mul(ioe_limb *out, const ioe_limb *a, const ioe_limb *b, size_t limbs);

/* Inputs and outputs are below m. */
void ioe_mod_add(ioe_limb *out, const ioe_limb *a, const ioe_limb *b,
		 const struct ioe_modulus *mod);
void ioe_mod_sub(ioe_limb *out, const ioe_limb *a, const ioe_limb *b,
		 const struct ioe_modulus *mod);
void ioe_mod_halve(ioe_limb *out, const ioe_limb *a, const struct ioe_modulus *mod);
/* 1/a mod m for a prime m, and 0 for 0. Neither side is in Montgomery form. */
void ioe_mod_invert(ioe_limb *out, const ioe_limb *a, const struct ioe_modulus *mod);

/*
 * wide/R mod m, for wide < mR of twice the limbs, which it overwrites. The lowest `full_limbs`
 * limbs of m must be all ones.
 */
void ioe_mod_reduce_in_place(ioe_limb *out, ioe_limb *wide, const struct ioe_modulus *mod,
			     size_t full_limbs);
/* ab/R mod m, for any a and b < m. */
void ioe_mod_mul(ioe_limb *out, const ioe_limb *a, const ioe_limb *b,
		 const struct ioe_modulus *mod);

#endif /* IOE_ARCH_MP_H_ */
