/* SPDX-License-Identifier: Apache-2.0 */

/* The test's thread is cooperative, so no worker runs until it waits. */

#include "fleet.h"

static struct answer answer;

static void check_idle(void *unused)
{
	ARG_UNUSED(unused);
	fleet_check_idle();
}

ZTEST_SUITE(queue, NULL, fleet_enrol, NULL, check_idle, NULL);

static uint32_t calls_of(enum ioe_op op)
{
	struct ioe_statistics counts;

	zassert_ok(ioe_statistics_get(op, &counts));
	return counts.calls;
}

ZTEST(queue, test_a_signal_tells_when_to_collect)
{
	struct k_poll_signal signal;
	struct k_poll_event event =
		K_POLL_EVENT_INITIALIZER(K_POLL_TYPE_SIGNAL, K_POLL_MODE_NOTIFY_ONLY, &signal);
	uint8_t message[] = "21.5 C";

	k_poll_signal_init(&signal);

	const int ticket = ioe_submit(REQUEST(SIGN, .key = BLS_KEY, .data = {message, 6}), &signal);

	/* The input was copied. */
	message[0] = '9';
	EXPECT(TIMEOUT, ioe_collect(ticket, emptied(&answer), K_NO_WAIT));
	zassert_ok(k_poll(&event, 1, K_FOREVER));
	zassert_ok(signal.result);

	answer.reply.len = IOE_BLS_SIGNATURE_SIZE - 1;
	EXPECT(BUFFER, ioe_collect(ticket, &answer.reply, K_NO_WAIT));
	zassert_ok(ioe_collect(ticket, emptied(&answer), K_NO_WAIT));
	EXPECT(CANCELLED, ioe_collect(ticket, &answer.reply, K_FOREVER));
	zassert_ok(
		DO(VERIFY, .key = BLS_PEER, .data = TEXT("21.5 C"), .signature = BYTES_OF(answer)));
}

struct outcome {
	struct k_sem done;
	int result;
	size_t len;
};

static void note(int result, const struct ioe_reply *reply, void *context)
{
	struct outcome *outcome = context;

	outcome->result = result;
	outcome->len = reply != NULL ? reply->len : 0;
	k_sem_give(&outcome->done);
}

ZTEST(queue, test_a_callback_gets_the_result_unless_it_was_cancelled)
{
	static const ioe_handle keys[] = {KEY, VACANT, KEY};
	static struct outcome outcomes[3];
	int ticket = 0;

	ARRAY_FOR_EACH(keys, i) {
		k_sem_init(&outcomes[i].done, 0, 1);
		ticket =
			ioe_submit_with_callback(REQUEST(SIGN, .key = keys[i]), note, &outcomes[i]);
	}
	zassert_ok(ioe_cancel(ticket));
	zassert_ok(k_sem_take(&outcomes[1].done, K_FOREVER));
	zassert_true(outcomes[0].result == 0 && outcomes[0].len == 68);
	EXPECT(NOT_FOUND, outcomes[1].result);
	zassert_equal(k_sem_take(&outcomes[2].done, K_MSEC(100)), -EAGAIN);
}

ZTEST(queue, test_it_says_when_it_is_full_and_keeps_a_place_from_pairings)
{
	const uint32_t before = calls_of(IOE_OP_SIGN);
	int tickets[CONFIG_IOE_SERVICE_QUEUE];

	for (size_t i = 1; i < ARRAY_SIZE(tickets); i++) {
		tickets[i] = ioe_submit(REQUEST(SIGN, .key = BLS_KEY), NULL);
	}
	EXPECT(BUSY, ioe_submit(REQUEST(SIGN, .key = BLS_KEY), NULL));
	tickets[0] = ioe_submit(REQUEST(SIGN, .key = KEY), NULL);
	EXPECT(BUSY, ioe_submit(REQUEST(SIGN, .key = KEY), NULL));
	EXPECT(BUSY, ioe_call(REQUEST(SIGN, .key = KEY), emptied(&answer), K_NO_WAIT));

	ARRAY_FOR_EACH(tickets, i) {
		zassert_ok(ioe_cancel(tickets[i]));
		EXPECT(CANCELLED, ioe_cancel(tickets[i]));
	}
	k_sleep(K_MSEC(10));
	zassert_equal(calls_of(IOE_OP_SIGN), before, "none of them ran");
}

