/* SPDX-License-Identifier: Apache-2.0 */

/* Key records, and what enrolment passes to and fro. */

#include <string.h>

#include "fleet.h"
#include "schemes/gsc/periods.h"
#include "wire/record.h"

#define SLOTS 4

static struct fleet loaded;
static struct ioe_bls_peer peer;
static struct blob bls_secret, bls_public, slots, periods, period_group;

READER(master, ioe_cls_issue(&rng, OUT(scratch), data, len, IN(f.request), &device))
READER(authority, ioe_cls_verifier_load(&loaded.verifier, NULL, NULL, 0, data, len))
READER(pending, ioe_cls_accept(OUT(scratch), data, len, IN(f.response)))
READER(request, ioe_cls_issue(&rng, OUT(scratch), IN(f.master), data, len, &device))
READER(response, ioe_cls_accept(OUT(scratch), IN(f.pending), data, len))
READER(key, ioe_cls_signer_load(&loaded.signer, data, len))
READER(manager, ioe_gsc_join(&rng, scratch.bytes, more_scratch.bytes, data, len, &device))
READER(group, ioe_gsc_group_load(&loaded.group, NULL, data, len))
READER(member, ioe_gsc_member_load(&loaded.member, data, len))
READER(period_key, ioe_gsc_period_key(scratch.bytes, data, len, 231))
READER(roster, ioe_gsc_revoke(scratch.bytes, data, len))
READER(receiver, ioe_gsc_destination_key(scratch.bytes, data, len))
READER(destination, ioe_gsc_destination_load(&loaded.destination, data, len))
READER(idka_master, ioe_idka_extract(OUT(scratch), data, len, IOE_IDKA_NODE, &device))
READER(node, ioe_idka_node_load(&loaded.node, data, len))
READER(server, ioe_idka_server_load(&loaded.server, data, len))
READER(bls_key, ioe_bls_public_key(scratch.bytes, data, len))
READER(bls_peer, ioe_bls_peer_load(&peer, IOE_BLS_BASIC, data, len, NULL, 0))

static int revocation(const void *context, const uint8_t *data, size_t len)
{
	struct ioe_policy policy;

	(void)context;
	REQUIRE(ioe_policy_init(&policy, scratch.bytes, BLOB_MAX));
	REQUIRE(ioe_gsc_group_load(&loaded.group, &policy, IN(f.group_key)));
	return ioe_gsc_group_revoke(&loaded.group, data, len);
}

static int is_due(const void *context, const uint8_t *data, size_t len)
{
	struct ioe_policy policy;
	bool answer;

	REQUIRE(ioe_policy_init(&policy, NULL, 0));
	REQUIRE(ioe_policy_set_time(&policy, NOW));
	return context == &f.key
		       ? ioe_renewal_is_due(&policy, &answer, 1, data, len, IN(f.member_key))
		       : ioe_renewal_is_due(&policy, &answer, 1, IN(f.key), data, len);
}

/* As the first slot of a cache, which is the one that holds its epochs. */
static int first_slot(const void *context, const uint8_t *data, size_t len)
{
	struct ioe_replay_slot copy[SLOTS];
	struct ioe_replay_cache cache;

	memcpy(copy, context, sizeof(copy));
	memcpy(copy, data, len < sizeof(copy) ? len : sizeof(copy));

	const int err = ioe_replay_load(&cache, copy, SLOTS, NULL);

	return err != 0 ? err : ioe_replay_advance(&cache);
}

void add_readers(void)
{
	static struct ioe_replay_slot stored[SLOTS];
	struct ioe_replay_cache cache;

	make_fleet();
	REQUIRE(ioe_bls_keygen(&rng, FIXED(bls_secret, IOE_BLS_SECRET_KEY_SIZE)));
	REQUIRE(ioe_bls_public_key(FIXED(bls_public, IOE_BLS_PUBLIC_KEY_SIZE), IN(bls_secret)));
	REQUIRE(ioe_replay_create(&cache, stored, SLOTS, NULL, IOE_EPOCH(1, 1)));
	memcpy(FIXED(slots, sizeof(stored[0])), stored, sizeof(stored[0]));
	REQUIRE(ioe_gsc_periods_issue(OUT(periods), IN(f.manager),
				      f.member_key.bytes + IOE_HEADER_SIZE, 230, 2));
	REQUIRE(ioe_gsc_period_group(FIXED(period_group, IOE_GSC_PERIOD_GROUP_SIZE), IN(f.manager),
				     231));

	add_reader(master, NULL, &f.master, ANY_MAY_PASS);
	add_reader(authority, NULL, &f.authority, ANY_MAY_PASS);
	add_reader(pending, NULL, &f.pending, AUTHENTICATED);
	add_reader(request, NULL, &f.request, ANY_MAY_PASS);
	add_reader(response, NULL, &f.response, AUTHENTICATED);
	add_reader(key, NULL, &f.key, ANY_MAY_PASS);
	add_reader(manager, NULL, &f.manager, ANY_MAY_PASS);
	add_reader(group, NULL, &f.group_key, ANY_MAY_PASS);
	add_reader(member, NULL, &f.member_key, ANY_MAY_PASS);
	add_reader(period_key, NULL, &periods, ANY_MAY_PASS);
	add_reader(group, NULL, &period_group, ANY_MAY_PASS);
	add_reader(roster, NULL, &f.roster, ANY_MAY_PASS);
	add_reader(revocation, NULL, &f.revocation, ANY_MAY_PASS);
	add_reader(receiver, NULL, &f.receiver, ANY_MAY_PASS);
	add_reader(destination, NULL, &f.destination_key, ANY_MAY_PASS);
	add_reader(idka_master, NULL, &f.idka_master, ANY_MAY_PASS);
	add_reader(node, NULL, &f.node_key, ANY_MAY_PASS);
	add_reader(server, NULL, &f.server_key, ANY_MAY_PASS);
	add_reader(bls_key, NULL, &bls_secret, ANY_MAY_PASS);
	add_reader(bls_peer, NULL, &bls_public, ANY_MAY_PASS);
	add_reader(is_due, &f.key, &f.key, ANY_MAY_PASS);
	add_reader(is_due, &f.member_key, &f.member_key, ANY_MAY_PASS);
	add_reader(first_slot, stored, &slots, ANY_MAY_PASS);
}
