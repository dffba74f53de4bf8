/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet/shell/commands.h"

#include <string.h>

#include "fleet/macros.h"
#include "wire/try.h"

#define BENCH_RUNS 10

static int parse_number(uint32_t *number, const char *text, uint32_t limit)
{
	uint64_t value = 0;

	do {
		value = 10 * value + (uint8_t)(*text - '0');
		if (*text < '0' || *text > '9' || value > limit) {
			return IOE_ERR_ARGUMENT;
		}
	} while (*++text != '\0');
	*number = (uint32_t)value;
	return 0;
}

static int parse_handle(const struct ioe_shell *sh, ioe_handle *key, const char *text)
{
	uint32_t number;

	IOE_TRY(parse_number(&number, text, sh->handles));
	*key = (ioe_handle)number;
	return 0;
}

/* All ones if it is from `low` to `high`. */
static uint32_t mask_if_within(uint32_t byte, uint32_t low, uint32_t high)
{
	return (((byte - low) | (high - byte)) >> 31) - 1;
}

/* Above 15 if it is none. It may be part of a key, so nothing branches on it. */
static uint32_t value_of_digit(uint8_t digit)
{
	const uint32_t lower = digit | 0x20U;
	const uint32_t is_decimal = mask_if_within(digit, '0', '9');
	const uint32_t is_letter = mask_if_within(lower, 'a', 'f');

	return (is_decimal & (digit - '0')) | (is_letter & (lower - 'a' + 10)) |
	       (~(is_decimal | is_letter) & 16);
}

/* In place, since the bytes are shorter than their text. */
static int parse_hex(struct ioe_bytes *bytes, char *text)
{
	const size_t digits = strlen(text);
	uint32_t all = 0;

	for (size_t i = 0; i < digits / 2; i++) {
		const uint32_t high = value_of_digit((uint8_t)text[2 * i]);
		const uint32_t low = value_of_digit((uint8_t)text[2 * i + 1]);

		all |= high | low;
		text[i] = (char)(high << 4 | low);
	}
	*bytes = (struct ioe_bytes){(uint8_t *)text, digits / 2};
	return digits % 2 == 0 && all < 16 ? 0 : IOE_ERR_ENCODING;
}

static struct ioe_bytes text_of(const char *text)
{
	return (struct ioe_bytes){(const uint8_t *)text, strlen(text)};
}

static void print(const struct ioe_shell *sh, const char *text)
{
	sh->print(sh->context, text);
}

static void print_number(const struct ioe_shell *sh, const char *before, uint32_t number,
			 const char *after)
{
	char digits[sizeof("4294967295")] = {0};
	char *first = digits + sizeof(digits) - 1;

	do {
		*--first = (char)('0' + number % 10);
		number /= 10;
	} while (number > 0);
	print(sh, before);
	print(sh, first);
	print(sh, after);
}

/* No command prints a secret. */
static void print_hex(const struct ioe_shell *sh, const uint8_t *data, size_t len)
{
	for (size_t done = 0; done < len; done += 32) {
		char digits[2 * 32 + 1] = {0};

		for (size_t i = 0; i < 2 * IOE_MIN(32, len - done); i++) {
			digits[i] =
				"0123456789abcdef"[data[done + i / 2] >> (i % 2 == 0 ? 4 : 0) & 15];
		}
		print(sh, digits);
	}
}

/* A name is any bytes, and must not reach a terminal as commands. */
static void print_identity(const struct ioe_shell *sh, const struct ioe_identity *identity)
{
	for (size_t i = 0; i < identity->name_len; i++) {
		const uint8_t byte = identity->name[i];

		if (byte > ' ' && byte <= '~' && byte != '\\') {
			print(sh, (const char[]){(char)byte, '\0'});
		} else {
			print(sh, "\\x");
			print_hex(sh, &byte, 1);
		}
	}
	print_number(sh, " generation ", identity->generation, "");
	print_number(sh, " rights ", identity->rights, "");
	print_number(sh, " expires ", identity->expires, "\n");
}

