/* SPDX-License-Identifier: Apache-2.0 */

/* Bulletins and their keys, and then all that consults the policy which one has filled. */

#include "fleet.h"
#include "schemes/policy.h"
#include "transport/bulletin.h"
#include "transport/issuing.h"

static struct blob bulletin, report, large, proof;

static struct ioe_policy *fresh_policy(size_t room)
{
	static struct ioe_policy policy;
	static uint8_t *storage;

	free(storage);
	storage = malloc(room);
	REQUIRE(ioe_policy_init(&policy, storage, room));
	REQUIRE(ioe_policy_set_time(&policy, NOW));
	return &policy;
}

static void consult(struct ioe_policy *policy)
{
	struct ioe_cls_verifier verifier;
	bool is_due;

	(void)ioe_bulletin_apply_proof(policy, IN(proof));
	(void)ioe_bulletin_root(policy, OUT(scratch));
	(void)ioe_policy_check(policy, &device);
	(void)ioe_cls_verifier_load(&verifier, policy, NULL, 0, IN(f.authority));
	(void)ioe_renewal_is_due(policy, &is_due, 1, IN(f.key), IN(f.member_key));
	for (enum ioe_key_role role = IOE_KEY_AUTHORITY; role <= IOE_KEY_PROVIDER; role++) {
		for (size_t i = 0; ioe_policy_key(policy, OUT(scratch), role, i) == 0; i++) {
		}
	}
	(void)ioe_policy_revoke(policy, &device);
	/* Nothing that a bulletin holds may undo that. */
	REQUIRE(ioe_policy_check(policy, &device) == 0);
	(void)ioe_bulletin_apply(policy, IN(f.issuer), IN(bulletin));
	REQUIRE(ioe_policy_check(policy, &device) == 0);
}

/* With room for it, and with too little. */
static int read_bulletin(const void *context, const uint8_t *data, size_t len)
{
	int err = 0;

	for (size_t room = 100; room <= 1000; room += 900) {
		struct ioe_policy *policy = fresh_policy(room);

		err = ioe_bulletin_apply(policy, IN(f.issuer), data, len);
		if (context != NULL && err == 0) {
			struct ioe_gsc_group group;

			(void)ioe_bulletin_reveal(policy, IN(f.receiver));
			REQUIRE(ioe_gsc_group_load(&group, policy, IN(f.group_key)));
			(void)ioe_gsc_verify(&group, NO_AD, IN(report));
		}
		consult(policy);
	}
	return err;
}

READER(issuer, ioe_bulletin_apply(fresh_policy(1000), data, len, IN(bulletin)))
READER(key, ioe_bulletin_issue(fresh_policy(1000), &rng, OUT(scratch), data, len, 1))
READER(listed, ioe_policy_add_key(fresh_policy(1000), IOE_KEY_AUTHORITY, data, len))

READER(classical, ioe_bulletin_classical(OUT(scratch), data, len))

static int follow_term(const void *context, const uint8_t *data, size_t len)
{
	struct ioe_policy *policy = fresh_policy(1000);

	(void)context;
	REQUIRE(ioe_bulletin_apply(policy, IN(f.issuer), IN(large)));
	scratch = f.issuer;
	ioe_bulletin_follow_term(policy, scratch.bytes, scratch.len, (struct ioe_field){data, len});
	return 0;
}

static int read_proof(const void *context, const uint8_t *data, size_t len)
{
	struct ioe_policy *policy = fresh_policy(1000);

	(void)context;
	REQUIRE(ioe_bulletin_apply(policy, IN(f.issuer), IN(large)));

	const int err = ioe_bulletin_apply_proof(policy, data, len);

	(void)ioe_policy_check(policy, &device);
	return err;
}

