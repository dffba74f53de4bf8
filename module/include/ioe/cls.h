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

#include <ioe/session.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The authority chooses the curve and hash; every object that it issues names them. */
enum ioe_cls_suite {
	/** NIST P-256 with SHA-256. */
	IOE_CLS_P256 = 1,
	/** NIST P-384 with SHA3-512. */
	IOE_CLS_P384 = 2,
	/** NIST P-192 with SHA3-512. Insecure, at 96 bits: for research only. */
	IOE_CLS_P192 = 3,
	/** secp160r1 with SHA3-512. Insecure, at 80 bits: for research only. */
	IOE_CLS_P160 = 4,
};

#ifndef __AVR__
/** Bytes in a scalar or coordinate of the largest suite. */
#define IOE_CLS_SCALAR_MAX_SIZE 48
#endif

/**
 * @name Buffer sizes that suffice for any suite and name
 * @{
 */
#define IOE_CLS_MASTER_KEY_MAX_SIZE (8 + 2 * IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_AUTHORITY_MAX_SIZE  (8 + IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_PENDING_MAX_SIZE    (9 + IOE_NAME_MAX + 2 * IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_REQUEST_MAX_SIZE    (9 + IOE_NAME_MAX + IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_RESPONSE_MAX_SIZE   (8 + IOE_IDENTITY_MAX_SIZE + 2 * IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_KEY_MAX_SIZE        (9 + IOE_IDENTITY_MAX_SIZE + 3 * IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_PUBLIC_KEY_MAX_SIZE (4 + IOE_IDENTITY_MAX_SIZE + IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_CLS_SIGNATURE_MAX_SIZE  (4 + 2 * IOE_CLS_SCALAR_MAX_SIZE)
/** @} */

/**
 * Stack that a call here needs on a Cortex-M, apart from the random generator's. The second is
 * for a handshake.
 */
#ifdef CONFIG_IOE_SHA3
#define IOE_CLS_STACK_SIZE           4096
#define IOE_CLS_HANDSHAKE_STACK_SIZE 5120
#else
#define IOE_CLS_STACK_SIZE           3072
#define IOE_CLS_HANDSHAKE_STACK_SIZE 4096
#endif

/** A loaded device key. Secret: ioe_wipe() it when done. */
struct ioe_cls_signer {
	IOE_OPAQUE_(14 + 3 * IOE_CLS_SCALAR_MAX_SIZE / 8, IOE_AVR_SIGNER_);
};

/** One slot of a verifier's cache. */
struct ioe_cls_peer {
	IOE_OPAQUE_(5 * IOE_CLS_SCALAR_MAX_SIZE / 8, IOE_AVR_PEER_);
};

/** A trusted authority and the peers seen under it. One thread at a time. */
struct ioe_cls_verifier {
	IOE_OPAQUE_(7 + 2 * IOE_CLS_SCALAR_MAX_SIZE / 8, IOE_AVR_VERIFIER_);
};

/** A message that is being signed or verified in pieces. */
struct ioe_cls_stream {
	IOE_OPAQUE_(48, IOE_AVR_STREAM_);
};

/** One signature in a batch. The first members are the inputs of ioe_cls_verify(). */
struct ioe_cls_batch_item {
	const uint8_t *public_key;
	size_t public_key_len;
	const uint8_t *signature;
	size_t signature_len;
	const uint8_t *ad;
	size_t ad_len;
	const uint8_t *message;
	size_t message_len;
	/** What ioe_cls_verify() would return. */
	int result;
	/** Written if that is 0. */
	struct ioe_identity signer;
};

/** Working memory for a batch of any length. At 21 KB, it does not belong on a small stack. */
struct ioe_cls_batch_scratch {
	uint64_t opaque[2600];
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
 * @param policy Lent for the verifier's life, and its sessions'; may be NULL.
 * @param peers  Slots for the cache, lent for the verifier's life; NULL and 0 for none. A cached
 *               peer verifies faster, but caching it costs more than one plain verification, and
 *               the oldest entry gives way: lend a slot for each regular peer, or none.
 */
int ioe_cls_verifier_load(struct ioe_cls_verifier *verifier, const struct ioe_policy *policy,
			  struct ioe_cls_peer *peers, size_t peer_count, const uint8_t *authority,
			  size_t authority_len);

/**
 * Verifies a signature and says who made it. Only a valid signature changes the cache.
 *
 * @param signer Written on success only. Check that this name and these rights may send this
 *               message: any enrolled device can make a valid signature.
 * @retval IOE_ERR_FORGED The signature does not match the key, the data or the authority.
 * @return Also the errors of ioe_policy_check(), for a valid signature.
 */
int ioe_cls_verify(struct ioe_cls_verifier *verifier, struct ioe_identity *signer,
		   const uint8_t *public_key, size_t public_key_len, const uint8_t *signature,
		   size_t signature_len, const uint8_t *ad, size_t ad_len, const uint8_t *message,
		   size_t message_len);

/**
 * Verifies many signatures, at about half the cost each, and says which are bad. It neither reads
 * nor fills the cache. On the Mbed TLS backend it is no faster than one at a time.
 *
 * @param count 0 to IOE_BATCH_MAX.
 * @return 0 if every item's result is, or else the first that is not. Every result is written,
 *         unless `items` or `count` is itself refused.
 */
int ioe_cls_verify_batch(const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
			 struct ioe_cls_batch_scratch *scratch, struct ioe_cls_batch_item *items,
			 size_t count);

/**
 * @name A message in pieces
 * The signature is that of the pieces joined. End every stream that was started, since PSA may
 * hold resources for it: a `*_finish()` ends it whatever its result, and so does
 * ioe_cls_stream_abort().
 * @{
 */
int ioe_cls_sign_start(const struct ioe_cls_signer *signer, struct ioe_cls_stream *stream,
		       const uint8_t *ad, size_t ad_len);
int ioe_cls_verify_start(const struct ioe_cls_verifier *verifier, struct ioe_cls_stream *stream,
			 const uint8_t *ad, size_t ad_len);
int ioe_cls_stream_update(struct ioe_cls_stream *stream, const uint8_t *piece, size_t piece_len);
int ioe_cls_sign_finish(const struct ioe_cls_signer *signer, struct ioe_cls_stream *stream,
			const struct ioe_rng *rng, uint8_t *signature, size_t *signature_len);
int ioe_cls_verify_finish(struct ioe_cls_verifier *verifier, struct ioe_cls_stream *stream,
			  struct ioe_identity *signer, const uint8_t *public_key,
			  size_t public_key_len, const uint8_t *signature, size_t signature_len);
void ioe_cls_stream_abort(struct ioe_cls_stream *stream);
/** @} */

/**
 * Starts a SIGMA-I key exchange with the device of that name; session.h has the rest. This side
 * shows its identity only to that device. It needs CONFIG_IOE_CLS_HANDSHAKE.
 *
 * @param signer Lent for the handshake's life, as is the verifier.
 * @param ad     Both sides must give the same bytes.
 * @retval IOE_ERR_MISMATCH The signer and the verifier are of different suites.
 */
int ioe_cls_connect(struct ioe_handshake *handshake, const struct ioe_cls_signer *signer,
		    const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
		    const uint8_t *peer_name, size_t peer_name_len, const uint8_t *ad,
		    size_t ad_len);

/** Prepares to answer one device. This side shows its identity to whoever connects. */
int ioe_cls_listen(struct ioe_handshake *handshake, const struct ioe_cls_signer *signer,
		   const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
		   const uint8_t *ad, size_t ad_len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_CLS_H_ */
