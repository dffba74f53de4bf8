/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A key or bulletin that is too long for the port lies in pieces, on one of two shelves. The new
 * pieces go on the other, and one write of the head, which names the shelf, puts them in force.
 */

#include "fleet/keys/store.h"

#define PORT(call, ...) device->config->port->call(device->config->context, __VA_ARGS__)
#define RECORD_MAX      (device->config->port->record_max)
#define HEAD_SIZE       (IOE_FRAME_SIZE + 5)
#define PIECES_MAX      256U

struct head {
	enum ioe_shelf shelf;
	size_t len;
};

size_t ioe_frame(uint8_t *record, uint8_t type, uint8_t suite, struct ioe_bytes first,
		 struct ioe_bytes second)
{
	return ioe_record_write(record, type, suite, IOE_FIELDS({BYTES(first)}, {BYTES(second)}));
}

int ioe_frame_check(const uint8_t *record, size_t len)
{
	struct ioe_reader reader;

	/* Only stored types have a checksum. */
	if (len < IOE_FRAME_SIZE || (record[0] & IOE_TYPE_NO_CHECKSUM) != 0) {
		return IOE_ERR_CORRUPT;
	}
	ioe_read_header(&reader, record[0], record, len);
	ioe_read_rest(&reader, IOE_CHECKSUM_SIZE);
	return ioe_read_end(&reader);
}

/* Handles end below the bulletin's index, so the two share the shelves of pieces. */
static bool may_be_long(enum ioe_shelf shelf, uint16_t index)
{
	return shelf == IOE_SHELF_KEYS ||
	       (shelf == IOE_SHELF_STATE && index == IOE_TYPE_STORED_BULLETIN);
}

static uint16_t piece_index(uint16_t index, size_t piece)
{
	return (uint16_t)((size_t)index * PIECES_MAX + piece);
}

static bool parse_head(struct head *head, const uint8_t *record, size_t len)
{
	if (len != HEAD_SIZE || record[0] != IOE_TYPE_STORED_PIECES ||
	    ioe_frame_check(record, len) != 0) {
		return false;
	}
	*head = (struct head){record[IOE_HEADER_SIZE], ioe_get_be32(record + IOE_HEADER_SIZE + 1)};
	return true;
}

int ioe_store_read(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index, uint8_t *out,
		   size_t *len)
{
	const size_t capacity = *len;
	struct head head;

	IOE_TRY(PORT(read, shelf, index, out, len));
	if (!may_be_long(shelf, index) || !parse_head(&head, out, *len)) {
		return 0;
	}
	if (head.len > capacity) {
		return IOE_ERR_LENGTH;
	}
	/* Another build may have written pieces of another size. */
	for (size_t done = 0, piece = 0; done < head.len; piece++) {
		size_t got = head.len - done;
		const int err = piece < PIECES_MAX
					? PORT(read, head.shelf, piece_index(index, piece),
					       out + done, &got)
					: IOE_ERR_CORRUPT;

		if (err != 0) {
			return err == IOE_ERR_STORAGE ? err : IOE_ERR_CORRUPT;
		}
		done += got;
	}
	*len = head.len;
	return 0;
}

int ioe_store_read_all(struct ioe_device *device, enum ioe_shelf shelf, uint8_t *out, size_t size,
		       size_t count, size_t *found)
{
	if (device->config->port->read_all != NULL) {
		return PORT(read_all, shelf, out, size, count, found);
	}
	*found = 0;
	for (size_t i = 0; i < count; i++) {
		const int err = PORT(read, shelf, (uint16_t)i, out + i * size, &(size_t){size});

		IOE_TRY(own_failure(err));
		*found += err != IOE_ERR_NOT_FOUND;
	}
	return 0;
}

/* From the last to the first, so that the next call finds whatever a power cut leaves. */
static int delete_pieces(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index)
{
	size_t count = 0;

	for (; count < PIECES_MAX; count++) {
		uint8_t byte;
		const int err = PORT(read, shelf, piece_index(index, count), &byte, &(size_t){1});

		IOE_TRY(own_failure(err));
		if (err == IOE_ERR_NOT_FOUND) {
			break;
		}
	}
	while (count-- > 0) {
		IOE_TRY(PORT(remove, shelf, piece_index(index, count)));
	}
	return 0;
}

