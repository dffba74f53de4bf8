/* SPDX-License-Identifier: Apache-2.0 */

/* The card on an nRF52840, of whose RAM it has 2,048 bytes. The UART stands for its contact. */

#include <ioe/card.h>

#include "nrf52840.h"

/* From the linker script. */
extern uint8_t card_memory[], card_stack_top[];

static struct ioe_card card;
static volatile uint8_t on_the_line;

static void send(uint8_t byte)
{
	on_the_line = byte;
	nrf_send(&on_the_line);
}

static uint8_t receive(void)
{
	UARTE_RXD_PTR = (uint32_t)(uintptr_t)&on_the_line;
	UARTE_RXD_MAXCNT = 1;
	UARTE_ENDRX = 0;
	NVIC_CLEAR_PENDING = UARTE_INTERRUPT;
	UARTE_STARTRX = 1;
	while (UARTE_ENDRX == 0) {
		__asm__ volatile("wfi");
	}
	return on_the_line;
}

static void set_flash_mode(uint32_t mode)
{
	while (NVMC_READY == 0) {
	}
	NVMC_CONFIG = mode;
}

static void erase(void *context, size_t offset)
{
	(void)context;
	set_flash_mode(NVMC_ERASE);
	NVMC_ERASEPAGE = (uint32_t)(uintptr_t)(card_memory + offset);
	set_flash_mode(NVMC_READ);
}

static void write(void *context, size_t offset, const void *data, size_t len)
{
	(void)context;
	for (size_t i = 0; i < len / 4; i++) {
		set_flash_mode(NVMC_WRITE);
		((volatile uint32_t *)(card_memory + offset))[i] = ((const uint32_t *)data)[i];
	}
	set_flash_mode(NVMC_READ);
}

static const struct ioe_rng rng = {.fill = nrf_fill_random};
static const struct ioe_card_port port = {card_memory, erase, write, NULL, &rng};

_Noreturn void card_start(void)
{
	nrf_start();
	/* The interrupt only ends a sleep. It is never taken, and so needs no stack. */
	__asm__ volatile("cpsid i");
	UARTE_INTENSET = UARTE_ENDRX_INTERRUPT;
	NVIC_ENABLE = UARTE_INTERRUPT;

	ioe_card_reset(&card, &port);
	for (size_t i = 0; i < sizeof(ioe_card_atr) - 1; i++) {
		send((uint8_t)ioe_card_atr[i]);
	}
	for (;;) {
		ioe_card_serve_t0(&card, receive, send);
	}
}

/* A card that has failed falls silent until it is reset. */
static void halt(void)
{
	for (;;) {
	}
}

__attribute__((section(".vectors"), used)) static const struct {
	void *stack;
	void (*reset)(void);
	void (*nmi)(void);
	void (*hard_fault)(void);
} vectors = {card_stack_top, card_start, halt, halt};
