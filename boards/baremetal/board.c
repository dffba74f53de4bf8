/* SPDX-License-Identifier: Apache-2.0 */

#include "board.h"

#include "nrf52840.h"

void board_init(void)
{
	nrf_start();
}

static void put_char(char c)
{
	static volatile uint8_t pending;

	pending = (uint8_t)c;
	nrf_send(&pending);
}

void board_print(const char *text)
{
	while (*text != '\0') {
		put_char(*text++);
	}
}

void board_print_hex(const uint8_t *bytes, size_t len)
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < len; i++) {
		put_char(digits[bytes[i] >> 4]);
		put_char(digits[bytes[i] & 0xf]);
	}
}

void board_print_number(uint64_t number)
{
	uint64_t place = 1;

	while (number / place >= 10) {
		place *= 10;
	}
	for (; place > 0; place /= 10) {
		put_char((char)('0' + number / place % 10));
	}
}

_Noreturn void board_exit(int status)
{
	board_print("exit ");
	board_print_number((uint32_t)status);
	board_print("\n");
	for (;;) {
		__asm__ volatile("wfi");
	}
}

void board_require(int condition, const char *what)
{
	if (!condition) {
		board_print("failed: ");
		board_print(what);
		board_print("\n");
		board_exit(1);
	}
}

const struct ioe_rng board_rng = {.fill = nrf_fill_random};
