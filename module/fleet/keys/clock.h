/* SPDX-License-Identifier: Apache-2.0 */

/* A device's Unix time. Restoring, reading and raising it need the state lock. */

#ifndef IOE_FLEET_KEYS_CLOCK_H_
#define IOE_FLEET_KEYS_CLOCK_H_

#include "fleet/device.h"

void ioe_clock_restore(struct ioe_device *device);
/* 0 if it has none. */
uint32_t ioe_clock_now(struct ioe_device *device);
void ioe_clock_set(struct ioe_device *device, uint32_t time);
void ioe_clock_raise(struct ioe_device *device, uint32_t time);
/* Raises it, or takes back what it may have gained. Whoever delays announcements can do no more. */
void ioe_clock_correct(struct ioe_device *device, uint32_t time);
/* For a new term, which has set the policy's time. */
void ioe_clock_begin_again(struct ioe_device *device, uint32_t time);
/* Brings the policy's time up to date, and gives it. */
uint32_t ioe_clock_refresh(struct ioe_device *device);

#endif /* IOE_FLEET_KEYS_CLOCK_H_ */
