/* SPDX-License-Identifier: Apache-2.0 */

/* The sponge under SHA-3 and SHAKE (FIPS 202): start, absorb, pad, squeeze. The caller wipes it. */

#ifndef IOE_BACKENDS_SYMMETRIC_KECCAK_H_
#define IOE_BACKENDS_SYMMETRIC_KECCAK_H_

#include "arch/limb.h"

#define IOE_SHAKE128_RATE 168
#define IOE_SHAKE256_RATE 136
#define IOE_SHA3_256_RATE 136
#define IOE_SHA3_512_RATE 72

/* The bits that tell the functions apart, then the first bit of the padding. */
#define IOE_SHA3_SUFFIX  0x06
#define IOE_SHAKE_SUFFIX 0x1f

#define IOE_KECCAK_LANES  25
/*
 * Bit i of a lane lies in slice i % IOE_KECCAK_SLICES, so a rotation never crosses limbs. On an AVR
 * the slices are plain bytes.
 */
#define IOE_KECCAK_SLICES (64 / IOE_LIMB_BITS)

typedef ioe_limb ioe_keccak_lane[IOE_KECCAK_SLICES];

struct ioe_keccak {
	ioe_keccak_lane lanes[IOE_KECCAK_LANES];
	uint8_t rate;
	uint8_t position;
};

/* The permutation, for the sponge alone. */
void ioe_keccak_rounds(ioe_keccak_lane lanes[IOE_KECCAK_LANES]);

void ioe_keccak_start(struct ioe_keccak *sponge, uint8_t rate);
void ioe_keccak_absorb(struct ioe_keccak *sponge, const uint8_t *data, size_t len);
void ioe_keccak_pad(struct ioe_keccak *sponge, uint8_t suffix);
void ioe_keccak_squeeze(struct ioe_keccak *sponge, uint8_t *out, size_t len);

/* All four steps, and the wipe. `out` may overlap `data`. */
void ioe_keccak_hash(uint8_t *out, size_t out_len, const uint8_t *data, size_t len, uint8_t rate,
		     uint8_t suffix);

#endif /* IOE_BACKENDS_SYMMETRIC_KECCAK_H_ */
