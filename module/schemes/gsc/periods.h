/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A group has a key of its own for each period, and each member an id of its own, so an id that is
 * revoked shows no report of an earlier period. A reading is in the period in which its epoch
 * began.
 */

#ifndef IOE_SCHEMES_GSC_PERIODS_H_
#define IOE_SCHEMES_GSC_PERIODS_H_

#include <ioe/gsc.h>

#define IOE_GSC_PERIOD_SECONDS    7862400UL
/* As many as fit a parcel of 1,024 bytes beside a device's other keys. */
#define IOE_GSC_PERIODS_MAX       6
#define IOE_GSC_PERIODS_MAX_SIZE  (51 + 48 * IOE_GSC_PERIODS_MAX)
#define IOE_GSC_PERIOD_GROUP_SIZE 111
#define IOE_GSC_ID_SIZE           32

/* A member that a gateway refuses from that time on, which is 0 for a revocation. */
struct ioe_gsc_lapse {
	uint8_t from[4];
	uint8_t id[IOE_GSC_ID_SIZE];
};

/* Which periods a member has credentials for, and the fingerprint of their group. */
struct ioe_gsc_span {
	uint8_t fingerprint[8];
	uint32_t first;
	uint32_t count;
};

/* Names a group in roster entries, revocations and periods, so that one misplaced is noticed. */
int ioe_gsc_fingerprint(uint8_t out[8], const uint8_t P[96]);

/* 0 if the epoch is not a time, as a gateway in firmware has: readings then use lasting keys. */
uint32_t ioe_gsc_period_of(uint64_t epoch);

int ioe_gsc_periods_span(struct ioe_gsc_span *span, const uint8_t *periods, size_t periods_len);
/* For ioe_gsc_member_load(). IOE_ERR_EXPIRED if it has no credential for that period. */
int ioe_gsc_period_key(uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE], const uint8_t *periods,
		       size_t periods_len, uint32_t period);

/* The rest need CONFIG_IOE_GSC_VERIFY. `lasting_id` is that of the member's key. */

/* For ioe_gsc_group_load(). */
int ioe_gsc_period_group(uint8_t group_key[IOE_GSC_PERIOD_GROUP_SIZE], const uint8_t *manager_key,
			 size_t manager_key_len, uint32_t period);
int ioe_gsc_periods_issue(uint8_t *periods, size_t *periods_len, const uint8_t *manager_key,
			  size_t manager_key_len, const uint8_t lasting_id[IOE_GSC_ID_SIZE],
			  uint32_t first, uint32_t count);
/* Turns each lasting id, in its place, into that member's id for the period. */
int ioe_gsc_period_ids(uint8_t *ids, size_t count, const uint8_t *manager_key,
		       size_t manager_key_len, uint32_t period);

/* The group's whole list, the earliest first, in place of the bulletin's hidden members. */
void ioe_gsc_group_lend_lapses(struct ioe_gsc_group *group, const struct ioe_gsc_lapse *lapses,
			       size_t count);

#endif /* IOE_SCHEMES_GSC_PERIODS_H_ */
