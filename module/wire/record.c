/* SPDX-License-Identifier: Apache-2.0 */

#include "wire/record.h"

#include <string.h>

#include "arch/bytes.h"
#include "arch/mp.h"

/*
 * CRC-32 as in zlib. It catches damage in storage, where a flipped bit could otherwise turn a
 * key or a revocation into another valid one. It has no table because records hold secrets.
 */
uint32_t ioe_checksum(const uint8_t *data, size_t len)
{
	uint32_t crc = 0xffffffff;

	for (size_t i = 0; i < len; i++) {
		crc ^= data[i];
		for (int bit = 0; bit < 8; bit++) {
			crc = (crc >> 1) ^ (ioe_mask32(crc & 1) & 0xedb88320);
		}
	}
	return ~crc;
}

int ioe_output_check(const uint8_t *out, const size_t *len, size_t needed)
{
	if (len == NULL || (out == NULL && *len > 0)) {
		return IOE_ERR_ARGUMENT;
	}
	return *len < needed ? IOE_ERR_BUFFER : 0;
}

bool ioe_fields_equal(struct ioe_field a, struct ioe_field b)
{
	return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

uint8_t *ioe_append(uint8_t *out, struct ioe_field field)
{
	/* Either pointer may then be null, and not even 0 may be added to that. */
	if (field.len == 0) {
		return out;
	}
	memcpy(out, field.data, field.len);
	return out + field.len;
}

uint8_t *ioe_record_start(uint8_t *out, enum ioe_type type, uint8_t suite)
{
	out[0] = (uint8_t)type;
	out[1] = IOE_FORMAT_VERSION;
	out[2] = suite;
	return out + IOE_HEADER_SIZE;
}

size_t ioe_record_seal(uint8_t *out, size_t len)
{
	if ((out[0] & IOE_TYPE_NO_CHECKSUM) != 0) {
		return len;
	}
	ioe_put_be32(out + len, ioe_checksum(out, len));
	return len + IOE_CHECKSUM_SIZE;
}

size_t ioe_record_write(uint8_t *out, enum ioe_type type, uint8_t suite,
			const struct ioe_field *fields, size_t count)
{
	uint8_t *end = ioe_record_start(out, type, suite);

	for (size_t i = 0; i < count; i++) {
		end = ioe_append(end, fields[i]);
	}
	return ioe_record_seal(out, (size_t)(end - out));
}

void ioe_read_fail(struct ioe_reader *reader, int error)
{
	if (reader->error == 0) {
		reader->error = error;
	}
}

const uint8_t *ioe_read(struct ioe_reader *reader, size_t len)
{
	if (len > reader->len - reader->position) {
		ioe_read_fail(reader, IOE_ERR_LENGTH);
	}
	if (reader->error != 0) {
		return NULL;
	}
	reader->position += len;
	return reader->data + reader->position - len;
}

uint8_t ioe_read_header(struct ioe_reader *reader, enum ioe_type type, const uint8_t *data,
			size_t len)
{
	*reader = (struct ioe_reader){.data = data, .len = len};
	if (data == NULL) {
		ioe_read_fail(reader, IOE_ERR_ARGUMENT);
	}

	const uint8_t *header = ioe_read(reader, IOE_HEADER_SIZE);

	if (header == NULL) {
		return 0;
	}
	if (header[0] != type) {
		ioe_read_fail(reader, IOE_ERR_TYPE);
	} else if (header[1] != IOE_FORMAT_VERSION) {
		ioe_read_fail(reader, IOE_ERR_UNSUPPORTED);
	}
	return reader->error == 0 ? header[2] : 0;
}

void ioe_read_start(struct ioe_reader *reader, enum ioe_type type, uint8_t suite,
		    const uint8_t *data, size_t len)
{
	if (ioe_read_header(reader, type, data, len) != suite) {
		ioe_read_fail(reader, IOE_ERR_UNSUPPORTED);
	}
}

struct ioe_field ioe_read_rest(struct ioe_reader *reader, size_t trailing)
{
	const size_t left = reader->len - reader->position;

	if (left < trailing) {
		ioe_read_fail(reader, IOE_ERR_LENGTH);
		return (struct ioe_field){0};
	}
	return ioe_read_field(reader, left - trailing);
}

uint32_t ioe_read_be32(struct ioe_reader *reader)
{
	const uint8_t *bytes = ioe_read(reader, 4);

	return bytes != NULL ? ioe_get_be32(bytes) : 0;
}

uint64_t ioe_read_be64(struct ioe_reader *reader)
{
	const uint8_t *bytes = ioe_read(reader, 8);

	return bytes != NULL ? ioe_get_be64(bytes) : 0;
}

int ioe_read_end(struct ioe_reader *reader)
{
	const size_t covered = reader->position;
	const uint8_t *stored = NULL;

	if (reader->error == 0 && (reader->data[0] & IOE_TYPE_NO_CHECKSUM) == 0) {
		stored = ioe_read(reader, IOE_CHECKSUM_SIZE);
	}
	if (reader->position != reader->len) {
		ioe_read_fail(reader, IOE_ERR_LENGTH);
	}
	if (reader->error == 0 && stored != NULL) {
		uint8_t expected[IOE_CHECKSUM_SIZE];

		ioe_put_be32(expected, ioe_checksum(reader->data, covered));
		if (!ioe_reveal(ioe_bytes_equal(stored, expected, sizeof(expected)))) {
			ioe_read_fail(reader, IOE_ERR_CORRUPT);
		}
	}
	return reader->error;
}

uint8_t ioe_suite_of(const uint8_t *record, size_t len, int result)
{
	struct ioe_reader reader = {.data = record, .len = record != NULL ? len : 0};
	const uint8_t *header = ioe_read(&reader, IOE_HEADER_SIZE);

	ioe_read_rest(&reader, IOE_CHECKSUM_SIZE);
	return header != NULL && (result == 0 || ioe_read_end(&reader) == 0) ? header[2] : 0;
}
