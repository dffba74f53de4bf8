/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A typed call for each operation of the service. Each waits until it is done. In Zephyr, `service`
 * is `&ioe_system_service`.
 *
 * Outputs are written on success only, and may overlap the inputs. A number or an identity that you
 * have no use for may be NULL. The service keeps one loaded key of each type, so switching between
 * two keys of a type reloads them each time.
 *
 * Beside the errors of its scheme, a call can give these:
 * - IOE_ERR_UNSUPPORTED, if this build lacks the operation or cannot use the stored key, as after a
 *   rollback. The key is left alone.
 * - IOE_ERR_CORRUPT, if the key in that handle is damaged, or the stored bulletin is.
 * - IOE_ERR_FULL if the store is full, and IOE_ERR_STORAGE if the flash has failed.
 * - IOE_ERR_DENIED, if a user thread lacks a grant, or the call is for kernel threads only.
 */

#ifndef IOE_CALLS_H_
#define IOE_CALLS_H_

#include <stdbool.h>

#include <ioe/bls.h>
#include <ioe/operations.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The compiler warns if the result is ignored. */
#define IOE_CHECKED __attribute__((warn_unused_result))

/**
 * @name Enrolment
 * The calls that add or destroy a key, lock or erase are for kernel threads only. Once the device
 * is locked, those that add or destroy one give IOE_ERR_LOCKED.
 * @{
 */

/**
 * Stores a key that was made elsewhere.
 *
 * @param service The service.
 * @param key An empty handle, for the key.
 * @param record A record of any ioe_key_type but a pending or a bls one.
 * @retval IOE_ERR_EXISTS The handle already holds a key.
 */
IOE_CHECKED int ioe_service_import(const struct ioe_service *service, ioe_handle key,
				   struct ioe_bytes record);

/**
 * Stores the public key of a bls signer.
 *
 * @param service The service.
 * @param key An empty handle, for the key.
 * @param suite The suite that the signer uses.
 * @param public_key The key.
 * @param proof Its proof of possession under IOE_BLS_POP, and otherwise empty.
 */
IOE_CHECKED int ioe_service_import_bls_peer(const struct ioe_service *service, ioe_handle key,
					    enum ioe_bls_suite suite, struct ioe_bytes public_key,
					    struct ioe_bytes proof);

/**
 * Makes a bls key on the device, and stores it.
 *
 * @param service The service.
 * @param key An empty handle, for the key.
 * @param suite The suite that it is to sign under.
 */
IOE_CHECKED int ioe_service_generate_bls(const struct ioe_service *service, ioe_handle key,
					 enum ioe_bls_suite suite);

/**
 * Makes a gsc receiver's key on the device, and stores it.
 *
 * @param service The service.
 * @param key An empty handle, for the key.
 */
IOE_CHECKED int ioe_service_generate_receiver(const struct ioe_service *service, ioe_handle key);

/**
 * Makes the secret of a cls or login key on the device, and a request for the rest of that key. It
 * may be called again before the enrolment is finished.
 *
 * @param service The service.
 * @param key An empty handle, for the key.
 * @param issuer The handle of a cls authority, or of a login's provider.
 * @param request Receives the request. Take it to the authority over a channel that you trust.
 * @param request_len The buffer's size on entry, and the length written on success.
 * @param name The name that the device asks for.
 * @param rest_of_id Is empty but for lpqs, which needs the generation, the rights and the expiry to
 *        come, in four big-endian bytes each.
 */
IOE_CHECKED int ioe_service_enrol_begin(const struct ioe_service *service, ioe_handle key,
					ioe_handle issuer, uint8_t *request, size_t *request_len,
					struct ioe_bytes name, struct ioe_bytes rest_of_id);

/**
 * Takes the authority's answer, and stores the key in place of the secret.
 *
 * @param service The service.
 * @param key The handle that was given to ioe_service_enrol_begin().
 * @param response The response. It may also be a parcel, whose other keys go to their standard
 *        handles.
 */
IOE_CHECKED int ioe_service_enrol_finish(const struct ioe_service *service, ioe_handle key,
					 struct ioe_bytes response);

/**
 * Deletes a key, and closes its channels. The flash keeps the old bytes until their sector is
 * reused.
 *
 * @param service The service.
 * @param key The handle.
 */
IOE_CHECKED int ioe_service_destroy(const struct ioe_service *service, ioe_handle key);

