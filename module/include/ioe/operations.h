/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * What a device's key store can be asked to do, in the form that is queued. calls.h has a typed
 * call for each operation and explains it, and service.h runs them in Zephyr.
 */

#ifndef IOE_OPERATIONS_H_
#define IOE_OPERATIONS_H_

#include <stdbool.h>

#include <ioe/handles.h>
#include <ioe/keys.h>
#include <ioe/record_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The number by which firmware names a key, from 1 to CONFIG_IOE_SERVICE_KEYS. The application
 * chooses it, and it survives restarts. handles.h has the standard ones.
 */
typedef uint8_t ioe_handle;

/** What a handle holds. */
enum ioe_key_type {
	IOE_CLS_AUTHORITY = IOE_TYPE_CLS_AUTHORITY,
	/** An enrolment that has begun. */
	IOE_CLS_PENDING = IOE_TYPE_CLS_PENDING,
	IOE_CLS_KEY = IOE_TYPE_CLS_KEY,
	IOE_GSC_GROUP_KEY = IOE_TYPE_GSC_GROUP_KEY,
	IOE_GSC_MEMBER_KEY = IOE_TYPE_GSC_MEMBER_KEY,
	IOE_GSC_PERIODS = IOE_TYPE_GSC_PERIODS,
	IOE_GSC_RECEIVER_KEY = IOE_TYPE_GSC_RECEIVER_KEY,
	IOE_GSC_DESTINATION_KEY = IOE_TYPE_GSC_DESTINATION_KEY,
	IOE_IDKA_NODE_KEY = IOE_TYPE_IDKA_NODE_KEY,
	IOE_IDKA_SERVER_KEY = IOE_TYPE_IDKA_SERVER_KEY,
	IOE_BULLETIN_ISSUER = IOE_TYPE_BULLETIN_ISSUER,
	IOE_BLS_KEY = IOE_TYPE_STORED_BLS_KEY,
	IOE_BLS_PEER = IOE_TYPE_STORED_BLS_PEER,
	IOE_LOGIN_AUTHORITY = IOE_TYPE_LOGIN_AUTHORITY,
	IOE_LOGIN_PROVIDER_KEY = IOE_TYPE_LOGIN_PROVIDER_KEY,
	IOE_LOGIN_PROVIDER = IOE_TYPE_LOGIN_PROVIDER,
	IOE_LOGIN_PENDING = IOE_TYPE_LOGIN_PENDING,
	IOE_LOGIN_KEY = IOE_TYPE_LOGIN_KEY,
};

/**
 * The operations. Each comment names the typed call that explains the operation, and says where a
 * request and its reply keep that call's arguments. A request's `key` is the call's first handle,
 * and its `ad` is the call's. Unless the comment says otherwise, the bytes that go in are the
 * request's `data`, and those that come out are the reply's.
 */
enum ioe_op {
	/** ioe_service_import(). */
	IOE_OP_IMPORT,
	/**
	 * ioe_service_import_bls_peer(), with the suite in `value`, the key in `public_key`, and
	 * its proof in `signature`.
	 */
	IOE_OP_IMPORT_BLS_PEER,
	/** ioe_service_generate_bls(), with the suite in `value`. */
	IOE_OP_GENERATE_BLS,
	/** ioe_service_generate_receiver(). */
	IOE_OP_GENERATE_RECEIVER,
	/**
	 * ioe_service_enrol_begin(), with the issuer in `peer`, the name in `name`, and the rest of
	 * the identity in `data`.
	 */
	IOE_OP_ENROL_BEGIN,
	/** ioe_service_enrol_finish(). */
	IOE_OP_ENROL_FINISH,
	/** ioe_service_destroy(). */
	IOE_OP_DESTROY,
	/** ioe_service_lock(). */
	IOE_OP_LOCK,
	/** ioe_service_erase(). */
	IOE_OP_ERASE,
	/** ioe_service_describe(). The reply has the type in `value`. */
	IOE_OP_DESCRIBE,
	/** ioe_service_public_key(). */
	IOE_OP_PUBLIC_KEY,
	/** ioe_service_export(). */
	IOE_OP_EXPORT,

