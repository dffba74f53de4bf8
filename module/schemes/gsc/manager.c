/* SPDX-License-Identifier: Apache-2.0 */

/* The manager: set-up and admission. */

#include "schemes/gsc/scheme.h"
#include "wire/identity.h"

IOE_SECRET_FRAME static int gsc_setup(const struct ioe_rng *rng,
				      uint8_t manager_key[IOE_GSC_MANAGER_KEY_SIZE],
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
	IOE_TRY(ioe_g2_encode(P, &secret.point));
	ioe_declassify(P, sizeof(P));

	ioe_scalar_encode(&ioe_pairing_order, secret.bytes, &secret.s);
	ioe_record_write(manager_key, IOE_TYPE_GSC_MANAGER_KEY, GSC_SUITE,
			 IOE_FIELDS({secret.bytes, sizeof(secret.bytes)}, {P, sizeof(P)}));
	ioe_record_write(group_key, IOE_TYPE_GSC_GROUP_KEY, GSC_SUITE, IOE_FIELDS({P, sizeof(P)}));
	ioe_wipe(&secret, sizeof(secret));
	return 0;
}

int ioe_gsc_setup(const struct ioe_rng *rng, uint8_t manager_key[IOE_GSC_MANAGER_KEY_SIZE],
		  uint8_t group_key[IOE_GSC_GROUP_KEY_SIZE])
{
	return ioe_clear_stack(G2_DEPTH, gsc_setup(rng, manager_key, group_key));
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
	return ioe_g1_encode(c->sk_bytes, &c->sk);
}

IOE_SECRET_FRAME static int gsc_join(const struct ioe_rng *rng,
				     uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE],
				     uint8_t roster_entry[IOE_GSC_ROSTER_ENTRY_SIZE],
				     const uint8_t *manager_key, size_t manager_key_len,
				     const struct ioe_identity *identity)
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
	ioe_read_start(&reader, IOE_TYPE_GSC_MANAGER_KEY, GSC_SUITE, manager_key, manager_key_len);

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

int ioe_gsc_join(const struct ioe_rng *rng, uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE],
		 uint8_t roster_entry[IOE_GSC_ROSTER_ENTRY_SIZE], const uint8_t *manager_key,
		 size_t manager_key_len, const struct ioe_identity *identity)
{
	return ioe_clear_stack(G1_DEPTH, gsc_join(rng, member_key, roster_entry, manager_key,
						  manager_key_len, identity));
}
