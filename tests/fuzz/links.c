/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Fragments, statuses, the courier and the serial bridge. An input is a series of steps: an action,
 * how much time passes, a length, and that many bytes.
 */

#include <stdlib.h>
#include <string.h>

#include <ioe/bridge.h>

#include "transport/courier.h"

#define MESSAGE_MAX   300
#define REQUIRE(fact) ((fact) ? (void)0 : abort())

static struct ioe_fragment_source sources[3];
static struct ioe_fragment_slot slots[2];
static uint8_t slot_memory[2 * MESSAGE_MAX];
static uint8_t bridge_memory[2][IOE_BRIDGE_BUFFER_SIZE(64)];
static const uint8_t message[MESSAGE_MAX] = "a message";

static const struct ioe_fragment_pace pace = {16, 10, 100, 3, 2};

static struct ioe_transfer transfers[2];
static struct ioe_courier courier;
static struct ioe_fragmenter fragmenter;
static struct ioe_bridge bridges[2];
static uint32_t now;

static void receive(uint8_t sender, const uint8_t *frame, size_t len)
{
	const struct ioe_fragment_origin origin = {sender % 4, (sender & 4) != 0};
	struct ioe_fragment_status status;

	if (ioe_courier_take_frame(&courier, &status, origin, frame, len, now) == 0) {
		REQUIRE(status.len == 0 || status.len == sizeof(status.bytes));
		(void)ioe_fragmenter_take_status(&fragmenter, status.bytes, status.len);
		(void)ioe_courier_take_frame(&courier, &(struct ioe_fragment_status){0}, origin,
					     status.bytes, status.len, now);
	}
}

static void take(void)
{
	struct ioe_fragment_status status;
	struct ioe_fragment_origin origin;
	uint8_t whole[MESSAGE_MAX];
	size_t len = sizeof(whole);
	const int err =
		ioe_reassembler_take(&courier.reassembler, &status, &origin, whole, &len, now);

	REQUIRE(err == 0 || err == IOE_ERR_NOT_FOUND);
}

static void send_next(uint8_t sender)
{
	uint8_t frame[16];
	size_t len = sizeof(frame);
	uint32_t wait;

	if (ioe_fragmenter_next(&fragmenter, frame, &len, &wait, now) > 0 && len > 0) {
		receive(sender, frame, len);
	}
}

static void end_lane(__attribute__((unused)) void *context, size_t lane, int result)
{
	REQUIRE(lane < 2 && result <= 0);
}

/* With a length, it starts a message. Without, it hands the next frame to itself. */
static void use_courier(uint8_t who, size_t message_len)
{
	const struct ioe_fragment_origin to = {who % 4, (who & 4) != 0};
	uint8_t frame[16];
	size_t len = sizeof(frame);
	uint32_t wait;

	if (message_len > 0) {
		(void)ioe_courier_start(&courier, who / 8 % 2, &pace, to, message, message_len);
	} else if (ioe_courier_next(&courier, frame, &len, &wait, now) != NULL) {
		receive(who, frame, len);
	}
}

static void feed(struct ioe_bridge *bridge, const uint8_t *bytes, size_t len)
{
	struct ioe_bridge_packet packet;
	size_t used;

	while (ioe_bridge_input(bridge, &packet, &used, bytes, len) == 0) {
		REQUIRE(used <= len && packet.body_len <= 64);
		bytes += used;
		len -= used;
	}
}

/* What one end says reaches the other with the given bytes mixed into it. */
static void carry(uint8_t from, const uint8_t *noise, size_t noise_len)
{
	uint8_t line[256];
	size_t len = sizeof(line);

	REQUIRE(ioe_bridge_output(&bridges[from % 2], line, &len, now) == 0);
	for (size_t i = 0; i < len && i < noise_len; i++) {
		line[i] ^= noise[i];
	}
	feed(&bridges[1 - from % 2], line, len);
}

static void step(uint8_t action, const uint8_t *bytes, size_t len)
{
	const uint8_t who = action >> 3;

	switch (action % 8) {
	case 0:
		receive(who, bytes, len);
		break;
	case 1:
		(void)ioe_fragmenter_take_status(&fragmenter, bytes, len);
		break;
	case 2:
		send_next(who);
		break;
	case 3:
		take();
		break;
	case 4:
		feed(&bridges[who % 2], bytes, len);
		break;
	case 5:
		(void)ioe_bridge_send(&bridges[who % 2],
				      &(struct ioe_bridge_packet){who, 0, 1, bytes, len});
		break;
	case 6:
		use_courier(who, len);
		break;
	default:
		carry(who, bytes, len);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
	const struct ioe_reassembler_config config = {sources,     3,           slots, 2,
						      slot_memory, MESSAGE_MAX, 5000,  1000};

	memset(transfers, 0, sizeof(transfers));
	courier = (struct ioe_courier){.transfers = transfers, .lanes = 2, .ended = end_lane};
	/* It wraps soon. */
	now = UINT32_MAX - 10000;
	REQUIRE(ioe_reassembler_init(&courier.reassembler, &config, now) == 0);
	REQUIRE(ioe_fragmenter_start(&fragmenter, &pace, 1, false, message, sizeof(message)) == 0);
	for (uint32_t i = 0; i < 2; i++) {
		REQUIRE(ioe_bridge_init(&bridges[i], bridge_memory[i], 64, i + 1) == 0);
	}
	for (; size >= 3 && size - 3 >= input[2]; size -= 3 + input[2], input += 3 + input[2]) {
		uint8_t *bytes = memcpy(malloc(input[2]), input + 3, input[2]);

		now += input[1] * input[1];
		step(input[0], bytes, input[2]);
		free(bytes);
	}
	return 0;
}
