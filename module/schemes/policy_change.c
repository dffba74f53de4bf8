/* SPDX-License-Identifier: Apache-2.0 */

/* Changes to a policy. */

#include <string.h>

#include <ioe/gsc.h>
#include <ioe/login.h>

#include "arch/bytes.h"
#include "schemes/checks.h"
#include "schemes/policy.h"
#include "wire/identity.h"

#define FINGERPRINT_SIZE 32

IOE_ASSERT_FITS(struct policy, struct ioe_policy);

int ioe_policy_init(struct ioe_policy *policy, uint8_t *storage, size_t storage_len)
{
	if (policy == NULL || (storage == NULL && storage_len > 0)) {
		return IOE_ERR_ARGUMENT;
	}
	*(struct policy *)policy =
		(struct policy){.loaded = IOE_LOADED, .storage = storage, .capacity = storage_len};
	return 0;
}

int ioe_policy_set_time(struct ioe_policy *policy, uint32_t now)
{
	struct policy *state = (struct policy *)policy;

	if (!ioe_is_loaded(policy)) {
		return IOE_ERR_ARGUMENT;
	}
	if (now > state->now) {
		state->now = now;
	}
	return 0;
}

/* Adds an entry before the bulletin's, unless an earlier call added the same. */
static int add(struct policy *policy, uint8_t kind, struct ioe_field value)
{
	const size_t size = POLICY_ENTRY_HEADER_SIZE + value.len;
	struct ioe_field own = {policy->storage, policy->own_len};
	struct ioe_field other;

	if (ioe_overlaps(value.data, value.len, policy->storage, policy->capacity)) {
		return IOE_ERR_ARGUMENT;
	}
	while (ioe_policy_next(&own, kind, &other)) {
		if (ioe_fields_equal(other, value)) {
			return 0;
		}
	}
	if (size > policy->capacity - policy->len) {
		policy->lost_revocation |= kind < POLICY_KEY;
		return IOE_ERR_FULL;
	}

	uint8_t *entry = policy->storage + policy->own_len;

	memmove(entry + size, entry, policy->len - policy->own_len);
	entry[0] = kind;
	ioe_put_be16(entry + 1, (uint16_t)value.len);
	ioe_append(entry + POLICY_ENTRY_HEADER_SIZE, value);
	policy->own_len += size;
	policy->len += size;
	return 0;
}

int ioe_policy_revoke(struct ioe_policy *policy, const struct ioe_identity *identity)
{
	uint8_t value[IOE_IDENTITY_MAX_SIZE];
	struct ioe_field encoded;

	if (!ioe_is_loaded(policy)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_identity_encode(&encoded, value, identity));
	ioe_put_be32(value, identity->generation);
	memcpy(value + 4, identity->name, identity->name_len);
	return add((struct policy *)policy, POLICY_REVOKED_IDENTITY,
		   (struct ioe_field){value, 4U + identity->name_len});
}

/* Of a pqid public key, or of the hash that cid and lpqs have in its place. */
static size_t anchor_size(uint8_t suite)
{
	static const uint16_t pqid_sizes[] = {1312, 1952, 897, 32};

	if (suite >= IOE_PQID_MLDSA44_MLKEM768 && suite <= IOE_PQID_SPHINCS128S_MLKEM512) {
		return pqid_sizes[(suite - IOE_PQID_MLDSA44_MLKEM768) / 2];
	}
	return suite == IOE_CID_CSIDH512 || (suite >= IOE_LPQS_P503 && suite <= IOE_LPQS_P1533)
		       ? FINGERPRINT_SIZE
		       : 0;
}

/* Of the fields in a key's record, whether or not this build has the suite; 0 if there is none. */
static size_t key_size(enum ioe_type type, uint8_t suite)
{
	static const uint8_t cls_sizes[] = {
		[IOE_CLS_P256] = 33, [IOE_CLS_P384] = 49, [IOE_CLS_P192] = 25, [IOE_CLS_P160] = 21};

	if (type == IOE_TYPE_LOGIN_AUTHORITY) {
		return anchor_size(suite) > 0 ? FINGERPRINT_SIZE + anchor_size(suite) : 0;
	}
	if (type == IOE_TYPE_BULLETIN_ISSUER && suite >= sizeof(cls_sizes) &&
	    suite < IOE_CID_CSIDH512) {
		return anchor_size(suite);
	}
	if (type == IOE_TYPE_CLS_AUTHORITY || type == IOE_TYPE_BULLETIN_ISSUER) {
		return suite < sizeof(cls_sizes) ? cls_sizes[suite] : 0;
	}
	if (suite != 1) {
		return 0;
	}
	return (type == IOE_TYPE_GSC_GROUP_KEY ? IOE_GSC_GROUP_KEY_SIZE
					       : IOE_GSC_DESTINATION_KEY_SIZE) -
	       IOE_FRAME_SIZE;
}

