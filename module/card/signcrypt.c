/* SPDX-License-Identifier: Apache-2.0 */

/* Makes a message while its inputs come in, so that no two receivers' keys are in RAM at once. */

#include <string.h>

#include "arch/bytes.h"
#include "card/state.h"

static size_t slots_len(const struct card_order *order)
{
	return order->receivers > 1 ? order->receivers * sizeof(struct gsc_slot) : 0;
}

/* Where the associated data begins in the message's `rest`. */
static size_t ad_at(const struct card_order *order)
{
	return slots_len(order) + order->plaintext_len + IOE_AEAD_TAG_SIZE;
}

/* Where the first key begins in the chain's data. */
static size_t keys_at(const struct card_order *order)
{
	return sizeof(*order) + order->plaintext_len + order->ad_len;
}

static uint32_t period_of(const struct card_order *order)
{
	return ioe_gsc_period_of(ioe_get_be64(order->epoch));
}

/* The log's number is new for each message, so even a stuck generator repeats no nonce. */
IOE_OWN_FRAME static int derive_seed(struct card *card)
{
	struct card_message *m = &card->work.message;
	const struct card_credential *credential =
		ioe_card_credential(card->port, &m->is_of_period, period_of(&m->order));
	const uint32_t number = ioe_card_log_number(card->port);
	uint8_t random[IOE_RANDOM_SIZE];

	if (credential == NULL) {
		return IOE_ERR_STORAGE;
	}
	m->sending.table = &credential->table;
	IOE_TRY(ioe_random(card->port->rng, random));
	return ioe_hash(&ioe_gsc_domain, m->sending.seed, "card seed",
			IOE_FIELDS({(const uint8_t *)credential->table.entries[0],
				    sizeof(credential->table.entries[0])},
				   {random, sizeof(random)},
				   {(const uint8_t *)&number, sizeof(number)}));
}

static uint16_t begin(struct card *card)
{
	struct card_message *m = &card->work.message;

	if (m->order.receivers == 0) {
		return IOE_CARD_BAD_DATA;
	}
	if (ad_at(&m->order) + m->order.ad_len > sizeof(m->rest)) {
		return IOE_CARD_NO_ROOM;
	}

	const int err = derive_seed(card);

	return card_status_of(err != 0 ? err : ioe_gsc_send_begin(&m->sending, m->gr));
}

IOE_OWN_FRAME static int add_receiver(struct card_message *m, size_t done)
{
	struct gsc_slot *slots = m->order.receivers > 1 ? (struct gsc_slot *)m->rest : NULL;
	struct ioe_g1 point;
	const uint8_t *pk_w;

	IOE_TRY(ioe_gsc_read_destination(&pk_w, m->destination_key, sizeof(m->destination_key)));
	IOE_TRY(ioe_g1_decode(&point, pk_w));
	return ioe_gsc_send_to(&m->sending, slots, done, m->gr, &point, pk_w);
}

static uint16_t take(struct card *card, uint8_t byte)
{
	struct card_message *m = &card->work.message;
	const size_t size = sizeof(m->destination_key);
	size_t at = m->received++;

	if (at < sizeof(m->order)) {
		((uint8_t *)&m->order)[at] = byte;
		return m->received == sizeof(m->order) ? begin(card) : IOE_CARD_DONE;
	}
	if (at < keys_at(&m->order)) {
		at -= sizeof(m->order);
		at += at < m->order.plaintext_len ? 0 : IOE_AEAD_TAG_SIZE;
		m->rest[slots_len(&m->order) + at] = byte;
		return IOE_CARD_DONE;
	}
	at -= keys_at(&m->order);
	if (at / size == m->order.receivers) {
		return IOE_CARD_WRONG_LENGTH;
	}
	m->destination_key[at % size] = byte;
	return at % size + 1 < size ? IOE_CARD_DONE : card_status_of(add_receiver(m, at / size));
}

static const struct card_credential *credential_of(const struct card_message *m)
{
	return (const struct card_credential *)m->sending.table;
}

static void copy_if(uint8_t *out, const uint8_t *in, size_t len, uint32_t mask)
{
	for (size_t i = 0; i < len; i++) {
		out[i] ^= (uint8_t)(mask & (out[i] ^ in[i]));
	}
}

/*
 * The proof's nonces hash all that e does, so that not even a failed log could give the key away.
 *
 * To refuse a period would show which ones this card has. So it answers with a random id, which
 * looks like any other message to a reader, and which no receiver accepts.
 */
