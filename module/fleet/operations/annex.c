/* SPDX-License-Identifier: Apache-2.0 */

/* What a bulletin has only the hash of, and a device fetches when it needs it. */

#include "backends/symmetric/symmetric.h"
#include "fleet/operations/handlers.h"
#include "fleet/query.h"
#include "schemes/policy.h"

static int hash_of(uint8_t digest[IOE_SHA256_SIZE], struct ioe_bytes record)
{
	struct ioe_sha256 hash;

	ioe_sha256_start(&hash);
	ioe_sha256_update(&hash, BYTES(record));
	return ioe_sha256_finish(&hash, digest);
}

static ioe_handle handle_for(uint8_t type)
{
	return type == IOE_LOGIN_PROVIDER ? IOE_HANDLE_PROVIDER : IOE_HANDLE_LOGIN_AUTHORITY;
}

/* IOE_ERR_EXISTS if the handle has the listed key. */
static int check_lacks(struct ioe_device *device, struct key_record *scratch, ioe_handle key,
		       struct ioe_field listed)
{
	uint8_t digest[IOE_SHA256_SIZE];

	if (ioe_key_type(device, key) != listed.data[0]) {
		return 0;
	}

	const int err = key_fetch(device, scratch, key);

	if (err != 0) {
		return own_failure(err);
	}
	IOE_TRY(hash_of(digest, (struct ioe_bytes){RECORD(*scratch)}));
	return memcmp(digest, listed.data + 1, sizeof(digest)) == 0 ? IOE_ERR_EXISTS : 0;
}

/*
 * Moves `entries` past the next hash of a key that the device has a use for, and lacks.
 * IOE_ERR_EXISTS if there is none.
 */
static int next_lacking(struct ioe_device *device, struct ioe_field *listed,
			struct ioe_field *entries, struct key_record *scratch)
{
	int err = IOE_ERR_EXISTS;

	while (IOE_HAS(LOGIN) && err == IOE_ERR_EXISTS &&
	       ioe_policy_next(entries, POLICY_KEY_HASH, listed)) {
		const uint8_t type = listed->data[0];

		if ((type == IOE_LOGIN_PROVIDER || type == IOE_LOGIN_AUTHORITY) &&
		    ioe_key_type(device, handle_for(type)) == type) {
			err = check_lacks(device, scratch, handle_for(type), *listed);
		}
		if (err == 0) {
			err = check_lacks(device, scratch, IOE_HANDLE_NEXT_PROVIDER, *listed);
		}
	}
	return err;
}

static int find_question(struct ioe_question *question, const struct job *job)
{
	struct ioe_device *device = job->device;
	struct ioe_identity own;
	struct key_record scratch;
	struct ioe_field entries;
	struct ioe_field listed;

	if (job->request.key != 0) {
		IOE_TRY(ioe_key_identity(device, &own, job->request.key));
		question->topic = IOE_TOPIC_PROOF;
		return ioe_tree_key(question->subject, own.name, own.name_len);
	}
	IOE_TRY(ioe_policy_entries(&device->policy, &entries));
	IOE_TRY(next_lacking(device, &listed, &entries, &scratch));
	question->topic = IOE_TOPIC_KEY;
	memcpy(question->subject, listed.data + 1, sizeof(question->subject));
	return 0;
}

int ioe_op_request_annex(struct job *job)
{
	uint8_t query[IOE_HEADER_SIZE + sizeof(struct ioe_question)];
	const int err = find_question((void *)ioe_record_start(query, IOE_TYPE_QUERY, 1), job);

	IOE_TRY(err == IOE_ERR_EXISTS ? 0 : err);
	return job_reply_with(job, query, err == 0 ? sizeof(query) : 0);
}

/* A provider under a new authority waits for the credential that goes with it. */
static int install_provider(struct ioe_device *device, struct key_record *scratch,
			    struct ioe_bytes provider)
{
	const ioe_handle next = IOE_HANDLE_NEXT_PROVIDER;
	const int err = ioe_key_read(device, scratch, IOE_HANDLE_LOGIN_KEY, IOE_LOGIN_KEY);

	IOE_TRY(own_failure(err));
	if (err != 0 || ioe_fields_equal(login_fingerprint_in(scratch->bytes),
					 login_fingerprint_in(provider.data))) {
		return ioe_key_write(device, IOE_HANDLE_PROVIDER, provider);
	}
	return key_has_place(device, next, IOE_LOGIN_PROVIDER)
		       ? ioe_key_write(device, next, provider)
		       : IOE_ERR_FULL;
}

static int install_authority(struct ioe_device *device, struct key_record *scratch,
			     struct ioe_bytes authority)
{
	const ioe_handle earlier = IOE_HANDLE_EARLIER_LOGIN_AUTHORITY;

	if (key_has_place(device, earlier, IOE_LOGIN_AUTHORITY)) {
		IOE_TRY(key_fetch(device, scratch, IOE_HANDLE_LOGIN_AUTHORITY));
		IOE_TRY(ioe_key_write(device, earlier, (struct ioe_bytes){RECORD(*scratch)}));
	}
	return ioe_key_write(device, IOE_HANDLE_LOGIN_AUTHORITY, authority);
}

static int take_key(struct ioe_device *device, struct key_record *scratch, struct ioe_bytes key)
{
	uint8_t digest[IOE_SHA256_SIZE];
	struct ioe_field entries;
	struct ioe_field listed;

	IOE_TRY(hash_of(digest, key));
	IOE_TRY(ioe_policy_entries(&device->policy, &entries));
	do {
		const int err = next_lacking(device, &listed, &entries, scratch);

		IOE_TRY(err == IOE_ERR_EXISTS ? IOE_ERR_NOT_FOUND : err);
	} while (memcmp(digest, listed.data + 1, sizeof(digest)) != 0);
	return listed.data[0] == IOE_LOGIN_PROVIDER ? install_provider(device, scratch, key)
						    : install_authority(device, scratch, key);
}

int ioe_op_apply_annex(struct job *job)
{
	const struct ioe_bytes annex = job->request.data;
	struct key_record scratch;
	int err;

	if (annex.len > 0 && key_is_login(annex.data[0])) {
		err = take_key(job->device, &scratch, annex);
		ioe_wipe(&scratch, sizeof(scratch));
		return err;
	}
	lock_out_lanes(job->device);
	err = ioe_bulletin_apply_proof(&job->device->policy, BYTES(annex));
	let_in_lanes(job->device);
	return err;
}
