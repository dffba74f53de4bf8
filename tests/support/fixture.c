/* SPDX-License-Identifier: Apache-2.0 */

#include "fixture.h"

#include <string.h>

/* A record as the two arguments of an output or an input. */
#define OUT(record)  (record), (record##_len = sizeof(record), &(record##_len))
#define IN(record)   (record), (record##_len)
#define WHOLE(array) (array), sizeof(array)

#define WRONG_RESULT 1

#ifdef IOE_CHECK_SECRETS
#include <valgrind/memcheck.h>
#define FIXTURE_NOW_PUBLIC(array) VALGRIND_MAKE_MEM_DEFINED(array, sizeof(array))
#else
#define FIXTURE_NOW_PUBLIC(array)
#endif

int fixture_fill(void *context, uint8_t *out, size_t len)
{
	uint32_t *state = context;

	for (size_t i = 0; i < len; i++) {
		*state ^= *state << 13;
		*state ^= *state >> 17;
		*state ^= *state << 5;
		out[i] = (uint8_t)*state;
	}
	return 0;
}

size_t fixture_stack_limit(const struct fixture_step *step)
{
	static const size_t limits[] = {
		[FIXTURE_CLS] = IOE_CLS_STACK_SIZE,
		[FIXTURE_GSC_SEND] = IOE_GSC_SEND_STACK_SIZE,
		[FIXTURE_GSC] = IOE_GSC_STACK_SIZE,
		[FIXTURE_BLS] = IOE_BLS_STACK_SIZE,
	};

	return limits[step->stack];
}

static int same_name(const struct ioe_identity *a, const struct ioe_identity *b)
{
	return a->name_len == b->name_len && memcmp(a->name, b->name, a->name_len) == 0
		       ? 0
		       : WRONG_RESULT;
}

static int cls_setup(struct fixture *f)
{
	return ioe_cls_setup(f->rng, OUT(f->cls.master_key), OUT(f->cls.authority), IOE_CLS_P256);
}

static int cls_request(struct fixture *f)
{
	struct cls_fixture *c = &f->cls;
	int err = ioe_identity_init(&c->identity, "sensor-0001");

	return err != 0 ? err
			: ioe_cls_request(f->rng, OUT(c->pending), OUT(c->request),
					  IN(c->authority), IN(c->identity.name));
}

static int cls_issue(struct fixture *f)
{
	struct cls_fixture *c = &f->cls;

	return ioe_cls_issue(f->rng, OUT(c->response), IN(c->master_key), IN(c->request),
			     &c->identity);
}

static int cls_accept(struct fixture *f)
{
	return ioe_cls_accept(OUT(f->cls.key), IN(f->cls.pending), IN(f->cls.response));
}

static int cls_signer_load(struct fixture *f)
{
	int err = ioe_cls_signer_load(&f->cls.signer, IN(f->cls.key));

	return err != 0 ? err : ioe_cls_public_key(&f->cls.signer, OUT(f->cls.public_key));
}

static int cls_verifier_load(struct fixture *f)
{
	return ioe_cls_verifier_load(&f->cls.verifier, NULL, 0, IN(f->cls.authority));
}

static int cls_sign(struct fixture *f)
{
	return ioe_cls_sign(&f->cls.signer, f->rng, OUT(f->cls.signature), NULL, 0,
			    WHOLE(f->message));
}

static int verify_with(struct fixture *f, struct ioe_cls_verifier *verifier)
{
	static struct ioe_identity signer;
	int err = ioe_cls_verify(verifier, &signer, IN(f->cls.public_key), IN(f->cls.signature),
				 NULL, 0, WHOLE(f->message));

	return err != 0 ? err : same_name(&signer, &f->cls.identity);
}

static int cls_verify(struct fixture *f)
{
	return verify_with(f, &f->cls.verifier);
}

/* Includes loading the verifier, which is how the cache starts empty. */
static int cls_verify_and_cache(struct fixture *f)
{
	struct cls_fixture *c = &f->cls;
	int err = ioe_cls_verifier_load(&c->caching_verifier, &c->peer, 1, IN(c->authority));

	return err != 0 ? err : verify_with(f, &c->caching_verifier);
}

