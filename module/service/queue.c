/* SPDX-License-Identifier: Apache-2.0 */

#include "service/queue.h"

#include "service/operations.h"

#define JOBS         CONFIG_IOE_SERVICE_QUEUE
/* Nothing tells us when a thread ends, so those who wait look for its places this often. */
#define ORPHAN_CHECK K_MSEC(100)

static struct job jobs[JOBS];
static sys_slist_t waiting[LANE_COUNT];
static struct k_spinlock lock;
static int tickets_issued;

static K_EVENT_DEFINE(is_open);
/* Never given: a reset wakes every thread that waits for a place. */
static K_SEM_DEFINE(place_freed, 0, 1);
static K_SEM_DEFINE(fast_work, 0, 1);
static K_SEM_DEFINE(slow_work, 0, 1);
static K_SEM_DEFINE(isogeny_work, 0, 1);

static struct k_sem *work_of(enum lane lane)
{
	if (lane == LANE_FAST) {
		return &fast_work;
	}
	return lane == LANE_SLOW ? &slow_work : &isogeny_work;
}

void ioe_queue_open(void)
{
	for (size_t i = 0; i < JOBS; i++) {
		k_sem_init(&jobs[i].done, 0, 1);
	}
	k_event_set(&is_open, 1);
}

/* For a job that is held. */
static void release(struct job *job)
{
	ioe_wipe(job->input, sizeof(job->input));
	ioe_wipe(job->output, sizeof(job->output));
	/* Wakes a thread that was waiting to collect it. */
	k_sem_reset(&job->done);
	K_SPINLOCK(&lock) {
		job->state = JOB_FREE;
	}
	k_sem_reset(&place_freed);
}

static void discard(struct job *job)
{
	if (job->result == 0) {
		ioe_operation_abandon(job);
	}
	release(job);
}

/* A user thread may end without collecting. */
static void reclaim_orphans(void)
{
	for (size_t i = 0; IS_ENABLED(CONFIG_USERSPACE) && i < JOBS; i++) {
		int ticket = 0;

		K_SPINLOCK(&lock) {
			ticket = jobs[i].from_user ? jobs[i].ticket : 0;
		}
		if (ticket != 0 && ioe_access_is_orphan(i)) {
			(void)z_impl_ioe_cancel(ticket);
		}
	}
}

/* Each lane leaves a place for those before it, and no user thread holds up the kernel. */
static struct job *try_reserve(enum lane lane, bool from_user)
{
	struct job *vacant = NULL;
	size_t slow = lane != LANE_FAST;
	size_t isogenies = lane > LANE_SLOW;
	size_t users = from_user;

	K_SPINLOCK(&lock) {
		ARRAY_FOR_EACH_PTR(jobs, job) {
			if (job->state == JOB_FREE) {
				vacant = job;
			} else {
				slow += job->lane != LANE_FAST;
				isogenies += job->lane > LANE_SLOW;
				users += job->from_user;
			}
		}
		if (vacant == NULL || slow >= JOBS || isogenies >= JOBS - 1 || users > JOBS / 2) {
			vacant = NULL;
			K_SPINLOCK_BREAK;
		}
		vacant->state = JOB_HELD;
		vacant->lane = lane;
		vacant->from_user = from_user;
	}
	return vacant;
}

static struct job *reserve(enum lane lane, bool from_user, k_timepoint_t deadline)
{
	struct job *job = NULL;

	do {
		const k_timepoint_t check =
			sys_timepoint_calc(IS_ENABLED(CONFIG_USERSPACE) ? ORPHAN_CHECK : K_FOREVER);

		reclaim_orphans();
		/* So that no place is freed between the look and the wait. */
		k_sched_lock();
		job = try_reserve(lane, from_user);
		if (job == NULL) {
			(void)k_sem_take(
				&place_freed,
				sys_timepoint_timeout(
					sys_timepoint_cmp(check, deadline) < 0 ? check : deadline));
		}
		k_sched_unlock();
	} while (job == NULL && !sys_timepoint_expired(deadline));
	return job;
}

