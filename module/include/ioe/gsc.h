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

/**
 * The stack that the member's calls need on a Cortex-M, apart from the random generator's. It is
 * 4.5 KB on an M0, M0+ or M23, and CONFIG_IOE_GSC_SMALL can halve it.
 */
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

/**
 * A loaded member key. With its table it has over 3 KB, so make it static. It is secret, so
 * ioe_wipe() it when you are done.
 */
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
	/** The associated data. */
	const uint8_t *ad;
	/** Its length. */
	size_t ad_len;
	/** The message. */
	const uint8_t *message;
	/** Its length. */
	size_t message_len;
	/** A buffer for the plaintext. ioe_gsc_verify_batch() does not use it. */
	uint8_t *plaintext;
	/** Its size on entry, and the plaintext's length on success. */
	size_t plaintext_len;
	/** Receives what the call for one message would return. */
	int result;
};

/**
 * @name Manager
 * @{
 */

/**
 * Creates a group.
 *
 * @param rng The random generator.
 * @param manager_key Receives the manager's secret. Whoever holds that can admit members.
 * @param group_key Receives the public key. Receivers must get that over a trusted channel.
 */
int ioe_gsc_setup(const struct ioe_rng *rng, uint8_t manager_key[IOE_GSC_MANAGER_KEY_SIZE],
		  uint8_t group_key[IOE_GSC_GROUP_KEY_SIZE]);

/**
 * Admits a member.
 *
 * @param rng The random generator.
 * @param member_key Receives the member's secret. Deliver it over a confidential, authenticated
 *        channel.
 * @param roster_entry Receives the manager's record of the member, which is secret too. Store it
 *        before you deliver the key: without it the member can be neither traced nor revoked.
 * @param manager_key The manager's secret.
 * @param manager_key_len Its length in bytes.
 * @param identity Labels the entry. No receiver sees it, so its expiry takes effect only through
 *        ioe_gsc_revoke_lapsed().
 */
int ioe_gsc_join(const struct ioe_rng *rng, uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE],
		 uint8_t roster_entry[IOE_GSC_ROSTER_ENTRY_SIZE], const uint8_t *manager_key,
		 size_t manager_key_len, const struct ioe_identity *identity);

/**
 * Verifies a message and names its sender, revoked or not. It does not decrypt. Each entry of the
 * roster adds to its time.
 *
 * @param group The loaded group.
 * @param sender Receives the identity in the sender's entry.
 * @param position Receives the index of that entry in the roster.
 * @param roster The entries from ioe_gsc_join(), end to end.
 * @param roster_len Its length in bytes.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param message The message, as it was sent.
 * @param message_len Its length in bytes.
 * @retval IOE_ERR_NOT_FOUND The message is authentic but no entry matches.
 * @retval IOE_ERR_MISMATCH An entry is from another group.
 */
int ioe_gsc_trace(const struct ioe_gsc_group *group, struct ioe_identity *sender, size_t *position,
		  const uint8_t *roster, size_t roster_len, const uint8_t *ad, size_t ad_len,
		  const uint8_t *message, size_t message_len);

/**
 * Makes the record that revokes a member, for ioe_gsc_group_revoke().
 *
 * Whoever sees it can recognise all of that member's messages, past ones included.
 *
 * @param revocation Receives the record.
 * @param roster_entry The member's entry, from ioe_gsc_join().
 * @param roster_entry_len Its length in bytes.
 */
int ioe_gsc_revoke(uint8_t revocation[IOE_GSC_REVOCATION_SIZE], const uint8_t *roster_entry,
		   size_t roster_entry_len);

/**
 * Revokes, in the group's policy, every member whose identity that policy finds revoked or expired.
 * Call it before you issue a bulletin.
 *
 * As any revocation does, it links all of those members' messages. The `ioe` command therefore
 * gives each member a new key for each period instead.
 *
 * @param group The loaded group.
 * @param roster The entries from ioe_gsc_join(), end to end.
 * @param roster_len Its length in bytes.
 * @return The errors of ioe_gsc_group_revoke(), and IOE_ERR_NO_TIME.
 */
int ioe_gsc_revoke_lapsed(struct ioe_gsc_group *group, const uint8_t *roster, size_t roster_len);

/** @} */

/**
 * @name Member
 * @{
 */

/**
 * Checks a member's key, and loads it for sending. Without CONFIG_IOE_GSC_SMALL, it also builds a
 * table that makes sending faster.
 *
 * It does not check the key against the group, so that a sender needs no pairing. Every receiver
 * refuses the messages of a wrong key.
 *
 * @param member Receives the loaded key.
 * @param member_key What ioe_gsc_join() made.
 * @param member_key_len Its length in bytes.
 */
int ioe_gsc_member_load(struct ioe_gsc_member *member, const uint8_t *member_key,
			size_t member_key_len);

/**
 * Loads a receiver's public key, for sending to.
 *
 * @param destination Receives the loaded key.
 * @param destination_key The public key, which must have come over a trusted channel.
 * @param destination_key_len Its length in bytes.
 */
int ioe_gsc_destination_load(struct ioe_gsc_destination *destination,
			     const uint8_t *destination_key, size_t destination_key_len);

