/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/session/session.h"

#include "arch/bytes.h"
#include "arch/limb.h"
#include "schemes/checks.h"

#define COUNTER_SIZE 4

IOE_ASSERT_FITS(struct session, struct ioe_session);
_Static_assert(IOE_SESSION_OVERHEAD == IOE_HEADER_SIZE + COUNTER_SIZE + IOE_AEAD_TAG_SIZE,
	       "layout");
_Static_assert(IOE_SESSION_WINDOW == IOE_WINDOW_SIZE, "window");

void ioe_session_start(struct ioe_session *session, const struct ioe_policy *policy,
		       const struct policy_peer *peer, const struct ioe_aead_key *sending,
		       const struct ioe_aead_key *receiving)
{
	struct session *state = (struct session *)session;

	*state = (struct session){.loaded = IOE_LOADED, .policy = policy};
	state->sending = *sending;
	state->receiving = *receiving;
	state->peer = *peer;
	ioe_policy_note_proven(policy, &state->peer);
}

/* The counter goes into the nonce, which also authenticates it. */
static void key_for_message(struct ioe_aead_key *out, const struct ioe_aead_key *key,
			    uint32_t counter)
{
	uint8_t *last = out->nonce + IOE_AEAD_NONCE_SIZE - COUNTER_SIZE;

	*out = *key;
	ioe_put_be32(last, ioe_get_be32(last) ^ counter);
}

static int check_usable(const struct session *session, const uint8_t *ad, size_t ad_len)
{
	if (!ioe_is_loaded(session)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_input_check(ad, ad_len, IOE_AD_MAX));
	return ioe_policy_admit_peer(session->policy, &session->peer);
}

IOE_SECRET_FRAME static int seal(struct ioe_session *session, uint8_t *message, size_t *message_len,
				 const uint8_t *ad, size_t ad_len, const uint8_t *plaintext,
				 size_t plaintext_len)
{
	struct session *state = (struct session *)session;
	const size_t size = plaintext_len + IOE_SESSION_OVERHEAD;
	uint8_t counter[COUNTER_SIZE];
	struct ioe_aead_key key;

	IOE_TRY(check_usable(state, ad, ad_len));
	IOE_TRY(ioe_input_check(plaintext, plaintext_len, IOE_SESSION_PLAINTEXT_MAX));
	IOE_TRY(ioe_output_check_apart(message, message_len, size,
				       IOE_FIELDS({ad, ad_len}, {plaintext, plaintext_len})));
	if (state->sent >= IOE_SESSION_MESSAGES_MAX) {
		return IOE_ERR_EXHAUSTED;
	}

	ioe_put_be32(counter, state->sent);
	key_for_message(&key, &state->sending, state->sent);

	uint8_t *sealed =
		message + ioe_record_write(message, IOE_TYPE_SESSION_MESSAGE, SESSION_CIPHER,
					   IOE_FIELDS({counter, sizeof(counter)}));
	int err = session_seal(&key, sealed, ad, ad_len, plaintext, plaintext_len);

	ioe_wipe(&key, sizeof(key));
	if (err != 0) {
		/* Nothing of it leaves, so the counter is still unused. */
		ioe_wipe(message, size);
		return err;
	}
	ioe_declassify(message, size);
	state->sent++;
	*message_len = size;
	return 0;
}

int ioe_session_seal(struct ioe_session *session, uint8_t *message, size_t *message_len,
		     const uint8_t *ad, size_t ad_len, const uint8_t *plaintext,
		     size_t plaintext_len)
{
	return ioe_clear_stack(SESSION_DEPTH, seal(session, message, message_len, ad, ad_len,
						   plaintext, plaintext_len));
}

IOE_SECRET_FRAME static int unseal(struct ioe_session *session, uint8_t *plaintext,
				   size_t *plaintext_len, const uint8_t *ad, size_t ad_len,
				   const uint8_t *message, size_t message_len)
{
	struct session *state = (struct session *)session;
	struct ioe_reader reader;
	struct ioe_aead_key key;

	IOE_TRY(check_usable(state, ad, ad_len));
	ioe_read_start(&reader, IOE_TYPE_SESSION_MESSAGE, SESSION_CIPHER, message, message_len);

	const uint32_t counter = ioe_read_be32(&reader);
	const struct ioe_field c = ioe_read_rest(&reader, IOE_AEAD_TAG_SIZE);

	IOE_TRY(reader.error);
	IOE_TRY(ioe_input_check(c.data, c.len, IOE_SESSION_PLAINTEXT_MAX));
	IOE_TRY(ioe_output_check_apart(plaintext, plaintext_len, c.len,
				       IOE_FIELDS({ad, ad_len}, {message, message_len})));
	if (counter >= IOE_SESSION_MESSAGES_MAX) {
		return IOE_ERR_ENCODING;
	}
	IOE_TRY(ioe_window_check(&state->window, counter));

	key_for_message(&key, &state->receiving, counter);

	int err = session_open(&key, plaintext, ad, ad_len, c.data, c.len);

	ioe_wipe(&key, sizeof(key));
	if (err == 0) {
		ioe_window_mark(&state->window, counter);
		*plaintext_len = c.len;
	}
	return err;
}

int ioe_session_open(struct ioe_session *session, uint8_t *plaintext, size_t *plaintext_len,
		     const uint8_t *ad, size_t ad_len, const uint8_t *message, size_t message_len)
{
	return ioe_clear_stack(SESSION_DEPTH, unseal(session, plaintext, plaintext_len, ad, ad_len,
						     message, message_len));
}
