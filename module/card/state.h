/* SPDX-License-Identifier: Apache-2.0 */

/* A card's RAM, and the commands that have files of their own. Each returns an ioe_card_status. */

#ifndef IOE_CARD_STATE_H_
#define IOE_CARD_STATE_H_

#include "card/memory.h"
#include "schemes/gsc/sending.h"

/* The class, the instruction, two parameters and a length. Data and another length may follow. */
#define CARD_HEADER_SIZE 5U
#define CARD_COMMAND_MAX (CARD_HEADER_SIZE + 256)

/* How the data of SIGNCRYPT begins. The plaintext, the associated data and the keys follow. */
struct card_order {
	uint8_t receivers;
	uint8_t plaintext_len;
	uint8_t ad_len;
	/* 0, unless it is to be a reading. */
	uint8_t epoch[GSC_EPOCH_SIZE];
};

/* The proof is made last, over the commands. Only GET RESPONSE then fits before the message. */
struct card_message {
	uint8_t get_response[CARD_HEADER_SIZE];
	uint8_t header[IOE_HEADER_SIZE + GSC_EPOCH_SIZE + 1];
	struct gsc_proof proof;
	/* The slots, c, and the associated data. */
	uint8_t rest[IOE_CARD_ROOM + IOE_AEAD_TAG_SIZE];
	struct card_order order;
	union {
		struct {
			uint8_t gr[IOE_G1_SIZE];
			uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE];
		};
		/* Once the last key has come. */
		uint8_t P[IOE_G2_SIZE];
	};
	uint16_t received;
	uint32_t is_of_period;
	struct gsc_sending sending;
};

struct card_loading {
	uint8_t command[CARD_COMMAND_MAX];
	uint8_t challenge[IOE_CARD_CHALLENGE_SIZE];
	_Alignas(8) uint8_t contents[IOE_CARD_CREDENTIAL_SIZE];
	struct gsc_member_key key;
	struct ioe_g1 sk;
};

/* What one command leaves for the next alone. */
enum card_stage {
	CARD_IDLE,
	CARD_CHALLENGED,
	CARD_CHAINING,
	CARD_RESPONDING
};

struct card {
	/* Wiped whenever the card falls idle. */
	union {
		uint8_t command[CARD_COMMAND_MAX];
		struct card_message message;
		struct card_loading loading;
	} work;
	const struct ioe_card_port *port;
	/* What GET RESPONSE has yet to give. */
	const uint8_t *waiting;
	uint16_t waiting_len;
	/* What goes out now: so many bytes before `waiting`. */
	uint16_t sent_len;
	uint8_t stage;
	uint8_t last_stage;
	bool is_selected;
	/* A right PIN pays for one message, so the log's number is new for each. */
	bool is_verified;
};

/* IOE_CARD_DONE if the card knows that class and instruction. */
uint16_t ioe_card_check_header(const uint8_t *header);

/* Each takes the length of the command's data. */
uint16_t ioe_card_signcrypt(struct card *card, size_t len);
uint16_t ioe_card_take_key(struct card *card, size_t len);
uint16_t ioe_card_get_challenge(struct card *card, size_t len);
uint16_t ioe_card_load(struct card *card, size_t len);
uint16_t ioe_card_lock(struct card *card, size_t len);

static inline const uint8_t *card_data(const struct card *card)
{
	return card->work.command + CARD_HEADER_SIZE;
}

/* The last byte of a header that no data follows. */
static inline size_t card_asked_len(const struct card *card)
{
	return (uint8_t)(card->work.command[CARD_HEADER_SIZE - 1] - 1) + 1U;
}

static inline uint16_t card_offer(struct card *card, const uint8_t *response, size_t len)
{
	card->waiting = response;
	card->waiting_len = (uint16_t)len;
	card->stage = len > 0 ? CARD_RESPONDING : CARD_IDLE;
	return len == 0 ? IOE_CARD_DONE : (uint16_t)(IOE_CARD_MORE | (len < 256 ? len : 0));
}

static inline uint16_t card_status_of(int err)
{
	if (err == IOE_ERR_RANDOM || err == IOE_ERR_BACKEND) {
		return IOE_CARD_FAILED;
	}
	return err == 0 ? IOE_CARD_DONE
			: (err == IOE_ERR_STORAGE ? IOE_CARD_MEMORY_FAILED : IOE_CARD_BAD_DATA);
}

#endif /* IOE_CARD_STATE_H_ */
