/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A gateway and a forwarder, which carry each other's letters. An input is a list of steps: a byte
 * that says what happens, a length, and so many bytes to deliver or to add to the last letter.
 */

#include <string.h>

#include "fleet.h"
#include "port/host/host.h"

#define MESSAGE_MAX 1024
#define SPAN(blob)  IOE_BYTES((blob).bytes, (blob).len)

static struct end {
	struct ioe_host *host;
	struct ioe_link link;
	struct ioe_node_config config;
	struct ioe_node node;
	uint64_t memory[IOE_NODE_WORDS(MESSAGE_MAX, 3, 2)];
	size_t len;
	uint8_t letter[MESSAGE_MAX];
} ends[2];

static int keep(void *context, const struct ioe_letter *letter)
{
	struct end *end = context;

	/* That kind is for older nodes, and would take the place of the one with an address. */
	if (letter->message.data[0] != IOE_TYPE_EPOCH_ANNOUNCEMENT) {
		memcpy(end->letter, letter->message.data, end->len = letter->message.len);
	}
	return end == &ends[0] ? 0 : IOE_PENDING;
}

static void start(struct end *end, bool is_gateway)
{
	const struct blob *keys[] = {&f.key,        &f.authority,       &f.issuer,
				     &f.member_key, &f.destination_key, &f.receiver,
				     &f.group_key,  &f.node_key,        &f.server_key};

	*end = (struct end){
		.host = ioe_host_create(&(struct ioe_host_options){
			.rng = &rng, .data_size = MESSAGE_MAX, .channels = 3, .replay_slots = 5}),
		.link = {.send = keep,
			 .context = end,
			 .can_broadcast = true,
			 .is_listening = true,
			 .address = 1},
		.node = {MESSAGE_MAX, 3, 2, end->memory},
	};
	end->config = (struct ioe_node_config){.service = ioe_host_service(end->host),
					       .link = &end->link,
					       .gateway_name = {device.name, device.name_len},
					       .is_gateway = is_gateway,
					       .forward_to = 1,
					       .command_rights = 1,
					       .is_compact = !is_gateway};
	for (size_t i = 0; i < sizeof(keys) / sizeof(keys[0]); i++) {
		REQUIRE(ioe_service_import(end->config.service, i + 1, SPAN(*keys[i])));
	}
	REQUIRE(ioe_service_set_time(end->config.service, NOW));
	REQUIRE(ioe_node_start(&end->node, &end->config));
}

static int act(struct end *end, struct end *other, uint8_t what, struct ioe_bytes bytes)
{
	const struct ioe_bytes name = {device.name, device.name_len};
	const ioe_address peer = 1 + (what >> 4 & 1);

	switch (what >> 1 & 7) {
	case 0:
		for (size_t i = 0; i < bytes.len && i < other->len; i++) {
			other->letter[i] ^= bytes.data[i];
		}
		return ioe_node_receive(&end->node, (struct ioe_origin){peer, false},
					IOE_BYTES(other->letter, other->len));
	case 1:
		return ioe_node_receive(&end->node, (struct ioe_origin){peer, what >> 7}, bytes);
	case 2:
		return ioe_node_send_reading(&end->node, peer, bytes);
	case 3:
		return ioe_node_send_report(&end->node, peer, name, bytes);
	case 4:
		return ioe_node_connect(&end->node, peer, name);
	case 5:
		return what >> 7 != 0 ? ioe_node_send_sealed(&end->node, bytes)
				      : ioe_node_send_private(&end->node, peer, bytes);
	case 6:
		return ioe_node_disconnect(&end->node, peer);
	default:
		ioe_node_sent(&end->node, bytes.len % 8, what >> 7 != 0 ? IOE_ERR_TIMEOUT : 0);
		return 0;
	}
}

static int run_steps(const void *context, const uint8_t *data, size_t len)
{
	int64_t now = 0;

	(void)context;
	start(&ends[0], true);
	start(&ends[1], false);
	for (size_t at = 0; at + 2 <= len && data[at + 1] <= len - at - 2; at += 2 + data[at + 1]) {
		struct end *end = &ends[data[at] & 1];
		int polls = 0;

		now += (data[at] & 0x20) != 0 ? 100000 : 0;
		ioe_host_set_uptime(end->host, now);
		(void)act(end, &ends[~data[at] & 1], data[at],
			  IOE_BYTES(data + at + 2, data[at + 1]));
		/* A node that is always due would never let its device sleep. */
		while (ioe_node_poll(&end->node) == 0) {
			REQUIRE(++polls > 8);
		}
	}
	ioe_host_destroy(ends[0].host);
	ioe_host_destroy(ends[1].host);
	return 0;
}

void add_readers(void)
{
	/* An announcement and a reading; then a handshake, and a private message or a report. */
	static const struct blob seeds[] = {
		{18, {12, 0, 1, 0, 5, 0, 0, 0, 9, 0, 0, 0, 1, 0, 0, 0, 11, 0}},
		{18, {12, 0, 1, 0, 7, 0, 0, 0, 1, 0, 0, 0, 15, 3, 0, 0, 0, 0}},
	};

	make_fleet();
	add_reader(run_steps, NULL, &seeds[0], ANY_MAY_PASS);
	add_reader(run_steps, NULL, &seeds[1], ANY_MAY_PASS);
}
