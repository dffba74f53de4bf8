/* SPDX-License-Identifier: Apache-2.0 */

/* What ecdsa.c needs from a peer. Each call hashes its message; all return 0 on success. */

#ifndef ECDSA_H_
#define ECDSA_H_

#include <ioe/keys.h>

struct ecdsa_key {
	uint8_t secret[32];
	/* Uncompressed, which spares the peers the square root that cls pays for. */
	uint8_t public[65];
};

#define ECDSA_SIGNATURE_SIZE 64

int ecdsa_keygen(const struct ioe_rng *rng, struct ecdsa_key *key);
int ecdsa_sign(const struct ioe_rng *rng, uint8_t *signature, const struct ecdsa_key *key,
	       const uint8_t *message, size_t len);
int ecdsa_verify(const uint8_t *public, const uint8_t *signature, const uint8_t *message,
		 size_t len);

#endif /* ECDSA_H_ */
