/* SPDX-License-Identifier: Apache-2.0 */

/* New keys for the standard handles, even on a locked device. All of it runs in the slow lane. */

#include "transport/renewal.h"

#include "fleet/operations/handlers.h"

struct pending {
	size_t len;
	uint8_t bytes[IOE_CLS_PENDING_MAX_SIZE];
};

static int read_pending(struct ioe_device *device, struct pending *pending)
{
	pending->len = sizeof(pending->bytes);
	return ioe_store_read(device, IOE_SHELF_STATE, IOE_TYPE_CLS_PENDING, pending->bytes,
			      &pending->len);
}

struct asking {
	/* Each serves as scratch too. */
	struct key_record key, other;
	struct pending pending;
	struct ioe_cls_signer signer;
	struct ioe_identity identity;
	struct ioe_renewal_details details;
	bool asks_for_login;
};

static int check_due(struct job *job, bool *is_due, struct asking *own)
{
	struct ioe_device *device = job->device;
	bool *lacks_keys = &own->details.lacks_keys;
	uint32_t rights;

	own->other.len = 0;
	if (ioe_key_type(device, IOE_HANDLE_MEMBER) == IOE_GSC_MEMBER_KEY && IOE_HAS(GSC)) {
		IOE_TRY(ioe_key_read(device, &own->other, IOE_HANDLE_MEMBER, IOE_GSC_MEMBER_KEY));
	}
	lock_state(device);

	const int err =
		ioe_renewal_is_due(&device->policy, is_due, device->config->renewal_days * 86400U,
				   RECORD(own->key), RECORD(own->other));

	unlock_state(device);
	IOE_TRY(err);
	IOE_TRY(ioe_held_rights(device, &rights, &own->identity));
	own->details.moves_over = IOE_HAS(PQID) && ioe_login_renewal_moves_over(job);
	own->asks_for_login = IOE_HAS(LOGIN) && (own->details.moves_over ||
						 ioe_login_renewal_is_due(job, &own->other));
	*lacks_keys = rights != own->identity.rights || own->asks_for_login;
	*is_due |= *lacks_keys;
	return HAS_PERIODS ? ioe_periods_check_due(device, is_due, lacks_keys, &own->other,
						   own->identity.expires)
			   : 0;
}

static int sign_request(struct job *job, struct asking *own)
{
	const struct ioe_bytes pending = {RECORD(own->pending)};
	struct ioe_field *login = &own->details.login_request;

	*login = (struct ioe_field){job->reply.data, 0};
	if (IOE_HAS(LOGIN) && own->asks_for_login) {
		IOE_TRY(ioe_login_renewal_begin(job, &own->key, &login->len, &own->other, pending));
	}
	IOE_TRY(ioe_key_read(job->device, &own->other, IOE_HANDLE_AUTHORITY, IOE_CLS_AUTHORITY));
	return ioe_renewal_request_with(&own->signer, &job->device->rng, OUTPUT(job),
					(struct ioe_field){RECORD(own->other)},
					(struct ioe_field){BYTES(pending)}, &own->details);
}

static int start_afresh(struct job *job, struct asking *own)
{
	size_t unused_len = job->reply.len;

	own->pending.len = sizeof(own->pending.bytes);
	IOE_TRY(ioe_key_read(job->device, &own->other, IOE_HANDLE_AUTHORITY, IOE_CLS_AUTHORITY));
	IOE_TRY(ioe_cls_request(&job->device->rng, own->pending.bytes, &own->pending.len,
				job->reply.data, &unused_len, RECORD(own->other),
				own->identity.name, own->identity.name_len));
	IOE_TRY(ioe_store_write(job->device, IOE_SHELF_STATE, IOE_TYPE_CLS_PENDING,
				RECORD(own->pending)));
	return sign_request(job, own);
}

