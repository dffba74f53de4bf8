/* SPDX-License-Identifier: Apache-2.0 */

/* Only an uplink brings a downlink, so the node sends statuses for as long as it expects one. */

#include <ioe/frames.h>

#include <string.h>

#include "transport/fragment.h"

#define FRAME_MAX      255
/* A query then fits. */
#define FRAME_MIN      20
/* A network server often holds an answer for the uplink after, and one of those may be lost. */
#define SILENCES       3
#define RETRIES        8
/* Enough for any message, so that a network which always has more cannot keep the node awake. */
#define FETCHES_MAX    (2 * IOE_FRAGMENTS_MAX)
/* An announcement takes several downlinks, and all nodes share their gateway's duty cycle. */
#define ANNOUNCE_MS    (24 * 3600 * 1000U)
#define GATEWAY_ORIGIN ((struct ioe_fragment_origin){0})

struct frames {
	const struct ioe_frames_config *config;
	struct ioe_reassembler reassembler;
	struct ioe_fragment_source sources[2];
	struct ioe_fragment_slot slot;
	/* That of the last fragment. It is also what the node sends when it only listens. */
	struct ioe_fragment_status status;
	struct ioe_fragmenter *sending;
	uint16_t last_id;
	/* How many more uplinks may bring nothing. */
	uint8_t silences_left;
	/* Any frame but a fragment or a status, until the node takes it. */
	uint8_t short_len;
	uint8_t short_message[FRAME_MAX];
};

_Static_assert(sizeof(struct frames) <= sizeof(((struct ioe_frames *)0)->opaque), "too small");

static int exchange(struct frames *own, struct ioe_bytes up)
{
	uint8_t down[FRAME_MAX];
	size_t len = sizeof(down);
	struct ioe_fragment_status status;

	IOE_TRY(own->config->exchange(own->config->context, up, down, &len));
	if (len == 0 || len > sizeof(down)) {
		return 0;
	}
	if (down[0] == IOE_TYPE_FRAGMENT_STATUS) {
		(void)ioe_fragmenter_take_status(own->sending, down, len);
	} else if (down[0] == IOE_TYPE_FRAGMENT || down[0] == IOE_TYPE_FRAGMENT_THAT_ASKS) {
		down[0] = IOE_TYPE_FRAGMENT_THAT_ASKS;
		if (ioe_reassembler_receive(&own->reassembler, &status, GATEWAY_ORIGIN, down, len,
					    0) == 0 &&
		    status.len > 0) {
			own->status = status;
		}
		own->silences_left = SILENCES;
	} else {
		memcpy(own->short_message, down, len);
		own->short_len = (uint8_t)len;
	}
	return 0;
}

static int send_in_pieces(struct frames *own, struct ioe_bytes message)
{
	const struct ioe_fragment_pace pace = {.frame_size = own->config->frame_size,
					       .retries = RETRIES};
	struct ioe_fragmenter fragmenter;
	uint8_t frame[FRAME_MAX];
	uint32_t no_wait;
	int result;

	/* The first after a restart must not be taken for a repeat of the last before it. */
	own->last_id += own->last_id != 0 ? 1 : (uint16_t)ioe_checksum(message.data, message.len);
	IOE_TRY(ioe_fragmenter_start(&fragmenter, &pace, own->last_id, false, message.data,
				     message.len));
	own->sending = &fragmenter;
	do {
		size_t len = sizeof(frame);

		result = ioe_fragmenter_next(&fragmenter, frame, &len, &no_wait, 0);
		if (result == IOE_FRAGMENT_PENDING) {
			const int err = exchange(own, IOE_BYTES(frame, len));

			result = err != 0 ? err : result;
		}
	} while (result == IOE_FRAGMENT_PENDING);
	own->sending = NULL;
	return result;
}

static int send_letter(void *context, const struct ioe_letter *letter)
{
	struct frames *own = context;

	IOE_TRY(letter->message.len <= own->config->frame_size
			? exchange(own, letter->message)
			: send_in_pieces(own, letter->message));
	/* A reading has no answer, so it costs one frame and no more. */
	if (letter->lane != IOE_LANE_APPLICATION) {
		own->silences_left = SILENCES;
	}
	return 0;
}

int ioe_frames_open(struct ioe_frames *frames, const struct ioe_frames_config *config)
{
	if (frames == NULL || config == NULL || config->exchange == NULL ||
	    config->frame_size < FRAME_MIN) {
		return IOE_ERR_ARGUMENT;
	}

	struct frames *own = (struct frames *)frames->opaque;

	*own = (struct frames){.config = config,
			       .status = {{IOE_TYPE_FRAGMENT_STATUS, IOE_FORMAT_VERSION},
					  IOE_FRAGMENT_HEADER_SIZE}};
	frames->link =
		(struct ioe_link){.send = send_letter, .context = own, .announce = ANNOUNCE_MS};
	/* Its time stands still: a message waits for its last piece until another begins. */
	return ioe_reassembler_init(&own->reassembler,
				    &(struct ioe_reassembler_config){own->sources, 2, &own->slot, 1,
								     config->buffer,
								     config->buffer_size / 2, 1, 1},
				    0);
}

static bool fetch(struct frames *own)
{
	const struct ioe_fragment_status status = own->status;

	own->silences_left -= own->silences_left > 0;
	return exchange(own, IOE_BYTES(status.bytes, status.len)) == 0;
}

uint32_t ioe_frames_poll(struct ioe_frames *frames, struct ioe_node *node)
{
	struct frames *own = (struct frames *)frames->opaque;
	const size_t room = own->config->buffer_size / 2;
	uint8_t *message = own->config->buffer + room;
	/* Without any, the node's timers would only ask again for the answer that is on its way. */
	bool has_news = true;

	for (unsigned int turn = 0; turn < FETCHES_MAX; turn++) {
		struct ioe_fragment_origin origin;
		size_t len = room;

		if (own->short_len > 0) {
			len = own->short_len < room ? own->short_len : room;
			memcpy(message, own->short_message, len);
			own->short_len = 0;
		} else if (ioe_reassembler_take(&own->reassembler, &own->status, &origin, message,
						&len, 0) == 0) {
			/* Or the gateway would repeat it, while the node answers. */
			(void)fetch(own);
		} else {
			len = 0;
		}
		if (len > 0) {
			(void)ioe_node_receive(node, (struct ioe_origin){0},
					       IOE_BYTES(message, len));
			/* An announcement follows each bulletin. */
			has_news = message[0] != IOE_TYPE_BULLETIN;
			continue;
		}
		if (!has_news && own->silences_left > 0 && fetch(own)) {
			continue;
		}
		has_news = false;

		const uint32_t wait_ms = ioe_node_poll(node);

		if (wait_ms > 0 && own->short_len == 0 &&
		    (own->silences_left == 0 || !fetch(own))) {
			return wait_ms;
		}
	}
	own->silences_left = 0;
	return ioe_node_poll(node);
}
