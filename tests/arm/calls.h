/* SPDX-License-Identifier: Apache-2.0 */

/* The calls of tests/vectors, with their arguments and outputs in the order of those files. */

#ifndef CALLS_H_
#define CALLS_H_

#include <string.h>

#include "steps.h"

#define ARGUMENTS_MAX 16
#define OUTPUTS_MAX   13
#define OUTPUT_MAX    10496

struct argument {
	const uint8_t *bytes;
	size_t len;
};

struct call {
	struct argument arguments[ARGUMENTS_MAX];
	size_t argument_count;
	/* Outputs past the last that was asked for are not printed. */
	size_t output_count;
	struct {
		FIXTURE_RECORD(bytes, OUTPUT_MAX);
	} outputs[OUTPUTS_MAX];
	/* Empty, and told the time. */
	struct ioe_policy policy;
};

struct handler {
	const char *name;
	int (*run)(struct call *c);
};

/* Each list ends with a null name. */
extern const struct handler signature_calls[], group_calls[], channel_calls[], transport_calls[];

/* Argument or output i of the call `c`, as a library call takes it. */
#define BYTES(i)       c->arguments[i].bytes, c->arguments[i].len
#define NUMBER(i)      call_number(c->arguments[i])
#define IDENTITY(i)    call_identity(&(struct ioe_identity){0}, c->arguments[i].bytes)
#define RNG(i)         (&(struct ioe_rng){call_repeat, &c->arguments[i]})
#define FIXED(i, size) call_output(c, i, size)
#define OUTPUT(i)      FIXED(i, OUTPUT_MAX), &c->outputs[i].bytes_len
#define WRITTEN(i)     IN(c->outputs[i].bytes)

uint64_t call_number(struct argument argument);
const struct ioe_identity *call_identity(struct ioe_identity *identity, const uint8_t *bytes);
/* A generator that gives its argument's bytes every time. */
int call_repeat(void *argument, uint8_t *out, size_t len);
uint8_t *call_output(struct call *c, size_t index, size_t size);

#endif /* CALLS_H_ */