/**
 * Ends enrolment, across restarts. From then on no key can be added, replaced or destroyed, except
 * by a renewal. The device still follows its bulletins.
 *
 * The lock is stored twice, and either copy counts, even if it is damaged. A device also locks
 * itself if damage hides every record while its partition still has keys in it.
 *
 * @param service The service.
 */
IOE_CHECKED int ioe_service_lock(const struct ioe_service *service);

/**
 * Destroys every key, the bulletin and the time, and only then unlocks. It also erases each sector
 * of an NVS or ZMS partition once, and keeps the application's own settings.
 *
 * @param service The service.
 */
IOE_CHECKED int ioe_service_erase(const struct ioe_service *service);

/**
 * Tells what a handle holds.
 *
 * @param service The service.
 * @param key The handle.
 * @param type Receives an ioe_key_type.
 * @retval IOE_ERR_NOT_FOUND The handle is empty.
 */
IOE_CHECKED int ioe_service_describe(const struct ioe_service *service, ioe_handle key,
				     uint32_t *type);

/**
 * Gives the public half of a key.
 *
 * @param service The service.
 * @param key The handle.
 * @param public_key Receives the public key, with its proof under IOE_BLS_POP.
 * @param public_key_len The buffer's size on entry, and the length written on success.
 */
IOE_CHECKED int ioe_service_public_key(const struct ioe_service *service, ioe_handle key,
				       uint8_t *public_key, size_t *public_key_len);

/**
 * Gives a key's whole record, its secret included. No other call returns a secret key. It is for
 * kernel threads only.
 *
 * @param service The service.
 * @param key The handle.
 * @param record Receives the record.
 * @param record_len The buffer's size on entry, and the length written on success.
 * @retval IOE_ERR_DENIED The build lacks CONFIG_IOE_SERVICE_EXPORT.
 */
IOE_CHECKED int ioe_service_export(const struct ioe_service *service, ioe_handle key,
				   uint8_t *record, size_t *record_len);

/** @} */

/**
 * @name Messages
 * @{
 */

/**
 * Signs a message with cls or bls.
 *
 * @param service The service.
 * @param key The handle of the signing key.
 * @param signature Receives the signature.
 * @param signature_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param message The message.
 */
IOE_CHECKED int ioe_service_sign(const struct ioe_service *service, ioe_handle key,
				 uint8_t *signature, size_t *signature_len, struct ioe_bytes ad,
				 struct ioe_bytes message);

/**
 * Signs a message with pqid.
 *
 * @param service The service.
 * @param key The handle of the login key.
 * @param signature Receives the signature.
 * @param signature_len The buffer's size on entry, and the length written on success.
 * @param time The signer's own word on when it signed, as a Unix time, or 0.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param message The message.
 */
IOE_CHECKED int ioe_service_sign_dated(const struct ioe_service *service, ioe_handle key,
				       uint8_t *signature, size_t *signature_len, uint32_t time,
				       struct ioe_bytes ad, struct ioe_bytes message);

/**
 * Verifies a cls or bls signature.
 *
 * @param service The service.
 * @param key The handle of a cls authority, or of a bls peer.
 * @param signer Receives who made a cls signature. Check that this name and these rights may send
 *        this message.
 * @param public_key The signer's for cls, and empty for bls.
 * @param signature The signature.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param message The message.
 */
IOE_CHECKED int ioe_service_verify(const struct ioe_service *service, ioe_handle key,
				   struct ioe_identity *signer, struct ioe_bytes public_key,
				   struct ioe_bytes signature, struct ioe_bytes ad,
				   struct ioe_bytes message);

/**
 * Verifies a pqid signature.
 *
 * @param service The service.
 * @param authority The handle of the authority.
 * @param signer Receives who signed.
 * @param time Receives the time that the signer gave.
 * @param signature The signature.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param message The message.
 */
IOE_CHECKED int ioe_service_verify_dated(const struct ioe_service *service, ioe_handle authority,
					 struct ioe_identity *signer, uint32_t *time,
					 struct ioe_bytes signature, struct ioe_bytes ad,
					 struct ioe_bytes message);

/**
 * Encrypts a message and signs it as some member of the group, as ioe_gsc_signcrypt() does.
 *
 * @param service The service.
 * @param member The handle of the member's key.
 * @param destination The handle of the first receiver's public key.
 * @param count How many receivers there are, from 1 to 4, in consecutive handles.
 * @param message Receives the message.
 * @param message_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param plaintext What to send.
 */
IOE_CHECKED int ioe_service_signcrypt(const struct ioe_service *service, ioe_handle member,
				      ioe_handle destination, uint32_t count, uint8_t *message,
				      size_t *message_len, struct ioe_bytes ad,
				      struct ioe_bytes plaintext);

