/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A revoked member's id names its reports, so a bulletin encrypts it. The authority made the
 * gateway's receiver key, which therefore serves as a shared one, and the signature covers the
 * rest.
 */

#include <string.h>

#include "arch/bytes.h"
#include "schemes/gsc/scheme.h"
#include "schemes/policy.h"
#include "transport/issuing.h"

/* The first hidden member is all zeros, which shows whether the key is right. */
static const uint8_t nobody[POLICY_MEMBER_SIZE];

struct cipher {
	struct ioe_field key;
	uint32_t number, issued, index;
};

static int apply_pad(uint8_t member[POLICY_MEMBER_SIZE], const struct cipher *cipher)
{
	uint8_t pad[POLICY_MEMBER_SIZE];
	uint8_t place[12];

	ioe_put_be32(place, cipher->number);
	ioe_put_be32(place + 4, cipher->issued);
	ioe_put_be32(place + 8, cipher->index);
	IOE_TRY(ioe_hash_to_bytes(&ioe_gsc_domain, pad, sizeof(pad), "hidden",
				  IOE_FIELDS(cipher->key, {place, sizeof(place)})));
	for (size_t i = 0; i < sizeof(pad); i++) {
		member[i] ^= pad[i];
	}
	ioe_declassify(member, POLICY_MEMBER_SIZE);
	return 0;
}

/* Turns each entry of the one kind into the other, in the policy's own storage. */
IOE_SECRET_FRAME static int convert(struct ioe_policy *policy, struct cipher *cipher, uint8_t from,
				    uint8_t to)
{
	uint8_t *storage = ((struct policy *)policy)->storage;
	struct ioe_field entries;
	struct ioe_field value;

	IOE_TRY(ioe_policy_entries(policy, &entries));
	for (; ioe_policy_next(&entries, from, &value); cipher->index++) {
		uint8_t *member = storage + (value.data - storage);

		IOE_TRY(apply_pad(member, cipher));
		member[-POLICY_ENTRY_HEADER_SIZE] = to;
	}
	return 0;
}

int ioe_bulletin_hide(struct ioe_policy *policy, const uint8_t *receiver_key,
		      size_t receiver_key_len, uint32_t number)
{
	struct cipher cipher = {
		{receiver_key, receiver_key_len}, number, ioe_policy_time(policy), 0};

	return ioe_clear_stack(
		G1_DEPTH, convert(policy, &cipher, POLICY_REVOKED_MEMBER, POLICY_HIDDEN_MEMBER));
}

IOE_SECRET_FRAME static int reveal(struct ioe_policy *policy, struct ioe_field key)
{
	const struct ioe_field lists = ioe_policy_find(policy, POLICY_LISTS);
	const struct ioe_field first = ioe_policy_find(policy, POLICY_HIDDEN_MEMBER);
	uint8_t *storage = ((struct policy *)policy)->storage;
	struct cipher cipher = {.key = key};
	uint8_t trial[POLICY_MEMBER_SIZE];

	if (lists.len == 0 || lists.data[POLICY_HASH_SIZE] == POLICY_MEMBERS_NONE) {
		return 0;
	}
	if (lists.data[POLICY_HASH_SIZE] != POLICY_MEMBERS_HIDDEN || first.len == 0) {
		return IOE_ERR_NO_PROOF;
	}
	ioe_policy_bulletin(policy, &cipher.number, &cipher.issued);
	ioe_append(trial, first);
	IOE_TRY(apply_pad(trial, &cipher));
	if (memcmp(trial, nobody, sizeof(nobody)) != 0) {
		return IOE_ERR_RECEIVER;
	}
	IOE_TRY(convert(policy, &cipher, POLICY_HIDDEN_MEMBER, POLICY_REVOKED_MEMBER));
	/* None is left that the policy lacks. */
	storage[lists.data - storage + POLICY_HASH_SIZE] = POLICY_MEMBERS_NONE;
	return 0;
}

int ioe_bulletin_reveal(struct ioe_policy *policy, const uint8_t *receiver_key,
			size_t receiver_key_len)
{
	if (!ioe_is_loaded(policy) || receiver_key == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	return ioe_clear_stack(G1_DEPTH,
			       reveal(policy, (struct ioe_field){receiver_key, receiver_key_len}));
}
