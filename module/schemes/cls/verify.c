/* SPDX-License-Identifier: Apache-2.0 */

/* Verification and the cache of peers. */

#include "schemes/cls/verify.h"

#include <string.h>

#include "schemes/policy.h"

#ifdef __AVR__
#define PEER_POINTS 1
#else
#define PEER_POINTS 2
#endif

struct peer {
	/* h binds M, ID and PK, so it is the cache's key. */
	struct ioe_scalar h;
	/* Y, and where splits() holds, the multiple of Y that takes a scalar's high half. */
	struct ioe_point Y[PEER_POINTS];
};

IOE_ASSERT_FITS(struct peer, struct ioe_cls_peer);
IOE_ASSERT_FITS(struct cls_verifier, struct ioe_cls_verifier);

int ioe_cls_verifier_load(struct ioe_cls_verifier *verifier, const struct ioe_policy *policy,
			  struct ioe_cls_peer *peers, size_t peer_count, const uint8_t *authority,
			  size_t authority_len)
{
	struct cls_verifier state = {
		.loaded = IOE_LOADED, .policy = policy, .peers = peers, .capacity = peer_count};

	if (verifier == NULL || (peers == NULL && peer_count > 0)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_policy_argument_check(policy));
	IOE_TRY(ioe_cls_read_authority(&state.suite, &state.M, authority, authority_len));
	*(struct cls_verifier *)verifier = state;
	return 0;
}

int ioe_cls_read_start(const struct cls_verifier *verifier, struct ioe_reader *reader,
		       enum ioe_type type, const uint8_t *data, size_t len)
{
	const struct cls_suite *suite;

	IOE_TRY(ioe_cls_read_header(reader, &suite, type, data, len));
	return suite == verifier->suite ? 0 : IOE_ERR_MISMATCH;
}

void ioe_cls_read_signer(const struct cls_suite *suite, struct ioe_reader *reader,
			 struct cls_claim *claim)
{
	claim->id = ioe_read_identity(reader);
	claim->PK = ioe_read(reader, suite->point_size);
}

int ioe_cls_read_claim(const struct cls_verifier *verifier, struct cls_claim *claim,
		       struct ioe_field public_key, struct ioe_field signature)
{
	struct ioe_reader reader;

	IOE_TRY(ioe_cls_read_start(verifier, &reader, IOE_TYPE_CLS_PUBLIC_KEY, public_key.data,
				   public_key.len));
	ioe_cls_read_signer(verifier->suite, &reader, claim);
	IOE_TRY(ioe_read_end(&reader));

	IOE_TRY(ioe_cls_read_start(verifier, &reader, IOE_TYPE_CLS_SIGNATURE, signature.data,
				   signature.len));
	claim->T = ioe_read(&reader, cls_signature_size(verifier->suite));
	return ioe_read_end(&reader);
}

/* h must be set. */
static int hash_signature(const struct cls_suite *suite, struct cls_claim *claim, const uint8_t *mu)
{
	IOE_TRY(ioe_scalar_decode(suite->domain.order, &claim->tau, claim->T + suite->point_size));
	IOE_TRY(ioe_cls_challenge(suite, &claim->minus_k, mu, &claim->h, claim->PK, claim->T));
	ioe_scalar_negate(suite->domain.order, &claim->minus_k, &claim->minus_k);
	return 0;
}

int ioe_cls_hash_claim(const struct cls_verifier *verifier, struct cls_claim *claim,
		       const uint8_t *mu)
{
	uint8_t M[IOE_POINT_MAX_SIZE];

	ioe_point_encode(verifier->suite->curve, M, &verifier->M);
	IOE_TRY(ioe_cls_identity_hash(verifier->suite, &claim->h, claim->id, claim->PK, M));
	return hash_signature(verifier->suite, claim, mu);
}

/* Finds T, and hashes all that comes before it. */
static int split_object(const struct cls_suite *suite, struct cls_claim *claim, uint8_t *mu,
			enum cls_purpose purpose, struct ioe_field ad, struct ioe_field object)
{
	object.len -= cls_signature_size(suite);
	claim->T = object.data + object.len;
	return ioe_cls_message_hash(suite, mu, purpose, ad, object);
}

