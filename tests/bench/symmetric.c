/* SPDX-License-Identifier: Apache-2.0 */

/* The hashes and ciphers on 64 zero bytes, key set-up included. Known answers are OpenSSL's. */

#include <stdbool.h>
#include <string.h>

#include "arch/bytes.h"
#include "backends/symmetric/sha3.h"
#include "backends/symmetric/small/aes.h"
#include "backends/symmetric/symmetric.h"
#include "primitives.h"

#define SIZE       64
#define KNOWN_SIZE 8

static const struct ioe_aead_key key;
static const uint8_t zeros[SIZE];
static uint8_t sealed[SIZE + IOE_AEAD_TAG_SIZE];

static int sha256(void *context)
{
	struct ioe_sha256 hash;

	(void)context;
	ioe_sha256_start(&hash);
	ioe_sha256_update(&hash, zeros, SIZE);
	return ioe_sha256_finish(&hash, sealed) != 0 ||
	       memcmp(sealed, "\xf5\xa5\xfd\x42\xd1\x6a\x20\x30", KNOWN_SIZE) != 0;
}

#if defined(CONFIG_IOE_SHA3) && !defined(CONFIG_IOE_NEEDS_MBEDTLS)
static int sha3_512(void *context)
{
	struct ioe_sha3 hash;

	(void)context;
	ioe_sha3_start(&hash);
	ioe_sha3_update(&hash, zeros, SIZE);
	ioe_sha3_finish(&hash, sealed);
	return memcmp(sealed, "\x24\x3d\x92\xf5\xa1\x32\x8a\x4c", KNOWN_SIZE) != 0;
}
#endif

struct mode {
	int (*seal)(const struct ioe_aead_key *, uint8_t *, const uint8_t *, size_t,
		    const uint8_t *, size_t);
	int (*open)(const struct ioe_aead_key *, uint8_t *, const uint8_t *, size_t,
		    const uint8_t *, size_t);
};

static int seal(void *mode)
{
	return ((const struct mode *)mode)->seal(&key, sealed, NULL, 0, zeros, SIZE);
}

static int unseal(void *mode)
{
	uint8_t opened[SIZE] = {1};

	return ((const struct mode *)mode)->open(&key, opened, NULL, 0, sealed, SIZE) != 0 ||
	       memcmp(opened, zeros, SIZE) != 0;
}

/* No scheme uses CBC. It is here because Fares et al. time it. */
static int check_cbc(void)
{
	return memcmp(sealed + SIZE - KNOWN_SIZE, "\x94\xda\x0a\x90\xab\xc9\x88\x8a", KNOWN_SIZE) !=
	       0;
}

#ifdef CONFIG_IOE_SYMMETRIC_PSA
static int cbc_through_psa(uint8_t *out, const uint8_t *in, bool encrypting)
{
	psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
	psa_cipher_operation_t operation = psa_cipher_operation_init();
	psa_key_id_t id = PSA_KEY_ID_NULL;
	size_t len;

	psa_set_key_type(&attributes, PSA_KEY_TYPE_AES);
	psa_set_key_algorithm(&attributes, PSA_ALG_CBC_NO_PADDING);
	psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_ENCRYPT | PSA_KEY_USAGE_DECRYPT);
	return psa_import_key(&attributes, key.key, sizeof(key.key), &id) != 0 ||
	       (encrypting ? psa_cipher_encrypt_setup : psa_cipher_decrypt_setup)(
		       &operation, id, PSA_ALG_CBC_NO_PADDING) != 0 ||
	       psa_cipher_set_iv(&operation, zeros, IOE_AES_BLOCK_SIZE) != 0 ||
	       psa_cipher_update(&operation, in, SIZE, out, SIZE, &len) != 0 ||
	       psa_cipher_finish(&operation, NULL, 0, &len) != 0 || psa_destroy_key(id) != 0;
}

static int cbc_encrypt(void *context)
{
	(void)context;
	return cbc_through_psa(sealed, zeros, true) != 0 || check_cbc() != 0;
}

static int cbc_decrypt(void *context)
{
	uint8_t opened[SIZE] = {1};

	(void)context;
	return cbc_through_psa(opened, sealed, false) != 0 || memcmp(opened, zeros, SIZE) != 0;
}
#elif defined(CONFIG_IOE_ENGINE)
#include "backends/engine/symmetric.h"

static int cbc_encrypt(void *context)
{
	(void)context;
	return ioe_engine_cbc(key.key, zeros, true, sealed, zeros, SIZE / IOE_CBC_BLOCK_SIZE) !=
		       0 ||
	       check_cbc() != 0;
}

static int cbc_decrypt(void *context)
{
	uint8_t opened[SIZE] = {1};

	(void)context;
	return ioe_engine_cbc(key.key, zeros, false, opened, sealed, SIZE / IOE_CBC_BLOCK_SIZE) !=
		       0 ||
	       memcmp(opened, zeros, SIZE) != 0;
}
#else
/* The chain leaves the cipher's second lane idle. */
static int cbc_encrypt(void *context)
{
	uint32_t lanes[8] = {0};
	struct ioe_aes aes;

	(void)context;
	ioe_aes_expand(&aes, key.key);
	for (size_t at = 0; at < SIZE; at += IOE_AES_BLOCK_SIZE) {
		for (size_t i = 0; i < 4; i++) {
			lanes[i] ^= ioe_get_be32(zeros + at + 4 * i);
		}
		ioe_aes_encrypt_pair(&aes, lanes);
		for (size_t i = 0; i < 4; i++) {
			ioe_put_be32(sealed + at + 4 * i, lanes[i]);
		}
	}
	return check_cbc();
}
#endif

void measure_symmetric(void)
{
	struct mode gcm = {ioe_gcm_seal, ioe_gcm_open};
	struct mode ccm = {ioe_ccm_seal, ioe_ccm_open};

	measure_row("sha256.hash", sha256, NULL);
#if defined(CONFIG_IOE_SHA3) && !defined(CONFIG_IOE_NEEDS_MBEDTLS)
	measure_row("sha3_512.hash", sha3_512, NULL);
#endif
	measure_row("aes128_gcm.encrypt", seal, &gcm);
	measure_row("aes128_gcm.decrypt", unseal, &gcm);
	measure_row("aes128_ccm.encrypt", seal, &ccm);
	measure_row("aes128_ccm.decrypt", unseal, &ccm);
	measure_row("aes128_cbc.encrypt", cbc_encrypt, NULL);
#if defined(CONFIG_IOE_SYMMETRIC_PSA) || defined(CONFIG_IOE_ENGINE)
	measure_row("aes128_cbc.decrypt", cbc_decrypt, NULL);
#endif
}
