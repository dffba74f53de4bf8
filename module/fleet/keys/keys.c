/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet/keys/keys.h"

#include "fleet/keys/bulletin_keys.h"
#include "fleet/keys/bulletin_store.h"
#include "fleet/keys/entropy.h"
#include "fleet/keys/key_types.h"

enum lane ioe_type_lane(uint8_t type)
{
	const bool is_fast = type < IOE_GSC_GROUP_KEY || type == IOE_BULLETIN_ISSUER ||
			     ioe_key_type_named(type) == NULL;

	return is_fast ? LANE_FAST : LANE_SLOW;
}

enum lane ioe_key_lane(struct ioe_device *device, uint32_t key)
{
	const uint8_t type = ioe_key_type(device, key);

	return key_is_login(type) && device->suites[key - 1] >= IOE_CID_CSIDH512
		       ? LANE_ISOGENY
		       : ioe_type_lane(type);
}

/* A record that this build cannot use stays as it is, for the firmware that can. */
bool ioe_keys_restore(struct ioe_device *device)
{
	struct key_record record;
	bool has_any = false;

	for (size_t i = 0; i < device->config->handles; i++) {
		const int err = key_fetch(device, &record, i + 1);

		has_any |= err != IOE_ERR_NOT_FOUND;
		if (err == 0) {
			ioe_entropy_add_key(device, (struct ioe_bytes){RECORD(record)});
			device->types[i] = record.bytes[0];
			device->suites[i] = record.bytes[IOE_HEADER_SIZE - 1];
		} else if (err == IOE_ERR_NOT_FOUND) {
			/* A power cut may have left pieces of a secret. */
			(void)ioe_store_delete(device, IOE_SHELF_KEYS, i + 1);
		} else {
			device->types[i] = KEY_DAMAGED;
			device_log(device, IOE_SEVERITY_ERROR, "Key %u", i + 1, err);
		}
	}
	ioe_wipe(&record, sizeof(record));
	return has_any;
}

static int read_choice(struct ioe_device *device, struct key_record *record, uint32_t key,
		       uint8_t type, size_t choice)
{
	if (!is_handle(device, key)) {
		return IOE_ERR_ARGUMENT;
	}
	if (device->types[key - 1] == KEY_NONE) {
		return IOE_ERR_NOT_FOUND;
	}

	const int err = ioe_key_read_listed(device, record, key, choice);

	IOE_TRY(err == IOE_ERR_NOT_FOUND ? key_fetch(device, record, key) : err);
	if (type == KEY_NONE) {
		return 0;
	}
	if (ioe_key_type_named(record->bytes[0]) == NULL) {
		return IOE_ERR_UNSUPPORTED;
	}
	return record->bytes[0] == type && device->types[key - 1] == type ? 0 : IOE_ERR_TYPE;
}

int ioe_key_read(struct ioe_device *device, struct key_record *record, uint32_t key, uint8_t type)
{
	return read_choice(device, record, key, type, 0);
}

int ioe_key_use(struct job *job, uint8_t type, record_user use)
{
	struct key_record record;
	int err = ioe_key_read(job->device, &record, job->request.key, type);

	if (err == 0) {
		err = use(job, &record);
	}
	ioe_wipe(&record, sizeof(record));
	return err;
}

static void *object_of(struct ioe_device *device, const struct key_type *kind)
{
	return (uint8_t *)&device->objects + kind->offset;
}

static struct loaded *held_by(struct ioe_device *device, const struct key_type *kind)
{
	return &device->objects.loaded[kind - ioe_key_types];
}

/* `held` may be NULL. */
static int load_into(struct ioe_device *device, void *object, struct loaded *held, uint32_t key,
		     enum ioe_key_type type, size_t choice)
{
	struct key_record record;
	int err = read_choice(device, &record, key, type, choice);

	if (err == 0) {
		err = ioe_key_type_named(type)->load(device, object,
						     (struct ioe_bytes){RECORD(record)});
	}
	if (err == 0 && held != NULL) {
		*held = (struct loaded){(ioe_handle)key,
					ioe_key_read_listed(device, &record, key, choice + 1) == 0,
					(uint16_t)choice};
	}
	ioe_wipe(&record, sizeof(record));
	return err;
}

static int load_choice(struct ioe_device *device, void *object_pointer, uint32_t key,
		       enum ioe_key_type type, size_t choice)
{
	const struct key_type *kind = ioe_key_type_named(type);

	if (kind == NULL) {
		return IOE_ERR_UNSUPPORTED;
	}

	struct loaded *held = held_by(device, kind);
	void *object = object_of(device, kind);

	if (key == 0 || held->key != key || held->choice != choice) {
		IOE_TRY(load_into(device, object, held, key, type, choice));
	}
	memcpy(object_pointer, &object, sizeof(object));
	return 0;
}

int ioe_key_load(struct ioe_device *device, void *object_pointer, uint32_t key,
		 enum ioe_key_type type)
{
	return load_choice(device, object_pointer, key, type, 0);
}

