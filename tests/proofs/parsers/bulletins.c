/* SPDX-License-Identifier: Apache-2.0 */

/* Bulletins, the policy that keeps their entries, and proofs that a name is not revoked. */

#include "entries.h"

#include "transport/bulletin.h"
#include "transport/issuing.h"

void prove_bulletins(void)
{
	const struct ioe_field issuer = any_input(), bulletin = any_input();
	struct policy *policy = any_policy();

	if (ioe_bulletin_apply((void *)policy, PARTS(issuer), PARTS(bulletin)) == 0) {
		REACH(policy->term > 0 && bulletin.data[2] == IOE_CLS_P256);
		REACH(policy->term > 0 && bulletin.data[2] == IOE_PQID_MLDSA44_MLKEM768);
	}
	PROVE(policy->own_len <= policy->len && policy->len <= policy->capacity);
}

void prove_classical_bulletins(void)
{
	const struct ioe_field bulletin = any_input();
	struct output classical = any_output();

	REACH(ioe_bulletin_classical(INTO(classical), PARTS(bulletin)) == 0);
}

void prove_policy(void)
{
	const struct ioe_policy *policy = (void *)any_policy();
	const struct ioe_field name = any_input();
	struct output key = any_output();

	ASSUME(is_name(name, 0));
	switch (nondet_byte()) {
	case 0:
		REACH(ioe_policy_admit(policy, any_identity()) == IOE_ERR_REVOKED);
		break;
	case 1:
		REACH(ioe_policy_admit_key(policy, IOE_KEY_AUTHORITY, nondet_byte(), any_input()) ==
		      IOE_ERR_REVOKED);
		break;
	case 2:
		REACH(ioe_policy_answers_to(policy, any_identity(), name));
		break;
	default:
		REACH(ioe_policy_key(policy, INTO(key), nondet_byte(), nondet_size()) == 0);
	}
}

void prove_listed_keys(void)
{
	const struct ioe_field key = any_input();
	struct policy *policy = any_policy();

	REACH(ioe_policy_add_key((void *)policy, nondet_byte(), PARTS(key)) == 0);
	PROVE(policy->own_len <= policy->len && policy->len <= policy->capacity);
}

void prove_hidden_members(void)
{
	const struct ioe_field key = any_input();

	REACH(ioe_bulletin_reveal((void *)any_policy(), PARTS(key)) == IOE_ERR_RECEIVER);
}

void prove_proofs(void)
{
	const struct ioe_field proof = any_input();

	if (ioe_bulletin_apply_proof((void *)any_policy(), PARTS(proof)) == 0) {
		PROVE(proof.len >= PROOF_AT_LEAST && proof.len <= IOE_PROOF_MAX_SIZE);
		REACH(proof.len == IOE_PROOF_MAX_SIZE);
	}
}
