/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet/operations/operations.h"

#include "fleet/keys/entropy.h"
#include "fleet/operations/channel_table.h"
#include "fleet/operations/handlers.h"

enum trait {
	SLOW = 1 << 0,
	/* In the lane of its key. With neither, it is fast. */
	BY_KEY = 1 << 1,
	PRIVILEGED = 1 << 2,
	ENROLS = 1 << 3,
	JUDGES_PEERS = 1 << 4,
	/* Every other operation ends with an empty reply. */
	HAS_OUTPUT = 1 << 5,
	FAST_FOR_LOGINS = 1 << 6,
	/* Its key may be of cls or of pqid, and a standard handle may stand for the latter. */
	EITHER_SCHEME = 1 << 7,
};

#define ENROLMENT (SLOW | PRIVILEGED | ENROLS)

struct operation {
	const char *name;
	/* NULL if the build lacks it. */
	int (*run)(struct job *job);
	uint8_t traits;
};

#define OPERATION(name, is_built, traits)                                                          \
	{                                                                                          \
#name, (is_built) ? ioe_op_##name : NULL, (traits)                                 \
	}

static const struct operation operations[OP_COUNT] = {
	[IOE_OP_IMPORT] = OPERATION(import, true, ENROLMENT),
	[IOE_OP_IMPORT_BLS_PEER] = OPERATION(import_bls_peer, IOE_HAS(BLS), ENROLMENT),
	[IOE_OP_GENERATE_BLS] = OPERATION(generate_bls, IOE_HAS(BLS), ENROLMENT),
	[IOE_OP_GENERATE_RECEIVER] = OPERATION(generate_receiver, IOE_HAS(GSC_VERIFY), ENROLMENT),
	[IOE_OP_ENROL_BEGIN] =
		OPERATION(enrol_begin, IOE_HAS(CLS) || IOE_HAS(LOGIN), ENROLMENT | HAS_OUTPUT),
	[IOE_OP_ENROL_FINISH] = OPERATION(enrol_finish, IOE_HAS(CLS) || IOE_HAS(LOGIN), ENROLMENT),
	[IOE_OP_DESTROY] = OPERATION(destroy, true, ENROLMENT),
	[IOE_OP_LOCK] = OPERATION(lock, true, SLOW | PRIVILEGED),
	[IOE_OP_ERASE] = OPERATION(erase, true, SLOW | PRIVILEGED),
	[IOE_OP_DESCRIBE] = OPERATION(describe, true, 0),
	[IOE_OP_PUBLIC_KEY] = OPERATION(public_key, true, FAST_FOR_LOGINS | BY_KEY | HAS_OUTPUT),
	[IOE_OP_EXPORT] = OPERATION(export, true, PRIVILEGED | HAS_OUTPUT),

	[IOE_OP_SIGN] =
		OPERATION(sign, IOE_HAS(CLS) || IOE_HAS(BLS) || IOE_HAS(PQID), BY_KEY | HAS_OUTPUT),
	[IOE_OP_VERIFY] = OPERATION(verify, IOE_HAS(CLS) || IOE_HAS(BLS) || IOE_HAS(PQID), BY_KEY),
	[IOE_OP_SIGNCRYPT] = OPERATION(signcrypt, IOE_HAS(GSC), SLOW | HAS_OUTPUT),
	[IOE_OP_UNSIGNCRYPT] =
		OPERATION(unsigncrypt, IOE_HAS(GSC_VERIFY), SLOW | JUDGES_PEERS | HAS_OUTPUT),

	[IOE_OP_CONNECT] = OPERATION(connect, IOE_HAS(SESSION), BY_KEY | JUDGES_PEERS | HAS_OUTPUT),
	[IOE_OP_LISTEN] = OPERATION(listen, IOE_HAS(SESSION), FAST_FOR_LOGINS | BY_KEY),
	[IOE_OP_HANDSHAKE] =
		OPERATION(handshake, IOE_HAS(SESSION), BY_KEY | JUDGES_PEERS | HAS_OUTPUT),
	[IOE_OP_SEAL] = OPERATION(seal, IOE_HAS(SESSION), JUDGES_PEERS | HAS_OUTPUT),
	[IOE_OP_OPEN] = OPERATION(open, IOE_HAS(SESSION), JUDGES_PEERS | HAS_OUTPUT),
	[IOE_OP_CLOSE] = OPERATION(close, IOE_HAS(SESSION), FAST_FOR_LOGINS | BY_KEY),

	[IOE_OP_SET_TIME] = OPERATION(set_time, HAS_POLICY, PRIVILEGED),
	[IOE_OP_APPLY_BULLETIN] =
		OPERATION(apply_bulletin, IOE_HAS(BULLETIN), SLOW | EITHER_SCHEME),
	[IOE_OP_ANNOUNCE_EPOCH] =
		OPERATION(announce_epoch, IOE_HAS(SERVICE_GATEWAY), SLOW | PRIVILEGED | HAS_OUTPUT),
	[IOE_OP_ACCEPT_EPOCH] =
		OPERATION(accept_epoch, HAS_READINGS, EITHER_SCHEME | PRIVILEGED | JUDGES_PEERS),
	[IOE_OP_SIGN_READING] = OPERATION(sign_reading, HAS_READINGS, EITHER_SCHEME | HAS_OUTPUT),
	[IOE_OP_VERIFY_READING] = OPERATION(verify_reading, IOE_HAS(SERVICE_GATEWAY),
					    EITHER_SCHEME | JUDGES_PEERS | HAS_OUTPUT),
	[IOE_OP_SIGNCRYPT_READING] =
		OPERATION(signcrypt_reading, IOE_HAS(READING) && IOE_HAS(GSC), SLOW | HAS_OUTPUT),
	[IOE_OP_UNSIGNCRYPT_READING] =
		OPERATION(unsigncrypt_reading, IOE_HAS(SERVICE_GATEWAY) && IOE_HAS(GSC_VERIFY),
			  SLOW | JUDGES_PEERS | HAS_OUTPUT),

	[IOE_OP_STATUS] = OPERATION(status, HAS_POLICY, HAS_OUTPUT),
	[IOE_OP_GET_BULLETIN] = OPERATION(get_bulletin, IOE_HAS(BULLETIN), SLOW | HAS_OUTPUT),
	[IOE_OP_REQUEST_RENEWAL] = OPERATION(request_renewal, IOE_HAS(RENEWAL),
					     SLOW | PRIVILEGED | JUDGES_PEERS | HAS_OUTPUT),
	[IOE_OP_ACCEPT_RENEWAL] = OPERATION(accept_renewal, IOE_HAS(RENEWAL), SLOW | PRIVILEGED),
	[IOE_OP_RANDOM] = OPERATION(random, true, HAS_OUTPUT),

	[IOE_OP_CHOOSE_GATEWAY] = OPERATION(choose_gateway, HAS_READINGS, PRIVILEGED),
	[IOE_OP_REQUEST_ANNEX] = OPERATION(request_annex, IOE_HAS(BULLETIN), SLOW | HAS_OUTPUT),
	[IOE_OP_APPLY_ANNEX] = OPERATION(apply_annex, IOE_HAS(BULLETIN), SLOW | PRIVILEGED),

	[IOE_OP_SIGN_COMPACT] = OPERATION(sign_compact, HAS_READINGS, EITHER_SCHEME | HAS_OUTPUT),
	[IOE_OP_KEEP_SESSION] = OPERATION(keep_session, HAS_LASTING_SESSION, PRIVILEGED),
	[IOE_OP_SEAL_LASTING] = OPERATION(seal_lasting, HAS_LASTING_SESSION,
					  PRIVILEGED | JUDGES_PEERS | HAS_OUTPUT),
	[IOE_OP_OPEN_LASTING] = OPERATION(open_lasting, HAS_LASTING_SESSION,
					  PRIVILEGED | JUDGES_PEERS | HAS_OUTPUT),
	[IOE_OP_APPLY_NOTICE] = OPERATION(apply_notice, HAS_READINGS, PRIVILEGED),
	[IOE_OP_ACCEPT_COMMAND] = OPERATION(accept_command, HAS_READINGS,
					    EITHER_SCHEME | PRIVILEGED | JUDGES_PEERS | HAS_OUTPUT),
};

