/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A login credential within a classical renewal: under a new authority, or to become post-quantum.
 * Its secret follows from the present login key and the renewal's pending secret, so it need not be
 * stored until the parcel has come.
 */

#include "fleet/operations/handlers.h"
#include "schemes/hash.h"
#include "schemes/policy.h"
#include "transport/renewal_pqid.h"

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

static bool can_move(const struct ioe_device *device)
{
	const ioe_handle issuer = IOE_HANDLE_POST_QUANTUM_ISSUER;

	return IOE_HAS(BULLETIN) &&
	       key_is_post_quantum(device, IOE_HANDLE_LOGIN_KEY, IOE_LOGIN_KEY) &&
	       key_is_post_quantum(device, IOE_HANDLE_PROVIDER, IOE_LOGIN_PROVIDER) &&
	       key_has_place(device, IOE_HANDLE_LOGIN_AUTHORITY, IOE_LOGIN_AUTHORITY) &&
	       is_handle(device, issuer) && ioe_key_type(device, issuer) == KEY_NONE;
}

/* One whose link could not carry its next request would never renew again. */
bool ioe_login_renewal_moves_over(const struct job *job)
{
	const struct ioe_device *device = job->device;
	struct ioe_field entries;
	struct ioe_field listed;

	if (!IOE_HAS(PQID) || !can_move(device) ||
	    ioe_policy_entries(&device->policy, &entries) != 0) {
		return false;
	}

	const size_t size =
		IOE_HAS(PQID) ? ioe_pqid_renewal_size(device->suites[IOE_HANDLE_LOGIN_KEY - 1]) : 0;

	while (size > 0 && ioe_policy_next(&entries, POLICY_KEY_HASH, &listed)) {
		if (listed.data[0] == IOE_BULLETIN_ISSUER) {
			return job->reply.len >= size;
		}
	}
	return false;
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
	IOE_TRY(ioe_key_read(job->device, scratch, IOE_HANDLE_LOGIN_KEY, IOE_LOGIN_KEY));
	IOE_TRY(ioe_login_inspect(&suite, &own, RECORD(*scratch)));

	int err = ioe_hash(&domain, seed, "seed",
			   IOE_FIELDS({RECORD(*scratch)}, {BYTES(cls_pending)}));

	if (err == 0) {
		err = ioe_key_read(job->device, scratch,
				   is_waiting(job->device) ? IOE_HANDLE_NEXT_PROVIDER
							   : IOE_HANDLE_PROVIDER,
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

int ioe_login_renewal_take_provider(struct ioe_device *device, struct key_record *scratch,
				    struct ioe_field fingerprint)
{
	if (!is_waiting(device)) {
		return 0;
	}
	IOE_TRY(key_fetch(device, scratch, IOE_HANDLE_NEXT_PROVIDER));
	if (!ioe_fields_equal(login_fingerprint_in(scratch->bytes), fingerprint)) {
		return 0;
	}
	IOE_TRY(ioe_key_write(device, IOE_HANDLE_PROVIDER, (struct ioe_bytes){RECORD(*scratch)}));
	lock_out_lanes(device);

	const int err = ioe_key_destroy(device, IOE_HANDLE_NEXT_PROVIDER);

	let_in_lanes(device);
	return err;
}

/* After a power cut between these writes, the provider still waits, and another renewal follows. */
int ioe_login_renewal_finish(struct ioe_device *device, struct key_record *scratch,
			     const struct key_record *login_pending, struct ioe_bytes response)
{
	scratch->len = sizeof(scratch->bytes);

	const int err = ioe_login_accept(scratch->bytes, &scratch->len, RECORD(*login_pending),
					 BYTES(response));

	IOE_TRY(own_failure(err));
	IOE_TRY(err == 0 ? 0 : IOE_ERR_MISMATCH);
	IOE_TRY(ioe_key_write(device, IOE_HANDLE_LOGIN_KEY, (struct ioe_bytes){RECORD(*scratch)}));
	return ioe_login_renewal_take_provider(device, scratch,
					       login_fingerprint_in(login_pending->bytes));
}

/* The issuer is last, since from then on the device needs the authority. */
int ioe_login_renewal_move(struct ioe_device *device, struct ioe_bytes authority,
			   struct ioe_bytes issuer)
{
	if (!can_move(device) || !is_post_quantum(BYTES(authority)) ||
	    !is_post_quantum(BYTES(issuer))) {
		return 0;
	}
	/* After the last write, no repeat of this renewal would end it. */
	IOE_TRY(HAS_LASTING_SESSION ? ioe_lasting_session_end(device, NULL) : 0);
	IOE_TRY(ioe_key_write(device, IOE_HANDLE_LOGIN_AUTHORITY, authority));
	IOE_TRY(ioe_key_write(device, IOE_HANDLE_POST_QUANTUM_ISSUER, issuer));
	device_log(device, IOE_SEVERITY_INFO, "It now obeys only post-quantum signatures", 0, 0);
	return 0;
}
