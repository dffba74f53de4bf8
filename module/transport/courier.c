/* SPDX-License-Identifier: Apache-2.0 */

#include "transport/courier.h"

#include <string.h>

#include "transport/fragment.h"

#define EACH_TRANSFER(courier)                                                                     \
	for (struct ioe_transfer *each = (courier)->transfers;                                     \
	     each < (courier)->transfers + (courier)->lanes; each++)

int ioe_courier_start(struct ioe_courier *courier, size_t lane,
		      const struct ioe_fragment_pace *pace, struct ioe_fragment_origin to,
		      const uint8_t *message, size_t message_len)
{
	struct ioe_transfer *transfer = &courier->transfers[lane];

	*transfer = (struct ioe_transfer){.to = to, .order = ++courier->last_order};

	const int err = ioe_fragmenter_start(&transfer->fragmenter, pace, (uint16_t)transfer->order,
					     to.to_group, message, message_len);

	transfer->is_under_way = err == 0;
	return err;
}

/* That of the first message at or after `from`, or NULL. */
static struct fragmenter *first_from(const struct ioe_courier *courier, const uint8_t *from)
{
	struct fragmenter *first = NULL;

	EACH_TRANSFER(courier) {
		struct fragmenter *its = (struct fragmenter *)&each->fragmenter;

		if (each->is_under_way && its->message >= from &&
		    (first == NULL || its->message < first->message)) {
			first = its;
		}
	}
	return first;
}

size_t ioe_courier_pack(struct ioe_courier *courier, uint8_t *outbox)
{
	size_t used = 0;

	for (struct fragmenter *next = first_from(courier, outbox); next != NULL;
	     next = first_from(courier, outbox + used)) {
		next->message = memmove(outbox + used, next->message, next->len);
		used += next->len;
	}
	return used;
}

/* A receiver keeps one slot for all that we send to groups. */
static bool has_its_turn(const struct ioe_courier *courier, const struct ioe_transfer *transfer)
{
	EACH_TRANSFER(courier) {
		const bool shares_slot = each->to.address == transfer->to.address ||
					 (each->to.to_group && transfer->to.to_group);

		if (each->is_under_way && shares_slot &&
		    (int32_t)(each->order - transfer->order) < 0) {
			return false;
		}
	}
	return transfer->is_under_way;
}

static void end(const struct ioe_courier *courier, struct ioe_transfer *transfer, int result)
{
	transfer->is_under_way = false;
	courier->ended(courier->context, (size_t)(transfer - courier->transfers), result);
}

struct ioe_transfer *ioe_courier_next(struct ioe_courier *courier, uint8_t *frame,
				      size_t *frame_len, uint32_t *wait_ms, uint32_t now)
{
	const size_t room = *frame_len;

	*wait_ms = UINT32_MAX;
	for (size_t i = 0; i < courier->lanes; i++) {
		courier->turn = (courier->turn + 1) % courier->lanes;

		struct ioe_transfer *transfer = &courier->transfers[courier->turn];
		uint32_t its_wait;

		if (!has_its_turn(courier, transfer)) {
			continue;
		}
		*frame_len = room;

		const int result = ioe_fragmenter_next(&transfer->fragmenter, frame, frame_len,
						       &its_wait, now);

		if (result != IOE_FRAGMENT_PENDING) {
			/* No answer would show that a message to a group never left. */
			end(courier, transfer, transfer->has_left ? result : IOE_ERR_TIMEOUT);
			/* One that was passed over may have waited for this. */
			its_wait = 0;
		} else if (*frame_len > 0) {
			return transfer;
		}
		*wait_ms = its_wait < *wait_ms ? its_wait : *wait_ms;
	}
	return NULL;
}

int ioe_courier_take_frame(struct ioe_courier *courier, struct ioe_fragment_status *status,
			   struct ioe_fragment_origin origin, const uint8_t *frame,
			   size_t frame_len, uint32_t now)
{
	const int err = ioe_reassembler_receive(&courier->reassembler, status, origin, frame,
						frame_len, now);

	EACH_TRANSFER(courier) {
		if (err == IOE_ERR_TYPE && each->is_under_way &&
		    each->to.address == origin.address &&
		    ioe_fragmenter_take_status(&each->fragmenter, frame, frame_len) == 0) {
			return IOE_FRAGMENT_PENDING;
		}
	}
	return err;
}

void ioe_courier_end_all(struct ioe_courier *courier, int result)
{
	EACH_TRANSFER(courier) {
		if (each->is_under_way) {
			end(courier, each, result);
		}
	}
}
