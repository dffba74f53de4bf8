/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * What carries a node's messages. A link only moves bytes: it may lose, repeat and reorder them,
 * and anyone may forge its addresses. docs/node.md shows how to write one.
 */

#ifndef IOE_LINK_H_
#define IOE_LINK_H_

#include <stdbool.h>

#include <ioe/operations.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A number that only the link interprets. One that has a single other end may ignore it. */
typedef uint32_t ioe_address;

/** For a node's calls: wherever its gateway is. */
#define IOE_TO_GATEWAY 0xfffffffeU
/** Every node. Only a link that can broadcast is given it. */
#define IOE_TO_ALL     0xffffffffU

/** A result which says that the end will be told later. */
#define IOE_PENDING 1

/** A link that sends in the background needs room for one letter in each lane. */
enum ioe_lane {
	/** Readings, private messages and whatever else the application sends. */
	IOE_LANE_APPLICATION,
	/** A node's requests to its gateway, or a gateway's answers. */
	IOE_LANE_UPKEEP,
	/** A gateway's messages to all, or the reports that a forwarder passes on. */
	IOE_LANE_SPREAD,
	/** From here on, one for the handshake with each peer. */
	IOE_LANE_FIRST_PEER,
};

struct ioe_letter {
	ioe_address to;
	/** It takes the place of any letter that is still in this lane. */
	uint32_t lane;
	/** Holds only during the call. */
	struct ioe_bytes message;
};

/** Where a message came from, and whether it was sent to every node. */
struct ioe_origin {
	ioe_address address;
	bool is_to_all;
};

struct ioe_link {
	/**
	 * Returns 0 or a negative error; or else IOE_PENDING, and calls ioe_node_sent() later. It
	 * must not call the node itself.
	 */
	int (*send)(void *context, const struct ioe_letter *letter);
	void *context;
	/** The longest message, or 0 if the node's own limit will do. */
	size_t message_max;
	/**
	 * Whether IOE_TO_ALL reaches the nodes. They then find their gateways by the announcements.
	 * Otherwise there is one at `gateway`.
	 */
	bool can_broadcast;
	/** Whether this node hears messages at any time. Unless both are set, it asks for news. */
	bool is_listening;
	ioe_address gateway;
	/** At a gateway that can broadcast: its own, from 1 to 65,535. It may change at any time.
	 */
	ioe_address address;
	/**
	 * May be NULL. Counts milliseconds against a sender, and returns its load. A handshake of a
	 * sender with much load gives way to others.
	 */
	uint32_t (*charge)(void *context, ioe_address sender, uint32_t ms);
};

#ifdef __cplusplus
}
#endif

#endif /* IOE_LINK_H_ */
