/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Batch verification. With a weight w for each signature, all hold if
 *     (sum of w tau) G - sum of w T - sum of wk PK - (sum of wkh) M
 * is infinity. The curves have prime order, so decoding a point is its subgroup check.
 */

#include "schemes/cls/verify.h"

/* The doublings are shared within a run. A bad signature costs its run a second pass. */
#define RUN   8U
#define TERMS (2 * RUN + 1)

struct entry {
	struct ioe_cls_batch_item *item;
	struct cls_claim claim;
	struct ioe_point minus_T, PK;
	struct ioe_scalar w, minus_wk;
};

struct scratch {
	struct entry entries[RUN];
	size_t count;
	struct ioe_term terms[TERMS];
	struct ioe_term_scratch sums[TERMS];
};

IOE_ASSERT_FITS(struct scratch, struct ioe_cls_batch_scratch);

static int read_signature(const struct cls_verifier *verifier, struct cls_claim *claim,
			  const struct ioe_cls_batch_item *item)
{
	uint8_t mu[IOE_DIGEST_MAX_SIZE];

	IOE_TRY(ioe_cls_message_hash(verifier->suite, mu, CLS_PURPOSE_MESSAGE,
				     (struct ioe_field){item->ad, item->ad_len},
				     (struct ioe_field){item->message, item->message_len}));
	IOE_TRY(ioe_cls_read_claim(verifier, claim,
				   (struct ioe_field){item->public_key, item->public_key_len},
				   (struct ioe_field){item->signature, item->signature_len}));
	return ioe_cls_hash_claim(verifier, claim, mu);
}

static int read_entry(const struct cls_verifier *verifier, struct entry *entry,
		      cls_item_reader read_item)
{
	const struct ioe_curve *curve = verifier->suite->curve;

	IOE_TRY(read_item(verifier, &entry->claim, entry->item));
	if (curve->sum_many == NULL) {
		return 0;
	}
	IOE_TRY(ioe_point_decode(curve, &entry->PK, entry->claim.PK));
	return ioe_point_decode_negated(curve, &entry->minus_T, entry->claim.T);
}

/* The weights hash every equation as well, so a stuck generator does not let a forger pick them. */
static int choose_weights(const struct cls_suite *suite, const struct ioe_rng *rng,
			  struct scratch *run)
{
	uint8_t seed[IOE_DIGEST_MAX_SIZE];
	uint8_t k[IOE_SCALAR_MAX_SIZE];
	struct ioe_hash hash;

	IOE_TRY(ioe_random_public(rng, seed));
	ioe_hash_start(&suite->domain, &hash, "batch", IOE_FIELDS({seed, IOE_RANDOM_SIZE}));
	for (size_t i = 0; i < run->count; i++) {
		const struct cls_claim *claim = &run->entries[i].claim;

		ioe_scalar_encode(suite->domain.order, k, &claim->minus_k);
		ioe_hash_add_fields(&hash, IOE_FIELDS({k, suite->scalar_size},
						      {claim->T, cls_signature_size(suite)}));
	}
	IOE_TRY(ioe_hash_finish(&hash, seed));
	for (size_t i = 0; i < run->count; i++) {
		IOE_TRY(ioe_hash_to_weight(&suite->domain, &run->entries[i].w, seed, (uint8_t)i));
	}
	return 0;
}

static int check_sum(const struct cls_verifier *verifier, const struct ioe_rng *rng,
		     struct scratch *run)
{
	const struct cls_suite *suite = verifier->suite;
	const struct ioe_modulus *order = suite->domain.order;
	struct ioe_scalar of_G = {0};
	struct ioe_scalar of_M = {0};
	struct ioe_term *term = run->terms;
	struct ioe_point sum;

	IOE_TRY(choose_weights(suite, rng, run));
	for (struct entry *e = run->entries; e < run->entries + run->count; e++) {
		ioe_scalar_mul(order, &e->minus_wk, &e->w, &e->claim.minus_k);
		ioe_scalar_add_product(order, &of_G, &of_G, &e->w, &e->claim.tau);
		ioe_scalar_add_product(order, &of_M, &of_M, &e->minus_wk, &e->claim.h);
		*term++ = (struct ioe_term){&e->w, &e->minus_T};
		*term++ = (struct ioe_term){&e->minus_wk, &e->PK};
	}
	*term++ = (struct ioe_term){&of_M, &verifier->M};

	const int err = suite->curve->sum_many(&sum, &of_G, run->terms, (size_t)(term - run->terms),
					       run->sums);

	return err == IOE_ERR_INFINITY ? 0 : IOE_ERR_FORGED;
}

static void judge_run(const struct cls_verifier *verifier, const struct ioe_rng *rng,
		      struct scratch *run)
{
	const bool can_sum = run->count > 1 && verifier->suite->curve->sum_many != NULL;
	const int err = can_sum ? check_sum(verifier, rng, run) : IOE_ERR_FORGED;

	for (const struct entry *e = run->entries; e < run->entries + run->count; e++) {
		if (err == 0) {
			e->item->result = ioe_cls_admit(verifier, &e->claim);
		} else {
			e->item->result =
				err == IOE_ERR_FORGED ? ioe_cls_check(verifier, &e->claim) : err;
		}
		if (e->item->result == 0) {
			ioe_identity_decode(&e->item->signer, e->claim.id);
		}
	}
	run->count = 0;
}

int ioe_cls_judge_batch(const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
			struct ioe_cls_batch_scratch *scratch, struct ioe_cls_batch_item *items,
			size_t count, cls_item_reader read_item)
{
	const struct cls_verifier *state = (const struct cls_verifier *)verifier;
	struct scratch *run = (struct scratch *)scratch;

	IOE_TRY(ioe_batch_check(items, count));
	for (size_t i = 0; i < count; i++) {
		items[i].result = IOE_ERR_ARGUMENT;
	}
	if (!ioe_is_loaded(verifier) || scratch == NULL) {
		return IOE_ERR_ARGUMENT;
	}

	run->count = 0;
	for (size_t i = 0; i < count; i++) {
		struct entry *entry = &run->entries[run->count];

		entry->item = &items[i];
		items[i].result = read_entry(state, entry, read_item);
		if (items[i].result == 0) {
			run->count++;
		}
		if (run->count == RUN || i + 1 == count) {
			judge_run(state, rng, run);
		}
	}
	for (size_t i = 0; i < count; i++) {
		IOE_TRY(items[i].result);
	}
	return 0;
}

int ioe_cls_verify_batch(const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
			 struct ioe_cls_batch_scratch *scratch, struct ioe_cls_batch_item *items,
			 size_t count)
{
	return ioe_cls_judge_batch(verifier, rng, scratch, items, count, read_signature);
}
