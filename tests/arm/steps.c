/* SPDX-License-Identifier: Apache-2.0 */

/* Runs every step of tests/support, each of which checks its result, and prints its name. */

#include "../../boards/baremetal/board.h"
#include "fixture.h"
#include "login_steps.h"

static uint32_t seed = 1;
static const struct ioe_rng rng = {fixture_fill, &seed};
static struct fixture fleet = {.rng = &rng, .message = "a reading"};
static const char *login_prefix;

static void report(const char *prefix, const char *name, int result)
{
	board_require(result == 0, name);
	board_print(prefix);
	board_print(name);
	board_print("\n");
}

static void run(const char *op, const struct fixture_step *step)
{
	report("", op, step->run(&fleet));
}

static void run_login_step(const struct login_step *step)
{
	report(login_prefix, step->name, step->run(NULL));
}

static void walk_login(const char *prefix, enum ioe_login_suite suite)
{
	login_prefix = prefix;
	login_walk(suite, &rng, run_login_step);
}

int main(void)
{
	fixture_walk(&fleet, run);
	report("gsc.", "revoke", fixture_gsc_revoke_another(&fleet));
	report("gsc.", "revocation_entry", fixture_gsc_unsigncrypt(&fleet));
	walk_login("pqid.", IOE_PQID_MLDSA44_MLKEM768);
	walk_login("cid.", IOE_CID_CSIDH512);
	walk_login("lpqs.", IOE_LPQS_P503);
	return 0;
}
