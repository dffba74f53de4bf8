/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A fleet's life after enrolment: bulletins from the authority (CONFIG_IOE_BULLETIN), and readings
 * that a gateway accepts only once (CONFIG_IOE_READING). See keys.h for the conventions.
 *
 * Each call needs the stack of the scheme under it: cls, pqid for its bulletins, or gsc for an
 * anonymous reading.
 *
 * The service and a node make these calls for you, and store what has to be stored.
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

/** The longest key that signs bulletins. */
#define IOE_BULLETIN_KEY_MAX_SIZE                                                                  \
	(7 + IOE_LARGER_(1 + 2 * IOE_CLS_SCALAR_MAX_SIZE, IOE_PQID_(IOE_PQ_SECRET_)))
/** The longest issuer, which is the public half of that key. */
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
 * To replace it in a fleet with no root, list the new issuer in a bulletin that the old key signs.
 * Each device then stores the new issuer, and keeps with each stored bulletin the issuer that
 * verified it. A device that misses that bulletin cannot verify the later ones, so keep it on
 * offer.
 *
 * @param rng The random generator.
 * @param key Receives the secret. Whoever holds that can revoke anyone and replace every other key.
 * @param key_len The buffer's size on entry, and the length written on success.
 * @param issuer Receives the public key. Devices must get that over a trusted channel.
 * @param issuer_len The buffer's size on entry, and the length written on success.
 * @param suite An ioe_cls_suite or, in a post-quantum fleet, an ioe_login_suite of pqid.
 */
int ioe_bulletin_keygen(const struct ioe_rng *rng, uint8_t *key, size_t *key_len, uint8_t *issuer,
			size_t *issuer_len, unsigned int suite);

/**
 * Signs the policy's time and all its entries. A bulletin is complete in itself: whatever it leaves
 * out is no longer revoked or listed. A device that slept through several therefore needs only the
 * latest. Once a gsc group is no longer listed, leave its revoked members out.
 *
 * @param policy A policy built afresh from the authority's records. It must hold no bulletin
 *        itself.
 * @param rng The random generator.
 * @param bulletin Receives the bulletin.
 * @param bulletin_len The buffer's size on entry, and the length written on success.
 * @param key The secret from ioe_bulletin_keygen().
 * @param key_len Its length in bytes.
 * @param number At least 1, and above that of every earlier bulletin. Store it before sending.
 * @retval IOE_ERR_NO_TIME The policy has no time.
 */
int ioe_bulletin_issue(const struct ioe_policy *policy, const struct ioe_rng *rng,
		       uint8_t *bulletin, size_t *bulletin_len, const uint8_t *key, size_t key_len,
		       uint32_t number);

/**
 * Verifies a bulletin, puts its entries in place of the last one's, and advances the time to it.
 *
 * A policy lives in RAM. So store a bulletin that gives 0 or IOE_ERR_FULL, and apply it after each
 * start before any other, or a restart would let an older one back in.
 *
 * Bulletins are ordered by their term, which a root signs, and then by number. One of a later term
 * may have a lower number, and sets the time even if that is earlier. That undoes whatever a thief
 * of the bulletin key has done.
 *
 * @param policy The device's policy.
 * @param issuer The key that signed it, or the root that signed its term.
 * @param issuer_len Its length in bytes.
 * @param bulletin The bulletin.
 * @param bulletin_len Its length in bytes.
 * @retval IOE_ERR_REPEATED It has the number of the one in force.
 * @retval IOE_ERR_STALE It has a lower number.
 * @retval IOE_ERR_REVOKED The policy lists other issuers, and not this one.
 * @retval IOE_ERR_FULL It is authentic but does not fit. The policy then refuses everyone until a
 *        later one fits, or it is started again with more storage. It keeps the listed issuers, or
 *        else trusts no issuer either.
 */
int ioe_bulletin_apply(struct ioe_policy *policy, const uint8_t *issuer, size_t issuer_len,
		       const uint8_t *bulletin, size_t bulletin_len);

