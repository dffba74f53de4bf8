/* SPDX-License-Identifier: Apache-2.0 */

/* Every record and message of the login suites in SUITES. */

#include <string.h>

#include <ioe/pqid.h>

#include "readers.h"
#include "schemes/login/short_hello.h"
#include "transport/command.h"
#include "transport/epoch.h"
#include "transport/renewal_pqid.h"
#include "transport/signed_reading.h"

static const enum ioe_login_suite suites[] = {SUITES};
static struct ioe_policy policy;
static const struct ioe_login_context calls = {&rng, &policy, NULL};

static struct run {
	struct blob master, authority, provider_key, provider, pending, request, response, key;
	struct blob hello, answer, confirmation, signature, short_hello, certified;
	struct blob reading, announcement, command, renewal, parcel;
	struct ioe_login client, server;
} runs[sizeof(suites) / sizeof(suites[0])];

static struct ioe_login login;
static struct ioe_session session;
static struct ioe_identity found;
static enum ioe_login_suite suite;
static uint32_t signed_at;

static struct ioe_login_cache *empty_cache(void)
{
	static struct ioe_login_slot slot;
	static struct ioe_login_cache cache;

	REQUIRE(ioe_login_cache_init(&cache, &slot, 1, 60));
	return &cache;
}

static struct ioe_login *copy_of(const struct ioe_login *state)
{
	login = *state;
	return &login;
}

static int recall(void *run, struct ioe_field id, uint8_t *certified, size_t len)
{
	(void)id;
	memcpy(certified, ((const struct run *)run)->certified.bytes, len);
	return 0;
}

static int remember(void *run, const struct policy_peer *client, struct ioe_field certified)
{
	(void)client;
	memcpy(FIXED(((struct run *)run)->certified, certified.len), certified.data, certified.len);
	return 0;
}

static int validate_among(const struct run *r, const uint8_t *hello, size_t len)
{
	const struct login_clients clients = {recall, remember, (void *)r};

	return ioe_login_validate_among(&login, &calls, &clients, empty_cache(), OUT(scratch),
					IN(r->provider_key), NO_AD, hello, len);
}

#define R (*(const struct run *)context)

READER(inspect, ioe_login_inspect(&suite, &found, data, len))
READER(master, ioe_login_issue(&calls, OUT(scratch), data, len, IN(R.request), &device))
READER(request, ioe_login_issue(&calls, OUT(scratch), IN(R.master), data, len, &device))
READER(pending, ioe_login_accept(OUT(scratch), data, len, IN(R.response)))
READER(response, ioe_login_accept(OUT(scratch), IN(R.pending), data, len))
READER(provider,
       ioe_login_start(&login, &calls, OUT(scratch), IN(R.key), data, len, NO_AD, NULL, 0))
READER(key,
       ioe_login_start(&login, &calls, OUT(scratch), data, len, IN(R.provider), NO_AD, NULL, 0))
READER(provider_key, ioe_login_validate(&login, &calls, empty_cache(), OUT(scratch), data, len,
					NO_AD, IN(R.hello)))
READER(hello, ioe_login_validate(&login, &calls, empty_cache(), OUT(scratch), IN(R.provider_key),
				 NO_AD, data, len))
/* The whole hello would pass too. */
READER(short_hello, len == R.hello.len ? IOE_ERR_LENGTH : validate_among(context, data, len))
READER(answer,
       ioe_login_confirm(copy_of(&R.client), &calls, &session, scratch.bytes, IN(R.key), data, len))
READER(confirmation, ioe_login_admit(copy_of(&R.server), &session, &found, OUT(scratch), data, len))
READER(signature,
       ioe_pqid_verify(&policy, &found, &signed_at, IN(R.authority), data, len, NO_AD, NULL, 0))
READER(authority,
       ioe_pqid_verify(&policy, &found, &signed_at, data, len, IN(R.signature), NO_AD, NULL, 0))

#define VERIFIER (&(struct ioe_verifier){.authority = {IN(R.authority)}, .policy = &policy})
#define INPUT    ((struct ioe_field){data, len})

READER(reading, ioe_signed_reading_check(VERIFIER, &found, (struct ioe_field){0}, INPUT))
READER(command, ioe_command_verify(VERIFIER, &found, &(struct ioe_command){0}, data, len))
READER(announcement, ioe_announcement_accept(VERIFIER, &(struct ioe_announcement){0},
					     (struct ioe_field){R.key.bytes + IOE_HEADER_SIZE,
								1U + device.name_len},
					     INPUT))

