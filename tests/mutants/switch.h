/* SPDX-License-Identifier: Apache-2.0 */

/* Comes before every file of the mutated library, so that one build holds all the mutants. */

#ifndef SWITCH_H_
#define SWITCH_H_

__attribute__((weak)) int probe_removed = -1;
/* By number, whether a check has refused something. */
__attribute__((weak)) unsigned char probe_fired[4096];

/* A check asks this when it is about to refuse. */
static inline int is_removed(int check)
{
	probe_fired[check] = 1;
	return check == probe_removed;
}

static inline int unless_removed(int check, int error)
{
	return error != 0 && is_removed(check) ? 0 : error;
}

void write_counts(void) __asm__("__gcov_dump");

__attribute__((weak)) void probe_write_counts(void)
{
	write_counts();
}

#endif /* SWITCH_H_ */
