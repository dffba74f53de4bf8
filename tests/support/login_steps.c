/* SPDX-License-Identifier: Apache-2.0 */

#include "login_steps.h"

#include <stdbool.h>
#include <string.h>

#include "schemes/login/short_hello.h"
#include "schemes/random.h"
#include "transport/renewal_pqid.h"

#define NOW          1800000000
#define WRONG_RESULT 1

struct record {
	uint8_t *bytes;
	size_t len;
};

static struct {
	enum ioe_login_suite suite;
	struct ioe_policy policy;
	struct ioe_login_context context;
	struct ioe_login_cache cache;
	struct ioe_login_slot slot;
	struct ioe_identity client_id, provider_id, found;
	struct ioe_login client, provider;
	struct ioe_session sessions[2];
	struct record master_key, authority, provider_key, pinned, pending, request, response, key;
	struct record hello, answer, signature;
	uint8_t confirmation[IOE_LOGIN_CONFIRMATION_SIZE];
	size_t secret_size, public_size;
} f;

static const uint8_t message[64] = "a reading of sixty-four bytes";

/* The longest records of all the suites would not fit in RAM together, so each takes what it needs.
 */
static uint8_t arena[IOE_LARGER_(6 * IOE_LOGIN_RECORD_MAX_SIZE, 3 * IOE_LOGIN_RECORD_MAX_SIZE +
									IOE_LOGIN_HELLO_MAX_SIZE +
									IOE_LOGIN_ANSWER_MAX_SIZE)];
static size_t used;

/* Offers only the published size, so that each of those is tested. */
static uint8_t *offer(struct record *record, size_t offset, size_t size)
{
	*record = (struct record){arena + used + offset, size};
	return used + offset + size <= sizeof(arena) ? record->bytes : NULL;
}

static size_t keep(struct record *record)
{
	record->bytes = memmove(arena + used, record->bytes, record->len);
	used += record->len;
	return record->len;
}

#define OUT(record, size) offer(&f.record, 0, size), &f.record.len
#define ONE(record)       OUT(record, IOE_LOGIN_RECORD_MAX_SIZE)
#define PAIR(secret, public)                                                                       \
	ONE(secret), offer(&f.public, IOE_LOGIN_RECORD_MAX_SIZE, IOE_LOGIN_RECORD_MAX_SIZE),       \
		&f.public.len
#define IN(record) f.record.bytes, f.record.len

/* What a step wrote. It is moved once the step has been measured. */
static struct record *secret_output, *public_output;

static int wrote(struct record *secret, struct record *public, int result)
{
	secret_output = secret;
	public_output = public;
	f.secret_size = secret != NULL ? secret->len : 0;
	f.public_size = public != NULL ? public->len : 0;
	return result;
}

static int setup(void *unused)
{
	(void)unused;
	return wrote(&f.master_key, &f.authority,
		     ioe_login_setup(f.context.rng, PAIR(master_key, authority), f.suite));
}

static int provider_keygen(void *unused)
{
	(void)unused;
	return wrote(&f.provider_key, &f.pinned,
		     ioe_login_provider_keygen(&f.context, PAIR(provider_key, pinned),
					       IN(master_key), &f.provider_id));
}

static int request(void *unused)
{
	(void)unused;
	return wrote(
		&f.pending, &f.request,
		ioe_login_request(&f.context, PAIR(pending, request), IN(pinned), &f.client_id));
}

static int issue(void *unused)
{
	(void)unused;
	return wrote(NULL, &f.response,
		     ioe_login_issue(&f.context, ONE(response), IN(master_key), IN(request),
				     &f.client_id));
}

static int accept_response(void *unused)
{
	(void)unused;
	return wrote(&f.key, NULL, ioe_login_accept(ONE(key), IN(pending), IN(response)));
}

static int start(void *unused)
{
	(void)unused;
	return wrote(NULL, &f.hello,
		     ioe_login_start(&f.client, &f.context, OUT(hello, IOE_LOGIN_HELLO_MAX_SIZE),
				     IN(key), IN(pinned), NULL, 0, message, sizeof(message)));
}

static int validate(void *unused)
{
	(void)unused;
	return wrote(NULL, &f.answer,
		     ioe_login_validate(&f.provider, &f.context, &f.cache,
					OUT(answer, IOE_LOGIN_ANSWER_MAX_SIZE), IN(provider_key),
					NULL, 0, IN(hello)));
}

