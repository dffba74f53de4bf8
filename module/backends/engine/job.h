/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A job has the engine to itself, finds it wiped, and leaves it wiped. Only its end says whether
 * what it read can be believed.
 */

#ifndef IOE_BACKENDS_ENGINE_JOB_H_
#define IOE_BACKENDS_ENGINE_JOB_H_

#include <ioe/engine.h>
#include <ioe/keys.h>

#include "arch/mp.h"
#include "engine_map.h"
#include "wire/try.h"

#define ENGINE_ROW_LIMBS IOE_LIMBS(32 * ENGINE_ROW_WORDS)

/* These can fail only with IOE_ERR_BACKEND. Each beginning that succeeds needs an end. */
int ioe_engine_begin(void);
int ioe_engine_begin_in(const struct ioe_modulus *field);
int ioe_engine_end(void);

void ioe_engine_run(uint32_t command);

/* Each of so many rows is ENGINE_ROW_LIMBS limbs in memory. */
void ioe_engine_put(uint32_t first_row, const void *numbers, size_t count);
void ioe_engine_get(uint32_t first_row, void *numbers, size_t count);
void ioe_engine_put_key(uint32_t slot, const ioe_limb *scalar, size_t bits);
/* A mask. */
ioe_limb ioe_engine_has_no_residue(void);

static inline uint32_t engine_row(uint32_t row)
{
	return ENGINE_ROW + row * ENGINE_ROW_STRIDE;
}

static inline size_t engine_words_of(const struct ioe_modulus *modulus)
{
	return (size_t)modulus->limbs * (IOE_LIMB_BITS / 32);
}

#endif /* IOE_BACKENDS_ENGINE_JOB_H_ */
