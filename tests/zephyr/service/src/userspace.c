/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/drivers/flash.h>
#include <zephyr/drivers/flash/flash_simulator.h>
#include <zephyr/ztest_error_hook.h>

#include "fleet.h"

extern struct k_thread ioe_workers[];

static K_THREAD_STACK_DEFINE(stack, 4096);
static struct k_thread user;
static struct k_poll_signal signal;
static uint8_t kernel_memory[128];
static ZTEST_BMEM int ticket;
static ZTEST_BMEM bool went_on;

ZTEST_SUITE(userspace, NULL, fleet_enrol, NULL, NULL, NULL);

static void enter(void *function, void *argument, void *unused)
{
	ARG_UNUSED(unused);
	zassert_true(k_is_user_context());
	((void (*)(void *))function)(argument);
	went_on = true;
}

/* `keys` has a bit for each handle to grant. Says whether the thread came to its end. */
static bool run_as_user(void (*function)(void *), void *argument, uint32_t keys)
{
	went_on = false;
	k_thread_create(&user, stack, K_THREAD_STACK_SIZEOF(stack), enter, function, argument, NULL,
			K_PRIO_PREEMPT(1), K_USER, K_FOREVER);
	k_poll_signal_init(&signal);
	k_object_access_grant(&signal, &user);
	for (ioe_handle key = 1; key <= CONFIG_IOE_SERVICE_KEYS; key++) {
		zassert_ok(ioe_key_grant(key, &user));
		if ((keys & BIT(key)) == 0) {
			zassert_ok(ioe_key_withdraw(key, &user));
		}
	}
	k_thread_start(&user);
	zassert_ok(k_thread_join(&user, K_FOREVER));
	return went_on;
}

static void use_granted_keys(void *unused)
{
	struct answer signature, public_key;
	struct ioe_statistics counts;
	unsigned int is_raised;
	int result;

	ARG_UNUSED(unused);
	zassert_ok(CALL(&public_key, PUBLIC_KEY, .key = KEY));
	zassert_ok(ioe_collect(ioe_submit(REQUEST(SIGN, .key = KEY, .data = TEXT("hi")), &signal),
			       emptied(&signature), K_FOREVER));
	k_poll_signal_check(&signal, &is_raised, &result);
	zassert_true(is_raised && result == 0);
	zassert_ok(DO(VERIFY, .key = AUTHORITY, .data = TEXT("hi"),
		      .signature = BYTES_OF(signature), .public_key = BYTES_OF(public_key)));
	zassert_ok(CALL(&signature, SIGNCRYPT, .key = MEMBER, .peer = OTHER_DESTINATION));
	zassert_ok(ioe_statistics_get(IOE_OP_SIGN, &counts));
	zassert_true(counts.calls > 0);
	zassert_ok(ioe_system_rng.fill(NULL, (uint8_t *)&result, sizeof(result)));

	/* It could change what it had lent. */
	static const uint8_t too_long[CONFIG_IOE_SERVICE_COPY_SIZE + 1];

	EXPECT(LENGTH, CALL(&signature, SIGN, .key = KEY, .data = {too_long, sizeof(too_long)}));

	EXPECT(DENIED, CALL(&signature, SIGN, .key = BLS_KEY));
	EXPECT(DENIED, ioe_submit(REQUEST(SIGN, .key = BLS_KEY), NULL));
	EXPECT(DENIED, CALL(&signature, SIGNCRYPT, .key = MEMBER, .peer = DESTINATION));
	EXPECT(DENIED,
	       CALL(&signature, SIGNCRYPT, .key = MEMBER, .peer = OTHER_DESTINATION, .value = 1));
	EXPECT(DENIED, CALL(&signature, EXPORT, .key = KEY));
	EXPECT(DENIED, DO(DESTROY, .key = KEY));
	EXPECT(DENIED, DO(ERASE, .key = KEY));
	EXPECT(DENIED, DO(SET_TIME, .key = KEY, .value = 1));
}