	/** ioe_service_sign(), or ioe_service_sign_dated() with the time in `value`. */
	IOE_OP_SIGN,
	/**
	 * ioe_service_verify() or ioe_service_verify_dated(), with `signature` and, for cls,
	 * `public_key`. The reply has `identity` and, for pqid, the time in `value`.
	 */
	IOE_OP_VERIFY,
	/**
	 * ioe_service_signcrypt(), with the first destination in `peer`, and in `value` how many
	 * more there are, from 0 to 3.
	 */
	IOE_OP_SIGNCRYPT,
	/** ioe_service_unsigncrypt(), with the group in `peer`. */
	IOE_OP_UNSIGNCRYPT,

	/**
	 * ioe_service_connect(), with the anchor in `peer` and the name in `name`. The reply has
	 * the channel in `value`.
	 */
	IOE_OP_CONNECT,
	/**
	 * ioe_service_listen(), with the anchor in `peer`. The reply has the channel in `value`.
	 */
	IOE_OP_LISTEN,
	/**
	 * ioe_service_handshake(), with the channel in `value`. Once there is a session, the reply
	 * has 1 in `value` and the peer in `identity`.
	 */
	IOE_OP_HANDSHAKE,
	/** ioe_service_seal(), with the channel in `value`. */
	IOE_OP_SEAL,
	/** ioe_service_open(), with the channel in `value`. The reply has `identity`. */
	IOE_OP_OPEN,
	/** ioe_service_close(), with the channel in `value`. */
	IOE_OP_CLOSE,

	/** ioe_service_set_time(), with the time in `value`. */
	IOE_OP_SET_TIME,
	/** ioe_service_apply_bulletin(). The reply has the number in `value`. */
	IOE_OP_APPLY_BULLETIN,
	/**
	 * ioe_service_announce_epoch(), with 0 in `value`. Nodes need an announcement that signs
	 * the gateway's address, for which `value` is IOE_ADDRESSED plus that address.
	 */
	IOE_OP_ANNOUNCE_EPOCH,
	/**
	 * ioe_service_accept_epoch(), with the gateway's name in `name` and its address in `value`.
	 */
	IOE_OP_ACCEPT_EPOCH,
	/** ioe_service_sign_reading(). */
	IOE_OP_SIGN_READING,
	/**
	 * ioe_service_verify_reading(). The reply has `identity`, and 1 in `value` if it is time to
	 * announce.
	 */
	IOE_OP_VERIFY_READING,
	/** ioe_service_signcrypt_reading(), with the destinations as for IOE_OP_SIGNCRYPT. */
	IOE_OP_SIGNCRYPT_READING,
	/**
	 * ioe_service_unsigncrypt_reading(), with the group in `peer`. The reply has 1 in `value`
	 * if it is time to announce.
	 */
	IOE_OP_UNSIGNCRYPT_READING,

	/**
	 * ioe_service_status(). The reply's bytes are a struct ioe_status. To ask about a gateway
	 * other than the one in use, put its generation in `value`.
	 */
	IOE_OP_STATUS,
	/**
	 * ioe_service_get_bulletin(). With 1 in `value`, a bulletin that has two forms is given in
	 * its classical one. The reply has the number in `value`.
	 */
	IOE_OP_GET_BULLETIN,
	/** ioe_service_request_renewal(), with 1 in `value` to ask even if no renewal is due. */
	IOE_OP_REQUEST_RENEWAL,
	/** ioe_service_accept_renewal(). */
	IOE_OP_ACCEPT_RENEWAL,
	/** ioe_service_random(). It gives as many bytes as the reply takes. */
	IOE_OP_RANDOM,

	/** ioe_service_choose_gateway(), with the address in `value`. */
	IOE_OP_CHOOSE_GATEWAY,
	/** ioe_service_request_annex(). */
	IOE_OP_REQUEST_ANNEX,
	/** ioe_service_apply_annex(). */
	IOE_OP_APPLY_ANNEX,

