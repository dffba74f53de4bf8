/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * New keys for a device in the field, from an authority that may be offline (CONFIG_IOE_RENEWAL).
 * See keys.h for the conventions. Each call needs the stack of cls.
 *
 * The device begins an ordinary enrolment with ioe_cls_request(), and signs a request for it with
 * the key that it has. The authority's answer is a parcel, which only that device can open and
 * nobody else can make, so it may cross any network and wait anywhere.
 *
 * These calls need CONFIG_IOE_CLS. A post-quantum device renews through the service, with
 * ioe_service_request_renewal() and ioe_service_accept_renewal().
 *
 * - The device checks ioe_renewal_is_due(), and sends ioe_renewal_request() until a parcel comes.
 * - The authority calls ioe_renewal_verify(), ioe_cls_issue() and ioe_parcel_seal().
 * - The device calls ioe_parcel_open() and ioe_cls_accept().
 */

#ifndef IOE_RENEWAL_H_
#define IOE_RENEWAL_H_

#include <stdbool.h>

#include <ioe/cls.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The longest request. */
#define IOE_RENEWAL_REQUEST_MAX_SIZE (12 + IOE_IDENTITY_MAX_SIZE + 5 * IOE_CLS_SCALAR_MAX_SIZE)
/** A parcel is at most this much longer than its contents. */
#define IOE_PARCEL_MAX_OVERHEAD      (37 + IOE_NAME_MAX + IOE_CLS_SCALAR_MAX_SIZE)
/** The most bytes that a parcel holds. */
#define IOE_PARCEL_CONTENTS_MAX      16384U

/**
 * Tells whether a device should ask for new keys. It should if its identity is about to expire, or
 * if one of its keys is not of the authority or group that the policy lists first.
 *
 * @param policy Has the time and the current keys.
 * @param is_due Receives the answer.
 * @param margin How many seconds before its expiry a device begins to ask.
 * @param key Its cls key.
 * @param key_len Its length in bytes.
 * @param member_key Its gsc key, or NULL and 0.
 * @param member_key_len Its length in bytes.
 */
int ioe_renewal_is_due(const struct ioe_policy *policy, bool *is_due, uint32_t margin,
		       const uint8_t *key, size_t key_len, const uint8_t *member_key,
		       size_t member_key_len);

/**
 * Asks for new keys, on the device.
 *
 * @param signer The key that the device has now.
 * @param rng The random generator.
 * @param request Receives the request. Send it again and again, until the parcel comes.
 * @param request_len The buffer's size on entry, and the length written on success.
 * @param authority The public key of the authority that is to issue the new keys.
 * @param authority_len Its length in bytes.
 * @param pending The secret from ioe_cls_request(). Store it first, and use the same one until its
 *        parcel has come.
 * @param pending_len Its length in bytes.
 * @retval IOE_ERR_MISMATCH `pending` is for another name or authority, so make a new one.
 */
int ioe_renewal_request(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
			uint8_t *request, size_t *request_len, const uint8_t *authority,
			size_t authority_len, const uint8_t *pending, size_t pending_len);

/**
 * Verifies a request, at the authority.
 *
 * An old master key may have been stolen, so check in your own records that you issued the device's
 * present key. Never shorten an expiry in a renewal, since the old key lasts until its own.
 *
 * @param verifier The authority that issued the device's present key.
 * @param device Receives the device's present identity.
 * @param cls_request Receives the request to give to ioe_cls_issue() and ioe_parcel_seal().
 * @param cls_request_len The buffer's size on entry, and the length written on success.
 * @param authority The public key of the authority that is to issue the next key.
 * @param authority_len Its length in bytes.
 * @param request What the device sent.
 * @param request_len Its length in bytes.
 * @retval IOE_ERR_STALE It is authentic, but asks another authority.
 * @return Also the errors of ioe_cls_verify().
 */
int ioe_renewal_verify(const struct ioe_cls_verifier *verifier, struct ioe_identity *device,
		       uint8_t *cls_request, size_t *cls_request_len, const uint8_t *authority,
		       size_t authority_len, const uint8_t *request, size_t request_len);

/**
 * Encrypts to whoever made a cls request, at the authority.
 *
 * @param rng The random generator.
 * @param parcel Receives the parcel.
 * @param parcel_len The buffer's size on entry, and the length written on success.
 * @param master_key The secret of the authority that issues the new key.
 * @param master_key_len Its length in bytes.
 * @param cls_request What ioe_renewal_verify() gave.
 * @param cls_request_len Its length in bytes.
 * @param contents What to send. The service expects the cls response and then any other keys, each
 *        after its length in four big-endian bytes.
 * @param contents_len Its length in bytes.
 */
int ioe_parcel_seal(const struct ioe_rng *rng, uint8_t *parcel, size_t *parcel_len,
		    const uint8_t *master_key, size_t master_key_len, const uint8_t *cls_request,
		    size_t cls_request_len, const uint8_t *contents, size_t contents_len);

/**
 * Opens a parcel, on the device. Store its other keys, then the cls key, and only then delete
 * `pending`: after a power cut, the same request then brings the same parcel.
 *
 * @param contents Receives what the parcel holds.
 * @param contents_len The buffer's size on entry, and the length written on success.
 * @param pending The secret with which the device asked.
 * @param pending_len Its length in bytes.
 * @param parcel What the authority sent.
 * @param parcel_len Its length in bytes.
 * @retval IOE_ERR_FORGED It is not the authority's, or answers another request.
 */
int ioe_parcel_open(uint8_t *contents, size_t *contents_len, const uint8_t *pending,
		    size_t pending_len, const uint8_t *parcel, size_t parcel_len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_RENEWAL_H_ */
