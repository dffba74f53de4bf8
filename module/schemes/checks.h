/* SPDX-License-Identifier: Apache-2.0 */

/* Argument checks, and the bridge from the opaque public structs to what they hold. */

#ifndef IOE_SCHEMES_CHECKS_H_
#define IOE_SCHEMES_CHECKS_H_

#include <stdbool.h>

#include "schemes/depths.h"
#include "wire/record.h"
#include "wire/try.h"

/* For a function whose locals must not stay on the stack through its caller's other calls. */
#define IOE_OWN_FRAME __attribute__((noinline))

#define IOE_ASSERT_FITS(state, public)                                                             \
	_Static_assert(sizeof(state) <= sizeof(public) && _Alignof(state) <= _Alignof(public),     \
		       #public " is too small")

/* Each state begins with this mark, so that a zeroed or wiped object is never used as a key. */
#define IOE_LOADED UINT32_C(0x696f6521)

static inline bool ioe_is_loaded(const void *object)
{
	return object != NULL && *(const uint32_t *)object == IOE_LOADED;
}

static inline int ioe_input_check(const uint8_t *data, size_t len, size_t limit)
{
	if (data == NULL && len > 0) {
		return IOE_ERR_ARGUMENT;
	}
	return len > limit ? IOE_ERR_LENGTH : 0;
}

static inline bool ioe_overlaps(const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len)
{
	return a_len > 0 && b_len > 0 &&
	       ((uintptr_t)a - (uintptr_t)b < b_len || (uintptr_t)b - (uintptr_t)a < a_len);
}

/* For two outputs, or for an output and the key that it must not overwrite. */
static inline int ioe_outputs_check(const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len)
{
	return a == NULL || b == NULL || ioe_overlaps(a, a_len, b, b_len) ? IOE_ERR_ARGUMENT : 0;
}

/* Checks an output as ioe_output_check() does, and that it is clear of the call's inputs. */
static inline int ioe_output_check_apart(const uint8_t *out, const size_t *len, size_t needed,
					 const struct ioe_field *inputs, size_t count)
{
	IOE_TRY(ioe_output_check(out, len, needed));
	for (size_t i = 0; i < count; i++) {
		if (ioe_overlaps(out, needed, inputs[i].data, inputs[i].len)) {
			return IOE_ERR_ARGUMENT;
		}
	}
	return 0;
}

static inline int ioe_batch_check(const void *items, size_t count)
{
	return ioe_input_check(items, count, IOE_BATCH_MAX);
}

#endif /* IOE_SCHEMES_CHECKS_H_ */
