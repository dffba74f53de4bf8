/* SPDX-License-Identifier: Apache-2.0 */

/* Reads an APDU, and passes it on. */

#include <string.h>

#include "arch/bytes.h"
#include "card/state.h"

#define AID      "\xf0ioegsc\x01"
#define AID_SIZE (sizeof(AID) - 1)
/* A template with the name and the stage of life, which is the same for all locked cards. */
#define ANSWER(life)                                                                               \
	{                                                                                          \
		"\x6f\x0d\x84\x08" AID "\x8a\x01", life                                            \
	}
#define CARD_DEPTH                                                                                 \
	(IOE_CARD_STACK_SIZE < GSC_SEND_DEPTH ? IOE_CARD_STACK_SIZE - 32 : GSC_SEND_DEPTH)
#define BY_NAME   0x0400
#define NO_ANSWER 0x000c

IOE_ASSERT_FITS(struct card, struct ioe_card);
_Static_assert(offsetof(struct card_message, rest) >= CARD_COMMAND_MAX, "a command spares it");

const char ioe_card_aid[] = AID;

static uint16_t parameters(const struct card *card)
{
	return ioe_get_be16(card->work.command + 2);
}

static uint16_t select_by_name(struct card *card, size_t len)
{
	static const struct {
		uint8_t start[6 + AID_SIZE];
		uint8_t life;
	} answers[] = {ANSWER(IOE_CARD_OPEN), ANSWER(IOE_CARD_LOCKED)};

	if (len != AID_SIZE || memcmp(card_data(card), AID, len) != 0) {
		return IOE_CARD_NOT_FOUND;
	}
	if (parameters(card) != BY_NAME && parameters(card) != (BY_NAME | NO_ANSWER)) {
		return IOE_CARD_BAD_PARAMETERS;
	}
	card->is_selected = true;
	card->is_verified = false;
	/* It may have cut a chain short. */
	ioe_wipe(&card->work.message.rest,
		 sizeof(card->work) - offsetof(struct card_message, rest));
	return card_offer(card, (const uint8_t *)&answers[ioe_card_is_locked(card->port)],
			  parameters(card) == BY_NAME ? sizeof(answers[0]) : 0);
}

static uint16_t get_response(struct card *card, size_t len)
{
	const size_t asked = card_asked_len(card);

	if (len != 0) {
		return IOE_CARD_WRONG_LENGTH;
	}
	if (card->last_stage != CARD_RESPONDING) {
		return IOE_CARD_NOT_NOW;
	}
	if (asked > card->waiting_len) {
		card->stage = CARD_RESPONDING;
		return IOE_CARD_ASK_AGAIN | card->waiting_len;
	}
	card->sent_len = (uint16_t)asked;
	return card_offer(card, card->waiting + asked, card->waiting_len - asked);
}

/* No status says how many tries are left, or a reader could mark a card with a wrong PIN. */
static uint16_t verify(struct card *card, size_t len)
{
	struct card_entry entry;

	if (len == 0) {
		return card->is_verified ? IOE_CARD_DONE : IOE_CARD_WRONG_PIN;
	}
	card->is_verified = false;
	if (len != IOE_CARD_PIN_SIZE) {
		return IOE_CARD_WRONG_LENGTH;
	}
	if (!ioe_card_is_locked(card->port)) {
		return IOE_CARD_NOT_NOW;
	}
	ioe_card_read_log(card->port, &entry);
	if (entry.tries-- == 0) {
		return IOE_CARD_BLOCKED;
	}

	/* The try is spent first, so that pulling the card out cannot save it. */
	const struct card_entry *stored = ioe_card_extend_log(card->port, &entry);

	if (stored == NULL) {
		return IOE_CARD_MEMORY_FAILED;
	}
	if (!ioe_reveal(ioe_bytes_equal(stored->pin, card_data(card), len))) {
		return IOE_CARD_WRONG_PIN;
	}
	card->is_verified = ioe_card_set_mark(card->port, &stored->accepted) == 0;
	return card->is_verified ? IOE_CARD_DONE : IOE_CARD_MEMORY_FAILED;
}