/**
 * Gives the number of the bulletin in force, which tells a device whether it has missed one.
 *
 * @param policy The device's policy.
 * @param number Receives the number, or 0 if there is no bulletin.
 */
int ioe_bulletin_number(const struct ioe_policy *policy, uint32_t *number);

/**
 * Gives the root that the bulletin in force names. A root is an offline key that says which key
 * signs bulletins. Store it, and give it as the issuer from then on: it verifies every later term,
 * and a thief of the bulletin key cannot replace it.
 *
 * @param policy The device's policy.
 * @param root Receives the root's public key.
 * @param root_len The buffer's size on entry, and the length written on success.
 * @retval IOE_ERR_NOT_FOUND The fleet has none.
 */
int ioe_bulletin_root(const struct ioe_policy *policy, uint8_t *root, size_t *root_len);

/** The longest proof, with a million revoked names. With 10,000 it has at most 491 bytes. */
#define IOE_PROOF_MAX_SIZE 683

/**
 * Takes a peer's proof that it is not revoked.
 *
 * Names that do not fit a bulletin go into a hash tree, and a peer is then refused with
 * IOE_ERR_NO_PROOF unless it shows that it is not in the tree. The policy keeps only the latest
 * proof, so give it just before that peer's signature, or before each message of its handshake.
 *
 * @param policy The device's policy.
 * @param proof What ioe_node_proof() gave the peer.
 * @param proof_len Its length in bytes.
 * @retval IOE_ERR_FORGED It is not of this bulletin's tree.
 */
int ioe_bulletin_apply_proof(struct ioe_policy *policy, const uint8_t *proof, size_t proof_len);

/**
 * Decrypts the revoked gsc members of the bulletin in force, with the key of the fleet's first
 * gateway. Call it after each bulletin. It needs CONFIG_IOE_GSC_VERIFY.
 *
 * @param policy The device's policy.
 * @param receiver_key The gateway's gsc secret.
 * @param receiver_key_len Its length in bytes.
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
 * An epoch is a span of time in which a gateway remembers the readings that it has taken. It is
 * named by the generation of the gateway's identity, and a number that the gateway counts up.
 *
 * A replacement's epochs thus follow all of its predecessor's, whose readings it refuses. Gateways
 * do not share a cache. Where there are several, give each a generation of its own, or put its name
 * in the associated data.
 */
#define IOE_EPOCH(generation, number) ((uint64_t)(generation) << 32 | (uint32_t)(number))

/** The longest announcement. */
#define IOE_EPOCH_ANNOUNCEMENT_MAX_SIZE (78 + IOE_IDENTITY_MAX_SIZE + 3 * IOE_CLS_SCALAR_MAX_SIZE)

/** What a gateway tells its sensors. */
struct ioe_announcement {
	/** The epoch that readings are to be made for. */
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
	/** The record, with its checksum. */
	uint8_t bytes[43];
};

/** Where a cache survives a restart. */
struct ioe_replay_store {
	/**
	 * Returns 0 once the slot would survive a power cut, or anything else on failure. A write
	 * that is cut short must leave the old slot, the new one, or damage that the checksum
	 * finds.
	 */
	int (*write)(void *context, size_t index, const struct ioe_replay_slot *slot);
	/** Is passed to `write`. */
	void *context;
};

/**
 * The readings that a gateway has accepted in the current epoch and the one before. One thread at a
 * time may use it.
 *
 * Any gsc member can fill a cache until it is traced and revoked. So give signed readings a cache
 * of their own, and advance the two in step.
 */
struct ioe_replay_cache {
	uint64_t opaque[7];
};

/**
 * Starts an empty cache, and writes all its slots to the store.
 *
 * @param cache Receives the cache.
 * @param slots One for the cache itself and, in each of two epochs, one for each signing sender and
 *        each anonymous reading. They are lent for the cache's life.
 * @param slot_count How many there are, from 2 to IOE_REPLAY_SLOTS_MAX.
 * @param store May be NULL, which spares the flash. The cache must then be created in a later epoch
 *        after each start, and readings fail until their senders have heard of that.
 * @param epoch At first `IOE_EPOCH(generation, 0)`. It must be above every epoch in which this
 *        gateway has accepted a reading.
 * @retval IOE_ERR_STORAGE The store failed, and the cache is left unloaded.
 */
