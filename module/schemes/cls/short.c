/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/cls/short.h"

#include <string.h>

static int challenge(const struct cls_suite *suite, uint8_t *k, const uint8_t *mu,
		     const struct ioe_scalar *h, const uint8_t *PK, const uint8_t *T)
{
	uint8_t h_bytes[IOE_SCALAR_MAX_SIZE];

	ioe_scalar_encode(suite->domain.order, h_bytes, h);
	return ioe_hash_to_bytes(
		&suite->domain, k, cls_short_challenge_size(suite), "short challenge",
		IOE_FIELDS({mu, suite->domain.digest_size}, {h_bytes, suite->scalar_size},
			   {PK, suite->point_size}, {T, suite->point_size}));
}

static int decode_challenge(const struct cls_suite *suite, struct ioe_scalar *k,
			    const uint8_t *bytes)
{
	const size_t size = cls_short_challenge_size(suite);
	uint8_t padded[IOE_SCALAR_MAX_SIZE] = {0};

	memcpy(padded + suite->scalar_size - size, bytes, size);
	return ioe_scalar_decode(suite->domain.order, k, padded);
}

/* d fixes h and PK, so even a stuck generator never gives one t two challenges. */
IOE_OWN_FRAME static int derive_nonce(struct ioe_scalar *t, const struct cls_signer *signer,
				      const struct ioe_rng *rng, const uint8_t *mu)
{
	const struct cls_suite *suite = signer->suite;
	uint8_t random[IOE_RANDOM_SIZE];
	uint8_t d[IOE_SCALAR_MAX_SIZE];
	uint8_t h[IOE_SCALAR_MAX_SIZE];

	IOE_TRY(ioe_random(rng, random));
	ioe_scalar_encode(suite->domain.order, d, &signer->d);
	ioe_scalar_encode(suite->domain.order, h, &signer->h);
	return ioe_hash_to_scalar(&suite->domain, t, "short nonce",
				  IOE_FIELDS({d, suite->scalar_size}, {random, sizeof(random)},
					     {mu, suite->domain.digest_size},
					     {h, suite->scalar_size}));
}

/* T = tG and tau = t + kd */
int ioe_cls_sign_short(const struct cls_signer *signer, const struct ioe_rng *rng,
		       uint8_t *signature, const uint8_t *mu)
{
	const struct cls_suite *suite = signer->suite;
	uint8_t T[IOE_POINT_MAX_SIZE];
	struct ioe_scalar t;
	struct ioe_scalar k;

	IOE_TRY(derive_nonce(&t, signer, rng, mu));
	IOE_TRY(ioe_cls_public_point(suite, T, &t));
	IOE_TRY(challenge(suite, signature, mu, &signer->h, signer->PK, T));
	IOE_TRY(decode_challenge(suite, &k, signature));
	ioe_scalar_add_product(suite->domain.order, &t, &t, &k, &signer->d);
	ioe_scalar_encode(suite->domain.order, signature + cls_short_challenge_size(suite), &t);
	ioe_declassify(signature, cls_short_size(suite));
	return 0;
}

/* T = tau G - k PK - kh M */
int ioe_cls_check_short(const struct cls_verifier *verifier, struct cls_claim *claim,
			const uint8_t *signature, const uint8_t *mu)
{
	const struct cls_suite *suite = verifier->suite;
	const struct ioe_modulus *order = suite->domain.order;
	const size_t k_size = cls_short_challenge_size(suite);
	uint8_t encoded[IOE_POINT_MAX_SIZE];
	uint8_t k[IOE_SCALAR_MAX_SIZE];
	struct ioe_scalar minus_kh;
	struct ioe_point PK;
	struct ioe_point T;

	ioe_point_encode(suite->curve, encoded, &verifier->M);
	IOE_TRY(ioe_cls_identity_hash(suite, &claim->h, claim->id, claim->PK, encoded));
	IOE_TRY(ioe_point_decode(suite->curve, &PK, claim->PK));
	IOE_TRY(ioe_scalar_decode(order, &claim->tau, signature + k_size));
	IOE_TRY(decode_challenge(suite, &claim->minus_k, signature));
	ioe_scalar_negate(order, &claim->minus_k, &claim->minus_k);
	ioe_scalar_mul(order, &minus_kh, &claim->minus_k, &claim->h);

	const struct ioe_term terms[] = {{&claim->minus_k, &PK}, {&minus_kh, &verifier->M}};
	const int err = suite->curve->sum_public(&T, &claim->tau, terms, 2);

	IOE_TRY(err == IOE_ERR_INFINITY ? IOE_ERR_FORGED : err);
	ioe_point_encode(suite->curve, encoded, &T);
	IOE_TRY(challenge(suite, k, mu, &claim->h, claim->PK, encoded));
	if (memcmp(k, signature, k_size) != 0) {
		return IOE_ERR_FORGED;
	}
	return ioe_cls_admit(verifier, claim);
}
