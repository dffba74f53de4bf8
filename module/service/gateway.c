/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Taking readings. Signed and anonymous ones have a replay cache each, in one epoch. Each lane
 * uses its own; only an announcement, in the slow lane and under the state lock, changes both.
 */

#include <zephyr/logging/log.h>
#include <zephyr/sys/byteorder.h>

#include <ioe/transport.h>

#include "service/keys.h"
#include "service/operations.h"
#include "service/store.h"

LOG_MODULE_DECLARE(ioe, CONFIG_IOE_LOG_LEVEL);

#define SLOTS     CONFIG_IOE_SERVICE_REPLAY_SLOTS
#define SIGNED    0
#define ANONYMOUS IS_ENABLED(CONFIG_IOE_GSC_VERIFY)

static struct stored_cache {
	struct ioe_replay_cache cache;
	struct ioe_replay_slot slots[SLOTS];
} caches[1 + ANONYMOUS];

static bool is_ready;
static uint64_t epoch;

static enum shelf shelf_of(const struct stored_cache *stored)
{
	return stored == &caches[SIGNED] ? SHELF_SIGNED_REPLAY : SHELF_ANONYMOUS_REPLAY;
}

static int write_slot(void *stored, size_t index, const struct ioe_replay_slot *slot)
{
	return ioe_store_write(shelf_of(stored), (uint16_t)index, slot->bytes, sizeof(slot->bytes));
}

/* Written before the caches enter an epoch, so that it still says where they were if they are lost.
 */
static int enter_epoch(uint64_t next)
{
	uint8_t fields[8];

	is_ready = false;
	sys_put_be64(next, fields);
	IOE_TRY(ioe_state_write(STATE_GATEWAY, fields, sizeof(fields)));
	epoch = next;
	return 0;
}

static int start_afresh(uint64_t next)
{
	IOE_TRY(enter_epoch(next));
	ARRAY_FOR_EACH_PTR(caches, stored) {
		IOE_TRY(ioe_replay_create(&stored->cache, stored->slots, SLOTS,
					  &(struct ioe_replay_store){write_slot, stored}, next));
	}
	is_ready = true;
	return 0;
}

static int advance(void)
{
	if ((uint32_t)epoch == UINT32_MAX) {
		return IOE_ERR_EXHAUSTED;
	}
	IOE_TRY(enter_epoch(epoch + 1));
	ARRAY_FOR_EACH_PTR(caches, stored) {
		IOE_TRY(ioe_replay_advance(&stored->cache));
	}
	is_ready = true;
	return 0;
}

/* IOE_ERR_NOT_FOUND only if there is no trace of it. */
static int read_cache(struct stored_cache *stored, uint64_t *its_epoch)
{
	size_t count;

	memset(stored->slots, 0, sizeof(stored->slots));
	IOE_TRY(ioe_store_read_all(shelf_of(stored), (uint8_t *)stored->slots,
				   sizeof(stored->slots[0]), SLOTS, &count));
	if (count == 0) {
		return IOE_ERR_NOT_FOUND;
	}
	IOE_TRY(ioe_replay_load(&stored->cache, stored->slots, SLOTS,
				&(struct ioe_replay_store){write_slot, stored}));
	return ioe_replay_status(&stored->cache, its_epoch, &count);
}

/* Unless every cache is whole and in the latest epoch on record, a later one begins. */
static int resume(void)
{
	uint64_t epochs[ARRAY_SIZE(caches) + 1] = {0};
	int results[ARRAY_SIZE(epochs)];
	uint8_t fields[8] = {0};
	int verdict = IOE_ERR_NOT_FOUND;
	bool is_whole = true;

	results[0] = ioe_state_read(STATE_GATEWAY, fields, sizeof(fields));
	epochs[0] = sys_get_be64(fields);
	ARRAY_FOR_EACH(caches, i) {
		results[i + 1] = read_cache(&caches[i], &epochs[i + 1]);
	}
	epoch = 0;
	ARRAY_FOR_EACH(results, i) {
		IOE_TRY(results[i] == IOE_ERR_STORAGE ? IOE_ERR_STORAGE : 0);
		if (results[i] == 0 || verdict == IOE_ERR_NOT_FOUND) {
			verdict = results[i];
		}
		epoch = MAX(epoch, epochs[i]);
	}
	IOE_TRY(verdict);
	ARRAY_FOR_EACH(caches, i) {
		is_whole &= results[i + 1] == 0 && epochs[i + 1] == epoch;
	}
	if (is_whole) {
		is_ready = true;
		return 0;
	}
	LOG_WRN("The replay cache is incomplete, so a new epoch begins");
	return (uint32_t)epoch < UINT32_MAX ? start_afresh(epoch + 1) : IOE_ERR_EXHAUSTED;
}

