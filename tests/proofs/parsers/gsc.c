/* SPDX-License-Identifier: Apache-2.0 */

/* The keys and messages of gsc, which anonymous readings are too; and those of bls. */

#include "entries.h"

#include <ioe/bls.h>
#include <ioe/transport.h>

#include "schemes/gsc/group.h"
#include "schemes/gsc/member.h"

bool scramble_more(void *out, size_t len)
{
	(void)len;
	return ALL_OF(struct gsc_member);
}

void prove_gsc_keys(void)
{
	const struct ioe_field key = any_input();
	uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE];
	struct gsc_destination destination;
	struct gsc_member member;
	struct gsc_group group;

	switch (nondet_byte()) {
	case 0:
		REACH(ioe_gsc_group_load((void *)&group, NULL, PARTS(key)) == 0);
		break;
	case 1:
		REACH(ioe_gsc_member_load((void *)&member, PARTS(key)) == 0);
		break;
	case 2:
		REACH(ioe_gsc_destination_load((void *)&destination, PARTS(key)) == 0);
		break;
	default:
		REACH(ioe_gsc_period_key(member_key, PARTS(key), nondet_u32()) == 0);
	}
}

void prove_anonymous_readings(void)
{
	const struct ioe_field key = any_input(), ad = any_input(), reading = any_input();
	const size_t count_at = IOE_HEADER_SIZE + GSC_EPOCH_SIZE;
	struct gsc_group group = {.loaded = IOE_LOADED, .is_period = any_bool()};
	struct output payload = any_output();

	group.policy = (void *)any_policy();
	if (reading.len > count_at && (reading.data[0] & GSC_HAS_SLOTS) != 0) {
		ASSUME(reading.data[(reading.data[0] & GSC_HAS_EPOCH) != 0 ? count_at
									   : IOE_HEADER_SIZE] <=
		       BOUND);
	}
	if (ioe_reading_unsigncrypt((void *)&group, NULL, INTO(payload), PARTS(key), PARTS(ad),
				    PARTS(reading)) == 0) {
		PROVE(payload.len <= payload.room);
		REACH(reading.data[0] == IOE_TYPE_ANONYMOUS_READING_TO_SEVERAL);
	}
}

void prove_bls(void)
{
	const struct ioe_field key = any_input(), proof = any_input();
	const struct ioe_field signature = any_input(), message = any_input();
	struct ioe_bls_peer peer;

	REACH(ioe_bls_peer_load(&peer, nondet_byte(), PARTS(key), PARTS(proof)) == 0 &&
	      ioe_bls_verify(&peer, PARTS(signature), PARTS(message)) == 0);
}
