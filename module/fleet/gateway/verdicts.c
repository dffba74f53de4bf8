/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Judges a batch under each key in turn. Under one key it is cut into shares, which threads take:
 * each reads the key and the policy, and writes only to the takings of its own share.
 */

#include "backends/symmetric/symmetric.h"
#include "fleet/gateway/ledger.h"
#include "fleet/keys/bulletin_keys.h"
#include "fleet/operations/handlers.h"
#include "schemes/policy.h"
#include "schemes/random.h"
#include "transport/signed_reading.h"

/* With an epoch each day, a compact reading's hints fit three or four. */
#define GUESSES_MAX 64

/* The schemes verify no more together, so longer shares would only end less evenly. */
#define SHARE_MAX 16U

/* One for all shares, since the device's generator is for one thread. Weights hash their items. */
struct draw {
	int result;
	uint8_t bytes[IOE_RANDOM_SIZE];
};

struct batch {
	struct ioe_ledger *ledger;
	/* Those of one kind that another key may yet accept. */
	struct ioe_taking *left[IOE_LEDGER_BATCH];
	size_t count;

	/* The key whose turn it is. */
	struct ioe_verifier verifier;
	const struct ioe_gsc_group *group;
	const struct key_record *receiver;

	void (*judge_share)(const struct batch *batch, struct ioe_taking *const *share,
			    size_t count);
	size_t share_size;
	struct ioe_rng rng;
};

static bool is_signed(const struct ioe_taking *taking)
{
	return taking->message.len > 0 && (taking->message.data[0] == IOE_TYPE_SIGNED_READING ||
					   taking->message.data[0] == IOE_TYPE_READING_WITH_NOTE);
}

