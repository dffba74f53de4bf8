/* SPDX-License-Identifier: Apache-2.0 */

/* Each message of the cls and idka handshakes, at the state that awaits it, and a session's. */

#include "fleet.h"

static struct turn {
	struct ioe_handshake before;
	struct blob message;
} turns[2][3];
static struct ioe_session sessions[2];
static struct blob sealed;

static int receive(const void *context, const uint8_t *data, size_t len)
{
	const struct turn *turn = context;
	struct ioe_handshake handshake = turn->before;
	const int err = ioe_handshake_receive(&handshake, data, len);

	/* One that is refused must leave it able to go on. */
	if (err != 0 && len % 16 == 0) {
		REQUIRE(ioe_handshake_receive(&handshake, IN(turn->message)));
	}
	REQUIRE(ioe_handshake_output(&handshake, OUT(scratch)));
	return err;
}

static int open_message(const void *context, const uint8_t *data, size_t len)
{
	struct ioe_session session = *(const struct ioe_session *)context;

	return ioe_session_open(&session, OUT(scratch), NO_AD, data, len);
}

static void record(struct turn turn[3], struct ioe_handshake sides[2])
{
	struct ioe_identity peer;

	for (int i = 0; i < 3; i++) {
		struct ioe_handshake *receiver = &sides[1 - i % 2];

		REQUIRE(ioe_handshake_output(&sides[i % 2], OUT(turn[i].message)));
		turn[i].before = *receiver;
		REQUIRE(ioe_handshake_receive(receiver, IN(turn[i].message)));
		add_reader(receive, &turn[i], &turn[i].message,
			   i == 0 ? ANY_MAY_PASS : AUTHENTICATED);
	}
	REQUIRE(ioe_handshake_finish(&sides[0], &sessions[0], &peer));
	REQUIRE(ioe_handshake_finish(&sides[1], &sessions[1], &peer));
}

void add_readers(void)
{
	struct ioe_handshake sides[2];

	make_fleet();
	REQUIRE(ioe_cls_connect(&sides[0], &f.signer, &f.verifier, &rng, device.name,
				device.name_len, NO_AD));
	REQUIRE(ioe_cls_listen(&sides[1], &f.signer, &f.verifier, &rng, NO_AD));
	record(turns[0], sides);
	REQUIRE(ioe_idka_connect(&sides[0], &f.node, NULL, &rng, device.name, device.name_len,
				 NO_AD));
	REQUIRE(ioe_idka_listen(&sides[1], &f.server, NULL, &rng, NO_AD));
	record(turns[1], sides);
	REQUIRE(ioe_session_seal(&sessions[0], OUT(sealed), NO_AD, device.name, device.name_len));
	add_reader(open_message, &sessions[1], &sealed, AUTHENTICATED);
}