int ioe_cls_hash_object(const struct cls_verifier *verifier, struct cls_claim *claim,
			enum cls_purpose purpose, struct ioe_field ad, struct ioe_field object)
{
	uint8_t mu[IOE_DIGEST_MAX_SIZE];

	IOE_TRY(split_object(verifier->suite, claim, mu, purpose, ad, object));
	return ioe_cls_hash_claim(verifier, claim, mu);
}

IOE_OWN_FRAME static bool encodes(const struct cls_suite *suite, const uint8_t *bytes,
				  const struct ioe_point *point)
{
	uint8_t expected[IOE_POINT_MAX_SIZE];

	ioe_point_encode(suite->curve, expected, point);
	return memcmp(expected, bytes, suite->point_size) == 0;
}

/*
 * T = tau G + terms, where the terms sum to -kY. A T that equals the encoding of a point is
 * valid, so it is decoded, at the price of a square root, only to say what is wrong with it.
 * `T` is scratch, and may be a term's point.
 */
static int check_equation(const struct cls_suite *suite, const struct cls_claim *claim,
			  struct ioe_point *T, const struct ioe_term *terms, size_t count)
{
	int err = suite->curve->sum_public(T, &claim->tau, terms, count);

	if (err == 0 && encodes(suite, claim->T, T)) {
		return 0;
	}
	IOE_TRY(err == IOE_ERR_INFINITY ? 0 : err);
	IOE_TRY(ioe_point_decode(suite->curve, T, claim->T));
	return IOE_ERR_FORGED;
}

IOE_OWN_FRAME static int verify_known(const struct cls_suite *suite, const struct cls_claim *claim,
				      const struct ioe_point *Y)
{
	struct ioe_point T;

	return check_equation(suite, claim, &T, &(struct ioe_term){&claim->minus_k, Y}, 1);
}

/* Half-length scalars halve the doublings, on a backend whose terms share them. */
static bool splits(const struct cls_suite *suite)
{
	return PEER_POINTS == 2 && suite->curve->sum_many != NULL;
}

IOE_OWN_FRAME static int verify_split(const struct cls_suite *suite, const struct cls_claim *claim,
				      const struct ioe_point *Y)
{
	struct ioe_scalar halves[2];
	struct ioe_point T;

	ioe_scalar_split(suite->domain.order, halves, &claim->minus_k);
	return check_equation(suite, claim, &T,
			      (const struct ioe_term[]){{&halves[0], Y}, {&halves[1], Y + 1}}, 2);
}

IOE_OWN_FRAME static int weigh(const struct cls_suite *suite, struct ioe_point *out,
			       const struct ioe_point *Y)
{
	struct ioe_scalar w;

	ioe_scalar_split_weight(suite->domain.order, &w);
	return suite->curve->sum_public(out, NULL, &(struct ioe_term){&w, Y}, 1);
}

/* -kY = -k PK - kh M, which never forms Y. */
IOE_OWN_FRAME static int verify_once(const struct cls_verifier *verifier,
				     const struct cls_claim *claim)
{
	const struct cls_suite *suite = verifier->suite;
	struct ioe_point PK;
	struct ioe_scalar minus_kh;

	IOE_TRY(ioe_point_decode(suite->curve, &PK, claim->PK));
	ioe_scalar_mul(suite->domain.order, &minus_kh, &claim->minus_k, &claim->h);
	return check_equation(
		suite, claim, &PK,
		(const struct ioe_term[]){{&claim->minus_k, &PK}, {&minus_kh, &verifier->M}}, 2);
}

int ioe_cls_verify_bare(const struct cls_suite *suite, const uint8_t *PK, enum cls_purpose purpose,
			struct ioe_field object)
{
	struct cls_claim claim = {.PK = PK};
	uint8_t mu[IOE_DIGEST_MAX_SIZE];
	struct ioe_point Y;

	IOE_TRY(ioe_point_decode(suite->curve, &Y, PK));
	IOE_TRY(split_object(suite, &claim, mu, purpose, (struct ioe_field){0}, object));
	IOE_TRY(hash_signature(suite, &claim, mu));
	return verify_known(suite, &claim, &Y);
}