ZTEST(queue, test_a_call_that_times_out_leaves_the_callers_memory_alone)
{
	memset(answer.bytes, 0xa5, sizeof(answer.bytes));
	EXPECT(TIMEOUT, ioe_call(REQUEST(SIGN, .key = KEY), emptied(&answer), K_NO_WAIT));
	k_sleep(K_MSEC(100));
	zassert_true(answer.bytes[0] == 0xa5 && answer.reply.len == sizeof(answer.bytes));
}

ZTEST(queue, test_a_channel_that_nobody_collects_is_closed)
{
	const uint32_t before = calls_of(IOE_OP_LISTEN);
	const int ticket = ioe_submit(REQUEST(LISTEN, .key = KEY, .peer = AUTHORITY), NULL);

	while (calls_of(IOE_OP_LISTEN) == before) {
		k_sleep(K_MSEC(10));
	}
	zassert_ok(ioe_cancel(ticket));
}

ZTEST(queue, test_a_key_that_goes_while_a_request_waits_is_not_used)
{
	zassert_ok(DO(GENERATE_BLS, .key = VACANT, .value = IOE_BLS_BASIC));

	const int destroying = ioe_submit(REQUEST(DESTROY, .key = VACANT), NULL);

	EXPECT(NOT_FOUND, CALL(&answer, SIGN, .key = VACANT));
	zassert_ok(ioe_collect(destroying, NULL, K_NO_WAIT));
}

ZTEST(queue, test_only_a_call_without_a_timeout_lends_what_is_too_long_to_copy)
{
	static uint8_t bytes[CONFIG_IOE_SERVICE_COPY_SIZE + 1];
	const struct ioe_request *request =
		REQUEST(SIGN, .key = KEY, .data = {bytes, sizeof(bytes)});
	struct ioe_reply reply = {.data = bytes, .len = sizeof(bytes)};

	EXPECT(LENGTH, ioe_submit(request, NULL));
	EXPECT(LENGTH, ioe_call(request, emptied(&answer), K_SECONDS(1)));
	zassert_ok(ioe_call(REQUEST(RANDOM), &reply, K_SECONDS(1)));
	zassert_equal(reply.len, CONFIG_IOE_SERVICE_COPY_SIZE);
	if (CONFIG_IOE_SERVICE_COPY_SIZE == CONFIG_IOE_SERVICE_DATA_SIZE) {
		return;
	}

	/* An error leaves the output alone, and a success may put it over the input. */
	memset(bytes, 0xa5, sizeof(bytes));
	reply.len = sizeof(bytes);
	EXPECT(NOT_FOUND, ioe_call(REQUEST(SIGN, .key = VACANT), &reply, K_FOREVER));
	zassert_true(bytes[0] == 0xa5 && reply.len == sizeof(bytes));
	zassert_ok(ioe_call(request, &reply, K_FOREVER));

	struct answer signature = {.reply.len = reply.len};

	memcpy(signature.bytes, bytes, reply.len);
	memset(bytes, 0xa5, sizeof(bytes));
	zassert_ok(CALL(&answer, PUBLIC_KEY, .key = KEY));
	zassert_ok(DO(VERIFY, .key = AUTHORITY, .data = request->data,
		      .signature = BYTES_OF(signature), .public_key = BYTES_OF(answer)));
}

ZTEST(queue, test_limits_and_bad_requests)
{
	static const uint8_t large[CONFIG_IOE_SERVICE_DATA_SIZE];
	struct ioe_statistics before, after;

	zassert_ok(ioe_statistics_get(IOE_OP_SIGN, &before));
	zassert_ok(CALL(&answer, SIGN, .key = KEY, .data = {large, sizeof(large)}));
	EXPECT(BUFFER, DO(SIGN, .key = KEY));
	zassert_ok(ioe_statistics_get(IOE_OP_SIGN, &after));
	zassert_true(after.calls == before.calls + 2 && after.failures == before.failures + 1);

	EXPECT(LENGTH,
	       CALL(&answer, SIGN, .key = KEY, .data = {large, sizeof(large)}, .ad = {large, 1}));
	EXPECT(ARGUMENT, CALL(&answer, SIGN, .key = KEY, .data = {NULL, 1}));
	EXPECT(ARGUMENT, ioe_call(NULL, NULL, K_FOREVER));
	EXPECT(UNSUPPORTED, ioe_call(&(struct ioe_request){.op = 200}, NULL, K_FOREVER));
	EXPECT(CANCELLED, ioe_cancel(-1));
	EXPECT(CANCELLED, ioe_collect(0, NULL, K_FOREVER));
}
