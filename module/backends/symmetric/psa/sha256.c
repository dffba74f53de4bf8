/* SPDX-License-Identifier: Apache-2.0 */

#include <ioe/keys.h>

#include "backends/symmetric/symmetric.h"

void ioe_sha256_start(struct ioe_sha256 *hash)
{
	hash->operation = psa_hash_operation_init();
	/* Only the first call does any work. */
	hash->status = psa_crypto_init();
	if (hash->status == PSA_SUCCESS) {
		hash->status = psa_hash_setup(&hash->operation, PSA_ALG_SHA_256);
	}
}

void ioe_sha256_update(struct ioe_sha256 *hash, const uint8_t *data, size_t len)
{
	if (hash->status == PSA_SUCCESS) {
		hash->status = psa_hash_update(&hash->operation, data, len);
	}
}

int ioe_sha256_finish(struct ioe_sha256 *hash, uint8_t digest[IOE_SHA256_SIZE])
{
	psa_status_t status = hash->status;
	size_t len;

	if (status == PSA_SUCCESS) {
		status = psa_hash_finish(&hash->operation, digest, IOE_SHA256_SIZE, &len);
	}
	(void)psa_hash_abort(&hash->operation);
	ioe_wipe(hash, sizeof(*hash));
	return status == PSA_SUCCESS ? 0 : IOE_ERR_BACKEND;
}
