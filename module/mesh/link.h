/* SPDX-License-Identifier: Apache-2.0 */

/* Whole messages between nodes. The Bluetooth threads get no further than this, and only copy. */

#ifndef IOE_MESH_LINK_H_
#define IOE_MESH_LINK_H_

#include <ioe/fragment.h>

#include "mesh/node.h"

/*
 * Each peer's handshake, the model's thread and the application have transfers of their own, so
 * none can use up another's.
 */
enum link_owner {
	LINK_APPLICATION,
	/* A gateway's announcements and answers, or another node's requests to it. */
	LINK_UPKEEP,
	LINK_FORWARDING,
	LINK_FIRST_PEER,
	LINK_OWNERS = LINK_FIRST_PEER + CONFIG_IOE_MESH_PEERS,
};

/* Copies the message, in place of the owner's last. Messages to one address keep their order. */
int ioe_link_send(unsigned int owner, uint16_t address, struct ioe_bytes message);
bool ioe_link_is_sending(unsigned int owner);
int ioe_link_wait(unsigned int owner);

int ioe_link_receive(struct ioe_fragment_origin *origin, uint8_t message[MESSAGE_MAX], size_t *len);
void ioe_link_charge(struct ioe_fragment_origin origin, uint32_t ms);
uint32_t ioe_link_load(uint16_t address);
uint16_t ioe_link_address(void);

#endif /* IOE_MESH_LINK_H_ */
