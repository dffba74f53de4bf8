/* SPDX-License-Identifier: Apache-2.0 */

#include "port/zephyr/queue.h"

#define PLACES       CONFIG_IOE_SERVICE_QUEUE
#define COPY_SIZE    CONFIG_IOE_SERVICE_COPY_SIZE
/* Nothing tells us when a thread ends, so those who wait look for its places this often. */
#define ORPHAN_CHECK K_MSEC(100)

static struct place places[PLACES];
static sys_slist_t waiting[LANE_COUNT];
static struct k_spinlock lock;
static int tickets_issued;

static K_EVENT_DEFINE(is_open);
/* Never given: a reset wakes every thread that waits for a place. */
static K_SEM_DEFINE(place_freed, 0, 1);
static K_SEM_DEFINE(fast_work, 0, 1);
static K_SEM_DEFINE(slow_work, 0, 1);
static K_SEM_DEFINE(isogeny_work, 0, 1);

static enum lane worker_of(enum lane lane)
{
	return lane == LANE_FAST ? FIRST_WORKER : lane;
}

static struct k_sem *work_of(enum lane lane)
{
	if (lane == LANE_FAST) {
		return &fast_work;
	}
	return lane == LANE_SLOW ? &slow_work : &isogeny_work;
}

void ioe_queue_open(void)
{
	for (size_t i = 0; i < PLACES; i++) {
		k_sem_init(&places[i].done, 0, 1);
	}
	k_event_set(&is_open, 1);
}

/* A SYS_INIT function that asks before the workers have started would wait for ever. */
static bool await_open(k_timeout_t timeout)
{
	return !k_is_pre_kernel() && ioe_workers_start() == 0 &&
	       k_event_wait(&is_open, 1, false, timeout) != 0;
}

/* For a job that is held. */
static void release(struct place *place)
{
	ioe_wipe(place->copy, sizeof(place->copy));
	/* Wakes a thread that was waiting to collect it. */
	k_sem_reset(&place->done);
	K_SPINLOCK(&lock) {
		place->state = PLACE_FREE;
	}
	k_sem_reset(&place_freed);
}

static void discard(struct place *place)
{
	if (place->result == 0) {
		ioe_operation_abandon(&place->job);
	}
	release(place);
}

/* A user thread may end without collecting. */
static void reclaim_orphans(void)
{
	for (size_t i = 0; IS_ENABLED(CONFIG_USERSPACE) && i < PLACES; i++) {
		int ticket = 0;

		K_SPINLOCK(&lock) {
			ticket = places[i].from_user ? places[i].ticket : 0;
		}
		if (ticket != 0 && ioe_access_is_orphan(i)) {
			(void)z_impl_ioe_cancel(ticket);
		}
	}
}

/* Each lane leaves a place for those before it, and no user thread holds up the kernel. */
static struct place *try_reserve(enum lane lane, bool from_user)
{
	struct place *vacant = NULL;
	size_t slow = lane != LANE_FAST;
	size_t isogenies = lane > LANE_SLOW;
	size_t users = from_user;

	K_SPINLOCK(&lock) {
		ARRAY_FOR_EACH_PTR(places, place) {
			if (place->state == PLACE_FREE) {
				vacant = place;
			} else {
				slow += place->job.lane != LANE_FAST;
				isogenies += place->job.lane > LANE_SLOW;
				users += place->from_user;
			}
		}
		if (vacant == NULL || slow >= PLACES ||
		    (isogenies > 0 && isogenies >= PLACES - 1) || users > PLACES / 2) {
			vacant = NULL;
			K_SPINLOCK_BREAK;
		}
		vacant->state = PLACE_HELD;
		vacant->job.lane = lane;
		vacant->from_user = from_user;
	}
	return vacant;
}

static struct place *reserve(enum lane lane, bool from_user, k_timepoint_t deadline)
{
	struct place *place = NULL;

