/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A fleet's life after enrolment: bulletins from the authority (CONFIG_IOE_BULLETIN), and readings
 * that a gateway accepts only once (CONFIG_IOE_READING). See keys.h for the conventions.
 *
 * Each call needs the stack of the scheme under it: cls, pqid for its bulletins, or gsc for an
 * anonymous reading.
 */

#ifndef IOE_TRANSPORT_H_
#define IOE_TRANSPORT_H_

#include <ioe/cls.h>
#include <ioe/gsc.h>
#include <ioe/login.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @name Bulletins
 * @{
 */

#define IOE_BULLETIN_KEY_MAX_SIZE                                                                  \
	(7 + IOE_LARGER_(1 + 2 * IOE_CLS_SCALAR_MAX_SIZE, IOE_PQID_(IOE_PQ_SECRET_)))
#define IOE_BULLETIN_ISSUER_MAX_SIZE                                                               \
	(7 + IOE_LARGER_(1 + IOE_CLS_SCALAR_MAX_SIZE, IOE_PQID_(IOE_PQ_PUBLIC_)))
/** A bulletin is at most this much longer than the entries of its policy. */
#define IOE_BULLETIN_MAX_OVERHEAD                                                                  \
	(11 + IOE_LARGER_(1 + 2 * IOE_CLS_SCALAR_MAX_SIZE, IOE_PQID_(IOE_PQ_SIGNATURE_)))
/** Most bytes of entries: 14,000 revoked identities of the longest kind. */
#define IOE_BULLETIN_ENTRIES_MAX 1048576UL

/**
 * Creates the key that signs bulletins and nothing else.
 *
 * @param key    Secret. Whoever holds it can revoke anyone and replace every other key.
 * @param issuer Public. Devices must get it over a trusted channel.
 * @param suite  An ioe_cls_suite or, in a post-quantum fleet, an ioe_login_suite of pqid.
 */
int ioe_bulletin_keygen(const struct ioe_rng *rng, uint8_t *key, size_t *key_len, uint8_t *issuer,
			size_t *issuer_len, unsigned int suite);

/**
 * Signs the policy's time and all its entries. A bulletin is complete in itself: whatever it
 * leaves out is no longer revoked or listed.
 *
 * @param policy Built afresh from the authority's records: it must hold no bulletin itself.
 * @param number At least 1, and above that of every earlier bulletin. Store it before sending.
 * @retval IOE_ERR_NO_TIME The policy has no time.
 */
int ioe_bulletin_issue(const struct ioe_policy *policy, const struct ioe_rng *rng,
		       uint8_t *bulletin, size_t *bulletin_len, const uint8_t *key, size_t key_len,
		       uint32_t number);

/**
 * Verifies a bulletin, puts its entries in place of the last one's, and advances the time to it.
 *
 * Store a bulletin that gives 0 or IOE_ERR_FULL, and apply it after each start before any other.
 * One of a later term may have a lower number, and sets the time even if that is earlier.
 *
 * @param issuer The key that signed it, or the root that signed its term.
 * @retval IOE_ERR_REPEATED It has the number of the one in force.
 * @retval IOE_ERR_STALE    It has a lower number.
 * @retval IOE_ERR_REVOKED  The policy lists other issuers, and not this one.
 * @retval IOE_ERR_FULL     It is authentic but does not fit. The policy then refuses everyone
 *                          until a later one fits, or it is started again with more storage. It
 *                          keeps the listed issuers, or else trusts no issuer either.
 */
int ioe_bulletin_apply(struct ioe_policy *policy, const uint8_t *issuer, size_t issuer_len,
		       const uint8_t *bulletin, size_t bulletin_len);

/** The number of the bulletin in force, or 0, which tells a device whether it has missed one. */
int ioe_bulletin_number(const struct ioe_policy *policy, uint32_t *number);

/**
 * The root that the bulletin in force names. Store it, and give it as the issuer from then on: it
 * verifies every later term, and a thief of the bulletin key cannot replace it.
 *
 * @retval IOE_ERR_NOT_FOUND The fleet has none.
 */
int ioe_bulletin_root(const struct ioe_policy *policy, uint8_t *root, size_t *root_len);

/** With a million revoked names. With 10,000 a proof has at most 491 bytes. */
#define IOE_PROOF_MAX_SIZE 683

/**
 * Takes a peer's proof, where the bulletin has no room for all revoked names. The policy keeps the
 * latest, so give it just before that peer's signature, or each message of its handshake.
 *
 * @retval IOE_ERR_FORGED It is not of this bulletin's tree.
 */
int ioe_bulletin_apply_proof(struct ioe_policy *policy, const uint8_t *proof, size_t proof_len);

/**
 * Decrypts the revoked gsc members of the bulletin in force, with the key of the fleet's first
 * gateway. Call it after each bulletin. It needs CONFIG_IOE_GSC_VERIFY.
 *
 * @retval IOE_ERR_RECEIVER They are encrypted to another.
 * @retval IOE_ERR_NO_PROOF They did not fit, and only the gateways' lists have them.
 */
int ioe_bulletin_reveal(struct ioe_policy *policy, const uint8_t *receiver_key,
			size_t receiver_key_len);

/** @} */

/**
 * @name Epochs and the replay cache
 * @{
 */

/**
 * An epoch: the generation of the gateway's identity, and a number that the gateway counts up. A
 * replacement's epochs thus follow all of its predecessor's, whose readings it refuses.
 */
#define IOE_EPOCH(generation, number) ((uint64_t)(generation) << 32 | (uint32_t)(number))

#define IOE_EPOCH_ANNOUNCEMENT_MAX_SIZE (78 + IOE_IDENTITY_MAX_SIZE + 3 * IOE_CLS_SCALAR_MAX_SIZE)

/** What a gateway tells its sensors. */
struct ioe_announcement {
	uint64_t epoch;
	/** The Unix time, or 0 if it has none. */
	uint32_t time;
	/** The number of its bulletin, or 0. */
	uint32_t bulletin;
	/** At a sensor: the highest number that it has both held and heard announced. */
	uint32_t confirmed;
};

/** Seconds past its bulletin's time to which a sensor believes a gateway: 90 days. */
#define IOE_TIME_HORIZON 7776000UL

/** Most slots in a cache. */
#define IOE_REPLAY_SLOTS_MAX 65535U
/** A signed reading is accepted, once, unless one with a counter this much higher came first. */
#define IOE_REPLAY_WINDOW    64

/** A record of docs/formats.md, to be stored as it is. */
struct ioe_replay_slot {
	uint8_t bytes[43];
};

/** Where a cache survives a restart. */
struct ioe_replay_store {
	/** Returns 0 once the slot would survive a power cut, or anything else on failure. */
	int (*write)(void *context, size_t index, const struct ioe_replay_slot *slot);
	void *context;
};

/** The readings accepted in the current epoch and the one before. One thread at a time. */
struct ioe_replay_cache {
	uint64_t opaque[7];
};

/**
 * Starts an empty cache, and writes all its slots to the store.
 *
 * @param slots One for the cache itself and, in each of two epochs, one for each signing sender
 *              and each anonymous reading. Lent for the cache's life.
 * @param store May be NULL: the cache must then be created anew after each start.
 * @param epoch Must be above every epoch in which this gateway has accepted a reading.
 * @retval IOE_ERR_STORAGE The store failed, and the cache is left unloaded.
 */
int ioe_replay_create(struct ioe_replay_cache *cache, struct ioe_replay_slot *slots,
		      size_t slot_count, const struct ioe_replay_store *store, uint64_t epoch);

/**
 * Resumes a cache whose slots the caller has read back from the store.
 *
 * @retval IOE_ERR_CORRUPT A slot is damaged or missing. Create the cache in a later epoch; to know
 *                         one, store each epoch apart from the slots before you enter it.
 */
int ioe_replay_load(struct ioe_replay_cache *cache, struct ioe_replay_slot *slots,
		    size_t slot_count, const struct ioe_replay_store *store);

/**
 * Moves to the next epoch. Readings of the one that ends are still accepted; those of the one
 * before are refused from now on, which frees their slots.
 *
 * @retval IOE_ERR_EXHAUSTED This generation has no epoch left.
 */
int ioe_replay_advance(struct ioe_replay_cache *cache);

/** The epoch to announce, and how many more slots it should take. Advance while that is 0. */
int ioe_replay_status(const struct ioe_replay_cache *cache, uint64_t *epoch, size_t *room);

/**
 * Signs an announcement, at the gateway.
 *
 * @retval IOE_ERR_MISMATCH The epoch is not of the gateway's generation.
 */
int ioe_epoch_announce(const struct ioe_cls_signer *gateway, const struct ioe_rng *rng,
		       uint8_t *announcement, size_t *announcement_len,
		       const struct ioe_announcement *news);

/**
 * Verifies an announcement, at a sensor.
 *
 * The time only rises, and no further than IOE_TIME_HORIZON, so that a stolen gateway cannot make
 * everyone expire. A build with CONFIG_IOE_BULLETIN takes none before its first bulletin. The epoch
 * falls only at the first announcement that names the policy's bulletin, and from then on those
 * that name an earlier bulletin are refused.
 *
 * @param known What the sensor has heard, at first zeros. Store it, and give its time to
 *              ioe_policy_set_time().
 * @retval IOE_ERR_MISMATCH Someone else announced it.
 * @retval IOE_ERR_STALE    It is of an earlier epoch or bulletin.
 */
int ioe_epoch_accept(const struct ioe_cls_verifier *verifier, struct ioe_announcement *known,
		     const uint8_t *gateway_name, size_t gateway_name_len,
		     const uint8_t *announcement, size_t announcement_len);

/** @} */

/**
 * @name Readings
 * @{
 */

/** A signed reading is at most this much longer than its payload. */
#define IOE_READING_MAX_OVERHEAD (17 + IOE_IDENTITY_MAX_SIZE + 3 * IOE_CLS_SCALAR_MAX_SIZE)
/** The size of an anonymous one. */
#define IOE_READING_ANONYMOUS_SIZE(payload_len, receivers)                                         \
	(8 + IOE_GSC_MESSAGE_SIZE(payload_len, receivers))
/** Longest payload. */
#define IOE_READING_PAYLOAD_MAX IOE_GSC_PLAINTEXT_MAX

/**
 * Makes a reading that names its sender. The payload is not encrypted.
 *
 * @param reading Must not overlap an input.
 * @param counter Higher than in this sender's earlier readings of the epoch. A repeat leaks
 *                nothing, but the gateway refuses it.
 */
int ioe_reading_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
		     uint8_t *reading, size_t *reading_len, uint64_t epoch, uint32_t counter,
		     const uint8_t *ad, size_t ad_len, const uint8_t *payload, size_t payload_len);

