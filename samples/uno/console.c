/* SPDX-License-Identifier: Apache-2.0 */

#include "console.h"

#include <avr/io.h>

#include <ioe/avr.h>

#define BAUD     115200UL
/* 2.1 % fast, as the Uno's USB bridge is. */
#define BAUD_TOL 3
#include <util/setbaud.h>

#define WORD_MAX 12

static struct {
	bool in_line;
	bool answered;
	int8_t error;
} console;

void console_init(void)
{
	UBRR0 = UBRR_VALUE;
	UCSR0A = USE_2X << U2X0;
	UCSR0B = 1 << RXEN0 | 1 << TXEN0;
}

static void put(char character)
{
	loop_until_bit_is_set(UCSR0A, UDRE0);
	UDR0 = character;
}

/* A space for any separator, and for all that is past the end of the line. */
static char get(void)
{
	if (!console.in_line) {
		return ' ';
	}
	loop_until_bit_is_set(UCSR0A, RXC0);
	if ((UCSR0A & (1 << DOR0 | 1 << FE0)) != 0) {
		console.error = IOE_ERR_CORRUPT;
	}

	const char character = UDR0;

	console.in_line = character != '\n' && character != '\r';
	return (char)(console.in_line && character != '\t' ? character : ' ');
}

static char skip_spaces(void)
{
	char character;

	do {
		character = get();
	} while (character == ' ' && console.in_line);
	return character;
}

uint8_t console_command(const char *words)
{
	char word[WORD_MAX];
	uint8_t len = 0;
	uint8_t place = 0;

	do {
		console.in_line = true;
		console.error = 0;
		word[0] = skip_spaces();
	} while (word[0] == ' ');
	while (word[len++] != ' ' && len < WORD_MAX) {
		word[len] = get();
	}
	for (; pgm_read_byte(words) != '\0' && memcmp_P(word, words, len) != 0; place++) {
		words = strchr_P(words, ' ') + 1;
	}
	return place;
}

/* Without a branch, since a seed or a plaintext passes through. Above 15 for what is no digit. */
static uint8_t digit_value(uint8_t character)
{
	const uint8_t decimal = character - '0';
	const uint8_t letter = (character | 0x20) - 'a';
	const uint8_t is_decimal = (uint16_t)(decimal - 10) >> 8;
	const uint8_t is_letter = (uint16_t)(letter - 6) >> 8;

	return (decimal & is_decimal) | ((letter + 10) & is_letter) | ~(is_decimal | is_letter);
}

size_t console_argument(uint8_t *out, size_t size)
{
	size_t len = 0;

	for (char character = skip_spaces(); character != ' '; character = get()) {
		const uint8_t high = digit_value(character);
		const uint8_t low = digit_value(get());

		if ((high | low) > 15) {
			console.error = IOE_ERR_ENCODING;
		} else if (len == size) {
			console.error = IOE_ERR_LENGTH;
		} else {
			out[len++] = high << 4 | low;
		}
	}
	return len;
}

int console_end(void)
{
	while (console.in_line) {
		console_argument(NULL, 0);
	}
	return console.error;
}

static void put_digit(uint8_t value)
{
	put((char)('0' + value + ((uint16_t)(9 - value) >> 8 & ('a' - '9' - 1))));
}

int console_value(const uint8_t *bytes, size_t len)
{
	put('o');
	put('k');
	if (len > 0) {
		put(' ');
	}
	for (; len > 0; len--, bytes++) {
		put_digit(*bytes >> 4);
		put_digit(*bytes & 15);
	}
	console.answered = true;
	return 0;
}

void console_answer(int result)
{
	(void)console_end();
	ioe_avr_clear_stack();
	if (result != 0) {
		const uint8_t number = (uint8_t)-result;

		for (const char *text = PSTR("error "); pgm_read_byte(text) != '\0'; text++) {
			put((char)pgm_read_byte(text));
		}
		if (number >= 100) {
			put_digit(number / 100);
		}
		if (number >= 10) {
			put_digit(number / 10 % 10);
		}
		put_digit(number % 10);
	} else if (!console.answered) {
		console_value(NULL, 0);
	}
	console.answered = false;
	put('\r');
	put('\n');
}
