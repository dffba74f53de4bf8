/* SPDX-License-Identifier: Apache-2.0 */

/* SHAKE256 by the names that PQClean's Falcon calls, on our sponge and with no heap. */

#ifndef IOE_BACKENDS_PQ_PQCLEAN_COMMON_FIPS202_H_
#define IOE_BACKENDS_PQ_PQCLEAN_COMMON_FIPS202_H_

#include "backends/symmetric/keccak.h"

typedef struct ioe_keccak shake256incctx;

#define shake256_inc_init(sponge)              ioe_keccak_start(sponge, IOE_SHAKE256_RATE)
#define shake256_inc_absorb                    ioe_keccak_absorb
#define shake256_inc_finalize(sponge)          ioe_keccak_pad(sponge, IOE_SHAKE_SUFFIX)
#define shake256_inc_squeeze(out, len, sponge) ioe_keccak_squeeze(sponge, out, len)
/* Every sponge is on the stack, which the wrappers clear. */
#define shake256_inc_ctx_release(sponge)       ((void)(sponge))

#endif /* IOE_BACKENDS_PQ_PQCLEAN_COMMON_FIPS202_H_ */
