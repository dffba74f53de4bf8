/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What the groups and the pairing share. A value whose job has failed is spoiled: its last
 * coordinate is all ones, which no element is. So is whatever is computed from it.
 */

#ifndef IOE_BACKENDS_ENGINE_BLS12_381_H_
#define IOE_BACKENDS_ENGINE_BLS12_381_H_

#include <string.h>

#include "backends/engine/job.h"
#include "backends/pairing/pairing.h"

#define FP_SIZE sizeof(ioe_fp)

/* A point or an element of GT, as its rows. */
struct value {
	const void *rows;
	size_t count;
};

#define VALUE(pointer) ((struct value){(pointer), sizeof(*(pointer)) / FP_SIZE})
#define NO_VALUE       ((struct value){NULL, 0})

static inline bool is_spoiled(struct value value)
{
	const ioe_limb *limbs = value.rows;

	return value.count > 0 &&
	       ioe_reveal(ioe_mask_if_zero(~limbs[value.count * IOE_FP381_LIMBS - 1]));
}

/* Begins a job with those operands, unless one is spoiled. */
static inline int begin_with(struct value p, struct value q, struct value f)
{
	IOE_TRY(is_spoiled(p) || is_spoiled(q) || is_spoiled(f) ? IOE_ERR_BACKEND : 0);
	IOE_TRY(ioe_engine_begin_in(&ioe_fp381_field));
	ioe_engine_put(ENGINE_ROW_P, p.rows, p.count);
	ioe_engine_put(ENGINE_ROW_Q, q.rows, q.count);
	ioe_engine_put(ENGINE_ROW_F, f.rows, f.count);
	return 0;
}

/* Given the result of begin_with(), does the rest. */
static inline int finish(int err, uint32_t command, void *out, uint32_t first_row, size_t count)
{
	if (err == 0) {
		ioe_engine_run(command);
		ioe_engine_get(first_row, out, count);
		err = ioe_engine_end();
	}
	if (err != 0) {
		memset(out, 0xff, count * FP_SIZE);
	}
	return err;
}

#endif /* IOE_BACKENDS_ENGINE_BLS12_381_H_ */
