/* SPDX-License-Identifier: Apache-2.0 */

#include <string.h>

#include "schemes/cls/sign.h"
#include "schemes/cls/verify.h"
#include "transport/bulletin.h"

static int keygen(const struct bulletin_suite *suite, const struct ioe_rng *rng, uint8_t *key,
		  size_t *key_len, uint8_t *issuer, size_t *issuer_len)
{
	static const struct cls_key_kind kind = {"bulletin", IOE_TYPE_BULLETIN_KEY,
						 IOE_TYPE_BULLETIN_ISSUER};

	return ioe_cls_key_pair(&kind, rng, key, key_len, issuer, issuer_len, suite->id);
}

static int sign(const struct bulletin_suite *suite, const struct ioe_rng *rng, uint8_t *bulletin,
		size_t len, const uint8_t *secret)
{
	struct cls_signer signer = {.suite = ioe_cls_suite(suite->id)};
	int err = ioe_scalar_decode_key(signer.suite->domain.order, &signer.d, secret);

	memcpy(signer.PK, secret + signer.suite->scalar_size, signer.suite->point_size);
	if (err == 0) {
		err = ioe_cls_sign_object(&signer, rng, CLS_PURPOSE_BULLETIN, (struct ioe_field){0},
					  bulletin, len);
	}
	ioe_wipe(&signer, sizeof(signer));
	return err;
}

static int verify(const struct bulletin_suite *suite, const uint8_t *public_key,
		  struct ioe_field bulletin)
{
	return ioe_cls_verify_bare(ioe_cls_suite(suite->id), public_key, CLS_PURPOSE_BULLETIN,
				   bulletin);
}

bool ioe_bulletin_cls_suite(struct bulletin_suite *suite, unsigned int id)
{
	const struct cls_suite *cls = ioe_cls_suite(id);

	if (cls != NULL) {
		*suite = (struct bulletin_suite){cls->id,
						 (size_t)cls->scalar_size + cls->point_size,
						 cls->point_size,
						 cls_signature_size(cls),
						 CLS_DEPTH,
						 keygen,
						 sign,
						 verify};
	}
	return cls != NULL;
}
