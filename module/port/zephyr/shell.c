/* SPDX-License-Identifier: Apache-2.0 */

/* The "ioe" commands in Zephyr's shell. Each ends with "ok" or "error: ...". */

#include <zephyr/shell/shell.h>

#include <ioe/service.h>

#include "fleet/shell/commands.h"

/* Several shells may run at once. */
static K_MUTEX_DEFINE(buffer_lock);
static uint8_t buffer[CONFIG_IOE_SERVICE_DATA_SIZE];

/* Whole lines, where they fit, so that the log does not cut into them. */
struct output {
	const struct shell *sh;
	size_t len;
	char line[80];
};

static void print(void *context, const char *text)
{
	struct output *out = context;

	for (; *text != '\0'; text++) {
		out->line[out->len++] = *text;
		if (*text == '\n' || out->len == sizeof(out->line) - 1) {
			out->line[out->len] = '\0';
			out->len = 0;
			shell_fprintf(out->sh, SHELL_NORMAL, "%s", out->line);
		}
	}
}

static uint64_t microseconds(void *unused)
{
	return k_ticks_to_us_near64(k_uptime_ticks());
}

static int run(const struct shell *sh, size_t argc, char **argv)
{
	const struct ioe_shell shell = {
		.service = &ioe_system_service,
		.print = print,
		.microseconds = microseconds,
		.context = &(struct output){.sh = sh},
		.buffer = buffer,
		.buffer_size = sizeof(buffer),
		.handles = CONFIG_IOE_SERVICE_HANDLES,
		.line_max = CONFIG_SHELL_CMD_BUFF_SIZE - 1,
	};

	(void)k_mutex_lock(&buffer_lock, K_FOREVER);

	const int err = ioe_shell_run(&shell, argc, argv);

	(void)k_mutex_unlock(&buffer_lock);
	if (err != 0) {
		shell_error(sh, "error: %s", ioe_strerror(err));
	} else {
		shell_print(sh, "ok");
	}
	return err;
}

static int stats(const struct shell *sh, size_t argc, char **argv)
{
	struct ioe_statistics counts;

	shell_print(sh, "%-20s %8s %8s %10s %10s", "operation", "calls", "failures", "mean us",
		    "longest us");
	for (enum ioe_op op = 0; ioe_statistics_get(op, &counts) == 0; op++) {
		if (counts.calls > 0) {
			shell_print(sh, "%-20s %8u %8u %10u %10u", ioe_op_name(op), counts.calls,
				    counts.failures, (uint32_t)(counts.total_us / counts.calls),
				    counts.longest_us);
		}
	}
	shell_print(sh, "ok");
	return 0;
}

/* clang-format off */
#define ENTRY(name, help, needed, optional) SHELL_CMD_ARG(name, NULL, help, run, 1 + (needed), optional),

SHELL_STATIC_SUBCMD_SET_CREATE(enrol_commands,
	IOE_ENROL_COMMANDS(ENTRY)
	SHELL_SUBCMD_SET_END);

SHELL_STATIC_SUBCMD_SET_CREATE(ioe_commands,
	SHELL_CMD(enrol, &enrol_commands, "Put keys in", NULL),
	IOE_FACTORY_COMMANDS(ENTRY)
	IOE_OTHER_COMMANDS(ENTRY)
	SHELL_CMD_ARG(stats, NULL, "Calls, failures and times of each operation", stats, 1, 0),
	SHELL_SUBCMD_SET_END);
/* clang-format on */

SHELL_CMD_REGISTER(ioe, &ioe_commands, "Keys and signatures of ioe-crypto", NULL);
