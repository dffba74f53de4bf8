/* SPDX-License-Identifier: Apache-2.0 */

/* Bulletins, renewals and signed readings. */

#include <ioe/renewal.h>

#include "calls.h"

#define SLOTS 3

static int transport_keygen(struct call *c)
{
	return ioe_bulletin_keygen(RNG(0), OUTPUT(0), OUTPUT(1), NUMBER(1));
}

/* With one revoked name, one revoked member, and then pairs of a role and a key. */
static int transport_bulletin(struct call *c)
{
	struct ioe_gsc_group group;

	TRY(ioe_policy_set_time(&c->policy, NUMBER(3)));
	TRY(ioe_policy_revoke(&c->policy, IDENTITY(4)));
	for (size_t i = 6; i < c->argument_count; i += 2) {
		if (NUMBER(i) == IOE_KEY_GROUP) {
			TRY(ioe_gsc_group_load(&group, &c->policy, BYTES(i + 1)));
			TRY(ioe_gsc_group_revoke(&group, BYTES(5)));
		}
	}
	for (size_t i = 6; i < c->argument_count; i += 2) {
		TRY(ioe_policy_add_key(&c->policy, NUMBER(i), BYTES(i + 1)));
	}
	return ioe_bulletin_issue(&c->policy, RNG(0), OUTPUT(0), BYTES(1), NUMBER(2));
}

static int transport_apply(struct call *c)
{
	return ioe_bulletin_apply(&c->policy, BYTES(0), BYTES(1));
}

static int transport_announce(struct call *c)
{
	struct ioe_cls_signer signer;

	TRY(ioe_cls_signer_load(&signer, BYTES(1)));
	return ioe_epoch_announce(&signer, RNG(0), OUTPUT(0),
				  &(struct ioe_announcement){NUMBER(2), NUMBER(3), NUMBER(4), 0});
}

static int transport_renewal_request(struct call *c)
{
	struct ioe_cls_signer signer;

	TRY(ioe_cls_signer_load(&signer, BYTES(1)));
	return ioe_renewal_request(&signer, RNG(0), OUTPUT(0), BYTES(2), BYTES(3));
}

static int transport_seal_parcel(struct call *c)
{
	return ioe_parcel_seal(RNG(0), OUTPUT(0), BYTES(1), BYTES(2), BYTES(3));
}

static int transport_sign_reading(struct call *c)
{
	struct ioe_cls_signer signer;

	TRY(ioe_cls_signer_load(&signer, BYTES(1)));
	return ioe_reading_sign(&signer, RNG(0), OUTPUT(0), NUMBER(2), NUMBER(3), BYTES(4),
				BYTES(5));
}

static int write_slot(void *c, size_t index, const struct ioe_replay_slot *slot)
{
	memcpy(FIXED(index, sizeof(*slot)), slot, sizeof(*slot));
	return 0;
}

/* The outputs are the store's slots. The same reading must then be refused. */
static int transport_replay_slots(struct call *c)
{
	const struct ioe_replay_store store = {write_slot, c};
	struct ioe_replay_slot slots[SLOTS];
	struct ioe_replay_cache cache;
	struct ioe_cls_verifier verifier;
	struct ioe_identity sender;
	FIXTURE_RECORD(payload, 64);

	TRY(ioe_replay_create(&cache, slots, SLOTS, &store, NUMBER(1)));
	TRY(ioe_cls_verifier_load(&verifier, &c->policy, NULL, 0, BYTES(0)));
	TRY(ioe_reading_verify(&verifier, &cache, &sender, OUT(payload), BYTES(2), BYTES(3)));

	const int again =
		ioe_reading_verify(&verifier, &cache, &sender, OUT(payload), BYTES(2), BYTES(3));

	return again == IOE_ERR_REPEATED ? 0 : WRONG_RESULT;
}

const struct handler transport_calls[] = {
	{"transport.keygen", transport_keygen},
	{"transport.bulletin", transport_bulletin},
	{"transport.apply", transport_apply},
	{"transport.announce", transport_announce},
	{"transport.renewal_request", transport_renewal_request},
	{"transport.seal_parcel", transport_seal_parcel},
	{"transport.sign_reading", transport_sign_reading},
	{"transport.replay_slots", transport_replay_slots},
	{0},
};
