/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A Bluetooth Mesh vendor model that carries readings, anonymous reports, bulletins and private
 * messages, with the keys of the service. docs/mesh.md shows how it joins an application.
 *
 * The sending calls block until the other node has the whole message, which says nothing of whether
 * it accepted it. Make them from your own preemptible thread, never from the handler. After
 * IOE_ERR_TIMEOUT the message may or may not have arrived.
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

/** As an address: that of the gateway's latest announcement. Mesh reserves the value. */
#define IOE_MESH_GATEWAY 0xff00

/** For IOE_MESH_MODEL alone. */
extern const struct bt_mesh_model_op ioe_mesh_opcodes[];
extern const struct bt_mesh_model_cb ioe_mesh_callbacks;

/** As in <ioe/node.h>. */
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

/** Its pointers hold only during the handler. */
struct ioe_mesh_event {
	enum ioe_mesh_event_type type;
	/** If it is not 0, the message was refused, and has no identity or payload. */
	int result;
	/** Any holder of the application key can claim any address: trust only the identity. */
	uint16_t source;
	const struct ioe_identity *identity;
	struct ioe_bytes payload;
	/** As it arrived. The manager needs that of a report to trace it. */
	struct ioe_bytes message;
};

/** A node's roles follow from which members are not 0. It ignores what it has no key for. */
struct ioe_mesh_config {
	/** Its cls key and authority. */
	ioe_handle key;
	ioe_handle authority;
	/** To take bulletins. */
	ioe_handle issuer;
	/** To send reports. */
	ioe_handle member;
	ioe_handle destination;
	/** To open them. */
	ioe_handle receiver;
	ioe_handle group;
	/** A node key makes ioe_mesh_connect() use idka; a server key answers it. */
	ioe_handle idka_node;
	ioe_handle idka_server;
	/** A node takes epochs and the time from this gateway, and asks it for what it lacks. */
	struct ioe_bytes gateway_name;
	/** A gateway announces its epoch to this address, and takes readings. */
	uint16_t announce_to;
	/** A forwarder sends reports on to this address. */
	uint16_t forward_to;
	/** A bridge passes every message between the mesh and this UART, and has no other role. */
	const struct device *bridge;
	/** Runs on the model's own thread. */
	void (*handler)(const struct ioe_mesh_event *event);
	/** A command's sender must have all these rights. With 0 the node takes no commands. */
	uint32_t command_rights;
};

/**
 * Call it once. The configuration is lent for good.
 *
 * @retval IOE_ERR_UNSUPPORTED The build lacks the option of a role that it sets.
 */
int ioe_mesh_start(const struct ioe_mesh_config *config);

/**
 * Signs a reading and sends it to a gateway.
 *
 * @retval IOE_ERR_NO_EPOCH It has heard no announcement, and asks that address for one.
 */
int ioe_mesh_send_reading(uint16_t gateway, const uint8_t *payload, size_t payload_len);

/**
 * Signcrypts a report and hands it, in a session of its own, to the forwarder of that name. There
 * is no call that sends one directly, since the source address would name its sender.
 */
int ioe_mesh_send_report(uint16_t forwarder, const uint8_t *forwarder_name,
			 size_t forwarder_name_len, const uint8_t *payload, size_t payload_len);

/** Sends a bulletin to a node or a group. It does not apply it here. */
int ioe_mesh_send_bulletin(uint16_t address, const uint8_t *bulletin, size_t bulletin_len);

/** Makes a gateway announce now, as it does at the start, at intervals, and when its caches fill.
 */
int ioe_mesh_announce(void);

/**
 * Asks the gateway now for a later bulletin and an announcement, and for new keys if they are due.
 * A node that listens needs no such call. One that has slept should wait for IOE_MESH_EPOCH after
 * it.
 *
 * @retval IOE_ERR_STATE It has never heard its gateway.
 */
int ioe_mesh_catch_up(void);

/** Makes a session with the device of that name, in place of any with that address. */
int ioe_mesh_connect(uint16_t address, const uint8_t *name, size_t name_len);

/** @retval IOE_ERR_NOT_FOUND There is no session with that address. */
int ioe_mesh_send_private(uint16_t address, const uint8_t *payload, size_t payload_len);

/** Ends the session on this side only. */
int ioe_mesh_disconnect(uint16_t address);

#ifdef __cplusplus
}
#endif

#endif /* IOE_MESH_H_ */
