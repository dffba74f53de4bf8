/* SPDX-License-Identifier: Apache-2.0 */

/* cls and bls. */

#include "calls.h"

static int cls_setup(struct call *c)
{
	return ioe_cls_setup(RNG(0), OUTPUT(0), OUTPUT(1), NUMBER(1));
}

static int cls_request(struct call *c)
{
	return ioe_cls_request(RNG(0), OUTPUT(0), OUTPUT(1), BYTES(1), BYTES(2));
}

static int cls_issue(struct call *c)
{
	return ioe_cls_issue(RNG(0), OUTPUT(0), BYTES(1), BYTES(2), IDENTITY(3));
}

static int cls_accept(struct call *c)
{
	return ioe_cls_accept(OUTPUT(0), BYTES(0), BYTES(1));
}

static int cls_public_key(struct call *c)
{
	struct ioe_cls_signer signer;

	TRY(ioe_cls_signer_load(&signer, BYTES(0)));
	return ioe_cls_public_key(&signer, OUTPUT(0));
}

static int cls_sign(struct call *c)
{
	struct ioe_cls_signer signer;

	TRY(ioe_cls_signer_load(&signer, BYTES(1)));
	return ioe_cls_sign(&signer, RNG(0), OUTPUT(0), BYTES(2), BYTES(3));
}

static int cls_verify(struct call *c)
{
	struct ioe_cls_verifier verifier;
	struct ioe_identity signer;

	TRY(ioe_cls_verifier_load(&verifier, &c->policy, NULL, 0, BYTES(0)));
	TRY(ioe_cls_verify(&verifier, &signer, BYTES(1), BYTES(2), BYTES(3), BYTES(4)));
	memcpy(FIXED(0, sizeof(signer)), &signer, sizeof(signer));
	return 0;
}

static int bls_keygen(struct call *c)
{
	return ioe_bls_keygen(RNG(0), FIXED(0, IOE_BLS_SECRET_KEY_SIZE));
}

static int bls_public_key(struct call *c)
{
	return ioe_bls_public_key(FIXED(0, IOE_BLS_PUBLIC_KEY_SIZE), BYTES(0));
}

static int bls_prove_possession(struct call *c)
{
	return ioe_bls_prove_possession(FIXED(0, IOE_BLS_SIGNATURE_SIZE), BYTES(0));
}

static int bls_sign(struct call *c)
{
	return ioe_bls_sign(FIXED(0, IOE_BLS_SIGNATURE_SIZE), NUMBER(0), BYTES(1), BYTES(2));
}

static int bls_aggregate(struct call *c)
{
	return ioe_bls_aggregate(FIXED(0, IOE_BLS_SIGNATURE_SIZE), BYTES(0));
}

static int bls_verify(struct call *c)
{
	struct ioe_bls_peer peer;

	TRY(ioe_bls_peer_load(&peer, IOE_BLS_BASIC, BYTES(0), NULL, 0));
	return ioe_bls_verify(&peer, BYTES(1), BYTES(2));
}

const struct handler signature_calls[] = {
	{"cls.setup", cls_setup},
	{"cls.request", cls_request},
	{"cls.issue", cls_issue},
	{"cls.accept", cls_accept},
	{"cls.public_key", cls_public_key},
	{"cls.sign", cls_sign},
	{"cls.verify", cls_verify},
	{"bls.keygen", bls_keygen},
	{"bls.public_key", bls_public_key},
	{"bls.prove_possession", bls_prove_possession},
	{"bls.sign", bls_sign},
	{"bls.aggregate", bls_aggregate},
	{"bls.verify", bls_verify},
	{0},
};
