/* SPDX-License-Identifier: Apache-2.0 */

/* The "test" commands, which the Mesh sample has only under Twister: a hostile node, and a load. */

#include <stdlib.h>

#include <zephyr/shell/shell.h>

#include <ioe/transport.h>

#include "links/mesh/transfers.h"

#define CROWD_MAX     40
#define PAIRING_MS    8000
#define CROWD_ADDRESS 0x100
#define FLOOD_ADDRESS 0x200

static atomic_t flood_target;
static uint8_t junk[MESSAGE_MAX / 2];
static size_t junk_len;
static K_SEM_DEFINE(has_work, 0, 1);
static uint8_t bytes[MESSAGE_MAX];

/* Zephyr's own, which moves the node to another address. */
void bt_mesh_comp_provision(uint16_t addr);

static int deliver(uint16_t address, struct ioe_bytes message)
{
	IOE_TRY(ioe_transfer_start(IOE_LANE_APPLICATION, address, message));
	return ioe_transfer_wait(IOE_LANE_APPLICATION);
}

static void work(void *unused1, void *unused2, void *unused3)
{
	ARG_UNUSED(unused1);
	ARG_UNUSED(unused2);
	ARG_UNUSED(unused3);
	/* Each flood comes from a new address, which its target has yet to slow. */
	for (uint16_t address = FLOOD_ADDRESS; k_sem_take(&has_work, K_FOREVER) == 0; address++) {
		const uint16_t own = ioe_mesh_own_address();

		bt_mesh_comp_provision(address);
		/* As fast as the link takes it. */
		while (atomic_get(&flood_target) != 0) {
			(void)deliver(atomic_get(&flood_target),
				      (struct ioe_bytes){junk, junk_len});
		}
		bt_mesh_comp_provision(own);
	}
}

K_THREAD_DEFINE(test_worker, 2048, work, NULL, NULL, NULL, 11, 0, 0);

static int conclude(const struct shell *sh, int result)
{
	shell_fprintf(sh, SHELL_NORMAL, result == 0 ? "ok\n" : "error: %s\n", ioe_strerror(result));
	return result;
}

static struct ioe_bytes from_hex(const char *text)
{
	return (struct ioe_bytes){bytes, hex2bin(text, strlen(text), bytes, sizeof(bytes) / 2)};
}

static uint16_t number_in(const char *text)
{
	return (uint16_t)strtoul(text, NULL, 0);
}

static int send_any(const struct shell *sh, size_t argc, char **argv)
{
	return conclude(sh, deliver(number_in(argv[1]), from_hex(argv[2])));
}

static int flood(const struct shell *sh, size_t argc, char **argv)
{
	if (argc > 2) {
		junk_len = hex2bin(argv[2], strlen(argv[2]), junk, sizeof(junk));
	}
	atomic_set(&flood_target, number_in(argv[1]));
	k_sem_give(&has_work);
	return conclude(sh, 0);
}

/* Opens one message over and over, each time with a pairing. That starves the shell. */
static int pair(const struct shell *sh, size_t argc, char **argv)
{
	const struct ioe_request request = {.op = IOE_OP_UNSIGNCRYPT,
					    .key = number_in(argv[1]),
					    .peer = number_in(argv[2]),
					    .data = from_hex(argv[3])};
	const int64_t end = k_uptime_get() + PAIRING_MS;
	int opened = 0;

	(void)conclude(sh, 0);
	k_sleep(K_MSEC(10));
	while (k_uptime_get() < end) {
		struct ioe_reply reply = {.data = bytes + sizeof(bytes) / 2,
					  .len = sizeof(bytes) / 2};

		opened += ioe_call(&request, &reply, K_FOREVER) == 0;
	}
	shell_print(sh, "opened: %d", opened);
	return 0;
}

static int disconnect(const struct shell *sh, size_t argc, char **argv)
{
	return conclude(sh, ioe_mesh_disconnect(number_in(argv[1])));
}

/*
 * Times one message from each of many addresses, which the other node confirms and then ignores.
 * It stops at the first that is not confirmed.
 */
static int crowd(const struct shell *sh, size_t argc, char **argv)
{
	const uint16_t own = ioe_mesh_own_address();
	char line[CROWD_MAX * sizeof(" 4294967295")] = "";
	int err = 0;

	for (uint16_t i = 0; i < MIN(number_in(argv[2]), CROWD_MAX) && err == 0; i++) {
		const int64_t start = k_uptime_ticks();

		bt_mesh_comp_provision(CROWD_ADDRESS + i);
		err = deliver(number_in(argv[1]), from_hex("00"));
		(void)snprintk(line + strlen(line), sizeof(" 4294967295"), " %u",
			       k_ticks_to_us_near32(k_uptime_ticks() - start));
	}
	bt_mesh_comp_provision(own);
	shell_print(sh, "round trips in us:%s", line);
	return conclude(sh, err);
}

static int suspend(const struct shell *sh, size_t argc, char **argv)
{
	return conclude(sh, bt_mesh_suspend());
}

static int resume(const struct shell *sh, size_t argc, char **argv)
{
	return conclude(sh, bt_mesh_resume());
}

/* clang-format off */
SHELL_STATIC_SUBCMD_SET_CREATE(commands,
	SHELL_CMD_ARG(send, NULL, "<address> <any message in hex>", send_any, 3, 0),
	SHELL_CMD_ARG(flood, NULL, "<address, or 0 to stop> [message in hex]", flood, 2, 1),
	SHELL_CMD_ARG(pair, NULL, "<receiver> <group> <gsc message in hex>", pair, 4, 0),
	SHELL_CMD_ARG(disconnect, NULL, "<address>", disconnect, 2, 0),
	SHELL_CMD_ARG(crowd, NULL, "<address> <number of senders>", crowd, 3, 0),
	SHELL_CMD_ARG(suspend, NULL, "Suspend Mesh", suspend, 1, 0),
	SHELL_CMD_ARG(resume, NULL, "Resume it", resume, 1, 0),
	SHELL_SUBCMD_SET_END);
/* clang-format on */

SHELL_CMD_REGISTER(test, &commands, "For the sample's test", NULL);
