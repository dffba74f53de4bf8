/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/session/handshake.h"

#include <string.h>

#include "schemes/checks.h"
#include "schemes/policy.h"

IOE_ASSERT_FITS(struct handshake, struct ioe_handshake);

static const struct ioe_domain domain = {"session", NULL, IOE_SHA256_SIZE};

static bool is_initiator(const struct handshake *handshake)
{
	return handshake->role->steps[0] == NULL;
}

uint8_t *ioe_handshake_write(struct handshake *handshake, uint8_t index,
			     const struct ioe_field *fields, size_t count)
{
	uint8_t *end = handshake->output;

	end += ioe_record_write(end, handshake->role->first_type + index, handshake->suite, NULL,
				0);
	if (index == 0) {
		*end++ = SESSION_CIPHER;
	}
	for (size_t i = 0; i < count; i++) {
		end = ioe_append(end, fields[i]);
	}
	handshake->output_len = (uint16_t)(end - handshake->output);
	ioe_declassify(handshake->output, handshake->output_len);
	return end;
}

int ioe_handshake_absorb(struct handshake *handshake, const uint8_t *data, size_t len)
{
	return ioe_hash(&domain, handshake->transcript, "transcript",
			IOE_FIELDS({handshake->transcript, IOE_SHA256_SIZE}, {data, len}));
}

int ioe_handshake_derive(const struct handshake *handshake, void *out, size_t len,
			 const char *label, struct ioe_field secret)
{
	return ioe_hkdf(out, len, handshake->transcript, IOE_SHA256_SIZE, secret.data, secret.len,
			(const uint8_t *)label, strlen(label));
}

int ioe_handshake_check_name(const struct handshake *handshake, struct ioe_field identity)
{
	if (is_initiator(handshake) &&
	    !ioe_policy_answers_to(handshake->policy, identity, ioe_kept(&handshake->peer.id))) {
		return IOE_ERR_MISMATCH;
	}
	return 0;
}

int ioe_handshake_name_peer(struct handshake *handshake, struct ioe_field identity)
{
	IOE_TRY(ioe_handshake_check_name(handshake, identity));
	ioe_keep(&handshake->peer.id, identity);
	return 0;
}

static int prepare(struct handshake *state, const struct handshake_start *start)
{
	struct ioe_field name;

	IOE_TRY(ioe_policy_argument_check(start->policy));
	IOE_TRY(ioe_input_check(start->ad.data, start->ad.len, IOE_AD_MAX));
	if (is_initiator(state)) {
		IOE_TRY(ioe_name_encode(&name, state->peer.id.bytes, start->peer_name.data,
					start->peer_name.len));
		state->peer.id.len = (uint8_t)name.len;
	}
	/* Unlike a signature, a session is safe from replay only if these bytes are new. */
	IOE_TRY(ioe_random_seed(start->rng, state->secret.random));
	IOE_TRY(ioe_hash(&domain, state->transcript, "context", &start->ad, 1));
	if (!is_initiator(state)) {
		return 0;
	}
	state->awaited = 1;
	IOE_TRY(start->write_first(state));
	return ioe_handshake_absorb(state, state->output, state->output_len);
}

int ioe_handshake_start(struct ioe_handshake *handshake, const struct handshake_start *start)
{
	struct handshake state = {
		.loaded = IOE_LOADED,
		.suite = start->suite,
		.role = start->role,
		.own_key = start->own_key,
		.verifier = start->verifier,
		.policy = start->policy,
	};
	int err = handshake != NULL ? prepare(&state, start) : IOE_ERR_ARGUMENT;

	if (err == 0) {
		*(struct handshake *)handshake = state;
	}
	ioe_wipe(&state, sizeof(state));
	return err;
}

/* Reads the header, and finds which of the three messages this is. */
static int read_header(const struct handshake *state, struct ioe_reader *reader, uint8_t *index,
		       const uint8_t *message, size_t len)
{
	IOE_TRY(ioe_input_check(message, len, IOE_HANDSHAKE_MESSAGE_MAX_SIZE));
	*index = len > 0 ? (uint8_t)(message[0] - state->role->first_type) : 0;
	if (*index >= HANDSHAKE_MESSAGES) {
		return IOE_ERR_TYPE;
	}

	const uint8_t suite =
		ioe_read_header(reader, state->role->first_type + *index, message, len);
	const uint8_t *cipher = *index == 0 ? ioe_read(reader, 1) : NULL;

	IOE_TRY(reader->error);
	return suite == state->suite && (cipher == NULL || *cipher == SESSION_CIPHER)
		       ? 0
		       : IOE_ERR_MISMATCH;
}

IOE_OWN_FRAME static int digest_message(uint8_t out[HANDSHAKE_SEEN_SIZE], struct ioe_field message)
{
	uint8_t digest[IOE_SHA256_SIZE];

	IOE_TRY(ioe_hash(&domain, digest, "seen", &message, 1));
	memcpy(out, digest, HANDSHAKE_SEEN_SIZE);
	return 0;
}

