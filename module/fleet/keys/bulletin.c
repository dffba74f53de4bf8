/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet/keys/bulletin.h"

#include "fleet/keys/bulletin_store.h"
#include "fleet/keys/clock.h"
#include "schemes/policy.h"
#include "transport/bulletin.h"

uint32_t ioe_held_bulletin_number(struct ioe_device *device)
{
	return (uint32_t)ioe_policy_order(&device->policy);
}

static int put_in_force(struct ioe_device *device, struct ioe_bytes issuer,
			struct ioe_bytes bulletin)
{
	const uint64_t before = ioe_policy_order(&device->policy);

	IOE_TRY(ioe_bulletin_apply(&device->policy, BYTES(issuer), BYTES(bulletin)));

	/* Its time of issue follows its number. */
	const uint32_t issued = ioe_get_be32(bulletin.data + IOE_HEADER_SIZE + 4);

	if (before != 0 && before >> 32 != ioe_policy_order(&device->policy) >> 32) {
		ioe_clock_begin_again(device, issued);
	}
	ioe_clock_raise(device, issued);
	ioe_keys_unload_listed(device);
	return 0;
}

/* The record leaves a term of 0 out. Gives whether there is one, even if it is damaged. */
static bool read_stored_order(struct ioe_device *device)
{
	uint8_t order[8] = {0};
	int err = ioe_state_read(device, IOE_TYPE_STORED_BULLETIN_NUMBER, order + 4, 4);

	if (err == IOE_ERR_CORRUPT) {
		err = ioe_state_read(device, IOE_TYPE_STORED_BULLETIN_NUMBER, order, sizeof(order));
	}
	device->bulletin.stored_order = ioe_get_be64(order);
	return err != IOE_ERR_NOT_FOUND;
}

static int restore_bulletin(struct ioe_device *device)
{
	uint8_t *record = device->config->bulletin_record;
	const uint8_t *issuer = record + IOE_HEADER_SIZE + 2;
	size_t len = BULLETIN_RECORD_SIZE(device->config->bulletin_max);

	IOE_TRY(ioe_store_read(device, IOE_SHELF_STATE, IOE_TYPE_STORED_BULLETIN, record, &len));
	IOE_TRY(ioe_frame_check(record, len));
	ioe_store_tidy(device, IOE_SHELF_STATE, IOE_TYPE_STORED_BULLETIN);

	const size_t issuer_len = ioe_get_be16(issuer - 2);

	if (len <= IOE_FRAME_SIZE + 2 + issuer_len) {
		return IOE_ERR_CORRUPT;
	}

	const struct ioe_bytes bulletin = {issuer + issuer_len,
					   len - IOE_FRAME_SIZE - 2 - issuer_len};

	IOE_TRY(put_in_force(device, (struct ioe_bytes){issuer, issuer_len}, bulletin));
	device->bulletin.in_force = bulletin;
	return 0;
}

static void restore_or_lose(struct ioe_device *device, bool had_one)
{
	const int err = restore_bulletin(device);

	device->bulletin.is_unchecked = err == IOE_ERR_BACKEND;
	device->bulletin.is_lost =
		(err != 0 && (had_one || err != IOE_ERR_NOT_FOUND)) ||
		ioe_policy_order(&device->policy) < device->bulletin.stored_order;
}

void ioe_held_policy_retry(struct ioe_device *device)
{
	if (IOE_HAS(BULLETIN) && device->bulletin.is_lost && device->bulletin.is_unchecked) {
		lock_out_lanes(device);
		restore_or_lose(device, true);
		let_in_lanes(device);
	}
}

