/* SPDX-License-Identifier: Apache-2.0 */

/* A reading that does not reach one gateway is signed again for the next. */

#include "fleet/node/parts.h"
#include "transport/reading.h"
#include "transport/statement.h"

#define OTHER_GATEWAYS        2
/* It has an epoch and a counter where a bare signature has a time. */
#define POST_QUANTUM_OVERHEAD (IOE_PQID_SIGNATURE_MAX_SIZE + 8)

static size_t identity_at(const struct node *node)
{
	return ioe_note_len(node->outgoing, node->failover.len) + IOE_HEADER_SIZE +
	       sizeof(node->failover.first);
}

static struct ioe_bytes payload_in(const struct node *node)
{
	const struct failover *own = &node->failover;
	const uint8_t *reading = node->outgoing + ioe_note_len(node->outgoing, own->len);
	const size_t start =
		reading[0] == IOE_TYPE_COMPACT_READING
			? sizeof(struct ioe_compact_head)
			: own->len - ioe_statement_signature_size(reading[IOE_HEADER_SIZE - 1]) -
				  own->payload_len;

	return IOE_BYTES(node->outgoing + start, own->payload_len);
}

/* Into the outgoing buffer, in which the payload may lie. */
static int sign(struct node *node, struct ioe_bytes payload, bool is_again)
{
	const struct ioe_status status = node_status(node);
	struct failover *own = &node->failover;
	struct ioe_reading_note note = {
		{IOE_TYPE_READING_WITH_NOTE, IOE_FORMAT_VERSION, 1}, {0}, {0}, {0}};
	const bool is_behind = IOE_HAS(BULLETIN) && node->keys->issuer != 0 &&
			       status.bulletin < status.gateway_bulletin;
	/* A reading that only just fits goes without. */
	const size_t overhead =
		status.signs_post_quantum ? POST_QUANTUM_OVERHEAD : IOE_READING_MAX_OVERHEAD;
	const bool has_room = payload.len + overhead + sizeof(note) <= node_message_max(node);
	const size_t note_len = is_again || (is_behind && has_room) ? sizeof(note) : 0;
	const bool may_be_compact = node->config->is_compact && note_len == 0;
	size_t len = node->message_max - note_len;

	memcpy(note.epoch, own->first, sizeof(note.epoch));
	memcpy(note.counter, own->first + sizeof(note.epoch), sizeof(note.counter));
	ioe_put_be32(note.bulletin, status.bulletin);
	IOE_TRY(may_be_compact
			? ioe_service_sign_compact(node->service, node->keys->key, node->outgoing,
						   &len, payload)
			: ioe_service_sign_reading(
				  node->service, node->keys->key, node->outgoing + note_len, &len,
				  IOE_BYTES((const uint8_t *)&note, note_len), payload));
	memcpy(node->outgoing, &note, note_len);
	own->len = note_len + len;
	own->generation = (uint32_t)(status.epoch >> 32);
	if (node->outgoing[0] == IOE_TYPE_COMPACT_READING) {
		ioe_put_be64(own->first, status.epoch);
		memcpy(own->first + 8, ((struct ioe_compact_head *)node->outgoing)->counter, 4);
	} else if (!is_again) {
		memcpy(own->first, node->outgoing + note_len + IOE_HEADER_SIZE, sizeof(own->first));
	}
	return 0;
}

/* The first, or the last that was tried: either may have taken the reading already. */
static bool has_tried_this_gateway(const struct node *node)
{
	const struct failover *own = &node->failover;
	const uint32_t generation = (uint32_t)(node_status(node).epoch >> 32);

	return generation == ioe_get_be32(own->first) || generation == own->generation;
}

int ioe_failover_go_on(struct node *node, int result)
{
	struct failover *own = &node->failover;

	while (result < 0 && result != IOE_ERR_LENGTH && own->tries_left > 0 &&
	       ioe_service_choose_gateway(node->service, 0) == 0 && !has_tried_this_gateway(node) &&
	       sign(node, payload_in(node), true) == 0) {
		own->tries_left--;
		result = node_send(node, IOE_LANE_APPLICATION, IOE_TO_GATEWAY,
				   IOE_BYTES(node->outgoing, own->len));
	}
	own->tries_left = result == IOE_PENDING ? own->tries_left : 0;
	return result;
}

/* For the key in the whole reading that has just left. */
static void ask_whether_known(struct node *node, ioe_address gateway)
{
	uint8_t query[IOE_HEADER_SIZE + sizeof(struct ioe_question)];
	struct ioe_question *question = (void *)ioe_record_start(query, IOE_TYPE_QUERY, 1);

	question->topic = IOE_TOPIC_KNOWN_KEY;
	memcpy(question->subject, ioe_key_hint_after(node->outgoing + identity_at(node)),
	       sizeof(question->subject));
	if (!node->is_sending[IOE_LANE_UPKEEP]) {
		(void)node_send(node, IOE_LANE_UPKEEP, gateway, IOE_BYTES(query, sizeof(query)));
	}
}

int ioe_failover_send(struct node *node, ioe_address to, struct ioe_bytes payload)
{
	const bool has_choice = node->config->link->can_broadcast;
	struct failover *own = &node->failover;

	*own = (struct failover){.payload_len = payload.len};
	/* If no gateway is known there, the one in use may be behind it. */
	if (has_choice && to != IOE_TO_GATEWAY) {
		__attribute__((unused)) const int err =
			ioe_service_choose_gateway(node->service, to);
	}
	IOE_TRY(sign(node, payload, false));
	own->tries_left = has_choice && to == IOE_TO_GATEWAY ? OTHER_GATEWAYS : 0;

	const int result = ioe_failover_go_on(node, node_send(node, IOE_LANE_APPLICATION, to,
							      IOE_BYTES(node->outgoing, own->len)));

	if (result >= 0 && node->config->is_compact &&
	    node->outgoing[0] == IOE_TYPE_SIGNED_READING &&
	    !is_post_quantum(node->outgoing, own->len)) {
		ask_whether_known(node, to);
	}
	return result;
}