const char *ioe_op_name(enum ioe_op op)
{
	return (unsigned int)op < OP_COUNT ? operations[op].name : NULL;
}

static bool has_receivers(const struct ioe_request *request)
{
	return request->op == IOE_OP_SIGNCRYPT || request->op == IOE_OP_SIGNCRYPT_READING;
}

int ioe_operation_check(const struct ioe_request *request, size_t input_max)
{
	const struct ioe_bytes *const inputs[] = IOE_INPUTS_OF(request);

	if (ioe_op_name(request->op) == NULL || operations[request->op].run == NULL) {
		return IOE_ERR_UNSUPPORTED;
	}
	for (size_t i = 0; i < IOE_COUNT(inputs); i++) {
		if (inputs[i]->data == NULL && inputs[i]->len > 0) {
			return IOE_ERR_ARGUMENT;
		}
		if (inputs[i]->len > input_max) {
			return IOE_ERR_LENGTH;
		}
		input_max -= inputs[i]->len;
	}
	return has_receivers(request) && request->value >= RECEIVERS_MAX ? IOE_ERR_LENGTH : 0;
}

bool ioe_operation_is_privileged(enum ioe_op op)
{
	return (operations[op].traits & PRIVILEGED) != 0;
}

uint32_t ioe_operation_peers(const struct ioe_request *request)
{
	return has_receivers(request) ? 1 + request->value : request->peer != 0;
}

static ioe_handle key_in_effect(const struct ioe_device *device, const struct ioe_request *request)
{
	if (!IOE_HAS(PQID) || (operations[request->op].traits & EITHER_SCHEME) == 0) {
		return request->key;
	}
	if (request->key == IOE_HANDLE_ISSUER && has_second_issuer(device)) {
		return IOE_HANDLE_POST_QUANTUM_ISSUER;
	}
	if (request->key != IOE_HANDLE_AUTHORITY) {
		return signing_key(device, request->key);
	}
	/* A reading changes nothing that its gateway trusts. */
	if (request->op == IOE_OP_VERIFY_READING) {
		return authority_of(request->data);
	}
	return device_is_post_quantum(device) ? IOE_HANDLE_LOGIN_AUTHORITY : request->key;
}

