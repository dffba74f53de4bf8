/* SPDX-License-Identifier: Apache-2.0 */

/* The few gateways that a sensor has heard, and which of them its readings are for. */

#include "fleet/operations/handlers.h"
#include "fleet/query.h"
#include "schemes/hash.h"
#include "schemes/policy.h"
#include "transport/epoch.h"

/* A gateway gives way to a newcomer only after this, so that a crowd of them wears no flash. */
#define SILENT_SECONDS 3600

#define INDEX_OF(place) ((uint16_t)(IOE_TYPE_STORED_GATEWAY + 256 * (place)))

struct fields {
	uint8_t tag[8], epoch[8], time[4], bulletin[4], confirmed[4], order[8], address[2];
	uint8_t destination[IOE_GSC_DESTINATION_KEY_SIZE];
};

_Static_assert(sizeof(struct fields) == STATE_FIELDS_MAX, "the longest state");

static int write_gateway(struct ioe_device *device, size_t place,
			 const struct known_gateway *gateway)
{
	struct fields fields = {0};

	ioe_put_be64(fields.tag, gateway->tag);
	ioe_put_be64(fields.epoch, gateway->heard.epoch);
	ioe_put_be32(fields.time, gateway->heard.time);
	ioe_put_be32(fields.bulletin, gateway->heard.bulletin);
	ioe_put_be32(fields.confirmed, gateway->heard.confirmed);
	ioe_put_be64(fields.order, gateway->order);
	ioe_put_be16(fields.address, gateway->address);
	memcpy(fields.destination, gateway->destination, sizeof(gateway->destination));
	return ioe_state_write(device, INDEX_OF(place), (const uint8_t *)&fields, sizeof(fields));
}

/* One whose record is damaged is as good as unheard. */
static int read_gateway(struct ioe_device *device, size_t place, struct known_gateway *gateway)
{
	struct fields fields;
	const int err = ioe_state_read(device, INDEX_OF(place), (uint8_t *)&fields, sizeof(fields));

	if (err != 0) {
		return own_failure(err);
	}
	*gateway = (struct known_gateway){
		.is_known = true,
		.address = ioe_get_be16(fields.address),
		.tag = ioe_get_be64(fields.tag),
		.heard = {ioe_get_be64(fields.epoch), ioe_get_be32(fields.time),
			  ioe_get_be32(fields.bulletin), ioe_get_be32(fields.confirmed)},
		.order = ioe_get_be64(fields.order)};
	memcpy(gateway->destination, fields.destination, sizeof(gateway->destination));
	return 0;
}

static int read_gateways(struct ioe_device *device)
{
	struct sensor *sensor = &device->sensor;
	struct known_gateway last_used = {0};

	if (sensor->has_read_gateways) {
		return 0;
	}
	IOE_TRY(own_failure(ioe_counter_read(device, &last_used)));
	for (uint8_t place = 0; place < GATEWAYS_MAX; place++) {
		const struct known_gateway *each = &sensor->gateways[place];

		IOE_TRY(read_gateway(device, place, &sensor->gateways[place]));
		if (each->is_known && (!sensor->gateways[sensor->in_use].is_known ||
				       each->heard.epoch >> 32 == last_used.heard.epoch >> 32)) {
			sensor->in_use = place;
		}
	}
	/* Format version 1 kept its one gateway with the counter. */
	if (!sensor->gateways[sensor->in_use].is_known) {
		sensor->gateways[sensor->in_use] = last_used;
	}
	sensor->has_read_gateways = true;
	return 0;
}

int ioe_gateway_in_use(struct ioe_device *device, const struct known_gateway **gateway)
{
	IOE_TRY(read_gateways(device));
	*gateway = &device->sensor.gateways[device->sensor.in_use];
	return (*gateway)->is_known ? 0 : IOE_ERR_NO_EPOCH;
}

bool ioe_gateway_is_vouched_for(const struct ioe_device *device,
				const struct known_gateway *gateway)
{
	return gateway->is_known && gateway->order == ioe_policy_order(&device->policy);
}

void ioe_gateways_describe(struct ioe_device *device, struct ioe_status *status,
			   uint32_t generation)
{
	(void)read_gateways(device);
	for (size_t place = 0; place < GATEWAYS_MAX; place++) {
		const struct known_gateway *each = &device->sensor.gateways[place];

		if (generation == 0               ? place == device->sensor.in_use
		    : generation == FIRST_GATEWAY ? each->is_known && each->tag == 0
						  : each->heard.epoch >> 32 == generation) {
			status->epoch = each->heard.epoch;
			status->gateway_bulletin = each->heard.bulletin;
			status->gateway_address = each->address;
		}
	}
}

int ioe_op_choose_gateway(struct job *job)
{
	struct sensor *sensor = &job->device->sensor;
	const uint32_t address = job->request.value;
	uint8_t best = GATEWAYS_MAX;

	IOE_TRY(read_gateways(job->device));
	/* Backwards, so that the nearest after the one in use is taken last. */
	for (uint8_t step = GATEWAYS_MAX - (address == 0); step > 0; step--) {
		const uint8_t place = (sensor->in_use + step) % GATEWAYS_MAX;
		const struct known_gateway *each = &sensor->gateways[place];

		if (each->is_known && (address == 0 || each->address == address) &&
		    (best == GATEWAYS_MAX || ioe_gateway_is_vouched_for(job->device, each))) {
			best = place;
		}
	}
	if (best == GATEWAYS_MAX) {
		return IOE_ERR_NOT_FOUND;
	}
	sensor->in_use = best;
	return 0;
}

