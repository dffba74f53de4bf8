/* SPDX-License-Identifier: Apache-2.0 */

/* Our kernels, as a native backend of mldsa-native. */

#ifndef IOE_BACKENDS_PQ_MLDSA_CORTEX_M_H_
#define IOE_BACKENDS_PQ_MLDSA_CORTEX_M_H_

#define MLD_USE_NATIVE_NTT
#define MLD_USE_NATIVE_INTT
#define MLD_USE_NATIVE_POINTWISE_MONTGOMERY
#define MLD_USE_NATIVE_REJ_UNIFORM

#include <native/api.h>

#include "backends/pq/kernels.h"

static inline int mld_ntt_native(int32_t p[MLDSA_N])
{
	ioe_mldsa_ntt(p);
	return MLD_NATIVE_FUNC_SUCCESS;
}

static inline int mld_intt_native(int32_t p[MLDSA_N])
{
	ioe_mldsa_inverse_ntt(p);
	return MLD_NATIVE_FUNC_SUCCESS;
}

static inline int mld_poly_pointwise_montgomery_native(int32_t a[MLDSA_N], const int32_t b[MLDSA_N])
{
	ioe_mldsa_multiply(a, b);
	return MLD_NATIVE_FUNC_SUCCESS;
}

/* The library passes whole blocks of SHAKE128. */
static inline int mld_rej_uniform_native(int32_t *r, unsigned int len, const uint8_t *buf,
					 unsigned int buflen)
{
	return (int)ioe_mldsa_sample(r, len, buf, buflen);
}

#endif /* IOE_BACKENDS_PQ_MLDSA_CORTEX_M_H_ */
