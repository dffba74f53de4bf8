/* SPDX-License-Identifier: Apache-2.0 */

/* The three messages of a login, around each scheme's own bytes. */

#include <string.h>

#include "arch/bytes.h"
#include "schemes/login/cache.h"
#include "schemes/login/records.h"

/* It also names the session's cipher. */
#define HELLO_HEADER_SIZE (IOE_HEADER_SIZE + 1)
#define TAG_SIZE          (IOE_LOGIN_CONFIRMATION_SIZE - IOE_HEADER_SIZE)

struct login_keys {
	uint8_t provider_tag[TAG_SIZE], client_tag[TAG_SIZE];
	struct ioe_aead_key client, provider;
};

struct login {
	uint32_t loaded;
	bool is_client;
	const struct ioe_policy *policy;
	struct policy_peer peer;
	uint8_t transcript[LOGIN_HASH_SIZE];

	/* A client's, from its hello. */
	uint8_t seed[LOGIN_HASH_SIZE];
	uint8_t secret[LOGIN_HASH_SIZE];

	/* A provider's. */
	struct login_keys keys;
	uint16_t message_len;
	uint8_t message[IOE_LOGIN_MESSAGE_MAX];
};

IOE_ASSERT_FITS(struct login, struct ioe_login);

/* One call's working memory. The state is kept only if the call succeeds. */
struct turn {
	struct login_call call;
	struct login state;
	uint8_t *out;
	size_t *out_len;
	/* How much of the output may have been written. */
	size_t reserved;
	size_t len;
};

static int conclude(struct turn *turn, struct ioe_login *login, int result)
{
	if (result == 0) {
		ioe_declassify(turn->out, turn->len);
		*turn->out_len = turn->len;
		*(struct login *)login = turn->state;
	}
	if (turn->reserved > 0) {
		/* Beyond its hello, lpqs leaves answers to the challenges that it was not set. */
		const size_t kept = result == 0 ? turn->len : 0;

		ioe_wipe(turn->out + kept, turn->reserved - kept);
	}
	ioe_wipe(turn, sizeof(*turn));
	return result;
}

static int reserve(struct turn *turn, size_t len, const struct ioe_field *inputs, size_t count)
{
	IOE_TRY(ioe_output_check_apart(turn->out, turn->out_len, len, inputs, count));
	turn->reserved = len;
	return 0;
}

/* Reads the clock and the key, for either side's first call. */
static int begin(struct turn *turn, const struct ioe_login *login,
		 const struct ioe_login_context *context, enum ioe_type type, struct ioe_field key)
{
	struct login_call *call = &turn->call;

	if (login == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_login_use_context(call, context));
	IOE_TRY(ioe_policy_argument_check(call->policy));
	IOE_TRY(ioe_login_begin(call, type, key));
	call->now = ioe_policy_clock(call->policy);
	if (call->now == 0) {
		return IOE_ERR_NO_TIME;
	}
	turn->state.loaded = IOE_LOADED;
	turn->state.policy = call->policy;
	return ioe_policy_admit_key(call->policy, IOE_KEY_AUTHORITY, call->suite->id,
				    PART(call->own, FINGERPRINT));
}

static int bind(struct login_call *call, const struct login_record *provider, struct ioe_field ad)
{
	static const uint8_t cipher = SESSION_CIPHER;

	IOE_TRY(ioe_input_check(ad.data, ad.len, IOE_AD_MAX));
	return ioe_hash(call->domain, call->binding, "binding",
			IOE_FIELDS(PART(*provider, ID), PART(*provider, FINGERPRINT),
				   PART(*provider, PROVIDER_PUBLIC), {&cipher, 1}, ad));
}

static int absorb_hello(struct turn *turn, struct ioe_field hello)
{
	return ioe_hash(turn->call.domain, turn->state.transcript, "transcript",
			IOE_FIELDS({turn->call.binding, LOGIN_HASH_SIZE}, hello));
}

static int derive_keys(struct turn *turn, const uint8_t *share)
{
	static const uint8_t label[] = {'k', 'e', 'y', 's'};
	const struct login_call *call = &turn->call;
	uint8_t salt[LOGIN_HASH_SIZE];

	IOE_TRY(ioe_hash(
		call->domain, salt, "transcript",
		IOE_FIELDS({turn->state.transcript, LOGIN_HASH_SIZE}, {share, call->size.share})));
	return ioe_hkdf((uint8_t *)&turn->state.keys, sizeof(turn->state.keys), salt, sizeof(salt),
			(const uint8_t *)&call->secret, sizeof(call->secret), label, sizeof(label));
}

static int choose_form(struct login_call *call, bool is_short)
{
	call->is_short = is_short;
	call->size.hello -= is_short ? call->size.spared : 0;
	return is_short && call->size.spared == 0 ? IOE_ERR_UNSUPPORTED : 0;
}

