/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/pqid/signature.h"

int ioe_pqid_keygen(const struct login_call *call, uint8_t *public_key, uint8_t *secret_key)
{
	uint8_t seed[IOE_PQ_SEED_SIZE];
	const int err = ioe_login_draw(call, seed, sizeof(seed), "key");

	if (err == 0) {
		pqid_signature(call->suite)->keygen(public_key, secret_key, seed);
		ioe_declassify(public_key, pqid_signature(call->suite)->public_key_size);
	}
	ioe_wipe(seed, sizeof(seed));
	return err;
}

/* SHA3-512, since SHA-256's collisions would be weaker than ML-DSA-65. */
static int digest_of(const struct login_suite *suite, uint8_t digest[IOE_SHA3_512_SIZE],
		     const char *label, const struct ioe_field *fields, size_t count)
{
	const struct ioe_domain wide = {suite->domain.suite, NULL, IOE_SHA3_512_SIZE};

	return ioe_hash(&wide, digest, label, fields, count);
}

int ioe_pqid_sign_fields(const struct login_call *call, uint8_t *signature,
			 const uint8_t *secret_key, const char *label,
			 const struct ioe_field *fields, size_t count)
{
	uint8_t digest[IOE_SHA3_512_SIZE];
	uint8_t seed[IOE_PQ_SEED_SIZE];

	IOE_TRY(digest_of(call->suite, digest, label, fields, count));

	int err = ioe_hash_to_bytes(
		call->domain, seed, sizeof(seed), "nonce",
		IOE_FIELDS({call->seed, sizeof(call->seed)}, {digest, sizeof(digest)}));

	if (err == 0) {
		err = pqid_signature(call->suite)
			      ->sign(signature, secret_key, seed, digest, sizeof(digest));
	}
	ioe_wipe(seed, sizeof(seed));
	return err;
}

int ioe_pqid_verify_fields(const struct login_suite *suite, const uint8_t *public_key,
			   const uint8_t *signature, const char *label,
			   const struct ioe_field *fields, size_t count)
{
	uint8_t digest[IOE_SHA3_512_SIZE];

	IOE_TRY(digest_of(suite, digest, label, fields, count));
	return pqid_signature(suite)->verify(public_key, signature, digest, sizeof(digest));
}

int ioe_pqid_check_credential(const struct login_record *holder, const uint8_t *anchor)
{
	const int err =
		ioe_pqid_verify_fields(holder->suite, anchor, PART(*holder, CREDENTIAL).data,
				       PQID_CERTIFIED(PART(*holder, FINGERPRINT), PART(*holder, ID),
						      PART(*holder, CLIENT_PUBLIC)));

	return err == IOE_ERR_FORGED ? IOE_ERR_CREDENTIAL : err;
}

/* Kilobytes long, and not of an attacker's choosing, so the quicker hash will do. */
int ioe_pqid_digest_holder(const struct login_record *holder, uint8_t digest[LOGIN_HASH_SIZE])
{
	return ioe_hash(&holder->suite->domain, digest, "holder",
			IOE_FIELDS(PART(*holder, FINGERPRINT), PART(*holder, ID),
				   PART(*holder, CLIENT_PUBLIC), PART(*holder, CREDENTIAL)));
}

#define STATED(digest, statement)                                                                  \
	(statement)->label,                                                                        \
		IOE_FIELDS({digest, sizeof(digest)}, {(statement)->time, LOGIN_TIME_SIZE},         \
			   (statement)->context, (statement)->message)

int ioe_pqid_sign_statement(const struct login_call *call, uint8_t *signature,
			    const struct pqid_statement *statement)
{
	uint8_t digest[LOGIN_HASH_SIZE];

	IOE_TRY(ioe_pqid_digest_holder(&call->own, digest));
	return ioe_pqid_sign_fields(call, signature, PART(call->own, CLIENT_SECRET).data,
				    STATED(digest, statement));
}

int ioe_pqid_verify_statement(const struct login_record *holder, const uint8_t *signature,
			      const struct pqid_statement *statement)
{
	uint8_t digest[LOGIN_HASH_SIZE];

	IOE_TRY(ioe_pqid_digest_holder(holder, digest));
	return ioe_pqid_verify_fields(holder->suite, PART(*holder, CLIENT_PUBLIC).data, signature,
				      STATED(digest, statement));
}
