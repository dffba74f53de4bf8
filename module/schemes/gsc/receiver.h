/* SPDX-License-Identifier: Apache-2.0 */

/* Opening a parsed message, for batches and readings. */

#ifndef IOE_SCHEMES_GSC_RECEIVER_H_
#define IOE_SCHEMES_GSC_RECEIVER_H_

#include "schemes/gsc/group.h"

/* The arguments of ioe_gsc_unsigncrypt(), apart from the group and the message. */
struct gsc_opening {
	uint8_t *plaintext;
	size_t *plaintext_len;
	struct ioe_field receiver_key;
	struct ioe_field ad;
};

/* Refuses a bad key or buffer before any long work. */
int ioe_gsc_check_opening(const struct gsc_opening *opening, const struct gsc_parts *parts);

/*
 * Only after every check, so that the receiver's key touches only a g' whose logarithm an
 * unrevoked member has proved to know.
 */
int ioe_gsc_decrypt(const struct gsc_opening *opening, const struct gsc_message *message);

/* Every check, then that. */
int ioe_gsc_open(const struct ioe_gsc_group *group, const struct gsc_opening *opening,
		 struct gsc_message *message);

/* Verifies a batch. With a key, it also opens it: readings only, or plain messages only. */
int ioe_gsc_judge_batch(const struct ioe_gsc_group *group, const struct ioe_rng *rng,
			struct ioe_gsc_batch_item *items, size_t count,
			const struct ioe_field *receiver_key, bool opens_readings);

#endif /* IOE_SCHEMES_GSC_RECEIVER_H_ */
