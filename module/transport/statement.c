/* SPDX-License-Identifier: Apache-2.0 */

#include "transport/statement.h"

#include "schemes/cls/sign.h"
#ifdef CONFIG_IOE_PQID
#include "schemes/login/records.h"
#include "schemes/pqid/signature.h"
#endif

/* All but the signature, for which it leaves room. Gives the length that is to be signed. */
STATEMENT_STEP int lay_out(uint8_t *out, const size_t *out_len, size_t *signed_len,
			   const struct ioe_statement *statement, uint8_t suite,
			   const struct ioe_field *signer, size_t count)
{
	const struct ioe_field body = {statement->body.data,
				       statement->is_body_in_place ? 0 : statement->body.len};

	*signed_len =
		IOE_HEADER_SIZE + statement->head_len + statement->target.len + statement->body.len;
	for (size_t i = 0; i < count; i++) {
		*signed_len += signer[i].len;
	}
	IOE_TRY(ioe_output_check_apart(out, out_len,
				       *signed_len + ioe_statement_signature_size(suite),
				       IOE_FIELDS(statement->ad, body)));
	out = ioe_record_start(out, statement->type, suite);
	out = ioe_append(out, (struct ioe_field){statement->head, statement->head_len});
	out = ioe_append(out, statement->target);
	for (size_t i = 0; i < count; i++) {
		out = ioe_append(out, signer[i]);
	}
	ioe_append(out, body);
	return 0;
}

#ifdef CONFIG_IOE_CLS
IOE_SECRET_FRAME int ioe_statement_sign_cls(const struct ioe_cls_signer *signer,
					    const struct ioe_rng *rng, uint8_t *out,
					    size_t *out_len, const struct ioe_statement *statement)
{
	const struct cls_signer *state = (const struct cls_signer *)signer;
	size_t len;

	IOE_TRY(lay_out(out, out_len, &len, statement, state->suite->id,
			IOE_FIELDS(CLS_SIGNER_FIELDS(state))));
	IOE_TRY(ioe_cls_sign_object(state, rng, statement->purpose, statement->ad, out, len));
	*out_len = len + cls_signature_size(state->suite);
	return 0;
}
#endif

#ifdef CONFIG_IOE_PQID
#define SIGNED(holder, purpose, ad, data, len)                                                     \
	"statement",                                                                               \
		IOE_FIELDS(PART(holder, FINGERPRINT), {&(uint8_t){(purpose)}, 1}, ad, {data, len})

/* NULL unless it is one of pqid's in this build. */
static const struct ioe_pq_signature *algorithm_of(uint8_t id)
{
	const struct login_suite *suite = ioe_login_suite(id);

	return suite != NULL && login_is_pqid(suite) ? pqid_signature(suite) : NULL;
}

static int sign(struct login_call *call, struct ioe_field key, const struct ioe_rng *rng,
		uint8_t *out, size_t *out_len, const struct ioe_statement *statement)
{
	const struct login_record *own = &call->own;
	size_t len;

	IOE_TRY(ioe_input_check(statement->ad.data, statement->ad.len, IOE_AD_MAX));
	IOE_TRY(ioe_login_begin(call, IOE_TYPE_LOGIN_KEY, key));
	IOE_TRY(login_is_pqid(call->suite) ? 0 : IOE_ERR_TYPE);
	IOE_TRY(ioe_login_seed(call, rng, "sign", &PART(*own, CLIENT_SECRET), 1));

	const size_t signature_size = pqid_signature(call->suite)->signature_size;

	IOE_TRY(lay_out(
		out, out_len, &len, statement, call->suite->id,
		IOE_FIELDS(PART(*own, ID), PART(*own, CLIENT_PUBLIC), PART(*own, CREDENTIAL))));

	const int err =
		ioe_pqid_sign_fields(call, out + len, PART(*own, CLIENT_SECRET).data,
				     SIGNED(*own, statement->purpose, statement->ad, out, len));

	if (err != 0) {
		ioe_wipe(out, len + signature_size);
		return err;
	}
	*out_len = len + signature_size;
	ioe_declassify(out, *out_len);
	return 0;
}

