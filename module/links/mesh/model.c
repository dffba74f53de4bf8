/* SPDX-License-Identifier: Apache-2.0 */

/* A node on Mesh: its thread, and the application's calls, which wait for their ends. */

#include <zephyr/logging/log.h>

#include <ioe/bridge.h>

#include "links/mesh/transfers.h"

LOG_MODULE_DECLARE(ioe, CONFIG_IOE_LOG_LEVEL);

BUILD_ASSERT(MESSAGE_MAX <= CONFIG_IOE_SERVICE_DATA_SIZE,
	     "CONFIG_IOE_SERVICE_DATA_SIZE must be at least CONFIG_IOE_MESH_MESSAGE_SIZE");
BUILD_ASSERT(CONFIG_IOE_MESH_PEERS <= CONFIG_IOE_SERVICE_CHANNELS,
	     "CONFIG_IOE_SERVICE_CHANNELS must be at least CONFIG_IOE_MESH_PEERS");

#define OF_FORWARDER(option) COND_CODE_1(CONFIG_IOE_MESH_FORWARDER, (CONFIG_IOE_MESH_##option), (0))

IOE_NODE_DEFINE_SIZED(node, MESSAGE_MAX, CONFIG_IOE_MESH_PEERS, OF_FORWARDER(MIX_SIZE));

/* NULL until the start. */
static const struct ioe_mesh_config *settings;
static K_MUTEX_DEFINE(node_lock);
/* The calls that wait run one at a time. */
static K_MUTEX_DEFINE(caller_lock);
static K_SEM_DEFINE(concluded, 0, 1);
static int conclusion;

static int send_letter(void *unused, const struct ioe_letter *letter)
{
	const uint16_t to = letter->to == IOE_TO_ALL ? settings->announce_to : (uint16_t)letter->to;

	IOE_TRY(ioe_transfer_start(letter->lane, to, letter->message));
	return IOE_PENDING;
}

static uint32_t charge(void *unused, ioe_address sender, uint32_t ms)
{
	return ioe_transfers_charge((struct ioe_fragment_origin){(uint16_t)sender, false}, ms);
}

static struct ioe_link link = {
	.send = send_letter, .can_broadcast = true, .is_listening = true, .charge = charge};

static void on_event(const struct ioe_event *event, void *unused)
{
	if (event->type == IOE_EVENT_SENT || event->type == IOE_EVENT_CONNECTED) {
		conclusion = event->result;
		k_sem_give(&concluded);
	} else if (event->type == IOE_EVENT_WARNING) {
		LOG_WRN("%s: %s", (const char *)event->payload.data, ioe_strerror(event->result));
	} else if (settings->handler != NULL) {
		/* The handler may wait for a thread that is about to send. */
		(void)k_mutex_unlock(&node_lock);
		settings->handler(&(struct ioe_mesh_event){
			(enum ioe_mesh_event_type)event->type, event->result,
			(uint16_t)event->source, event->identity, event->payload, event->message});
		(void)k_mutex_lock(&node_lock, K_FOREVER);
	}
}

/* And tells it which of its letters have ended. */
static void lock_node(void)
{
	int result;

	(void)k_mutex_lock(&node_lock, K_FOREVER);
	link.address = ioe_mesh_own_address();
	/* A bridge has no node, and reports the ends itself. */
	for (unsigned int lane = 0; lane < LANES && settings != NULL && settings->bridge == NULL;
	     lane++) {
		if (ioe_transfer_has_ended(lane, &result)) {
			ioe_node_sent(&node, lane, result);
		}
	}
}

static void serve(void *unused1, void *unused2, void *unused3)
{
	static uint8_t message[MESSAGE_MAX];
	struct ioe_fragment_origin origin;
	size_t len;

	if (IS_ENABLED(CONFIG_IOE_MESH_BRIDGE) && settings->bridge != NULL) {
		ioe_bridge_role_serve(settings->bridge, message);
	}
	while (true) {
		lock_node();

		uint32_t wait_ms = ioe_node_poll(&node);

		if (ioe_transfer_receive(&origin, message, &len) == 0) {
			const uint32_t start = k_uptime_get_32();
			const int result = ioe_node_receive(
				&node, (struct ioe_origin){origin.address, origin.to_group},
				IOE_BYTES(message, len));

			if (result == IOE_ERR_BUSY) {
				ioe_transfers_slow(origin.address);
			}
			(void)ioe_transfers_charge(origin, k_uptime_get_32() - start);
			wait_ms = 0;
		}
		(void)k_mutex_unlock(&node_lock);
		(void)k_sem_take(&ioe_mesh_wake,
				 wait_ms == UINT32_MAX ? K_FOREVER : K_MSEC(wait_ms));
	}
}

K_THREAD_DEFINE(ioe_mesh, CONFIG_IOE_MESH_STACK_SIZE, serve, NULL, NULL, NULL,
		CONFIG_IOE_MESH_PRIORITY, 0, SYS_FOREVER_MS);

static ioe_address address_of(uint16_t address)
{
	return address == IOE_MESH_GATEWAY ? IOE_TO_GATEWAY : address;
}

