/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A *node* runs a device's part of a fleet's life on any link, as a sensor, a forwarder or a
 * gateway. docs/node.md has a whole example.
 *
 * It finds its gateways, takes bulletins and the time, renews its keys and answers handshakes by
 * itself, with the keys of a service. It does no I/O and starts no thread, so hand it whatever
 * arrives, and call ioe_node_poll(). One thread at a time may use it.
 *
 * A call that sends gives 0 or an error if the link is done at once. Otherwise it gives
 * IOE_PENDING, and an event has the result. No result says that the other side accepted the
 * message.
 */

#ifndef IOE_NODE_H_
#define IOE_NODE_H_

#include <ioe/calls.h>
#include <ioe/link.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What has happened. Each comment names the members of struct ioe_event that are set. */
enum ioe_event_type {
	/** A gateway has taken a signed reading. It has `identity` and `payload`. */
	IOE_EVENT_READING,
	/**
	 * A gateway has opened an anonymous report. It has `payload`, and its source is the
	 * forwarder.
	 */
	IOE_EVENT_REPORT,
	/** A bulletin has come, and now applies. */
	IOE_EVENT_BULLETIN,
	/** The gateway announced an epoch, so readings can be sent. */
	IOE_EVENT_EPOCH,
	/** A handshake has ended. Any enrolled device can connect, so check `identity`. */
	IOE_EVENT_SESSION,
	/** A message has come in a session. It has `identity` and `payload`. */
	IOE_EVENT_PRIVATE,
	/** A forwarder has taken a report from the device in `identity`. */
	IOE_EVENT_FORWARDING,
	/** A parcel of new keys has come. */
	IOE_EVENT_RENEWAL,
	/** A reading, report, bulletin or private message whose call gave IOE_PENDING has ended. */
	IOE_EVENT_SENT,
	/** The handshake that this node began with `source` has ended. */
	IOE_EVENT_CONNECTED,
	/**
	 * At a gateway on a computer, the peer in `identity` is now refused, and `result` says why.
	 */
	IOE_EVENT_SESSION_ENDED,
	/** Something that the node does by itself has failed, and `payload` says what, as text. */
	IOE_EVENT_WARNING,
	/**
	 * A signed command has come. If `result` is 0, carry out `payload`, which the sender in
	 * `identity` signed. ioe_service_accept_command() has the rules.
	 */
	IOE_EVENT_COMMAND,
};

/** What a node tells its handler. The pointers hold only until the handler returns. */
struct ioe_event {
	/** What has happened. */
	enum ioe_event_type type;
	/** If it is not 0, a message was refused or a call has failed, and this is the error. */
	int result;
	/**
	 * The address that the message came from. Anyone can claim any address, so trust only the
	 * identity.
	 */
	ioe_address source;
	/** Who sent the message, in the events that say so. */
	const struct ioe_identity *identity;
	/** What the message says, in the events that have one. */
	struct ioe_bytes payload;
	/** The message as it arrived. The manager needs that of a report in order to trace it. */
	struct ioe_bytes message;
};

/**
 * The handle of each key. A node has no use for a message whose key is 0. To change one, start from
 * a copy of ioe_node_standard_keys.
 */
struct ioe_node_keys {
	/**
	 * The device's own key. In a mixed fleet, IOE_HANDLE_LOGIN_KEY here makes it sign its
	 * readings with pqid. A node renews its keys only if this is that handle or IOE_HANDLE_KEY.
	 */
	ioe_handle key;
	/** The authority that verifies peers and gateways. */
	ioe_handle authority;
	/** The key that verifies bulletins. */
	ioe_handle issuer;
	/** The gsc key that sends reports. */
	ioe_handle member;
	/** The receiver that they are encrypted to. */
	ioe_handle destination;
	/** At a gateway, the key that opens reports. */
	ioe_handle receiver;
	/** At a gateway, the group that verifies them. */
	ioe_handle group;
	/** With this key, ioe_node_connect() uses idka in place of cls. */
	ioe_handle idka_node;
	/** The key that answers such a handshake. */
	ioe_handle idka_server;
	/** While the idka master key rolls over, a server answers with this one too. */
	ioe_handle earlier_idka_server;
};

