/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/cls/scheme.h"

const struct ioe_scalar ioe_cls_one = {{1}};

const struct cls_suite *ioe_cls_suite(unsigned int id)
{
	static const struct cls_suite p256 = {
		.id = IOE_CLS_P256,
		.scalar_size = 32,
		.point_size = 33,
		.curve = &ioe_curve_p256,
		.domain = {"cls-p256", &ioe_p256_order},
	};

	return id == p256.id ? &p256 : NULL;
}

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
	const struct ioe_term terms[] = {{&ioe_cls_one, PK}, {h, M}};
	int err = suite->curve->sum_public(Y, NULL, terms, 2);

	return err == IOE_ERR_INFINITY ? IOE_ERR_FORGED : err;
}

int ioe_cls_message_hash(const struct cls_suite *suite, uint8_t mu[IOE_SHA256_SIZE],
			 enum cls_purpose purpose, struct ioe_field ad, struct ioe_field message)
{
	const uint8_t purpose_byte = (uint8_t)purpose;
	struct ioe_sha256 hash;

	IOE_TRY(ioe_input_check(ad.data, ad.len, IOE_AD_MAX));
	IOE_TRY(ioe_input_check(message.data, message.len, SIZE_MAX));
	ioe_hash_start(&suite->domain, &hash, "message", IOE_FIELDS({&purpose_byte, 1}, ad));
	ioe_sha256_update(&hash, message.data, message.len);
	return ioe_sha256_finish(&hash, mu);
}

int ioe_cls_challenge(const struct cls_suite *suite, struct ioe_scalar *k,
		      const uint8_t mu[IOE_SHA256_SIZE], const struct ioe_scalar *h,
		      const uint8_t *PK, const uint8_t *T)
{
	uint8_t h_bytes[IOE_SCALAR_MAX_SIZE];

	ioe_scalar_encode(suite->domain.order, h_bytes, h);
	return ioe_hash_to_scalar(&suite->domain, k, "challenge",
				  IOE_FIELDS({mu, IOE_SHA256_SIZE}, {h_bytes, suite->scalar_size},
					     {PK, suite->point_size}, {T, suite->point_size}));
}
