/* SPDX-License-Identifier: Apache-2.0 */

/* Any loaded objects of cls. */

#ifndef IOE_TESTS_PROOF_CLS_H_
#define IOE_TESTS_PROOF_CLS_H_

#include "proof.h"

#include "schemes/cls/sign.h"
#include "schemes/cls/verify.h"

static inline const struct cls_suite *any_suite(void)
{
#ifdef CONFIG_IOE_CLS_P384
	const struct cls_suite *suite = ioe_cls_suite(nondet_byte());

	ASSUME(suite != NULL);
	return suite;
#else
	return ioe_cls_suite(IOE_CLS_P256);
#endif
}

/* Its cache has one place, or none. */
static inline struct cls_verifier *any_verifier(void)
{
	static struct cls_verifier verifier;
	static struct ioe_cls_peer peer;

	SCRAMBLE(verifier);
	SCRAMBLE(peer);
	verifier.loaded = IOE_LOADED;
	verifier.suite = any_suite();
	verifier.policy = NULL;
	verifier.peers = &peer;
	verifier.capacity = any_up_to(1);
	verifier.filled = any_up_to(verifier.capacity);
	verifier.next = 0;
	return &verifier;
}

static inline bool is_signer(const struct cls_signer *signer)
{
	return is_identity(ioe_kept(&signer->id));
}

static inline struct cls_signer *any_signer(void)
{
	static struct cls_signer signer;

	SCRAMBLE(signer);
	signer.loaded = IOE_LOADED;
	signer.suite = any_suite();
	ASSUME(is_signer(&signer));
	return &signer;
}

#endif /* IOE_TESTS_PROOF_CLS_H_ */