void ioe_held_policy_restore(struct ioe_device *device)
{
	(void)ioe_policy_init(&device->policy, device->config->policy_entries,
			      device->config->policy_size);
	device->bulletin.in_force.len = 0;
	ioe_clock_restore(device);

	const bool had_one = read_stored_order(device);
	const uint32_t number = (uint32_t)device->bulletin.stored_order;

	if (!IOE_HAS(BULLETIN)) {
		if (number > 0) {
			device_log(device, IOE_SEVERITY_WARNING,
				   "Bulletin %u does not apply: CONFIG_IOE_BULLETIN is off", number,
				   0);
		}
		return;
	}
	restore_or_lose(device, had_one);
	if (device->bulletin.is_lost) {
		device_log(device, IOE_SEVERITY_ERROR,
			   "Bulletin %u is lost, so every peer is refused until it comes again",
			   number, 0);
	}
}

int ioe_held_policy_refresh(struct ioe_device *device)
{
	(void)ioe_clock_refresh(device);
	return device->bulletin.is_lost ? IOE_ERR_CORRUPT : 0;
}

static void keep(struct ioe_device *device, const struct key_record *issuer,
		 struct ioe_bytes bulletin)
{
	uint8_t *record = device->config->bulletin_record;
	uint8_t head[2 + IOE_BULLETIN_ISSUER_MAX_SIZE];

	ioe_put_be16(head, (uint16_t)issuer->len);
	memcpy(head + 2, RECORD(*issuer));
	device->bulletin.is_unsaved = true;
	(void)ioe_frame(record, IOE_TYPE_STORED_BULLETIN, 1,
			(struct ioe_bytes){head, 2 + issuer->len}, bulletin);
	device->bulletin.in_force =
		(struct ioe_bytes){record + IOE_HEADER_SIZE + 2 + issuer->len, bulletin.len};
}

static int save(struct ioe_device *device, struct key_record *scratch)
{
	const uint64_t order = ioe_policy_order(&device->policy);
	const size_t len = order >> 32 != 0 ? 8 : 4;
	uint8_t bytes[8];

	ioe_put_be64(bytes, order);
	IOE_TRY(ioe_bulletin_store(device, scratch));
	IOE_TRY(ioe_state_write(device, IOE_TYPE_STORED_BULLETIN_NUMBER, bytes + 8 - len, len));
	device->bulletin.stored_order = order;
	device->bulletin.is_unsaved = false;
	return 0;
}

/* Verifies a bulletin without putting it in force. */
static int check_not_earlier(const struct ioe_device *device, const struct key_record *issuer,
			     struct ioe_bytes bulletin)
{
	struct ioe_policy scratch;

	IOE_TRY(ioe_policy_init(&scratch, NULL, 0));

	const int err = ioe_bulletin_apply(&scratch, RECORD(*issuer), BYTES(bulletin));

	IOE_TRY(err == IOE_ERR_FULL ? 0 : err);
	return ioe_policy_order(&scratch) < device->bulletin.stored_order ? IOE_ERR_STALE : 0;
}

/* With no root, a bulletin may hand over to the issuers that it lists. Leaves the one that signed.
 */
static int try_each_issuer(struct ioe_device *device, struct key_record *issuer,
			   struct ioe_bytes bulletin)
{
	const bool has_root = ioe_policy_order(&device->policy) >> 32 != 0;
	int err = put_in_force(device, (struct ioe_bytes){RECORD(*issuer)}, bulletin);

	for (size_t i = 0; !has_root && (err == IOE_ERR_FORGED || err == IOE_ERR_REVOKED); i++) {
		issuer->len = IOE_BULLETIN_ISSUER_MAX_SIZE;
		if (ioe_policy_key(&device->policy, issuer->bytes, &issuer->len, IOE_KEY_ISSUER,
				   i) != 0) {
			break;
		}
		err = put_in_force(device, (struct ioe_bytes){RECORD(*issuer)}, bulletin);
	}
	return err;
}

