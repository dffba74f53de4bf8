/* SPDX-License-Identifier: Apache-2.0 */

/* Joins the library on this computer to the RTL in Verilator, and can make the engine fail. */

#include <stdlib.h>
#include <string.h>

#include <ioe/engine.h>

#include "engine_map.h"
#include "model.h"

enum fault {
	NONE,
	RESET,
	/* From then on, nothing answers, and the bus reads as zeros or as ones. */
	LOW,
	HIGH,
	/* From then on, it says that it is busy. */
	STUCK,
	/* Counted by turns, and not by transfers: that one alone is reset, and hashes never. */
	ONE_TURN,
};

static struct engine_model *model;
static enum fault fault;
static long fault_at, transfers, turns;
static bool is_locked;

/* Gives the number of transfers, or after ONE_TURN of turns, since the last call. */
long probe_engine_fail(enum fault kind, long at)
{
	const long made = fault == ONE_TURN ? turns : transfers;

	fault = kind;
	fault_at = at;
	transfers = turns = 0;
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
	return fault > RESET && fault < ONE_TURN && transfers > fault_at;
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
		/* Every turn but a hash's writes one of these, once. */
		if ((offset + at == ENGINE_AES_KEY || offset + at == ENGINE_DIGITS) &&
		    turns++ == fault_at && fault == ONE_TURN) {
			engine_model_reset(model);
			engine_model_run(model, UINT32_MAX);
		} else if (!is_cut_off()) {
			engine_model_write(model, offset + at, word);
		}
	}
}

void ioe_engine_read(uint32_t offset, void *words, size_t count)
{
	for (size_t at = 0; at < 4 * count; at += 4) {
		count_transfer();

		const uint32_t word = !is_cut_off()         ? engine_model_read(model, offset + at)
				      : fault == LOW        ? 0
				      : fault == HIGH       ? UINT32_MAX
				      : offset == ENGINE_ID ? engine_model_read(model, offset)
							    : ENGINE_BUSY | ENGINE_CLAIMED;

		memcpy((uint8_t *)words + at, &word, sizeof(word));
	}
}

void ioe_engine_wait(uint32_t clocks)
{
	if (!is_cut_off()) {
		engine_model_run(model, clocks);
	}
}
