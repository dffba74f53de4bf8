/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What sets a login apart from a handshake. Only a post-quantum node begins one, and only with its
 * gateway. Nobody keeps a hello or an answer, so whatever must be said again is made anew.
 */

#include "fleet/gateway/ledger.h"
#include "fleet/node/parts.h"

/* A clock that is set by this many seconds has probably made a stale hello. */
#define CLOCK_STEP 60

static bool needs_logins(const struct node *node)
{
	const struct ioe_status status = node_status(node);

	return status.is_post_quantum || status.signs_post_quantum;
}

/* Or that of a further gateway. */
static bool is_gateways_name(const struct node *node, struct ioe_bytes name)
{
	const struct ioe_bytes first = node->config->gateway_name;

	return first.len > 0 && name.len >= first.len && name.data != NULL &&
	       memcmp(name.data, first.data, first.len) == 0 &&
	       (name.len == first.len || name.data[first.len] == '/');
}

bool ioe_logins_are_needed_with(const struct node *node, struct ioe_bytes name)
{
	return IOE_HAS(PQID) && is_gateways_name(node, name) && needs_logins(node);
}

int ioe_logins_check_peer(const struct node *node, const struct peer *peer,
			  const struct ioe_identity *identity)
{
	const struct ioe_bytes name = {identity->name, identity->name_len};

	if (!IOE_HAS(PQID) || peer->login != NO_LOGIN) {
		return 0;
	}
	IOE_TRY(ioe_logins_are_needed_with(node, name) ? IOE_ERR_DENIED : 0);
	return HAS_LEDGER(node) ? ioe_ledger_admit_classical(node->ledger, identity) : 0;
}

void ioe_logins_choose_gateway(const struct node *node)
{
	if (node->config->link->can_broadcast &&
	    ioe_logins_are_needed_with(node, node->config->gateway_name)) {
		const ioe_address first = node_status_at(node, FIRST_GATEWAY).gateway_address;
		__attribute__((unused)) const int err =
			first != 0 ? ioe_service_choose_gateway(node->service, first) : 0;
	}
}

/* The time at which its uptime was 0. */
static uint32_t clock_start(const struct node *node)
{
	return node_status(node).clock - (uint32_t)(node_now(node) / 1000);
}

int ioe_logins_greet(struct node *node, struct peer *peer, uint8_t *buffer, bool may_be_short)
{
	const struct ioe_request request = {.op = IOE_OP_CONNECT,
					    .key = IOE_HANDLE_LOGIN_KEY,
					    .peer = IOE_HANDLE_PROVIDER,
					    .value = may_be_short ? HELLO_MAY_BE_SHORT : 0};
	struct ioe_reply reply = {.data = buffer, .len = node->message_max};
	/* That of the hello which this one replaces, if there was one. */
	__attribute__((unused)) const int closed =
		ioe_service_close(node->service, peer->key, peer->channel);
	const int err = node->service->call(node->service->context, &request, &reply);

	if (err == IOE_ERR_NO_TIME) {
		(void)ioe_catch_up_ask(node, peer->address);
	}
	IOE_TRY(err == IOE_ERR_BUFFER ? IOE_ERR_LENGTH : err);

	peer->channel = reply.value;
	peer->login = buffer[0] == IOE_TYPE_LOGIN_SHORT_HELLO ? SHORT_LOGIN : WHOLE_LOGIN;
	peer->since = node_now(node);
	peer->clock_start = clock_start(node);
	memcpy(peer->hello, hello_mark(buffer), sizeof(peer->hello));

	const int result =
		node_send(node, lane_of(node, peer), peer->address, IOE_BYTES(buffer, reply.len));

	return IOE_MIN(result, 0);
}

int ioe_logins_follow_clock(struct node *node, struct peer *peer)
{
	const uint32_t step = clock_start(node) - peer->clock_start;

	return step >= CLOCK_STEP && step <= INT32_MAX
		       ? ioe_logins_greet(node, peer, node->scratch, false)
		       : 0;
}

/* A whole hello has no such notice, so a forged one can cost one hello and no more. */
int ioe_logins_take_unknown(struct node *node, ioe_address source, const uint8_t *mark)
{
	struct peer *peer = ioe_sessions_find(node, source, PEER_CONNECTING);

	if (peer == NULL || peer->login != SHORT_LOGIN ||
	    memcmp(peer->hello, mark, sizeof(peer->hello)) != 0) {
		return IOE_ERR_MISMATCH;
	}

	const int err = ioe_logins_greet(node, peer, node->scratch, false);

	peer->refusal = err != 0 ? err : peer->refusal;
	return err;
}

/* In the peer's own lane, since that for answers may carry long news for minutes. */
void ioe_logins_notify(struct node *node, struct peer *peer, enum ioe_notice_kind kind)
{
	const struct ioe_notice notice = notice_of(kind, peer->hello);

	(void)node_send(node, lane_of(node, peer), peer->address,
			IOE_BYTES((const uint8_t *)&notice, sizeof(notice)));
}
