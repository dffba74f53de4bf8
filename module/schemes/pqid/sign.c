/* SPDX-License-Identifier: Apache-2.0 */

/* Signatures on a user's messages. */

#include <ioe/pqid.h>

#include "arch/bytes.h"
#include "schemes/login/records.h"
#include "schemes/pqid/signature.h"

static int check_statement(const struct pqid_statement *statement)
{
	IOE_TRY(ioe_input_check(statement->context.data, statement->context.len, IOE_AD_MAX));
	/* A hash gives each field's length in four bytes. */
	return ioe_input_check(statement->message.data, statement->message.len, UINT32_MAX);
}

static int sign(struct login_call *call, const struct ioe_rng *rng, uint8_t *signature,
		size_t *signature_len, struct ioe_field key, const struct pqid_statement *statement)
{
	const struct login_record *own = &call->own;

	IOE_TRY(check_statement(statement));
	IOE_TRY(ioe_login_begin(call, IOE_TYPE_LOGIN_KEY, key));
	if (!login_is_pqid(call->suite)) {
		return IOE_ERR_TYPE;
	}

	const size_t stated = IOE_HEADER_SIZE + PART(*own, ID).len + PART(*own, CLIENT_PUBLIC).len +
			      PART(*own, CREDENTIAL).len + LOGIN_TIME_SIZE;
	const size_t size = stated + pqid_signature(call->suite)->signature_size;

	IOE_TRY(ioe_output_check_apart(signature, signature_len, size,
				       IOE_FIELDS(key, statement->context, statement->message)));
	IOE_TRY(ioe_login_seed(call, rng, "sign", &PART(*own, CLIENT_SECRET), 1));

	const int err = ioe_pqid_sign_statement(call, signature + stated, statement);

	if (err != 0) {
		ioe_wipe(signature, size);
		return err;
	}
	ioe_record_write(signature, IOE_TYPE_PQID_SIGNATURE, call->suite->id,
			 IOE_FIELDS(PART(*own, ID), PART(*own, CLIENT_PUBLIC),
				    PART(*own, CREDENTIAL), {statement->time, LOGIN_TIME_SIZE}));
	ioe_declassify(signature, size);
	*signature_len = size;
	return 0;
}

IOE_SECRET_FRAME static int pqid_sign(const struct ioe_rng *rng, uint8_t *signature,
				      size_t *signature_len, const uint8_t *key, size_t key_len,
				      uint32_t time, const uint8_t *ad, size_t ad_len,
				      const uint8_t *message, size_t message_len)
{
	struct login_call call = {0};
	const struct pqid_statement statement = {
		"message", call.time, {ad, ad_len}, {message, message_len}};

	ioe_put_be32(call.time, time);

	const int err = sign(&call, rng, signature, signature_len, (struct ioe_field){key, key_len},
			     &statement);

	ioe_wipe(&call, sizeof(call));
	return err;
}

int ioe_pqid_sign(const struct ioe_rng *rng, uint8_t *signature, size_t *signature_len,
		  const uint8_t *key, size_t key_len, uint32_t time, const uint8_t *ad,
		  size_t ad_len, const uint8_t *message, size_t message_len)
{
	return login_clear_stack(key, key_len,
				 pqid_sign(rng, signature, signature_len, key, key_len, time, ad,
					   ad_len, message, message_len));
}

int ioe_pqid_verify(const struct ioe_policy *policy, struct ioe_identity *signer, uint32_t *time,
		    const uint8_t *authority, size_t authority_len, const uint8_t *signature,
		    size_t signature_len, const uint8_t *ad, size_t ad_len, const uint8_t *message,
		    size_t message_len)
{
	struct pqid_statement statement = {"message", NULL, {ad, ad_len}, {message, message_len}};
	struct login_record holder;
	struct policy_peer peer;
	struct ioe_reader reader;

	if (signer == NULL || time == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(check_statement(&statement));
	IOE_TRY(ioe_policy_argument_check(policy));
	IOE_TRY(ioe_login_read(&holder, IOE_TYPE_LOGIN_AUTHORITY,
			       (struct ioe_field){authority, authority_len}));
	if (!login_is_pqid(holder.suite)) {
		return IOE_ERR_TYPE;
	}

	const struct ioe_pq_signature *algorithm = pqid_signature(holder.suite);

	if (ioe_read_header(&reader, IOE_TYPE_PQID_SIGNATURE, signature, signature_len) !=
	    holder.suite->id) {
		ioe_read_fail(&reader, IOE_ERR_MISMATCH);
	}
	PART(holder, ID) = ioe_read_identity(&reader);
	PART(holder, CLIENT_PUBLIC) = ioe_read_field(&reader, algorithm->public_key_size);
	PART(holder, CREDENTIAL) = ioe_read_field(&reader, algorithm->signature_size);
	statement.time = ioe_read(&reader, LOGIN_TIME_SIZE);

	const uint8_t *sigma = ioe_read(&reader, algorithm->signature_size);

	IOE_TRY(ioe_read_end(&reader));
	IOE_TRY(ioe_pqid_check_credential(&holder, PART(holder, ANCHOR).data));
	IOE_TRY(ioe_pqid_verify_statement(&holder, sigma, &statement));
	ioe_login_peer(&peer, &holder, PART(holder, ID));
	IOE_TRY(ioe_policy_admit_peer(policy, &peer));
	ioe_identity_decode(signer, PART(holder, ID));
	*time = ioe_get_be32(statement.time);
	return 0;
}
