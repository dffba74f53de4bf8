/* SPDX-License-Identifier: Apache-2.0 */

/* Enrolment's commands as a group of MCUmgr. docs/formats.md has its one request. */

#include <zcbor_decode.h>
#include <zcbor_encode.h>
#include <zephyr/mgmt/mcumgr/mgmt/handlers.h>
#include <zephyr/mgmt/mcumgr/mgmt/mgmt.h>
#include <zephyr/mgmt/mcumgr/smp/smp.h>

#include <ioe/service.h>

#include "fleet/shell/commands.h"

/* For the frame, the header and the CBOR around a command. */
#define ENVELOPE_SIZE 32

struct output {
	zcbor_state_t *writer;
	bool is_whole;
};

static void print(void *context, const char *text)
{
	struct output *out = context;

	out->is_whole &= zcbor_tstr_encode_ptr(out->writer, text, strlen(text));
}

/* Each word moves one byte back, over its header, to make room for its end. */
static size_t read_words(zcbor_state_t *reader, char **words)
{
	struct zcbor_string word;
	size_t count = 0;

	if (!zcbor_map_start_decode(reader) || !zcbor_tstr_expect_lit(reader, "argv") ||
	    !zcbor_list_start_decode(reader)) {
		return 0;
	}
	while (count < IOE_SHELL_WORDS_MAX && zcbor_bstr_decode(reader, &word)) {
		words[count] = memmove((char *)word.value - 1, word.value, word.len);
		words[count++][word.len] = '\0';
	}
	return zcbor_list_end_decode(reader) ? count : 0;
}

static int run(struct smp_streamer *streamer)
{
	/* MCUmgr runs one request at a time. */
	static uint8_t buffer[CONFIG_IOE_SERVICE_DATA_SIZE];
	zcbor_state_t *writer = streamer->writer->zs;
	struct output out = {writer, true};
	const struct ioe_shell shell = {
		.service = &ioe_system_service,
		.print = print,
		.context = &out,
		.buffer = buffer,
		.buffer_size = sizeof(buffer),
		.handles = CONFIG_IOE_SERVICE_HANDLES,
		.line_max = CONFIG_MCUMGR_TRANSPORT_NETBUF_SIZE - ENVELOPE_SIZE,
	};
	char *words[IOE_SHELL_WORDS_MAX];
	const size_t count = read_words(streamer->reader->zs, words);

	if (count == 0 || !zcbor_tstr_put_lit(writer, "o") ||
	    !zcbor_list_start_encode(writer, UINT16_MAX)) {
		return MGMT_ERR_EINVAL;
	}

	const int err = ioe_shell_run_at_factory(&shell, count, words);

	out.is_whole &=
		zcbor_list_end_encode(writer, UINT16_MAX) && zcbor_tstr_put_lit(writer, "error");
	print(&out, err != 0 ? ioe_strerror(err) : "");
	return out.is_whole ? MGMT_ERR_EOK : MGMT_ERR_EMSGSIZE;
}

static void register_group(void)
{
	static const struct mgmt_handler handlers[] = {{.mh_write = run}};
	static struct mgmt_group group = {.mg_handlers = handlers,
					  .mg_handlers_count = ARRAY_SIZE(handlers),
					  .mg_group_id = IOE_MCUMGR_GROUP};

	mgmt_register_group(&group);
}

MCUMGR_HANDLER_DEFINE(ioe, register_group);
