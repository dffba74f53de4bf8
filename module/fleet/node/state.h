/* SPDX-License-Identifier: Apache-2.0 */

/* A node's state, and what all its parts do with it: tell the time, send, and raise events. */

#ifndef IOE_FLEET_NODE_STATE_H_
#define IOE_FLEET_NODE_STATE_H_

#include <string.h>

#include <ioe/node.h>

#include "arch/bytes.h"
#include "fleet/macros.h"
#include "fleet/query.h"
#include "wire/record.h"
#include "wire/try.h"

#define NEVER INT64_MAX

/* Only one round in so many broadcasts the post-quantum announcement, which can take minutes. */
#define POST_QUANTUM_ROUNDS 6

#define ASKERS_MAX  8
#define DEBTORS_MAX 10

/* The first byte of a session's plaintext. */
enum content {
	CONTENT_PRIVATE = 0,
	CONTENT_TO_FORWARD = 1,
};

enum login_form {
	NO_LOGIN,
	WHOLE_LOGIN,
	SHORT_LOGIN,
};

struct peer {
	enum peer_state {
		PEER_FREE,
		PEER_CONNECTING,
		PEER_ANSWERING,
		PEER_OPEN,
	} state;
	/* What waits for this handshake to end. */
	enum waiter {
		WAITER_NONE,
		WAITER_APPLICATION,
		WAITER_REPORT,
		WAITER_LASTING,
	} waiter;
	ioe_address address;
	uint32_t channel;
	ioe_handle key;
	/* Whether the link still has the handshake's latest message. */
	bool is_sending;
	/* That message has not left, since this node's own proof must go with it. */
	bool awaits_proof;
	/* An enum login_form, and what tells its hello from others. */
	uint8_t login;
	uint8_t hello[4];
	/* At a client: the Unix time at which uptime was 0, as its hello had it. */
	uint32_t clock_start;
	/* What the waiter is told if time runs out. */
	int refusal;
	/* When the handshake began, or the session was last used. */
	int64_t since;
	struct ioe_identity identity;
};

struct pooled_report {
	/* 0 if it is free. */
	size_t len;
	bool is_due;
	/* Those that are due leave in the order of these. */
	uint32_t lot;
	struct ioe_identity sender;
};

/* In the order in which they leave: a device may need the bulletin to verify the rest. */
enum want {
	WANT_BULLETIN = 1 << 0,
	WANT_POST_QUANTUM_BULLETIN = 1 << 1,
	WANT_ANNEX = 1 << 2,
	WANT_ANNOUNCEMENT = 1 << 3,
	/* For the nodes of format version 1. */
	WANT_UNADDRESSED = 1 << 4,
	WANT_POST_QUANTUM_ANNOUNCEMENT = 1 << 5,
};

struct asker {
	ioe_address address;
	uint8_t wants;
	/* For an annex. */
	struct ioe_question question;
};

/* A stranger, and when the work that it has caused will have been waited out. */
struct debtor {
	int64_t paid_at;
	ioe_address address;
	uint16_t work;
};

struct node {
	/* NULL until the start. */
	const struct ioe_node_config *config;
	const struct ioe_service *service;
	const struct ioe_node_keys *keys;
	const struct ioe_node_pace *pace;
	/* Only at a gateway on a computer. */
	struct ioe_ledger *ledger;

	size_t message_max;
	/* For what arrives and what the node sends by itself; and for the application's calls. */
	uint8_t *scratch;
	uint8_t *outgoing;
	/* Not 0 while a report waits there for its session. */
	size_t report_len;
	/* For the lanes before the peers'. */
	bool is_sending[IOE_LANE_FIRST_PEER];
	bool is_forwarding;
	/* Anyone can forge a notice, so only one counts for each reading. */
	bool has_taken_notice;

	/* While a reading in the outgoing buffer may yet go to another gateway. */
	struct failover {
		uint8_t tries_left;
		/* Of the gateway for which it was last signed. */
		uint32_t generation;
		size_t len, payload_len;
		/* The epoch and the counter that it first had. */
		uint8_t first[12];
	} failover;

	/* Within the start of an IOE_TYPE_MESSAGE_WITH_PROOF. */
	struct own_proof {
		uint8_t *envelope;
		uint32_t tree;
		int64_t may_ask_at;
	} proof;

	struct debtor debtors[DEBTORS_MAX];

	/* No peer lies past those that were ever used. */
	struct peer *peers;
	size_t peer_count;
	size_t peers_used;
	int64_t sweep_due;

	struct pooled_report *pool;
	uint8_t *pool_bytes;
	size_t pool_size;
	int64_t pool_due;

	struct catch_up {
		/* A query is sent unless the node's bulletin has then reached this, which may be 0.
		 */
		int64_t query_due;
		ioe_address address;
		uint32_t bulletin;
		/* When the gateway will have been silent for too long. */
		int64_t asking_due;
		uint32_t wait_ms;
		/* Before it asks again for the same bulletin. */
		uint32_t retry_ms;
		int64_t annex_due;
		/* Negative until it is first drawn. */
		int64_t renewal_due;
		/* When to ask the sender of a bulletin for the announcement that did not follow. */
		int64_t sequel_due;
		ioe_address bulletin_source;
		/* An announcement, since its start. */
		bool has_heard;
	} catch_up;

	struct news {
		int64_t due;
		/* The latest that were sent. */
		uint64_t epoch;
		uint32_t bulletin;
		/* The first that was announced with that bulletin. */
		uint64_t first_epoch;
		uint8_t rounds;
		/* In a mixed fleet, the long form goes to all only once a node has asked for it. */
		bool has_post_quantum_nodes;
		struct asker everyone;
		struct asker askers[ASKERS_MAX];
		size_t asker_count;
		/* Without the bulletin, and with it. */
		int64_t may_broadcast_at[2];
	} news;
};