static int check_turn(const struct handshake *state, uint8_t index, const uint8_t *digest)
{
	if (state->role->steps[index] == NULL || index > state->awaited) {
		return IOE_ERR_STATE;
	}
	if (index == state->awaited) {
		return 0;
	}
	if (memcmp(state->seen[index / 2], digest, HANDSHAKE_SEEN_SIZE) == 0) {
		return IOE_ERR_REPEATED;
	}
	return index == 0 ? IOE_ERR_TAKEN : IOE_ERR_STATE;
}

static int take_turn(struct handshake *next, struct ioe_reader *reader, const uint8_t *digest)
{
	const uint8_t index = next->awaited;

	if (index == 0) {
		IOE_TRY(ioe_handshake_absorb(next, reader->data, reader->len));
	}
	IOE_TRY(next->role->steps[index](next, reader));
	memcpy(next->seen[index / 2], digest, HANDSHAKE_SEEN_SIZE);
	next->awaited += 2;
	if (index == HANDSHAKE_MESSAGES - 1) {
		next->output_len = 0;
	}
	if (next->awaited >= HANDSHAKE_MESSAGES) {
		next->has_keys = true;
		ioe_wipe(&next->secret, sizeof(next->secret));
	}
	return 0;
}

#ifdef __AVR__

struct undo {
	uint8_t transcript[IOE_SHA256_SIZE];
	struct ioe_scalar ephemeral;
};

_Static_assert(sizeof(struct undo) <= sizeof(struct session_keys), "the curve is too large");

/*
 * No backend can fail here, so a step that fails has changed no more than those two. They wait
 * where the keys will be, which only the success of the last step writes.
 */
static int try_turn(struct handshake *state, struct ioe_reader *reader, const uint8_t *digest)
{
	struct undo *undo = (struct undo *)&state->keys;

	memcpy(undo->transcript, state->transcript, sizeof(undo->transcript));
	undo->ephemeral = state->secret.ephemeral;

	int err = take_turn(state, reader, digest);

	if (err != 0) {
		memcpy(state->transcript, undo->transcript, sizeof(undo->transcript));
		state->secret.ephemeral = undo->ephemeral;
	}
	if (!state->has_keys) {
		ioe_wipe(undo, sizeof(*undo));
	}
	return err;
}

#else

static int try_turn(struct handshake *state, struct ioe_reader *reader, const uint8_t *digest)
{
	struct handshake next = *state;
	int err = take_turn(&next, reader, digest);

	if (err == 0) {
		*state = next;
	}
	ioe_wipe(&next, sizeof(next));
	return err;
}

#endif

IOE_SECRET_FRAME static int handshake_receive(struct ioe_handshake *handshake,
					      const uint8_t *message, size_t message_len)
{
	struct handshake *state = (struct handshake *)handshake;
	uint8_t digest[HANDSHAKE_SEEN_SIZE];
	struct ioe_reader reader;
	uint8_t index;

	IOE_TRY(read_header(state, &reader, &index, message, message_len));
	IOE_TRY(digest_message(digest, (struct ioe_field){message, message_len}));
	IOE_TRY(check_turn(state, index, digest));
	if (!ioe_is_loaded(state->own_key)) {
		return IOE_ERR_ARGUMENT;
	}
	return try_turn(state, &reader, digest);
}

int ioe_handshake_receive(struct ioe_handshake *handshake, const uint8_t *message,
			  size_t message_len)
{
	if (!ioe_is_loaded(handshake)) {
		return IOE_ERR_ARGUMENT;
	}
	return ioe_clear_stack(((const struct handshake *)handshake)->role->depth,
			       handshake_receive(handshake, message, message_len));
}

int ioe_handshake_output(const struct ioe_handshake *handshake, uint8_t *message,
			 size_t *message_len)
{
	const struct handshake *state = (const struct handshake *)handshake;

	if (!ioe_is_loaded(handshake)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_output_check(message, message_len, state->output_len));
	if (state->output_len > 0) {
		memcpy(message, state->output, state->output_len);
	}
	*message_len = state->output_len;
	return 0;
}

IOE_SECRET_FRAME static int handshake_finish(struct ioe_handshake *handshake,
					     struct ioe_session *session, struct ioe_identity *peer)
{
	struct handshake *state = (struct handshake *)handshake;

	if (!ioe_is_loaded(handshake) || session == NULL || peer == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	if (!state->has_keys) {
		return IOE_ERR_STATE;
	}
	IOE_TRY(ioe_policy_admit_peer(state->policy, &state->peer));

	const struct session_keys *keys = &state->keys;

	ioe_session_start(session, state->policy, &state->peer,
			  is_initiator(state) ? &keys->initiator : &keys->responder,
			  is_initiator(state) ? &keys->responder : &keys->initiator);
	ioe_identity_decode(peer, ioe_kept(&state->peer.id));
	ioe_wipe(&state->keys, sizeof(state->keys));
	state->has_keys = false;
	return 0;
}

int ioe_handshake_finish(struct ioe_handshake *handshake, struct ioe_session *session,
			 struct ioe_identity *peer)
{
	return ioe_clear_stack(SESSION_DEPTH, handshake_finish(handshake, session, peer));
}
