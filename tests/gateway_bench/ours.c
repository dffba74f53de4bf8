/* SPDX-License-Identifier: Apache-2.0 */

#include <stdio.h>

#include "backends/pairing/pairing.h"
#include "bench.h"
#include "steps.h"

_Static_assert(IOE_LIMB_BITS == 8 * sizeof(void *), "the limbs are the processor's words");

uint8_t bls_public_keys[BATCH][IOE_BLS_PUBLIC_KEY_SIZE];
uint8_t bls_signatures[BATCH][IOE_BLS_SIGNATURE_SIZE];
uint8_t bls_aggregate[IOE_BLS_SIGNATURE_SIZE];

static uint32_t seed = 1;
static const struct ioe_rng rng = {fixture_fill, &seed};
static struct ioe_policy policy;

static struct cls_fixture cls[BATCH];
static struct ioe_cls_batch_item cls_items[BATCH];
static struct ioe_bls_peer bls_peers[BATCH];
static struct ioe_bls_claim bls_claims[BATCH];
static struct gsc_fixture gsc;
static struct ioe_gsc_batch_item gsc_items[BATCH];

static int name_sender(struct ioe_identity *identity, size_t i)
{
	char name[16];

	(void)snprintf(name, sizeof(name), "sensor-%04u", (unsigned int)i);
	return ioe_identity_init(identity, name);
}

/* The first sender's fixture also holds the authority and the verifiers. */
static int prepare_cls(void)
{
	TRY(ioe_cls_setup(&rng, OUT(cls->master_key), OUT(cls->authority), IOE_CLS_P256));
	for (size_t i = 0; i < BATCH; i++) {
		struct cls_fixture *c = &cls[i];

		TRY(name_sender(&c->identity, i));
		TRY(ioe_cls_request(&rng, OUT(c->pending), OUT(c->request), IN(cls->authority),
				    IN(c->identity.name)));
		TRY(ioe_cls_issue(&rng, OUT(c->response), IN(cls->master_key), IN(c->request),
				  &c->identity));
		TRY(ioe_cls_accept(OUT(c->key), IN(c->pending), IN(c->response)));
		TRY(ioe_cls_signer_load(&c->signer, IN(c->key)));
		TRY(ioe_cls_public_key(&c->signer, OUT(c->public_key)));
		TRY(ioe_cls_sign(&c->signer, &rng, OUT(c->signature), NULL, 0, WHOLE(messages[i])));
		cls_items[i] = (struct ioe_cls_batch_item){
			.public_key = c->public_key,
			.public_key_len = c->public_key_len,
			.signature = c->signature,
			.signature_len = c->signature_len,
			.message = messages[i],
			.message_len = sizeof(messages[i]),
		};
	}
	TRY(ioe_cls_verifier_load(&cls->verifier, &policy, NULL, 0, IN(cls->authority)));
	return ioe_cls_verifier_load(&cls->caching_verifier, &policy, &cls->peer, 1,
				     IN(cls->authority));
}

static bool cls_verify_with(struct ioe_cls_verifier *verifier)
{
	struct ioe_identity signer;

	return ioe_cls_verify(verifier, &signer, IN(cls->public_key), IN(cls->signature), NULL, 0,
			      WHOLE(messages[0])) == 0;
}

static bool cls_verify(void)
{
	return cls_verify_with(&cls->verifier);
}

static bool cls_verify_known(void)
{
	return cls_verify_with(&cls->caching_verifier);
}

static bool cls_verify_batch(void)
{
	static struct ioe_cls_batch_scratch scratch;

	return ioe_cls_verify_batch(&cls->verifier, &rng, &scratch, cls_items, BATCH) == 0;
}

