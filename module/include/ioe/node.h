/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A sensor, a forwarder or a gateway on any link. docs/node.md has a whole example.
 *
 * A node routes announcements, bulletins, renewals and handshakes by itself, with the keys of a
 * service. It does no I/O and starts no thread: hand it whatever arrives, and call ioe_node_poll().
 * One thread at a time may use it.
 *
 * A call that sends gives 0 or an error if the link is done at once. Otherwise it gives
 * IOE_PENDING, and an event has the result. None says whether the other side accepted the message.
 */

#ifndef IOE_NODE_H_
#define IOE_NODE_H_

#include <ioe/calls.h>
#include <ioe/link.h>

#ifdef __cplusplus
extern "C" {
#endif

enum ioe_event_type {
	/** A signed reading: identity and payload. */
	IOE_EVENT_READING,
	/** An anonymous report: payload. Its source is the forwarder. */
	IOE_EVENT_REPORT,
	IOE_EVENT_BULLETIN,
	/** The gateway announced an epoch, so readings can be sent. */
	IOE_EVENT_EPOCH,
	/** A handshake ended: identity. Any enrolled device can connect, so check it. */
	IOE_EVENT_SESSION,
	/** A message in a session: identity and payload. */
	IOE_EVENT_PRIVATE,
	/** A report was taken for forwarding: identity. */
	IOE_EVENT_FORWARDING,
	/** A parcel of new keys came. */
	IOE_EVENT_RENEWAL,
	/** The end of a pending reading, report, bulletin or private message. */
	IOE_EVENT_SENT,
	/** The end of ioe_node_connect() to the source. */
	IOE_EVENT_CONNECTED,
	/** At a gateway on a computer, a session's peer is now refused: identity, and why. */
	IOE_EVENT_SESSION_ENDED,
	/** What the node does by itself has failed, and the payload says what, in words. */
	IOE_EVENT_WARNING,
	/** A signed command, which the application should now act on: identity and payload. */
	IOE_EVENT_COMMAND,
};

/** Its pointers hold only during the handler. */
struct ioe_event {
	enum ioe_event_type type;
	/** If it is not 0, a message was refused, and has no identity or payload. */
	int result;
	/** Anyone can claim any address: trust only the identity. */
	ioe_address source;
	const struct ioe_identity *identity;
	struct ioe_bytes payload;
	/** As it arrived. The manager needs that of a report to trace it. */
	struct ioe_bytes message;
};

/** The handle of each key. A node has no use for a message whose key is 0. */
struct ioe_node_keys {
	ioe_handle key, authority, issuer;
	/** To send reports, and to open them. */
	ioe_handle member, destination, receiver, group;
	/** A node key makes ioe_node_connect() use idka; a server key answers it. */
	ioe_handle idka_node, idka_server;
	/** While the idka master key rolls over, a server answers with this one too. */
	ioe_handle earlier_idka_server;
};

/** In milliseconds. */
struct ioe_node_pace {
	/** Between a gateway's announcements, or a node's requests for one. */
	uint32_t announce;
	/** The longest random wait before asking for a bulletin that was missed. */
	uint32_t catch_up;
	/** Checks for a renewal are half to all of this apart. */
	uint32_t renewal;
	/** A handshake is given up after this. */
	uint32_t handshake;
	/** How much more load than a newcomer's makes an unfinished handshake give way. */
	uint32_t patience;
	/** A forwarder gathers reports for half to all of this. */
	uint32_t pool;
	/** The debt at which a stranger waits, 4 ms for each of work: 0 for 8 s, UINT32_MAX for
	 * none. */
	uint32_t stranger;
};

/** Those of <ioe/handles.h>, but for an idka node key. */
extern const struct ioe_node_keys ioe_node_standard_keys;
/** 10 minutes, 2 minutes, 6 hours, 5 minutes, 15 seconds and 1 minute. */
extern const struct ioe_node_pace ioe_node_standard_pace;

struct ioe_node_config {
	const struct ioe_service *service;
	const struct ioe_link *link;
	/**
	 * A node takes epochs and the time from the gateway of this name, and from the fleet's
	 * further ones, and asks them for what it lacks.
	 */
	struct ioe_bytes gateway_name;
	/** A gateway announces epochs and takes readings. It needs CONFIG_IOE_SERVICE_GATEWAY. */
	bool is_gateway;
	/** If it is not 0, the node is a forwarder, and sends reports on to this address. */
	ioe_address forward_to;
	/** A command's sender must have all these rights. With 0 the node takes no commands. */
	uint32_t command_rights;
	/** Whether readings are to be compact once `ioe gateway` knows the node's key. */
	bool is_compact;
	/** It starts from a deep sleep, so it waits for its gateway to say that there is news. */
	bool has_woken;
	/** NULL for the standard ones. */
	const struct ioe_node_keys *keys;
	const struct ioe_node_pace *pace;
	/** May be NULL. It may call the node, but for ioe_node_receive() and ioe_node_poll(). */
	void (*handler)(const struct ioe_event *event, void *context);
	void *context;
};

struct ioe_node {
	size_t message_max;
	/** Handshakes and sessions at once: at least 2, and at most the service's channels. */
	size_t peers;
	/** Reports that a forwarder holds. */
	size_t pool;
	/** IOE_NODE_WORDS() of them. */
	uint64_t *memory;
};

/* For a proof, and a handshake's message after it. */
#if defined(CONFIG_IOE_BULLETIN) && defined(CONFIG_IOE_SESSION)
#define IOE_NODE_PROOF_WORDS_ 128
#else
#define IOE_NODE_PROOF_WORDS_ 0
#endif

#ifdef CONFIG_IOE_SESSION
#define IOE_NODE_PEERS_ 4
#else
#define IOE_NODE_PEERS_ 2
#endif

#define IOE_NODE_WORDS(message_max, peers, pool)                                                   \
	(94 + IOE_NODE_PROOF_WORDS_ + 15 * (size_t)(peers) + 13 * (size_t)(pool) +                 \
	 (2 + (size_t)(pool)) * (((size_t)(message_max) + 7) / 8))

/** Defines a static node. Its messages, a bulletin among them, have at most so many bytes. */
#define IOE_NODE_DEFINE(name, message_max)                                                         \
	IOE_NODE_DEFINE_SIZED(name, message_max, IOE_NODE_PEERS_, 0)
#define IOE_NODE_DEFINE_SIZED(name, message_max, peers, pool)                                      \
	static uint64_t name##_memory[IOE_NODE_WORDS(message_max, peers, pool)];                   \
	static struct ioe_node name = {message_max, peers, pool, name##_memory}

/**
 * The configuration is lent for good.
 *
 * @retval IOE_ERR_UNSUPPORTED The build, or the node's pool, has no room for a role that it sets.
 * @retval IOE_ERR_EXISTS      It has been started.
 */
IOE_CHECKED int ioe_node_start(struct ioe_node *node, const struct ioe_node_config *config);

/** Does what is due, and returns the milliseconds until more is. Call it before each wait. */
uint32_t ioe_node_poll(struct ioe_node *node);

/**
 * Takes whatever bytes have arrived, as one message, and tells the handler.
 *
 * @return 0, or why it was refused or of no use here.
 */
int ioe_node_receive(struct ioe_node *node, struct ioe_origin origin, struct ioe_bytes message);

/** For a link: the letter in that lane has arrived or, with an error, was given up. */
void ioe_node_sent(struct ioe_node *node, uint32_t lane, int result);

/**
 * Signs a reading and sends it. If it is for IOE_TO_GATEWAY and the link fails, it goes to each
 * other gateway that the node has heard, and keeps its receipt.
 *
 * @retval IOE_ERR_NO_EPOCH It has heard no announcement, and asks for one.
 */
IOE_CHECKED int ioe_node_send_reading(struct ioe_node *node, ioe_address to,
				      struct ioe_bytes payload);

/**
 * Encrypts a reading in a session with `ioe gateway` that outlasts restarts of both, and sends it.
 * It is 27 bytes longer than its payload, which must not be empty.
 *
 * @retval IOE_ERR_NO_EPOCH  As for a signed reading.
 * @retval IOE_ERR_NOT_FOUND It has no session, and begins one. Try again after IOE_EVENT_CONNECTED.
 */
IOE_CHECKED int ioe_node_send_sealed(struct ioe_node *node, struct ioe_bytes payload);

/**
 * Signcrypts a report and hands it, in a session of its own, to the forwarder of that name. Until
 * its IOE_EVENT_SENT, the other calls that send give IOE_ERR_BUSY.
 */
IOE_CHECKED int ioe_node_send_report(struct ioe_node *node, ioe_address forwarder,
				     struct ioe_bytes forwarder_name, struct ioe_bytes payload);

/** The same with no forwarder. Whoever sees the link's addresses can tell who sent it. */
IOE_CHECKED int ioe_node_send_report_directly(struct ioe_node *node, struct ioe_bytes payload);

/** Sends a bulletin to a node or to all. It does not apply it here. */
IOE_CHECKED int ioe_node_send_bulletin(struct ioe_node *node, ioe_address to,
				       struct ioe_bytes bulletin);

/**
 * Begins a session with the device of that name, in place of any with that address. With its
 * gateway, a post-quantum node does so by a login, which needs the time: see docs/post-quantum.md.
 */
IOE_CHECKED int ioe_node_connect(struct ioe_node *node, ioe_address to, struct ioe_bytes name);

/** @retval IOE_ERR_NOT_FOUND There is no session with that address. */
IOE_CHECKED int ioe_node_send_private(struct ioe_node *node, ioe_address to,
				      struct ioe_bytes payload);

/**
 * Ends the session on this side only, and gives up a handshake that this node began. With
 * IOE_TO_GATEWAY it ends that of ioe_node_send_sealed() too.
 */
int ioe_node_disconnect(struct ioe_node *node, ioe_address address);

/**
 * The proof that this device is not revoked, to send beside a signature of your own. It is empty
 * while the bulletin lists every revoked name. Handshakes carry it by themselves.
 *
 * @param proof Holds until the next call to the node.
 * @retval IOE_ERR_NO_PROOF It has none, and asks its gateway.
 */
IOE_CHECKED int ioe_node_proof(struct ioe_node *node, struct ioe_bytes *proof);

/** Makes a gateway announce at its next poll, after any bulletin that it has not yet sent. */
int ioe_node_announce(struct ioe_node *node);

/**
 * Makes a node ask at its next poll for a later bulletin and an announcement, and for new keys if
 * they are due. One that has slept should then wait for IOE_EVENT_EPOCH.
 *
 * @retval IOE_ERR_STATE It does not know where its gateway is.
 */
int ioe_node_catch_up(struct ioe_node *node);

#ifdef __cplusplus
}
#endif

#endif /* IOE_NODE_H_ */
