/* SPDX-License-Identifier: Apache-2.0 */

/* The model's thread: it hands each whole message to the service, and keeps the timers. */

#include <zephyr/logging/log.h>

#include "mesh/link.h"
#include "mesh/mix.h"
#include "mesh/peers.h"
#include "mesh/serial.h"
#include "mesh/upkeep.h"

LOG_MODULE_DECLARE(ioe, CONFIG_IOE_LOG_LEVEL);

#define ANNOUNCE_RETRY_MS 10000

const struct ioe_mesh_config *ioe_mesh_config;
K_SEM_DEFINE(ioe_mesh_wake, 0, 1);

static atomic_t must_announce = ATOMIC_INIT(1);
static uint8_t plaintext[MESSAGE_MAX];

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
		ioe_upkeep_answer(plaintext, event->source, event->message);
		atomic_set(&must_announce, 1);
	}
	if (request.key == 0) {
		return false;
	}
	event->result = ioe_call(&request, reply, K_FOREVER);
	event->payload = (struct ioe_bytes){reply->data, reply->len};
	if (event->type <= IOE_MESH_REPORT && event->result == 0 && reply->value != 0) {
		atomic_set(&must_announce, 1);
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
	if (reply->len == 0 || plaintext[0] > CONTENT_TO_FORWARD) {
		event->result = IOE_ERR_TYPE;
	} else if (plaintext[0] == CONTENT_PRIVATE) {
		event->payload = (struct ioe_bytes){plaintext + 1, reply->len - 1};
	} else {
		event->type = IOE_MESH_FORWARDING;
		event->result =
			take_to_forward(event, (struct ioe_bytes){plaintext + 1, reply->len - 1});
	}
	return true;
}

static void handle(struct ioe_fragment_origin origin, struct ioe_bytes message)
{
	struct ioe_mesh_event event = {.source = origin.address, .message = message};
	struct ioe_reply reply = {.data = plaintext, .len = sizeof(plaintext)};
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
	ioe_wipe(plaintext, sizeof(plaintext));
}

/* Returns when to look again. */
static int64_t announce_if_due(void)
{
	static int64_t due;
	struct ioe_reply reply = {.data = plaintext, .len = sizeof(plaintext)};

	if (ioe_mesh_config->announce_to == BT_MESH_ADDR_UNASSIGNED ||
	    ioe_link_is_sending(LINK_UPKEEP)) {
		return INT64_MAX;
	}
	if (!atomic_clear(&must_announce) && k_uptime_get() < due) {
		return due;
	}

	int err = ioe_call(
		&(struct ioe_request){.op = IOE_OP_ANNOUNCE_EPOCH, .key = ioe_mesh_config->key},
		&reply, K_FOREVER);

	if (err == 0) {
		err = ioe_link_send(LINK_UPKEEP, ioe_mesh_config->announce_to,
				    (struct ioe_bytes){reply.data, reply.len});
	}
	if (err != 0) {
		LOG_WRN("No epoch announced yet: %s", ioe_strerror(err));
	}
	due = k_uptime_get() + (err != 0
					? ANNOUNCE_RETRY_MS
					: (int64_t)CONFIG_IOE_MESH_ANNOUNCE_SECONDS * MSEC_PER_SEC);
	return due;
}

static int64_t forward_if_due(void)
{
	static bool was_sending;

	if (!IS_ENABLED(CONFIG_IOE_MESH_FORWARDER) || ioe_link_is_sending(LINK_FORWARDING)) {
		return INT64_MAX;
	}
	if (was_sending && ioe_link_wait(LINK_FORWARDING) != 0) {
		LOG_WRN("The gateway did not confirm a forwarded report");
	}

	const struct ioe_bytes report = ioe_mix_take(k_uptime_get());

	was_sending = report.len > 0 &&
		      ioe_link_send(LINK_FORWARDING,
				    ioe_upkeep_resolve(ioe_mesh_config->forward_to), report) == 0;
	if (report.len > 0 && !was_sending) {
		LOG_WRN("A report could not be forwarded");
		return 0;
	}
	return ioe_mix_deadline();
}

static void serve(void *unused1, void *unused2, void *unused3)
{
	static uint8_t message[MESSAGE_MAX];
	struct ioe_fragment_origin origin;
	size_t len;

	ARG_UNUSED(unused1);
	ARG_UNUSED(unused2);
	ARG_UNUSED(unused3);
	if (IS_ENABLED(CONFIG_IOE_MESH_BRIDGE) && ioe_mesh_config->bridge != NULL) {
		ioe_serial_serve(ioe_mesh_config->bridge, message);
	}
	while (true) {
		const int64_t announcement = announce_if_due();
		const int64_t forwarding = forward_if_due();
		const int64_t upkeep = ioe_upkeep_run(plaintext);
		const int64_t due = MIN(MIN(announcement, forwarding), upkeep);

		if (ioe_link_receive(&origin, message, &len) == 0) {
			handle(origin, (struct ioe_bytes){message, len});
		} else {
			const int64_t left = due - k_uptime_get();

			(void)k_sem_take(&ioe_mesh_wake,
					 due == INT64_MAX ? K_FOREVER : K_MSEC(left));
		}
	}
}

K_THREAD_DEFINE(ioe_mesh, CONFIG_IOE_MESH_STACK_SIZE, serve, NULL, NULL, NULL,
		CONFIG_IOE_MESH_PRIORITY, 0, SYS_FOREVER_MS);

int ioe_mesh_start(const struct ioe_mesh_config *config)
{
	if (config == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	if ((config->forward_to != 0 && !IS_ENABLED(CONFIG_IOE_MESH_FORWARDER)) ||
	    (config->announce_to != 0 && !IS_ENABLED(CONFIG_IOE_SERVICE_GATEWAY)) ||
	    (config->bridge != NULL && !IS_ENABLED(CONFIG_IOE_MESH_BRIDGE))) {
		return IOE_ERR_UNSUPPORTED;
	}
	if (ioe_mesh_config != NULL) {
		return IOE_ERR_EXISTS;
	}
	if (IS_ENABLED(CONFIG_IOE_MESH_BRIDGE) && config->bridge != NULL) {
		TRY(ioe_serial_open(config->bridge));
	}
	ioe_mesh_config = config;
	k_thread_start(ioe_mesh);
	return 0;
}

int ioe_mesh_announce(void)
{
	if (ioe_mesh_config == NULL || ioe_mesh_config->announce_to == BT_MESH_ADDR_UNASSIGNED) {
		return IOE_ERR_STATE;
	}
	atomic_set(&must_announce, 1);
	k_sem_give(&ioe_mesh_wake);
	return 0;
}
