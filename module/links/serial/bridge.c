/* SPDX-License-Identifier: Apache-2.0 */

/* SLIP frames with a checksum, and one unconfirmed packet at a time in each direction. */

#include <ioe/bridge.h>

#include "arch/bytes.h"
#include "schemes/checks.h"

#define END         0xc0
#define ESC         0xdb
#define ESCAPED_END 0xdc
#define ESCAPED_ESC 0xdd

#define CONFIRMATION 0
#define HEADER_SIZE  9
#define OVERHEAD     (HEADER_SIZE + IOE_CHECKSUM_SIZE)

#define FIRST_WAIT_MS   500U
#define LONGEST_WAIT_MS 4000U
/* What a KB takes at 115,200 baud. */
#define MS_PER_KB       90U

struct bridge {
	uint32_t loaded;
	/* Two frames of this size: the one arriving, then the one that is being sent. */
	uint8_t *buffer;
	size_t frame_max;

	/* Above frame_max once the frame is spoilt. */
	size_t arrived;
	bool is_escaped;
	bool has_taken;
	bool must_confirm;
	uint32_t last_taken;

	uint32_t sequence;
	/* 0 once it is confirmed. */
	size_t unconfirmed_len;
	/* No wait comes before the first time. */
	uint32_t sent_at, wait_ms;

	/* The frame that is going out, or NULL. Its place counts the END before it. */
	const uint8_t *writing;
	size_t writing_len, place;
	uint8_t second_byte;
	uint8_t confirmation[OVERHEAD];
};

IOE_ASSERT_FITS(struct bridge, struct ioe_bridge);
_Static_assert(IOE_BRIDGE_OVERHEAD == OVERHEAD, "the public size is out of date");

int ioe_bridge_init(struct ioe_bridge *bridge, uint8_t *buffer, size_t body_max, uint32_t random)
{
	if (bridge == NULL || buffer == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_input_check(buffer, body_max, IOE_BRIDGE_BODY_MAX));
	*(struct bridge *)bridge = (struct bridge){.loaded = IOE_LOADED,
						   .buffer = buffer,
						   .frame_max = OVERHEAD + body_max,
						   .sequence = random};
	return 0;
}

bool ioe_bridge_is_idle(const struct ioe_bridge *bridge)
{
	return ioe_is_loaded(bridge) && ((const struct bridge *)bridge)->unconfirmed_len == 0;
}

static size_t write_frame(uint8_t *frame, uint32_t sequence, const struct ioe_bridge_packet *packet)
{
	const size_t len = HEADER_SIZE + packet->body_len;

	frame[0] = IOE_FORMAT_VERSION;
	frame[1] = packet->kind;
	ioe_put_be32(frame + 2, sequence);
	frame[6] = packet->lane;
	ioe_put_be16(frame + 7, packet->address);
	ioe_append(frame + HEADER_SIZE, (struct ioe_field){packet->body, packet->body_len});
	ioe_put_be32(frame + len, ioe_checksum(frame, len));
	return len + IOE_CHECKSUM_SIZE;
}

int ioe_bridge_send(struct ioe_bridge *bridge, const struct ioe_bridge_packet *packet)
{
	struct bridge *state = (struct bridge *)bridge;

	if (!ioe_is_loaded(bridge) || packet == NULL || packet->kind == CONFIRMATION) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_input_check(packet->body, packet->body_len, state->frame_max - OVERHEAD));

	uint8_t *frame = state->buffer + state->frame_max;

	/* The next frame's first END cuts this one short. */
	if (state->writing == frame) {
		state->writing = NULL;
	}
	state->unconfirmed_len = write_frame(frame, ++state->sequence, packet);
	state->wait_ms = 0;
	return 0;
}

static bool choose_frame(struct bridge *state, uint32_t now)
{
	if (state->must_confirm) {
		state->must_confirm = false;
		state->writing = state->confirmation;
		state->writing_len = write_frame(state->confirmation, state->last_taken,
						 &(struct ioe_bridge_packet){.kind = CONFIRMATION});
	} else if (state->unconfirmed_len > 0 && now - state->sent_at >= state->wait_ms) {
		state->writing = state->buffer + state->frame_max;
		state->writing_len = state->unconfirmed_len;
	}
	state->place = 0;
	state->second_byte = 0;
	return state->writing != NULL;
}

