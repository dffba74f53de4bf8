/* SPDX-License-Identifier: Apache-2.0 */

/* A key exchange, and the encrypted session that follows. */

#include "channel.h"

#include "console.h"
#include "store.h"

#define WORDS "receive finish seal open close "
enum {
	RECEIVE,
	FINISH,
	SEAL,
	OPEN,
	CLOSE
};

/* Takes a message, if `receiving`, and answers with the one to send. */
COMMAND static int exchange(struct ioe_handshake *handshake, bool receiving)
{
	uint8_t message[IOE_HANDSHAKE_MESSAGE_MAX_SIZE];
	size_t len = console_argument(message, sizeof(message));

	TRY(console_end());

	const int err = receiving ? ioe_handshake_receive(handshake, message, len) : 0;

	/* The peer repeats itself when our answer was lost. */
	TRY(err == IOE_ERR_REPEATED ? 0 : err);
	len = sizeof(message);
	TRY(ioe_handshake_output(handshake, message, &len));
	return console_value(message, len);
}

COMMAND static int seal_or_open(struct ioe_session *session, bool sealing)
{
	struct {
		uint8_t in[MESSAGE_MAX + IOE_SESSION_OVERHEAD];
		uint8_t out[MESSAGE_MAX + IOE_SESSION_OVERHEAD];
	} s;
	const size_t in_len = console_argument(s.in, sealing ? MESSAGE_MAX : sizeof(s.in));
	size_t out_len = sizeof(s.out);
	int err = console_end();

	if (err == 0) {
		err = (sealing ? ioe_session_seal : ioe_session_open)(session, s.out, &out_len,
								      NULL, 0, s.in, in_len);
	}
	if (err == 0) {
		console_value(s.out, out_len);
	}
	ioe_wipe(&s, sizeof(s));
	return err;
}

/* Returns at "close", or at a "finish" with no session yet, and leaves that one unanswered. */
static uint8_t converse(struct ioe_handshake *handshake, struct ioe_session *session)
{
	for (;;) {
		const uint8_t command = console_command(PSTR(WORDS));
		int err = IOE_ERR_STATE;

		if (command == RECEIVE) {
			err = exchange(handshake, true);
		} else if (command == SEAL || command == OPEN) {
			err = session != NULL ? seal_or_open(session, command == SEAL) : err;
		} else if (command == CLOSE || (command == FINISH && session == NULL)) {
			err = console_end();
			if (err == 0) {
				return command;
			}
		}
		console_answer(err);
	}
}

/* The session gets its memory only now, when the handshake's deep calls are over. */
COMMAND static int run_session(struct ioe_handshake *handshake)
{
	struct ioe_session session;
	struct ioe_identity peer;

	TRY(ioe_handshake_finish(handshake, &session, &peer));
	console_answer(console_value(peer.name, peer.name_len));
	converse(handshake, &session);
	ioe_wipe(&session, sizeof(session));
	return 0;
}

struct channel {
	struct ioe_handshake handshake;
	struct ioe_cls_signer signer;
	struct ioe_cls_verifier verifier;
};

COMMAND static int start(struct channel *c, bool connecting)
{
	uint8_t name[IOE_NAME_MAX];
	const size_t name_len = console_argument(name, connecting ? sizeof(name) : 0);

	TRY(console_end());
	TRY(store_load_signer(&c->signer));
	TRY(store_load_verifier(&c->verifier));
	return connecting ? ioe_cls_connect(&c->handshake, &c->signer, &c->verifier, &store_rng,
					    name, name_len, NULL, 0)
			  : ioe_cls_listen(&c->handshake, &c->signer, &c->verifier, &store_rng,
					   NULL, 0);
}

COMMAND int channel_open(bool connecting)
{
	struct channel c;
	int err = start(&c, connecting);

	if (err == 0) {
		err = exchange(&c.handshake, false);
		do {
			console_answer(err);
			err = converse(&c.handshake, NULL) == CLOSE ? 0 : run_session(&c.handshake);
		} while (err != 0);
	}
	ioe_wipe(&c, sizeof(c));
	return err;
}
