/* SPDX-License-Identifier: Apache-2.0 */

#include "arch/kernels.h"

void ioe_lookup(ioe_limb *out, const ioe_limb *table, size_t stride, ioe_limb index)
{
	for (size_t i = 0; i < IOE_LOOKUP_LIMBS; i++) {
		out[i] = table[i];
	}
	for (size_t entry = 1; entry < IOE_LOOKUP_ENTRIES; entry++) {
		ioe_mp_copy_if(out, table + entry * stride,
			       ioe_mask_if_zero((ioe_limb)entry ^ index), IOE_LOOKUP_LIMBS);
	}
}
