/* SPDX-License-Identifier: Apache-2.0 */

/* The records that hold others: a bulletin in the store, and the contents of a parcel. */

#include "proof.h"

/* NOLINTBEGIN(bugprone-suspicious-include): one reads in a private function. */
#include "fleet/keys/bulletin.c"
/* NOLINTEND(bugprone-suspicious-include) */
#include "fleet/operations/handlers.h"

static struct ioe_device_config config;
static struct ioe_device device;

int ioe_store_read(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index, uint8_t *out,
		   size_t *len)
{
	(void)device;
	(void)shelf;
	(void)index;
	scramble(out, *len);
	*len = any_up_to(*len);
	return any_result();
}

int ioe_frame_check(const uint8_t *record, size_t len)
{
	READABLE(record, len);
	return len < IOE_FRAME_SIZE ? IOE_ERR_CORRUPT : any_result();
}

void ioe_store_tidy(struct ioe_device *device, enum ioe_shelf shelf, uint16_t index)
{
	(void)device;
	(void)shelf;
	(void)index;
}

/* In place of put_in_force(), which gives both to ioe_bulletin_apply(). */
int any_verdict(struct ioe_device *device, struct ioe_bytes issuer, struct ioe_bytes bulletin)
{
	(void)device;
	READABLE(issuer.data, issuer.len);
	READABLE(bulletin.data, bulletin.len);
	return any_result();
}

void prove_stored_bulletins(void)
{
	config.bulletin_max = any_up_to(LONGEST / 2);
	config.bulletin_record = any_bytes(BULLETIN_RECORD_SIZE(config.bulletin_max));
	device.config = &config;
	REACH(restore_bulletin(&device) == 0);
}

int ioe_key_write(struct ioe_device *device, ioe_handle key, struct ioe_bytes record)
{
	(void)key;
	return any_verdict(device, record, record);
}

int ioe_periods_install(struct ioe_device *device, struct key_record *scratch,
			struct ioe_bytes periods)
{
	(void)scratch;
	return ioe_key_write(device, 0, periods);
}

void prove_parcel_contents(void)
{
	const struct ioe_field contents = any_input();
	size_t at = 0;

	for (size_t i = 0; i < BOUND && at < contents.len && contents.len - at > 4; i++) {
		at += 4 + IOE_MIN(ioe_get_be32(contents.data + at), contents.len);
	}
	ASSUME(at + 4 >= contents.len);
	config.handles = HANDLES_MAX;
	device.config = &config;
	REACH(ioe_parcel_store(&device, NULL, 0, IOE_NO_BYTES,
			       IOE_BYTES(contents.data, contents.len)) == 0 &&
	      contents.len > 0);
}
