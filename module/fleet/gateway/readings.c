/* SPDX-License-Identifier: Apache-2.0 */

/* Judges a batch under each key in turn, and then takes each authentic reading once. */

#include "backends/symmetric/symmetric.h"
#include "fleet/gateway/ledger.h"
#include "fleet/keys/bulletin_keys.h"
#include "fleet/operations/handlers.h"
#include "schemes/policy.h"
#include "schemes/window.h"
#include "transport/reading.h"

/* With an epoch each day, a compact reading's hints fit three or four. */
#define GUESSES_MAX 64

struct batch {
	struct ioe_ledger *ledger;
	struct job job;
	/* Those of one kind that another key may yet accept. */
	struct ioe_taking *left[IOE_LEDGER_BATCH];
	size_t count;
};

static bool is_signed(const struct ioe_taking *taking)
{
	return taking->message.len > 0 && (taking->message.data[0] == IOE_TYPE_SIGNED_READING ||
					   taking->message.data[0] == IOE_TYPE_READING_WITH_NOTE);
}

static bool is_undecided(const struct ioe_taking *taking)
{
	return taking->result == IOE_ERR_FORGED || taking->result == IOE_ERR_RECEIVER;
}

static void keep_undecided(struct batch *batch)
{
	size_t kept = 0;

	for (size_t i = 0; i < batch->count; i++) {
		if (is_undecided(batch->left[i])) {
			batch->left[kept++] = batch->left[i];
		}
	}
	batch->count = kept;
}

static int mark_with(struct ioe_taking *taking, const struct ioe_reading_parts *parts)
{
	uint8_t digest[IOE_SHA256_SIZE];
	struct ioe_sha256 hash;

	ioe_sha256_start(&hash);
	ioe_sha256_update(&hash, parts->source.data, parts->source.len);
	IOE_TRY(ioe_sha256_finish(&hash, digest));
	taking->mark = (struct ioe_mark){.epoch = parts->epoch, .counter = parts->counter};
	memcpy(taking->mark.source, digest, sizeof(taking->mark.source));
	taking->receipt = taking->mark;
	return 0;
}

static void read_note(struct ioe_taking *taking)
{
	const struct ioe_reading_note *note = (const void *)taking->message.data;

	taking->has_note = true;
	taking->bulletin = ioe_get_be32(note->bulletin);
	if (ioe_get_be64(note->epoch) != 0) {
		taking->receipt.epoch = ioe_get_be64(note->epoch);
		taking->receipt.counter = ioe_get_be32(note->counter);
	}
}

static int verify_under(struct batch *batch, const struct ioe_cls_verifier *verifier)
{
	struct ioe_ledger *ledger = batch->ledger;
	struct ioe_cls_batch_item *items = ledger->signed_items;
	struct ioe_reading_parts parts;

	for (size_t i = 0; i < batch->count; i++) {
		const struct ioe_bytes message = batch->left[i]->message;
		/* A gateway that has associated data of its own takes no note. */
		const size_t note = ledger->ad.len == 0 ? ioe_note_len(BYTES(message)) : 0;

		items[i] =
			(struct ioe_cls_batch_item){.ad = note > 0 ? message.data : ledger->ad.data,
						    .ad_len = note + ledger->ad.len,
						    .message = message.data + note,
						    .message_len = message.len - note};
	}
	/* Each item gets a result, even if the call fails as a whole. */
	(void)ioe_reading_audit(verifier, &ledger->device->rng, &ledger->scratch, items,
				batch->count);
	for (size_t i = 0; i < batch->count; i++) {
		struct ioe_taking *taking = batch->left[i];

		taking->result = items[i].result;
		if (taking->result == 0) {
			IOE_TRY(ioe_signed_reading_parts(verifier, &parts, items[i].message,
							 items[i].message_len));
			IOE_TRY(mark_with(taking, &parts));
			if (items[i].message != taking->message.data) {
				read_note(taking);
			}
			taking->sender = items[i].signer;
			taking->payload = IOE_BYTES(parts.payload.data, parts.payload.len);
		}
	}
	keep_undecided(batch);
	return 0;
}

