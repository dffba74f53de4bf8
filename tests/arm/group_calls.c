/* SPDX-License-Identifier: Apache-2.0 */

/* gsc, and the readings that it carries. */

#include "calls.h"

#define RECEIVERS_MAX 3

struct sender {
	struct ioe_gsc_member member;
	struct ioe_gsc_destination to[RECEIVERS_MAX];
	size_t count;
};

/* The last destination key is whatever is left, so that a short one reaches the library. */
static int load_sender(struct sender *s, const uint8_t *key, size_t key_len,
		       const uint8_t *destinations, size_t left)
{
	for (s->count = 0; left > 0 && s->count < RECEIVERS_MAX; s->count++) {
		const size_t len =
			left < IOE_GSC_DESTINATION_KEY_SIZE ? left : IOE_GSC_DESTINATION_KEY_SIZE;

		TRY(ioe_gsc_destination_load(&s->to[s->count], destinations, len));
		destinations += len;
		left -= len;
	}
	return ioe_gsc_member_load(&s->member, key, key_len);
}

static int gsc_setup(struct call *c)
{
	return ioe_gsc_setup(RNG(0), FIXED(0, IOE_GSC_MANAGER_KEY_SIZE),
			     FIXED(1, IOE_GSC_GROUP_KEY_SIZE));
}

static int gsc_join(struct call *c)
{
	return ioe_gsc_join(RNG(0), FIXED(0, IOE_GSC_MEMBER_KEY_SIZE),
			    FIXED(1, IOE_GSC_ROSTER_ENTRY_SIZE), BYTES(1), IDENTITY(2));
}

static int gsc_receiver_keygen(struct call *c)
{
	return ioe_gsc_receiver_keygen(RNG(0), FIXED(0, IOE_GSC_RECEIVER_KEY_SIZE),
				       FIXED(1, IOE_GSC_DESTINATION_KEY_SIZE));
}

static int gsc_revoke(struct call *c)
{
	return ioe_gsc_revoke(FIXED(0, IOE_GSC_REVOCATION_SIZE), BYTES(0));
}

static int gsc_signcrypt(struct call *c)
{
	struct sender s;

	TRY(load_sender(&s, BYTES(1), BYTES(2)));
	return ioe_gsc_signcrypt(&s.member, RNG(0), OUTPUT(0), s.to, s.count, BYTES(3), BYTES(4));
}

static int transport_signcrypt_reading(struct call *c)
{
	struct sender s;

	TRY(load_sender(&s, BYTES(1), BYTES(3)));
	return ioe_reading_signcrypt(&s.member, RNG(0), OUTPUT(0), NUMBER(2), s.to, s.count,
				     BYTES(4), BYTES(5));
}

static int gsc_unsigncrypt(struct call *c)
{
	struct ioe_gsc_group group;

	TRY(ioe_gsc_group_load(&group, &c->policy, BYTES(0)));
	if (c->arguments[1].len > 0) {
		TRY(ioe_gsc_group_revoke(&group, BYTES(1)));
	}
	return ioe_gsc_unsigncrypt(&group, OUTPUT(0), BYTES(2), BYTES(3), BYTES(4));
}

const struct handler group_calls[] = {
	{"gsc.setup", gsc_setup},
	{"gsc.join", gsc_join},
	{"gsc.receiver_keygen", gsc_receiver_keygen},
	{"gsc.revoke", gsc_revoke},
	{"gsc.signcrypt", gsc_signcrypt},
	{"transport.signcrypt_reading", transport_signcrypt_reading},
	{"gsc.unsigncrypt", gsc_unsigncrypt},
	{0},
};
