/* SPDX-License-Identifier: Apache-2.0 */

/* Joins the library on this computer to the RTL in Verilator, and can make the engine fail. */

#include <stdlib.h>
#include <string.h>

#include <ioe/engine.h>

#include "model.h"

enum fault {
	NONE,
	RESET,
	/* From then on, nothing answers, and the bus reads as zeros or as ones. */
	LOW,
	HIGH,
	/* From then on, it says that it is busy. */
	STUCK,
};

static struct engine_model *model;
static enum fault fault;
static long fault_at, transfers;
static bool is_locked;

/* Gives the number of transfers since the last call. */
long probe_engine_fail(enum fault kind, long at)
{
	const long made = transfers;

	fault = kind;
	fault_at = at;
	transfers = 0;
	return made;
}

static void require(bool condition)
{
	if (!condition) {
		abort();
	}
}

bool ioe_engine_lock(void)
{
	require(!is_locked);
	model = model != NULL ? model : engine_model_create();
	return is_locked = true;
}

void ioe_engine_unlock(void)
{
	require(is_locked);
	is_locked = false;
}

static bool is_cut_off(void)
{
	return fault > RESET && transfers > fault_at;
}

static void count_transfer(void)
{
	require(is_locked);
	if (transfers++ == fault_at && fault == RESET) {
		engine_model_reset(model);
	}
}

void ioe_engine_write(uint32_t offset, const void *words, size_t count)
{
	for (size_t at = 0; at < 4 * count; at += 4) {
		uint32_t word;

		memcpy(&word, (const uint8_t *)words + at, sizeof(word));
		count_transfer();
		if (!is_cut_off()) {
			engine_model_write(model, offset + at, word);
		}
	}
}

void ioe_engine_read(uint32_t offset, void *words, size_t count)
{
	for (size_t at = 0; at < 4 * count; at += 4) {
		count_transfer();

		const uint32_t word = !is_cut_off()   ? engine_model_read(model, offset + at)
				      : fault == LOW  ? 0
				      : fault == HIGH ? UINT32_MAX
				      : offset == 0   ? engine_model_read(model, offset)
						      : 3;

		memcpy((uint8_t *)words + at, &word, sizeof(word));
	}
}

void ioe_engine_wait(uint32_t clocks)
{
	if (!is_cut_off()) {
		engine_model_run(model, clocks);
	}
}
