/* SPDX-License-Identifier: Apache-2.0 */

/* The linker puts these in place of the checks of tags and signatures, which no fuzzer can pass. */

#ifndef LENIENCY_H_
#define LENIENCY_H_

#include <stdbool.h>

/* While it is set they all pass, which opens the parsers behind them. */
extern bool probe_is_lenient;

/* So that the lines which made the seeds do not count as fuzzed. */
void probe_forget_coverage(void);

#endif /* LENIENCY_H_ */
