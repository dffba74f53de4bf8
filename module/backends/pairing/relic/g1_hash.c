/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/pairing/relic/group.h"

typedef ioe_fp element;
typedef struct ioe_g1 point;

#define FIELD(name) ioe_fp_##name
#define GROUP(name) ioe_g1_##name
#define MAP         ioe_g1_map

/* A failed root is that of -a. */
static ioe_limb root_or_root_times_z(element a)
{
	const ioe_limb is_square = ioe_fp_root(a, a);
	element other;

	ioe_fp_mul(other, a, MAP.root_of_minus_norm);
	ioe_copy384_if(a, other, ~is_square);
	return is_square;
}

#include "backends/pairing/relic/hash.inc"
