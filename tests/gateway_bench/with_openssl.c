/* SPDX-License-Identifier: Apache-2.0 */

/* ECDSA doing cls's job. First contact also checks a minimal certificate: a name and a key. */

/* The older calls, which spare OpenSSL the search for a provider. */
#define OPENSSL_API_COMPAT 10101

#include <openssl/ec.h>
#include <openssl/obj_mac.h>
#include <openssl/sha.h>

#include "bench.h"

static struct {
	uint8_t identity[24];
	uint8_t public_key[65];
} certificate;

static EC_KEY *authority, *device, *stranger;
static ECDSA_SIG *certificate_signature, *message_signature;

static const uint8_t *hash(const void *data, size_t len)
{
	static uint8_t digest[SHA256_DIGEST_LENGTH];
	SHA256_CTX state;

	require(SHA256_Init(&state) && SHA256_Update(&state, data, len) &&
			SHA256_Final(digest, &state),
		"SHA-256");
	return digest;
}

static bool verify_with(EC_KEY *key, const ECDSA_SIG *signature, const void *data, size_t len)
{
	return ECDSA_do_verify(hash(data, len), SHA256_DIGEST_LENGTH, signature, key) == 1;
}

static bool verify_known(void)
{
	return verify_with(device, message_signature, messages[0], sizeof(messages[0]));
}

static bool verify(void)
{
	return verify_with(authority, certificate_signature, &certificate, sizeof(certificate)) &&
	       EC_KEY_oct2key(stranger, certificate.public_key, sizeof(certificate.public_key),
			      NULL) == 1 &&
	       verify_with(stranger, message_signature, messages[0], sizeof(messages[0]));
}

static EC_KEY *new_key(void)
{
	EC_KEY *key = EC_KEY_new_by_curve_name(NID_X9_62_prime256v1);

	require(key != NULL && EC_KEY_generate_key(key) == 1, "an ECDSA key");
	return key;
}

static ECDSA_SIG *sign(EC_KEY *key, const void *data, size_t len)
{
	ECDSA_SIG *signature = ECDSA_do_sign(hash(data, len), SHA256_DIGEST_LENGTH, key);

	require(signature != NULL, "an ECDSA signature");
	return signature;
}

void measure_openssl(void)
{
	authority = new_key();
	device = new_key();
	stranger = new_key();
	require(EC_POINT_point2oct(EC_KEY_get0_group(device), EC_KEY_get0_public_key(device),
				   POINT_CONVERSION_UNCOMPRESSED, certificate.public_key,
				   sizeof(certificate.public_key), NULL) != 0,
		"a certificate");
	certificate_signature = sign(authority, &certificate, sizeof(certificate));
	message_signature = sign(device, messages[0], sizeof(messages[0]));

	time_verification("cls.p256.verify", "openssl", verify, 1);
	time_verification("cls.p256.verify_known", "openssl", verify_known, 1);
}
