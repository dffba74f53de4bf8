/* SPDX-License-Identifier: Apache-2.0 */

/* The first three bits of a point's bytes, so that every backend accepts the same. */

#ifndef IOE_BACKENDS_PAIRING_FLAGS_H_
#define IOE_BACKENDS_PAIRING_FLAGS_H_

#include <ioe/error.h>

#include "arch/limb.h"

#define FLAG_BITS       3
#define FLAG_COMPRESSED 0x80
#define FLAG_INFINITY   0x40
#define FLAG_LARGER_Y   0x20

/* Every ioe_limb here is a mask. */
static inline ioe_limb has_flag(uint8_t first_byte, uint8_t flag)
{
	return ~ioe_mask_if_zero(first_byte & flag);
}

static inline uint8_t point_flags(ioe_limb is_infinity, ioe_limb has_larger_y)
{
	return (uint8_t)(FLAG_COMPRESSED | (is_infinity & FLAG_INFINITY) |
			 (has_larger_y & FLAG_LARGER_Y));
}

static inline int check_flags(uint8_t first_byte, ioe_limb x_is_in_range, ioe_limb x_is_zero)
{
	const ioe_limb infinity = has_flag(first_byte, FLAG_INFINITY);

	if (ioe_reveal(~has_flag(first_byte, FLAG_COMPRESSED) | ~x_is_in_range |
		       (infinity & (has_flag(first_byte, FLAG_LARGER_Y) | ~x_is_zero)))) {
		return IOE_ERR_ENCODING;
	}
	return ioe_reveal(infinity) ? IOE_ERR_INFINITY : 0;
}

#endif /* IOE_BACKENDS_PAIRING_FLAGS_H_ */
