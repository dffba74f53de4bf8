/* SPDX-License-Identifier: Apache-2.0 */

/* Runs the example of docs/lifecycle.md. One policy plays the authority's and the device's. */

#include "fixture.h"

static uint32_t seed = 1;
static const struct ioe_rng generator = {fixture_fill, &seed};
static struct fixture fleet = {.rng = &generator};

static void run(const char *op, const struct fixture_step *step)
{
	(void)op;
	(void)step->run(&fleet);
}

int main(void)
{
	static struct ioe_policy policy;
	static struct ioe_gsc_group group;
	uint8_t storage[256], bulletin[512];
	uint8_t key[IOE_BULLETIN_KEY_MAX_SIZE], issuer[IOE_BULLETIN_ISSUER_MAX_SIZE];
	size_t key_len = sizeof(key), issuer_len = sizeof(issuer), bulletin_len = sizeof(bulletin);
	const struct ioe_rng *rng = &generator;
	const uint8_t *roster = fleet.gsc.roster_entry;
	const size_t roster_len = sizeof(fleet.gsc.roster_entry);
	uint32_t number = 0;
	int result;

	fixture_walk(&fleet, run);

	const struct ioe_identity stolen = fleet.gsc.identity;

	ioe_policy_init(&policy, storage, sizeof(storage));
	ioe_policy_set_time(&policy, 1800000000);
	ioe_gsc_group_load(&group, &policy, fleet.gsc.group_key, sizeof(fleet.gsc.group_key));
	ioe_bulletin_keygen(rng, key, &key_len, issuer, &issuer_len, IOE_CLS_P256);

#include "lifecycle_example.inc"

	return result != 0 || ioe_gsc_verify(&group, NULL, 0, fleet.gsc.report,
					     fleet.gsc.report_len) != IOE_ERR_REVOKED;
}