enum lane ioe_operation_lane(struct ioe_device *device, const struct ioe_request *request)
{
	const uint8_t traits = operations[request->op].traits;
	const bool is_trivial =
		(traits & FAST_FOR_LOGINS) != 0 && key_is_login(ioe_key_type(device, request->key));

	if ((traits & BY_KEY) != 0 && !is_trivial) {
		return ioe_key_lane(device, request->key);
	}
	const bool is_pqid = IOE_HAS(PQID) && (traits & EITHER_SCHEME) != 0 &&
			     key_is_login(ioe_key_type(device, key_in_effect(device, request)));

	return (traits & SLOW) != 0 || is_pqid ? LANE_SLOW : LANE_FAST;
}

/* While an authority or a group rolls over, a sender may be under any that is listed. */
static int try_each_choice(struct job *job, const struct operation *operation)
{
	for (job->choice = 0;; job->choice++) {
		job->has_next_choice = false;

		const int err = operation->run(job);

		if (err != IOE_ERR_FORGED || !job->has_next_choice) {
			return err;
		}
	}
}

static int run(struct job *job)
{
	struct ioe_device *device = job->device;
	const struct operation *operation = &operations[job->request.op];

	/* Its key was destroyed or replaced while it waited. */
	if (ioe_operation_lane(device, &job->request) != job->lane) {
		return IOE_ERR_NOT_FOUND;
	}
	if ((operation->traits & ENROLS) != 0) {
		IOE_TRY(ioe_enrolment_check_open(device));
	}
	if (job->lane == LANE_SLOW && HAS_POLICY) {
		ioe_held_policy_retry(device);
	}
	if ((operation->traits & JUDGES_PEERS) != 0 && HAS_POLICY) {
		IOE_TRY(ioe_held_policy_refresh(device));
	}
	if ((operation->traits & HAS_OUTPUT) == 0) {
		job->reply.len = 0;
	}
	job->request.key = key_in_effect(device, &job->request);

	/* With pqid these run in the slow lane, on state that is the fast one's. */
	const bool needs_state =
		IOE_HAS(PQID) && (~operation->traits & (EITHER_SCHEME | JUDGES_PEERS)) == 0;

	if (needs_state) {
		lock_state(device);
	}

	const int err = try_each_choice(job, operation);

	if (needs_state) {
		unlock_state(device);
	}
	return err;
}

int ioe_operation_run(struct job *job)
{
	const enum ioe_lock lock = job->lane == LANE_FAST ? IOE_LOCK_STATE : IOE_LOCK_ISOGENY;

	if (job->lane == LANE_SLOW && LANE_SLOW != LANE_FAST) {
		return run(job);
	}
	device_lock(job->device, lock, true);

	const int err = run(job);

	device_lock(job->device, lock, false);
	return err;
}

int ioe_operation_call(struct ioe_device *device, const struct ioe_request *request,
		       struct ioe_reply *reply, uint8_t *output, size_t size)
{
	const size_t capacity =
		reply != NULL && reply->data != NULL ? IOE_MIN(reply->len, size) : 0;

	IOE_TRY(request != NULL ? ioe_operation_check(request, size) : IOE_ERR_ARGUMENT);

	struct job job = {.device = device,
			  .lane = ioe_operation_lane(device, request),
			  .request = *request,
			  .reply = {.data = output, .len = capacity},
			  .output_size = size};
	const int err = ioe_operation_run(&job);

	if (err == 0 && reply != NULL) {
		if (capacity > 0) {
			memcpy(reply->data, output, job.reply.len);
		}
		job.reply.data = reply->data;
		*reply = job.reply;
	}
	ioe_wipe(output, job.reply.len);
	return err;
}

void ioe_operation_abandon(const struct job *job)
{
	if (IOE_HAS(SESSION) &&
	    (job->request.op == IOE_OP_CONNECT || job->request.op == IOE_OP_LISTEN)) {
		ioe_channels_close(job->device, job->request.key, job->reply.value);
	}
}

void ioe_device_start(struct ioe_device *device, const struct ioe_device_config *config,
		      bool has_held_keys)
{
	device->config = config;

	const bool is_first_start = ioe_entropy_restore(device);
	const bool has_keys = ioe_keys_restore(device);
	const bool hides_keys = is_first_start && !has_keys && has_held_keys;

	if (hides_keys) {
		device_log(
			device, IOE_SEVERITY_ERROR,
			"The flash holds keys that this firmware cannot find, so it locks itself",
			0, 0);
	}
	ioe_enrolment_restore(device, hides_keys);
	(void)ioe_entropy_store_starts(device);
	if (HAS_POLICY) {
		ioe_held_policy_restore(device);
	}
}
