/* SPDX-License-Identifier: Apache-2.0 */

/* The manager: set-up, admission, tracing and revocation. */

#include <string.h>

#include "schemes/gsc/group.h"
#include "wire/identity.h"

int ioe_gsc_setup(const struct ioe_rng *rng, uint8_t manager_key[IOE_GSC_MANAGER_KEY_SIZE],
		  uint8_t group_key[IOE_GSC_GROUP_KEY_SIZE])
{
	uint8_t P[IOE_G2_SIZE];
	struct {
		struct ioe_scalar s;
		struct ioe_g2 point;
		uint8_t bytes[GSC_SCALAR_SIZE];
	} secret;

	IOE_TRY(ioe_outputs_check(manager_key, IOE_GSC_MANAGER_KEY_SIZE, group_key,
				  IOE_GSC_GROUP_KEY_SIZE));
	IOE_TRY(ioe_random_key(&ioe_gsc_domain, rng, &secret.s, "manager"));
	ioe_g2_mul(&secret.point, &ioe_g2_generator, &secret.s);
	ioe_g2_encode(P, &secret.point);
	ioe_declassify(P, sizeof(P));

	ioe_scalar_encode(&ioe_pairing_order, secret.bytes, &secret.s);
	ioe_record_write(manager_key, IOE_TYPE_GSC_MANAGER_KEY, GSC_SUITE,
			 IOE_FIELDS({secret.bytes, sizeof(secret.bytes)}, {P, sizeof(P)}));
	ioe_record_write(group_key, IOE_TYPE_GSC_GROUP_KEY, GSC_SUITE, IOE_FIELDS({P, sizeof(P)}));
	ioe_wipe(&secret, sizeof(secret));
	return 0;
}

struct credential {
	uint8_t random[IOE_RANDOM_SIZE];
	struct ioe_scalar id, exponent;
	struct ioe_g1 sk;
	uint8_t id_bytes[GSC_SCALAR_SIZE];
	uint8_t sk_bytes[IOE_G1_SIZE];
};

/* A secret id, and sk = g^(1/(s + id)) */
static int make_credential(struct credential *c, const struct ioe_rng *rng, struct ioe_field s,
			   struct ioe_field identity)
{
	const struct ioe_modulus *order = &ioe_pairing_order;

	IOE_TRY(ioe_scalar_decode_key(order, &c->exponent, s.data));
	IOE_TRY(ioe_random(rng, c->random));
	IOE_TRY(ioe_hash_to_scalar(&ioe_gsc_domain, &c->id, "member",
				   IOE_FIELDS(s, {c->random, sizeof(c->random)}, identity)));
	ioe_scalar_add(order, &c->exponent, &c->exponent, &c->id);
	ioe_scalar_invert(order, &c->exponent, &c->exponent);
	ioe_g1_table_mul(&c->sk, &ioe_g1_generator_table, &c->exponent);

	ioe_scalar_encode(order, c->id_bytes, &c->id);
	ioe_g1_encode(c->sk_bytes, &c->sk);
	return 0;
}

int ioe_gsc_join(const struct ioe_rng *rng, uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE],
		 uint8_t roster_entry[IOE_GSC_ROSTER_ENTRY_SIZE], const uint8_t *manager_key,
		 size_t manager_key_len, const struct ioe_identity *identity)
{
	/* Padded, so that all entries have one size. */
	uint8_t padded[IOE_IDENTITY_MAX_SIZE] = {0};
	uint8_t fingerprint[GSC_FINGERPRINT_SIZE];
	struct ioe_field encoded;
	struct ioe_reader reader;
	struct credential c;

	IOE_TRY(ioe_outputs_check(member_key, IOE_GSC_MEMBER_KEY_SIZE, roster_entry,
				  IOE_GSC_ROSTER_ENTRY_SIZE));
	if (ioe_overlaps(member_key, IOE_GSC_MEMBER_KEY_SIZE, manager_key, manager_key_len) ||
	    ioe_overlaps(roster_entry, IOE_GSC_ROSTER_ENTRY_SIZE, manager_key, manager_key_len)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_identity_encode(&encoded, padded, identity));
	ioe_gsc_read_header(&reader, IOE_TYPE_GSC_MANAGER_KEY, manager_key, manager_key_len);

	const struct ioe_field s = ioe_read_field(&reader, GSC_SCALAR_SIZE);
	const struct ioe_field P = ioe_read_field(&reader, IOE_G2_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	IOE_TRY(ioe_gsc_fingerprint(fingerprint, P.data));

	int err = make_credential(&c, rng, s, encoded);

	if (err == 0) {
		const struct ioe_field id = {c.id_bytes, sizeof(c.id_bytes)};

		ioe_record_write(member_key, IOE_TYPE_GSC_MEMBER_KEY, GSC_SUITE,
				 IOE_FIELDS(id, {c.sk_bytes, sizeof(c.sk_bytes)}, P));
		ioe_record_write(roster_entry, IOE_TYPE_GSC_ROSTER_ENTRY, GSC_SUITE,
				 IOE_FIELDS({fingerprint, sizeof(fingerprint)}, id,
					    {padded, sizeof(padded)}));
	}
	ioe_wipe(&c, sizeof(c));
	return err;
}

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

	ioe_gsc_read_header(&reader, IOE_TYPE_GSC_ROSTER_ENTRY, data, len);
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
		IOE_TRY(read_entry(entry, roster.data + i * IOE_GSC_ROSTER_ENTRY_SIZE,
				   IOE_GSC_ROSTER_ENTRY_SIZE));
		if (memcmp(entry->fingerprint, group->fingerprint, GSC_FINGERPRINT_SIZE) != 0) {
			return IOE_ERR_MISMATCH;
		}

		const size_t match = 0 - (size_t)(ioe_gsc_sender_is(&test, &entry->id) & 1);

		found = (found & ~match) | (i & match);
	}

	ioe_declassify(&found, sizeof(found));
	if (found == SIZE_MAX) {
		return IOE_ERR_NOT_FOUND;
	}
	*position = found;
	return read_entry(entry, roster.data + found * IOE_GSC_ROSTER_ENTRY_SIZE,
			  IOE_GSC_ROSTER_ENTRY_SIZE);
}

int ioe_gsc_trace(const struct ioe_gsc_group *group, struct ioe_identity *sender, size_t *position,
		  const uint8_t *roster, size_t roster_len, const uint8_t *ad, size_t ad_len,
		  const uint8_t *message, size_t message_len)
{
	const struct gsc_group *state = (const struct gsc_group *)group;
	struct gsc_message parsed;
	struct entry entry;

	if (!ioe_is_loaded(group) || sender == NULL || position == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_input_check(roster, roster_len, SIZE_MAX));
	if (roster_len % IOE_GSC_ROSTER_ENTRY_SIZE != 0) {
		return IOE_ERR_LENGTH;
	}
	/* Unverified, anyone could paste a member's A and B onto words of their own. */
	IOE_TRY(ioe_gsc_parse(&parsed, message, message_len));
	IOE_TRY(ioe_gsc_verify(state, &parsed, (struct ioe_field){ad, ad_len}));

	int err = find_sender(&entry, state, position, (struct ioe_field){roster, roster_len},
			      &parsed);

	if (err == 0) {
		ioe_identity_decode(sender, entry.identity);
	}
	ioe_wipe(&entry, sizeof(entry));
	return err;
}

int ioe_gsc_revoke(uint8_t revocation[IOE_GSC_REVOCATION_SIZE], const uint8_t *roster_entry,
		   size_t roster_entry_len)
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
