/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A Bluetooth Mesh vendor model that carries readings, anonymous reports, bulletins and private
 * messages, with the keys of the service. docs/mesh.md shows how it joins an application.
 *
 * The sending calls block until the other node has the whole message, which says nothing of whether
 * it accepted it. Make them from your own preemptible thread, never from the handler. After
 * IOE_ERR_TIMEOUT the message may or may not have arrived.
 *
 * The model runs a node (node.h) on a thread of its own, and all its memory is static. The
 * Bluetooth threads only copy fragments. The receiver says which fragments it lacks, so a transfer
 * resumes after a loss or a restart.
 */

#ifndef IOE_MESH_H_
#define IOE_MESH_H_

#include <zephyr/bluetooth/mesh.h>
#include <zephyr/device.h>

#include <ioe/node.h>
#include <ioe/service.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Put this among one element's vendor models, and bind an application key to it. */
#define IOE_MESH_MODEL                                                                             \
	BT_MESH_MODEL_VND_CB(CONFIG_IOE_MESH_COMPANY_ID, CONFIG_IOE_MESH_MODEL_ID,                 \
			     ioe_mesh_opcodes, NULL, NULL, &ioe_mesh_callbacks)

/**
 * As an address, this stands for that of the gateway's latest announcement, which is kept across
 * restarts. Mesh reserves the value.
 */
#define IOE_MESH_GATEWAY 0xff00

/** For IOE_MESH_MODEL alone. */
extern const struct bt_mesh_model_op ioe_mesh_opcodes[];
/** For IOE_MESH_MODEL alone. */
extern const struct bt_mesh_model_cb ioe_mesh_callbacks;

/** What has happened. Each means the same as the ioe_event_type of its name. */
enum ioe_mesh_event_type {
	IOE_MESH_READING = IOE_EVENT_READING,
	IOE_MESH_REPORT = IOE_EVENT_REPORT,
	IOE_MESH_BULLETIN = IOE_EVENT_BULLETIN,
	IOE_MESH_EPOCH = IOE_EVENT_EPOCH,
	IOE_MESH_SESSION = IOE_EVENT_SESSION,
	IOE_MESH_PRIVATE = IOE_EVENT_PRIVATE,
	IOE_MESH_FORWARDING = IOE_EVENT_FORWARDING,
	IOE_MESH_RENEWAL = IOE_EVENT_RENEWAL,
	IOE_MESH_COMMAND = IOE_EVENT_COMMAND,
};

/** What the model tells its handler. The pointers hold only until the handler returns. */
struct ioe_mesh_event {
	/** What has happened. */
	enum ioe_mesh_event_type type;
	/** If it is not 0, the message was refused, and has no identity or payload. */
	int result;
	/**
	 * The address that the message came from. Any holder of the application key can claim any
	 * address, so trust only the identity.
	 */
	uint16_t source;
	/** Who sent the message, in the events that say so. */
	const struct ioe_identity *identity;
	/** What the message says, in the events that have one. */
	struct ioe_bytes payload;
	/** The message as it arrived. The manager needs that of a report in order to trace it. */
	struct ioe_bytes message;
};

