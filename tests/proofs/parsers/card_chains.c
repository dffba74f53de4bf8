/* SPDX-License-Identifier: Apache-2.0 */

/* The data of SIGNCRYPT, from any point of a chain. So this covers a chain of any length. */

#include "proof.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): it takes a byte at a time, in a private function. */
#include "card/signcrypt.c"

static const struct card_credential *credential;

uint32_t ioe_card_log_number(const struct ioe_card_port *port)
{
	(void)port;
	return nondet_u32();
}

const struct card_credential *ioe_card_credential(const struct ioe_card_port *port,
						  uint32_t *is_of_period, uint32_t period)
{
	(void)port;
	(void)period;
	*is_of_period = nondet_u32();
	return any_bool() ? credential : NULL;
}

int ioe_gsc_send_begin(struct gsc_sending *s, uint8_t gr[IOE_G1_SIZE])
{
	(void)s;
	scramble(gr, IOE_G1_SIZE);
	return any_result();
}

/* The slots are not read again here, so they may keep the values that they have, which are any. */
int ioe_gsc_send_to(struct gsc_sending *s, struct gsc_slot *slots, size_t done,
		    const uint8_t gr[IOE_G1_SIZE], const struct ioe_g1 *point,
		    const uint8_t pk_w[IOE_G1_SIZE])
{
	(void)s;
	(void)point;
	READABLE(gr, IOE_G1_SIZE);
	READABLE(pk_w, IOE_G1_SIZE);
	REQUIRE(slots == NULL || (done + 1) * sizeof(*slots) <= IOE_CARD_ROOM);
	return any_result();
}

static bool is_whole(const struct card_message *m)
{
	return m->received == keys_at(&m->order) + m->order.receivers * sizeof(m->destination_key);
}

/* Once its order has come, all that the order announces fits. */
static bool is_sound(const struct card_message *m)
{
	return m->received < sizeof(m->order) ||
	       (m->order.receivers > 0 && ad_at(&m->order) + m->order.ad_len <= sizeof(m->rest) &&
		m->received <=
			keys_at(&m->order) + m->order.receivers * sizeof(m->destination_key));
}

void prove_card_chains(void)
{
	const struct ioe_card_port port = {.rng = &any_rng};
	struct card card;

	credential = (void *)any_bytes(sizeof(*credential));
	SCRAMBLE(card);
	card.port = &port;
	ASSUME(is_sound(&card.work.message));
	if (take(&card, nondet_byte()) == IOE_CARD_DONE) {
		PROVE(is_sound(&card.work.message));
		REACH(is_whole(&card.work.message) && card.work.message.order.receivers > 1);
	}
}
