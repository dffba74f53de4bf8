/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Batch verification. Subgroups, proofs and revocations are checked item by item. With a weight w
 * for each, the pairings become one check: pair(product of (B g')^w, g2) = pair(product of A^w, P).
 */

#include "schemes/gsc/receiver.h"

/* A message that fails its pairing costs its run a second pass. */
#define RUN 16U

struct run {
	const struct gsc_group *group;
	/* NULL unless the messages are to be opened. */
	const struct ioe_field *receiver_key;
	/* Whether those are readings, or else plain messages. */
	bool opens_readings;
	struct ioe_gsc_batch_item *items;
	size_t count;
	uint8_t seed[IOE_SHA256_SIZE];
	/* Bit i is set if item i is in the products. */
	uint16_t included;
	struct ioe_g1 B_gr, A;
};

static struct gsc_opening opening_of(const struct run *run, struct ioe_gsc_batch_item *item)
{
	return (struct gsc_opening){item->plaintext,
				    &item->plaintext_len,
				    *run->receiver_key,
				    {item->ad, item->ad_len}};
}

static int check_arguments(const struct run *run, struct ioe_gsc_batch_item *item,
			   struct gsc_parts *parts)
{
	IOE_TRY(ioe_gsc_parse(parts, item->message, item->message_len));
	if (run->receiver_key == NULL) {
		return 0;
	}

	const struct gsc_opening opening = opening_of(run, item);

	return gsc_is_reading(parts) == run->opens_readings ? ioe_gsc_check_opening(&opening, parts)
							    : IOE_ERR_TYPE;
}

/* The seed hashes every equation as well, so a stuck generator does not let a forger pick it. */
static int choose_seed(struct run *run, const struct ioe_rng *rng)
{
	struct gsc_parts parts;
	struct ioe_hash hash;

	IOE_TRY(ioe_random_public(rng, run->seed));
	ioe_hash_start(&ioe_gsc_domain, &hash, "batch", IOE_FIELDS({run->seed, IOE_RANDOM_SIZE}));
	for (struct ioe_gsc_batch_item *item = run->items; item < run->items + run->count; item++) {
		item->result = check_arguments(run, item, &parts);
		ioe_hash_add_fields(
			&hash, IOE_FIELDS(item->result == 0
						  ? (struct ioe_field){(const uint8_t *)parts.proof,
								       sizeof(*parts.proof)}
						  : (struct ioe_field){0}));
	}
	return ioe_hash_finish(&hash, run->seed);
}

static void accumulate(struct ioe_g1 *product, struct ioe_g1 *factor, const struct ioe_scalar *w,
		       bool is_first)
{
	ioe_g1_mul_short(is_first ? product : factor, factor, w);
	if (!is_first) {
		ioe_g1_add(product, product, factor);
	}
}

/* Its result stands only if the pairing holds. Not inlined, to keep the pairing's stack free. */
__attribute__((noinline)) static int include(struct run *run, uint8_t index)
{
	const struct ioe_gsc_batch_item *item = &run->items[index];
	struct gsc_message m;
	struct ioe_scalar w;

	IOE_TRY(ioe_gsc_parse(&m.parts, item->message, item->message_len));
	IOE_TRY(ioe_gsc_check_proof(run->group, &m, (struct ioe_field){item->ad, item->ad_len}));
	IOE_TRY(ioe_hash_to_weight(&ioe_gsc_domain, &w, run->seed, index));

	const int verdict = ioe_gsc_check_not_revoked(run->group, &m);

	ioe_g1_add(&m.B, &m.B, &m.gr);
	accumulate(&run->B_gr, &m.B, &w, run->included == 0);
	accumulate(&run->A, &m.A, &w, run->included == 0);
	run->included |= 1U << index;
	return verdict;
}

/* Puts one item's own points in place of the products. */
__attribute__((noinline)) static int isolate(struct run *run, const struct ioe_gsc_batch_item *item)
{
	struct gsc_parts parts;

	IOE_TRY(ioe_gsc_parse(&parts, item->message, item->message_len));
	IOE_TRY(ioe_g1_decode(&run->A, parts.proof->gr));
	IOE_TRY(ioe_g1_decode(&run->B_gr, parts.proof->B));
	ioe_g1_add(&run->B_gr, &run->B_gr, &run->A);
	return ioe_g1_decode(&run->A, parts.proof->A);
}

__attribute__((noinline)) static int open_item(const struct run *run,
					       struct ioe_gsc_batch_item *item)
{
	const struct gsc_opening opening = opening_of(run, item);
	struct gsc_message m;

	IOE_TRY(check_arguments(run, item, &m.parts));
	IOE_TRY(ioe_g1_decode(&m.gr, m.parts.proof->gr));
	return ioe_gsc_decrypt(&opening, &m);
}

static int conclude(struct run *run, struct ioe_gsc_batch_item *item, bool all_hold)
{
	if (!all_hold) {
		IOE_TRY(isolate(run, item));
		IOE_TRY(ioe_gsc_check_pairing(run->group, &run->B_gr, &run->A));
	}
	IOE_TRY(item->result);
	return run->receiver_key != NULL ? open_item(run, item) : 0;
}

static void judge_run(struct run *run, const struct ioe_rng *rng)
{
	const int err = ioe_is_loaded(run->group) ? choose_seed(run, rng) : IOE_ERR_ARGUMENT;

	run->included = 0;
	for (size_t i = 0; i < run->count; i++) {
		if (err != 0 || run->items[i].result == 0) {
			run->items[i].result = err != 0 ? err : include(run, (uint8_t)i);
		}
	}
	if (run->included == 0) {
		return;
	}

	const bool all_hold = ioe_gsc_check_pairing(run->group, &run->B_gr, &run->A) == 0;

	for (size_t i = 0; i < run->count; i++) {
		if ((run->included >> i & 1) != 0) {
			run->items[i].result = conclude(run, &run->items[i], all_hold);
		}
	}
}

int ioe_gsc_judge_batch(const struct ioe_gsc_group *group, const struct ioe_rng *rng,
			struct ioe_gsc_batch_item *items, size_t count,
			const struct ioe_field *receiver_key, bool opens_readings)
{
	struct run run = {.group = (const struct gsc_group *)group,
			  .receiver_key = receiver_key,
			  .opens_readings = opens_readings};

	IOE_TRY(ioe_batch_check(items, count));
	for (size_t done = 0; done < count; done += run.count) {
		run.items = items + done;
		run.count = count - done < RUN ? count - done : RUN;
		judge_run(&run, rng);
	}
	for (size_t i = 0; i < count; i++) {
		IOE_TRY(items[i].result);
	}
	return ioe_is_loaded(group) ? 0 : IOE_ERR_ARGUMENT;
}

int ioe_gsc_verify_batch(const struct ioe_gsc_group *group, const struct ioe_rng *rng,
			 struct ioe_gsc_batch_item *items, size_t count)
{
	return ioe_gsc_judge_batch(group, rng, items, count, NULL, false);
}

IOE_SECRET_FRAME static int gsc_unsigncrypt_batch(const struct ioe_gsc_group *group,
						  const struct ioe_rng *rng,
						  struct ioe_gsc_batch_item *items, size_t count,
						  const uint8_t *receiver_key,
						  size_t receiver_key_len)
{
	return ioe_gsc_judge_batch(group, rng, items, count,
				   &(struct ioe_field){receiver_key, receiver_key_len}, false);
}

int ioe_gsc_unsigncrypt_batch(const struct ioe_gsc_group *group, const struct ioe_rng *rng,
			      struct ioe_gsc_batch_item *items, size_t count,
			      const uint8_t *receiver_key, size_t receiver_key_len)
{
	return ioe_clear_stack(
		PAIRING_DEPTH,
		gsc_unsigncrypt_batch(group, rng, items, count, receiver_key, receiver_key_len));
}
