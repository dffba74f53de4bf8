/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/gsc/group.h"

#include <string.h>

IOE_ASSERT_FITS(struct gsc_group, struct ioe_gsc_group);
IOE_ASSERT_FITS(struct ioe_scalar, struct ioe_gsc_revoked);

int ioe_gsc_group_load(struct ioe_gsc_group *group, struct ioe_gsc_revoked *revoked,
		       size_t revoked_count, const uint8_t *group_key, size_t group_key_len)
{
	struct gsc_group state = {
		.loaded = IOE_LOADED, .revoked = revoked, .capacity = revoked_count};
	struct ioe_reader reader;

	if (group == NULL || (revoked == NULL && revoked_count > 0)) {
		return IOE_ERR_ARGUMENT;
	}
	ioe_gsc_read_header(&reader, IOE_TYPE_GSC_GROUP_KEY, group_key, group_key_len);

	const uint8_t *P = ioe_read(&reader, IOE_G2_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	IOE_TRY(ioe_g2_decode(&state.P, P));
	IOE_TRY(ioe_gsc_fingerprint(state.fingerprint, P));
	memcpy(state.P_bytes, P, sizeof(state.P_bytes));
	*(struct gsc_group *)group = state;
	return 0;
}

static struct ioe_scalar *revoked_id(const struct gsc_group *group, size_t index)
{
	return (struct ioe_scalar *)&group->revoked[index];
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
	ioe_gsc_read_header(&reader, IOE_TYPE_GSC_REVOCATION, revocation, revocation_len);

	const uint8_t *fingerprint = ioe_read(&reader, GSC_FINGERPRINT_SIZE);
	const uint8_t *id_bytes = ioe_read(&reader, GSC_SCALAR_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	if (memcmp(fingerprint, state->fingerprint, GSC_FINGERPRINT_SIZE) != 0) {
		return IOE_ERR_MISMATCH;
	}
	IOE_TRY(ioe_scalar_decode_key(&ioe_pairing_order, &id, id_bytes));

	for (size_t i = 0; i < state->revoked_count; i++) {
		if (memcmp(revoked_id(state, i), &id, sizeof(id)) == 0) {
			return 0;
		}
	}
	if (state->revoked_count == state->capacity) {
		state->overflowed = true;
		return IOE_ERR_FULL;
	}
	*revoked_id(state, state->revoked_count++) = id;
	return 0;
}

int ioe_gsc_parse(struct gsc_message *message, const uint8_t *data, size_t len)
{
	struct ioe_reader reader;

	ioe_gsc_read_header(&reader, IOE_TYPE_GSC_MESSAGE, data, len);
	IOE_TRY(reader.error);
	if (len < IOE_GSC_OVERHEAD || len - IOE_GSC_OVERHEAD > IOE_GSC_PLAINTEXT_MAX) {
		return IOE_ERR_LENGTH;
	}
	message->preamble = (const struct gsc_preamble *)data;
	message->c = (struct ioe_field){data + sizeof(struct gsc_preamble),
					len - sizeof(struct gsc_preamble)};
	return 0;
}

/* Two commitments, so that the sender cannot move a factor between B and g'. */
static int check_proof(const struct gsc_group *group, struct gsc_message *m, struct ioe_field ad)
{
	struct ioe_scalar e, s1, s2, recomputed;
	struct ioe_g1 t1, t2, factor;

	IOE_TRY(ioe_scalar_decode(&ioe_pairing_order, &e, m->preamble->e));
	IOE_TRY(ioe_scalar_decode(&ioe_pairing_order, &s1, m->preamble->s1));
	IOE_TRY(ioe_scalar_decode(&ioe_pairing_order, &s2, m->preamble->s2));
	IOE_TRY(ioe_g1_decode(&m->gr, m->preamble->gr));
	IOE_TRY(ioe_g1_decode(&m->A, m->preamble->A));
	IOE_TRY(ioe_g1_decode(&m->B, m->preamble->B));

	/* t1 = A^s1 B^e */
	ioe_g1_mul(&t1, &m->A, &s1);
	ioe_g1_mul(&factor, &m->B, &e);
	ioe_g1_add(&t1, &t1, &factor);

	/* t2 = g^s2 g'^e */
	ioe_g1_table_mul(&t2, &ioe_g1_generator_table, &s2);
	ioe_g1_mul(&factor, &m->gr, &e);
	ioe_g1_add(&t2, &t2, &factor);

	IOE_TRY(ioe_gsc_challenge(&recomputed, group->P_bytes, m->preamble, &t1, &t2, ad, m->c));
	return memcmp(&recomputed, &e, sizeof(e)) == 0 ? 0 : IOE_ERR_FORGED;
}

int ioe_gsc_verify(const struct gsc_group *group, struct gsc_message *message, struct ioe_field ad)
{
	struct ioe_g1 B_gr;

	IOE_TRY(ioe_input_check(ad.data, ad.len, IOE_AD_MAX));
	IOE_TRY(check_proof(group, message, ad));

	/* pair(B g', g2) = pair(A, P) */
	ioe_g1_add(&B_gr, &message->B, &message->gr);
	return ioe_pairings_equal(&B_gr, &ioe_g2_generator, &message->A, &group->P)
		       ? 0
		       : IOE_ERR_FORGED;
}

void ioe_gsc_sender_test_init(struct gsc_sender_test *test, const struct gsc_message *message)
{
	ioe_g1_table_build(&test->A, &message->A);
	ioe_g1_negate(&test->inverse_B, &message->B);
}

ioe_limb ioe_gsc_sender_is(const struct gsc_sender_test *test, const struct ioe_scalar *id)
{
	struct ioe_g1 power;

	ioe_g1_table_mul(&power, &test->A, id);

	ioe_limb match = ioe_g1_equal(&power, &test->inverse_B);

	ioe_wipe(&power, sizeof(power));
	return match;
}

int ioe_gsc_check_not_revoked(const struct gsc_group *group, const struct gsc_message *message)
{
	struct gsc_sender_test test;

	if (group->overflowed) {
		return IOE_ERR_FULL;
	}
	if (group->revoked_count == 0) {
		return 0;
	}
	ioe_gsc_sender_test_init(&test, message);
	for (size_t i = 0; i < group->revoked_count; i++) {
		if (ioe_gsc_sender_is(&test, revoked_id(group, i)) != 0) {
			return IOE_ERR_REVOKED;
		}
	}
	return 0;
}
