/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The renewal of a post-quantum device. Its only pending secret is a seed, from which the next keys
 * follow, so it holds one key record at a time.
 */

#include "fleet/operations/handlers.h"
#include "schemes/policy.h"
#include "schemes/random.h"
#include "transport/renewal_pqid.h"

struct renewing {
	struct key_record record;
	struct login_authority authority;
	struct ioe_identity identity;
	uint8_t seed[IOE_RENEWAL_SEED_SIZE];
	uint8_t cls_authority[IOE_CLS_AUTHORITY_MAX_SIZE];
	uint8_t cls_request[IOE_CLS_REQUEST_MAX_SIZE];
	uint8_t cls_pending[IOE_CLS_PENDING_MAX_SIZE];
	size_t cls_pending_len;
	struct ioe_pqid_pending pending;
};

static bool has_cls_key(const struct ioe_device *device)
{
	return IOE_HAS(CLS) && ioe_key_type(device, IOE_HANDLE_KEY) == IOE_CLS_KEY;
}

static struct ioe_field fingerprint_of(const struct login_authority *authority)
{
	return (struct ioe_field){authority->bytes + IOE_HEADER_SIZE, LOGIN_FINGERPRINT_SIZE};
}

/* Leaves the login key in the record. */
static int read_keys(struct ioe_device *device, struct renewing *own)
{
	enum ioe_login_suite suite;

	IOE_TRY(ioe_key_read(device, &own->record, IOE_HANDLE_LOGIN_AUTHORITY,
			     IOE_LOGIN_AUTHORITY));
	IOE_TRY(ioe_login_inspect(&suite, &own->identity, RECORD(own->record)));
	memcpy(own->authority.bytes, RECORD(own->record));
	own->authority.len = own->record.len;
	own->pending = (struct ioe_pqid_pending){
		.seed = own->seed, .device = &own->identity, .authority = {RECORD(own->authority)}};
	IOE_TRY(ioe_key_read(device, &own->record, IOE_HANDLE_LOGIN_KEY, IOE_LOGIN_KEY));
	return ioe_login_inspect(&suite, &own->identity, RECORD(own->record));
}

static int draw_for_cls(void *context, uint8_t *out, size_t len)
{
	static const struct ioe_domain domain = {"login-renewal", NULL, IOE_SHA256_SIZE};
	const struct renewing *own = context;

	return ioe_hash_to_bytes(&domain, out, len, "cls",
				 IOE_FIELDS({own->seed, sizeof(own->seed)},
					    fingerprint_of(&own->authority),
					    own->pending.cls_authority));
}

static int derive_cls_request(struct ioe_device *device, struct renewing *own)
{
	struct ioe_pqid_pending *pending = &own->pending;

	if (!has_cls_key(device)) {
		return 0;
	}
	IOE_TRY(ioe_key_read(device, &own->record, IOE_HANDLE_AUTHORITY, IOE_CLS_AUTHORITY));
	IOE_TRY(own->record.len <= sizeof(own->cls_authority) ? 0 : IOE_ERR_UNSUPPORTED);
	memcpy(own->cls_authority, RECORD(own->record));
	pending->cls_authority = (struct ioe_field){own->cls_authority, own->record.len};
	pending->cls_request = (struct ioe_field){own->cls_request, sizeof(own->cls_request)};
	own->cls_pending_len = sizeof(own->cls_pending);
	return IOE_HAS(CLS)
		       ? ioe_cls_request(&(struct ioe_rng){draw_for_cls, own}, own->cls_pending,
					 &own->cls_pending_len, own->cls_request,
					 &pending->cls_request.len, BYTES(pending->cls_authority),
					 own->identity.name, own->identity.name_len)
		       : 0;
}

/* A cls key and a member's key end with the fields of the anchor that they rest on. */
static bool is_outdated(const struct ioe_device *device, const struct key_record *key,
			enum ioe_key_role role, enum ioe_type anchor)
{
	const struct ioe_field listed = ioe_policy_current_key(&device->policy, role, anchor);
	const size_t end = key->len - IOE_CHECKSUM_SIZE;

	return listed.len > 0 &&
	       (listed.len > end || memcmp(key->bytes + end - listed.len, BYTES(listed)) != 0);
}

/* With the login key in the record. */
static int check_lacks_keys(struct ioe_device *device, bool *lacks_keys, struct renewing *own)
{
	struct key_record *key = &own->record;
	uint8_t encoded[IOE_IDENTITY_MAX_SIZE];
	struct ioe_field id;
	uint32_t rights;

	IOE_TRY(ioe_held_rights(device, &rights, &own->identity));
	*lacks_keys = rights != own->identity.rights ||
		      !ioe_fields_equal(login_fingerprint_in(key->bytes),
					fingerprint_of(&own->authority));
	if (has_cls_key(device)) {
		IOE_TRY(ioe_identity_encode(&id, encoded, &own->identity));
		IOE_TRY(ioe_key_read(device, key, IOE_HANDLE_KEY, IOE_CLS_KEY));
		*lacks_keys |= memcmp(key->bytes + IOE_HEADER_SIZE, BYTES(id)) != 0 ||
			       is_outdated(device, key, IOE_KEY_AUTHORITY, IOE_TYPE_CLS_AUTHORITY);
	}
	if (IOE_HAS(GSC) && ioe_key_type(device, IOE_HANDLE_MEMBER) == IOE_GSC_MEMBER_KEY) {
		IOE_TRY(ioe_key_read(device, key, IOE_HANDLE_MEMBER, IOE_GSC_MEMBER_KEY));
		*lacks_keys |= is_outdated(device, key, IOE_KEY_GROUP, IOE_TYPE_GSC_GROUP_KEY);
	}
	return 0;
}

