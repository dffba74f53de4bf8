/* SPDX-License-Identifier: Apache-2.0 */

/* All that touches a secret key. */

#include <string.h>

#include "schemes/bls/scheme.h"
#include "schemes/random.h"

/* Bytes of HKDF output that KeyGen reduces. */
#define KEY_MATERIAL_SIZE 48

struct key_generation {
	/* The draft appends a zero byte. */
	uint8_t ikm[IOE_RANDOM_SIZE + 1];
	uint8_t wide[2 * IOE_PAIRING_SCALAR_SIZE];
	struct ioe_scalar sk;
};

static int generate(struct key_generation *s, const struct ioe_rng *rng)
{
	static const char salt_text[] = "BLS-SIG-KEYGEN-SALT-";
	static const uint8_t info[] = {0, KEY_MATERIAL_SIZE};
	uint8_t salt[IOE_SHA256_SIZE];
	struct ioe_sha256 hash;

	IOE_TRY(ioe_random_seed(rng, s->ikm));
	ioe_sha256_start(&hash);
	ioe_sha256_update(&hash, (const uint8_t *)salt_text, strlen(salt_text));
	IOE_TRY(ioe_sha256_finish(&hash, salt));
	IOE_TRY(ioe_hkdf(s->wide + sizeof(s->wide) - KEY_MATERIAL_SIZE, KEY_MATERIAL_SIZE, salt,
			 sizeof(salt), s->ikm, sizeof(s->ikm), info, sizeof(info)));
	ioe_scalar_from_wide(&ioe_pairing_order, &s->sk, s->wide);
	return 0;
}

IOE_SECRET_FRAME static int bls_keygen(const struct ioe_rng *rng,
				       uint8_t secret_key[IOE_BLS_SECRET_KEY_SIZE])
{
	struct key_generation s = {0};
	int err = secret_key != NULL ? generate(&s, rng) : IOE_ERR_ARGUMENT;

	if (err == 0) {
		ioe_scalar_encode(&ioe_pairing_order, secret_key, &s.sk);
	}
	ioe_wipe(&s, sizeof(s));
	return err;
}

int ioe_bls_keygen(const struct ioe_rng *rng, uint8_t secret_key[IOE_BLS_SECRET_KEY_SIZE])
{
	return ioe_clear_stack(G1_DEPTH, bls_keygen(rng, secret_key));
}

/* Also checks that the call's output cannot overwrite the key. */
static int read_key(struct ioe_scalar *sk, const uint8_t *key, size_t key_len, const uint8_t *out,
		    size_t out_len)
{
	IOE_TRY(bls_exact_input(key, key_len, IOE_BLS_SECRET_KEY_SIZE));
	IOE_TRY(ioe_outputs_check(out, out_len, key, key_len));
	return ioe_scalar_decode_key(&ioe_pairing_order, sk, key);
}

/* pk = sk g2 */
IOE_SECRET_FRAME static int bls_public_key(uint8_t public_key[IOE_BLS_PUBLIC_KEY_SIZE],
					   const uint8_t *secret_key, size_t secret_key_len)
{
	struct {
		struct ioe_scalar sk;
		struct ioe_g2 point;
	} s;
	int err = read_key(&s.sk, secret_key, secret_key_len, public_key, IOE_BLS_PUBLIC_KEY_SIZE);

	if (err == 0) {
		ioe_g2_mul(&s.point, &ioe_g2_generator, &s.sk);
		err = ioe_g2_encode(public_key, &s.point);
		ioe_declassify(public_key, IOE_BLS_PUBLIC_KEY_SIZE);
	}
	ioe_wipe(&s, sizeof(s));
	return err;
}

int ioe_bls_public_key(uint8_t public_key[IOE_BLS_PUBLIC_KEY_SIZE], const uint8_t *secret_key,
		       size_t secret_key_len)
{
	return ioe_clear_stack(G2_DEPTH, bls_public_key(public_key, secret_key, secret_key_len));
}

/* signature = sk H(m) */
static int sign(uint8_t *signature, const char *tag, const uint8_t *key, size_t key_len,
		const uint8_t *message, size_t message_len)
{
	struct {
		struct ioe_scalar sk;
		struct ioe_g1 point;
	} s;
	int err = read_key(&s.sk, key, key_len, signature, IOE_BLS_SIGNATURE_SIZE);

	if (err == 0) {
		err = ioe_g1_hash(&s.point, tag, message, message_len);
	}
	if (err == 0) {
		ioe_g1_mul(&s.point, &s.point, &s.sk);
		err = ioe_g1_encode(signature, &s.point);
		ioe_declassify(signature, IOE_BLS_SIGNATURE_SIZE);
	}
	ioe_wipe(&s, sizeof(s));
	return err;
}

IOE_SECRET_FRAME static int bls_sign(uint8_t signature[IOE_BLS_SIGNATURE_SIZE],
				     enum ioe_bls_suite suite, const uint8_t *secret_key,
				     size_t secret_key_len, const uint8_t *message,
				     size_t message_len)
{
	const char *tag = bls_message_tag(suite);

	if (tag == NULL) {
		return IOE_ERR_UNSUPPORTED;
	}
	IOE_TRY(ioe_input_check(message, message_len, SIZE_MAX));
	return sign(signature, tag, secret_key, secret_key_len, message, message_len);
}

int ioe_bls_sign(uint8_t signature[IOE_BLS_SIGNATURE_SIZE], enum ioe_bls_suite suite,
		 const uint8_t *secret_key, size_t secret_key_len, const uint8_t *message,
		 size_t message_len)
{
	return ioe_clear_stack(G1_DEPTH, bls_sign(signature, suite, secret_key, secret_key_len,
						  message, message_len));
}

IOE_SECRET_FRAME static int bls_prove_possession(uint8_t proof[IOE_BLS_SIGNATURE_SIZE],
						 const uint8_t *secret_key, size_t secret_key_len)
{
	uint8_t public_key[IOE_BLS_PUBLIC_KEY_SIZE];

	IOE_TRY(bls_public_key(public_key, secret_key, secret_key_len));
	return sign(proof, BLS_PROOF_TAG, secret_key, secret_key_len, public_key,
		    sizeof(public_key));
}

int ioe_bls_prove_possession(uint8_t proof[IOE_BLS_SIGNATURE_SIZE], const uint8_t *secret_key,
			     size_t secret_key_len)
{
	return ioe_clear_stack(G2_DEPTH, bls_prove_possession(proof, secret_key, secret_key_len));
}