/* A misplaced or damaged trust anchor would retire the real one in the whole fleet. */
static int check_key(enum ioe_key_role role, const uint8_t *key, size_t key_len)
{
	static const uint8_t types[] = {
		[IOE_KEY_AUTHORITY] = IOE_TYPE_CLS_AUTHORITY,
		[IOE_KEY_GROUP] = IOE_TYPE_GSC_GROUP_KEY,
		[IOE_KEY_ISSUER] = IOE_TYPE_BULLETIN_ISSUER,
		[IOE_KEY_GATEWAY] = IOE_TYPE_GSC_DESTINATION_KEY,
	};
	struct ioe_reader reader;

	if (role < IOE_KEY_AUTHORITY || role > IOE_KEY_PROVIDER) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_input_check(key, key_len, IOE_POLICY_KEY_MAX));
	if (role == IOE_KEY_PROVIDER) {
		return key_len > 0 ? 0 : IOE_ERR_LENGTH;
	}

	const bool is_login =
		role == IOE_KEY_AUTHORITY && key_len > 0 && key[0] == IOE_TYPE_LOGIN_AUTHORITY;
	const enum ioe_type type = is_login ? IOE_TYPE_LOGIN_AUTHORITY : types[role];
	const size_t size = key_size(type, ioe_read_header(&reader, type, key, key_len));

	if (size == 0) {
		ioe_read_fail(&reader, IOE_ERR_UNSUPPORTED);
	}
	ioe_read(&reader, size);
	return ioe_read_end(&reader);
}

int ioe_policy_add_key(struct ioe_policy *policy, enum ioe_key_role role, const uint8_t *key,
		       size_t key_len)
{
	if (!ioe_is_loaded(policy)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(check_key(role, key, key_len));
	return add((struct policy *)policy, (uint8_t)(POLICY_KEY + role),
		   (struct ioe_field){key, key_len});
}

/* Other kinds pass, so that a device still takes revocations from a later release's authority. */
static bool has_valid_length(uint8_t kind, size_t len)
{
	switch (kind) {
	case POLICY_REVOKED_IDENTITY:
		return len > 4 && len <= 4 + IOE_NAME_MAX;
	case POLICY_REVOKED_MEMBER:
	case POLICY_HIDDEN_MEMBER:
		return len == POLICY_MEMBER_SIZE;
	case POLICY_TREE:
		return len == POLICY_HASH_SIZE;
	case POLICY_LISTS:
	case POLICY_KEY_HASH:
		return len == 1 + POLICY_HASH_SIZE;
	case POLICY_RIGHTS:
		return len == POLICY_RIGHTS_KEY_SIZE + 4;
	default:
		return true;
	}
}

int ioe_policy_add(struct ioe_policy *policy, uint8_t kind, const uint8_t *value, size_t len)
{
	if (!ioe_is_loaded(policy)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_input_check(value, len, IOE_POLICY_KEY_MAX));
	return add((struct policy *)policy, kind, (struct ioe_field){value, len});
}

int ioe_policy_check_entries(struct ioe_field entries)
{
	struct ioe_reader reader = {.data = entries.data, .len = entries.len};

	while (reader.position < reader.len) {
		const uint8_t *header = ioe_read(&reader, POLICY_ENTRY_HEADER_SIZE);

		if (header == NULL || ioe_read(&reader, ioe_get_be16(header + 1)) == NULL ||
		    !has_valid_length(header[0], ioe_get_be16(header + 1))) {
			return IOE_ERR_ENCODING;
		}
	}
	return 0;
}

#ifdef CONFIG_IOE_BULLETIN
/* They decide who may sign the bulletin that ends the overflow. */
static void keep_issuers(struct policy *policy, struct ioe_field entries)
{
	struct ioe_field issuer;

	policy->len = policy->own_len;
	while (ioe_policy_next(&entries, POLICY_KEY + IOE_KEY_ISSUER, &issuer)) {
		const struct ioe_field entry = {issuer.data - POLICY_ENTRY_HEADER_SIZE,
						issuer.len + POLICY_ENTRY_HEADER_SIZE};

		if (entry.len > policy->capacity - policy->len) {
			policy->lost_issuers = true;
			return;
		}
		ioe_append(policy->storage + policy->len, entry);
		policy->len += entry.len;
	}
}

/* A proof or a list outlasts a bulletin that has the same tree. */
static void note_tree(struct policy *policy, struct ioe_field entries)
{
	struct ioe_field root;
	const uint32_t tree =
		ioe_policy_next(&entries, POLICY_TREE, &root) ? ioe_get_be32(root.data) | 1 : 0;

	if (tree != policy->tree) {
		policy->tree = tree;
		policy->view = (struct ioe_tree_view){0};
	}
}

int ioe_policy_replace(struct ioe_policy *policy, uint64_t order, uint32_t issued,
		       struct ioe_field entries)
{
	struct policy *state = (struct policy *)policy;
	/* A port may keep the entries within their bulletin. */
	const bool is_in_place = state->own_len == 0 && entries.data == state->storage;

	if (!is_in_place &&
	    ioe_overlaps(entries.data, entries.len, state->storage, state->capacity)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_policy_check_entries(entries));
	/* Whoever stole the last term's key may have put the time anywhere. */
	if (state->bulletin_number != 0 && order >> 32 != state->term) {
		state->now = 0;
	}
	IOE_TRY(ioe_policy_set_time(policy, issued));
	state->term = (uint32_t)(order >> 32);
	state->bulletin_number = (uint32_t)order;
	state->bulletin_time = issued;
	note_tree(state, entries);
	state->lost_bulletin = entries.len > state->capacity - state->own_len;
	if (state->lost_bulletin) {
		keep_issuers(state, entries);
		return IOE_ERR_FULL;
	}
	if (entries.len > 0 && !is_in_place) {
		ioe_append(state->storage + state->own_len, entries);
	}
	state->len = state->own_len + entries.len;
	return 0;
}
#endif
