/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Runs every public call under Valgrind with the random bytes marked undefined. All secrets
 * descend from those, so a branch or an address that depends on one is reported.
 */

#include <stdio.h>
#include <string.h>

#include <valgrind/memcheck.h>

#include "fixture.h"

static int fill_secret(void *context, uint8_t *out, size_t len)
{
	fixture_fill(context, out, len);
	VALGRIND_MAKE_MEM_UNDEFINED(out, len);
	return 0;
}

static uint32_t seed = 1;
static const struct ioe_rng rng = {fill_secret, &seed};
static struct fixture fleet = {.rng = &rng, .message = "a reading"};

static int run_steps(const struct fixture_step *step)
{
	for (; step->name != NULL; step++) {
		if (step->run(&fleet) != 0) {
			printf("%s failed\n", step->name);
			return 1;
		}
	}
	return 0;
}

int main(int argc, char *argv[])
{
	if (run_steps(fixture_cls_steps) != 0 || run_steps(fixture_gsc_steps) != 0 ||
	    run_steps(fixture_bls_steps) != 0 || fixture_gsc_revoke_another(&fleet) != 0 ||
	    fixture_gsc_unsigncrypt(&fleet) != 0) {
		return 1;
	}
	/* Shows that the marks reach the keys, and that a leak would be seen. */
	if (argc > 1 && strcmp(argv[1], "--leak") == 0) {
		printf("%d\n", fleet.cls.key[fleet.cls.key_len - 40]);
	}
	return 0;
}
