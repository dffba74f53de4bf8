/* SPDX-License-Identifier: Apache-2.0 */

/* Each message of a handshake, in any state that awaits it. */

#include "cls.h"

#include "schemes/session/handshake.h"

/* NOLINTBEGIN(bugprone-suspicious-include): their keys' types are private. */
#ifdef IDKA_SERVER
#include "schemes/idka/server.c"
#else
#include "schemes/idka/node.c"
#endif
/* NOLINTEND(bugprone-suspicious-include) */

static struct handshake state;

bool scramble_more(void *out, size_t len)
{
	return TO_END_OF(struct handshake, peer.id.bytes);
}

/* In place of cls's write_proof(), which reads only this side's own key. */
int any_proof(struct handshake *handshake, enum cls_purpose purpose)
{
	(void)purpose;
	scramble(handshake->output, sizeof(handshake->output));
	handshake->output_len = (uint16_t)any_up_to(sizeof(handshake->output));
	return any_result();
}

/* An initiator has only its peer's name at first, and a responder may have nothing. */
static bool is_sound(bool knows_peer)
{
	return state.output_len <= sizeof(state.output) &&
	       (state.awaited != 1 || is_name(ioe_kept(&state.peer.id), 0)) &&
	       (!knows_peer || is_peer(&state.peer));
}

/* Takes the role from a handshake that has begun, and forgets all else. */
static void receive(const void *own_key, const void *verifier, uint8_t awaited)
{
	const struct ioe_field message = any_input();
	const struct handshake_role *role = state.role;
	const bool is_idka = verifier == NULL;

	if (role == NULL) {
		return;
	}
	SCRAMBLE(state);
	state.role = role;
	state.own_key = own_key;
	state.verifier = verifier;
	state.awaited = awaited;
	ASSUME(is_sound(is_idka && awaited == 2));
	ASSUME(state.peer.authority_len <= sizeof(state.peer.authority));
	if (ioe_handshake_receive((void *)&state, PARTS(message)) == 0) {
		PROVE(is_sound(is_idka || awaited > 0));
		REACH(true);
	}
}

static void receive_with_cls(uint8_t awaited)
{
	const struct cls_signer *signer = any_signer();
	const struct cls_verifier *verifier = any_verifier();

	(void)(awaited == 1 ? ioe_cls_connect((void *)&state, (void *)signer, (void *)verifier,
					      &any_rng, any_bytes(1), 1, NULL, 0)
			    : ioe_cls_listen((void *)&state, (void *)signer, (void *)verifier,
					     &any_rng, NULL, 0));
	receive(signer, verifier, awaited);
}

void prove_cls_handshake_1(void)
{
	receive_with_cls(0);
}

void prove_cls_handshake_2(void)
{
	receive_with_cls(1);
}

void prove_cls_handshake_3(void)
{
	receive_with_cls(2);
}

#ifdef IDKA_SERVER
/* In place of ioe_handshake_absorb(), to tell CBMC that the answer's length is a constant. */
int absorb_answer(struct handshake *handshake, const uint8_t *data, size_t len)
{
	const size_t answer = IOE_HEADER_SIZE + IOE_IDENTITY_MAX_SIZE + IOE_G2_SIZE + IOE_G1_SIZE;

	READABLE(data, len);
	if (data == handshake->output) {
		REQUIRE(handshake->output_len == answer);
		handshake->output_len = answer;
	}
	scramble(handshake->transcript, sizeof(handshake->transcript));
	return any_result();
}

static void receive_at_server(uint8_t awaited)
{
	const struct server server = {IOE_LOADED, {.len = IOE_IDENTITY_MAX_SIZE}};

	(void)ioe_idka_listen((void *)&state, (void *)&server, NULL, &any_rng, NULL, 0);
	receive(&server, NULL, awaited);
}

void prove_idka_handshake_1(void)
{
	receive_at_server(0);
}

void prove_idka_handshake_3(void)
{
	receive_at_server(2);
}
#else
void prove_idka_handshake_2(void)
{
	const struct node node = {IOE_LOADED, {.len = IOE_IDENTITY_MAX_SIZE}};

	(void)ioe_idka_connect((void *)&state, (void *)&node, NULL, &any_rng, any_bytes(1), 1, NULL,
			       0);
	receive(&node, NULL, 1);
}

void prove_idka_keys(void)
{
	const struct ioe_field key = any_input();
	struct ioe_idka_server server;
	struct node node;

	REACH(ioe_idka_node_load((void *)&node, PARTS(key)) == 0);
	REACH(ioe_idka_server_load(&server, PARTS(key)) == 0);
}
#endif