/** A node's roles follow from which members are not 0. It ignores what it has no key for. */
struct ioe_mesh_config {
	/** The device's own key. */
	ioe_handle key;
	/** The authority that verifies peers and gateways. */
	ioe_handle authority;
	/** The key that verifies bulletins. It needs CONFIG_IOE_BULLETIN. */
	ioe_handle issuer;
	/** The key that sends reports. It needs CONFIG_IOE_GSC. */
	ioe_handle member;
	/** The receiver that they are encrypted to. */
	ioe_handle destination;
	/** At a gateway, the key that opens reports. */
	ioe_handle receiver;
	/** At a gateway, the group that verifies them. */
	ioe_handle group;
	/** With this key, ioe_mesh_connect() uses idka in place of cls. */
	ioe_handle idka_node;
	/** The key that answers such a handshake. */
	ioe_handle idka_server;
	/**
	 * A sensor or forwarder takes epochs and the time from the gateway of this name, and from
	 * the fleet's further ones. It asks them for a bulletin that it has missed, and for new
	 * keys.
	 */
	struct ioe_bytes gateway_name;
	/**
	 * Makes the node a gateway, which announces its epoch to this address and takes readings.
	 * It needs CONFIG_IOE_SERVICE_GATEWAY.
	 */
	uint16_t announce_to;
	/**
	 * Makes the node a forwarder, which sends reports on to this address. It needs
	 * CONFIG_IOE_MESH_FORWARDER.
	 */
	uint16_t forward_to;
	/**
	 * Makes the node a bridge, which passes every message between the mesh and this UART, and
	 * has no other role. It needs CONFIG_IOE_MESH_BRIDGE.
	 */
	const struct device *bridge;
	/** Is told each event, on the model's own thread. It may be NULL. */
	void (*handler)(const struct ioe_mesh_event *event);
	/** A command's sender must have all these rights. With 0 the node takes no commands. */
	uint32_t command_rights;
};

/**
 * Starts the model. Call it once, after bt_mesh_init() and settings_load().
 *
 * @param config The node's roles and keys. This is lent for good.
 * @retval IOE_ERR_UNSUPPORTED The build lacks the option of a role that it sets.
 * @retval IOE_ERR_EXISTS It has been started.
 */
int ioe_mesh_start(const struct ioe_mesh_config *config);

/**
 * Signs a reading and sends it to a gateway.
 *
 * @param gateway The gateway's address, or IOE_MESH_GATEWAY.
 * @param payload What to send.
 * @param payload_len Its length in bytes.
 * @retval IOE_ERR_NO_EPOCH It has heard no announcement, and asks that address for one.
 */
int ioe_mesh_send_reading(uint16_t gateway, const uint8_t *payload, size_t payload_len);

/**
 * Signcrypts a report and hands it to a forwarder, as ioe_node_send_report() does. There is no call
 * that sends one directly, since the source address would name its sender.
 *
 * @param forwarder The forwarder's address.
 * @param forwarder_name Its name.
 * @param forwarder_name_len Its length in bytes.
 * @param payload What to send.
 * @param payload_len Its length in bytes.
 */
int ioe_mesh_send_report(uint16_t forwarder, const uint8_t *forwarder_name,
			 size_t forwarder_name_len, const uint8_t *payload, size_t payload_len);

/**
 * Passes a bulletin on. It does not apply it here.
 *
 * @param address The address of a node or a group.
 * @param bulletin The bulletin.
 * @param bulletin_len Its length in bytes.
 */
int ioe_mesh_send_bulletin(uint16_t address, const uint8_t *bulletin, size_t bulletin_len);

/**
 * Makes a gateway announce now, as it does at the start, at intervals, and when its caches fill.
 */
int ioe_mesh_announce(void);

/**
 * Asks the gateway now for news, as ioe_node_catch_up() does. A node that listens needs no such
 * call. One that has slept should wait for IOE_MESH_EPOCH after it.
 *
 * @retval IOE_ERR_STATE It has never heard its gateway.
 */
int ioe_mesh_catch_up(void);

/**
 * Makes a session with another device, in place of any with that address. If that device runs out
 * of room, it ends its idlest session and tells nobody, so connect again if an answer does not
 * come.
 *
 * @param address The address of the other node.
 * @param name The name that it must prove.
 * @param name_len Its length in bytes.
 */
int ioe_mesh_connect(uint16_t address, const uint8_t *name, size_t name_len);

/**
 * Encrypts a message in a session, and sends it.
 *
 * @param address The address of the other node.
 * @param payload What to send.
 * @param payload_len Its length in bytes.
 * @retval IOE_ERR_NOT_FOUND There is no session with that address.
 */
int ioe_mesh_send_private(uint16_t address, const uint8_t *payload, size_t payload_len);

/**
 * Ends a session on this side only.
 *
 * @param address The address of the other node.
 */
int ioe_mesh_disconnect(uint16_t address);

#ifdef __cplusplus
}
#endif

#endif /* IOE_MESH_H_ */
