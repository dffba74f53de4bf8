/* SPDX-License-Identifier: Apache-2.0 */

/* The login schemes through the service. The device is both the client and the provider. */

#include <zephyr/sys/byteorder.h>

#include <ioe/login.h>

#include "fleet.h"

#define NOW 1800000000

enum {
	LOGIN_AUTHORITY = 1,
	PROVIDER_KEY,
	PROVIDER,
	CLIENT,
	LOGIN_ISSUER,
};

struct large {
	struct ioe_reply reply;
	uint8_t bytes[CONFIG_IOE_SERVICE_DATA_SIZE];
};

static struct large master, first, second;
static struct ioe_identity identity;
static uint32_t channels[2];

static struct ioe_reply *cleared(struct large *large)
{
	large->reply = (struct ioe_reply){.data = large->bytes, .len = sizeof(large->bytes)};
	return &large->reply;
}

#define FETCH(large, ...) ioe_call(REQUEST(__VA_ARGS__), cleared(large), K_FOREVER)
#define OUT(large)        (large).bytes, &cleared(&(large))->len
#define IN(large)         (large).bytes, (large).reply.len

ZTEST_SUITE(logins, NULL, NULL, NULL, NULL, NULL);

static void enrol(enum ioe_login_suite suite)
{
	const struct ioe_login_context context = {&ioe_system_rng};
	uint8_t numbers[12] = {0};

	zassert_ok(DO(ERASE));
	zassert_ok(ioe_login_setup(&ioe_system_rng, OUT(master), OUT(first), suite));
	zassert_ok(DO(IMPORT, .key = LOGIN_AUTHORITY, .data = BYTES_OF(first)));
	EXPECT(UNSUPPORTED, DO(IMPORT, .key = CLIENT, .data = BYTES_OF(master)));
	zassert_ok(ioe_identity_init(&identity, "provider"));
	zassert_ok(ioe_login_provider_keygen(&context, OUT(first), OUT(second), IN(master),
					     &identity));
	zassert_ok(DO(IMPORT, .key = PROVIDER_KEY, .data = BYTES_OF(first)));
	zassert_ok(DO(IMPORT, .key = PROVIDER, .data = BYTES_OF(second)));

	zassert_ok(ioe_identity_init(&identity, NAME));
	identity.generation = GENERATION;
	sys_put_be32(GENERATION, numbers);
	zassert_ok(FETCH(&first, ENROL_BEGIN, .key = CLIENT, .peer = PROVIDER, .name = TEXT(NAME),
			 .data = {numbers, sizeof(numbers)}));
	zassert_ok(ioe_login_issue(&context, OUT(second), IN(master), IN(first), &identity));
	zassert_ok(DO(ENROL_FINISH, .key = CLIENT, .data = BYTES_OF(second)));
	EXPECT(TYPE, FETCH(&first, PUBLIC_KEY, .key = CLIENT));
	EXPECT(TYPE, FETCH(&first, PUBLIC_KEY, .key = PROVIDER_KEY));
	EXPECT(NO_TIME, FETCH(&first, CONNECT, .key = CLIENT, .peer = PROVIDER));
	zassert_ok(DO(SET_TIME, .value = NOW));
}

static int listen_to(const struct large *hello, struct ioe_bytes ad)
{
	zassert_ok(FETCH(&second, LISTEN, .key = PROVIDER_KEY));
	channels[1] = second.reply.value;
	return FETCH(&second, HANDSHAKE, .key = PROVIDER_KEY, .value = channels[1],
		     .data = BYTES_OF(*hello), .ad = ad);
}