/* With no buffer, only checks that the inputs would fit one. */
static int copy_inputs(struct ioe_request *request, uint8_t *buffer)
{
	struct ioe_bytes *const inputs[] = IOE_INPUTS_OF(request);
	size_t used = 0;

	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++) {
		if (inputs[i]->data == NULL && inputs[i]->len > 0) {
			return IOE_ERR_ARGUMENT;
		}
		if (inputs[i]->len > CONFIG_IOE_SERVICE_DATA_SIZE - used) {
			return IOE_ERR_LENGTH;
		}
		if (buffer != NULL) {
			if (inputs[i]->len > 0) {
				memcpy(buffer + used, inputs[i]->data, inputs[i]->len);
			}
			inputs[i]->data = buffer + used;
		}
		used += inputs[i]->len;
	}
	return 0;
}

int ioe_queue_submit(const struct submission *submission)
{
	if (submission->request == NULL) {
		return IOE_ERR_ARGUMENT;
	}

	struct ioe_request request = *submission->request;
	int ticket = 0;

	IOE_TRY(ioe_operation_check(&request));
	IOE_TRY(copy_inputs(&request, NULL));
	if (k_event_wait(&is_open, 1, false, sys_timepoint_timeout(submission->deadline)) == 0) {
		return IOE_ERR_BUSY;
	}

	const enum lane lane = ioe_operation_lane(&request);
	struct job *job = reserve(lane, submission->from_user, submission->deadline);

	if (job == NULL) {
		return IOE_ERR_BUSY;
	}
	(void)copy_inputs(&request, job->input);
	job->request = request;
	job->reply = (struct ioe_reply){.data = job->output,
					.len = MIN(submission->capacity, sizeof(job->output))};
	job->result = IOE_ERR_CANCELLED;
	job->signal = submission->signal;
	job->callback = submission->callback;
	job->context = submission->context;
	atomic_clear(&job->cancelled);
	if (IS_ENABLED(CONFIG_USERSPACE)) {
		ioe_access_claim(job - jobs, submission->from_user);
	}

	K_SPINLOCK(&lock) {
		tickets_issued = tickets_issued % (INT_MAX / JOBS - 1) + 1;
		ticket = tickets_issued * JOBS + (int)(job - jobs);
		job->ticket = ticket;
		job->state = JOB_QUEUED;
		sys_slist_append(&waiting[lane], &job->node);
	}
	k_sem_give(work_of(lane));
	return ticket;
}

struct job *ioe_queue_take(enum lane lane)
{
	struct job *job = NULL;

	while (true) {
		K_SPINLOCK(&lock) {
			sys_snode_t *node = sys_slist_get(&waiting[lane]);

			if (node != NULL) {
				job = CONTAINER_OF(node, struct job, node);
				job->state = JOB_RUNNING;
			}
		}
		if (job != NULL) {
			return job;
		}
		(void)k_sem_take(work_of(lane), K_FOREVER);
	}
}

static void hold(struct job *job)
{
	job->state = JOB_HELD;
	job->ticket = 0;
}

void ioe_queue_complete(struct job *job)
{
	bool is_wanted = false;

	/* So that nobody cancels it, and reuses its signal or its place, before the news is out. */
	k_sched_lock();
	K_SPINLOCK(&lock) {
		is_wanted = job->ticket != 0;
		if (is_wanted && job->callback == NULL) {
			job->state = JOB_DONE;
		} else {
			hold(job);
		}
	}

	const bool awaits_collection = is_wanted && job->callback == NULL;

	if (awaits_collection) {
		if (job->signal != NULL) {
			(void)k_poll_signal_raise(job->signal, job->result);
		}
		k_sem_give(&job->done);
	}
	k_sched_unlock();

	if (!is_wanted) {
		discard(job);
	} else if (!awaits_collection) {
		job->callback(job->result, job->result == 0 ? &job->reply : NULL, job->context);
		release(job);
	}
}

bool ioe_queue_is_live(int ticket)
{
	bool is_live = false;

	K_SPINLOCK(&lock) {
		is_live = ticket > 0 && jobs[queue_index_of(ticket)].ticket == ticket;
	}
	return is_live;
}

