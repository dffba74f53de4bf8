/* SPDX-License-Identifier: Apache-2.0 */

#include <string.h>

#include "backends/pairing/pairing.h"
#include "board.h"
#include "fixture.h"
#include "primitives.h"

static struct {
	struct ioe_scalar k;
	struct ioe_g1 kP;
	struct ioe_g2 kQ;
	struct ioe_gt left, right;
} pairing;

#ifdef CONFIG_IOE_PAIRING_RELIC
#include "backends/pairing/relic/port.h"

/* There is nothing to initialise: this is RELIC's first look at its constant context. */
static int find_context(void *context)
{
	(void)context;
	return fp_prime_get()[0] != ioe_fp381_field.m[0];
}
#endif

static int multiply(void *context)
{
	(void)context;
	ioe_g1_mul(&pairing.kP, &ioe_g1_generator, &pairing.k);
	return 0;
}

static int pair(void *context)
{
	(void)context;
	ioe_pairing(&pairing.left, &pairing.kP, &ioe_g2_generator);
	return 0;
}

void measure_pairing(void)
{
	uint8_t wide[2 * IOE_PAIRING_SCALAR_SIZE];

	fixture_fill(&(uint32_t){1}, wide, sizeof(wide));
	ioe_scalar_from_wide(&ioe_pairing_order, &pairing.k, wide);
#ifdef CONFIG_IOE_PAIRING_RELIC
	measure_row("pairing.init", find_context, NULL);
#endif
	measure_row("pairing.g1_mul", multiply, NULL);
	measure_row("pairing.pair", pair, NULL);

	ioe_g2_mul(&pairing.kQ, &ioe_g2_generator, &pairing.k);
	ioe_pairing(&pairing.right, &ioe_g1_generator, &pairing.kQ);

	uint8_t left[IOE_GT_SIZE], right[IOE_GT_SIZE];

	board_require(ioe_gt_encode(left, &pairing.left) == 0 &&
			      ioe_gt_encode(right, &pairing.right) == 0 &&
			      memcmp(left, right, sizeof(left)) == 0 &&
			      ioe_mp_is_zero(pairing.left.tower[1][0][0], IOE_FP381_LIMBS) == 0,
		      "the pairing is bilinear and not trivial");
}
