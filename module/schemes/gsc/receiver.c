/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/gsc/receiver.h"

IOE_SECRET_FRAME static int
gsc_receiver_keygen(const struct ioe_rng *rng, uint8_t receiver_key[IOE_GSC_RECEIVER_KEY_SIZE],
		    uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE])
{
	uint8_t pk_w[IOE_G1_SIZE];
	struct {
		struct ioe_scalar sk_w;
		struct ioe_g1 point;
		uint8_t bytes[GSC_SCALAR_SIZE];
	} s;

	IOE_TRY(ioe_outputs_check(receiver_key, IOE_GSC_RECEIVER_KEY_SIZE, destination_key,
				  IOE_GSC_DESTINATION_KEY_SIZE));
	IOE_TRY(ioe_random_key(&ioe_gsc_domain, rng, &s.sk_w, "receiver"));
	ioe_g1_table_mul(&s.point, &ioe_g1_generator_table, &s.sk_w);
	IOE_TRY(ioe_g1_encode(pk_w, &s.point));
	ioe_declassify(pk_w, sizeof(pk_w));

	ioe_scalar_encode(&ioe_pairing_order, s.bytes, &s.sk_w);
	ioe_record_write(receiver_key, IOE_TYPE_GSC_RECEIVER_KEY, GSC_SUITE,
			 IOE_FIELDS({s.bytes, sizeof(s.bytes)}, {pk_w, sizeof(pk_w)}));
	ioe_record_write(destination_key, IOE_TYPE_GSC_DESTINATION_KEY, GSC_SUITE,
			 IOE_FIELDS({pk_w, sizeof(pk_w)}));
	ioe_wipe(&s, sizeof(s));
	return 0;
}

int ioe_gsc_receiver_keygen(const struct ioe_rng *rng,
			    uint8_t receiver_key[IOE_GSC_RECEIVER_KEY_SIZE],
			    uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE])
{
	return ioe_clear_stack(G1_DEPTH, gsc_receiver_keygen(rng, receiver_key, destination_key));
}

/* Secret. */
struct receiver {
	struct ioe_scalar sk_w;
	const uint8_t *pk_w;
	uint8_t shared[IOE_SHA256_SIZE];
	struct gsc_slot own;
	struct gsc_content_key content;
};

static int read_receiver(struct receiver *receiver, struct ioe_field key)
{
	struct ioe_reader reader;

	ioe_read_start(&reader, IOE_TYPE_GSC_RECEIVER_KEY, GSC_SUITE, key.data, key.len);

	const uint8_t *sk_w = ioe_read(&reader, GSC_SCALAR_SIZE);

	receiver->pk_w = ioe_read(&reader, IOE_G1_SIZE);
	IOE_TRY(ioe_read_end(&reader));
	return ioe_scalar_decode_key(&ioe_pairing_order, &receiver->sk_w, sk_w);
}

IOE_SECRET_FRAME static int
gsc_destination_key(uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE],
		    const uint8_t *receiver_key, size_t receiver_key_len)
{
	struct receiver receiver;

	IOE_TRY(ioe_outputs_check(destination_key, IOE_GSC_DESTINATION_KEY_SIZE, receiver_key,
				  receiver_key_len));

	int err = read_receiver(&receiver, (struct ioe_field){receiver_key, receiver_key_len});

	if (err == 0) {
		ioe_record_write(destination_key, IOE_TYPE_GSC_DESTINATION_KEY, GSC_SUITE,
				 IOE_FIELDS({receiver.pk_w, IOE_G1_SIZE}));
	}
	ioe_wipe(&receiver, sizeof(receiver));
	return err;
}

int ioe_gsc_destination_key(uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE],
			    const uint8_t *receiver_key, size_t receiver_key_len)
{
	return ioe_clear_stack(
		G1_DEPTH, gsc_destination_key(destination_key, receiver_key, receiver_key_len));
}

int ioe_gsc_check_opening(const struct gsc_opening *opening, const struct gsc_parts *parts)
{
	const struct ioe_field message = {
		parts->header.data, (size_t)(parts->c.data - parts->header.data) + parts->c.len};
	struct receiver receiver;

	IOE_TRY(ioe_output_check_apart(opening->plaintext, opening->plaintext_len,
				       parts->c.len - IOE_AEAD_TAG_SIZE,
				       IOE_FIELDS(message, opening->ad, opening->receiver_key)));

	int err = read_receiver(&receiver, opening->receiver_key);

	ioe_wipe(&receiver, sizeof(receiver));
	return err;
}