/**
 * Verifies and decrypts a gsc message. It does not detect a replay.
 *
 * @param service The service.
 * @param receiver The handle of the receiver's secret.
 * @param group The handle of the group.
 * @param plaintext Receives the plaintext.
 * @param plaintext_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param message What arrived.
 */
IOE_CHECKED int ioe_service_unsigncrypt(const struct ioe_service *service, ioe_handle receiver,
					ioe_handle group, uint8_t *plaintext, size_t *plaintext_len,
					struct ioe_bytes ad, struct ioe_bytes message);

/** @} */

/**
 * @name Handshakes and sessions
 * @{
 */

/**
 * Begins a handshake or a login in a new *channel*, which later holds its session. A login needs
 * the service to have the time, and its hello carries no message.
 *
 * @param service The service.
 * @param key The handle of a cls key, an idka node key or a login key.
 * @param anchor The handle of the authority for cls, that of the provider for a login, and 0 for
 *        idka.
 * @param channel Receives the channel.
 * @param first Receives the first message to send.
 * @param first_len The buffer's size on entry, and the length written on success.
 * @param name The name that the peer must prove. It is empty for a login.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 */
IOE_CHECKED int ioe_service_connect(const struct ioe_service *service, ioe_handle key,
				    ioe_handle anchor, uint32_t *channel, uint8_t *first,
				    size_t *first_len, struct ioe_bytes name, struct ioe_bytes ad);

/**
 * Prepares to answer one handshake or login, in a new channel.
 *
 * @param service The service.
 * @param key The handle of a cls key, an idka server key or a provider's key.
 * @param anchor The handle of the authority for cls, and otherwise 0.
 * @param channel Receives the channel.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 */
IOE_CHECKED int ioe_service_listen(const struct ioe_service *service, ioe_handle key,
				   ioe_handle anchor, uint32_t *channel, struct ioe_bytes ad);

/**
 * Takes the next message of a handshake, and gives what to send. A repeated message is no error.
 *
 * A login's messages are too long to keep, so there a repeat or a silence gives IOE_ERR_STATE, and
 * you send your own copy again. After a step of a login that timed out or was cancelled, close the
 * channel and start with a new hello.
 *
 * @param service The service.
 * @param key The handle that the channel was made with.
 * @param channel The channel.
 * @param peer Receives who is at the other end. Its name is empty until there is a session.
 * @param answer Receives what to send, if anything.
 * @param answer_len The buffer's size on entry, and the length written on success.
 * @param ad Is empty, but for a provider, which gives its associated data with the hello.
 * @param message What arrived, or nothing after a silence.
 */
IOE_CHECKED int ioe_service_handshake(const struct ioe_service *service, ioe_handle key,
				      uint32_t channel, struct ioe_identity *peer, uint8_t *answer,
				      size_t *answer_len, struct ioe_bytes ad,
				      struct ioe_bytes message);

/**
 * Encrypts a message in a channel's session.
 *
 * @param service The service.
 * @param key The handle that the channel was made with.
 * @param channel The channel.
 * @param message Receives the message.
 * @param message_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param plaintext What to send.
 */
IOE_CHECKED int ioe_service_seal(const struct ioe_service *service, ioe_handle key,
				 uint32_t channel, uint8_t *message, size_t *message_len,
				 struct ioe_bytes ad, struct ioe_bytes plaintext);

/**
 * Decrypts a message in a channel's session, once.
 *
 * @param service The service.
 * @param key The handle that the channel was made with.
 * @param channel The channel.
 * @param sender Receives who is at the other end.
 * @param plaintext Receives the plaintext.
 * @param plaintext_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param message What arrived.
 */
IOE_CHECKED int ioe_service_open(const struct ioe_service *service, ioe_handle key,
				 uint32_t channel, struct ioe_identity *sender, uint8_t *plaintext,
				 size_t *plaintext_len, struct ioe_bytes ad,
				 struct ioe_bytes message);

/**
 * Ends a channel's handshake or session, and frees the channel.
 *
 * @param service The service.
 * @param key The handle that the channel was made with.
 * @param channel The channel.
 */
IOE_CHECKED int ioe_service_close(const struct ioe_service *service, ioe_handle key,
				  uint32_t channel);

/** @} */

/**
 * @name The life cycle, which a node runs for you
 * @{
 */

