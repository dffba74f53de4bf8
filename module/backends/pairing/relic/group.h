/* SPDX-License-Identifier: Apache-2.0 */

/* Point operations that this backend's files share, beyond those of pairing.h. */

#ifndef IOE_BACKENDS_PAIRING_RELIC_GROUP_H_
#define IOE_BACKENDS_PAIRING_RELIC_GROUP_H_

#include "backends/pairing/relic/field.h"

void ioe_g1_double(struct ioe_g1 *out, const struct ioe_g1 *p);
void ioe_g1_negate_if(struct ioe_g1 *p, ioe_limb mask);
/* Multiplies by 1 - z, which takes any point of the curve into G1. */
void ioe_g1_clear_cofactor(struct ioe_g1 *p);
void ioe_g1_add_affine(struct ioe_g1 *sum, const ioe_fp x, const ioe_fp y);

void ioe_g2_double(struct ioe_g2 *out, const struct ioe_g2 *p);
void ioe_g2_negate_if(struct ioe_g2 *p, ioe_limb mask);
void ioe_g2_clear_cofactor(struct ioe_g2 *p);
/* The tangent at p, before doubling, has the value constant + xx 3x v - yz2 y vw at (x, y). */
void ioe_g2_double_with_tangent(struct ioe_g2 *p, ioe_fp2 constant, ioe_fp2 xx, ioe_fp2 yz2);

#endif /* IOE_BACKENDS_PAIRING_RELIC_GROUP_H_ */
