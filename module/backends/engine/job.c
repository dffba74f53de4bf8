/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/engine/job.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "limbs and bytes are copied as words");

static void write_word(uint32_t offset, uint32_t word)
{
	ioe_engine_write(offset, &word, 1);
}

static uint32_t read_word(uint32_t offset)
{
	uint32_t word;

	ioe_engine_read(offset, &word, 1);
	return word;
}

/* If it gives up, the engine refuses what comes next, and the job's end sees that. */
void ioe_engine_run(uint32_t command)
{
	static const uint32_t clocks[] = {ENGINE_CLOCKS};

	write_word(ENGINE_COMMAND, command);
	ioe_engine_wait(clocks[command]);
	/* A read takes at least two of the engine's clocks, so this needs no timer. */
	for (uint32_t waited = 0;
	     waited < clocks[command] && (read_word(ENGINE_STATUS) & ENGINE_BUSY) != 0;) {
		waited += 2;
	}
}

static bool wipe(void)
{
	ioe_engine_run(ENGINE_DO_WIPE);
	return read_word(ENGINE_STATUS) == 0;
}

int ioe_engine_begin(void)
{
	if (!ioe_engine_lock()) {
		return IOE_ERR_BACKEND;
	}
	if (read_word(ENGINE_ID) != ENGINE_IDENTITY || (read_word(ENGINE_STATUS) != 0 && !wipe())) {
		ioe_engine_unlock();
		return IOE_ERR_BACKEND;
	}
	write_word(ENGINE_COMMAND, ENGINE_DO_CLAIM);
	return 0;
}

int ioe_engine_begin_in(const struct ioe_modulus *field)
{
	IOE_TRY(ioe_engine_begin());
	ioe_engine_write(ENGINE_MODULUS, field->m, engine_words_of(field));
	write_word(ENGINE_MINUS_INVERSE, (uint32_t)field->minus_inverse);
	write_word(ENGINE_DIGITS, 2 * (uint32_t)engine_words_of(field));
	return 0;
}

int ioe_engine_end(void)
{
	const bool was_ours = read_word(ENGINE_STATUS) == ENGINE_CLAIMED;
	const bool is_wiped = wipe();

	ioe_engine_unlock();
	return was_ours && is_wiped ? 0 : IOE_ERR_BACKEND;
}

void ioe_engine_put(uint32_t first_row, const void *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		ioe_engine_write(engine_row(first_row + i),
				 (const ioe_limb *)numbers + i * ENGINE_ROW_LIMBS,
				 ENGINE_ROW_WORDS);
	}
}

void ioe_engine_get(uint32_t first_row, void *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		ioe_engine_read(engine_row(first_row + i),
				(ioe_limb *)numbers + i * ENGINE_ROW_LIMBS, ENGINE_ROW_WORDS);
	}
}

void ioe_engine_put_key(uint32_t slot, const ioe_limb *scalar, size_t bits)
{
	ioe_engine_write(ENGINE_KEY + slot * ENGINE_ROW_STRIDE + 4 * ENGINE_ROW_WORDS - bits / 8,
			 scalar, bits / 32);
}

ioe_limb ioe_engine_has_no_residue(void)
{
	ioe_limb residue[ENGINE_ROW_LIMBS];

	ioe_engine_get(ENGINE_ROW_RESIDUE, residue, 1);
	return ioe_mp_is_zero(residue, ENGINE_ROW_LIMBS);
}