ZTEST(userspace, test_a_thread_uses_only_the_keys_granted_to_it)
{
	zassert_true(run_as_user(use_granted_keys, NULL,
				 BIT(KEY) | BIT(AUTHORITY) | BIT(MEMBER) | BIT(OTHER_DESTINATION)));
}

static void take_anothers(void *channel)
{
	struct answer answer;

	EXPECT(CANCELLED, ioe_collect(ticket, emptied(&answer), K_FOREVER));
	EXPECT(CANCELLED, ioe_cancel(ticket));
	EXPECT(DENIED, CALL(&answer, SEAL, .key = NODE, .value = POINTER_TO_UINT(channel)));
	EXPECT(NOT_FOUND, CALL(&answer, SEAL, .key = KEY, .value = POINTER_TO_UINT(channel)));
}

static void leave_a_request(void *unused)
{
	ARG_UNUSED(unused);
	ticket = ioe_submit(REQUEST(LISTEN, .key = KEY, .peer = AUTHORITY), NULL);
	zassert_true(ticket > 0);
	/* The other half of the queue is the kernel's. */
	zassert_true(ioe_submit(REQUEST(DESCRIBE, .key = KEY), NULL) > 0);
	EXPECT(BUSY, ioe_submit(REQUEST(DESCRIBE, .key = KEY), NULL));
}

ZTEST(userspace, test_requests_and_channels_belong_to_their_threads)
{
	uint32_t channels[2];

	fleet_shake_hands(channels, NODE, SERVER);
	ticket = ioe_submit(REQUEST(DESCRIBE, .key = KEY), NULL);
	zassert_true(run_as_user(take_anothers, UINT_TO_POINTER(channels[0]), BIT(KEY)));
	zassert_ok(ioe_collect(ticket, NULL, K_FOREVER));

	/* Nor does a later thread in the same structure inherit one, and its place is not lost. */
	zassert_true(run_as_user(leave_a_request, NULL, BIT(KEY) | BIT(AUTHORITY)));
	k_sleep(K_MSEC(100));
	zassert_true(run_as_user(take_anothers, UINT_TO_POINTER(channels[0]), BIT(KEY)));
	zassert_ok(DO(CLOSE, .key = NODE, .value = channels[0]));
	zassert_ok(DO(CLOSE, .key = SERVER, .value = channels[1]));
	fleet_check_idle();
}

static void read_directly(void *address)
{
	ztest_set_fault_valid(true);
	(void)*(volatile const uint8_t *)address;
}

static void sign_memory(void *address)
{
	struct answer answer;

	ztest_set_fault_valid(true);
	(void)CALL(&answer, SIGN, .key = KEY, .data = {address, 16});
}

static void write_memory(void *address)
{
	ztest_set_fault_valid(true);
	(void)ioe_call(REQUEST(SIGN, .key = KEY), &(struct ioe_reply){.data = address, .len = 100},
		       K_FOREVER);
}

static void remember_reply(int result, const struct ioe_reply *reply, void *place)
{
	*(const void **)place = result == 0 ? reply->data : NULL;
}

ZTEST(userspace, test_a_thread_that_reaches_for_key_memory_is_ended)
{
	size_t flash_size;
	void *places[] = {
		NULL, (void *)ioe_workers[0].stack_info.start,
		flash_simulator_get_memory(DEVICE_DT_GET_ONE(zephyr_sim_flash), &flash_size)};

	/* The buffer through which a secret passes, a worker's stack, and the store. */
	zassert_true(ioe_submit_with_callback(REQUEST(EXPORT, .key = KEY), remember_reply,
					      &places[0]) > 0);
	zassert_ok(DO(DESCRIBE, .key = KEY));
	ARRAY_FOR_EACH(places, i) {
		zassert_not_null(places[i]);
		zassert_false(run_as_user(read_directly, places[i], BIT(KEY)));
		zassert_false(run_as_user(sign_memory, places[i], BIT(KEY)));
	}
	zassert_false(run_as_user(write_memory, kernel_memory, BIT(KEY)));
	zassert_equal(kernel_memory[0], 0);
	fleet_check_idle();
}
