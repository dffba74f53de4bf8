/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Certificateless signatures. A verifier that holds the authority's public key learns who signed,
 * and the authority never learns a device's key. See keys.h for the conventions.
 *
 * The device asks for a name. The authority decides its whole identity, which is that name with a
 * generation, rights and an expiry.
 * 1. The authority calls ioe_cls_setup(), once, and hands out its public key.
 * 2. The device calls ioe_cls_request(), and sends the request.
 * 3. The authority calls ioe_cls_issue(), and sends the response.
 * 4. The device calls ioe_cls_accept(). It can then call ioe_cls_signer_load() and ioe_cls_sign().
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
 * The stack that a call here needs on a Cortex-M, apart from the random generator's. It also serves
 * for bulletins, epochs, signed readings and renewals. A suite with SHA-3 needs 1 KB more.
 */
#ifdef CONFIG_IOE_SHA3
#define IOE_CLS_STACK_SIZE 4096
#else
#define IOE_CLS_STACK_SIZE 3072
#endif

/** The same for a handshake. */
#ifdef CONFIG_IOE_SHA3
#define IOE_CLS_HANDSHAKE_STACK_SIZE 5120
#else
#define IOE_CLS_HANDSHAKE_STACK_SIZE 4096
#endif

/** A loaded device key. It is secret, so ioe_wipe() it when you are done. */
struct ioe_cls_signer {
	IOE_OPAQUE_(14 + 3 * IOE_CLS_SCALAR_MAX_SIZE / 8, IOE_AVR_SIGNER_);
};

/** One slot of a verifier's cache. */
struct ioe_cls_peer {
	IOE_OPAQUE_(5 * IOE_CLS_SCALAR_MAX_SIZE / 8, IOE_AVR_PEER_);
};

/** A trusted authority and the peers seen under it. One thread at a time may use it. */
struct ioe_cls_verifier {
	IOE_OPAQUE_(7 + 2 * IOE_CLS_SCALAR_MAX_SIZE / 8, IOE_AVR_VERIFIER_);
};

/** A message that is being signed or verified in pieces. */
struct ioe_cls_stream {
	IOE_OPAQUE_(48, IOE_AVR_STREAM_);
};

/** One signature in a batch. The first members are the inputs of ioe_cls_verify(). */
struct ioe_cls_batch_item {
	/** The signer's public key. */
	const uint8_t *public_key;
	/** Its length. */
	size_t public_key_len;
	/** The signature. */
	const uint8_t *signature;
	/** Its length. */
	size_t signature_len;
	/** The associated data. */
	const uint8_t *ad;
	/** Its length. */
	size_t ad_len;
	/** The message. */
	const uint8_t *message;
	/** Its length. */
	size_t message_len;
	/** Receives what ioe_cls_verify() would return. */
	int result;
	/** Receives who signed, if the result is 0. */
	struct ioe_identity signer;
};

/** Working memory for a batch of any length. At 21 KB, it does not belong on a small stack. */
struct ioe_cls_batch_scratch {
	uint64_t opaque[2600];
};

/**
 * @name Enrolment
 * @{
 */

/**
 * Creates an authority.
 *
 * @param rng The random generator.
 * @param master_key Receives its secret. Whoever holds that can enrol any name.
 * @param master_key_len The buffer's size on entry, and the length written on success.
 * @param authority Receives its public key. Devices and verifiers must get that over a trusted
 *        channel.
 * @param authority_len The buffer's size on entry, and the length written on success.
 * @param suite The curve and the hash.
 */
int ioe_cls_setup(const struct ioe_rng *rng, uint8_t *master_key, size_t *master_key_len,
		  uint8_t *authority, size_t *authority_len, enum ioe_cls_suite suite);

/**
 * Starts an enrolment, on the device.
 *
 * @param rng The random generator.
 * @param pending Receives a secret. Keep it until ioe_cls_accept() succeeds, and then wipe it.
 * @param pending_len The buffer's size on entry, and the length written on success.
 * @param request Receives the request, which is public. Send it to the authority.
 * @param request_len The buffer's size on entry, and the length written on success.
 * @param authority The authority's public key.
 * @param authority_len Its length in bytes.
 * @param name The name that the device asks for, of 1 to IOE_NAME_MAX bytes.
 * @param name_len Its length in bytes.
 */
