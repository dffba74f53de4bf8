/* SPDX-License-Identifier: Apache-2.0 */

/* Operations on what a device knows of its fleet: the time and the bulletin. */

#include "fleet/operations/handlers.h"
#include "schemes/policy.h"
#include "transport/issuing.h"

int ioe_op_set_time(struct job *job)
{
	ioe_clock_set(job->device, job->request.value);
	(void)ioe_clock_refresh(job->device);
	return 0;
}

int ioe_op_apply_bulletin(struct job *job)
{
	return ioe_held_bulletin_replace(job);
}

int ioe_op_get_bulletin(struct job *job)
{
	const struct ioe_bytes in_force = job->device->bulletin.in_force;

	job->reply.value = ioe_held_bulletin_number(job->device);
	if (IOE_HAS(PQID) && job->request.value == 1 && is_post_quantum(BYTES(in_force))) {
		const int err = ioe_bulletin_classical(OUTPUT(job), BYTES(in_force));

		if (err != IOE_ERR_NOT_FOUND) {
			return err;
		}
	}
	return in_force.len > 0 ? job_reply_with(job, BYTES(in_force)) : IOE_ERR_NOT_FOUND;
}

int ioe_op_status(struct job *job)
{
	struct ioe_status status;

	/* With its padding, which a user thread gets too. */
	memset(&status, 0, sizeof(status));
	status.time = ioe_clock_refresh(job->device);
	status.clock = ioe_clock_now(job->device);
	status.bulletin = ioe_held_bulletin_number(job->device);
	status.tree = ioe_policy_tree(&job->device->policy);
	status.is_post_quantum = device_is_post_quantum(job->device);
	status.signs_post_quantum = key_is_post_quantum(
		job->device, signing_key(job->device, job->request.key), IOE_LOGIN_KEY);
	ioe_gateways_describe(job->device, &status, job->request.value);
	return job_reply_with(job, (const uint8_t *)&status, sizeof(status));
}

int ioe_op_random(struct job *job)
{
	return job->device->rng.fill(job->device, job->reply.data, job->reply.len);
}
