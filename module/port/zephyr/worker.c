/* SPDX-License-Identifier: Apache-2.0 */

/* The threads that run operations, and what they count. */

#include <zephyr/logging/log.h>

#include "arch/stack.h"
#include "fleet/keys/key_record.h"
#include "port/zephyr/queue.h"

LOG_MODULE_DECLARE(ioe, CONFIG_IOE_LOG_LEVEL);

/* For records, the store, the generator, logging and callbacks. */
#define RESERVE CONFIG_IOE_SERVICE_STACK_RESERVE

static struct ioe_statistics counts[OP_COUNT];
static struct k_spinlock counts_lock;

static void count(enum ioe_op op, int result, uint32_t microseconds)
{
	K_SPINLOCK(&counts_lock) {
		counts[op].calls++;
		counts[op].failures += result != 0;
		counts[op].total_us += microseconds;
		counts[op].longest_us = MAX(counts[op].longest_us, microseconds);
	}
}

int z_impl_ioe_statistics_get(enum ioe_op op, struct ioe_statistics *statistics)
{
	if ((unsigned int)op >= OP_COUNT || statistics == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	K_SPINLOCK(&counts_lock) {
		*statistics = counts[op];
	}
	return 0;
}

/* In the worker's own buffer, since the output may take the place of the inputs. */
static int run_apart(struct job *job, enum lane worker)
{
	static uint8_t outputs[LANE_COUNT - FIRST_WORKER][CONFIG_IOE_SERVICE_DATA_SIZE];
	uint8_t *const destination = job->reply.data;
	uint8_t *const output = outputs[worker - FIRST_WORKER];

	job->reply.data = output;
	job->output_size = sizeof(outputs[0]);

	const int err = ioe_operation_run(job);

	if (err == 0) {
		memcpy(destination, output, job->reply.len);
	}
	ioe_wipe(output, sizeof(outputs[0]));
	job->reply.data = destination;
	return err;
}

static void run(struct place *place, enum lane worker)
{
	const struct ioe_request *request = &place->job.request;
	const int64_t start = k_uptime_ticks();

	place->result = run_apart(&place->job, worker);
	count(request->op, place->result, k_ticks_to_us_near32(k_uptime_ticks() - start));
	/* Never any of the bytes. */
	LOG_DBG("%s with key %u: %s", ioe_op_name(request->op), request->key,
		ioe_strerror(place->result));
}

/* The library clears its own stack, but keys also pass through the store's, down to `depth`. */
static void serve(void *lane, void *depth, void *unused)
{
	/* Its stack can verify any bulletin. */
	if (POINTER_TO_INT(lane) == LANE_SLOW) {
		ioe_system_device_start();
		(void)ioe_clear_stack(POINTER_TO_UINT(depth), 0);
		ioe_queue_open();
	}
	while (true) {
		struct place *place = ioe_queue_take(POINTER_TO_INT(lane));

		run(place, POINTER_TO_INT(lane));
		(void)ioe_clear_stack(POINTER_TO_UINT(depth), 0);
		ioe_queue_complete(place);
	}
}

struct k_thread ioe_workers[LANE_COUNT - FIRST_WORKER];

#define OWN_STACK(records) ((records) * sizeof(struct key_record) + RESERVE)
#define START(name, lane, priority, stack_size, records)                                           \
	static K_KERNEL_STACK_DEFINE(name, (stack_size) + OWN_STACK(records));                     \
	(void)k_thread_create(&ioe_workers[(lane)-FIRST_WORKER], name,                             \
			      K_KERNEL_STACK_SIZEOF(name), serve, INT_TO_POINTER(lane),            \
			      UINT_TO_POINTER(OWN_STACK(records)), NULL, priority, 0, K_NO_WAIT);  \
	(void)k_thread_name_set(&ioe_workers[(lane)-FIRST_WORKER], #name)
#define CHECK_LOWER(option, other)                                                                 \
	BUILD_ASSERT((option) > (other),                                                           \
		     #option " must be a lower priority, so a higher number, than " #other)

#define IF_BUILT(option, size) (IS_ENABLED(CONFIG_IOE_##option) ? (size) : 0)
/* With the copy of a channel. */
#define LOGIN_STACK(size)      ((size) + 1024)

enum {
	FAST_STACK = MAX(IOE_CLS_STACK_SIZE, IF_BUILT(CLS_HANDSHAKE, IOE_CLS_HANDSHAKE_STACK_SIZE)),
	PAIRING_STACK =
		MAX(MAX(IF_BUILT(GSC, IOE_GSC_SEND_STACK_SIZE),
			IF_BUILT(GSC_VERIFY, IOE_GSC_STACK_SIZE)),
		    MAX(IF_BUILT(BLS, IOE_BLS_STACK_SIZE), IF_BUILT(IDKA, IOE_IDKA_STACK_SIZE))),
	SLOW_STACK =
		MAX(MAX(FIRST_WORKER == LANE_FAST ? IOE_CLS_STACK_SIZE : FAST_STACK, PAIRING_STACK),
		    IF_BUILT(LOGIN, LOGIN_STACK(IOE_LOGIN_STACK_SIZE))),
	ISOGENY_STACK = LOGIN_STACK(
		MAX(IF_BUILT(CID, IOE_CID_STACK_SIZE), IF_BUILT(LPQS, IOE_LPQS_STACK_SIZE))),
};

/* A renewal holds two records, a pending secret and a loaded key. */
#define SLOW_RECORDS (2 + 2 * (IS_ENABLED(CONFIG_IOE_RENEWAL) && !IS_ENABLED(CONFIG_IOE_LOGIN)))

int ioe_workers_start(void)
{
	static atomic_t is_started;

	if (atomic_set(&is_started, 1) != 0) {
		return 0;
	}
#ifdef CONFIG_IOE_SERVICE_FAST_WORKER
	START(ioe_fast, LANE_FAST, CONFIG_IOE_SERVICE_PRIORITY, FAST_STACK,
	      LANE_SLOW == LANE_FAST ? SLOW_RECORDS : 1);
#endif
#ifdef CONFIG_IOE_SERVICE_SLOW_PRIORITY
	CHECK_LOWER(CONFIG_IOE_SERVICE_SLOW_PRIORITY, CONFIG_IOE_SERVICE_PRIORITY);
	START(ioe_slow, LANE_SLOW, CONFIG_IOE_SERVICE_SLOW_PRIORITY, SLOW_STACK, SLOW_RECORDS);
#endif
#ifdef CONFIG_IOE_SERVICE_ISOGENY_PRIORITY
	CHECK_LOWER(CONFIG_IOE_SERVICE_ISOGENY_PRIORITY, CONFIG_IOE_SERVICE_SLOW_PRIORITY);
	START(ioe_isogeny, LANE_ISOGENY, CONFIG_IOE_SERVICE_ISOGENY_PRIORITY, ISOGENY_STACK, 2);
#endif
	return 0;
}

SYS_INIT(ioe_workers_start, APPLICATION, 99);
