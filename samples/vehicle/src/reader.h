/* SPDX-License-Identifier: Apache-2.0 */

/* A card whose memory is RAM, and a reader's commands to it. Each returns an ioe_card_status. */

#ifndef READER_H_
#define READER_H_

#include <ioe/card.h>

struct card_in_ram {
	struct ioe_card card;
	struct ioe_card_port port;
	uint64_t memory[IOE_CARD_MEMORY_SIZE / 8];
};

struct reader_order {
	/* Destination keys, end to end. */
	const uint8_t *keys;
	uint8_t receivers;
	const uint8_t *plaintext;
	uint8_t plaintext_len;
	const uint8_t *ad;
	uint8_t ad_len;
	/* 0, unless it is to be a reading. */
	uint64_t epoch;
};

/* Makes it blank. */
void card_in_ram_init(struct card_in_ram *card, const struct ioe_rng *rng);

uint16_t reader_personalise(struct card_in_ram *card, const uint8_t card_key[IOE_CARD_KEY_SIZE],
			    const uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE], const char *pin);
uint16_t reader_load(struct card_in_ram *card, const uint8_t card_key[IOE_CARD_KEY_SIZE],
		     const uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE], uint32_t period);
/* `message` must have room for all of it. */
uint16_t reader_signcrypt(struct card_in_ram *card, uint8_t *message, const char *pin,
			  const struct reader_order *order);

#endif /* READER_H_ */
