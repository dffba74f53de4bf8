/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A public call that handles a secret does its work in an IOE_SECRET_FRAME function, and then
 * clears the stack to one of these depths. They are those of a Cortex-M with GCC at -O2, and lie
 * within the sizes that the public headers state. tests/support/residue.c finds one too small.
 * Those of cls leave no margin only where the deepest frames hold public points.
 */

#ifndef IOE_SCHEMES_DEPTHS_H_
#define IOE_SCHEMES_DEPTHS_H_

#include <ioe/cls.h>
#include <ioe/gsc.h>
#include <ioe/hedge.h>

#include "arch/stack.h"

#if defined(CONFIG_IOE_CURVE_MBEDTLS) || defined(CONFIG_IOE_SYMMETRIC_PSA)
#define CLS_DEPTH (IOE_CLS_STACK_SIZE - 512)
#elif defined(CONFIG_IOE_CLS_P384)
#define CLS_DEPTH 2752
#elif defined(CONFIG_IOE_SHA3) || !defined(CONFIG_IOE_ARITH_CORTEX_M)
#define CLS_DEPTH 2304
#else
#define CLS_DEPTH 1952
#endif
#define PARCEL_DEPTH        (CLS_DEPTH + 192)
#define CLS_HANDSHAKE_DEPTH (CLS_DEPTH + 1024)
#define SESSION_DEPTH       1280
#define HEDGE_DEPTH         (IOE_HEDGE_STACK_SIZE - 256)
/* For calls that multiply in G1, that multiply in G2, and that compute a pairing. */
#if defined(__ARM_ARCH_6M__) || defined(__ARM_ARCH_8M_BASE__)
#define G1_DEPTH 4288
#else
#define G1_DEPTH 3904
#endif
#define GSC_SEND_DEPTH                                                                             \
	(IOE_GSC_SEND_STACK_SIZE < G1_DEPTH ? IOE_GSC_SEND_STACK_SIZE - 192 : G1_DEPTH)
#define G2_DEPTH      5632
#define PAIRING_DEPTH 14336
/* Our own frames. The wrappers in backends/pq clear those below. */
#define PQID_DEPTH    6656

#endif /* IOE_SCHEMES_DEPTHS_H_ */
