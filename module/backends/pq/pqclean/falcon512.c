/* SPDX-License-Identifier: Apache-2.0 */

/* Falcon-512 with signatures padded to one size, on emulated floating point. */

#include "backends/pq/pqclean/falcon512.h"

#include <string.h>

#include <ioe/error.h>
#include <ioe/keys.h>

#include "backends/pq/pq.h"
#include "backends/pq/stack.h"
#include "backends/symmetric/keccak.h"

#define KEYGEN_STACK 19456
#define SIGN_STACK   45120
#define VERIFY_STACK 4864

static void keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
	struct ioe_falcon512_input input;

	memcpy(input.seed, seed, sizeof(input.seed));
	/* It fails only on a basis that does not encode, and it draws again until one does. */
	(void)IOE_FALCON(crypto_sign_keypair)(public_key, (uint8_t *)&input);
	memcpy(secret_key, input.secret_key, sizeof(input.secret_key));
	ioe_wipe(&input, sizeof(input));
	(void)ioe_pq_clear(KEYGEN_STACK, 0);
}

/*
 * Two signatures of one hash give away a short vector. The random bytes therefore depend on the key
 * and the message too, so that a repeated seed can only repeat a signature.
 */
static void hedge(struct ioe_falcon512_input *input, const uint8_t *seed, const uint8_t *message,
		  size_t message_len)
{
	struct ioe_keccak sponge;

	ioe_keccak_start(&sponge, IOE_SHAKE256_RATE);
	ioe_keccak_absorb(&sponge, seed, IOE_PQ_SEED_SIZE);
	ioe_keccak_absorb(&sponge, input->secret_key, sizeof(input->secret_key));
	ioe_keccak_absorb(&sponge, message, message_len);
	ioe_keccak_pad(&sponge, IOE_SHAKE_SUFFIX);
	ioe_keccak_squeeze(&sponge, input->nonce, sizeof(input->nonce));
	ioe_keccak_squeeze(&sponge, input->seed, sizeof(input->seed));
	ioe_wipe(&sponge, sizeof(sponge));
}

static int sign(uint8_t *signature, const uint8_t *secret_key, const uint8_t *seed,
		const uint8_t *message, size_t message_len)
{
	struct ioe_falcon512_input input;
	size_t len;
	int result = -1;

	if (ioe_falcon512_is_secret_key(secret_key)) {
		memcpy(input.secret_key, secret_key, sizeof(input.secret_key));
		hedge(&input, seed, message, message_len);
		result = IOE_FALCON(crypto_sign_signature)(signature, &len, message, message_len,
							   (const uint8_t *)&input);
		ioe_wipe(&input, sizeof(input));
	}
	return ioe_pq_clear(SIGN_STACK, result == 0 ? 0 : IOE_ERR_ENCODING);
}

static int verify(const uint8_t *public_key, const uint8_t *signature, const uint8_t *message,
		  size_t message_len)
{
	const int result = IOE_FALCON(crypto_sign_verify)(signature, IOE_FALCON(CRYPTO_BYTES),
							  message, message_len, public_key);

	return ioe_pq_clear(VERIFY_STACK, result == 0 ? 0 : IOE_ERR_FORGED);
}

const struct ioe_pq_signature ioe_falcon512 = {
	.public_key_size = IOE_FALCON(CRYPTO_PUBLICKEYBYTES),
	.secret_key_size = IOE_FALCON(CRYPTO_SECRETKEYBYTES),
	.signature_size = IOE_FALCON(CRYPTO_BYTES),
	.keygen = keygen,
	.sign = sign,
	.verify = verify,
};