static int confirm(void *unused)
{
	const int err = wrote(NULL, NULL,
			      ioe_login_confirm(&f.client, &f.context, &f.sessions[0],
						f.confirmation, IN(key), IN(answer)));

	(void)unused;
	f.public_size = sizeof(f.confirmation);
	used = (size_t)(f.hello.bytes - arena);
	return err;
}

static int check_found(int result)
{
	const bool is_right = f.found.name_len == f.client_id.name_len &&
			      memcmp(f.found.name, f.client_id.name, f.found.name_len) == 0;

	f.found.name_len = 0;
	return wrote(NULL, NULL, result != 0 || is_right ? result : WRONG_RESULT);
}

static int admit(void *unused)
{
	uint8_t received[sizeof(message)];
	size_t len = sizeof(received);
	const int err = check_found(ioe_login_admit(&f.provider, &f.sessions[1], &f.found, received,
						    &len, f.confirmation, sizeof(f.confirmation)));

	(void)unused;
	return err != 0 || memcmp(received, message, sizeof(message)) == 0 ? err : WRONG_RESULT;
}

#ifdef CONFIG_IOE_PQID
static int sign(void *unused)
{
	(void)unused;
	return wrote(NULL, &f.signature,
		     ioe_pqid_sign(f.context.rng, OUT(signature, IOE_PQID_SIGNATURE_MAX_SIZE),
				   IN(key), NOW, NULL, 0, message, sizeof(message)));
}

static int verify(void *unused)
{
	uint32_t time;

	(void)unused;
	return check_found(ioe_pqid_verify(&f.policy, &f.found, &time, IN(authority), IN(signature),
					   NULL, 0, message, sizeof(message)));
}
#endif

size_t login_secret_size(void)
{
	return f.secret_size;
}

size_t login_public_size(void)
{
	return f.public_size;
}

/* Registration is over, so its records make room. */
static void forget_registration(void)
{
	used = 0;
	(void)keep(&f.authority);
	(void)keep(&f.provider_key);
	(void)keep(&f.pinned);
	(void)keep(&f.key);
}

static void begin(enum ioe_login_suite suite, const struct ioe_rng *rng)
{
	used = 0;
	f.suite = suite;
	f.context = (struct ioe_login_context){rng, &f.policy, NULL};
	(void)ioe_identity_init(&f.client_id, "sensor-7");
	(void)ioe_identity_init(&f.provider_id, "provider");
	(void)ioe_policy_init(&f.policy, NULL, 0);
	(void)ioe_policy_set_time(&f.policy, NOW);
	(void)ioe_login_cache_init(&f.cache, &f.slot, 1, 30);
}

static void keep_outputs(void)
{
	if (secret_output != NULL) {
		(void)keep(secret_output);
	}
	if (public_output != NULL) {
		(void)keep(public_output);
	}
}

void login_walk(enum ioe_login_suite suite, const struct ioe_rng *rng,
		void (*visit)(const struct login_step *step))
{
	const size_t stack = suite < IOE_CID_CSIDH512    ? IOE_PQID_STACK_SIZE
			     : suite == IOE_CID_CSIDH512 ? IOE_CID_STACK_SIZE
							 : IOE_LPQS_STACK_SIZE;
	const struct login_step steps[] = {
		{"setup", setup, stack},
		{"provider_keygen", provider_keygen, stack},
		{"request", request, stack},
		{"issue", issue, stack},
		{"accept", accept_response, stack},
		{"start", start, stack},
		{"validate", validate, stack},
		{"confirm", confirm, stack},
		{"admit", admit, stack},
#ifdef CONFIG_IOE_PQID
		{"sign", sign, stack},
		{"verify", verify, stack},
#endif
	};

	begin(suite, rng);
	for (size_t i = 0; i < sizeof(steps) / sizeof(steps[0]); i++) {
		visit(&steps[i]);
		keep_outputs();
		if (steps[i].run == accept_response) {
			forget_registration();
		} else if (steps[i].run == admit && suite >= IOE_CID_CSIDH512) {
			break;
		}
	}
}

static uint8_t kept[IOE_PQID_(IOE_PQ_PUBLIC_ + IOE_PQ_SIGNATURE_) + 1];

static int recall(void *context, struct ioe_field id, uint8_t *certified, size_t len)
{
	(void)context;
	(void)id;
	memcpy(certified, kept, len);
	return 0;
}

static int remember(void *context, const struct policy_peer *client, struct ioe_field certified)
{
	(void)context;
	(void)client;
	memcpy(kept, certified.data, certified.len);
	return 0;
}