/* The handle takes the root of the bulletin in force, or else the key that verified that. */
static int pin(struct ioe_device *device, ioe_handle key, struct key_record *scratch)
{
	const uint8_t *verifier = device->config->bulletin_record + IOE_HEADER_SIZE + 2;
	uint8_t root[IOE_BULLETIN_ISSUER_MAX_SIZE];
	struct ioe_field wanted = {root, sizeof(root)};

	if (ioe_bulletin_root(&device->policy, root, &wanted.len) != 0) {
		wanted = (struct ioe_field){verifier, ioe_get_be16(verifier - 2)};
	}
	IOE_TRY(ioe_key_read(device, scratch, key, IOE_BULLETIN_ISSUER));
	/* The one in force may be classical, from before the device moved over. */
	return wanted.len != scratch->len || memcmp(wanted.data, RECORD(*scratch)) == 0
		       ? 0
		       : ioe_key_write(device, key, IOE_BYTES(wanted.data, wanted.len));
}

/* One that cannot be stored still applies until a restart, and may be offered again. */
int ioe_held_bulletin_replace(struct job *job)
{
	struct ioe_device *device = job->device;
	const struct ioe_bytes bulletin = job->request.data;
	struct key_record issuer;
	int err = ioe_key_read(device, &issuer, job->request.key, IOE_BULLETIN_ISSUER);

	if (err != 0) {
		/* The handle may have been that of a secret. */
		ioe_wipe(&issuer, sizeof(issuer));
		return err;
	}
	/* A flash image brings a bulletin whose root is not yet in the handle. */
	ioe_bulletin_follow_term(&device->policy, RECORD(issuer),
				 (struct ioe_field){BYTES(bulletin)});
	if (bulletin.len > device->config->bulletin_max ||
	    issuer.len > IOE_BULLETIN_ISSUER_MAX_SIZE) {
		return IOE_ERR_LENGTH;
	}
	IOE_TRY(device->bulletin.is_lost ? check_not_earlier(device, &issuer, bulletin) : 0);
	lock_out_lanes(device);
	err = try_each_issuer(device, &issuer, bulletin);
	device->bulletin.is_lost &= err != 0;
	let_in_lanes(device);
	if (err == 0) {
		keep(device, &issuer, bulletin);
	} else if (err != IOE_ERR_REPEATED || !device->bulletin.is_unsaved) {
		return err;
	}

	job->reply.value = ioe_held_bulletin_number(device);
	err = pin(device, job->request.key, &issuer);
	err = err == 0 ? save(device, &issuer) : err;
	device_log(device, err != 0 ? IOE_SEVERITY_ERROR : IOE_SEVERITY_INFO,
		   err != 0 ? "Bulletin %u applies but is not stored" : "Bulletin %u applies",
		   job->reply.value, err);
	return err;
}

int ioe_held_policy_erase(struct ioe_device *device)
{
	IOE_TRY(ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_STORED_BULLETIN_NUMBER));
	IOE_TRY(ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_STORED_BULLETIN));
	IOE_TRY(ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_STORED_TIME));
	if (HAS_POLICY) {
		lock_out_lanes(device);
		device->bulletin.is_unsaved = false;
		/* Those caches remember the time. */
		memset(device->has_login_cache, 0, sizeof(device->has_login_cache));
		ioe_held_policy_restore(device);
		let_in_lanes(device);
	}
	return 0;
}

int ioe_held_rights(const struct ioe_device *device, uint32_t *rights,
		    const struct ioe_identity *identity)
{
	uint8_t key[IOE_TREE_KEY_SIZE];
	struct ioe_field entries;
	struct ioe_field listed;

	*rights = identity->rights;
	if (!IOE_HAS(BULLETIN)) {
		return 0;
	}
	IOE_TRY(ioe_policy_entries(&device->policy, &entries));
	IOE_TRY(ioe_tree_key(key, identity->name, identity->name_len));
	while (ioe_policy_next(&entries, POLICY_RIGHTS, &listed)) {
		if (memcmp(listed.data, key, POLICY_RIGHTS_KEY_SIZE) == 0) {
			*rights = ioe_get_be32(listed.data + POLICY_RIGHTS_KEY_SIZE);
		}
	}
	return 0;
}
