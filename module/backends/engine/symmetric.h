/* SPDX-License-Identifier: Apache-2.0 */

/* What the engine has beyond backends/symmetric/symmetric.h. Zephyr's crypto API uses it too. */

#ifndef IOE_BACKENDS_ENGINE_SYMMETRIC_H_
#define IOE_BACKENDS_ENGINE_SYMMETRIC_H_

#include <stdbool.h>

#include "backends/symmetric/symmetric.h"

#define IOE_CBC_BLOCK_SIZE 16U

/* A failure leaves the chain as it was. */
int ioe_engine_compress(uint32_t chain[8], const uint8_t *block);

/* `out` may be `in`. After a failure it holds nothing. */
int ioe_engine_cbc(const uint8_t key[IOE_AES_KEY_SIZE], const uint8_t vector[IOE_CBC_BLOCK_SIZE],
		   bool encrypts, uint8_t *out, const uint8_t *in, size_t blocks);

/* As ioe_gcm_seal() and ioe_gcm_open(), with the tag apart. */
int ioe_engine_seal(const struct ioe_aead_key *key, uint8_t *out, uint8_t *tag, const uint8_t *ad,
		    size_t ad_len, const uint8_t *plaintext, size_t len);
int ioe_engine_open(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *tag,
		    const uint8_t *ad, size_t ad_len, const uint8_t *ciphertext, size_t len);

#endif /* IOE_BACKENDS_ENGINE_SYMMETRIC_H_ */
