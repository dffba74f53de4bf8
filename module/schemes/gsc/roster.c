/* SPDX-License-Identifier: Apache-2.0 */

/* What the manager does with its roster: tracing and revocation. */

#include <string.h>

#include "schemes/gsc/group.h"
#include "schemes/policy.h"
#include "wire/identity.h"

/* Secret. */
struct entry {
	const uint8_t *fingerprint;
	struct ioe_field identity;
	struct ioe_scalar id;
};

static int read_entry(struct entry *entry, const uint8_t *data, size_t len)
{
	static const uint8_t zeros[IOE_NAME_MAX];
	struct ioe_reader reader;

	ioe_read_start(&reader, IOE_TYPE_GSC_ROSTER_ENTRY, GSC_SUITE, data, len);
	entry->fingerprint = ioe_read(&reader, GSC_FINGERPRINT_SIZE);

	const uint8_t *id = ioe_read(&reader, GSC_SCALAR_SIZE);

	entry->identity = ioe_read_identity(&reader);

	const struct ioe_field padding =
		ioe_read_field(&reader, IOE_IDENTITY_MAX_SIZE - entry->identity.len);

	IOE_TRY(ioe_read_end(&reader));
	if (memcmp(padding.data, zeros, padding.len) != 0) {
		return IOE_ERR_ENCODING;
	}
	return ioe_scalar_decode_key(&ioe_pairing_order, &entry->id, id);
}

static int check_roster(const uint8_t *roster, size_t roster_len)
{
	IOE_TRY(ioe_input_check(roster, roster_len, SIZE_MAX));
	return roster_len % IOE_GSC_ROSTER_ENTRY_SIZE == 0 ? 0 : IOE_ERR_LENGTH;
}

static int read_roster(struct entry *entry, const struct gsc_group *group, const uint8_t *roster,
		       size_t index)
{
	IOE_TRY(read_entry(entry, roster + index * IOE_GSC_ROSTER_ENTRY_SIZE,
			   IOE_GSC_ROSTER_ENTRY_SIZE));
	return memcmp(entry->fingerprint, group->fingerprint, GSC_FINGERPRINT_SIZE) == 0
		       ? 0
		       : IOE_ERR_MISMATCH;
}

/*
 * Tests every entry, so that the time says nothing of the ids. Not inlined, so that its table
 * and the pairing do not hold the stack at once.
 */
__attribute__((noinline)) static int find_sender(struct entry *entry, const struct gsc_group *group,
						 size_t *position, struct ioe_field roster,
						 const struct gsc_message *message)
{
	struct gsc_sender_test test;
	size_t found = SIZE_MAX;

	ioe_gsc_sender_test_init(&test, message);
	for (size_t i = 0; i < roster.len / IOE_GSC_ROSTER_ENTRY_SIZE; i++) {
		ioe_limb is_sender;

		IOE_TRY(read_roster(entry, group, roster.data, i));
		IOE_TRY(ioe_gsc_sender_is(&is_sender, &test, &entry->id));

		const size_t match = 0 - (size_t)(is_sender & 1);

		found = (found & ~match) | (i & match);
	}

	ioe_declassify(&found, sizeof(found));
	if (found == SIZE_MAX) {
		return IOE_ERR_NOT_FOUND;
	}
	*position = found;
	return read_roster(entry, group, roster.data, found);
}

