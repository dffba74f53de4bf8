/* SPDX-License-Identifier: Apache-2.0 */

/* A policy that may give any answer. The proof `policy` covers the real one for these arguments. */

#include "proof.h"

int ioe_policy_argument_check(const struct ioe_policy *policy)
{
	(void)policy;
	return 0;
}

uint32_t ioe_policy_time(const struct ioe_policy *policy)
{
	(void)policy;
	return nondet_u32();
}

uint32_t ioe_policy_clock(const struct ioe_policy *policy)
{
	return ioe_policy_time(policy);
}

void ioe_policy_bulletin(const struct ioe_policy *policy, uint32_t *number, uint32_t *issued)
{
	*number = nondet_u32();
	*issued = ioe_policy_time(policy);
}

int ioe_policy_admit(const struct ioe_policy *policy, struct ioe_field identity)
{
	READABLE(identity.data, identity.len);
	REQUIRE(is_identity(identity));
	(void)policy;
	return any_result();
}

int ioe_policy_admit_key(const struct ioe_policy *policy, enum ioe_key_role role, uint8_t suite,
			 struct ioe_field key)
{
	(void)role;
	(void)suite;
	READABLE(key.data, key.len);
	(void)policy;
	return any_result();
}

int ioe_policy_admit_peer(const struct ioe_policy *policy, const struct policy_peer *peer)
{
	REQUIRE(is_peer(peer));
	(void)policy;
	return any_result();
}

bool ioe_policy_answers_to(const struct ioe_policy *policy, struct ioe_field identity,
			   struct ioe_field name)
{
	READABLE(name.data, name.len);
	REQUIRE(is_name(name, 0));
	return ioe_policy_admit(policy, identity) == 0;
}

void ioe_policy_note_proven(const struct ioe_policy *policy, struct policy_peer *peer)
{
	(void)policy;
	scramble(peer->tree, sizeof(peer->tree));
}
