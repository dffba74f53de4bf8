/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The AES S-box on 32 bytes at once. A slice holds one bit of each byte.
 *
 * Inversion is cheap in the tower GF(((2^2)^2)^2), where each step is a quadratic extension:
 * w^2 = w + 1, z^2 = z + w, y^2 = y + wz. A change of basis leads in, and one that includes the
 * S-box's affine map leads out.
 */

#ifndef IOE_BACKENDS_SYMMETRIC_SMALL_AES_SBOX_H_
#define IOE_BACKENDS_SYMMETRIC_SMALL_AES_SBOX_H_

#include <stdint.h>

#define GATES static inline __attribute__((always_inline))

typedef struct {
	uint32_t high, low;
} gf4;

typedef struct {
	gf4 high, low;
} gf16;

GATES gf4 gf4_add(gf4 a, gf4 b)
{
	return (gf4){a.high ^ b.high, a.low ^ b.low};
}

GATES gf4 gf4_mul(gf4 a, gf4 b)
{
	uint32_t low = a.low & b.low;

	return (gf4){((a.high ^ a.low) & (b.high ^ b.low)) ^ low, (a.high & b.high) ^ low};
}

/* In GF(4) the square is also the inverse. */
GATES gf4 gf4_square(gf4 a)
{
	return (gf4){a.high, a.high ^ a.low};
}

GATES gf4 gf4_times_w(gf4 a)
{
	return (gf4){a.high ^ a.low, a.high};
}

GATES gf16 gf16_add(gf16 a, gf16 b)
{
	return (gf16){gf4_add(a.high, b.high), gf4_add(a.low, b.low)};
}

GATES gf16 gf16_mul(gf16 a, gf16 b)
{
	gf4 low = gf4_mul(a.low, b.low);

	return (gf16){gf4_add(gf4_mul(gf4_add(a.high, a.low), gf4_add(b.high, b.low)), low),
		      gf4_add(gf4_times_w(gf4_mul(a.high, b.high)), low)};
}

GATES gf16 gf16_square_times_wz(gf16 a)
{
	return (gf16){gf4_add(gf4_square(a.high), gf4_times_w(gf4_square(a.low))),
		      gf4_times_w(gf4_times_w(gf4_square(a.high)))};
}

/* The conjugate divided by the norm. */
GATES gf16 gf16_invert(gf16 a)
{
	gf4 sum = gf4_add(a.high, a.low);
	gf4 scale = gf4_square(gf4_add(gf4_times_w(gf4_square(a.high)), gf4_mul(sum, a.low)));

	return (gf16){gf4_mul(a.high, scale), gf4_mul(sum, scale)};
}

/* Bit j of rows[i] says whether slice j enters slice i. Unrolling leaves only the XORs. */
GATES void change_basis(uint32_t out[8], const uint32_t in[8], const uint8_t rows[8])
{
#pragma GCC unroll 8
	for (unsigned int i = 0; i < 8; i++) {
		out[i] = 0;
#pragma GCC unroll 8
		for (unsigned int j = 0; j < 8; j++) {
			out[i] ^= (rows[i] >> j & 1) != 0 ? in[j] : 0;
		}
	}
}

GATES void aes_sbox(uint32_t slices[8])
{
	static const uint8_t into_tower[8] = {0x05, 0xc2, 0x24, 0xca, 0xa2, 0x72, 0x7e, 0xa0};
	static const uint8_t out_of_tower[8] = {0x35, 0x07, 0x03, 0x75, 0x39, 0x3c, 0xd0, 0x54};
	uint32_t t[8];

	change_basis(t, slices, into_tower);

	gf16 high = {{t[7], t[6]}, {t[5], t[4]}};
	gf16 low = {{t[3], t[2]}, {t[1], t[0]}};
	gf16 sum = gf16_add(high, low);
	gf16 scale = gf16_invert(gf16_add(gf16_square_times_wz(high), gf16_mul(sum, low)));

	high = gf16_mul(high, scale);
	low = gf16_mul(sum, scale);

	const uint32_t inverse[8] = {low.low.low,  low.low.high,  low.high.low,  low.high.high,
				     high.low.low, high.low.high, high.high.low, high.high.high};

	change_basis(slices, inverse, out_of_tower);
	/* The affine map's constant, 0x63. */
	slices[0] = ~slices[0];
	slices[1] = ~slices[1];
	slices[5] = ~slices[5];
	slices[6] = ~slices[6];
}

#endif /* IOE_BACKENDS_SYMMETRIC_SMALL_AES_SBOX_H_ */
