/* SPDX-License-Identifier: Apache-2.0 */

/* The "ioe" commands, for a shell or for MCUmgr. Bytes are written in hex. */

#ifndef IOE_FLEET_SHELL_COMMANDS_H_
#define IOE_FLEET_SHELL_COMMANDS_H_

#include <ioe/calls.h>

/* Each has a name, its help, and how many words must and may follow it. */
/* clang-format off */
#define IOE_ENROL_COMMANDS(COMMAND) \
	COMMAND(import, "<handle> <record in hex>", 2, 0) \
	COMMAND(begin, "<handle> <authority's or provider's handle> <name> [<rest of the ID in hex>]", 3, 1) \
	COMMAND(finish, "<handle> <response in hex>", 2, 0) \
	COMMAND(generate, "<handle> receiver|bls|bls-pop", 2, 0) \
	COMMAND(destroy, "<handle>", 1, 0) \
	COMMAND(lock, "End enrolment for good", 0, 0)

#define IOE_FACTORY_COMMANDS(COMMAND) \
	COMMAND(info, "The schemes and limits of this firmware", 0, 0) \
	COMMAND(keys, "List the handles in use", 0, 0) \
	COMMAND(public, "<handle>", 1, 0) \
	COMMAND(bulletin, "<issuer's handle> <bulletin in hex>", 2, 0)

#define IOE_OTHER_COMMANDS(COMMAND) \
	COMMAND(sign, "<handle> <text>", 2, 0) \
	COMMAND(verify, "<handle> <text> <signature> [<public key>]", 3, 1) \
	COMMAND(time, "<Unix time>", 1, 0) \
	COMMAND(status, "The time, the bulletin and the gateway", 0, 0) \
	COMMAND(renew, "Print a request for new keys, or take [<the parcel in hex>]", 0, 1) \
	COMMAND(bench, "<signing handle> [<verifying handle>]", 1, 1)
/* clang-format on */

#define IOE_SHELL_WORDS_MAX 5
/* "io", among the groups that MCUmgr leaves to applications. */
#define IOE_MCUMGR_GROUP    0x696f

struct ioe_shell {
	const struct ioe_service *service;
	/* Is given a line in pieces, the last of which ends with a newline. */
	void (*print)(void *context, const char *text);
	uint64_t (*microseconds)(void *context);
	void *context;
	/* For replies. */
	uint8_t *buffer;
	size_t buffer_size;
	uint32_t handles;
	/* The longest line that can be typed. */
	uint32_t line_max;
};

/* The first word names the command, without "ioe" or "enrol". It overwrites the words in hex. */
int ioe_shell_run(const struct ioe_shell *shell, size_t count, char **words);
/*
 * The same for a factory's tool, with a production image. It has only the commands that enrolment
 * needs, and none once that is locked, since the port may be open to anyone.
 */
int ioe_shell_run_at_factory(const struct ioe_shell *shell, size_t count, char **words);

#endif /* IOE_FLEET_SHELL_COMMANDS_H_ */