static bool is_compact(const struct ioe_taking *taking)
{
	return taking->message.len >= sizeof(struct ioe_compact_head) &&
	       taking->message.data[0] == IOE_TYPE_COMPACT_READING;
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

static int repeat_draw(void *context, uint8_t *out, size_t len)
{
	const struct draw *draw = context;

	memcpy(out, draw->bytes, IOE_MIN(len, sizeof(draw->bytes)));
	return draw->result;
}

static void take_share(const void *context, size_t index)
{
	const struct batch *batch = context;
	const size_t first = index * batch->share_size;

	batch->judge_share(batch, batch->left + first,
			   IOE_MIN(batch->share_size, batch->count - first));
}

static void judge_in_shares(struct batch *batch)
{
	const struct ioe_ledger *ledger = batch->ledger;
	const struct ioe_rng *rng = &ledger->device->rng;
#if defined(CONFIG_IOE_SYMMETRIC_SMALL) && !defined(CONFIG_IOE_CURVE_MBEDTLS)
	const size_t threads = IOE_MAX(ledger->threads, 1U);
#else
	/* The other backends have state of their own, which nothing here locks. */
	const size_t threads = 1;
#endif
	struct draw draw = {0};

	batch->share_size = IOE_MIN((batch->count + threads - 1) / threads, SHARE_MAX);
	batch->rng = *rng;
	if (batch->count > 1) {
		draw.result = rng->fill(rng->context, draw.bytes, sizeof(draw.bytes));
		batch->rng = (struct ioe_rng){repeat_draw, &draw};
	}
	ledger->spread(threads, take_share, batch, (batch->count - 1) / batch->share_size + 1);
	batch->rng = (struct ioe_rng){0};
	keep_undecided(batch);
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

static int read_signed(struct ioe_taking *taking, const struct ioe_verifier *verifier,
		       const struct ioe_cls_batch_item *item)
{
	struct ioe_reading_parts parts;

	IOE_TRY(item->result);
	IOE_TRY(ioe_signed_reading_parts(verifier, &parts,
					 (struct ioe_field){item->message, item->message_len}));
	IOE_TRY(mark_with(taking, &parts));
	if (item->message != taking->message.data) {
		read_note(taking);
	}
	taking->sender = item->signer;
	taking->payload = IOE_BYTES(parts.payload.data, parts.payload.len);
	return 0;
}

/* NULL under pqid, which has no batches. */
static const struct ioe_cls_verifier *cls_verifier(const struct batch *batch)
{
	return (const struct ioe_cls_verifier *)batch->verifier.cls;
}

static void verify_signed(const struct batch *batch, struct ioe_taking *const *share, size_t count)
{
	const struct ioe_bytes ad = batch->ledger->ad;
	struct ioe_cls_batch_item items[SHARE_MAX];
	struct ioe_cls_batch_scratch scratch;

	for (size_t i = 0; i < count; i++) {
		const struct ioe_bytes message = share[i]->message;
		/* A gateway that has associated data of its own takes no note. */
		const size_t note = ad.len == 0 ? ioe_note_len(BYTES(message)) : 0;

		items[i] = (struct ioe_cls_batch_item){.ad = note > 0 ? message.data : ad.data,
						       .ad_len = note + ad.len,
						       .message = message.data + note,
						       .message_len = message.len - note};
	}
	/* Each item gets a result, even if the call fails as a whole. */
	if (cls_verifier(batch) != NULL) {
		(void)ioe_reading_audit(cls_verifier(batch), &batch->rng, &scratch, items, count);
	}
	for (size_t i = 0; i < count; i++) {
		struct ioe_cls_batch_item *item = &items[i];

		if (cls_verifier(batch) == NULL) {
			item->result = ioe_signed_reading_check(
				&batch->verifier, &item->signer,
				(struct ioe_field){item->ad, item->ad_len},
				(struct ioe_field){item->message, item->message_len});
		}
		share[i]->result = read_signed(share[i], &batch->verifier, item);
	}
}

static int verify_guess(struct ioe_taking *taking, const struct ioe_cls_verifier *verifier)
{
	const struct ioe_guess *guess = &taking->guess;
	struct ioe_reading_parts parts = {.epoch = guess->epoch};

	IOE_TRY(ioe_compact_reading_verify(
		verifier, &taking->sender, &parts,
		(struct ioe_field){guess->public_key, guess->public_key_len},
		(struct ioe_field){BYTES(taking->message)}));
	taking->payload = IOE_BYTES(parts.payload.data, parts.payload.len);
	return mark_with(taking, &parts);
}

static void verify_guesses(const struct batch *batch, struct ioe_taking *const *share, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		share[i]->result = verify_guess(share[i], cls_verifier(batch));
	}
}

static int read_report(struct ioe_taking *taking, const struct ioe_gsc_batch_item *item)
{
	struct ioe_reading_parts parts;

	IOE_TRY(item->result);
	IOE_TRY(ioe_anonymous_reading_parts(&parts, BYTES(taking->message)));
	taking->payload = IOE_BYTES(taking->buffer, item->plaintext_len);
	return mark_with(taking, &parts);
}

static void open_reports(const struct batch *batch, struct ioe_taking *const *share, size_t count)
{
	struct ioe_gsc_batch_item items[SHARE_MAX];

	for (size_t i = 0; i < count; i++) {
		items[i] = (struct ioe_gsc_batch_item){BYTES(batch->ledger->ad),
						       BYTES(share[i]->message), share[i]->buffer,
						       share[i]->buffer_size, 0};
	}
	(void)ioe_reading_audit_anonymous(batch->group, &batch->rng, items, count,
					  RECORD(*batch->receiver));
	for (size_t i = 0; i < count; i++) {
		/* To have been authentic under one group says more than to fail under the next. */
		if (items[i].result != IOE_ERR_FORGED || share[i]->result != IOE_ERR_RECEIVER) {
			share[i]->result = read_report(share[i], &items[i]);
		}
	}
}

/* Where the bulletin lists the first gateway's destinations, that has only their receivers. */
static int open_if_current(struct batch *batch)
{
	struct ioe_device *device = batch->ledger->device;
	uint8_t destination[IOE_GSC_DESTINATION_KEY_SIZE];
	const int err = ioe_policy_key(&device->policy, destination, &(size_t){sizeof(destination)},
				       IOE_KEY_GATEWAY, 0);

	IOE_TRY(ioe_gsc_destination_key(destination, RECORD(*batch->receiver)));
	if (err == IOE_ERR_NOT_FOUND || ioe_is_further_gateway(device, IOE_HANDLE_KEY) ||
	    ioe_key_is_listed(device, IOE_KEY_GATEWAY,
			      IOE_BYTES(destination, sizeof(destination)))) {
		judge_in_shares(batch);
	}
	return 0;
}

static int open_with_each_receiver(struct batch *batch)
{
	struct ioe_device *device = batch->ledger->device;
	struct key_record receiver;
	int err = 0;

	batch->receiver = &receiver;
	for (uint32_t key = 1; err == 0 && batch->count > 0 && is_handle(device, key); key++) {
		if (ioe_key_type(device, key) == IOE_GSC_RECEIVER_KEY) {
			err = key_fetch(device, &receiver, key);
			err = err == 0 ? open_if_current(batch) : err;
			ioe_wipe(&receiver, sizeof(receiver));
		}
	}
	batch->receiver = NULL;
	return err;
}

static int verify_under_each_authority(struct batch *batch, ioe_handle key)
{
	struct job job = {.device = batch->ledger->device, .has_next_choice = true};
	const bool has_scheme = key == IOE_HANDLE_AUTHORITY
					? ioe_key_type(job.device, key) != KEY_NONE
					: key_is_post_quantum(job.device, key, IOE_LOGIN_AUTHORITY);

	/* A reading of a scheme that the fleet lacks must not hold up those beside it. */
	for (size_t i = 0; i < batch->count && !has_scheme; i++) {
		batch->left[i]->result = IOE_ERR_UNSUPPORTED;
		job.has_next_choice = false;
	}
	for (; batch->count > 0 && job.has_next_choice; job.choice++) {
		IOE_TRY(ioe_key_load_verifier(&batch->verifier, &job, key));
		judge_in_shares(batch);
	}
	return 0;
}

static int judge_signed(struct ioe_ledger *ledger, struct ioe_taking *takings, size_t count,
			ioe_handle key)
{
	struct batch batch = {.ledger = ledger, .judge_share = verify_signed};

	for (size_t i = 0; i < count; i++) {
		const struct ioe_bytes message = takings[i].message;

		if (is_signed(&takings[i]) && authority_of(without_note(message)) == key) {
			batch.left[batch.count++] = &takings[i];
		}
	}
	return verify_under_each_authority(&batch, key);
}

static int find_guess(const struct ioe_ledger *ledger, const struct ioe_taking *taking,
		      uint32_t place, struct ioe_guess *guess)
{
	*guess = (struct ioe_guess){.public_key_len = sizeof(guess->public_key)};
	/* It has no associated data, so its sender must send whole ones. */
	IOE_TRY(ledger->ad.len == 0 ? 0 : IOE_ERR_NOT_FOUND);
	return ledger->store.guess_at((const void *)taking->message.data, place, &guess->epoch,
				      guess->public_key, &guess->public_key_len);
}

/* The first is nearly always right, and nearly always still the first when the reading is taken. */
static int try_first_guesses(struct ioe_ledger *ledger, struct ioe_taking *takings, size_t count)
{
	struct batch batch = {.ledger = ledger, .judge_share = verify_guesses};
	struct ioe_guess guess;

	for (size_t i = 0; i < count; i++) {
		if (is_compact(&takings[i]) && find_guess(ledger, &takings[i], 0, &guess) == 0) {
			takings[i].guess = guess;
			batch.left[batch.count++] = &takings[i];
		}
	}
	return verify_under_each_authority(&batch, IOE_HANDLE_AUTHORITY);
}

static bool is_same_guess(const struct ioe_guess *a, const struct ioe_guess *b)
{
	return a->epoch == b->epoch &&
	       ioe_fields_equal((struct ioe_field){a->public_key, a->public_key_len},
				(struct ioe_field){b->public_key, b->public_key_len});
}

int ioe_ledger_judge_compact(struct ioe_ledger *ledger, struct ioe_taking *taking)
{
	if (!is_compact(taking)) {
		return 0;
	}

	struct batch batch = {.ledger = ledger, .judge_share = verify_guesses};
	const struct ioe_taking tried = *taking;

	*taking = (struct ioe_taking){.message = tried.message, .result = IOE_ERR_FORGED};
	for (uint32_t place = 0; is_undecided(taking) && place < GUESSES_MAX; place++) {
		const int err = find_guess(ledger, taking, place, &taking->guess);

		if (err == IOE_ERR_NOT_FOUND) {
			taking->result = place == 0 ? err : taking->result;
			return 0;
		}
		IOE_TRY(err);
		if (is_same_guess(&taking->guess, &tried.guess)) {
			*taking = tried;
		} else {
			batch.left[0] = taking;
			batch.count = 1;
			IOE_TRY(verify_under_each_authority(&batch, IOE_HANDLE_AUTHORITY));
		}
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

static int judge_reports(struct ioe_ledger *ledger, struct ioe_taking *takings, size_t count)
{
	struct batch batch = {.ledger = ledger, .judge_share = open_reports};
	const uint32_t now = ioe_policy_time(&ledger->device->policy);

	for (size_t place = 0; place < ledger->group_count; place++) {
		const struct ioe_ledger_group *group = &ledger->groups[place];

		batch.group = group->group;
		batch.count = 0;
		for (size_t i = 0; i < count && (group->period == 0 || now < group->closes); i++) {
			if (may_be_under(&takings[i], group)) {
				batch.left[batch.count++] = &takings[i];
			}
		}
		IOE_TRY(open_with_each_receiver(&batch));
	}
	return 0;
}

int ioe_ledger_judge(struct ioe_ledger *ledger, struct ioe_taking *takings, size_t count)
{
	IOE_TRY(count <= IOE_LEDGER_BATCH ? 0 : IOE_ERR_LENGTH);
	IOE_TRY(ioe_held_policy_refresh(ledger->device));
	for (size_t i = 0; i < count; i++) {
		takings[i].result = IOE_ERR_TYPE;
		takings[i].sender.name_len = 0;
		takings[i].has_note = false;
		takings[i].guess = (struct ioe_guess){0};
	}
	IOE_TRY(judge_signed(ledger, takings, count, IOE_HANDLE_AUTHORITY));
	IOE_TRY(judge_signed(ledger, takings, count, IOE_HANDLE_LOGIN_AUTHORITY));
	IOE_TRY(judge_reports(ledger, takings, count));
	return count > 1 ? try_first_guesses(ledger, takings, count) : 0;
}
