/* SPDX-License-Identifier: Apache-2.0 */

/* RELIC as it comes: portable Comba arithmetic, lazy reduction, no precomputation. */

#include <relic.h>

#include "board.h"
#include "fixture.h"
#include "measure.h"

static uint32_t seed = 1;
static bn_t k;
static ep_t P, kP, product;
static ep2_t Q, kQ;
static fp12_t left, right;

/* RELIC's own generators want a file system. */
void rand_init(void)
{
}

void rand_bytes(uint8_t *buf, int size)
{
	fixture_fill(&seed, buf, (size_t)size);
}

static int start(void *context)
{
	(void)context;
	return core_init() != RLC_OK || ep_param_set_any_pairf() != RLC_OK;
}

/* Its regular recoding: the nearest that it has to constant time. */
static int multiply(void *context)
{
	(void)context;
	ep_mul_lwreg(kP, P, k);
	return 0;
}

/* A revoked id is public, so the fastest multiplication may serve. */
static int test_revoked_id(void *context)
{
	(void)context;
	ep_mul_lwnaf(product, P, k);
	return ep_cmp(product, kP) != RLC_EQ;
}

static int pair(void *context)
{
	(void)context;
	pp_map_oatep_k12(left, kP, Q);
	return 0;
}

int main(void)
{
	bn_t order;

	measure_row("pairing.init", start, NULL);
	bn_new(order);
	bn_new(k);
	ep_curve_get_ord(order);
	bn_rand_mod(k, order);
	ep_curve_get_gen(P);
	ep2_curve_get_gen(Q);

	measure_row("pairing.g1_mul", multiply, NULL);
	measure_row("gsc.revocation_entry", test_revoked_id, NULL);
	measure_row("pairing.pair", pair, NULL);

	ep2_mul_basic(kQ, Q, k);
	pp_map_oatep_k12(right, P, kQ);
	board_require(fp12_cmp(left, right) == RLC_EQ && fp12_cmp_dig(left, 1) != RLC_EQ &&
			      err_get_code() == RLC_OK,
		      "the pairing is bilinear and not trivial");
	return 0;
}