/**
 * Verifies a signed reading, and stores that it did before it releases the payload. A valid
 * signature may enter the verifier's cache even if the reading is then refused.
 *
 * @retval IOE_ERR_REPEATED It was accepted before.
 * @retval IOE_ERR_STALE    It is of another epoch, or its counter is too far behind to tell.
 * @retval IOE_ERR_FULL     No slot is free, or the policy overflowed.
 * @retval IOE_ERR_STORAGE  The store failed; the reading may be offered again.
 * @return Also the errors of ioe_cls_verify().
 */
int ioe_reading_verify(struct ioe_cls_verifier *verifier, struct ioe_replay_cache *cache,
		       struct ioe_identity *sender, uint8_t *payload, size_t *payload_len,
		       const uint8_t *ad, size_t ad_len, const uint8_t *reading,
		       size_t reading_len);

/**
 * Makes an encrypted reading that shows only its group and epoch. The arguments are those of
 * ioe_gsc_signcrypt(). ioe_gsc_verify(), its batch form and ioe_gsc_trace() take it too.
 */
int ioe_reading_signcrypt(const struct ioe_gsc_member *member, const struct ioe_rng *rng,
			  uint8_t *reading, size_t *reading_len, uint64_t epoch,
			  const struct ioe_gsc_destination *destinations, size_t destination_count,
			  const uint8_t *ad, size_t ad_len, const uint8_t *payload,
			  size_t payload_len);

/** Opens an anonymous reading, with the errors of ioe_gsc_unsigncrypt() and ioe_reading_verify().
 */
int ioe_reading_unsigncrypt(const struct ioe_gsc_group *group, struct ioe_replay_cache *cache,
			    uint8_t *payload, size_t *payload_len, const uint8_t *receiver_key,
			    size_t receiver_key_len, const uint8_t *ad, size_t ad_len,
			    const uint8_t *reading, size_t reading_len);

/**
 * These two are ioe_cls_verify_batch() and ioe_gsc_unsigncrypt_batch() for readings, and do NOT
 * detect a replay: they are for an archive, or for a backend that keeps its own record of what it
 * has taken. An item's `message` is a whole reading; `public_key` and `signature` are not used.
 */
int ioe_reading_audit(const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
		      struct ioe_cls_batch_scratch *scratch, struct ioe_cls_batch_item *items,
		      size_t count);
int ioe_reading_audit_anonymous(const struct ioe_gsc_group *group, const struct ioe_rng *rng,
				struct ioe_gsc_batch_item *items, size_t count,
				const uint8_t *receiver_key, size_t receiver_key_len);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* IOE_TRANSPORT_H_ */
