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

#endif /* IOE_BACKENDS_PAIRING_RELIC_CONSTANTS_H_ */