int ioe_key_load_anchor(void *object_pointer, struct job *job, uint32_t key, enum ioe_key_type type)
{
	IOE_TRY(load_choice(job->device, object_pointer, key, type, job->choice));
	job->has_next_choice = held_by(job->device, ioe_key_type_named(type))->has_next_choice;
	return 0;
}

#ifdef CONFIG_IOE_GSC
int ioe_key_load_period(struct ioe_device *device, const struct ioe_gsc_member **member,
			ioe_handle key, uint32_t period)
{
	struct loaded *held = held_by(device, ioe_key_type_named(IOE_GSC_MEMBER_KEY));
	uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE];
	struct key_record periods;

	*member = &device->objects.member;
	if (held->key == key && held->choice == period) {
		return 0;
	}

	int err = ioe_key_read(device, &periods, key, IOE_GSC_PERIODS);

	if (err == 0) {
		err = ioe_gsc_period_key(member_key, RECORD(periods), period);
	}
	if (err == 0) {
		err = ioe_gsc_member_load(&device->objects.member, member_key, sizeof(member_key));
	}
	if (err == 0) {
		*held = (struct loaded){key, false, (uint16_t)period};
	}
	ioe_wipe(&periods, sizeof(periods));
	ioe_wipe(member_key, sizeof(member_key));
	return err;
}

int ioe_key_load_destinations(const struct ioe_gsc_destination **destinations,
			      const struct job *job)
{
	struct ioe_device *device = job->device;
	struct ioe_gsc_destination *several = job->device->objects.several;
	const struct ioe_request *request = &job->request;

	IOE_TRY(job_may_continue(job));
	if (request->value == 0) {
		IOE_TRY(ioe_key_load(device, destinations, request->peer, IOE_GSC_DESTINATION_KEY));
		return job_may_continue(job);
	}
	for (uint32_t i = 0; i <= request->value; i++) {
		IOE_TRY(load_into(device, &several[i], NULL, request->peer + i,
				  IOE_GSC_DESTINATION_KEY, 0));
		IOE_TRY(job_may_continue(job));
	}
	*destinations = several;
	return 0;
}
#endif

int ioe_key_check_vacant(const struct ioe_device *device, uint32_t key)
{
	if (!is_handle(device, key)) {
		return IOE_ERR_ARGUMENT;
	}
	return device->types[key - 1] == KEY_NONE ? 0 : IOE_ERR_EXISTS;
}

static void unload(struct ioe_device *device, const struct key_type *kind)
{
	ioe_wipe(object_of(device, kind), kind->size);
	held_by(device, kind)->key = 0;
}

static void unload_handle(struct ioe_device *device, uint32_t key)
{
	for (const struct key_type *kind = ioe_key_types; kind->type != KEY_NONE; kind++) {
		if (held_by(device, kind)->key == key) {
			unload(device, kind);
		}
	}
}

void ioe_keys_unload_listed(struct ioe_device *device)
{
	for (const struct key_type *kind = ioe_key_types; kind->type != KEY_NONE; kind++) {
		if (ioe_key_follows_bulletin(device, held_by(device, kind)->key)) {
			unload(device, kind);
		}
	}
}

static int check_record(struct ioe_device *device, const struct key_type *kind,
			struct ioe_bytes record)
{
	const bool is_shared = ioe_type_lane(kind->type) == LANE_FAST;

	if (is_shared) {
		lock_state(device);
	}

	const int err =
		kind->load != NULL ? kind->load(device, object_of(device, kind), record) : 0;

	unload(device, kind);
	if (is_shared) {
		unlock_state(device);
	}
	return err;
}

int ioe_key_write(struct ioe_device *device, ioe_handle key, struct ioe_bytes record)
{
	if (record.len > sizeof(((struct key_record *)0)->bytes)) {
		return IOE_ERR_LENGTH;
	}
	IOE_TRY(ioe_frame_check(BYTES(record)));

	const struct key_type *kind = ioe_key_type_named(record.data[0]);

	if (kind == NULL) {
		return IOE_ERR_UNSUPPORTED;
	}
	IOE_TRY(check_record(device, kind, record));
	ioe_entropy_add_key(device, record);
	lock_out_lanes(device);

	const int err = ioe_bulletin_make_way(device, key, record);

	if (err == 0) {
		device->suites[key - 1] = record.data[IOE_HEADER_SIZE - 1];
		device->types[key - 1] = kind->type;
	}
	unload_handle(device, key);
	let_in_lanes(device);
	return err;
}

int ioe_key_destroy(struct ioe_device *device, uint32_t key)
{
	const int err = ioe_store_delete(device, IOE_SHELF_KEYS, key);

	if (err == 0) {
		device->types[key - 1] = KEY_NONE;
	}
	/* After an error too, since part of the record may be gone. */
	unload_handle(device, key);
	return err;
}
