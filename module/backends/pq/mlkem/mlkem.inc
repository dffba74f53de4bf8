/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ML-KEM (FIPS 203) for one parameter set. The includer defines MLK_CONFIG_PARAMETER_SET, KEM and
 * the three depths of stack.
 */

#include <string.h>

#include <ioe/error.h>

#include "arch/mp.h"
#include "backends/pq/pq.h"
#include "backends/pq/stack.h"

#define MLK_CONFIG_FILE             "backends/pq/mlkem/config.h"
#define MLK_CONFIG_NAMESPACE_PREFIX KEM

/* NOLINTBEGIN(bugprone-suspicious-include): the library is made to be built as one file. */
#include <verify.c>

/* It marks only the public key and its parts, and our tests hold it to those. */
#undef MLK_CT_TESTING_DECLASSIFY
#define MLK_CT_TESTING_DECLASSIFY ioe_declassify

#include <compress.c>
#include <indcpa.c>
#include <poly.c>
#include <poly_k.c>
#include <sampling.c>

#include "encrypt.inc"

/* Last, so that it calls our encryption. */
#include <kem.c>
/* NOLINTEND(bugprone-suspicious-include) */

_Static_assert(2 * MLKEM_SYMBYTES <= IOE_PQ_SEED_SIZE, "the seed holds d and z");
_Static_assert(MLKEM_SSBYTES == IOE_PQ_SECRET_SIZE, "the shared secret fills its buffer");

static void keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
	/* It fails only in configurations that allocate, or that test each pair. */
	(void)ioe_pq_clear(KEYGEN_STACK,
			   mlk_kem_keypair_derand(public_key, secret_key, seed, NULL));
}

static int encapsulate(uint8_t *ciphertext, uint8_t *secret, const uint8_t *public_key,
		       const uint8_t *seed)
{
	const int result = mlk_kem_enc_derand(ciphertext, secret, public_key, seed, NULL);

	return ioe_pq_clear(ENCAPSULATE_STACK, result == 0 ? 0 : IOE_ERR_ENCODING);
}

/* FIPS 203's J(z, c), which a wrong ciphertext gives. */
__attribute__((noinline)) static void reject(uint8_t *secret, const uint8_t *secret_key,
					     const uint8_t *ciphertext)
{
	const size_t z_offset = MLKEM_INDCCA_SECRETKEYBYTES - MLKEM_SYMBYTES;
	struct ioe_keccak sponge;

	ioe_keccak_start(&sponge, IOE_SHAKE256_RATE);
	ioe_keccak_absorb(&sponge, secret_key + z_offset, MLKEM_SYMBYTES);
	ioe_keccak_absorb(&sponge, ciphertext, MLKEM_INDCCA_CIPHERTEXTBYTES);
	ioe_keccak_pad(&sponge, IOE_SHAKE_SUFFIX);
	ioe_keccak_squeeze(&sponge, secret, MLKEM_SSBYTES);
}

static void decapsulate(uint8_t *secret, const uint8_t *secret_key, const uint8_t *ciphertext)
{
	/* The library writes nothing for a key that fails its hash check. */
	if (mlk_kem_dec(secret, ciphertext, secret_key, NULL) != 0) {
		reject(secret, secret_key, ciphertext);
	}
	(void)ioe_pq_clear(DECAPSULATE_STACK, 0);
}

static int check_pair(const uint8_t *public_key, const uint8_t *secret_key)
{
	const uint8_t *held = secret_key + (size_t)MLKEM_INDCPA_SECRETKEYBYTES;
	const bool agree =
		mlk_kem_check_sk(secret_key, NULL) == 0 &&
		ioe_reveal(ioe_bytes_equal(held, public_key, MLKEM_INDCCA_PUBLICKEYBYTES));

	return agree ? 0 : IOE_ERR_ENCODING;
}

const struct ioe_pq_kem KEM = {
	.public_key_size = MLKEM_INDCCA_PUBLICKEYBYTES,
	.secret_key_size = MLKEM_INDCCA_SECRETKEYBYTES,
	.ciphertext_size = MLKEM_INDCCA_CIPHERTEXTBYTES,
	.keygen = keygen,
	.encapsulate = encapsulate,
	.decapsulate = decapsulate,
	.check_pair = check_pair,
};
