/* SPDX-License-Identifier: Apache-2.0 */

#include "residue.h"

#include <stdbool.h>

#include "fixture.h"
#include "login_steps.h"

#ifdef CONFIG_IOE_CARD
#include "card_steps.h"
#endif

/* Words, which are more than any call uses. */
#define WATCHED   (sizeof(void *) * 6 * 1024)
#define STEPS_MAX 256

/* In memory, since a callee saves its caller's registers on the stack. */
static volatile struct {
	bool is_second;
	size_t step;
	/* Of the watched words. A card's memory may lie in those that only a login can reach. */
	size_t skipped;
	uint32_t hashes[STEPS_MAX];
	void (*print)(const char *text);
} run;

static uint32_t seed;
static const struct ioe_rng rng = {fixture_fill, &seed};

/* Hashes what lies below the caller's frame, and paints over it. */
__attribute__((noinline)) static uint32_t sweep(void)
{
	uint32_t below[WATCHED];
	uint32_t hash = 0;

	__asm__ volatile("" : : "r"(below) : "memory");
	for (size_t i = run.skipped; i < WATCHED; i++) {
		/* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the aim. */
		hash = (hash ^ below[i]) * 0x9e3779b1;
		hash ^= hash >> 15;
		below[i] = 0xa5c3e187;
	}
	__asm__ volatile("" : : "r"(below) : "memory");
	return hash;
}

/* The padding puts all of the call's frames below what sweep() itself saves. */
__attribute__((noinline)) static int run_lower(int (*call)(void *), void *context)
{
	volatile uint32_t padding[16];

	padding[0] = 0;
	return call(context) + (int)padding[0];
}

static void compare(const char *name, int (*call)(void *), void *context)
{
	(void)sweep();

	const int result = run_lower(call, context);
	const uint32_t hash = sweep();

	if (run.is_second || result != 0) {
		run.print(result != 0                    ? "failed "
			  : run.hashes[run.step] == hash ? "same "
							 : "differs ");
		run.print(name);
		run.print("\n");
	}
	run.hashes[run.step++ % STEPS_MAX] = hash;
}

static int leave_a_secret(void *unused)
{
	uint8_t secret;

	(void)unused;
	return fixture_fill(&seed, &secret, 1);
}

#ifdef CONFIG_IOE_CLS
static struct fixture fleet = {.rng = &rng};

static int run_step(void *step)
{
	return ((const struct fixture_step *)step)->run(&fleet);
}

static void visit(const char *op, const struct fixture_step *step)
{
	compare(op, run_step, (void *)step);
}
#endif

#ifdef CONFIG_IOE_LOGIN
static void visit_login(const struct login_step *step)
{
	compare(step->name, step->run, NULL);
}
#endif

__attribute__((noinline)) static void walk(unsigned int login_suite)
{
	run.step = 0;
	seed = 1 + run.is_second;
#ifdef CONFIG_IOE_CLS
	if (login_suite == 0) {
		fixture_walk(&fleet, visit);
		fixture_walk_issuing(visit);
#ifdef CONFIG_IOE_CARD
		fixture_walk_card(visit);
#endif
	}
#endif
#ifdef CONFIG_IOE_LOGIN
	if (login_suite != 0) {
		login_walk(login_suite, &rng, visit_login);
		login_walk_short(visit_login);
		login_walk_renewal(login_suite, &rng, visit_login);
	}
#endif
	compare("planted", leave_a_secret, NULL);
}

void residue_compare(unsigned int login_suite, void (*print)(const char *text))
{
	run.print = print;
	run.skipped = login_suite == 0 ? WATCHED / 2 : 0;
	/* One place of call, so that the return addresses are the same. */
	do {
		walk(login_suite);
		run.is_second = !run.is_second;
	} while (run.is_second);
}
