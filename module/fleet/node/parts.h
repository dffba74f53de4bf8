/* SPDX-License-Identifier: Apache-2.0 */

/* The parts of a node. Each `run` does what is due, and returns when to call it again. */

#ifndef IOE_FLEET_NODE_PARTS_H_
#define IOE_FLEET_NODE_PARTS_H_

#include "fleet/node/state.h"

/* catch_up.c: asking the gateway for what the node lacks, and leaving one that is silent. */
int64_t ioe_catch_up_run(struct node *node);
/* For an announcement that was accepted. */
void ioe_catch_up_hear(struct node *node, struct ioe_bytes announcement);
/* For an announcement in the form that the node does not obey, which anyone may have made. */
void ioe_catch_up_overhear(struct node *node, ioe_address source, bool is_to_all,
			   struct ioe_bytes announcement);
/* For a new bulletin that was accepted. */
void ioe_catch_up_on_bulletin(struct node *node, ioe_address source);
/* After a key that a bulletin named. */
void ioe_catch_up_on_annexes(struct node *node);
/* Asks at the next poll. */
int ioe_catch_up_ask(struct node *node, ioe_address gateway);

/* failover.c: the application's readings. */
int ioe_failover_send(struct node *node, ioe_address to, struct ioe_bytes payload);
/* For the result of that lane's letter. Gives the next one's, if there is another to try. */
int ioe_failover_go_on(struct node *node, int result);

/* lasting.c: the session between a node and its gateway that outlasts restarts. */
int ioe_lasting_connect(struct node *node);
/* For the session that the handshake has left. */
int ioe_lasting_begin(struct node *node, const struct peer *peer);
/* At either end, into the scratch buffer. */
int ioe_lasting_take(struct node *node, struct ioe_identity *sender, size_t *len,
		     ioe_address source, struct ioe_bytes message);

/* logins.c: a post-quantum node's sessions with its gateway. */
bool ioe_logins_are_needed_with(const struct node *node, struct ioe_bytes name);
/* IOE_ERR_DENIED for a classical session in a name that must log in, or be logged in to. */
int ioe_logins_check_peer(const struct node *node, const struct peer *peer,
			  const struct ioe_identity *identity);
/* Turns to the first gateway, which alone is a provider, if the node has heard it. */
void ioe_logins_choose_gateway(const struct node *node);
/* Sends a hello from one of the node's buffers, in place of any earlier one. */
int ioe_logins_greet(struct node *node, struct peer *peer, uint8_t *buffer, bool may_be_short);
/* These two send a whole hello, if the clock has been put forward or the short one is refused. */
int ioe_logins_follow_clock(struct node *node, struct peer *peer);
int ioe_logins_take_unknown(struct node *node, ioe_address source, const uint8_t *mark);
void ioe_logins_notify(struct node *node, struct peer *peer, enum ioe_notice_kind kind);

/* news.c: a gateway's announcements and answers. */
int64_t ioe_news_run(struct node *node);
/* The asker's wants are classical, and are turned into those of that form. */
void ioe_news_offer(struct node *node, struct asker asker, enum ioe_form form);
/* For the sender of a reading of that epoch. Only those that were accepted can make it tell all. */
void ioe_news_offer_since(struct node *node, ioe_address address, enum ioe_form form,
			  uint64_t epoch, int result);

/* proof.c: showing peers that this node is not revoked. */
#define HAS_PROOFS (IOE_NODE_PROOF_WORDS_ > 0)
/* Puts the proof before a handshake's message, if that peer needs it; or asks for it. */
int ioe_proof_attach(struct node *node, struct ioe_bytes *message, ioe_address peer);
/* If it is time to. Gives when it next will be. */
int64_t ioe_proof_ask_again(struct node *node);
/* Keeps one that is this node's own. */
int ioe_proof_take(struct node *node, struct ioe_bytes proof);
/* Takes a peer's proof off, and leaves the message that follows it. */
int ioe_proof_detach(struct ioe_bytes *proof, struct ioe_bytes *message);

/* About what each takes in milliseconds: of a Cortex-M4, or for the last three, of a Mesh's air. */
enum work {
	WORK_CHECK = 20,
	WORK_PAIRING = 500,
	/* The answer to a handshake's first message. */
	WORK_GREETING = 1000,
	/* A message for this node alone, for which it has no use. */
	WORK_IGNORED = 2000,
	WORK_NEWS = 2500,
};

/* strangers.c: each address may cause only so much work that comes to nothing. */
int ioe_strangers_admit(const struct node *node, ioe_address address, enum work work);
/* Whether it would be admitted even after so many more that came to nothing. */
bool ioe_strangers_will_admit(const struct node *node, ioe_address address, enum work work,
			      size_t ahead);
void ioe_strangers_charge(struct node *node, ioe_address address, enum work work);
/* For one that has proved who it is. */
void ioe_strangers_forgive(struct node *node, ioe_address address);

/* report_pool.c: a forwarder's reports, which leave together and in random order. */
int64_t ioe_pool_run(struct node *node);
int ioe_pool_add(struct node *node, const struct ioe_identity *sender, struct ioe_bytes report);

/* sessions.c: handshakes and sessions, by address. */
int64_t ioe_sessions_run(struct node *node);
struct peer *ioe_sessions_find(const struct node *node, ioe_address address, enum peer_state state);
/* `key` is a cls key or an idka node key. A login takes its place where one is needed. */
int ioe_sessions_connect(struct node *node, ioe_address address, ioe_handle key,
			 struct ioe_bytes name, enum waiter waiter);
/* Gives IOE_PENDING until the message ends a handshake, and then the peer's identity. */
int ioe_sessions_shake(struct node *node, struct ioe_identity *identity, ioe_address source,
		       struct ioe_bytes message);
/* Sends what has waited for the node's proof. */
void ioe_sessions_resume(struct node *node);
void ioe_sessions_sent(struct node *node, struct peer *peer, int result);
/* Into the scratch buffer. */
int ioe_sessions_open(struct node *node, struct ioe_identity *sender, size_t *len,
		      ioe_address source, struct ioe_bytes message);
/* Seals and sends the bytes that follow the outgoing buffer's first. */
int ioe_sessions_send(struct node *node, ioe_address address, enum content content, size_t len);
/* Its session, or with PEER_CONNECTING the handshake that this node began. */
int ioe_sessions_close(struct node *node, ioe_address address, enum peer_state state);

#endif /* IOE_FLEET_NODE_PARTS_H_ */
