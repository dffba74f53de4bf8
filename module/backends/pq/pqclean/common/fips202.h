/* SPDX-License-Identifier: Apache-2.0 */

/* SHA-3 and SHAKE by the names that PQClean calls, on our sponge and with no heap. */

#ifndef IOE_BACKENDS_PQ_PQCLEAN_COMMON_FIPS202_H_
#define IOE_BACKENDS_PQ_PQCLEAN_COMMON_FIPS202_H_

#include "backends/symmetric/keccak.h"

#define SHAKE128_RATE IOE_SHAKE128_RATE
#define SHAKE256_RATE IOE_SHAKE256_RATE

typedef struct ioe_keccak shake128ctx, shake128incctx, shake256incctx;

#define sha3_256(out, in, len) ioe_keccak_hash(out, 32, in, len, IOE_SHA3_256_RATE, IOE_SHA3_SUFFIX)
#define sha3_512(out, in, len) ioe_keccak_hash(out, 64, in, len, IOE_SHA3_512_RATE, IOE_SHA3_SUFFIX)
#define shake256(out, out_len, in, len)                                                            \
	ioe_keccak_hash(out, out_len, in, len, SHAKE256_RATE, IOE_SHAKE_SUFFIX)

#define shake128_inc_init(sponge)              ioe_keccak_start(sponge, SHAKE128_RATE)
#define shake256_inc_init(sponge)              ioe_keccak_start(sponge, SHAKE256_RATE)
#define shake256_inc_absorb                    ioe_keccak_absorb
#define shake128_inc_finalize(sponge)          ioe_keccak_pad(sponge, IOE_SHAKE_SUFFIX)
#define shake256_inc_finalize(sponge)          ioe_keccak_pad(sponge, IOE_SHAKE_SUFFIX)
#define shake128_inc_squeeze(out, len, sponge) ioe_keccak_squeeze(sponge, out, len)
#define shake256_inc_squeeze(out, len, sponge) ioe_keccak_squeeze(sponge, out, len)

/* Every sponge is on the stack, which the wrappers clear. */
#define shake128_ctx_release(sponge)     ((void)(sponge))
#define shake128_inc_ctx_release(sponge) ((void)(sponge))
#define shake256_inc_ctx_release(sponge) ((void)(sponge))

/* Both algorithms use SHAKE128 only to expand a matrix from the seed in their public key. */
static inline void shake128_inc_absorb(shake128incctx *sponge, const uint8_t *in, size_t len)
{
	ioe_declassify(in, len);
	ioe_keccak_absorb(sponge, in, len);
}

static inline void shake128_absorb(shake128ctx *sponge, const uint8_t *in, size_t len)
{
	ioe_keccak_start(sponge, SHAKE128_RATE);
	shake128_inc_absorb(sponge, in, len);
	ioe_keccak_pad(sponge, IOE_SHAKE_SUFFIX);
}

static inline void shake128_squeezeblocks(uint8_t *out, size_t blocks, shake128ctx *sponge)
{
	ioe_keccak_squeeze(sponge, out, blocks * SHAKE128_RATE);
}

#endif /* IOE_BACKENDS_PQ_PQCLEAN_COMMON_FIPS202_H_ */
