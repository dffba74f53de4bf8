/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/pairing/relic/group.h"

typedef ioe_fp2 element;
typedef struct ioe_g2 point;

#define FIELD(name) ioe_fp2_##name
#define GROUP(name) ioe_g2_##name
#define MAP         ioe_g2_map

/* The failed root of a's norm leads to the root of the norm of Za, so nothing is computed twice. */
static ioe_limb root_or_root_times_z(element a)
{
	ioe_fp n;
	element other;
	const ioe_limb is_square = ioe_fp2_root_of_norm(n, a);

	ioe_fp_mul(other[0], n, MAP.root_of_minus_norm);
	ioe_copy384_if(n, other[0], ~is_square);
	ioe_fp2_mul(other, a, MAP.z);
	ioe_fps_copy_if(a, other, ~is_square, sizeof(other));
	ioe_fp2_root_given_norm(a, a, n);
	return is_square;
}

#include "backends/pairing/relic/hash.inc"
