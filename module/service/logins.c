/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Logins. A step may take minutes, in which its channel may be closed, so it works on a copy and
 * then puts that back.
 */

#include "service/channels.h"
#include "service/keys.h"
#include "service/operations.h"

BUILD_ASSERT(CONFIG_IOE_SERVICE_DATA_SIZE >= IOE_LOGIN_HELLO_MAX_SIZE,
	     "CONFIG_IOE_SERVICE_DATA_SIZE must be at least IOE_LOGIN_HELLO_MAX_SIZE");

#define TYPE_HELLO 0x78

struct step {
	struct ioe_progress progress;
	struct ioe_login_context context;
	struct channel channel;
	struct key_record key, provider;
};

static bool is_started[LANE_COUNT - LANE_SLOW];

void ioe_logins_forget(void)
{
	memset(is_started, 0, sizeof(is_started));
}

struct ioe_login_context ioe_login_context_of(struct job *job, struct ioe_progress *progress)
{
	*progress = (struct ioe_progress){ioe_worker_pause, job};
	return (struct ioe_login_context){&ioe_system_rng, &ioe_fleet_policy, progress};
}

static int start(struct job *job, struct step *step)
{
	IOE_TRY(ioe_key_read(&step->provider, job->request.peer, IOE_LOGIN_PROVIDER));
	IOE_TRY(ioe_key_read(&step->key, job->request.key, IOE_LOGIN_KEY));
	return ioe_login_start(&step->channel.login, &step->context, OUTPUT(job), RECORD(step->key),
			       RECORD(step->provider), BYTES(job->request.ad), NULL, 0);
}

static int validate(struct job *job, struct step *step)
{
	/* One for each lane, which no hello can change. */
	static struct ioe_login_slot slots[LANE_COUNT - LANE_SLOW][CONFIG_IOE_SERVICE_LOGIN_SLOTS];
	static struct ioe_login_cache caches[ARRAY_SIZE(slots)];
	const size_t own = job->lane - LANE_SLOW;

	if (!is_started[own]) {
		IOE_TRY(ioe_login_cache_init(&caches[own], slots[own], ARRAY_SIZE(slots[own]),
					     CONFIG_IOE_SERVICE_LOGIN_WINDOW));
		is_started[own] = true;
	}
	IOE_TRY(ioe_key_read(&step->key, job->request.key, IOE_LOGIN_PROVIDER_KEY));
	step->channel.has_answered = true;
	return ioe_login_validate(&step->channel.login, &step->context, &caches[own], OUTPUT(job),
				  RECORD(step->key), BYTES(job->request.ad),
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
	IOE_TRY(ioe_key_read(&step->provider, channel->authority, IOE_LOGIN_PROVIDER));
	IOE_TRY(ioe_login_inspect(&suite, &channel->peer, RECORD(step->provider)));
	IOE_TRY(ioe_key_read(&step->key, job->request.key, IOE_LOGIN_KEY));
	channel->has_session = true;
	return ioe_login_confirm(&channel->login, &step->context, &channel->session, job->output,
				 RECORD(step->key), BYTES(job->request.data));
}

/* The reply's data is what to send, so the hello's message is dropped. */
static int admit(struct job *job, struct step *step)
{
	struct channel *channel = &step->channel;

	job->reply.len = 0;
	channel->has_session = true;
	return ioe_login_admit(&channel->login, &channel->session, &channel->peer, job->output,
			       &(size_t){sizeof(job->output)}, BYTES(job->request.data));
}

static int take_message(struct job *job, struct step *step)
{
	const struct ioe_bytes message = job->request.data;
	const struct channel *channel = &step->channel;

	if (channel->has_session || message.len == 0 ||
	    (channel->has_answered && message.data[0] == TYPE_HELLO)) {
		return IOE_ERR_STATE;
	}
	if (ioe_key_type(channel->key) == IOE_LOGIN_KEY) {
		IOE_TRY(confirm(job, step));
	} else {
		IOE_TRY(channel->has_answered ? admit(job, step) : validate(job, step));
	}
	job->reply.value = channel->has_session;
	job->reply.identity = channel->peer;
	return 0;
}

static int exchange_channel(struct channel *copy, ioe_handle key, uint32_t number, bool puts_back)
{
	struct channel *channel;

	(void)k_mutex_lock(&ioe_state_lock, K_FOREVER);

	const int err = ioe_channel_find(&channel, key, number);

	if (err == 0) {
		*(puts_back ? channel : copy) = *(puts_back ? copy : channel);
	}
	(void)k_mutex_unlock(&ioe_state_lock);
	return err;
}

static int run(struct job *job, uint32_t number, int (*take)(struct job *job, struct step *step))
{
	struct step step;
	int err = exchange_channel(&step.channel, job->request.key, number, false);

	step.context = ioe_login_context_of(job, &step.progress);
	if (err == 0) {
		err = take(job, &step);
	}
	if (err == 0) {
		err = job_may_continue(job);
	}
	if (err == 0) {
		err = exchange_channel(&step.channel, job->request.key, number, true);
	}
	ioe_wipe(&step, sizeof(step));
	return err;
}

int ioe_logins_begin(struct job *job)
{
	const bool connects = job->request.op == IOE_OP_CONNECT;
	struct channel *channel;

	if (ioe_key_type(job->request.key) != (connects ? IOE_LOGIN_KEY : IOE_LOGIN_PROVIDER_KEY)) {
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
		ioe_channels_close(job->request.key, job->reply.value);
	}
	return err;
}

int ioe_logins_step(struct job *job)
{
	return run(job, job->request.value, take_message);
}