/**
 * Sets the service's clock, as bulletins and announcements also do. It is for kernel threads only.
 *
 * The time runs on by itself, and outlasts a restart, but knows nothing of how long the power was
 * off. It never runs backwards unless the store fails, so only a bulletin of a new term or
 * ioe_service_erase() undoes a time that was set too far ahead. Announcements correct a clock that
 * gains up to one part in 1,000, and the time then stands still until it is right.
 *
 * @param service The service.
 * @param time The Unix time.
 */
IOE_CHECKED int ioe_service_set_time(const struct ioe_service *service, uint32_t time);

/**
 * Verifies a bulletin and stores it. It then applies to every operation.
 *
 * If the stored bulletin is ever damaged or missing, the service refuses every peer, and the keys
 * that follow the bulletin, with IOE_ERR_CORRUPT until that bulletin or a later one comes.
 *
 * A post-quantum bulletin takes up to 10 KB of the store, and twice that while it is replaced. On a
 * partition of 32 KB, the service deletes it to make room for the next, or for a new key. After a
 * power cut just then, the device has to fetch it again. A sensor of a mixed fleet stores only the
 * classical form once it has verified the bulletin, except while the root rolls over.
 *
 * @param service The service.
 * @param issuer The handle of the key that verifies it. If the bulletin names a root, or was signed
 *        by an issuer that the last one listed, the handle takes that key.
 * @param number Receives the bulletin's number.
 * @param bulletin The bulletin.
 * @retval IOE_ERR_FULL The store is full. The bulletin applies until a restart, so offer it again
 *        once there is room.
 */
IOE_CHECKED int ioe_service_apply_bulletin(const struct ioe_service *service, ioe_handle issuer,
					   uint32_t *number, struct ioe_bytes bulletin);

/**
 * Copies out the bulletin in force.
 *
 * @param service The service.
 * @param key From a user thread, any handle for which it has a grant. Others give 0.
 * @param number Receives its number.
 * @param bulletin Receives the bulletin.
 * @param bulletin_len The buffer's size on entry, and the length written on success.
 * @retval IOE_ERR_NOT_FOUND There is none.
 */
IOE_CHECKED int ioe_service_get_bulletin(const struct ioe_service *service, ioe_handle key,
					 uint32_t *number, uint8_t *bulletin, size_t *bulletin_len);

/**
 * Tells what the device knows of its fleet.
 *
 * @param service The service.
 * @param key The handle that `signs_post_quantum` is about, or 0. A user thread must name one for
 *        which it has a grant.
 * @param status Receives the answer.
 */
IOE_CHECKED int ioe_service_status(const struct ioe_service *service, ioe_handle key,
				   struct ioe_status *status);

/**
 * Gives hedged random bytes.
 *
 * @param service The service.
 * @param key From a user thread, any handle for which it has a grant. Others give 0.
 * @param out Receives the bytes.
 * @param len How many to give.
 */
IOE_CHECKED int ioe_service_random(const struct ioe_service *service, ioe_handle key, uint8_t *out,
				   size_t len);

/**
 * Signs an announcement at a gateway, and first begins a new epoch if one is due. After each start,
 * readings wait for an announcement. If a replay cache is damaged, it begins a later epoch. It is
 * for kernel threads only.
 *
 * @param service The service.
 * @param key The handle of the gateway's key.
 * @param announcement Receives the announcement.
 * @param announcement_len The buffer's size on entry, and the length written on success.
 */
IOE_CHECKED int ioe_service_announce_epoch(const struct ioe_service *service, ioe_handle key,
					   uint8_t *announcement, size_t *announcement_len);

/**
 * Verifies an announcement at a sensor, and takes its epoch and its time. It is for kernel threads
 * only.
 *
 * @param service The service.
 * @param authority The handle of the authority.
 * @param address The gateway's address, for an announcement that has none.
 * @param gateway_name The name of the fleet's first gateway.
 * @param announcement What arrived.
 */
IOE_CHECKED int ioe_service_accept_epoch(const struct ioe_service *service, ioe_handle authority,
					 uint32_t address, struct ioe_bytes gateway_name,
					 struct ioe_bytes announcement);

/**
 * Signs a reading, with the epoch and the counter that the service keeps.
 *
 * It reserves counters in the store 256 at a time, so after a power cut they skip and never repeat.
 * If the stored counter is damaged, it signs nothing until the next announcement.
 *
 * @param service The service.
 * @param key The handle of the signing key.
 * @param reading Receives the reading.
 * @param reading_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param payload What to send.
 * @retval IOE_ERR_NO_EPOCH No announcement has been accepted.
 */