static int start_short(void *unused)
{
	(void)unused;
	return wrote(NULL, &f.hello,
		     ioe_login_start_short(&f.client, &f.context,
					   OUT(hello, IOE_LOGIN_HELLO_MAX_SIZE), IN(key),
					   IN(pinned), NULL, 0, message, sizeof(message)));
}

static int validate_among(void *unused)
{
	static const struct login_clients clients = {recall, remember, NULL};

	(void)unused;
	return wrote(NULL, &f.answer,
		     ioe_login_validate_among(&f.provider, &f.context, &clients, &f.cache,
					      OUT(answer, IOE_LOGIN_ANSWER_MAX_SIZE),
					      IN(provider_key), NULL, 0, IN(hello)));
}

void login_walk_short(void (*visit)(const struct login_step *step))
{
	static const struct login_step steps[][2] = {
		{{"start_again", start, IOE_PQID_STACK_SIZE},
		 {"validate_and_keep", validate_among, IOE_PQID_STACK_SIZE}},
		{{"start_short", start_short, IOE_PQID_STACK_SIZE},
		 {"validate_short", validate_among, IOE_PQID_STACK_SIZE}},
	};

	for (size_t i = 0; f.suite < IOE_CID_CSIDH512 && i < 2; i++) {
		used = (size_t)(f.hello.bytes - arena);
		(void)ioe_login_cache_init(&f.cache, &f.slot, 1, 30);
		visit(&steps[i][0]);
		(void)keep(&f.hello);
		visit(&steps[i][1]);
	}
}

#if defined(CONFIG_IOE_PQID) && defined(CONFIG_IOE_RENEWAL)
static uint8_t renewal_seed[IOE_RENEWAL_SEED_SIZE];
static struct record parcel;

#define PENDING                                                                                    \
	(&(struct ioe_pqid_pending){                                                               \
		.seed = renewal_seed, .device = &f.client_id, .authority = {IN(authority)}})

static int ask_for_renewal(void *unused)
{
	(void)unused;
	return wrote(NULL, &f.request,
		     ioe_pqid_renewal_request(f.context.rng,
					      OUT(request, IOE_PQID_RENEWAL_MAX_SIZE), IN(key),
					      PENDING, &(struct ioe_renewal_details){0}));
}

/* Each output takes the place of a record that has served. */
static int seal_parcel(void *unused)
{
	size_t len = f.key.len;

	(void)unused;
	return wrote(NULL, &parcel,
		     ioe_pqid_parcel_seal(
			     f.context.rng,
			     offer(&parcel, 0, IOE_PQID_PARCEL_MAX_OVERHEAD + sizeof(message)),
			     &parcel.len, f.key.bytes, &len, IN(master_key), IN(request),
			     &f.client_id, message, sizeof(message)));
}

static int open_parcel(void *unused)
{
	(void)unused;
	return wrote(NULL, NULL,
		     ioe_pqid_parcel_open(f.key.bytes, &f.key.len, f.request.bytes, &f.request.len,
					  PENDING, parcel.bytes, parcel.len));
}

void login_walk_renewal(enum ioe_login_suite suite, const struct ioe_rng *rng,
			void (*visit)(const struct login_step *step))
{
	int (*const registration[])(void *) = {setup, provider_keygen, request, issue,
					       accept_response};
	const struct login_step steps[] = {
		{"renewal_request", ask_for_renewal, IOE_PQ_STACK_},
		{"parcel_seal", seal_parcel, IOE_PQ_STACK_},
		{"parcel_open", open_parcel, IOE_PQ_STACK_},
	};

	if (suite >= IOE_CID_CSIDH512) {
		return;
	}
	begin(suite, rng);
	/* After a failure here, the first step fails too. */
	for (size_t i = 0; i < sizeof(registration) / sizeof(registration[0]); i++) {
		(void)registration[i](NULL);
		keep_outputs();
	}
	used = 0;
	(void)keep(&f.master_key);
	(void)keep(&f.authority);
	(void)keep(&f.key);
	(void)ioe_random(rng, renewal_seed);
	for (size_t i = 0; i < sizeof(steps) / sizeof(steps[0]); i++) {
		visit(&steps[i]);
		keep_outputs();
	}
}
#else
void login_walk_renewal(enum ioe_login_suite suite, const struct ioe_rng *rng,
			void (*visit)(const struct login_step *step))
{
	(void)suite, (void)rng, (void)visit;
}
#endif
