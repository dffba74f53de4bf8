/* SPDX-License-Identifier: Apache-2.0 */

/* The steps of verification, for the library's own protocols. Everything here is public. */

#ifndef IOE_SCHEMES_CLS_VERIFY_H_
#define IOE_SCHEMES_CLS_VERIFY_H_

#include "schemes/cls/scheme.h"

struct cls_verifier {
	uint32_t loaded;
	const struct cls_suite *suite;
	const struct ioe_policy *policy;
	struct ioe_cls_peer *peers;
	size_t capacity;
	size_t filled;
	size_t next;
	struct ioe_point M;
};

/* A signature and the key that it claims. */
struct cls_claim {
	struct ioe_field id;
	const uint8_t *PK;
	/* tau follows it. */
	const uint8_t *T;
	/* Set by hashing. */
	struct ioe_scalar h;
	struct ioe_scalar tau;
	struct ioe_scalar minus_k;
};

/* Starts a reader for an object that must be of the verifier's suite. */
int ioe_cls_read_start(const struct cls_verifier *verifier, struct ioe_reader *reader,
		       enum ioe_type type, const uint8_t *data, size_t len);
/* ID and PK. */
void ioe_cls_read_signer(const struct cls_suite *suite, struct ioe_reader *reader,
			 struct cls_claim *claim);
/* From a public key record and a signature record. */
int ioe_cls_read_claim(const struct cls_verifier *verifier, struct cls_claim *claim,
		       struct ioe_field public_key, struct ioe_field signature);

int ioe_cls_hash_claim(const struct cls_verifier *verifier, struct cls_claim *claim,
		       const uint8_t *mu);
/* The same for an object that ends with its T and tau, whose signer has been read. */
int ioe_cls_hash_object(const struct cls_verifier *verifier, struct cls_claim *claim,
			enum cls_purpose purpose, struct ioe_field ad, struct ioe_field object);

/* The equation, then the policy. Both read the cache; the second also fills it. */
int ioe_cls_check(const struct cls_verifier *verifier, const struct cls_claim *claim);
int ioe_cls_check_and_cache(struct cls_verifier *verifier, const struct cls_claim *claim);
/* The policy alone. */
int ioe_cls_admit(const struct cls_verifier *verifier, const struct cls_claim *claim);

/* All of ioe_cls_verify() that follows the hashing of the message. */
int ioe_cls_verify_digest(struct cls_verifier *verifier, struct ioe_identity *signer,
			  struct ioe_field public_key, struct ioe_field signature,
			  const uint8_t *mu);

/* Reads an item's claim and hashes it. */
typedef int (*cls_item_reader)(const struct cls_verifier *verifier, struct cls_claim *claim,
			       const struct ioe_cls_batch_item *item);
/* ioe_cls_verify_batch(), for any kind of signed object. */
int ioe_cls_judge_batch(const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
			struct ioe_cls_batch_scratch *scratch, struct ioe_cls_batch_item *items,
			size_t count, cls_item_reader read_item);

/* Verifies an object under a bare key, which stands for PK with h = 0. */
int ioe_cls_verify_bare(const struct cls_suite *suite, const uint8_t *PK, enum cls_purpose purpose,
			struct ioe_field object);

#endif /* IOE_SCHEMES_CLS_VERIFY_H_ */