/* Prints whatever the reply holds. */
static int call(const struct ioe_shell *sh, const struct ioe_request *request)
{
	struct ioe_reply reply = {.data = sh->buffer, .len = sh->buffer_size};

	IOE_TRY(sh->service->call(sh->service->context, request, &reply));
	if (reply.len > 0) {
		print_hex(sh, reply.data, reply.len);
		print(sh, "\n");
	}
	if (reply.identity.name_len > 0) {
		print_identity(sh, &reply.identity);
	}
	return 0;
}

static int call_on_key(const struct ioe_shell *sh, const char *handle, struct ioe_request request)
{
	IOE_TRY(parse_handle(sh, &request.key, handle));
	return call(sh, &request);
}

static int call_on_hex(const struct ioe_shell *sh, enum ioe_op op, char **argv)
{
	struct ioe_request request = {.op = op};
	const size_t digits = strlen(argv[2]);
	int err = parse_hex(&request.data, argv[2]);

	if (err == 0) {
		err = call_on_key(sh, argv[1], request);
	}
	/* It may have been a secret key. */
	ioe_wipe(argv[2], digits);
	return err;
}

static int run_import(const struct ioe_shell *sh, char **argv)
{
	return call_on_hex(sh, IOE_OP_IMPORT, argv);
}

static int run_finish(const struct ioe_shell *sh, char **argv)
{
	return call_on_hex(sh, IOE_OP_ENROL_FINISH, argv);
}

static int run_bulletin(const struct ioe_shell *sh, char **argv)
{
	return call_on_hex(sh, IOE_OP_APPLY_BULLETIN, argv);
}

static int run_begin(const struct ioe_shell *sh, char **argv)
{
	struct ioe_request request = {.op = IOE_OP_ENROL_BEGIN, .name = text_of(argv[3])};

	IOE_TRY(parse_handle(sh, &request.peer, argv[2]));
	if (argv[4] != NULL) {
		IOE_TRY(parse_hex(&request.data, argv[4]));
	}
	return call_on_key(sh, argv[1], request);
}

static int run_generate(const struct ioe_shell *sh, char **argv)
{
	static const struct {
		const char *name;
		enum ioe_op op;
		uint32_t value;
	} kinds[] = {
		{"receiver", IOE_OP_GENERATE_RECEIVER, 0},
		{"bls", IOE_OP_GENERATE_BLS, IOE_BLS_BASIC},
		{"bls-pop", IOE_OP_GENERATE_BLS, IOE_BLS_POP},
	};

	for (size_t i = 0; i < IOE_COUNT(kinds); i++) {
		if (strcmp(argv[2], kinds[i].name) == 0) {
			return call_on_key(
				sh, argv[1],
				(struct ioe_request){.op = kinds[i].op, .value = kinds[i].value});
		}
	}
	return IOE_ERR_ARGUMENT;
}

static int run_destroy(const struct ioe_shell *sh, char **argv)
{
	return call_on_key(sh, argv[1], (struct ioe_request){.op = IOE_OP_DESTROY});
}

static int run_lock(const struct ioe_shell *sh, __attribute__((unused)) char **argv)
{
	return call(sh, &(struct ioe_request){.op = IOE_OP_LOCK});
}

