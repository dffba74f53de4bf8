/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Makes the calls that test_arm.py has written into this program's file, and prints a line for
 * each: its outputs in hex, or its error. A call is a count, and so many fields, of which the first
 * is its name. A field is two bytes of length, and its bytes. All is little-endian.
 */

#include "calls.h"

#include "../../boards/baremetal/board.h"

#define NOW 1800000000

static const uint8_t script[256 * 1024] = "\0The calls go here.";

uint64_t call_number(struct argument argument)
{
	uint64_t number = 0;

	for (size_t i = argument.len; i-- > 0;) {
		number = number << 8 | argument.bytes[i];
	}
	return number;
}

const struct ioe_identity *call_identity(struct ioe_identity *identity, const uint8_t *bytes)
{
	return memcpy(identity, bytes, sizeof(*identity));
}

int call_repeat(void *argument, uint8_t *out, size_t len)
{
	const struct argument *random = argument;

	memcpy(out, random->bytes, len < random->len ? len : random->len);
	return 0;
}

uint8_t *call_output(struct call *c, size_t index, size_t size)
{
	c->output_count = index < c->output_count ? c->output_count : index + 1;
	c->outputs[index].bytes_len = size;
	return c->outputs[index].bytes;
}

static struct argument read_field(const uint8_t **at)
{
	const struct argument field = {*at + 2, (size_t)call_number((struct argument){*at, 2})};

	*at = field.bytes + field.len;
	return field;
}

static int run(struct call *c, struct argument name)
{
	static const struct handler *const lists[] = {signature_calls, group_calls, channel_calls,
						      transport_calls};
	static uint8_t storage[1024];

	c->output_count = 0;
	TRY(ioe_policy_init(&c->policy, WHOLE(storage)));
	TRY(ioe_policy_set_time(&c->policy, NOW));
	for (size_t i = 0; i < sizeof(lists) / sizeof(lists[0]); i++) {
		for (const struct handler *handler = lists[i]; handler->name != NULL; handler++) {
			if (strlen(handler->name) == name.len &&
			    memcmp(handler->name, name.bytes, name.len) == 0) {
				return handler->run(c);
			}
		}
	}
	return WRONG_RESULT;
}

int main(void)
{
	static struct call call;
	/* The compiler must not take the script for what it was given. */
	const uint8_t *volatile start = script;

	for (const uint8_t *at = start; *at != 0;) {
		call.argument_count = *at++ - 1U;
		board_require(call.argument_count <= ARGUMENTS_MAX, "the arguments fit");

		const struct argument name = read_field(&at);

		for (size_t i = 0; i < call.argument_count; i++) {
			call.arguments[i] = read_field(&at);
		}

		const int err = run(&call, name);

		board_require(err != WRONG_RESULT, "the call is known, and its own checks hold");
		board_print(ioe_strerror(err));
		for (size_t i = 0; err == 0 && i < call.output_count; i++) {
			board_print(" ");
			board_print_hex(IN(call.outputs[i].bytes));
		}
		board_print("\n");
	}
	return 0;
}