static void add_statements(struct run *r)
{
	const struct ioe_field key = {IN(r->key)};
	const struct ioe_field text = {device.name, device.name_len};
	struct ioe_statement statement;

	REQUIRE(ioe_signed_reading_state(&statement, 1, 1, (struct ioe_field){0}, text));
	REQUIRE(ioe_statement_sign_pqid(key, &rng, OUT(r->reading), &statement));
	ioe_announcement_state(&statement, &(struct ioe_announcement_parts){
						   .news.epoch = IOE_EPOCH(device.generation, 1),
						   .is_addressed = true});
	REQUIRE(ioe_statement_sign_pqid(key, &rng, OUT(r->announcement), &statement));
	REQUIRE(ioe_command_sign_pqid(IN(r->key), &rng, OUT(r->command),
				      &(struct ioe_command){.target = text, .payload = text}));
	add_reader(reading, r, &r->reading, AUTHENTICATED);
	add_reader(announcement, r, &r->announcement, AUTHENTICATED);
	add_reader(command, r, &r->command, AUTHENTICATED);
}

static const uint8_t seed[IOE_RENEWAL_SEED_SIZE];

#define PENDING(run)                                                                               \
	(&(struct ioe_pqid_pending){                                                               \
		.seed = seed, .device = &device, .authority = {IN((run).authority)}})

READER(renewal, ioe_pqid_renewal_verify(&(struct ioe_pqid_order){0}, IN(R.authority), data, len))
READER(order, ioe_pqid_parcel_seal(&rng, OUT(scratch), OUT(more_scratch), IN(R.master), data, len,
				   &device, NULL, 0))
READER(parcel, ioe_pqid_parcel_open(OUT(scratch), OUT(more_scratch), PENDING(R), data, len))

static void add_renewal(struct run *r)
{
	REQUIRE(ioe_pqid_renewal_request(&rng, OUT(r->renewal), IN(r->key), PENDING(*r),
					 &(struct ioe_renewal_details){.time = NOW}));
	REQUIRE(ioe_pqid_parcel_seal(&rng, OUT(r->parcel), OUT(scratch), IN(r->master),
				     IN(r->renewal), &device, device.name, device.name_len));
	add_reader(renewal, r, &r->renewal, AUTHENTICATED);
	add_reader(order, r, &r->renewal, ANY_MAY_PASS);
	add_reader(parcel, r, &r->parcel, AUTHENTICATED);
}

static void log_in(struct run *r, enum ioe_login_suite id)
{
	REQUIRE(ioe_login_setup(&rng, OUT(r->master), OUT(r->authority), id));
	REQUIRE(ioe_login_provider_keygen(&calls, OUT(r->provider_key), OUT(r->provider),
					  IN(r->master), &device));
	REQUIRE(ioe_login_request(&calls, OUT(r->pending), OUT(r->request), IN(r->provider),
				  &device));
	REQUIRE(ioe_login_issue(&calls, OUT(r->response), IN(r->master), IN(r->request), &device));
	REQUIRE(ioe_login_accept(OUT(r->key), IN(r->pending), IN(r->response)));
	REQUIRE(ioe_login_start(&r->client, &calls, OUT(r->hello), IN(r->key), IN(r->provider),
				NO_AD, device.name, device.name_len));
	REQUIRE(ioe_login_validate(&r->server, &calls, empty_cache(), OUT(r->answer),
				   IN(r->provider_key), NO_AD, IN(r->hello)));
	REQUIRE(ioe_login_confirm(copy_of(&r->client), &calls, &session,
				  FIXED(r->confirmation, IOE_LOGIN_CONFIRMATION_SIZE), IN(r->key),
				  IN(r->answer)));
}

void add_readers(void)
{
	REQUIRE(ioe_policy_init(&policy, NULL, 0));
	REQUIRE(ioe_policy_set_time(&policy, NOW));
	for (size_t i = 0; i < sizeof(suites) / sizeof(suites[0]); i++) {
		struct run *r = &runs[i];

		log_in(r, suites[i]);
		add_reader(inspect, r, &r->key, ANY_MAY_PASS);
		add_reader(master, r, &r->master, ANY_MAY_PASS);
		add_reader(request, r, &r->request, ANY_MAY_PASS);
		add_reader(pending, r, &r->pending, ANY_MAY_PASS);
		add_reader(response, r, &r->response, ANY_MAY_PASS);
		add_reader(provider, r, &r->provider, ANY_MAY_PASS);
		add_reader(key, r, &r->key, ANY_MAY_PASS);
		add_reader(provider_key, r, &r->provider_key, ANY_MAY_PASS);
		add_reader(hello, r, &r->hello, AUTHENTICATED);
		add_reader(answer, r, &r->answer, AUTHENTICATED);
		add_reader(confirmation, r, &r->confirmation, AUTHENTICATED);
		if (suites[i] < IOE_CID_CSIDH512) {
			REQUIRE(ioe_pqid_sign(&rng, OUT(r->signature), IN(r->key), NOW, NO_AD, NULL,
					      0));
			REQUIRE(validate_among(r, IN(r->hello)));
			REQUIRE(ioe_login_start_short(&login, &calls, OUT(r->short_hello),
						      IN(r->key), IN(r->provider), NO_AD, NULL, 0));
			add_reader(short_hello, r, &r->short_hello, AUTHENTICATED);
			add_reader(signature, r, &r->signature, AUTHENTICATED);
			add_reader(authority, r, &r->authority, ANY_MAY_PASS);
			add_statements(r);
			add_renewal(r);
		}
	}
}
