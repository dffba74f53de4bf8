/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * What a device's key store can be asked to do, in the form that is queued. <ioe/calls.h> has a
 * typed call for each operation, and <ioe/service.h> runs them in Zephyr.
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

/** 1 to CONFIG_IOE_SERVICE_KEYS. The application chooses it, and it survives restarts. */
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
 * Each comment names the members of the request that are used, then those of the reply. `ad` goes
 * wherever the library's own call takes it. [S] is refused to user threads, and [E] is too, as well
 * as to everyone after IOE_OP_LOCK.
 */
enum ioe_op {
	/** [E] key, data: any record of an ioe_key_type but a pending or bls one. */
	IOE_OP_IMPORT,
	/** [E] key, value: an ioe_bls_suite, public_key, signature: its proof. */
	IOE_OP_IMPORT_BLS_PEER,
	/** [E] key, value: an ioe_bls_suite. */
	IOE_OP_GENERATE_BLS,
	/** [E] key. A gsc receiver key. */
	IOE_OP_GENERATE_RECEIVER,
	/**
	 * [E] key, peer: a cls authority or a login provider, name, data: for lpqs, the 12 bytes
	 * that follow the name in the identity to come -> data: the request. It may be begun again.
	 */
	IOE_OP_ENROL_BEGIN,
	/** [E] key, data: the response, or a parcel, whose other keys go to their standard handles.
	 */
	IOE_OP_ENROL_FINISH,
	/** [E] key. Also closes its channels. */
	IOE_OP_DESTROY,
	/** [S] Ends enrolment, across restarts. */
	IOE_OP_LOCK,
	/** [S] Destroys every key, the bulletin and the time, and only then unlocks. */
	IOE_OP_ERASE,
	/** key -> value: its ioe_key_type. */
	IOE_OP_DESCRIBE,
	/** key -> data: its public half, with its proof under IOE_BLS_POP. */
	IOE_OP_PUBLIC_KEY,
	/** [S] key -> data: its record. Only with CONFIG_IOE_SERVICE_EXPORT. */
	IOE_OP_EXPORT,

	/** key: cls, bls or pqid, data, value: for pqid the time -> data: the signature. */
	IOE_OP_SIGN,
	/**
	 * key: a cls or pqid authority or a bls peer, data, signature, public_key: for cls ->
	 * identity, value: for pqid the time.
	 */
	IOE_OP_VERIFY,
	/** key: a member, peer: a destination, value: 0 to 3 more in the next handles, data ->
	 * data. */
	IOE_OP_SIGNCRYPT,
	/** key: a receiver, peer: the group, data -> data. */
	IOE_OP_UNSIGNCRYPT,

	/**
	 * key: cls, an idka node or a login key, peer: for cls the authority and for a login the
	 * provider, name: but for a login -> value: a channel, data.
	 */
	IOE_OP_CONNECT,
	/** key: cls, an idka server or a provider's, peer: for cls the authority -> value: a
	 * channel. */
	IOE_OP_LISTEN,
	/**
	 * key, value: the channel, data: a message, or none after a silence -> data: what to send,
	 * if anything, value: 1 once there is a session, identity: its peer. A repeat is no error.
	 *
	 * A login's messages are too long to keep, so a repeat or a silence gives IOE_ERR_STATE:
	 * send your own copy again. A provider gives `ad` here, with the hello.
	 */
	IOE_OP_HANDSHAKE,
	/** key, value: the channel, data -> data. */
	IOE_OP_SEAL,
	/** key, value: the channel, data -> data, identity. */
	IOE_OP_OPEN,
	/** key, value: the channel. */
	IOE_OP_CLOSE,

	/** [S] value: the Unix time. It runs on, outlasts a restart, and never runs backwards. */
	IOE_OP_SET_TIME,
	/**
	 * key: the issuer, data -> value: its number. It is stored, and applies to every operation.
	 * If it names a root, or an issuer that the last one listed signed it, the handle takes
	 * that.
	 */
	IOE_OP_APPLY_BULLETIN,
	/**
	 * [S] key: the gateway's, value: 0, or IOE_ADDRESSED and its address, which nodes need ->
	 * data. After each start, readings wait for one.
	 */
	IOE_OP_ANNOUNCE_EPOCH,
	/**
	 * [S] key: the authority, name: the first gateway's, data, value: its address, unless the
	 * announcement has one. It gives the time.
	 */
	IOE_OP_ACCEPT_EPOCH,
	/**
	 * As IOE_OP_SIGN -> data: the reading. The service keeps the epoch and the counter. Before
	 * the first IOE_OP_ACCEPT_EPOCH, this and IOE_OP_SIGNCRYPT_READING give IOE_ERR_NO_EPOCH.
	 */
	IOE_OP_SIGN_READING,
	/** key: the authority, data -> data, identity, value: 1 if it is time to announce. */
	IOE_OP_VERIFY_READING,
	/** As IOE_OP_SIGNCRYPT. */
	IOE_OP_SIGNCRYPT_READING,
	/** As IOE_OP_UNSIGNCRYPT, and value: 1 if it is time to announce. */
	IOE_OP_UNSIGNCRYPT_READING,