	/** ioe_service_sign_compact(). */
	IOE_OP_SIGN_COMPACT,
	/** ioe_service_keep_session(), with the channel in `value`. */
	IOE_OP_KEEP_SESSION,
	/** ioe_service_seal_lasting(). */
	IOE_OP_SEAL_LASTING,
	/** ioe_service_open_lasting(). The reply has `identity`. */
	IOE_OP_OPEN_LASTING,
	/** ioe_service_apply_notice(). */
	IOE_OP_APPLY_NOTICE,
	/**
	 * ioe_service_accept_command(), with the device's own key in `peer` and the rights in
	 * `value`. The reply has `identity`.
	 */
	IOE_OP_ACCEPT_COMMAND,
};

/** Is added to the gateway's address in a request of IOE_OP_ANNOUNCE_EPOCH. */
#define IOE_ADDRESSED 0x10000U

/** What a device knows of its fleet. Whatever it does not know is 0. */
struct ioe_status {
	/** The epoch of the gateway in use. */
	uint64_t epoch;
	/** The device's Unix time. */
	uint32_t time;
	/** The number of the bulletin in force. */
	uint32_t bulletin;
	/** The number of the bulletin that the gateway has announced. */
	uint32_t gateway_bulletin;
	/** That gateway's address. */
	uint16_t gateway_address;
	/** Whether the device obeys only post-quantum signatures. handles.h says when it does. */
	bool is_post_quantum;
	/** Whether the key that was named signs its readings with pqid. */
	bool signs_post_quantum;
	/** If it is not 0, peers need proofs, which hold for as long as it stays the same. */
	uint32_t tree;
	/** The clock that dates a login. For a while after a restart, `time` is ahead of it. */
	uint32_t clock;
};

/** Some bytes that a call reads. Make one with IOE_BYTES() or IOE_TEXT(). */
struct ioe_bytes {
	/** The first byte. It may be NULL if there are none. */
	const uint8_t *data;
	/** How many there are. */
	size_t len;
};

/** The struct ioe_bytes of a string literal, without its NUL. */
#define IOE_TEXT(literal)    IOE_BYTES((const uint8_t *)"" literal, sizeof(literal) - 1)
/** The struct ioe_bytes of a pointer and a length. */
#define IOE_BYTES(data, len) ((struct ioe_bytes){data, len})
/** An empty struct ioe_bytes. */
#define IOE_NO_BYTES         IOE_BYTES(NULL, 0)

/**
 * An operation with its arguments, as enum ioe_op describes. Leave unused members zero. All the
 * bytes together are at most CONFIG_IOE_SERVICE_DATA_SIZE.
 */
struct ioe_request {
	/** What to do. */
	enum ioe_op op;
	/** The key to do it with. */
	ioe_handle key;
	/** A second key. */
	ioe_handle peer;
	/** A number, whose meaning depends on the operation. */
	uint32_t value;
	/** The message or record. */
	struct ioe_bytes data;
	/** The associated data. */
	struct ioe_bytes ad;
	/** The name of a device. */
	struct ioe_bytes name;
	/** A signer's public key. */
	struct ioe_bytes public_key;
	/** A signature or a proof. */
	struct ioe_bytes signature;
};

/** What an operation gives back. It is written on success only. */
struct ioe_reply {
	/** The caller's buffer. */
	uint8_t *data;
	/** Its size on entry, and the length written on return. */
	size_t len;
	/** A number, whose meaning depends on the operation. */
	uint32_t value;
	/** The signer or the peer. */
	struct ioe_identity identity;
};

/** A key store that runs operations: `ioe_system_service` in Zephyr. */
struct ioe_service {
	/** Waits for the result. The reply, which may be NULL, may overlap the request's bytes. */
	int (*call)(void *context, const struct ioe_request *request, struct ioe_reply *reply);
	/** Milliseconds since any start. */
	int64_t (*uptime)(void *context);
	/** Is passed to both. */
	void *context;
};

/**
 * Names an operation, as the shell and the log write it.
 *
 * @param op The operation.
 * @return A static string, or NULL if there is no such operation.
 */
const char *ioe_op_name(enum ioe_op op);

#ifdef __cplusplus
}
#endif

#endif /* IOE_OPERATIONS_H_ */
