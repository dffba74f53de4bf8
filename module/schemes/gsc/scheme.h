/* SPDX-License-Identifier: Apache-2.0 */

/* What the roles of gsc share. Names are those of docs/schemes.md; `gr` is its g'. */

#ifndef IOE_SCHEMES_GSC_SCHEME_H_
#define IOE_SCHEMES_GSC_SCHEME_H_

#include <ioe/gsc.h>

#include "backends/pairing/pairing.h"
#include "schemes/checks.h"
#include "schemes/gsc/periods.h"
#include "schemes/random.h"
#include "wire/record.h"

#define GSC_SUITE            1
#define GSC_SCALAR_SIZE      IOE_PAIRING_SCALAR_SIZE
#define GSC_FINGERPRINT_SIZE 8
#define GSC_EPOCH_SIZE       8

/* Added to IOE_TYPE_GSC_MESSAGE. */
#define GSC_HAS_SLOTS 0x01
#define GSC_HAS_EPOCH 0x02

/* What follows a message's header. */
struct gsc_proof {
	uint8_t gr[IOE_G1_SIZE];
	uint8_t A[IOE_G1_SIZE];
	uint8_t B[IOE_G1_SIZE];
	uint8_t e[GSC_SCALAR_SIZE];
	uint8_t s1[GSC_SCALAR_SIZE];
	uint8_t s2[GSC_SCALAR_SIZE];
	uint8_t com[IOE_SHA256_SIZE];
};

/* What a verifier works out again from e, s1 and s2. */
struct gsc_commitments {
	uint8_t t1[IOE_G1_SIZE];
	uint8_t t2[IOE_G1_SIZE];
};

struct gsc_slot {
	uint8_t tag[8];
	/* K xor pad_w on the wire; the pad alone as it is derived. */
	uint8_t key[IOE_AES_KEY_SIZE];
};

_Static_assert(IOE_HEADER_SIZE + sizeof(struct gsc_proof) + IOE_AEAD_TAG_SIZE == IOE_GSC_OVERHEAD,
	       "layout");
_Static_assert(IOE_GSC_MESSAGE_SIZE(0, 2) == IOE_GSC_OVERHEAD + 1 + 2 * sizeof(struct gsc_slot),
	       "layout");

/* Where the parts of a message lie. The header has the epoch and the number of slots, if any. */
struct gsc_parts {
	struct ioe_field header;
	const struct gsc_proof *proof;
	struct ioe_field slots;
	struct ioe_field c;
};

/* Secret. */
struct gsc_content_key {
	struct ioe_aead_key k;
	uint8_t com[IOE_SHA256_SIZE];
};

/* A group's fingerprint and a period's number. */
#define GSC_PERIOD_NAME_SIZE (GSC_FINGERPRINT_SIZE + 4)

/* What comes before the credentials in a member's periods. Secret. */
struct gsc_periods_head {
	uint8_t fingerprint[GSC_FINGERPRINT_SIZE];
	uint8_t first[4];
	uint8_t seed[IOE_SHA256_SIZE];
};

/* Of a point as ioe_g1_decode() gave it. */
#ifdef CONFIG_IOE_GSC_SMALL
#define gsc_multiply ioe_g1_mul_small
#else
#define gsc_multiply ioe_g1_mul
#endif

extern const struct ioe_domain ioe_gsc_domain;

int ioe_gsc_period_id(struct ioe_scalar *id, const uint8_t seed[IOE_SHA256_SIZE], uint32_t period);

/* KDF(point^secret, g', pk_w), for the sender or the receiver. With one receiver it is K. */
int ioe_gsc_shared_key(uint8_t out[IOE_SHA256_SIZE], const struct ioe_g1 *point,
		       const struct ioe_scalar *secret, const uint8_t gr[IOE_G1_SIZE],
		       const uint8_t pk_w[IOE_G1_SIZE]);

/* With several, it leads to (tag_w, pad_w). */
int ioe_gsc_slot_secrets(struct gsc_slot *out, const uint8_t shared[IOE_SHA256_SIZE]);

/* (k, com) = KDF(K, g') */
int ioe_gsc_content_key(struct gsc_content_key *out, struct ioe_field K,
			const uint8_t gr[IOE_G1_SIZE]);

/* e = H(P, g', A, B, t1, t2, header, ad, slots, com, c) */
int ioe_gsc_challenge(struct ioe_scalar *e, const uint8_t P[IOE_G2_SIZE],
		      const struct gsc_parts *parts, const struct gsc_commitments *t,
		      struct ioe_field ad);

/* The inputs of ioe_gsc_signcrypt(). `epoch` is NULL, except in a reading. */
struct gsc_dispatch {
	const uint64_t *epoch;
	const struct ioe_gsc_destination *destinations;
	size_t count;
	struct ioe_field ad;
	struct ioe_field plaintext;
};

int ioe_gsc_send(const struct ioe_gsc_member *member, const struct ioe_rng *rng, uint8_t *message,
		 size_t *message_len, const struct gsc_dispatch *dispatch);

#endif /* IOE_SCHEMES_GSC_SCHEME_H_ */
