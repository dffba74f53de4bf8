/* SPDX-License-Identifier: Apache-2.0 */

/* How mlkem-native is built: with no generator, and on our sponge and kernels. */

#ifndef IOE_BACKENDS_PQ_MLKEM_CONFIG_H_
#define IOE_BACKENDS_PQ_MLKEM_CONFIG_H_

#include "backends/symmetric/keccak.h"

#define MLK_CONFIG_NO_RANDOMIZED_API
/* Inlined frames would add up, and those in a wrapper would not be cleared. */
#define MLK_CONFIG_INTERNAL_API_QUALIFIER static __attribute__((noinline, unused))
#define MLK_CONFIG_EXTERNAL_API_QUALIFIER __attribute__((noinline))

#ifdef CONFIG_IOE_ARITH_CORTEX_M
#define MLK_CONFIG_USE_NATIVE_BACKEND_ARITH
#define MLK_CONFIG_ARITH_BACKEND_FILE "backends/pq/mlkem/cortex_m.h"
#endif

#define MLK_CONFIG_SERIAL_FIPS202_ONLY
#define MLK_CONFIG_FIPS202_CUSTOM_HEADER "backends/symmetric/keccak.h"

#define SHAKE128_RATE IOE_SHAKE128_RATE

typedef struct ioe_keccak mlk_shake128ctx;

#define mlk_shake128_init(sponge) ioe_keccak_start(sponge, SHAKE128_RATE)
#define mlk_shake128_absorb_once(sponge, in, len)                                                  \
	(ioe_keccak_absorb(sponge, in, len), ioe_keccak_pad(sponge, IOE_SHAKE_SUFFIX))
#define mlk_shake128_squeezeblocks(out, blocks, sponge)                                            \
	ioe_keccak_squeeze(sponge, out, (blocks)*SHAKE128_RATE)
/* It expands only the public matrix. */
#define mlk_shake128_release(sponge) ((void)(sponge))

#define mlk_shake256(out, out_len, in, len)                                                        \
	ioe_keccak_hash(out, out_len, in, len, IOE_SHAKE256_RATE, IOE_SHAKE_SUFFIX)
#define mlk_sha3_256(out, in, len)                                                                 \
	ioe_keccak_hash(out, 32, in, len, IOE_SHA3_256_RATE, IOE_SHA3_SUFFIX)
#define mlk_sha3_512(out, in, len)                                                                 \
	ioe_keccak_hash(out, 64, in, len, IOE_SHA3_512_RATE, IOE_SHA3_SUFFIX)

#endif /* IOE_BACKENDS_PQ_MLKEM_CONFIG_H_ */
