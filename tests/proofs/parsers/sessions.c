/* SPDX-License-Identifier: Apache-2.0 */

/* The messages of a session, and of one that lasts in the store. */

#include "proof.h"

#include "schemes/session/session.h"
#include "transport/lasting.h"

void prove_sessions(void)
{
	const struct ioe_field ad = any_input(), message = any_input();
	struct output plaintext = any_output();
	struct session session;

	SCRAMBLE(session);
	ASSUME(is_peer(&session.peer));
	REACH(ioe_session_open((void *)&session, INTO(plaintext), PARTS(ad), PARTS(message)) == 0);
	PROVE(plaintext.len <= plaintext.room && is_peer(&session.peer));
}

void prove_lasting_sessions(void)
{
	const struct ioe_field message = any_input_up_to(IOE_LASTING_OVERHEAD + BOUND);
	struct output plaintext = any_output();
	struct ioe_lasting lasting;
	struct ioe_identity peer;

	SCRAMBLE(lasting);
	ASSUME(lasting.len <= sizeof(lasting.bytes));
	if (ioe_lasting_check(&lasting, NULL, &peer) == 0) {
		REACH(ioe_lasting_open(&lasting, INTO(plaintext), message) == 0 &&
		      plaintext.len == BOUND);
		PROVE(plaintext.len <= plaintext.room);
	}
}
