/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * The first byte of everything that is stored or sent, and the fields that follow its header.
 * docs/formats.md explains the notation, and has the equations. Its tables are made from these
 * comments, and a test cuts real records up by them.
 */

#ifndef IOE_RECORD_TYPES_H_
#define IOE_RECORD_TYPES_H_

#ifdef __cplusplus
extern "C" {
#endif

/** Types with this bit carry no checksum. Most of them are authenticated as a whole. */
#define IOE_TYPE_NO_CHECKSUM 0x08

/** Never reuse a value. */
enum ioe_type {
	/** The authority's secret. `s (scalar), M (point)` */
	IOE_TYPE_CLS_MASTER_KEY = 0x10,
	/** The authority's public key. `M (point)` */
	IOE_TYPE_CLS_AUTHORITY = 0x11,
	/** What a device keeps while it waits for the response. `name, x (scalar), M (point)` */
	IOE_TYPE_CLS_PENDING = 0x12,
	/** A device asks to be enrolled. `name, X (point)` */
	IOE_TYPE_CLS_REQUEST = 0x13,
	/** The authority's answer. `ID, PK (point), s_i (scalar)` */
	IOE_TYPE_CLS_RESPONSE = 0x14,
	/** A device's secret. `ID, PK (point), d (scalar), M (point)` */
	IOE_TYPE_CLS_KEY = 0x15,
	/** What a verifier needs of a device. `ID, PK (point)` */
	IOE_TYPE_CLS_PUBLIC_KEY = 0x18,
	/** It is sent apart from its message. `T (point), tau (scalar)` */
	IOE_TYPE_CLS_SIGNATURE = 0x19,
	/** From the initiator. `cipher (1), X (point)` */
	IOE_TYPE_CLS_HANDSHAKE_1 = 0x1a,
	/** From the responder. `Y (point), sealed proof (any)` */
	IOE_TYPE_CLS_HANDSHAKE_2 = 0x1b,
	/** From the initiator. `sealed proof (any)` */
	IOE_TYPE_CLS_HANDSHAKE_3 = 0x1c,

	/** The secret that admits members. `s (scalar), P (G2)` */
	IOE_TYPE_GSC_MANAGER_KEY = 0x20,
	/** The group's public key. `P (G2)` */
	IOE_TYPE_GSC_GROUP_KEY = 0x21,
	/** A member's secret. `id (scalar), sk (G1), P (G2)` */
	IOE_TYPE_GSC_MEMBER_KEY = 0x22,
	/** Whose id that is. Zeros follow the ID. `fingerprint (8), id (scalar), padded ID (77)` */
	IOE_TYPE_GSC_ROSTER_ENTRY = 0x23,
	/** A member that is refused. `fingerprint (8), id (scalar)` */
	IOE_TYPE_GSC_REVOCATION = 0x24,
	/** A receiver's secret. `sk_w (scalar), pk_w (G1)` */
	IOE_TYPE_GSC_RECEIVER_KEY = 0x25,
	/** A receiver's public key. `pk_w (G1)` */
	IOE_TYPE_GSC_DESTINATION_KEY = 0x26,
	/**
	 * A member's keys for 1 to 6 periods in a row.
	 * `fingerprint (8), first period (4), seed (32), sk_p (48 each)`
	 */
	IOE_TYPE_GSC_PERIODS = 0x27,
	/** For one receiver. `gsc proof, ciphertext (any), tag (16)` */
	IOE_TYPE_GSC_MESSAGE = 0x28,
	/**
	 * For 2 to 255 receivers.
	 * `count (1), gsc proof, slots (24 x count), ciphertext (any), tag (16)`
	 */
	IOE_TYPE_GSC_MESSAGE_TO_SEVERAL = 0x29,
	/** A report for one receiver. `epoch (8), gsc proof, ciphertext (any), tag (16)` */
	IOE_TYPE_ANONYMOUS_READING = 0x2a,
	/**
	 * A report for 2 to 255.
	 * `epoch (8), count (1), gsc proof, slots (24 x count), ciphertext (any), tag (16)`
	 */
	IOE_TYPE_ANONYMOUS_READING_TO_SEVERAL = 0x2b,
	/** The group's public key for period p. `fingerprint (8), p (4), P_p (G2)` */
	IOE_TYPE_GSC_PERIOD_GROUP = 0x2c,

	/** The authority's secret. `s (scalar)` */
	IOE_TYPE_IDKA_MASTER_KEY = 0x30,
	/** A node's secret. `ID_A (ID), D_A (G1)` */
	IOE_TYPE_IDKA_NODE_KEY = 0x31,
	/** A server's secret. `ID_B (ID), D_B (G2)` */
	IOE_TYPE_IDKA_SERVER_KEY = 0x32,
	/** From the node. `cipher (1), ID_A (ID), R_A (G1)` */
	IOE_TYPE_IDKA_HANDSHAKE_1 = 0x38,
	/** From the server. `ID_B (ID), R_B (G2), W (G1), tag_B (16)` */
	IOE_TYPE_IDKA_HANDSHAKE_2 = 0x39,
	/** From the node. `tag_A (16)` */
	IOE_TYPE_IDKA_HANDSHAKE_3 = 0x3a,

	/**
	 * The gateway in use, of that generation, knows this key.
	 * `hint (4), generation (4)`
	 * At 256 more: the gateway keeps the login credential, so the next hello may be short.
	 * `nothing`
	 */
	IOE_TYPE_STORED_KEY_HINT = 0x41,
	/**
	 * A lasting session, and who its peer is.
	 * `id (4), sending K (32), receiving K (32), highest counter (4), seen (8), suite (1),
	 * length (1), authority (length), ID`
	 */
	IOE_TYPE_STORED_SESSION = 0x42,
	/** The 11 highest serials that have been taken. `serials (88)` */
	IOE_TYPE_STORED_COMMANDS = 0x43,
	/** The secret of a renewal with pqid, while it is under way. Its suite is 1. `s (32)` */
	IOE_TYPE_STORED_RENEWAL_SEED = 0x47,
	/** Its suite is the cipher. `counter (4), ciphertext (any), tag (16)` */
	IOE_TYPE_SESSION_MESSAGE = 0x48,
	/**
	 * For a gateway that knows the signer's key.
	 * `hint (4), epoch modulo 251 (1), counter (4), payload (any), k (half scalar),
	 * tau (scalar)`
	 */
	IOE_TYPE_COMPACT_READING = 0x49,
	/** A message of a lasting session. `id (4), counter (4), tag (16), c (any)` */
	IOE_TYPE_SEALED_MESSAGE = 0x4a,
	/** A remark that has no answer. `kind (1), subject (4)` */
	IOE_TYPE_NOTICE = 0x4b,
	/**
	 * An order for devices.
	 * `serial (8), expiry (4), is a prefix (1), length (1), target (length), signer,
	 * payload (any), signature`
	 */
	IOE_TYPE_COMMAND = 0x4c,

	/**
	 * The secret that signs bulletins or terms.
	 * `d (scalar), PK (point)`
	 * With pqid.
	 * `secret key`
	 */
	IOE_TYPE_BULLETIN_KEY = 0x50,
	/** Its public key. `PK (public key)` */
	IOE_TYPE_BULLETIN_ISSUER = 0x51,
	/**
	 * Slot 0, with the epochs that are open.
	 * `oldest (8), current (8), slots (4), zeros (16)`
	 */
	IOE_TYPE_REPLAY_EPOCHS = 0x52,
	/** Every other slot. `epoch (8), source (16), highest counter (4), seen (8)` */
	IOE_TYPE_REPLAY_ENTRY = 0x53,
	/** The clock, and a bound on every time that has been used. `time (4), bound (4)` */
	IOE_TYPE_STORED_TIME = 0x54,
	/** How often the device has started. `starts (4)` */
	IOE_TYPE_STORED_STARTS = 0x55,
	/** A copy of the lock. Either one locks. `nothing` */
	IOE_TYPE_STORED_SECOND_LOCK = 0x56,
	/**
	 * One of up to three gateways, at 256 more for each after the first. It has what that one
	 * last announced, and which bulletin the sensor then held.
	 * `tag (8), epoch (8), time (4), bulletin (4), confirmed bulletin (4), held term (4),
	 * held bulletin (4), address (2), destination key or zeros (55)`
	 */
	IOE_TYPE_STORED_GATEWAY = 0x57,
	/** Its time is that of its issue. `number (4), time (4), entries (any), signature` */
	IOE_TYPE_BULLETIN = 0x58,
	/**
	 * A gateway's epoch, its time and its bulletin's number.
	 * `epoch (8), time (4), bulletin (4), signer, signature`
	 */
	IOE_TYPE_EPOCH_ANNOUNCEMENT = 0x59,
	/**
	 * A payload that names its sender.
	 * `epoch (8), counter (4), signer, payload (any), signature`
	 */
	IOE_TYPE_SIGNED_READING = 0x5a,
	/**
	 * The address is 0 if the link has none. Only a further gateway adds its destination key.
	 * `epoch (8), time (4), bulletin (4), address (2), signer,
	 * destination key (optional record), signature`
	 */
	IOE_TYPE_ADDRESSED_ANNOUNCEMENT = 0x5b,
	/**
	 * One piece of a message.
	 * `id (2), message length (2), piece size (1), index (1), piece (any)`
	 */
	IOE_TYPE_FRAGMENT = 0x5c,
	/**
	 * The same, and it asks for a status.
	 * `id (2), message length (2), piece size (1), index (1), piece (any)`
	 */
	IOE_TYPE_FRAGMENT_THAT_ASKS = 0x5d,
	/** What has come. `id (2), is taken (1), first missing index (1), received (2)` */
	IOE_TYPE_FRAGMENT_STATUS = 0x5e,
	/**
	 * A signed reading, and the number of its sender's bulletin. The first epoch and counter
	 * are zeros unless it is being sent again.
	 * `first epoch (8), first counter (4), bulletin (4), reading (record)`
	 */
	IOE_TYPE_READING_WITH_NOTE = 0x5f,

	/** Its suite is that of bls. `key (32)` */
	IOE_TYPE_STORED_BLS_KEY = 0x60,
	/** A public key, and its proof if it has one. `key (G2), proof (48 each)` */
	IOE_TYPE_STORED_BLS_PEER = 0x61,
	/** Enrolment is locked. `nothing` */
	IOE_TYPE_STORED_LOCK = 0x62,
	/**
	 * A bound on a sensor's counters, and what its gateway in use has announced.
	 * `epoch (8), bound (4), bulletin (4), address (2)`
	 */
	IOE_TYPE_STORED_COUNTER = 0x63,
	/**
	 * The bulletin in force, and the key that verifies it.
	 * `length (2), issuer (length), bulletin (record)`
	 */
	IOE_TYPE_STORED_BULLETIN = 0x64,
	/**
	 * Which bulletin was last stored, in term 0.
	 * `number (4)`
	 * In a later term.
	 * `term (4), number (4)`
	 */
	IOE_TYPE_STORED_BULLETIN_NUMBER = 0x65,
	/** A gateway's latest epoch. `epoch (8)` */
	IOE_TYPE_STORED_EPOCH = 0x66,
	/**
	 * It stands in the place of a record that lies in pieces.
	 * `shelf (1), record length (4)`
	 */
	IOE_TYPE_STORED_PIECES = 0x67,
	/** As firmware 0.1.0 asks. `ID, PK (point), M (point), X (point), signature` */
	IOE_TYPE_RENEWAL_REQUEST = 0x68,
	/**
	 * A device's new keys.
	 * `name, X (point), salt (16), ciphertext (any), tag (16)`
	 * With pqid.
	 * `name, D (32), ct (KEM ciphertext), ciphertext (any), tag (16), signature`
	 */
	IOE_TYPE_PARCEL = 0x69,
	/**
	 * As firmware 0.1.0 asks for news. The answer ends with an epoch announcement.
	 * `bulletin (4)`
	 */
	IOE_TYPE_BULLETIN_QUERY = 0x6a,
	/**
	 * A device asks for new keys.
	 * `ID, PK (point), M (point), X (point), time (4), lacks keys (1),
	 * login request (optional record), signature`
	 * With pqid.
	 * `signer, time (4), lacks keys (1), length (1), F (32), ek (KEM key), pk (public key),
	 * M (length), R (optional record), signature`
	 */
	IOE_TYPE_DATED_RENEWAL_REQUEST = 0x6b,
	/**
	 * Topic 0.
	 * `topic (1), bulletin (4)`
	 * Any other topic.
	 * `topic (1), subject (16)`
	 */
	IOE_TYPE_QUERY = 0x6c,
	/**
	 * It shows that a name is not revoked, with up to 20 hashes.
	 * `gap (36), sides (4), hashes (32 each)`
	 */
	IOE_TYPE_PROOF = 0x6d,
	/**
	 * A handshake message or a command, after its sender's proof.
	 * `length (2), proof (length), message (record)`
	 */
	IOE_TYPE_MESSAGE_WITH_PROOF = 0x6e,
	/**
	 * Which key signs the bulletins, and which root signs the next term.
	 * `number (4), issuer (public key), root (public key), signature`
	 */
	IOE_TYPE_TERM = 0x6f,

	/** The authority's secret. `F (32), anchor, master` */
	IOE_TYPE_LOGIN_MASTER_KEY = 0x70,
	/** The authority's public key. `F (32), anchor` */
	IOE_TYPE_LOGIN_AUTHORITY = 0x71,
	/** A provider's secret. `ID, F (32), provider public, provider secret, checker` */
	IOE_TYPE_LOGIN_PROVIDER_KEY = 0x72,
	/** A provider's public key. `ID, F (32), provider public` */
	IOE_TYPE_LOGIN_PROVIDER = 0x73,
	/**
	 * What a client keeps while it waits for the response.
	 * `ID, F (32), client public, client secret`
	 */
	IOE_TYPE_LOGIN_PENDING = 0x74,
	/** A client asks to be enrolled. `ID, F (32), client public, possession` */
	IOE_TYPE_LOGIN_REQUEST = 0x75,
	/** The authority's answer. `ID, F (32), anchor, request hash (32), credential` */
	IOE_TYPE_LOGIN_RESPONSE = 0x76,
	/** A client's secret. `ID, F (32), client public, client secret, credential` */
	IOE_TYPE_LOGIN_KEY = 0x77,
	/** From the client. `cipher (1), body (any)` */
	IOE_TYPE_LOGIN_HELLO = 0x78,
	/** From the provider. `share, provider tag (16)` */
	IOE_TYPE_LOGIN_ANSWER = 0x79,
	/** From the client. `client tag (16)` */
	IOE_TYPE_LOGIN_CONFIRMATION = 0x7a,
	/**
	 * It is sent apart from its message.
	 * `ID, client public, credential, time (4), signature`
	 */
	IOE_TYPE_PQID_SIGNATURE = 0x7b,
	/** In pqid, for a provider that knows the client. `cipher (1), short body (any)` */
	IOE_TYPE_LOGIN_SHORT_HELLO = 0x7c,
	/** What a gateway keeps for short hellos. `ID, F (32), client public, credential` */
	IOE_TYPE_KNOWN_CLIENT = 0x7d,

	/* The `ioe` command's files. */
	/**
	 * A device's public and secret keys, the bulletin and an origin. As a station's answer it
	 * has a login response and a parcel, or without cls the login request in place of the
	 * parcel.
	 * `records`
	 */
	IOE_TYPE_DEVICE_KEYS = 0x80,
	/**
	 * Every public key that the authority has had, the latest of each kind first,
	 * then the bulletin and its lists but for the sealed members.
	 * `records`
	 */
	IOE_TYPE_TRUST_FILE = 0x81,
	/**
	 * The same with the sealed members, the gateway's secret keys, any earlier ones that
	 * overlap, and an origin.
	 * `records`
	 */
	IOE_TYPE_GATEWAY_BUNDLE = 0x82,
	/** A cls public key and signature. `records` */
	IOE_TYPE_SIGNATURE_FILE = 0x83,
	/** A parcel. It is still read, but no longer written. `records` */
	IOE_TYPE_RENEWAL_FILE = 0x84,
	/**
	 * A scheme list; the cls authority that is asked, or else the login authority; any cls
	 * request; and any login request.
	 * `records`
	 */
	IOE_TYPE_STATION_REQUEST = 0x85,
	/** The firmware's schemes, in ASCII with spaces between. `schemes (any)` */
	IOE_TYPE_SCHEME_LIST = 0x86,
	/** The path of the authority's folder. `path (any)` */
	IOE_TYPE_ORIGIN = 0x87,
	/** A copy of the authority. `lock (82), sealed database (any)` */
	IOE_TYPE_BACKUP = 0x88,
	/** Each change to the authority. `id (16), entries (any)` */
	IOE_TYPE_JOURNAL = 0x89,
	/** The root's keys, under a lock of their own. `lock (82), sealed keys (any)` */
	IOE_TYPE_ROOT_FILE = 0x8a,
	/**
	 * The bulletin, its lists, and any login keys that it has the hashes of.
	 * `records`
	 */
	IOE_TYPE_LISTS_FILE = 0x90,
	/** The names of the bulletin's tree. `JSON (any)` */
	IOE_TYPE_REVOKED_NAMES = 0x91,
	/** What the bulletin's entry of lists vouches for. `JSON (any)` */
	IOE_TYPE_GROUPS_AND_RIGHTS = 0x92,
	/** The lapses, for gateways alone. `parts (any)` */
	IOE_TYPE_SEALED_MEMBERS = 0x93,
	/**
	 * A command for each target, in each form, all with one serial.
	 * `records`
	 */
	IOE_TYPE_COMMAND_FILE = 0x94,
};

#ifdef __cplusplus
}
#endif

#endif /* IOE_RECORD_TYPES_H_ */
