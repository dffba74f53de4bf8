/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Handshakes, and the encrypted session in which each of them ends. Neither does any I/O.
 *
 * ioe_cls_connect() or ioe_idka_connect() starts a handshake on one side, and the matching
 * `*_listen()` on the other. Both sides then follow one rule:
 *
 *     send ioe_handshake_output(), if it is not empty, at the start, after each
 *     ioe_handshake_receive() that gives 0 or IOE_ERR_REPEATED, and after a silence,
 *     until ioe_handshake_finish() gives the session.
 *
 * The side that connects finishes first. If its last message is lost, the other side repeats its
 * own, so go on receiving and answering until a session message arrives.
 */

#ifndef IOE_SESSION_H_
#define IOE_SESSION_H_

#include <ioe/policy.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef __AVR__
/** Longest message of a cls or idka handshake. */
#define IOE_HANDSHAKE_MESSAGE_MAX_SIZE 291
#endif

/** A session message is this much longer than its plaintext. */
#define IOE_SESSION_OVERHEAD      23
/** Longest plaintext. */
#define IOE_SESSION_PLAINTEXT_MAX 16384U
/** Most messages in each direction: what AES can safely take under one key, at that length. */
#define IOE_SESSION_MESSAGES_MAX  8388608UL
/** A message opens, once, unless one this much later has opened before it. */
#define IOE_SESSION_WINDOW        64

/** Stack that the ioe_session_*() calls need on a Cortex-M. */
#define IOE_SESSION_STACK_SIZE 1536

/** One side of one handshake. Secret until it is finished: ioe_wipe() it if you give up. */
struct ioe_handshake {
	IOE_OPAQUE_(91, IOE_AVR_HANDSHAKE_);
};

/** Secret: ioe_wipe() it when done. Never copy or store one, or a nonce may be used twice. */
struct ioe_session {
	IOE_OPAQUE_(28, IOE_AVR_SESSION_);
};

/**
 * Takes a message from the other side. A message that is refused changes nothing, so the
 * handshake can still finish.
 *
 * @retval IOE_ERR_REPEATED It was taken before: the answer may have been lost.
 * @retval IOE_ERR_STATE    It is out of turn: early, or this side's own, reflected.
 * @retval IOE_ERR_MISMATCH It names another peer, suite or cipher.
 * @retval IOE_ERR_TAKEN    This listener has answered another first message. Keep it, since anyone
 *                          can send one, and offer this message to a new listener.
 * @retval IOE_ERR_FORGED   The sender lacks the key, or the messages or associated data differ.
 * @return Also the errors of ioe_policy_check(), for the peer.
 */
int ioe_handshake_receive(struct ioe_handshake *handshake, const uint8_t *message,
			  size_t message_len);

/** Copies out the message to send: the same bytes each time, or none. */
int ioe_handshake_output(const struct ioe_handshake *handshake, uint8_t *message,
			 size_t *message_len);

/**
 * Hands over the session, once, and leaves no secret in the handshake.
 *
 * @param peer Who is at the other end. A listener must check that this name and these rights are
 *             welcome: any enrolled device can connect.
 * @retval IOE_ERR_STATE The peer is not yet authenticated, or the session was already taken.
 */
int ioe_handshake_finish(struct ioe_handshake *handshake, struct ioe_session *session,
			 struct ioe_identity *peer);

/**
 * Encrypts a message.
 *
 * @param message Needs plaintext_len + IOE_SESSION_OVERHEAD bytes. It must not overlap an input.
 * @retval IOE_ERR_EXHAUSTED IOE_SESSION_MESSAGES_MAX were sent: make a new handshake.
 * @return Also the errors of ioe_policy_check(), for the peer.
 */
int ioe_session_seal(struct ioe_session *session, uint8_t *message, size_t *message_len,
		     const uint8_t *ad, size_t ad_len, const uint8_t *plaintext,
		     size_t plaintext_len);

/**
 * Decrypts a message. Messages may be lost or come out of order.
 *
 * @param plaintext Needs message_len - IOE_SESSION_OVERHEAD bytes. It must not overlap an input.
 * @retval IOE_ERR_REPEATED A message with this number has been opened.
 * @retval IOE_ERR_STALE    It is too far behind to tell.
 * @return Also the errors of ioe_policy_check(), for the peer.
 */
int ioe_session_open(struct ioe_session *session, uint8_t *plaintext, size_t *plaintext_len,
		     const uint8_t *ad, size_t ad_len, const uint8_t *message, size_t message_len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_SESSION_H_ */
