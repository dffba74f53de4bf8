/* SPDX-License-Identifier: Apache-2.0 */

/* How gsc's cost grows with receivers and revoked members, on the 8-byte message of Ricci et al. */

#include <string.h>

#include "board.h"
#include "fixture.h"
#include "measure.h"

#define WHOLE(array) (array), sizeof(array)

struct count {
	const char *op;
	size_t value;
};

static uint32_t seed = 1;
static const struct ioe_rng rng = {fixture_fill, &seed};
static const uint8_t message[8] = "21.5 C";
static struct fixture fixture = {.rng = &rng};
static struct gsc_fixture *const g = &fixture.gsc;
static struct ioe_gsc_destination receivers[FIXTURE_RECEIVERS];

static void enrol(void)
{
	board_require(ioe_policy_init(&fixture.policy, WHOLE(fixture.policy_storage)) == 0 &&
			      ioe_identity_init(&g->identity, "sensor-0001") == 0 &&
			      ioe_gsc_setup(&rng, g->manager_key, g->group_key) == 0 &&
			      ioe_gsc_join(&rng, g->member_key, g->roster_entry,
					   WHOLE(g->manager_key), &g->identity) == 0 &&
			      ioe_gsc_member_load(&g->member, WHOLE(g->member_key)) == 0 &&
			      ioe_gsc_group_load(&g->group, &fixture.policy, WHOLE(g->group_key)) ==
				      0,
		      "enrolment");
	/* The key that is kept is the first receiver's. */
	for (size_t i = FIXTURE_RECEIVERS; i-- > 0;) {
		board_require(ioe_gsc_receiver_keygen(&rng, g->receiver_key, g->destination_key) ==
					      0 &&
				      ioe_gsc_destination_load(&receivers[i],
							       WHOLE(g->destination_key)) == 0,
			      "receivers");
	}
}

static int signcrypt(void *count)
{
	g->report_len = sizeof(g->report);
	return ioe_gsc_signcrypt(&g->member, &rng, g->report, &g->report_len, receivers,
				 ((const struct count *)count)->value, NULL, 0, WHOLE(message));
}

static int unsigncrypt(void *unused)
{
	uint8_t opened[sizeof(message)] = {0};
	size_t len = sizeof(opened);

	(void)unused;
	return ioe_gsc_unsigncrypt(&g->group, opened, &len, WHOLE(g->receiver_key), NULL, 0,
				   g->report, g->report_len) != 0 ||
	       memcmp(opened, WHOLE(message)) != 0;
}

int main(void)
{
	/* The last message, to one receiver, is the one that is then opened. */
	static const struct count sent[] = {
		{"ricci.receivers_32", 32}, {"ricci.receivers_20", 20}, {"ricci.receivers_10", 10},
		{"ricci.receivers_5", 5},   {"ricci.receivers_2", 2},   {"ricci.receivers_1", 1},
	};
	static const struct count opened[] = {
		{"ricci.revoked_0", 0},   {"ricci.revoked_1", 1},     {"ricci.revoked_10", 10},
		{"ricci.revoked_50", 50}, {"ricci.revoked_100", 100},
	};
	size_t revoked = 0;

	enrol();
	for (size_t i = 0; i < sizeof(sent) / sizeof(sent[0]); i++) {
		measure_row(sent[i].op, signcrypt, (void *)&sent[i]);
		board_require(unsigncrypt(NULL) == 0, sent[i].op);
	}
	for (size_t i = 0; i < sizeof(opened) / sizeof(opened[0]); i++) {
		for (; revoked < opened[i].value; revoked++) {
			board_require(fixture_gsc_revoke_another(&fixture) == 0, "revoke");
		}
		measure_row(opened[i].op, unsigncrypt, NULL);
	}
	return 0;
}
