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
};

struct cls_suite {
	uint8_t id;
	uint8_t scalar_size;
	uint8_t point_size;
	const struct ioe_curve *curve;
	struct ioe_domain domain;
};

/* NULL if the suite is not in this build. */
const struct cls_suite *ioe_cls_suite(unsigned int id);

/* Starts a reader and finds the record's suite. */
int ioe_cls_read_header(struct ioe_reader *reader, const struct cls_suite **suite,
			enum ioe_type type, const uint8_t *data, size_t len);

int ioe_cls_read_authority(const struct cls_suite **suite, struct ioe_point *M, const uint8_t *data,
			   size_t len);

/* Encodes kG, which is public although k is not. */
int ioe_cls_public_point(const struct cls_suite *suite, uint8_t *out, const struct ioe_scalar *k);

/* h = H(ID, PK, M) */
int ioe_cls_identity_hash(const struct cls_suite *suite, struct ioe_scalar *h, struct ioe_field id,
			  const uint8_t *PK, const uint8_t *M);

/* Y = PK + hM, the point whose logarithm is the device's key. */
int ioe_cls_device_point(const struct cls_suite *suite, struct ioe_point *Y,
			 const struct ioe_point *PK, const struct ioe_scalar *h,
			 const struct ioe_point *M);

/* mu = H(purpose, ad, m) */
int ioe_cls_message_hash(const struct cls_suite *suite, uint8_t mu[IOE_SHA256_SIZE],
			 enum cls_purpose purpose, struct ioe_field ad, struct ioe_field message);

/* k = H(mu, h, PK, T) */
int ioe_cls_challenge(const struct cls_suite *suite, struct ioe_scalar *k,
		      const uint8_t mu[IOE_SHA256_SIZE], const struct ioe_scalar *h,
		      const uint8_t *PK, const uint8_t *T);

extern const struct ioe_scalar ioe_cls_one;

#endif /* IOE_SCHEMES_CLS_SCHEME_H_ */
