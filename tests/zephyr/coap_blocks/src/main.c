/* SPDX-License-Identifier: Apache-2.0 */

/* Sends the longest message over the CoAP link, and expects it back in reverse. */

#include <stdio.h>

#include <ioe/coap.h>
#include <ioe/service.h>

#define GATEWAY "127.0.0.1:56833"

static struct ioe_coap coap;
static uint8_t message[CONFIG_IOE_SERVICE_DATA_SIZE];

static int send_start(size_t len)
{
	return coap.link.send(coap.link.context, &(struct ioe_letter){.message = {message, len}});
}

int main(void)
{
	struct sockaddr gateway = {0};
	size_t right = 0;

	ARRAY_FOR_EACH(message, i) {
		message[i] = i % 251;
	}
	/* The second request shows that this host can receive, and so fetches the answer. */
	if (!net_ipaddr_parse(GATEWAY, strlen(GATEWAY), &gateway) ||
	    ioe_coap_open(&coap, &gateway, sizeof(gateway)) != 0 ||
	    send_start(sizeof(message)) != 0 || send_start(0) != 0) {
		printf("Ended: not sent\n");
		return 1;
	}
	for (size_t i = 0; i < coap.held_len; i++) {
		right += coap.held[i] == message[sizeof(message) - 1 - i];
	}
	printf("Ended: %zu of %zu bytes are right\n", right, coap.held_len);
	return 0;
}
