/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/gsc/scheme.h"

const struct ioe_domain ioe_gsc_domain = {"gsc-bls12381", &ioe_pairing_order, IOE_SHA256_SIZE};

int ioe_gsc_fingerprint(uint8_t out[GSC_FINGERPRINT_SIZE], const uint8_t P[IOE_G2_SIZE])
{
	return ioe_hash_to_bytes(&ioe_gsc_domain, out, GSC_FINGERPRINT_SIZE, "fingerprint",
				 IOE_FIELDS({P, IOE_G2_SIZE}));
}

IOE_OWN_FRAME static int hash_shared(uint8_t out[IOE_SHA256_SIZE], const struct ioe_g1 *shared,
				     const uint8_t gr[IOE_G1_SIZE], const uint8_t pk_w[IOE_G1_SIZE])
{
	uint8_t bytes[IOE_G1_SIZE];
	int err = ioe_g1_encode(bytes, shared);

	if (err == 0) {
		err = ioe_hash(
			&ioe_gsc_domain, out, "shared",
			IOE_FIELDS({bytes, IOE_G1_SIZE}, {gr, IOE_G1_SIZE}, {pk_w, IOE_G1_SIZE}));
	}
	ioe_wipe(bytes, sizeof(bytes));
	return err;
}

int ioe_gsc_shared_key(uint8_t out[IOE_SHA256_SIZE], const struct ioe_g1 *point,
		       const struct ioe_scalar *secret, const uint8_t gr[IOE_G1_SIZE],
		       const uint8_t pk_w[IOE_G1_SIZE])
{
	struct ioe_g1 shared;

	gsc_multiply(&shared, point, secret);

	const int err = hash_shared(out, &shared, gr, pk_w);

	ioe_wipe(&shared, sizeof(shared));
	return err;
}

int ioe_gsc_slot_secrets(struct gsc_slot *out, const uint8_t shared[IOE_SHA256_SIZE])
{
	return ioe_hash_to_bytes(&ioe_gsc_domain, (uint8_t *)out, sizeof(*out), "slot",
				 IOE_FIELDS({shared, IOE_SHA256_SIZE}));
}

int ioe_gsc_content_key(struct gsc_content_key *out, struct ioe_field K,
			const uint8_t gr[IOE_G1_SIZE])
{
	return ioe_hash_to_bytes(&ioe_gsc_domain, (uint8_t *)out, sizeof(*out), "content",
				 IOE_FIELDS(K, {gr, IOE_G1_SIZE}));
}

int ioe_gsc_challenge(struct ioe_scalar *e, const uint8_t P[IOE_G2_SIZE],
		      const struct gsc_parts *parts, const struct gsc_commitments *t,
		      struct ioe_field ad)
{
	const struct gsc_proof *proof = parts->proof;

	return ioe_hash_to_scalar(&ioe_gsc_domain, e, "challenge",
				  IOE_FIELDS({P, IOE_G2_SIZE}, {proof->gr, IOE_G1_SIZE},
					     {proof->A, IOE_G1_SIZE}, {proof->B, IOE_G1_SIZE},
					     {t->t1, IOE_G1_SIZE}, {t->t2, IOE_G1_SIZE},
					     parts->header, ad, parts->slots,
					     {proof->com, IOE_SHA256_SIZE}, parts->c));
}
