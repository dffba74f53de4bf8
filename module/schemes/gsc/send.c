/* SPDX-License-Identifier: Apache-2.0 */

/* Signcryption in one call. */

#include <string.h>

#include "schemes/gsc/member.h"
#include "schemes/gsc/sending.h"

static const struct gsc_destination *receiver(const struct gsc_dispatch *dispatch, size_t index)
{
	return (const struct gsc_destination *)&dispatch->destinations[index];
}

/*
 * The seed hashes all that e does, so even a stuck generator never gives one nonce two e's. It
 * takes sk as well as id, because a revocation publishes id.
 */
IOE_OWN_FRAME static int derive_seed(uint8_t seed[IOE_SHA256_SIZE], const struct gsc_member *member,
				     const struct ioe_rng *rng, struct ioe_field header,
				     const struct gsc_dispatch *dispatch)
{
	struct {
		uint8_t random[IOE_RANDOM_SIZE];
		uint8_t id[GSC_SCALAR_SIZE];
	} s;
	struct ioe_hash hash;

	IOE_TRY(ioe_random(rng, s.random));
	ioe_scalar_encode(&ioe_pairing_order, s.id, &member->key.id);
	ioe_hash_start(&ioe_gsc_domain, &hash, "seed",
		       IOE_FIELDS({s.id, sizeof(s.id)}, {member->key.sk_bytes, IOE_G1_SIZE},
				  {s.random, sizeof(s.random)}, {member->key.P, IOE_G2_SIZE},
				  header, dispatch->ad));
	ioe_wipe(&s, sizeof(s));
	ioe_hash_add_length(&hash, dispatch->count * IOE_G1_SIZE);
	for (size_t i = 0; i < dispatch->count; i++) {
		ioe_hash_add_bytes(&hash, receiver(dispatch, i)->pk_w, IOE_G1_SIZE);
	}
	ioe_hash_add_fields(&hash, &dispatch->plaintext, 1);
	return ioe_hash_finish(&hash, seed);
}

static int signcrypt(struct gsc_sending *s, const struct gsc_member *member,
		     const struct ioe_rng *rng, uint8_t *message,
		     const struct gsc_dispatch *dispatch)
{
	const struct ioe_field header = {
		message, ioe_gsc_write_header(message, dispatch->epoch, dispatch->count)};
	const bool has_slots = dispatch->count > 1;
	const size_t slots_len = has_slots ? dispatch->count * sizeof(struct gsc_slot) : 0;
	uint8_t *slots = message + header.len + sizeof(struct gsc_proof);
	uint8_t *c = slots + slots_len;
	/* Kept out of the caller's buffer until it is whole. */
	struct gsc_proof proof;
	const struct gsc_parts parts = {header,
					&proof,
					{slots, slots_len},
					{c, dispatch->plaintext.len + IOE_AEAD_TAG_SIZE}};

	IOE_TRY(derive_seed(s->seed, member, rng, header, dispatch));
	IOE_TRY(ioe_gsc_send_begin(s, proof.gr));
	for (size_t i = 0; i < dispatch->count; i++) {
		const struct gsc_destination *to = receiver(dispatch, i);

		IOE_TRY(ioe_gsc_send_to(s, has_slots ? (struct gsc_slot *)slots : NULL, i, proof.gr,
					&to->point, to->pk_w));
	}
	IOE_TRY(ioe_gsc_send_encrypt(s, &proof, c, has_slots, dispatch->ad, dispatch->plaintext));
	IOE_TRY(ioe_gsc_send_commit(s, &proof, &member->key.id));
	IOE_TRY(ioe_gsc_send_respond(s, &proof, &member->key.id, member->key.P, &parts,
				     dispatch->ad));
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
	const struct gsc_member *state = (const struct gsc_member *)member;

	if (!ioe_is_loaded(member)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(check_dispatch(dispatch));
	IOE_TRY(ioe_output_check_apart(message, message_len, size,
				       IOE_FIELDS(dispatch->ad, dispatch->plaintext)));

#ifdef CONFIG_IOE_GSC_SMALL
	struct gsc_sending s = {.sk = &state->sk};
#else
	struct gsc_sending s = {.table = &state->sk};
#endif
	int err = signcrypt(&s, state, rng, message, dispatch);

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
	return ioe_clear_stack(GSC_SEND_DEPTH, gsc_signcrypt(member, rng, message, message_len,
							     destinations, destination_count, ad,
							     ad_len, plaintext, plaintext_len));
}
