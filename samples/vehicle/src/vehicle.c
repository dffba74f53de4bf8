/* SPDX-License-Identifier: Apache-2.0 */

#include "vehicle.h"

#include <string.h>

int vehicle_start(struct vehicle *vehicle, const struct ioe_rng *rng,
		  const uint8_t group_key[IOE_GSC_GROUP_KEY_SIZE])
{
	int err = ioe_policy_init(&vehicle->policy, vehicle->revoked, sizeof(vehicle->revoked));

	vehicle->is_waiting = 0;
	if (err == 0) {
		err = ioe_gsc_group_load(&vehicle->group, &vehicle->policy, group_key,
					 IOE_GSC_GROUP_KEY_SIZE);
	}
	return err != 0 ? err
			: ioe_gsc_receiver_keygen(rng, vehicle->receiver_key,
						  vehicle->destination_key);
}

int vehicle_challenge(struct vehicle *vehicle, const struct ioe_rng *rng)
{
	vehicle->is_waiting =
		rng->fill(rng->context, vehicle->challenge, sizeof(vehicle->challenge)) == 0;
	return vehicle->is_waiting ? 0 : IOE_ERR_RANDOM;
}

/* The challenge is the associated data, and takes one answer, so a recorded one opens nothing. */
int vehicle_take_answer(struct vehicle *vehicle, const uint8_t answer[VEHICLE_ANSWER_SIZE])
{
	uint8_t wish[sizeof(VEHICLE_WISH)] = {0};
	size_t len = sizeof(wish);

	if (!vehicle->is_waiting) {
		return IOE_ERR_STATE;
	}
	vehicle->is_waiting = 0;

	const int err = ioe_gsc_unsigncrypt(
		&vehicle->group, wish, &len, vehicle->receiver_key, sizeof(vehicle->receiver_key),
		vehicle->challenge, sizeof(vehicle->challenge), answer, VEHICLE_ANSWER_SIZE);

	if (err != 0 || memcmp(wish, VEHICLE_WISH, sizeof(wish)) != 0) {
		return err != 0 ? err : IOE_ERR_MISMATCH;
	}
	memcpy(vehicle->last_trip.challenge, vehicle->challenge, sizeof(vehicle->challenge));
	memcpy(vehicle->last_trip.answer, answer, VEHICLE_ANSWER_SIZE);
	return 0;
}
