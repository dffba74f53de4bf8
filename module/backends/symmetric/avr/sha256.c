/* SPDX-License-Identifier: Apache-2.0 */

/* SHA-256 (FIPS 180-4) around the AVR's kernel. */

#include <avr/pgmspace.h>

#include <ioe/keys.h>

#include "arch/avr/kernels.h"
#include "backends/symmetric/symmetric.h"

#define BLOCK_SIZE  64U
#define LENGTH_SIZE 8U

void ioe_sha256_start(struct ioe_sha256 *hash)
{
	static const uint32_t initial[8] PROGMEM = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
						    0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

	hash->used = 0;
	hash->blocks = 0;
	memcpy_P(hash->chain, initial, sizeof(initial));
}

static void add_byte(struct ioe_sha256 *hash, uint8_t byte)
{
	hash->block[hash->used++] = byte;
	if (hash->used == BLOCK_SIZE) {
		hash->used = 0;
		hash->blocks++;
		ioe_sha256_compress(hash->chain, hash->block);
	}
}

void ioe_sha256_update(struct ioe_sha256 *hash, const uint8_t *data, size_t len)
{
	while (len-- > 0) {
		add_byte(hash, *data++);
	}
}

int ioe_sha256_finish(struct ioe_sha256 *hash, uint8_t digest[IOE_SHA256_SIZE])
{
	/* 512 bits for each block and 8 for each byte, from the lowest byte up. */
	uint8_t bits[LENGTH_SIZE] = {(uint8_t)(hash->used << 3)};

	bits[5] = ioe_mp_add(bits + 1, (ioe_limb *)&hash->blocks, (ioe_limb *)&hash->blocks, 4);
	bits[1] |= hash->used >> 5;

	add_byte(hash, 0x80);
	while (hash->used != BLOCK_SIZE - LENGTH_SIZE) {
		add_byte(hash, 0);
	}
	for (uint8_t i = LENGTH_SIZE; i-- > 0;) {
		add_byte(hash, bits[i]);
	}
	for (uint8_t i = 0; i < IOE_SHA256_SIZE; i++) {
		digest[i] = ((uint8_t *)hash->chain)[i ^ 3];
	}
	ioe_wipe(hash, sizeof(*hash));
	return 0;
}
