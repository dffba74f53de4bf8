/* SPDX-License-Identifier: Apache-2.0 */

/* All that a platform lends a device: a store, a clock, random bytes and locks. */

#ifndef IOE_FLEET_PORT_H_
#define IOE_FLEET_PORT_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A record is named by a shelf and an index. Stored under these values: never reuse one. */
enum ioe_shelf {
	/* Keys. The index is the handle. */
	IOE_SHELF_KEYS = 'k',
	/* The device's state. The index is the record's type. */
	IOE_SHELF_STATE = 's',
	/* A gateway's replay cache for signed readings. The index is the slot. */
	IOE_SHELF_SIGNED_REPLAY = 'r',
	/* The same for anonymous readings. */
	IOE_SHELF_ANONYMOUS_REPLAY = 'a',
	/* Pieces of a long key or bulletin, at 256 times its own index plus a count from 0. */
	IOE_SHELF_PIECES = 'p',
	/* The same, so that new pieces never overwrite those in force. */
	IOE_SHELF_OTHER_PIECES = 'q',
};

/* Each is recursive. One thread takes them in this order. */
enum ioe_lock {
	IOE_LOCK_ISOGENY,
	IOE_LOCK_STATE,
	IOE_LOCK_RANDOM,
	IOE_LOCK_COUNT,
};

enum ioe_severity {
	IOE_SEVERITY_INFO,
	IOE_SEVERITY_WARNING,
	IOE_SEVERITY_ERROR,
};

struct ioe_port {
	/* IOE_ERR_NOT_FOUND, _CORRUPT, _STORAGE or, for a record longer than `*len`, _LENGTH. */
	int (*read)(void *context, enum ioe_shelf shelf, uint16_t index, uint8_t *out, size_t *len);
	/* Replaces a record whole or not at all. IOE_ERR_FULL or _STORAGE. */
	int (*write)(void *context, enum ioe_shelf shelf, uint16_t index, const uint8_t *record,
		     size_t len);
	/* A record that is missing is no error. */
	int (*remove)(void *context, enum ioe_shelf shelf, uint16_t index);
	/* The longest that it takes: at least 128 bytes. Longer ones are written in pieces. */
	size_t record_max;
	/* Milliseconds since the start. */
	int64_t (*uptime)(void *context);
	/* The chip's generator, as a struct ioe_rng's `fill`. */
	int (*random)(void *context, uint8_t *out, size_t len);

	/* The rest may be NULL. */

	/* As ioe_store_read_all(), if that can be faster than a read of each. */
	int (*read_all)(void *context, enum ioe_shelf shelf, uint8_t *out, size_t size,
			size_t count, size_t *found);
	/* Erases the bytes of every record that was removed or replaced. */
	int (*scrub)(void *context);
	void (*lock)(void *context, enum ioe_lock lock, bool is_taking);
	/* The text may have a %u for the number. The error may be 0. */
	void (*log)(void *context, enum ioe_severity severity, const char *text, uint32_t number,
		    int error);
};

#endif /* IOE_FLEET_PORT_H_ */