int ioe_cls_admit(const struct cls_verifier *verifier, const struct cls_claim *claim)
{
	const struct cls_suite *suite = verifier->suite;
	uint8_t M[IOE_POINT_MAX_SIZE];

	ioe_point_encode(suite->curve, M, &verifier->M);
	IOE_TRY(ioe_policy_admit_key(verifier->policy, IOE_KEY_AUTHORITY, suite->id,
				     (struct ioe_field){M, suite->point_size}));
	return ioe_policy_admit(verifier->policy, claim->id);
}

static const struct peer *find_peer(const struct cls_verifier *verifier,
				    const struct cls_claim *claim)
{
	for (size_t i = 0; i < verifier->filled; i++) {
		const struct peer *peer = (const struct peer *)&verifier->peers[i];

		if (memcmp(&peer->h, &claim->h, sizeof(peer->h)) == 0) {
			return peer;
		}
	}
	return NULL;
}

int ioe_cls_check(const struct cls_verifier *verifier, const struct cls_claim *claim)
{
	const struct peer *peer = find_peer(verifier, claim);

	if (peer == NULL) {
		IOE_TRY(verify_once(verifier, claim));
	} else if (splits(verifier->suite)) {
		IOE_TRY(verify_split(verifier->suite, claim, peer->Y));
	} else {
		IOE_TRY(verify_known(verifier->suite, claim, peer->Y));
	}
	return ioe_cls_admit(verifier, claim);
}

IOE_OWN_FRAME static int check_new_peer(struct cls_verifier *verifier,
					const struct cls_claim *claim)
{
	const struct cls_suite *suite = verifier->suite;
	struct peer *slot = (struct peer *)&verifier->peers[verifier->next];
	struct ioe_point Y;

	IOE_TRY(ioe_point_decode(suite->curve, &Y, claim->PK));
	IOE_TRY(ioe_cls_device_point(suite, &Y, &Y, &claim->h, &verifier->M));
	IOE_TRY(verify_known(suite, claim, &Y));
	IOE_TRY(ioe_cls_admit(verifier, claim));

	/* First, since it writes nothing if it fails. */
	if (splits(suite)) {
		IOE_TRY(weigh(suite, &slot->Y[PEER_POINTS - 1], &Y));
	}
	slot->h = claim->h;
	slot->Y[0] = Y;
	if (verifier->filled < ++verifier->next) {
		verifier->filled = verifier->next;
	}
	verifier->next %= verifier->capacity;
	return 0;
}

int ioe_cls_check_and_cache(struct cls_verifier *verifier, const struct cls_claim *claim)
{
	return verifier->capacity == 0 || find_peer(verifier, claim) != NULL
		       ? ioe_cls_check(verifier, claim)
		       : check_new_peer(verifier, claim);
}

int ioe_cls_verify_digest(struct cls_verifier *verifier, struct ioe_identity *signer,
			  struct ioe_field public_key, struct ioe_field signature,
			  const uint8_t *mu)
{
	struct cls_claim claim;

	if (signer == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_cls_read_claim(verifier, &claim, public_key, signature));
	IOE_TRY(ioe_cls_hash_claim(verifier, &claim, mu));
	IOE_TRY(ioe_cls_check_and_cache(verifier, &claim));
	ioe_identity_decode(signer, claim.id);
	return 0;
}

int ioe_cls_verify(struct ioe_cls_verifier *verifier, struct ioe_identity *signer,
		   const uint8_t *public_key, size_t public_key_len, const uint8_t *signature,
		   size_t signature_len, const uint8_t *ad, size_t ad_len, const uint8_t *message,
		   size_t message_len)
{
	struct cls_verifier *state = (struct cls_verifier *)verifier;
	uint8_t mu[IOE_DIGEST_MAX_SIZE];

	if (!ioe_is_loaded(verifier)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_cls_message_hash(state->suite, mu, CLS_PURPOSE_MESSAGE,
				     (struct ioe_field){ad, ad_len},
				     (struct ioe_field){message, message_len}));
	return ioe_cls_verify_digest(state, signer, (struct ioe_field){public_key, public_key_len},
				     (struct ioe_field){signature, signature_len}, mu);
}
