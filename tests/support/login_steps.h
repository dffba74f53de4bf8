/* SPDX-License-Identifier: Apache-2.0 */

/* Every call of one login suite, for the benchmark and Twister. */

#ifndef LOGIN_STEPS_H_
#define LOGIN_STEPS_H_

#include <ioe/pqid.h>

struct login_step {
	const char *name;
	/* Returns 0 only for the right result. It needs the steps before it. */
	int (*run)(void *unused);
	size_t stack_limit;
};

/*
 * Visits each step in order. The visitor must run it, and may then ask for the sizes of the secret
 * record and the public one that it wrote, each 0 if there is none.
 */
void login_walk(enum ioe_login_suite suite, const struct ioe_rng *rng,
		void (*visit)(const struct login_step *step));
/* After that, in a pqid suite: a whole hello that the provider keeps, and a short one. */
void login_walk_short(void (*visit)(const struct login_step *step));
/* The same for a renewal, which only pqid has. */
void login_walk_renewal(enum ioe_login_suite suite, const struct ioe_rng *rng,
			void (*visit)(const struct login_step *step));
size_t login_secret_size(void);
size_t login_public_size(void);

#endif /* LOGIN_STEPS_H_ */
