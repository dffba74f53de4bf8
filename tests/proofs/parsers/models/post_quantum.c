/* SPDX-License-Identifier: Apache-2.0 */

/* ML-DSA-44, ML-KEM-768 and CSIDH-512. Any signature may verify. */

#include "proof.h"

#include <ioe/login.h>

#include "backends/isogeny/csidh.h"
#include "backends/pq/pq.h"

#define CIPHERTEXT_SIZE 1088

static void make_signing_key(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
	READABLE(seed, IOE_PQ_SEED_SIZE);
	scramble(public_key, IOE_PQ_PUBLIC_);
	scramble(secret_key, IOE_PQ_SECRET_);
}

static int sign(uint8_t *signature, const uint8_t *secret_key, const uint8_t *seed,
		const uint8_t *message, size_t message_len)
{
	READABLE(secret_key, IOE_PQ_SECRET_);
	READABLE(seed, IOE_PQ_SEED_SIZE);
	READABLE(message, message_len);
	scramble(signature, IOE_PQ_SIGNATURE_);
	return any_result();
}

static int verify(const uint8_t *public_key, const uint8_t *signature, const uint8_t *message,
		  size_t message_len)
{
	READABLE(public_key, IOE_PQ_PUBLIC_);
	READABLE(signature, IOE_PQ_SIGNATURE_);
	READABLE(message, message_len);
	return any_result();
}

const struct ioe_pq_signature ioe_mldsa44 = {IOE_PQ_PUBLIC_,   IOE_PQ_SECRET_, IOE_PQ_SIGNATURE_,
					     make_signing_key, sign,           verify};

static void make_kem_key(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
	READABLE(seed, IOE_PQ_SEED_SIZE);
	scramble(public_key, IOE_KEM_PUBLIC_);
	scramble(secret_key, IOE_KEM_SECRET_);
}

static int encapsulate(uint8_t *ciphertext, uint8_t *secret, const uint8_t *public_key,
		       const uint8_t *seed)
{
	READABLE(public_key, IOE_KEM_PUBLIC_);
	READABLE(seed, IOE_PQ_SEED_SIZE);
	scramble(ciphertext, CIPHERTEXT_SIZE);
	scramble(secret, IOE_PQ_SECRET_SIZE);
	return any_result();
}

static void decapsulate(uint8_t *secret, const uint8_t *secret_key, const uint8_t *ciphertext)
{
	READABLE(secret_key, IOE_KEM_SECRET_);
	READABLE(ciphertext, CIPHERTEXT_SIZE);
	scramble(secret, IOE_PQ_SECRET_SIZE);
}

static int check_pair(const uint8_t *public_key, const uint8_t *secret_key)
{
	READABLE(public_key, IOE_KEM_PUBLIC_);
	READABLE(secret_key, IOE_KEM_SECRET_);
	return any_result();
}

const struct ioe_pq_kem ioe_mlkem768 = {IOE_KEM_PUBLIC_, IOE_KEM_SECRET_, CIPHERTEXT_SIZE,
					make_kem_key,    encapsulate,     decapsulate,
					check_pair};

void ioe_csidh_keygen(struct ioe_csidh_key *key, const uint8_t random[IOE_CSIDH_RANDOM_SIZE])
{
	READABLE(random, IOE_CSIDH_RANDOM_SIZE);
	scramble(key, sizeof(*key));
}

int ioe_csidh_validate(const uint8_t curve[IOE_CSIDH_CURVE_SIZE],
		       const struct ioe_progress *progress)
{
	(void)progress;
	READABLE(curve, IOE_CSIDH_CURVE_SIZE);
	return any_result();
}

int ioe_csidh_act(uint8_t out[IOE_CSIDH_CURVE_SIZE], const struct ioe_csidh_key *key,
		  const uint8_t *curve, const uint8_t blinding[IOE_CSIDH_BLINDING_SIZE],
		  const struct ioe_progress *progress)
{
	READABLE(key, sizeof(*key));
	READABLE(blinding, IOE_CSIDH_BLINDING_SIZE);
	scramble(out, IOE_CSIDH_CURVE_SIZE);
	return curve != NULL ? ioe_csidh_validate(curve, progress) : any_result();
}
