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

/** The longest body of a packet. */
#define IOE_BRIDGE_BODY_MAX              65535U
/** The bytes that a packet has beside its body. */
#define IOE_BRIDGE_OVERHEAD              13
/** The buffer that a bridge needs for bodies of that length. */
#define IOE_BRIDGE_BUFFER_SIZE(body_max) (2 * (IOE_BRIDGE_OVERHEAD + (size_t)(body_max)))
/** How many messages the radio sends at once. */
#define IOE_BRIDGE_LANES                 4

/** What a packet is for. */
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

/** One packet, in either direction. */
struct ioe_bridge_packet {
	/** An ioe_bridge_kind, which is never 0. Ignore one that you do not know. */
	uint8_t kind;
	/** The lane of a message to send, below IOE_BRIDGE_LANES. */
	uint8_t lane;
	/** The Mesh address that the packet is about. */
	uint16_t address;
	/** What it carries. */
	const uint8_t *body;
	/** The length of that. */
	size_t body_len;
};

/** One end of the line. */
struct ioe_bridge {
	uint64_t opaque[16];
};

/**
 * Starts one end.
 *
 * @param bridge Receives the state.
 * @param buffer As many bytes as IOE_BRIDGE_BUFFER_SIZE() gives, lent for the bridge's life.
 * @param body_max The longest body, of at most IOE_BRIDGE_BODY_MAX bytes.
 * @param random A random number, which keeps the first packet after a restart from being taken for
 *        a repeat.
 */
int ioe_bridge_init(struct ioe_bridge *bridge, uint8_t *buffer, size_t body_max, uint32_t random);

/**
 * Tells whether the other end has confirmed the last packet.
 *
 * @param bridge This end's state.
 * @return Whether the next packet can be sent.
 */
bool ioe_bridge_is_idle(const struct ioe_bridge *bridge);

/**
 * Copies a packet to send. Unless the bridge is idle, that gives up on the last.
 *
 * @param bridge This end's state.
 * @param packet The packet.
 */
int ioe_bridge_send(struct ioe_bridge *bridge, const struct ioe_bridge_packet *packet);

/**
 * Gives the next bytes for the line, or none. Call it after each input and, unless the bridge is
 * idle, a few times a second.
 *
 * @param bridge This end's state.
 * @param bytes Receives the bytes.
 * @param len The room on entry, and how many were written on return.
 * @param now The time in milliseconds from any start. It may wrap.
 */
int ioe_bridge_output(struct ioe_bridge *bridge, uint8_t *bytes, size_t *len, uint32_t now);

/**
 * Takes bytes from the line, up to the end of the first new packet, and says how many it used.
 *
 * The next output confirms the packet, so act on it first. Its body holds until the next input. A
 * packet comes twice only if this end has restarted in between.
 *
 * @param bridge This end's state.
 * @param packet Receives the packet.
 * @param used Receives how many of the bytes were taken.
 * @param bytes What came from the line.
 * @param len How many bytes that is.
 * @retval IOE_ERR_NOT_FOUND It used all the bytes, and has no packet.
 */
int ioe_bridge_input(struct ioe_bridge *bridge, struct ioe_bridge_packet *packet, size_t *used,
		     const uint8_t *bytes, size_t len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_BRIDGE_H_ */