IOE_CHECKED int ioe_service_sign_reading(const struct ioe_service *service, ioe_handle key,
					 uint8_t *reading, size_t *reading_len, struct ioe_bytes ad,
					 struct ioe_bytes payload);

/**
 * Verifies a signed reading at a gateway, and accepts it only once.
 *
 * @param service The service.
 * @param authority The handle of the authority.
 * @param sender Receives who sent it.
 * @param must_announce Receives 1 if the epoch is full, so that it is time to announce.
 * @param payload Receives the payload.
 * @param payload_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param reading What arrived.
 * @retval IOE_ERR_STORAGE The store is full or has failed.
 */
IOE_CHECKED int ioe_service_verify_reading(const struct ioe_service *service, ioe_handle authority,
					   struct ioe_identity *sender, uint32_t *must_announce,
					   uint8_t *payload, size_t *payload_len,
					   struct ioe_bytes ad, struct ioe_bytes reading);

/**
 * Makes an anonymous reading, with the epoch that the service keeps.
 *
 * @param service The service.
 * @param member The handle of the member's key.
 * @param destination The handle of the first receiver's public key.
 * @param count How many receivers there are, from 1 to 4, in consecutive handles.
 * @param reading Receives the reading.
 * @param reading_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param payload What to send.
 * @retval IOE_ERR_NO_EPOCH No announcement has been accepted.
 * @retval IOE_ERR_EXPIRED The member has no credential for the period in which that epoch began.
 */
IOE_CHECKED int ioe_service_signcrypt_reading(const struct ioe_service *service, ioe_handle member,
					      ioe_handle destination, uint32_t count,
					      uint8_t *reading, size_t *reading_len,
					      struct ioe_bytes ad, struct ioe_bytes payload);

/**
 * Opens an anonymous reading at a gateway, and accepts it only once.
 *
 * @param service The service.
 * @param receiver The handle of the receiver's secret.
 * @param group The handle of the group.
 * @param must_announce Receives 1 if the epoch is full, so that it is time to announce.
 * @param payload Receives the payload.
 * @param payload_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param reading What arrived.
 */
IOE_CHECKED int ioe_service_unsigncrypt_reading(const struct ioe_service *service,
						ioe_handle receiver, ioe_handle group,
						uint32_t *must_announce, uint8_t *payload,
						size_t *payload_len, struct ioe_bytes ad,
						struct ioe_bytes reading);

/**
 * Asks for new keys for the standard handles. It works on a locked device, and is for kernel
 * threads only.
 *
 * A renewal is due when the identity is about to expire, when the bulletin changes its rights, or
 * when one of its keys is of an earlier authority or group.
 *
 * A post-quantum device signs with its login key. Its new keys all follow from one stored seed and
 * the current authorities, so a repeated request differs only in its time, and one parcel answers
 * every repeat. Under a new authority the keys differ, and the earlier one's parcel is refused.
 *
 * Its new key comes with no proof of possession, since a third signature would not fit. A device
 * could thus have another's public key certified under its own name. That gains it nothing, since
 * it cannot sign with that key, and every signature covers its signer's name.
 *
 * @param service The service.
 * @param request Receives the request, which is empty if no renewal is due.
 * @param request_len The buffer's size on entry, and the length written on success.
 * @param anyway Whether to ask even if none is due.
 */
IOE_CHECKED int ioe_service_request_renewal(const struct ioe_service *service, uint8_t *request,
					    size_t *request_len, bool anyway);

/**
 * Opens a parcel, and stores its keys in their standard handles. After a power cut on the way, the
 * device asks again and gets the same parcel. A post-quantum device refuses every classical parcel.
 * It works on a locked device, and is for kernel threads only.
 *
 * @param service The service.
 * @param parcel The authority's answer.
 */
IOE_CHECKED int ioe_service_accept_renewal(const struct ioe_service *service,
					   struct ioe_bytes parcel);

/**
 * Says which of the gateways that have been heard readings are to be for. The service remembers
 * three. It is for kernel threads only.
 *
 * @param service The service.
 * @param address That gateway's address, or 0 for the next one.
 */
IOE_CHECKED int ioe_service_choose_gateway(const struct ioe_service *service, uint32_t address);

/**
 * Makes a query for an *annex*, which is something that the bulletin has only the hash of: a proof,
 * or a login scheme's key.
 *
 * @param service The service.
 * @param key The handle of the device's own key to ask for its proof, or 0 to ask for a key that it
 *        lacks.
 * @param query Receives the query, which is empty if no key is lacking.
 * @param query_len The buffer's size on entry, and the length written on success.
 */
