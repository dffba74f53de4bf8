/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A *policy* is what a device knows of its fleet today: the time, who is revoked, and which keys
 * are current.
 *
 * Verifiers, groups, handshakes and sessions keep a pointer to a policy and consult it on every
 * call, so a change applies at once, to cached peers and live sessions too. Do not change a policy
 * while another thread is in such a call. A bulletin (transport.h) is a signed copy of the
 * authority's policy.
 *
 * Where a call accepts a NULL policy, that stands for an empty one that has not been told the time.
 */

#ifndef IOE_POLICY_H_
#define IOE_POLICY_H_

#include <ioe/keys.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @name Bytes of storage that each entry takes
 * @{
 */
/** A revoked identity. */
#define IOE_POLICY_IDENTITY_SIZE(name_len) (7 + (name_len))
/** A revoked gsc member. */
#define IOE_POLICY_MEMBER_SIZE             43
/** A listed key. */
#define IOE_POLICY_KEY_SIZE(key_len)       (3 + (key_len))
/** @} */

/** Longest key in a policy. */
#define IOE_POLICY_KEY_MAX 65535U

/**
 * What a listed key is for. List the current key first, then any that overlaps or follows it.
 *
 * The first three are trust anchors. Once a policy lists any key in one of those roles, whatever
 * rests on a key that it does not list is refused with IOE_ERR_REVOKED.
 */
enum ioe_key_role {
	/** A cls or login authority. Listing one kind does not retire the other. */
	IOE_KEY_AUTHORITY = 1,
	/** A gsc group key. */
	IOE_KEY_GROUP = 2,
	/** A key that verifies bulletins. */
	IOE_KEY_ISSUER = 3,
	/** A gsc destination key, for members to send to. */
	IOE_KEY_GATEWAY = 4,
	/** A service provider's public key, in any encoding. */
	IOE_KEY_PROVIDER = 5,
};

/** A policy. It lives in RAM, and its entries lie in storage that you lend it. */
struct ioe_policy {
	IOE_OPAQUE_(15, IOE_AVR_POLICY_);
};

/**
 * Starts a policy with no entries and no time.
 *
 * @param policy Receives the policy.
 * @param storage Holds the entries, and is lent for the policy's life; NULL and 0 for none.
 * @param storage_len Its length in bytes.
 */
int ioe_policy_init(struct ioe_policy *policy, uint8_t *storage, size_t storage_len);

/**
 * Tells the policy the time, which it needs in order to judge an expiry.
 *
 * Its time never runs backwards, so take it only from a source that you trust: an earlier value
 * changes nothing. Until it has a time, from here or from a bulletin, every identity with an expiry
 * is refused. If only bulletins set the time, an identity lasts until one is issued after its
 * expiry.
 *
 * @param policy The policy.
 * @param now The Unix time.
 */
int ioe_policy_set_time(struct ioe_policy *policy, uint32_t now);

/**
 * Refuses a name in this generation and all earlier ones. No bulletin undoes that. A replacement
 * can be enrolled under the same name with a higher generation.
 *
 * @param policy The policy.
 * @param identity The name and the generation.
 * @retval IOE_ERR_FULL There is no room. Rather than accept that identity, the policy then refuses
 *        everyone until it is started again with more storage.
 */
int ioe_policy_revoke(struct ioe_policy *policy, const struct ioe_identity *identity);

/**
 * Applies the test that every scheme applies to a peer.
 *
 * @param policy The policy, or NULL.
 * @param identity The peer.
 * @retval IOE_ERR_REVOKED Its name is revoked in this generation.
 * @retval IOE_ERR_EXPIRED The time has reached its expiry.
 * @retval IOE_ERR_NO_TIME It has an expiry, and the policy has no time.
 * @retval IOE_ERR_FULL The policy could not take a revocation or a bulletin.
 * @retval IOE_ERR_NO_PROOF It needs ioe_bulletin_apply_proof() for this name.
 */
int ioe_policy_check(const struct ioe_policy *policy, const struct ioe_identity *identity);

/**
 * Lists a public key, after those already in its role. While a bulletin lists keys in that role,
 * those count instead.
 *
 * @param policy The policy.
 * @param role What the key is for.
 * @param key The public key.
 * @param key_len Its length in bytes.
 * @retval IOE_ERR_TYPE The key is not of the kind that the role takes.
 * @retval IOE_ERR_FULL There is no room; nothing else changes.
 */
int ioe_policy_add_key(struct ioe_policy *policy, enum ioe_key_role role, const uint8_t *key,
		       size_t key_len);

/**
 * Copies out a listed key.
 *
 * @param policy The policy.
 * @param key Receives the key.
 * @param key_len The buffer's size on entry, and the length written on success.
 * @param role What the key is for.
 * @param index Its place among the keys in that role, where 0 is the current one.
 * @retval IOE_ERR_NOT_FOUND The role has fewer keys.
 */
int ioe_policy_key(const struct ioe_policy *policy, uint8_t *key, size_t *key_len,
		   enum ioe_key_role role, size_t index);

#ifdef __cplusplus
}
#endif

#endif /* IOE_POLICY_H_ */
