/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/idka/scheme.h"

#define SUITE_NAME      "idka-bls12381"
#define HASH_TAG(group) "ioe/1/" SUITE_NAME "/BLS12381" group "_XMD:SHA-256_SSWU_RO_"

const struct ioe_domain ioe_idka_domain = {SUITE_NAME, &ioe_pairing_order, IOE_SHA256_SIZE};

int ioe_idka_node_point(struct ioe_g1 *Q_A, struct ioe_field ID_A)
{
	return ioe_g1_hash(Q_A, HASH_TAG("G1"), ID_A.data, ID_A.len);
}

int ioe_idka_server_point(struct ioe_g2 *Q_B, struct ioe_field ID_B)
{
	return ioe_g2_hash(Q_B, HASH_TAG("G2"), ID_B.data, ID_B.len);
}

int ioe_idka_read_key(struct ioe_field *ID, const uint8_t **D, enum ioe_type type,
		      const uint8_t *key, size_t key_len)
{
	struct ioe_reader reader;

	ioe_read_start(&reader, type, IDKA_SUITE, key, key_len);
	*ID = ioe_read_identity(&reader);
	*D = ioe_read(&reader, type == IOE_TYPE_IDKA_NODE_KEY ? IOE_G1_SIZE : IOE_G2_SIZE);
	return ioe_read_end(&reader);
}

int ioe_idka_read_first(struct idka_exchange *exchange, struct ioe_reader *message)
{
	exchange->ID_A = ioe_read_identity(message);
	exchange->R_A = ioe_read(message, IOE_G1_SIZE);
	return ioe_read_end(message);
}

int ioe_idka_challenges(struct ioe_scalar *a, struct ioe_scalar *b,
			const struct idka_exchange *exchange)
{
	uint8_t digest[2 * IOE_SHORT_SCALAR_SIZE];

	IOE_TRY(ioe_hash(&ioe_idka_domain, digest, "challenge",
			 IOE_FIELDS(exchange->ID_A, exchange->ID_B, {exchange->R_A, IOE_G1_SIZE},
				    {exchange->R_B, IOE_G2_SIZE})));
	ioe_scalar_from_short(a, digest);
	ioe_scalar_from_short(b, digest + IOE_SHORT_SCALAR_SIZE);
	return 0;
}

/* Not inlined, so that these bytes and the pairing do not hold the stack at once. */
__attribute__((noinline)) static int expand(const struct handshake *handshake,
					    struct idka_material *material, const struct ioe_gt *K,
					    const struct ioe_g1 *shared)
{
	uint8_t secret[IOE_GT_SIZE + IOE_G1_SIZE];

	IOE_TRY(ioe_gt_encode(secret, K));

	int err = ioe_g1_encode(secret + IOE_GT_SIZE, shared);

	if (err == 0) {
		err = ioe_handshake_derive(handshake, material, sizeof(*material),
					   "ioe/1/idka/keys",
					   (struct ioe_field){secret, sizeof(secret)});
	}
	ioe_wipe(secret, sizeof(secret));
	return err;
}

int ioe_idka_derive(const struct handshake *handshake, struct idka_material *material,
		    const struct ioe_g1 *left, const struct ioe_g2 *right,
		    const struct ioe_g1 *shared)
{
	struct ioe_gt K;

	ioe_pairing(&K, left, right);

	int err = expand(handshake, material, &K, shared);

	ioe_wipe(&K, sizeof(K));
	return err;
}
