/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Anonymous group signcryption on BLS12-381. The receiver alone reads a message, and learns
 * only that some unrevoked member sent it. The group's manager can trace the sender.
 * See keys.h for the conventions.
 *
 * Sending needs CONFIG_IOE_GSC; the manager's and receiver's calls need CONFIG_IOE_GSC_VERIFY.
 */

#ifndef IOE_GSC_H_
#define IOE_GSC_H_

#include <ioe/keys.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @name Exact sizes @{ */
#define IOE_GSC_MANAGER_KEY_SIZE     135
#define IOE_GSC_GROUP_KEY_SIZE       103
#define IOE_GSC_MEMBER_KEY_SIZE      183
#define IOE_GSC_ROSTER_ENTRY_SIZE    124
#define IOE_GSC_REVOCATION_SIZE      47
#define IOE_GSC_RECEIVER_KEY_SIZE    87
#define IOE_GSC_DESTINATION_KEY_SIZE 55
/** @} */

/** A message is this much longer than its plaintext. */
#define IOE_GSC_OVERHEAD      291
/** Longest plaintext. */
#define IOE_GSC_PLAINTEXT_MAX 1048576UL

/** Stack that the member's calls need on a Cortex-M, apart from the random generator's. */
#define IOE_GSC_SEND_STACK_SIZE 4096
/** The same for any call here. */
#define IOE_GSC_STACK_SIZE      18432

/** A loaded member key with its multiplication table. Secret: ioe_wipe() it when done. */
struct ioe_gsc_member {
	uint64_t opaque[407];
};

/** A receiver's public key, loaded for sending to. */
struct ioe_gsc_destination {
	uint64_t opaque[25];
};

/** One slot of a group's list of revoked members. */
struct ioe_gsc_revoked {
	uint64_t opaque[4];
};

/** A group's public key, loaded for verifying, and its revoked members. */
struct ioe_gsc_group {
	uint64_t opaque[53];
};

/** @name Manager @{ */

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
 * @param identity     Labels the entry only. No receiver sees it, so nothing enforces its
 *                     rights or expiry: to end a membership, revoke it.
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

/** @} @name Member @{ */

/** Loads a key that ioe_gsc_join() made, and builds its table. */
int ioe_gsc_member_load(struct ioe_gsc_member *member, const uint8_t *member_key,
			size_t member_key_len);

/** Loads a receiver's public key. It must have come over a trusted channel. */
int ioe_gsc_destination_load(struct ioe_gsc_destination *destination,
			     const uint8_t *destination_key, size_t destination_key_len);

/**
 * Encrypts to one receiver and signs as the group.
 *
 * @param message Needs plaintext_len + IOE_GSC_OVERHEAD bytes. It must not overlap an input.
 */
int ioe_gsc_signcrypt(const struct ioe_gsc_member *member, const struct ioe_rng *rng,
		      uint8_t *message, size_t *message_len,
		      const struct ioe_gsc_destination *destination, const uint8_t *ad,
		      size_t ad_len, const uint8_t *plaintext, size_t plaintext_len);

/** @} @name Receiver @{ */

/**
 * Creates a receiver's key pair. It is tied to no group.
 *
 * @param receiver_key    Secret. It opens every message ever sent to this receiver.
 * @param destination_key Public. Members send to it.
 */
int ioe_gsc_receiver_keygen(const struct ioe_rng *rng,
			    uint8_t receiver_key[IOE_GSC_RECEIVER_KEY_SIZE],
			    uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE]);

/**
 * Loads the group to trust, with nobody revoked: apply the stored revocations next.
 *
 * @param revoked Slots for revoked members, lent for the group's life; NULL and 0 for none.
 */
int ioe_gsc_group_load(struct ioe_gsc_group *group, struct ioe_gsc_revoked *revoked,
		       size_t revoked_count, const uint8_t *group_key, size_t group_key_len);

/**
 * Refuses a member from now on. Applying a revocation again changes nothing.
 *
 * A revocation is not signed: it must have come from the manager over a trusted channel.
 *
 * @retval IOE_ERR_FULL     No slot is free. Rather than accept that member, the group then
 *                          refuses every message until it is loaded again with more slots.
 * @retval IOE_ERR_MISMATCH The revocation is for another group.
 */
int ioe_gsc_group_revoke(struct ioe_gsc_group *group, const uint8_t *revocation,
			 size_t revocation_len);

/**
 * Verifies a message, then decrypts it. It does not detect a replay.
 *
 * @param plaintext Needs message_len - IOE_GSC_OVERHEAD bytes. It must not overlap an input.
 * @retval IOE_ERR_FORGED   Not from this group, or the message or associated data differ.
 * @retval IOE_ERR_REVOKED  From a revoked member.
 * @retval IOE_ERR_RECEIVER Authentic, but for another receiver.
 * @retval IOE_ERR_FULL     The group could not take a revocation.
 */
int ioe_gsc_unsigncrypt(const struct ioe_gsc_group *group, uint8_t *plaintext,
			size_t *plaintext_len, const uint8_t *receiver_key, size_t receiver_key_len,
			const uint8_t *ad, size_t ad_len, const uint8_t *message,
			size_t message_len);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* IOE_GSC_H_ */