static int open_with(struct batch *batch, const struct ioe_gsc_group *group,
		     const struct key_record *receiver)
{
	struct ioe_ledger *ledger = batch->ledger;
	struct ioe_gsc_batch_item *items = ledger->report_items;
	struct ioe_reading_parts parts;

	for (size_t i = 0; i < batch->count; i++) {
		const struct ioe_taking *taking = batch->left[i];

		items[i] = (struct ioe_gsc_batch_item){BYTES(ledger->ad), BYTES(taking->message),
						       taking->buffer, taking->buffer_size, 0};
	}
	(void)ioe_reading_audit_anonymous(group, &ledger->device->rng, items, batch->count,
					  RECORD(*receiver));
	for (size_t i = 0; i < batch->count; i++) {
		struct ioe_taking *taking = batch->left[i];

		/* To have been authentic under one group says more than to fail under the next. */
		if (items[i].result != IOE_ERR_FORGED || taking->result != IOE_ERR_RECEIVER) {
			taking->result = items[i].result;
		}
		if (taking->result == 0) {
			IOE_TRY(ioe_anonymous_reading_parts(&parts, BYTES(taking->message)));
			IOE_TRY(mark_with(taking, &parts));
			taking->payload = IOE_BYTES(taking->buffer, items[i].plaintext_len);
		}
	}
	keep_undecided(batch);
	return 0;
}

/* Where the bulletin lists the first gateway's destinations, that has only their receivers. */
static int open_if_current(struct batch *batch, const struct ioe_gsc_group *group,
			   const struct key_record *receiver)
{
	struct ioe_device *device = batch->ledger->device;
	uint8_t destination[IOE_GSC_DESTINATION_KEY_SIZE];
	const int err = ioe_policy_key(&device->policy, destination, &(size_t){sizeof(destination)},
				       IOE_KEY_GATEWAY, 0);

	IOE_TRY(ioe_gsc_destination_key(destination, RECORD(*receiver)));
	if (err == IOE_ERR_NOT_FOUND || ioe_is_further_gateway(device, IOE_HANDLE_KEY) ||
	    ioe_key_is_listed(device, IOE_KEY_GATEWAY,
			      IOE_BYTES(destination, sizeof(destination)))) {
		return open_with(batch, group, receiver);
	}
	return 0;
}

static int open_under(struct batch *batch, const struct ioe_gsc_group *group)
{
	struct ioe_device *device = batch->ledger->device;
	struct key_record receiver;
	int err = 0;

	for (uint32_t key = 1; err == 0 && batch->count > 0 && is_handle(device, key); key++) {
		if (ioe_key_type(device, key) == IOE_GSC_RECEIVER_KEY) {
			err = key_fetch(device, &receiver, key);
			err = err == 0 ? open_if_current(batch, group, &receiver) : err;
			ioe_wipe(&receiver, sizeof(receiver));
		}
	}
	return err;
}

static int judge_signed(struct batch *batch, struct ioe_taking *takings, size_t count)
{
	struct job *job = &batch->job;
	const struct ioe_cls_verifier *verifier;

	for (size_t i = 0; i < count; i++) {
		if (is_signed(&takings[i])) {
			batch->left[batch->count++] = &takings[i];
		}
	}
	for (job->has_next_choice = true; batch->count > 0 && job->has_next_choice; job->choice++) {
		IOE_TRY(ioe_key_load_anchor(&verifier, job, IOE_HANDLE_AUTHORITY,
					    IOE_CLS_AUTHORITY));
		IOE_TRY(verify_under(batch, verifier));
	}
	return 0;
}

static int verify_guess(struct job *job, struct ioe_taking *taking, uint64_t epoch,
			struct ioe_field public_key)
{
	struct ioe_reading_parts parts = {.epoch = epoch};
	const struct ioe_cls_verifier *verifier;

	job->has_next_choice = true;
	for (job->choice = 0; is_undecided(taking) && job->has_next_choice; job->choice++) {
		IOE_TRY(ioe_key_load_anchor(&verifier, job, IOE_HANDLE_AUTHORITY,
					    IOE_CLS_AUTHORITY));
		taking->result =
			ioe_compact_reading_verify(verifier, &taking->sender, &parts, public_key,
						   (struct ioe_field){BYTES(taking->message)});
	}
	if (taking->result != 0) {
		return 0;
	}
	taking->payload = IOE_BYTES(parts.payload.data, parts.payload.len);
	return mark_with(taking, &parts);
}

