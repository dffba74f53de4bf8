/* SPDX-License-Identifier: Apache-2.0 */

/* The latest credential with which each name has logged in. */

#include "fleet/gateway/ledger.h"
#include "fleet/keys/key_record.h"
#include "schemes/login/short_hello.h"

#define FINGERPRINT_SIZE 32

struct known_client {
	struct policy_peer peer;
	struct ioe_field certified;
	uint8_t record[IOE_HEADER_SIZE + IOE_IDENTITY_MAX_SIZE + FINGERPRINT_SIZE + IOE_PQ_PUBLIC_ +
		       IOE_PQ_SIGNATURE_];
};

static int find(const struct ioe_ledger *ledger, struct known_client *known,
		const struct ioe_identity *device)
{
	size_t len = sizeof(known->record);
	struct ioe_reader reader;

	IOE_TRY(ledger->store.client_of(device, known->record, &len));
	known->peer = (struct policy_peer){
		.suite = ioe_read_header(&reader, IOE_TYPE_KNOWN_CLIENT, known->record, len),
		.authority_len = FINGERPRINT_SIZE};

	const struct ioe_field id = ioe_read_identity(&reader);
	const struct ioe_field fingerprint = ioe_read_field(&reader, FINGERPRINT_SIZE);

	known->certified = ioe_read_rest(&reader, 0);
	IOE_TRY(reader.error == 0 ? 0 : IOE_ERR_CORRUPT);
	ioe_keep(&known->peer.id, id);
	ioe_append(known->peer.authority, fingerprint);
	return 0;
}

static int recall(void *ledger, struct ioe_field id, uint8_t *certified, size_t len)
{
	struct known_client known;
	struct ioe_identity device;

	ioe_identity_decode(&device, id);

	const int err = find(ledger, &known, &device);

	/* A whole hello repairs a damaged record. */
	IOE_TRY(err == IOE_ERR_CORRUPT ? IOE_ERR_NOT_FOUND : err);
	IOE_TRY(known.certified.len == len ? 0 : IOE_ERR_NOT_FOUND);
	ioe_append(certified, known.certified);
	return 0;
}

static int remember(void *context, const struct policy_peer *client, struct ioe_field certified)
{
	const struct ioe_ledger *ledger = context;
	struct known_client known;
	struct ioe_identity device;
	const size_t len =
		ioe_record_write(known.record, IOE_TYPE_KNOWN_CLIENT, client->suite,
				 IOE_FIELDS(ioe_kept(&client->id),
					    {client->authority, FINGERPRINT_SIZE}, certified));

	ioe_identity_decode(&device, ioe_kept(&client->id));
	return ledger->store.keep_client(&device, known.record, len);
}

void ioe_ledger_lend_clients(struct ioe_ledger *ledger)
{
	ledger->device->login_clients = (struct login_clients){recall, remember, ledger};
}

int ioe_ledger_admit_classical(const struct ioe_ledger *ledger, const struct ioe_identity *device)
{
	struct known_client known;
	const int err = find(ledger, &known, device);

	if (err != 0) {
		return err == IOE_ERR_NOT_FOUND ? 0 : err;
	}

	const int standing = ioe_policy_admit_peer(&ledger->device->policy, &known.peer);

	if (standing == IOE_ERR_REVOKED || standing == IOE_ERR_EXPIRED) {
		return 0;
	}
	return standing == 0 ? IOE_ERR_DENIED : standing;
}
