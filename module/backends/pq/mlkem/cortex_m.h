/* SPDX-License-Identifier: Apache-2.0 */

/* Our kernels, as a native backend of mlkem-native. */

#ifndef IOE_BACKENDS_PQ_MLKEM_CORTEX_M_H_
#define IOE_BACKENDS_PQ_MLKEM_CORTEX_M_H_

#define MLK_USE_NATIVE_NTT
#define MLK_USE_NATIVE_INTT

#include <native/api.h>

#include "backends/pq/kernels.h"

static inline int mlk_ntt_native(int16_t p[MLKEM_N])
{
	ioe_mlkem_ntt(p);
	return MLK_NATIVE_FUNC_SUCCESS;
}

static inline int mlk_intt_native(int16_t p[MLKEM_N])
{
	ioe_mlkem_inverse_ntt(p);
	return MLK_NATIVE_FUNC_SUCCESS;
}

#endif /* IOE_BACKENDS_PQ_MLKEM_CORTEX_M_H_ */
