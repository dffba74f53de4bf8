/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Taking readings. Signed and anonymous ones have a replay cache each, in one epoch. Each lane
 * uses its own; only an announcement, in the slow lane and under the state lock, changes both.
 */

#include <ioe/transport.h>

#include "fleet/operations/handlers.h"
#include "transport/signed_reading.h"

#define SLOTS     (device->config->replay_slot_count)
#define SIGNED    0
#define ANONYMOUS (REPLAY_CACHES - 1)

static int write_slot(void *context, size_t index, const struct ioe_replay_slot *slot)
{
	const struct stored_cache *stored = context;

	return ioe_store_write(stored->device, stored->shelf, (uint16_t)index, slot->bytes,
			       sizeof(slot->bytes));
}

static struct ioe_replay_slot *slots_of(struct ioe_device *device, size_t which)
{
	return device->config->replay_slots + which * SLOTS;
}

/* Written before the caches enter an epoch, so that it still says where they were if
 * they are lost.
 */
static int enter_epoch(struct ioe_device *device, uint64_t next)
{
	uint8_t fields[8];

	device->caches.is_ready = false;
	ioe_put_be64(fields, next);
	IOE_TRY(ioe_state_write(device, IOE_TYPE_STORED_EPOCH, fields, sizeof(fields)));
	device->caches.epoch = next;
	return 0;
}

static int start_afresh(struct ioe_device *device, uint64_t next)
{
	IOE_TRY(enter_epoch(device, next));
	for (size_t i = 0; i < REPLAY_CACHES; i++) {
		struct stored_cache *stored = &device->caches.each[i];

		IOE_TRY(ioe_replay_create(&stored->cache, slots_of(device, i), SLOTS,
					  &(struct ioe_replay_store){write_slot, stored}, next));
	}
	device->caches.is_ready = true;
	return 0;
}

static int advance(struct ioe_device *device)
{
	if ((uint32_t)device->caches.epoch == UINT32_MAX) {
		return IOE_ERR_EXHAUSTED;
	}
	IOE_TRY(enter_epoch(device, device->caches.epoch + 1));
	for (size_t i = 0; i < REPLAY_CACHES; i++) {
		IOE_TRY(ioe_replay_advance(&device->caches.each[i].cache));
	}
	device->caches.is_ready = true;
	return 0;
}

/* IOE_ERR_NOT_FOUND only if there is no trace of it. */
static int read_cache(struct ioe_device *device, size_t which, uint64_t *its_epoch)
{
	struct stored_cache *stored = &device->caches.each[which];
	struct ioe_replay_slot *slots = slots_of(device, which);
	size_t count;

	stored->device = device;
	stored->shelf = which == SIGNED ? IOE_SHELF_SIGNED_REPLAY : IOE_SHELF_ANONYMOUS_REPLAY;
	memset(slots, 0, SLOTS * sizeof(*slots));
	IOE_TRY(ioe_store_read_all(device, stored->shelf, (uint8_t *)slots, sizeof(*slots), SLOTS,
				   &count));
	if (count == 0) {
		return IOE_ERR_NOT_FOUND;
	}
	IOE_TRY(ioe_replay_load(&stored->cache, slots, SLOTS,
				&(struct ioe_replay_store){write_slot, stored}));
	return ioe_replay_status(&stored->cache, its_epoch, &count);
}

