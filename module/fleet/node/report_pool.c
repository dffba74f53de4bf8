/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet/node/parts.h"

static uint8_t *bytes_of(const struct node *node, const struct pooled_report *report)
{
	return node->pool_bytes + (size_t)(report - node->pool) * node->message_max;
}

int ioe_pool_add(struct node *node, const struct ioe_identity *sender, struct ioe_bytes report)
{
	const uint32_t half_ms = node->pace->pool / 2;
	struct pooled_report *vacant = NULL;
	size_t gathered = 1;
	size_t its_own = 1;
	uint32_t lot;
	uint32_t delay;

	for (struct pooled_report *each = node->pool; each < node->pool + node->pool_size; each++) {
		vacant = each->len == 0 ? each : vacant;
		gathered += each->len > 0 && !each->is_due;
		its_own += each->len > 0 && is_same_device(&each->sender, sender);
	}
	if (vacant == NULL || its_own > node->pool_size / 2) {
		return IOE_ERR_FULL;
	}
	IOE_TRY(node_random(node, &lot));
	IOE_TRY(node_random(node, &delay));
	*vacant = (struct pooled_report){.len = report.len, .lot = lot, .sender = *sender};
	memcpy(bytes_of(node, vacant), BYTES(report));

	if (gathered == node->pool_size) {
		node->pool_due = 0;
	} else if (gathered == 1) {
		node->pool_due = node_now(node) + half_ms + delay % (half_ms + 1);
	}
	return 0;
}

static struct pooled_report *next_to_leave(struct node *node)
{
	const bool is_time = node_now(node) >= node->pool_due;
	struct pooled_report *next = NULL;

	for (struct pooled_report *each = node->pool; each < node->pool + node->pool_size; each++) {
		each->is_due |= is_time;
		if (each->len > 0 && each->is_due && (next == NULL || each->lot < next->lot)) {
			next = each;
		}
	}
	node->pool_due = is_time ? NEVER : node->pool_due;
	return next;
}

/* Its epoch shows which gateway it was made for. */
static ioe_address address_for(const struct node *node, struct ioe_bytes report)
{
	const bool has_choice = node->config->forward_to == IOE_TO_GATEWAY &&
				node->config->link->can_broadcast &&
				report.len >= IOE_HEADER_SIZE + 4;
	const ioe_address own =
		has_choice ? node_status_at(node, ioe_get_be32(report.data + IOE_HEADER_SIZE))
				     .gateway_address
			   : 0;

	return own != 0 ? own : node->config->forward_to;
}

int64_t ioe_pool_run(struct node *node)
{
	while (!node->is_sending[IOE_LANE_SPREAD]) {
		struct pooled_report *report = next_to_leave(node);

		if (report == NULL) {
			return node->pool_due;
		}

		const struct ioe_bytes message = {bytes_of(node, report), report->len};
		const int result =
			node_send(node, IOE_LANE_SPREAD, address_for(node, message), message);

		ioe_wipe(report, sizeof(*report));
		node->is_forwarding = result == IOE_PENDING;
		node_warn(node, result, IOE_TEXT("A report could not be forwarded"));
	}
	return NEVER;
}
