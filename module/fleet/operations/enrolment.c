/* SPDX-License-Identifier: Apache-2.0 */

/* Operations that put keys in and take them out. All run in the slow lane. */

#include <ioe/bls.h>

#include "fleet/operations/channel_table.h"
#include "fleet/operations/handlers.h"

/* One flipped bit can make a record vanish without an error, so either of two is the lock. */
static const enum ioe_type locks[] = {IOE_TYPE_STORED_LOCK, IOE_TYPE_STORED_SECOND_LOCK};

int ioe_enrolment_check_open(struct ioe_device *device)
{
	for (size_t i = 0; i < IOE_COUNT(locks); i++) {
		const int err = ioe_state_read(device, locks[i], NULL, 0);

		/* A lock that cannot be read is still a lock. */
		if (err != IOE_ERR_NOT_FOUND) {
			return err == IOE_ERR_STORAGE ? err : IOE_ERR_LOCKED;
		}
	}
	return 0;
}

static int lock(struct ioe_device *device)
{
	for (size_t i = 0; i < IOE_COUNT(locks); i++) {
		if (ioe_state_read(device, locks[i], NULL, 0) != 0) {
			IOE_TRY(ioe_state_write(device, locks[i], NULL, 0));
		}
	}
	return 0;
}

void ioe_enrolment_restore(struct ioe_device *device, bool must_lock)
{
	if ((must_lock || ioe_enrolment_check_open(device) == IOE_ERR_LOCKED) &&
	    lock(device) != 0) {
		device_log(device, IOE_SEVERITY_WARNING, "The lock is not stored twice", 0, 0);
	}
}

int ioe_op_import(struct job *job)
{
	const struct ioe_bytes record = job->request.data;

	IOE_TRY(ioe_key_check_vacant(job->device, job->request.key));
	if (record.len == 0) {
		return IOE_ERR_LENGTH;
	}
	if (record.data[0] == IOE_CLS_PENDING || record.data[0] == IOE_LOGIN_PENDING ||
	    record.data[0] == IOE_BLS_KEY || record.data[0] == IOE_BLS_PEER) {
		return IOE_ERR_TYPE;
	}
	return ioe_key_write(job->device, job->request.key, record);
}

static int check_bls_suite(uint32_t suite)
{
	return suite == IOE_BLS_BASIC || suite == IOE_BLS_POP ? 0 : IOE_ERR_UNSUPPORTED;
}

int ioe_op_import_bls_peer(struct job *job)
{
	const struct ioe_request *request = &job->request;
	struct key_record record;

	IOE_TRY(ioe_key_check_vacant(job->device, request->key));
	IOE_TRY(check_bls_suite(request->value));
	if (request->public_key.len != IOE_BLS_PUBLIC_KEY_SIZE ||
	    request->signature.len > IOE_BLS_SIGNATURE_SIZE) {
		return IOE_ERR_LENGTH;
	}
	record.len = ioe_frame(record.bytes, IOE_BLS_PEER, (uint8_t)request->value,
			       request->public_key, request->signature);
	return ioe_key_write(job->device, request->key, (struct ioe_bytes){RECORD(record)});
}

/* Stores the record unless making it failed, and wipes it. */
static int keep(const struct job *job, struct key_record *record, int err)
{
	if (err == 0) {
		err = job_may_continue(job);
	}
	if (err == 0) {
		err = ioe_key_write(job->device, job->request.key,
				    (struct ioe_bytes){RECORD(*record)});
	}
	ioe_wipe(record, sizeof(*record));
	return err;
}

int ioe_op_generate_bls(struct job *job)
{
	uint8_t secret[IOE_BLS_SECRET_KEY_SIZE] = {0};
	struct key_record record;

	IOE_TRY(ioe_key_check_vacant(job->device, job->request.key));
	IOE_TRY(check_bls_suite(job->request.value));

	const int err = ioe_bls_keygen(&job->device->rng, secret);

	record.len = ioe_frame(record.bytes, IOE_BLS_KEY, (uint8_t)job->request.value,
			       (struct ioe_bytes){secret, sizeof(secret)}, (struct ioe_bytes){0});
	ioe_wipe(secret, sizeof(secret));
	return keep(job, &record, err);
}

int ioe_op_generate_receiver(struct job *job)
{
	uint8_t destination[IOE_GSC_DESTINATION_KEY_SIZE];
	struct key_record record = {.len = IOE_GSC_RECEIVER_KEY_SIZE};

	IOE_TRY(ioe_key_check_vacant(job->device, job->request.key));
	return keep(job, &record,
		    ioe_gsc_receiver_keygen(&job->device->rng, record.bytes, destination));
}

static int request_login(struct job *job, struct key_record *pending,
			 const struct key_record *provider)
{
	const struct ioe_request *request = &job->request;
	struct ioe_identity identity = {.name_len = (uint8_t)request->name.len};
	struct ioe_progress progress;
	const struct ioe_login_context context = ioe_login_context_of(job, &progress);

	if (request->name.len > IOE_NAME_MAX ||
	    (request->data.len != 0 && request->data.len != 12)) {
		return IOE_ERR_ARGUMENT;
	}
	memcpy(identity.name, BYTES(request->name));
	if (request->data.len > 0) {
		identity.generation = ioe_get_be32(request->data.data);
		identity.rights = ioe_get_be32(request->data.data + 4);
		identity.expires = ioe_get_be32(request->data.data + 8);
	}
	return ioe_login_request(&context, pending->bytes, &pending->len, OUTPUT(job),
				 RECORD(*provider), &identity);
}

