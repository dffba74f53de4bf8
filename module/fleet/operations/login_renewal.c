/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A login credential under a new authority, within a renewal. Its secret follows from the present
 * login key and the renewal's pending secret, so it need not be stored until the parcel has come.
 */

#include "fleet/operations/handlers.h"
#include "schemes/hash.h"

/* A parcel's other keys, beside a response that is shorter than the key. */
#define PARCEL_ROOM 1024

static const struct ioe_domain domain = {"login-renewal", NULL, IOE_SHA256_SIZE};

static int repeat_seed(void *seed, uint8_t *out, size_t len)
{
	return ioe_hash_to_bytes(&domain, out, len, "draw", IOE_FIELDS({seed, IOE_SHA256_SIZE}));
}

static bool is_waiting(const struct ioe_device *device)
{
	return IOE_HAS(LOGIN) && ioe_key_type(device, IOE_HANDLE_LOGIN_KEY) == IOE_LOGIN_KEY &&
	       ioe_key_type(device, IOE_HANDLE_NEXT_PROVIDER) == IOE_LOGIN_PROVIDER;
}

/* A link that could not carry the answer must not hold up the device's other keys. */
bool ioe_login_renewal_is_due(struct job *job, struct key_record *scratch)
{
	return is_waiting(job->device) &&
	       ioe_key_read(job->device, scratch, IOE_HANDLE_LOGIN_KEY, IOE_LOGIN_KEY) == 0 &&
	       job->reply.len >= scratch->len + PARCEL_ROOM;
}

int ioe_login_renewal_begin(struct job *job, struct key_record *login_pending, size_t *request_len,
			    struct key_record *scratch, struct ioe_bytes cls_pending)
{
	uint8_t seed[IOE_SHA256_SIZE];
	const struct ioe_rng rng = {repeat_seed, seed};
	struct ioe_progress progress;
	struct ioe_login_context context = ioe_login_context_of(job, &progress);
	enum ioe_login_suite suite;
	struct ioe_identity own;

	context.rng = &rng;
	login_pending->len = *request_len = 0;
	if (!is_waiting(job->device)) {
		return 0;
	}
	IOE_TRY(ioe_key_read(job->device, scratch, IOE_HANDLE_LOGIN_KEY, IOE_LOGIN_KEY));
	IOE_TRY(ioe_login_inspect(&suite, &own, RECORD(*scratch)));

	int err = ioe_hash(&domain, seed, "seed",
			   IOE_FIELDS({RECORD(*scratch)}, {BYTES(cls_pending)}));

	if (err == 0) {
		err = ioe_key_read(job->device, scratch, IOE_HANDLE_NEXT_PROVIDER,
				   IOE_LOGIN_PROVIDER);
	}
	if (err == 0) {
		login_pending->len = sizeof(login_pending->bytes);
		*request_len = job->output_size;
		err = ioe_login_request(&context, login_pending->bytes, &login_pending->len,
					job->reply.data, request_len, RECORD(*scratch), &own);
	}
	ioe_wipe(seed, sizeof(seed));
	return err;
}

/* After a power cut between these writes, the provider still waits, and another renewal follows. */
int ioe_login_renewal_finish(struct ioe_device *device, struct key_record *scratch,
			     const struct key_record *login_pending, struct ioe_bytes response)
{
	scratch->len = sizeof(scratch->bytes);
	if (!is_waiting(device) || ioe_login_accept(scratch->bytes, &scratch->len,
						    RECORD(*login_pending), BYTES(response)) != 0) {
		return 0;
	}
	IOE_TRY(ioe_key_write(device, IOE_HANDLE_LOGIN_KEY, (struct ioe_bytes){RECORD(*scratch)}));
	IOE_TRY(key_fetch(device, scratch, IOE_HANDLE_NEXT_PROVIDER));
	IOE_TRY(ioe_key_write(device, IOE_HANDLE_PROVIDER, (struct ioe_bytes){RECORD(*scratch)}));
	lock_out_lanes(device);

	const int err = ioe_key_destroy(device, IOE_HANDLE_NEXT_PROVIDER);

	let_in_lanes(device);
	return err;
}
