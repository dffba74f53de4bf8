/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Runs the public calls under Valgrind with the random bytes marked undefined. All secrets
 * descend from those, so a branch or an address that depends on one is reported.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <valgrind/memcheck.h>

#include "arch/x86_64/adx.h"
#include "card_steps.h"
#include "login_steps.h"

static int fill_secret(void *context, uint8_t *out, size_t len)
{
	fixture_fill(context, out, len);
	VALGRIND_MAKE_MEM_UNDEFINED(out, len);
	return 0;
}

static uint32_t seed = 1;
static const struct ioe_rng rng = {fill_secret, &seed};
static struct fixture fleet = {.rng = &rng, .message = "a reading"};

static void run(const char *op, const struct fixture_step *step)
{
	if (step->run(&fleet) != 0) {
		printf("%s failed\n", op);
		exit(1);
	}
}

static void run_login_step(const struct login_step *step)
{
	if (step->run(NULL) != 0) {
		printf("%s failed\n", step->name);
		exit(1);
	}
}

int main(int argc, char *argv[])
{
	if (argc > 2 && strcmp(argv[1], "--login") == 0) {
		const enum ioe_login_suite suite = strtoul(argv[2], NULL, 0);

		login_walk(suite, &rng, run_login_step);
		login_walk_short(run_login_step);
		login_walk_renewal(suite, &rng, run_login_step);
		return 0;
	}
#ifdef IOE_ADX
	/* Valgrind runs those instructions, though its CPUID denies it. */
	ioe_has_adx |= argc > 1 && strcmp(argv[1], "--adx") == 0;
#endif
	fixture_walk(&fleet, run);
	fixture_walk_issuing(run);
	fixture_walk_card(run);
	if (fixture_gsc_revoke_another(&fleet) != 0 || fixture_gsc_unsigncrypt(&fleet) != 0) {
		return 1;
	}
	/* Shows that the marks reach the keys, and that a leak would be seen. */
	if (argc > 1 && strcmp(argv[1], "--leak") == 0) {
		printf("%d\n", fleet.cls.key[fleet.cls.key_len - 40]);
	}
	return 0;
}