int ioe_cls_request(const struct ioe_rng *rng, uint8_t *pending, size_t *pending_len,
		    uint8_t *request, size_t *request_len, const uint8_t *authority,
		    size_t authority_len, const uint8_t *name, size_t name_len);

/**
 * Answers a request, at the authority.
 *
 * Anyone can make a request for any name, so you must know that this one came from the device that
 * is to have the identity.
 *
 * @param rng The random generator.
 * @param response Receives the response, which is not secret.
 * @param response_len The buffer's size on entry, and the length written on success.
 * @param master_key The authority's secret.
 * @param master_key_len Its length in bytes.
 * @param request What the device sent.
 * @param request_len Its length in bytes.
 * @param identity Who the device is to be.
 * @retval IOE_ERR_MISMATCH The request is for another name or suite.
 */
int ioe_cls_issue(const struct ioe_rng *rng, uint8_t *response, size_t *response_len,
		  const uint8_t *master_key, size_t master_key_len, const uint8_t *request,
		  size_t request_len, const struct ioe_identity *identity);

/**
 * Finishes an enrolment, on the device.
 *
 * @param key Receives the device's signing key, which is secret. Store it.
 * @param key_len The buffer's size on entry, and the length written on success.
 * @param pending The secret that ioe_cls_request() made.
 * @param pending_len Its length in bytes.
 * @param response The authority's answer.
 * @param response_len Its length in bytes.
 * @retval IOE_ERR_MISMATCH The response is for another name or suite.
 * @retval IOE_ERR_FORGED It is not this authority's answer to this request.
 */
int ioe_cls_accept(uint8_t *key, size_t *key_len, const uint8_t *pending, size_t pending_len,
		   const uint8_t *response, size_t response_len);

/** @} */

/**
 * @name Signatures
 * @{
 */

/**
 * Checks a stored key, and loads it for signing.
 *
 * @param signer Receives the loaded key.
 * @param key What ioe_cls_accept() made.
 * @param key_len Its length in bytes.
 */
int ioe_cls_signer_load(struct ioe_cls_signer *signer, const uint8_t *key, size_t key_len);

/**
 * Writes the signer's identity and public point, which a verifier needs beside each signature.
 *
 * @param signer The device's loaded key.
 * @param public_key Receives them. They need no protection in transit.
 * @param public_key_len The buffer's size on entry, and the length written on success.
 */
int ioe_cls_public_key(const struct ioe_cls_signer *signer, uint8_t *public_key,
		       size_t *public_key_len);

/**
 * Signs a message.
 *
 * @param signer The device's loaded key.
 * @param rng The random generator.
 * @param signature Receives the signature.
 * @param signature_len The buffer's size on entry, and the length written on success.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param message The message, of any length.
 * @param message_len Its length in bytes.
 */
int ioe_cls_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng, uint8_t *signature,
		 size_t *signature_len, const uint8_t *ad, size_t ad_len, const uint8_t *message,
		 size_t message_len);

/**
 * Loads the authority to trust, and starts with an empty cache.
 *
 * @param verifier Receives the loaded authority.
 * @param policy Says who is revoked or has expired, and may be NULL. It is lent for the life of the
 *        verifier and of its sessions.
 * @param peers Slots for the cache, lent for the verifier's life, or NULL. A peer is cached after
 *        its first valid signature. That check is slower and later ones are faster, and the oldest
 *        entry gives way, so lend a slot for each regular peer, or none.
 * @param peer_count How many slots there are.
 * @param authority The authority's public key.
 * @param authority_len Its length in bytes.
 */
int ioe_cls_verifier_load(struct ioe_cls_verifier *verifier, const struct ioe_policy *policy,
			  struct ioe_cls_peer *peers, size_t peer_count, const uint8_t *authority,
			  size_t authority_len);

/**
 * Verifies a signature and says who made it. Only a valid signature changes the cache.
 *
 * @param verifier The loaded authority.
 * @param signer Receives who signed. Any enrolled device can make a valid signature, so check that
 *        this name and these rights may send this message.
 * @param public_key The signer's, from ioe_cls_public_key().
 * @param public_key_len Its length in bytes.
 * @param signature The signature.
 * @param signature_len Its length in bytes.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param message The message, of any length.
 * @param message_len Its length in bytes.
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
 * @param verifier The loaded authority.
 * @param rng The random generator.
 * @param scratch Working memory.
 * @param items The signatures. Each receives a result of its own.
 * @param count How many there are, from 0 to IOE_BATCH_MAX.
 * @return 0 if every item's result is, or else the first that is not. Every result is written,
 *        unless `items` or `count` is itself refused.
 */
