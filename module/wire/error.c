/* SPDX-License-Identifier: Apache-2.0 */

#include <ioe/error.h>

const char *ioe_strerror(int result)
{
	switch (result) {
	case 0:
		return "success";
	case IOE_ERR_ARGUMENT:
		return "invalid argument";
	case IOE_ERR_BUFFER:
		return "output buffer too short";
	case IOE_ERR_LENGTH:
		return "input truncated or too long";
	case IOE_ERR_TYPE:
		return "wrong kind of object";
	case IOE_ERR_UNSUPPORTED:
		return "unsupported version or suite";
	case IOE_ERR_CORRUPT:
		return "checksum mismatch";
	case IOE_ERR_ENCODING:
		return "invalid encoding";
	case IOE_ERR_OFF_CURVE:
		return "point not on the curve";
	case IOE_ERR_SUBGROUP:
		return "point outside the subgroup";
	case IOE_ERR_INFINITY:
		return "point at infinity";
	case IOE_ERR_FORGED:
		return "forged or altered";
	case IOE_ERR_REVOKED:
		return "sender is revoked";
	case IOE_ERR_EXPIRED:
		return "sender has expired";
	case IOE_ERR_NO_TIME:
		return "time not set, so expiry cannot be checked";
	case IOE_ERR_NO_PROOF:
		return "no proof that the sender is not revoked";
	case IOE_ERR_RECEIVER:
		return "encrypted to another receiver";
	case IOE_ERR_MISMATCH:
		return "belongs to another name, suite or group";
	case IOE_ERR_REPEATED:
		return "repeated message";
	case IOE_ERR_STALE:
		return "outdated number or epoch";
	case IOE_ERR_STATE:
		return "out of turn, or not ready";
	case IOE_ERR_TAKEN:
		return "listener taken by another handshake";
	case IOE_ERR_EXHAUSTED:
		return "counter exhausted";
	case IOE_ERR_NOT_FOUND:
		return "no such member, key or channel";
	case IOE_ERR_FULL:
		return "no room left";
	case IOE_ERR_STORAGE:
		return "storage failed";
	case IOE_ERR_RANDOM:
		return "random generator failed";
	case IOE_ERR_BACKEND:
		return "engine, Mbed TLS or PSA failed";
	case IOE_ERR_CREDENTIAL:
		return "credential not the authority's";
	case IOE_ERR_IMPOSTOR:
		return "not the pinned provider";
	case IOE_ERR_ORDINARY:
		return "curve not supersingular";
	case IOE_ERR_BUSY:
		return "queue full";
	case IOE_ERR_TIMEOUT:
		return "timed out";
	case IOE_ERR_CANCELLED:
		return "cancelled";
	case IOE_ERR_DENIED:
		return "access denied";
	case IOE_ERR_LOCKED:
		return "enrolment is locked";
	case IOE_ERR_EXISTS:
		return "handle already in use";
	case IOE_ERR_NO_EPOCH:
		return "no gateway's announcement heard yet";
	default:
		return "unknown error";
	}
}
