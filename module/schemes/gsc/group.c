/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/gsc/group.h"

#include <string.h>

#include "arch/bytes.h"
#include "schemes/policy.h"

IOE_ASSERT_FITS(struct gsc_group, struct ioe_gsc_group);
_Static_assert(POLICY_MEMBER_SIZE == GSC_FINGERPRINT_SIZE + GSC_SCALAR_SIZE, "a revocation");

int ioe_gsc_group_load(struct ioe_gsc_group *group, struct ioe_policy *policy,
		       const uint8_t *group_key, size_t group_key_len)
{
	struct gsc_group state = {.loaded = IOE_LOADED, .policy = policy};
	struct ioe_reader reader;

	if (group == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_policy_argument_check(policy));
	state.is_period =
		group_key != NULL && group_key_len > 0 && group_key[0] == IOE_TYPE_GSC_PERIOD_GROUP;
	ioe_read_start(&reader,
		       state.is_period ? IOE_TYPE_GSC_PERIOD_GROUP : IOE_TYPE_GSC_GROUP_KEY,
		       GSC_SUITE, group_key, group_key_len);

	const struct ioe_field name =
		ioe_read_field(&reader, state.is_period ? GSC_PERIOD_NAME_SIZE : 0);
	const struct ioe_field P = ioe_read_field(&reader, IOE_G2_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	IOE_TRY(ioe_g2_decode(&state.P, P.data));
	ioe_append(state.P_bytes, state.is_period ? name : P);
	IOE_TRY(ioe_gsc_fingerprint(state.fingerprint, state.P_bytes));
	*(struct gsc_group *)group = state;
	return 0;
}

void ioe_gsc_group_lend_lapses(struct ioe_gsc_group *group, const struct ioe_gsc_lapse *lapses,
			       size_t count)
{
	((struct gsc_group *)group)->lapses = lapses;
	((struct gsc_group *)group)->lapse_count = count;
}

int ioe_gsc_group_revoke(struct ioe_gsc_group *group, const uint8_t *revocation,
			 size_t revocation_len)
{
	struct gsc_group *state = (struct gsc_group *)group;
	struct ioe_reader reader;
	struct ioe_scalar id;

	if (!ioe_is_loaded(group)) {
		return IOE_ERR_ARGUMENT;
	}
	ioe_read_start(&reader, IOE_TYPE_GSC_REVOCATION, GSC_SUITE, revocation, revocation_len);

	const uint8_t *fingerprint = ioe_read(&reader, GSC_FINGERPRINT_SIZE);
	const uint8_t *id_bytes = ioe_read(&reader, GSC_SCALAR_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	if (memcmp(fingerprint, state->fingerprint, GSC_FINGERPRINT_SIZE) != 0) {
		return IOE_ERR_MISMATCH;
	}
	IOE_TRY(ioe_scalar_decode_key(&ioe_pairing_order, &id, id_bytes));
	return ioe_policy_add(state->policy, POLICY_REVOKED_MEMBER, fingerprint,
			      POLICY_MEMBER_SIZE);
}

static int check_sorted(struct ioe_field slots)
{
	const struct gsc_slot *slot = (const struct gsc_slot *)slots.data;

	for (size_t i = 1; i < slots.len / sizeof(*slot); i++) {
		if (memcmp(slot[i - 1].tag, slot[i].tag, sizeof(slot->tag)) >= 0) {
			return IOE_ERR_ENCODING;
		}
	}
	return 0;
}

int ioe_gsc_parse(struct gsc_parts *parts, const uint8_t *data, size_t len)
{
	const int flags = data != NULL && len > 0 ? data[0] & (GSC_HAS_EPOCH | GSC_HAS_SLOTS) : 0;
	const uint8_t *count = NULL;
	struct ioe_reader reader;

	ioe_read_start(&reader, IOE_TYPE_GSC_MESSAGE + flags, GSC_SUITE, data, len);
	if ((flags & GSC_HAS_EPOCH) != 0) {
		ioe_read(&reader, GSC_EPOCH_SIZE);
	}
	if ((flags & GSC_HAS_SLOTS) != 0) {
		count = ioe_read(&reader, 1);
	}
	if (count != NULL && *count < 2) {
		ioe_read_fail(&reader, IOE_ERR_ENCODING);
	}
	parts->header = (struct ioe_field){data, reader.position};
	parts->proof = (const struct gsc_proof *)ioe_read(&reader, sizeof(struct gsc_proof));
	parts->slots =
		ioe_read_field(&reader, count != NULL ? *count * sizeof(struct gsc_slot) : 0);
	parts->c = ioe_read_rest(&reader, IOE_AEAD_TAG_SIZE);
	IOE_TRY(reader.error);
	IOE_TRY(ioe_input_check(parts->c.data, parts->c.len, IOE_GSC_PLAINTEXT_MAX));
	parts->c.len += IOE_AEAD_TAG_SIZE;
	return check_sorted(parts->slots);
}

/* Two commitments, so that the sender cannot move a factor between B and g'. */
int ioe_gsc_check_proof(const struct gsc_group *group, struct gsc_message *message,
			struct ioe_field ad)
{
	const struct gsc_proof *proof = message->parts.proof;
	struct ioe_scalar e, s1, s2, recomputed;
	struct ioe_g1 t1, t2, factor;
	struct gsc_commitments t;

	IOE_TRY(ioe_input_check(ad.data, ad.len, IOE_AD_MAX));
	IOE_TRY(ioe_scalar_decode(&ioe_pairing_order, &e, proof->e));
	IOE_TRY(ioe_scalar_decode(&ioe_pairing_order, &s1, proof->s1));
	IOE_TRY(ioe_scalar_decode(&ioe_pairing_order, &s2, proof->s2));
	IOE_TRY(ioe_g1_decode(&message->gr, proof->gr));
	IOE_TRY(ioe_g1_decode(&message->A, proof->A));
	IOE_TRY(ioe_g1_decode(&message->B, proof->B));

	/* t1 = A^s1 B^e */
	ioe_g1_mul_sum(&t1, &message->A, &s1, &message->B, &e);

	/* t2 = g^s2 g'^e */
	ioe_g1_table_mul(&t2, &ioe_g1_generator_table, &s2);
	ioe_g1_mul(&factor, &message->gr, &e);
	ioe_g1_add(&t2, &t2, &factor);

	IOE_TRY(ioe_g1_encode(t.t1, &t1));
	IOE_TRY(ioe_g1_encode(t.t2, &t2));
	IOE_TRY(ioe_gsc_challenge(&recomputed, group->P_bytes, &message->parts, &t, ad));
	return memcmp(&recomputed, &e, sizeof(e)) == 0 ? 0 : IOE_ERR_FORGED;
}

/* Not inlined, so that the product holds the stack only while it is needed. */
__attribute__((noinline)) int ioe_gsc_check_pairing(const struct gsc_group *group,
						    const struct ioe_g1 *B_gr,
						    const struct ioe_g1 *A)
{
	struct ioe_pairing_product product;
	struct ioe_g1 inverse_A;

	ioe_g1_negate(&inverse_A, A);
	ioe_pairing_product_start(&product, B_gr);
	ioe_pairing_product_include(&product, &inverse_A, &group->P);
	return ioe_pairing_product_check(&product);
}

int ioe_gsc_check_member(const struct gsc_group *group, struct gsc_message *message,
			 struct ioe_field ad)
{
	struct ioe_g1 B_gr;

	IOE_TRY(ioe_gsc_check_proof(group, message, ad));
	ioe_g1_add(&B_gr, &message->B, &message->gr);
	return ioe_gsc_check_pairing(group, &B_gr, &message->A);
}

void ioe_gsc_sender_test_init(struct gsc_sender_test *test, const struct gsc_message *message)
{
	ioe_g1_table_build(&test->A, &message->A);
	ioe_g1_negate(&test->inverse_B, &message->B);
}

int ioe_gsc_sender_is(ioe_limb *match, const struct gsc_sender_test *test,
		      const struct ioe_scalar *id)
{
	struct ioe_g1 power;

	ioe_g1_table_mul(&power, &test->A, id);

	const int err = ioe_g1_compare(match, &power, &test->inverse_B);

	ioe_wipe(&power, sizeof(power));
	return err;
}

/* Whether the policy, with what the group was lent, knows every member that has lapsed. */
static int check_complete(const struct gsc_group *group)
{
	const struct ioe_field lists = ioe_policy_find(group->policy, POLICY_LISTS);

	/* A period's group is listed only in the lists that come with its lapses. */
	if (!group->is_period) {
		IOE_TRY(ioe_policy_admit_key(group->policy, IOE_KEY_GROUP, GSC_SUITE,
					     (struct ioe_field){group->P_bytes, IOE_G2_SIZE}));
	}
	if (group->lapses != NULL || lists.len == 0) {
		return 0;
	}
	return !group->is_period && lists.data[POLICY_HASH_SIZE] == POLICY_MEMBERS_NONE
		       ? 0
		       : IOE_ERR_NO_PROOF;
}

/* Builds its table at the first id. */
struct search {
	const struct gsc_message *message;
	bool has_table;
	struct gsc_sender_test test;
};

/* Gives `verdict` if that id is the sender's. */
static int refuse_if_sender(struct search *search, const uint8_t id_bytes[GSC_SCALAR_SIZE],
			    int verdict)
{
	struct ioe_scalar id;
	ioe_limb match;

	/* An id out of range is nobody's. */
	if (ioe_scalar_decode(&ioe_pairing_order, &id, id_bytes) != 0) {
		return 0;
	}
	if (!search->has_table) {
		ioe_gsc_sender_test_init(&search->test, search->message);
		search->has_table = true;
	}
	IOE_TRY(ioe_gsc_sender_is(&match, &search->test, &id));
	return match != 0 ? verdict : 0;
}

/* Not inlined, so that its table and the pairing do not hold the stack at once. */
__attribute__((noinline)) int ioe_gsc_check_not_revoked(const struct gsc_group *group,
							const struct gsc_message *message)
{
	struct ioe_field entries;
	struct ioe_field revoked;
	struct search search;

	search.message = message;
	search.has_table = false;
	IOE_TRY(ioe_policy_entries(group->policy, &entries));
	IOE_TRY(check_complete(group));
	while (ioe_policy_next(&entries, POLICY_REVOKED_MEMBER, &revoked)) {
		if (memcmp(revoked.data, group->fingerprint, GSC_FINGERPRINT_SIZE) == 0) {
			IOE_TRY(refuse_if_sender(&search, revoked.data + GSC_FINGERPRINT_SIZE,
						 IOE_ERR_REVOKED));
		}
	}
	for (size_t i = 0; group->lapses != NULL && i < group->lapse_count; i++) {
		const uint32_t from = ioe_get_be32(group->lapses[i].from);

		if (from > ioe_policy_time(group->policy)) {
			break;
		}
		IOE_TRY(refuse_if_sender(&search, group->lapses[i].id,
					 from == 0 ? IOE_ERR_REVOKED : IOE_ERR_EXPIRED));
	}
	return 0;
}

int ioe_gsc_verify(const struct ioe_gsc_group *group, const uint8_t *ad, size_t ad_len,
		   const uint8_t *message, size_t message_len)
{
	const struct gsc_group *state = (const struct gsc_group *)group;
	struct gsc_message parsed;

	if (!ioe_is_loaded(group)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_gsc_parse(&parsed.parts, message, message_len));
	IOE_TRY(ioe_gsc_check_member(state, &parsed, (struct ioe_field){ad, ad_len}));
	return ioe_gsc_check_not_revoked(state, &parsed);
}
