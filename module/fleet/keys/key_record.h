/* SPDX-License-Identifier: Apache-2.0 */

/* A key as it is stored. */

#ifndef IOE_FLEET_KEYS_KEY_RECORD_H_
#define IOE_FLEET_KEYS_KEY_RECORD_H_

#include "fleet/keys/store.h"
#include "schemes/gsc/periods.h"

/* The type of an empty handle, and of one whose record cannot be read. */
#define KEY_NONE    0
#define KEY_DAMAGED 0xff

/* Often secret: wipe it. */
struct key_record {
	size_t len;
	uint8_t bytes[IOE_MAX(IOE_HAS(LOGIN) * IOE_LOGIN_RECORD_MAX_SIZE,
			      IOE_HAS(GSC) ? IOE_GSC_PERIODS_MAX_SIZE : IOE_CLS_KEY_MAX_SIZE)];
};

#define RECORD(record) (record).bytes, (record).len

static inline bool is_handle(const struct ioe_device *device, uint32_t key)
{
	return key >= 1 && key <= device->config->handles;
}

static inline uint8_t ioe_key_type(const struct ioe_device *device, uint32_t key)
{
	return is_handle(device, key) ? device->types[key - 1] : KEY_NONE;
}

/* For a standard handle that the application may lack, or use for something else. */
static inline bool key_has_place(const struct ioe_device *device, uint32_t key, uint8_t type)
{
	const uint8_t held = ioe_key_type(device, key);

	return is_handle(device, key) && (held == type || held == KEY_NONE || held == KEY_DAMAGED);
}

static inline bool key_is_login(uint8_t type)
{
	return IOE_HAS(LOGIN) && type >= IOE_LOGIN_AUTHORITY && type <= IOE_LOGIN_KEY;
}

static inline int key_fetch(struct ioe_device *device, struct key_record *record, uint32_t key)
{
	record->len = sizeof(record->bytes);

	const int err =
		ioe_store_read(device, IOE_SHELF_KEYS, (uint16_t)key, record->bytes, &record->len);

	/* It is longer than any key of this build's schemes. */
	IOE_TRY(err == IOE_ERR_LENGTH ? IOE_ERR_UNSUPPORTED : err);
	return ioe_frame_check(RECORD(*record));
}

#endif /* IOE_FLEET_KEYS_KEY_RECORD_H_ */
