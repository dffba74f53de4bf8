/* SPDX-License-Identifier: Apache-2.0 */

/* The two halves of the optimal ate pairing. */

#ifndef IOE_BACKENDS_PAIRING_RELIC_PAIRING_STEPS_H_
#define IOE_BACKENDS_PAIRING_RELIC_PAIRING_STEPS_H_

#include "backends/pairing/relic/constants.h"

/*
 * For 1 to IOE_PAIRS_AT_ONCE pairs of finite points, which it makes affine. `lines` are those of
 * the first pair's q, or NULL.
 */
void ioe_miller_loop(struct ioe_gt *out, struct ioe_pair pairs[], size_t count,
		     const struct ioe_line *lines);

/* Raises to 3(p^12 - 1)/r, as RELIC's and arkworks's own pairings do. */
void ioe_final_exponentiation(struct ioe_gt *value);

#endif /* IOE_BACKENDS_PAIRING_RELIC_PAIRING_STEPS_H_ */
