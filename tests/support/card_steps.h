/* SPDX-License-Identifier: Apache-2.0 */

/* A group whose members have cards. */

#ifndef CARD_STEPS_H_
#define CARD_STEPS_H_

#include "fixture.h"
#include "reader.h"

#define CARD_RECEIVERS 10

struct card_site {
	const struct ioe_rng *rng;
	uint8_t manager_key[IOE_GSC_MANAGER_KEY_SIZE];
	uint8_t group_key[IOE_GSC_GROUP_KEY_SIZE];
	struct ioe_gsc_group group;
	uint8_t keys[CARD_RECEIVERS * IOE_GSC_DESTINATION_KEY_SIZE];
	/* The first receiver's, and the latest card's. */
	uint8_t receiver_key[IOE_GSC_RECEIVER_KEY_SIZE];
	uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE];
	uint8_t card_key[IOE_CARD_KEY_SIZE];
	uint8_t message[8 + IOE_GSC_MESSAGE_SIZE(IOE_CARD_ROOM, 2)];
};

int card_site_found(struct card_site *site, const struct ioe_rng *rng);
int card_site_issue(struct card_site *site, struct card_in_ram *card, const char *pin);

void fixture_walk_card(void (*visit)(const char *op, const struct fixture_step *step));

#endif /* CARD_STEPS_H_ */
