/* SPDX-License-Identifier: Apache-2.0 */

/* Keccak-f[1600] in C. tools/generate/cortex_m_keccak.py has it in assembly. */

#include <ioe/keys.h>

#include "backends/symmetric/keccak.h"

#define LANES  IOE_KECCAK_LANES
#define SLICES IOE_KECCAK_SLICES
#define ROUNDS 24

typedef ioe_keccak_lane lane;

#if SLICES == 1
#define CONSTANT(value)                                                                            \
	{                                                                                          \
		value                                                                              \
	}
#else
/* A round constant has bits only at the positions 2^i - 1, of which 0 alone is even. */
#define ODD_BIT(value, i) (((uint64_t)(value) >> (i)&1) << (i) / 2)
#define CONSTANT(value)                                                                            \
	{                                                                                          \
		(value) & 1, ODD_BIT(value, 1) | ODD_BIT(value, 3) | ODD_BIT(value, 7) |           \
				     ODD_BIT(value, 15) | ODD_BIT(value, 31) | ODD_BIT(value, 63)  \
	}
#endif

static const lane round_constants[ROUNDS] = {
	CONSTANT(0x0000000000000001), CONSTANT(0x0000000000008082), CONSTANT(0x800000000000808a),
	CONSTANT(0x8000000080008000), CONSTANT(0x000000000000808b), CONSTANT(0x0000000080000001),
	CONSTANT(0x8000000080008081), CONSTANT(0x8000000000008009), CONSTANT(0x000000000000008a),
	CONSTANT(0x0000000000000088), CONSTANT(0x0000000080008009), CONSTANT(0x000000008000000a),
	CONSTANT(0x000000008000808b), CONSTANT(0x800000000000008b), CONSTANT(0x8000000000008089),
	CONSTANT(0x8000000000008003), CONSTANT(0x8000000000008002), CONSTANT(0x8000000000000080),
	CONSTANT(0x000000000000800a), CONSTANT(0x800000008000000a), CONSTANT(0x8000000080008081),
	CONSTANT(0x8000000000008080), CONSTANT(0x0000000080000001), CONSTANT(0x8000000080008008),
};

static const uint8_t rotations[5][5] = {
	{0, 1, 62, 28, 27},  {36, 44, 6, 55, 20}, {3, 10, 43, 25, 39},
	{41, 45, 15, 21, 8}, {18, 2, 61, 56, 14},
};

/* The slice that a left rotation of a lane by `bits` moves into `slice`. */
static inline unsigned int source_slice(unsigned int slice, unsigned int bits)
{
	return (slice + bits) % SLICES;
}

/* What that rotation does to the source slice on its way. */
static inline ioe_limb rotate(ioe_limb source, unsigned int slice, unsigned int bits)
{
	const unsigned int left = (bits + SLICES - 1 - slice) / SLICES % IOE_LIMB_BITS;

	return source << left | source >> (IOE_LIMB_BITS - left) % IOE_LIMB_BITS;
}

/* Keeps the compiler from holding lanes for later, which only spills them. */
static inline void forget_loads(void)
{
	__asm__ volatile("" : : : "memory");
}

/* The loops are unrolled, so that every index and rotation becomes a constant. */
static inline void find_theta_effect(lane effect[5], lane in[LANES])
{
	lane parity[5];

#pragma GCC unroll 10
	for (unsigned int i = 0; i < 5 * SLICES; i++) {
		const unsigned int x = i / SLICES;
		const unsigned int slice = i % SLICES;

		parity[x][slice] = in[x][slice] ^ in[x + 5][slice] ^ in[x + 10][slice] ^
				   in[x + 15][slice] ^ in[x + 20][slice];
	}
#pragma GCC unroll 10
	for (unsigned int i = 0; i < 5 * SLICES; i++) {
		const unsigned int x = i / SLICES;
		const unsigned int slice = i % SLICES;

		effect[x][slice] = parity[(x + 4) % 5][slice] ^
				   rotate(parity[(x + 1) % 5][source_slice(slice, 1)], slice, 1);
	}
}

/* One slice of one output row at a time, which is as much as a 32-bit core's registers hold. */
__attribute__((noinline)) static void run_round(lane out[LANES], lane in[LANES],
						const lane constant)
{
	lane effect[5];

	find_theta_effect(effect, in);
#pragma GCC unroll 10
	for (unsigned int i = 0; i < 5 * SLICES; i++) {
		const unsigned int y = i / SLICES;
		const unsigned int slice = i % SLICES;
		ioe_limb row[5];

		forget_loads();
#pragma GCC unroll 5
		for (unsigned int x = 0; x < 5; x++) {
			/* Pi brings lane (x + 3y, x) to (x, y). */
			const unsigned int column = (x + 3 * y) % 5;
			const unsigned int bits = rotations[x][column];
			const unsigned int source = source_slice(slice, bits);

			row[x] = rotate(in[5 * x + column][source] ^ effect[column][source], slice,
					bits);
		}
#pragma GCC unroll 5
		for (unsigned int x = 0; x < 5; x++) {
			out[5 * y + x][slice] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
		}
		if (y == 0) {
			out[0][slice] ^= constant[slice];
		}
	}
}

void ioe_keccak_rounds(lane lanes[LANES])
{
	lane between[LANES];

	for (unsigned int round = 0; round < ROUNDS; round += 2) {
		run_round(between, lanes, round_constants[round]);
		run_round(lanes, between, round_constants[round + 1]);
	}
	ioe_wipe(between, sizeof(between));
}
