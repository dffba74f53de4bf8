/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/symmetric/keccak.h"

#include <string.h>

#include <ioe/keys.h>

#define LANE_SIZE 8U

#if IOE_KECCAK_SLICES == 1

static inline void add_to_lane(ioe_keccak_lane to, uint64_t value)
{
	to[0] ^= value;
}

static inline uint64_t read_lane(const ioe_keccak_lane from)
{
	return from[0];
}

#else

/* Exchanges the bits of `odd` under the mask with those of `even` that lie `distance` higher. */
static inline void exchange(uint32_t *even, uint32_t *odd, uint32_t mask, unsigned int distance)
{
	const uint32_t difference = (*even >> distance ^ *odd) & mask;

	*odd ^= difference;
	*even ^= difference << distance;
}

/* Each exchange swaps one bit of a bit's index with the choice of word; five rotate the index. */
static inline void add_to_lane(ioe_keccak_lane to, uint64_t value)
{
	uint32_t even = (uint32_t)value;
	uint32_t odd = (uint32_t)(value >> 32);

	exchange(&even, &odd, 0x0000ffff, 16);
	exchange(&even, &odd, 0x00ff00ff, 8);
	exchange(&even, &odd, 0x0f0f0f0f, 4);
	exchange(&even, &odd, 0x33333333, 2);
	exchange(&even, &odd, 0x55555555, 1);
	to[0] ^= even;
	to[1] ^= odd;
}

static inline uint64_t read_lane(const ioe_keccak_lane from)
{
	uint32_t even = from[0];
	uint32_t odd = from[1];

	exchange(&even, &odd, 0x55555555, 1);
	exchange(&even, &odd, 0x33333333, 2);
	exchange(&even, &odd, 0x0f0f0f0f, 4);
	exchange(&even, &odd, 0x00ff00ff, 8);
	exchange(&even, &odd, 0x0000ffff, 16);
	return (uint64_t)odd << 32 | even;
}

#endif

static void permute(struct ioe_keccak *sponge)
{
	ioe_keccak_rounds(sponge->lanes);
	sponge->position = 0;
}

static inline uint64_t get_le64(const uint8_t *in)
{
	uint64_t value = 0;

#pragma GCC unroll 8
	for (unsigned int i = 0; i < LANE_SIZE; i++) {
		value |= (uint64_t)in[i] << 8 * i;
	}
	return value;
}

static inline void put_le64(uint8_t *out, uint64_t value)
{
#pragma GCC unroll 8
	for (unsigned int i = 0; i < LANE_SIZE; i++) {
		out[i] = (uint8_t)(value >> 8 * i);
	}
}

/* The bytes must not cross the end of a lane. */
static void add_bytes(struct ioe_keccak *sponge, size_t position, const uint8_t *data, size_t len)
{
	uint8_t padded[LANE_SIZE] = {0};

	if (len < LANE_SIZE) {
		memcpy(padded + position % LANE_SIZE, data, len);
		data = padded;
	}
	add_to_lane(sponge->lanes[position / LANE_SIZE], get_le64(data));
}

static inline size_t part_in_lane(size_t position, size_t len)
{
	const size_t room = LANE_SIZE - position % LANE_SIZE;

	return len < room ? len : room;
}

/* Takes whole lanes if it can, or else what is wanted of one. Returns how many bytes that is. */
static size_t read_bytes(const struct ioe_keccak *sponge, uint8_t *out, size_t len)
{
	const ioe_keccak_lane *lane = &sponge->lanes[sponge->position / LANE_SIZE];
	const size_t left = (size_t)sponge->rate - sponge->position;
	size_t part = part_in_lane(sponge->position, len);
	uint8_t whole[LANE_SIZE];
	uint8_t *to = whole;

	if (part == LANE_SIZE) {
		part = (len < left ? len : left) / LANE_SIZE * LANE_SIZE;
		to = out;
	}
	for (const uint8_t *end = to + part; to < end; to += LANE_SIZE) {
		put_le64(to, read_lane(*lane++));
	}
	if (part < LANE_SIZE) {
		memcpy(out, whole + sponge->position % LANE_SIZE, part);
	}
	return part;
}

void ioe_keccak_start(struct ioe_keccak *sponge, uint8_t rate)
{
	*sponge = (struct ioe_keccak){.rate = rate};
}

void ioe_keccak_absorb(struct ioe_keccak *sponge, const uint8_t *data, size_t len)
{
	while (len > 0) {
		const size_t part = part_in_lane(sponge->position, len);

		add_bytes(sponge, sponge->position, data, part);
		data += part;
		len -= part;
		sponge->position += part;
		if (sponge->position == sponge->rate) {
			permute(sponge);
		}
	}
}

void ioe_keccak_pad(struct ioe_keccak *sponge, uint8_t suffix)
{
	const uint8_t last_bit = 0x80;

	add_bytes(sponge, sponge->position, &suffix, 1);
	add_bytes(sponge, sponge->rate - 1U, &last_bit, 1);
	sponge->position = sponge->rate;
}

void ioe_keccak_squeeze(struct ioe_keccak *sponge, uint8_t *out, size_t len)
{
	while (len > 0) {
		if (sponge->position == sponge->rate) {
			permute(sponge);
		}

		const size_t part = read_bytes(sponge, out, len);

		out += part;
		len -= part;
		sponge->position += part;
	}
}

void ioe_keccak_hash(uint8_t *out, size_t out_len, const uint8_t *data, size_t len, uint8_t rate,
		     uint8_t suffix)
{
	struct ioe_keccak sponge;

	ioe_keccak_start(&sponge, rate);
	ioe_keccak_absorb(&sponge, data, len);
	ioe_keccak_pad(&sponge, suffix);
	ioe_keccak_squeeze(&sponge, out, out_len);
	ioe_wipe(&sponge, sizeof(sponge));
}
