/* SPDX-License-Identifier: Apache-2.0 */

/* Signcryption. It computes no pairing, and all its powers but pk_w^r have a fixed base. */

#include <string.h>

#include "arch/bytes.h"
#include "schemes/gsc/member.h"

/* The inputs of one signcryption, and all its secrets. */
struct sending {
	const struct gsc_member *member;
	const struct gsc_dispatch *dispatch;

	uint8_t random[IOE_RANDOM_SIZE];
	uint8_t id[GSC_SCALAR_SIZE];
	uint8_t seed[IOE_SHA256_SIZE];
	struct ioe_scalar r, rho1, rho2, exponent;
	uint8_t shared[IOE_SHA256_SIZE];
	uint8_t K[IOE_AES_KEY_SIZE];
	struct gsc_slot slot;
	struct gsc_content_key content;
	struct ioe_g1 points[2];
};

static const struct gsc_destination *receiver(const struct gsc_dispatch *dispatch, size_t index)
{
	return (const struct gsc_destination *)&dispatch->destinations[index];
}

/*
 * The seed hashes all that e does, so even a stuck generator never gives one nonce two e's. It
 * takes sk as well as id, because a revocation publishes id.
 */
static int derive_nonces(struct sending *s, const struct ioe_rng *rng, struct ioe_field header)
{
	const struct gsc_dispatch *dispatch = s->dispatch;
	const struct ioe_field seed = {s->seed, sizeof(s->seed)};
	struct ioe_hash hash;

	IOE_TRY(ioe_random(rng, s->random));
	ioe_scalar_encode(&ioe_pairing_order, s->id, &s->member->id);
	ioe_hash_start(&ioe_gsc_domain, &hash, "seed",
		       IOE_FIELDS({s->id, sizeof(s->id)}, {s->member->sk_bytes, IOE_G1_SIZE},
				  {s->random, sizeof(s->random)}, {s->member->P, IOE_G2_SIZE},
				  header, dispatch->ad));
	ioe_hash_add_length(&hash, dispatch->count * IOE_G1_SIZE);
	for (size_t i = 0; i < dispatch->count; i++) {
		ioe_hash_add_bytes(&hash, receiver(dispatch, i)->pk_w, IOE_G1_SIZE);
	}
	ioe_hash_add_fields(&hash, &dispatch->plaintext, 1);
	IOE_TRY(ioe_hash_finish(&hash, s->seed));

	IOE_TRY(ioe_hash_to_scalar(&ioe_gsc_domain, &s->r, "r", &seed, 1));
	IOE_TRY(ioe_hash_to_scalar(&ioe_gsc_domain, &s->rho1, "rho1", &seed, 1));
	return ioe_hash_to_scalar(&ioe_gsc_domain, &s->rho2, "rho2", &seed, 1);
}

static int write_power(struct sending *s, uint8_t out[IOE_G1_SIZE], const struct ioe_g1_table *base,
		       const struct ioe_scalar *exponent)
{
	ioe_g1_table_mul(&s->points[0], base, exponent);
	return ioe_g1_encode(out, &s->points[0]);
}

/* g' = g^r, A = sk^r, B = A^(-id) */
static int blind_credential(struct sending *s, struct gsc_proof *out)
{
	IOE_TRY(write_power(s, out->gr, &ioe_g1_generator_table, &s->r));
	IOE_TRY(write_power(s, out->A, &s->member->sk, &s->r));
	ioe_scalar_mul(&ioe_pairing_order, &s->exponent, &s->r, &s->member->id);
	ioe_scalar_negate(&ioe_pairing_order, &s->exponent, &s->exponent);
	return write_power(s, out->B, &s->member->sk, &s->exponent);
}

