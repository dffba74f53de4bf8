/* SPDX-License-Identifier: Apache-2.0 */

/* AES-128 encryption (FIPS 197) with no table and no stored key schedule. */

#ifndef IOE_BACKENDS_SYMMETRIC_AVR_AES_H_
#define IOE_BACKENDS_SYMMETRIC_AVR_AES_H_

#include "backends/symmetric/symmetric.h"

#define IOE_AES_BLOCK_SIZE 16U

void ioe_aes_encrypt(const uint8_t key[IOE_AES_KEY_SIZE], uint8_t block[IOE_AES_BLOCK_SIZE]);

#endif /* IOE_BACKENDS_SYMMETRIC_AVR_AES_H_ */
