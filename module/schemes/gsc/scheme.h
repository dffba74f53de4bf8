/* SPDX-License-Identifier: Apache-2.0 */

/* What the roles of gsc share. Names are those of docs/schemes.md; `gr` is its g'. */

#ifndef IOE_SCHEMES_GSC_SCHEME_H_
#define IOE_SCHEMES_GSC_SCHEME_H_

#include <ioe/gsc.h>

#include "backends/pairing/pairing.h"
#include "schemes/checks.h"
#include "schemes/random.h"
#include "wire/record.h"

#define GSC_SUITE            1
#define GSC_SCALAR_SIZE      IOE_PAIRING_SCALAR_SIZE
#define GSC_FINGERPRINT_SIZE 8

/* A message, up to its ciphertext c. */
struct gsc_preamble {
	uint8_t header[IOE_HEADER_SIZE];
	uint8_t gr[IOE_G1_SIZE];
	uint8_t A[IOE_G1_SIZE];
	uint8_t B[IOE_G1_SIZE];
	uint8_t e[GSC_SCALAR_SIZE];
	uint8_t s1[GSC_SCALAR_SIZE];
	uint8_t s2[GSC_SCALAR_SIZE];
	uint8_t com[IOE_SHA256_SIZE];
};

_Static_assert(sizeof(struct gsc_preamble) + IOE_AEAD_TAG_SIZE == IOE_GSC_OVERHEAD, "layout");

/* Secret. */
struct gsc_content_key {
	struct ioe_aead_key k;
	uint8_t com[IOE_SHA256_SIZE];
};

extern const struct ioe_domain ioe_gsc_domain;

/* Starts a reader, and fails it for another suite. */
void ioe_gsc_read_header(struct ioe_reader *reader, enum ioe_type type, const uint8_t *data,
			 size_t len);

/* Names a group in roster entries and revocations, so that one misplaced is noticed. */
int ioe_gsc_fingerprint(uint8_t out[GSC_FINGERPRINT_SIZE], const uint8_t P[IOE_G2_SIZE]);

/* K = KDF(point^secret, g', pk_w) and (k, com) = KDF(K, g'), for the sender or the receiver. */
int ioe_gsc_content_key(struct gsc_content_key *out, const struct ioe_g1 *point,
			const struct ioe_scalar *secret, const uint8_t gr[IOE_G1_SIZE],
			const uint8_t pk_w[IOE_G1_SIZE]);

/* e = H(P, g', A, B, t1, t2, header, ad, slots, com, c) */
int ioe_gsc_challenge(struct ioe_scalar *e, const uint8_t P[IOE_G2_SIZE],
		      const struct gsc_preamble *preamble, const struct ioe_g1 *t1,
		      const struct ioe_g1 *t2, struct ioe_field ad, struct ioe_field c);

#endif /* IOE_SCHEMES_GSC_SCHEME_H_ */
