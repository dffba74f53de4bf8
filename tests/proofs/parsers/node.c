/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Any message at a node, in any role, with a service that may give any answer. So the node must
 * not take a refusal for a sign that the service has read the message.
 */

#include "proof.h"

#include <ioe/transport.h>

#include "fleet/node/parts.h"

static int any_answer(void *context, const struct ioe_request *request, struct ioe_reply *reply)
{
	const struct ioe_bytes data = request->data;
	const int result = any_result();

	(void)context;
	READABLE(data.data, data.len);
	READABLE(request->ad.data, request->ad.len);
	if (result == 0 && request->op == IOE_OP_ACCEPT_EPOCH) {
		ASSUME(data.len >= ANNOUNCEMENT_AT_LEAST);
	}
	if (result == 0 && request->op == IOE_OP_APPLY_ANNEX && data.data[0] == IOE_TYPE_PROOF) {
		ASSUME(data.len >= PROOF_AT_LEAST && data.len <= IOE_PROOF_MAX_SIZE);
	}
	scramble(reply->data, reply->len);
	reply->len = any_up_to(reply->len);
	reply->value = nondet_u32();
	return result;
}

static int64_t any_uptime(void *context)
{
	(void)context;
	return (int64_t)(nondet_u64() >> 2);
}

static int any_letter(void *context, const struct ioe_letter *letter)
{
	(void)context;
	READABLE(letter->message.data, letter->message.len);
	return nondet_int();
}

static void any_event(const struct ioe_event *event, void *context)
{
	(void)context;
	READABLE(event->message.data, event->message.len);
	READABLE(event->payload.data, event->payload.len);
}

/* These parts are given a message whole, or nothing of it. */

int ioe_strangers_admit(const struct node *node, ioe_address address, enum work work)
{
	(void)node;
	(void)address;
	(void)work;
	return any_result();
}

void ioe_strangers_charge(struct node *node, ioe_address address, enum work work)
{
	(void)ioe_strangers_admit(node, address, work);
}

void ioe_strangers_forgive(struct node *node, ioe_address address)
{
	ioe_strangers_charge(node, address, WORK_GREETING);
}

void ioe_news_offer(struct node *node, struct asker asker, enum ioe_form form)
{
	(void)form;
	ioe_strangers_forgive(node, asker.address);
}

void ioe_news_offer_since(struct node *node, ioe_address address, enum ioe_form form,
			  uint64_t epoch, int result)
{
	(void)epoch;
	(void)result;
	ioe_news_offer(node, (struct asker){.address = address}, form);
}

int ioe_pool_add(struct node *node, const struct ioe_identity *sender, struct ioe_bytes report)
{
	(void)sender;
	REQUIRE(report.len <= node->message_max);
	READABLE(report.data, report.len);
	return any_result();
}

int ioe_logins_take_unknown(struct node *node, ioe_address source, const uint8_t *mark)
{
	READABLE(mark, sizeof(node->peers->hello));
	return ioe_sessions_close(node, source, PEER_CONNECTING);
}

int ioe_sessions_close(struct node *node, ioe_address address, enum peer_state state)
{
	(void)state;
	return ioe_strangers_admit(node, address, WORK_CHECK);
}

void ioe_sessions_resume(struct node *node)
{
	(void)node;
}

int ioe_sessions_shake(struct node *node, struct ioe_identity *identity, ioe_address source,
		       struct ioe_bytes message)
{
	(void)source;
	REQUIRE(message.len > 0);
	return ioe_pool_add(node, identity, message) == 0 ? IOE_PENDING : any_result();
}

int ioe_sessions_open(struct node *node, struct ioe_identity *sender, size_t *len,
		      ioe_address source, struct ioe_bytes message)
{
	(void)source;
	scramble(node->scratch, *len);
	*len = any_up_to(*len);
	return ioe_pool_add(node, sender, message);
}

void prove_node(void)
{
	static const struct ioe_service service = {any_answer, any_uptime, NULL};
	const struct ioe_origin origin = {nondet_u32(), any_bool()};
	const struct ioe_field message = any_input(), name = any_input();
	struct ioe_node_config config;
	struct ioe_node_keys keys;
	struct ioe_node_pace pace;
	struct ioe_link link;
	struct node node;

	SCRAMBLE(config);
	SCRAMBLE(keys);
	SCRAMBLE(pace);
	SCRAMBLE(link);
	SCRAMBLE(node);
	link.send = any_letter;
	config.link = &link;
	config.handler = any_event;
	config.gateway_name = IOE_BYTES(name.data, name.len);
	node.config = &config;
	node.service = &service;
	node.keys = &keys;
	node.pace = &pace;
	node.message_max = any_up_to(LONGEST);
	node.scratch = any_bytes(node.message_max);
	node.proof.envelope = any_bytes(IOE_NODE_PROOF_WORDS_ * sizeof(uint64_t));

	struct ioe_node handle = {.memory = (void *)&node};

	if (ioe_node_receive(&handle, origin, IOE_BYTES(message.data, message.len)) == 0) {
		REACH(message.data[0] == IOE_TYPE_MESSAGE_WITH_PROOF);
		REACH(message.data[0] == IOE_TYPE_PROOF);
		REACH(message.data[0] == IOE_TYPE_QUERY);
	}
}