static int ask(struct job *job, struct asking *own)
{
	struct ioe_device *device = job->device;
	int err = read_pending(device, &own->pending);
	bool is_due = false;

	IOE_TRY(own_failure(err));
	IOE_TRY(ioe_key_read(device, &own->key, IOE_HANDLE_KEY, IOE_CLS_KEY));
	IOE_TRY(ioe_key_identity(device, &own->identity, IOE_HANDLE_KEY));
	own->details =
		(struct ioe_renewal_details){.is_dated = true, .time = ioe_clock_refresh(device)};
	IOE_TRY(check_due(job, &is_due, own));
	/* One that has begun must end, since a power cut may have left only some of its keys. */
	if (err == IOE_ERR_NOT_FOUND && job->request.value == 0 && !is_due) {
		job->reply.len = 0;
		return 0;
	}
	IOE_TRY(ioe_cls_signer_load(&own->signer, RECORD(own->key)));
	if (err == 0 && ioe_frame_check(RECORD(own->pending)) == 0) {
		err = sign_request(job, own);
		/* The parcel for this secret may be on its way, so only a new authority ends it. */
		if (err != IOE_ERR_MISMATCH) {
			return err;
		}
	}
	return start_afresh(job, own);
}

IOE_OWN_FRAME static int ask_with_cls(struct job *job)
{
	struct asking own;
	const int err = ask(job, &own);

	ioe_wipe(&own, sizeof(own));
	return err;
}

int ioe_op_request_renewal(struct job *job)
{
	if (IOE_HAS(PQID) && device_is_post_quantum(job->device)) {
		return ioe_post_quantum_renewal_ask(job);
	}
	return IOE_HAS(CLS) ? ask_with_cls(job) : IOE_ERR_NOT_FOUND;
}

static int next_record(struct ioe_bytes *record, struct ioe_bytes *rest)
{
	if (rest->len <= 4 || ioe_get_be32(rest->data) > rest->len - 4) {
		return IOE_ERR_LENGTH;
	}
	*record = (struct ioe_bytes){rest->data + 4, ioe_get_be32(rest->data)};
	*rest = (struct ioe_bytes){record->data + record->len, rest->len - 4 - record->len};
	return record->len > 0 ? 0 : IOE_ERR_LENGTH;
}

/* Empty if there is none. */
static struct ioe_bytes find_record(struct ioe_bytes contents, uint8_t type)
{
	struct ioe_bytes record;

	while (next_record(&record, &contents) == 0) {
		if (record.data[0] == type) {
			return record;
		}
	}
	return IOE_NO_BYTES;
}

/* It leaves out what this build, or this application, has no place for. */
static int store_other_key(struct ioe_device *device, struct key_record *scratch,
			   struct ioe_bytes record)
{
	const uint8_t type = record.data[0];
	const ioe_handle key =
		type == IOE_GSC_MEMBER_KEY ? IOE_HANDLE_MEMBER : IOE_HANDLE_IDKA_NODE;

	if (HAS_PERIODS && type == IOE_GSC_PERIODS) {
		return ioe_periods_install(device, scratch, record);
	}
	if ((type != IOE_GSC_MEMBER_KEY && type != IOE_IDKA_NODE_KEY) ||
	    !key_has_place(device, key, type)) {
		return 0;
	}

	const int err = ioe_key_write(device, key, record);

	return err == IOE_ERR_UNSUPPORTED ? 0 : err;
}

/* Its response is the first of the contents. */
static int make_cls_key(struct key_record *key, struct ioe_bytes pending, struct ioe_bytes contents)
{
	struct ioe_bytes response;

	IOE_TRY(next_record(&response, &contents));
	key->len = sizeof(key->bytes);
	return IOE_HAS(CLS) ? ioe_cls_accept(key->bytes, &key->len, BYTES(pending), BYTES(response))
			    : IOE_ERR_UNSUPPORTED;
}

/* Each write leaves a set of keys that works, and the cls key's ends an enrolment. */
int ioe_parcel_store(struct ioe_device *device, struct key_record *scratch, ioe_handle handle,
		     struct ioe_bytes pending, struct ioe_bytes contents)
{
	struct ioe_bytes record;

	IOE_TRY(pending.len > 0 ? make_cls_key(scratch, pending, contents) : 0);
	for (struct ioe_bytes rest = contents; rest.len > 0;) {
		IOE_TRY(next_record(&record, &rest));
		IOE_TRY(store_other_key(device, scratch, record));
	}
	if (pending.len == 0) {
		return 0;
	}
	/* The others have used its room. */
	IOE_TRY(make_cls_key(scratch, pending, contents));
	return ioe_key_write(device, handle, (struct ioe_bytes){RECORD(*scratch)});
}

static int open_parcel(struct job *job, struct ioe_bytes *contents, struct ioe_bytes pending)
{
	*contents = (struct ioe_bytes){job->reply.data, job->output_size};
	return ioe_parcel_open(job->reply.data, &contents->len, BYTES(pending),
			       BYTES(job->request.data));
}

