/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/engine/symmetric.h"

#include <string.h>

#include "arch/bytes.h"
#include "backends/engine/job.h"

#define BLOCK_SIZE IOE_CBC_BLOCK_SIZE

int ioe_engine_compress(uint32_t chain[8], const uint8_t *block)
{
	uint32_t next[ENGINE_SHA_STATE_WORDS];

	IOE_TRY(ioe_engine_begin());
	ioe_engine_write(ENGINE_SHA_STATE, chain, ENGINE_SHA_STATE_WORDS);
	ioe_engine_write(ENGINE_SHA_BLOCK, block, ENGINE_SHA_BLOCK_WORDS);
	ioe_engine_run(ENGINE_DO_SHA256);
	ioe_engine_read(ENGINE_SHA_STATE, next, ENGINE_SHA_STATE_WORDS);

	const int err = ioe_engine_end();

	if (err == 0) {
		memcpy(chain, next, sizeof(next));
	}
	ioe_wipe(next, sizeof(next));
	return err;
}

/* Runs a command on each block, the last filled with zeros. `out` may be NULL. */
static void pass(uint32_t command, uint8_t *out, const uint8_t *in, size_t len)
{
	uint8_t block[BLOCK_SIZE];

	for (size_t done = 0; done < len; done += BLOCK_SIZE) {
		const size_t part = len - done < BLOCK_SIZE ? len - done : BLOCK_SIZE;

		memset(block, 0, sizeof(block));
		memcpy(block, in + done, part);
		ioe_engine_write(ENGINE_AES_BLOCK, block, ENGINE_AES_BLOCK_WORDS);
		ioe_engine_run(command);
		if (out != NULL) {
			ioe_engine_read(ENGINE_AES_BLOCK, block, ENGINE_AES_BLOCK_WORDS);
			memcpy(out + done, block, part);
		}
	}
	ioe_wipe(block, sizeof(block));
}

/* An engine that was reset has gone on with a key of zeros. */
static int end_or_wipe(uint8_t *out, size_t len)
{
	const int err = ioe_engine_end();

	if (err != 0) {
		ioe_wipe(out, len);
	}
	return err;
}

int ioe_engine_cbc(const uint8_t key[IOE_AES_KEY_SIZE], const uint8_t vector[IOE_CBC_BLOCK_SIZE],
		   bool encrypts, uint8_t *out, const uint8_t *in, size_t blocks)
{
	IOE_TRY(ioe_engine_begin());
	ioe_engine_write(ENGINE_AES_KEY, key, ENGINE_AES_KEY_WORDS);
	ioe_engine_write(ENGINE_AES_CHAIN, vector, ENGINE_AES_CHAIN_WORDS);
	pass(encrypts ? ENGINE_DO_CBC_ENCRYPT : ENGINE_DO_CBC_DECRYPT, out, in,
	     blocks * BLOCK_SIZE);
	return end_or_wipe(out, blocks * BLOCK_SIZE);
}

static void set_counter(const struct ioe_aead_key *key, uint32_t count)
{
	uint8_t counter[BLOCK_SIZE];

	memcpy(counter, key->nonce, sizeof(key->nonce));
	ioe_put_be32(counter + sizeof(key->nonce), count);
	ioe_engine_write(ENGINE_AES_CHAIN, counter, ENGINE_AES_CHAIN_WORDS);
	ioe_wipe(counter, sizeof(counter));
}

static void apply_keystream(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *in,
			    size_t len)
{
	set_counter(key, 2);
	pass(ENGINE_DO_CTR, out, in, len);
}

static void compute_tag(const struct ioe_aead_key *key, uint8_t *tag, const uint8_t *ad,
			size_t ad_len, const uint8_t *ciphertext, size_t len)
{
	uint8_t lengths[BLOCK_SIZE];

	ioe_put_be64(lengths, 8 * (uint64_t)ad_len);
	ioe_put_be64(lengths + 8, 8 * (uint64_t)len);
	ioe_engine_run(ENGINE_DO_GCM_START);
	pass(ENGINE_DO_GCM_ABSORB, NULL, ad, ad_len);
	pass(ENGINE_DO_GCM_ABSORB, NULL, ciphertext, len);
	pass(ENGINE_DO_GCM_ABSORB, NULL, lengths, sizeof(lengths));
	set_counter(key, 1);
	ioe_engine_run(ENGINE_DO_GCM_TAG);
	ioe_engine_read(ENGINE_AES_BLOCK, tag, ENGINE_AES_BLOCK_WORDS);
}

int ioe_engine_seal(const struct ioe_aead_key *key, uint8_t *out, uint8_t *tag, const uint8_t *ad,
		    size_t ad_len, const uint8_t *plaintext, size_t len)
{
	uint8_t made[IOE_AEAD_TAG_SIZE];

	IOE_TRY(ioe_engine_begin());
	ioe_engine_write(ENGINE_AES_KEY, key->key, ENGINE_AES_KEY_WORDS);
	apply_keystream(key, out, plaintext, len);
	compute_tag(key, made, ad, ad_len, out, len);
	IOE_TRY(end_or_wipe(out, len));
	memcpy(tag, made, sizeof(made));
	return 0;
}

int ioe_engine_open(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *tag,
		    const uint8_t *ad, size_t ad_len, const uint8_t *ciphertext, size_t len)
{
	uint8_t expected[IOE_AEAD_TAG_SIZE];

	IOE_TRY(ioe_engine_begin());
	ioe_engine_write(ENGINE_AES_KEY, key->key, ENGINE_AES_KEY_WORDS);
	compute_tag(key, expected, ad, ad_len, ciphertext, len);

	const bool is_authentic = ioe_reveal(ioe_bytes_equal(expected, tag, sizeof(expected)));

	ioe_wipe(expected, sizeof(expected));
	len = is_authentic ? len : 0;
	apply_keystream(key, out, ciphertext, len);
	IOE_TRY(end_or_wipe(out, len));
	return is_authentic ? 0 : IOE_ERR_FORGED;
}

int ioe_gcm_seal(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *ad, size_t ad_len,
		 const uint8_t *plaintext, size_t len)
{
	return ioe_engine_seal(key, out, out + len, ad, ad_len, plaintext, len);
}

int ioe_gcm_open(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *ad, size_t ad_len,
		 const uint8_t *sealed, size_t len)
{
	return ioe_engine_open(key, out, sealed + len, ad, ad_len, sealed, len);
}
