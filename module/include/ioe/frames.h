/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A node's link over short frames that are answered only after the node has sent one, as in
 * LoRaWAN's class A. It cuts long messages up, and sends again what is lost. docs/links.md has an
 * example. It needs CONFIG_IOE_FRAGMENT.
 */

#ifndef IOE_FRAMES_H_
#define IOE_FRAMES_H_

#include <ioe/fragment.h>
#include <ioe/node.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ioe_frames_config {
	/**
	 * Sends a frame, and waits for the one that may come back. `*down_len` is the room on
	 * entry, and must be set to that frame's length, or to 0. Returns 0 or a negative error.
	 */
	int (*exchange)(void *context, struct ioe_bytes up, uint8_t *down, size_t *down_len);
	void *context;
	/** The longest frame to send: 20 to 255 bytes. */
	uint8_t frame_size;
	/** For messages that arrive: twice as many bytes as the longest. */
	uint8_t *buffer;
	size_t buffer_size;
};

struct ioe_frames {
	/** For the node's configuration. */
	struct ioe_link link;
	uint64_t opaque[66];
};

/** The configuration is lent for good. */
IOE_CHECKED int ioe_frames_open(struct ioe_frames *frames, const struct ioe_frames_config *config);

/**
 * In place of ioe_node_poll() and ioe_node_receive(). Call it after each call that sends, and when
 * the milliseconds that it returns have passed. It fetches all that the gateway has for the node.
 */
uint32_t ioe_frames_poll(struct ioe_frames *frames, struct ioe_node *node);

#ifdef __cplusplus
}
#endif

#endif /* IOE_FRAMES_H_ */
