/* SPDX-License-Identifier: Apache-2.0 */

/* The authority: its master key, and its half of an enrolment. */

#include "schemes/cls/enrol.h"

struct secrets {
	struct ioe_scalar s;
	struct ioe_scalar r;
	/* One after another, which keeps an issue within 2 KB of stack. */
	union {
		uint8_t random[IOE_RANDOM_SIZE];
		struct ioe_scalar h;
		uint8_t bytes[IOE_SCALAR_MAX_SIZE];
	};
};

static int make_pair(struct secrets *secret, const struct cls_key_kind *kind,
		     const struct ioe_rng *rng, uint8_t *secret_key, size_t *secret_key_len,
		     uint8_t *public_key, size_t *public_key_len, const struct cls_suite *suite)
{
	uint8_t M_bytes[IOE_POINT_MAX_SIZE];
	const struct ioe_field M = {M_bytes, suite->point_size};
	const struct ioe_field s = {secret->bytes, suite->scalar_size};

	IOE_TRY(ioe_output_check(secret_key, secret_key_len, IOE_FRAME_SIZE + s.len + M.len));
	IOE_TRY(ioe_output_check(public_key, public_key_len, IOE_FRAME_SIZE + M.len));
	IOE_TRY(ioe_outputs_check(secret_key, *secret_key_len, public_key, *public_key_len));

	IOE_TRY(ioe_random_key(&suite->domain, rng, &secret->s, kind->label));
	IOE_TRY(ioe_cls_public_point(suite, M_bytes, &secret->s));

	ioe_scalar_encode(suite->domain.order, secret->bytes, &secret->s);
	*secret_key_len =
		ioe_record_write(secret_key, kind->secret_type, suite->id, IOE_FIELDS(s, M));
	*public_key_len = ioe_record_write(public_key, kind->public_type, suite->id, IOE_FIELDS(M));
	return 0;
}

int ioe_cls_key_pair(const struct cls_key_kind *kind, const struct ioe_rng *rng,
		     uint8_t *secret_key, size_t *secret_key_len, uint8_t *public_key,
		     size_t *public_key_len, enum ioe_cls_suite suite)
{
	const struct cls_suite *found = ioe_cls_suite(suite);
	struct secrets secret;

	if (found == NULL) {
		return IOE_ERR_UNSUPPORTED;
	}

	int err = make_pair(&secret, kind, rng, secret_key, secret_key_len, public_key,
			    public_key_len, found);

	ioe_wipe(&secret, sizeof(secret));
	return err;
}

IOE_SECRET_FRAME static int cls_setup(const struct ioe_rng *rng, uint8_t *master_key,
				      size_t *master_key_len, uint8_t *authority,
				      size_t *authority_len, enum ioe_cls_suite suite)
{
	static const struct cls_key_kind kind = {"master", IOE_TYPE_CLS_MASTER_KEY,
						 IOE_TYPE_CLS_AUTHORITY};

	return ioe_cls_key_pair(&kind, rng, master_key, master_key_len, authority, authority_len,
				suite);
}

int ioe_cls_setup(const struct ioe_rng *rng, uint8_t *master_key, size_t *master_key_len,
		  uint8_t *authority, size_t *authority_len, enum ioe_cls_suite suite)
{
	return ioe_clear_stack(CLS_DEPTH, cls_setup(rng, master_key, master_key_len, authority,
						    authority_len, suite));
}

int ioe_cls_read_order(struct cls_order *asked, struct ioe_field master_key,
		       struct ioe_field request)
{
	const struct cls_suite *requested;
	struct ioe_reader reader;

	IOE_TRY(ioe_cls_read_header(&reader, &asked->suite, IOE_TYPE_CLS_MASTER_KEY,
				    master_key.data, master_key.len));
	asked->s = ioe_read_field(&reader, asked->suite->scalar_size);
	asked->M = ioe_read_field(&reader, asked->suite->point_size);
	IOE_TRY(ioe_read_end(&reader));

