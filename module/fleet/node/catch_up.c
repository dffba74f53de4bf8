/* SPDX-License-Identifier: Apache-2.0 */

/* Random waits spread a fleet's requests. */

#include "fleet/node/parts.h"

/* From docs/formats.md. */
#define ANNOUNCED_BULLETIN_OFFSET 15

/* A node that must ask for news waits this long for an answer, and then twice as long each time. */
#define FIRST_WAIT_MS 10000U

/* Without random bytes, the longest. */
static int64_t some_time_within(const struct node *node, uint32_t ms)
{
	uint32_t number;

	return node_now(node) + (node_random(node, &number) == 0
					 ? (uint32_t)(number * (ms + UINT64_C(1)) >> 32)
					 : ms);
}

/* The number need not be authentic: it may take that very bulletin to verify the announcement. */
void ioe_catch_up_hear(struct node *node, ioe_address source, struct ioe_bytes announcement)
{
	struct catch_up *own = &node->catch_up;

	if (node->keys->issuer == 0 || announcement.len < ANNOUNCED_BULLETIN_OFFSET + 4 ||
	    own->query_due != NEVER) {
		return;
	}
	own->address = node->config->link->can_broadcast ? source : IOE_TO_GATEWAY;
	own->bulletin = ioe_get_be32(announcement.data + ANNOUNCED_BULLETIN_OFFSET);
	if (IOE_HAS(BULLETIN) && own->bulletin > node_status(node).bulletin) {
		own->query_due = some_time_within(node, node->pace->catch_up);
	}
}

static int plan_query(struct node *node, ioe_address gateway)
{
	IOE_TRY(node->config->gateway_name.len > 0 ? node_resolve(node, &gateway) : IOE_ERR_STATE);
	node->catch_up.address = gateway;
	node->catch_up.bulletin = UINT32_MAX;
	node->catch_up.query_due = 0;
	return 0;
}

int ioe_catch_up_ask(struct node *node, ioe_address gateway)
{
	IOE_TRY(plan_query(node, gateway));
	node->catch_up.renewal_due = 0;
	return 0;
}

static void send_query(struct node *node)
{
	uint8_t message[QUERY_SIZE] = {IOE_TYPE_BULLETIN_QUERY, 1, 1};
	const uint32_t held = node_status(node).bulletin;

	node->catch_up.query_due = NEVER;
	if (held < node->catch_up.bulletin) {
		ioe_put_be32(message + IOE_HEADER_SIZE, held);
		(void)node_send(node, IOE_LANE_UPKEEP, node->catch_up.address,
				IOE_BYTES(message, sizeof(message)));
	}
}

static int ask_for_keys_if_due(struct node *node)
{
	size_t len = node->message_max;

	IOE_TRY(ioe_service_request_renewal(node->service, node->scratch, &len, false));
	return len > 0 ? node_send(node, IOE_LANE_UPKEEP, IOE_TO_GATEWAY,
				   IOE_BYTES(node->scratch, len))
		       : 0;
}

int64_t ioe_catch_up_run(struct node *node)
{
	const struct ioe_link *link = node->config->link;
	const uint32_t renewal_ms = node->pace->renewal;
	struct catch_up *own = &node->catch_up;

	if (node->config->gateway_name.len == 0 || node->is_sending[IOE_LANE_UPKEEP]) {
		return NEVER;
	}
	if (!IOE_HAS(RENEWAL) || node->keys->key != IOE_HANDLE_KEY) {
		own->renewal_due = NEVER;
	} else if (own->renewal_due < 0) {
		own->renewal_due = some_time_within(node, renewal_ms);
	}

	const int64_t now = node_now(node);

	if (link->can_broadcast && link->is_listening) {
		own->asking_due = NEVER;
	} else if (now >= own->asking_due) {
		own->wait_ms = own->wait_ms == 0 ? FIRST_WAIT_MS : 2 * own->wait_ms;
		own->wait_ms = IOE_MIN(own->wait_ms, node->pace->announce);
		own->asking_due = now + own->wait_ms;
		(void)plan_query(node, IOE_TO_GATEWAY);
	}
	if (now >= own->query_due) {
		send_query(node);
	} else if (now >= own->renewal_due) {
		own->renewal_due = some_time_within(node, renewal_ms / 2) + renewal_ms / 2;
		node_warn(node, ask_for_keys_if_due(node), IOE_TEXT("No renewal asked for"));
	}
	return IOE_MIN(IOE_MIN(own->query_due, own->renewal_due), own->asking_due);
}