static int judge_compact(struct batch *batch, struct ioe_taking *taking)
{
	const struct ioe_ledger_store *store = &batch->ledger->store;
	uint8_t public_key[IOE_CLS_PUBLIC_KEY_MAX_SIZE];
	uint64_t epoch;

	if (taking->message.len < sizeof(struct ioe_compact_head) ||
	    taking->message.data[0] != IOE_TYPE_COMPACT_READING) {
		return 0;
	}
	/* It has no associated data, so its sender must send whole ones. */
	taking->result = batch->ledger->ad.len == 0 ? IOE_ERR_FORGED : IOE_ERR_NOT_FOUND;
	for (uint32_t place = 0; is_undecided(taking) && place < GUESSES_MAX; place++) {
		size_t len = sizeof(public_key);
		const int err = store->guess_at((const void *)taking->message.data, place, &epoch,
						public_key, &len);

		if (err == IOE_ERR_NOT_FOUND) {
			taking->result = place == 0 ? err : taking->result;
			return 0;
		}
		IOE_TRY(err);
		IOE_TRY(verify_guess(&batch->job, taking, epoch,
				     (struct ioe_field){public_key, len}));
	}
	return 0;
}

static bool may_be_under(const struct ioe_taking *taking, const struct ioe_ledger_group *group)
{
	const struct ioe_bytes message = taking->message;

	if (message.len == 0 || (message.data[0] != IOE_TYPE_ANONYMOUS_READING &&
				 message.data[0] != IOE_TYPE_ANONYMOUS_READING_TO_SEVERAL)) {
		return false;
	}
	return (taking->result == IOE_ERR_TYPE || is_undecided(taking)) &&
	       (group->period == 0 ||
		(message.len >= IOE_HEADER_SIZE + 8 &&
		 ioe_gsc_period_of(ioe_get_be64(message.data + IOE_HEADER_SIZE)) == group->period));
}

static int judge_reports(struct batch *batch, struct ioe_taking *takings, size_t count)
{
	const struct ioe_ledger *ledger = batch->ledger;
	const uint32_t now = ioe_policy_time(&ledger->device->policy);

	for (size_t place = 0; place < ledger->group_count; place++) {
		const struct ioe_ledger_group *group = &ledger->groups[place];

		batch->count = 0;
		for (size_t i = 0; i < count && (group->period == 0 || now < group->closes); i++) {
			if (may_be_under(&takings[i], group)) {
				batch->left[batch->count++] = &takings[i];
			}
		}
		IOE_TRY(open_under(batch, group->group));
	}
	return 0;
}

/* Sets the reading's result, and fails only if the store does. */
static int take_once(const struct ioe_ledger *ledger, struct ioe_taking *taking)
{
	uint32_t counters[IOE_REPLAY_WINDOW];
	struct ioe_window window = {0};
	size_t count = 0;
	const int err = ledger->store.counters_of(&taking->mark, taking->sender.name_len > 0,
						  counters, &count);

	if (err != 0) {
		taking->result = IOE_ERR_STALE;
		return err == IOE_ERR_NOT_FOUND ? 0 : err;
	}
	for (size_t i = 0; i < count; i++) {
		if (ioe_window_check(&window, counters[i]) == 0) {
			ioe_window_mark(&window, counters[i]);
		}
	}
	/* One that is too far behind may be a replay too. */
	if (ioe_window_check(&window, taking->mark.counter) != 0) {
		taking->result = IOE_ERR_REPEATED;
		return 0;
	}
	ioe_window_mark(&window, taking->mark.counter);
	return ledger->store.keep_reading(taking, IOE_MAX(window.highest, IOE_WINDOW_SIZE - 1) -
							  (IOE_WINDOW_SIZE - 1));
}

int ioe_ledger_take(struct ioe_ledger *ledger, struct ioe_taking *takings, size_t count)
{
	struct batch batch = {.ledger = ledger, .job = {.device = ledger->device}};

	IOE_TRY(count <= IOE_LEDGER_BATCH ? 0 : IOE_ERR_LENGTH);
	IOE_TRY(ioe_held_policy_refresh(ledger->device));
	for (size_t i = 0; i < count; i++) {
		takings[i].result = IOE_ERR_TYPE;
		takings[i].sender.name_len = 0;
		takings[i].has_note = false;
	}
	IOE_TRY(judge_signed(&batch, takings, count));
	IOE_TRY(judge_reports(&batch, takings, count));
	for (size_t i = 0; i < count; i++) {
		IOE_TRY(judge_compact(&batch, &takings[i]));
		IOE_TRY(takings[i].result == 0 ? take_once(ledger, &takings[i]) : 0);
	}
	return 0;
}