static void log_in(void)
{
	struct answer small, opened;

	zassert_ok(FETCH(&first, CONNECT, .key = CLIENT, .peer = PROVIDER, .ad = TEXT("door")));
	channels[0] = first.reply.value;
	zassert_ok(listen_to(&first, TEXT("door")));
	EXPECT(STATE, CALL(&small, HANDSHAKE, .key = PROVIDER_KEY, .value = channels[1],
			   .data = BYTES_OF(first)));
	EXPECT(STATE, CALL(&small, SEAL, .key = PROVIDER_KEY, .value = channels[1]));

	zassert_ok(CALL(&small, HANDSHAKE, .key = CLIENT, .value = channels[0],
			.data = BYTES_OF(second)));
	zassert_true(small.reply.value == 1 &&
		     memcmp(small.reply.identity.name, "provider", 8) == 0);
	zassert_ok(CALL(&opened, HANDSHAKE, .key = PROVIDER_KEY, .value = channels[1],
			.data = BYTES_OF(small)));
	zassert_true(opened.reply.value == 1 && opened.reply.identity.generation == GENERATION);

	zassert_ok(CALL(&small, SEAL, .key = CLIENT, .value = channels[0], .data = TEXT("hi")));
	zassert_ok(CALL(&opened, OPEN, .key = PROVIDER_KEY, .value = channels[1],
			.data = BYTES_OF(small)));
	zassert_true(holds(&opened, TEXT("hi")));
}

/* Signed with pqid, so that it is stored in pieces. The master key's buffer is reused. */
static void revoke_the_client(void)
{
	uint8_t storage[32];
	struct ioe_policy policy;

	zassert_ok(ioe_bulletin_keygen(&ioe_system_rng, OUT(master), OUT(second),
				       IOE_PQID_MLDSA44_MLKEM768));
	zassert_ok(DO(IMPORT, .key = LOGIN_ISSUER, .data = BYTES_OF(second)));
	zassert_ok(ioe_policy_init(&policy, storage, sizeof(storage)));
	zassert_ok(ioe_policy_set_time(&policy, NOW));
	zassert_ok(ioe_policy_revoke(&policy, &identity));
	zassert_ok(ioe_bulletin_issue(&policy, &ioe_system_rng, OUT(second), IN(master), 1));
	zassert_ok(DO(APPLY_BULLETIN, .key = LOGIN_ISSUER, .data = BYTES_OF(second)));
}

static void check_suite(enum ioe_login_suite suite)
{
	struct answer small;

	enrol(suite);
	log_in();

	const uint32_t live = channels[1];

	EXPECT(REPEATED, listen_to(&first, TEXT("door")));
	zassert_ok(FETCH(&first, CONNECT, .key = CLIENT, .peer = PROVIDER));
	revoke_the_client();
	EXPECT(REVOKED, CALL(&small, SEAL, .key = PROVIDER_KEY, .value = live));
	EXPECT(REVOKED, listen_to(&first, TEXT("")));
}

ZTEST(logins, test_pqid_logs_in_and_obeys_a_bulletin)
{
	check_suite(IOE_PQID_MLDSA44_MLKEM768);
}

ZTEST(logins, test_pqid_signs)
{
	enrol(IOE_PQID_MLDSA44_MLKEM768);
	zassert_ok(FETCH(&first, SIGN, .key = CLIENT, .value = NOW, .data = TEXT("hi")));
	zassert_ok(FETCH(&second, VERIFY, .key = LOGIN_AUTHORITY, .data = TEXT("hi"),
			 .signature = BYTES_OF(first)));
	zassert_true(second.reply.value == NOW && second.reply.identity.generation == GENERATION);
	EXPECT(FORGED, DO(VERIFY, .key = LOGIN_AUTHORITY, .signature = BYTES_OF(first)));
}

ZTEST(logins, test_the_post_quantum_issuer_has_a_handle_whatever_the_option_says)
{
	BUILD_ASSERT(CONFIG_IOE_SERVICE_KEYS < 19);
	EXPECT(NOT_FOUND, DO(DESCRIBE, .key = 19));
	EXPECT(ARGUMENT, DO(DESCRIBE, .key = 20));
}

ZTEST(logins, test_cid_logs_in_and_obeys_a_bulletin)
{
	check_suite(IOE_CID_CSIDH512);
}

ZTEST(logins, test_lpqs_logs_in_and_obeys_a_bulletin)
{
	check_suite(IOE_LPQS_P503);
}
