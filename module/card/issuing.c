/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Personalisation, and later credentials. A LOAD answers a fresh challenge, since a recorded one
 * that still worked would show a reader which card it was made for.
 */

#include <string.h>

#include "arch/bytes.h"
#include "card/state.h"

/* The issuer's, so that a false card which repeats a challenge gets no key stream twice. */
#define SALT_SIZE (IOE_CARD_SEAL_OVERHEAD - IOE_AEAD_TAG_SIZE)

static int derive_key(struct ioe_aead_key *key, const uint8_t *card_key, const uint8_t *challenge,
		      const uint8_t *salt)
{
	return ioe_hash_to_bytes(&ioe_gsc_domain, (uint8_t *)key, sizeof(*key), "card load",
				 IOE_FIELDS({card_key, IOE_CARD_KEY_SIZE},
					    {challenge, IOE_CARD_CHALLENGE_SIZE},
					    {salt, SALT_SIZE}));
}

IOE_SECRET_FRAME static int card_seal(const struct ioe_rng *rng, uint8_t *sealed,
				      size_t *sealed_len, const uint8_t *card_key,
				      const uint8_t *challenge, struct ioe_field contents)
{
	const size_t size = contents.len + IOE_CARD_SEAL_OVERHEAD;
	uint8_t random[IOE_RANDOM_SIZE];
	struct ioe_aead_key key;

	if (card_key == NULL || challenge == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_input_check(contents.data, contents.len, IOE_CARD_CREDENTIAL_SIZE));
	IOE_TRY(ioe_output_check_apart(sealed, sealed_len, size,
				       IOE_FIELDS(contents, {card_key, IOE_CARD_KEY_SIZE},
						  {challenge, IOE_CARD_CHALLENGE_SIZE})));
	IOE_TRY(ioe_random(rng, random));
	IOE_TRY(ioe_hash_to_bytes(
		&ioe_gsc_domain, sealed, SALT_SIZE, "card salt",
		IOE_FIELDS({card_key, IOE_CARD_KEY_SIZE}, {random, sizeof(random)}, contents)));
	IOE_TRY(derive_key(&key, card_key, challenge, sealed));

	const int err =
		ioe_gcm_seal(&key, sealed + SALT_SIZE, NULL, 0, contents.data, contents.len);

	if (err != 0) {
		ioe_wipe(sealed, size);
		return err;
	}
	ioe_declassify(sealed, size);
	*sealed_len = size;
	return 0;
}

int ioe_card_seal(const struct ioe_rng *rng, uint8_t *sealed, size_t *sealed_len,
		  const uint8_t card_key[IOE_CARD_KEY_SIZE],
		  const uint8_t challenge[IOE_CARD_CHALLENGE_SIZE], const uint8_t *contents,
		  size_t contents_len)
{
	return ioe_clear_stack(GSC_SEND_DEPTH,
			       card_seal(rng, sealed, sealed_len, card_key, challenge,
					 (struct ioe_field){contents, contents_len}));
}

uint16_t ioe_card_take_key(struct card *card, size_t len)
{
	uint8_t *aligned = card->work.loading.contents;

	if (len != IOE_CARD_KEY_SIZE) {
		return IOE_CARD_WRONG_LENGTH;
	}
	if (ioe_card_is_locked(card->port)) {
		return IOE_CARD_NOT_NOW;
	}
	memcpy(aligned, card_data(card), len);
	return card_status_of(ioe_card_put_key(card->port, aligned));
}

/* With the log's number, not even a stuck generator repeats one, which would mark the card. */
static int make_challenge(struct card *card, const struct card_key *own)
{
	uint8_t *challenge = card->work.loading.challenge;
	uint8_t random[IOE_RANDOM_SIZE];
	struct card_entry entry;

	IOE_TRY(ioe_random(card->port->rng, random));
	ioe_card_read_log(card->port, &entry);
	if (ioe_card_extend_log(card->port, &entry) == NULL) {
		return IOE_ERR_STORAGE;
	}
	IOE_TRY(ioe_hash_to_bytes(
		&ioe_gsc_domain, challenge, IOE_CARD_CHALLENGE_SIZE, "card challenge",
		IOE_FIELDS({own->key, sizeof(own->key)}, {random, sizeof(random)},
			   {(const uint8_t *)&entry.number, sizeof(entry.number)})));
	ioe_declassify(challenge, IOE_CARD_CHALLENGE_SIZE);
	card->waiting = challenge + IOE_CARD_CHALLENGE_SIZE;
	card->sent_len = IOE_CARD_CHALLENGE_SIZE;
	card->stage = CARD_CHALLENGED;
	return 0;
}

