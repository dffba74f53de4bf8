/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What the roles of cls share. Letters are those of docs/schemes.md: upper case for points,
 * lower case for scalars.
 */

#ifndef IOE_SCHEMES_CLS_SCHEME_H_
#define IOE_SCHEMES_CLS_SCHEME_H_

#include <ioe/cls.h>

#include "backends/curve/curve.h"
#include "schemes/checks.h"
#include "schemes/random.h"
#include "wire/identity.h"

/* Other purposes are for the library's own protocols; the public calls cannot select them. */
enum cls_purpose {
	CLS_PURPOSE_MESSAGE = 0,
	CLS_PURPOSE_INITIATOR = 1,
	CLS_PURPOSE_RESPONDER = 2,
	CLS_PURPOSE_BULLETIN = 3,
	CLS_PURPOSE_READING = 4,
	CLS_PURPOSE_EPOCH = 5,
	CLS_PURPOSE_RENEWAL = 6,
	CLS_PURPOSE_COMPACT_READING = 7,
	CLS_PURPOSE_COMMAND = 8,
};

struct cls_suite {
	uint8_t id;
	uint8_t scalar_size;
	uint8_t point_size;
	const struct ioe_curve *curve;
	struct ioe_domain domain;
};

/* Of T and tau, without a header. */
static inline size_t cls_signature_size(const struct cls_suite *suite)
{
	return (size_t)suite->point_size + suite->scalar_size;
}

/* NULL if the suite is not in this build. */
const struct cls_suite *ioe_cls_suite(unsigned int id);

/* Starts a reader and finds the record's suite. */
int ioe_cls_read_header(struct ioe_reader *reader, const struct cls_suite **suite,
			enum ioe_type type, const uint8_t *data, size_t len);

int ioe_cls_read_authority(const struct cls_suite **suite, struct ioe_point *M, const uint8_t *data,
			   size_t len);

/* What tells one kind of key pair from another. */
struct cls_key_kind {
	const char *label;
	enum ioe_type secret_type, public_type;
};

/* Writes the records (s, sG) and (sG). */
int ioe_cls_key_pair(const struct cls_key_kind *kind, const struct ioe_rng *rng,
		     uint8_t *secret_key, size_t *secret_key_len, uint8_t *public_key,
		     size_t *public_key_len, enum ioe_cls_suite suite);

/* Encodes kG, which is public although k is not. */
int ioe_cls_public_point(const struct cls_suite *suite, uint8_t *out, const struct ioe_scalar *k);

/* h = H(ID, PK, M) */
int ioe_cls_identity_hash(const struct cls_suite *suite, struct ioe_scalar *h, struct ioe_field id,
			  const uint8_t *PK, const uint8_t *M);

/* Y = PK + hM, the point whose logarithm is the device's key. */
int ioe_cls_device_point(const struct cls_suite *suite, struct ioe_point *Y,
			 const struct ioe_point *PK, const struct ioe_scalar *h,
			 const struct ioe_point *M);

/* mu = H(purpose, ad, m). The first leaves the hash open for m, unless it fails. */
int ioe_cls_message_start(const struct cls_suite *suite, struct ioe_hash *hash,
			  enum cls_purpose purpose, struct ioe_field ad);
int ioe_cls_message_hash(const struct cls_suite *suite, uint8_t *mu, enum cls_purpose purpose,
			 struct ioe_field ad, struct ioe_field message);

/* k = H(mu, h, PK, T) */
int ioe_cls_challenge(const struct cls_suite *suite, struct ioe_scalar *k, const uint8_t *mu,
		      const struct ioe_scalar *h, const uint8_t *PK, const uint8_t *T);

#endif /* IOE_SCHEMES_CLS_SCHEME_H_ */