/* With a term, a tree, gateways and hidden members. */
static void issue_for_large_fleet(void)
{
	static const uint8_t nobody[POLICY_MEMBER_SIZE];
	static const uint8_t lists[] = {[POLICY_HASH_SIZE] = POLICY_MEMBERS_HIDDEN};
	static const struct ioe_tree_name names[] = {{{1}, {1}}, {{2}, {1}}, {{0xf0}, {1}}};
	struct ioe_tree tree = {names, 3, more_scratch.bytes, {0}};
	struct ioe_policy *policy = fresh_policy(1000);
	uint8_t key[IOE_TREE_KEY_SIZE];

	REQUIRE(ioe_tree_build(&tree));
	REQUIRE(ioe_tree_key(key, device.name, device.name_len));
	REQUIRE(ioe_tree_prove(&tree, OUT(proof), key));
	REQUIRE(ioe_bulletin_sign_term(&rng, OUT(scratch), IN(f.bulletin_key), 1, IN(f.issuer),
				       IN(f.issuer)));
	REQUIRE(ioe_policy_add(policy, POLICY_TERM, IN(scratch)));
	REQUIRE(ioe_policy_add(policy, POLICY_CLASSICAL, IN(f.issuer)));
	REQUIRE(ioe_policy_add(policy, POLICY_TREE, tree.root, sizeof(tree.root)));
	REQUIRE(ioe_policy_add(policy, POLICY_GATEWAYS, (const uint8_t *)"gw/", 3));
	REQUIRE(ioe_policy_add(policy, POLICY_REVOKED_MEMBER, nobody, sizeof(nobody)));
	REQUIRE(ioe_policy_add(policy, POLICY_REVOKED_MEMBER, f.revocation.bytes + IOE_HEADER_SIZE,
			       POLICY_MEMBER_SIZE));
	REQUIRE(ioe_policy_add(policy, POLICY_LISTS, lists, sizeof(lists)));
	REQUIRE(ioe_bulletin_hide(policy, IN(f.receiver), 1));
	REQUIRE(ioe_bulletin_issue(policy, &rng, OUT(large), IN(f.bulletin_key), 1));
}

void add_readers(void)
{
	struct ioe_policy *policy = fresh_policy(1000);
	struct ioe_identity other;
	struct ioe_gsc_group group;

	make_fleet();
	REQUIRE(ioe_gsc_signcrypt(&f.member, &rng, OUT(report), &f.destination, 1, NO_AD, NULL, 0));
	REQUIRE(ioe_identity_init(&other, "other"));
	REQUIRE(ioe_policy_revoke(policy, &other));
	REQUIRE(ioe_gsc_group_load(&group, policy, IN(f.group_key)));
	REQUIRE(ioe_gsc_group_revoke(&group, IN(f.revocation)));
	REQUIRE(ioe_policy_add_key(policy, IOE_KEY_AUTHORITY, IN(f.authority)));
	REQUIRE(ioe_policy_add_key(policy, IOE_KEY_GROUP, IN(f.group_key)));
	REQUIRE(ioe_policy_add_key(policy, IOE_KEY_ISSUER, IN(f.issuer)));
	REQUIRE(ioe_policy_add_key(policy, IOE_KEY_GATEWAY, IN(f.destination_key)));
	REQUIRE(ioe_bulletin_issue(policy, &rng, OUT(bulletin), IN(f.bulletin_key), 2));
	issue_for_large_fleet();

	add_reader(read_bulletin, &report, &large, AUTHENTICATED);
	add_reader(classical, NULL, &large, ANY_MAY_PASS);
	add_reader(follow_term, NULL, &large, ANY_MAY_PASS);
	add_reader(read_proof, NULL, &proof, ANY_MAY_PASS);
	add_reader(read_bulletin, NULL, &bulletin, AUTHENTICATED);
	add_reader(read_bulletin, &report, &bulletin, AUTHENTICATED);
	add_reader(issuer, NULL, &f.issuer, AUTHENTICATED);
	add_reader(key, NULL, &f.bulletin_key, ANY_MAY_PASS);
	add_reader(listed, NULL, &f.authority, ANY_MAY_PASS);
	add_reader(read_bulletin, NULL, &large, AUTHENTICATED);
}
