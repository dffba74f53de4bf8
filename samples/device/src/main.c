/* SPDX-License-Identifier: Apache-2.0 */

/* A device for `ioe enrol`. Its "device" commands trade lines of hex with `ioe gateway`. */

#include <string.h>

#include <zephyr/shell/shell.h>

#include <ioe/service.h>

/* The default of `ioe init`. */
#define GATEWAY_NAME "ioe-gateway"

static int call(const struct shell *sh, const struct ioe_request *request)
{
	static uint8_t output[512];
	struct ioe_reply reply = {.data = output, .len = sizeof(output)};
	const int err = ioe_call(request, &reply, K_FOREVER);

	if (err != 0) {
		shell_error(sh, "error: %s", ioe_strerror(err));
		return err;
	}
	for (size_t i = 0; i < reply.len; i++) {
		shell_fprintf(sh, SHELL_NORMAL, i + 1 < reply.len ? "%02x" : "%02x\n", output[i]);
	}
	shell_print(sh, "ok");
	return 0;
}

static struct ioe_bytes text_of(const char *text)
{
	return (struct ioe_bytes){(const uint8_t *)text, strlen(text)};
}

static int hear(const struct shell *sh, size_t argc, char **argv)
{
	uint8_t *bytes = (uint8_t *)argv[1];
	const size_t len = hex2bin(argv[1], strlen(argv[1]), bytes, strlen(argv[1]));

	return call(sh, &(struct ioe_request){.op = IOE_OP_ACCEPT_EPOCH,
					      .key = IOE_HANDLE_AUTHORITY,
					      .name = text_of(GATEWAY_NAME),
					      .data = {bytes, len}});
}

static int reading(const struct shell *sh, size_t argc, char **argv)
{
	return call(sh, &(struct ioe_request){.op = IOE_OP_SIGN_READING,
					      .key = IOE_HANDLE_KEY,
					      .data = text_of(argv[1])});
}

static int report(const struct shell *sh, size_t argc, char **argv)
{
	return call(sh, &(struct ioe_request){.op = IOE_OP_SIGNCRYPT_READING,
					      .key = IOE_HANDLE_MEMBER,
					      .peer = IOE_HANDLE_DESTINATION,
					      .data = text_of(argv[1])});
}

/* clang-format off */
SHELL_STATIC_SUBCMD_SET_CREATE(commands,
	SHELL_CMD_ARG(hear, NULL, "<the gateway's announcement in hex>", hear, 2, 0),
	SHELL_CMD_ARG(reading, NULL, "<text>: print a signed reading", reading, 2, 0),
	SHELL_CMD_ARG(report, NULL, "<text>: print an anonymous one", report, 2, 0),
	SHELL_SUBCMD_SET_END);
/* clang-format on */

SHELL_CMD_REGISTER(device, &commands, "The device sample", NULL);

int main(void)
{
	printk("The device is ready\n");
	return 0;
}