/* Unless every cache is whole and in the latest epoch on record, a later one begins. */
static int resume(struct ioe_device *device)
{
	uint64_t epochs[REPLAY_CACHES + 1] = {0};
	int results[IOE_COUNT(epochs)];
	uint8_t fields[8] = {0};
	int verdict = IOE_ERR_NOT_FOUND;
	bool is_whole = true;

	results[0] = ioe_state_read(device, IOE_TYPE_STORED_EPOCH, fields, sizeof(fields));
	epochs[0] = ioe_get_be64(fields);
	for (size_t i = 0; i < REPLAY_CACHES; i++) {
		results[i + 1] = read_cache(device, i, &epochs[i + 1]);
	}
	device->caches.epoch = 0;
	for (size_t i = 0; i < IOE_COUNT(results); i++) {
		IOE_TRY(own_failure(results[i]));
		if (results[i] == 0 || verdict == IOE_ERR_NOT_FOUND) {
			verdict = results[i];
		}
		device->caches.epoch = IOE_MAX(device->caches.epoch, epochs[i]);
	}
	IOE_TRY(verdict);
	for (size_t i = 0; i < REPLAY_CACHES; i++) {
		is_whole &= results[i + 1] == 0 && epochs[i + 1] == device->caches.epoch;
	}
	if (is_whole) {
		device->caches.is_ready = true;
		return 0;
	}
	device_log(device, IOE_SEVERITY_WARNING,
		   "The replay cache is incomplete, so a new epoch begins", 0, 0);
	return (uint32_t)device->caches.epoch < UINT32_MAX
		       ? start_afresh(device, device->caches.epoch + 1)
		       : IOE_ERR_EXHAUSTED;
}

static bool is_due(const struct stored_cache *stored)
{
	uint64_t its_epoch;
	size_t room = 0;

	(void)ioe_replay_status(&stored->cache, &its_epoch, &room);
	return room == 0;
}

static int enter_epoch_if_due(struct job *job)
{
	struct ioe_device *device = job->device;
	struct ioe_identity own;

	IOE_TRY(ioe_key_identity(device, &own, job->request.key));

	const uint32_t generation = own.generation;
	const int err = device->caches.is_ready ? 0 : resume(device);

	IOE_TRY(err == IOE_ERR_NOT_FOUND ? 0 : err);
	if (err != 0) {
		IOE_TRY(start_afresh(device, IOE_EPOCH(generation, 0)));
	} else if (device->caches.epoch >> 32 != generation) {
		/* The number runs on, so that no return to a generation meets its old epochs. */
		IOE_TRY((uint32_t)device->caches.epoch < UINT32_MAX
				? start_afresh(device,
					       IOE_EPOCH(generation, device->caches.epoch + 1))
				: IOE_ERR_EXHAUSTED);
	}
	while (is_due(&device->caches.each[SIGNED]) || is_due(&device->caches.each[ANONYMOUS])) {
		IOE_TRY(advance(device));
	}
	return 0;
}

int ioe_op_announce_epoch(struct job *job)
{
	lock_state(job->device);

	const int err = enter_epoch_if_due(job);

	unlock_state(job->device);
	IOE_TRY(err);
	return ioe_announce(job->device, OUTPUT(job), job->request.key, job->device->caches.epoch,
			    job->request.value);
}

int ioe_op_verify_reading(struct job *job)
{
	struct ioe_device *device = job->device;
	const struct ioe_request *request = &job->request;
	struct ioe_verifier verifier;

	IOE_TRY(device->caches.is_ready ? 0 : IOE_ERR_STATE);
	IOE_TRY(ioe_key_load_verifier(&verifier, job, request->key));
	IOE_TRY(ioe_signed_reading_take(
		&verifier, &device->caches.each[SIGNED].cache, &job->reply.identity, OUTPUT(job),
		(struct ioe_field){BYTES(request->ad)}, (struct ioe_field){BYTES(request->data)}));
	job->reply.value = is_due(&device->caches.each[SIGNED]);
	return 0;
}

static int open_reading(struct job *job, const struct key_record *receiver)
{
	struct ioe_device *device = job->device;
	const struct ioe_request *request = &job->request;
	const struct ioe_gsc_group *group;

	IOE_TRY(device->caches.is_ready ? 0 : IOE_ERR_STATE);
	IOE_TRY(ioe_load_group_for(&group, job, receiver));
	IOE_TRY(ioe_reading_unsigncrypt(group, &device->caches.each[ANONYMOUS].cache, OUTPUT(job),
					RECORD(*receiver), BYTES(request->ad),
					BYTES(request->data)));
	job->reply.value = is_due(&device->caches.each[ANONYMOUS]);
	return 0;
}

int ioe_op_unsigncrypt_reading(struct job *job)
{
	return ioe_key_use(job, IOE_GSC_RECEIVER_KEY, open_reading);
}
