/* SPDX-License-Identifier: Apache-2.0 */

/* ISO 7816-3's T=0, in which data goes only one way in a command, after the card's consent. */

#include "arch/bytes.h"
#include "card/state.h"

/* T=0 alone, always with 31 clocks to a bit, and up to 5 s for an answer at 3.5712 MHz. */
const char ioe_card_atr[] = "\x3b\x93\x18\x50\x80\x32ioe";

void ioe_card_serve_t0(struct ioe_card *card, uint8_t (*receive)(void), void (*send)(uint8_t byte))
{
	uint8_t *command = ((struct card *)card)->work.command;
	const uint8_t *response;
	size_t len = 0;

	while (len < CARD_HEADER_SIZE) {
		command[len++] = receive();
	}

	const uint16_t which = ioe_get_be16(command);

	if (which != IOE_CARD_GET_RESPONSE && which != IOE_CARD_GET_CHALLENGE &&
	    ioe_card_check_header(command) == IOE_CARD_DONE && command[CARD_HEADER_SIZE - 1] > 0) {
		send((uint8_t)which);
		while (len < CARD_HEADER_SIZE + command[CARD_HEADER_SIZE - 1]) {
			command[len++] = receive();
		}
	}

	const uint16_t status = ioe_card_run(card, &response, &len, command, len);

	if (len > 0) {
		send((uint8_t)which);
	}
	for (size_t i = 0; i < len; i++) {
		send(response[i]);
	}
	send((uint8_t)(status >> 8));
	send((uint8_t)status);
}
