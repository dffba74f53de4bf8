/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/symmetric/small/aes.h"

#include <ioe/keys.h>

#include "arch/bytes.h"
#include "backends/symmetric/small/aes_sbox.h"

/* Swaps the word index with the index of a bit within its byte. It is its own inverse. */
static inline void transpose(uint32_t words[8])
{
	static const uint32_t masks[] = {0x55555555, 0x33333333, 0x0f0f0f0f};

#pragma GCC unroll 3
	for (unsigned int level = 0; level < 3; level++) {
		const unsigned int step = 1U << level;

#pragma GCC unroll 8
		for (unsigned int i = 0; i < 8; i++) {
			if ((i & step) == 0) {
				uint32_t moved =
					((words[i] >> step) ^ words[i + step]) & masks[level];

				words[i + step] ^= moved;
				words[i] ^= moved << step;
			}
		}
	}
}

static void substitute_bytes(uint32_t words[8])
{
	transpose(words);
	aes_sbox(words);
	transpose(words);
}

/* Multiplies each byte by x. */
static uint32_t double_bytes(uint32_t word)
{
	uint32_t overflow = word & 0x80808080;

	return ((word ^ overflow) << 1) ^ ((overflow - (overflow >> 7)) & 0x1b1b1b1b);
}

void ioe_aes_expand(struct ioe_aes *aes, const uint8_t *key)
{
	uint32_t *words = aes->round_keys;
	uint32_t lanes[8] = {0};
	uint32_t constant = 0x01000000;

	for (size_t i = 0; i < 4; i++) {
		words[i] = ioe_get_be32(key + 4 * i);
	}
	for (unsigned int round = 0; round < IOE_AES_ROUNDS; round++, words += 4) {
		lanes[0] = ioe_rotate_right(words[3], 24);
		substitute_bytes(lanes);
		words[4] = words[0] ^ lanes[0] ^ constant;
		for (size_t i = 1; i < 4; i++) {
			words[4 + i] = words[i] ^ words[3 + i];
		}
		constant = double_bytes(constant);
	}
	ioe_wipe(lanes, sizeof(lanes));
}

static inline uint32_t mix_column(uint32_t column)
{
	uint32_t next = ioe_rotate_right(column, 24);

	return double_bytes(column ^ next) ^ next ^ ioe_rotate_right(column ^ next, 16);
}

/* ShiftRows, MixColumns unless this is the last round, and AddRoundKey. */
static void finish_round(uint32_t block[4], const uint32_t *round_key, unsigned int round)
{
	const uint32_t old[4] = {block[0], block[1], block[2], block[3]};

#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++) {
		uint32_t column = (old[i] & 0xff000000) | (old[(i + 1) % 4] & 0x00ff0000) |
				  (old[(i + 2) % 4] & 0x0000ff00) | (old[(i + 3) % 4] & 0x000000ff);

		block[i] = (round < IOE_AES_ROUNDS ? mix_column(column) : column) ^ round_key[i];
	}
}

void ioe_aes_encrypt_pair(const struct ioe_aes *aes, uint32_t blocks[8])
{
	const uint32_t *round_key = aes->round_keys;

	for (size_t i = 0; i < 8; i++) {
		blocks[i] ^= round_key[i % 4];
	}
	for (unsigned int round = 1; round <= IOE_AES_ROUNDS; round++) {
		round_key += 4;
		substitute_bytes(blocks);
		finish_round(blocks, round_key, round);
		finish_round(blocks + 4, round_key, round);
	}
}
