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
	*lacks_keys = rights != own->identity.rights || ioe_login_renewal_is_due(job, &own->other);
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
	if (ioe_login_renewal_is_due(job, &own->other)) {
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

int ioe_op_request_renewal(struct job *job)
{
	struct asking own;
	const int err = ask(job, &own);

	ioe_wipe(&own, sizeof(own));
	return err;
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

struct unpacking {
	struct key_record *scratch;
	/* NULL in an enrolment. */
	struct key_record *login_pending;
};

/* It leaves out what this build, or this application, has no place for. */
static int store_other_key(struct ioe_device *device, const struct unpacking *room,
			   struct ioe_bytes record)
{
	const uint8_t type = record.data[0];
	const ioe_handle key =
		type == IOE_GSC_MEMBER_KEY ? IOE_HANDLE_MEMBER : IOE_HANDLE_IDKA_NODE;

	if (HAS_PERIODS && type == IOE_GSC_PERIODS) {
		return ioe_periods_install(device, room->scratch, record);
	}
	if (IOE_HAS(LOGIN) && type == IOE_TYPE_LOGIN_RESPONSE && room->login_pending != NULL) {
		return ioe_login_renewal_finish(device, room->scratch, room->login_pending, record);
	}
	if ((type != IOE_GSC_MEMBER_KEY && type != IOE_IDKA_NODE_KEY) ||
	    !key_has_place(device, key, type)) {
		return 0;
	}

	const int err = ioe_key_write(device, key, record);

	return err == IOE_ERR_UNSUPPORTED ? 0 : err;
}

static int open_parcel(struct job *job, struct ioe_bytes *contents, struct ioe_bytes pending)
{
	*contents = (struct ioe_bytes){job->reply.data, job->output_size};
	return ioe_parcel_open(job->reply.data, &contents->len, BYTES(pending),
			       BYTES(job->request.data));
}

/* Each write leaves a set of keys that works, and the cls key's ends an enrolment. */
static int install(struct job *job, const struct unpacking *room, ioe_handle handle,
		   struct ioe_bytes pending)
{
	struct key_record *key = room->scratch;
	struct ioe_bytes response;
	struct ioe_bytes record;
	struct ioe_bytes rest;

	IOE_TRY(open_parcel(job, &rest, pending));
	/* That is slow, so the parcel must be authentic first; and it uses the same buffer. */
	if (IOE_HAS(LOGIN) && room->login_pending != NULL) {
		IOE_TRY(ioe_login_renewal_begin(job, room->login_pending, &record.len, key,
						pending));
		IOE_TRY(record.len > 0 ? open_parcel(job, &rest, pending) : 0);
	}
	IOE_TRY(next_record(&response, &rest));
	key->len = sizeof(key->bytes);
	IOE_TRY(ioe_cls_accept(key->bytes, &key->len, BYTES(pending), BYTES(response)));
	while (rest.len > 0) {
		IOE_TRY(next_record(&record, &rest));
		IOE_TRY(store_other_key(job->device, room, record));
	}
	/* The others have used its room. */
	key->len = sizeof(key->bytes);
	IOE_TRY(ioe_cls_accept(key->bytes, &key->len, BYTES(pending), BYTES(response)));
	return ioe_key_write(job->device, handle, (struct ioe_bytes){RECORD(*key)});
}

static int install_and_wipe(struct job *job, const struct unpacking *room, ioe_handle handle,
			    struct ioe_bytes pending)
{
	const int err = install(job, room, handle, pending);

	ioe_wipe(room->scratch, sizeof(*room->scratch));
	ioe_wipe(job->reply.data, job->output_size);
	return err;
}

int ioe_parcel_install(struct job *job, struct key_record *scratch, ioe_handle handle,
		       struct ioe_bytes pending)
{
	return install_and_wipe(job, &(struct unpacking){scratch, NULL}, handle, pending);
}

int ioe_op_accept_renewal(struct job *job)
{
	struct ioe_device *device = job->device;
	struct key_record records[1 + IOE_HAS(LOGIN)];
	const struct unpacking room = {records, IOE_HAS(LOGIN) ? records + 1 : NULL};
	struct pending pending;
	int err = ioe_key_type(device, IOE_HANDLE_KEY) == IOE_CLS_KEY
			  ? read_pending(device, &pending)
			  : IOE_ERR_NOT_FOUND;

	if (err == 0) {
		err = install_and_wipe(job, &room, IOE_HANDLE_KEY,
				       (struct ioe_bytes){RECORD(pending)});
	}
	ioe_wipe(records, sizeof(records));
	ioe_wipe(&pending, sizeof(pending));
	IOE_TRY(err);
	device_log(device, IOE_SEVERITY_INFO, "The keys are renewed", 0, 0);
	/* The gateway would end it with the earlier key. */
	IOE_TRY(HAS_LASTING_SESSION ? ioe_lasting_session_end(device, NULL) : 0);
	return ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_CLS_PENDING);
}
