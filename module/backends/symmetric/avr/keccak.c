/* SPDX-License-Identifier: Apache-2.0 */

/* The sponge around the AVR's permutation, whose lanes are plain little-endian bytes. */

#include "backends/symmetric/keccak.h"

#include <string.h>

#include "arch/avr/kernels.h"

static uint8_t *bytes_of(struct ioe_keccak *sponge)
{
	return (uint8_t *)sponge->lanes;
}

static void permute_if_full(struct ioe_keccak *sponge)
{
	if (sponge->position == sponge->rate) {
		sponge->position = 0;
		ioe_keccak_permute(bytes_of(sponge));
	}
}

void ioe_keccak_start(struct ioe_keccak *sponge, uint8_t rate)
{
	memset(sponge, 0, sizeof(*sponge));
	sponge->rate = rate;
}

void ioe_keccak_absorb(struct ioe_keccak *sponge, const uint8_t *data, size_t len)
{
	while (len-- > 0) {
		bytes_of(sponge)[sponge->position++] ^= *data++;
		permute_if_full(sponge);
	}
}

void ioe_keccak_pad(struct ioe_keccak *sponge, uint8_t suffix)
{
	bytes_of(sponge)[sponge->position] ^= suffix;
	bytes_of(sponge)[sponge->rate - 1] ^= 0x80;
	sponge->position = sponge->rate;
}

void ioe_keccak_squeeze(struct ioe_keccak *sponge, uint8_t *out, size_t len)
{
	while (len-- > 0) {
		permute_if_full(sponge);
		*out++ = bytes_of(sponge)[sponge->position++];
	}
}