static int delete_all_pieces(struct ioe_device *device, uint16_t index)
{
	IOE_TRY(delete_pieces(device, IOE_SHELF_PIECES, index));
	return delete_pieces(device, IOE_SHELF_OTHER_PIECES, index);
}

static int write_pieces(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index,
			struct head head, const uint8_t *record)
{
	uint8_t fields[HEAD_SIZE - IOE_FRAME_SIZE] = {(uint8_t)head.shelf};
	uint8_t bytes[HEAD_SIZE];

	IOE_TRY(delete_pieces(device, head.shelf, index));
	for (size_t done = 0; done < head.len; done += RECORD_MAX) {
		IOE_TRY(PORT(write, head.shelf, piece_index(index, done / RECORD_MAX),
			     record + done, IOE_MIN(RECORD_MAX, head.len - done)));
	}
	ioe_put_be32(fields + 1, (uint32_t)head.len);
	return PORT(write, shelf, index, bytes,
		    ioe_frame(bytes, IOE_TYPE_STORED_PIECES, 1,
			      (struct ioe_bytes){fields, sizeof(fields)}, (struct ioe_bytes){0}));
}

/* The shelf of pieces that the record does not use. */
static int find_spare(struct ioe_device *device, enum ioe_shelf *spare, enum ioe_shelf shelf,
		      uint16_t index)
{
	uint8_t bytes[HEAD_SIZE];
	size_t len = sizeof(bytes);
	struct head head;
	const int err = PORT(read, shelf, index, bytes, &len);
	const bool uses_first =
		err == 0 && parse_head(&head, bytes, len) && head.shelf == IOE_SHELF_PIECES;

	*spare = uses_first ? IOE_SHELF_OTHER_PIECES : IOE_SHELF_PIECES;
	return own_failure(err);
}

void ioe_store_tidy(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index)
{
	enum ioe_shelf spare;

	if (find_spare(device, &spare, shelf, index) == 0) {
		(void)delete_pieces(device, spare, index);
	}
}

static int write_long(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index,
		      const uint8_t *record, size_t len)
{
	struct head head = {.len = len};

	IOE_TRY(find_spare(device, &head.shelf, shelf, index));

	const int err = write_pieces(device, shelf, index, head, record);

	/* After any other error, either head may be in force. */
	if (err == 0 || err == IOE_ERR_FULL) {
		ioe_store_tidy(device, shelf, index);
	}
	return err;
}

int ioe_store_write(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index,
		    const uint8_t *record, size_t len)
{
	if (len > (size_t)PIECES_MAX * RECORD_MAX) {
		return IOE_ERR_FULL;
	}
	if (len > RECORD_MAX) {
		return write_long(device, shelf, index, record, len);
	}
	IOE_TRY(PORT(write, shelf, index, record, len));
	if (may_be_long(shelf, index)) {
		(void)delete_all_pieces(device, index);
	}
	return 0;
}

int ioe_store_delete(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index)
{
	IOE_TRY(PORT(remove, shelf, index));
	return may_be_long(shelf, index) ? delete_all_pieces(device, index) : 0;
}

int ioe_state_read(struct ioe_device *device, uint16_t index, uint8_t *fields, size_t len)
{
	uint8_t record[IOE_FRAME_SIZE + STATE_FIELDS_MAX];
	size_t record_len = sizeof(record);

	const int err = ioe_store_read(device, IOE_SHELF_STATE, index, record, &record_len);

	IOE_TRY(err == IOE_ERR_LENGTH ? IOE_ERR_CORRUPT : err);
	IOE_TRY(ioe_frame_check(record, record_len));
	if (record[0] != (uint8_t)index || record_len != IOE_FRAME_SIZE + len) {
		return IOE_ERR_CORRUPT;
	}
	ioe_append(fields, (struct ioe_field){record + IOE_HEADER_SIZE, len});
	return 0;
}

int ioe_state_write(struct ioe_device *device, uint16_t index, const uint8_t *fields, size_t len)
{
	uint8_t record[IOE_FRAME_SIZE + STATE_FIELDS_MAX];

	return ioe_store_write(
		device, IOE_SHELF_STATE, index, record,
		ioe_record_write(record, (uint8_t)index, 1, IOE_FIELDS({fields, len})));
}
