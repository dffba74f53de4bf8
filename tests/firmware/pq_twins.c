/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Runs each call of ML-DSA and ML-KEM under several secrets, for test_pq_assembly.py to compare
 * their paths. Rejections would make those differ. So a first run records each value that is
 * declassified, and the others get that value in place of their own. Any difference is then a leak.
 */

#include <string.h>

#include "arch/limb.h"
#include "backends/pq/pq.h"
#include "board.h"
#include "fixture.h"
#include "measure.h"

static const struct ioe_pq_signature *signature;
static const struct ioe_pq_kem *kem;
static uint8_t seeds[2][IOE_PQ_SEED_SIZE], public_key[2048], secret_key[4096], sent[4096];
static uint8_t secret[IOE_PQ_SECRET_SIZE];

static struct {
	bool is_recording;
	size_t used;
	uint8_t bytes[48 * 1024];
} revealed;

void ioe_declassify(const void *value, size_t len)
{
	uint8_t *kept = revealed.bytes + revealed.used;

	revealed.used += len;
	board_require(revealed.used <= sizeof(revealed.bytes), "the record has room");
	if (revealed.is_recording) {
		memcpy(kept, value, len);
	} else {
		memcpy((void *)value, kept, len);
	}
}

static int signature_keygen(void *unused)
{
	(void)unused;
	signature->keygen(public_key, secret_key, seeds[0]);
	return 0;
}

static int sign(void *unused)
{
	(void)unused;
	return signature->sign(sent, secret_key, seeds[1], seeds[1] + 32, 32);
}

static int kem_keygen(void *unused)
{
	(void)unused;
	kem->keygen(public_key, secret_key, seeds[0]);
	return 0;
}

static int encapsulate(void *unused)
{
	(void)unused;
	return kem->encapsulate(sent, secret, public_key, seeds[1]);
}

/* Only the first secrets belong to the recorded public key, so the others take the rejection. */
static int decapsulate(void *unused)
{
	(void)unused;
	kem->decapsulate(secret, secret_key, sent);
	return 0;
}

/* The same instructions, at an address that follows the key. */
static int leak(void *unused)
{
	(void)unused;
	return ((volatile uint8_t *)sent)[secret_key[40]] & 0;
}

static void step(const char *op, int (*call)(void *))
{
	if (revealed.is_recording) {
		board_require(call(NULL) == 0, op);
	} else {
		measure_row(op, call, NULL);
	}
}

static void run(uint32_t seed, bool is_recording)
{
	revealed.is_recording = is_recording;
	revealed.used = 0;
	fixture_fill(&seed, (uint8_t *)seeds, sizeof(seeds));
	step("mldsa.keygen", signature_keygen);
	step("mldsa.sign", sign);
	step("mldsa.leak", leak);
	step("mlkem.keygen", kem_keygen);
	step("mlkem.encapsulate", encapsulate);
	step("mlkem.decapsulate", decapsulate);
	step("mlkem.leak", leak);
}

int main(void)
{
	const bool is_larger = board_provisioning_page[0] != 0;
	const uint32_t first_seed = board_provisioning_page[1];

	signature = is_larger ? &ioe_mldsa65 : &ioe_mldsa44;
	kem = is_larger ? &ioe_mlkem768 : &ioe_mlkem512;
	run(first_seed, true);
	for (uint32_t seed = first_seed; seed < first_seed + 3; seed++) {
		run(seed, false);
	}
	return 0;
}
