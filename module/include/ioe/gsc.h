/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Anonymous group signcryption on BLS12-381. Its receivers alone read a message, and learn
 * only that some unrevoked member sent it. The group's manager can trace the sender.
 * See keys.h for the conventions.
 *
 * Sending needs CONFIG_IOE_GSC; the manager's and receiver's calls need CONFIG_IOE_GSC_VERIFY.
 */

#ifndef IOE_GSC_H_
#define IOE_GSC_H_

#include <ioe/policy.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @name Exact sizes
 * @{
 */
#define IOE_GSC_MANAGER_KEY_SIZE     135
#define IOE_GSC_GROUP_KEY_SIZE       103
#define IOE_GSC_MEMBER_KEY_SIZE      183
#define IOE_GSC_ROSTER_ENTRY_SIZE    124
#define IOE_GSC_REVOCATION_SIZE      47
#define IOE_GSC_RECEIVER_KEY_SIZE    87
#define IOE_GSC_DESTINATION_KEY_SIZE 55
/** @} */

/** A message to one receiver is this much longer than its plaintext. */
#define IOE_GSC_OVERHEAD 291
/** The size of a message to any number of receivers. */
#define IOE_GSC_MESSAGE_SIZE(plaintext_len, receivers)                                             \
	((plaintext_len) + IOE_GSC_OVERHEAD + ((receivers) > 1 ? 1 + 24 * (receivers) : 0))
/** Most receivers of one message. */
#define IOE_GSC_RECEIVERS_MAX 255U
/** Longest plaintext. */
#define IOE_GSC_PLAINTEXT_MAX 1048576UL

/** Stack that the member's calls need on a Cortex-M, apart from the random generator's. */
#if defined(__ARM_ARCH_6M__) || defined(__ARM_ARCH_8M_BASE__)
#define IOE_GSC_SEND_STACK_SIZE 4608
#elif defined(CONFIG_IOE_GSC_SMALL) && defined(CONFIG_IOE_ARITH_CORTEX_M) &&                       \
	defined(CONFIG_IOE_SYMMETRIC_SMALL) && !defined(CONFIG_IOE_SHA3)
#define IOE_GSC_SEND_STACK_SIZE 2048
#else
#define IOE_GSC_SEND_STACK_SIZE 4096
#endif
/** The same for any call here. */
#define IOE_GSC_STACK_SIZE 18432

/** A loaded member key, with its table if it has one. Secret: ioe_wipe() it when done. */
struct ioe_gsc_member {
#ifdef CONFIG_IOE_GSC_SMALL
	uint64_t opaque[43];
#else
	uint64_t opaque[409];
#endif
};

/** A receiver's public key, loaded for sending to. */
struct ioe_gsc_destination {
	uint64_t opaque[25];
};

/** A group's public key, loaded for verifying. */
struct ioe_gsc_group {
	uint64_t opaque[54];
};

/** One message in a batch. The first members are the arguments of ioe_gsc_unsigncrypt(). */
struct ioe_gsc_batch_item {
	const uint8_t *ad;
	size_t ad_len;
	const uint8_t *message;
	size_t message_len;
	/** ioe_gsc_verify_batch() leaves these two alone. */
	uint8_t *plaintext;
	size_t plaintext_len;
	/** What the call for one message would return. */
	int result;
};

/**
 * @name Manager
 * @{
 */

/**
 * Creates a group.
 *
 * @param manager_key Secret. Whoever holds it can admit members.
 * @param group_key   Public. Receivers must get it over a trusted channel.
 */
int ioe_gsc_setup(const struct ioe_rng *rng, uint8_t manager_key[IOE_GSC_MANAGER_KEY_SIZE],
		  uint8_t group_key[IOE_GSC_GROUP_KEY_SIZE]);

/**
 * Admits a member.
 *
 * @param member_key   Secret. Deliver it over a confidential, authenticated channel.
 * @param roster_entry Secret. Store it before delivering the key: without it the member can
 *                     be neither traced nor revoked.
 * @param identity     Labels the entry only. No receiver sees it, so its expiry takes effect
 *                     through ioe_gsc_revoke_lapsed().
 */
int ioe_gsc_join(const struct ioe_rng *rng, uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE],
		 uint8_t roster_entry[IOE_GSC_ROSTER_ENTRY_SIZE], const uint8_t *manager_key,
		 size_t manager_key_len, const struct ioe_identity *identity);

/**
 * Verifies a message and names its sender, revoked or not. It does not decrypt.
 *
 * @param position The index of the sender's entry in the roster.
 * @param roster   Entries from ioe_gsc_join(), end to end.
 * @retval IOE_ERR_NOT_FOUND The message is authentic but no entry matches.
 * @retval IOE_ERR_MISMATCH  An entry is from another group.
 */
int ioe_gsc_trace(const struct ioe_gsc_group *group, struct ioe_identity *sender, size_t *position,
		  const uint8_t *roster, size_t roster_len, const uint8_t *ad, size_t ad_len,
		  const uint8_t *message, size_t message_len);

/**
 * Makes the record that revokes a member, for ioe_gsc_group_revoke().
 *
 * Whoever sees it can recognise all of that member's messages, past ones included.
 */
