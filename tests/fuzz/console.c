/* SPDX-License-Identifier: Apache-2.0 */

/* The Uno's console. An input is what its UART receives, where 0xff stands for an overrun. */

#include "console.h"

#include <avr/io.h>
#include <stdlib.h>

#include <ioe/avr.h>

#define REQUIRE(fact) ((fact) ? (void)0 : abort())

uint8_t UBRR0, UCSR0A, UCSR0B;
char UDR0;

static const uint8_t *next, *end;
static bool is_at_line_end;

void loop_until_bit_is_set(uint8_t status, int bit)
{
	/* The console waits for a word, so an input that runs out gets one. */
	static uint8_t turn;

	(void)status;
	if (bit == RXC0) {
		UDR0 = (char)(next < end ? *next++ : "x\n"[turn++ % 2]);
		UCSR0A = UDR0 == (char)0xff ? 1 << DOR0 : 0;
		is_at_line_end = UDR0 == '\n' || UDR0 == '\r';
	}
}

void ioe_avr_clear_stack(void)
{
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
	next = input;
	end = input + size;
	while (next < end) {
		const uint8_t command = console_command("a sign public-key ");
		/* Exactly as large as is offered, for the sanitizer. */
		const size_t room = 1U << 2 * command;
		uint8_t *argument = malloc(room);
		size_t len = 0;

		REQUIRE(command <= 3);
		for (uint8_t i = 0; i < command; i++) {
			len = console_argument(argument, room);
			REQUIRE(len <= room);
		}

		const int err = console_end();

		console_answer(err == 0 ? console_value(argument, len) : err);
		free(argument);
		REQUIRE(is_at_line_end);
	}
	return 0;
}
