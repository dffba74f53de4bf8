/* SPDX-License-Identifier: Apache-2.0 */

/* The pairing. Each Miller loop is a job, so that other threads get their turns in between. */

#include "backends/engine/bls12_381.h"

#define GT_ROWS (IOE_GT_SIZE / FP_SIZE)

static void set_one(struct ioe_gt *value)
{
	*value = (struct ioe_gt){0};
	memcpy(value->tower[0][0][0], ioe_fp381_field.r, FP_SIZE);
}

static void multiply_by_loop(struct ioe_gt *value, const struct ioe_g1 *p, const struct ioe_g2 *q)
{
	const bool has_infinity =
		ioe_reveal(ioe_mp_is_zero(p->z, IOE_FP381_LIMBS) |
			   ioe_mp_is_zero((const ioe_limb *)q->z, (size_t)2 * IOE_FP381_LIMBS));

	if (!has_infinity || is_spoiled(VALUE(p)) || is_spoiled(VALUE(q))) {
		(void)finish(begin_with(VALUE(p), VALUE(q), VALUE(value)), ENGINE_DO_MILLER_LOOP,
			     value, ENGINE_ROW_F, GT_ROWS);
	}
}

static int transform(struct ioe_gt *out, const struct ioe_gt *value, uint32_t command)
{
	return finish(begin_with(NO_VALUE, NO_VALUE, VALUE(value)), command, out, ENGINE_ROW_F,
		      GT_ROWS);
}

void ioe_pairing(struct ioe_gt *out, const struct ioe_g1 *p, const struct ioe_g2 *q)
{
	set_one(out);
	multiply_by_loop(out, p, q);
	(void)transform(out, out, ENGINE_DO_FINAL_EXPONENTIATION);
}

int ioe_gt_encode(uint8_t out[IOE_GT_SIZE], const struct ioe_gt *a)
{
	struct ioe_gt plain;

	IOE_TRY(transform(&plain, a, ENGINE_DO_GT_ENCODE));
	for (size_t i = 0; i < GT_ROWS; i++) {
		ioe_mp_to_bytes(out + i * FP_SIZE, FP_SIZE, ((const ioe_fp *)&plain)[i]);
	}
	ioe_wipe(&plain, sizeof(plain));
	return 0;
}

void ioe_pairing_product_start(struct ioe_pairing_product *product, const struct ioe_g1 *p)
{
	set_one(&product->value);
	multiply_by_loop(&product->value, p, &ioe_g2_generator);
}

void ioe_pairing_product_include(struct ioe_pairing_product *product, const struct ioe_g1 *p,
				 const struct ioe_g2 *q)
{
	multiply_by_loop(&product->value, p, q);
}

int ioe_pairing_product_check(struct ioe_pairing_product *product)
{
	struct ioe_gt one;

	IOE_TRY(transform(&product->value, &product->value, ENGINE_DO_FINAL_EXPONENTIATION));
	set_one(&one);
	return memcmp(&product->value, &one, sizeof(one)) == 0 ? 0 : IOE_ERR_FORGED;
}