/* t1 = A^rho1, t2 = g^rho2, s1 = rho1 + e id, s2 = rho2 - e r */
static int prove(struct sending *s, struct gsc_proof *out, const struct gsc_parts *parts)
{
	const struct ioe_modulus *order = &ioe_pairing_order;
	struct ioe_g1 *t = s->points;
	struct ioe_scalar e;

	ioe_scalar_mul(order, &s->exponent, &s->r, &s->rho1);
	ioe_g1_table_mul(&t[0], &s->member->sk, &s->exponent);
	ioe_g1_table_mul(&t[1], &ioe_g1_generator_table, &s->rho2);
	IOE_TRY(ioe_gsc_challenge(&e, s->member->P, parts, &t[0], &t[1], s->dispatch->ad));
	ioe_scalar_encode(order, out->e, &e);

	ioe_scalar_add_product(order, &s->exponent, &s->rho1, &e, &s->member->id);
	ioe_scalar_encode(order, out->s1, &s->exponent);
	ioe_scalar_negate(order, &e, &e);
	ioe_scalar_add_product(order, &s->exponent, &s->rho2, &e, &s->r);
	ioe_scalar_encode(order, out->s2, &s->exponent);
	return 0;
}

static int share_with(struct sending *s, size_t index, const uint8_t *gr)
{
	const struct gsc_destination *to = receiver(s->dispatch, index);

	return ioe_gsc_shared_key(s->shared, &to->point, &s->r, gr, to->pk_w);
}

/* Sorted by their random tags, the slots do not show the order in which receivers were given. */
static int write_slots(struct sending *s, struct gsc_slot *slots, const uint8_t *gr)
{
	IOE_TRY(ioe_hash_to_bytes(&ioe_gsc_domain, s->K, sizeof(s->K), "K",
				  IOE_FIELDS({s->seed, sizeof(s->seed)})));
	for (size_t done = 0; done < s->dispatch->count; done++) {
		size_t at = done;

		IOE_TRY(share_with(s, done, gr));
		IOE_TRY(ioe_gsc_slot_secrets(&s->slot, s->shared));
		for (size_t i = 0; i < sizeof(s->K); i++) {
			s->slot.key[i] ^= s->K[i];
		}
		ioe_declassify(&s->slot, sizeof(s->slot));
		for (; at > 0 && memcmp(slots[at - 1].tag, s->slot.tag, sizeof(s->slot.tag)) > 0;
		     at--) {
			slots[at] = slots[at - 1];
		}
		if (at > 0 && memcmp(slots[at - 1].tag, s->slot.tag, sizeof(s->slot.tag)) == 0) {
			return IOE_ERR_REPEATED;
		}
		slots[at] = s->slot;
	}
	return 0;
}

static size_t write_header(uint8_t *message, const struct gsc_dispatch *dispatch)
{
	const int flags = (dispatch->epoch != NULL ? GSC_HAS_EPOCH : 0) |
			  (dispatch->count > 1 ? GSC_HAS_SLOTS : 0);
	size_t len = ioe_record_write(message, IOE_TYPE_GSC_MESSAGE + flags, GSC_SUITE, NULL, 0);

	if (dispatch->epoch != NULL) {
		ioe_put_be64(message + len, *dispatch->epoch);
		len += GSC_EPOCH_SIZE;
	}
	if (dispatch->count > 1) {
		message[len++] = (uint8_t)dispatch->count;
	}
	return len;
}

