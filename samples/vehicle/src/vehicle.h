/* SPDX-License-Identifier: Apache-2.0 */

/* A lock that opens for any member of a group. It holds nothing that could name one. */

#ifndef VEHICLE_H_
#define VEHICLE_H_

#include <ioe/gsc.h>

#define VEHICLE_WISH        "unlock"
#define VEHICLE_ANSWER_SIZE IOE_GSC_MESSAGE_SIZE(sizeof(VEHICLE_WISH), 1)

/* What the manager needs to name the driver. */
struct trip {
	uint8_t challenge[16];
	uint8_t answer[VEHICLE_ANSWER_SIZE];
};

struct vehicle {
	struct ioe_policy policy;
	uint8_t revoked[1024];
	struct ioe_gsc_group group;
	uint8_t receiver_key[IOE_GSC_RECEIVER_KEY_SIZE];
	/* These two are for the card. */
	uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE];
	uint8_t challenge[16];
	int is_waiting;
	struct trip last_trip;
};

int vehicle_start(struct vehicle *vehicle, const struct ioe_rng *rng,
		  const uint8_t group_key[IOE_GSC_GROUP_KEY_SIZE]);
int vehicle_challenge(struct vehicle *vehicle, const struct ioe_rng *rng);
/* 0 if it unlocks. */
int vehicle_take_answer(struct vehicle *vehicle, const uint8_t answer[VEHICLE_ANSWER_SIZE]);

#endif /* VEHICLE_H_ */
