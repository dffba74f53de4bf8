/* SPDX-License-Identifier: Apache-2.0 */

/* The policy as schemes and bulletins see it: a list of entries, each a kind, a length and a value.
 */

#ifndef IOE_SCHEMES_POLICY_H_
#define IOE_SCHEMES_POLICY_H_

#include <ioe/cls.h>

#include "schemes/revocation_tree.h"
#include "wire/identity.h"

#define POLICY_ENTRY_HEADER_SIZE 3
#define POLICY_HASH_SIZE         32
#define POLICY_RIGHTS_KEY_SIZE   8
#define POLICY_MEMBER_SIZE       (IOE_POLICY_MEMBER_SIZE - POLICY_ENTRY_HEADER_SIZE)

/* docs/formats.md has a table that is made from these comments. */
enum policy_kind {
	/* A generation (4), and a name's bytes. That name is revoked up to and including it. */
	POLICY_REVOKED_IDENTITY = 0x01,
	/* The fields of a gsc revocation. */
	POLICY_REVOKED_MEMBER = 0x02,
	/* A whole term, which says who signs this bulletin. */
	POLICY_TERM = 0x03,
	/* The root (32) of the tree of revoked names. */
	POLICY_TREE = 0x04,
	/*
	 * The bytes of the first gateway's name, and then 0 or a slash. With a slash, each name
	 * that begins with the whole value is a further gateway's. Gateways need no proof.
	 */
	POLICY_GATEWAYS = 0x05,
	/* A revoked member, encrypted to the first gateway. */
	POLICY_HIDDEN_MEMBER = 0x06,
	/*
	 * The SHA-256 of the record of groups and rights, and a state (1). Lasting gsc keys that
	 * have lapsed are 0, none; 1, hidden here; or 2, only in the lists. A receiver that lacks
	 * them refuses every member.
	 */
	POLICY_LISTS = 0x07,
	/*
	 * The start (8) of a name's key in the tree, and rights (4). That device should renew if
	 * its own differ.
	 */
	POLICY_RIGHTS = 0x08,
	/*
	 * A record's type (1) and its SHA-256. That is the current login provider or login
	 * authority, to be fetched; or the post-quantum issuer, while devices move over to it.
	 */
	POLICY_KEY_HASH = 0x09,
	/*
	 * The suite (1) and the signature of a classical bulletin, which has this one's number and
	 * time, and the entries after this entry.
	 */
	POLICY_CLASSICAL = 0x0a,
	/*
	 * Plus a role, and the value is a whole key: 1 for a cls or login authority, 2 a group, 3
	 * an issuer, 4 a destination and 5 a provider, which may be in any encoding.
	 */
	POLICY_KEY = 0x10,
};

/* Which gsc members have lapsed, as far as their lasting keys go. */
enum policy_members {
	POLICY_MEMBERS_NONE = 0,
	POLICY_MEMBERS_HIDDEN = 1,
	POLICY_MEMBERS_IN_LISTS = 2,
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
#ifdef CONFIG_IOE_LOGIN
	/* A service's clock, or 0. After a restart, `now` is ahead of it for a while. */
	uint32_t clock;
#endif
#ifdef CONFIG_IOE_BULLETIN
	uint32_t bulletin_time;
	uint32_t term;
	/* From the root, or 0 if there is no tree. */
	uint32_t tree;
	struct ioe_tree_view view;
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
#ifdef CONFIG_IOE_BULLETIN
	/* The tree under which it was admitted, so that it needs no second proof. */
	uint8_t tree[4];
#endif
};

/* Whether a scheme may keep this pointer. */
int ioe_policy_argument_check(const struct ioe_policy *policy);

/* 0 if it has none. */
uint32_t ioe_policy_time(const struct ioe_policy *policy);
/* The time that a hello is dated and judged by. Unlike an expiry's, it must not run ahead. */
uint32_t ioe_policy_clock(const struct ioe_policy *policy);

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

/* The value of the first entry of that kind, or an empty field. */
struct ioe_field ioe_policy_find(const struct ioe_policy *policy, uint8_t kind);

/* The bulletin's term, and below that its number: later bulletins have higher ones. */
uint64_t ioe_policy_order(const struct ioe_policy *policy);

#ifdef CONFIG_IOE_BULLETIN
/* Whether that identity has the encoded name, or is a further gateway where that is the first's. */
bool ioe_policy_answers_to(const struct ioe_policy *policy, struct ioe_field identity,
			   struct ioe_field name);
bool ioe_policy_is_further_gateway(const struct ioe_policy *policy, struct ioe_field identity);
/* Not 0 if it has a tree, and the same for as long as that is. */
uint32_t ioe_policy_tree(const struct ioe_policy *policy);
/* The policy then needs no proofs, and keeps the names until it has another tree. */
int ioe_tree_lend(const struct ioe_tree *tree, struct ioe_policy *policy);
/* For a peer that was just admitted. */
void ioe_policy_note_proven(const struct ioe_policy *policy, struct policy_peer *peer);
#else
#define ioe_policy_answers_to(policy, identity, name)   ioe_identity_has_name(identity, name)
#define ioe_policy_is_further_gateway(policy, identity) false
#define ioe_policy_tree(policy)                         0
#define ioe_policy_note_proven(policy, peer)
#endif

/* Adds an entry of its own, of any kind. */
int ioe_policy_add(struct ioe_policy *policy, uint8_t kind, const uint8_t *value, size_t len);

int ioe_policy_check_entries(struct ioe_field entries);
/* Puts an authentic bulletin in force, if its entries are well formed. */
int ioe_policy_replace(struct ioe_policy *policy, uint64_t order, uint32_t issued,
		       struct ioe_field entries);

#endif /* IOE_SCHEMES_POLICY_H_ */
