/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Pure ML-DSA (FIPS 204), hedged and with an empty context, for one parameter set. The includer
 * defines PQCLEAN_HEADER, SIGNATURE, PQCLEAN(), STOCK_CHALLENGE and the three depths of stack.
 */

#include <string.h>

#include <ioe/error.h>

#include "arch/limb.h"
#include "backends/pq/pq.h"
#include "backends/pq/pqclean/packed.h"
#include "backends/pq/pqclean/stack.h"
#include "backends/symmetric/keccak.h"

/* Last, since it defines macros of one letter. */
#include PQCLEAN_HEADER

#include "mldsa_secret.inc"

#define VECTORS_OFFSET ((size_t)2 * SEEDBYTES + TRBYTES)
#define ETA_BITS       (8 * POLYETA_PACKEDBYTES / N)
#define T0_BOUND       (INT32_C(1) << (D - 1))

/*
 * s1 and s2 must lie within eta, or a signature leaks them. With too large a t0 no hint fits, and
 * signing may never end: its mean square must be under half of T0_BOUND^2. A true one has a third,
 * and fails with a probability below 2^-80.
 */
__attribute__((noinline)) static bool is_secret_key(const uint8_t *secret_key)
{
	struct ioe_packed fields = {.next_byte = secret_key + VECTORS_OFFSET};
	const uint32_t too_long =
		ioe_packed_exceeds(&fields, (size_t)(L + K) * N, ETA_BITS, 2 * ETA);
	uint64_t room = (uint64_t)K * N * T0_BOUND * T0_BOUND / 2;

	for (size_t i = 0; i < (size_t)K * N; i++) {
		const int32_t t0 = T0_BOUND - (int32_t)ioe_packed_next(&fields, D);

		room -= (uint32_t)(t0 * t0);
	}
	return !ioe_reveal(too_long | (ioe_limb)(room >> 63));
}

static void keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
	/* For common/randombytes.h, as in sign(). */
	memcpy(secret_key, seed, SEEDBYTES);
	(void)PQCLEAN(crypto_sign_keypair)(public_key, secret_key);
	(void)ioe_pqclean_clear(KEYGEN_STACK, 0);
}

static int sign(uint8_t *signature, const uint8_t *secret_key, const uint8_t *seed,
		const uint8_t *message, size_t message_len)
{
	const bool usable = is_secret_key(secret_key);
	size_t len;

	if (usable) {
		memcpy(signature, seed, RNDBYTES);
		/* It fails only on a long context. */
		(void)PQCLEAN(crypto_sign_signature_ctx)(signature, &len, message, message_len,
							 NULL, 0, secret_key);
	}
	return ioe_pqclean_clear(SIGN_STACK, usable ? 0 : IOE_ERR_ENCODING);
}

static int verify(const uint8_t *public_key, const uint8_t *signature, const uint8_t *message,
		  size_t message_len)
{
	const int result = PQCLEAN(crypto_sign_verify_ctx)(
		signature, PQCLEAN(CRYPTO_BYTES), message, message_len, NULL, 0, public_key);

	return ioe_pqclean_clear(VERIFY_STACK, result == 0 ? 0 : IOE_ERR_FORGED);
}

const struct ioe_pq_signature SIGNATURE = {
	.public_key_size = PQCLEAN(CRYPTO_PUBLICKEYBYTES),
	.secret_key_size = PQCLEAN(CRYPTO_SECRETKEYBYTES),
	.signature_size = PQCLEAN(CRYPTO_BYTES),
	.keygen = keygen,
	.sign = sign,
	.verify = verify,
};
