/* SPDX-License-Identifier: Apache-2.0 */

/* What a port calls: it starts a device, and runs each request as a job in that job's lane. */

#ifndef IOE_FLEET_OPERATIONS_OPERATIONS_H_
#define IOE_FLEET_OPERATIONS_OPERATIONS_H_

#include "fleet/job.h"

/*
 * Reads the store into a device that is all zeros. `has_held_keys` says that the store's raw bytes
 * name a key: if the device can then find nothing at all, it locks itself.
 */
void ioe_device_start(struct ioe_device *device, const struct ioe_device_config *config,
		      bool has_held_keys);

/* Whether the build has the operation, and its inputs are at most so long. The rest need that. */
int ioe_operation_check(const struct ioe_request *request, size_t input_max);
bool ioe_operation_is_privileged(enum ioe_op op);
/* How many handles it names, from `peer` on. */
uint32_t ioe_operation_peers(const struct ioe_request *request);
enum lane ioe_operation_lane(struct ioe_device *device, const struct ioe_request *request);
int ioe_operation_run(struct job *job);
/* For a port with no queue: checks a request and runs it, with a buffer for its output. */
int ioe_operation_call(struct ioe_device *device, const struct ioe_request *request,
		       struct ioe_reply *reply, uint8_t *output, size_t size);
/* Undoes what only the reply, which nobody will see, could have undone. */
void ioe_operation_abandon(const struct job *job);

#endif /* IOE_FLEET_OPERATIONS_OPERATIONS_H_ */
