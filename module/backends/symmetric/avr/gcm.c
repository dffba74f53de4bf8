/* SPDX-License-Identifier: Apache-2.0 */

/* AES-128-GCM (NIST SP 800-38D) with 96-bit nonces, a byte at a time and in constant time. */

#include <string.h>

#include <ioe/keys.h>

#include "arch/bytes.h"
#include "arch/mp.h"
#include "backends/symmetric/avr/aes.h"

#define BLOCK_SIZE IOE_AES_BLOCK_SIZE

struct gcm {
	uint8_t tag[BLOCK_SIZE];
	uint8_t hash_key[BLOCK_SIZE];
	uint8_t block[BLOCK_SIZE];
};

/* A length has 16 bits here, so the counter needs no more. */
static void apply_keystream(struct gcm *gcm, const struct ioe_aead_key *key, uint16_t counter,
			    uint8_t *out, const uint8_t *in, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		if (i % BLOCK_SIZE == 0) {
			memcpy(gcm->block, key->nonce, sizeof(key->nonce));
			ioe_put_be32(gcm->block + sizeof(key->nonce), counter++);
			ioe_aes_encrypt(key->key, gcm->block);
		}
		out[i] = in[i] ^ gcm->block[i % BLOCK_SIZE];
	}
}

/* tag *= hash_key in GF(2^128), by Horner's rule. GCM's lowest coefficient is its top bit. */
static void multiply(struct gcm *gcm)
{
	uint8_t *product = gcm->block;

	memset(product, 0, BLOCK_SIZE);
	for (uint8_t bit = 8 * BLOCK_SIZE; bit-- > 0;) {
		const uint8_t take = ioe_mask(gcm->tag[bit / 8] & 1);
		uint8_t carry = ioe_mask(product[BLOCK_SIZE - 1] & 1) & 0xe1;

		gcm->tag[bit / 8] >>= 1;
		for (uint8_t i = 0; i < BLOCK_SIZE; i++) {
			const uint8_t old = product[i];

			product[i] = (uint8_t)(old >> 1) ^ carry ^ (gcm->hash_key[i] & take);
			carry = (uint8_t)(old << 7);
		}
	}
	memcpy(gcm->tag, product, BLOCK_SIZE);
}

static void absorb(struct gcm *gcm, const uint8_t *data, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		gcm->tag[i % BLOCK_SIZE] ^= data[i];
		if ((i + 1) % BLOCK_SIZE == 0 || i + 1 == len) {
			multiply(gcm);
		}
	}
}

static void compute_tag(struct gcm *gcm, const struct ioe_aead_key *key, const uint8_t *ad,
			size_t ad_len, const uint8_t *ciphertext, size_t len)
{
	memset(gcm, 0, sizeof(*gcm));
	ioe_aes_encrypt(key->key, gcm->hash_key);
	absorb(gcm, ad, ad_len);
	absorb(gcm, ciphertext, len);

	memset(gcm->block, 0, BLOCK_SIZE);
	ioe_put_be32(gcm->block + 4, (uint32_t)ad_len * 8);
	ioe_put_be32(gcm->block + 12, (uint32_t)len * 8);
	absorb(gcm, gcm->block, BLOCK_SIZE);
	apply_keystream(gcm, key, 1, gcm->tag, gcm->tag, BLOCK_SIZE);
}

int ioe_gcm_seal(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *ad, size_t ad_len,
		 const uint8_t *plaintext, size_t len)
{
	struct gcm gcm;

	apply_keystream(&gcm, key, 2, out, plaintext, len);
	compute_tag(&gcm, key, ad, ad_len, out, len);
	memcpy(out + len, gcm.tag, sizeof(gcm.tag));
	ioe_wipe(&gcm, sizeof(gcm));
	return 0;
}

int ioe_gcm_open(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *ad, size_t ad_len,
		 const uint8_t *sealed, size_t len)
{
	struct gcm gcm;

	compute_tag(&gcm, key, ad, ad_len, sealed, len);

	const bool authentic = ioe_reveal(ioe_bytes_equal(gcm.tag, sealed + len, sizeof(gcm.tag)));

	if (authentic) {
		apply_keystream(&gcm, key, 2, out, sealed, len);
	}
	ioe_wipe(&gcm, sizeof(gcm));
	return authentic ? 0 : IOE_ERR_FORGED;
}
