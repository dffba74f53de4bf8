/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_BACKENDS_SYMMETRIC_PSA_SHA256_STATE_H_
#define IOE_BACKENDS_SYMMETRIC_PSA_SHA256_STATE_H_

#include <psa/crypto.h>

struct ioe_sha256 {
	psa_hash_operation_t operation;
	psa_status_t status;
};

#endif /* IOE_BACKENDS_SYMMETRIC_PSA_SHA256_STATE_H_ */
