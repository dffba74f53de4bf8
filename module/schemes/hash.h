/* SPDX-License-Identifier: Apache-2.0 */

/*
 * H and KDF of the schemes' equations. The tag "ioe/1/<suite>/<label>" and each field are
 * preceded by their length, so no two uses or argument lists can collide.
 */

#ifndef IOE_SCHEMES_HASH_H_
#define IOE_SCHEMES_HASH_H_

#include "backends/scalar.h"
#include "backends/symmetric/symmetric.h"
#include "wire/record.h"

struct ioe_domain {
	const char *suite;
	const struct ioe_modulus *order;
};

/* Leaves the hash open for one last input, which needs no length and so can be streamed. */
void ioe_hash_start(const struct ioe_domain *domain, struct ioe_sha256 *hash, const char *label,
		    const struct ioe_field *fields, size_t count);

int ioe_hash(const struct ioe_domain *domain, uint8_t digest[IOE_SHA256_SIZE], const char *label,
	     const struct ioe_field *fields, size_t count);

/* len is at most 256 digests. */
int ioe_hash_to_bytes(const struct ioe_domain *domain, uint8_t *out, size_t len, const char *label,
		      const struct ioe_field *fields, size_t count);

/* A uniform, nonzero scalar. */
int ioe_hash_to_scalar(const struct ioe_domain *domain, struct ioe_scalar *out, const char *label,
		       const struct ioe_field *fields, size_t count);

#endif /* IOE_SCHEMES_HASH_H_ */
