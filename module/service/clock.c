/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The time. A bound on it is stored before any later time is used, and a restart begins at that
 * bound, so the policy's time never runs backwards. The clock itself resumes from where it was, so
 * restarts do not add up to a lead.
 */

#include <zephyr/logging/log.h>
#include <zephyr/sys/byteorder.h>

#include "service/operations.h"
#include "service/store.h"

LOG_MODULE_DECLARE(ioe, CONFIG_IOE_LOG_LEVEL);

/* Under the state lock. */
static struct {
	bool is_set;
	/* The Unix time at which uptime was 0. */
	int64_t start;
	uint32_t bound;
	/* The policy's. */
	uint32_t latest;
} state;

static int64_t uptime(void)
{
	return k_uptime_get() / MSEC_PER_SEC;
}

static uint32_t saturated(int64_t time)
{
	return (uint32_t)MIN(time, UINT32_MAX);
}

static void set(uint32_t time)
{
	state.is_set = time != 0;
	state.start = time - uptime();
}

static void reach(uint32_t time)
{
	state.latest = MAX(state.latest, time);
	(void)ioe_policy_set_time(&ioe_fleet_policy, time);
}

uint32_t ioe_clock_now(void)
{
	return state.is_set ? saturated(state.start + uptime()) : 0;
}

void ioe_clock_restore(void)
{
	uint8_t fields[8] = {0};

	(void)ioe_state_read(STATE_TIME, fields, sizeof(fields));
	set(sys_get_be32(fields));
	state.latest = 0;
	state.bound = sys_get_be32(fields + 4);
	reach(state.bound);
}

void ioe_clock_raise(uint32_t time)
{
	if (time > ioe_clock_now()) {
		set(time);
	}
}

uint32_t ioe_clock_refresh(void)
{
	(void)k_mutex_lock(&ioe_state_lock, K_FOREVER);

	const uint32_t now = ioe_clock_now();
	uint8_t fields[8];

	if (now > state.bound) {
		state.bound = saturated((int64_t)now + CONFIG_IOE_SERVICE_TIME_STEP);
		sys_put_be32(now, fields);
		sys_put_be32(state.bound, fields + 4);
		/* A time that stood still would be worse than one that a restart can lose. */
		if (ioe_state_write(STATE_TIME, fields, sizeof(fields)) != 0) {
			LOG_WRN("The time is not stored");
		}
	}
	reach(now);

	const uint32_t latest = state.latest;

	(void)k_mutex_unlock(&ioe_state_lock);
	return latest;
}

int ioe_op_set_time(struct job *job)
{
	set(job->request.value);
	(void)ioe_clock_refresh();
	return 0;
}
