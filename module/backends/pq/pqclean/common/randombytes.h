/* SPDX-License-Identifier: Apache-2.0 */

/*
 * PQClean draws from a global generator. Here each draw instead reads bytes that our wrapper left
 * behind an argument of the function that draws, so there is no state. A draw is known by the name
 * of its destination; any other does not compile.
 */

#ifndef IOE_BACKENDS_PQ_PQCLEAN_COMMON_RANDOMBYTES_H_
#define IOE_BACKENDS_PQ_PQCLEAN_COMMON_RANDOMBYTES_H_

#include <string.h>

#define randombytes(out, len) IOE_DRAW_##out(out, len)

#if defined(IOE_PQCLEAN_FALCON)

#include "backends/pq/pqclean/falcon512.h"

/* The secret key is the start of a larger structure. */
#define IOE_DRAW_seed(out, len)  memcpy(out, sk + offsetof(struct ioe_falcon512_input, seed), len)
#define IOE_DRAW_nonce(out, len) memcpy(out, sk + offsetof(struct ioe_falcon512_input, nonce), len)

#elif defined(IOE_PQCLEAN_SPHINCS)

/* Signing finds them at the start of its output. Key generation has a seeded entry point. */
#define IOE_DRAW_optrand(out, len) memcpy(out, sig, len)
#define IOE_DRAW_seed(out, len)    __builtin_trap()

#endif

#endif /* IOE_BACKENDS_PQ_PQCLEAN_COMMON_RANDOMBYTES_H_ */