int ioe_replay_create(struct ioe_replay_cache *cache, struct ioe_replay_slot *slots,
		      size_t slot_count, const struct ioe_replay_store *store, uint64_t epoch);

/**
 * Resumes a cache whose slots the caller has read back from the store.
 *
 * @param cache Receives the cache.
 * @param slots The slots as they were stored. They are lent for the cache's life.
 * @param slot_count How many there are.
 * @param store Where later changes go.
 * @retval IOE_ERR_CORRUPT A slot is damaged or missing. Create the cache in a later epoch; to know
 *        one, store each epoch apart from the slots before you enter it.
 */
int ioe_replay_load(struct ioe_replay_cache *cache, struct ioe_replay_slot *slots,
		    size_t slot_count, const struct ioe_replay_store *store);

/**
 * Moves to the next epoch. Readings of the one that ends are still accepted; those of the one
 * before are refused from now on, which frees their slots.
 *
 * @param cache The replay cache.
 * @retval IOE_ERR_EXHAUSTED This generation has no epoch left.
 */
int ioe_replay_advance(struct ioe_replay_cache *cache);

/**
 * Tells which epoch to announce, and whether it is time for the next. A full cache refuses
 * readings, and never forgets one early.
 *
 * @param cache The replay cache.
 * @param epoch Receives the current epoch.
 * @param room Receives how many more slots this epoch should take, which is half of them at most.
 *        While it is 0, call ioe_replay_advance() and announce again.
 */
int ioe_replay_status(const struct ioe_replay_cache *cache, uint64_t *epoch, size_t *room);

/**
 * Signs an announcement, at the gateway.
 *
 * @param gateway The gateway's loaded key.
 * @param rng The random generator.
 * @param announcement Receives the announcement.
 * @param announcement_len The buffer's size on entry, and the length written on success.
 * @param news What it is to say.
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
 * @param verifier The loaded authority.
 * @param known What the sensor has heard, at first zeros. Store it, and give its time to
 *        ioe_policy_set_time().
 * @param gateway_name The name of the gateway to believe.
 * @param gateway_name_len Its length in bytes.
 * @param announcement What arrived.
 * @param announcement_len Its length in bytes.
 * @retval IOE_ERR_MISMATCH Someone else announced it.
 * @retval IOE_ERR_STALE It is of an earlier epoch or bulletin.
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
 * @param signer The sensor's loaded key.
 * @param rng The random generator.
 * @param reading Receives the reading. It must not overlap an input.
 * @param reading_len The buffer's size on entry, and the length written on success.
 * @param epoch The one that the gateway last announced.
 * @param counter A number that is higher than in this sender's earlier readings of the epoch. A
 *        repeat leaks nothing, but the gateway refuses it.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param payload What to send: at most IOE_READING_PAYLOAD_MAX bytes.
 * @param payload_len Its length in bytes.
 */
int ioe_reading_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
		     uint8_t *reading, size_t *reading_len, uint64_t epoch, uint32_t counter,
		     const uint8_t *ad, size_t ad_len, const uint8_t *payload, size_t payload_len);

/**
 * Verifies a signed reading, and stores that it did before it releases the payload. A power cut can
 * therefore lose a reading, but never repeat one. A valid signature may enter the verifier's cache
 * even if the reading is then refused.
 *
 * @param verifier The loaded authority.
 * @param cache The replay cache.
 * @param sender Receives who sent it.
 * @param payload Receives the payload.
 * @param payload_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param reading What arrived.
 * @param reading_len Its length in bytes.
 * @retval IOE_ERR_REPEATED It was accepted before.
 * @retval IOE_ERR_STALE It is of another epoch, or its counter is too far behind to tell.
 * @retval IOE_ERR_FULL No slot is free, or the policy overflowed.
 * @retval IOE_ERR_STORAGE The store failed; the reading may be offered again.
 * @return Also the errors of ioe_cls_verify().
 */
