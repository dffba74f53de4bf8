/* SPDX-License-Identifier: Apache-2.0 */

/* Handles: their records in the store, and the last one of each type in its loaded form. */

#ifndef IOE_FLEET_KEYS_KEYS_H_
#define IOE_FLEET_KEYS_KEYS_H_

#include "fleet/job.h"
#include "fleet/keys/key_record.h"

/* Returns whether any handle is in use. */
bool ioe_keys_restore(struct ioe_device *device);
/* The lane in which a type is loaded, and that of the work on a handle, which its suite may change.
 */
enum lane ioe_type_lane(uint8_t type);
enum lane ioe_key_lane(struct ioe_device *device, uint32_t key);

/* A type of KEY_NONE accepts any. */
int ioe_key_read(struct ioe_device *device, struct key_record *record, uint32_t key, uint8_t type);
/* Reads the request's key, hands it to `use`, and wipes it. */
typedef int (*record_user)(struct job *job, const struct key_record *record);
int ioe_key_use(struct job *job, uint8_t type, record_user use);
/*
 * Points to the key's working object, until the next call for that type. The thread must be in the
 * type's lane, or hold the state lock if that is the fast one.
 */
int ioe_key_load(struct ioe_device *device, void *object_pointer, uint32_t key,
		 enum ioe_key_type type);
/* The same for an authority or group. If it gives IOE_ERR_FORGED, the job runs with the next. */
int ioe_key_load_anchor(void *object_pointer, struct job *job, uint32_t key,
			enum ioe_key_type type);
/* A member's credential for one period, from the periods in that handle. */
int ioe_key_load_period(struct ioe_device *device, const struct ioe_gsc_member **member,
			ioe_handle key, uint32_t period);
/* Those of a request to signcrypt. */
int ioe_key_load_destinations(const struct ioe_gsc_destination **destinations,
			      const struct job *job);

/* These are for the slow lane. Writing checks the record first, by loading it. */
int ioe_key_check_vacant(const struct ioe_device *device, uint32_t key);
int ioe_key_write(struct ioe_device *device, ioe_handle key, struct ioe_bytes record);
/* With the lanes locked out. */
int ioe_key_destroy(struct ioe_device *device, uint32_t key);
/* After a new bulletin, with the lanes locked out. */
void ioe_keys_unload_listed(struct ioe_device *device);

#endif /* IOE_FLEET_KEYS_KEYS_H_ */
