/* SPDX-License-Identifier: Apache-2.0 */

/* A signature that has a half-length k in place of T. It cannot be verified in a batch. */

#ifndef IOE_SCHEMES_CLS_SHORT_H_
#define IOE_SCHEMES_CLS_SHORT_H_

#include "schemes/cls/sign.h"
#include "schemes/cls/verify.h"

static inline size_t cls_short_challenge_size(const struct cls_suite *suite)
{
	return (suite->scalar_size + 1U) / 2;
}

/* Of k and tau. */
static inline size_t cls_short_size(const struct cls_suite *suite)
{
	return cls_short_challenge_size(suite) + suite->scalar_size;
}

/* Its caller clears the stack. */
int ioe_cls_sign_short(const struct cls_signer *signer, const struct ioe_rng *rng,
		       uint8_t *signature, const uint8_t *mu);
/* The equation, then the policy. The claim has its signer, and no more. */
int ioe_cls_check_short(const struct cls_verifier *verifier, struct cls_claim *claim,
			const uint8_t *signature, const uint8_t *mu);

#endif /* IOE_SCHEMES_CLS_SHORT_H_ */
