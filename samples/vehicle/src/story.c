/* SPDX-License-Identifier: Apache-2.0 */

/*
 * One device plays the manager, two drivers with their cards, and the vehicle. Each driver's own
 * phone takes the PIN and talks to the card, since a vehicle that saw PINs could tell drivers
 * apart.
 */

#include "story.h"

#include <stdio.h>
#include <stdlib.h>

#include "reader.h"
#include "vehicle.h"

#define WHOLE(array) (array), sizeof(array)

static const struct {
	const char *name;
	const char *pin;
} drivers[] = {{"driver-1", "4096"}, {"driver-2", "271828"}};

static struct card_in_ram cards[2];
static struct vehicle vehicle;
static struct {
	uint8_t key[IOE_GSC_MANAGER_KEY_SIZE];
	uint8_t group_key[IOE_GSC_GROUP_KEY_SIZE];
	uint8_t roster[2][IOE_GSC_ROSTER_ENTRY_SIZE];
	/* With these it can load later credentials, or a new PIN. */
	uint8_t card_keys[2][IOE_CARD_KEY_SIZE];
} manager;

static void check(int result)
{
	if (result != 0) {
		printf("Failed: %s\n", ioe_strerror(result));
		abort();
	}
}

static void check_card(uint16_t status)
{
	if (status != IOE_CARD_DONE) {
		printf("The card says %04x\n", status);
		abort();
	}
}

static void issue_card(const struct ioe_rng *rng, size_t who)
{
	uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE];
	struct ioe_identity identity;

	check(ioe_identity_init(&identity, drivers[who].name));
	check(ioe_gsc_join(rng, member_key, manager.roster[who], WHOLE(manager.key), &identity));
	check(rng->fill(rng->context, WHOLE(manager.card_keys[who])));
	card_in_ram_init(&cards[who], rng);
	check_card(reader_personalise(&cards[who], manager.card_keys[who], member_key,
				      drivers[who].pin));
	ioe_wipe(WHOLE(member_key));
}

static void show(const uint8_t answer[VEHICLE_ANSWER_SIZE])
{
	const int err = vehicle_take_answer(&vehicle, answer);

	if (err == 0) {
		printf("unlocked for a member\n");
	} else {
		printf("stays locked, %s\n", ioe_strerror(err));
	}
}

static void tap(const struct ioe_rng *rng, size_t who)
{
	static uint8_t answer[VEHICLE_ANSWER_SIZE];
	const struct reader_order order = {vehicle.destination_key,       1,
					   (const uint8_t *)VEHICLE_WISH, sizeof(VEHICLE_WISH),
					   WHOLE(vehicle.challenge),      0};

	check(vehicle_challenge(&vehicle, rng));
	check_card(reader_signcrypt(&cards[who], answer, drivers[who].pin, &order));
	printf("%s taps: ", drivers[who].name);
	show(answer);
}

static void trace_and_revoke(const struct trip *trip)
{
	static struct ioe_gsc_group group;
	uint8_t revocation[IOE_GSC_REVOCATION_SIZE];
	struct ioe_identity driver;
	size_t place;

	check(ioe_gsc_group_load(&group, NULL, WHOLE(manager.group_key)));
	check(ioe_gsc_trace(&group, &driver, &place, (const uint8_t *)manager.roster,
			    sizeof(manager.roster), WHOLE(trip->challenge), WHOLE(trip->answer)));
	printf("The manager traces the disputed trip to %.*s\n", driver.name_len, driver.name);
	check(ioe_gsc_revoke(revocation, WHOLE(manager.roster[place])));
	check(ioe_gsc_group_revoke(&vehicle.group, WHOLE(revocation)));
}

void tell_story(const struct ioe_rng *rng)
{
	check(ioe_gsc_setup(rng, manager.key, manager.group_key));
	check(vehicle_start(&vehicle, rng, manager.group_key));
	issue_card(rng, 0);
	issue_card(rng, 1);

	tap(rng, 0);
	tap(rng, 1);

	check(vehicle_challenge(&vehicle, rng));
	printf("A recorded answer: ");
	show(vehicle.last_trip.answer);

	trace_and_revoke(&vehicle.last_trip);
	tap(rng, 1);
	tap(rng, 0);
}