static enum ioe_type hello_type(const struct login_call *call)
{
	return call->is_short ? IOE_TYPE_LOGIN_SHORT_HELLO : IOE_TYPE_LOGIN_HELLO;
}

static int start(struct turn *turn, const struct ioe_rng *rng, struct ioe_field key,
		 struct ioe_field provider, struct ioe_field ad, struct ioe_field message)
{
	struct login_call *call = &turn->call;
	struct login *state = &turn->state;

	IOE_TRY(ioe_login_read_other(call, IOE_TYPE_LOGIN_PROVIDER, provider));
	IOE_TRY(ioe_policy_admit(call->policy, PART(call->other, ID)));
	IOE_TRY(bind(call, &call->other, ad));

	uint8_t time[LOGIN_TIME_SIZE];

	ioe_put_be32(time, call->now);
	IOE_TRY(ioe_login_take_message(call, time, message));
	IOE_TRY(choose_form(call, call->is_short));
	IOE_TRY(reserve(turn, HELLO_HEADER_SIZE + call->size.hello + message.len,
			IOE_FIELDS(key, provider, ad, message)));
	/* Or a generator that is stuck would seal both forms under one key. */
	IOE_TRY(ioe_login_seed(call, rng, call->is_short ? "short-hello" : "hello",
			       IOE_FIELDS(PART(call->own, CLIENT_SECRET), PART(call->own, ID),
					  PART(call->own, CREDENTIAL),
					  {call->binding, LOGIN_HASH_SIZE}, {time, sizeof(time)},
					  message)));

	*ioe_record_start(turn->out, hello_type(call), call->suite->id) = SESSION_CIPHER;
	IOE_TRY(call->suite->scheme->write_hello(call, turn->out + HELLO_HEADER_SIZE, &turn->len));
	turn->len += HELLO_HEADER_SIZE;

	state->is_client = true;
	ioe_login_peer(&state->peer, &call->own, PART(call->other, ID));
	memcpy(state->seed, call->seed, sizeof(state->seed));
	memcpy(state->secret, call->secret.hello, sizeof(state->secret));
	return absorb_hello(turn, (struct ioe_field){turn->out, turn->len});
}

IOE_SECRET_FRAME static int login_start(struct ioe_login *login,
					const struct ioe_login_context *context, uint8_t *hello,
					size_t *hello_len, const uint8_t *key, size_t key_len,
					const uint8_t *provider, size_t provider_len,
					const uint8_t *ad, size_t ad_len, const uint8_t *message,
					size_t message_len, bool is_short)
{
	const struct ioe_field own = {key, key_len};
	struct turn turn = {.call.is_short = is_short, .out = hello, .out_len = hello_len};
	int err = begin(&turn, login, context, IOE_TYPE_LOGIN_KEY, own);

	if (err == 0) {
		err = start(&turn, context->rng, own, (struct ioe_field){provider, provider_len},
			    (struct ioe_field){ad, ad_len},
			    (struct ioe_field){message, message_len});
	}
	return conclude(&turn, login, err);
}

int ioe_login_start(struct ioe_login *login, const struct ioe_login_context *context,
		    uint8_t *hello, size_t *hello_len, const uint8_t *key, size_t key_len,
		    const uint8_t *provider, size_t provider_len, const uint8_t *ad, size_t ad_len,
		    const uint8_t *message, size_t message_len)
{
	return login_clear_stack(key, key_len,
				 login_start(login, context, hello, hello_len, key, key_len,
					     provider, provider_len, ad, ad_len, message,
					     message_len, false));
}

int ioe_login_start_short(struct ioe_login *login, const struct ioe_login_context *context,
			  uint8_t *hello, size_t *hello_len, const uint8_t *key, size_t key_len,
			  const uint8_t *provider, size_t provider_len, const uint8_t *ad,
			  size_t ad_len, const uint8_t *message, size_t message_len)
{
	return login_clear_stack(key, key_len,
				 login_start(login, context, hello, hello_len, key, key_len,
					     provider, provider_len, ad, ad_len, message,
					     message_len, true));
}

static int read_header(struct ioe_reader *reader, enum ioe_type type, uint8_t suite,
		       struct ioe_field message)
{
	const uint8_t its_suite = ioe_read_header(reader, type, message.data, message.len);
	const bool is_hello = type == IOE_TYPE_LOGIN_HELLO || type == IOE_TYPE_LOGIN_SHORT_HELLO;
	const uint8_t *cipher = is_hello ? ioe_read(reader, 1) : NULL;

	IOE_TRY(reader->error);
	return its_suite == suite && (cipher == NULL || *cipher == SESSION_CIPHER)
		       ? 0
		       : IOE_ERR_MISMATCH;
}