static int signcrypt(struct sending *s, const struct ioe_rng *rng, uint8_t *message)
{
	const struct gsc_dispatch *dispatch = s->dispatch;
	const struct ioe_field plaintext = dispatch->plaintext;
	const struct ioe_field header = {message, write_header(message, dispatch)};
	const size_t slots_len =
		dispatch->count > 1 ? dispatch->count * sizeof(struct gsc_slot) : 0;
	uint8_t *slots = message + header.len + sizeof(struct gsc_proof);
	uint8_t *c = slots + slots_len;
	/* Kept out of the caller's buffer until it is whole. */
	struct gsc_proof proof;
	const struct gsc_parts parts = {
		header, &proof, {slots, slots_len}, {c, plaintext.len + IOE_AEAD_TAG_SIZE}};
	struct ioe_field K = {s->K, sizeof(s->K)};

	IOE_TRY(derive_nonces(s, rng, header));
	IOE_TRY(blind_credential(s, &proof));
	if (slots_len > 0) {
		IOE_TRY(write_slots(s, (struct gsc_slot *)slots, proof.gr));
	} else {
		IOE_TRY(share_with(s, 0, proof.gr));
		K = (struct ioe_field){s->shared, sizeof(s->shared)};
	}
	IOE_TRY(ioe_gsc_content_key(&s->content, K, proof.gr));
	memcpy(proof.com, s->content.com, sizeof(proof.com));
	IOE_TRY(ioe_gcm_seal(&s->content.k, c, dispatch->ad.data, dispatch->ad.len, plaintext.data,
			     plaintext.len));
	IOE_TRY(prove(s, &proof, &parts));
	memcpy(message + header.len, &proof, sizeof(proof));
	return 0;
}

static int check_dispatch(const struct gsc_dispatch *dispatch)
{
	if (dispatch->destinations == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	if (dispatch->count == 0 || dispatch->count > IOE_GSC_RECEIVERS_MAX) {
		return IOE_ERR_LENGTH;
	}
	for (size_t i = 0; i < dispatch->count; i++) {
		if (!ioe_is_loaded(receiver(dispatch, i))) {
			return IOE_ERR_ARGUMENT;
		}
	}
	IOE_TRY(ioe_input_check(dispatch->ad.data, dispatch->ad.len, IOE_AD_MAX));
	return ioe_input_check(dispatch->plaintext.data, dispatch->plaintext.len,
			       IOE_GSC_PLAINTEXT_MAX);
}

int ioe_gsc_send(const struct ioe_gsc_member *member, const struct ioe_rng *rng, uint8_t *message,
		 size_t *message_len, const struct gsc_dispatch *dispatch)
{
	const size_t size = IOE_GSC_MESSAGE_SIZE(dispatch->plaintext.len, dispatch->count) +
			    (dispatch->epoch != NULL ? GSC_EPOCH_SIZE : 0);
	struct sending s = {.member = (const struct gsc_member *)member, .dispatch = dispatch};

	if (!ioe_is_loaded(member)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(check_dispatch(dispatch));
	IOE_TRY(ioe_output_check_apart(message, message_len, size,
				       IOE_FIELDS(dispatch->ad, dispatch->plaintext)));

	int err = signcrypt(&s, rng, message);

	ioe_wipe(&s, sizeof(s));
	if (err != 0) {
		/* A failed driver may have left its copy of the plaintext there. */
		ioe_wipe(message, size);
		return err;
	}
	ioe_declassify(message, size);
	*message_len = size;
	return 0;
}

IOE_SECRET_FRAME static int
gsc_signcrypt(const struct ioe_gsc_member *member, const struct ioe_rng *rng, uint8_t *message,
	      size_t *message_len, const struct ioe_gsc_destination *destinations,
	      size_t destination_count, const uint8_t *ad, size_t ad_len, const uint8_t *plaintext,
	      size_t plaintext_len)
{
	const struct gsc_dispatch dispatch = {
		NULL, destinations, destination_count, {ad, ad_len}, {plaintext, plaintext_len}};

	return ioe_gsc_send(member, rng, message, message_len, &dispatch);
}

int ioe_gsc_signcrypt(const struct ioe_gsc_member *member, const struct ioe_rng *rng,
		      uint8_t *message, size_t *message_len,
		      const struct ioe_gsc_destination *destinations, size_t destination_count,
		      const uint8_t *ad, size_t ad_len, const uint8_t *plaintext,
		      size_t plaintext_len)
{
	return ioe_clear_stack(G1_DEPTH, gsc_signcrypt(member, rng, message, message_len,
						       destinations, destination_count, ad, ad_len,
						       plaintext, plaintext_len));
}
