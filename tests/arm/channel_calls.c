/* SPDX-License-Identifier: Apache-2.0 */

/* The handshakes and logins. A damaged copy goes before each message, and must be refused. */

#include "calls.h"

#include <ioe/login.h>

/* `receive` reads output i. A first message may have no tag, so it is only cut short. */
#define DELIVER(i, is_first, receive)                                                              \
	do {                                                                                       \
		damage(c, i, is_first);                                                            \
		TRY((receive) != 0 ? 0 : WRONG_RESULT);                                            \
		repair(c, i, is_first);                                                            \
		TRY(receive);                                                                      \
	} while (0)

static void damage(struct call *c, size_t i, bool is_first)
{
	c->outputs[i].bytes[c->outputs[i].bytes_len - 1] ^= 1;
	c->outputs[i].bytes_len -= is_first;
}

static void repair(struct call *c, size_t i, bool is_first)
{
	c->outputs[i].bytes_len += is_first;
	c->outputs[i].bytes[c->outputs[i].bytes_len - 1] ^= 1;
}

/* Each side seals the last argument, into the outputs from `first` on, and the other opens it. */
static int converse(struct call *c, struct ioe_session sessions[2], size_t first)
{
	const size_t last = c->argument_count - 1;
	FIXTURE_RECORD(opened, 64);

	for (size_t side = 0; side < 2; side++) {
		const size_t i = first + side;

		TRY(ioe_session_seal(&sessions[side], OUTPUT(i), NULL, 0, BYTES(last)));
		DELIVER(i, false,
			ioe_session_open(&sessions[1 - side], OUT(opened), NULL, 0, WRITTEN(i)));
		TRY(memcmp(opened, BYTES(last)) == 0 ? 0 : WRONG_RESULT);
	}
	return 0;
}

static int shake_hands(struct call *c, struct ioe_handshake sides[2])
{
	struct ioe_session sessions[2];
	struct ioe_identity peer;

	for (size_t i = 0; i < 3; i++) {
		TRY(ioe_handshake_output(&sides[i % 2], OUTPUT(i)));
		DELIVER(i, i == 0, ioe_handshake_receive(&sides[1 - i % 2], WRITTEN(i)));
	}
	TRY(ioe_handshake_finish(&sides[0], &sessions[0], &peer));
	TRY(ioe_handshake_finish(&sides[1], &sessions[1], &peer));
	return converse(c, sessions, 3);
}

/* In place of the cipher, which is the build's, it takes the authority's key. */
static int sigma_exchange(struct call *c)
{
	struct ioe_cls_signer signers[2];
	struct ioe_cls_verifier verifier;
	struct ioe_handshake sides[2];

	TRY(ioe_cls_signer_load(&signers[0], BYTES(2)));
	TRY(ioe_cls_signer_load(&signers[1], BYTES(3)));
	TRY(ioe_cls_verifier_load(&verifier, &c->policy, NULL, 0, BYTES(6)));
	TRY(ioe_cls_connect(&sides[0], &signers[0], &verifier, RNG(0), BYTES(4), BYTES(5)));
	TRY(ioe_cls_listen(&sides[1], &signers[1], &verifier, RNG(1), BYTES(5)));
	return shake_hands(c, sides);
}

static int idka_setup(struct call *c)
{
	return ioe_idka_setup(RNG(0), FIXED(0, IOE_IDKA_MASTER_KEY_SIZE));
}

static int idka_extract(struct call *c)
{
	return ioe_idka_extract(OUTPUT(0), BYTES(0), NUMBER(1), IDENTITY(2));
}

static int idka_exchange(struct call *c)
{
	struct ioe_idka_node node;
	struct ioe_idka_server server;
	struct ioe_handshake sides[2];

	TRY(ioe_idka_node_load(&node, BYTES(2)));
	TRY(ioe_idka_server_load(&server, BYTES(3)));
	TRY(ioe_idka_connect(&sides[0], &node, &c->policy, RNG(0), BYTES(4), BYTES(5)));
	TRY(ioe_idka_listen(&sides[1], &server, &c->policy, RNG(1), BYTES(5)));
	return shake_hands(c, sides);
}

/* The outputs of a login, and its arguments, of which the first six are random. */
enum {
	MASTER_KEY,
	AUTHORITY,
	PROVIDER_KEY,
	PROVIDER,
	PENDING,
	REQUEST,
	RESPONSE,
	KEY,
	HELLO,
	ANSWER,
	CONFIRMATION,
	SEALED
};
enum {
	SUITE = 6,
	PROVIDER_ID,
	CLIENT_ID,
	AD,
	MESSAGE
};

#define CONTEXT(i) (&(struct ioe_login_context){RNG(i), &c->policy, NULL})

static int register_client(struct call *c)
{
	TRY(ioe_login_setup(RNG(0), OUTPUT(MASTER_KEY), OUTPUT(AUTHORITY), NUMBER(SUITE)));
	TRY(ioe_login_provider_keygen(CONTEXT(1), OUTPUT(PROVIDER_KEY), OUTPUT(PROVIDER),
				      WRITTEN(MASTER_KEY), IDENTITY(PROVIDER_ID)));
	TRY(ioe_login_request(CONTEXT(2), OUTPUT(PENDING), OUTPUT(REQUEST), WRITTEN(PROVIDER),
			      IDENTITY(CLIENT_ID)));
	TRY(ioe_login_issue(CONTEXT(3), OUTPUT(RESPONSE), WRITTEN(MASTER_KEY), WRITTEN(REQUEST),
			    IDENTITY(CLIENT_ID)));
	DELIVER(RESPONSE, false,
		ioe_login_accept(OUTPUT(KEY), WRITTEN(PENDING), WRITTEN(RESPONSE)));
	return 0;
}

static int login_exchange(struct call *c)
{
	struct ioe_login client, provider;
	struct ioe_login_cache cache;
	struct ioe_login_slot slot;
	struct ioe_session sessions[2];
	struct ioe_identity found;
	FIXTURE_RECORD(received, 64);

	TRY(register_client(c));
	TRY(ioe_login_cache_init(&cache, &slot, 1, 30));
	TRY(ioe_login_start(&client, CONTEXT(4), OUTPUT(HELLO), WRITTEN(KEY), WRITTEN(PROVIDER),
			    BYTES(AD), BYTES(MESSAGE)));
	DELIVER(HELLO, false,
		ioe_login_validate(&provider, CONTEXT(5), &cache, OUTPUT(ANSWER),
				   WRITTEN(PROVIDER_KEY), BYTES(AD), WRITTEN(HELLO)));
	DELIVER(ANSWER, false,
		ioe_login_confirm(&client, CONTEXT(4), &sessions[0],
				  FIXED(CONFIRMATION, IOE_LOGIN_CONFIRMATION_SIZE), WRITTEN(KEY),
				  WRITTEN(ANSWER)));
	DELIVER(CONFIRMATION, false,
		ioe_login_admit(&provider, &sessions[1], &found, OUT(received),
				WRITTEN(CONFIRMATION)));
	return converse(c, sessions, SEALED);
}

const struct handler channel_calls[] = {
	{"sigma.exchange", sigma_exchange}, {"idka.setup", idka_setup},
	{"idka.extract", idka_extract},     {"idka.exchange", idka_exchange},
	{"login.exchange", login_exchange}, {0},
};