static const char *name_of_type(uint32_t type)
{
	static const struct {
		enum ioe_key_type type;
		const char *name;
	} names[] = {
		{IOE_CLS_AUTHORITY, "cls-authority"},
		{IOE_CLS_PENDING, "cls-pending"},
		{IOE_CLS_KEY, "cls-key"},
		{IOE_GSC_GROUP_KEY, "gsc-group"},
		{IOE_GSC_MEMBER_KEY, "gsc-member"},
		{IOE_GSC_PERIODS, "gsc-periods"},
		{IOE_GSC_RECEIVER_KEY, "gsc-receiver"},
		{IOE_GSC_DESTINATION_KEY, "gsc-destination"},
		{IOE_IDKA_NODE_KEY, "idka-node"},
		{IOE_IDKA_SERVER_KEY, "idka-server"},
		{IOE_BULLETIN_ISSUER, "bulletin-issuer"},
		{IOE_BLS_KEY, "bls-key"},
		{IOE_BLS_PEER, "bls-peer"},
		{IOE_LOGIN_AUTHORITY, "login-authority"},
		{IOE_LOGIN_PROVIDER_KEY, "login-provider-key"},
		{IOE_LOGIN_PROVIDER, "login-provider"},
		{IOE_LOGIN_PENDING, "login-pending"},
		{IOE_LOGIN_KEY, "login-key"},
	};

	for (size_t i = 0; i < IOE_COUNT(names); i++) {
		if (names[i].type == type) {
			return names[i].name;
		}
	}
	return "unknown";
}

static int run_keys(const struct ioe_shell *sh, __attribute__((unused)) char **argv)
{
	for (uint32_t key = 1; key <= sh->handles; key++) {
		uint32_t type;
		const int err = ioe_service_describe(sh->service, (ioe_handle)key, &type);

		if (err != IOE_ERR_NOT_FOUND) {
			print_number(sh, "", key, " ");
			print(sh, err == 0 ? name_of_type(type) : ioe_strerror(err));
			print(sh, "\n");
		}
	}
	return 0;
}

/* Lets the host's tool enrol the schemes that this firmware has. */
static int run_info(const struct ioe_shell *sh, __attribute__((unused)) char **argv)
{
	static const char *const words[] = {
		IOE_HAS(CLS) ? " cls" : "",
		IOE_HAS(GSC) ? " gsc" : "",
		IOE_HAS(IDKA) ? " idka" : "",
		IOE_HAS(BLS) ? " bls" : "",
		IOE_HAS(PQID) ? " pqid" : "",
		IOE_HAS(CID) ? " cid" : "",
		IOE_HAS(LPQS) ? " lpqs" : "",
		IOE_HAS(BULLETIN) ? " bulletin" : "",
		IOE_HAS(RENEWAL) ? " renewal" : "",
		IOE_HAS(RENEWAL) && IOE_HAS(GSC) ? " periods" : "",
	};

	print(sh, "schemes");
	for (size_t i = 0; i < IOE_COUNT(words); i++) {
		print(sh, words[i]);
	}
	print_number(sh, "\nhandles ", sh->handles, "\n");
	print_number(sh, "line ", sh->line_max, "\n");
	return 0;
}

static int run_public(const struct ioe_shell *sh, char **argv)
{
	return call_on_key(sh, argv[1], (struct ioe_request){.op = IOE_OP_PUBLIC_KEY});
}

static int run_sign(const struct ioe_shell *sh, char **argv)
{
	return call_on_key(sh, argv[1],
			   (struct ioe_request){.op = IOE_OP_SIGN, .data = text_of(argv[2])});
}

static int run_verify(const struct ioe_shell *sh, char **argv)
{
	struct ioe_request request = {.op = IOE_OP_VERIFY, .data = text_of(argv[2])};

	IOE_TRY(parse_hex(&request.signature, argv[3]));
	if (argv[4] != NULL) {
		IOE_TRY(parse_hex(&request.public_key, argv[4]));
	}
	return call_on_key(sh, argv[1], request);
}

static int run_time(const struct ioe_shell *sh, char **argv)
{
	struct ioe_request request = {.op = IOE_OP_SET_TIME};

	IOE_TRY(parse_number(&request.value, argv[1], UINT32_MAX));
	return call(sh, &request);
}

static int run_status(const struct ioe_shell *sh, __attribute__((unused)) char **argv)
{
	struct ioe_status now;

	IOE_TRY(ioe_service_status(sh->service, 0, &now));
	print_number(sh, "time ", now.time, "");
	print_number(sh, " bulletin ", now.bulletin, "");
	print_number(sh, " epoch ", (uint32_t)(now.epoch >> 32), "");
	print_number(sh, ".", (uint32_t)now.epoch, "");
	print_number(sh, " gateway ", now.gateway_address, "\n");
	return 0;
}

