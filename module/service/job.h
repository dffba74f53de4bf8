/* SPDX-License-Identifier: Apache-2.0 */

/* A request on its way through the service. */

#ifndef IOE_SERVICE_JOB_H_
#define IOE_SERVICE_JOB_H_

#include <string.h>

#include <ioe/service.h>

#include "wire/try.h"

/* A struct ioe_bytes, and a job's output, as two arguments of a library call. */
#define BYTES(bytes) (bytes).data, (bytes).len
#define OUTPUT(job)  (job)->output, &(job)->reply.len

#define IOE_INPUTS_OF(request)                                                                     \
	{                                                                                          \
		&(request)->data, &(request)->ad, &(request)->name, &(request)->public_key,        \
			&(request)->signature                                                      \
	}

#define HAS_ISOGENIES (IS_ENABLED(CONFIG_IOE_CID) || IS_ENABLED(CONFIG_IOE_LPQS))

#define OP_COUNT (IOE_OP_ACCEPT_RENEWAL + 1)

/*
 * The slow lane runs pairings, pqid, and every change to keys and policy. So it reads those with no
 * lock, while the fast lane holds the state lock throughout each operation. The isogeny lane holds
 * the isogeny lock, but lets go of it between steps. A lane that the build has no use for is the
 * one before it.
 */
enum lane {
	LANE_FAST = 0,
	LANE_SLOW = IS_ENABLED(CONFIG_IOE_PAIRING_RELIC) || IS_ENABLED(CONFIG_IOE_LOGIN),
	LANE_ISOGENY = LANE_SLOW + HAS_ISOGENIES,
	LANE_COUNT,
};

extern struct k_mutex ioe_state_lock;

/* Around the slow lane's changes to a key or the bulletin. They take both locks. */
void ioe_lock_out_lanes(void);
void ioe_let_in_lanes(void);

/* The step of a struct ioe_progress, whose context is the job. */
int ioe_worker_pause(void *job);

enum job_state {
	JOB_FREE,
	/* One thread has it to itself. */
	JOB_HELD,
	JOB_QUEUED,
	JOB_RUNNING,
	JOB_DONE,
};

struct job {
	sys_snode_t node;
	enum job_state state;
	enum lane lane;
	int ticket;
	atomic_t cancelled;
	bool from_user;
	struct k_sem done;
	struct k_poll_signal *signal;
	ioe_callback callback;
	void *context;

	/* Which of the bulletin's authorities or groups to try, and whether there is a next. */
	size_t choice;
	bool has_next_choice;

	/* These point into the buffers below. */
	struct ioe_request request;
	struct ioe_reply reply;
	int result;
	uint8_t input[CONFIG_IOE_SERVICE_DATA_SIZE];
	uint8_t output[CONFIG_IOE_SERVICE_DATA_SIZE];
};

/* An operation calls this between its steps. */
static inline int job_may_continue(const struct job *job)
{
	return atomic_get(&job->cancelled) ? IOE_ERR_CANCELLED : 0;
}

static inline int job_reply_with(struct job *job, const uint8_t *data, size_t len)
{
	if (len > job->reply.len) {
		return IOE_ERR_BUFFER;
	}
	memcpy(job->output, data, len);
	job->reply.len = len;
	return 0;
}

#endif /* IOE_SERVICE_JOB_H_ */