/* Whether an operation on that type is a login scheme's, and not cls's. */
static bool is_for_login(uint8_t type)
{
	return !IOE_HAS(CLS) || key_is_login(type);
}

int ioe_op_enrol_begin(struct job *job)
{
	struct ioe_device *device = job->device;
	const struct ioe_request *request = &job->request;
	const uint8_t held = ioe_key_type(device, request->key);
	const bool is_login = is_for_login(ioe_key_type(device, request->peer));
	struct key_record pending = {.len = sizeof(pending.bytes)};
	struct key_record peer;

	if (held != IOE_CLS_PENDING && held != IOE_LOGIN_PENDING) {
		IOE_TRY(ioe_key_check_vacant(device, request->key));
	}

	int err = ioe_key_read(device, &peer, request->peer,
			       is_login ? IOE_LOGIN_PROVIDER : IOE_CLS_AUTHORITY);

	if (err == 0) {
		err = is_login ? request_login(job, &pending, &peer)
			       : ioe_cls_request(&device->rng, pending.bytes, &pending.len,
						 OUTPUT(job), RECORD(peer), BYTES(request->name));
	}
	/* The handle may have been that of a secret. */
	ioe_wipe(&peer, sizeof(peer));
	return keep(job, &pending, err);
}

/* The key replaces the pending secret in one write. */
int ioe_op_enrol_finish(struct job *job)
{
	const bool is_login = is_for_login(ioe_key_type(job->device, job->request.key));
	struct key_record key = {.len = sizeof(key.bytes)};
	struct key_record pending;
	const bool takes_parcels = IOE_HAS(RENEWAL) && IOE_HAS(CLS);
	int err = ioe_key_read(job->device, &pending, job->request.key,
			       is_login ? IOE_LOGIN_PENDING : IOE_CLS_PENDING);

	if (err == 0 && takes_parcels && job->request.data.len > 0 &&
	    job->request.data.data[0] == IOE_TYPE_PARCEL) {
		err = ioe_parcel_install(job, &key, job->request.key,
					 (struct ioe_bytes){RECORD(pending)});
		ioe_wipe(&pending, sizeof(pending));
		return err;
	}
	if (err == 0) {
		err = (is_login ? ioe_login_accept : ioe_cls_accept)(
			key.bytes, &key.len, RECORD(pending), BYTES(job->request.data));
	}
	ioe_wipe(&pending, sizeof(pending));
	return keep(job, &key, err);
}

static int destroy(struct ioe_device *device, uint32_t key)
{
	IOE_TRY(is_handle(device, key) ? 0 : IOE_ERR_ARGUMENT);
	/* Whatever this build has: earlier firmware may have kept a session. */
	IOE_TRY(ioe_lasting_session_end(device, NULL));
	IOE_TRY(IOE_HAS(PQID) && key == IOE_HANDLE_LOGIN_KEY ? ioe_logins_forget_known(device) : 0);
	lock_out_lanes(device);

	const int err = ioe_key_destroy(device, key);

	ioe_channels_close(device, key, 0);
	let_in_lanes(device);
	return err;
}

int ioe_op_destroy(struct job *job)
{
	return destroy(job->device, job->request.key);
}

int ioe_op_lock(struct job *job)
{
	IOE_TRY(lock(job->device));
	device_log(job->device, IOE_SEVERITY_INFO, "Enrolment is locked", 0, 0);
	return 0;
}

/*
 * The gateway's epochs, the count of starts and the commands' serials stay, so that the same
 * identity could not be made to take old readings, handshakes or commands.
 */
int ioe_op_erase(struct job *job)
{
	struct ioe_device *device = job->device;

	for (uint32_t key = 1; key <= device->config->handles; key++) {
		IOE_TRY(destroy(device, key));
	}
	/* Firmware with more handles may have left keys too. */
	for (uint32_t key = device->config->handles + 1; key <= HANDLES_MAX; key++) {
		IOE_TRY(ioe_store_delete(device, IOE_SHELF_KEYS, key));
	}
	IOE_TRY(ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_CLS_PENDING));
	IOE_TRY(ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_STORED_RENEWAL_SEED));
	IOE_TRY(ioe_held_policy_erase(device));
	IOE_TRY(ioe_gateways_erase(device));
	if (device->config->port->scrub != NULL) {
		IOE_TRY(device->config->port->scrub(device->config->context));
	}
	for (size_t i = 0; i < IOE_COUNT(locks); i++) {
		IOE_TRY(ioe_store_delete(device, IOE_SHELF_STATE, locks[i]));
	}
	device_log(device, IOE_SEVERITY_WARNING, "Every key is erased", 0, 0);
	return 0;
}
