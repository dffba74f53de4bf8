/* SPDX-License-Identifier: Apache-2.0 */

/* Questions to a policy. Everything in one is public. */

#include "schemes/policy.h"

#include <string.h>

#include <ioe/transport.h>

#include "arch/bytes.h"
#include "schemes/checks.h"
#include "wire/identity.h"

static const struct policy *state_of(const struct ioe_policy *policy)
{
	static const struct policy empty = {.loaded = IOE_LOADED};

	return policy != NULL ? (const struct policy *)policy : &empty;
}

int ioe_policy_argument_check(const struct ioe_policy *policy)
{
	return ioe_is_loaded(state_of(policy)) ? 0 : IOE_ERR_ARGUMENT;
}

uint32_t ioe_policy_time(const struct ioe_policy *policy)
{
	return state_of(policy)->now;
}

#ifdef CONFIG_IOE_LOGIN
uint32_t ioe_policy_clock(const struct ioe_policy *policy)
{
	return state_of(policy)->clock != 0 ? state_of(policy)->clock : ioe_policy_time(policy);
}
#endif

void ioe_policy_bulletin(const struct ioe_policy *policy, uint32_t *number, uint32_t *issued)
{
	*number = state_of(policy)->bulletin_number;
#ifdef CONFIG_IOE_BULLETIN
	*issued = state_of(policy)->bulletin_time;
#else
	*issued = 0;
#endif
}

int ioe_policy_entries(const struct ioe_policy *policy, struct ioe_field *entries)
{
	const struct policy *state = state_of(policy);

	IOE_TRY(ioe_policy_argument_check(policy));
	*entries = (struct ioe_field){state->storage, state->len};
	return state->lost_revocation || state->lost_bulletin ? IOE_ERR_FULL : 0;
}

bool ioe_policy_next(struct ioe_field *entries, uint8_t kind, struct ioe_field *value)
{
	while (entries->len > 0) {
		const uint8_t *entry = entries->data;

		*value = (struct ioe_field){entry + POLICY_ENTRY_HEADER_SIZE,
					    ioe_get_be16(entry + 1)};
		entries->data = value->data + value->len;
		entries->len -= POLICY_ENTRY_HEADER_SIZE + value->len;
		if (entry[0] == kind) {
			return true;
		}
	}
	return false;
}

struct ioe_field ioe_policy_find(const struct ioe_policy *policy, uint8_t kind)
{
	struct ioe_field entries = {state_of(policy)->storage, state_of(policy)->len};
	struct ioe_field value;

	return ioe_policy_next(&entries, kind, &value) ? value : (struct ioe_field){0};
}

#ifdef CONFIG_IOE_BULLETIN
uint64_t ioe_policy_order(const struct ioe_policy *policy)
{
	return (uint64_t)state_of(policy)->term << 32 | state_of(policy)->bulletin_number;
}

/* Empty if the bulletin does not name it. */
static struct ioe_field first_gateway(const struct ioe_policy *policy)
{
	const struct ioe_field value = ioe_policy_find(policy, POLICY_GATEWAYS);

	return (struct ioe_field){value.data, value.len - (value.len > 0)};
}

bool ioe_policy_is_further_gateway(const struct ioe_policy *policy, struct ioe_field identity)
{
	const struct ioe_field first = first_gateway(policy);
	const struct ioe_field name = ioe_name_of(identity);

	return first.len > 0 && first.data[first.len] == '/' && name.len > first.len &&
	       memcmp(name.data, first.data, first.len + 1) == 0;
}

static bool is_first_gateway(const struct ioe_policy *policy, struct ioe_field name)
{
	return ioe_fields_equal(ioe_name_of(name), first_gateway(policy));
}

bool ioe_policy_answers_to(const struct ioe_policy *policy, struct ioe_field identity,
			   struct ioe_field name)
{
	return ioe_identity_has_name(identity, name) ||
	       (is_first_gateway(policy, name) && ioe_policy_is_further_gateway(policy, identity));
}

