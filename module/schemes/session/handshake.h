/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What every three-message handshake shares: the order of turns, retransmission, the transcript
 * and the key schedule. A scheme supplies one function for each message that it receives.
 */

#ifndef IOE_SCHEMES_SESSION_HANDSHAKE_H_
#define IOE_SCHEMES_SESSION_HANDSHAKE_H_

#include "schemes/random.h"
#include "schemes/session/session.h"

#define HANDSHAKE_MESSAGES  3
#define HANDSHAKE_TAG_SIZE  16
#define HANDSHAKE_SEEN_SIZE 16

struct handshake;

/*
 * Takes the awaited message, whose header has been read, and sets the output. It works on a copy,
 * which is kept only if it returns 0, and is wiped either way. An AVR has no room for one, so a
 * step of cls changes only the transcript and the ephemeral key until the message has proved good.
 */
typedef int (*handshake_step)(struct handshake *handshake, struct ioe_reader *message);

struct handshake_role {
	uint8_t first_type;
	/* NULL for the messages that this side sends. */
	handshake_step steps[HANDSHAKE_MESSAGES];
	/* Of the stack that those use. */
	uint16_t depth;
};

struct session_keys {
	struct ioe_aead_key initiator, responder;
};

struct handshake {
	uint32_t loaded;
	uint8_t suite;
	/* The index of a message. It passes HANDSHAKE_MESSAGES - 1 with the last that comes here.
	 */
	uint8_t awaited;
	bool has_keys;
	const struct handshake_role *role;
	const void *own_key;
	const void *verifier;
	const struct ioe_policy *policy;

	/* Only its name, until the peer has given its identity. */
	struct policy_peer peer;
	uint8_t transcript[IOE_SHA256_SIZE];
	/* Digests of the messages taken, at most two. */
	uint8_t seen[2][HANDSHAKE_SEEN_SIZE];
	uint16_t output_len;
	uint8_t output[IOE_HANDSHAKE_MESSAGE_MAX_SIZE];

	struct session_keys keys;
	/* Gone once this side has taken its last message. */
	struct {
		uint8_t random[IOE_RANDOM_SIZE];
		union {
			struct ioe_scalar ephemeral;
			/* What a responder needs to check the last message. */
			uint8_t retained[IOE_SCALAR_MAX_SIZE];
		};
	} secret;
};

/* What a scheme's connect and listen calls were given. */
struct handshake_start {
	const struct handshake_role *role;
	uint8_t suite;
	const void *own_key;
	const void *verifier;
	const struct ioe_policy *policy;
	const struct ioe_rng *rng;
	struct ioe_field ad;
	/* These two for an initiator only. */
	struct ioe_field peer_name;
	int (*write_first)(struct handshake *handshake);
};

int ioe_handshake_start(struct ioe_handshake *handshake, const struct handshake_start *start);

/* Makes message `index` the output, and returns its end. A first message also names the cipher. */
uint8_t *ioe_handshake_write(struct handshake *handshake, uint8_t index,
			     const struct ioe_field *fields, size_t count);

/* Adds a message, or part of one, to the transcript. */
int ioe_handshake_absorb(struct handshake *handshake, const uint8_t *data, size_t len);

/* HKDF of a shared secret, salted with the transcript so far. */
int ioe_handshake_derive(const struct handshake *handshake, void *out, size_t len,
			 const char *label, struct ioe_field secret);

/* Whether an identity is the one asked for, if this side connected. */
int ioe_handshake_check_name(const struct handshake *handshake, struct ioe_field identity);
/* The same, and it becomes the peer. */
int ioe_handshake_name_peer(struct handshake *handshake, struct ioe_field identity);

#endif /* IOE_SCHEMES_SESSION_HANDSHAKE_H_ */
