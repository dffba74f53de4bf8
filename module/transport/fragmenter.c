/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Sends a burst, whose last frame asks for a status, then whatever that status lacks. The receiver
 * is always believed, so a transfer also resumes when it has lost pieces that it once had.
 */

#include <string.h>

#include "transport/fragment.h"

IOE_ASSERT_FITS(struct fragmenter, struct ioe_fragmenter);

static void plan_burst(struct fragmenter *f, uint8_t first, uint32_t received)
{
	const unsigned int left = f->count - first;
	const unsigned int span = left <= STATUS_PIECES ? left : STATUS_PIECES + 1;

	f->first = first;
	f->burst = ((UINT32_C(1) << span) - 1) & ~(received << 1);
}

int ioe_fragmenter_start(struct ioe_fragmenter *fragmenter, const struct ioe_fragment_pace *pace,
			 uint16_t id, bool to_group, const uint8_t *message, size_t message_len)
{
	if (fragmenter == NULL || pace == NULL || message == NULL ||
	    pace->frame_size <= IOE_FRAGMENT_HEADER_SIZE) {
		return IOE_ERR_ARGUMENT;
	}

	const size_t room = pace->frame_size - IOE_FRAGMENT_HEADER_SIZE;
	const size_t piece_size = room < IOE_FRAGMENTS_MAX ? room : IOE_FRAGMENTS_MAX;
	struct fragmenter *f = (struct fragmenter *)fragmenter;

	if (message_len == 0 || message_len > piece_size * IOE_FRAGMENTS_MAX) {
		return IOE_ERR_LENGTH;
	}
	*f = (struct fragmenter){
		.loaded = IOE_LOADED,
		.result = IOE_FRAGMENT_PENDING,
		.message = message,
		.pace = *pace,
		.len = (uint16_t)message_len,
		.id = id,
		.to_group = to_group,
		.piece_size = (uint8_t)piece_size,
		.count = (uint8_t)piece_count(message_len, piece_size),
	};
	plan_burst(f, 0, 0);
	return 0;
}

/* After a burst to a group: the next one, the next round, or the end. */
static void go_on_unanswered(struct fragmenter *f)
{
	if (f->last_sent + 1 < f->count) {
		plan_burst(f, f->last_sent + 1, 0);
	} else if (++f->attempts < f->pace.rounds) {
		plan_burst(f, 0, 0);
	} else {
		f->result = 0;
	}
}

static void ask_again(struct fragmenter *f)
{
	if (f->attempts++ >= f->pace.retries) {
		f->result = IOE_ERR_TIMEOUT;
	}
	f->first = f->last_sent;
	f->burst = 1;
}

static size_t write_frame(struct fragmenter *f, uint8_t *frame)
{
	const uint8_t index = (uint8_t)(f->first + __builtin_ctzl(f->burst));
	const size_t len = piece_len(f->len, f->piece_size, index);
	struct fragment_header header = {
		.version = IOE_FORMAT_VERSION, .piece_size = f->piece_size, .index = index};

	f->burst &= f->burst - 1;
	f->last_sent = index;
	header.type =
		f->burst == 0 && !f->to_group ? IOE_TYPE_FRAGMENT_THAT_ASKS : IOE_TYPE_FRAGMENT;
	ioe_put_be16(header.id, f->id);
	ioe_put_be16(header.message_len, f->len);
	memcpy(frame, &header, sizeof(header));
	memcpy(frame + sizeof(header), f->message + (size_t)index * f->piece_size, len);
	return sizeof(header) + len;
}

int ioe_fragmenter_next(struct ioe_fragmenter *fragmenter, uint8_t *frame, size_t *frame_len,
			uint32_t *wait_ms, uint32_t now)
{
	struct fragmenter *f = (struct fragmenter *)fragmenter;

	if (!ioe_is_loaded(fragmenter) || wait_ms == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_output_check(frame, frame_len,
				 (size_t)IOE_FRAGMENT_HEADER_SIZE + f->piece_size));
	*frame_len = 0;
	*wait_ms = 0;
	if (f->result == IOE_FRAGMENT_PENDING && f->burst == 0 && f->to_group) {
		go_on_unanswered(f);
	}
	if (f->result != IOE_FRAGMENT_PENDING) {
		return f->result;
	}

	const uint32_t pause = f->burst != 0 ? f->pace.gap_ms : f->pace.retry_ms;

	if (f->has_sent && now - f->sent_at < pause) {
		*wait_ms = pause - (now - f->sent_at);
		return f->result;
	}
	if (f->burst == 0) {
		ask_again(f);
	}
	if (f->result == IOE_FRAGMENT_PENDING) {
		*frame_len = write_frame(f, frame);
		f->has_sent = true;
		f->sent_at = now;
	}
	return f->result;
}

int ioe_fragmenter_take_status(struct ioe_fragmenter *fragmenter, const uint8_t *frame,
			       size_t frame_len)
{
	struct fragmenter *f = (struct fragmenter *)fragmenter;
	const struct status_frame *status = (const struct status_frame *)frame;

	if (!ioe_is_loaded(fragmenter) || frame == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	if (frame_len == 0 || status->type != IOE_TYPE_FRAGMENT_STATUS) {
		return IOE_ERR_TYPE;
	}
	if (frame_len != sizeof(*status)) {
		return IOE_ERR_LENGTH;
	}
	if (status->version != IOE_FORMAT_VERSION) {
		return IOE_ERR_UNSUPPORTED;
	}
	if (ioe_get_be16(status->id) != f->id || f->to_group || f->result != IOE_FRAGMENT_PENDING) {
		return IOE_ERR_STALE;
	}
	if (status->is_taken != 0) {
		f->result = 0;
		return 0;
	}
	if (status->first_missing > f->count) {
		return IOE_ERR_ENCODING;
	}

	const uint16_t received = ioe_get_be16(status->received);
	const unsigned int total =
		status->first_missing + (unsigned int)__builtin_popcount(received);

	/* A status that shows no progress uses an attempt, so no receiver keeps us sending for
	 * ever. */
	if (total > f->most_received && total <= f->count) {
		f->most_received = (uint8_t)total;
		f->attempts = 0;
	} else if (f->burst != 0 || status->first_missing == f->count) {
		return 0;
	} else if (f->attempts++ >= f->pace.retries) {
		f->result = IOE_ERR_TIMEOUT;
	}
	plan_burst(f, status->first_missing, received);
	return 0;
}
