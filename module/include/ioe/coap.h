/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A node's link to `ioe gateway --coap`, over IPv4 or IPv6. The gateway's messages come only in
 * responses, so the node may sleep, and be behind a NAT. docs/links.md has an example.
 *
 * A call that sends waits for the response. It gives IOE_ERR_DENIED if the gateway refused the
 * message, IOE_ERR_BUSY if it should come again later, and IOE_ERR_TIMEOUT if there was no
 * response, though the message may have arrived.
 *
 * There is no DTLS, since each message protects itself. Responses are not authenticated, so someone
 * on the path can drop a message and say that it arrived.
 */

#ifndef IOE_COAP_H_
#define IOE_COAP_H_

#include <zephyr/net/socket.h>

#include <ioe/node.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The link. It holds one message of up to CONFIG_IOE_SERVICE_DATA_SIZE, so make it static, and give
 * the node that size too.
 */
struct ioe_coap {
	/** Give its address to the node's configuration. The other members are private. */
	struct ioe_link link;

	/** @cond */
	struct sockaddr gateway;
	socklen_t gateway_len;
	uint8_t mailbox[8];
	uint8_t echo[8], echo_len;
	/* The ETag of the last message, until the gateway knows that it has come. */
	uint8_t got[4], got_len;
	bool must_ask;
	size_t held_len;
	uint8_t held[CONFIG_IOE_SERVICE_DATA_SIZE];
	/** @endcond */
};

/**
 * Prepares the link. It sends nothing, and holds no socket between messages.
 *
 * @param coap Receives the link.
 * @param gateway The gateway's IPv4 or IPv6 address and port, which are copied.
 * @param gateway_len Its length in bytes.
 */
IOE_CHECKED int ioe_coap_open(struct ioe_coap *coap, const struct sockaddr *gateway,
			      socklen_t gateway_len);

/**
 * Runs the node, and fetches all that the gateway has for it. It takes the place of ioe_node_poll()
 * and ioe_node_receive(). Call it after each call that sends, and whenever its time has passed.
 *
 * @param coap The link.
 * @param node The node that uses it.
 * @return The milliseconds until it must be called again.
 */
uint32_t ioe_coap_poll(struct ioe_coap *coap, struct ioe_node *node);

#ifdef __cplusplus
}
#endif

#endif /* IOE_COAP_H_ */
