/* SPDX-License-Identifier: Apache-2.0 */

/* Aggregation and verification. Everything here is public. */

#include <string.h>

#include "schemes/bls/scheme.h"

struct peer {
	uint32_t loaded;
	enum ioe_bls_suite suite;
	struct ioe_g2 pk;
};

IOE_ASSERT_FITS(struct peer, struct ioe_bls_peer);

static const struct peer *signer_of(const struct ioe_bls_claim *claim)
{
	return (const struct peer *)claim->signer;
}

static bool same_message(const struct ioe_bls_claim *a, const struct ioe_bls_claim *b)
{
	return a->message_len == b->message_len &&
	       (a->message_len == 0 || memcmp(a->message, b->message, a->message_len) == 0);
}

/* pair(signature, g2) = the product of pair(H(m), pk) over the claims */
static int check_equation(const char *tag, const uint8_t *signature, size_t signature_len,
			  const struct ioe_bls_claim *claims, size_t count)
{
	struct ioe_pairing_product product;
	struct ioe_g1 point;

	IOE_TRY(bls_exact_input(signature, signature_len, IOE_BLS_SIGNATURE_SIZE));
	IOE_TRY(ioe_g1_decode(&point, signature));
	ioe_g1_negate(&point, &point);
	ioe_pairing_product_start(&product, &point);

	for (size_t i = 0; i < count; i++) {
		struct ioe_g2 pk = signer_of(&claims[i])->pk;

		while (i + 1 < count && same_message(&claims[i], &claims[i + 1])) {
			ioe_g2_add(&pk, &pk, &signer_of(&claims[++i])->pk);
		}
		IOE_TRY(ioe_g1_hash(&point, tag, claims[i].message, claims[i].message_len));
		ioe_pairing_product_include(&product, &point, &pk);
	}
	return ioe_pairing_product_check(&product);
}

int ioe_bls_peer_load(struct ioe_bls_peer *peer, enum ioe_bls_suite suite,
		      const uint8_t *public_key, size_t public_key_len, const uint8_t *proof,
		      size_t proof_len)
{
	struct ioe_bls_peer candidate = {0};
	struct peer *state = (struct peer *)&candidate;

	if (bls_message_tag(suite) == NULL) {
		return IOE_ERR_UNSUPPORTED;
	}
	if (peer == NULL || (suite == IOE_BLS_BASIC && proof_len > 0)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(bls_exact_input(public_key, public_key_len, IOE_BLS_PUBLIC_KEY_SIZE));
	IOE_TRY(ioe_g2_decode(&state->pk, public_key));
	if (suite == IOE_BLS_POP) {
		const struct ioe_bls_claim claim = {&candidate, public_key, public_key_len};

		IOE_TRY(check_equation(BLS_PROOF_TAG, proof, proof_len, &claim, 1));
	}
	state->suite = suite;
	state->loaded = IOE_LOADED;
	*peer = candidate;
	return 0;
}

/* Without proofs, a key made from the others' could vouch for all signers of one message. */
static int check_distinct(const struct ioe_bls_claim *claims, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		for (size_t j = 0; j < i; j++) {
			if (same_message(&claims[i], &claims[j])) {
				return IOE_ERR_REPEATED;
			}
		}
	}
	return 0;
}

int ioe_bls_verify_aggregate(const uint8_t *aggregate, size_t aggregate_len,
			     const struct ioe_bls_claim *claims, size_t count)
{
	if (claims == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	if (count == 0 || count > IOE_BLS_SIGNERS_MAX) {
		return IOE_ERR_LENGTH;
	}
	for (size_t i = 0; i < count; i++) {
		if (!ioe_is_loaded(claims[i].signer)) {
			return IOE_ERR_ARGUMENT;
		}
		if (signer_of(&claims[i])->suite != signer_of(claims)->suite) {
			return IOE_ERR_MISMATCH;
		}
		IOE_TRY(ioe_input_check(claims[i].message, claims[i].message_len, SIZE_MAX));
	}

	const enum ioe_bls_suite suite = signer_of(claims)->suite;

	if (suite != IOE_BLS_POP) {
		IOE_TRY(check_distinct(claims, count));
	}
	return check_equation(bls_message_tag(suite), aggregate, aggregate_len, claims, count);
}

int ioe_bls_verify(const struct ioe_bls_peer *signer, const uint8_t *signature,
		   size_t signature_len, const uint8_t *message, size_t message_len)
{
	const struct ioe_bls_claim claim = {signer, message, message_len};

	return ioe_bls_verify_aggregate(signature, signature_len, &claim, 1);
}

int ioe_bls_aggregate(uint8_t aggregate[IOE_BLS_SIGNATURE_SIZE], const uint8_t *signatures,
		      size_t signatures_len)
{
	struct ioe_g1 sum;
	struct ioe_g1 point;
	ioe_limb is_infinity;

	if (aggregate == NULL || signatures == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	if (signatures_len == 0 || signatures_len % IOE_BLS_SIGNATURE_SIZE != 0 ||
	    signatures_len / IOE_BLS_SIGNATURE_SIZE > IOE_BLS_SIGNERS_MAX) {
		return IOE_ERR_LENGTH;
	}
	IOE_TRY(ioe_g1_decode(&sum, signatures));
	for (size_t at = IOE_BLS_SIGNATURE_SIZE; at < signatures_len;
	     at += IOE_BLS_SIGNATURE_SIZE) {
		IOE_TRY(ioe_g1_decode(&point, signatures + at));
		ioe_g1_add(&sum, &sum, &point);
	}
	/* No point but infinity is its own negative, in a group of odd order. */
	ioe_g1_negate(&point, &sum);
	IOE_TRY(ioe_g1_compare(&is_infinity, &point, &sum));
	return is_infinity != 0 ? IOE_ERR_INFINITY : ioe_g1_encode(aggregate, &sum);
}
