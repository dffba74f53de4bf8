/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * BLS signatures on BLS12-381, as in the IETF draft's minimal-signature-size variant: 48 bytes, and
 * any number of them add up to one. See keys.h for the conventions.
 *
 * Keys and signatures keep their standard encodings, with no header or checksum. Nothing ties a key
 * to a name: a verifier must get each public key over a trusted channel.
 *
 * There are no identities, so no policy applies. The standard has no associated data either, so put
 * any context in the message.
 */

#ifndef IOE_BLS_H_
#define IOE_BLS_H_

#include <ioe/keys.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Choose one for each key. A signature made under one never verifies under the other. */
enum ioe_bls_suite {
	/** Aggregates signatures on distinct messages. */
	IOE_BLS_BASIC = 1,
	/** Each key comes with a proof of possession, so many may also sign one message. */
	IOE_BLS_POP = 2,
};

/** The size of a secret key, which is a big-endian number. */
#define IOE_BLS_SECRET_KEY_SIZE 32
/** The size of a public key. */
#define IOE_BLS_PUBLIC_KEY_SIZE 96
/** The size of a signature, of an aggregate, and of a proof of possession. */
#define IOE_BLS_SIGNATURE_SIZE  48
/** Most signers in one call. */
#define IOE_BLS_SIGNERS_MAX     4096U

/** Stack that any call here needs on a Cortex-M, apart from the random generator's. */
#define IOE_BLS_STACK_SIZE 18432

/** A signer's public key and suite, loaded for verifying. */
struct ioe_bls_peer {
	uint64_t opaque[37];
};

/** Who is said to have signed what. */
struct ioe_bls_claim {
	/** Who signed. */
	const struct ioe_bls_peer *signer;
	/** What they signed. */
	const uint8_t *message;
	/** Its length. */
	size_t message_len;
};

/**
 * Makes a secret key, by the draft's KeyGen on 32 random bytes.
 *
 * @param rng The random generator.
 * @param secret_key Receives the secret.
 */
int ioe_bls_keygen(const struct ioe_rng *rng, uint8_t secret_key[IOE_BLS_SECRET_KEY_SIZE]);

/**
 * Computes the public key of a secret one.
 *
 * @param public_key Receives the public key.
 * @param secret_key The signer's secret.
 * @param secret_key_len Its length in bytes.
 */
int ioe_bls_public_key(uint8_t public_key[IOE_BLS_PUBLIC_KEY_SIZE], const uint8_t *secret_key,
		       size_t secret_key_len);

/**
 * Makes the proof that goes with the public key under IOE_BLS_POP.
 *
 * @param proof Receives the proof, which is public.
 * @param secret_key The signer's secret.
 * @param secret_key_len Its length in bytes.
 */
int ioe_bls_prove_possession(uint8_t proof[IOE_BLS_SIGNATURE_SIZE], const uint8_t *secret_key,
			     size_t secret_key_len);

/**
 * Signs a message. It needs no random bytes.
 *
 * @param signature Receives the signature.
 * @param suite The suite that this key is used with.
 * @param secret_key The signer's secret.
 * @param secret_key_len Its length in bytes.
 * @param message The message, of any length.
 * @param message_len Its length in bytes.
 */
int ioe_bls_sign(uint8_t signature[IOE_BLS_SIGNATURE_SIZE], enum ioe_bls_suite suite,
		 const uint8_t *secret_key, size_t secret_key_len, const uint8_t *message,
		 size_t message_len);

/**
 * Loads a signer's public key.
 *
 * @param peer Receives the loaded key.
 * @param suite The suite that the signer uses.
 * @param public_key The key, which must have come over a trusted channel.
 * @param public_key_len Its length in bytes.
 * @param proof Its proof of possession under IOE_BLS_POP, and NULL and 0 under IOE_BLS_BASIC.
 * @param proof_len Its length in bytes.
 * @retval IOE_ERR_FORGED The proof is not for this key.
 */
int ioe_bls_peer_load(struct ioe_bls_peer *peer, enum ioe_bls_suite suite,
		      const uint8_t *public_key, size_t public_key_len, const uint8_t *proof,
		      size_t proof_len);

/**
 * Verifies one signature.
 *
 * @param signer The signer's loaded key.
 * @param signature The signature.
 * @param signature_len Its length in bytes.
 * @param message The message, of any length.
 * @param message_len Its length in bytes.
 * @retval IOE_ERR_FORGED The signature does not match the key or the message.
 */
int ioe_bls_verify(const struct ioe_bls_peer *signer, const uint8_t *signature,
		   size_t signature_len, const uint8_t *message, size_t message_len);

/**
 * Adds signatures, or aggregates, into one. It needs no key, and verifies nothing.
 *
 * @param aggregate Receives the sum. It may be one of the inputs.
 * @param signatures From 1 to IOE_BLS_SIGNERS_MAX signatures, end to end.
 * @param signatures_len Its length in bytes.
 * @retval IOE_ERR_INFINITY They cancel.
 */
int ioe_bls_aggregate(uint8_t aggregate[IOE_BLS_SIGNATURE_SIZE], const uint8_t *signatures,
		      size_t signatures_len);

/**
 * Verifies that an aggregate bears out exactly these claims, in any order. A failure does not say
 * which signature was bad.
 *
 * It costs one pairing, and one more for each run of claims about the same message, so keep such
 * claims together. Under IOE_BLS_POP, any number of signers of one message then cost about one
 * verification.
 *
 * @param aggregate The sum of the signatures.
 * @param aggregate_len Its length in bytes.
 * @param claims Who signed what.
 * @param count How many claims there are, from 1 to IOE_BLS_SIGNERS_MAX.
 * @retval IOE_ERR_MISMATCH The signers were loaded under different suites.
 * @retval IOE_ERR_REPEATED Two messages are equal, under IOE_BLS_BASIC.
 */
int ioe_bls_verify_aggregate(const uint8_t *aggregate, size_t aggregate_len,
			     const struct ioe_bls_claim *claims, size_t count);

#ifdef __cplusplus
}
#endif

#endif /* IOE_BLS_H_ */
