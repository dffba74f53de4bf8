/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/gsc/scheme.h"

const struct ioe_domain ioe_gsc_domain = {"gsc-bls12381", &ioe_pairing_order};

void ioe_gsc_read_header(struct ioe_reader *reader, enum ioe_type type, const uint8_t *data,
			 size_t len)
{
	if (ioe_read_header(reader, type, data, len) != GSC_SUITE) {
		ioe_read_fail(reader, IOE_ERR_UNSUPPORTED);
	}
}

int ioe_gsc_fingerprint(uint8_t out[GSC_FINGERPRINT_SIZE], const uint8_t P[IOE_G2_SIZE])
{
	return ioe_hash_to_bytes(&ioe_gsc_domain, out, GSC_FINGERPRINT_SIZE, "fingerprint",
				 IOE_FIELDS({P, IOE_G2_SIZE}));
}

int ioe_gsc_content_key(struct gsc_content_key *out, const struct ioe_g1 *point,
			const struct ioe_scalar *secret, const uint8_t gr[IOE_G1_SIZE],
			const uint8_t pk_w[IOE_G1_SIZE])
{
	struct {
		struct ioe_g1 shared;
		uint8_t bytes[IOE_G1_SIZE];
		uint8_t K[IOE_SHA256_SIZE];
	} s;

	ioe_g1_mul(&s.shared, point, secret);
	ioe_g1_encode(s.bytes, &s.shared);

	int err = ioe_hash(
		&ioe_gsc_domain, s.K, "shared",
		IOE_FIELDS({s.bytes, IOE_G1_SIZE}, {gr, IOE_G1_SIZE}, {pk_w, IOE_G1_SIZE}));

	if (err == 0) {
		err = ioe_hash_to_bytes(&ioe_gsc_domain, (uint8_t *)out, sizeof(*out), "content",
					IOE_FIELDS({s.K, sizeof(s.K)}, {gr, IOE_G1_SIZE}));
	}
	ioe_wipe(&s, sizeof(s));
	return err;
}

int ioe_gsc_challenge(struct ioe_scalar *e, const uint8_t P[IOE_G2_SIZE],
		      const struct gsc_preamble *preamble, const struct ioe_g1 *t1,
		      const struct ioe_g1 *t2, struct ioe_field ad, struct ioe_field c)
{
	/* A message to one receiver has no slots. */
	const struct ioe_field slots = {0};
	uint8_t t[2][IOE_G1_SIZE];

	ioe_g1_encode(t[0], t1);
	ioe_g1_encode(t[1], t2);
	return ioe_hash_to_scalar(&ioe_gsc_domain, e, "challenge",
				  IOE_FIELDS({P, IOE_G2_SIZE}, {preamble->gr, IOE_G1_SIZE},
					     {preamble->A, IOE_G1_SIZE}, {preamble->B, IOE_G1_SIZE},
					     {t[0], IOE_G1_SIZE}, {t[1], IOE_G1_SIZE},
					     {preamble->header, IOE_HEADER_SIZE}, ad, slots,
					     {preamble->com, IOE_SHA256_SIZE}, c));
}