static int prepare_bls(void)
{
	for (size_t i = 0; i < BATCH; i++) {
		uint8_t key[IOE_BLS_SECRET_KEY_SIZE];

		TRY(ioe_bls_keygen(&rng, key));
		TRY(ioe_bls_public_key(bls_public_keys[i], WHOLE(key)));
		TRY(ioe_bls_sign(bls_signatures[i], IOE_BLS_BASIC, WHOLE(key), WHOLE(messages[i])));
		TRY(ioe_bls_peer_load(&bls_peers[i], IOE_BLS_BASIC, WHOLE(bls_public_keys[i]), NULL,
				      0));
		bls_claims[i] = (struct ioe_bls_claim){&bls_peers[i], WHOLE(messages[i])};
	}
	return ioe_bls_aggregate(bls_aggregate, (const uint8_t *)bls_signatures,
				 sizeof(bls_signatures));
}

static bool bls_verify(void)
{
	return ioe_bls_verify(bls_peers, WHOLE(bls_signatures[0]), WHOLE(messages[0])) == 0;
}

static bool bls_verify_aggregate(void)
{
	return ioe_bls_verify_aggregate(WHOLE(bls_aggregate), bls_claims, BATCH) == 0;
}

/* A message is both a report's plaintext and its associated data, which the proof covers. */
static int prepare_gsc(void)
{
	static uint8_t reports[BATCH][IOE_GSC_MESSAGE_SIZE(FIXTURE_MESSAGE_SIZE, 1)];

	TRY(ioe_gsc_setup(&rng, gsc.manager_key, gsc.group_key));
	TRY(ioe_gsc_receiver_keygen(&rng, gsc.receiver_key, gsc.destination_key));
	TRY(ioe_gsc_destination_load(&gsc.destination, WHOLE(gsc.destination_key)));
	for (size_t i = 0; i < BATCH; i++) {
		size_t len = sizeof(reports[i]);

		TRY(name_sender(&gsc.identity, i));
		TRY(ioe_gsc_join(&rng, gsc.member_key, gsc.roster_entry, WHOLE(gsc.manager_key),
				 &gsc.identity));
		TRY(ioe_gsc_member_load(&gsc.member, WHOLE(gsc.member_key)));
		TRY(ioe_gsc_signcrypt(&gsc.member, &rng, reports[i], &len, &gsc.destination, 1,
				      WHOLE(messages[i]), WHOLE(messages[i])));
		gsc_items[i] = (struct ioe_gsc_batch_item){
			.ad = messages[i],
			.ad_len = sizeof(messages[i]),
			.message = reports[i],
			.message_len = len,
		};
	}
	return ioe_gsc_group_load(&gsc.group, &policy, WHOLE(gsc.group_key));
}

static bool gsc_verify(void)
{
	return ioe_gsc_verify(&gsc.group, IN(gsc_items->ad), IN(gsc_items->message)) == 0;
}

static bool gsc_verify_batch(void)
{
	return ioe_gsc_verify_batch(&gsc.group, &rng, gsc_items, BATCH) == 0;
}

static bool pair(void)
{
	struct ioe_gt value;

	ioe_pairing(&value, &ioe_g1_generator, &ioe_g2_generator);
	return !ioe_mp_is_zero(value.tower[1][0][0], IOE_FP381_LIMBS);
}

void measure_ours(void)
{
	require(ioe_policy_init(&policy, NULL, 0) == 0, "a policy");
	require(prepare_cls() == 0 && prepare_bls() == 0 && prepare_gsc() == 0, "the senders");
	time_verification("cls.p256.verify", "ioe", cls_verify, 1);
	time_verification("cls.p256.verify_known", "ioe", cls_verify_known, 1);
	time_verification("cls.p256.verify_batch_64", "ioe", cls_verify_batch, BATCH);
	time_verification("bls.verify", "ioe", bls_verify, 1);
	time_verification("bls.verify_aggregate_64", "ioe", bls_verify_aggregate, BATCH);
	time_verification("gsc.verify", "ioe", gsc_verify, 1);
	time_verification("gsc.verify_batch_64", "ioe", gsc_verify_batch, BATCH);
	time_row("pairing.pair", "ioe", pair, 1);
}
