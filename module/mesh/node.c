/* SPDX-License-Identifier: Apache-2.0 */

/* The model's thread, and its timers. */

#include <zephyr/logging/log.h>

#include "mesh/link.h"
#include "mesh/mix.h"
#include "mesh/serial.h"
#include "mesh/upkeep.h"

LOG_MODULE_DECLARE(ioe, CONFIG_IOE_LOG_LEVEL);

#define ANNOUNCE_RETRY_MS 10000

const struct ioe_mesh_config *ioe_mesh_config;
K_SEM_DEFINE(ioe_mesh_wake, 0, 1);

static atomic_t must_announce = ATOMIC_INIT(1);
static uint8_t plaintext[MESSAGE_MAX];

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
			ioe_receive_message(plaintext, origin, (struct ioe_bytes){message, len});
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
	    (config->issuer != 0 && !IS_ENABLED(CONFIG_IOE_BULLETIN)) ||
	    (config->bridge != NULL && !IS_ENABLED(CONFIG_IOE_MESH_BRIDGE))) {
		return IOE_ERR_UNSUPPORTED;
	}
	if (ioe_mesh_config != NULL) {
		return IOE_ERR_EXISTS;
	}
	if (IS_ENABLED(CONFIG_IOE_MESH_BRIDGE) && config->bridge != NULL) {
		IOE_TRY(ioe_serial_open(config->bridge));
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