static int cls_verify_known(struct fixture *f)
{
	return verify_with(f, &f->cls.caching_verifier);
}

const struct fixture_step fixture_cls_steps[] = {
	{"cls.p256.setup", cls_setup, FIXTURE_CLS},
	{"cls.p256.request", cls_request, FIXTURE_CLS},
	{"cls.p256.issue", cls_issue, FIXTURE_CLS},
	{"cls.p256.accept", cls_accept, FIXTURE_CLS},
	{"cls.p256.signer_load", cls_signer_load, FIXTURE_CLS},
	{"cls.p256.verifier_load", cls_verifier_load, FIXTURE_CLS},
	{"cls.p256.sign", cls_sign, FIXTURE_CLS},
	{"cls.p256.verify", cls_verify, FIXTURE_CLS},
	{"cls.p256.verify_and_cache", cls_verify_and_cache, FIXTURE_CLS},
	{"cls.p256.verify_known", cls_verify_known, FIXTURE_CLS},
	{0},
};

static int gsc_setup(struct fixture *f)
{
	return ioe_gsc_setup(f->rng, f->gsc.manager_key, f->gsc.group_key);
}

static int gsc_join(struct fixture *f)
{
	struct gsc_fixture *g = &f->gsc;
	int err = ioe_identity_init(&g->identity, "sensor-0001");

	return err != 0 ? err
			: ioe_gsc_join(f->rng, g->member_key, g->roster_entry,
				       WHOLE(g->manager_key), &g->identity);
}

static int gsc_receiver_keygen(struct fixture *f)
{
	return ioe_gsc_receiver_keygen(f->rng, f->gsc.receiver_key, f->gsc.destination_key);
}

static int gsc_member_load(struct fixture *f)
{
	return ioe_gsc_member_load(&f->gsc.member, WHOLE(f->gsc.member_key));
}

static int gsc_destination_load(struct fixture *f)
{
	return ioe_gsc_destination_load(&f->gsc.destination, WHOLE(f->gsc.destination_key));
}

static int gsc_group_load(struct fixture *f)
{
	return ioe_gsc_group_load(&f->gsc.group, f->gsc.revoked, FIXTURE_REVOKED_MAX,
				  WHOLE(f->gsc.group_key));
}

static int gsc_signcrypt(struct fixture *f)
{
	return ioe_gsc_signcrypt(&f->gsc.member, f->rng, OUT(f->gsc.report), &f->gsc.destination,
				 NULL, 0, WHOLE(f->message));
}

int fixture_gsc_unsigncrypt(struct fixture *fixture)
{
	struct gsc_fixture *g = &fixture->gsc;

	memset(g->opened, ~fixture->message[0], sizeof(g->opened));

	int err = ioe_gsc_unsigncrypt(&g->group, OUT(g->opened), WHOLE(g->receiver_key), NULL, 0,
				      IN(g->report));

	if (err != 0) {
		return err;
	}
	FIXTURE_NOW_PUBLIC(g->opened);
	return memcmp(g->opened, WHOLE(fixture->message)) == 0 ? 0 : WRONG_RESULT;
}

static int gsc_trace(struct fixture *f)
{
	static struct ioe_identity sender;
	struct gsc_fixture *g = &f->gsc;
	size_t position;
	int err = ioe_gsc_trace(&g->group, &sender, &position, WHOLE(g->roster_entry), NULL, 0,
				IN(g->report));

	return err != 0 ? err : same_name(&sender, &g->identity);
}

int fixture_gsc_revoke_another(struct fixture *fixture)
{
	struct gsc_fixture *g = &fixture->gsc;
	uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE];
	uint8_t entry[IOE_GSC_ROSTER_ENTRY_SIZE];
	uint8_t revocation[IOE_GSC_REVOCATION_SIZE];
	int err =
		ioe_gsc_join(fixture->rng, member_key, entry, WHOLE(g->manager_key), &g->identity);

	if (err == 0) {
		err = ioe_gsc_revoke(revocation, WHOLE(entry));
	}
	return err != 0 ? err : ioe_gsc_group_revoke(&g->group, WHOLE(revocation));
}