/* Not with ioe_state_read(), which leaves a copy on the stack. */
static int read_seed(struct ioe_device *device, struct renewing *own)
{
	struct key_record *record = &own->record;

	record->len = sizeof(record->bytes);
	IOE_TRY(ioe_store_read(device, IOE_SHELF_STATE, IOE_TYPE_STORED_RENEWAL_SEED, record->bytes,
			       &record->len));
	IOE_TRY(ioe_frame_check(RECORD(*record)));
	memcpy(own->seed, record->bytes + IOE_HEADER_SIZE, sizeof(own->seed));
	return record->len == IOE_FRAME_SIZE + sizeof(own->seed) ? 0 : IOE_ERR_CORRUPT;
}

static int make_seed(struct ioe_device *device, struct renewing *own)
{
	IOE_TRY(ioe_random_seed(&device->rng, own->seed));
	own->record.len = ioe_frame(own->record.bytes, IOE_TYPE_STORED_RENEWAL_SEED, 1,
				    IOE_BYTES(own->seed, sizeof(own->seed)), IOE_NO_BYTES);
	return ioe_store_write(device, IOE_SHELF_STATE, IOE_TYPE_STORED_RENEWAL_SEED,
			       RECORD(own->record));
}

static int ask(struct job *job, struct renewing *own)
{
	struct ioe_device *device = job->device;
	struct ioe_renewal_details details = {.is_dated = true, .time = ioe_clock_refresh(device)};
	const uint64_t soon = details.time + UINT64_C(86400) * device->config->renewal_days;
	const int err = read_seed(device, own);

	IOE_TRY(own_failure(err));
	IOE_TRY(read_keys(device, own));
	IOE_TRY(check_lacks_keys(device, &details.lacks_keys, own));

	const uint32_t expires = own->identity.expires;
	bool is_due = details.lacks_keys || (expires != 0 && soon >= expires);

	IOE_TRY(HAS_PERIODS ? ioe_periods_check_due(device, &is_due, &details.lacks_keys,
						    &own->record, expires)
			    : 0);
	/* One that has begun must end, since a power cut may have left only some of its keys. */
	if (err == IOE_ERR_NOT_FOUND && job->request.value == 0 && !is_due) {
		job->reply.len = 0;
		return 0;
	}
	IOE_TRY(err != 0 ? make_seed(device, own) : 0);
	IOE_TRY(derive_cls_request(device, own));
	IOE_TRY(ioe_key_read(device, &own->record, IOE_HANDLE_LOGIN_KEY, IOE_LOGIN_KEY));
	return ioe_pqid_renewal_request(&device->rng, OUTPUT(job), RECORD(own->record),
					&own->pending, &details);
}

IOE_OWN_FRAME int ioe_post_quantum_renewal_ask(struct job *job)
{
	struct renewing own;
	const int err = ask(job, &own);

	ioe_wipe(&own, sizeof(own));
	return err;
}

/* Each write leaves a set of keys that works, and the seed then brings the same parcel again. */
static int install(struct job *job, struct renewing *own)
{
	struct ioe_device *device = job->device;
	struct key_record *key = &own->record;
	struct ioe_bytes contents = {job->reply.data, job->output_size};

	IOE_TRY(read_seed(device, own));
	IOE_TRY(read_keys(device, own));
	/* It may be stolen, and its successor not yet fetched. */
	IOE_TRY(ioe_held_policy_refresh(device));
	if (ioe_policy_has_retired(&device->policy, IOE_KEY_AUTHORITY,
				   device->suites[IOE_HANDLE_LOGIN_AUTHORITY - 1],
				   fingerprint_of(&own->authority))) {
		return IOE_ERR_REVOKED;
	}
	IOE_TRY(derive_cls_request(device, own));
	key->len = sizeof(key->bytes);
	IOE_TRY(ioe_pqid_parcel_open(key->bytes, &key->len, job->reply.data, &contents.len,
				     &own->pending, BYTES(job->request.data)));
	IOE_TRY(ioe_key_write(device, IOE_HANDLE_LOGIN_KEY, (struct ioe_bytes){RECORD(*key)}));
	IOE_TRY(ioe_login_renewal_take_provider(device, key, fingerprint_of(&own->authority)));
	return ioe_parcel_store(
		device, key, IOE_HANDLE_KEY,
		IOE_BYTES(own->cls_pending, has_cls_key(device) ? own->cls_pending_len : 0),
		contents);
}

IOE_OWN_FRAME int ioe_post_quantum_renewal_install(struct job *job)
{
	struct renewing own;
	const int err = install(job, &own);

	ioe_wipe(&own, sizeof(own));
	ioe_wipe(job->reply.data, job->output_size);
	return err;
}
