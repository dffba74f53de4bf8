/* SPDX-License-Identifier: Apache-2.0 */

/* The tags of the IETF draft's ciphersuites. */

#ifndef IOE_SCHEMES_BLS_SCHEME_H_
#define IOE_SCHEMES_BLS_SCHEME_H_

#include <ioe/bls.h>

#include "backends/pairing/pairing.h"
#include "schemes/checks.h"

#define BLS_PROOF_TAG "BLS_POP_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_"

/* NULL for an unknown suite. */
static inline const char *bls_message_tag(enum ioe_bls_suite suite)
{
	switch (suite) {
	case IOE_BLS_BASIC:
		return "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_";
	case IOE_BLS_POP:
		return "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_";
	default:
		return NULL;
	}
}

/* With no frame to parse, the length is all there is to check before decoding. */
static inline int bls_exact_input(const uint8_t *data, size_t len, size_t size)
{
	IOE_TRY(ioe_input_check(data, len, size));
	return len == size ? 0 : IOE_ERR_LENGTH;
}

#endif /* IOE_SCHEMES_BLS_SCHEME_H_ */
