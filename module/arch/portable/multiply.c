/* SPDX-License-Identifier: Apache-2.0 */

/* Long multiplication for backends/pq, on cores that have none that takes constant time. */

#include "arch/limb.h"

#if defined(__riscv) && !defined(__riscv_mul) && !defined(__riscv_zmmul)
#error "Multiplication is not constant-time on a RISC-V core without the M or Zmmul extension"
#elif defined(IOE_SHORT_MULTIPLY)

/* Replaces the compiler's routine, which branches on a carry. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the ABI's name. */
__attribute__((used)) uint64_t __aeabi_lmul(uint64_t a, uint64_t b)
{
	const uint32_t beyond =
		(uint32_t)a * (uint32_t)(b >> 32) + (uint32_t)(a >> 32) * (uint32_t)b;

	return ioe_multiply32((uint32_t)a, (uint32_t)b, 0, 0) + ((uint64_t)beyond << 32);
}

#endif
