/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * One end of the serial line between a radio and a gateway's computer (CONFIG_IOE_BRIDGE). It gets
 * packets across in order, through noise, cut frames and a restart of either end. It does no I/O
 * and no cryptography. docs/formats.md has the protocol. One thread at a time.
 */

#ifndef IOE_BRIDGE_H_
#define IOE_BRIDGE_H_

#include <stdbool.h>

#include <ioe/keys.h>

#ifdef __cplusplus
extern "C" {
#endif

#define IOE_BRIDGE_BODY_MAX              65535U
#define IOE_BRIDGE_OVERHEAD              13
#define IOE_BRIDGE_BUFFER_SIZE(body_max) (2 * (IOE_BRIDGE_OVERHEAD + (size_t)(body_max)))
/** How many messages the radio sends at once. */
#define IOE_BRIDGE_LANES                 4

enum ioe_bridge_kind {
	/** From the computer, at its start. */
	IOE_BRIDGE_HELLO = 1,
	/** From the radio, at its start and after a hello: its address, and its longest message. */
	IOE_BRIDGE_READY = 2,
	/** From the radio: a message, and its source address. */
	IOE_BRIDGE_HEARD = 3,
	/** From the computer: a message for an address, in place of the lane's last. */
	IOE_BRIDGE_SEND = 4,
	/** From the radio: the lane's transfer is over. Its one byte is 1 if it succeeded. */
	IOE_BRIDGE_SENT = 5,
	/** From the computer: that address is flooding. See ioe_reassembler_slow(). */
	IOE_BRIDGE_SLOW = 6,
};

struct ioe_bridge_packet {
	/** Not 0. Ignore one that you do not know. */
	uint8_t kind;
	uint8_t lane;
	uint16_t address;
	const uint8_t *body;
	size_t body_len;
};

struct ioe_bridge {
	uint64_t opaque[16];
};

/**
 * @param buffer IOE_BRIDGE_BUFFER_SIZE(body_max) bytes, lent for the bridge's life.
 * @param random Keeps the first packet after a restart from being taken for a repeat.
 */
int ioe_bridge_init(struct ioe_bridge *bridge, uint8_t *buffer, size_t body_max, uint32_t random);

/** Whether the other end has confirmed the last packet. */
bool ioe_bridge_is_idle(const struct ioe_bridge *bridge);

/** Copies a packet to send. Unless the bridge is idle, that gives up on the last. */
int ioe_bridge_send(struct ioe_bridge *bridge, const struct ioe_bridge_packet *packet);

/**
 * Gives the next bytes for the line, or none. Call it after each input and, unless the bridge is
 * idle, a few times a second. `now` is in milliseconds from any start, and may wrap.
 */
int ioe_bridge_output(struct ioe_bridge *bridge, uint8_t *bytes, size_t *len, uint32_t now);

/**
 * Takes bytes from the line, up to the end of the first new packet, and says how many it used.
 *
 * The next output confirms the packet, so act on it first. Its body holds until the next input. A
 * packet comes twice only if this end has restarted in between.
 *
 * @retval IOE_ERR_NOT_FOUND It used all the bytes, and has no packet.
 */
int ioe_bridge_input(struct ioe_bridge *bridge, struct ioe_bridge_packet *packet, size_t *used,
		     const uint8_t *bytes, size_t len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_BRIDGE_H_ */
