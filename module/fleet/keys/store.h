/* SPDX-License-Identifier: Apache-2.0 */

/* A device's persistent records, of any length. The errors are those of its port. */

#ifndef IOE_FLEET_KEYS_STORE_H_
#define IOE_FLEET_KEYS_STORE_H_

#include "fleet/device.h"

int ioe_store_read(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index, uint8_t *out,
		   size_t *len);
/* Records 0 to count - 1, of one size. Leaves missing ones as they are, and counts the rest. */
int ioe_store_read_all(struct ioe_device *device, enum ioe_shelf shelf, uint8_t *out, size_t size,
		       size_t count, size_t *found);
int ioe_store_write(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index,
		    const uint8_t *record, size_t len);
int ioe_store_delete(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index);
/* Frees the room of a long record that a power cut left half written, or half deleted. */
void ioe_store_tidy(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index);

/* Writes a record of two fields in the frame of docs/formats.md, and returns its length. */
size_t ioe_frame(uint8_t *record, uint8_t type, uint8_t suite, struct ioe_bytes first,
		 struct ioe_bytes second);
int ioe_frame_check(const uint8_t *record, size_t len);

/* The short records of IOE_SHELF_STATE, whose index is their type, and 256 more for each further.
 */
#define STATE_FIELDS_MAX 93
int ioe_state_read(struct ioe_device *device, uint16_t index, uint8_t *fields, size_t len);
int ioe_state_write(struct ioe_device *device, uint16_t index, const uint8_t *fields, size_t len);

#endif /* IOE_FLEET_KEYS_STORE_H_ */