int z_impl_ioe_cancel(int ticket)
{
	struct job *job = &jobs[queue_index_of(ticket)];
	enum job_state state = JOB_FREE;

	K_SPINLOCK(&lock) {
		if (ticket <= 0 || job->ticket != ticket) {
			K_SPINLOCK_BREAK;
		}
		state = job->state;
		if (state == JOB_RUNNING) {
			atomic_set(&job->cancelled, 1);
			job->ticket = 0;
		} else {
			(void)sys_slist_find_and_remove(&waiting[job->lane], &job->node);
			hold(job);
		}
	}
	if (state == JOB_QUEUED || state == JOB_DONE) {
		discard(job);
	}
	return state != JOB_FREE ? 0 : IOE_ERR_CANCELLED;
}

/* Holds the job if it is done and its reply fits. */
static int try_collect(struct job *job, int ticket, size_t capacity)
{
	int err = 0;

	K_SPINLOCK(&lock) {
		if (ticket <= 0 || job->ticket != ticket || job->callback != NULL) {
			err = IOE_ERR_CANCELLED;
		} else if (job->state != JOB_DONE) {
			err = IOE_ERR_TIMEOUT;
		} else if (job->result == 0 && job->reply.len > capacity) {
			err = IOE_ERR_BUFFER;
		} else {
			hold(job);
		}
	}
	return err;
}

static size_t capacity_of(const struct ioe_reply *reply)
{
	return reply != NULL && reply->data != NULL ? reply->len : 0;
}

int z_impl_ioe_collect(int ticket, struct ioe_reply *reply, k_timeout_t timeout)
{
	struct job *job = &jobs[queue_index_of(ticket)];
	int err = try_collect(job, ticket, capacity_of(reply));

	if (err == IOE_ERR_TIMEOUT) {
		/* Passed on, in case it was meant for the next job in this place. */
		if (k_sem_take(&job->done, timeout) == 0) {
			K_SPINLOCK(&lock) {
				err = job->state == JOB_DONE && job->ticket != ticket;
			}
			if (err != 0) {
				k_sem_give(&job->done);
			}
		}
		err = try_collect(job, ticket, capacity_of(reply));
	}
	IOE_TRY(err);

	err = job->result;
	if (err == 0 && reply != NULL) {
		if (job->reply.len > 0) {
			memcpy(reply->data, job->output, job->reply.len);
		}
		reply->len = job->reply.len;
		reply->value = job->reply.value;
		reply->identity = job->reply.identity;
	}
	release(job);
	return err;
}

int ioe_queue_call(const struct ioe_request *request, struct ioe_reply *reply, k_timeout_t timeout,
		   bool from_user)
{
	const struct submission submission = {
		.request = request,
		.capacity = capacity_of(reply),
		.deadline = sys_timepoint_calc(timeout),
		.from_user = from_user,
	};
	const int ticket = ioe_queue_submit(&submission);

	if (ticket < 0) {
		return ticket;
	}

	const int err =
		z_impl_ioe_collect(ticket, reply, sys_timepoint_timeout(submission.deadline));

	if (err == IOE_ERR_TIMEOUT) {
		(void)z_impl_ioe_cancel(ticket);
	}
	return err;
}

int z_impl_ioe_call(const struct ioe_request *request, struct ioe_reply *reply, k_timeout_t timeout)
{
	return ioe_queue_call(request, reply, timeout, false);
}

int z_impl_ioe_submit(const struct ioe_request *request, struct k_poll_signal *signal)
{
	return ioe_queue_submit(&(struct submission){
		request, SIZE_MAX, sys_timepoint_calc(K_NO_WAIT), .signal = signal});
}

int ioe_submit_with_callback(const struct ioe_request *request, ioe_callback callback,
			     void *context)
{
	if (callback == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	return ioe_queue_submit(&(struct submission){request, SIZE_MAX,
						     sys_timepoint_calc(K_NO_WAIT),
						     .callback = callback, .context = context});
}
