/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A post-quantum bulletin with a root takes 9 KB, and a device's keys 12 KB. These make do with a
 * store of 32 KB, which has no room for a second copy of either beside them.
 */

#ifndef IOE_FLEET_KEYS_BULLETIN_STORE_H_
#define IOE_FLEET_KEYS_BULLETIN_STORE_H_

#include "fleet/keys/key_record.h"

/* Stores the bulletin in force, or a form of it that puts the same in force after a restart. */
int ioe_bulletin_store(struct ioe_device *device, struct key_record *scratch);
/* Writes a key. If it must, it takes the bulletin out of the store meanwhile. */
int ioe_bulletin_make_way(struct ioe_device *device, ioe_handle key, struct ioe_bytes record);

#endif /* IOE_FLEET_KEYS_BULLETIN_STORE_H_ */
