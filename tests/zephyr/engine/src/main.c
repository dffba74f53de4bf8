/* SPDX-License-Identifier: Apache-2.0 */

/* The driver, on the RTL in Renode. The known answers are OpenSSL's. */

#include <zephyr/crypto/crypto.h>
#include <zephyr/kernel.h>
#include <zephyr/ztest.h>

#include <ioe/bls.h>

#define ENGINE  DT_NODELABEL(engine)
#define FLAGS   (CAP_RAW_KEY | CAP_SEPARATE_IO_BUFS | CAP_SYNC_OPS)
#define SIGNERS 3

static const struct device *const engine = DEVICE_DT_GET(ENGINE);
/* 0, 1, 2 and so on. Keys, vectors and messages are parts of it. */
static uint8_t bytes[100];

static void expect(const uint8_t *found, const char *hex)
{
	uint8_t expected[16];

	zassert_equal(hex2bin(hex, strlen(hex), expected, sizeof(expected)), sizeof(expected));
	zassert_mem_equal(found, expected, sizeof(expected));
}

static int begin(struct cipher_ctx *context, enum cipher_mode mode, enum cipher_op op, int flags)
{
	*context = (struct cipher_ctx){.key.bit_stream = bytes,
				       .keylen = 16,
				       .flags = flags,
				       .mode_params.gcm_info = {16, 12}};
	return cipher_begin_session(engine, context, CRYPTO_CIPHER_ALGO_AES, mode, op);
}

ZTEST(ioe_engine, test_cbc_with_and_without_its_vector_first)
{
	for (int prefix = 0; prefix <= 16; prefix += 16) {
		const int flags = FLAGS | (prefix == 0 ? CAP_NO_IV_PREFIX : 0);
		uint8_t sealed[64], opened[48];
		struct cipher_pkt there = {bytes, 48, sealed, prefix + 47};
		struct cipher_pkt back = {sealed, prefix + 48, opened, sizeof(opened)};
		struct cipher_ctx context;

		zassert_ok(
			begin(&context, CRYPTO_CIPHER_MODE_CBC, CRYPTO_CIPHER_OP_ENCRYPT, flags));
		zassert_equal(cipher_cbc_op(&context, &there, bytes + 16), -EINVAL);
		there.out_buf_max++;
		zassert_ok(cipher_cbc_op(&context, &there, bytes + 16));
		zassert_equal(there.out_len, prefix + 48);
		zassert_mem_equal(sealed, bytes + 16, prefix);
		expect(sealed + prefix + 32, "1f51afc19343249ef3b4495be12dc4f3");
		zassert_ok(cipher_free_session(engine, &context));

		zassert_ok(
			begin(&context, CRYPTO_CIPHER_MODE_CBC, CRYPTO_CIPHER_OP_DECRYPT, flags));
		zassert_ok(cipher_cbc_op(&context, &back, bytes + 16));
		zassert_mem_equal(opened, bytes, sizeof(opened));
		zassert_ok(cipher_free_session(engine, &context));
	}
}

ZTEST(ioe_engine, test_gcm)
{
	uint8_t sealed[37], opened[37] = {0}, tag[16];
	struct cipher_pkt there = {bytes, 37, sealed, 37}, back = {sealed, 37, opened, 37};
	struct cipher_aead_pkt whole = {&there, bytes, 5, tag};
	struct cipher_ctx context;

	zassert_ok(begin(&context, CRYPTO_CIPHER_MODE_GCM, CRYPTO_CIPHER_OP_ENCRYPT, FLAGS));
	zassert_ok(cipher_gcm_op(&context, &whole, bytes + 16));
	expect(tag, "851668694ced0d3aab9c49da46192ab2");
	zassert_ok(cipher_free_session(engine, &context));

	whole.pkt = &back;
	zassert_ok(begin(&context, CRYPTO_CIPHER_MODE_GCM, CRYPTO_CIPHER_OP_DECRYPT, FLAGS));
	zassert_equal(cipher_gcm_op(&context, &whole, bytes), -EFAULT);
	zassert_equal(opened[1], 0);
	zassert_ok(cipher_gcm_op(&context, &whole, bytes + 16));
	zassert_mem_equal(opened, bytes, sizeof(opened));
	zassert_ok(cipher_free_session(engine, &context));
}

ZTEST(ioe_engine, test_sha256_in_pieces_and_again)
{
	struct hash_ctx context = {.flags = CAP_SYNC_OPS | CAP_SEPARATE_IO_BUFS};
	uint8_t digest[32];

	zassert_ok(hash_begin_session(engine, &context, CRYPTO_HASH_ALGO_SHA256));
	for (size_t first = 0; first < 100; first += 70) {
		zassert_ok(hash_update(&context, &(struct hash_pkt){bytes, first}));
		zassert_ok(hash_compute(&context,
					&(struct hash_pkt){bytes + first, 100 - first, digest}));
		expect(digest, "bce0aff19cf5aa6a7469a30d61d04e43");
	}
	zassert_ok(hash_free_session(engine, &context));
}

