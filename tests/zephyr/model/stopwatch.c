/* SPDX-License-Identifier: Apache-2.0 */

/* Prints when a message is sent and when it is whole. Emulated nodes all start at one instant. */

#include <stdlib.h>

#include <zephyr/shell/shell.h>
#include <zephyr/shell/shell_uart.h>

#include "links/mesh/transfers.h"

static uint32_t now_us(void)
{
	return k_ticks_to_us_near32(k_uptime_ticks());
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
int __real_ioe_transfer_receive(struct ioe_fragment_origin *origin, uint8_t *message, size_t *len);

int __wrap_ioe_transfer_receive(struct ioe_fragment_origin *origin, uint8_t *message, size_t *len)
{
	const uint32_t time = now_us();

	IOE_TRY(__real_ioe_transfer_receive(origin, message, len));
	shell_print(shell_backend_uart_get_ptr(), "%zu bytes whole at %u", *len, time);
	/* The node would slow a sender of so much that it ignores. */
	return IOE_ERR_NOT_FOUND;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static int send_timed(const struct shell *sh, size_t argc, char **argv)
{
	static const uint8_t zeros[MESSAGE_MAX];
	const uint32_t time = now_us();

	IOE_TRY(ioe_transfer_start(IOE_LANE_APPLICATION, (uint16_t)strtoul(argv[1], NULL, 0),
				   (struct ioe_bytes){zeros, strtoul(argv[2], NULL, 0)}));

	const int err = ioe_transfer_wait(IOE_LANE_APPLICATION);

	/* Until the last repeat has left the air. */
	k_sleep(K_MSEC(300));
	shell_print(sh, "sent at %u: %d", time, err);
	return err;
}

SHELL_CMD_ARG_REGISTER(timed, NULL, "<address> <bytes>", send_timed, 3, 0);