static const struct handler {
	uint16_t command;
	uint16_t (*run)(struct card *card, size_t len);
} handlers[] = {
	{IOE_CARD_SELECT, select_by_name},
	{IOE_CARD_GET_RESPONSE, get_response},
	{IOE_CARD_VERIFY, verify},
	{IOE_CARD_SIGNCRYPT, ioe_card_signcrypt},
	{IOE_CARD_SIGNCRYPT | IOE_CARD_CHAINED, ioe_card_signcrypt},
	{IOE_CARD_PUT_KEY, ioe_card_take_key},
	{IOE_CARD_GET_CHALLENGE, ioe_card_get_challenge},
	{IOE_CARD_LOAD, ioe_card_load},
	{IOE_CARD_LOCK, ioe_card_lock},
};

static const struct handler *handler_of(uint16_t command)
{
	for (size_t i = 0; i < sizeof(handlers) / sizeof(handlers[0]); i++) {
		if (handlers[i].command == command) {
			return &handlers[i];
		}
	}
	return NULL;
}

uint16_t ioe_card_check_header(const uint8_t *header)
{
	const uint16_t command = ioe_get_be16(header);
	const uint16_t unchained = command & ~IOE_CARD_CHAINED;

	if (handler_of(command) != NULL) {
		return IOE_CARD_DONE;
	}
	if (handler_of(unchained) != NULL) {
		return IOE_CARD_CANNOT_CHAIN;
	}
	/* The classes are 0x00 and 0x80: no logical channels, and no secure messaging. */
	return (unchained & 0x7f00) == 0 ? IOE_CARD_BAD_INSTRUCTION : IOE_CARD_BAD_CLASS;
}

IOE_SECRET_FRAME static int dispatch(struct card *card, const uint8_t *apdu, size_t apdu_len)
{
	const size_t len = apdu_len > CARD_HEADER_SIZE ? apdu[CARD_HEADER_SIZE - 1] : 0;

	/* A length to ask for may follow the data, which GET RESPONSE makes of no use. */
	if (apdu_len < CARD_HEADER_SIZE - 1 ||
	    (apdu_len > CARD_HEADER_SIZE && (len == 0 || apdu_len - CARD_HEADER_SIZE - len > 1))) {
		return IOE_CARD_WRONG_LENGTH;
	}
	memmove(card->work.command, apdu, apdu_len);
	if (apdu_len < CARD_HEADER_SIZE) {
		card->work.command[apdu_len] = 0;
	}

	const struct handler *handler = handler_of(ioe_get_be16(apdu));

	if (handler == NULL) {
		return ioe_card_check_header(apdu);
	}
	if (handler->run == select_by_name) {
		return select_by_name(card, len);
	}
	if (card->last_stage == CARD_CHAINING && handler->run != ioe_card_signcrypt) {
		return IOE_CARD_CHAIN_BROKEN;
	}
	if (!card->is_selected) {
		return IOE_CARD_NOT_NOW;
	}
	return parameters(card) == 0 ? handler->run(card, len) : IOE_CARD_BAD_PARAMETERS;
}

void ioe_card_reset(struct ioe_card *card, const struct ioe_card_port *port)
{
	ioe_wipe(card, sizeof(*card));
	((struct card *)card)->port = port;
}

uint16_t ioe_card_run(struct ioe_card *card, const uint8_t **response, size_t *response_len,
		      const uint8_t *command, size_t command_len)
{
	struct card *state = (struct card *)card;

	state->last_stage = state->stage;
	state->stage = CARD_IDLE;
	state->sent_len = 0;

	const int status = ioe_clear_stack(CARD_DEPTH, dispatch(state, command, command_len));

	if (state->stage == CARD_IDLE && state->sent_len == 0) {
		ioe_wipe(&state->work, sizeof(state->work));
	}
	*response = state->sent_len > 0 ? state->waiting - state->sent_len : NULL;
	*response_len = state->sent_len;
	return (uint16_t)status;
}
