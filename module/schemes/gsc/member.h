/* SPDX-License-Identifier: Apache-2.0 */

/* What a sender has loaded. */

#ifndef IOE_SCHEMES_GSC_MEMBER_H_
#define IOE_SCHEMES_GSC_MEMBER_H_

#include "schemes/gsc/scheme.h"

struct gsc_member_key {
	struct ioe_scalar id;
	/* Only ever hashed, so a device that only sends needs no G2 arithmetic. */
	uint8_t P[IOE_G2_SIZE];
	uint8_t sk_bytes[IOE_G1_SIZE];
};

struct gsc_member {
	uint32_t loaded;
	struct gsc_member_key key;
#ifdef CONFIG_IOE_GSC_SMALL
	struct ioe_g1 sk;
#else
	struct ioe_g1_table sk;
#endif
};

struct gsc_destination {
	uint32_t loaded;
	struct ioe_g1 point;
	uint8_t pk_w[IOE_G1_SIZE];
};

/* These two check all but the point. */
int ioe_gsc_read_member(struct gsc_member_key *key, const uint8_t *record, size_t len);
int ioe_gsc_read_destination(const uint8_t **pk_w, const uint8_t *record, size_t len);

#endif /* IOE_SCHEMES_GSC_MEMBER_H_ */
