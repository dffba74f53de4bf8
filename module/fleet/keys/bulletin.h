/* SPDX-License-Identifier: Apache-2.0 */

/* A device's one policy, and its bulletin, which outlasts a restart. */

#ifndef IOE_FLEET_KEYS_BULLETIN_H_
#define IOE_FLEET_KEYS_BULLETIN_H_

#include "fleet/keys/keys.h"

void ioe_held_policy_restore(struct ioe_device *device);
/* Brings its time up to date. IOE_ERR_CORRUPT if the bulletin was lost. */
int ioe_held_policy_refresh(struct ioe_device *device);
/* In the slow lane: verifies the stored bulletin, if the backend could not at the start. */
void ioe_held_policy_retry(struct ioe_device *device);
int ioe_held_policy_erase(struct ioe_device *device);

uint32_t ioe_held_bulletin_number(struct ioe_device *device);
/* Those that the bulletin lists for that name, or else the identity's own. */
int ioe_held_rights(const struct ioe_device *device, uint32_t *rights,
		    const struct ioe_identity *identity);
/* Applies the job's, and stores it. */
int ioe_held_bulletin_replace(struct job *job);

#endif /* IOE_FLEET_KEYS_BULLETIN_H_ */
