/* SPDX-License-Identifier: Apache-2.0 */

/* The device's half of an enrolment. */

#include <string.h>

#include "schemes/cls/enrol.h"

struct secrets {
	struct ioe_scalar scalar;
	uint8_t bytes[IOE_SCALAR_MAX_SIZE];
};

/* X = xG */
static int choose_secret(struct secrets *x, const struct cls_suite *suite,
			 const struct ioe_rng *rng, uint8_t *X)
{
	IOE_TRY(ioe_random_key(&suite->domain, rng, &x->scalar, "device"));
	ioe_scalar_encode(suite->domain.order, x->bytes, &x->scalar);
	return ioe_cls_public_point(suite, X, &x->scalar);
}

IOE_SECRET_FRAME static int cls_request(const struct ioe_rng *rng, uint8_t *pending,
					size_t *pending_len, uint8_t *request, size_t *request_len,
					const uint8_t *authority, size_t authority_len,
					const uint8_t *name, size_t name_len)
{
	const struct cls_suite *suite;
	struct ioe_point M_point;
	uint8_t name_bytes[1 + IOE_NAME_MAX];
	uint8_t M[IOE_POINT_MAX_SIZE];
	uint8_t X[IOE_POINT_MAX_SIZE];
	struct ioe_field named;
	struct secrets x;

	IOE_TRY(ioe_name_encode(&named, name_bytes, name, name_len));
	IOE_TRY(ioe_cls_read_authority(&suite, &M_point, authority, authority_len));
	ioe_point_encode(suite->curve, M, &M_point);

	const size_t request_size = IOE_FRAME_SIZE + named.len + suite->point_size;

	IOE_TRY(ioe_output_check(pending, pending_len, request_size + suite->scalar_size));
	IOE_TRY(ioe_output_check(request, request_len, request_size));
	IOE_TRY(ioe_outputs_check(pending, *pending_len, request, *request_len));

	int err = choose_secret(&x, suite, rng, X);

	if (err == 0) {
		*pending_len = ioe_record_write(
			pending, IOE_TYPE_CLS_PENDING, suite->id,
			IOE_FIELDS(named, {x.bytes, suite->scalar_size}, {M, suite->point_size}));
		*request_len = ioe_record_write(request, IOE_TYPE_CLS_REQUEST, suite->id,
						IOE_FIELDS(named, {X, suite->point_size}));
	}
	ioe_wipe(&x, sizeof(x));
	return err;
}

int ioe_cls_request(const struct ioe_rng *rng, uint8_t *pending, size_t *pending_len,
		    uint8_t *request, size_t *request_len, const uint8_t *authority,
		    size_t authority_len, const uint8_t *name, size_t name_len)
{
	return ioe_clear_stack(CLS_DEPTH,
			       cls_request(rng, pending, pending_len, request, request_len,
					   authority, authority_len, name, name_len));
}

int ioe_cls_read_pending(struct cls_pending *pending, struct ioe_field record)
{
	struct ioe_reader reader;

	IOE_TRY(ioe_cls_read_header(&reader, &pending->suite, IOE_TYPE_CLS_PENDING, record.data,
				    record.len));
	pending->name = ioe_read_name(&reader);
	pending->x = ioe_read_field(&reader, pending->suite->scalar_size);
	pending->M = ioe_read_field(&reader, pending->suite->point_size);
	return ioe_read_end(&reader);
}

/* An enrolment, as read from the pending secret and the response. */
struct enrolment {
	struct cls_pending own;
	struct ioe_field id, PK, s_i;
};

static int read_enrolment(struct enrolment *e, struct ioe_field pending, struct ioe_field response)
{
	const struct cls_suite *answered;
	struct ioe_reader reader;

	IOE_TRY(ioe_cls_read_pending(&e->own, pending));
	IOE_TRY(ioe_cls_read_header(&reader, &answered, IOE_TYPE_CLS_RESPONSE, response.data,
				    response.len));
	e->id = ioe_read_identity(&reader);
	e->PK = ioe_read_field(&reader, answered->point_size);
	e->s_i = ioe_read_field(&reader, answered->scalar_size);
	IOE_TRY(ioe_read_end(&reader));
	return answered == e->own.suite && ioe_identity_has_name(e->id, e->own.name)
		       ? 0
		       : IOE_ERR_MISMATCH;
}

/* PK + hM */
static int expect_point(uint8_t *expected, const struct enrolment *e)
{
	const struct cls_suite *suite = e->own.suite;
	struct ioe_point M;
	struct ioe_point Y;
	struct ioe_scalar h;

	IOE_TRY(ioe_point_decode(suite->curve, &M, e->own.M.data));
	IOE_TRY(ioe_point_decode(suite->curve, &Y, e->PK.data));
	IOE_TRY(ioe_cls_identity_hash(suite, &h, e->id, e->PK.data, e->own.M.data));
	IOE_TRY(ioe_cls_device_point(suite, &Y, &Y, &h, &M));
	ioe_point_encode(suite->curve, expected, &Y);
	return 0;
}

/* d = x + s_i, if dG is as expected. */
static int derive_key(struct secrets *d, const struct enrolment *e, const uint8_t *expected)
{
	const struct cls_suite *suite = e->own.suite;
	const struct ioe_modulus *order = suite->domain.order;
	struct ioe_scalar s_i;
	uint8_t dG[IOE_POINT_MAX_SIZE];

	IOE_TRY(ioe_scalar_decode(order, &s_i, e->s_i.data));
	IOE_TRY(ioe_scalar_decode_key(order, &d->scalar, e->own.x.data));
	ioe_scalar_add(order, &d->scalar, &d->scalar, &s_i);
	ioe_scalar_encode(order, d->bytes, &d->scalar);
	if (ioe_scalar_decode_key(order, &d->scalar, d->bytes) != 0) {
		return IOE_ERR_FORGED;
	}
	IOE_TRY(ioe_cls_public_point(suite, dG, &d->scalar));
	return memcmp(dG, expected, suite->point_size) == 0 ? 0 : IOE_ERR_FORGED;
}

IOE_SECRET_FRAME static int cls_accept(uint8_t *key, size_t *key_len, const uint8_t *pending,
				       size_t pending_len, const uint8_t *response,
				       size_t response_len)
{
	uint8_t expected[IOE_POINT_MAX_SIZE];
	struct enrolment e;
	struct secrets d;

	IOE_TRY(read_enrolment(&e, (struct ioe_field){pending, pending_len},
			       (struct ioe_field){response, response_len}));

	const size_t size = IOE_FRAME_SIZE + e.id.len + e.PK.len + e.own.x.len + e.own.M.len;

	IOE_TRY(ioe_output_check(key, key_len, size));
	if (ioe_overlaps(key, size, pending, pending_len) ||
	    ioe_overlaps(key, size, response, response_len)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(expect_point(expected, &e));

	int err = derive_key(&d, &e, expected);

	if (err == 0) {
		*key_len =
			ioe_record_write(key, IOE_TYPE_CLS_KEY, e.own.suite->id,
					 IOE_FIELDS(e.id, e.PK, {d.bytes, e.own.x.len}, e.own.M));
	}
	ioe_wipe(&d, sizeof(d));
	return err;
}

int ioe_cls_accept(uint8_t *key, size_t *key_len, const uint8_t *pending, size_t pending_len,
		   const uint8_t *response, size_t response_len)
{
	return ioe_clear_stack(
		CLS_DEPTH, cls_accept(key, key_len, pending, pending_len, response, response_len));
}
