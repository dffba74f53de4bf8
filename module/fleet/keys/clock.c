/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The time. A bound on it is stored before any later time is used, and a restart begins at that
 * bound, so the policy's time never runs backwards within a term. The clock itself resumes from
 * where it was, so restarts do not add up to a lead.
 */

#include "fleet/keys/clock.h"
#include "fleet/keys/store.h"
#include "schemes/policy.h"

/* The most that a clock is taken to gain: one part in this many, as an RC oscillator may. */
#define DRIFT_PARTS 1000
/* An announcement is this many seconds old when it arrives, or more. */
#define TRANSIT     2

static int64_t uptime(struct ioe_device *device)
{
	return device->config->port->uptime(device->config->context) / 1000;
}

static uint32_t saturated(int64_t time)
{
	return (uint32_t)IOE_MIN(time, UINT32_MAX);
}

void ioe_clock_set(struct ioe_device *device, uint32_t time)
{
	device->clock.is_set = time != 0;
	device->clock.right_at = uptime(device);
	device->clock.start = time - device->clock.right_at;
}

static void reach(struct ioe_device *device, uint32_t time)
{
	device->clock.latest = IOE_MAX(device->clock.latest, time);
	(void)ioe_policy_set_time(&device->policy, time);
}

uint32_t ioe_clock_now(struct ioe_device *device)
{
	return device->clock.is_set ? saturated(device->clock.start + uptime(device)) : 0;
}

void ioe_clock_restore(struct ioe_device *device)
{
	uint8_t fields[8] = {0};

	(void)ioe_state_read(device, IOE_TYPE_STORED_TIME, fields, sizeof(fields));
	ioe_clock_set(device, ioe_get_be32(fields));
	device->clock.latest = 0;
	device->clock.bound = ioe_get_be32(fields + 4);
	reach(device, device->clock.bound);
}

void ioe_clock_raise(struct ioe_device *device, uint32_t time)
{
	if (time > ioe_clock_now(device)) {
		ioe_clock_set(device, time);
	}
}

void ioe_clock_correct(struct ioe_device *device, uint32_t time)
{
	const int64_t now = ioe_clock_now(device);
	const int64_t may_have_gained = (uptime(device) - device->clock.right_at) / DRIFT_PARTS;

	ioe_clock_raise(device, time);
	if (now > (int64_t)time + TRANSIT && may_have_gained > 0) {
		ioe_clock_set(device,
			      (uint32_t)IOE_MAX(now - may_have_gained, (int64_t)time + TRANSIT));
	}
}

void ioe_clock_begin_again(struct ioe_device *device, uint32_t time)
{
	ioe_clock_set(device, time);
	device->clock.latest = device->clock.bound = 0;
	(void)ioe_clock_refresh(device);
}

uint32_t ioe_clock_refresh(struct ioe_device *device)
{
	lock_state(device);

	const uint32_t now = ioe_clock_now(device);
	uint8_t fields[8];

	if (now > device->clock.bound) {
		device->clock.bound = saturated((int64_t)now + device->config->time_step);
		ioe_put_be32(fields, now);
		ioe_put_be32(fields + 4, device->clock.bound);
		/* A time that stood still would be worse than one that a restart can lose. */
		if (ioe_state_write(device, IOE_TYPE_STORED_TIME, fields, sizeof(fields)) != 0) {
			device_log(device, IOE_SEVERITY_WARNING, "The time is not stored", 0, 0);
		}
	}
	reach(device, now);
#ifdef CONFIG_IOE_LOGIN
	((struct policy *)&device->policy)->clock = now;
#endif

	const uint32_t latest = device->clock.latest;

	unlock_state(device);
	return latest;
}
