/* SPDX-License-Identifier: Apache-2.0 */

/* An input is lines for the `ioe` command, which go to a device that has just been erased. */

#include <string.h>

#include <nsi_cpu_if.h>
#include <nsi_main_semipublic.h>
#include <zephyr/kernel.h>
#include <zephyr/shell/shell_dummy.h>

#include <ioe/service.h>

static const char *volatile pending;
static volatile size_t pending_len;

static void execute(const char *words, size_t len)
{
	static char line[CONFIG_SHELL_CMD_BUFF_SIZE] = "ioe ";
	const struct shell *sh = shell_backend_dummy_get_ptr();
	const size_t start = strlen("ioe ");

	len = MIN(len, sizeof(line) - start - 1);
	memcpy(line + start, words, len);
	line[start + len] = '\0';
	shell_backend_dummy_clear_output(sh);
	(void)shell_execute_cmd(sh, line);
}

static void run(const char *text, const char *end)
{
	const int err = ioe_call(&(struct ioe_request){.op = IOE_OP_ERASE}, &(struct ioe_reply){0},
				 K_FOREVER);

	__ASSERT(err == 0, "erasing failed: %d", err);
	while (text < end) {
		const char *newline = memchr(text, '\n', end - text);
		const size_t len = (newline != NULL ? newline : end) - text;

		execute(text, len);
		text += len + (newline != NULL);
	}
}

int main(void)
{
	while (true) {
		k_sleep(K_MSEC(10));
		if (pending != NULL) {
			run(pending, pending + pending_len);
			pending = NULL;
		}
	}
}

/* This runs outside the kernel, which moves only within nsi_exec_for(). */
NATIVE_SIMULATOR_IF int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
	static bool has_booted;

	if (!has_booted) {
		nsi_init(0, NULL);
		has_booted = true;
	}
	pending_len = size;
	pending = (const char *)input;
	while (pending != NULL) {
		nsi_exec_for(20ULL * USEC_PER_MSEC);
	}
	return 0;
}
