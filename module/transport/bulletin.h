/* SPDX-License-Identifier: Apache-2.0 */

/* The signature under a bulletin: that of cls, or of pqid. */

#ifndef IOE_TRANSPORT_BULLETIN_H_
#define IOE_TRANSPORT_BULLETIN_H_

#include <ioe/transport.h>

#include "wire/record.h"

struct bulletin_suite {
	uint8_t id;
	/* Of the fields of the key and the issuer, and of the end of a bulletin. */
	size_t secret_size, public_size, signature_size;
	/* Of the stack that the next two use. */
	size_t depth;
	int (*keygen)(const struct bulletin_suite *suite, const struct ioe_rng *rng, uint8_t *key,
		      size_t *key_len, uint8_t *issuer, size_t *issuer_len);
	/* Writes the signature after `len` bytes. */
	int (*sign)(const struct bulletin_suite *suite, const struct ioe_rng *rng,
		    uint8_t *bulletin, size_t len, const uint8_t *secret);
	int (*verify)(const struct bulletin_suite *suite, const uint8_t *public_key,
		      struct ioe_field bulletin);
};

/* Each fills it in, if the scheme has that suite in this build. */
bool ioe_bulletin_cls_suite(struct bulletin_suite *suite, unsigned int id);
bool ioe_bulletin_pqid_suite(struct bulletin_suite *suite, unsigned int id);

/*
 * Gives an issuer's record the key that the term in force names, if that is of the same suite: its
 * root or, for a bulletin with the very same term, its bulletin key. So a term that hands over to a
 * new root needs the earlier root's signature alone, and a post-quantum bulletin has room for it.
 */
void ioe_bulletin_follow_term(const struct ioe_policy *policy, uint8_t *issuer, size_t issuer_len,
			      struct ioe_field bulletin);

/* The record of the key that its term names. It verifies nothing. */
int ioe_bulletin_signer(uint8_t *issuer, size_t *issuer_len, struct ioe_field bulletin);

#endif /* IOE_TRANSPORT_BULLETIN_H_ */
