/* SPDX-License-Identifier: Apache-2.0 */

/* Clears what a call left on the stack: the arithmetic's temporaries, and spilled registers. */

#ifndef IOE_ARCH_STACK_H_
#define IOE_ARCH_STACK_H_

#include <stddef.h>

#ifdef __AVR__

/* There is no RAM for a margin. The application clears all that is free, as avr.h says. */
#define IOE_SECRET_FRAME
#define ioe_clear_stack(depth, result) (result)

#else

/* For a function whose caller will clear its frame. */
#define IOE_SECRET_FRAME __attribute__((noinline))

/* Zeroes `depth` bytes below the caller's frame, and passes `result` on. */
int ioe_clear_stack(size_t depth, int result);

#endif

#endif /* IOE_ARCH_STACK_H_ */
