/* SPDX-License-Identifier: Apache-2.0 */

/* Whole messages between Mesh nodes. The Bluetooth threads get no further than this, and only copy.
 */

#ifndef IOE_LINKS_MESH_TRANSFERS_H_
#define IOE_LINKS_MESH_TRANSFERS_H_

#include <ioe/fragment.h>
#include <ioe/mesh.h>

#include "wire/try.h"

#define MESSAGE_MAX CONFIG_IOE_MESH_MESSAGE_SIZE
#define LANES       (IOE_LANE_FIRST_PEER + CONFIG_IOE_MESH_PEERS)

/* Given when a message may have come, or a transfer has ended. */
extern struct k_sem ioe_mesh_wake;

/* Frames are ignored until this. */
void ioe_transfers_open(void);

/*
 * Copies the message, in place of the lane's last, or gives IOE_ERR_BUSY if the outbox has no room.
 * Messages to one address keep their order.
 */
int ioe_transfer_start(unsigned int lane, uint16_t address, struct ioe_bytes message);
int ioe_transfer_wait(unsigned int lane);
/* Whether the outbox has room for any message. */
bool ioe_transfers_await_room(k_timeout_t timeout);
/* True once for each transfer, when it has ended. */
bool ioe_transfer_has_ended(unsigned int lane, int *result);

int ioe_transfer_receive(struct ioe_fragment_origin *origin, uint8_t message[MESSAGE_MAX],
			 size_t *len);
/* Returns the sender's load. */
uint32_t ioe_transfers_charge(struct ioe_fragment_origin origin, uint32_t ms);
void ioe_transfers_slow(uint16_t address);
uint16_t ioe_mesh_own_address(void);

/* bridge_role.c. The buffer has IOE_BRIDGE_BUFFER_SIZE(MESSAGE_MAX) bytes. */
int ioe_bridge_role_open(const struct device *uart, uint8_t *buffer);
/* It never returns, and has `message` to work in. */
void ioe_bridge_role_serve(const struct device *uart, uint8_t *message);

#endif /* IOE_LINKS_MESH_TRANSFERS_H_ */