static int start_node(const struct ioe_mesh_config *config)
{
	static const struct ioe_node_pace pace = {
		.announce = CONFIG_IOE_MESH_ANNOUNCE_SECONDS * MSEC_PER_SEC,
		.catch_up = CONFIG_IOE_MESH_CATCH_UP_SECONDS * MSEC_PER_SEC,
		.renewal = CONFIG_IOE_MESH_RENEWAL_SECONDS * MSEC_PER_SEC,
		/* Time for each message to use all its retries, and a hello to follow a reading. */
		.handshake = 3 * (CONFIG_IOE_MESH_RETRIES + 1) * CONFIG_IOE_MESH_RETRY_MS +
			     IS_ENABLED(CONFIG_IOE_PQID) * CONFIG_IOE_MESH_PATIENCE_MS,
		.patience = CONFIG_IOE_MESH_PATIENCE_MS,
		.pool = OF_FORWARDER(MIX_DELAY_MS),
	};
	static struct ioe_node_keys keys;
	static struct ioe_node_config node_config = {.service = &ioe_system_service,
						     .link = &link,
						     .keys = &keys,
						     .pace = &pace,
						     .handler = on_event};

	keys = (struct ioe_node_keys){config->key,         config->authority,
				      config->issuer,      config->member,
				      config->destination, config->receiver,
				      config->group,       config->idka_node,
				      config->idka_server, 0};
	node_config.gateway_name = config->gateway_name;
	node_config.command_rights = config->command_rights;
	node_config.is_gateway = config->announce_to != BT_MESH_ADDR_UNASSIGNED;
	node_config.forward_to = address_of(config->forward_to);
	return ioe_node_start(&node, &node_config);
}

/* A bridge has no node, so it takes that one's memory, past the state which says so. */
static int open_bridge(const struct device *uart)
{
	enum {
		STATE_WORDS = IOE_NODE_WORDS(0, 0, 0)
	};

	BUILD_ASSERT(sizeof(node_memory) - STATE_WORDS * sizeof(node_memory[0]) >=
		     IOE_BRIDGE_BUFFER_SIZE(MESSAGE_MAX));
	return ioe_bridge_role_open(uart, (uint8_t *)&node_memory[STATE_WORDS]);
}

int ioe_mesh_start(const struct ioe_mesh_config *config)
{
	IOE_TRY(config == NULL ? IOE_ERR_ARGUMENT : settings != NULL ? IOE_ERR_EXISTS : 0);
	if ((config->issuer != 0 && !IS_ENABLED(CONFIG_IOE_BULLETIN)) ||
	    (config->bridge != NULL && !IS_ENABLED(CONFIG_IOE_MESH_BRIDGE))) {
		return IOE_ERR_UNSUPPORTED;
	}
	IOE_TRY(IS_ENABLED(CONFIG_IOE_MESH_BRIDGE) && config->bridge != NULL
			? open_bridge(config->bridge)
			: start_node(config));
	settings = config;
	ioe_transfers_open();
	k_thread_start(ioe_mesh);
	return 0;
}

static int unlock_node(int result)
{
	(void)k_mutex_unlock(&node_lock);
	k_sem_give(&ioe_mesh_wake);
	return result;
}

static void enter(void)
{
	(void)k_mutex_lock(&caller_lock, K_FOREVER);
	lock_node();
	while (!ioe_transfers_await_room(K_NO_WAIT)) {
		(void)unlock_node(0);
		(void)ioe_transfers_await_room(K_FOREVER);
		lock_node();
	}
	k_sem_reset(&concluded);
}

/* A single message ends, or fails over, without the model's thread, which may be in the handler. */
static int leave(int result, bool has_handshake)
{
	while (unlock_node(result) == IOE_PENDING &&
	       k_sem_take(&concluded, has_handshake ? K_FOREVER : K_NO_WAIT) != 0) {
		(void)ioe_transfer_wait(IOE_LANE_APPLICATION);
		lock_node();
	}
	result = result == IOE_PENDING ? conclusion : result;
	(void)k_mutex_unlock(&caller_lock);
	return result;
}

int ioe_mesh_send_reading(uint16_t gateway, const uint8_t *payload, size_t payload_len)
{
	enter();
	return leave(
		ioe_node_send_reading(&node, address_of(gateway), IOE_BYTES(payload, payload_len)),
		false);
}

int ioe_mesh_send_report(uint16_t forwarder, const uint8_t *forwarder_name,
			 size_t forwarder_name_len, const uint8_t *payload, size_t payload_len)
{
	IOE_TRY(BT_MESH_ADDR_IS_UNICAST(forwarder) || forwarder == IOE_MESH_GATEWAY
			? 0
			: IOE_ERR_ARGUMENT);
	enter();
	return leave(ioe_node_send_report(&node, address_of(forwarder),
					  IOE_BYTES(forwarder_name, forwarder_name_len),
					  IOE_BYTES(payload, payload_len)),
		     true);
}

int ioe_mesh_send_bulletin(uint16_t address, const uint8_t *bulletin, size_t bulletin_len)
{
	enter();
	return leave(ioe_node_send_bulletin(&node, address_of(address),
					    IOE_BYTES(bulletin, bulletin_len)),
		     false);
}

int ioe_mesh_connect(uint16_t address, const uint8_t *name, size_t name_len)
{
	IOE_TRY(BT_MESH_ADDR_IS_UNICAST(address) || address == IOE_MESH_GATEWAY ? 0
										: IOE_ERR_ARGUMENT);
	enter();
	return leave(ioe_node_connect(&node, address_of(address), IOE_BYTES(name, name_len)), true);
}

int ioe_mesh_send_private(uint16_t address, const uint8_t *payload, size_t payload_len)
{
	enter();
	return leave(
		ioe_node_send_private(&node, address_of(address), IOE_BYTES(payload, payload_len)),
		false);
}

int ioe_mesh_disconnect(uint16_t address)
{
	lock_node();
	return unlock_node(ioe_node_disconnect(&node, address_of(address)));
}

int ioe_mesh_announce(void)
{
	lock_node();
	return unlock_node(ioe_node_announce(&node));
}

int ioe_mesh_catch_up(void)
{
	lock_node();
	return unlock_node(ioe_node_catch_up(&node));
}