static bool is_due(const struct stored_cache *stored)
{
	uint64_t its_epoch;
	size_t room = 0;

	(void)ioe_replay_status(&stored->cache, &its_epoch, &room);
	return room == 0;
}

static int generation_of(uint32_t *generation, const struct ioe_cls_signer *signer)
{
	uint8_t public_key[IOE_CLS_PUBLIC_KEY_MAX_SIZE];
	size_t len = sizeof(public_key);
	const uint8_t *name = public_key + FRAME_HEADER_SIZE;

	IOE_TRY(ioe_cls_public_key(signer, public_key, &len));
	*generation = sys_get_be32(name + 1 + name[0]);
	return 0;
}

static int announce(struct job *job)
{
	const struct ioe_cls_signer *signer;
	uint32_t generation;

	IOE_TRY(ioe_key_load(&signer, job->request.key, IOE_CLS_KEY));
	IOE_TRY(generation_of(&generation, signer));

	const int err = is_ready ? 0 : resume();

	IOE_TRY(err == IOE_ERR_NOT_FOUND ? 0 : err);
	if (err != 0) {
		IOE_TRY(start_afresh(IOE_EPOCH(generation, 0)));
	} else if (epoch >> 32 != generation) {
		/* The number runs on, so that no return to a generation meets its old epochs. */
		IOE_TRY((uint32_t)epoch < UINT32_MAX
				? start_afresh(IOE_EPOCH(generation, epoch + 1))
				: IOE_ERR_EXHAUSTED);
	}
	while (is_due(&caches[SIGNED]) || is_due(&caches[ANONYMOUS])) {
		IOE_TRY(advance());
	}
	return ioe_epoch_announce(
		signer, &ioe_system_rng, OUTPUT(job),
		&(struct ioe_announcement){epoch, ioe_clock_now(), ioe_fleet_bulletin_number()});
}

int ioe_op_announce_epoch(struct job *job)
{
	(void)k_mutex_lock(&ioe_state_lock, K_FOREVER);

	const int err = announce(job);

	(void)k_mutex_unlock(&ioe_state_lock);
	return err;
}

int ioe_op_verify_reading(struct job *job)
{
	const struct ioe_request *request = &job->request;
	struct ioe_cls_verifier *verifier;

	IOE_TRY(is_ready ? 0 : IOE_ERR_STATE);
	IOE_TRY(ioe_key_load_anchor(&verifier, job, request->key, IOE_CLS_AUTHORITY));
	IOE_TRY(ioe_reading_verify(verifier, &caches[SIGNED].cache, &job->reply.identity,
				   OUTPUT(job), BYTES(request->ad), BYTES(request->data)));
	job->reply.value = is_due(&caches[SIGNED]);
	return 0;
}

static int open_reading(struct job *job, const struct key_record *receiver)
{
	const struct ioe_request *request = &job->request;
	const struct ioe_gsc_group *group;

	IOE_TRY(is_ready ? 0 : IOE_ERR_STATE);
	IOE_TRY(ioe_key_load_anchor(&group, job, request->peer, IOE_GSC_GROUP_KEY));
	IOE_TRY(job_may_continue(job));
	IOE_TRY(ioe_reading_unsigncrypt(group, &caches[ANONYMOUS].cache, OUTPUT(job),
					RECORD(*receiver), BYTES(request->ad),
					BYTES(request->data)));
	job->reply.value = is_due(&caches[ANONYMOUS]);
	return 0;
}

int ioe_op_unsigncrypt_reading(struct job *job)
{
	return ioe_key_use(job, IOE_GSC_RECEIVER_KEY, open_reading);
}
