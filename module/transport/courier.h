/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Several fragmented messages on their way at once, each in a lane, and those that arrive. A link
 * with short frames asks it for the next frame, and hands it each frame that it hears.
 */

#ifndef IOE_TRANSPORT_COURIER_H_
#define IOE_TRANSPORT_COURIER_H_

#include <ioe/fragment.h>

struct ioe_transfer {
	struct ioe_fragment_origin to;
	bool is_under_way;
	/* The link sets this when it has taken one of the frames. */
	bool has_left;
	uint32_t order;
	struct ioe_fragmenter fragmenter;
};

/* Set the members up to `last_order`, and initialise the reassembler. */
struct ioe_courier {
	struct ioe_transfer *transfers;
	size_t lanes;
	/* Is given 0 or an error, once for each transfer. It must not call the courier. */
	void (*ended)(void *context, size_t lane, int result);
	void *context;
	/* Ids follow it. Start anywhere, so that the first after a restart is no repeat. */
	uint32_t last_order;
	size_t turn;
	struct ioe_reassembler reassembler;
};

/* In place of the lane's last message. It is lent until it ends. */
int ioe_courier_start(struct ioe_courier *courier, size_t lane,
		      const struct ioe_fragment_pace *pace, struct ioe_fragment_origin to,
		      const uint8_t *message, size_t message_len);

/* If all messages lie in one outbox: moves those under way to its start, and gives their size. */
size_t ioe_courier_pack(struct ioe_courier *courier, uint8_t *outbox);

/*
 * Takes the lanes in rotation, and keeps the order of messages to one address. Returns the transfer
 * whose frame it has written; or else NULL, with how long to wait or UINT32_MAX.
 */
struct ioe_transfer *ioe_courier_next(struct ioe_courier *courier, uint8_t *frame,
				      size_t *frame_len, uint32_t *wait_ms, uint32_t now);

/* As ioe_reassembler_receive(), but IOE_FRAGMENT_PENDING for a status that moves a transfer on. */
int ioe_courier_take_frame(struct ioe_courier *courier, struct ioe_fragment_status *status,
			   struct ioe_fragment_origin origin, const uint8_t *frame,
			   size_t frame_len, uint32_t now);

void ioe_courier_end_all(struct ioe_courier *courier, int result);

#endif /* IOE_TRANSPORT_COURIER_H_ */
