/* SPDX-License-Identifier: Apache-2.0 */

/* The sender. It computes no pairing, and all its powers but pk_w^r have a fixed base. */

#include <string.h>

#include "schemes/gsc/scheme.h"

struct member {
	uint32_t loaded;
	struct ioe_scalar id;
	uint8_t P[IOE_G2_SIZE];
	uint8_t sk_bytes[IOE_G1_SIZE];
	struct ioe_g1_table sk;
};

struct destination {
	uint32_t loaded;
	struct ioe_g1 point;
	uint8_t pk_w[IOE_G1_SIZE];
};

IOE_ASSERT_FITS(struct member, struct ioe_gsc_member);
IOE_ASSERT_FITS(struct destination, struct ioe_gsc_destination);

int ioe_gsc_member_load(struct ioe_gsc_member *member, const uint8_t *member_key,
			size_t member_key_len)
{
	struct member *state = (struct member *)member;
	struct ioe_reader reader;
	struct {
		struct ioe_scalar id;
		struct ioe_g1 sk;
	} s;

	if (member == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	ioe_gsc_read_header(&reader, IOE_TYPE_GSC_MEMBER_KEY, member_key, member_key_len);

	const uint8_t *id = ioe_read(&reader, GSC_SCALAR_SIZE);
	const uint8_t *sk = ioe_read(&reader, IOE_G1_SIZE);
	/* Only ever hashed, so a device that only sends needs no G2 arithmetic. */
	const uint8_t *P = ioe_read(&reader, IOE_G2_SIZE);

	IOE_TRY(ioe_read_end(&reader));

	int err = ioe_scalar_decode_key(&ioe_pairing_order, &s.id, id);

	if (err == 0) {
		err = ioe_g1_decode(&s.sk, sk);
	}
	if (err == 0) {
		state->id = s.id;
		memcpy(state->P, P, sizeof(state->P));
		memcpy(state->sk_bytes, sk, sizeof(state->sk_bytes));
		ioe_g1_table_build(&state->sk, &s.sk);
		state->loaded = IOE_LOADED;
	}
	ioe_wipe(&s, sizeof(s));
	return err;
}

int ioe_gsc_destination_load(struct ioe_gsc_destination *destination,
			     const uint8_t *destination_key, size_t destination_key_len)
{
	struct destination state = {.loaded = IOE_LOADED};
	struct ioe_reader reader;

	if (destination == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	ioe_gsc_read_header(&reader, IOE_TYPE_GSC_DESTINATION_KEY, destination_key,
			    destination_key_len);

	const uint8_t *pk_w = ioe_read(&reader, IOE_G1_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	IOE_TRY(ioe_g1_decode(&state.point, pk_w));
	memcpy(state.pk_w, pk_w, sizeof(state.pk_w));
	*(struct destination *)destination = state;
	return 0;
}

/* The inputs of one signcryption, and all its secrets. */
struct sending {
	const struct member *member;
	const struct destination *to;
	struct ioe_field ad;
	struct ioe_field plaintext;

	uint8_t random[IOE_RANDOM_SIZE];
	uint8_t id[GSC_SCALAR_SIZE];
	uint8_t seed[IOE_SHA256_SIZE];
	struct ioe_scalar r, rho1, rho2, exponent;
	struct gsc_content_key content;
	struct ioe_g1 points[2];
};

/*
 * The seed hashes all that e does, so even a stuck generator never gives one nonce two e's. It
 * takes sk as well as id, because a revocation publishes id.
 */
static int derive_nonces(struct sending *s, const struct ioe_rng *rng, const uint8_t *header)
{
	const struct ioe_field seed = {s->seed, sizeof(s->seed)};

	IOE_TRY(ioe_random(rng, s->random));
	ioe_scalar_encode(&ioe_pairing_order, s->id, &s->member->id);
	IOE_TRY(ioe_hash(&ioe_gsc_domain, s->seed, "seed",
			 IOE_FIELDS({s->id, sizeof(s->id)}, {s->member->sk_bytes, IOE_G1_SIZE},
				    {s->random, sizeof(s->random)}, {s->member->P, IOE_G2_SIZE},
				    {header, IOE_HEADER_SIZE}, s->ad, {s->to->pk_w, IOE_G1_SIZE},
				    s->plaintext)));
	IOE_TRY(ioe_hash_to_scalar(&ioe_gsc_domain, &s->r, "r", &seed, 1));
	IOE_TRY(ioe_hash_to_scalar(&ioe_gsc_domain, &s->rho1, "rho1", &seed, 1));
	return ioe_hash_to_scalar(&ioe_gsc_domain, &s->rho2, "rho2", &seed, 1);
}

static void write_power(struct sending *s, uint8_t out[IOE_G1_SIZE],
			const struct ioe_g1_table *base, const struct ioe_scalar *exponent)
{
	ioe_g1_table_mul(&s->points[0], base, exponent);
	ioe_g1_encode(out, &s->points[0]);
}

/* g' = g^r, A = sk^r, B = A^(-id) */
static void blind_credential(struct sending *s, struct gsc_preamble *out)
{
	write_power(s, out->gr, &ioe_g1_generator_table, &s->r);
	write_power(s, out->A, &s->member->sk, &s->r);
	ioe_scalar_mul(&ioe_pairing_order, &s->exponent, &s->r, &s->member->id);
	ioe_scalar_negate(&ioe_pairing_order, &s->exponent, &s->exponent);
	write_power(s, out->B, &s->member->sk, &s->exponent);
}

/* t1 = A^rho1, t2 = g^rho2, s1 = rho1 + e id, s2 = rho2 - e r */
static int prove(struct sending *s, struct gsc_preamble *out, struct ioe_field c)
{
	const struct ioe_modulus *order = &ioe_pairing_order;
	struct ioe_g1 *t = s->points;
	struct ioe_scalar e;

	ioe_scalar_mul(order, &s->exponent, &s->r, &s->rho1);
	ioe_g1_table_mul(&t[0], &s->member->sk, &s->exponent);
	ioe_g1_table_mul(&t[1], &ioe_g1_generator_table, &s->rho2);
	IOE_TRY(ioe_gsc_challenge(&e, s->member->P, out, &t[0], &t[1], s->ad, c));
	ioe_scalar_encode(order, out->e, &e);

	ioe_scalar_add_product(order, &s->exponent, &s->rho1, &e, &s->member->id);
	ioe_scalar_encode(order, out->s1, &s->exponent);
	ioe_scalar_negate(order, &e, &e);
	ioe_scalar_add_product(order, &s->exponent, &s->rho2, &e, &s->r);
	ioe_scalar_encode(order, out->s2, &s->exponent);
	return 0;
}

static int signcrypt(struct sending *s, const struct ioe_rng *rng, uint8_t *message)
{
	struct gsc_preamble preamble;
	uint8_t *c = message + sizeof(preamble);

	ioe_record_write(preamble.header, IOE_TYPE_GSC_MESSAGE, GSC_SUITE, NULL, 0);
	IOE_TRY(derive_nonces(s, rng, preamble.header));
	blind_credential(s, &preamble);

	IOE_TRY(ioe_gsc_content_key(&s->content, &s->to->point, &s->r, preamble.gr, s->to->pk_w));
	memcpy(preamble.com, s->content.com, sizeof(preamble.com));

	const size_t c_len = s->plaintext.len + IOE_AEAD_TAG_SIZE;
	int err = ioe_aead_seal(&s->content.k, c, s->ad.data, s->ad.len, s->plaintext.data,
				s->plaintext.len);

	if (err == 0) {
		err = prove(s, &preamble, (struct ioe_field){c, c_len});
	}
	if (err != 0) {
		/* A failed driver may have left its copy of the plaintext there. */
		ioe_wipe(c, c_len);
		return err;
	}
	memcpy(message, &preamble, sizeof(preamble));
	ioe_declassify(message, sizeof(preamble) + c_len);
	return 0;
}

int ioe_gsc_signcrypt(const struct ioe_gsc_member *member, const struct ioe_rng *rng,
		      uint8_t *message, size_t *message_len,
		      const struct ioe_gsc_destination *destination, const uint8_t *ad,
		      size_t ad_len, const uint8_t *plaintext, size_t plaintext_len)
{
	if (!ioe_is_loaded(member) || !ioe_is_loaded(destination)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_input_check(ad, ad_len, IOE_AD_MAX));
	IOE_TRY(ioe_input_check(plaintext, plaintext_len, IOE_GSC_PLAINTEXT_MAX));

	const size_t size = plaintext_len + IOE_GSC_OVERHEAD;

	IOE_TRY(ioe_output_check(message, message_len, size));
	if (ioe_overlaps(message, size, plaintext, plaintext_len) ||
	    ioe_overlaps(message, size, ad, ad_len)) {
		return IOE_ERR_ARGUMENT;
	}

	struct sending s = {
		.member = (const struct member *)member,
		.to = (const struct destination *)destination,
		.ad = {ad, ad_len},
		.plaintext = {plaintext, plaintext_len},
	};
	int err = signcrypt(&s, rng, message);

	ioe_wipe(&s, sizeof(s));
	if (err == 0) {
		*message_len = size;
	}
	return err;
}
