/* SPDX-License-Identifier: Apache-2.0 */

/* One request, while it runs. */

#ifndef IOE_FLEET_JOB_H_
#define IOE_FLEET_JOB_H_

#include "fleet/device.h"

/* A job's output as two arguments of a library call. */
#define OUTPUT(job) (job)->reply.data, &(job)->reply.len

#define IOE_INPUTS_OF(request)                                                                     \
	{                                                                                          \
		&(request)->data, &(request)->ad, &(request)->name, &(request)->public_key,        \
			&(request)->signature                                                      \
	}

#define OP_COUNT (IOE_OP_ACCEPT_COMMAND + 1)

/*
 * A port may run one job in each lane at once. The slow lane runs pairings, pqid, and every change
 * to keys and policy. So it reads those with no lock, while the fast lane holds the state lock
 * throughout each operation. The isogeny lane holds the isogeny lock, but lets go of it between
 * steps. A lane that the build has no use for is the one before it.
 */
enum lane {
	LANE_FAST = 0,
	LANE_SLOW = IOE_HAS(PAIRING) || IOE_HAS(LOGIN),
	LANE_ISOGENY = LANE_SLOW + HAS_ISOGENIES,
	LANE_COUNT,
};

struct job {
	struct ioe_device *device;
	enum lane lane;
	/* Another thread may set it. */
	volatile bool is_cancelled;
	struct ioe_request request;
	/* Its buffer is apart from the inputs, and the job may use all `output_size` bytes of it.
	 */
	struct ioe_reply reply;
	size_t output_size;

	/* Which of the bulletin's authorities or groups to try, and whether there is a next. */
	size_t choice;
	bool has_next_choice;
};

/* An operation calls this between its steps. */
static inline int job_may_continue(const struct job *job)
{
	return job->is_cancelled ? IOE_ERR_CANCELLED : 0;
}

static inline int job_reply_with(struct job *job, const uint8_t *data, size_t len)
{
	if (len > job->reply.len) {
		return IOE_ERR_BUFFER;
	}
	memcpy(job->reply.data, data, len);
	job->reply.len = len;
	return 0;
}

#endif /* IOE_FLEET_JOB_H_ */
