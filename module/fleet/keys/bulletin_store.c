/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet/keys/bulletin_store.h"

#include "schemes/policy.h"
#include "transport/bulletin.h"
#include "transport/issuing.h"
#include "transport/statement.h"

static int write_record(struct ioe_device *device, const uint8_t *record, const uint8_t *end)
{
	IOE_TRY(ioe_store_write(device, IOE_SHELF_STATE, IOE_TYPE_STORED_BULLETIN, record,
				(size_t)(end - record)));
	device->bulletin.is_stored_short = record != device->config->bulletin_record;
	return 0;
}

static int write_whole(struct ioe_device *device)
{
	const struct ioe_bytes in_force = device->bulletin.in_force;

	return write_record(device, device->config->bulletin_record,
			    in_force.data + in_force.len + IOE_CHECKSUM_SIZE);
}

/* The post-quantum one has vouched for it, and for the key in its term. */
static int write_classical(struct ioe_device *device, struct key_record *scratch)
{
	const uint8_t suite = ioe_policy_find(&device->policy, POLICY_CLASSICAL).data[0];
	uint8_t *issuer = ioe_record_start(scratch->bytes, IOE_TYPE_STORED_BULLETIN, 1) + 2;
	uint8_t *bulletin = issuer + IOE_CLS_AUTHORITY_MAX_SIZE;
	size_t issuer_len = IOE_CLS_AUTHORITY_MAX_SIZE;
	size_t len =
		(size_t)(scratch->bytes + sizeof(scratch->bytes) - IOE_CHECKSUM_SIZE - bulletin);

	IOE_TRY(ioe_statement_signature_size(suite) > 0 ? 0 : IOE_ERR_UNSUPPORTED);
	IOE_TRY(ioe_bulletin_classical(bulletin, &len, BYTES(device->bulletin.in_force)));
	IOE_TRY(ioe_bulletin_signer(issuer, &issuer_len, (struct ioe_field){bulletin, len}));
	ioe_put_be16(issuer - 2, (uint16_t)issuer_len);
	memmove(issuer + issuer_len, bulletin, len);
	len = ioe_record_seal(scratch->bytes, IOE_HEADER_SIZE + 2 + issuer_len + len);
	return write_record(device, scratch->bytes, scratch->bytes + len);
}

/* Otherwise an earlier root has signed its term, which the device must keep to know it again. */
static bool is_signed_by_own_root(const struct ioe_device *device, struct key_record *root)
{
	struct ioe_policy nowhere;

	root->len = sizeof(root->bytes);
	return ioe_bulletin_root(&device->policy, root->bytes, &root->len) == 0 &&
	       ioe_policy_init(&nowhere, NULL, 0) == 0 &&
	       ioe_bulletin_apply(&nowhere, RECORD(*root), BYTES(device->bulletin.in_force)) ==
		       IOE_ERR_FULL;
}

static bool is_long(const struct ioe_device *device)
{
	return IOE_HAS(PQID) && is_post_quantum(BYTES(device->bulletin.in_force));
}

/* A gateway must pass on both forms. */
static bool has_short_form(const struct ioe_device *device)
{
	return IOE_HAS(CLS) && device->config->replay_slot_count == 0 &&
	       ioe_policy_order(&device->policy) >> 32 != 0 &&
	       ioe_policy_find(&device->policy, POLICY_CLASSICAL).len > 0;
}

/* After a power cut the bulletin is lost, so the device refuses every peer until it comes again. */
static int take_out(struct ioe_device *device)
{
	return ioe_store_delete(device, IOE_SHELF_STATE, IOE_TYPE_STORED_BULLETIN);
}

int ioe_bulletin_store(struct ioe_device *device, struct key_record *scratch)
{
	if (!IOE_HAS(PQID) || !is_long(device)) {
		return write_whole(device);
	}
	if (has_short_form(device) && is_signed_by_own_root(device, scratch) &&
	    write_classical(device, scratch) == 0) {
		return 0;
	}

	int err = write_whole(device);

	if (err == IOE_ERR_FULL) {
		IOE_TRY(take_out(device));
		err = write_whole(device);
	}
	return err == IOE_ERR_FULL && has_short_form(device) ? write_classical(device, scratch)
							     : err;
}

/* Only for a key that replaces another, so that there is room for the bulletin again. */
int ioe_bulletin_make_way(struct ioe_device *device, ioe_handle key, struct ioe_bytes record)
{
	int err = ioe_store_write(device, IOE_SHELF_KEYS, key, BYTES(record));

	if (err != IOE_ERR_FULL || !is_long(device) || ioe_key_type(device, key) == KEY_NONE ||
	    device->bulletin.is_stored_short) {
		return err;
	}
	IOE_TRY(take_out(device));
	err = ioe_store_write(device, IOE_SHELF_KEYS, key, BYTES(record));
	if (write_whole(device) != 0) {
		device_log(device, IOE_SEVERITY_ERROR, "Bulletin %u applies but is not stored",
			   (uint32_t)ioe_policy_order(&device->policy), 0);
	}
	return err;
}
