/* SPDX-License-Identifier: Apache-2.0 */

/* Where each device is, and which one waits for new keys. */

#include "fleet/gateway/ledger.h"
#include "fleet/keys/bulletin_keys.h"
#include "fleet/keys/clock.h"
#include "fleet/keys/statements.h"
#include "transport/renewal.h"
#include "wire/identity.h"

/* A request whose date is further than this from the gateway's time says nothing of today. */
#define RECENT_SECONDS 3600

struct asker {
	struct ioe_identity identity;
	/* Its name and its new point, in a frame. */
	uint8_t cls_request[IOE_CLS_REQUEST_MAX_SIZE];
	size_t len;
	struct ioe_renewal_details details;
};

int ioe_ledger_check(const struct ioe_ledger *ledger, const struct ioe_identity *device)
{
	return ioe_policy_check(&ledger->device->policy, device);
}

/* Zeros for a later generation than is known, and IOE_ERR_REVOKED for an earlier one. */
static int find_whereabouts(const struct ioe_ledger *ledger, struct ioe_whereabouts *known,
			    const struct ioe_identity *device)
{
	const int err = ledger->store.whereabouts_of(device, known);

	IOE_TRY(err == IOE_ERR_NOT_FOUND ? 0 : err);
	if (err != 0 || known->generation < device->generation) {
		*known = (struct ioe_whereabouts){.generation = device->generation};
	}
	/* Bulletins drop a revoked device once it has expired, so the policy may not know it. */
	return known->generation > device->generation ? IOE_ERR_REVOKED : 0;
}

int ioe_ledger_note_address(const struct ioe_ledger *ledger, const struct ioe_identity *device,
			    ioe_address address)
{
	struct ioe_whereabouts known;
	const int err = find_whereabouts(ledger, &known, device);

	if (err != 0 || known.address == address) {
		return err == IOE_ERR_REVOKED ? 0 : err;
	}
	known.address = address;
	return ledger->store.keep_whereabouts(device, &known);
}

/* Under any authority that the gateway knows, and at a time before every expiry. */
static int authenticate(const struct ioe_ledger *ledger, struct asker *asker,
			struct ioe_bytes request)
{
	struct ioe_device *device = ledger->device;
	struct ioe_cls_verifier verifier;
	struct ioe_policy lenient;
	struct key_record current;
	struct key_record issuer;
	int err = IOE_ERR_FORGED;

	IOE_TRY(ioe_key_read(device, &current, IOE_HANDLE_AUTHORITY, IOE_CLS_AUTHORITY));
	IOE_TRY(ioe_policy_init(&lenient, NULL, 0));
	IOE_TRY(ioe_policy_set_time(&lenient, 1));
	for (size_t choice = 0;
	     err == IOE_ERR_FORGED &&
	     ioe_key_read_listed(device, &issuer, IOE_HANDLE_AUTHORITY, choice) == 0;
	     choice++) {
		asker->len = sizeof(asker->cls_request);
		IOE_TRY(ioe_cls_verifier_load(&verifier, &lenient, NULL, 0, RECORD(issuer)));
		err = ioe_renewal_verify(&verifier, &asker->identity, asker->cls_request,
					 &asker->len, RECORD(current), BYTES(request));
	}
	IOE_TRY(err);
	IOE_TRY(ioe_renewal_read(&asker->details, BYTES(request)));

	struct ioe_identity timeless = asker->identity;

	timeless.expires = 0;
	return ioe_ledger_check(ledger, &timeless);
}

/* IOE_ERR_NOT_FOUND too if that request is no longer good. */
static int find_waiting(const struct ioe_ledger *ledger, struct asker *asker,
			const struct ioe_identity *device)
{
	uint8_t request[IOE_RENEWAL_REQUEST_MAX_SIZE + IOE_HAS(LOGIN) * IOE_LOGIN_RECORD_MAX_SIZE];
	size_t len = sizeof(request);

	IOE_TRY(ledger->store.request_of(device, request, &len));
	return authenticate(ledger, asker, IOE_BYTES(request, len)) == 0 ? 0 : IOE_ERR_NOT_FOUND;
}

/* With no date, it may be a replay. So it gives way to whatever shows that it is later. */
static int check_undated(const struct ioe_ledger *ledger, const struct ioe_identity *device)
{
	struct asker waiting;
	const int err = find_waiting(ledger, &waiting, device);

	if (err != 0) {
		return err == IOE_ERR_NOT_FOUND ? 0 : err;
	}
	/* No renewal shortens an expiry, and 0 is the latest. */
	return waiting.identity.generation == device->generation &&
			       (waiting.details.is_dated ||
				waiting.identity.expires - 1 > device->expires - 1)
		       ? IOE_ERR_REPEATED
		       : 0;
}

int ioe_ledger_take_request(const struct ioe_ledger *ledger, struct ioe_identity *device,
			    ioe_address address, struct ioe_bytes request)
{
	const int64_t now = ioe_clock_now(ledger->device);
	struct ioe_whereabouts known;
	struct asker asker;

	IOE_TRY(authenticate(ledger, &asker, request));
	*device = asker.identity;
	IOE_TRY(find_whereabouts(ledger, &known, device));

	const uint32_t time = asker.details.time;
	const bool is_recent = time > now - RECENT_SECONDS && time < now + RECENT_SECONDS;

	if (time == 0) {
		IOE_TRY(check_undated(ledger, device));
	} else if (time <= known.asked && known.asked < now + RECENT_SECONDS) {
		return IOE_ERR_REPEATED;
	} else {
		/* A thief's date far ahead must not shut the device itself out. */
		known.asked = is_recent ? time : (uint32_t)IOE_MIN(time, now);
	}
	if (address != 0 && (is_recent || known.address == 0)) {
		known.address = address;
	}
	IOE_TRY(ledger->store.keep_request(device, BYTES(request)));
	return ledger->store.keep_whereabouts(device, &known);
}

int ioe_ledger_check_parcel(const struct ioe_ledger *ledger, struct ioe_bytes parcel)
{
	struct ioe_identity device = {0};
	struct ioe_reader reader;
	struct asker asker;

	(void)ioe_read_header(&reader, IOE_TYPE_PARCEL, BYTES(parcel));

	const struct ioe_field name = ioe_read_name(&reader);

	IOE_TRY(reader.error);
	device.name_len = name.data[0];
	memcpy(device.name, name.data + 1, device.name_len);
	IOE_TRY(find_waiting(ledger, &asker, &device));

	/* Both begin with the name and the device's new point. */
	const size_t shared = asker.len - IOE_FRAME_SIZE;

	return parcel.len >= IOE_HEADER_SIZE + shared &&
			       memcmp(name.data, asker.cls_request + IOE_HEADER_SIZE, shared) == 0
		       ? 0
		       : IOE_ERR_MISMATCH;
}

int ioe_ledger_check_command(struct ioe_ledger *ledger, struct ioe_identity *sender,
			     struct ioe_command *command, struct ioe_bytes message)
{
	struct job job = {.device = ledger->device, .has_next_choice = true};
	struct ioe_verifier verifier;
	int err = IOE_ERR_FORGED;

	for (; err == IOE_ERR_FORGED && job.has_next_choice; job.choice++) {
		IOE_TRY(ioe_key_load_verifier(&verifier, &job, authority_of(message)));
		err = ioe_command_verify(&verifier, sender, command, BYTES(message));
	}
	return err;
}