IOE_SECRET_FRAME static int sign_and_wipe(struct ioe_field key, const struct ioe_rng *rng,
					  uint8_t *out, size_t *out_len,
					  const struct ioe_statement *statement)
{
	struct login_call call = {0};
	const int err = sign(&call, key, rng, out, out_len, statement);

	ioe_wipe(&call, sizeof(call));
	return err;
}

int ioe_statement_sign_pqid(struct ioe_field login_key, const struct ioe_rng *rng, uint8_t *out,
			    size_t *out_len, const struct ioe_statement *statement)
{
	return login_clear_stack(login_key.data, login_key.len,
				 sign_and_wipe(login_key, rng, out, out_len, statement));
}

static uint8_t suite_of(const struct ioe_verifier *verifier)
{
	return verifier->authority.data[IOE_HEADER_SIZE - 1];
}

int ioe_statement_start_pqid(const struct ioe_verifier *verifier, struct ioe_reader *reader,
			     enum ioe_type type, struct ioe_field whole)
{
	const uint8_t suite = ioe_read_header(reader, type, whole.data, whole.len);

	IOE_TRY(reader->error);
	IOE_TRY(algorithm_of(suite) != NULL ? 0 : IOE_ERR_UNSUPPORTED);
	return suite == suite_of(verifier) ? 0 : IOE_ERR_MISMATCH;
}

struct ioe_field ioe_statement_read_pqid(const struct ioe_verifier *verifier,
					 struct ioe_reader *reader, struct cls_claim *claim)
{
	const struct ioe_pq_signature *algorithm = algorithm_of(suite_of(verifier));

	claim->id = ioe_read_identity(reader);
	claim->PK = ioe_read(reader, algorithm->public_key_size + algorithm->signature_size);
	return ioe_read_rest(reader, algorithm->signature_size);
}

int ioe_statement_check_pqid(const struct ioe_verifier *verifier, const struct cls_claim *claim,
			     enum cls_purpose purpose, struct ioe_field ad, struct ioe_field whole)
{
	const struct ioe_pq_signature *algorithm = algorithm_of(suite_of(verifier));
	const size_t len = whole.len - algorithm->signature_size;
	struct login_record holder;
	struct policy_peer peer = {0};

	IOE_TRY(ioe_input_check(ad.data, ad.len, IOE_AD_MAX));
	IOE_TRY(ioe_login_read(&holder, IOE_TYPE_LOGIN_AUTHORITY, verifier->authority));
	PART(holder, ID) = claim->id;
	PART(holder, CLIENT_PUBLIC) = (struct ioe_field){claim->PK, algorithm->public_key_size};
	PART(holder, CREDENTIAL) = (struct ioe_field){claim->PK + algorithm->public_key_size,
						      algorithm->signature_size};
	IOE_TRY(ioe_pqid_verify_fields(holder.suite, claim->PK, whole.data + len,
				       SIGNED(holder, purpose, ad, whole.data, len)));

	const int err = ioe_pqid_check_credential(&holder, PART(holder, ANCHOR).data);

	IOE_TRY(err == IOE_ERR_CREDENTIAL ? IOE_ERR_FORGED : err);
	ioe_login_peer(&peer, &holder, claim->id);
	return ioe_policy_admit_peer(verifier->policy, &peer);
}
#endif

size_t ioe_statement_signature_size(uint8_t suite)
{
#ifdef CONFIG_IOE_PQID
	if (algorithm_of(suite) != NULL) {
		return algorithm_of(suite)->signature_size;
	}
#endif
#ifdef CONFIG_IOE_CLS
	if (ioe_cls_suite(suite) != NULL) {
		return cls_signature_size(ioe_cls_suite(suite));
	}
#endif
	return 0;
}
