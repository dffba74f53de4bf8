/* SPDX-License-Identifier: Apache-2.0 */

/* What SYS_INIT functions get from the service. */

#include "fleet.h"

static uint8_t drawn[2][16];
static int before_the_kernel = 1;
static int before_main = 1;
static int call_before_main = 1;

static int draw_too_early(void)
{
	before_the_kernel = ioe_system_rng.fill(NULL, drawn[0], sizeof(drawn[0]));
	return 0;
}

static int use_the_service(void)
{
	before_main = ioe_system_rng.fill(NULL, drawn[1], sizeof(drawn[1]));
	call_before_main = DO(DESCRIBE, .key = VACANT);
	return 0;
}

SYS_INIT(draw_too_early, PRE_KERNEL_2, 0);
SYS_INIT(use_the_service, APPLICATION, 95);

ZTEST_SUITE(boot, NULL, NULL, NULL, NULL, NULL);

ZTEST(boot, test_the_generator_refuses_before_the_kernel_runs)
{
	EXPECT(BUSY, before_the_kernel);
}

ZTEST(boot, test_an_init_function_can_draw_and_call)
{
	zassert_ok(before_main);
	zassert_true(memcmp(drawn[0], drawn[1], sizeof(drawn[0])) != 0);
	EXPECT(NOT_FOUND, call_before_main);
}
