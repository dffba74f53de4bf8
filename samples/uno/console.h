/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Lines on the UART, at 115200 baud. A command is a word and arguments in hex; its answer is "ok"
 * with at most one value in hex, or "error" and a number. The UART holds two bytes, so a command
 * reads its whole line before it does anything else.
 */

#ifndef CONSOLE_H_
#define CONSOLE_H_

#include <avr/pgmspace.h>
#include <stdbool.h>

#include <ioe/keys.h>

/* Longest message to sign, verify, seal or open. */
#define MESSAGE_MAX 128

/* Buffers live in the frame of the command that needs them, and in no other. */
#define COMMAND __attribute__((noinline))

#define TRY(call)                                                                                  \
	do {                                                                                       \
		int try_result = (call);                                                           \
		if (try_result != 0) {                                                             \
			return try_result;                                                         \
		}                                                                                  \
	} while (0)

void console_init(void);

/* Waits for a line, and returns its word's place in a list in flash of words that end in spaces. */
uint8_t console_command(const char *words);
/* Reads the next argument, which is empty if the line has ended. Returns its length. */
size_t console_argument(uint8_t *out, size_t size);
/* Reads to the end of the line, and says whether all of it was well formed. */
int console_end(void);

/* Answers "ok" with a value. It returns 0, which console_answer() then does not repeat. */
int console_value(const uint8_t *bytes, size_t len);
/* Ends the command, and clears the stack that it used. */
void console_answer(int result);

#endif /* CONSOLE_H_ */
