/* SPDX-License-Identifier: Apache-2.0 */

/* Eight threads of mixed priorities check every result, in every scheme. */

#include "fleet.h"

#define THREADS    8
#define OPERATIONS 10000

extern struct k_thread ioe_workers[];

static K_THREAD_STACK_ARRAY_DEFINE(stacks, THREADS, 4096);
static struct k_thread threads[THREADS];
static atomic_t done;

ZTEST_SUITE(stress, NULL, fleet_enrol, NULL, NULL, NULL);

/* Each returns how many operations it made. `text` differs for each thread and round. */

static int sign_with(ioe_handle key, ioe_handle verifier, struct ioe_bytes text)
{
	struct answer signature, public_key;

	emptied(&public_key)->len = 0;
	if (key == KEY) {
		zassert_ok(CALL(&public_key, PUBLIC_KEY, .key = key));
	}
	zassert_ok(CALL(&signature, SIGN, .key = key, .data = text));
	zassert_ok(DO(VERIFY, .key = verifier, .data = text, .signature = BYTES_OF(signature),
		      .public_key = BYTES_OF(public_key)));
	return key == KEY ? 3 : 2;
}

static int signcrypt(struct ioe_bytes text)
{
	struct answer sent, opened;

	zassert_ok(CALL(&sent, SIGNCRYPT, .key = MEMBER, .peer = DESTINATION, .data = text));
	zassert_ok(
		CALL(&opened, UNSIGNCRYPT, .key = RECEIVER, .peer = GROUP, .data = BYTES_OF(sent)));
	zassert_true(holds(&opened, text));
	return 2;
}

static int converse(ioe_handle initiator, ioe_handle responder, struct ioe_bytes text)
{
	uint32_t channels[2];
	int count = fleet_shake_hands(channels, initiator, responder);
	struct answer sent, opened;

	for (int i = 0; i < 5; i++, count += 3) {
		zassert_ok(CALL(&sent, SEAL, .key = initiator, .value = channels[0], .data = text));
		zassert_ok(CALL(&opened, OPEN, .key = responder, .value = channels[1],
				.data = BYTES_OF(sent)));
		zassert_true(holds(&opened, text));
		EXPECT(REPEATED, CALL(&opened, OPEN, .key = responder, .value = channels[1],
				      .data = BYTES_OF(sent)));
	}
	zassert_ok(DO(CLOSE, .key = initiator, .value = channels[0]));
	zassert_ok(DO(CLOSE, .key = responder, .value = channels[1]));
	return count + 2;
}

/* Not counted: it is there to disturb the others. */
static void give_up_on_one(uint32_t round)
{
	struct answer answer;
	const int err = ioe_call(
		REQUEST(LISTEN, .key = round % 2 ? KEY : SERVER, .peer = round % 2 ? AUTHORITY : 0),
		emptied(&answer), K_USEC(round % 8 * 100));

	if (err == 0) {
		zassert_ok(DO(CLOSE, .key = round % 2 ? KEY : SERVER, .value = answer.reply.value));
	} else {
		zassert_true(err == IOE_ERR_TIMEOUT || err == IOE_ERR_BUSY);
	}
}

static void work(void *index, void *unused1, void *unused2)
{
	ARG_UNUSED(unused1);
	ARG_UNUSED(unused2);
	for (uint32_t round = POINTER_TO_UINT(index); atomic_get(&done) < OPERATIONS; round++) {
		const uint32_t words[] = {POINTER_TO_UINT(index), round};
		const struct ioe_bytes text = {(const uint8_t *)words, sizeof(words)};

		atomic_add(&done, sign_with(KEY, AUTHORITY, text) + converse(KEY, KEY, text));
		give_up_on_one(round);
		if (round % 12 == 0) {
			atomic_add(&done, signcrypt(text));
		} else if (round % 12 == 4) {
			atomic_add(&done, sign_with(BLS_KEY, BLS_PEER, text));
		} else if (round % 12 == 8) {
			atomic_add(&done, converse(NODE, SERVER, text));
		}
	}
}

ZTEST(stress, test_eight_threads_and_ten_thousand_operations)
{
	ARRAY_FOR_EACH(threads, i) {
		/* From above both workers to below both. */
		k_thread_create(&threads[i], stacks[i], K_THREAD_STACK_SIZEOF(stacks[i]), work,
				UINT_TO_POINTER(i), NULL, NULL, K_PRIO_PREEMPT(6 + i), 0,
				K_NO_WAIT);
	}
	ARRAY_FOR_EACH(threads, i) {
		for (atomic_val_t before = -1; k_thread_join(&threads[i], K_SECONDS(10)) != 0;) {
			zassert_true(atomic_get(&done) > before, "deadlock");
			before = atomic_get(&done);
			TC_PRINT("%ld operations\n", before);
		}
	}
	zassert_true(atomic_get(&done) >= OPERATIONS);
	fleet_check_idle();

	/* native_sim runs threads on the host's stacks. */
	for (int i = 0; !IS_ENABLED(CONFIG_ARCH_POSIX) && i < 2; i++) {
		size_t unused;

		zassert_ok(k_thread_stack_space_get(&ioe_workers[i], &unused));
		TC_PRINT("Worker %d never used %zu bytes of its stack\n", i, unused);
		zassert_true(unused >= 512);
	}
}
