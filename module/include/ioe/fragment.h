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

/** How a message is cut up and sent. */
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
	/** Room for the senders whose load is remembered. */
	struct ioe_fragment_source *sources;
	/** How many there are, which must be more than there are slots. */
	size_t source_count;
	/** Room for the messages that arrive at once. */
	struct ioe_fragment_slot *slots;
	/** How many there are. */
	size_t slot_count;
	/** Their bytes: `slot_count` times `message_max` of them. */
	uint8_t *buffer;
	/** The longest message. */
	size_t message_max;
	/** An unfinished message is dropped after this long with no frame. */
	uint32_t timeout_ms;
	/**
	 * With no slot free, a sender takes the slot of one that has lately held slots for this
	 * much longer than it has. Make it more than an honest message takes.
	 */
	uint32_t patience_ms;
};

/** Puts messages together again, and shares its slots fairly among their senders. */
struct ioe_reassembler {
	uint64_t opaque[10];
};

/** A receiver's answer, which says which pieces it lacks. */
struct ioe_fragment_status {
	/** The frame to send back. */
	uint8_t bytes[IOE_FRAGMENT_HEADER_SIZE];
	/** Its length, or 0 if there is nothing to send. */
	size_t len;
};

/** Who sent a frame or a message. One address may have one of each kind under way. */
struct ioe_fragment_origin {
	/** The sender's address. */
	uint16_t address;
	/** Whether it was sent to a group. */
	bool to_group;
};

/**
 * Begins to send a message.
 *
 * @param fragmenter Receives the transfer.
 * @param pace How to cut it up and send it.
 * @param id A number that tells it from this sender's earlier messages.
 * @param to_group Whether it is for a group, which does not answer.
 * @param message From 1 byte to IOE_FRAGMENTS_MAX pieces. It is lent until the transfer ends.
 * @param message_len Its length in bytes.
 */
int ioe_fragmenter_start(struct ioe_fragmenter *fragmenter, const struct ioe_fragment_pace *pace,
			 uint16_t id, bool to_group, const uint8_t *message, size_t message_len);

/**
 * Gives the next frame to send, if one is due.
 *
 * @param fragmenter The transfer.
 * @param frame Receives the frame, which is empty if none is due.
 * @param frame_len The buffer's size on entry, and the length written on success.
 * @param wait_ms Receives how long to wait before the next call.
 * @param now The time, in milliseconds.
 * @return IOE_FRAGMENT_PENDING; 0 once the receiver has taken the message, or the group has had its
 *        rounds; or IOE_ERR_TIMEOUT.
 */
int ioe_fragmenter_next(struct ioe_fragmenter *fragmenter, uint8_t *frame, size_t *frame_len,
			uint32_t *wait_ms, uint32_t now);

/**
 * Takes the receiver's answer.
 *
 * @param fragmenter The transfer.
 * @param frame What arrived.
 * @param frame_len Its length in bytes.
 * @retval IOE_ERR_TYPE It is no status, so perhaps a fragment.
 */
int ioe_fragmenter_take_status(struct ioe_fragmenter *fragmenter, const uint8_t *frame,
			       size_t frame_len);

/**
 * Starts a reassembler, with no message under way.
 *
 * @param reassembler Receives the state.
 * @param config Its memory and its times.
 * @param now The time, in milliseconds.
 */
int ioe_reassembler_init(struct ioe_reassembler *reassembler,
			 const struct ioe_reassembler_config *config, uint32_t now);

/**
 * Takes a frame. Call ioe_reassembler_take() after it.
 *
 * @param reassembler The reassembler.
 * @param status Receives the status to send back, if there is one.
 * @param origin The sender.
 * @param frame What arrived.
 * @param frame_len Its length in bytes.
 * @param now The time, in milliseconds.
 * @retval IOE_ERR_TYPE It is no fragment, so perhaps a status.
 * @retval IOE_ERR_FULL It has no slot for now; its sender will try again.
 */
int ioe_reassembler_receive(struct ioe_reassembler *reassembler, struct ioe_fragment_status *status,
			    struct ioe_fragment_origin origin, const uint8_t *frame,
			    size_t frame_len, uint32_t now);

/**
 * Copies out a whole message: that of the sender with the least load.
 *
 * @param reassembler The reassembler.
 * @param status Receives the status to send back, if there is one.
 * @param origin Receives the sender.
 * @param message Receives the message.
 * @param message_len The buffer's size on entry, and the length written on success.
 * @param now The time, in milliseconds.
 * @retval IOE_ERR_NOT_FOUND None is whole.
 */
int ioe_reassembler_take(struct ioe_reassembler *reassembler, struct ioe_fragment_status *status,
			 struct ioe_fragment_origin *origin, uint8_t *message, size_t *message_len,
			 uint32_t now);

/**
 * Counts work that a sender caused elsewhere towards its load.
 *
 * @param reassembler The reassembler.
 * @param origin The sender.
 * @param ms How many milliseconds the work took.
 */
void ioe_reassembler_charge(struct ioe_reassembler *reassembler, struct ioe_fragment_origin origin,
			    uint32_t ms);

/**
 * Slows a sender down. For a minute, its messages are confirmed only when it asks again, which
 * leaves the medium to others. Call it when ioe_node_receive() gives IOE_ERR_BUSY.
 *
 * @param reassembler The reassembler.
 * @param address The sender's address.
 * @param now The time, in milliseconds.
 */
void ioe_reassembler_slow(struct ioe_reassembler *reassembler, uint16_t address, uint32_t now);

/**
 * Tells how long a sender has lately held slots, with its charges. That fades with time.
 *
 * @param reassembler The reassembler.
 * @param origin The sender.
 * @return The load, in milliseconds.
 */
uint32_t ioe_reassembler_load(const struct ioe_reassembler *reassembler,
			      struct ioe_fragment_origin origin);

#ifdef __cplusplus
}
#endif

#endif /* IOE_FRAGMENT_H_ */