	do {
		const k_timepoint_t check =
			sys_timepoint_calc(IS_ENABLED(CONFIG_USERSPACE) ? ORPHAN_CHECK : K_FOREVER);

		reclaim_orphans();
		/* So that no place is freed between the look and the wait. */
		k_sched_lock();
		place = try_reserve(lane, from_user);
		if (place == NULL) {
			(void)k_sem_take(
				&place_freed,
				sys_timepoint_timeout(
					sys_timepoint_cmp(check, deadline) < 0 ? check : deadline));
		}
		k_sched_unlock();
	} while (place == NULL && !sys_timepoint_expired(deadline));
	return place;
}

static void copy_inputs(struct ioe_request *request, uint8_t *buffer)
{
	struct ioe_bytes *const inputs[] = IOE_INPUTS_OF(request);

	ARRAY_FOR_EACH(inputs, i) {
		if (inputs[i]->len > 0) {
			memcpy(buffer, inputs[i]->data, inputs[i]->len);
		}
		inputs[i]->data = buffer;
		buffer += inputs[i]->len;
	}
}

int ioe_queue_submit(const struct submission *submission)
{
	if (submission->request == NULL) {
		return IOE_ERR_ARGUMENT;
	}

	struct ioe_request request = *submission->request;
	int ticket = 0;
	const size_t longest = submission->can_lend ? CONFIG_IOE_SERVICE_DATA_SIZE : COPY_SIZE;
	const size_t capacity = MIN(submission->capacity, longest);

	IOE_TRY(ioe_operation_check(&request, longest));
	if (!await_open(sys_timepoint_timeout(submission->deadline))) {
		return IOE_ERR_BUSY;
	}

	const enum lane lane = ioe_operation_lane(&ioe_system_device, &request);
	struct place *place = reserve(lane, submission->from_user, submission->deadline);

	if (place == NULL) {
		return IOE_ERR_BUSY;
	}
	/* Copies are safer: even a thread that is aborted then leaves no pointer behind. */
	if (ioe_operation_check(&request, COPY_SIZE) == 0) {
		copy_inputs(&request, place->copy);
	}
	place->job = (struct job){
		.device = &ioe_system_device,
		.lane = lane,
		.request = request,
		.reply = {.data = capacity > COPY_SIZE ? submission->output : place->copy,
			  .len = capacity},
	};
	place->result = IOE_ERR_CANCELLED;
	place->signal = submission->signal;
	place->callback = submission->callback;
	place->context = submission->context;
	if (IS_ENABLED(CONFIG_USERSPACE)) {
		ioe_access_claim(place - places, submission->from_user);
	}

	K_SPINLOCK(&lock) {
		tickets_issued = tickets_issued % (INT_MAX / PLACES - 1) + 1;
		ticket = tickets_issued * PLACES + (int)(place - places);
		place->ticket = ticket;
		place->state = PLACE_QUEUED;
		sys_slist_append(&waiting[worker_of(lane)], &place->node);
	}
	k_sem_give(work_of(worker_of(lane)));
	return ticket;
}

struct place *ioe_queue_take(enum lane lane)
{
	struct place *place = NULL;

	while (true) {
		K_SPINLOCK(&lock) {
			sys_snode_t *node = sys_slist_get(&waiting[lane]);

			if (node != NULL) {
				place = CONTAINER_OF(node, struct place, node);
				place->state = PLACE_RUNNING;
			}
		}
		if (place != NULL) {
			return place;
		}
		(void)k_sem_take(work_of(lane), K_FOREVER);
	}
}

static void hold(struct place *place)
{
	place->state = PLACE_HELD;
	place->ticket = 0;
}

