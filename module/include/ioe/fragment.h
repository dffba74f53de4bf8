/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Carries a long message over a link with short frames, which it paces and sends again after loss.
 * It does no I/O and no cryptography. Times are milliseconds from any start, and may wrap.
 *
 * Send one message at a time to each address, each with a new id.
 */

#ifndef IOE_FRAGMENT_H_
#define IOE_FRAGMENT_H_

#include <stdbool.h>

#include <ioe/keys.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A frame is this much longer than its piece of the message. A status is this long in all. */
#define IOE_FRAGMENT_HEADER_SIZE 8
/** Most pieces of one message, and most bytes in each. */
#define IOE_FRAGMENTS_MAX        255U
/** What ioe_fragmenter_next() gives while the transfer goes on. */
#define IOE_FRAGMENT_PENDING     1

struct ioe_fragment_pace {
	/** The most that the link carries at once. */
	uint16_t frame_size;
	/** The least time between frames. */
	uint16_t gap_ms;
	/** How long to wait for a status before asking again. */
	uint16_t retry_ms;
	/** How many such waits in a row may bring no progress. */
	uint8_t retries;
	/** How often to send the whole message to a group, which does not answer. */
	uint8_t rounds;
};

/** One message on its way out. */
struct ioe_fragmenter {
	uint64_t opaque[7];
};

/** What a reassembler knows of one sender. */
struct ioe_fragment_source {
	uint64_t opaque[3];
};

/** One message on its way in. */
struct ioe_fragment_slot {
	uint64_t opaque[6];
};

/** All the memory that receiving ever takes. */
struct ioe_reassembler_config {
	/** More of them than slots. */
	struct ioe_fragment_source *sources;
	size_t source_count;
	struct ioe_fragment_slot *slots;
	size_t slot_count;
	/** slot_count times message_max bytes. */
	uint8_t *buffer;
	size_t message_max;
	/** An unfinished message is dropped after this long with no frame. */
	uint32_t timeout_ms;
	/**
	 * With no slot free, a sender takes the slot of one that has lately held slots for this
	 * much longer than it has. Make it more than an honest message takes.
	 */
	uint32_t patience_ms;
};

struct ioe_reassembler {
	uint64_t opaque[10];
};

/** A status to send back, if `len` is not 0. */
struct ioe_fragment_status {
	uint8_t bytes[IOE_FRAGMENT_HEADER_SIZE];
	size_t len;
};

/** Who sent a frame or a message. One address may have one of each kind under way. */
struct ioe_fragment_origin {
	uint16_t address;
	bool to_group;
};

/** @param message 1 byte to IOE_FRAGMENTS_MAX pieces. Lent until the transfer ends. */
int ioe_fragmenter_start(struct ioe_fragmenter *fragmenter, const struct ioe_fragment_pace *pace,
			 uint16_t id, bool to_group, const uint8_t *message, size_t message_len);

/**
 * Gives the next frame if one is due, or else an empty one and how long to wait.
 *
 * @return IOE_FRAGMENT_PENDING; 0 once the receiver has taken the message, or the group has had its
 *         rounds; or IOE_ERR_TIMEOUT.
 */
int ioe_fragmenter_next(struct ioe_fragmenter *fragmenter, uint8_t *frame, size_t *frame_len,
			uint32_t *wait_ms, uint32_t now);

/** @retval IOE_ERR_TYPE It is no status, so perhaps a fragment. */
int ioe_fragmenter_take_status(struct ioe_fragmenter *fragmenter, const uint8_t *frame,
			       size_t frame_len);

int ioe_reassembler_init(struct ioe_reassembler *reassembler,
			 const struct ioe_reassembler_config *config, uint32_t now);

/**
 * Takes a frame. Call ioe_reassembler_take() after it.
 *
 * @retval IOE_ERR_TYPE It is no fragment, so perhaps a status.
 * @retval IOE_ERR_FULL It has no slot for now; its sender will try again.
 */
int ioe_reassembler_receive(struct ioe_reassembler *reassembler, struct ioe_fragment_status *status,
			    struct ioe_fragment_origin origin, const uint8_t *frame,
			    size_t frame_len, uint32_t now);

/**
 * Copies out a whole message: that of the sender with the least load.
 *
 * @retval IOE_ERR_NOT_FOUND None is whole.
 */
int ioe_reassembler_take(struct ioe_reassembler *reassembler, struct ioe_fragment_status *status,
			 struct ioe_fragment_origin *origin, uint8_t *message, size_t *message_len,
			 uint32_t now);

/** Counts work that a sender caused elsewhere, in milliseconds, towards its load. */
void ioe_reassembler_charge(struct ioe_reassembler *reassembler, struct ioe_fragment_origin origin,
			    uint32_t ms);

/**
 * For a minute, that sender's messages are confirmed only when it asks again, which leaves the
 * medium to others. Call it when ioe_node_receive() gives IOE_ERR_BUSY.
 */
void ioe_reassembler_slow(struct ioe_reassembler *reassembler, uint16_t address, uint32_t now);

/** How long a sender has lately held slots, with its charges. It fades with time. */
uint32_t ioe_reassembler_load(const struct ioe_reassembler *reassembler,
			      struct ioe_fragment_origin origin);

#ifdef __cplusplus
}
#endif

#endif /* IOE_FRAGMENT_H_ */
