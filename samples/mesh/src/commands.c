/* SPDX-License-Identifier: Apache-2.0 */

/* The "node" commands. Like the service's own, each ends with "ok" or "error: ...". */

#include <stdlib.h>

#include <zephyr/shell/shell.h>

#include "sample.h"

#define TEXT(text) (const uint8_t *)(text), strlen(text)

static int conclude(const struct shell *sh, int result)
{
	if (result != 0) {
		shell_error(sh, "error: %s", ioe_strerror(result));
	} else {
		shell_print(sh, "ok");
	}
	return result;
}

/* A number, or "gateway". Anything else becomes the unassigned address, which every call refuses.
 */
static uint16_t address_in(const char *text)
{
	char *end;
	const unsigned long address = strtoul(text, &end, 0);

	if (strcmp(text, "gateway") == 0) {
		return IOE_MESH_GATEWAY;
	}
	return *end == '\0' && address <= UINT16_MAX ? address : BT_MESH_ADDR_UNASSIGNED;
}

/* In place. */
static size_t from_hex(char *text)
{
	return hex2bin(text, strlen(text), (uint8_t *)text, strlen(text));
}

static int join(const struct shell *sh, size_t argc, char **argv)
{
	if (from_hex(argv[2]) != 16 || from_hex(argv[3]) != 16) {
		return conclude(sh, IOE_ERR_LENGTH);
	}
	return conclude(sh, sample_join(address_in(argv[1]), (uint8_t *)argv[2], (uint8_t *)argv[3],
					argc > 4 && strcmp(argv[4], "relay") == 0));
}

static int role(const struct shell *sh, size_t argc, char **argv)
{
	return conclude(sh, sample_take_role(argv[1]));
}

static int reading(const struct shell *sh, size_t argc, char **argv)
{
	return conclude(sh, ioe_mesh_send_reading(address_in(argv[1]), TEXT(argv[2])));
}

static int report(const struct shell *sh, size_t argc, char **argv)
{
	return conclude(sh,
			ioe_mesh_send_report(address_in(argv[1]), TEXT(RELAY_NAME), TEXT(argv[2])));
}

static int bulletin(const struct shell *sh, size_t argc, char **argv)
{
	const struct ioe_bytes bytes = {(uint8_t *)argv[2], from_hex(argv[2])};
	int err = ioe_call(&(struct ioe_request){.op = IOE_OP_APPLY_BULLETIN,
						 .key = IOE_HANDLE_ISSUER,
						 .data = bytes},
			   NULL, K_FOREVER);

	if (err == 0 || err == IOE_ERR_REPEATED) {
		err = ioe_mesh_send_bulletin(address_in(argv[1]), bytes.data, bytes.len);
	}
	return conclude(sh, err);
}

static int announce(const struct shell *sh, size_t argc, char **argv)
{
	return conclude(sh, ioe_mesh_announce());
}

static int catch_up(const struct shell *sh, size_t argc, char **argv)
{
	return conclude(sh, ioe_mesh_catch_up());
}

static int open_session(const struct shell *sh, size_t argc, char **argv)
{
	return conclude(sh, ioe_mesh_connect(address_in(argv[1]), TEXT(argv[2])));
}

static int tell(const struct shell *sh, size_t argc, char **argv)
{
	return conclude(sh, ioe_mesh_send_private(address_in(argv[1]), TEXT(argv[2])));
}

/* clang-format off */
SHELL_STATIC_SUBCMD_SET_CREATE(commands,
	SHELL_CMD_ARG(join, NULL, "<address> <network key> <application key> [relay]", join, 4, 1),
	SHELL_CMD_ARG(role, NULL, "sensor | relay | gateway | bridge", role, 2, 0),
	SHELL_CMD_ARG(reading, NULL, "<address, or gateway> <text>", reading, 3, 0),
	SHELL_CMD_ARG(report, NULL, "<relay's address> <text>", report, 3, 0),
	SHELL_CMD_ARG(bulletin, NULL, "<address> <bulletin in hex>", bulletin, 3, 0),
	SHELL_CMD_ARG(announce, NULL, "Announce the epoch now", announce, 1, 0),
	SHELL_CMD_ARG(catch_up, NULL, "Ask the gateway for news now", catch_up, 1, 0),
	SHELL_CMD_ARG(connect, NULL, "<address> <name>", open_session, 3, 0),
	SHELL_CMD_ARG(tell, NULL, "<address> <text>", tell, 3, 0),
	SHELL_SUBCMD_SET_END);
/* clang-format on */

SHELL_CMD_REGISTER(node, &commands, "The Mesh sample", NULL);