/* NULL unless it has been started. */
static inline struct node *node_of(const struct ioe_node *handle)
{
	struct node *node = handle != NULL ? (struct node *)handle->memory : NULL;

	return node != NULL && node->config != NULL ? node : NULL;
}

static inline uint32_t node_announce_ms(const struct node *node)
{
	const uint32_t ms =
		node->pace->announce != 0 ? node->pace->announce : node->config->link->announce;

	return ms != 0 ? ms : IOE_ANNOUNCE_MS;
}

static inline int64_t node_now(const struct node *node)
{
	return node->service->uptime(node->service->context);
}

/* With the epoch and the address of the gateway of that generation, or for 0 of the one in use. */
static inline struct ioe_status node_status_at(const struct node *node, uint32_t generation)
{
	const struct ioe_request request = {
		.op = IOE_OP_STATUS, .key = node->keys->key, .value = generation};
	struct ioe_status status = {0};
	struct ioe_reply reply = {.data = (uint8_t *)&status, .len = sizeof(status)};

	(void)node->service->call(node->service->context, &request, &reply);
	return status;
}

static inline struct ioe_status node_status(const struct node *node)
{
	return node_status_at(node, 0);
}

static inline size_t node_message_max(const struct node *node)
{
	const size_t of_link = node->config->link->message_max;

	return of_link != 0 ? IOE_MIN(of_link, node->message_max) : node->message_max;
}

static inline int node_random(const struct node *node, uint32_t *number)
{
	return ioe_service_random(node->service, node->keys->key, (uint8_t *)number,
				  sizeof(*number));
}

/* Turns IOE_TO_GATEWAY into its address. IOE_ERR_STATE if none is known. */
static inline int node_resolve(const struct node *node, ioe_address *address)
{
	const struct ioe_link *link = node->config->link;

	if (*address == IOE_TO_GATEWAY) {
		*address = link->can_broadcast ? node_status(node).gateway_address : link->gateway;
		return *address == 0 && link->can_broadcast ? IOE_ERR_STATE : 0;
	}
	return *address == IOE_TO_ALL && !link->can_broadcast ? IOE_ERR_UNSUPPORTED : 0;
}

/* 0, IOE_PENDING or an error. */
static inline int node_send(struct node *node, uint32_t lane, ioe_address to,
			    struct ioe_bytes message)
{
	const struct ioe_link *link = node->config->link;

	IOE_TRY(node_resolve(node, &to));
	if (link->message_max != 0 && message.len > link->message_max) {
		return IOE_ERR_LENGTH;
	}

	const int result = link->send(link->context, &(struct ioe_letter){to, lane, message});

	*(lane < IOE_LANE_FIRST_PEER ? &node->is_sending[lane]
				     : &node->peers[lane - IOE_LANE_FIRST_PEER].is_sending) =
		result == IOE_PENDING;
	return result;
}

static inline uint32_t lane_of(const struct node *node, const struct peer *peer)
{
	return IOE_LANE_FIRST_PEER + (uint32_t)(peer - node->peers);
}

/* The start of its first ciphertext, after the header and the cipher. */
static inline const uint8_t *hello_mark(const uint8_t *hello)
{
	return hello + IOE_HEADER_SIZE + 1;
}

static inline struct ioe_notice notice_of(enum ioe_notice_kind kind, const uint8_t *subject)
{
	struct ioe_notice notice = {{IOE_TYPE_NOTICE, IOE_FORMAT_VERSION, 1}, (uint8_t)kind, {0}};

	memcpy(notice.subject, subject, sizeof(notice.subject));
	return notice;
}

/* Unless the lane is in use. Whatever called for it will come again. */
static inline void node_notify(struct node *node, ioe_address to, enum ioe_notice_kind kind,
			       const uint8_t *subject)
{
	const struct ioe_notice notice = notice_of(kind, subject);

	if (!node->is_sending[IOE_LANE_UPKEEP]) {
		(void)node_send(node, IOE_LANE_UPKEEP, to,
				IOE_BYTES((const uint8_t *)&notice, sizeof(notice)));
	}
}

/* The handler may call the node, so raise one only where the state is whole. */
static inline void node_tell(const struct node *node, const struct ioe_event *event)
{
	if (node->config->handler != NULL) {
		node->config->handler(event, node->config->context);
	}
}

/* Unless the result is a success. */
static inline void node_warn(const struct node *node, int result, struct ioe_bytes what)
{
	if (result < 0) {
		node_tell(node, &(struct ioe_event){.type = IOE_EVENT_WARNING,
						    .result = result,
						    .payload = what});
	}
}

/* The key with which it connects. */
static inline ioe_handle node_session_key(const struct node *node)
{
	return node->keys->idka_node != 0 ? node->keys->idka_node : node->keys->key;
}

static inline bool is_report(struct ioe_bytes message)
{
	return message.len > 0 && (message.data[0] == IOE_TYPE_ANONYMOUS_READING ||
				   message.data[0] == IOE_TYPE_ANONYMOUS_READING_TO_SEVERAL);
}

/* In any generation. */
static inline bool is_same_device(const struct ioe_identity *a, const struct ioe_identity *b)
{
	return a->name_len == b->name_len && memcmp(a->name, b->name, a->name_len) == 0;
}

#endif /* IOE_FLEET_NODE_STATE_H_ */
