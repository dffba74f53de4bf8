/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/idka/scheme.h"

struct secrets {
	struct ioe_scalar s;
	struct ioe_g1 D_A;
	struct ioe_g2 D_B;
	uint8_t bytes[IOE_G2_SIZE];
};

IOE_SECRET_FRAME static int idka_setup(const struct ioe_rng *rng,
				       uint8_t master_key[IOE_IDKA_MASTER_KEY_SIZE])
{
	struct secrets secret;
	int err = master_key != NULL ? ioe_random_key(&ioe_idka_domain, rng, &secret.s, "master")
				     : IOE_ERR_ARGUMENT;

	if (err == 0) {
		ioe_scalar_encode(&ioe_pairing_order, secret.bytes, &secret.s);
		ioe_record_write(master_key, IOE_TYPE_IDKA_MASTER_KEY, IDKA_SUITE,
				 IOE_FIELDS({secret.bytes, IOE_PAIRING_SCALAR_SIZE}));
	}
	ioe_wipe(&secret, sizeof(secret));
	return err;
}

int ioe_idka_setup(const struct ioe_rng *rng, uint8_t master_key[IOE_IDKA_MASTER_KEY_SIZE])
{
	return ioe_clear_stack(G1_DEPTH, idka_setup(rng, master_key));
}

/* D = s H(ID) */
static int extract(struct secrets *secret, const uint8_t *s, bool for_node, struct ioe_field ID)
{
	IOE_TRY(ioe_scalar_decode_key(&ioe_pairing_order, &secret->s, s));
	if (for_node) {
		IOE_TRY(ioe_idka_node_point(&secret->D_A, ID));
		ioe_g1_mul(&secret->D_A, &secret->D_A, &secret->s);
		return ioe_g1_encode(secret->bytes, &secret->D_A);
	}
	IOE_TRY(ioe_idka_server_point(&secret->D_B, ID));
	ioe_g2_mul(&secret->D_B, &secret->D_B, &secret->s);
	return ioe_g2_encode(secret->bytes, &secret->D_B);
}

IOE_SECRET_FRAME static int idka_extract(uint8_t *key, size_t *key_len, const uint8_t *master_key,
					 size_t master_key_len, enum ioe_idka_role role,
					 const struct ioe_identity *identity)
{
	const bool for_node = role == IOE_IDKA_NODE;
	uint8_t id_bytes[IOE_IDENTITY_MAX_SIZE];
	struct ioe_reader reader;
	struct secrets secret;
	struct ioe_field ID;
	const struct ioe_field D = {secret.bytes, for_node ? IOE_G1_SIZE : IOE_G2_SIZE};

	if (!for_node && role != IOE_IDKA_SERVER) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_identity_encode(&ID, id_bytes, identity));
	ioe_read_start(&reader, IOE_TYPE_IDKA_MASTER_KEY, IDKA_SUITE, master_key, master_key_len);

	const uint8_t *s = ioe_read(&reader, IOE_PAIRING_SCALAR_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	IOE_TRY(ioe_output_check_apart(key, key_len, IOE_FRAME_SIZE + ID.len + D.len,
				       IOE_FIELDS({master_key, master_key_len})));

	int err = extract(&secret, s, for_node, ID);

	if (err == 0) {
		*key_len = ioe_record_write(
			key, for_node ? IOE_TYPE_IDKA_NODE_KEY : IOE_TYPE_IDKA_SERVER_KEY,
			IDKA_SUITE, IOE_FIELDS(ID, D));
	}
	ioe_wipe(&secret, sizeof(secret));
	return err;
}

int ioe_idka_extract(uint8_t *key, size_t *key_len, const uint8_t *master_key,
		     size_t master_key_len, enum ioe_idka_role role,
		     const struct ioe_identity *identity)
{
	return ioe_clear_stack(
		G2_DEPTH, idka_extract(key, key_len, master_key, master_key_len, role, identity));
}
