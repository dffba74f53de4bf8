/* SPDX-License-Identifier: Apache-2.0 */

#ifndef GATEWAY_H_
#define GATEWAY_H_

#include <ioe/cls.h>

struct record {
	size_t len;
	uint8_t bytes[IOE_HANDSHAKE_MESSAGE_MAX_SIZE];
};

/* A record as the two arguments of an output or an input. */
#define OUT(record) (record).bytes, ((record).len = sizeof((record).bytes), &(record).len)
#define IN(record)  (record).bytes, (record).len

extern const struct ioe_rng rng;

/* Exits with a message unless the result is 0. */
void check(const char *what, int result);

/* Reads the authority in the folder at `path`, which it first creates if there is none. */
void authority_open(struct record *master_key, struct record *authority, const char *path,
		    enum ioe_cls_suite suite);

/* Opening the port resets an Uno, so this waits for it to boot. */
void serial_open(const char *path);
/* Sends a command with a list of arguments that ends in NULL, and returns the Uno's result. */
int serial_ask(struct record *value, const char *command, const struct record *const *arguments);

#define ASK(value, command, ...)                                                                   \
	serial_ask(value, command, (const struct record *[]){__VA_ARGS__, NULL})

#endif /* GATEWAY_H_ */