/** A node's times, in milliseconds. To change one, start from a copy of ioe_node_standard_pace. */
struct ioe_node_pace {
	/**
	 * The time between a gateway's announcements, or between a node's requests for one. The
	 * standard, 0, leaves it to the link: a day on short frames, and otherwise 10 minutes,
	 * which is worth lengthening on a battery. A node that gets no answer asks again after
	 * 10 s, and after twice as long each time, up to this.
	 *
	 * A post-quantum announcement has about 6.2 KB. A gateway broadcasts that form only every
	 * sixth time, or with a new bulletin, and in a mixed fleet only once a node has asked for
	 * it. A post-quantum node that listens therefore waits six times as long before it asks,
	 * unless it has missed the announcement that follows a new bulletin.
	 */
	uint32_t announce;
	/**
	 * The longest random wait before a node asks for a bulletin that it has missed, so that a
	 * whole fleet does not ask at once. The standard is 2 minutes.
	 */
	uint32_t catch_up;
	/** Checks for a renewal are half to all of this apart. The standard is 6 hours. */
	uint32_t renewal;
	/**
	 * A handshake is given up after this. For a login, it counts from when the hello has left.
	 * The standard is 5 minutes.
	 */
	uint32_t handshake;
	/**
	 * An unfinished handshake gives way to a newcomer if its sender's load, which the link's
	 * `charge` tells, is higher by this much. The standard is 15 s.
	 */
	uint32_t patience;
	/** A forwarder gathers reports for half to all of this. The standard is 1 minute. */
	uint32_t pool;
	/**
	 * The debt at which an address has to wait, as ioe_node_receive() explains. The standard,
	 * 0, means 8 s, and UINT32_MAX means no limit.
	 */
	uint32_t stranger;
};

/** The handles of handles.h, but for an idka node key. */
extern const struct ioe_node_keys ioe_node_standard_keys;
/** The times that a node keeps unless its configuration has others. */
extern const struct ioe_node_pace ioe_node_standard_pace;

/** What a node is to do. A sensor needs only `service`, `link` and `gateway_name`. */
struct ioe_node_config {
	/** Holds the keys. In Zephyr it is `&ioe_system_service`. */
	const struct ioe_service *service;
	/** Carries the messages. */
	const struct ioe_link *link;
	/**
	 * A node takes epochs and the time from the gateway of this name, and from the fleet's
	 * further ones, and asks them for what it lacks.
	 *
	 * `ioe init` names a gateway `ioe-gateway` unless it is told otherwise.
	 */
	struct ioe_bytes gateway_name;
	/**
	 * Makes the node a gateway, which announces epochs and takes readings. It needs
	 * CONFIG_IOE_SERVICE_GATEWAY, whose help has the limits of a gateway in firmware.
	 */
	bool is_gateway;
	/**
	 * If it is not 0, the node is a forwarder, and sends reports on to this address, which is
	 * usually IOE_TO_GATEWAY. It needs a pool from IOE_NODE_DEFINE_SIZED().
	 */
	ioe_address forward_to;
	/** A command's sender must have all these rights. With 0 the node takes no commands. */
	uint32_t command_rights;
	/**
	 * Makes signed readings compact. They then leave out the key and the epoch and have a
	 * shorter signature, so with P-256 they add 60 bytes to the payload.
	 *
	 * It needs `ioe gateway`, with no `--ad`. The node sends whole readings until the gateway
	 * says that it knows the key, and again while the node lacks that gateway's bulletin.
	 *
	 * Only that gateway can verify a compact reading, and a signer who spent 2^64 hashes could
	 * make one signature fit two payloads. So use whole readings as evidence against their
	 * sender.
	 */
	bool is_compact;
	/**
	 * Says that the node starts from a deep sleep, so that it does not ask for news.
	 *
	 * The gateway answers its first signed or sealed reading of each epoch with an
	 * announcement. The node then fetches any new bulletin, and asks for renewal if that is
	 * due, so let it sleep only once its link's poll has returned. A node that sends only
	 * reports must call ioe_node_catch_up() about daily.
	 */
	bool has_woken;
	/** The handles of its keys, or NULL for the standard ones. */
	const struct ioe_node_keys *keys;
	/** Its times, or NULL for the standard ones. */
	const struct ioe_node_pace *pace;
	/**
	 * Is told each event, and may be NULL. It runs inside ioe_node_receive(), ioe_node_poll()
	 * or ioe_node_sent(). It may make any of the node's calls but the first two of those.
	 */
	void (*handler)(const struct ioe_event *event, void *context);
	/** Is passed to the handler. */
	void *context;
};