int ioe_gsc_revoke(uint8_t revocation[IOE_GSC_REVOCATION_SIZE], const uint8_t *roster_entry,
		   size_t roster_entry_len);

/**
 * Revokes, in the group's policy, every member whose identity that policy finds revoked or
 * expired. Call it before issuing a bulletin. As any revocation does, it links their messages.
 *
 * @return The errors of ioe_gsc_group_revoke(), and IOE_ERR_NO_TIME.
 */
int ioe_gsc_revoke_lapsed(struct ioe_gsc_group *group, const uint8_t *roster, size_t roster_len);

/** @} */

/**
 * @name Member
 * @{
 */

/** Loads a key that ioe_gsc_join() made. Without CONFIG_IOE_GSC_SMALL, it builds a table. */
int ioe_gsc_member_load(struct ioe_gsc_member *member, const uint8_t *member_key,
			size_t member_key_len);

/** Loads a receiver's public key. It must have come over a trusted channel. */
int ioe_gsc_destination_load(struct ioe_gsc_destination *destination,
			     const uint8_t *destination_key, size_t destination_key_len);

/**
 * Encrypts to 1 to IOE_GSC_RECEIVERS_MAX receivers, and signs as the group.
 *
 * @param message Needs IOE_GSC_MESSAGE_SIZE() bytes. It must not overlap an input.
 * @retval IOE_ERR_REPEATED A receiver is listed twice.
 */
int ioe_gsc_signcrypt(const struct ioe_gsc_member *member, const struct ioe_rng *rng,
		      uint8_t *message, size_t *message_len,
		      const struct ioe_gsc_destination *destinations, size_t destination_count,
		      const uint8_t *ad, size_t ad_len, const uint8_t *plaintext,
		      size_t plaintext_len);

/** @} */

/**
 * @name Receiver and relay
 * @{
 */

/**
 * Creates a receiver's key pair. It is tied to no group.
 *
 * @param receiver_key    Secret. It opens every message ever sent to this receiver.
 * @param destination_key Public. Members send to it.
 */
int ioe_gsc_receiver_keygen(const struct ioe_rng *rng,
			    uint8_t receiver_key[IOE_GSC_RECEIVER_KEY_SIZE],
			    uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE]);

/** Writes a receiver's public key again. */
int ioe_gsc_destination_key(uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE],
			    const uint8_t *receiver_key, size_t receiver_key_len);

/**
 * Loads the group to trust.
 *
 * @param policy Says who is revoked, and is lent for the group's life; NULL for nobody.
 */
int ioe_gsc_group_load(struct ioe_gsc_group *group, struct ioe_policy *policy,
		       const uint8_t *group_key, size_t group_key_len);

/**
 * Adds a revocation to the group's policy. Applying it again changes nothing.
 *
 * It is not signed: it must have come from the manager over a trusted channel. Receivers that
 * take bulletins do not need this call.
 *
 * @retval IOE_ERR_FULL     As for ioe_policy_revoke().
 * @retval IOE_ERR_MISMATCH The revocation is for another group.
 * @retval IOE_ERR_ARGUMENT The group has no policy.
 */
int ioe_gsc_group_revoke(struct ioe_gsc_group *group, const uint8_t *revocation,
			 size_t revocation_len);

/**
 * Verifies that an unrevoked member sent a message, as a relay can without any secret.
 *
 * @retval IOE_ERR_FORGED  Not from this group, or the message or associated data differ.
 * @retval IOE_ERR_REVOKED From a revoked member, or the policy has retired the group.
 * @retval IOE_ERR_FULL    The policy could not take a revocation or a bulletin.
 * @retval IOE_ERR_NO_PROOF The bulletin hides its revoked members: see ioe_bulletin_reveal().
 */
int ioe_gsc_verify(const struct ioe_gsc_group *group, const uint8_t *ad, size_t ad_len,
		   const uint8_t *message, size_t message_len);

/**
 * Verifies a message, then decrypts it. It does not detect a replay; a reading does (transport.h).
 *
 * @param plaintext message_len - IOE_GSC_OVERHEAD bytes suffice. It must not overlap an input.
 * @retval IOE_ERR_RECEIVER Authentic, but for other receivers.
 * @return Also the errors of ioe_gsc_verify().
 */
int ioe_gsc_unsigncrypt(const struct ioe_gsc_group *group, uint8_t *plaintext,
			size_t *plaintext_len, const uint8_t *receiver_key, size_t receiver_key_len,
			const uint8_t *ad, size_t ad_len, const uint8_t *message,
			size_t message_len);

/**
 * These two do the same for many messages, which share their pairings, and say which are bad.
 * No plaintext may overlap any item's inputs.
 *
 * @param count 0 to IOE_BATCH_MAX.
 * @return 0 if every item's result is, or else the first that is not. Every result is written,
 *         unless `items` or `count` is itself refused.
 */
int ioe_gsc_verify_batch(const struct ioe_gsc_group *group, const struct ioe_rng *rng,
			 struct ioe_gsc_batch_item *items, size_t count);
int ioe_gsc_unsigncrypt_batch(const struct ioe_gsc_group *group, const struct ioe_rng *rng,
			      struct ioe_gsc_batch_item *items, size_t count,
			      const uint8_t *receiver_key, size_t receiver_key_len);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* IOE_GSC_H_ */