static int run_renew(const struct ioe_shell *sh, char **argv)
{
	struct ioe_request request = {.op = IOE_OP_REQUEST_RENEWAL, .value = 1};

	if (argv[1] != NULL) {
		request.op = IOE_OP_ACCEPT_RENEWAL;
		IOE_TRY(parse_hex(&request.data, argv[1]));
	}
	return call(sh, &request);
}

/* Leaves the last reply in `output`. */
static int time_runs(const struct ioe_shell *sh, const struct ioe_request *request,
		     struct ioe_bytes *output, size_t offset)
{
	const uint64_t start = sh->microseconds(sh->context);

	for (int i = 0; i < BENCH_RUNS; i++) {
		struct ioe_reply reply = {.data = sh->buffer + offset,
					  .len = sh->buffer_size - offset};

		IOE_TRY(sh->service->call(sh->service->context, request, &reply));
		*output = (struct ioe_bytes){reply.data, reply.len};
	}

	const uint64_t mean = (sh->microseconds(sh->context) - start) / BENCH_RUNS;

	print(sh, ioe_op_name(request->op));
	print_number(sh, " ", (uint32_t)mean, " us\n");
	return 0;
}

static int run_bench(const struct ioe_shell *sh, char **argv)
{
	static const uint8_t message[64];
	struct ioe_request request = {.op = IOE_OP_SIGN, .data = {message, sizeof(message)}};
	struct ioe_bytes nothing;

	IOE_TRY(parse_handle(sh, &request.key, argv[1]));
	IOE_TRY(time_runs(sh, &request, &request.signature, 0));
	if (argv[2] == NULL) {
		return 0;
	}
	/* Only a cls signature needs its signer's public key beside it. */
	if (request.signature.data[0] == IOE_TYPE_CLS_SIGNATURE) {
		request.op = IOE_OP_PUBLIC_KEY;
		IOE_TRY(time_runs(sh, &request, &request.public_key, request.signature.len));
	}
	request.op = IOE_OP_VERIFY;
	IOE_TRY(parse_handle(sh, &request.key, argv[2]));
	return time_runs(sh, &request, &nothing, sh->buffer_size);
}

struct command {
	const char *name;
	int (*run)(const struct ioe_shell *sh, char **argv);
	uint8_t fewest;
	uint8_t most;
};

#define ROW(name, help, needed, optional)                                                          \
	{#name, run_##name, 1 + (needed), 1 + (needed) + (optional)},

static int run_one_of(const struct command *commands, const struct ioe_shell *shell, size_t count,
		      char **words)
{
	char *argv[IOE_SHELL_WORDS_MAX] = {NULL};

	for (const struct command *each = commands; each->name != NULL; each++) {
		if (count >= each->fewest && count <= each->most &&
		    strcmp(words[0], each->name) == 0) {
			memcpy(argv, words, count * sizeof(words[0]));
			return each->run(shell, argv);
		}
	}
	return IOE_ERR_ARGUMENT;
}

int ioe_shell_run(const struct ioe_shell *shell, size_t count, char **words)
{
	static const struct command commands[] = {IOE_ENROL_COMMANDS(ROW) IOE_FACTORY_COMMANDS(ROW)
							  IOE_OTHER_COMMANDS(ROW){0}};

	return run_one_of(commands, shell, count, words);
}

int ioe_shell_run_at_factory(const struct ioe_shell *shell, size_t count, char **words)
{
	static const struct command commands[] = {IOE_ENROL_COMMANDS(ROW)
							  IOE_FACTORY_COMMANDS(ROW){0}};
	/* No key has that handle, which only an open device gets as far as saying. */
	const int err = ioe_service_destroy(shell->service, 0);

	return err == IOE_ERR_ARGUMENT ? run_one_of(commands, shell, count, words) : err;
}
