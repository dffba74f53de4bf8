/* SPDX-License-Identifier: Apache-2.0 */

/* Verification and the cache of peers. Everything here is public. */

#include <string.h>

#include "schemes/cls/scheme.h"

struct peer {
	/* h binds M, ID and PK, so it is the cache's key. */
	struct ioe_scalar h;
	struct ioe_point Y;
};

struct verifier {
	uint32_t loaded;
	const struct cls_suite *suite;
	struct ioe_cls_peer *peers;
	size_t capacity;
	size_t filled;
	size_t next;
	struct ioe_point M;
};

IOE_ASSERT_FITS(struct peer, struct ioe_cls_peer);
IOE_ASSERT_FITS(struct verifier, struct ioe_cls_verifier);

/* A signature and the key that it claims, parsed and hashed. */
struct claim {
	struct ioe_field id;
	const uint8_t *PK;
	const uint8_t *T;
	struct ioe_scalar h;
	struct ioe_scalar tau;
	struct ioe_scalar minus_k;
};

int ioe_cls_verifier_load(struct ioe_cls_verifier *verifier, struct ioe_cls_peer *peers,
			  size_t peer_count, const uint8_t *authority, size_t authority_len)
{
	struct verifier state = {.loaded = IOE_LOADED, .peers = peers, .capacity = peer_count};

	if (verifier == NULL || (peers == NULL && peer_count > 0)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_cls_read_authority(&state.suite, &state.M, authority, authority_len));
	*(struct verifier *)verifier = state;
	return 0;
}

static int read_claim(const struct cls_suite *suite, struct claim *claim,
		      struct ioe_field public_key, struct ioe_field signature)
{
	const struct cls_suite *key_suite;
	const struct cls_suite *signature_suite;
	struct ioe_reader reader;

	IOE_TRY(ioe_cls_read_header(&reader, &key_suite, IOE_TYPE_CLS_PUBLIC_KEY, public_key.data,
				    public_key.len));
	claim->id = ioe_read_identity(&reader);
	claim->PK = ioe_read(&reader, key_suite->point_size);
	IOE_TRY(ioe_read_end(&reader));

	IOE_TRY(ioe_cls_read_header(&reader, &signature_suite, IOE_TYPE_CLS_SIGNATURE,
				    signature.data, signature.len));
	claim->T = ioe_read(&reader, signature_suite->point_size);

	const uint8_t *tau = ioe_read(&reader, signature_suite->scalar_size);

	IOE_TRY(ioe_read_end(&reader));
	if (key_suite != suite || signature_suite != suite) {
		return IOE_ERR_MISMATCH;
	}
	return ioe_scalar_decode(suite->domain.order, &claim->tau, tau);
}

static int hash_claim(const struct verifier *verifier, struct claim *claim, struct ioe_field ad,
		      struct ioe_field message)
{
	const struct cls_suite *suite = verifier->suite;
	uint8_t mu[IOE_SHA256_SIZE];
	uint8_t M[IOE_POINT_MAX_SIZE];

	ioe_point_encode(suite->curve, M, &verifier->M);
	IOE_TRY(ioe_cls_message_hash(suite, mu, CLS_PURPOSE_MESSAGE, ad, message));
	IOE_TRY(ioe_cls_identity_hash(suite, &claim->h, claim->id, claim->PK, M));
	IOE_TRY(ioe_cls_challenge(suite, &claim->minus_k, mu, &claim->h, claim->PK, claim->T));
	ioe_scalar_negate(suite->domain.order, &claim->minus_k, &claim->minus_k);
	return 0;
}

/*
 * T = tau G + terms, where the terms sum to -kY. A T that equals the encoding of a point is
 * valid, so it is decoded, at the price of a square root, only to say what is wrong with it.
 */
static int check_equation(const struct cls_suite *suite, const struct claim *claim,
			  const struct ioe_term *terms, size_t count)
{
	struct ioe_point T;
	uint8_t expected[IOE_POINT_MAX_SIZE];
	int err = suite->curve->sum_public(&T, &claim->tau, terms, count);

	if (err == 0) {
		ioe_point_encode(suite->curve, expected, &T);
		if (memcmp(expected, claim->T, suite->point_size) == 0) {
			return 0;
		}
	} else if (err != IOE_ERR_INFINITY) {
		return err;
	}
	IOE_TRY(ioe_point_decode(suite->curve, &T, claim->T));
	return IOE_ERR_FORGED;
}

static int verify_known(const struct cls_suite *suite, const struct claim *claim,
			const struct peer *peer)
{
	return check_equation(suite, claim, &(struct ioe_term){&claim->minus_k, &peer->Y}, 1);
}

/* -kY = -k PK - kh M, which never forms Y. */
static int verify_once(const struct verifier *verifier, const struct claim *claim)
{
	const struct cls_suite *suite = verifier->suite;
	struct ioe_point PK;
	struct ioe_scalar minus_kh;

	IOE_TRY(ioe_point_decode(suite->curve, &PK, claim->PK));
	ioe_scalar_mul(suite->domain.order, &minus_kh, &claim->minus_k, &claim->h);
	return check_equation(
		suite, claim,
		(const struct ioe_term[]){{&claim->minus_k, &PK}, {&minus_kh, &verifier->M}}, 2);
}

static int verify_and_cache(struct verifier *verifier, const struct claim *claim)
{
	const struct cls_suite *suite = verifier->suite;
	struct peer peer = {.h = claim->h};

	IOE_TRY(ioe_point_decode(suite->curve, &peer.Y, claim->PK));
	IOE_TRY(ioe_cls_device_point(suite, &peer.Y, &peer.Y, &claim->h, &verifier->M));
	IOE_TRY(verify_known(suite, claim, &peer));

	*(struct peer *)&verifier->peers[verifier->next++] = peer;
	if (verifier->filled < verifier->next) {
		verifier->filled = verifier->next;
	}
	verifier->next %= verifier->capacity;
	return 0;
}

static int verify_claim(struct verifier *verifier, const struct claim *claim)
{
	for (size_t i = 0; i < verifier->filled; i++) {
		const struct peer *peer = (const struct peer *)&verifier->peers[i];

		if (memcmp(&peer->h, &claim->h, sizeof(peer->h)) == 0) {
			return verify_known(verifier->suite, claim, peer);
		}
	}
	return verifier->capacity > 0 ? verify_and_cache(verifier, claim)
				      : verify_once(verifier, claim);
}

int ioe_cls_verify(struct ioe_cls_verifier *verifier, struct ioe_identity *signer,
		   const uint8_t *public_key, size_t public_key_len, const uint8_t *signature,
		   size_t signature_len, const uint8_t *ad, size_t ad_len, const uint8_t *message,
		   size_t message_len)
{
	struct verifier *state = (struct verifier *)verifier;
	struct claim claim;

	if (!ioe_is_loaded(verifier) || signer == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(read_claim(state->suite, &claim, (struct ioe_field){public_key, public_key_len},
			   (struct ioe_field){signature, signature_len}));
	IOE_TRY(hash_claim(state, &claim, (struct ioe_field){ad, ad_len},
			   (struct ioe_field){message, message_len}));
	IOE_TRY(verify_claim(state, &claim));
	ioe_identity_decode(signer, claim.id);
	return 0;
}
