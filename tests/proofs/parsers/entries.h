/* SPDX-License-Identifier: Apache-2.0 */

/* A policy's entries. The proof `entries` covers their walk, and the other proofs use its model. */

#ifndef IOE_TESTS_PROOF_ENTRIES_H_
#define IOE_TESTS_PROOF_ENTRIES_H_

#include "proof.h"

/* What the readers of each kind rely on. */
static inline bool suits_its_kind(uint8_t kind, size_t len)
{
	switch (kind) {
	case POLICY_REVOKED_MEMBER:
	case POLICY_HIDDEN_MEMBER:
		return len == POLICY_MEMBER_SIZE;
	case POLICY_TREE:
		return len == POLICY_HASH_SIZE;
	case POLICY_LISTS:
		return len == 1 + POLICY_HASH_SIZE;
	default:
		return len <= UINT16_MAX;
	}
}

/* With any entries, of which one walk finds at most BOUND. */
struct policy *any_policy(void);

#endif /* IOE_TESTS_PROOF_ENTRIES_H_ */
