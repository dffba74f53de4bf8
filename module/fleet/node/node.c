/* SPDX-License-Identifier: Apache-2.0 */

/* A node's start, its timers, and the ends of its letters. */

#include "fleet/node/parts.h"

#define WORDS(bytes) (((bytes) + 7) / 8)
#define STATE_WORDS  IOE_NODE_WORDS(0, 0, 0)

_Static_assert(WORDS(sizeof(struct node)) <= STATE_WORDS - IOE_NODE_PROOF_WORDS_ &&
		       WORDS(sizeof(struct peer)) <= IOE_NODE_WORDS(0, 1, 0) - STATE_WORDS &&
		       WORDS(sizeof(struct pooled_report)) <= IOE_NODE_WORDS(0, 0, 1) - STATE_WORDS,
	       "IOE_NODE_WORDS");

/* Room for an announcement, a renewal request, or a report with no payload. */
#define MESSAGE_MIN 512

const struct ioe_node_keys ioe_node_standard_keys = {
	.key = IOE_HANDLE_KEY,
	.authority = IOE_HANDLE_AUTHORITY,
	.issuer = IOE_HANDLE_ISSUER,
	.member = IOE_HANDLE_MEMBER,
	.destination = IOE_HANDLE_DESTINATION,
	.receiver = IOE_HANDLE_RECEIVER,
	.group = IOE_HANDLE_GROUP,
	.idka_server = IOE_HANDLE_IDKA_SERVER,
};

const struct ioe_node_pace ioe_node_standard_pace = {
	.catch_up = 120000,
	.renewal = 21600000,
	.handshake = 300000,
	.patience = 15000,
	.pool = 60000,
};

int ioe_node_start(struct ioe_node *node, const struct ioe_node_config *config)
{
	if (node == NULL || node->memory == NULL || node->message_max < MESSAGE_MIN ||
	    node->peers < 2 || config == NULL || config->service == NULL || config->link == NULL ||
	    config->link->send == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	if ((config->is_gateway && !IOE_HAS(SERVICE_GATEWAY)) ||
	    (config->forward_to != 0 && node->pool < 2)) {
		return IOE_ERR_UNSUPPORTED;
	}
	if (node_of(node) != NULL) {
		return IOE_ERR_EXISTS;
	}

	uint8_t *buffers = (uint8_t *)(node->memory + IOE_NODE_WORDS(0, node->peers, node->pool));

	*(struct node *)node->memory = (struct node){
		.config = config,
		.service = config->service,
		.keys = config->keys != NULL ? config->keys : &ioe_node_standard_keys,
		.pace = config->pace != NULL ? config->pace : &ioe_node_standard_pace,
		.message_max = node->message_max,
		.scratch = buffers,
		.outgoing = buffers + node->message_max,
		.peers = (struct peer *)(node->memory + STATE_WORDS),
		.peer_count = node->peers,
		.pool = (struct pooled_report *)(node->memory + IOE_NODE_WORDS(0, node->peers, 0)),
		.pool_bytes = buffers + 2 * node->message_max,
		.pool_size = node->pool,
		.pool_due = NEVER,
		.proof.envelope = (uint8_t *)(node->memory + STATE_WORDS - IOE_NODE_PROOF_WORDS_),
		.catch_up = {.query_due = NEVER,
			     .asking_due = -1,
			     .renewal_due = -1,
			     .sequel_due = NEVER},
	};
	return 0;
}

uint32_t ioe_node_poll(struct ioe_node *node)
{
	static int64_t (*const parts[])(struct node * own) = {ioe_sessions_run, ioe_news_run,
							      ioe_pool_run, ioe_catch_up_run};
	struct node *own = node_of(node);
	int64_t due = NEVER;

	if (own == NULL) {
		return UINT32_MAX;
	}
	for (size_t i = 0; i < IOE_COUNT(parts); i++) {
		const int64_t its_own = parts[i](own);

		due = IOE_MIN(due, its_own);
	}

	const int64_t now = node_now(own);

	return due <= now ? 0 : (uint32_t)IOE_MIN(due - now, UINT32_MAX);
}

void ioe_node_sent(struct ioe_node *node, uint32_t lane, int result)
{
	struct node *own = node_of(node);

	if (own == NULL || lane >= IOE_LANE_FIRST_PEER + own->peer_count) {
		return;
	}
	if (lane >= IOE_LANE_FIRST_PEER) {
		ioe_sessions_sent(own, &own->peers[lane - IOE_LANE_FIRST_PEER], result);
		return;
	}
	if (!own->is_sending[lane]) {
		return;
	}
	own->is_sending[lane] = false;
	if (lane == IOE_LANE_APPLICATION) {
		result = ioe_failover_go_on(own, result);
		if (result != IOE_PENDING) {
			node_tell(own,
				  &(struct ioe_event){.type = IOE_EVENT_SENT, .result = result});
		}
	} else if (lane == IOE_LANE_SPREAD && own->is_forwarding) {
		own->is_forwarding = false;
		node_warn(own, result, IOE_TEXT("The gateway did not confirm a forwarded report"));
	}
}

int ioe_node_announce(struct ioe_node *node)
{
	struct node *own = node_of(node);

	if (own == NULL || !own->config->is_gateway) {
		return IOE_ERR_STATE;
	}
	own->news.due = 0;
	return 0;
}

int ioe_node_catch_up(struct ioe_node *node)
{
	struct node *own = node_of(node);

	/* Asking all nodes instead would take a place in each one's short list of senders. */
	return own != NULL ? ioe_catch_up_ask(own, IOE_TO_GATEWAY) : IOE_ERR_STATE;
}
