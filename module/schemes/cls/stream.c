/* SPDX-License-Identifier: Apache-2.0 */

/* Signing and verifying a message that comes in pieces. */

#include "schemes/cls/sign.h"
#include "schemes/cls/verify.h"

struct stream {
	uint32_t loaded;
	const struct cls_suite *suite;
	struct ioe_hash hash;
};

IOE_ASSERT_FITS(struct stream, struct ioe_cls_stream);

static int start(struct ioe_cls_stream *stream, const struct cls_suite *suite, const uint8_t *ad,
		 size_t ad_len)
{
	struct stream *state = (struct stream *)stream;

	if (stream == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_cls_message_start(suite, &state->hash, CLS_PURPOSE_MESSAGE,
				      (struct ioe_field){ad, ad_len}));
	state->suite = suite;
	state->loaded = IOE_LOADED;
	return 0;
}

int ioe_cls_sign_start(const struct ioe_cls_signer *signer, struct ioe_cls_stream *stream,
		       const uint8_t *ad, size_t ad_len)
{
	return ioe_is_loaded(signer)
		       ? start(stream, ((const struct cls_signer *)signer)->suite, ad, ad_len)
		       : IOE_ERR_ARGUMENT;
}

int ioe_cls_verify_start(const struct ioe_cls_verifier *verifier, struct ioe_cls_stream *stream,
			 const uint8_t *ad, size_t ad_len)
{
	return ioe_is_loaded(verifier)
		       ? start(stream, ((const struct cls_verifier *)verifier)->suite, ad, ad_len)
		       : IOE_ERR_ARGUMENT;
}

int ioe_cls_stream_update(struct ioe_cls_stream *stream, const uint8_t *piece, size_t piece_len)
{
	if (!ioe_is_loaded(stream)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_input_check(piece, piece_len, SIZE_MAX));
	ioe_hash_add_bytes(&((struct stream *)stream)->hash, piece, piece_len);
	return 0;
}

static int end(struct ioe_cls_stream *stream, const struct cls_suite **suite, uint8_t *mu)
{
	struct stream *state = (struct stream *)stream;

	if (!ioe_is_loaded(stream)) {
		return IOE_ERR_ARGUMENT;
	}
	state->loaded = 0;
	*suite = state->suite;
	return ioe_hash_finish(&state->hash, mu);
}

void ioe_cls_stream_abort(struct ioe_cls_stream *stream)
{
	const struct cls_suite *suite;
	uint8_t mu[IOE_DIGEST_MAX_SIZE];

	(void)end(stream, &suite, mu);
}

IOE_SECRET_FRAME static int cls_sign_finish(const struct ioe_cls_signer *signer,
					    struct ioe_cls_stream *stream,
					    const struct ioe_rng *rng, uint8_t *signature,
					    size_t *signature_len)
{
	const struct cls_signer *state = (const struct cls_signer *)signer;
	const struct cls_suite *suite;
	uint8_t mu[IOE_DIGEST_MAX_SIZE];

	IOE_TRY(end(stream, &suite, mu));
	if (!ioe_is_loaded(signer)) {
		return IOE_ERR_ARGUMENT;
	}
	return suite == state->suite ? ioe_cls_sign_digest(state, rng, signature, signature_len, mu)
				     : IOE_ERR_MISMATCH;
}

int ioe_cls_sign_finish(const struct ioe_cls_signer *signer, struct ioe_cls_stream *stream,
			const struct ioe_rng *rng, uint8_t *signature, size_t *signature_len)
{
	return ioe_clear_stack(CLS_DEPTH,
			       cls_sign_finish(signer, stream, rng, signature, signature_len));
}

int ioe_cls_verify_finish(struct ioe_cls_verifier *verifier, struct ioe_cls_stream *stream,
			  struct ioe_identity *signer, const uint8_t *public_key,
			  size_t public_key_len, const uint8_t *signature, size_t signature_len)
{
	struct cls_verifier *state = (struct cls_verifier *)verifier;
	const struct cls_suite *suite;
	uint8_t mu[IOE_DIGEST_MAX_SIZE];

	IOE_TRY(end(stream, &suite, mu));
	if (!ioe_is_loaded(verifier)) {
		return IOE_ERR_ARGUMENT;
	}
	if (suite != state->suite) {
		return IOE_ERR_MISMATCH;
	}
	return ioe_cls_verify_digest(state, signer, (struct ioe_field){public_key, public_key_len},
				     (struct ioe_field){signature, signature_len}, mu);
}