static void finish_frame(struct bridge *state, uint32_t now)
{
	if (state->writing != state->confirmation) {
		/* A long frame may still lie in the driver's buffers. */
		const uint32_t first_ms =
			FIRST_WAIT_MS + (uint32_t)state->writing_len / 1024 * MS_PER_KB;
		const uint32_t wait_ms = state->wait_ms > 0 ? 2 * state->wait_ms : first_ms;

		state->wait_ms = wait_ms < LONGEST_WAIT_MS ? wait_ms : LONGEST_WAIT_MS;
		state->sent_at = now;
	}
	state->writing = NULL;
}

static uint8_t next_byte(struct bridge *state, uint32_t now)
{
	uint8_t byte = state->second_byte;

	if (byte != 0) {
		state->second_byte = 0;
		return byte;
	}
	if (state->place++ == 0) {
		return END;
	}
	if (state->place - 2 == state->writing_len) {
		finish_frame(state, now);
		return END;
	}
	byte = state->writing[state->place - 2];
	if (byte != END && byte != ESC) {
		return byte;
	}
	state->second_byte = byte == END ? ESCAPED_END : ESCAPED_ESC;
	return ESC;
}

int ioe_bridge_output(struct ioe_bridge *bridge, uint8_t *bytes, size_t *len, uint32_t now)
{
	struct bridge *state = (struct bridge *)bridge;
	size_t count = 0;

	if (!ioe_is_loaded(bridge)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_output_check(bytes, len, 1));
	while (count < *len && (state->writing != NULL || choose_frame(state, now))) {
		bytes[count++] = next_byte(state, now);
	}
	*len = count;
	return 0;
}

/* Whether it is a new packet. */
static bool take_frame(struct bridge *state, struct ioe_bridge_packet *packet)
{
	const uint8_t *frame = state->buffer;
	const size_t len = state->arrived - IOE_CHECKSUM_SIZE;

	if (state->arrived < OVERHEAD || state->arrived > state->frame_max || state->is_escaped ||
	    frame[0] != IOE_FORMAT_VERSION ||
	    ioe_get_be32(frame + len) != ioe_checksum(frame, len)) {
		return false;
	}

	const uint32_t sequence = ioe_get_be32(frame + 2);

	if (frame[1] == CONFIRMATION) {
		if (sequence == state->sequence) {
			state->unconfirmed_len = 0;
		}
		return false;
	}
	state->must_confirm = true;
	if (state->has_taken && sequence == state->last_taken) {
		return false;
	}
	state->has_taken = true;
	state->last_taken = sequence;
	*packet = (struct ioe_bridge_packet){frame[1], frame[6], ioe_get_be16(frame + 7),
					     frame + HEADER_SIZE, len - HEADER_SIZE};
	return true;
}

static void take_byte(struct bridge *state, uint8_t byte)
{
	const bool was_escaped = state->is_escaped;

	state->is_escaped = !was_escaped && byte == ESC;
	if (state->is_escaped) {
		return;
	}
	if (state->arrived >= state->frame_max ||
	    (was_escaped && byte != ESCAPED_END && byte != ESCAPED_ESC)) {
		state->arrived = state->frame_max + 1;
	} else if (was_escaped) {
		state->buffer[state->arrived++] = byte == ESCAPED_END ? END : ESC;
	} else {
		state->buffer[state->arrived++] = byte;
	}
}

int ioe_bridge_input(struct ioe_bridge *bridge, struct ioe_bridge_packet *packet, size_t *used,
		     const uint8_t *bytes, size_t len)
{
	struct bridge *state = (struct bridge *)bridge;
	bool has_packet = false;

	if (!ioe_is_loaded(bridge) || packet == NULL || used == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_input_check(bytes, len, SIZE_MAX));
	for (*used = 0; *used < len && !has_packet; ++*used) {
		if (bytes[*used] == END) {
			has_packet = take_frame(state, packet);
			state->arrived = 0;
			state->is_escaped = false;
		} else {
			take_byte(state, bytes[*used]);
		}
	}
	return has_packet ? 0 : IOE_ERR_NOT_FOUND;
}
