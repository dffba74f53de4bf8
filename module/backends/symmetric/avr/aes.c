/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/symmetric/avr/aes.h"

#include <string.h>

#include <ioe/keys.h>

#include "arch/avr/kernels.h"

#define ROUNDS 10

static uint8_t times_x(uint8_t a)
{
	return (uint8_t)(a << 1) ^ (ioe_mask(a >> 7) & 0x1b);
}

static void next_round_key(uint8_t key[IOE_AES_KEY_SIZE], uint8_t constant)
{
	key[0] ^= constant;
	for (uint8_t i = 0; i < 4; i++) {
		key[i] ^= ioe_aes_sbox(key[12 + (i + 1U) % 4]);
	}
	for (uint8_t i = 4; i < IOE_AES_KEY_SIZE; i++) {
		key[i] ^= key[i - 4];
	}
}

static void mix_column(uint8_t column[4])
{
	const uint8_t all = column[0] ^ column[1] ^ column[2] ^ column[3];
	uint8_t next = column[0];

	for (uint8_t i = 4; i-- > 0;) {
		const uint8_t own = column[i];

		column[i] = own ^ all ^ times_x(own ^ next);
		next = own;
	}
}

void ioe_aes_encrypt(const uint8_t key[IOE_AES_KEY_SIZE], uint8_t block[IOE_AES_BLOCK_SIZE])
{
	struct {
		uint8_t key[IOE_AES_KEY_SIZE];
		uint8_t keyed[IOE_AES_BLOCK_SIZE];
	} s;
	uint8_t constant = 1;

	memcpy(s.key, key, sizeof(s.key));
	for (uint8_t round = 1;; round++) {
		for (uint8_t i = 0; i < IOE_AES_BLOCK_SIZE; i++) {
			s.keyed[i] = block[i] ^ s.key[i];
		}
		if (round > ROUNDS) {
			break;
		}
		/* ShiftRows brings byte 5i to i. */
		for (uint8_t i = 0; i < IOE_AES_BLOCK_SIZE; i++) {
			block[i] = ioe_aes_sbox(s.keyed[5U * i % IOE_AES_BLOCK_SIZE]);
		}
		for (uint8_t i = 0; round < ROUNDS && i < IOE_AES_BLOCK_SIZE; i += 4) {
			mix_column(block + i);
		}
		next_round_key(s.key, constant);
		constant = times_x(constant);
	}
	memcpy(block, s.keyed, sizeof(s.keyed));
	ioe_wipe(&s, sizeof(s));
}
