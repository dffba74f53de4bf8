/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/cls/scheme.h"

int ioe_cls_read_header(struct ioe_reader *reader, const struct cls_suite **suite,
			enum ioe_type type, const uint8_t *data, size_t len)
{
	*suite = ioe_cls_suite(ioe_read_header(reader, type, data, len));
	if (reader->error != 0) {
		return reader->error;
	}
	return *suite != NULL ? 0 : IOE_ERR_UNSUPPORTED;
}

int ioe_cls_read_authority(const struct cls_suite **suite, struct ioe_point *M, const uint8_t *data,
			   size_t len)
{
	struct ioe_reader reader;

	IOE_TRY(ioe_cls_read_header(&reader, suite, IOE_TYPE_CLS_AUTHORITY, data, len));

	const uint8_t *M_bytes = ioe_read(&reader, (*suite)->point_size);

	IOE_TRY(ioe_read_end(&reader));
	return ioe_point_decode((*suite)->curve, M, M_bytes);
}

int ioe_cls_public_point(const struct cls_suite *suite, uint8_t *out, const struct ioe_scalar *k)
{
	struct ioe_point point;

	IOE_TRY(suite->curve->mul_base(&point, k));
	ioe_declassify(&point, sizeof(point));
	ioe_point_encode(suite->curve, out, &point);
	return 0;
}

int ioe_cls_identity_hash(const struct cls_suite *suite, struct ioe_scalar *h, struct ioe_field id,
			  const uint8_t *PK, const uint8_t *M)
{
	return ioe_hash_to_scalar(&suite->domain, h, "identity",
				  IOE_FIELDS(id, {PK, suite->point_size}, {M, suite->point_size}));
}

int ioe_cls_device_point(const struct cls_suite *suite, struct ioe_point *Y,
			 const struct ioe_point *PK, const struct ioe_scalar *h,
			 const struct ioe_point *M)
{
	const struct ioe_scalar one = {{1}};
	const struct ioe_term terms[] = {{&one, PK}, {h, M}};
	int err = suite->curve->sum_public(Y, NULL, terms, 2);

	return err == IOE_ERR_INFINITY ? IOE_ERR_FORGED : err;
}

int ioe_cls_message_start(const struct cls_suite *suite, struct ioe_hash *hash,
			  enum cls_purpose purpose, struct ioe_field ad)
{
	const uint8_t purpose_byte = (uint8_t)purpose;

	IOE_TRY(ioe_input_check(ad.data, ad.len, IOE_AD_MAX));
	ioe_hash_start(&suite->domain, hash, "message", IOE_FIELDS({&purpose_byte, 1}, ad));
	return 0;
}

int ioe_cls_message_hash(const struct cls_suite *suite, uint8_t *mu, enum cls_purpose purpose,
			 struct ioe_field ad, struct ioe_field message)
{
	struct ioe_hash hash;

	IOE_TRY(ioe_input_check(message.data, message.len, SIZE_MAX));
	IOE_TRY(ioe_cls_message_start(suite, &hash, purpose, ad));
	ioe_hash_add_bytes(&hash, message.data, message.len);
	return ioe_hash_finish(&hash, mu);
}

int ioe_cls_challenge(const struct cls_suite *suite, struct ioe_scalar *k, const uint8_t *mu,
		      const struct ioe_scalar *h, const uint8_t *PK, const uint8_t *T)
{
	uint8_t h_bytes[IOE_SCALAR_MAX_SIZE];

	ioe_scalar_encode(suite->domain.order, h_bytes, h);
	return ioe_hash_to_scalar(&suite->domain, k, "challenge",
				  IOE_FIELDS({mu, suite->domain.digest_size},
					     {h_bytes, suite->scalar_size}, {PK, suite->point_size},
					     {T, suite->point_size}));
}
