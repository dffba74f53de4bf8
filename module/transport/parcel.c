/* SPDX-License-Identifier: Apache-2.0 */

/* A parcel's key comes from sX = xM, which only the authority and one device can compute. */

#include <ioe/renewal.h>

#include "schemes/cls/enrol.h"

#define SALT_SIZE 16

struct secrets {
	struct ioe_scalar own;
	struct ioe_point shared;
	uint8_t random[IOE_RANDOM_SIZE];
	struct ioe_aead_key key;
};

static int share(struct secrets *secret, const struct cls_suite *suite, struct ioe_field own,
		 struct ioe_field point)
{
	IOE_TRY(ioe_scalar_decode_key(suite->domain.order, &secret->own, own.data));
	IOE_TRY(ioe_point_decode(suite->curve, &secret->shared, point.data));
	return suite->curve->mul(&secret->shared, &secret->shared, &secret->own);
}

/* `head` is all that comes before the ciphertext. */
static int derive_key(struct secrets *secret, const struct cls_suite *suite, struct ioe_field M,
		      struct ioe_field head)
{
	return ioe_hash_to_bytes(
		&suite->domain, (uint8_t *)&secret->key, sizeof(secret->key), "parcel",
		IOE_FIELDS({secret->shared.x, ioe_coordinate_size(suite->curve)}, M, head));
}

static size_t head_size(const struct cls_order *order)
{
	return IOE_HEADER_SIZE + order->name.len + order->X.len + SALT_SIZE;
}

static int seal(struct secrets *secret, const struct ioe_rng *rng, uint8_t *parcel,
		const struct cls_order *order, struct ioe_field contents)
{
	const struct cls_suite *suite = order->suite;
	const struct ioe_field head = {parcel, head_size(order)};
	uint8_t salt[SALT_SIZE];

	IOE_TRY(share(secret, suite, order->s, order->X));
	/* It hashes the contents, so that a stuck generator never gives one key two plaintexts. */
	IOE_TRY(ioe_random(rng, secret->random));
	IOE_TRY(ioe_hash_to_bytes(
		&suite->domain, salt, sizeof(salt), "salt",
		IOE_FIELDS(order->s, {secret->random, IOE_RANDOM_SIZE}, order->X, contents)));
	ioe_declassify(salt, sizeof(salt));
	ioe_record_write(parcel, IOE_TYPE_PARCEL, suite->id,
			 IOE_FIELDS(order->name, order->X, {salt, sizeof(salt)}));
	IOE_TRY(derive_key(secret, suite, order->M, head));
	return ioe_gcm_seal(&secret->key, parcel + head.len, NULL, 0, contents.data, contents.len);
}

IOE_SECRET_FRAME static int parcel_seal(const struct ioe_rng *rng, uint8_t *parcel,
					size_t *parcel_len, const uint8_t *master_key,
					size_t master_key_len, const uint8_t *cls_request,
					size_t cls_request_len, const uint8_t *contents,
					size_t contents_len)
{
	const struct ioe_field inputs[] = {{master_key, master_key_len},
					   {cls_request, cls_request_len},
					   {contents, contents_len}};
	struct cls_order order;
	struct secrets secret;

	IOE_TRY(ioe_input_check(contents, contents_len, IOE_PARCEL_CONTENTS_MAX));
	IOE_TRY(ioe_cls_read_order(&order, inputs[0], inputs[1]));

	const size_t size = head_size(&order) + contents_len + IOE_AEAD_TAG_SIZE;

	IOE_TRY(ioe_output_check_apart(parcel, parcel_len, size, inputs, 3));

	const int err = seal(&secret, rng, parcel, &order, inputs[2]);

	ioe_wipe(&secret, sizeof(secret));
	if (err == 0) {
		ioe_declassify(parcel, size);
		*parcel_len = size;
	} else {
		ioe_wipe(parcel, size);
	}
	return err;
}

int ioe_parcel_seal(const struct ioe_rng *rng, uint8_t *parcel, size_t *parcel_len,
		    const uint8_t *master_key, size_t master_key_len, const uint8_t *cls_request,
		    size_t cls_request_len, const uint8_t *contents, size_t contents_len)
{
	return ioe_clear_stack(PARCEL_DEPTH,
			       parcel_seal(rng, parcel, parcel_len, master_key, master_key_len,
					   cls_request, cls_request_len, contents, contents_len));
}

static int unseal(struct secrets *secret, uint8_t *contents, const struct cls_pending *pending,
		  struct ioe_field head, size_t len)
{
	IOE_TRY(share(secret, pending->suite, pending->x, pending->M));
	IOE_TRY(derive_key(secret, pending->suite, pending->M, head));
	return ioe_gcm_open(&secret->key, contents, NULL, 0, head.data + head.len, len);
}

IOE_SECRET_FRAME static int parcel_open(uint8_t *contents, size_t *contents_len,
					const uint8_t *pending, size_t pending_len,
					const uint8_t *parcel, size_t parcel_len)
{
	const struct cls_suite *suite;
	struct ioe_reader reader;
	struct cls_pending own;
	struct secrets secret;

	IOE_TRY(ioe_cls_read_pending(&own, (struct ioe_field){pending, pending_len}));
	IOE_TRY(ioe_cls_read_header(&reader, &suite, IOE_TYPE_PARCEL, parcel, parcel_len));

	const struct ioe_field name = ioe_read_name(&reader);

	ioe_read(&reader, suite->point_size + SALT_SIZE);

	const struct ioe_field head = {parcel, reader.position};
	const struct ioe_field c = ioe_read_rest(&reader, IOE_AEAD_TAG_SIZE);

	IOE_TRY(reader.error);
	IOE_TRY(ioe_input_check(c.data, c.len, IOE_PARCEL_CONTENTS_MAX));
	if (suite != own.suite || !ioe_fields_equal(name, own.name)) {
		return IOE_ERR_MISMATCH;
	}
	IOE_TRY(ioe_output_check_apart(contents, contents_len, c.len,
				       IOE_FIELDS({pending, pending_len}, {parcel, parcel_len})));

	const int err = unseal(&secret, contents, &own, head, c.len);

	ioe_wipe(&secret, sizeof(secret));
	if (err == 0) {
		*contents_len = c.len;
	}
	return err;
}

int ioe_parcel_open(uint8_t *contents, size_t *contents_len, const uint8_t *pending,
		    size_t pending_len, const uint8_t *parcel, size_t parcel_len)
{
	return ioe_clear_stack(PARCEL_DEPTH, parcel_open(contents, contents_len, pending,
							 pending_len, parcel, parcel_len));
}
