/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Results. Every call returns 0 or one of these negative errno values.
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

/** A null pointer, an object that is not loaded, overlapping buffers or an invalid name. */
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
/** Well formed but not authentic: forged, altered, or made under another key or context. */
#define IOE_ERR_FORGED      (-EBADMSG)
/** Its sender is revoked, or rests on a key that the policy has retired. */
#define IOE_ERR_REVOKED     (-EACCES)
/** Its sender's identity has expired. */
#define IOE_ERR_EXPIRED     (-ETIME)
/** The policy has not been told the time, so it cannot judge an expiry. */
#define IOE_ERR_NO_TIME     (-ENODEV)
/** The bulletin leaves some revocations out, and no proof or list shows this sender's standing. */
#define IOE_ERR_NO_PROOF    (-ESRCH)
/** Authentic, but encrypted to another receiver. */
#define IOE_ERR_RECEIVER    (-ENXIO)
/** Valid objects that do not belong together: another name, suite or group. */
#define IOE_ERR_MISMATCH    (-EPERM)
/** A message was taken before, or things that must be distinct are not. */
#define IOE_ERR_REPEATED    (-EALREADY)
/** An older bulletin, another epoch, or a counter behind the replay window. */
#define IOE_ERR_STALE       (-ESPIPE)
/** A handshake is not at the step for this message or call, or a node is not ready. */
#define IOE_ERR_STATE       (-EINPROGRESS)
/** A listener has already answered another handshake. */
#define IOE_ERR_TAKEN       (-EISCONN)
/** A counter has reached its limit. */
#define IOE_ERR_EXHAUSTED   (-EOVERFLOW)
/** No such sender in the roster, key in the policy or the store, or channel. */
#define IOE_ERR_NOT_FOUND   (-ENOENT)
/** The memory that the caller lent, or the store, has no room. */
#define IOE_ERR_FULL        (-ENOSPC)
/** The caller's store reported a failure. */
#define IOE_ERR_STORAGE     (-EROFS)
/** The random generator is missing, reported a failure, or is stuck. */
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
#define IOE_ERR_TIMEOUT   (-ETIMEDOUT)
#define IOE_ERR_CANCELLED (-ECANCELED)
/** The thread has no grant for the key, or the key may not leave the device. */
#define IOE_ERR_DENIED    (-ENOEXEC)
/** Enrolment is over. */
#define IOE_ERR_LOCKED    (-ENOLCK)
/** No gateway's announcement has been heard, so none would take a reading. */
#define IOE_ERR_NO_EPOCH  (-ENOTCONN)
/** The handle already holds a key. */
#define IOE_ERR_EXISTS    (-EEXIST)
/** @} */

/** A short English description of a result. Never NULL. */
const char *ioe_strerror(int result);

#ifdef __cplusplus
}
#endif

#endif /* IOE_ERROR_H_ */
