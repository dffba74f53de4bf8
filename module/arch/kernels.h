/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The hot loops. arch/portable has them in C and arch/cortex_m in assembly; both give the same
 * limbs in constant time. An output may be an input unless noted.
 */

#ifndef IOE_ARCH_KERNELS_H_
#define IOE_ARCH_KERNELS_H_

#include "arch/mp.h"

#define IOE_LOOKUP_ENTRIES 16
#define IOE_LOOKUP_LIMBS   IOE_LIMBS(256)

/* Copies IOE_LOOKUP_LIMBS limbs from table + index * stride, reading every entry. */
void ioe_lookup(ioe_limb *out, const ioe_limb *table, size_t stride, ioe_limb index);

/* The P-256 field. Values are below p; mul is Montgomery's, with R = 2^256. */
#define IOE_P256_LIMBS IOE_LIMBS(256)

extern const struct ioe_modulus ioe_p256_field;

void ioe_p256_add(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
void ioe_p256_sub(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
void ioe_p256_mul(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);

/* The BLS12-381 base field, with R = 2^384. Wide values have twice the limbs. */
#define IOE_FP381_LIMBS IOE_LIMBS(384)

extern const struct ioe_modulus ioe_fp381_field;

/* Modulo p, on values below p. */
void ioe_fp381_add(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
void ioe_fp381_sub(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
/* Modulo pR, on wide values below pR. */
void ioe_fp381_add_wide(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
void ioe_fp381_sub_wide(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
/* Wide, below pR, to wide/R mod p. */
void ioe_fp381_reduce(ioe_limb *out, const ioe_limb *wide);

/* Without reduction, on any values, dropping the carry. A product must not overlap an input. */
void ioe_add384(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
void ioe_add768(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
void ioe_sub768(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
void ioe_mul384(ioe_limb *wide, const ioe_limb *a, const ioe_limb *b);

#endif /* IOE_ARCH_KERNELS_H_ */
