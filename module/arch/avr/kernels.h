/* SPDX-License-Identifier: Apache-2.0 */

/* The AVR's assembly, from this folder and tools/generate/avr. Time never depends on a value. */

#ifndef IOE_ARCH_AVR_KERNELS_H_
#define IOE_ARCH_AVR_KERNELS_H_

#include "arch/mp.h"

/* Modulo the prime of the build's curve, on values below it. An output may be an input. */
void ioe_field_add(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
void ioe_field_sub(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
void ioe_field_halve(ioe_limb *a);
/* These two leave the unreduced product on the stack. */
void ioe_field_mul(ioe_limb *out, const ioe_limb *a, const ioe_limb *b);
void ioe_field_square(ioe_limb *out, const ioe_limb *a);

/* As ioe_mp_copy_if(), from an address in flash. */
void ioe_mp_copy_flash_if(ioe_limb *out, const ioe_limb *flash, ioe_limb mask, size_t limbs);
/* out += a * factor; returns the limb that overflows. */
ioe_limb ioe_mp_add_multiple(ioe_limb *out, const ioe_limb *a, ioe_limb factor, size_t limbs);

uint8_t ioe_aes_sbox(uint8_t byte);
void ioe_keccak_permute(uint8_t state[200]);
/* Overwrites the block. */
void ioe_sha256_compress(uint32_t chain[8], uint8_t block[64]);

#endif /* IOE_ARCH_AVR_KERNELS_H_ */
