/* SPDX-License-Identifier: Apache-2.0 */

/* The machine word of all multi-precision numbers, and masks for branch-free code. */

#ifndef IOE_ARCH_LIMB_H_
#define IOE_ARCH_LIMB_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef IOE_CHECK_SECRETS
#include <valgrind/memcheck.h>
#endif

/* IOE_WORD() spells 64 bits of a constant, so one table serves both limb sizes. */
#if IOE_LIMB_BITS == 64
typedef uint64_t ioe_limb;
typedef unsigned __int128 ioe_double_limb;
#define IOE_WORD(value) (value)
#elif IOE_LIMB_BITS == 32
typedef uint32_t ioe_limb;
typedef uint64_t ioe_double_limb;
#define IOE_WORD(value) (uint32_t)(value), (uint32_t)((uint64_t)(value) >> 32)
#elif IOE_LIMB_BITS == 8 && defined(__AVR__)
typedef uint8_t ioe_limb;
#else
#error "IOE_LIMB_BITS must be 32 or 64, or 8 on an AVR"
#endif

#define IOE_LIMBS(bits) (((bits) + IOE_LIMB_BITS - 1) / IOE_LIMB_BITS)

/* The Cortex-M3's long multiplies end early on small operands, and the M0 and M23 have none. */
#if defined(__ARM_ARCH_7M__) || defined(__ARM_ARCH_6M__) || defined(__ARM_ARCH_8M_BASE__)
#define IOE_SHORT_MULTIPLY
#endif

/* a * b + c + d, which cannot overflow. No other code multiplies secrets into 64 bits. */
static inline uint64_t ioe_multiply32(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
#ifdef IOE_SHORT_MULTIPLY
	const uint32_t low = (a & 0xffff) * (b & 0xffff) + (c & 0xffff) + (d & 0xffff);
	const uint32_t first = (a >> 16) * (b & 0xffff) + (c >> 16) + (low >> 16);
	const uint32_t second = (a & 0xffff) * (b >> 16) + (d >> 16) + (first & 0xffff);
	const uint32_t high = (a >> 16) * (b >> 16) + (first >> 16) + (second >> 16);

	return (uint64_t)high << 32 | (second << 16 | (low & 0xffff));
#else
	return (uint64_t)a * b + c + d;
#endif
}

/* The same for limbs. */
#if IOE_LIMB_BITS == 64
#define ioe_multiply_limbs(a, b, c, d) ((ioe_double_limb)(a) * (b) + (c) + (d))
#else
#define ioe_multiply_limbs ioe_multiply32
#endif

/* All ones if bit is 1, else 0. The barrier keeps the compiler from making a branch of it. */
static inline ioe_limb ioe_mask(ioe_limb bit)
{
	ioe_limb mask = 0 - bit;

	__asm__("" : "+r"(mask));
	return mask;
}

/* The same in 32 bits, whatever the size of a limb. */
static inline uint32_t ioe_mask32(uint32_t bit)
{
	uint32_t mask = 0 - bit;

	__asm__("" : "+r"(mask));
	return mask;
}

static inline ioe_limb ioe_mask_if_zero(ioe_limb value)
{
	return ioe_mask((ioe_limb)(~value & (value - 1)) >> (IOE_LIMB_BITS - 1));
}

/* Marks a value that came from secrets as public, for the constant-time tests. */
#ifdef IOE_OWN_DECLASSIFY
void ioe_declassify(const void *value, size_t len);
#else
static inline void ioe_declassify(const void *value, size_t len)
{
#ifdef IOE_CHECK_SECRETS
	VALGRIND_MAKE_MEM_DEFINED(value, len);
#else
	(void)value;
	(void)len;
#endif
}
#endif

/* Whether a mask is set, for outcomes that the caller is about to reveal anyway. */
static inline bool ioe_reveal(ioe_limb mask)
{
	ioe_declassify(&mask, sizeof(mask));
	return mask != 0;
}

#endif /* IOE_ARCH_LIMB_H_ */
