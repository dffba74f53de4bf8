/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet/keys/statements.h"

#include "schemes/cls/sign.h"
#include "wire/identity.h"

static bool is_pqid_key(const struct ioe_device *device, ioe_handle key)
{
	return key_is_post_quantum(device, key, IOE_LOGIN_KEY);
}

/* Says why a handle will not do in a build that has no cls. */
static int refuse(const struct ioe_device *device, uint32_t key)
{
	const uint8_t type = ioe_key_type(device, key);

	return !is_handle(device, key) ? IOE_ERR_ARGUMENT
	       : type == KEY_NONE      ? IOE_ERR_NOT_FOUND
	       : type == KEY_DAMAGED   ? IOE_ERR_CORRUPT
				       : IOE_ERR_UNSUPPORTED;
}

IOE_OWN_FRAME static int identify_login_key(struct ioe_device *device,
					    struct ioe_identity *identity, ioe_handle key)
{
	enum ioe_login_suite suite;
	struct key_record record;
	int err = ioe_key_read(device, &record, key, IOE_LOGIN_KEY);

	err = err == 0 ? ioe_login_inspect(&suite, identity, RECORD(record)) : err;
	ioe_wipe(&record, sizeof(record));
	return err;
}

static int identify_cls_key(struct ioe_device *device, struct ioe_identity *identity,
			    ioe_handle key)
{
	const struct cls_signer *signer;

	IOE_TRY(IOE_HAS(CLS) ? ioe_key_load(device, &signer, key, IOE_CLS_KEY)
			     : refuse(device, key));
	ioe_identity_decode(identity, ioe_kept(&signer->id));
	return 0;
}

int ioe_key_identity(struct ioe_device *device, struct ioe_identity *identity, ioe_handle key)
{
	key = signing_key(device, key);
	lock_state(device);

	const int err = is_pqid_key(device, key) ? identify_login_key(device, identity, key)
						 : identify_cls_key(device, identity, key);

	unlock_state(device);
	return err;
}

IOE_OWN_FRAME static int sign_with_pqid(struct ioe_device *device, ioe_handle key, uint8_t *out,
					size_t *out_len, const struct ioe_statement *statement)
{
	struct key_record record;
	int err = ioe_key_read(device, &record, key, IOE_LOGIN_KEY);

	if (err == 0) {
		err = ioe_statement_sign_pqid((struct ioe_field){RECORD(record)}, &device->rng, out,
					      out_len, statement);
	}
	ioe_wipe(&record, sizeof(record));
	return err;
}

int ioe_key_sign(struct ioe_device *device, ioe_handle key, uint8_t *out, size_t *out_len,
		 const struct ioe_statement *statement)
{
	const struct ioe_cls_signer *signer;

	key = signing_key(device, key);
	if (is_pqid_key(device, key)) {
		return sign_with_pqid(device, key, out, out_len, statement);
	}
	if (!IOE_HAS(CLS)) {
		return refuse(device, key);
	}
	lock_state(device);

	int err = ioe_key_load(device, &signer, key, IOE_CLS_KEY);

	if (err == 0) {
		err = ioe_clear_stack(CLS_DEPTH, ioe_statement_sign_cls(signer, &device->rng, out,
									out_len, statement));
	}
	unlock_state(device);
	return err;
}

#ifdef CONFIG_IOE_PQID
/* The handle to try after that one, or 0. */
static uint32_t next_login_authority(const struct ioe_device *device, uint32_t key)
{
	while (is_handle(device, ++key)) {
		if (key_is_post_quantum(device, key, IOE_LOGIN_AUTHORITY) &&
		    (key == IOE_HANDLE_EARLIER_LOGIN_AUTHORITY ||
		     device->config->tries_retired_keys)) {
			return key;
		}
	}
	return 0;
}

static int load_login_authority(struct ioe_verifier *verifier, struct job *job, uint32_t key)
{
	struct ioe_device *device = job->device;
	const bool is_standard = key == IOE_HANDLE_LOGIN_AUTHORITY;
	const struct login_authority *authority;

	for (size_t i = 0; i < job->choice; i++) {
		key = next_login_authority(device, key);
	}
	IOE_TRY(ioe_key_load(device, &authority, key, IOE_LOGIN_AUTHORITY));
	job->has_next_choice = is_standard && next_login_authority(device, key) != 0;
	*verifier =
		(struct ioe_verifier){.authority = {RECORD(*authority)}, .policy = &device->policy};
	return 0;
}
#endif

int ioe_key_load_verifier(struct ioe_verifier *verifier, struct job *job, uint32_t key)
{
#ifdef CONFIG_IOE_PQID
	if (key_is_post_quantum(job->device, key, IOE_LOGIN_AUTHORITY)) {
		return load_login_authority(verifier, job, key);
	}
#endif
	return IOE_HAS(CLS) ? ioe_key_load_anchor(&verifier->cls, job, key, IOE_CLS_AUTHORITY)
			    : refuse(job->device, key);
}
