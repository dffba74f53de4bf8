/* SPDX-License-Identifier: Apache-2.0 */

/* Defined by tools/generate/bls12_381.py. Field elements are in Montgomery form. */

#ifndef IOE_BACKENDS_PAIRING_RELIC_CONSTANTS_H_
#define IOE_BACKENDS_PAIRING_RELIC_CONSTANTS_H_

#include "backends/pairing/pairing.h"

/* Plain integers: (p - 1)/2, (p + 1)/4, pR/2 and pR/4. */
extern const ioe_fp ioe_fp_half_p;
extern const ioe_fp ioe_fp_root_exponent;
extern const ioe_limb ioe_fp_wide_half[2 * IOE_FP381_LIMBS];
extern const ioe_limb ioe_fp_wide_quarter[2 * IOE_FP381_LIMBS];

/* The factors of the endomorphisms that the subgroup checks use. */
extern const ioe_fp ioe_g1_beta;
extern const ioe_fp2 ioe_g2_psi_x;
extern const ioe_fp2 ioe_g2_psi_y;

/* From tools/generate/hash_to_g1.py. Polynomials have their lowest coefficient first. */
struct ioe_g1_map {
	ioe_fp z, root_of_minus_z, minus_b_over_a, b_over_za;
	ioe_fp curve[4], kernel[6], x_numerator[12], y_numerator[16];
};

extern const struct ioe_g1_map ioe_g1_map;

#endif /* IOE_BACKENDS_PAIRING_RELIC_CONSTANTS_H_ */
