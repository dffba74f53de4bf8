/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Pure ML-DSA (FIPS 204), hedged and with an empty context, for one parameter set. The includer
 * defines MLD_CONFIG_PARAMETER_SET, SIGNATURE and the three depths of stack.
 */

#include <ioe/error.h>

#include "arch/limb.h"
#include "backends/pq/pq.h"
#include "backends/pq/stack.h"

#define MLD_CONFIG_FILE             "backends/pq/mldsa/config.h"
#define MLD_CONFIG_NAMESPACE_PREFIX SIGNATURE

/* NOLINTBEGIN(bugprone-suspicious-include): the library is made to be built as one file. */
#include <ct.c>

/* It marks the values that FIPS 204 lets a signer reveal, and our tests hold it to those. */
#undef MLD_CT_TESTING_DECLASSIFY
#define MLD_CT_TESTING_DECLASSIFY ioe_declassify

#include <packing.c>
#include <poly.c>
#include <poly_kl.c>
#include <polyvec.c>
#include <polyvec_lazy.c>
#include <sign.c>
/* NOLINTEND(bugprone-suspicious-include) */

#define T0_BOUND (INT32_C(1) << (MLDSA_D - 1))

/* FIPS 204's prefix for the pure variant and an empty context. */
static const uint8_t pure[2];

/*
 * s1 and s2 must lie within eta, or a signature leaks them. With too large a t0 no hint fits, and
 * signing may take hours to give up: its mean square must be under half of T0_BOUND^2. A true one
 * has a third, and fails with a probability below 2^-80.
 */
__attribute__((noinline)) static bool is_secret_key(const uint8_t *secret_key)
{
	uint64_t room = (uint64_t)MLDSA_K * MLDSA_N * T0_BOUND * T0_BOUND / 2;
	uint32_t too_long = 0;
	mld_poly part;

	for (size_t i = 0; i < MLDSA_L + MLDSA_K; i++) {
		mld_polyeta_unpack(&part,
				   secret_key + MLDSA_SK_S1_OFFSET + i * MLDSA_POLYETA_PACKEDBYTES);
		too_long |= mld_poly_chknorm(&part, MLDSA_ETA + 1);
	}
	for (size_t i = 0; i < MLDSA_K; i++) {
		mld_polyt0_unpack(&part,
				  secret_key + MLDSA_SK_T0_OFFSET + i * MLDSA_POLYT0_PACKEDBYTES);
		for (size_t j = 0; j < MLDSA_N; j++) {
			room -= (uint32_t)(part.coeffs[j] * part.coeffs[j]);
		}
	}
	return !ioe_reveal(too_long | (ioe_limb)(room >> 63));
}

static void keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
	/* It fails only in configurations that allocate, or that test each pair. */
	(void)ioe_pq_clear(KEYGEN_STACK,
			   mld_sign_keypair_internal(public_key, secret_key, seed, NULL));
}

static int sign(uint8_t *signature, const uint8_t *secret_key, const uint8_t *seed,
		const uint8_t *message, size_t message_len)
{
	const bool is_signed =
		is_secret_key(secret_key) &&
		mld_sign_signature_internal(signature, message, message_len, pure, sizeof(pure),
					    seed, secret_key, 0, NULL) == 0;

	return ioe_pq_clear(SIGN_STACK, is_signed ? 0 : IOE_ERR_ENCODING);
}

static int verify(const uint8_t *public_key, const uint8_t *signature, const uint8_t *message,
		  size_t message_len)
{
	const int result = mld_sign_verify_internal(signature, message, message_len, pure,
						    sizeof(pure), public_key, 0, NULL);

	return ioe_pq_clear(VERIFY_STACK, result == 0 ? 0 : IOE_ERR_FORGED);
}

const struct ioe_pq_signature SIGNATURE = {
	.public_key_size = MLDSA_CRYPTO_PUBLICKEYBYTES,
	.secret_key_size = MLDSA_CRYPTO_SECRETKEYBYTES,
	.signature_size = MLDSA_CRYPTO_BYTES,
	.keygen = keygen,
	.sign = sign,
	.verify = verify,
};
