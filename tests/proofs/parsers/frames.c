/* SPDX-License-Identifier: Apache-2.0 */

/* The link of short frames, in any state. Other proofs cover the calls that it passes them to. */

#include "proof.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): its state is private. */
#include "links/frames/frames.c"

struct whole {
	struct ioe_link link;
	struct frames own;
};

bool scramble_more(void *out, size_t len)
{
	return TO_END_OF(struct whole, own.short_message);
}

static size_t calls;

static int any_downlink(void *context, struct ioe_bytes up, uint8_t *down, size_t *down_len)
{
	(void)context;
	ASSUME(++calls <= BOUND);
	READABLE(up.data, up.len);
	scramble(down, *down_len);
	*down_len = nondet_size();
	return any_result();
}

int ioe_fragmenter_take_status(struct ioe_fragmenter *fragmenter, const uint8_t *frame,
			       size_t frame_len)
{
	(void)fragmenter;
	READABLE(frame, frame_len);
	return any_result();
}

int ioe_reassembler_receive(struct ioe_reassembler *reassembler, struct ioe_fragment_status *status,
			    struct ioe_fragment_origin origin, const uint8_t *frame,
			    size_t frame_len, uint32_t now)
{
	(void)reassembler;
	(void)origin;
	(void)now;
	status->len = any_up_to(sizeof(status->bytes));
	return ioe_fragmenter_take_status(NULL, frame, frame_len);
}

int ioe_reassembler_take(struct ioe_reassembler *reassembler, struct ioe_fragment_status *status,
			 struct ioe_fragment_origin *origin, uint8_t *message, size_t *message_len,
			 uint32_t now)
{
	scramble(message, *message_len);
	*message_len = any_up_to(*message_len);
	*origin = GATEWAY_ORIGIN;
	return ioe_reassembler_receive(reassembler, status, *origin, NULL, 0, now);
}

uint32_t ioe_node_poll(struct ioe_node *node)
{
	(void)node;
	ASSUME(++calls <= BOUND);
	return nondet_u32();
}

int ioe_node_receive(struct ioe_node *node, struct ioe_origin origin, struct ioe_bytes message)
{
	(void)origin;
	READABLE(message.data, message.len);
	REACH(message.len == FRAME_MAX);
	(void)ioe_node_poll(node);
	return any_result();
}

void prove_frames(void)
{
	const struct output buffer = any_output();
	const struct ioe_frames_config config = {any_downlink, NULL, nondet_byte(), buffer.data,
						 buffer.room};
	struct whole frames;

	SCRAMBLE(frames);
	frames.own.config = &config;
	ASSUME(frames.own.status.len <= sizeof(frames.own.status.bytes));
	(void)ioe_frames_poll((void *)&frames, NULL);
	PROVE(frames.own.status.len <= sizeof(frames.own.status.bytes));
}
