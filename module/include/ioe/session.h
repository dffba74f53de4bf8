/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Handshakes, and the encrypted session in which each of them ends. Neither does any I/O or has a
 * timer. samples/key_agreement shows both sides.
 *
 * ioe_cls_connect() or ioe_idka_connect() starts a handshake on one side, and the matching
 * `*_listen()` on the other. Both sides then follow these rules:
 * - At the start, and after a silence, send what ioe_handshake_output() gives, unless it is empty.
 * - When ioe_handshake_receive() gives 0, send the output, and try ioe_handshake_finish().
 * - When it gives IOE_ERR_REPEATED, send the output again, since the last may have been lost.
 * - When it gives IOE_ERR_TAKEN, offer the message to a new listener. After any other error, drop
 *   it.
 *
 * The side that connects finishes first. If its last message is lost, the other side repeats its
 * own, so go on receiving and answering until a session message arrives.
 *
 * A first message is not authenticated, so anyone can occupy a listener and cost it one answer.
 * Limit the rate of such messages, and time listeners out.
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

/**
 * One end of a session. It lives in RAM only, so make a new handshake after a restart. Never copy
 * or store one, or a nonce may be used twice. It is secret, so ioe_wipe() it when you are done.
 */
struct ioe_session {
	IOE_OPAQUE_(28, IOE_AVR_SESSION_);
};

/**
 * Takes a message from the other side. A message that is refused changes nothing, so the handshake
 * can still finish.
 *
 * @param handshake This side's state.
 * @param message What arrived.
 * @param message_len Its length in bytes.
 * @retval IOE_ERR_REPEATED It was taken before: the answer may have been lost.
 * @retval IOE_ERR_STATE It is out of turn: early, or this side's own, reflected.
 * @retval IOE_ERR_MISMATCH It names another peer, suite or cipher.
 * @retval IOE_ERR_TAKEN This listener has answered another first message. Keep it, since anyone can
 *        send one, and offer this message to a new listener.
 * @retval IOE_ERR_FORGED The sender lacks the key, or the messages or associated data differ.
 * @return Also the errors of ioe_policy_check(), for the peer.
 */
int ioe_handshake_receive(struct ioe_handshake *handshake, const uint8_t *message,
			  size_t message_len);

/**
 * Copies out the message to send. A retransmission has the same bytes.
 *
 * @param handshake This side's state.
 * @param message Receives the message, which is empty if there is none to send.
 * @param message_len The buffer's size on entry, and the length written on success.
 */
int ioe_handshake_output(const struct ioe_handshake *handshake, uint8_t *message,
			 size_t *message_len);

/**
 * Hands over the session, once, and leaves no secret in the handshake.
 *
 * @param handshake This side's state.
 * @param session Receives the session.
 * @param peer Receives who is at the other end. Any enrolled device can connect, so a listener must
 *        check that this name and these rights are welcome.
 * @retval IOE_ERR_STATE The peer is not yet authenticated, or the session was already taken.
 */
int ioe_handshake_finish(struct ioe_handshake *handshake, struct ioe_session *session,
			 struct ioe_identity *peer);

/**
 * Encrypts a message.
 *
 * @param session The session.
 * @param message Receives the message, which is IOE_SESSION_OVERHEAD longer than the plaintext. It
 *        must not overlap an input.
 * @param message_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param plaintext What to send: at most IOE_SESSION_PLAINTEXT_MAX bytes.
 * @param plaintext_len Its length in bytes.
 * @retval IOE_ERR_EXHAUSTED IOE_SESSION_MESSAGES_MAX were sent: make a new handshake.
 * @return Also the errors of ioe_policy_check(), for the peer.
 */
int ioe_session_seal(struct ioe_session *session, uint8_t *message, size_t *message_len,
		     const uint8_t *ad, size_t ad_len, const uint8_t *plaintext,
		     size_t plaintext_len);

/**
 * Decrypts a message. Messages may be lost or come out of order, but each opens only once.
 *
 * @param session The session.
 * @param plaintext Receives the plaintext, which is IOE_SESSION_OVERHEAD shorter than the message.
 *        It must not overlap an input.
 * @param plaintext_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param message What arrived.
 * @param message_len Its length in bytes.
 * @retval IOE_ERR_REPEATED A message with this number has been opened.
 * @retval IOE_ERR_STALE It is too far behind to tell.
 * @return Also the errors of ioe_policy_check(), for the peer.
 */
int ioe_session_open(struct ioe_session *session, uint8_t *plaintext, size_t *plaintext_len,
		     const uint8_t *ad, size_t ad_len, const uint8_t *message, size_t message_len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_SESSION_H_ */