IOE_SECRET_FRAME static int gsc_trace(const struct ioe_gsc_group *group,
				      struct ioe_identity *sender, size_t *position,
				      const uint8_t *roster, size_t roster_len, const uint8_t *ad,
				      size_t ad_len, const uint8_t *message, size_t message_len)
{
	const struct gsc_group *state = (const struct gsc_group *)group;
	struct gsc_message parsed;
	struct entry entry;

	if (!ioe_is_loaded(group) || sender == NULL || position == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(check_roster(roster, roster_len));
	/* Unverified, anyone could paste a member's A and B onto words of their own. */
	IOE_TRY(ioe_gsc_parse(&parsed.parts, message, message_len));
	IOE_TRY(ioe_gsc_check_member(state, &parsed, (struct ioe_field){ad, ad_len}));

	int err = find_sender(&entry, state, position, (struct ioe_field){roster, roster_len},
			      &parsed);

	if (err == 0) {
		ioe_identity_decode(sender, entry.identity);
	}
	ioe_wipe(&entry, sizeof(entry));
	return err;
}

int ioe_gsc_trace(const struct ioe_gsc_group *group, struct ioe_identity *sender, size_t *position,
		  const uint8_t *roster, size_t roster_len, const uint8_t *ad, size_t ad_len,
		  const uint8_t *message, size_t message_len)
{
	return ioe_clear_stack(PAIRING_DEPTH, gsc_trace(group, sender, position, roster, roster_len,
							ad, ad_len, message, message_len));
}

IOE_SECRET_FRAME static int gsc_revoke(uint8_t revocation[IOE_GSC_REVOCATION_SIZE],
				       const uint8_t *roster_entry, size_t roster_entry_len)
{
	uint8_t id[GSC_SCALAR_SIZE];
	struct entry entry;

	if (revocation == NULL ||
	    ioe_overlaps(revocation, IOE_GSC_REVOCATION_SIZE, roster_entry, roster_entry_len)) {
		return IOE_ERR_ARGUMENT;
	}

	int err = read_entry(&entry, roster_entry, roster_entry_len);

	if (err == 0) {
		ioe_scalar_encode(&ioe_pairing_order, id, &entry.id);
		ioe_declassify(id, sizeof(id));
		ioe_record_write(
			revocation, IOE_TYPE_GSC_REVOCATION, GSC_SUITE,
			IOE_FIELDS({entry.fingerprint, GSC_FINGERPRINT_SIZE}, {id, sizeof(id)}));
	}
	ioe_wipe(&entry, sizeof(entry));
	return err;
}

int ioe_gsc_revoke(uint8_t revocation[IOE_GSC_REVOCATION_SIZE], const uint8_t *roster_entry,
		   size_t roster_entry_len)
{
	return ioe_clear_stack(G1_DEPTH, gsc_revoke(revocation, roster_entry, roster_entry_len));
}

/* Without `revoking`, only finds whether every entry can be judged. */
static int visit_lapsed(struct entry *entry, struct ioe_gsc_group *group, struct ioe_field roster,
			bool revoking)
{
	const struct gsc_group *state = (const struct gsc_group *)group;
	uint8_t revocation[IOE_GSC_REVOCATION_SIZE];

	for (size_t i = 0; i < roster.len / IOE_GSC_ROSTER_ENTRY_SIZE; i++) {
		IOE_TRY(read_roster(entry, state, roster.data, i));

		const int verdict = ioe_policy_admit(state->policy, entry->identity);

		if (verdict != IOE_ERR_REVOKED && verdict != IOE_ERR_EXPIRED) {
			IOE_TRY(verdict);
		} else if (revoking) {
			IOE_TRY(gsc_revoke(revocation, roster.data + i * IOE_GSC_ROSTER_ENTRY_SIZE,
					   IOE_GSC_ROSTER_ENTRY_SIZE));
			IOE_TRY(ioe_gsc_group_revoke(group, revocation, sizeof(revocation)));
		}
	}
	return 0;
}

IOE_SECRET_FRAME static int gsc_revoke_lapsed(struct ioe_gsc_group *group, const uint8_t *roster,
					      size_t roster_len)
{
	struct entry entry;

	if (!ioe_is_loaded(group) || ((const struct gsc_group *)group)->policy == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(check_roster(roster, roster_len));

	int err = visit_lapsed(&entry, group, (struct ioe_field){roster, roster_len}, false);

	if (err == 0) {
		err = visit_lapsed(&entry, group, (struct ioe_field){roster, roster_len}, true);
	}
	ioe_wipe(&entry, sizeof(entry));
	return err;
}

int ioe_gsc_revoke_lapsed(struct ioe_gsc_group *group, const uint8_t *roster, size_t roster_len)
{
	return ioe_clear_stack(G2_DEPTH, gsc_revoke_lapsed(group, roster, roster_len));
}
