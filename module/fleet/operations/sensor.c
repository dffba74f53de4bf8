/* SPDX-License-Identifier: Apache-2.0 */

/* Sending readings, with one counter for all gateways, which no restart repeats. */

#include <ioe/transport.h>

#include "fleet/operations/handlers.h"
#include "transport/signed_reading.h"

/* One flash write covers this many readings, and a restart skips what is left of them. */
#define COUNTERS_PER_WRITE 256U

int ioe_counter_read(struct ioe_device *device, struct known_gateway *last_used)
{
	uint8_t fields[18] = {0};
	const int err = ioe_state_read(device, IOE_TYPE_STORED_COUNTER, fields, sizeof(fields));

	IOE_TRY(err == IOE_ERR_NOT_FOUND ? 0 : err);
	*last_used = (struct known_gateway){
		.is_known = err == 0,
		.address = ioe_get_be16(fields + 16),
		.heard = {.epoch = ioe_get_be64(fields), .bulletin = ioe_get_be32(fields + 12)}};
	device->sensor.next = device->sensor.reserved = ioe_get_be32(fields + 8);
	device->sensor.has_read_counter = true;
	return 0;
}

static int reserve(struct ioe_device *device, uint32_t bound)
{
	const struct known_gateway *gateway = &device->sensor.gateways[device->sensor.in_use];
	uint8_t fields[18];

	ioe_put_be64(fields, gateway->heard.epoch);
	ioe_put_be32(fields + 8, bound);
	ioe_put_be32(fields + 12, gateway->heard.bulletin);
	ioe_put_be16(fields + 16, gateway->address);
	IOE_TRY(ioe_state_write(device, IOE_TYPE_STORED_COUNTER, fields, sizeof(fields)));
	device->sensor.reserved = bound;
	return 0;
}

/*
 * An epoch can come again, so the counter runs on while it has room. One whose record is damaged
 * starts again too: a counter that repeats is refused, but leaks nothing.
 */
int ioe_counter_keep_up(struct ioe_device *device, bool is_new_epoch)
{
	struct sensor *sensor = &device->sensor;

	if (!sensor->has_read_counter || (is_new_epoch && sensor->reserved > INT32_MAX)) {
		IOE_TRY(reserve(device, 0));
		sensor->next = 0;
		sensor->has_read_counter = true;
	}
	return 0;
}

int ioe_counter_take(struct ioe_device *device, uint32_t *counter,
		     const struct known_gateway **gateway)
{
	struct sensor *sensor = &device->sensor;
	const int err = ioe_gateway_in_use(device, gateway);

	IOE_TRY(err != IOE_ERR_STORAGE && !sensor->has_read_counter ? IOE_ERR_CORRUPT : err);
	if (sensor->next == sensor->reserved) {
		if (sensor->reserved > UINT32_MAX - COUNTERS_PER_WRITE) {
			return IOE_ERR_EXHAUSTED;
		}
		IOE_TRY(reserve(device, sensor->reserved + COUNTERS_PER_WRITE));
	}
	*counter = sensor->next++;
	return 0;
}

static int state_reading(struct ioe_statement *statement, const struct job *job)
{
	const struct ioe_request *request = &job->request;
	const struct known_gateway *gateway;
	struct ioe_identity own;
	uint32_t counter;

	/* Without a key, it must not seem that only an epoch is lacking. */
	IOE_TRY(ioe_key_identity(job->device, &own, request->key));
	IOE_TRY(ioe_counter_take(job->device, &counter, &gateway));
	return ioe_signed_reading_state(statement, gateway->heard.epoch, counter,
					(struct ioe_field){BYTES(request->ad)},
					(struct ioe_field){BYTES(request->data)});
}

int ioe_op_sign_reading(struct job *job)
{
	struct ioe_statement statement;

	lock_state(job->device);

	const int err = state_reading(&statement, job);

	unlock_state(job->device);
	IOE_TRY(err);
	return ioe_key_sign(job->device, job->request.key, OUTPUT(job), &statement);
}

#ifdef CONFIG_IOE_GSC
/* A further gateway has announced its own, which will do only if no bulletin has come since. */
static int load_destinations(const struct ioe_gsc_destination **destinations, struct job *job,
			     const struct known_gateway *gateway)
{
	struct ioe_gsc_destination *own = job->device->objects.several;

	if (gateway->tag == 0 || job->request.peer != IOE_HANDLE_DESTINATION ||
	    job->request.value != 0) {
		return ioe_key_load_destinations(destinations, job);
	}
	if (!ioe_gateway_is_vouched_for(job->device, gateway) || gateway->destination[0] == 0) {
		return IOE_ERR_NO_EPOCH;
	}
	*destinations = own;
	return ioe_gsc_destination_load(own, gateway->destination, sizeof(gateway->destination));
}

int ioe_op_signcrypt_reading(struct job *job)
{
	struct ioe_device *device = job->device;
	const struct ioe_request *request = &job->request;
	const struct ioe_gsc_destination *destinations;
	const struct ioe_gsc_member *member;
	const struct known_gateway *in_use;

	lock_state(device);

	const int err = ioe_gateway_in_use(device, &in_use);
	const struct known_gateway gateway = err == 0 ? *in_use : (struct known_gateway){0};

	unlock_state(device);
	IOE_TRY(ioe_periods_load_member(&member, job, gateway.heard.epoch));
	IOE_TRY(load_destinations(&destinations, job, &gateway));
	IOE_TRY(err);
	return ioe_reading_signcrypt(member, &device->rng, OUTPUT(job), gateway.heard.epoch,
				     destinations, 1 + request->value, BYTES(request->ad),
				     BYTES(request->data));
}
#endif
