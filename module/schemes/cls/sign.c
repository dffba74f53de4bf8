/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/cls/sign.h"

#include <string.h>

IOE_ASSERT_FITS(struct cls_signer, struct ioe_cls_signer);

static int read_key(struct cls_signer *signer, const uint8_t *key, size_t key_len)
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
	ioe_keep(&signer->id, id);
	return ioe_cls_identity_hash(suite, &signer->h, id, PK, M);
}

IOE_SECRET_FRAME static int cls_signer_load(struct ioe_cls_signer *signer, const uint8_t *key,
					    size_t key_len)
{
	struct cls_signer state = {.loaded = IOE_LOADED};
	int err = signer != NULL ? read_key(&state, key, key_len) : IOE_ERR_ARGUMENT;

	if (err == 0) {
		*(struct cls_signer *)signer = state;
	}
	ioe_wipe(&state, sizeof(state));
	return err;
}

int ioe_cls_signer_load(struct ioe_cls_signer *signer, const uint8_t *key, size_t key_len)
{
	return ioe_clear_stack(CLS_DEPTH, cls_signer_load(signer, key, key_len));
}

int ioe_cls_public_key(const struct ioe_cls_signer *signer, uint8_t *public_key,
		       size_t *public_key_len)
{
	if (!ioe_is_loaded(signer)) {
		return IOE_ERR_ARGUMENT;
	}

	const struct cls_signer *state = (const struct cls_signer *)signer;

	IOE_TRY(ioe_output_check(public_key, public_key_len,
				 IOE_HEADER_SIZE + cls_signer_size(state)));
	*public_key_len = ioe_record_write(public_key, IOE_TYPE_CLS_PUBLIC_KEY, state->suite->id,
					   IOE_FIELDS(CLS_SIGNER_FIELDS(state)));
	return 0;
}

struct nonce {
	struct ioe_scalar t;
	uint8_t d[IOE_SCALAR_MAX_SIZE];
	uint8_t random[IOE_RANDOM_SIZE];
};

/* t hashes all that k does, so even a stuck generator never gives one t two challenges. */
static int derive_nonce(struct nonce *nonce, const struct cls_signer *signer,
			const struct ioe_rng *rng, const uint8_t *mu)
{
	const struct cls_suite *suite = signer->suite;
	uint8_t h[IOE_SCALAR_MAX_SIZE];

	IOE_TRY(ioe_random(rng, nonce->random));
	ioe_scalar_encode(suite->domain.order, nonce->d, &signer->d);
	ioe_scalar_encode(suite->domain.order, h, &signer->h);
	return ioe_hash_to_scalar(
		&suite->domain, &nonce->t, "nonce",
		IOE_FIELDS({nonce->d, suite->scalar_size}, {nonce->random, IOE_RANDOM_SIZE},
			   {mu, suite->domain.digest_size}, {h, suite->scalar_size},
			   {signer->PK, suite->point_size}));
}

/* T = tG and tau = t + kd */
static int prove(struct nonce *nonce, const struct cls_signer *signer, const struct ioe_rng *rng,
		 uint8_t *T, const uint8_t *mu)
{
	const struct cls_suite *suite = signer->suite;
	uint8_t *tau = T + suite->point_size;
	struct ioe_scalar k;

	IOE_TRY(derive_nonce(nonce, signer, rng, mu));
	IOE_TRY(ioe_cls_public_point(suite, T, &nonce->t));
	IOE_TRY(ioe_cls_challenge(suite, &k, mu, &signer->h, signer->PK, T));
	ioe_scalar_add_product(suite->domain.order, &nonce->t, &nonce->t, &k, &signer->d);
	ioe_scalar_encode(suite->domain.order, tau, &nonce->t);
	ioe_declassify(tau, suite->scalar_size);
	return 0;
}

static int sign(const struct cls_signer *signer, const struct ioe_rng *rng, uint8_t *T,
		const uint8_t *mu)
{
	struct nonce nonce;
	int err = prove(&nonce, signer, rng, T, mu);

	ioe_wipe(&nonce, sizeof(nonce));
	return err;
}

int ioe_cls_sign_digest(const struct cls_signer *signer, const struct ioe_rng *rng,
			uint8_t *signature, size_t *signature_len, const uint8_t *mu)
{
	uint8_t bytes[IOE_POINT_MAX_SIZE + IOE_SCALAR_MAX_SIZE];
	const struct ioe_field pair = {bytes, cls_signature_size(signer->suite)};

	IOE_TRY(ioe_output_check(signature, signature_len, IOE_HEADER_SIZE + pair.len));
	IOE_TRY(sign(signer, rng, bytes, mu));
	*signature_len =
		ioe_record_write(signature, IOE_TYPE_CLS_SIGNATURE, signer->suite->id, &pair, 1);
	return 0;
}

int ioe_cls_sign_object(const struct cls_signer *signer, const struct ioe_rng *rng,
			enum cls_purpose purpose, struct ioe_field ad, uint8_t *object, size_t len)
{
	uint8_t mu[IOE_DIGEST_MAX_SIZE];
	int err = ioe_cls_message_hash(signer->suite, mu, purpose, ad,
				       (struct ioe_field){object, len});

	if (err == 0) {
		err = sign(signer, rng, object + len, mu);
	}
	if (err != 0) {
		ioe_wipe(object, len + cls_signature_size(signer->suite));
	}
	return err;
}

IOE_SECRET_FRAME static int cls_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
				     uint8_t *signature, size_t *signature_len, const uint8_t *ad,
				     size_t ad_len, const uint8_t *message, size_t message_len)
{
	const struct cls_signer *state = (const struct cls_signer *)signer;
	uint8_t mu[IOE_DIGEST_MAX_SIZE];

	if (!ioe_is_loaded(signer)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_cls_message_hash(state->suite, mu, CLS_PURPOSE_MESSAGE,
				     (struct ioe_field){ad, ad_len},
				     (struct ioe_field){message, message_len}));
	return ioe_cls_sign_digest(state, rng, signature, signature_len, mu);
}

int ioe_cls_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng, uint8_t *signature,
		 size_t *signature_len, const uint8_t *ad, size_t ad_len, const uint8_t *message,
		 size_t message_len)
{
	return ioe_clear_stack(CLS_DEPTH, cls_sign(signer, rng, signature, signature_len, ad,
						   ad_len, message, message_len));
}
