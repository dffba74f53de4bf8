/* SPDX-License-Identifier: Apache-2.0 */

/* The application's calls. */

#include <ioe/session.h>

#include "fleet/node/parts.h"

/* For what goes in a session, after its first byte. */
#define CONTENT_MAX(node) ((node)->message_max - IOE_SESSION_OVERHEAD - 1)

static int enter(struct node *node, ioe_address *address, struct ioe_bytes bytes)
{
	if (node == NULL) {
		return IOE_ERR_STATE;
	}
	if (bytes.data == NULL && bytes.len > 0) {
		return IOE_ERR_ARGUMENT;
	}
	/* Its buffer or its lane is about to be used. */
	node->failover.tries_left = 0;
	node->has_taken_notice = false;
	return node->report_len > 0 ? IOE_ERR_BUSY : node_resolve(node, address);
}

static int enter_session(struct node *node, ioe_address *address, struct ioe_bytes bytes)
{
	if (IOE_HAS(PQID) && node != NULL && *address == IOE_TO_GATEWAY) {
		ioe_logins_choose_gateway(node);
	}
	return enter(node, address, bytes);
}

/* The buffer is ours, so what did not fit it was too long. */
static int explained(int result)
{
	return result == IOE_ERR_BUFFER ? IOE_ERR_LENGTH : result;
}

int ioe_node_send_reading(struct ioe_node *node, ioe_address to, struct ioe_bytes payload)
{
	struct node *own = node_of(node);
	ioe_address address = to;

	IOE_TRY(enter(own, &address, payload));

	const int result = ioe_failover_send(own, to, payload);

	if (result == IOE_ERR_NO_EPOCH) {
		(void)ioe_catch_up_ask(own, address);
	}
	return explained(result);
}

int ioe_node_send_sealed(struct ioe_node *node, struct ioe_bytes payload)
{
	struct node *own = node_of(node);
	ioe_address gateway = IOE_TO_GATEWAY;

	IOE_TRY(enter_session(own, &gateway, payload));
	IOE_TRY(payload.len > 0 ? 0 : IOE_ERR_LENGTH);

	size_t len = own->message_max;
	const int err = ioe_service_seal_lasting(own->service, own->outgoing, &len, payload);

	if (err == IOE_ERR_NO_EPOCH) {
		(void)ioe_catch_up_ask(own, gateway);
	}
	IOE_TRY(err == IOE_ERR_NOT_FOUND ? ioe_lasting_connect(own) : 0);
	IOE_TRY(explained(err));
	return node_send(own, IOE_LANE_APPLICATION, gateway, IOE_BYTES(own->outgoing, len));
}

/* After the outgoing buffer's first byte. */
static int make_report(struct node *node, size_t *len, struct ioe_bytes payload)
{
	*len = CONTENT_MAX(node);

	const int err = ioe_service_signcrypt_reading(
		node->service, node->keys->member, node->keys->destination, 1, node->outgoing + 1,
		len, IOE_NO_BYTES, payload);

	if (err == IOE_ERR_NO_EPOCH) {
		(void)ioe_catch_up_ask(node, IOE_TO_GATEWAY);
	}
	return explained(err);
}

int ioe_node_send_report_directly(struct ioe_node *node, struct ioe_bytes payload)
{
	struct node *own = node_of(node);
	ioe_address gateway = IOE_TO_GATEWAY;
	size_t len;

	IOE_TRY(enter(own, &gateway, payload));
	IOE_TRY(make_report(own, &len, payload));
	return node_send(own, IOE_LANE_APPLICATION, gateway, IOE_BYTES(own->outgoing + 1, len));
}

int ioe_node_send_report(struct ioe_node *node, ioe_address forwarder,
			 struct ioe_bytes forwarder_name, struct ioe_bytes payload)
{
	struct node *own = node_of(node);
	size_t len;

	IOE_TRY(enter(own, &forwarder, payload));
	IOE_TRY(make_report(own, &len, payload));

	const int result =
		ioe_sessions_connect(own, forwarder, own->keys->key, forwarder_name, WAITER_REPORT);

	own->report_len = result == IOE_PENDING ? len : 0;
	return result;
}

int ioe_node_send_bulletin(struct ioe_node *node, ioe_address to, struct ioe_bytes bulletin)
{
	struct node *own = node_of(node);

	if (bulletin.data == NULL || bulletin.len == 0) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(bulletin.data[0] == IOE_TYPE_BULLETIN ? 0 : IOE_ERR_TYPE);
	IOE_TRY(enter(own, &to, bulletin));
	return node_send(own, IOE_LANE_APPLICATION, to, bulletin);
}

int ioe_node_connect(struct ioe_node *node, ioe_address to, struct ioe_bytes name)
{
	struct node *own = node_of(node);

	IOE_TRY(enter_session(own, &to, name));
	return ioe_sessions_connect(own, to, node_session_key(own), name, WAITER_APPLICATION);
}

int ioe_node_send_private(struct ioe_node *node, ioe_address to, struct ioe_bytes payload)
{
	struct node *own = node_of(node);

	IOE_TRY(enter_session(own, &to, payload));
	IOE_TRY(payload.len <= CONTENT_MAX(own) ? 0 : IOE_ERR_LENGTH);
	if (payload.len > 0) {
		memcpy(own->outgoing + 1, payload.data, payload.len);
	}
	return ioe_sessions_send(own, to, CONTENT_PRIVATE, payload.len);
}

int ioe_node_disconnect(struct ioe_node *node, ioe_address address)
{
	struct node *own = node_of(node);

	IOE_TRY(own != NULL ? 0 : IOE_ERR_STATE);

	const int lasting = HAS_LASTING_SESSION && address == IOE_TO_GATEWAY
				    ? ioe_service_keep_session(own->service, 0, 0)
				    : IOE_ERR_NOT_FOUND;

	if (IOE_HAS(PQID) && address == IOE_TO_GATEWAY) {
		ioe_logins_choose_gateway(own);
	}
	IOE_TRY(node_resolve(own, &address));

	const bool was_connecting = ioe_sessions_close(own, address, PEER_CONNECTING) == 0;
	const bool was_open = ioe_sessions_close(own, address, PEER_OPEN) == 0;

	return lasting == IOE_ERR_NOT_FOUND && (was_connecting || was_open) ? 0 : lasting;
}
