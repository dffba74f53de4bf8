/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_BACKENDS_SYMMETRIC_AVR_SHA256_STATE_H_
#define IOE_BACKENDS_SYMMETRIC_AVR_SHA256_STATE_H_

#include <stdint.h>

struct ioe_sha256 {
	uint8_t used;
	/* 256 GiB in all, which would take the chip months. */
	uint32_t blocks;
	uint32_t chain[8];
	uint8_t block[64];
};

#endif /* IOE_BACKENDS_SYMMETRIC_AVR_SHA256_STATE_H_ */
