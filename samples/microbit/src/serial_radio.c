/* SPDX-License-Identifier: Apache-2.0 */

/* Each message is a line of hex on the console. What arrives while the sensor computes is lost. */

#include <zephyr/drivers/uart.h>
#include <zephyr/kernel.h>

#include "radio.h"

static const struct device *const line = DEVICE_DT_GET(DT_CHOSEN(zephyr_console));

void radio_open(void)
{
}

int radio_send(const uint8_t *message, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		printk("%02x", message[i]);
	}
	printk("\n");
	return 0;
}

size_t radio_receive(uint8_t *message, size_t size, int64_t wait_ms)
{
	const int64_t end = k_uptime_get() + wait_ms;
	size_t digits = 0;
	unsigned char letter;
	uint8_t value;

	while (true) {
		if (uart_poll_in(line, &letter) != 0) {
			/* A line that has begun gets a second more. */
			if (k_uptime_get() >= end + (digits > 0 ? MSEC_PER_SEC : 0)) {
				return 0;
			}
		} else if (letter == '\n') {
			return digits <= 2 * size ? digits / 2 : 0;
		} else if (char2hex((char)letter, &value) == 0 && digits++ < 2 * size) {
			message[(digits - 1) / 2] =
				(uint8_t)(message[(digits - 1) / 2] << 4 | value);
		}
	}
}
