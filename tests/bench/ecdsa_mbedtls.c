/* SPDX-License-Identifier: Apache-2.0 */

#include <mbedtls/ecdsa.h>
#include <mbedtls/sha256.h>

#include "ecdsa.h"

#define SIZE 32

/* Kept between calls, as a loaded key's context would be. */
static mbedtls_ecp_group group;
static mbedtls_ecp_point point;
static mbedtls_mpi secret, r, s;

int ecdsa_keygen(const struct ioe_rng *rng, struct ecdsa_key *key)
{
	size_t len;

	mbedtls_ecp_group_init(&group);
	return mbedtls_ecp_group_load(&group, MBEDTLS_ECP_DP_SECP256R1) != 0 ||
	       mbedtls_ecp_gen_keypair(&group, &secret, &point, rng->fill, rng->context) != 0 ||
	       mbedtls_mpi_write_binary(&secret, key->secret, SIZE) != 0 ||
	       mbedtls_ecp_point_write_binary(&group, &point, MBEDTLS_ECP_PF_UNCOMPRESSED, &len,
					      key->public, sizeof(key->public)) != 0;
}

int ecdsa_sign(const struct ioe_rng *rng, uint8_t *signature, const struct ecdsa_key *key,
	       const uint8_t *message, size_t len)
{
	uint8_t digest[SIZE];

	return mbedtls_sha256(message, len, digest, 0) != 0 ||
	       mbedtls_mpi_read_binary(&secret, key->secret, SIZE) != 0 ||
	       mbedtls_ecdsa_sign(&group, &r, &s, &secret, digest, SIZE, rng->fill, rng->context) !=
		       0 ||
	       mbedtls_mpi_write_binary(&r, signature, SIZE) != 0 ||
	       mbedtls_mpi_write_binary(&s, signature + SIZE, SIZE) != 0;
}

int ecdsa_verify(const uint8_t *public, const uint8_t *signature, const uint8_t *message,
		 size_t len)
{
	uint8_t digest[SIZE];

	return mbedtls_sha256(message, len, digest, 0) != 0 ||
	       mbedtls_ecp_point_read_binary(&group, &point, public, 1 + 2 * SIZE) != 0 ||
	       mbedtls_mpi_read_binary(&r, signature, SIZE) != 0 ||
	       mbedtls_mpi_read_binary(&s, signature + SIZE, SIZE) != 0 ||
	       mbedtls_ecdsa_verify(&group, digest, SIZE, &point, &r, &s) != 0;
}
