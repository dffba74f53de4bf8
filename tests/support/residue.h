/* SPDX-License-Identifier: Apache-2.0 */

/* Finds the calls that leave on the stack anything that depends on a key or a random byte. */

#ifndef RESIDUE_H_
#define RESIDUE_H_

/*
 * Runs each step of a login suite, or of the classical schemes for 0, under two sets of keys.
 * It prints a line for each: "same", "differs" or "failed", and the step's name. The last is
 * "planted", which leaves one secret byte.
 */
void residue_compare(unsigned int login_suite, void (*print)(const char *text));

#endif /* RESIDUE_H_ */