void ioe_queue_complete(struct place *place)
{
	bool is_wanted = false;

	/* So that nobody cancels it, and reuses its signal or its place, before the news is out. */
	k_sched_lock();
	K_SPINLOCK(&lock) {
		is_wanted = place->ticket != 0;
		if (is_wanted && place->callback == NULL) {
			place->state = PLACE_DONE;
		} else {
			hold(place);
		}
	}

	const bool awaits_collection = is_wanted && place->callback == NULL;

	if (awaits_collection) {
		if (place->signal != NULL) {
			(void)k_poll_signal_raise(place->signal, place->result);
		}
		k_sem_give(&place->done);
	}
	k_sched_unlock();

	if (!is_wanted) {
		discard(place);
	} else if (!awaits_collection) {
		place->callback(place->result, place->result == 0 ? &place->job.reply : NULL,
				place->context);
		release(place);
	}
}

bool ioe_queue_is_live(int ticket)
{
	bool is_live = false;

	K_SPINLOCK(&lock) {
		is_live = ticket > 0 && places[queue_index_of(ticket)].ticket == ticket;
	}
	return is_live;
}

int z_impl_ioe_cancel(int ticket)
{
	struct place *place = &places[queue_index_of(ticket)];
	enum place_state state = PLACE_FREE;

	K_SPINLOCK(&lock) {
		if (ticket <= 0 || place->ticket != ticket) {
			K_SPINLOCK_BREAK;
		}
		state = place->state;
		if (state == PLACE_RUNNING) {
			place->job.is_cancelled = true;
			place->ticket = 0;
		} else {
			(void)sys_slist_find_and_remove(&waiting[worker_of(place->job.lane)],
							&place->node);
			hold(place);
		}
	}
	if (state == PLACE_QUEUED || state == PLACE_DONE) {
		discard(place);
	}
	return state != PLACE_FREE ? 0 : IOE_ERR_CANCELLED;
}

/* Holds the job if it is done and its reply fits. */
static int try_collect(struct place *place, int ticket, size_t capacity)
{
	int err = 0;

	K_SPINLOCK(&lock) {
		if (ticket <= 0 || place->ticket != ticket || place->callback != NULL) {
			err = IOE_ERR_CANCELLED;
		} else if (place->state != PLACE_DONE) {
			err = IOE_ERR_TIMEOUT;
		} else if (place->result == 0 && place->job.reply.len > capacity) {
			err = IOE_ERR_BUFFER;
		} else {
			hold(place);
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
	struct place *place = &places[queue_index_of(ticket)];
	int err = try_collect(place, ticket, capacity_of(reply));

	if (err == IOE_ERR_TIMEOUT) {
		/* Passed on, in case it was meant for the next job in this place. */
		if (k_sem_take(&place->done, timeout) == 0) {
			K_SPINLOCK(&lock) {
				err = place->state == PLACE_DONE && place->ticket != ticket;
			}
			if (err != 0) {
				k_sem_give(&place->done);
			}
		}
		err = try_collect(place, ticket, capacity_of(reply));
	}
	IOE_TRY(err);

	err = place->result;
	if (err == 0 && reply != NULL) {
		if (place->job.reply.len > 0 && place->job.reply.data == place->copy) {
			memcpy(reply->data, place->copy, place->job.reply.len);
		}
		reply->len = place->job.reply.len;
		reply->value = place->job.reply.value;
		reply->identity = place->job.reply.identity;
	}
	release(place);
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
		.can_lend = !from_user && K_TIMEOUT_EQ(timeout, K_FOREVER),
		.output = reply != NULL ? reply->data : NULL,
	};
	const int ticket = ioe_queue_submit(&submission);

	if (ticket < 0) {
		return ticket;
	}

	int err;

	/* A wake that was meant for another job must not take back what the worker is using. */
	do {
		err = z_impl_ioe_collect(ticket, reply, sys_timepoint_timeout(submission.deadline));
	} while (err == IOE_ERR_TIMEOUT && submission.can_lend && ioe_queue_is_live(ticket));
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

int z_impl_ioe_system_rng_fill(void *context, uint8_t *out, size_t len)
{
	return await_open(K_FOREVER) ? ioe_system_device.rng.fill(&ioe_system_device, out, len)
				     : IOE_ERR_BUSY;
}
