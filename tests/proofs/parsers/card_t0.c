/* SPDX-License-Identifier: Apache-2.0 */

/* Any bytes from a reader that speaks T=0. */

#include "proof.h"

#include "card/state.h"

uint16_t ioe_card_check_header(const uint8_t *header)
{
	READABLE(header, 2);
	return (uint16_t)nondet_u32();
}

uint16_t ioe_card_run(struct ioe_card *card, const uint8_t **response, size_t *response_len,
		      const uint8_t *command, size_t command_len)
{
	const struct ioe_field answer = any_input_up_to(256);

	(void)card;
	READABLE(command, command_len);
	REACH(command_len == CARD_HEADER_SIZE + UINT8_MAX);
	*response = answer.data;
	*response_len = answer.len;
	return (uint16_t)nondet_u32();
}

static uint8_t receive(void)
{
	return nondet_byte();
}

static void send(uint8_t byte)
{
	(void)byte;
}

void prove_t0(void)
{
	/* Only the start of a card, since it must touch no more. */
	uint8_t command[CARD_COMMAND_MAX];

	ioe_card_serve_t0((void *)command, receive, send);
}
