/* SPDX-License-Identifier: Apache-2.0 */

/* The service's own records, in the library's frame. */

#include "service/store.h"
#include "wire/record.h"

BUILD_ASSERT(FRAME_HEADER_SIZE == IOE_HEADER_SIZE && FRAME_SIZE == IOE_FRAME_SIZE);

size_t ioe_frame(uint8_t *record, uint8_t type, uint8_t suite, struct ioe_bytes first,
		 struct ioe_bytes second)
{
	return ioe_record_write(record, type, suite, IOE_FIELDS({BYTES(first)}, {BYTES(second)}));
}

int ioe_frame_check(const uint8_t *record, size_t len)
{
	struct ioe_reader reader;

	/* Only stored types have a checksum. */
	if (len < FRAME_SIZE || (record[0] & IOE_TYPE_NO_CHECKSUM) != 0) {
		return IOE_ERR_CORRUPT;
	}
	ioe_read_header(&reader, record[0], record, len);
	ioe_read_rest(&reader, IOE_CHECKSUM_SIZE);
	return ioe_read_end(&reader);
}

int ioe_state_read(enum state_record type, uint8_t *fields, size_t len)
{
	uint8_t record[FRAME_SIZE + STATE_FIELDS_MAX];
	size_t record_len = sizeof(record);

	const int err = ioe_store_read(SHELF_STATE, type, record, &record_len);

	IOE_TRY(err == IOE_ERR_LENGTH ? IOE_ERR_CORRUPT : err);
	IOE_TRY(ioe_frame_check(record, record_len));
	if (record[0] != type || record_len != FRAME_SIZE + len) {
		return IOE_ERR_CORRUPT;
	}
	ioe_append(fields, (struct ioe_field){record + FRAME_HEADER_SIZE, len});
	return 0;
}

int ioe_state_write(enum state_record type, const uint8_t *fields, size_t len)
{
	uint8_t record[FRAME_SIZE + STATE_FIELDS_MAX];

	return ioe_store_write(
		SHELF_STATE, type, record,
		ioe_record_write(record, (uint8_t)type, 1, IOE_FIELDS({fields, len})));
}
