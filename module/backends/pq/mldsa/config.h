/* SPDX-License-Identifier: Apache-2.0 */

/*
 * How mldsa-native is built: in little RAM, with no generator, and on our sponge and kernels. The
 * price of the RAM is that each attempt at a signature expands the matrix again.
 */

#ifndef IOE_BACKENDS_PQ_MLDSA_CONFIG_H_
#define IOE_BACKENDS_PQ_MLDSA_CONFIG_H_

#include "backends/symmetric/keccak.h"

#define MLD_CONFIG_REDUCE_RAM
#define MLD_CONFIG_NO_RANDOMIZED_API
#define MLD_CONFIG_CORE_API_ONLY
/* Inlined frames would add up, and those in a wrapper would not be cleared. */
#define MLD_CONFIG_INTERNAL_API_QUALIFIER static __attribute__((noinline, unused))
#define MLD_CONFIG_EXTERNAL_API_QUALIFIER __attribute__((noinline))

#ifdef CONFIG_IOE_ARITH_CORTEX_M
#define MLD_CONFIG_USE_NATIVE_BACKEND_ARITH
#define MLD_CONFIG_ARITH_BACKEND_FILE "backends/pq/mldsa/cortex_m.h"
#endif

#define MLD_CONFIG_SERIAL_FIPS202_ONLY
#define MLD_CONFIG_FIPS202_CUSTOM_HEADER "backends/symmetric/keccak.h"

#define SHAKE128_RATE IOE_SHAKE128_RATE
#define SHAKE256_RATE IOE_SHAKE256_RATE

typedef struct ioe_keccak mld_shake128ctx, mld_shake256ctx;

#define mld_shake128_init(sponge)              ioe_keccak_start(sponge, SHAKE128_RATE)
#define mld_shake256_init(sponge)              ioe_keccak_start(sponge, SHAKE256_RATE)
#define mld_shake128_absorb                    ioe_keccak_absorb
#define mld_shake256_absorb                    ioe_keccak_absorb
#define mld_shake128_finalize(sponge)          ioe_keccak_pad(sponge, IOE_SHAKE_SUFFIX)
#define mld_shake256_finalize(sponge)          ioe_keccak_pad(sponge, IOE_SHAKE_SUFFIX)
#define mld_shake128_squeeze(out, len, sponge) ioe_keccak_squeeze(sponge, out, len)
#define mld_shake256_squeeze(out, len, sponge) ioe_keccak_squeeze(sponge, out, len)
/* Every sponge is on the stack, which the wrappers clear. */
#define mld_shake128_release(sponge)           ((void)(sponge))
#define mld_shake256_release(sponge)           ((void)(sponge))
#define mld_shake256(out, out_len, in, len)                                                        \
	ioe_keccak_hash(out, out_len, in, len, SHAKE256_RATE, IOE_SHAKE_SUFFIX)

#endif /* IOE_BACKENDS_PQ_MLDSA_CONFIG_H_ */
