/* SPDX-License-Identifier: Apache-2.0 */

/* A gsc message with an epoch in its header. Its g' is new each time, and the proof binds it. */

#include "arch/bytes.h"
#include "schemes/gsc/receiver.h"
#include "transport/reading.h"
#include "transport/replay.h"

IOE_SECRET_FRAME static int
reading_signcrypt(const struct ioe_gsc_member *member, const struct ioe_rng *rng, uint8_t *reading,
		  size_t *reading_len, uint64_t epoch,
		  const struct ioe_gsc_destination *destinations, size_t destination_count,
		  const uint8_t *ad, size_t ad_len, const uint8_t *payload, size_t payload_len)
{
	const struct gsc_dispatch dispatch = {
		&epoch, destinations, destination_count, {ad, ad_len}, {payload, payload_len}};

	return ioe_gsc_send(member, rng, reading, reading_len, &dispatch);
}

int ioe_reading_signcrypt(const struct ioe_gsc_member *member, const struct ioe_rng *rng,
			  uint8_t *reading, size_t *reading_len, uint64_t epoch,
			  const struct ioe_gsc_destination *destinations, size_t destination_count,
			  const uint8_t *ad, size_t ad_len, const uint8_t *payload,
			  size_t payload_len)
{
	return ioe_clear_stack(GSC_SEND_DEPTH,
			       reading_signcrypt(member, rng, reading, reading_len, epoch,
						 destinations, destination_count, ad, ad_len,
						 payload, payload_len));
}

#ifdef CONFIG_IOE_GSC_VERIFY
int ioe_anonymous_reading_parts(struct ioe_reading_parts *parts, const uint8_t *reading, size_t len)
{
	struct gsc_parts message;

	IOE_TRY(ioe_gsc_parse(&message, reading, len));
	*parts = (struct ioe_reading_parts){.epoch = ioe_get_be64(reading + IOE_HEADER_SIZE),
					    .source = {message.proof->gr, IOE_G1_SIZE}};
	return 0;
}

IOE_SECRET_FRAME static int reading_unsigncrypt(const struct ioe_gsc_group *group,
						struct ioe_replay_cache *cache, uint8_t *payload,
						size_t *payload_len, const uint8_t *receiver_key,
						size_t receiver_key_len, const uint8_t *ad,
						size_t ad_len, const uint8_t *reading,
						size_t reading_len)
{
	struct replay_ticket ticket;
	struct gsc_message message;

	if (payload_len == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_gsc_parse(&message.parts, reading, reading_len));
	if (!gsc_is_reading(&message.parts)) {
		return IOE_ERR_TYPE;
	}

	size_t len = *payload_len;
	const struct gsc_opening opening = {
		payload, &len, {receiver_key, receiver_key_len}, {ad, ad_len}};

	IOE_TRY(ioe_replay_look_up(cache, &ticket, ioe_get_be64(reading + IOE_HEADER_SIZE),
				   (struct ioe_field){message.parts.proof->gr, IOE_G1_SIZE}, 0));
	IOE_TRY(ioe_gsc_open(group, &opening, &message));

	int err = ioe_replay_commit(cache, &ticket);

	if (err != 0) {
		ioe_wipe(payload, len);
		return err;
	}
	*payload_len = len;
	return 0;
}

int ioe_reading_unsigncrypt(const struct ioe_gsc_group *group, struct ioe_replay_cache *cache,
			    uint8_t *payload, size_t *payload_len, const uint8_t *receiver_key,
			    size_t receiver_key_len, const uint8_t *ad, size_t ad_len,
			    const uint8_t *reading, size_t reading_len)
{
	return ioe_clear_stack(PAIRING_DEPTH,
			       reading_unsigncrypt(group, cache, payload, payload_len, receiver_key,
						   receiver_key_len, ad, ad_len, reading,
						   reading_len));
}

IOE_SECRET_FRAME static int reading_audit_anonymous(const struct ioe_gsc_group *group,
						    const struct ioe_rng *rng,
						    struct ioe_gsc_batch_item *items, size_t count,
						    const uint8_t *receiver_key,
						    size_t receiver_key_len)
{
	return ioe_gsc_judge_batch(group, rng, items, count,
				   &(struct ioe_field){receiver_key, receiver_key_len}, true);
}

int ioe_reading_audit_anonymous(const struct ioe_gsc_group *group, const struct ioe_rng *rng,
				struct ioe_gsc_batch_item *items, size_t count,
				const uint8_t *receiver_key, size_t receiver_key_len)
{
	return ioe_clear_stack(
		PAIRING_DEPTH,
		reading_audit_anonymous(group, rng, items, count, receiver_key, receiver_key_len));
}
#endif
