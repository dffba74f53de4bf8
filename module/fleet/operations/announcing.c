/* SPDX-License-Identifier: Apache-2.0 */

/* A gateway's announcement, whether its epochs are those of replay caches or of a ledger. */

#include "fleet/operations/handlers.h"
#include "schemes/policy.h"
#include "transport/epoch.h"

bool ioe_is_further_gateway(struct ioe_device *device, ioe_handle key)
{
	uint8_t bytes[IOE_IDENTITY_MAX_SIZE];
	struct ioe_identity own;
	struct ioe_field encoded;

	return ioe_key_identity(device, &own, key) == 0 &&
	       ioe_identity_encode(&encoded, bytes, &own) == 0 &&
	       ioe_policy_is_further_gateway(&device->policy, encoded);
}

static int find_destination(struct ioe_device *device, uint8_t *destination)
{
	struct key_record receiver;
	int err = ioe_key_read(device, &receiver, IOE_HANDLE_RECEIVER, IOE_GSC_RECEIVER_KEY);

	if (err == 0) {
		err = ioe_gsc_destination_key(destination, RECORD(receiver));
	}
	ioe_wipe(&receiver, sizeof(receiver));
	return err;
}

int ioe_announce(struct ioe_device *device, uint8_t *announcement, size_t *len, ioe_handle key,
		 uint64_t epoch, uint32_t form)
{
	uint8_t destination[IOE_GSC_DESTINATION_KEY_SIZE];
	struct ioe_announcement_parts parts = {
		.news = {.epoch = epoch, .bulletin = ioe_held_bulletin_number(device)},
		.is_addressed = form != 0,
		.address = (uint16_t)form};
	struct ioe_statement statement;

	if (form != 0 && form - parts.address != IOE_ADDRESSED) {
		return IOE_ERR_ARGUMENT;
	}
	if (IOE_HAS(GSC_VERIFY) && parts.is_addressed && ioe_is_further_gateway(device, key) &&
	    ioe_key_type(device, IOE_HANDLE_RECEIVER) == IOE_GSC_RECEIVER_KEY) {
		IOE_TRY(find_destination(device, destination));
		parts.destination = (struct ioe_field){destination, sizeof(destination)};
	}
	lock_state(device);
	parts.news.time = ioe_clock_now(device);
	unlock_state(device);
	ioe_announcement_state(&statement, &parts);
	return ioe_key_sign(device, key, announcement, len, &statement);
}
