/* SPDX-License-Identifier: Apache-2.0 */

/* The optimal ate pairing: RELIC's Miller loop and final exponentiation. */

#include "backends/pairing/relic/group.h"
#include "backends/pairing/relic/port.h"

void ioe_pairing(struct ioe_gt *out, const struct ioe_g1 *const p[], const struct ioe_g2 *const q[],
		 size_t count)
{
	ep_t left[IOE_PAIRS_MAX];
	ep2_t right[IOE_PAIRS_MAX];
	int finite = 0;

	/* A pair with infinity contributes 1. */
	for (size_t i = 0; i < count; i++) {
		if (ioe_reveal(ioe_g1_to_affine(left[finite]->x, left[finite]->y, p[i]) |
			       ioe_g2_to_affine(right[finite]->x, right[finite]->y, q[i]))) {
			continue;
		}
		fp_set_dig(left[finite]->z, 1);
		fp2_set_dig(right[finite]->z, 1);
		left[finite]->coord = BASIC;
		right[finite]->coord = BASIC;
		finite++;
	}
	pp_map_sim_oatep_k12(out->tower, left, right, finite);
}

bool ioe_pairings_equal(const struct ioe_g1 *p1, const struct ioe_g2 *q1, const struct ioe_g1 *p2,
			const struct ioe_g2 *q2)
{
	struct ioe_g1 minus_p2;
	struct ioe_gt product;

	ioe_g1_negate(&minus_p2, p2);
	ioe_pairing(&product, (const struct ioe_g1 *[]){p1, &minus_p2},
		    (const struct ioe_g2 *[]){q1, q2}, 2);
	return fp12_cmp_dig(product.tower, 1) == RLC_EQ;
}
