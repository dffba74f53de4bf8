/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A node's link over short frames that are answered only after the node has sent one, as in
 * LoRaWAN's class A. It cuts long messages up, and sends again what is lost. docs/links.md has the
 * steps. It needs CONFIG_IOE_FRAGMENT.
 *
 * A message that fits is one frame. While the node expects something, it sends frames of 8 bytes to
 * let that come down, and stops after three that bring nothing. That is costly, so the node
 * asks for news only once a day, unless its `pace.announce` says otherwise.
 */

#ifndef IOE_FRAMES_H_
#define IOE_FRAMES_H_

#include <ioe/fragment.h>
#include <ioe/node.h>

#ifdef __cplusplus
extern "C" {
#endif

/** How to reach the radio. */
struct ioe_frames_config {
	/**
	 * Sends a frame, and waits for the one that may come back. `*down_len` is the room on
	 * entry, and must be set to that frame's length, or to 0. Returns 0 or a negative error.
	 *
	 * It must keep to the radio's duty cycle.
	 */
	int (*exchange)(void *context, struct ioe_bytes up, uint8_t *down, size_t *down_len);
	/** Is passed to `exchange`. */
	void *context;
	/** The longest frame to send: 20 to 255 bytes. */
	uint8_t frame_size;
	/** Room for messages that arrive: twice as many bytes as the longest. */
	uint8_t *buffer;
	/** The size of that room. */
	size_t buffer_size;
};

/** The link. */
struct ioe_frames {
	/** Give its address to the node's configuration. */
	struct ioe_link link;
	uint64_t opaque[66];
};

/**
 * Prepares the link.
 *
 * @param frames Receives the link.
 * @param config How to reach the radio. This is lent for good.
 */
IOE_CHECKED int ioe_frames_open(struct ioe_frames *frames, const struct ioe_frames_config *config);

/**
 * Runs the node, and fetches all that the gateway has for it. It takes the place of ioe_node_poll()
 * and ioe_node_receive(). Call it after each call that sends, and whenever its time has passed.
 *
 * @param frames The link.
 * @param node The node that uses it.
 * @return The milliseconds until it must be called again.
 */
uint32_t ioe_frames_poll(struct ioe_frames *frames, struct ioe_node *node);

#ifdef __cplusplus
}
#endif

#endif /* IOE_FRAMES_H_ */
