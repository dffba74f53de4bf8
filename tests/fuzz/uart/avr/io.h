/* SPDX-License-Identifier: Apache-2.0 */

/* As much of the ATmega328P's UART as samples/uno/console.c uses. ../../console.c drives it. */

#ifndef AVR_IO_H_
#define AVR_IO_H_

#include <stdint.h>

enum {
	U2X0 = 1,
	DOR0 = 3,
	FE0 = 4,
	UDRE0 = 5,
	RXC0 = 7,
	TXEN0 = 3,
	RXEN0 = 4,
};

extern uint8_t UBRR0, UCSR0A, UCSR0B;
extern char UDR0;

void loop_until_bit_is_set(uint8_t status, int bit);

#endif /* AVR_IO_H_ */
