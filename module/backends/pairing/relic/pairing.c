/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The optimal ate pairing, and products of pairings. idka gives it a secret point. On our field
 * layer RELIC's code has no branch on one, which the test under Valgrind checks.
 */

#include <ioe/keys.h>

#include "backends/pairing/relic/pairing_steps.h"
#include "backends/pairing/relic/tower.h"

/* Such a pair contributes 1. */
static bool has_infinity(const struct ioe_g1 *p, const struct ioe_g2 *q)
{
	return ioe_reveal(ioe_fp_is_zero(p->z) | ioe_fp2_is_zero(q->z));
}

void ioe_pairing(struct ioe_gt *out, const struct ioe_g1 *p, const struct ioe_g2 *q)
{
	if (has_infinity(p, q)) {
		fp12_set_dig(out->tower, 1);
		return;
	}

	struct ioe_pair pair = {*p, *q};

	ioe_miller_loop(out, &pair, 1, NULL);
	ioe_wipe(&pair, sizeof(pair));
	ioe_final_exponentiation(out);
}

int ioe_gt_encode(uint8_t out[IOE_GT_SIZE], const struct ioe_gt *a)
{
	const ioe_fp *coordinates = (const ioe_fp *)a;

	for (size_t i = 0; i < IOE_GT_SIZE / IOE_FP_SIZE; i++) {
		ioe_fp_to_bytes(out + i * IOE_FP_SIZE, coordinates[i]);
	}
	return 0;
}

void ioe_pairing_product_start(struct ioe_pairing_product *product, const struct ioe_g1 *p)
{
	product->has_value = false;
	product->count = 0;
	ioe_pairing_product_include(product, p, &ioe_g2_generator);
	product->has_generator = product->count > 0;
}

/* Not inlined, so that its factor and the final exponentiation do not hold the stack at once. */
__attribute__((noinline)) static void absorb_waiting(struct ioe_pairing_product *product)
{
	struct ioe_gt factor;

	ioe_miller_loop(product->has_value ? &factor : &product->value, product->waiting,
			product->count, product->has_generator ? ioe_g2_generator_lines : NULL);
	if (product->has_value) {
		ioe_fp12_mul(product->value.tower, product->value.tower, factor.tower);
	}
	product->has_value = true;
	product->has_generator = false;
	product->count = 0;
}

void ioe_pairing_product_include(struct ioe_pairing_product *product, const struct ioe_g1 *p,
				 const struct ioe_g2 *q)
{
	if (has_infinity(p, q)) {
		return;
	}
	if (product->count == IOE_PAIRS_AT_ONCE) {
		absorb_waiting(product);
	}
	product->waiting[product->count++] = (struct ioe_pair){*p, *q};
}

int ioe_pairing_product_check(struct ioe_pairing_product *product)
{
	/* A pair leaves only when another comes, so none waits only if none was finite. */
	if (product->count == 0) {
		return 0;
	}
	absorb_waiting(product);
	ioe_final_exponentiation(&product->value);
	return fp12_cmp_dig(product->value.tower, 1) == RLC_EQ ? 0 : IOE_ERR_FORGED;
}
