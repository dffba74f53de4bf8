/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/login/records.h"
#include "schemes/pqid/signature.h"
#include "transport/bulletin.h"

static int keygen(const struct bulletin_suite *suite, const struct ioe_rng *rng, uint8_t *key,
		  size_t *key_len, uint8_t *issuer, size_t *issuer_len)
{
	const struct ioe_field secret = {key, IOE_FRAME_SIZE + suite->secret_size};
	struct login_call call = {0};

	IOE_TRY(ioe_output_check(key, key_len, secret.len));
	IOE_TRY(ioe_output_check_apart(issuer, issuer_len, IOE_FRAME_SIZE + suite->public_size,
				       &secret, 1));
	ioe_login_set_suite(&call, ioe_login_suite(suite->id));

	int err = ioe_login_seed(&call, rng, "issuer", NULL, 0);

	if (err == 0) {
		err = ioe_pqid_keygen(&call, issuer + IOE_HEADER_SIZE, key + IOE_HEADER_SIZE);
	}
	ioe_wipe(&call, sizeof(call));
	IOE_TRY(err);
	ioe_record_start(key, IOE_TYPE_BULLETIN_KEY, suite->id);
	ioe_record_start(issuer, IOE_TYPE_BULLETIN_ISSUER, suite->id);
	*key_len = ioe_record_seal(key, IOE_HEADER_SIZE + suite->secret_size);
	*issuer_len = ioe_record_seal(issuer, IOE_HEADER_SIZE + suite->public_size);
	return 0;
}

static int sign(const struct bulletin_suite *suite, const struct ioe_rng *rng, uint8_t *bulletin,
		size_t len, const uint8_t *secret)
{
	struct login_call call = {0};

	ioe_login_set_suite(&call, ioe_login_suite(suite->id));

	int err = ioe_login_seed(&call, rng, "sign", IOE_FIELDS({secret, suite->secret_size}));

	if (err == 0) {
		err = ioe_pqid_sign_fields(&call, bulletin + len, secret, "bulletin",
					   IOE_FIELDS({bulletin, len}));
		ioe_declassify(bulletin + len, suite->signature_size);
	}
	ioe_wipe(&call, sizeof(call));
	return err;
}

static int verify(const struct bulletin_suite *suite, const uint8_t *public_key,
		  struct ioe_field bulletin)
{
	bulletin.len -= suite->signature_size;
	return ioe_pqid_verify_fields(ioe_login_suite(suite->id), public_key,
				      bulletin.data + bulletin.len, "bulletin", &bulletin, 1);
}

bool ioe_bulletin_pqid_suite(struct bulletin_suite *suite, unsigned int id)
{
	const struct login_suite *login = ioe_login_suite(id);

	if (login == NULL || !login_is_pqid(login)) {
		return false;
	}

	const struct ioe_pq_signature *signature = pqid_signature(login);

	*suite = (struct bulletin_suite){login->id,
					 signature->secret_key_size,
					 signature->public_key_size,
					 signature->signature_size,
					 PQID_DEPTH,
					 keygen,
					 sign,
					 verify};
	return true;
}
