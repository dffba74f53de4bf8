/* SPDX-License-Identifier: Apache-2.0 */

/* Where each device is, and which one waits for new keys. */

#include "fleet/gateway/ledger.h"
#include "fleet/keys/bulletin_keys.h"
#include "fleet/keys/clock.h"
#include "fleet/keys/statements.h"
#include "schemes/policy.h"
#include "transport/renewal_pqid.h"
#include "wire/identity.h"

/* A request whose date is further than this from the gateway's time says nothing of today. */
#define RECENT_SECONDS 3600

struct asker {
	struct ioe_identity identity;
	/* In a frame: its name, and its new point or else the digest of its order. */
	uint8_t order[IOE_CLS_REQUEST_MAX_SIZE + IOE_ORDER_DIGEST_SIZE];
	size_t len;
	struct ioe_renewal_details details;
	bool is_post_quantum;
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

static int verify_with_cls(const struct ioe_ledger *ledger, struct asker *asker,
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
		asker->len = sizeof(asker->order);
		IOE_TRY(ioe_cls_verifier_load(&verifier, &lenient, NULL, 0, RECORD(issuer)));
		err = ioe_renewal_verify(&verifier, &asker->identity, asker->order, &asker->len,
					 RECORD(current), BYTES(request));
	}
	IOE_TRY(err);
	return ioe_renewal_read(&asker->details, BYTES(request));
}

/* IOE_ERR_STALE unless it asks the current authorities. */
static int check_current(struct ioe_device *device, const struct ioe_pqid_order *order)
{
	struct ioe_field login = ioe_policy_current_key(&device->policy, IOE_KEY_AUTHORITY,
							IOE_TYPE_LOGIN_AUTHORITY);
	struct key_record held;

	if (login.len < order->fingerprint.len) {
		IOE_TRY(ioe_key_read(device, &held, IOE_HANDLE_LOGIN_AUTHORITY,
				     IOE_LOGIN_AUTHORITY));
		login.data = held.bytes + IOE_HEADER_SIZE;
	}
	IOE_TRY(memcmp(login.data, BYTES(order->fingerprint)) == 0 ? 0 : IOE_ERR_STALE);
	if (order->cls_authority.len == 0) {
		return 0;
	}
	IOE_TRY(ioe_key_read(device, &held, IOE_HANDLE_AUTHORITY, IOE_CLS_AUTHORITY));
	return ioe_fields_equal(order->cls_authority, (struct ioe_field){RECORD(held)})
		       ? 0
		       : IOE_ERR_STALE;
}

static int verify_with_pqid(struct ioe_device *device, struct asker *asker,
			    struct ioe_bytes request)
{
	uint8_t name[1 + IOE_NAME_MAX];
	struct ioe_pqid_order order;
	struct key_record issuer;
	struct ioe_field encoded;
	int err = IOE_ERR_FORGED;

	for (uint32_t key = 1; err == IOE_ERR_FORGED && is_handle(device, key); key++) {
		if (key_is_post_quantum(device, key, IOE_LOGIN_AUTHORITY)) {
			IOE_TRY(ioe_key_read(device, &issuer, key, IOE_LOGIN_AUTHORITY));
			err = ioe_pqid_renewal_verify(&order, RECORD(issuer), BYTES(request));
		}
	}
	IOE_TRY(err);
	IOE_TRY(ioe_name_encode(&encoded, name, order.device.name, order.device.name_len));
	asker->identity = order.device;
	asker->details = order.details;
	asker->len = ioe_record_write(asker->order, IOE_TYPE_LOGIN_REQUEST, 0,
				      IOE_FIELDS(encoded, {order.digest, sizeof(order.digest)}));
	return check_current(device, &order);
}

/* Under any authority that the gateway knows, and at a time before every expiry. */
static int authenticate(const struct ioe_ledger *ledger, struct asker *asker,
			struct ioe_bytes request)
{
	asker->is_post_quantum = is_post_quantum(BYTES(request));
	IOE_TRY(IOE_HAS(PQID) && asker->is_post_quantum
			? verify_with_pqid(ledger->device, asker, request)
			: verify_with_cls(ledger, asker, request));

	struct ioe_identity timeless = asker->identity;

	timeless.expires = 0;
	return ioe_ledger_check(ledger, &timeless);
}

/* IOE_ERR_NOT_FOUND too if that request is no longer good. */
static int find_waiting(const struct ioe_ledger *ledger, struct asker *asker,
			const struct ioe_identity *device)
{
	uint8_t request[IOE_MAX(IOE_RENEWAL_REQUEST_MAX_SIZE +
					IOE_HAS(LOGIN) * IOE_LOGIN_RECORD_MAX_SIZE,
				IOE_HAS(PQID) * IOE_PQID_RENEWAL_MAX_SIZE)];
	size_t len = sizeof(request);

	IOE_TRY(ledger->store.request_of(device, request, &len));
	return authenticate(ledger, asker, IOE_BYTES(request, len)) == 0 ? 0 : IOE_ERR_NOT_FOUND;
}

/* IOE_ERR_REPEATED unless it may take the place of the last, which had the date `asked`. */
static int check_is_later(const struct ioe_ledger *ledger, const struct asker *asker,
			  uint32_t asked, int64_t now)
{
	const struct ioe_identity *device = &asker->identity;
	struct asker waiting;
	const int err = find_waiting(ledger, &waiting, device);
	const bool has_rival = err == 0 && waiting.identity.generation == device->generation;

	IOE_TRY(err == IOE_ERR_NOT_FOUND ? 0 : err);
	/* A classical one may be a forgery, of any date. */
	if (has_rival && waiting.is_post_quantum != asker->is_post_quantum) {
		return waiting.is_post_quantum ? IOE_ERR_REPEATED : 0;
	}
	if (asker->details.time != 0) {
		return asker->details.time <= asked && asked < now + RECENT_SECONDS
			       ? IOE_ERR_REPEATED
			       : 0;
	}
	/*
	 * With no date, it may be a replay. So it gives way to whatever shows that it is later. No
	 * renewal shortens an expiry, and 0 is the latest.
	 */
	return has_rival && (waiting.details.is_dated ||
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

	IOE_TRY(check_is_later(ledger, &asker, known.asked, now));
	if (time != 0) {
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

	/* A parcel begins with the same fields. */
	const size_t shared = asker.len - IOE_FRAME_SIZE;

	return parcel.len >= IOE_HEADER_SIZE + shared &&
			       memcmp(name.data, asker.order + IOE_HEADER_SIZE, shared) == 0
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
