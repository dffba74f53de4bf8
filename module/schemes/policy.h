/* SPDX-License-Identifier: Apache-2.0 */

/* The policy as schemes and bulletins see it: a list of entries, each a kind, a length and a value.
 */

#ifndef IOE_SCHEMES_POLICY_H_
#define IOE_SCHEMES_POLICY_H_

#include <ioe/cls.h>

#include "wire/identity.h"

#define POLICY_ENTRY_HEADER_SIZE 3
#define POLICY_MEMBER_SIZE       (IOE_POLICY_MEMBER_SIZE - POLICY_ENTRY_HEADER_SIZE)

enum policy_kind {
	/* A generation and a name. */
	POLICY_REVOKED_IDENTITY = 0x01,
	/* The fields of a gsc revocation. */
	POLICY_REVOKED_MEMBER = 0x02,
	/* Plus the role. */
	POLICY_KEY = 0x10,
};

struct policy {
	uint32_t loaded;
	/* Something found no room, so the list can no longer vouch for anyone. */
	bool lost_revocation;
	bool lost_bulletin;
	bool lost_issuers;
	/* 0 until known. */
	uint32_t now;
	uint32_t bulletin_number;
#ifdef CONFIG_IOE_BULLETIN
	uint32_t bulletin_time;
#endif
	/* The entries added by calls, then the bulletin's. */
	uint8_t *storage;
	size_t capacity;
	size_t own_len;
	size_t len;
};

/* The other end of a session, and the authority that vouched for it, if any. */
struct policy_peer {
	struct ioe_kept_identity id;
	uint8_t suite;
	uint8_t authority_len;
	uint8_t authority[1 + IOE_CLS_SCALAR_MAX_SIZE];
};

/* Whether a scheme may keep this pointer. */
int ioe_policy_argument_check(const struct ioe_policy *policy);

/* 0 if it has none. */
uint32_t ioe_policy_time(const struct ioe_policy *policy);

/* These take NULL too. The first fails if the entries are incomplete. */
int ioe_policy_entries(const struct ioe_policy *policy, struct ioe_field *entries);
int ioe_policy_admit(const struct ioe_policy *policy, struct ioe_field identity);
/* For a trust anchor, given as the suite and fields of its record, or a login authority's
 * fingerprint. */
int ioe_policy_admit_key(const struct ioe_policy *policy, enum ioe_key_role role, uint8_t suite,
			 struct ioe_field key);
int ioe_policy_admit_peer(const struct ioe_policy *policy, const struct policy_peer *peer);
/* As ioe_policy_admit_key() but without regard to overflow, for the bulletin that may end it. */
bool ioe_policy_has_retired(const struct ioe_policy *policy, enum ioe_key_role role, uint8_t suite,
			    struct ioe_field key);

/* The fields of the first listed key of that type, or an empty field. */
struct ioe_field ioe_policy_current_key(const struct ioe_policy *policy, enum ioe_key_role role,
					enum ioe_type type);

/* The number and the time of the bulletin in force, or zeros. */
void ioe_policy_bulletin(const struct ioe_policy *policy, uint32_t *number, uint32_t *issued);

/* Moves well-formed `entries` past the next one of that kind, if there is one. */
bool ioe_policy_next(struct ioe_field *entries, uint8_t kind, struct ioe_field *value);

int ioe_policy_revoke_member(struct ioe_policy *policy, const uint8_t member[POLICY_MEMBER_SIZE]);

/* Puts an authentic bulletin in force, if its entries are well formed. */
int ioe_policy_replace(struct ioe_policy *policy, uint32_t number, uint32_t issued,
		       struct ioe_field entries);

#endif /* IOE_SCHEMES_POLICY_H_ */