	/**
	 * value: 0, or the generation of a gateway other than the one in use -> data: a struct
	 * ioe_status. For this and the next, a user thread names any of its keys.
	 */
	IOE_OP_STATUS,
	/** value: 1 for its classical form, if it has two -> data: the bulletin in force, value:
	 * its number. */
	IOE_OP_GET_BULLETIN,
	/**
	 * [S] value: 1 to ask even if no renewal is due -> data: the request, or none. This and the
	 * next use the handles of <ioe/handles.h>, and work on a locked device.
	 */
	IOE_OP_REQUEST_RENEWAL,
	/** [S] data: the parcel. */
	IOE_OP_ACCEPT_RENEWAL,
	/** -> data: as many hedged random bytes as the reply takes. */
	IOE_OP_RANDOM,

	/** [S] value: the address of the gateway that readings are to be for, or 0 for the next. */
	IOE_OP_CHOOSE_GATEWAY,
	/**
	 * An annex is what the bulletin has only the hash of: a proof, or a login scheme's key.
	 * key: its own key for its proof, or 0 for a key that is lacking -> data: the query, or
	 * none.
	 */
	IOE_OP_REQUEST_ANNEX,
	/** [S] data. A proof holds until the next, and a key goes to its standard handle. */
	IOE_OP_APPLY_ANNEX,

	/**
	 * As IOE_OP_SIGN_READING with no `ad`. The reading is compact if the gateway in use has
	 * said that it knows the key.
	 */
	IOE_OP_SIGN_COMPACT,
	/**
	 * [S] key, value: a channel, whose session becomes the one that outlasts restarts; or 0, to
	 * end that. New or destroyed keys end it.
	 */
	IOE_OP_KEEP_SESSION,
	/** [S] data -> data. It takes a counter as a reading does, so it needs an epoch. */
	IOE_OP_SEAL_LASTING,
	/** [S] data -> data, identity. */
	IOE_OP_OPEN_LASTING,
	/** [S] key: the cls key, data: a gateway's notice of what it knows or lacks. */
	IOE_OP_APPLY_NOTICE,
	/**
	 * [S] key: the authority, peer: the device's own key, value: the rights that the sender
	 * must have, data -> data: the payload, identity. It succeeds once for each command.
	 */
	IOE_OP_ACCEPT_COMMAND,
};

#define IOE_ADDRESSED 0x10000U

/** Whatever the device does not know is 0. The epoch and the address are those of one gateway. */
struct ioe_status {
	uint64_t epoch;
	uint32_t time;
	/** The number of the bulletin in force, and the one that the gateway has announced. */
	uint32_t bulletin;
	uint32_t gateway_bulletin;
	uint16_t gateway_address;
	/** Whether it obeys only post-quantum signatures, and whether the key makes such readings.
	 */
	bool is_post_quantum;
	bool signs_post_quantum;
	/** Not 0 if peers need proofs, which hold for as long as it stays the same. */
	uint32_t tree;
};

struct ioe_bytes {
	const uint8_t *data;
	size_t len;
};

/** A struct ioe_bytes: of a string literal or a pointer and a length, and an empty one. */
#define IOE_TEXT(literal)    IOE_BYTES((const uint8_t *)"" literal, sizeof(literal) - 1)
#define IOE_BYTES(data, len) ((struct ioe_bytes){data, len})
#define IOE_NO_BYTES         IOE_BYTES(NULL, 0)

/** Leave unused members zero. All the bytes together are at most CONFIG_IOE_SERVICE_DATA_SIZE. */
struct ioe_request {
	enum ioe_op op;
	ioe_handle key;
	ioe_handle peer;
	uint32_t value;
	struct ioe_bytes data;
	struct ioe_bytes ad;
	struct ioe_bytes name;
	struct ioe_bytes public_key;
	struct ioe_bytes signature;
};

/** Written on success only. */
struct ioe_reply {
	/** The caller's buffer. `len` is its size on entry, and the length written on return. */
	uint8_t *data;
	size_t len;
	uint32_t value;
	struct ioe_identity identity;
};

/** A key store that runs operations: `ioe_system_service` in Zephyr. */
struct ioe_service {
	/** Waits for the result. The reply, which may be NULL, may overlap the request's bytes. */
	int (*call)(void *context, const struct ioe_request *request, struct ioe_reply *reply);
	/** Milliseconds since any start. */
	int64_t (*uptime)(void *context);
	void *context;
};

/** As the shell and the log write it, or NULL past the last operation. */
const char *ioe_op_name(enum ioe_op op);

#ifdef __cplusplus
}
#endif

#endif /* IOE_OPERATIONS_H_ */
