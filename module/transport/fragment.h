/* SPDX-License-Identifier: Apache-2.0 */

/* The frames that a fragmenter and a reassembler exchange. Every byte counts, so they have no
 * suite. */

#ifndef IOE_TRANSPORT_FRAGMENT_H_
#define IOE_TRANSPORT_FRAGMENT_H_

#include <ioe/fragment.h>
#include <ioe/record_types.h>

#include "arch/bytes.h"
#include "schemes/checks.h"

/* A status tells of this many pieces after the first that is missing. */
#define STATUS_PIECES 16U

struct fragment_header {
	uint8_t type, version, id[2];
	uint8_t message_len[2];
	uint8_t piece_size;
	uint8_t index;
};

struct status_frame {
	uint8_t type, version, id[2];
	uint8_t is_taken;
	uint8_t first_missing;
	uint8_t received[2];
};

_Static_assert(sizeof(struct fragment_header) == IOE_FRAGMENT_HEADER_SIZE &&
		       sizeof(struct status_frame) == IOE_FRAGMENT_HEADER_SIZE,
	       "layout");

/* Within a struct ioe_fragmenter. A courier may move its message. */
struct fragmenter {
	uint32_t loaded;
	int result;
	const uint8_t *message;
	struct ioe_fragment_pace pace;
	uint16_t len;
	uint16_t id;
	bool to_group;
	bool has_sent;
	uint8_t piece_size;
	uint8_t count;
	/* Bit i is set if piece `first` + i is still to be sent in this burst. */
	uint32_t burst;
	uint8_t first;
	uint8_t last_sent;
	uint8_t most_received;
	/* Of waits for a status, or of rounds. */
	uint8_t attempts;
	uint32_t sent_at;
};

static inline size_t piece_count(size_t message_len, size_t piece_size)
{
	return (message_len + piece_size - 1) / piece_size;
}

static inline size_t piece_len(size_t message_len, size_t piece_size, size_t index)
{
	const size_t left = message_len - index * piece_size;

	return left < piece_size ? left : piece_size;
}

#endif /* IOE_TRANSPORT_FRAGMENT_H_ */
