/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Logins. A step may take minutes, in which its channel may be closed, so it works on a copy and
 * then puts that back.
 */

#include "fleet/operations/channel_table.h"
#include "fleet/operations/handlers.h"
#include "fleet/query.h"

struct step {
	struct ioe_progress progress;
	struct ioe_login_context context;
	struct channel channel;
	struct key_record key, provider;
};

/* Between an isogeny's steps, the slow lane may change keys and the policy. */
static int pause_between_steps(void *context)
{
	const struct job *job = context;

	if (job->lane > LANE_SLOW) {
		device_lock(job->device, IOE_LOCK_ISOGENY, false);
		device_lock(job->device, IOE_LOCK_ISOGENY, true);
	}
	return job_may_continue(job);
}

struct ioe_login_context ioe_login_context_of(struct job *job, struct ioe_progress *progress)
{
	*progress = (struct ioe_progress){pause_between_steps, job};
	return (struct ioe_login_context){&job->device->rng, &job->device->policy, progress};
}

/* A record with no fields, which says that the provider keeps the device's credential. */
#define KNOWN_INDEX (IOE_TYPE_STORED_KEY_HINT + 256)

/* Anyone can forge the notice, so only one is written between two logins. */
int ioe_logins_note_known(struct ioe_device *device)
{
	const int err = ioe_state_read(device, KNOWN_INDEX, NULL, 0);

	IOE_TRY(err == 0 ? IOE_ERR_REPEATED : own_failure(err));
	return ioe_state_write(device, KNOWN_INDEX, NULL, 0);
}

int ioe_logins_forget_known(struct ioe_device *device)
{
	lock_state(device);

	const int err = ioe_store_delete(device, IOE_SHELF_STATE, KNOWN_INDEX);

	unlock_state(device);
	return err;
}

/* The note is used up, so after a login that fails for any reason, the next hello is whole. */
static bool take_note(struct ioe_device *device)
{
	return ioe_state_read(device, KNOWN_INDEX, NULL, 0) == 0 &&
	       ioe_logins_forget_known(device) == 0;
}

static int start(struct job *job, struct step *step)
{
	IOE_TRY(ioe_key_read(job->device, &step->provider, job->request.peer, IOE_LOGIN_PROVIDER));
	IOE_TRY(ioe_key_read(job->device, &step->key, job->request.key, IOE_LOGIN_KEY));

	const bool is_short = job->request.value == HELLO_MAY_BE_SHORT &&
			      key_is_post_quantum(job->device, job->request.key, IOE_LOGIN_KEY) &&
			      take_note(job->device);

	return (is_short ? ioe_login_start_short : ioe_login_start)(
		&step->channel.login, &step->context, OUTPUT(job), RECORD(step->key),
		RECORD(step->provider), BYTES(job->request.ad), NULL, 0);
}

/* While the login authority rolls over, `ioe gateway` has the earlier key in a later handle. */
static uint32_t next_provider_key(const struct ioe_device *device, uint32_t key)
{
	while (device->config->tries_retired_keys && is_handle(device, ++key)) {
		if (key_is_post_quantum(device, key, IOE_LOGIN_PROVIDER_KEY)) {
			return key;
		}
	}
	return 0;
}

static int validate(struct job *job, struct step *step)
{
	struct ioe_device *device = job->device;
	const struct ioe_device_config *config = device->config;
	/* One cache for each lane, which no hello can change. */
	const size_t own = job->lane - LANE_SLOW;
	struct ioe_login_cache *cache = &device->login_caches[own];
	const struct login_clients *clients =
		device->login_clients.recall != NULL ? &device->login_clients : NULL;
	uint32_t key = job->request.key;

	if (!device->has_login_cache[own]) {
		IOE_TRY(ioe_login_cache_init(cache,
					     config->login_slots + own * config->login_slot_count,
					     config->login_slot_count, config->login_window));
		device->has_login_cache[own] = true;
	}
	for (size_t i = 0; i < job->choice; i++) {
		key = next_provider_key(device, key);
	}
	IOE_TRY(ioe_key_read(device, &step->key, key, IOE_LOGIN_PROVIDER_KEY));
	job->has_next_choice = next_provider_key(device, key) != 0;
	step->channel.has_answered = true;
	return ioe_login_validate_among(&step->channel.login, &step->context, clients, cache,
					OUTPUT(job), RECORD(step->key), BYTES(job->request.ad),
					BYTES(job->request.data));
}

