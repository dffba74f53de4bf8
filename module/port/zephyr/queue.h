/* SPDX-License-Identifier: Apache-2.0 */

/* The bounded pool of jobs, between callers and workers. */

#ifndef IOE_PORT_ZEPHYR_QUEUE_H_
#define IOE_PORT_ZEPHYR_QUEUE_H_

#include <ioe/service.h>

#include "fleet/operations/operations.h"

enum place_state {
	PLACE_FREE,
	/* One thread has it to itself. */
	PLACE_HELD,
	PLACE_QUEUED,
	PLACE_RUNNING,
	PLACE_DONE,
};

struct place {
	sys_snode_t node;
	enum place_state state;
	int ticket;
	bool from_user;
	struct k_sem done;
	struct k_poll_signal *signal;
	ioe_callback callback;
	void *context;
	/* It points into `copy`, or else to what its caller has lent. */
	struct job job;
	int result;
	/* The inputs, and then the output. */
	uint8_t copy[CONFIG_IOE_SERVICE_COPY_SIZE];
};

struct submission {
	const struct ioe_request *request;
	/* The most that the caller can take back. */
	size_t capacity;
	/* How long to wait for a place. */
	k_timepoint_t deadline;
	struct k_poll_signal *signal;
	ioe_callback callback;
	void *context;
	bool from_user;
	/* Its inputs and `output` hold until the worker is done, whatever happens. */
	bool can_lend;
	uint8_t *output;
};

/* The lane of the first worker, which also runs any lane before its own. */
#define FIRST_WORKER (IS_ENABLED(CONFIG_IOE_SERVICE_FAST_WORKER) ? LANE_FAST : LANE_SLOW)

/* A ticket or an error. */
int ioe_queue_submit(const struct submission *submission);
int ioe_queue_call(const struct ioe_request *request, struct ioe_reply *reply, k_timeout_t timeout,
		   bool from_user);

static inline size_t queue_index_of(int ticket)
{
	return (unsigned int)ticket % CONFIG_IOE_SERVICE_QUEUE;
}

bool ioe_queue_is_live(int ticket);

/* The one device that the workers serve. Starting it reads the store. */
extern struct ioe_device ioe_system_device;
void ioe_system_device_start(void);
int ioe_workers_start(void);

/* For the workers. Requests wait until the store has been read. */
void ioe_queue_open(void);
struct place *ioe_queue_take(enum lane lane);
void ioe_queue_complete(struct place *place);

/* With CONFIG_USERSPACE: which user thread may end the job at an index. */
void ioe_access_claim(size_t index, bool by_user);
bool ioe_access_is_orphan(size_t index);

#endif /* IOE_PORT_ZEPHYR_QUEUE_H_ */
