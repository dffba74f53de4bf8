/* SPDX-License-Identifier: Apache-2.0 */

/* A sensor that rests on no classical key. Its keys come in a flash image. */

#include <ioe/node.h>
#include <ioe/service.h>

#include "radio.h"

IOE_NODE_DEFINE(node, CONFIG_IOE_SERVICE_DATA_SIZE);

static int transmit(void *context, const struct ioe_letter *letter)
{
	(void)context;
	return radio_send(letter->message.data, letter->message.len);
}

static void on_event(const struct ioe_event *event, void *context)
{
	(void)context;
	if (event->result != 0) {
		printk("Refused: %s\n", ioe_strerror(event->result));
	} else if (event->type == IOE_EVENT_BULLETIN) {
		printk("A new bulletin applies\n");
	}
}

static const struct ioe_link radio = {.send = transmit};
static const struct ioe_node_config config = {
	.service = &ioe_system_service,
	.link = &radio,
	.gateway_name = IOE_TEXT("ioe-gateway"),
	.handler = on_event,
};

/* A signature takes 6 KB, so readings go in a session. The first of those begins a login. */
static int send_next(void)
{
	static bool has_greeted;

	if (has_greeted) {
		return ioe_node_send_sealed(&node, IOE_TEXT("21.5 C"));
	}

	const int err = ioe_node_send_reading(&node, IOE_TO_GATEWAY, IOE_TEXT("started"));

	has_greeted = err == 0;
	return err;
}

int main(void)
{
	static uint8_t message[CONFIG_IOE_SERVICE_DATA_SIZE];

	radio_open();
	if (ioe_node_start(&node, &config) != 0) {
		return 1;
	}
	for (int64_t due = 0;;) {
		if (k_uptime_get() >= due) {
			const int err = send_next();

			if (err != 0) {
				printk("Not sent: %s\n", ioe_strerror(err));
			}
			due = k_uptime_get() + (err == 0 ? 20000 : 5000);
		}

		const int64_t wait_ms = ioe_node_poll(&node);
		const size_t len =
			radio_receive(message, sizeof(message), MIN(wait_ms, due - k_uptime_get()));

		if (len > 0) {
			ioe_node_receive(&node, (struct ioe_origin){0}, IOE_BYTES(message, len));
		}
	}
}