/* Turns the pad into K. It reads every slot, so the time does not show which one is ours. */
static void unwrap(struct gsc_slot *own, struct ioe_field slots)
{
	const struct gsc_slot *slot = (const struct gsc_slot *)slots.data;

	for (size_t left = slots.len / sizeof(*slot); left > 0; left--, slot++) {
		const uint8_t match =
			(uint8_t)ioe_bytes_equal(own->tag, slot->tag, sizeof(own->tag));

		for (size_t i = 0; i < sizeof(own->key); i++) {
			own->key[i] ^= slot->key[i] & match;
		}
	}
}

static int decrypt(struct receiver *receiver, const struct gsc_opening *opening,
		   const struct gsc_message *message)
{
	const struct gsc_parts *parts = &message->parts;
	const size_t len = parts->c.len - IOE_AEAD_TAG_SIZE;
	struct ioe_field K = {receiver->shared, sizeof(receiver->shared)};

	IOE_TRY(read_receiver(receiver, opening->receiver_key));
	IOE_TRY(ioe_gsc_shared_key(receiver->shared, &message->gr, &receiver->sk_w,
				   parts->proof->gr, receiver->pk_w));
	if (parts->slots.len > 0) {
		IOE_TRY(ioe_gsc_slot_secrets(&receiver->own, receiver->shared));
		unwrap(&receiver->own, parts->slots);
		K = (struct ioe_field){receiver->own.key, sizeof(receiver->own.key)};
	}
	IOE_TRY(ioe_gsc_content_key(&receiver->content, K, parts->proof->gr));
	if (!ioe_reveal(
		    ioe_bytes_equal(receiver->content.com, parts->proof->com, IOE_SHA256_SIZE))) {
		return IOE_ERR_RECEIVER;
	}
	IOE_TRY(ioe_gcm_open(&receiver->content.k, opening->plaintext, opening->ad.data,
			     opening->ad.len, parts->c.data, len));
	*opening->plaintext_len = len;
	return 0;
}

int ioe_gsc_decrypt(const struct gsc_opening *opening, const struct gsc_message *message)
{
	struct receiver receiver;
	int err = decrypt(&receiver, opening, message);

	ioe_wipe(&receiver, sizeof(receiver));
	return err;
}

int ioe_gsc_open(const struct ioe_gsc_group *group, const struct gsc_opening *opening,
		 struct gsc_message *message)
{
	const struct gsc_group *state = (const struct gsc_group *)group;

	if (!ioe_is_loaded(group)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_gsc_check_opening(opening, &message->parts));
	IOE_TRY(ioe_gsc_check_member(state, message, opening->ad));
	IOE_TRY(ioe_gsc_check_not_revoked(state, message));
	return ioe_gsc_decrypt(opening, message);
}

IOE_SECRET_FRAME static int gsc_unsigncrypt(const struct ioe_gsc_group *group, uint8_t *plaintext,
					    size_t *plaintext_len, const uint8_t *receiver_key,
					    size_t receiver_key_len, const uint8_t *ad,
					    size_t ad_len, const uint8_t *message,
					    size_t message_len)
{
	const struct gsc_opening opening = {
		plaintext, plaintext_len, {receiver_key, receiver_key_len}, {ad, ad_len}};
	struct gsc_message parsed;

	IOE_TRY(ioe_gsc_parse(&parsed.parts, message, message_len));
	/* A reading opens only past a replay cache. */
	return gsc_is_reading(&parsed.parts) ? IOE_ERR_TYPE
					     : ioe_gsc_open(group, &opening, &parsed);
}

int ioe_gsc_unsigncrypt(const struct ioe_gsc_group *group, uint8_t *plaintext,
			size_t *plaintext_len, const uint8_t *receiver_key, size_t receiver_key_len,
			const uint8_t *ad, size_t ad_len, const uint8_t *message,
			size_t message_len)
{
	return ioe_clear_stack(PAIRING_DEPTH,
			       gsc_unsigncrypt(group, plaintext, plaintext_len, receiver_key,
					       receiver_key_len, ad, ad_len, message, message_len));
}