/* IOE_ERR_MISMATCH if the parcel has none that it can use. */
static int store_credential(struct job *job, struct key_record records[2], struct ioe_bytes pending,
			    struct ioe_bytes contents)
{
	size_t unused_len;

	if (find_record(contents, IOE_TYPE_LOGIN_RESPONSE).len == 0 ||
	    ioe_key_type(job->device, IOE_HANDLE_LOGIN_KEY) != IOE_LOGIN_KEY) {
		return IOE_ERR_MISMATCH;
	}
	IOE_TRY(make_cls_key(records, pending, contents));
	/* That is slow, so the parcel must be authentic first; and it uses the same buffer. */
	const int err = ioe_login_renewal_begin(job, &records[1], &unused_len, records, pending);

	IOE_TRY(own_failure(err));
	IOE_TRY(err == IOE_ERR_CANCELLED ? err : 0);
	IOE_TRY(open_parcel(job, &contents, pending));
	return err != 0 ? IOE_ERR_MISMATCH
			: ioe_login_renewal_finish(job->device, records, &records[1],
						   find_record(contents, IOE_TYPE_LOGIN_RESPONSE));
}

/* An enrolment has one record, and takes no credential. */
static int install(struct job *job, struct key_record *records, size_t count, ioe_handle handle,
		   struct ioe_bytes pending)
{
	struct ioe_bytes contents;

	IOE_TRY(open_parcel(job, &contents, pending));

	const int err = IOE_HAS(LOGIN) && count > 1
				? store_credential(job, records, pending, contents)
				: IOE_ERR_MISMATCH;

	IOE_TRY(err == IOE_ERR_MISMATCH ? 0 : err);
	IOE_TRY(ioe_parcel_store(job->device, records, handle, pending, contents));
	/* Only a credential that the authority has on record can ask for the next. */
	return IOE_HAS(PQID) && err == 0
		       ? ioe_login_renewal_move(job->device,
						find_record(contents, IOE_LOGIN_AUTHORITY),
						find_record(contents, IOE_BULLETIN_ISSUER))
		       : 0;
}

static int install_and_wipe(struct job *job, struct key_record *records, size_t count,
			    ioe_handle handle, struct ioe_bytes pending)
{
	const int err = install(job, records, count, handle, pending);

	ioe_wipe(records, count * sizeof(*records));
	ioe_wipe(job->reply.data, job->output_size);
	return err;
}

int ioe_parcel_install(struct job *job, struct key_record *scratch, ioe_handle handle,
		       struct ioe_bytes pending)
{
	return install_and_wipe(job, scratch, 1, handle, pending);
}

IOE_OWN_FRAME static int install_with_cls(struct job *job)
{
	struct key_record records[1 + IOE_HAS(LOGIN)];
	struct pending pending;
	int err = ioe_key_type(job->device, IOE_HANDLE_KEY) == IOE_CLS_KEY
			  ? read_pending(job->device, &pending)
			  : IOE_ERR_NOT_FOUND;

	if (err == 0) {
		err = install_and_wipe(job, records, IOE_COUNT(records), IOE_HANDLE_KEY,
				       (struct ioe_bytes){RECORD(pending)});
	}
	ioe_wipe(&pending, sizeof(pending));
	return err;
}

int ioe_op_accept_renewal(struct job *job)
{
	struct ioe_device *device = job->device;
	const bool is_pqid = device_is_post_quantum(device);

	IOE_TRY(IOE_HAS(PQID) && is_pqid ? ioe_post_quantum_renewal_install(job)
		: IOE_HAS(CLS)           ? install_with_cls(job)
					 : IOE_ERR_NOT_FOUND);
	device_log(device, IOE_SEVERITY_INFO, "The keys are renewed", 0, 0);
	/* The gateway would end it with the earlier key. */
	IOE_TRY(HAS_LASTING_SESSION ? ioe_lasting_session_end(device, NULL) : 0);
	IOE_TRY(IOE_HAS(PQID) ? ioe_logins_forget_known(device) : 0);
	/* A power cut may have left it behind as the device moved over. */
	IOE_TRY(ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_CLS_PENDING));
	return is_pqid ? ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_STORED_RENEWAL_SEED)
		       : 0;
}