uint32_t ioe_policy_tree(const struct ioe_policy *policy)
{
	return state_of(policy)->tree;
}

void ioe_policy_note_proven(const struct ioe_policy *policy, struct policy_peer *peer)
{
	ioe_put_be32(peer->tree, state_of(policy)->tree);
}

static int check_root(const struct ioe_policy *policy, const uint8_t *root)
{
	const struct ioe_field offered = {root, IOE_TREE_HASH_SIZE};

	return ioe_fields_equal(ioe_policy_find(policy, POLICY_TREE), offered) ? 0 : IOE_ERR_FORGED;
}

int ioe_tree_lend(const struct ioe_tree *tree, struct ioe_policy *policy)
{
	struct ioe_tree_view *view = &((struct policy *)policy)->view;

	IOE_TRY(check_root(policy, tree->root));
	view->names = tree->names;
	view->count = tree->count;
	return 0;
}

int ioe_bulletin_apply_proof(struct ioe_policy *policy, const uint8_t *proof, size_t proof_len)
{
	uint8_t root[IOE_TREE_HASH_SIZE];
	struct ioe_tree_gap gap;

	IOE_TRY(ioe_is_loaded(policy) ? 0 : IOE_ERR_ARGUMENT);
	IOE_TRY(ioe_tree_follow(root, &gap, (struct ioe_field){proof, proof_len}));
	IOE_TRY(check_root(policy, root));
	((struct policy *)policy)->view.gap = gap;
	return 0;
}

static int check_tree(const struct ioe_policy *policy, struct ioe_field identity,
		      const struct policy_peer *peer)
{
	const struct policy *state = state_of(policy);

	if (state->tree == 0 || (peer != NULL && ioe_get_be32(peer->tree) == state->tree) ||
	    is_first_gateway(policy, identity) || ioe_policy_is_further_gateway(policy, identity)) {
		return 0;
	}
	return ioe_tree_admit(&state->view, ioe_name_of(identity), ioe_generation_of(identity));
}
#else
uint64_t ioe_policy_order(const struct ioe_policy *policy)
{
	return state_of(policy)->bulletin_number;
}

#define check_tree(policy, identity, peer) ((void)(peer), 0)
#endif

/* `peer` may be NULL. */
static int admit(const struct ioe_policy *policy, struct ioe_field identity,
		 const struct policy_peer *peer)
{
	const struct ioe_field name = ioe_name_of(identity);
	const uint32_t expires = ioe_expiry_of(identity);
	const uint32_t now = state_of(policy)->now;
	struct ioe_field entries;
	struct ioe_field revoked;

	IOE_TRY(ioe_policy_entries(policy, &entries));
	while (ioe_policy_next(&entries, POLICY_REVOKED_IDENTITY, &revoked)) {
		if (revoked.len == 4 + name.len &&
		    memcmp(revoked.data + 4, name.data, name.len) == 0 &&
		    ioe_generation_of(identity) <= ioe_get_be32(revoked.data)) {
			return IOE_ERR_REVOKED;
		}
	}
	IOE_TRY(check_tree(policy, identity, peer));
	if (expires == 0) {
		return 0;
	}
	if (now == 0) {
		return IOE_ERR_NO_TIME;
	}
	return now < expires ? 0 : IOE_ERR_EXPIRED;
}

int ioe_policy_admit(const struct ioe_policy *policy, struct ioe_field identity)
{
	return admit(policy, identity, NULL);
}

int ioe_policy_check(const struct ioe_policy *policy, const struct ioe_identity *identity)
{
	uint8_t bytes[IOE_IDENTITY_MAX_SIZE];
	struct ioe_field encoded;

	IOE_TRY(ioe_identity_encode(&encoded, bytes, identity));
	return ioe_policy_admit(policy, encoded);
}

/* The entries in which to look for a role's keys: the bulletin's, if it lists any. */
static struct ioe_field keys_in_force(const struct policy *policy, enum ioe_key_role role)
{
	struct ioe_field record;

