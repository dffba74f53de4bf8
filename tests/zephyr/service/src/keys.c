/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet.h"

static struct answer first, second;

static void enrol(void *unused)
{
	ARG_UNUSED(unused);
	(void)fleet_enrol();
}

ZTEST_SUITE(keys, NULL, NULL, enrol, NULL, NULL);

ZTEST(keys, test_a_handle_takes_one_valid_key)
{
	zassert_ok(CALL(&first, PUBLIC_KEY, .key = AUTHORITY));
	EXPECT(EXISTS, DO(IMPORT, .key = KEY, .data = BYTES_OF(first)));
	EXPECT(EXISTS,
	       CALL(&second, ENROL_BEGIN, .key = KEY, .peer = AUTHORITY, .name = TEXT("x")));
	EXPECT(ARGUMENT, DO(IMPORT, .key = 0, .data = BYTES_OF(first)));
	EXPECT(ARGUMENT,
	       DO(IMPORT, .key = CONFIG_IOE_SERVICE_HANDLES + 1, .data = BYTES_OF(first)));
	EXPECT(LENGTH, DO(IMPORT, .key = VACANT));
	first.bytes[9] ^= 1;
	EXPECT(CORRUPT, DO(IMPORT, .key = VACANT, .data = BYTES_OF(first)));
	first.bytes[9] ^= 1;

	/* A master key has no place on a device. */
	zassert_ok(ioe_idka_setup(&ioe_system_rng, second.bytes));
	EXPECT(UNSUPPORTED,
	       DO(IMPORT, .key = VACANT, .data = {second.bytes, IOE_IDKA_MASTER_KEY_SIZE}));
	zassert_ok(CALL(&second, PUBLIC_KEY, .key = BLS_PEER));
	EXPECT(LENGTH, DO(IMPORT_BLS_PEER, .key = VACANT, .value = IOE_BLS_POP,
			  .public_key = {second.bytes, IOE_BLS_PUBLIC_KEY_SIZE}));
	EXPECT(NOT_FOUND, DO(DESCRIBE, .key = VACANT));

	zassert_ok(DO(IMPORT, .key = CONFIG_IOE_SERVICE_KEYS, .data = BYTES_OF(first)));
	zassert_ok(CALL(&second, DESCRIBE, .key = CONFIG_IOE_SERVICE_KEYS));
	zassert_equal(second.reply.value, IOE_CLS_AUTHORITY);
}

ZTEST(keys, test_no_operation_gives_a_secret_or_takes_the_wrong_key)
{
	static const ioe_handle secrets[] = {MEMBER, NODE, SERVER, VACANT};

	zassert_ok(CALL(&first, ENROL_BEGIN, .key = VACANT, .peer = AUTHORITY, .name = TEXT("x")));
	ARRAY_FOR_EACH(secrets, i) {
		EXPECT(TYPE, CALL(&first, PUBLIC_KEY, .key = secrets[i]));
		EXPECT(TYPE, CALL(&first, SIGN, .key = secrets[i]));
		EXPECT(TYPE, DO(VERIFY, .key = secrets[i]));
	}
	EXPECT(TYPE, CALL(&first, CONNECT, .key = SERVER, .name = TEXT(NAME)));
	EXPECT(TYPE, DO(LISTEN, .key = MEMBER, .peer = AUTHORITY));
	EXPECT(TYPE, CALL(&first, SIGNCRYPT, .key = KEY, .peer = DESTINATION));

	if (!IS_ENABLED(CONFIG_IOE_SERVICE_EXPORT)) {
		EXPECT(DENIED, CALL(&first, EXPORT, .key = KEY));
		return;
	}

	struct ioe_cls_signer signer;

	zassert_ok(CALL(&first, EXPORT, .key = KEY));
	zassert_ok(ioe_cls_signer_load(&signer, first.bytes, first.reply.len));
}

ZTEST(keys, test_a_lock_ends_enrolment_until_every_key_is_erased)
{
	zassert_ok(DO(LOCK));
	for (enum ioe_op op = IOE_OP_IMPORT; op <= IOE_OP_DESTROY; op++) {
		EXPECT(LOCKED,
		       ioe_call(&(struct ioe_request){.op = op, .key = VACANT}, NULL, K_FOREVER));
	}
	zassert_ok(CALL(&first, SIGN, .key = KEY));

	zassert_ok(DO(ERASE));
	for (ioe_handle key = 1; key <= CONFIG_IOE_SERVICE_KEYS; key++) {
		EXPECT(NOT_FOUND, CALL(&first, SIGN, .key = key));
	}
	zassert_ok(DO(GENERATE_RECEIVER, .key = VACANT));
}

ZTEST(keys, test_destroying_a_key_ends_its_channels_and_its_cached_form)
{
	uint32_t channels[2];

	fleet_shake_hands(channels, KEY, KEY);
	zassert_ok(CALL(&first, SIGN, .key = KEY));
	zassert_ok(DO(DESTROY, .key = KEY));
	EXPECT(NOT_FOUND, CALL(&first, SEAL, .key = KEY, .value = channels[0]));
	EXPECT(NOT_FOUND, CALL(&first, SIGN, .key = KEY));
}
