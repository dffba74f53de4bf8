/* SPDX-License-Identifier: Apache-2.0 */

#include <string.h>

#include "schemes/cls/scheme.h"

struct signer {
	uint32_t loaded;
	const struct cls_suite *suite;
	struct ioe_scalar d;
	struct ioe_scalar h;
	uint8_t PK[IOE_POINT_MAX_SIZE];
	uint8_t id[IOE_IDENTITY_MAX_SIZE];
	uint8_t id_len;
};

IOE_ASSERT_FITS(struct signer, struct ioe_cls_signer);

static int read_key(struct signer *signer, const uint8_t *key, size_t key_len)
{
	struct ioe_reader reader;
	struct ioe_point point;

	IOE_TRY(ioe_cls_read_header(&reader, &signer->suite, IOE_TYPE_CLS_KEY, key, key_len));

	const struct cls_suite *suite = signer->suite;
	const struct ioe_field id = ioe_read_identity(&reader);
	const uint8_t *PK = ioe_read(&reader, suite->point_size);
	const uint8_t *d = ioe_read(&reader, suite->scalar_size);
	const uint8_t *M = ioe_read(&reader, suite->point_size);

	IOE_TRY(ioe_read_end(&reader));
	IOE_TRY(ioe_point_decode(suite->curve, &point, PK));
	IOE_TRY(ioe_point_decode(suite->curve, &point, M));
	IOE_TRY(ioe_scalar_decode_key(suite->domain.order, &signer->d, d));
	memcpy(signer->PK, PK, suite->point_size);
	memcpy(signer->id, id.data, id.len);
	signer->id_len = (uint8_t)id.len;
	return ioe_cls_identity_hash(suite, &signer->h, id, PK, M);
}

int ioe_cls_signer_load(struct ioe_cls_signer *signer, const uint8_t *key, size_t key_len)
{
	struct signer state = {.loaded = IOE_LOADED};
	int err = signer != NULL ? read_key(&state, key, key_len) : IOE_ERR_ARGUMENT;

	if (err == 0) {
		*(struct signer *)signer = state;
	}
	ioe_wipe(&state, sizeof(state));
	return err;
}

int ioe_cls_public_key(const struct ioe_cls_signer *signer, uint8_t *public_key,
		       size_t *public_key_len)
{
	if (!ioe_is_loaded(signer)) {
		return IOE_ERR_ARGUMENT;
	}

	const struct signer *state = (const struct signer *)signer;
	const struct ioe_field id = {state->id, state->id_len};
	const struct ioe_field PK = {state->PK, state->suite->point_size};

	IOE_TRY(ioe_output_check(public_key, public_key_len, IOE_HEADER_SIZE + id.len + PK.len));
	*public_key_len = ioe_record_write(public_key, IOE_TYPE_CLS_PUBLIC_KEY, state->suite->id,
					   IOE_FIELDS(id, PK));
	return 0;
}

struct nonce {
	struct ioe_scalar t;
	uint8_t d[IOE_SCALAR_MAX_SIZE];
	uint8_t random[IOE_RANDOM_SIZE];
};

/* t hashes all that k does, so even a stuck generator never gives one t two challenges. */
static int derive_nonce(struct nonce *nonce, const struct signer *signer, const struct ioe_rng *rng,
			const uint8_t mu[IOE_SHA256_SIZE])
{
	const struct cls_suite *suite = signer->suite;
	uint8_t h[IOE_SCALAR_MAX_SIZE];

	IOE_TRY(ioe_random(rng, nonce->random));
	ioe_scalar_encode(suite->domain.order, nonce->d, &signer->d);
	ioe_scalar_encode(suite->domain.order, h, &signer->h);
	return ioe_hash_to_scalar(&suite->domain, &nonce->t, "nonce",
				  IOE_FIELDS({nonce->d, suite->scalar_size},
					     {nonce->random, IOE_RANDOM_SIZE},
					     {mu, IOE_SHA256_SIZE}, {h, suite->scalar_size},
					     {signer->PK, suite->point_size}));
}

/* T = tG and tau = t + kd */
static int sign(struct nonce *nonce, const struct signer *signer, const struct ioe_rng *rng,
		uint8_t *T, uint8_t *tau, const uint8_t mu[IOE_SHA256_SIZE])
{
	const struct cls_suite *suite = signer->suite;
	struct ioe_scalar k;

	IOE_TRY(derive_nonce(nonce, signer, rng, mu));
	IOE_TRY(ioe_cls_public_point(suite, T, &nonce->t));
	IOE_TRY(ioe_cls_challenge(suite, &k, mu, &signer->h, signer->PK, T));
	ioe_scalar_add_product(suite->domain.order, &nonce->t, &nonce->t, &k, &signer->d);
	ioe_scalar_encode(suite->domain.order, tau, &nonce->t);
	ioe_declassify(tau, suite->scalar_size);
	return 0;
}

int ioe_cls_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng, uint8_t *signature,
		 size_t *signature_len, const uint8_t *ad, size_t ad_len, const uint8_t *message,
		 size_t message_len)
{
	if (!ioe_is_loaded(signer)) {
		return IOE_ERR_ARGUMENT;
	}

	const struct signer *state = (const struct signer *)signer;
	const struct cls_suite *suite = state->suite;
	uint8_t mu[IOE_SHA256_SIZE];
	uint8_t T[IOE_POINT_MAX_SIZE];
	uint8_t tau[IOE_SCALAR_MAX_SIZE];
	struct nonce nonce;

	IOE_TRY(ioe_output_check(signature, signature_len,
				 (size_t)IOE_HEADER_SIZE + suite->point_size + suite->scalar_size));
	IOE_TRY(ioe_cls_message_hash(suite, mu, CLS_PURPOSE_MESSAGE, (struct ioe_field){ad, ad_len},
				     (struct ioe_field){message, message_len}));

	int err = sign(&nonce, state, rng, T, tau, mu);

	ioe_wipe(&nonce, sizeof(nonce));
	if (err == 0) {
		*signature_len = ioe_record_write(
			signature, IOE_TYPE_CLS_SIGNATURE, suite->id,
			IOE_FIELDS({T, suite->point_size}, {tau, suite->scalar_size}));
	}
	return err;
}
