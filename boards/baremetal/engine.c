/* SPDX-License-Identifier: Apache-2.0 */

/* The engine's port for firmware with one thread. It polls, and so needs no interrupt. */

#include <string.h>

#include <ioe/engine.h>

/* renode/engine.repl */
#define ENGINE ((volatile uint32_t *)0x4002b000)

bool ioe_engine_lock(void)
{
	return true;
}

void ioe_engine_unlock(void)
{
}

void ioe_engine_write(uint32_t offset, const void *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t word;

		memcpy(&word, (const uint8_t *)words + 4 * i, sizeof(word));
		ENGINE[offset / 4 + i] = word;
	}
}

void ioe_engine_read(uint32_t offset, void *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const uint32_t word = ENGINE[offset / 4 + i];

		memcpy((uint8_t *)words + 4 * i, &word, sizeof(word));
	}
}

void ioe_engine_wait(uint32_t clocks)
{
	(void)clocks;
}
