/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Makes the calls that test_pq_assembly.py leaves in flash. Each is a byte for the operation, a
 * byte for its variant, and three inputs, each after its length. It prints the output and a comma.
 */

#include <string.h>

#include "arch/bytes.h"
#include "backends/pq/kernels.h"
#include "backends/pq/pq.h"
#include "backends/symmetric/keccak.h"
#include "board.h"

/* tools/lab/bench/tracer.py */
#define INPUT  ((const uint8_t *)0x80000)
#define ERASED 0xff

enum operation {
	SHAKE,
	KERNEL,
	SAMPLE,
	SIGN,
	VERIFY,
	EXCHANGE,
	DECAPSULATE
};

/* mldsa-native's own entry point, since the seam takes no context. */
int ioe_mldsa44_verify_internal(const uint8_t *signature, const uint8_t *message, size_t len,
				const uint8_t *prefix, size_t prefix_len, const uint8_t *public_key,
				int is_hashed);

static const struct ioe_pq_signature *const signatures[] = {&ioe_mldsa44, &ioe_mldsa65};
static const struct ioe_pq_kem *const kems[] = {&ioe_mlkem512, &ioe_mlkem768};

static struct {
	const uint8_t *data;
	size_t len;
} in[3];

static uint8_t public_key[2048], secret_key[4096], out[4096], secret[IOE_PQ_SECRET_SIZE];

static void run_kernel(unsigned int variant)
{
	union {
		int32_t wide[256];
		int16_t narrow[256];
	} a, b;

	memcpy(&a, in[0].data, in[0].len);
	memcpy(&b, in[1].data, in[1].len);
	if (variant < 2) {
		(variant == 0 ? ioe_mlkem_ntt : ioe_mlkem_inverse_ntt)(a.narrow);
	} else if (variant < 4) {
		(variant == 2 ? ioe_mldsa_ntt : ioe_mldsa_inverse_ntt)(a.wide);
	} else {
		ioe_mldsa_multiply(a.wide, b.wide);
	}
	board_print_hex((const uint8_t *)&a, in[0].len);
}

static void sample(unsigned int wanted)
{
	int32_t kept[257] = {0};
	const unsigned int count = ioe_mldsa_sample(kept, wanted, in[0].data, in[0].len);

	board_require(kept[count] == 0, "nothing is written past the last");
	board_print_hex((const uint8_t *)kept, count * sizeof(kept[0]));
}

static void sign(const struct ioe_pq_signature *algorithm)
{
	algorithm->keygen(public_key, secret_key, in[0].data);
	board_require(algorithm->sign(out, secret_key, in[1].data, in[2].data, in[2].len) == 0,
		      "signing");
	board_require(algorithm->verify(public_key, out, in[2].data, in[2].len) == 0, "verifying");
	board_print_hex(public_key, algorithm->public_key_size);
	board_print_hex(secret_key, algorithm->secret_key_size);
	board_print_hex(out, algorithm->signature_size);
}

static void verify(bool has_prefix)
{
	const int err = has_prefix
				? ioe_mldsa44_verify_internal(in[1].data, in[2].data, in[2].len,
							      NULL, 0, in[0].data, 0)
				: ioe_mldsa44.verify(in[0].data, in[1].data, in[2].data, in[2].len);

	board_print(err == 0 ? "01" : "00");
}

static void decapsulate(const struct ioe_pq_kem *kem, const uint8_t *ciphertext)
{
	kem->decapsulate(secret, secret_key, ciphertext);
	board_print_hex(secret, sizeof(secret));
}

static void exchange(const struct ioe_pq_kem *kem, bool has_ciphertext)
{
	kem->keygen(public_key, secret_key, in[0].data);
	board_print_hex(public_key, kem->public_key_size);
	if (!has_ciphertext) {
		board_require(kem->encapsulate(out, secret, public_key, in[1].data) == 0, "a key");
		board_print_hex(out, kem->ciphertext_size);
		board_print_hex(secret, sizeof(secret));
	}
	decapsulate(kem, has_ciphertext ? in[1].data : out);
}

static void run(enum operation operation, uint8_t variant)
{
	switch (operation) {
	case SHAKE:
		/* The output starts at each alignment in turn. */
		ioe_keccak_hash(out + in[0].len % 4, 200, in[0].data, in[0].len, variant,
				IOE_SHAKE_SUFFIX);
		board_print_hex(out + in[0].len % 4, 200);
		break;
	case KERNEL:
		run_kernel(variant);
		break;
	case SAMPLE:
		sample(ioe_get_be16(in[1].data));
		break;
	case SIGN:
		sign(signatures[variant]);
		break;
	case VERIFY:
		verify(variant != 0);
		break;
	case EXCHANGE:
	case DECAPSULATE:
		exchange(kems[variant], operation == DECAPSULATE);
		break;
	}
}

int main(void)
{
	for (const uint8_t *next = INPUT; *next != ERASED;) {
		const uint8_t *head = next;

		next += 2;
		for (size_t i = 0; i < 3; i++) {
			in[i].len = ioe_get_be16(next);
			in[i].data = next + 2;
			next += 2 + in[i].len;
		}
		run(head[0], head[1]);
		board_print(",\n");
	}
	return 0;
}
