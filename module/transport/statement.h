/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What an enrolled party signs in its own name: a head, its ID and PK, a body, and the signature.
 * The suite is that of a cls key or of a pqid one, whose PK is its public key and its credential.
 */

#ifndef IOE_TRANSPORT_STATEMENT_H_
#define IOE_TRANSPORT_STATEMENT_H_

#include <ioe/login.h>

#include "schemes/cls/verify.h"

struct ioe_statement {
	enum ioe_type type;
	enum cls_purpose purpose;
	uint8_t head_len;
	uint8_t head[18];
	/* Its caller has written it where it belongs in the output. */
	bool is_body_in_place;
	/* The rest of the head. */
	struct ioe_field target;
	struct ioe_field body;
	struct ioe_field ad;
};

/* Its caller clears the stack to CLS_DEPTH. */
int ioe_statement_sign_cls(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
			   uint8_t *out, size_t *out_len, const struct ioe_statement *statement);
int ioe_statement_sign_pqid(struct ioe_field login_key, const struct ioe_rng *rng, uint8_t *out,
			    size_t *out_len, const struct ioe_statement *statement);

/* 0 if the build lacks that suite. */
size_t ioe_statement_signature_size(uint8_t suite);

static inline bool suite_is_post_quantum(uint8_t suite)
{
	return suite >= IOE_PQID_MLDSA44_MLKEM768 && suite < IOE_CID_CSIDH512;
}

/* For any record. */
static inline bool is_post_quantum(const uint8_t *record, size_t len)
{
	return len >= IOE_HEADER_SIZE && suite_is_post_quantum(record[IOE_HEADER_SIZE - 1]);
}

/* A loaded cls verifier, or else a login authority's record and a policy. */
struct ioe_verifier {
	struct cls_verifier *cls;
#ifdef CONFIG_IOE_PQID
	struct ioe_field authority;
	const struct ioe_policy *policy;
#endif
};

#define CLS_VERIFIER(verifier) (&(const struct ioe_verifier){.cls = (void *)(verifier)})

int ioe_statement_start_pqid(const struct ioe_verifier *verifier, struct ioe_reader *reader,
			     enum ioe_type type, struct ioe_field whole);
struct ioe_field ioe_statement_read_pqid(const struct ioe_verifier *verifier,
					 struct ioe_reader *reader, struct cls_claim *claim);
int ioe_statement_check_pqid(const struct ioe_verifier *verifier, const struct cls_claim *claim,
			     enum cls_purpose purpose, struct ioe_field ad, struct ioe_field whole);

/* These are the steps of reading one. They add no frame, for which cls has no stack to spare. */
#define STATEMENT_STEP __attribute__((always_inline)) static inline

#ifndef CONFIG_IOE_PQID
#define BY_SCHEME(verifier, with_cls, with_pqid) (with_cls)
#elif !defined(CONFIG_IOE_CLS)
#define BY_SCHEME(verifier, with_cls, with_pqid) (with_pqid)
#else
#define BY_SCHEME(verifier, with_cls, with_pqid)                                                   \
	((verifier)->cls != NULL ? (with_cls) : (with_pqid))
#endif

STATEMENT_STEP const struct ioe_policy *verifier_policy(const struct ioe_verifier *verifier)
{
	return BY_SCHEME(verifier, verifier->cls->policy, verifier->policy);
}

/* Leaves the reader at the head. IOE_ERR_UNSUPPORTED for one of the other scheme. */
STATEMENT_STEP int statement_start(const struct ioe_verifier *verifier, struct ioe_reader *reader,
				   enum ioe_type type, struct ioe_field whole)
{
	return BY_SCHEME(verifier,
			 ioe_cls_read_start(verifier->cls, reader, type, whole.data, whole.len),
			 ioe_statement_start_pqid(verifier, reader, type, whole));
}

/* After the head: sets the claim's ID and PK, and gives the body. */
STATEMENT_STEP struct ioe_field statement_read(const struct ioe_verifier *verifier,
					       struct ioe_reader *reader, struct cls_claim *claim)
{
	return BY_SCHEME(verifier,
			 (ioe_cls_read_signer(verifier->cls->suite, reader, claim),
			  ioe_read_rest(reader, cls_signature_size(verifier->cls->suite))),
			 ioe_statement_read_pqid(verifier, reader, claim));
}

STATEMENT_STEP int statement_check_cls(struct cls_verifier *verifier, struct cls_claim *claim,
				       enum cls_purpose purpose, struct ioe_field ad,
				       struct ioe_field whole)
{
	IOE_TRY(ioe_cls_hash_object(verifier, claim, purpose, ad, whole));
	/* Only those who send readings come often enough to be worth a place. */
	return purpose == CLS_PURPOSE_READING ? ioe_cls_check_and_cache(verifier, claim)
					      : ioe_cls_check(verifier, claim);
}

/* The signature, and then the policy. IOE_ERR_FORGED too if it is of another authority. */
STATEMENT_STEP int statement_check(const struct ioe_verifier *verifier, struct cls_claim *claim,
				   enum cls_purpose purpose, struct ioe_field ad,
				   struct ioe_field whole)
{
	return BY_SCHEME(verifier, statement_check_cls(verifier->cls, claim, purpose, ad, whole),
			 ioe_statement_check_pqid(verifier, claim, purpose, ad, whole));
}

#endif /* IOE_TRANSPORT_STATEMENT_H_ */