	IOE_TRY(ioe_cls_read_header(&reader, &requested, IOE_TYPE_CLS_REQUEST, request.data,
				    request.len));
	asked->name = ioe_read_name(&reader);
	asked->X = ioe_read_field(&reader, requested->point_size);
	IOE_TRY(ioe_read_end(&reader));
	return requested == asked->suite ? 0 : IOE_ERR_MISMATCH;
}

/* PK = X + rG and s_i = r + hs, which is public and replaces secret->bytes. */
static int issue(struct secrets *secret, const struct ioe_rng *rng, uint8_t *PK,
		 const struct cls_order *asked, struct ioe_field id)
{
	const struct cls_suite *suite = asked->suite;
	const struct ioe_modulus *order = suite->domain.order;
	struct ioe_point X;
	struct ioe_point R;
	static const struct ioe_scalar one = {{1}};

	IOE_TRY(ioe_scalar_decode_key(order, &secret->s, asked->s.data));
	IOE_TRY(ioe_point_decode(suite->curve, &X, asked->X.data));

	/* r depends on X, so a device cannot know rG when it picks X, and on all that h does. */
	IOE_TRY(ioe_random(rng, secret->random));
	IOE_TRY(ioe_hash_to_scalar(
		&suite->domain, &secret->r, "issue",
		IOE_FIELDS(asked->s, {secret->random, IOE_RANDOM_SIZE}, asked->M, id, asked->X)));
	IOE_TRY(suite->curve->mul_base(&R, &secret->r));
	ioe_declassify(&R, sizeof(R));
	IOE_TRY(suite->curve->sum_public(&R, NULL,
					 (const struct ioe_term[]){{&one, &X}, {&one, &R}}, 2));
	ioe_point_encode(suite->curve, PK, &R);

	IOE_TRY(ioe_cls_identity_hash(suite, &secret->h, id, PK, asked->M.data));
	ioe_scalar_add_product(order, &secret->r, &secret->r, &secret->h, &secret->s);
	ioe_scalar_encode(order, secret->bytes, &secret->r);
	ioe_declassify(secret->bytes, suite->scalar_size);
	return 0;
}

IOE_SECRET_FRAME static int cls_issue(const struct ioe_rng *rng, uint8_t *response,
				      size_t *response_len, const uint8_t *master_key,
				      size_t master_key_len, const uint8_t *request,
				      size_t request_len, const struct ioe_identity *identity)
{
	uint8_t id_bytes[IOE_IDENTITY_MAX_SIZE];
	uint8_t PK[IOE_POINT_MAX_SIZE];
	struct ioe_field id;
	struct cls_order asked;
	struct secrets secret;

	IOE_TRY(ioe_identity_encode(&id, id_bytes, identity));
	IOE_TRY(ioe_cls_read_order(&asked, (struct ioe_field){master_key, master_key_len},
				   (struct ioe_field){request, request_len}));
	if (!ioe_identity_has_name(id, asked.name)) {
		return IOE_ERR_MISMATCH;
	}
	IOE_TRY(ioe_output_check(response, response_len,
				 IOE_FRAME_SIZE + id.len + asked.X.len + asked.s.len));
	if (ioe_overlaps(response, *response_len, master_key, master_key_len)) {
		return IOE_ERR_ARGUMENT;
	}

	int err = issue(&secret, rng, PK, &asked, id);

	if (err == 0) {
		*response_len = ioe_record_write(
			response, IOE_TYPE_CLS_RESPONSE, asked.suite->id,
			IOE_FIELDS(id, {PK, asked.X.len}, {secret.bytes, asked.s.len}));
	}
	ioe_wipe(&secret, sizeof(secret));
	return err;
}

int ioe_cls_issue(const struct ioe_rng *rng, uint8_t *response, size_t *response_len,
		  const uint8_t *master_key, size_t master_key_len, const uint8_t *request,
		  size_t request_len, const struct ioe_identity *identity)
{
	return ioe_clear_stack(CLS_DEPTH,
			       cls_issue(rng, response, response_len, master_key, master_key_len,
					 request, request_len, identity));
}