/* All that can be refused without any arithmetic. */
static int screen(struct login_call *call, struct ioe_reader *reader,
		  const struct login_cache *cache, struct login_slot **slot, uint8_t *seen,
		  struct ioe_field hello)
{
	IOE_TRY(choose_form(call, call->clients != NULL && hello.data != NULL && hello.len > 0 &&
					  hello.data[0] == IOE_TYPE_LOGIN_SHORT_HELLO));
	IOE_TRY(read_header(reader, hello_type(call), call->suite->id, hello));
	if (hello.len - HELLO_HEADER_SIZE < call->size.unique ||
	    hello.len - HELLO_HEADER_SIZE > call->size.hello + IOE_LOGIN_MESSAGE_MAX) {
		return IOE_ERR_LENGTH;
	}
	call->window = cache->window;
	call->now = call->now > cache->now ? call->now : cache->now;
	IOE_TRY(ioe_hash(call->domain, seen, "seen",
			 IOE_FIELDS({hello.data + HELLO_HEADER_SIZE, call->size.unique})));
	return ioe_login_cache_find(cache, slot, seen, call->now);
}

static int validate(struct turn *turn, const struct ioe_rng *rng, struct login_cache *cache,
		    struct ioe_field key, struct ioe_field ad, struct ioe_field hello)
{
	struct login_call *call = &turn->call;
	struct login *state = &turn->state;
	uint8_t seen[LOGIN_HASH_SIZE];
	uint8_t now[LOGIN_TIME_SIZE];
	struct login_slot *slot;
	struct ioe_reader reader;

	IOE_TRY(bind(call, &call->own, ad));
	IOE_TRY(screen(call, &reader, cache, &slot, seen, hello));
	turn->len = IOE_HEADER_SIZE + call->size.share + TAG_SIZE;
	IOE_TRY(reserve(turn, turn->len, IOE_FIELDS(key, ad, hello)));
	IOE_TRY(absorb_hello(turn, hello));
	ioe_put_be32(now, call->now);
	IOE_TRY(ioe_login_seed(call, rng, "answer",
			       IOE_FIELDS(PART(call->own, PROVIDER_SECRET),
					  {state->transcript, LOGIN_HASH_SIZE},
					  {now, sizeof(now)})));

	uint8_t *share = ioe_record_start(turn->out, IOE_TYPE_LOGIN_ANSWER, call->suite->id);

	IOE_TRY(call->suite->scheme->answer(call, share, &reader));
	IOE_TRY(derive_keys(turn, share));
	memcpy(share + call->size.share, state->keys.provider_tag, TAG_SIZE);

	ioe_login_peer(&state->peer, &call->own, ioe_kept(&call->client));
	ioe_append(state->message, login_message(call));
	state->message_len = call->message_len;
	memcpy(slot->seen, seen, sizeof(slot->seen));
	slot->time = ioe_get_be32(call->time);
	cache->now = call->now;
	return 0;
}

IOE_SECRET_FRAME static int
login_validate(struct ioe_login *login, const struct ioe_login_context *context,
	       const struct login_clients *clients, struct ioe_login_cache *cache, uint8_t *answer,
	       size_t *answer_len, const uint8_t *key, size_t key_len, const uint8_t *ad,
	       size_t ad_len, const uint8_t *hello, size_t hello_len)
{
	const struct ioe_field own = {key, key_len};
	struct turn turn = {.call.clients = clients, .out = answer, .out_len = answer_len};
	int err = ioe_is_loaded(cache)
			  ? begin(&turn, login, context, IOE_TYPE_LOGIN_PROVIDER_KEY, own)
			  : IOE_ERR_ARGUMENT;

	if (err == 0) {
		err = validate(&turn, context->rng, (struct login_cache *)cache, own,
			       (struct ioe_field){ad, ad_len},
			       (struct ioe_field){hello, hello_len});
	}
	return conclude(&turn, login, err);
}

int ioe_login_validate_among(struct ioe_login *login, const struct ioe_login_context *context,
			     const struct login_clients *clients, struct ioe_login_cache *cache,
			     uint8_t *answer, size_t *answer_len, const uint8_t *key,
			     size_t key_len, const uint8_t *ad, size_t ad_len, const uint8_t *hello,
			     size_t hello_len)
{
	const int err = login_validate(login, context, clients, cache, answer, answer_len, key,
				       key_len, ad, ad_len, hello, hello_len);

	return ioe_clear_stack(login_depth(ioe_suite_of(key, key_len, err), true), err);
}

int ioe_login_validate(struct ioe_login *login, const struct ioe_login_context *context,
		       struct ioe_login_cache *cache, uint8_t *answer, size_t *answer_len,
		       const uint8_t *key, size_t key_len, const uint8_t *ad, size_t ad_len,
		       const uint8_t *hello, size_t hello_len)
{
	return ioe_login_validate_among(login, context, NULL, cache, answer, answer_len, key,
					key_len, ad, ad_len, hello, hello_len);
}

