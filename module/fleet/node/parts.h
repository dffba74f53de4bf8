/* SPDX-License-Identifier: Apache-2.0 */

/* The parts of a node. Each `run` does what is due, and returns when to call it again. */

#ifndef IOE_FLEET_NODE_PARTS_H_
#define IOE_FLEET_NODE_PARTS_H_

#include "fleet/node/state.h"

/* catch_up.c: asking the gateway for a bulletin that was missed, and for new keys. */
int64_t ioe_catch_up_run(struct node *node);
/* For every announcement, accepted or not. */
void ioe_catch_up_hear(struct node *node, ioe_address source, struct ioe_bytes announcement);
/* Asks at the next poll. */
int ioe_catch_up_ask(struct node *node, ioe_address gateway);

/* news.c: a gateway's announcements and answers. */
int64_t ioe_news_run(struct node *node);
void ioe_news_offer(struct node *node, ioe_address address, bool with_bulletin);

/* report_pool.c: a forwarder's reports, which leave together and in random order. */
int64_t ioe_pool_run(struct node *node);
int ioe_pool_add(struct node *node, const struct ioe_identity *sender, struct ioe_bytes report);

/* sessions.c: handshakes and sessions, by address. */
int64_t ioe_sessions_run(struct node *node);
/* `key` is a cls key or an idka node key. */
int ioe_sessions_connect(struct node *node, ioe_address address, ioe_handle key,
			 struct ioe_bytes name, enum waiter waiter);
/* Gives IOE_PENDING until the message ends a handshake, and then the peer's identity. */
int ioe_sessions_shake(struct node *node, struct ioe_identity *identity, ioe_address source,
		       struct ioe_bytes message);
void ioe_sessions_sent(struct node *node, struct peer *peer, int result);
/* Into the scratch buffer. */
int ioe_sessions_open(struct node *node, struct ioe_identity *sender, size_t *len,
		      ioe_address source, struct ioe_bytes message);
/* Seals and sends the bytes that follow the outgoing buffer's first. */
int ioe_sessions_send(struct node *node, ioe_address address, enum content content, size_t len);
/* Its session, or with PEER_CONNECTING the handshake that this node began. */
int ioe_sessions_close(struct node *node, ioe_address address, enum peer_state state);

#endif /* IOE_FLEET_NODE_PARTS_H_ */