int ioe_cls_verify_batch(const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
			 struct ioe_cls_batch_scratch *scratch, struct ioe_cls_batch_item *items,
			 size_t count);

/** @} */

/**
 * @name A message in pieces
 * For a message that is too large to hold, such as a firmware image. The signature is that of the
 * pieces joined. End every stream that was started, since PSA may hold resources for it: a
 * `*_finish()` ends it whatever its result, and so does ioe_cls_stream_abort().
 * @{
 */

/**
 * Begins to sign a message in pieces.
 *
 * @param signer The device's loaded key.
 * @param stream Receives the stream.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 */
int ioe_cls_sign_start(const struct ioe_cls_signer *signer, struct ioe_cls_stream *stream,
		       const uint8_t *ad, size_t ad_len);

/**
 * Begins to verify a message in pieces.
 *
 * @param verifier The loaded authority.
 * @param stream Receives the stream.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 */
int ioe_cls_verify_start(const struct ioe_cls_verifier *verifier, struct ioe_cls_stream *stream,
			 const uint8_t *ad, size_t ad_len);

/**
 * Adds the next piece of the message.
 *
 * @param stream The stream.
 * @param piece The piece, of any length.
 * @param piece_len Its length in bytes.
 */
int ioe_cls_stream_update(struct ioe_cls_stream *stream, const uint8_t *piece, size_t piece_len);

/**
 * Signs the pieces, and ends the stream.
 *
 * @param signer The device's loaded key.
 * @param stream The stream.
 * @param rng The random generator.
 * @param signature Receives the signature.
 * @param signature_len The buffer's size on entry, and the length written on success.
 */
int ioe_cls_sign_finish(const struct ioe_cls_signer *signer, struct ioe_cls_stream *stream,
			const struct ioe_rng *rng, uint8_t *signature, size_t *signature_len);

/**
 * Verifies the pieces as ioe_cls_verify() would, and ends the stream.
 *
 * @param verifier The loaded authority.
 * @param stream The stream.
 * @param signer Receives who signed.
 * @param public_key The signer's, from ioe_cls_public_key().
 * @param public_key_len Its length in bytes.
 * @param signature The signature.
 * @param signature_len Its length in bytes.
 */
int ioe_cls_verify_finish(struct ioe_cls_verifier *verifier, struct ioe_cls_stream *stream,
			  struct ioe_identity *signer, const uint8_t *public_key,
			  size_t public_key_len, const uint8_t *signature, size_t signature_len);

/**
 * Ends a stream that is not to be finished.
 *
 * @param stream The stream.
 */
void ioe_cls_stream_abort(struct ioe_cls_stream *stream);

/** @} */

/**
 * @name Handshakes
 * @{
 */

/**
 * Starts a SIGMA-I key exchange with another device, and session.h has the rest of it. This side
 * shows its identity only to the device that it names. It needs CONFIG_IOE_CLS_HANDSHAKE.
 *
 * @param handshake Receives this side's state.
 * @param signer This device's key, lent for the handshake's life.
 * @param verifier The peer's authority, lent for as long.
 * @param rng The random generator.
 * @param peer_name The name of the other device.
 * @param peer_name_len Its length in bytes.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @retval IOE_ERR_MISMATCH The signer and the verifier are of different suites.
 */
int ioe_cls_connect(struct ioe_handshake *handshake, const struct ioe_cls_signer *signer,
		    const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
		    const uint8_t *peer_name, size_t peer_name_len, const uint8_t *ad,
		    size_t ad_len);

/**
 * Prepares to answer one device. This side shows its identity to whoever connects.
 *
 * @param handshake Receives this side's state.
 * @param signer This device's key, lent for the handshake's life.
 * @param verifier The peer's authority, lent for as long.
 * @param rng The random generator.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 */
int ioe_cls_listen(struct ioe_handshake *handshake, const struct ioe_cls_signer *signer,
		   const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
		   const uint8_t *ad, size_t ad_len);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* IOE_CLS_H_ */