IOE_CHECKED int ioe_service_request_annex(const struct ioe_service *service, ioe_handle key,
					  uint8_t *query, size_t *query_len);

/**
 * Takes an annex. A proof holds until the next, and a key goes to its standard handle. It is for
 * kernel threads only.
 *
 * @param service The service.
 * @param annex What the gateway sent.
 */
IOE_CHECKED int ioe_service_apply_annex(const struct ioe_service *service, struct ioe_bytes annex);

/**
 * Signs a reading with no associated data. It is compact if the gateway in use has said that it
 * knows the key, and otherwise whole.
 *
 * @param service The service.
 * @param key The handle of the signing key.
 * @param reading Receives the reading.
 * @param reading_len The buffer's size on entry, and the length written on success.
 * @param payload What to send.
 */
IOE_CHECKED int ioe_service_sign_compact(const struct ioe_service *service, ioe_handle key,
					 uint8_t *reading, size_t *reading_len,
					 struct ioe_bytes payload);

/**
 * Stores a channel's session as the *lasting* one, which outlasts restarts. New or destroyed keys
 * end it. It is for kernel threads only.
 *
 * @param service The service.
 * @param key The handle that the channel was made with.
 * @param channel The channel, or 0 to end the lasting session.
 */
IOE_CHECKED int ioe_service_keep_session(const struct ioe_service *service, ioe_handle key,
					 uint32_t channel);

/**
 * Encrypts a message in the lasting session. It takes a counter as a reading does, so it needs an
 * epoch. It is for kernel threads only.
 *
 * @param service The service.
 * @param message Receives the message.
 * @param message_len The buffer's size on entry, and the length written on success.
 * @param plaintext What to send.
 * @retval IOE_ERR_NOT_FOUND There is no lasting session.
 */
IOE_CHECKED int ioe_service_seal_lasting(const struct ioe_service *service, uint8_t *message,
					 size_t *message_len, struct ioe_bytes plaintext);

/**
 * Decrypts a message in the lasting session. It is for kernel threads only.
 *
 * @param service The service.
 * @param sender Receives who is at the other end.
 * @param plaintext Receives the plaintext.
 * @param plaintext_len The buffer's size on entry, and the length written on success.
 * @param message What arrived.
 */
IOE_CHECKED int ioe_service_open_lasting(const struct ioe_service *service,
					 struct ioe_identity *sender, uint8_t *plaintext,
					 size_t *plaintext_len, struct ioe_bytes message);

/**
 * Takes a gateway's notice of what it knows or lacks, such as the key for compact readings. It is
 * for kernel threads only.
 *
 * @param service The service.
 * @param key The handle of the device's key.
 * @param notice What the gateway sent.
 */
IOE_CHECKED int ioe_service_apply_notice(const struct ioe_service *service, ioe_handle key,
					 struct ioe_bytes notice);

/**
 * Verifies a signed command, and succeeds only once for each. It stores that it has taken the
 * command first, so a power cut can lose a command but never repeat one. It is for kernel threads
 * only.
 *
 * Expiry is judged by the device's time, which stands still while its power is off. Someone who
 * holds a command back can therefore make a device whose clock is behind act late. Revoking the
 * sender, or lowering its rights, stops its commands once the device has the bulletin.
 *
 * @param service The service.
 * @param authority The handle of the authority.
 * @param key The handle of the device's own key, whose name the command must be for.
 * @param rights The bits that the sender must have.
 * @param sender Receives who signed it.
 * @param payload Receives what it says.
 * @param payload_len The buffer's size on entry, and the length written on success.
 * @param command What arrived.
 * @retval IOE_ERR_RECEIVER It is for other devices.
 * @retval IOE_ERR_DENIED The sender lacks one of the rights, or `rights` is 0.
 * @retval IOE_ERR_NO_TIME The device has no time, or the command was signed over an hour ahead of
 *        it. It can be offered again later.
 * @retval IOE_ERR_EXPIRED The command or its sender has expired.
 * @retval IOE_ERR_REPEATED It was taken before.
 * @retval IOE_ERR_STALE Eleven later commands have overtaken it.
 */
IOE_CHECKED int ioe_service_accept_command(const struct ioe_service *service, ioe_handle authority,
					   ioe_handle key, uint32_t rights,
					   struct ioe_identity *sender, uint8_t *payload,
					   size_t *payload_len, struct ioe_bytes command);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* IOE_CALLS_H_ */
