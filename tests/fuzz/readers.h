/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A fuzzer for the calls that read records. An input's first byte chooses the reader, and may also
 * make the tags and signatures pass: see leniency.h.
 */

#ifndef READERS_H_
#define READERS_H_

#include <stdbool.h>
#include <stdlib.h>

#include <ioe/renewal.h>
#include <ioe/transport.h>

#define BLOB_MAX 40000
#define NOW      1800000000
#define NO_AD    NULL, 0

struct blob {
	size_t len;
	uint8_t bytes[BLOB_MAX];
};

#define IN(blob)          (blob).bytes, (blob).len
#define OUT(blob)         (blob).bytes, ((blob).len = BLOB_MAX, &(blob).len)
#define FIXED(blob, size) ((blob).len = (size), (blob).bytes)
#define REQUIRE(call)     ((call) == 0 ? (void)0 : abort())

enum kind {
	/* A key or a request: many others are as good. */
	ANY_MAY_PASS,
	/* No other may pass. */
	AUTHENTICATED,
};

/* It gives the same bytes again for each input. */
extern const struct ioe_rng rng;
extern const struct ioe_identity device;
/* For outputs that nobody reads. */
extern struct blob scratch, more_scratch;

/* `read` must accept `valid`, which becomes a seed, and must leave `context` as it was. */
void add_reader(int (*read)(const void *context, const uint8_t *data, size_t len),
		const void *context, const struct blob *valid, enum kind kind);

/* Each fuzzer defines this. */
void add_readers(void);

/* A reader with no context, whose body is one expression of `data` and `len`. */
#define READER(name, expression)                                                                   \
	static int name(const void *context, const uint8_t *data, size_t len)                      \
	{                                                                                          \
		(void)context;                                                                     \
		return expression;                                                                 \
	}

#endif /* READERS_H_ */
