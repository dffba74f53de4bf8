/* SPDX-License-Identifier: Apache-2.0 */

/* A device stores a command's serial before it gives out the payload, so it never acts twice. */

#include "fleet/operations/handlers.h"
#include "schemes/policy.h"
#include "transport/command.h"

/* The highest serials that it has taken. Any up to the lowest of them may have been taken too. */
#define SERIALS       11
/* A serial from further ahead would shut out the commands that follow, even once it was revoked. */
#define AHEAD_SECONDS 3600
/* Only a thief of the authority, who set the time, leaves every serial further ahead than this. */
#define THIEF_SECONDS 86400

static uint64_t ahead_of(uint32_t time, uint32_t seconds)
{
	return IOE_MIN((uint64_t)time + seconds, UINT32_MAX) << 32;
}

static int take_once(struct ioe_device *device, uint64_t serial)
{
	/* Unlike the clock, this never runs backwards within a term. */
	const uint32_t latest = ioe_clock_refresh(device);
	uint8_t taken[SERIALS][8] = {{0}};
	const int err = ioe_state_read(device, IOE_TYPE_STORED_COMMANDS, taken[0], sizeof(taken));
	const bool is_damaged = err != 0 && err != IOE_ERR_NOT_FOUND;
	uint8_t *lowest = taken[0];

	IOE_TRY(own_failure(err));
	for (size_t i = 0; i < SERIALS; i++) {
		IOE_TRY(ioe_get_be64(taken[i]) != serial ? 0 : IOE_ERR_REPEATED);
		lowest = ioe_get_be64(taken[i]) < ioe_get_be64(lowest) ? taken[i] : lowest;
	}

	const bool begins_again =
		is_damaged || ioe_get_be64(lowest) > ahead_of(latest, THIEF_SECONDS);

	IOE_TRY(begins_again || serial > ioe_get_be64(lowest) ? 0 : IOE_ERR_STALE);
	ioe_put_be64(lowest, begins_again ? ahead_of(latest, AHEAD_SECONDS) : serial);
	for (size_t i = 0; is_damaged && i < SERIALS; i++) {
		ioe_put_be64(taken[i], ahead_of(latest, AHEAD_SECONDS));
	}
	IOE_TRY(ioe_state_write(device, IOE_TYPE_STORED_COMMANDS, taken[0], sizeof(taken)));
	return begins_again ? IOE_ERR_STALE : 0;
}

int ioe_op_accept_command(struct job *job)
{
	struct ioe_device *device = job->device;
	const struct ioe_request *request = &job->request;
	/* After a restart the policy's time may be an hour ahead, and a command may not last that.
	 */
	const uint32_t now = ioe_clock_now(device);
	struct ioe_identity *sender = &job->reply.identity;
	struct ioe_verifier verifier;
	struct ioe_command command;
	struct ioe_identity own;
	uint32_t listed;

	IOE_TRY(ioe_key_identity(device, &own, request->peer));
	IOE_TRY(ioe_key_load_verifier(&verifier, job, request->key));
	IOE_TRY(ioe_command_verify(&verifier, sender, &command, BYTES(request->data)));
	IOE_TRY(ioe_command_is_for(&command, &own) ? 0 : IOE_ERR_RECEIVER);
	IOE_TRY(ioe_held_rights(device, &listed, sender));
	sender->rights &= listed;
	if (request->value == 0 || (sender->rights & request->value) != request->value) {
		return IOE_ERR_DENIED;
	}
	IOE_TRY(now != 0 && command.serial <= ahead_of(now, AHEAD_SECONDS) ? 0 : IOE_ERR_NO_TIME);
	IOE_TRY(now < command.expires ? 0 : IOE_ERR_EXPIRED);
	IOE_TRY(job_reply_with(job, BYTES(command.payload)));
	return take_once(device, command.serial);
}
