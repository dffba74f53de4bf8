/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet/gateway/ledger.h"
#include "fleet/node/parts.h"

int ioe_lasting_connect(struct node *node)
{
	ioe_address gateway = IOE_TO_GATEWAY;

	IOE_TRY(node_resolve(node, &gateway));

	const int result = ioe_sessions_connect(node, gateway, node_session_key(node),
						node->config->gateway_name, WAITER_LASTING);

	return result == IOE_PENDING || result == IOE_ERR_BUSY ? 0 : result;
}

/* An empty message makes the gateway keep it too, before a restart could lose it there. */
int ioe_lasting_begin(struct node *node, const struct peer *peer)
{
	uint8_t message[IOE_LASTING_OVERHEAD];
	size_t len = sizeof(message);

	IOE_TRY(ioe_service_keep_session(node->service, peer->key, peer->channel));
	IOE_TRY(ioe_service_seal_lasting(node->service, message, &len, IOE_NO_BYTES));

	const int result = node_send(node, IOE_LANE_UPKEEP, peer->address, IOE_BYTES(message, len));

	node->has_taken_notice = false;
	return IOE_MIN(result, 0);
}

static int open_at_node(struct node *node, struct ioe_identity *sender, size_t *len,
			ioe_address source, struct ioe_bytes message)
{
	IOE_TRY(message.len >= IOE_LASTING_OVERHEAD ? 0 : IOE_ERR_LENGTH);

	const int err =
		ioe_service_open_lasting(node->service, sender, node->scratch, len, message);
	ioe_address gateway = IOE_TO_GATEWAY;

	/* Or its gateway would go on sending orders that nobody can open. */
	if (err == IOE_ERR_NOT_FOUND && node_resolve(node, &gateway) == 0 && gateway == source) {
		node_notify(node, source, IOE_NOTICE_UNKNOWN_SESSION,
			    message.data + IOE_HEADER_SIZE);
	}
	return err;
}

int ioe_lasting_take(struct node *node, struct ioe_identity *sender, size_t *len,
		     ioe_address source, struct ioe_bytes message)
{
	if (!HAS_LEDGER(node)) {
		return open_at_node(node, sender, len, source, message);
	}

	const struct peer *peer = ioe_sessions_find(node, source, PEER_OPEN);
	struct ioe_taking taking = {
		.message = message, .buffer = node->scratch, .buffer_size = *len};
	uint32_t channel = peer != NULL ? peer->channel : 0;
	const int err =
		ioe_ledger_open(node->ledger, &taking, peer != NULL ? peer->key : 0, &channel);

	*len = taking.payload.len;
	*sender = taking.sender;
	if (err == IOE_ERR_STALE) {
		/* Only its sender can tell a late copy from a counter that has gone back. */
		uint8_t highest[4];

		ioe_put_be32(highest, taking.mark.counter);
		node_notify(node, source, IOE_NOTICE_STALE_COUNTER, highest);
	} else if (err != 0 && err != IOE_ERR_REPEATED && err != IOE_ERR_LENGTH &&
		   err != IOE_ERR_STORAGE) {
		node_notify(node, source, IOE_NOTICE_UNKNOWN_SESSION,
			    message.data + IOE_HEADER_SIZE);
	}
	IOE_TRY(err);
	if (channel != 0) {
		(void)ioe_sessions_close(node, source, PEER_OPEN);
	}
	return ioe_ledger_note_address(node->ledger, sender, source);
}