/**
 * Encrypts a message to its receivers, and signs it as some member of the group.
 *
 * The message shows the plaintext's length and the number of receivers. If the generator is stuck,
 * it also shows when a member sends the same plaintext twice.
 *
 * @param member The sender's loaded key.
 * @param rng The random generator.
 * @param message Receives IOE_GSC_MESSAGE_SIZE() bytes. It must not overlap an input.
 * @param message_len The buffer's size on entry, and the length written on success.
 * @param destinations The receivers.
 * @param destination_count How many there are, from 1 to IOE_GSC_RECEIVERS_MAX.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param plaintext What to send: at most IOE_GSC_PLAINTEXT_MAX bytes.
 * @param plaintext_len Its length in bytes.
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
 * @param rng The random generator.
 * @param receiver_key Receives the secret, which opens every message ever sent to this receiver.
 * @param destination_key Receives the public key, to which members send.
 */
int ioe_gsc_receiver_keygen(const struct ioe_rng *rng,
			    uint8_t receiver_key[IOE_GSC_RECEIVER_KEY_SIZE],
			    uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE]);

/**
 * Writes a receiver's public key again.
 *
 * @param destination_key Receives the public key.
 * @param receiver_key The receiver's secret.
 * @param receiver_key_len Its length in bytes.
 */
int ioe_gsc_destination_key(uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE],
			    const uint8_t *receiver_key, size_t receiver_key_len);

/**
 * Loads the group to trust.
 *
 * @param group Receives the loaded group.
 * @param policy Says who is revoked, and is lent for the group's life. With NULL, nobody is.
 * @param group_key The group's public key.
 * @param group_key_len Its length in bytes.
 */
int ioe_gsc_group_load(struct ioe_gsc_group *group, struct ioe_policy *policy,
		       const uint8_t *group_key, size_t group_key_len);

/**
 * Adds a revocation to the group's policy. Applying it again changes nothing. Each revoked member
 * adds to the time that every message takes to verify. Receivers that take bulletins do not need
 * this call.
 *
 * @param group The loaded group.
 * @param revocation What ioe_gsc_revoke() made. It is not signed, so it must have come from the
 *        manager over a trusted channel.
 * @param revocation_len Its length in bytes.
 * @retval IOE_ERR_FULL As for ioe_policy_revoke().
 * @retval IOE_ERR_MISMATCH The revocation is for another group.
 * @retval IOE_ERR_ARGUMENT The group has no policy.
 */
int ioe_gsc_group_revoke(struct ioe_gsc_group *group, const uint8_t *revocation,
			 size_t revocation_len);

/**
 * Verifies that an unrevoked member sent a message, as a relay can without any secret.
 *
 * @param group The loaded group.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param message The message, as it was sent.
 * @param message_len Its length in bytes.
 * @retval IOE_ERR_FORGED Not from this group, or the message or associated data differ.
 * @retval IOE_ERR_REVOKED From a revoked member, or the policy has retired the group.
 * @retval IOE_ERR_FULL The policy could not take a revocation or a bulletin.
 * @retval IOE_ERR_NO_PROOF The bulletin hides its revoked members: see ioe_bulletin_reveal().
 */
int ioe_gsc_verify(const struct ioe_gsc_group *group, const uint8_t *ad, size_t ad_len,
		   const uint8_t *message, size_t message_len);

/**
 * Verifies a message, then decrypts it. It does not detect a replay; a reading does (transport.h).
 *
 * @param group The loaded group.
 * @param plaintext Receives the plaintext, for which the message's length less IOE_GSC_OVERHEAD
 *        suffices. It must not overlap an input.
 * @param plaintext_len The buffer's size on entry, and the length written on success.
 * @param receiver_key The receiver's secret.
 * @param receiver_key_len Its length in bytes.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param message The message, as it was sent.
 * @param message_len Its length in bytes.
 * @retval IOE_ERR_RECEIVER Authentic, but for other receivers, or its sender filled this
 *        receiver's slot wrongly. ioe_gsc_verify() cannot see the latter.
 * @return Also the errors of ioe_gsc_verify().
 */
int ioe_gsc_unsigncrypt(const struct ioe_gsc_group *group, uint8_t *plaintext,
			size_t *plaintext_len, const uint8_t *receiver_key, size_t receiver_key_len,
			const uint8_t *ad, size_t ad_len, const uint8_t *message,
			size_t message_len);

/**
 * Verifies many messages, which share their pairings, and says which are bad.
 *
 * @param group The loaded group.
 * @param rng The random generator.
 * @param items The messages. Each receives a result of its own.
 * @param count How many there are, from 0 to IOE_BATCH_MAX.
 * @return 0 if every item's result is, or else the first that is not. Every result is written,
 *        unless `items` or `count` is itself refused.
 */
int ioe_gsc_verify_batch(const struct ioe_gsc_group *group, const struct ioe_rng *rng,
			 struct ioe_gsc_batch_item *items, size_t count);

/**
 * Verifies and decrypts many messages. No plaintext may overlap any item's inputs.
 *
 * @param group The loaded group.
 * @param rng The random generator.
 * @param items The messages. Each receives a result of its own.
 * @param count How many there are, from 0 to IOE_BATCH_MAX.
 * @param receiver_key The receiver's secret.
 * @param receiver_key_len Its length in bytes.
 * @return The same as ioe_gsc_verify_batch().
 */
int ioe_gsc_unsigncrypt_batch(const struct ioe_gsc_group *group, const struct ioe_rng *rng,
			      struct ioe_gsc_batch_item *items, size_t count,
			      const uint8_t *receiver_key, size_t receiver_key_len);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* IOE_GSC_H_ */