int ioe_reading_verify(struct ioe_cls_verifier *verifier, struct ioe_replay_cache *cache,
		       struct ioe_identity *sender, uint8_t *payload, size_t *payload_len,
		       const uint8_t *ad, size_t ad_len, const uint8_t *reading,
		       size_t reading_len);

/**
 * Makes an encrypted reading that shows only its group and its epoch. ioe_gsc_verify(), its batch
 * form and ioe_gsc_trace() take such a reading too.
 *
 * Since the epoch shows, a sensor that is in another epoch than the rest can be told apart. A
 * gateway or a jammer can bring that about, so broadcast announcements often, and let sensors store
 * the epoch.
 *
 * @param member The sender's loaded key.
 * @param rng The random generator.
 * @param reading Receives IOE_READING_ANONYMOUS_SIZE() bytes. It must not overlap an input.
 * @param reading_len The buffer's size on entry, and the length written on success.
 * @param epoch The one that the gateway last announced.
 * @param destinations The receivers.
 * @param destination_count How many there are, from 1 to IOE_GSC_RECEIVERS_MAX.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param payload What to send: at most IOE_READING_PAYLOAD_MAX bytes.
 * @param payload_len Its length in bytes.
 */
int ioe_reading_signcrypt(const struct ioe_gsc_member *member, const struct ioe_rng *rng,
			  uint8_t *reading, size_t *reading_len, uint64_t epoch,
			  const struct ioe_gsc_destination *destinations, size_t destination_count,
			  const uint8_t *ad, size_t ad_len, const uint8_t *payload,
			  size_t payload_len);

/**
 * Opens an anonymous reading, once. Each takes a slot of the cache.
 *
 * @param group The loaded group.
 * @param cache The replay cache.
 * @param payload Receives the payload.
 * @param payload_len The buffer's size on entry, and the length written on success.
 * @param receiver_key The gateway's gsc secret.
 * @param receiver_key_len Its length in bytes.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param reading What arrived.
 * @param reading_len Its length in bytes.
 * @return The errors of ioe_gsc_unsigncrypt() and of ioe_reading_verify().
 */
int ioe_reading_unsigncrypt(const struct ioe_gsc_group *group, struct ioe_replay_cache *cache,
			    uint8_t *payload, size_t *payload_len, const uint8_t *receiver_key,
			    size_t receiver_key_len, const uint8_t *ad, size_t ad_len,
			    const uint8_t *reading, size_t reading_len);

/**
 * Verifies signed readings as ioe_cls_verify_batch() would. It does NOT detect a replay, so it is
 * for an archive, or for a backend that keeps its own record of what it has taken.
 *
 * @param verifier The loaded authority.
 * @param rng The random generator.
 * @param scratch Working memory.
 * @param items The `message` of each is a whole reading. Its `public_key` and `signature` are not
 *        used.
 * @param count How many there are, from 0 to IOE_BATCH_MAX.
 */
int ioe_reading_audit(const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
		      struct ioe_cls_batch_scratch *scratch, struct ioe_cls_batch_item *items,
		      size_t count);

/**
 * Opens anonymous readings as ioe_gsc_unsigncrypt_batch() would. It does NOT detect a replay
 * either.
 *
 * @param group The loaded group.
 * @param rng The random generator.
 * @param items The `message` of each is a whole reading.
 * @param count How many there are, from 0 to IOE_BATCH_MAX.
 * @param receiver_key The gateway's gsc secret.
 * @param receiver_key_len Its length in bytes.
 */
int ioe_reading_audit_anonymous(const struct ioe_gsc_group *group, const struct ioe_rng *rng,
				struct ioe_gsc_batch_item *items, size_t count,
				const uint8_t *receiver_key, size_t receiver_key_len);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* IOE_TRANSPORT_H_ */
