/* SPDX-License-Identifier: Apache-2.0 */

/* The library's rows, on whichever backends this build has. */

#include <string.h>

#include "backends/pairing/relic/port.h"
#include "backends/pairing/pairing.h"
#include "board.h"
#include "fixture.h"
#include "heap.h"
#include "measure.h"

static uint32_t seed = 1;
static const struct ioe_rng rng = {fixture_fill, &seed};
static struct fixture fixture = {.rng = &rng, .message = "a reading of sixty-four bytes"};

static int run_step(void *step)
{
	return ((const struct fixture_step *)step)->run(&fixture);
}

static void measure_steps(const struct fixture_step *step)
{
	for (; step->name != NULL; step++) {
		struct measurement result = measure(step->name, run_step, (void *)step);

		measure_print(step->name, result);
		board_require(result.stack_bytes <= fixture_stack_limit(step),
			      "the published stack size holds");
	}
}

/* What each of 100 revoked members adds to opening a message, their shared table included. */
static void measure_revocation(void)
{
	struct fixture_step open = {"gsc.revocation_entry", fixture_gsc_unsigncrypt, FIXTURE_GSC};
	const uint32_t without = measure(open.name, run_step, &open).instructions;

	for (int i = 0; i < FIXTURE_REVOKED_MAX; i++) {
		board_require(fixture_gsc_revoke_another(&fixture) == 0, "revoke");
	}

	struct measurement result = measure(open.name, run_step, &open);

	result.instructions = (result.instructions - without) / FIXTURE_REVOKED_MAX;
	measure_print(open.name, result);
	board_require(result.stack_bytes <= IOE_GSC_STACK_SIZE, "the published stack size holds");
}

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
	ioe_pairing(&pairing.left, (const struct ioe_g1 *[]){&pairing.kP},
		    (const struct ioe_g2 *[]){&ioe_g2_generator}, 1);
	return 0;
}

static void measure_pairing(void)
{
	uint8_t wide[2 * IOE_PAIRING_SCALAR_SIZE];

	fixture_fill(&seed, wide, sizeof(wide));
	ioe_scalar_from_wide(&ioe_pairing_order, &pairing.k, wide);
	measure_row("pairing.g1_mul", multiply, NULL);
	measure_row("pairing.pair", pair, NULL);

	ioe_g2_mul(&pairing.kQ, &ioe_g2_generator, &pairing.k);
	ioe_pairing(&pairing.right, (const struct ioe_g1 *[]){&ioe_g1_generator},
		    (const struct ioe_g2 *[]){&pairing.kQ}, 1);
	board_require(memcmp(&pairing.left, &pairing.right, sizeof(pairing.left)) == 0 &&
			      !fp6_is_zero(pairing.left.tower[1]),
		      "the pairing is bilinear and not trivial");
}

int main(void)
{
	heap_init();
	measure_row("pairing.init", find_context, NULL);
	measure_steps(fixture_cls_steps);
	measure_steps(fixture_gsc_steps);
	measure_steps(fixture_bls_steps);
	measure_revocation();
	measure_pairing();
	return 0;
}
