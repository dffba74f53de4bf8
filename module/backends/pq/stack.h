/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The libraries leave secrets on the stack, and what they verify for a provider names the client.
 * Each wrapper clears them before it returns.
 */

#ifndef IOE_BACKENDS_PQ_STACK_H_
#define IOE_BACKENDS_PQ_STACK_H_

#include "arch/stack.h"

/* `depth` was measured with GCC at -O2 on Cortex-M4. Another compiler's frames may be larger. */
static inline int ioe_pq_clear(size_t depth, int result)
{
	return ioe_clear_stack(depth + 1024, result);
}

#endif /* IOE_BACKENDS_PQ_STACK_H_ */