static int tag_of(uint64_t *tag, const struct job *job, struct ioe_field identity)
{
	static const struct ioe_domain domain = {"gateway", NULL, IOE_SHA256_SIZE};
	const struct ioe_field name = ioe_name_of(identity);
	uint8_t digest[IOE_SHA256_SIZE];
	uint8_t bytes[1 + IOE_NAME_MAX];
	struct ioe_field first;

	IOE_TRY(ioe_name_encode(&first, bytes, BYTES(job->request.name)));
	if (!ioe_policy_answers_to(&job->device->policy, identity, first)) {
		return IOE_ERR_MISMATCH;
	}
	IOE_TRY(ioe_hash(&domain, digest, "name", &name, 1));
	*tag = ioe_identity_has_name(identity, first) ? 0 : ioe_get_be64(digest);
	return 0;
}

/* Its own, or else a free one, or else that of one which is long silent. */
static int find_place(struct ioe_device *device, uint8_t *found, uint64_t tag)
{
	const struct known_gateway *gateways = device->sensor.gateways;
	const uint32_t now = ioe_clock_now(device);
	int best = 0;

	for (uint8_t place = 0; place < GATEWAYS_MAX; place++) {
		const struct known_gateway *each = &gateways[place];
		const bool gives_way = place != device->sensor.in_use &&
				       (!ioe_gateway_is_vouched_for(device, each) ||
					(uint64_t)each->heard.time + SILENT_SECONDS < now);
		const int claim = !each->is_known ? 2 : each->tag == tag ? 3 : gives_way;

		if (claim > best) {
			best = claim;
			*found = place;
		}
	}
	return best > 0 ? 0 : IOE_ERR_FULL;
}

static bool is_news(const struct known_gateway *a, const struct known_gateway *b)
{
	return a->is_known != b->is_known || a->heard.epoch != b->heard.epoch ||
	       a->heard.bulletin != b->heard.bulletin || a->order != b->order ||
	       a->address != b->address;
}

int ioe_op_accept_epoch(struct job *job)
{
	struct ioe_device *device = job->device;
	const struct ioe_request *request = &job->request;
	const uint64_t order = ioe_policy_order(&device->policy);
	struct ioe_verifier verifier;
	struct ioe_announcement_parts parts;
	struct known_gateway old = {0};
	uint8_t place = 0;

	IOE_TRY(request->value <= UINT16_MAX ? 0 : IOE_ERR_ARGUMENT);
	IOE_TRY(read_gateways(device));
	IOE_TRY(ioe_key_load_verifier(&verifier, job, request->key));
	IOE_TRY(ioe_announcement_read(&verifier, &parts, (struct ioe_field){BYTES(request->data)}));
	IOE_TRY(tag_of(&old.tag, job, parts.identity));
	IOE_TRY(find_place(device, &place, old.tag));

	struct known_gateway *kept = &device->sensor.gateways[place];

	/* A new term undoes whatever was announced with the last one's stolen keys. */
	if (kept->tag == old.tag && kept->order >> 32 == order >> 32) {
		old = *kept;
	}

	struct known_gateway new = old;

	new.heard.time = 0;
	IOE_TRY(ioe_announcement_accept(&verifier, &new.heard, parts.identity,
					(struct ioe_field){BYTES(request->data)}));

	const uint32_t believed = new.heard.time;
	const bool is_new_epoch = !old.is_known || new.heard.epoch != old.heard.epoch;
	const bool is_fresh = is_new_epoch || parts.news.time > old.heard.time;

	(is_fresh && believed == parts.news.time && believed != 0
		 ? ioe_clock_correct
		 : ioe_clock_raise)(device, believed);
	(void)ioe_clock_refresh(device);
	new.is_known = true;
	new.order = order;
	new.heard.time = is_fresh ? parts.news.time : old.heard.time;
	if (parts.is_addressed && new.heard.time == parts.news.time) {
		new.address = parts.address;
		memset(new.destination, 0, sizeof(new.destination));
		memcpy(new.destination, parts.destination.data,
		       IOE_MIN(parts.destination.len, sizeof(new.destination)));
	} else if (request->value != 0 && !parts.is_addressed && (is_fresh || old.address == 0)) {
		new.address = (uint16_t)request->value;
	}
	if (is_news(&new, &old) || new.destination[0] != old.destination[0]) {
		IOE_TRY(write_gateway(device, place, &new));
	}
	*kept = new;

	/* One with no address is whichever the link reaches. And the one in use may be revoked. */
	const struct known_gateway *in_use = &device->sensor.gateways[device->sensor.in_use];

	if ((new.address == 0 && is_fresh) || !in_use->is_known ||
	    (!ioe_gateway_is_vouched_for(device, in_use) &&
	     new.heard.bulletin >= (uint32_t)order)) {
		device->sensor.in_use = place;
	}
	return ioe_counter_keep_up(device, is_new_epoch && place == device->sensor.in_use);
}

int ioe_gateways_erase(struct ioe_device *device)
{
	lock_state(device);

	int err = ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_STORED_COUNTER);

	for (size_t place = 0; err == 0 && place < GATEWAYS_MAX; place++) {
		err = ioe_store_delete(device, IOE_SHELF_STATE, INDEX_OF(place));
	}
	memset(&device->sensor, 0, sizeof(device->sensor));
	unlock_state(device);
	return err;
}
