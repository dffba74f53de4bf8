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
 */

#ifndef IOE_RENEWAL_H_
#define IOE_RENEWAL_H_

#include <stdbool.h>

#include <ioe/cls.h>

#ifdef __cplusplus
extern "C" {
#endif

#define IOE_RENEWAL_REQUEST_MAX_SIZE (12 + IOE_IDENTITY_MAX_SIZE + 5 * IOE_CLS_SCALAR_MAX_SIZE)
/** A parcel is at most this much longer than its contents. */
#define IOE_PARCEL_MAX_OVERHEAD      (37 + IOE_NAME_MAX + IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_PARCEL_CONTENTS_MAX      16384U

/**
 * Tells whether a device's identity expires within `margin` seconds, or one of its keys is not of
 * the authority or group that the policy lists first.
 *
 * @param member_key Its gsc key, or NULL and 0.
 */
int ioe_renewal_is_due(const struct ioe_policy *policy, bool *is_due, uint32_t margin,
		       const uint8_t *key, size_t key_len, const uint8_t *member_key,
		       size_t member_key_len);

/**
 * Asks for new keys, on the device. Store `pending` first, and use it until its parcel has come.
 *
 * @param authority The one that is to issue them.
 * @retval IOE_ERR_MISMATCH `pending` is for another name or authority, so make a new one.
 */
int ioe_renewal_request(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
			uint8_t *request, size_t *request_len, const uint8_t *authority,
			size_t authority_len, const uint8_t *pending, size_t pending_len);

/**
 * Verifies a request, and gives the one for ioe_cls_issue() and ioe_parcel_seal().
 *
 * @param verifier  Of the authority that issued the device's present key.
 * @param authority The one that is to issue the next.
 * @retval IOE_ERR_STALE It is authentic, but asks another authority.
 * @return Also the errors of ioe_cls_verify().
 */
int ioe_renewal_verify(const struct ioe_cls_verifier *verifier, struct ioe_identity *device,
		       uint8_t *cls_request, size_t *cls_request_len, const uint8_t *authority,
		       size_t authority_len, const uint8_t *request, size_t request_len);

/**
 * Encrypts to whoever made a cls request, at the authority.
 *
 * @param contents For the service: the cls response and any other keys, each after its length in
 *                 four big-endian bytes.
 */
int ioe_parcel_seal(const struct ioe_rng *rng, uint8_t *parcel, size_t *parcel_len,
		    const uint8_t *master_key, size_t master_key_len, const uint8_t *cls_request,
		    size_t cls_request_len, const uint8_t *contents, size_t contents_len);

/**
 * Opens a parcel, on the device. Store its other keys, then the cls key, and only then delete
 * `pending`: after a power cut, the same request then brings the same parcel.
 *
 * @retval IOE_ERR_FORGED It is not the authority's, or answers another request.
 */
int ioe_parcel_open(uint8_t *contents, size_t *contents_len, const uint8_t *pending,
		    size_t pending_len, const uint8_t *parcel, size_t parcel_len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_RENEWAL_H_ */
