/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A typed call for each operation of <ioe/operations.h>, which says what each does and who may
 * make it. In Zephyr, `service` is `&ioe_system_service`.
 *
 * Outputs are written on success only, and may overlap the inputs. A number or an identity that you
 * have no use for may be NULL.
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
 * @{
 */

IOE_CHECKED int ioe_service_import(const struct ioe_service *service, ioe_handle key,
				   struct ioe_bytes record);
IOE_CHECKED int ioe_service_import_bls_peer(const struct ioe_service *service, ioe_handle key,
					    enum ioe_bls_suite suite, struct ioe_bytes public_key,
					    struct ioe_bytes proof);
IOE_CHECKED int ioe_service_generate_bls(const struct ioe_service *service, ioe_handle key,
					 enum ioe_bls_suite suite);
IOE_CHECKED int ioe_service_generate_receiver(const struct ioe_service *service, ioe_handle key);
/** `rest_of_id` is for lpqs alone. */
IOE_CHECKED int ioe_service_enrol_begin(const struct ioe_service *service, ioe_handle key,
					ioe_handle issuer, uint8_t *request, size_t *request_len,
					struct ioe_bytes name, struct ioe_bytes rest_of_id);
IOE_CHECKED int ioe_service_enrol_finish(const struct ioe_service *service, ioe_handle key,
					 struct ioe_bytes response);
IOE_CHECKED int ioe_service_destroy(const struct ioe_service *service, ioe_handle key);
IOE_CHECKED int ioe_service_lock(const struct ioe_service *service);
IOE_CHECKED int ioe_service_erase(const struct ioe_service *service);
/** `type` is an ioe_key_type. */
IOE_CHECKED int ioe_service_describe(const struct ioe_service *service, ioe_handle key,
				     uint32_t *type);
IOE_CHECKED int ioe_service_public_key(const struct ioe_service *service, ioe_handle key,
				       uint8_t *public_key, size_t *public_key_len);
IOE_CHECKED int ioe_service_export(const struct ioe_service *service, ioe_handle key,
				   uint8_t *record, size_t *record_len);

/** @} */

/**
 * @name Messages
 * @{
 */

/** With a cls or bls key. */
IOE_CHECKED int ioe_service_sign(const struct ioe_service *service, ioe_handle key,
				 uint8_t *signature, size_t *signature_len, struct ioe_bytes ad,
				 struct ioe_bytes message);
/** With a pqid key. */
IOE_CHECKED int ioe_service_sign_dated(const struct ioe_service *service, ioe_handle key,
				       uint8_t *signature, size_t *signature_len, uint32_t time,
				       struct ioe_bytes ad, struct ioe_bytes message);
/** Under a cls authority, or under a bls peer, which takes no `public_key` and names no signer. */
IOE_CHECKED int ioe_service_verify(const struct ioe_service *service, ioe_handle key,
				   struct ioe_identity *signer, struct ioe_bytes public_key,
				   struct ioe_bytes signature, struct ioe_bytes ad,
				   struct ioe_bytes message);
/** Under a pqid authority. */
IOE_CHECKED int ioe_service_verify_dated(const struct ioe_service *service, ioe_handle authority,
					 struct ioe_identity *signer, uint32_t *time,
					 struct ioe_bytes signature, struct ioe_bytes ad,
					 struct ioe_bytes message);
/** To `count` destinations, 1 to 4, in the handles from `destination` on. */
IOE_CHECKED int ioe_service_signcrypt(const struct ioe_service *service, ioe_handle member,
				      ioe_handle destination, uint32_t count, uint8_t *message,
				      size_t *message_len, struct ioe_bytes ad,
				      struct ioe_bytes plaintext);
IOE_CHECKED int ioe_service_unsigncrypt(const struct ioe_service *service, ioe_handle receiver,
					ioe_handle group, uint8_t *plaintext, size_t *plaintext_len,
					struct ioe_bytes ad, struct ioe_bytes message);

/** @} */

/**
 * @name Handshakes and sessions
 * @{
 */

/** `anchor` is a cls key's authority, a login key's provider, and 0 for idka. */
IOE_CHECKED int ioe_service_connect(const struct ioe_service *service, ioe_handle key,
				    ioe_handle anchor, uint32_t *channel, uint8_t *first,
				    size_t *first_len, struct ioe_bytes name, struct ioe_bytes ad);
IOE_CHECKED int ioe_service_listen(const struct ioe_service *service, ioe_handle key,
				   ioe_handle anchor, uint32_t *channel, struct ioe_bytes ad);
/** The peer's name is empty until there is a session. Only a provider gives `ad` here. */
IOE_CHECKED int ioe_service_handshake(const struct ioe_service *service, ioe_handle key,
				      uint32_t channel, struct ioe_identity *peer, uint8_t *answer,
				      size_t *answer_len, struct ioe_bytes ad,
				      struct ioe_bytes message);
IOE_CHECKED int ioe_service_seal(const struct ioe_service *service, ioe_handle key,
				 uint32_t channel, uint8_t *message, size_t *message_len,
				 struct ioe_bytes ad, struct ioe_bytes plaintext);
IOE_CHECKED int ioe_service_open(const struct ioe_service *service, ioe_handle key,
				 uint32_t channel, struct ioe_identity *sender, uint8_t *plaintext,
				 size_t *plaintext_len, struct ioe_bytes ad,
				 struct ioe_bytes message);
IOE_CHECKED int ioe_service_close(const struct ioe_service *service, ioe_handle key,
				  uint32_t channel);

/** @} */

/**
 * @name The life cycle, which a node runs for you
 * @{
 */

IOE_CHECKED int ioe_service_set_time(const struct ioe_service *service, uint32_t time);
IOE_CHECKED int ioe_service_apply_bulletin(const struct ioe_service *service, ioe_handle issuer,
					   uint32_t *number, struct ioe_bytes bulletin);
/** A user thread names any of its keys, here and in the next two. Others give 0. */
IOE_CHECKED int ioe_service_get_bulletin(const struct ioe_service *service, ioe_handle key,
					 uint32_t *number, uint8_t *bulletin, size_t *bulletin_len);
IOE_CHECKED int ioe_service_status(const struct ioe_service *service, ioe_handle key,
				   struct ioe_status *status);
IOE_CHECKED int ioe_service_random(const struct ioe_service *service, ioe_handle key, uint8_t *out,
				   size_t len);
IOE_CHECKED int ioe_service_announce_epoch(const struct ioe_service *service, ioe_handle key,
					   uint8_t *announcement, size_t *announcement_len);
IOE_CHECKED int ioe_service_accept_epoch(const struct ioe_service *service, ioe_handle authority,
					 uint32_t address, struct ioe_bytes gateway_name,
					 struct ioe_bytes announcement);
IOE_CHECKED int ioe_service_sign_reading(const struct ioe_service *service, ioe_handle key,
					 uint8_t *reading, size_t *reading_len, struct ioe_bytes ad,
					 struct ioe_bytes payload);
/** `must_announce` is 1 if the epoch is full. */
IOE_CHECKED int ioe_service_verify_reading(const struct ioe_service *service, ioe_handle authority,
					   struct ioe_identity *sender, uint32_t *must_announce,
					   uint8_t *payload, size_t *payload_len,
					   struct ioe_bytes ad, struct ioe_bytes reading);
IOE_CHECKED int ioe_service_signcrypt_reading(const struct ioe_service *service, ioe_handle member,
					      ioe_handle destination, uint32_t count,
					      uint8_t *reading, size_t *reading_len,
					      struct ioe_bytes ad, struct ioe_bytes payload);
IOE_CHECKED int ioe_service_unsigncrypt_reading(const struct ioe_service *service,
						ioe_handle receiver, ioe_handle group,
						uint32_t *must_announce, uint8_t *payload,
						size_t *payload_len, struct ioe_bytes ad,
						struct ioe_bytes reading);
/** The request is empty if none is due, unless `anyway`. */
IOE_CHECKED int ioe_service_request_renewal(const struct ioe_service *service, uint8_t *request,
					    size_t *request_len, bool anyway);
IOE_CHECKED int ioe_service_accept_renewal(const struct ioe_service *service,
					   struct ioe_bytes parcel);
IOE_CHECKED int ioe_service_choose_gateway(const struct ioe_service *service, uint32_t address);
/** The query is empty if no key is lacking. */
IOE_CHECKED int ioe_service_request_annex(const struct ioe_service *service, ioe_handle key,
					  uint8_t *query, size_t *query_len);
IOE_CHECKED int ioe_service_apply_annex(const struct ioe_service *service, struct ioe_bytes annex);
IOE_CHECKED int ioe_service_sign_compact(const struct ioe_service *service, ioe_handle key,
					 uint8_t *reading, size_t *reading_len,
					 struct ioe_bytes payload);
IOE_CHECKED int ioe_service_keep_session(const struct ioe_service *service, ioe_handle key,
					 uint32_t channel);
IOE_CHECKED int ioe_service_seal_lasting(const struct ioe_service *service, uint8_t *message,
					 size_t *message_len, struct ioe_bytes plaintext);
IOE_CHECKED int ioe_service_open_lasting(const struct ioe_service *service,
					 struct ioe_identity *sender, uint8_t *plaintext,
					 size_t *plaintext_len, struct ioe_bytes message);
IOE_CHECKED int ioe_service_apply_notice(const struct ioe_service *service, ioe_handle key,
					 struct ioe_bytes notice);
IOE_CHECKED int ioe_service_accept_command(const struct ioe_service *service, ioe_handle authority,
					   ioe_handle key, uint32_t rights,
					   struct ioe_identity *sender, uint8_t *payload,
					   size_t *payload_len, struct ioe_bytes command);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* IOE_CALLS_H_ */
