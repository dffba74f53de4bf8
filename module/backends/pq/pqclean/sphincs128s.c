/* SPDX-License-Identifier: Apache-2.0 */

/* SPHINCS+-SHA2-128s-simple, of the third round. It is not FIPS 205's SLH-DSA. */

#include <string.h>

#include <crypto_sign/sphincs-sha2-128s-simple/clean/nistapi.h>
#include <ioe/error.h>

#include "backends/pq/pq.h"
#include "backends/pq/stack.h"

#define KEYGEN_STACK 3328
#define SIGN_STACK   2752
#define VERIFY_STACK 2560

_Static_assert(CRYPTO_SEEDBYTES <= IOE_PQ_SEED_SIZE, "the seed holds the key's three seeds");

/* PQClean gives even an empty message to memcpy(). */
static const uint8_t *never_null(const uint8_t *message, size_t message_len)
{
	return message_len == 0 ? (const uint8_t *)"" : message;
}

static void keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
	(void)crypto_sign_seed_keypair(public_key, secret_key, seed);
	(void)ioe_pq_clear(KEYGEN_STACK, 0);
}

/* Any bytes are a secret key. */
static int sign(uint8_t *signature, const uint8_t *secret_key, const uint8_t *seed,
		const uint8_t *message, size_t message_len)
{
	size_t len;

	/* For common/randombytes.h. */
	memcpy(signature, seed, SPX_N);
	(void)crypto_sign_signature(signature, &len, never_null(message, message_len), message_len,
				    secret_key);
	return ioe_pq_clear(SIGN_STACK, 0);
}

static int verify(const uint8_t *public_key, const uint8_t *signature, const uint8_t *message,
		  size_t message_len)
{
	const int result = crypto_sign_verify(
		signature, CRYPTO_BYTES, never_null(message, message_len), message_len, public_key);

	return ioe_pq_clear(VERIFY_STACK, result == 0 ? 0 : IOE_ERR_FORGED);
}

const struct ioe_pq_signature ioe_sphincs128s = {
	.public_key_size = CRYPTO_PUBLICKEYBYTES,
	.secret_key_size = CRYPTO_SECRETKEYBYTES,
	.signature_size = CRYPTO_BYTES,
	.keygen = keygen,
	.sign = sign,
	.verify = verify,
};