static int check_turn(const struct login *state, bool is_client)
{
	if (!ioe_is_loaded(state)) {
		return IOE_ERR_ARGUMENT;
	}
	return state->is_client == is_client ? ioe_policy_admit_peer(state->policy, &state->peer)
					     : IOE_ERR_STATE;
}

static int confirm(struct turn *turn, struct ioe_field key, struct ioe_field answer)
{
	struct login_call *call = &turn->call;
	const struct login *state = &turn->state;
	struct ioe_reader reader;

	IOE_TRY(ioe_login_begin(call, IOE_TYPE_LOGIN_KEY, key));
	if (call->suite->id != state->peer.suite) {
		return IOE_ERR_MISMATCH;
	}
	IOE_TRY(read_header(&reader, IOE_TYPE_LOGIN_ANSWER, call->suite->id, answer));

	const uint8_t *share = ioe_read(&reader, call->size.share);
	const uint8_t *tag = ioe_read(&reader, TAG_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	memcpy(call->seed, state->seed, sizeof(call->seed));
	memcpy(call->secret.hello, state->secret, sizeof(state->secret));
	IOE_TRY(call->suite->scheme->read_answer(call, share));
	IOE_TRY(derive_keys(turn, share));
	return ioe_reveal(ioe_bytes_equal(tag, state->keys.provider_tag, TAG_SIZE))
		       ? 0
		       : IOE_ERR_IMPOSTOR;
}

IOE_SECRET_FRAME static int
login_confirm(struct ioe_login *login, const struct ioe_login_context *context,
	      struct ioe_session *session, uint8_t confirmation[IOE_LOGIN_CONFIRMATION_SIZE],
	      const uint8_t *key, size_t key_len, const uint8_t *answer, size_t answer_len)
{
	struct turn turn = {0};
	const struct login *state = &turn.state;

	if (session == NULL || confirmation == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(check_turn((const struct login *)login, true));
	IOE_TRY(ioe_login_use_context(&turn.call, context));
	turn.state = *(const struct login *)login;

	const int err = confirm(&turn, (struct ioe_field){key, key_len},
				(struct ioe_field){answer, answer_len});

	if (err == 0) {
		ioe_record_write(confirmation, IOE_TYPE_LOGIN_CONFIRMATION, state->peer.suite,
				 IOE_FIELDS({state->keys.client_tag, TAG_SIZE}));
		ioe_declassify(confirmation, IOE_LOGIN_CONFIRMATION_SIZE);
		ioe_session_start(session, state->policy, &state->peer, &state->keys.client,
				  &state->keys.provider);
		ioe_wipe(login, sizeof(*login));
	}
	ioe_wipe(&turn, sizeof(turn));
	return err;
}

int ioe_login_confirm(struct ioe_login *login, const struct ioe_login_context *context,
		      struct ioe_session *session,
		      uint8_t confirmation[IOE_LOGIN_CONFIRMATION_SIZE], const uint8_t *key,
		      size_t key_len, const uint8_t *answer, size_t answer_len)
{
	return login_clear_stack(key, key_len,
				 login_confirm(login, context, session, confirmation, key, key_len,
					       answer, answer_len));
}

IOE_SECRET_FRAME static int login_admit(struct ioe_login *login, struct ioe_session *session,
					struct ioe_identity *client, uint8_t *message,
					size_t *message_len, const uint8_t *confirmation,
					size_t confirmation_len)
{
	const struct login *state = (const struct login *)login;
	struct ioe_reader reader;

	if (session == NULL || client == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(check_turn(state, false));
	IOE_TRY(ioe_output_check(message, message_len, state->message_len));
	IOE_TRY(read_header(&reader, IOE_TYPE_LOGIN_CONFIRMATION, state->peer.suite,
			    (struct ioe_field){confirmation, confirmation_len}));

	const uint8_t *tag = ioe_read(&reader, TAG_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	if (!ioe_reveal(ioe_bytes_equal(tag, state->keys.client_tag, TAG_SIZE))) {
		return IOE_ERR_FORGED;
	}
	ioe_session_start(session, state->policy, &state->peer, &state->keys.provider,
			  &state->keys.client);
	ioe_identity_decode(client, ioe_kept(&state->peer.id));
	ioe_append(message, (struct ioe_field){state->message, state->message_len});
	*message_len = state->message_len;
	ioe_wipe(login, sizeof(*login));
	return 0;
}

int ioe_login_admit(struct ioe_login *login, struct ioe_session *session,
		    struct ioe_identity *client, uint8_t *message, size_t *message_len,
		    const uint8_t *confirmation, size_t confirmation_len)
{
	return ioe_clear_stack(SESSION_DEPTH,
			       login_admit(login, session, client, message, message_len,
					   confirmation, confirmation_len));
}
