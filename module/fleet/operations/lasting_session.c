/* SPDX-License-Identifier: Apache-2.0 */

/* A node's one session with its gateway. It lies in the store, and nothing of it stays in RAM. */

#include "fleet/operations/channel_table.h"
#include "fleet/operations/handlers.h"
#include "transport/lasting.h"

static int read_session(struct ioe_device *device, struct ioe_lasting *lasting)
{
	lasting->len = sizeof(lasting->bytes);
	return ioe_store_read(device, IOE_SHELF_STATE, IOE_TYPE_STORED_SESSION, lasting->bytes,
			      &lasting->len);
}

static int write_session(struct ioe_device *device, const struct ioe_lasting *lasting)
{
	return ioe_store_write(device, IOE_SHELF_STATE, IOE_TYPE_STORED_SESSION, RECORD(*lasting));
}

int ioe_lasting_session_end(struct ioe_device *device, const uint8_t *id)
{
	struct ioe_lasting lasting;
	int err = id != NULL ? read_session(device, &lasting) : 0;

	if (err == 0 && id != NULL &&
	    (lasting.len < IOE_HEADER_SIZE + IOE_LASTING_ID_SIZE ||
	     memcmp(lasting.bytes + IOE_HEADER_SIZE, id, IOE_LASTING_ID_SIZE) != 0)) {
		err = IOE_ERR_MISMATCH;
	}
	ioe_wipe(&lasting, sizeof(lasting));
	IOE_TRY(err);
	lock_state(device);
	err = ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_STORED_SESSION);
	unlock_state(device);
	return err;
}

static int with_session(struct job *job, int (*use)(struct job *job, struct ioe_lasting *lasting))
{
	struct ioe_lasting lasting;
	const int err = use(job, &lasting);

	ioe_wipe(&lasting, sizeof(lasting));
	return err;
}

/* Orders come through it, so it is part of what the device trusts. */
static int check_scheme(const struct ioe_device *device, const struct ioe_lasting *lasting)
{
	return device_is_post_quantum(device) && !ioe_lasting_is_post_quantum(lasting)
		       ? IOE_ERR_DENIED
		       : 0;
}

static int keep(struct job *job, struct ioe_lasting *lasting)
{
	struct channel *channel;

	IOE_TRY(ioe_channel_find(job->device, &channel, job->request.key, job->request.value));
	IOE_TRY(channel->has_session ? 0 : IOE_ERR_STATE);
	IOE_TRY(ioe_lasting_derive(lasting, &channel->session));
	IOE_TRY(check_scheme(job->device, lasting));
	return write_session(job->device, lasting);
}

static int forget(struct job *job, struct ioe_lasting *lasting)
{
	const int err = read_session(job->device, lasting);

	return err == IOE_ERR_NOT_FOUND ? err : ioe_lasting_session_end(job->device, NULL);
}

int ioe_op_keep_session(struct job *job)
{
	return with_session(job, job->request.value != 0 ? keep : forget);
}

/* One that is damaged, or whose peer or scheme is now refused, is as good as none. */
static int load(struct ioe_device *device, struct ioe_lasting *lasting, struct ioe_identity *peer)
{
	int err = read_session(device, lasting);

	err = err == 0 ? ioe_lasting_check(lasting, &device->policy, peer) : err;
	err = err == 0 ? check_scheme(device, lasting) : err;
	IOE_TRY(own_failure(err));
	return err == 0 ? 0 : IOE_ERR_NOT_FOUND;
}

static int seal(struct job *job, struct ioe_lasting *lasting)
{
	const struct known_gateway *gateway;
	struct ioe_identity peer;
	uint32_t counter;

	IOE_TRY(ioe_gateway_in_use(job->device, &gateway));
	IOE_TRY(load(job->device, lasting, &peer));
	IOE_TRY(ioe_counter_take(job->device, &counter, &gateway));
	return ioe_lasting_seal(lasting, OUTPUT(job), counter,
				(struct ioe_field){BYTES(job->request.data)});
}

int ioe_op_seal_lasting(struct job *job)
{
	return with_session(job, seal);
}

static int unseal(struct job *job, struct ioe_lasting *lasting)
{
	IOE_TRY(load(job->device, lasting, &job->reply.identity));
	IOE_TRY(ioe_lasting_open(lasting, OUTPUT(job),
				 (struct ioe_field){BYTES(job->request.data)}));
	return write_session(job->device, lasting);
}

int ioe_op_open_lasting(struct job *job)
{
	return with_session(job, unseal);
}