const struct fixture_step fixture_gsc_steps[] = {
	{"gsc.setup", gsc_setup, FIXTURE_GSC},
	{"gsc.join", gsc_join, FIXTURE_GSC},
	{"gsc.receiver_keygen", gsc_receiver_keygen, FIXTURE_GSC},
	{"gsc.member_load", gsc_member_load, FIXTURE_GSC_SEND},
	{"gsc.destination_load", gsc_destination_load, FIXTURE_GSC_SEND},
	{"gsc.group_load", gsc_group_load, FIXTURE_GSC},
	{"gsc.signcrypt", gsc_signcrypt, FIXTURE_GSC_SEND},
	{"gsc.unsigncrypt", fixture_gsc_unsigncrypt, FIXTURE_GSC},
	{"gsc.trace", gsc_trace, FIXTURE_GSC},
	{0},
};

static int bls_keygen(struct fixture *f)
{
	return ioe_bls_keygen(f->rng, f->bls.secret_key);
}

static int bls_public_key(struct fixture *f)
{
	return ioe_bls_public_key(f->bls.public_key, WHOLE(f->bls.secret_key));
}

static int bls_prove_possession(struct fixture *f)
{
	return ioe_bls_prove_possession(f->bls.proof, WHOLE(f->bls.secret_key));
}

static int bls_peer_load(struct fixture *f)
{
	return ioe_bls_peer_load(&f->bls.peer, IOE_BLS_BASIC, WHOLE(f->bls.public_key), NULL, 0);
}

static int bls_peer_load_with_proof(struct fixture *f)
{
	return ioe_bls_peer_load(&f->bls.peer, IOE_BLS_POP, WHOLE(f->bls.public_key),
				 WHOLE(f->bls.proof));
}

static int bls_sign(struct fixture *f)
{
	return ioe_bls_sign(f->bls.signature, IOE_BLS_POP, WHOLE(f->bls.secret_key),
			    WHOLE(f->message));
}

static int bls_verify(struct fixture *f)
{
	return ioe_bls_verify(&f->bls.peer, WHOLE(f->bls.signature), WHOLE(f->message));
}

/* One signer stands for all ten: the arithmetic takes the same time for any points. */
static int bls_aggregate(struct fixture *f)
{
	static uint8_t signatures[FIXTURE_SIGNERS][IOE_BLS_SIGNATURE_SIZE];

	for (size_t i = 0; i < FIXTURE_SIGNERS; i++) {
		memcpy(signatures[i], WHOLE(f->bls.signature));
	}
	return ioe_bls_aggregate(f->bls.aggregate, (const uint8_t *)signatures, sizeof(signatures));
}

static int bls_verify_aggregate(struct fixture *f)
{
	static struct ioe_bls_claim claims[FIXTURE_SIGNERS];

	for (size_t i = 0; i < FIXTURE_SIGNERS; i++) {
		claims[i] = (struct ioe_bls_claim){&f->bls.peer, WHOLE(f->message)};
	}
	return ioe_bls_verify_aggregate(WHOLE(f->bls.aggregate), claims, FIXTURE_SIGNERS);
}

const struct fixture_step fixture_bls_steps[] = {
	{"bls.keygen", bls_keygen, FIXTURE_BLS},
	{"bls.public_key", bls_public_key, FIXTURE_BLS},
	{"bls.prove_possession", bls_prove_possession, FIXTURE_BLS},
	{"bls.peer_load", bls_peer_load, FIXTURE_BLS},
	{"bls.peer_load_with_proof", bls_peer_load_with_proof, FIXTURE_BLS},
	{"bls.sign", bls_sign, FIXTURE_BLS},
	{"bls.verify", bls_verify, FIXTURE_BLS},
	{"bls.aggregate", bls_aggregate, FIXTURE_BLS},
	{"bls.verify_aggregate", bls_verify_aggregate, FIXTURE_BLS},
	{0},
};
