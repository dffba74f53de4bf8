/* SPDX-License-Identifier: Apache-2.0 */

#include <string.h>

#include "backends/pairing/relic/port.h"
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

/* There is nothing to initialise: this is RELIC's first look at its constant context. */
static int find_context(void *context)
{
	(void)context;
	return fp_prime_get()[0] != ioe_fp381_field.m[0];
}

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
	measure_row("pairing.init", find_context, NULL);
	measure_row("pairing.g1_mul", multiply, NULL);
	measure_row("pairing.pair", pair, NULL);

	ioe_g2_mul(&pairing.kQ, &ioe_g2_generator, &pairing.k);
	ioe_pairing(&pairing.right, &ioe_g1_generator, &pairing.kQ);
	board_require(memcmp(&pairing.left, &pairing.right, sizeof(pairing.left)) == 0 &&
			      !fp6_is_zero(pairing.left.tower[1]),
		      "the pairing is bilinear and not trivial");
}
