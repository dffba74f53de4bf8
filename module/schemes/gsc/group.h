/* SPDX-License-Identifier: Apache-2.0 */

/* Verification of a message against a group, for the receiver and the manager. */

#ifndef IOE_SCHEMES_GSC_GROUP_H_
#define IOE_SCHEMES_GSC_GROUP_H_

#include "schemes/gsc/scheme.h"

struct gsc_group {
	uint32_t loaded;
	/* A revocation found no slot, so the list can no longer vouch for anyone. */
	bool overflowed;
	struct ioe_gsc_revoked *revoked;
	size_t capacity;
	size_t revoked_count;
	struct ioe_g2 P;
	uint8_t P_bytes[IOE_G2_SIZE];
	uint8_t fingerprint[GSC_FINGERPRINT_SIZE];
};

struct gsc_message {
	const struct gsc_preamble *preamble;
	struct ioe_field c;
	/* Set by ioe_gsc_verify(). */
	struct ioe_g1 gr, A, B;
};

/* Checks the frame and the length only. */
int ioe_gsc_parse(struct gsc_message *message, const uint8_t *data, size_t len);

/* Whether some member made the message, revoked or not. */
int ioe_gsc_verify(const struct gsc_group *group, struct gsc_message *message, struct ioe_field ad);

int ioe_gsc_check_not_revoked(const struct gsc_group *group, const struct gsc_message *message);

/* Tests many ids against one message, each in constant time. */
struct gsc_sender_test {
	struct ioe_g1_table A;
	struct ioe_g1 inverse_B;
};

void ioe_gsc_sender_test_init(struct gsc_sender_test *test, const struct gsc_message *message);
/* A mask: B = A^(-id) */
ioe_limb ioe_gsc_sender_is(const struct gsc_sender_test *test, const struct ioe_scalar *id);

#endif /* IOE_SCHEMES_GSC_GROUP_H_ */
