/* SPDX-License-Identifier: Apache-2.0 */

#include <ioe/renewal.h>

#include "steps.h"

#define REVOKED      100
#define NAME         "stolen-??"
#define ENTRIES_SIZE (REVOKED * IOE_POLICY_IDENTITY_SIZE(sizeof(NAME) - 1))
#define REPLAY_SLOTS 100

static struct {
	FIXTURE_RECORD(key, IOE_BULLETIN_KEY_MAX_SIZE);
	FIXTURE_RECORD(issuer, IOE_BULLETIN_ISSUER_MAX_SIZE);
	FIXTURE_RECORD(bytes, IOE_BULLETIN_MAX_OVERHEAD + ENTRIES_SIZE);
	struct ioe_identity last_revoked;
	struct ioe_policy policy;
	uint8_t storage[ENTRIES_SIZE];
} bulletin;

static int bulletin_keygen(struct fixture *f)
{
	return ioe_bulletin_keygen(f->rng, OUT(bulletin.key), OUT(bulletin.issuer), f->cls.suite);
}

static int prepare_policy(struct fixture *f)
{
	(void)f;
	TRY(ioe_policy_init(&bulletin.policy, WHOLE(bulletin.storage)));
	TRY(ioe_identity_init(&bulletin.last_revoked, NAME));
	for (uint8_t i = 0; i < REVOKED; i++) {
		bulletin.last_revoked.name[sizeof(NAME) - 2] = i;
		TRY(ioe_policy_revoke(&bulletin.policy, &bulletin.last_revoked));
	}
	return ioe_policy_set_time(&bulletin.policy, 1800000000);
}

static int bulletin_issue(struct fixture *f)
{
	return ioe_bulletin_issue(&bulletin.policy, f->rng, OUT(bulletin.bytes), IN(bulletin.key),
				  1);
}

static int bulletin_apply(struct fixture *f)
{
	(void)f;
	TRY(ioe_policy_init(&bulletin.policy, WHOLE(bulletin.storage)));
	return ioe_bulletin_apply(&bulletin.policy, IN(bulletin.issuer), IN(bulletin.bytes));
}

static int bulletin_check(struct fixture *f)
{
	(void)f;
	return ioe_policy_check(&bulletin.policy, &bulletin.last_revoked) == IOE_ERR_REVOKED
		       ? 0
		       : WRONG_RESULT;
}

const struct fixture_step fixture_bulletin_steps[] = {
	{"keygen", bulletin_keygen, IOE_CLS_STACK_SIZE},
	{"", prepare_policy, IOE_CLS_STACK_SIZE},
	{"issue", bulletin_issue, IOE_CLS_STACK_SIZE},
	{"apply", bulletin_apply, IOE_CLS_STACK_SIZE},
	{"check", bulletin_check, IOE_CLS_STACK_SIZE},
	{0},
};

static struct {
	FIXTURE_RECORD(bytes, IOE_READING_ANONYMOUS_SIZE(FIXTURE_MESSAGE_SIZE, 1));
	uint64_t epoch;
	struct ioe_replay_cache cache;
	struct ioe_replay_slot slots[REPLAY_SLOTS];
} reading;

static int prepare_cache(struct fixture *f)
{
	size_t room;

	(void)f;
	TRY(ioe_replay_create(&reading.cache, reading.slots, REPLAY_SLOTS, NULL, IOE_EPOCH(0, 1)));
	TRY(ioe_replay_load(&reading.cache, reading.slots, REPLAY_SLOTS, NULL));
	TRY(ioe_replay_advance(&reading.cache));
	return ioe_replay_status(&reading.cache, &reading.epoch, &room);
}

static int epoch_announce(struct fixture *f)
{
	return ioe_epoch_announce(&f->cls.signer, f->rng, OUT(reading.bytes),
				  &(struct ioe_announcement){.epoch = reading.epoch});
}

static int epoch_accept(struct fixture *f)
{
	struct ioe_announcement known = {0};

	TRY(ioe_epoch_accept(&f->cls.verifier, &known, IN(f->cls.identity.name),
			     IN(reading.bytes)));
	return known.epoch == reading.epoch ? 0 : WRONG_RESULT;
}

static int reading_sign(struct fixture *f)
{
	return ioe_reading_sign(&f->cls.signer, f->rng, OUT(reading.bytes), reading.epoch, 1, NULL,
				0, WHOLE(f->message));
}

static int reading_verify(struct fixture *f)
{
	static struct ioe_identity sender;

	TRY(ioe_reading_verify(&f->cls.verifier, &reading.cache, &sender, OUT(f->opened), NULL, 0,
			       IN(reading.bytes)));
	return fixture_check_opened(f);
}

const struct fixture_step fixture_signed_reading_steps[] = {
	{"", prepare_cache, IOE_CLS_STACK_SIZE},
	{"epoch_announce", epoch_announce, IOE_CLS_STACK_SIZE},
	{"epoch_accept", epoch_accept, IOE_CLS_STACK_SIZE},
	{"sign", reading_sign, IOE_CLS_STACK_SIZE},
	{"verify", reading_verify, IOE_CLS_STACK_SIZE},
	{0},
};

static int reading_signcrypt(struct fixture *f)
{
	return ioe_reading_signcrypt(&f->gsc.member, f->rng, OUT(reading.bytes), reading.epoch,
				     &f->gsc.destination, 1, NULL, 0, WHOLE(f->message));
}

static int reading_unsigncrypt(struct fixture *f)
{
	TRY(ioe_reading_unsigncrypt(&f->gsc.group, &reading.cache, OUT(f->opened),
				    WHOLE(f->gsc.receiver_key), NULL, 0, IN(reading.bytes)));
	return fixture_check_opened(f);
}

const struct fixture_step fixture_anonymous_reading_steps[] = {
	{"", prepare_cache, IOE_GSC_STACK_SIZE},
	{"signcrypt", reading_signcrypt, IOE_GSC_SEND_STACK_SIZE},
	{"unsigncrypt", reading_unsigncrypt, IOE_GSC_STACK_SIZE},
	{0},
};

static struct {
	FIXTURE_RECORD(request, IOE_RENEWAL_REQUEST_MAX_SIZE);
	FIXTURE_RECORD(parcel, IOE_PARCEL_MAX_OVERHEAD + FIXTURE_MESSAGE_SIZE);
} renewal;

static int renewal_request(struct fixture *f)
{
	return ioe_renewal_request(&f->cls.signer, f->rng, OUT(renewal.request),
				   IN(f->cls.authority), IN(f->cls.pending));
}

static int renewal_verify(struct fixture *f)
{
	static struct ioe_identity device;

	TRY(ioe_renewal_verify(&f->cls.verifier, &device, OUT(f->cls.request), IN(f->cls.authority),
			       IN(renewal.request)));
	return fixture_same_name(&device, &f->cls.identity);
}

static int parcel_seal(struct fixture *f)
{
	return ioe_parcel_seal(f->rng, OUT(renewal.parcel), IN(f->cls.master_key),
			       IN(f->cls.request), WHOLE(f->message));
}

static int parcel_open(struct fixture *f)
{
	TRY(ioe_parcel_open(OUT(f->opened), IN(f->cls.pending), IN(renewal.parcel)));
	return fixture_check_opened(f);
}

const struct fixture_step fixture_renewal_steps[] = {
	{"request", renewal_request, IOE_CLS_STACK_SIZE},
	{"verify", renewal_verify, IOE_CLS_STACK_SIZE},
	{"seal", parcel_seal, IOE_CLS_STACK_SIZE},
	{"open", parcel_open, IOE_CLS_STACK_SIZE},
	{0},
};
