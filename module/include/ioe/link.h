/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A *link* is whatever carries a node's messages. It only moves whole messages: it may lose, repeat
 * and reorder them, and anyone may forge its addresses. If its frames are shorter than a message,
 * fragment.h cuts messages up. docs/node.md shows how to write a link.
 */

#ifndef IOE_LINK_H_
#define IOE_LINK_H_

#include <stdbool.h>

#include <ioe/operations.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A number below IOE_TO_GATEWAY that only the link interprets. A link with a single other end can
 * use 0 throughout.
 */
typedef uint32_t ioe_address;

/** As an address in a node's calls, this stands for wherever its gateway is. */
#define IOE_TO_GATEWAY 0xfffffffeU
/** The address of every node. Only a link that can broadcast is given it. */
#define IOE_TO_ALL     0xffffffffU

/** A result which says that the work goes on, and that its end will be told later. */
#define IOE_PENDING 1

/** The milliseconds between announcements, unless a link or a node's pace has its own. */
#define IOE_ANNOUNCE_MS 600000

/**
 * A node's queues for outgoing messages. A link that sends in the background needs room for one
 * letter in each lane, which makes three, and one for each session.
 */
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

/** A message with its address, on its way to a link. */
struct ioe_letter {
	/** Where it is to go. */
	ioe_address to;
	/**
	 * An ioe_lane. The letter takes the place of any that is still in this lane, so an
	 * application should wait for IOE_EVENT_SENT before it sends its next reading.
	 */
	uint32_t lane;
	/** The bytes, which hold only during the call. */
	struct ioe_bytes message;
};

/** Where a message came from. */
struct ioe_origin {
	/** The sender's address. */
	ioe_address address;
	/** Whether it was sent to every node. */
	bool is_to_all;
};

/** What a node needs to know of its link. Only `send` is required. */
struct ioe_link {
	/**
	 * Sends a letter, and returns 0 or a negative error. A link that sends in the background
	 * copies the letter, returns IOE_PENDING, and calls ioe_node_sent() later. This function
	 * must not call the node itself.
	 */
	int (*send)(void *context, const struct ioe_letter *letter);
	/** Is passed to `send` and `charge`. */
	void *context;
	/** The longest message, or 0 if the node's own limit will do. */
	size_t message_max;
	/**
	 * Whether IOE_TO_ALL reaches the nodes. They then find their gateways by the announcements,
	 * and each query that follows an unanswered one goes to the next gateway.
	 */
	bool can_broadcast;
	/**
	 * Whether this node hears messages at any time. Unless its link both broadcasts and
	 * listens, a node asks for news at its start and then at the pace of announcements. One
	 * that listens asks only once two announcements have gone missing.
	 */
	bool is_listening;
	/** The gateway's address, on a link that cannot broadcast. */
	ioe_address gateway;
	/**
	 * A gateway's own address on a link that can broadcast, from 1 to 65,535. Its announcements
	 * sign it. It may change at any time.
	 */
	ioe_address address;
	/**
	 * May be NULL. Counts milliseconds against a sender, and returns its load. A handshake of a
	 * sender with much load gives way to others.
	 */
	uint32_t (*charge)(void *context, ioe_address sender, uint32_t ms);
	/** The milliseconds between announcements that suit this link, or 0 for IOE_ANNOUNCE_MS. */
	uint32_t announce;
};

#ifdef __cplusplus
}
#endif

#endif /* IOE_LINK_H_ */
