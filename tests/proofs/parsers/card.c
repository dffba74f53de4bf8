/* SPDX-License-Identifier: Apache-2.0 */

/* Any APDU, in any state of the card. The proofs of card_chains.c and card_memory.c go on from
 * here. */

#include "proof.h"

#include "card/state.h"

static struct card_key key;
static struct card_entry logged;
static const struct card_credential credential;

bool scramble_more(void *out, size_t len)
{
	return len != sizeof(((struct card *)0)->work) && TO_END_OF(struct card, work.command);
}

const struct card_key *ioe_card_key(const struct ioe_card_port *port)
{
	(void)port;
	return any_bool() ? &key : NULL;
}

bool ioe_card_is_locked(const struct ioe_card_port *port)
{
	return ioe_card_key(port) != NULL;
}

int ioe_card_set_mark(const struct ioe_card_port *port, const uint64_t *mark)
{
	(void)port;
	READABLE(mark, sizeof(*mark));
	return any_result();
}

int ioe_card_put_key(const struct ioe_card_port *port, const uint8_t key[IOE_CARD_KEY_SIZE])
{
	(void)port;
	READABLE(key, IOE_CARD_KEY_SIZE);
	return any_result();
}

void ioe_card_read_log(const struct ioe_card_port *port, struct card_entry *entry)
{
	(void)port;
	scramble(entry, sizeof(*entry));
}

const struct card_entry *ioe_card_extend_log(const struct ioe_card_port *port,
					     struct card_entry *entry)
{
	ioe_card_read_log(port, entry);
	return any_bool() ? &logged : NULL;
}

const struct card_credential *ioe_card_credential(const struct ioe_card_port *port,
						  uint32_t *is_of_period, uint32_t period)
{
	(void)port;
	(void)period;
	*is_of_period = nondet_u32();
	return any_bool() ? &credential : NULL;
}

int ioe_card_store_credential(const struct ioe_card_port *port, struct ioe_g1 *sk,
			      const struct gsc_member_key *key, uint32_t period)
{
	(void)port;
	(void)period;
	READABLE(key, sizeof(*key));
	scramble(sk, sizeof(*sk));
	return any_result();
}

static void wait_anywhere(struct card *card)
{
	const struct ioe_field response = any_input_up_to(UINT16_MAX);

	card->waiting = response.data;
	card->waiting_len = (uint16_t)response.len;
	card->stage = nondet_byte();
}

uint16_t ioe_card_signcrypt(struct card *card, size_t len)
{
	REQUIRE(len <= UINT8_MAX);
	wait_anywhere(card);
	return (uint16_t)nondet_u32();
}

void prove_apdus(void)
{
	const struct ioe_card_port port = {.rng = &any_rng};
	const struct ioe_field apdu = any_input();
	struct ioe_field response;
	struct card card;

	SCRAMBLE(card);
	card.port = &port;
	wait_anywhere(&card);

	const uint16_t status =
		ioe_card_run((void *)&card, &response.data, &response.len, PARTS(apdu));

	PROVE(response.len == 0 || (response.len <= 256 && __CPROVER_r_ok(PARTS(response))));
	PROVE(card.stage != CARD_RESPONDING || __CPROVER_r_ok(card.waiting, card.waiting_len));
	REACH(status == IOE_CARD_DONE && response.len == 256);
	REACH(status == IOE_CARD_DONE && apdu.data[1] == (uint8_t)IOE_CARD_LOAD &&
	      apdu.len > IOE_CARD_CREDENTIAL_SIZE);
}