	if (policy->len > policy->own_len) {
		const struct ioe_field listed = {policy->storage + policy->own_len,
						 policy->len - policy->own_len};
		struct ioe_field rest = listed;

		if (ioe_policy_next(&rest, (uint8_t)(POLICY_KEY + role), &record)) {
			return listed;
		}
	}
	return (struct ioe_field){policy->storage, policy->own_len};
}

struct ioe_field ioe_policy_current_key(const struct ioe_policy *policy, enum ioe_key_role role,
					enum ioe_type type)
{
	struct ioe_field entries = keys_in_force(state_of(policy), role);
	struct ioe_field record;

	while (ioe_policy_next(&entries, (uint8_t)(POLICY_KEY + role), &record)) {
		if (record.len > IOE_FRAME_SIZE && record.data[0] == type) {
			return (struct ioe_field){record.data + IOE_HEADER_SIZE,
						  record.len - IOE_FRAME_SIZE};
		}
	}
	return (struct ioe_field){0};
}

/* A login authority is over 1 KB, which a new cls authority must not force into every bulletin. */
static bool is_other_family(enum ioe_key_role role, uint8_t suite, struct ioe_field record)
{
	const uint8_t other =
		suite <= IOE_CLS_P160 ? IOE_TYPE_LOGIN_AUTHORITY : IOE_TYPE_CLS_AUTHORITY;

	return role == IOE_KEY_AUTHORITY && record.len > 0 && record.data[0] == other;
}

bool ioe_policy_has_retired(const struct ioe_policy *policy, enum ioe_key_role role, uint8_t suite,
			    struct ioe_field key)
{
	struct ioe_field entries = keys_in_force(state_of(policy), role);
	struct ioe_field record;
	bool lists_others = false;

	while (ioe_policy_next(&entries, (uint8_t)(POLICY_KEY + role), &record)) {
		if (record.len >= IOE_FRAME_SIZE + key.len &&
		    record.data[IOE_HEADER_SIZE - 1] == suite &&
		    memcmp(record.data + IOE_HEADER_SIZE, key.data, key.len) == 0) {
			return false;
		}
		lists_others |= !is_other_family(role, suite, record);
	}
	return lists_others || (role == IOE_KEY_ISSUER && state_of(policy)->lost_issuers);
}

int ioe_policy_admit_key(const struct ioe_policy *policy, enum ioe_key_role role, uint8_t suite,
			 struct ioe_field key)
{
	struct ioe_field entries;

	IOE_TRY(ioe_policy_entries(policy, &entries));
	return ioe_policy_has_retired(policy, role, suite, key) ? IOE_ERR_REVOKED : 0;
}

int ioe_policy_admit_peer(const struct ioe_policy *policy, const struct policy_peer *peer)
{
	if (peer->authority_len > 0) {
		IOE_TRY(ioe_policy_admit_key(
			policy, IOE_KEY_AUTHORITY, peer->suite,
			(struct ioe_field){peer->authority, peer->authority_len}));
	}
	return admit(policy, ioe_kept(&peer->id), peer);
}

int ioe_policy_key(const struct ioe_policy *policy, uint8_t *key, size_t *key_len,
		   enum ioe_key_role role, size_t index)
{
	struct ioe_field entries;
	struct ioe_field record;

	if (role < IOE_KEY_AUTHORITY || role > IOE_KEY_PROVIDER) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_policy_argument_check(policy));
	/* Issuers outlast an overflow, since only a later bulletin can end it. */
	if (role != IOE_KEY_ISSUER || state_of(policy)->lost_issuers) {
		IOE_TRY(ioe_policy_entries(policy, &entries));
	}
	entries = keys_in_force(state_of(policy), role);
	do {
		if (!ioe_policy_next(&entries, (uint8_t)(POLICY_KEY + role), &record)) {
			return IOE_ERR_NOT_FOUND;
		}
	} while (index-- > 0);
	IOE_TRY(ioe_output_check_apart(key, key_len, record.len, &record, 1));
	ioe_append(key, record);
	*key_len = record.len;
	return 0;
}
