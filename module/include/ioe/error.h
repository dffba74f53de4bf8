/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * The results of the library's calls. Each error is a negative errno value.
 *
 * IOE_ERR_REPEATED, IOE_ERR_STALE and IOE_ERR_MISMATCH can be found before any costly check, so
 * they do not show that a message was authentic.
 */

#ifndef IOE_ERROR_H_
#define IOE_ERROR_H_

#include <errno.h>

#ifdef __AVR__
#include <ioe/avr_platform.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** A pointer is null, an object is not loaded, buffers overlap, or a name is invalid. */
#define IOE_ERR_ARGUMENT    (-EINVAL)
/** An output buffer is too short. */
#define IOE_ERR_BUFFER      (-ENOBUFS)
/** An input is truncated, has trailing bytes or is above a stated limit. */
#define IOE_ERR_LENGTH      (-EMSGSIZE)
/** The bytes are another kind of object, such as a public key in place of a secret one. */
#define IOE_ERR_TYPE        (-ENOMSG)
/** The format version or suite is not in this build. */
#define IOE_ERR_UNSUPPORTED (-ENOTSUP)
/** A record fails its checksum. */
#define IOE_ERR_CORRUPT     (-EILSEQ)
/** A point, scalar or name is not in its one valid form. */
#define IOE_ERR_ENCODING    (-EPROTO)
/** A point is not on the curve. */
#define IOE_ERR_OFF_CURVE   (-EDOM)
/** A point is on the curve but outside the prime-order subgroup. */
#define IOE_ERR_SUBGROUP    (-ERANGE)
/** A point is the point at infinity. */
#define IOE_ERR_INFINITY    (-ENODATA)
/**
 * The message is well formed but not authentic: it is forged or altered, or was made under another
 * key or with other associated data. A payload can have any length, so a message that was cut or
 * extended gives this too, as long as it has room for its other fields.
 */
#define IOE_ERR_FORGED      (-EBADMSG)
/** The sender is revoked, or the policy has retired its authority, group or issuer. */
#define IOE_ERR_REVOKED     (-EACCES)
/** The sender's identity has expired, or a gsc member has no credential for this period. */
#define IOE_ERR_EXPIRED     (-ETIME)
/** The sender has an expiry, and the policy has not been told the time. */
#define IOE_ERR_NO_TIME     (-ENODEV)
/** The bulletin leaves some revocations out, and no proof or list shows this sender's standing. */
#define IOE_ERR_NO_PROOF    (-ESRCH)
/** The message is authentic, but is for another receiver. */
#define IOE_ERR_RECEIVER    (-ENXIO)
/** Valid objects do not belong together: they have another name, suite, cipher or group. */
#define IOE_ERR_MISMATCH    (-EPERM)
/** A message was taken before, or things that must be distinct are not. */
#define IOE_ERR_REPEATED    (-EALREADY)
/** The bulletin is older, the epoch is another, or the counter is too far behind. */
#define IOE_ERR_STALE       (-ESPIPE)
/** A handshake is not at the step for this message or call, or a node is not ready. */
#define IOE_ERR_STATE       (-EINPROGRESS)
/** A listener has already answered another handshake. */
#define IOE_ERR_TAKEN       (-EISCONN)
/** A session or a gateway has used its last counter. */
#define IOE_ERR_EXHAUSTED   (-EOVERFLOW)
/**
 * The sender is not in the roster, the key is not in the policy or the store, or there is no such
 * channel.
 */
#define IOE_ERR_NOT_FOUND   (-ENOENT)
/** The memory that the caller lent, or the store, has no room. */
#define IOE_ERR_FULL        (-ENOSPC)
/** The store of a replay cache or of the service has failed. */
#define IOE_ERR_STORAGE     (-EROFS)
/**
 * The random generator is missing or has failed. When it makes a key or a handshake, the library
 * also refuses one that gives a single byte over and over.
 */
#define IOE_ERR_RANDOM      (-EIO)
/** The engine failed, or Mbed TLS or PSA did, usually because its heap or key slots ran out. */
#define IOE_ERR_BACKEND     (-ENOMEM)

/**
 * @name From a login
 * @{
 */
/** The credential is not the authority's: made up, or with its identity or key altered. */
#define IOE_ERR_CREDENTIAL (-ECONNREFUSED)
/** The answer is not from the provider that the client pinned. */
#define IOE_ERR_IMPOSTOR   (-ECONNABORTED)
/** A curve is not supersingular. */
#define IOE_ERR_ORDINARY   (-EPROTOTYPE)
/** @} */

/**
 * @name From the service and the mesh
 * @{
 */
/** The queue is full, or a node has done enough for this stranger for now. */
#define IOE_ERR_BUSY      (-EBUSY)
/** A request or a transfer did not finish in time. */
#define IOE_ERR_TIMEOUT   (-ETIMEDOUT)
/** A request or a long call was given up before it finished. */
#define IOE_ERR_CANCELLED (-ECANCELED)
/**
 * The thread has no grant for the key, the key may not leave the device, or a peer or a command's
 * sender is not allowed to do this.
 */
#define IOE_ERR_DENIED    (-ENOEXEC)
/** The device is locked, so no key can be added, replaced or destroyed. */
#define IOE_ERR_LOCKED    (-ENOLCK)
/** No gateway's announcement has been heard, so none would take a reading. */
#define IOE_ERR_NO_EPOCH  (-ENOTCONN)
/** The handle already holds a key, or the node has already been started. */
#define IOE_ERR_EXISTS    (-EEXIST)
/** @} */

/**
 * Describes a result in a few English words.
 *
 * @param result What a call returned.
 * @return A static string, which is never NULL.
 */
const char *ioe_strerror(int result);

#ifdef __cplusplus
}
#endif

#endif /* IOE_ERROR_H_ */