uint16_t ioe_card_get_challenge(struct card *card, size_t len)
{
	const struct card_key *own = ioe_card_key(card->port);

	if (len != 0) {
		return IOE_CARD_WRONG_LENGTH;
	}
	if (card_asked_len(card) != IOE_CARD_CHALLENGE_SIZE) {
		return IOE_CARD_ASK_AGAIN | IOE_CARD_CHALLENGE_SIZE;
	}
	return own == NULL ? IOE_CARD_NOT_NOW : card_status_of(make_challenge(card, own));
}

IOE_OWN_FRAME static int open_contents(struct card *card, const struct card_key *own, size_t len)
{
	struct card_loading *loading = &card->work.loading;
	struct ioe_aead_key key;

	IOE_TRY(derive_key(&key, own->key, loading->challenge, card_data(card)));
	return ioe_gcm_open(&key, loading->contents, NULL, 0, card_data(card) + SALT_SIZE, len);
}

IOE_OWN_FRAME static int take_pin(struct card *card)
{
	struct card_entry entry;

	card->is_verified = false;
	ioe_card_read_log(card->port, &entry);
	entry.tries = IOE_CARD_PIN_TRIES;
	memcpy(entry.pin, card->work.loading.contents, sizeof(entry.pin));
	return ioe_card_extend_log(card->port, &entry) != NULL ? 0 : IOE_ERR_STORAGE;
}

static int take_credential(struct card *card)
{
	struct card_loading *loading = &card->work.loading;
	uint32_t period = ioe_get_be32(loading->contents);

	ioe_declassify(&period, sizeof(period));
	ioe_declassify(loading->contents + sizeof(period), IOE_HEADER_SIZE);
	IOE_TRY(ioe_gsc_read_member(&loading->key, loading->contents + sizeof(period),
				    IOE_GSC_MEMBER_KEY_SIZE));
	IOE_TRY(ioe_g1_decode(&loading->sk, loading->key.sk_bytes));
	return ioe_card_store_credential(card->port, &loading->sk, &loading->key, period);
}

uint16_t ioe_card_load(struct card *card, size_t len)
{
	const struct card_key *own = ioe_card_key(card->port);

	len -= IOE_CARD_SEAL_OVERHEAD;
	if (len != 0 && len != IOE_CARD_PIN_SIZE && len != IOE_CARD_CREDENTIAL_SIZE) {
		return IOE_CARD_WRONG_LENGTH;
	}
	if (own == NULL || card->last_stage != CARD_CHALLENGED) {
		return IOE_CARD_NOT_NOW;
	}

	const int err = open_contents(card, own, len);

	if (err != 0 || len == 0) {
		return err == IOE_ERR_FORGED ? IOE_CARD_DENIED : card_status_of(err);
	}
	return card_status_of(len == IOE_CARD_PIN_SIZE ? take_pin(card) : take_credential(card));
}

uint16_t ioe_card_lock(struct card *card, size_t len)
{
	const struct card_key *own = ioe_card_key(card->port);
	struct card_entry entry;
	uint32_t unused;

	if (len != 0) {
		return IOE_CARD_WRONG_LENGTH;
	}
	if (ioe_card_is_locked(card->port)) {
		return IOE_CARD_DONE;
	}
	ioe_card_read_log(card->port, &entry);
	if (own == NULL || entry.tries == 0 ||
	    ioe_card_credential(card->port, &unused, 0) == NULL) {
		return IOE_CARD_NOT_NOW;
	}
	return card_status_of(ioe_card_set_mark(card->port, &own->lock));
}