/** A node and its memory. IOE_NODE_DEFINE() makes one. */
struct ioe_node {
	/** The longest message, in bytes. */
	size_t message_max;
	/** Handshakes and sessions at once: at least 2, and at most the service's channels. */
	size_t peers;
	/** How many reports a forwarder holds, which must be at least 2. Others have 0. */
	size_t pool;
	/** As many words as IOE_NODE_WORDS() gives, which are zero at first. */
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

/** How many 64-bit words of memory a node of that size needs. */
#define IOE_NODE_WORDS(message_max, peers, pool)                                                   \
	(94 + IOE_NODE_PROOF_WORDS_ + 15 * (size_t)(peers) + 13 * (size_t)(pool) +                 \
	 (2 + (size_t)(pool)) * (((size_t)(message_max) + 7) / 8))

/**
 * Defines a static node, with room for four sessions if the build has any.
 *
 * @param name The variable's name.
 * @param message_max The longest message, a bulletin included: from 512 bytes to
 *        CONFIG_IOE_SERVICE_DATA_SIZE. Give a post-quantum node all of that.
 */
#define IOE_NODE_DEFINE(name, message_max)                                                         \
	IOE_NODE_DEFINE_SIZED(name, message_max, IOE_NODE_PEERS_, 0)
/**
 * Defines a static node with other limits.
 *
 * @param name The variable's name.
 * @param message_max As for IOE_NODE_DEFINE().
 * @param peers Handshakes and sessions at once: at least 2, and at most the service's channels.
 * @param pool How many reports a forwarder holds, or 0.
 */
#define IOE_NODE_DEFINE_SIZED(name, message_max, peers, pool)                                      \
	static uint64_t name##_memory[IOE_NODE_WORDS(message_max, peers, pool)];                   \
	static struct ioe_node name = {message_max, peers, pool, name##_memory}

/**
 * Starts a node. It sends nothing until it is polled.
 *
 * @param node The node.
 * @param config What it is to do. This is lent for good.
 * @retval IOE_ERR_UNSUPPORTED The build, or the node's pool, has no room for a role that it sets.
 * @retval IOE_ERR_EXISTS It has been started.
 */
IOE_CHECKED int ioe_node_start(struct ioe_node *node, const struct ioe_node_config *config);

/**
 * Does and sends whatever is due. Call it before each wait.
 *
 * @param node The node.
 * @return The milliseconds until more is due.
 */
uint32_t ioe_node_poll(struct ioe_node *node);

/**
 * Takes whatever bytes have arrived, as one message, and tells the handler.
 *
 * Only an authentic message changes what a node knows, and a query is answered to its sender alone.
 * In a mixed fleet, a node ignores the form of a message that it does not obey, and raises no
 * event.
 *
 * Each message that is refused, or proves nothing, puts its address in debt for four times its
 * estimated cost. At a debt of `pace.stranger`, or of four messages if that is more, the address
 * has to wait until time has paid some off. In the long run it thus gets an answer to a query every
 * 10 s, and to a handshake every 4 s.
 *
 * Each kind of work has its own debt, so junk handshakes do not shut out readings. A node remembers
 * ten debts. It cannot stop a flood from ever new addresses, or one that forges an honest sender's.
 *
 * @param node The node.
 * @param origin Where the bytes came from.
 * @param message The bytes.
 * @retval IOE_ERR_BUSY That address is in debt.
 * @return Otherwise 0, or why the message was refused or is of no use here.
 */
int ioe_node_receive(struct ioe_node *node, struct ioe_origin origin, struct ioe_bytes message);

/**
 * Tells the node that a letter for which its link returned IOE_PENDING has ended.
 *
 * @param node The node.
 * @param lane The letter's lane.
 * @param result 0 if it has arrived, or the error with which it was given up.
 */
void ioe_node_sent(struct ioe_node *node, uint32_t lane, int result);

/**
 * Signs a reading and sends it. Anyone can read its payload. With P-256 it adds 126 bytes and the
 * device's name, and with pqid about 6.2 KB.
 *
 * If it is for IOE_TO_GATEWAY and the link fails, it goes to each other gateway that the node has
 * heard, and keeps its receipt. That needs a link that can broadcast.
 *
 * @param node The node.
 * @param to The gateway's address, or IOE_TO_GATEWAY.
 * @param payload What to send.
 * @retval IOE_ERR_NO_EPOCH It has heard no announcement, and asks for one.
 * @retval IOE_ERR_LENGTH The reading would be longer than the node's longest message.
 */
IOE_CHECKED int ioe_node_send_reading(struct ioe_node *node, ioe_address to,
				      struct ioe_bytes payload);

/**
 * Encrypts a reading in a session with `ioe gateway`, and sends it. Both ends store that session,
 * so it outlasts restarts and deep sleep. It adds only 27 bytes under either scheme, so prefer it
 * on a battery. It needs CONFIG_IOE_CLS_HANDSHAKE, or a pqid login.
 *
 * The session ends when either side is revoked, expires or gets new keys, when the login authority
 * is retired, and with ioe_node_disconnect(). A thief of either end can read all of its messages,
 * earlier ones included, so disconnect now and then.
 *
 * A counter that comes again, as after flash is restored, is refused, and shows only whether the
 * two payloads are equal. A gateway that has lost the session refuses one reading and tells the
 * node, which starts afresh.
 *
 * The node also logs in again if the confirmation of its login was lost.
 *
 * @param node The node.
 * @param payload What to send: from 1 to 8,192 bytes.
 * @retval IOE_ERR_NO_EPOCH As for a signed reading.
 * @retval IOE_ERR_NOT_FOUND It has no session, and begins one. Try again after IOE_EVENT_CONNECTED.
 */
IOE_CHECKED int ioe_node_send_sealed(struct ioe_node *node, struct ioe_bytes payload);

/**
 * Signcrypts an anonymous report and hands it, in a session of its own, to a forwarder. Until its
 * IOE_EVENT_SENT, the other calls that send give IOE_ERR_BUSY. It needs CONFIG_IOE_GSC and
 * CONFIG_IOE_CLS_HANDSHAKE.
 *
 * The sender gets no receipt from the gateway. A forwarder loses a report if it restarts, has no
 * room for it, or cannot reach the gateway.
 *
 * A report is never sent again to another gateway, and its epoch shows which one it is for.
 *
 * @param node The node.
 * @param forwarder The forwarder's address.
 * @param forwarder_name Its name.
 * @param payload What to send. A report that is the only one of its length can be told from the
 *        others, so give all reports one length.
 */
IOE_CHECKED int ioe_node_send_report(struct ioe_node *node, ioe_address forwarder,
				     struct ioe_bytes forwarder_name, struct ioe_bytes payload);

/**
 * Sends an anonymous report straight to the gateway. Whoever sees the link's addresses can tell who
 * sent it.
 *
 * @param node The node.
 * @param payload What to send.
 */
IOE_CHECKED int ioe_node_send_report_directly(struct ioe_node *node, struct ioe_bytes payload);

/**
 * Passes a bulletin on. It does not apply it here.
 *
 * @param node The node.
 * @param to A node's address, or IOE_TO_ALL.
 * @param bulletin The bulletin.
 */
IOE_CHECKED int ioe_node_send_bulletin(struct ioe_node *node, ioe_address to,
				       struct ioe_bytes bulletin);

/**
 * Begins a session with another device, in place of any with that address. IOE_EVENT_CONNECTED has
 * the result. It needs CONFIG_IOE_CLS_HANDSHAKE, or idka, or with the gateway a pqid login.
 *
 * A post-quantum node logs in to its gateway, for which it needs its login key and the provider in
 * their standard handles. It refuses a cls or idka session in the name of any gateway with
 * IOE_ERR_DENIED, and one that it had before it moved over ends. Devices with pqid alone have no
 * sessions with each other.
 *
 * Neither end of a login keeps its hello or answer. If one is lost, the event has an error after
 * `pace.handshake`, and you call again. If the node's clock stood still, the gateway answers with
 * the time, and the node sends a new hello by itself.
 *
 * @param node The node.
 * @param to The device's address, or IOE_TO_GATEWAY.
 * @param name The name that it must prove.
 * @retval IOE_ERR_NO_TIME A login needs the time, which the node now asks for.
 */
IOE_CHECKED int ioe_node_connect(struct ioe_node *node, ioe_address to, struct ioe_bytes name);

/**
 * Encrypts a message in a session, and sends it. If the confirmation of a login was lost and the
 * link did not notice, the message is lost with no word.
 *
 * @param node The node.
 * @param to The address that the session is with.
 * @param payload What to send.
 * @retval IOE_ERR_NOT_FOUND There is no session with that address.
 */
IOE_CHECKED int ioe_node_send_private(struct ioe_node *node, ioe_address to,
				      struct ioe_bytes payload);

/**
 * Ends a session on this side only, and gives up a handshake that this node began.
 *
 * @param node The node.
 * @param address The address that the session is with. IOE_TO_GATEWAY also ends the session of
 *        ioe_node_send_sealed(). The gateway learns that only when its next order is lost.
 */
int ioe_node_disconnect(struct ioe_node *node, ioe_address address);

/**
 * Gives the proof that this device is not revoked, to send beside a signature of your own. It is
 * empty while the bulletin lists every revoked name. Handshakes carry it by themselves.
 *
 * @param node The node.
 * @param proof Receives the proof, which holds until the next call to the node.
 * @retval IOE_ERR_NO_PROOF It has none, and asks its gateway.
 */
IOE_CHECKED int ioe_node_proof(struct ioe_node *node, struct ioe_bytes *proof);

/**
 * Makes a gateway announce at its next poll, after any bulletin that it has not yet sent.
 *
 * @param node The node.
 * @retval IOE_ERR_STATE The node is not a gateway.
 */
int ioe_node_announce(struct ioe_node *node);

/**
 * Makes a node ask at its next poll for a later bulletin and an announcement, and for new keys if
 * they are due. One that has slept should then wait for IOE_EVENT_EPOCH.
 *
 * A node that may have slept for over a week should do this before a report, since a gateway
 * refuses a report whose epoch has closed.
 *
 * @param node The node.
 * @retval IOE_ERR_STATE It does not know where its gateway is.
 */
int ioe_node_catch_up(struct ioe_node *node);

#ifdef __cplusplus
}
#endif

#endif /* IOE_NODE_H_ */