IOE_OWN_FRAME static int prepare_proof(struct card_message *m, struct ioe_scalar *id)
{
	const struct card_order *order = &m->order;
	uint8_t *c = m->rest + slots_len(order);
	uint8_t *seed = m->sending.seed;
	uint8_t *id_bytes = m->destination_key;

	memcpy(m->proof.gr, m->gr, sizeof(m->gr));
	IOE_TRY(ioe_gsc_send_encrypt(&m->sending, &m->proof, c, order->receivers > 1,
				     (struct ioe_field){m->rest + ad_at(order), order->ad_len},
				     (struct ioe_field){c, order->plaintext_len}));
	IOE_TRY(ioe_hash(&ioe_gsc_domain, seed, "card proof",
			 IOE_FIELDS({seed, IOE_SHA256_SIZE},
				    {(const uint8_t *)order, sizeof(*order)},
				    {m->proof.com, sizeof(m->proof.com)},
				    {m->rest, ad_at(order) + order->ad_len})));
	IOE_TRY(ioe_hash_to_scalar(&ioe_gsc_domain, id, "card id",
				   IOE_FIELDS({seed, IOE_SHA256_SIZE})));
	ioe_scalar_encode(&ioe_pairing_order, id_bytes, id);
	copy_if(id_bytes, credential_of(m)->id, GSC_SCALAR_SIZE, m->is_of_period);
	return ioe_scalar_decode(&ioe_pairing_order, id, id_bytes);
}

IOE_OWN_FRAME static int finish_proof(struct card *card, const struct ioe_scalar *id)
{
	struct card_message *m = &card->work.message;
	const struct card_order *order = &m->order;
	const uint64_t epoch = ioe_get_be64(order->epoch);
	const size_t header_len =
		ioe_gsc_write_header(m->header, epoch != 0 ? &epoch : NULL, order->receivers);
	const uint8_t *header =
		memmove(m->header + sizeof(m->header) - header_len, m->header, header_len);
	const struct gsc_parts parts = {
		{header, header_len},
		&m->proof,
		{m->rest, slots_len(order)},
		{m->rest + slots_len(order), ad_at(order) - slots_len(order)},
	};
	uint8_t *P = memset(m->P, 0, sizeof(m->P));

	/* The name that the period's credential would have. */
	IOE_TRY(ioe_gsc_fingerprint(P, credential_of(m)->P));
	ioe_put_be32(P + GSC_FINGERPRINT_SIZE, period_of(order));
	copy_if(P, credential_of(m)->P, sizeof(m->P), m->is_of_period);
	card->waiting = header;
	return ioe_gsc_send_respond(&m->sending, &m->proof, id, P, &parts,
				    (struct ioe_field){m->rest + ad_at(order), order->ad_len});
}

IOE_OWN_FRAME static uint16_t finish(struct card *card)
{
	struct card_message *m = &card->work.message;
	uint8_t *end = m->rest + ad_at(&m->order);
	struct ioe_scalar id;
	int err = prepare_proof(m, &id);

	if (err == 0) {
		err = ioe_gsc_send_commit(&m->sending, &m->proof, &id);
	}
	if (err == 0) {
		err = finish_proof(card, &id);
	}
	if (err != 0) {
		return card_status_of(err);
	}
	ioe_wipe(end, (size_t)((uint8_t *)(m + 1) - end));
	ioe_declassify(card->waiting, (size_t)(end - card->waiting));
	return card_offer(card, card->waiting, (size_t)(end - card->waiting));
}

uint16_t ioe_card_signcrypt(struct card *card, size_t len)
{
	struct card_message *m = &card->work.message;

	if (card->last_stage != CARD_CHAINING) {
		if (!card->is_verified) {
			return IOE_CARD_DENIED;
		}
		card->is_verified = false;
		m->received = 0;
	}
	for (size_t i = 0; i < len; i++) {
		const uint16_t status = take(card, card_data(card)[i]);

		if (status != IOE_CARD_DONE) {
			return status;
		}
	}
	if ((ioe_get_be16(card->work.command) & IOE_CARD_CHAINED) != 0) {
		card->stage = CARD_CHAINING;
		return IOE_CARD_DONE;
	}
	if (m->received != keys_at(&m->order) + m->order.receivers * sizeof(m->destination_key)) {
		return IOE_CARD_WRONG_LENGTH;
	}
	return finish(card);
}