static int confirm(struct job *job, struct step *step)
{
	struct channel *channel = &step->channel;
	enum ioe_login_suite suite;

	if (job->reply.len < IOE_LOGIN_CONFIRMATION_SIZE) {
		return IOE_ERR_BUFFER;
	}
	job->reply.len = IOE_LOGIN_CONFIRMATION_SIZE;
	IOE_TRY(ioe_key_read(job->device, &step->provider, channel->authority, IOE_LOGIN_PROVIDER));
	IOE_TRY(ioe_login_inspect(&suite, &channel->peer, RECORD(step->provider)));
	IOE_TRY(ioe_key_read(job->device, &step->key, job->request.key, IOE_LOGIN_KEY));
	channel->has_session = true;
	return ioe_login_confirm(&channel->login, &step->context, &channel->session,
				 job->reply.data, RECORD(step->key), BYTES(job->request.data));
}

/* The reply's data is what to send, so the hello's message is dropped. */
static int admit(struct job *job, struct step *step)
{
	struct channel *channel = &step->channel;
	size_t len = job->output_size;

	job->reply.len = 0;
	channel->has_session = true;
	IOE_TRY(ioe_login_admit(&channel->login, &channel->session, &channel->peer, job->reply.data,
				&len, BYTES(job->request.data)));
	ioe_wipe(job->reply.data, len);
	return 0;
}

static int take_message(struct job *job, struct step *step)
{
	const struct ioe_bytes message = job->request.data;
	const struct channel *channel = &step->channel;

	if (channel->has_session || message.len == 0 ||
	    (channel->has_answered && message.data[0] == IOE_TYPE_LOGIN_HELLO)) {
		return IOE_ERR_STATE;
	}
	if (ioe_key_type(job->device, channel->key) == IOE_LOGIN_KEY) {
		IOE_TRY(confirm(job, step));
	} else {
		IOE_TRY(channel->has_answered ? admit(job, step) : validate(job, step));
	}
	job->reply.value = channel->has_session;
	job->reply.identity = channel->peer;
	return 0;
}

static int exchange_channel(struct ioe_device *device, struct channel *copy, ioe_handle key,
			    uint32_t number, bool puts_back)
{
	struct channel *channel;

	lock_state(device);

	const int err = ioe_channel_find(device, &channel, key, number);

	if (err == 0) {
		*(puts_back ? channel : copy) = *(puts_back ? copy : channel);
	}
	unlock_state(device);
	return err;
}

static int run(struct job *job, uint32_t number, int (*take)(struct job *job, struct step *step))
{
	struct step step;
	int err = exchange_channel(job->device, &step.channel, job->request.key, number, false);

	step.context = ioe_login_context_of(job, &step.progress);
	if (err == 0) {
		err = take(job, &step);
	}
	if (err == 0) {
		err = job_may_continue(job);
	}
	if (err == 0) {
		err = exchange_channel(job->device, &step.channel, job->request.key, number, true);
	}
	ioe_wipe(&step, sizeof(step));
	return err;
}

int ioe_logins_begin(struct job *job)
{
	const bool connects = job->request.op == IOE_OP_CONNECT;
	struct channel *channel;

	if (ioe_key_type(job->device, job->request.key) !=
	    (connects ? IOE_LOGIN_KEY : IOE_LOGIN_PROVIDER_KEY)) {
		return IOE_ERR_TYPE;
	}
	/* The pinned record names the provider, and a provider's `ad` comes with the hello. */
	if (job->request.name.len > 0 || (!connects && job->request.ad.len > 0)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_channel_reserve(&channel, job));
	if (!connects) {
		job->reply.len = 0;
		return 0;
	}

	const int err = run(job, job->reply.value, start);

	if (err != 0) {
		ioe_channels_close(job->device, job->request.key, job->reply.value);
	}
	return err;
}

int ioe_logins_step(struct job *job)
{
	return run(job, job->request.value, take_message);
}
