/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/gsc/group.h"

int ioe_gsc_receiver_keygen(const struct ioe_rng *rng,
			    uint8_t receiver_key[IOE_GSC_RECEIVER_KEY_SIZE],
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
	ioe_g1_encode(pk_w, &s.point);
	ioe_declassify(pk_w, sizeof(pk_w));

	ioe_scalar_encode(&ioe_pairing_order, s.bytes, &s.sk_w);
	ioe_record_write(receiver_key, IOE_TYPE_GSC_RECEIVER_KEY, GSC_SUITE,
			 IOE_FIELDS({s.bytes, sizeof(s.bytes)}, {pk_w, sizeof(pk_w)}));
	ioe_record_write(destination_key, IOE_TYPE_GSC_DESTINATION_KEY, GSC_SUITE,
			 IOE_FIELDS({pk_w, sizeof(pk_w)}));
	ioe_wipe(&s, sizeof(s));
	return 0;
}

struct receiver {
	struct ioe_scalar sk_w;
	const uint8_t *pk_w;
	struct gsc_content_key content;
};

static int read_receiver(struct receiver *receiver, const uint8_t *key, size_t len)
{
	struct ioe_reader reader;

	ioe_gsc_read_header(&reader, IOE_TYPE_GSC_RECEIVER_KEY, key, len);

	const uint8_t *sk_w = ioe_read(&reader, GSC_SCALAR_SIZE);

	receiver->pk_w = ioe_read(&reader, IOE_G1_SIZE);
	IOE_TRY(ioe_read_end(&reader));
	return ioe_scalar_decode_key(&ioe_pairing_order, &receiver->sk_w, sk_w);
}

/* The receiver's key touches only a g' whose logarithm an unrevoked member has proved to know. */
static int verify_and_open(struct receiver *receiver, const struct gsc_group *group,
			   uint8_t *plaintext, struct gsc_message *m, struct ioe_field ad)
{
	IOE_TRY(ioe_gsc_verify(group, m, ad));
	IOE_TRY(ioe_gsc_check_not_revoked(group, m));
	IOE_TRY(ioe_gsc_content_key(&receiver->content, &m->gr, &receiver->sk_w, m->preamble->gr,
				    receiver->pk_w));
	if (!ioe_reveal(
		    ioe_bytes_equal(receiver->content.com, m->preamble->com, IOE_SHA256_SIZE))) {
		return IOE_ERR_RECEIVER;
	}
	return ioe_aead_open(&receiver->content.k, plaintext, ad.data, ad.len, m->c.data,
			     m->c.len - IOE_AEAD_TAG_SIZE);
}

int ioe_gsc_unsigncrypt(const struct ioe_gsc_group *group, uint8_t *plaintext,
			size_t *plaintext_len, const uint8_t *receiver_key, size_t receiver_key_len,
			const uint8_t *ad, size_t ad_len, const uint8_t *message,
			size_t message_len)
{
	struct gsc_message parsed;
	struct receiver receiver;

	if (!ioe_is_loaded(group)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_gsc_parse(&parsed, message, message_len));

	const size_t size = message_len - IOE_GSC_OVERHEAD;

	IOE_TRY(ioe_output_check(plaintext, plaintext_len, size));
	if (ioe_overlaps(plaintext, size, message, message_len) ||
	    ioe_overlaps(plaintext, size, ad, ad_len) ||
	    ioe_overlaps(plaintext, size, receiver_key, receiver_key_len)) {
		return IOE_ERR_ARGUMENT;
	}

	int err = read_receiver(&receiver, receiver_key, receiver_key_len);

	if (err == 0) {
		err = verify_and_open(&receiver, (const struct gsc_group *)group, plaintext,
				      &parsed, (struct ioe_field){ad, ad_len});
	}
	ioe_wipe(&receiver, sizeof(receiver));
	if (err == 0) {
		*plaintext_len = size;
	}
	return err;
}
