/* SPDX-License-Identifier: Apache-2.0 */

/* Verification of a message against a group, for the receiver and the manager. */

#ifndef IOE_SCHEMES_GSC_GROUP_H_
#define IOE_SCHEMES_GSC_GROUP_H_

#include "schemes/gsc/scheme.h"

struct gsc_group {
	uint32_t loaded;
	struct ioe_policy *policy;
	struct ioe_g2 P;
	/* Or a period's name. */
	uint8_t P_bytes[IOE_G2_SIZE];
	uint8_t fingerprint[GSC_FINGERPRINT_SIZE];
	bool is_period;
	/* NULL unless they were lent. */
	const struct ioe_gsc_lapse *lapses;
	size_t lapse_count;
};

struct gsc_message {
	struct gsc_parts parts;
	/* Set by ioe_gsc_check_proof(). */
	struct ioe_g1 gr, A, B;
};

/* Checks the frame, the lengths and the order of the slots. */
int ioe_gsc_parse(struct gsc_parts *parts, const uint8_t *data, size_t len);

static inline bool gsc_is_reading(const struct gsc_parts *parts)
{
	return (parts->header.data[0] & GSC_HAS_EPOCH) != 0;
}

/* Decodes the points, each with its subgroup check, and checks the proof but not the pairing. */
int ioe_gsc_check_proof(const struct gsc_group *group, struct gsc_message *message,
			struct ioe_field ad);
/* pair(B g', g2) = pair(A, P), for one message or for weighted products of several. */
int ioe_gsc_check_pairing(const struct gsc_group *group, const struct ioe_g1 *B_gr,
			  const struct ioe_g1 *A);
/* Both: whether some member made the message, revoked or not. */
int ioe_gsc_check_member(const struct gsc_group *group, struct gsc_message *message,
			 struct ioe_field ad);

int ioe_gsc_check_not_revoked(const struct gsc_group *group, const struct gsc_message *message);

/* Tests many ids against one message, each in constant time. */
struct gsc_sender_test {
	struct ioe_g1_table A;
	struct ioe_g1 inverse_B;
};

void ioe_gsc_sender_test_init(struct gsc_sender_test *test, const struct gsc_message *message);
/* A mask: B = A^(-id) */
int ioe_gsc_sender_is(ioe_limb *match, const struct gsc_sender_test *test,
		      const struct ioe_scalar *id);

#endif /* IOE_SCHEMES_GSC_GROUP_H_ */
