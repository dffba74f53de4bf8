/* SPDX-License-Identifier: Apache-2.0 */

/* Hands each whole message to the service, and what comes of it to the application. */

#include "mesh/link.h"
#include "mesh/mix.h"
#include "mesh/peers.h"
#include "mesh/upkeep.h"

/* Each of these fills in the event, and says whether this node has a use for the message. */

static bool take_with_service(struct ioe_mesh_event *event, struct ioe_reply *reply)
{
	const struct ioe_mesh_config *config = ioe_mesh_config;
	const bool is_gateway = config->announce_to != BT_MESH_ADDR_UNASSIGNED;
	struct ioe_request request = {.data = event->message};

	if (event->message.data[0] == TYPE_READING && is_gateway) {
		event->type = IOE_MESH_READING;
		event->identity = &reply->identity;
		request.op = IOE_OP_VERIFY_READING;
		request.key = config->authority;
	} else if (is_report(event->message) && is_gateway) {
		event->type = IOE_MESH_REPORT;
		request.op = IOE_OP_UNSIGNCRYPT_READING;
		request.key = config->receiver;
		request.peer = config->group;
	} else if (event->message.data[0] == TYPE_BULLETIN) {
		event->type = IOE_MESH_BULLETIN;
		request.op = IOE_OP_APPLY_BULLETIN;
		request.key = config->issuer;
	} else if (event->message.data[0] == TYPE_EPOCH && config->gateway_name.len > 0) {
		event->type = IOE_MESH_EPOCH;
		request.op = IOE_OP_ACCEPT_EPOCH;
		request.key = config->authority;
		request.name = config->gateway_name;
		request.value = event->source;
		ioe_upkeep_hear(event->source, event->message);
	} else if (event->message.data[0] == TYPE_PARCEL && IS_ENABLED(CONFIG_IOE_RENEWAL)) {
		event->type = IOE_MESH_RENEWAL;
		request.op = IOE_OP_ACCEPT_RENEWAL;
		request.key = config->key;
	} else if (event->message.data[0] == TYPE_QUERY && is_gateway) {
		ioe_upkeep_answer(reply->data, event->source, event->message);
		(void)ioe_mesh_announce();
	}
	if (request.key == 0) {
		return false;
	}
	event->result = ioe_call(&request, reply, K_FOREVER);
	event->payload = (struct ioe_bytes){reply->data, reply->len};
	if (event->type <= IOE_MESH_REPORT && event->result == 0 && reply->value != 0) {
		(void)ioe_mesh_announce();
	}
	return true;
}

static bool take_handshake(struct ioe_mesh_event *event, struct ioe_reply *reply)
{
	event->type = IOE_MESH_SESSION;
	event->identity = &reply->identity;
	event->result = ioe_peers_take_handshake(&reply->identity, event->source, event->message);
	return event->result != IOE_ERR_STATE;
}

static int take_to_forward(const struct ioe_mesh_event *event, struct ioe_bytes report)
{
	/* That session was for this one report. */
	(void)ioe_peers_close(event->source);
	if (!IS_ENABLED(CONFIG_IOE_MESH_FORWARDER) ||
	    ioe_mesh_config->forward_to == BT_MESH_ADDR_UNASSIGNED) {
		return IOE_ERR_UNSUPPORTED;
	}
	return is_report(report) ? ioe_mix_add(event->identity, report, k_uptime_get())
				 : IOE_ERR_TYPE;
}

static bool take_from_session(struct ioe_mesh_event *event, struct ioe_reply *reply)
{
	event->type = IOE_MESH_PRIVATE;
	event->identity = &reply->identity;
	event->result = ioe_peers_open(reply, event->source, event->message);
	if (event->result != 0) {
		return true;
	}
	if (reply->len == 0 || reply->data[0] > CONTENT_TO_FORWARD) {
		event->result = IOE_ERR_TYPE;
	} else if (reply->data[0] == CONTENT_PRIVATE) {
		event->payload = (struct ioe_bytes){reply->data + 1, reply->len - 1};
	} else {
		event->type = IOE_MESH_FORWARDING;
		event->result =
			take_to_forward(event, (struct ioe_bytes){reply->data + 1, reply->len - 1});
	}
	return true;
}

void ioe_receive_message(uint8_t plaintext[MESSAGE_MAX], struct ioe_fragment_origin origin,
			 struct ioe_bytes message)
{
	struct ioe_mesh_event event = {.source = origin.address, .message = message};
	struct ioe_reply reply = {.data = plaintext, .len = MESSAGE_MAX};
	const uint8_t type = message.data[0];
	const uint32_t start = k_uptime_get_32();
	bool is_for_us;

	if (IN_RANGE(type, TYPE_CLS_HANDSHAKE, TYPE_CLS_HANDSHAKE + 2) ||
	    IN_RANGE(type, TYPE_IDKA_HANDSHAKE, TYPE_IDKA_HANDSHAKE + 2)) {
		is_for_us = !origin.to_group && take_handshake(&event, &reply);
	} else if (type == TYPE_SESSION) {
		is_for_us = !origin.to_group && take_from_session(&event, &reply);
	} else {
		is_for_us = take_with_service(&event, &reply);
	}
	ioe_link_charge(origin, k_uptime_get_32() - start);

	if (event.result != 0) {
		event.identity = NULL;
		event.payload = (struct ioe_bytes){0};
	}
	if (is_for_us && ioe_mesh_config->handler != NULL) {
		ioe_mesh_config->handler(&event);
	}
	ioe_wipe(plaintext, MESSAGE_MAX);
}
