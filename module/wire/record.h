/* SPDX-License-Identifier: Apache-2.0 */

/* The frame of every stored or sent object: type, version, suite, fields, checksum. */

#ifndef IOE_WIRE_RECORD_H_
#define IOE_WIRE_RECORD_H_

#include <stdbool.h>

#include <ioe/keys.h>

#define IOE_FORMAT_VERSION 1
#define IOE_HEADER_SIZE    3
#define IOE_CHECKSUM_SIZE  4
#define IOE_FRAME_SIZE     (IOE_HEADER_SIZE + IOE_CHECKSUM_SIZE)

/* Types with this bit are authenticated as a whole and go on the air, so carry no checksum. */
#define IOE_TYPE_NO_CHECKSUM 0x08

enum ioe_type {
	IOE_TYPE_CLS_MASTER_KEY = 0x10,
	IOE_TYPE_CLS_AUTHORITY = 0x11,
	IOE_TYPE_CLS_PENDING = 0x12,
	IOE_TYPE_CLS_REQUEST = 0x13,
	IOE_TYPE_CLS_RESPONSE = 0x14,
	IOE_TYPE_CLS_KEY = 0x15,
	IOE_TYPE_CLS_PUBLIC_KEY = 0x18,
	IOE_TYPE_CLS_SIGNATURE = 0x19,
	/* The first of three. */
	IOE_TYPE_CLS_HANDSHAKE = 0x1a,

	IOE_TYPE_GSC_MANAGER_KEY = 0x20,
	IOE_TYPE_GSC_GROUP_KEY = 0x21,
	IOE_TYPE_GSC_MEMBER_KEY = 0x22,
	IOE_TYPE_GSC_ROSTER_ENTRY = 0x23,
	IOE_TYPE_GSC_REVOCATION = 0x24,
	IOE_TYPE_GSC_RECEIVER_KEY = 0x25,
	IOE_TYPE_GSC_DESTINATION_KEY = 0x26,
	/* The first of four. */
	IOE_TYPE_GSC_MESSAGE = 0x28,

	IOE_TYPE_IDKA_MASTER_KEY = 0x30,
	IOE_TYPE_IDKA_NODE_KEY = 0x31,
	IOE_TYPE_IDKA_SERVER_KEY = 0x32,
	/* The first of three. */
	IOE_TYPE_IDKA_HANDSHAKE = 0x38,

	IOE_TYPE_SESSION_MESSAGE = 0x48,

	IOE_TYPE_BULLETIN_KEY = 0x50,
	IOE_TYPE_BULLETIN_ISSUER = 0x51,
	IOE_TYPE_REPLAY_EPOCHS = 0x52,
	IOE_TYPE_REPLAY_ENTRY = 0x53,
	IOE_TYPE_BULLETIN = 0x58,
	IOE_TYPE_EPOCH_ANNOUNCEMENT = 0x59,
	IOE_TYPE_SIGNED_READING = 0x5a,

	IOE_TYPE_RENEWAL_REQUEST = 0x68,
	IOE_TYPE_PARCEL = 0x69,

	IOE_TYPE_LOGIN_MASTER_KEY = 0x70,
	IOE_TYPE_LOGIN_AUTHORITY = 0x71,
	IOE_TYPE_LOGIN_PROVIDER_KEY = 0x72,
	IOE_TYPE_LOGIN_PROVIDER = 0x73,
	IOE_TYPE_LOGIN_PENDING = 0x74,
	IOE_TYPE_LOGIN_REQUEST = 0x75,
	IOE_TYPE_LOGIN_RESPONSE = 0x76,
	IOE_TYPE_LOGIN_KEY = 0x77,
	IOE_TYPE_LOGIN_HELLO = 0x78,
	IOE_TYPE_LOGIN_ANSWER = 0x79,
	IOE_TYPE_LOGIN_CONFIRMATION = 0x7a,
	IOE_TYPE_PQID_SIGNATURE = 0x7b,
};

struct ioe_field {
	const uint8_t *data;
	size_t len;
};

/* Expands to two arguments: an array of the given {data, len} pairs, and their number. */
#define IOE_FIELDS(...)                                                                            \
	(const struct ioe_field[]){__VA_ARGS__},                                                   \
		sizeof((const struct ioe_field[]){__VA_ARGS__}) / sizeof(struct ioe_field)

/*
 * Checks a caller's output before any work. It does not report the size needed through *len: a
 * sender could then inflate the capacity that a receive loop passes next time.
 */
int ioe_output_check(const uint8_t *out, const size_t *len, size_t needed);

/* Writes a whole record into a checked output and returns its length. */
size_t ioe_record_write(uint8_t *out, enum ioe_type type, uint8_t suite,
			const struct ioe_field *fields, size_t count);

/* The same for fields that are written in place: where they begin, and the length after them. */
uint8_t *ioe_record_start(uint8_t *out, enum ioe_type type, uint8_t suite);
size_t ioe_record_seal(uint8_t *out, size_t len);

uint32_t ioe_checksum(const uint8_t *data, size_t len);

/* In variable time. */
bool ioe_fields_equal(struct ioe_field a, struct ioe_field b);

/* Copies a field to `out`, and returns where the next one goes. */
uint8_t *ioe_append(uint8_t *out, struct ioe_field field);

/* The first error sticks, so a parser reads all its fields and checks once, at the end. */
struct ioe_reader {
	const uint8_t *data;
	size_t len;
	size_t position;
	int error;
};

/* Checks the type and version. Returns the suite, or 0, which no suite has, after an error. */
uint8_t ioe_read_header(struct ioe_reader *reader, enum ioe_type type, const uint8_t *data,
			size_t len);

/*
 * The suite of the stored record that a call was given, or 0, which names none, if it is damaged.
 * A `result` of 0 says that the call has checked it.
 */
uint8_t ioe_suite_of(const uint8_t *record, size_t len, int result);
/* For objects with a single suite: fails the reader for any other. */
void ioe_read_start(struct ioe_reader *reader, enum ioe_type type, uint8_t suite,
		    const uint8_t *data, size_t len);
/* The next len bytes, which may be used only once the reader has ended without an error. */
const uint8_t *ioe_read(struct ioe_reader *reader, size_t len);

static inline struct ioe_field ioe_read_field(struct ioe_reader *reader, size_t len)
{
	return (struct ioe_field){ioe_read(reader, len), len};
}

/* All that is left before the last `trailing` bytes. */
struct ioe_field ioe_read_rest(struct ioe_reader *reader, size_t trailing);
/* 0 after an error. */
uint32_t ioe_read_be32(struct ioe_reader *reader);
uint64_t ioe_read_be64(struct ioe_reader *reader);

void ioe_read_fail(struct ioe_reader *reader, int error);
/* Checks that nothing is left over, and the checksum. */
int ioe_read_end(struct ioe_reader *reader);

#endif /* IOE_WIRE_RECORD_H_ */
