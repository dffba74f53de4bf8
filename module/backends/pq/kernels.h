/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The Cortex-M's assembly under ML-DSA and ML-KEM, from tools/generate/cortex_m_lattice.py. Each
 * polynomial has 256 coefficients. The orders and bounds are those of the libraries' native/api.h.
 */

#ifndef IOE_BACKENDS_PQ_KERNELS_H_
#define IOE_BACKENDS_PQ_KERNELS_H_

#include <stdint.h>

/* The inverse also multiplies by 2^32, by which the product divides. */
void ioe_mldsa_ntt(int32_t *a);
void ioe_mldsa_inverse_ntt(int32_t *a);
void ioe_mldsa_multiply(int32_t *a, const int32_t *b);
/*
 * Keeps those of `len` / 3 numbers of 23 bits that are below q, until it has `wanted`, and returns
 * how many it has. `len` is a multiple of 12. The time follows the bytes, which must be public.
 */
unsigned int ioe_mldsa_sample(int32_t *out, unsigned int wanted, const uint8_t *bytes,
			      unsigned int len);

/* The inverse also multiplies by 2^16. */
void ioe_mlkem_ntt(int16_t *a);
void ioe_mlkem_inverse_ntt(int16_t *a);

#endif /* IOE_BACKENDS_PQ_KERNELS_H_ */