ZTEST(ioe_engine, test_other_modes_and_a_session_too_many_are_refused)
{
	struct cipher_ctx contexts[CONFIG_IOE_ENGINE_SESSIONS + 1];

	zassert_equal(begin(contexts, CRYPTO_CIPHER_MODE_CCM, 0, FLAGS), -ENOTSUP);
	ARRAY_FOR_EACH(contexts, i) {
		zassert_equal(begin(&contexts[i], CRYPTO_CIPHER_MODE_CBC, 0, FLAGS),
			      i < CONFIG_IOE_ENGINE_SESSIONS ? 0 : -ENOSPC);
	}
	for (size_t i = 0; i < CONFIG_IOE_ENGINE_SESSIONS; i++) {
		zassert_ok(cipher_free_session(engine, &contexts[i]));
	}
}

static K_THREAD_STACK_ARRAY_DEFINE(stacks, SIGNERS, 20480);
static struct k_thread threads[SIGNERS];

static int sign_and_verify(const uint8_t *key)
{
	uint8_t public_key[IOE_BLS_PUBLIC_KEY_SIZE], signature[IOE_BLS_SIGNATURE_SIZE];
	struct ioe_bls_peer peer;
	int err = ioe_bls_public_key(public_key, key, IOE_BLS_SECRET_KEY_SIZE);

	err = err
		      ?: ioe_bls_peer_load(&peer, IOE_BLS_BASIC, public_key, sizeof(public_key),
					   NULL, 0);
	err = err ?: ioe_bls_sign(signature, IOE_BLS_BASIC, key, IOE_BLS_SECRET_KEY_SIZE, key, 9);
	return err ?: ioe_bls_verify(&peer, signature, sizeof(signature), key, 9);
}

static void enter(void *key, void *result, void *unused)
{
	*(int *)result = sign_and_verify(key);
}

static void start(size_t i, int *result)
{
	*result = 1;
	k_thread_create(&threads[i], stacks[i], K_THREAD_STACK_SIZEOF(stacks[i]), enter, bytes + i,
			result, NULL, K_PRIO_PREEMPT(1 + i), 0, K_NO_WAIT);
}

ZTEST(ioe_engine, test_threads_share_it_and_leave_the_processor_to_a_lower_one)
{
	const int priority = k_thread_priority_get(k_current_get());
	int results[SIGNERS];
	unsigned int free_ms = 0;

	ARRAY_FOR_EACH(results, i) {
		start(i, &results[i]);
	}

	const int64_t begun = k_uptime_get();

	k_thread_priority_set(k_current_get(), K_LOWEST_APPLICATION_THREAD_PRIO);
	for (; results[0] == 1 || results[1] == 1 || results[2] == 1; free_ms++) {
		k_busy_wait(USEC_PER_MSEC);
	}
	k_thread_priority_set(k_current_get(), priority);

	const int64_t took = k_uptime_get() - begun;

	TC_PRINT("%u of %u ms were free\n", free_ms, (unsigned int)took);
	zassert_true(free_ms > took / 2);
	/* They take 0.2 s at 40 MHz. Waking only at the time limits would take twice that. */
	zassert_true(took < 300);
	ARRAY_FOR_EACH(results, i) {
		zassert_ok(k_thread_join(&threads[i], K_FOREVER));
		zassert_ok(results[i]);
	}
}

ZTEST(ioe_engine, test_a_wipe_under_a_call_fails_it_and_not_the_next)
{
	int result;

	start(0, &result);
	k_sleep(K_MSEC(5));
	/* COMMAND = WIPE, which does all that a reset does. */
	sys_write32(0, DT_REG_ADDR(ENGINE) + 8);
	zassert_ok(k_thread_join(&threads[0], K_FOREVER));
	zassert_equal(result, IOE_ERR_BACKEND);
	zassert_ok(sign_and_verify(bytes));
}

ZTEST(ioe_engine, test_a_lost_interrupt_only_makes_it_slower)
{
	int result;

	start(0, &result);
	while (k_thread_join(&threads[0], K_USEC(500)) != 0) {
		irq_disable(DT_IRQN(ENGINE));
	}
	zassert_ok(result);
}

static void *count(void)
{
	ARRAY_FOR_EACH(bytes, i) {
		bytes[i] = (uint8_t)i;
	}
	return NULL;
}

ZTEST_SUITE(ioe_engine, NULL, count, NULL, NULL, NULL);
