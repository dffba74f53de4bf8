/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Certificateless signatures. A verifier that holds the authority's public key learns who
 * signed, and the authority never learns a device's key. See keys.h for the conventions.
 *
 *     authority                        device
 *     ioe_cls_setup()    authority ->  ioe_cls_request()
 *     ioe_cls_issue()    <- request
 *                         response ->  ioe_cls_accept(), ioe_cls_signer_load(), ioe_cls_sign()
 */

#ifndef IOE_CLS_H_
#define IOE_CLS_H_

#include <ioe/keys.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The authority chooses the curve and hash; every object that it issues names them. */
enum ioe_cls_suite {
	/** NIST P-256 with SHA-256. */
	IOE_CLS_P256 = 1,
};

/** Bytes in a scalar or coordinate of the largest suite. */
#define IOE_CLS_SCALAR_MAX_SIZE 32

/** @name Buffer sizes that suffice for any suite and name @{ */
#define IOE_CLS_MASTER_KEY_MAX_SIZE (8 + 2 * IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_AUTHORITY_MAX_SIZE  (8 + IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_PENDING_MAX_SIZE    (9 + IOE_NAME_MAX + 2 * IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_REQUEST_MAX_SIZE    (9 + IOE_NAME_MAX + IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_RESPONSE_MAX_SIZE   (8 + IOE_IDENTITY_MAX_SIZE + 2 * IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_KEY_MAX_SIZE        (9 + IOE_IDENTITY_MAX_SIZE + 3 * IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_PUBLIC_KEY_MAX_SIZE (4 + IOE_IDENTITY_MAX_SIZE + IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_SIGNATURE_MAX_SIZE  (4 + 2 * IOE_CLS_SCALAR_MAX_SIZE)
/** @} */

/** Stack that any call here needs on a Cortex-M, apart from the random generator's. */
#define IOE_CLS_STACK_SIZE 3072

/** A loaded device key. Secret: ioe_wipe() it when done. */
struct ioe_cls_signer {
	uint64_t opaque[14 + 3 * IOE_CLS_SCALAR_MAX_SIZE / 8];
};

/** One slot of a verifier's cache. */
struct ioe_cls_peer {
	uint64_t opaque[3 * IOE_CLS_SCALAR_MAX_SIZE / 8];
};

/** A trusted authority and the peers seen under it. One thread at a time. */
struct ioe_cls_verifier {
	uint64_t opaque[6 + 2 * IOE_CLS_SCALAR_MAX_SIZE / 8];
};

/**
 * Creates an authority.
 *
 * @param master_key Secret. Whoever holds it can enrol any name.
 * @param authority  Public. Devices and verifiers must get it over a trusted channel.
 */
int ioe_cls_setup(const struct ioe_rng *rng, uint8_t *master_key, size_t *master_key_len,
		  uint8_t *authority, size_t *authority_len, enum ioe_cls_suite suite);

/**
 * Starts an enrolment, on the device.
 *
 * @param pending Secret. Keep it until ioe_cls_accept() succeeds, then wipe it.
 * @param request Public. Send it to the authority.
 */
int ioe_cls_request(const struct ioe_rng *rng, uint8_t *pending, size_t *pending_len,
		    uint8_t *request, size_t *request_len, const uint8_t *authority,
		    size_t authority_len, const uint8_t *name, size_t name_len);

/**
 * Answers a request, at the authority.
 *
 * Anyone can make a request for any name: the caller must know that this one came from the
 * device that is to be `identity`. The response is not secret.
 *
 * @retval IOE_ERR_MISMATCH The request is for another name or suite.
 */
int ioe_cls_issue(const struct ioe_rng *rng, uint8_t *response, size_t *response_len,
		  const uint8_t *master_key, size_t master_key_len, const uint8_t *request,
		  size_t request_len, const struct ioe_identity *identity);

/**
 * Finishes an enrolment, on the device.
 *
 * @param key Secret. The device's signing key, to be stored.
 * @retval IOE_ERR_MISMATCH The response is for another name or suite.
 * @retval IOE_ERR_FORGED   It is not this authority's answer to this request.
 */
int ioe_cls_accept(uint8_t *key, size_t *key_len, const uint8_t *pending, size_t pending_len,
		   const uint8_t *response, size_t response_len);

/** Loads a key that ioe_cls_accept() made. */
int ioe_cls_signer_load(struct ioe_cls_signer *signer, const uint8_t *key, size_t key_len);

/** Writes the signer's identity and public point. They need no protection in transit. */
int ioe_cls_public_key(const struct ioe_cls_signer *signer, uint8_t *public_key,
		       size_t *public_key_len);

/** Signs a message of any length, and associated data that the verifier must repeat. */
int ioe_cls_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng, uint8_t *signature,
		 size_t *signature_len, const uint8_t *ad, size_t ad_len, const uint8_t *message,
		 size_t message_len);

/**
 * Loads the authority to trust, and starts with an empty cache.
 *
 * @param peers Slots for the cache, lent for the verifier's life; NULL and 0 for none. A cached
 *              peer verifies faster, but caching it costs more than one plain verification, and
 *              the oldest entry gives way: lend a slot for each regular peer, or none.
 */
int ioe_cls_verifier_load(struct ioe_cls_verifier *verifier, struct ioe_cls_peer *peers,
			  size_t peer_count, const uint8_t *authority, size_t authority_len);

/**
 * Verifies a signature and says who made it. Only a valid signature changes the cache.
 *
 * @param signer Written on success only. Check that this name and these rights may send this
 *               message: any enrolled device can make a valid signature.
 * @retval IOE_ERR_FORGED The signature does not match the key, the data or the authority.
 */
int ioe_cls_verify(struct ioe_cls_verifier *verifier, struct ioe_identity *signer,
		   const uint8_t *public_key, size_t public_key_len, const uint8_t *signature,
		   size_t signature_len, const uint8_t *ad, size_t ad_len, const uint8_t *message,
		   size_t message_len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_CLS_H_ */
