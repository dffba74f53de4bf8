/* SPDX-License-Identifier: Apache-2.0 */

/* A whole sensor. docs/node.md explains it. */

#include <ioe/node.h>
#include <ioe/service.h>

#include "radio.h"

IOE_NODE_DEFINE(node, 1024);

static int transmit(void *context, const struct ioe_letter *letter)
{
	(void)context;
	return radio_send(letter->message.data, letter->message.len);
}

static const struct ioe_link radio = {.send = transmit};
static const struct ioe_node_config config = {
	.service = &ioe_system_service, .link = &radio, .gateway_name = IOE_TEXT("ioe-gateway")};

int main(void)
{
	static uint8_t message[1024];
	int64_t due = 0;

	radio_open();
	if (ioe_node_start(&node, &config) != 0) {
		return 1;
	}
	while (true) {
		if (k_uptime_get() >= due) {
			/* Until the gateway has answered, this gives IOE_ERR_NO_EPOCH. */
			int sent = ioe_node_send_reading(&node, IOE_TO_GATEWAY, IOE_TEXT("21.5 C"));

			due = k_uptime_get() + (sent == 0 ? 60000 : 5000);
		}

		int64_t wait_ms = ioe_node_poll(&node);
		size_t len =
			radio_receive(message, sizeof(message), MIN(wait_ms, due - k_uptime_get()));

		if (len > 0) {
			ioe_node_receive(&node, (struct ioe_origin){0}, IOE_BYTES(message, len));
		}
	}
}
