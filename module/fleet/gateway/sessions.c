/* SPDX-License-Identifier: Apache-2.0 */

/* A session goes into the store with its first sealed message, so no other is ever written down. */

#include "fleet/gateway/ledger.h"
#include "fleet/keys/bulletin.h"
#include "fleet/operations/channel_table.h"

static int check(struct ioe_ledger *ledger, const struct ioe_lasting *session,
		 struct ioe_identity *peer)
{
	IOE_TRY(ioe_held_policy_refresh(ledger->device));
	IOE_TRY(ioe_lasting_check(session, &ledger->device->policy, peer));
	return ioe_lasting_is_post_quantum(session) ? 0 : ioe_ledger_admit_classical(ledger, peer);
}

static int open_once(struct ioe_ledger *ledger, struct ioe_lasting *session,
		     struct ioe_taking *taking, ioe_handle key, uint32_t *number)
{
	struct ioe_device *device = ledger->device;
	const uint8_t *id = taking->message.data + IOE_HEADER_SIZE;
	size_t len = taking->buffer_size;
	struct channel *channel;
	const int err = ledger->store.session_of(id, session);

	if (err == IOE_ERR_NOT_FOUND) {
		IOE_TRY(ioe_channel_find(device, &channel, key, *number));
		IOE_TRY(ioe_lasting_derive(session, &channel->session));
		if (memcmp(session->bytes + IOE_HEADER_SIZE, id, IOE_LASTING_ID_SIZE) != 0) {
			return IOE_ERR_NOT_FOUND;
		}
	} else {
		IOE_TRY(err);
		*number = 0;
	}
	IOE_TRY(check(ledger, session, &taking->sender));
	taking->mark.counter = ioe_lasting_highest(session);
	IOE_TRY(ioe_lasting_open(session, taking->buffer, &len,
				 (struct ioe_field){BYTES(taking->message)}));
	taking->payload = IOE_BYTES(taking->buffer, len);
	return ledger->store.keep_session(&taking->sender, session);
}

int ioe_ledger_open(struct ioe_ledger *ledger, struct ioe_taking *taking, ioe_handle key,
		    uint32_t *channel)
{
	struct ioe_lasting session;

	IOE_TRY(taking->message.len >= IOE_LASTING_OVERHEAD ? 0 : IOE_ERR_LENGTH);

	const int err = open_once(ledger, &session, taking, key, channel);

	ioe_wipe(&session, sizeof(session));
	return err;
}

int ioe_ledger_seal(struct ioe_ledger *ledger, const struct ioe_lasting *session, uint8_t *message,
		    size_t *len, uint32_t counter, struct ioe_bytes plaintext)
{
	struct ioe_identity peer;

	IOE_TRY(check(ledger, session, &peer));
	return ioe_lasting_seal(session, message, len, counter,
				(struct ioe_field){BYTES(plaintext)});
}
