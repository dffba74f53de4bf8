/* SPDX-License-Identifier: Apache-2.0 */

/* A sensor's readings are compact while its gateway has said that it knows the sensor's key. */

#include "fleet/operations/handlers.h"
#include "fleet/query.h"
#include "transport/reading.h"

struct known_key {
	uint8_t hint[IOE_HINT_SIZE];
	uint8_t generation[4];
};

/* What the store holds if the gateway in use knows the request's key, and whether it does. */
static int look_up(struct job *job, struct known_key *own, bool *is_known)
{
	uint8_t public_key[IOE_CLS_PUBLIC_KEY_MAX_SIZE];
	const struct ioe_cls_signer *signer;
	const struct known_gateway *gateway;
	struct known_key stored;

	IOE_TRY(ioe_key_load(job->device, &signer, job->request.key, IOE_CLS_KEY));
	IOE_TRY(ioe_cls_public_key(signer, public_key, &(size_t){sizeof(public_key)}));
	IOE_TRY(ioe_gateway_in_use(job->device, &gateway));
	memcpy(own->hint, ioe_key_hint_after(public_key + IOE_HEADER_SIZE), sizeof(own->hint));
	ioe_put_be32(own->generation, (uint32_t)(gateway->heard.epoch >> 32));

	const int err = ioe_state_read(job->device, IOE_TYPE_STORED_KEY_HINT, (uint8_t *)&stored,
				       sizeof(stored));

	*is_known = err == 0 && memcmp(&stored, own, sizeof(stored)) == 0;
	return own_failure(err);
}

int ioe_op_sign_compact(struct job *job)
{
	struct ioe_device *device = job->device;
	const struct ioe_cls_signer *signer;
	const struct known_gateway *gateway;
	struct known_key own;
	uint32_t counter;
	bool is_known;

	IOE_TRY(job->request.ad.len == 0 ? 0 : IOE_ERR_ARGUMENT);
	if (!IOE_HAS(CLS) || key_is_post_quantum(device, job->request.key, IOE_LOGIN_KEY)) {
		return ioe_op_sign_reading(job);
	}
	IOE_TRY(look_up(job, &own, &is_known));
	if (!is_known) {
		return ioe_op_sign_reading(job);
	}
	IOE_TRY(ioe_key_load(device, &signer, job->request.key, IOE_CLS_KEY));
	IOE_TRY(ioe_counter_take(device, &counter, &gateway));
	return ioe_compact_reading_sign(signer, &device->rng, OUTPUT(job), gateway->heard.epoch,
					counter, (struct ioe_field){BYTES(job->request.data)});
}

int ioe_op_apply_notice(struct job *job)
{
	const struct ioe_notice *notice = (const void *)job->request.data.data;
	struct ioe_device *device = job->device;
	struct ioe_reader reader;
	struct known_key own;
	bool is_known;

	ioe_read_start(&reader, IOE_TYPE_NOTICE, 1, BYTES(job->request.data));
	(void)ioe_read(&reader, sizeof(*notice) - IOE_HEADER_SIZE);
	IOE_TRY(ioe_read_end(&reader));
	if (HAS_LASTING_SESSION && notice->kind == IOE_NOTICE_UNKNOWN_SESSION) {
		return ioe_lasting_session_end(device, notice->subject);
	}
	if (HAS_LASTING_SESSION && notice->kind == IOE_NOTICE_STALE_COUNTER) {
		/* That reads the counter. */
		IOE_TRY(ioe_gateway_in_use(device, &(const struct known_gateway *){NULL}));
		return ioe_get_be32(notice->subject) >= device->sensor.next
			       ? ioe_lasting_session_end(device, NULL)
			       : IOE_ERR_MISMATCH;
	}
	if (IOE_HAS(PQID) && notice->kind == IOE_NOTICE_KNOWN_CLIENT) {
		return ioe_logins_note_known(device);
	}
	if (!IOE_HAS(CLS) || notice->kind > IOE_NOTICE_UNKNOWN_KEY) {
		return IOE_ERR_UNSUPPORTED;
	}
	IOE_TRY(look_up(job, &own, &is_known));
	IOE_TRY(memcmp(notice->subject, own.hint, sizeof(own.hint)) == 0 ? 0 : IOE_ERR_MISMATCH);
	if (is_known == (notice->kind == IOE_NOTICE_KNOWN_KEY)) {
		return IOE_ERR_REPEATED;
	}
	return is_known ? ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_STORED_KEY_HINT)
			: ioe_state_write(device, IOE_TYPE_STORED_KEY_HINT, (const uint8_t *)&own,
					  sizeof(own));
}
