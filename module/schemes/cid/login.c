/* SPDX-License-Identifier: Apache-2.0 */

/* cid: a login in the pattern of Noise IK, on CSIDH-512. Each secret key is kept as its seed. */

#include <string.h>

#include "backends/isogeny/csidh.h"
#include "schemes/login/scheme.h"

#define CURVE_SIZE IOE_CSIDH_CURVE_SIZE
#define MAC_SIZE   16

struct client_secret {
	uint8_t c[LOGIN_HASH_SIZE];
	/* The hash of A, and [c]A, for the provider of the registration. */
	uint8_t provider[LOGIN_HASH_SIZE];
	uint8_t shared[CURVE_SIZE];
};

struct credential {
	uint8_t id[IOE_IDENTITY_MAX_SIZE];
	uint8_t C[CURVE_SIZE];
	uint8_t mac[MAC_SIZE];
};

#define C1_SIZE (sizeof(struct credential) + IOE_AEAD_TAG_SIZE)

static void measure(const struct login_suite *suite, struct login_sizes *size)
{
	uint16_t *part = size->part;

	(void)suite;
	part[PART_ANCHOR] = part[PART_MASTER] = part[PART_CHECKER] = part[PART_PROVIDER_SECRET] =
		LOGIN_HASH_SIZE;
	part[PART_PROVIDER_PUBLIC] = part[PART_CLIENT_PUBLIC] = size->unique = size->share =
		CURVE_SIZE;
	part[PART_CLIENT_SECRET] = sizeof(struct client_secret);
	part[PART_CREDENTIAL] = MAC_SIZE;
	size->hello = CURVE_SIZE + C1_SIZE + LOGIN_TIME_SIZE + IOE_AEAD_TAG_SIZE;
}

/* [x]curve for the key x of this seed; NULL stands for E0, and gives a public key. */
static int act(const struct login_call *call, uint8_t *out, const uint8_t *seed,
	       const uint8_t *curve)
{
	struct {
		uint8_t random[IOE_CSIDH_RANDOM_SIZE];
		uint8_t blinding[LOGIN_HASH_SIZE];
		struct ioe_csidh_key key;
	} s;
	int err = ioe_hash_to_bytes(call->domain, s.random, sizeof(s.random), "exponents",
				    IOE_FIELDS({seed, LOGIN_HASH_SIZE}));

	if (err == 0) {
		err = ioe_hash(call->domain, s.blinding, "blinding",
			       IOE_FIELDS({call->seed, LOGIN_HASH_SIZE}, {seed, LOGIN_HASH_SIZE},
					  {curve, curve != NULL ? CURVE_SIZE : 0}));
	}
	if (err == 0) {
		ioe_csidh_keygen(&s.key, s.random);
		err = ioe_csidh_act(out, &s.key, curve, s.blinding, call->progress);
	}
	if (curve == NULL) {
		ioe_declassify(out, CURVE_SIZE);
	}
	ioe_wipe(&s, sizeof(s));
	return err;
}

/* Each shared curve enters the key schedule this way. */
static int mix_curve(const struct login_call *call, uint8_t *key, const uint8_t *shared,
		     struct ioe_field bound)
{
	return ioe_hash(call->domain, key, "mix",
			IOE_FIELDS({key, LOGIN_HASH_SIZE}, {shared, CURVE_SIZE}, bound));
}

static int mix(const struct login_call *call, uint8_t *key, const uint8_t *seed,
	       const uint8_t *curve, struct ioe_field bound)
{
	uint8_t shared[CURVE_SIZE];
	int err = act(call, shared, seed, curve);

	if (err == 0) {
		err = mix_curve(call, key, shared, bound);
	}
	ioe_wipe(shared, sizeof(shared));
	return err;
}

static int keygen(const struct login_call *call, uint8_t *curve, uint8_t *seed)
{
	IOE_TRY(ioe_login_draw(call, seed, LOGIN_HASH_SIZE, "key"));
	return act(call, curve, seed, NULL);
}

static int make_provider(struct login_call *call)
{
	return keygen(call, BLANK(call->own, PROVIDER_PUBLIC), BLANK(call->own, PROVIDER_SECRET));
}

static int make_client(struct login_call *call, uint8_t *proof)
{
	struct client_secret *secret = (struct client_secret *)BLANK(call->own, CLIENT_SECRET);
	const uint8_t *A = PART(call->other, PROVIDER_PUBLIC).data;

	(void)proof;
	IOE_TRY(ioe_csidh_validate(A, call->progress));
	IOE_TRY(keygen(call, BLANK(call->own, CLIENT_PUBLIC), secret->c));
	IOE_TRY(ioe_login_hash_provider(call, secret->provider));
	return act(call, secret->shared, secret->c, A);
}

static int compute_mac(const struct login_call *call, uint8_t *mac, struct ioe_field key,
		       struct ioe_field id, const uint8_t *C)
{
	return ioe_hash_to_bytes(call->domain, mac, MAC_SIZE, "credential",
				 IOE_FIELDS(key, id, {C, CURVE_SIZE}));
}

static int issue(struct login_call *call, uint8_t *credential)
{
	const uint8_t *C = PART(call->other, CLIENT_PUBLIC).data;

	IOE_TRY(ioe_csidh_validate(C, call->progress));
	return compute_mac(call, credential, PART(call->own, MASTER), ioe_kept(&call->client), C);
}

static int write_hello(struct login_call *call, uint8_t *E, size_t *len)
{
	const struct client_secret *secret = (const void *)PART(call->own, CLIENT_SECRET).data;
	const uint8_t *A = PART(call->other, PROVIDER_PUBLIC).data;
	uint8_t *k = call->secret.hello;
	uint8_t *c1 = E + CURVE_SIZE;
	uint8_t *c2 = c1 + C1_SIZE;
	uint8_t provider[LOGIN_HASH_SIZE];

	IOE_TRY(ioe_login_hash_provider(call, provider));

	const bool is_cached = memcmp(provider, secret->provider, sizeof(provider)) == 0;

	IOE_TRY(is_cached ? 0 : ioe_csidh_validate(A, call->progress));
	IOE_TRY(act(call, E, call->seed, NULL));
	memcpy(k, call->binding, LOGIN_HASH_SIZE);
	IOE_TRY(mix(call, k, call->seed, A, (struct ioe_field){E, CURVE_SIZE}));
	ioe_append(ioe_append(ioe_login_append_padded(c1, PART(call->own, ID)),
			      PART(call->own, CLIENT_PUBLIC)),
		   PART(call->own, CREDENTIAL));
	IOE_TRY(ioe_login_seal(call, c1, sizeof(struct credential), k, call->binding));

	IOE_TRY(is_cached ? mix_curve(call, k, secret->shared, (struct ioe_field){c1, C1_SIZE})
			  : mix(call, k, secret->c, A, (struct ioe_field){c1, C1_SIZE}));
	ioe_append(ioe_append(c2, (struct ioe_field){call->time, LOGIN_TIME_SIZE}),
		   login_message(call));
	*len = call->size.hello + call->message_len;
	return ioe_login_seal(call, c2, LOGIN_TIME_SIZE + call->message_len, k, call->binding);
}

/* What a provider decrypts. */
struct opened {
	struct credential credential;
	uint8_t mac[MAC_SIZE];
	uint8_t time_and_message[LOGIN_TIME_SIZE + IOE_LOGIN_MESSAGE_MAX];
};

static int check_credential(struct login_call *call, struct opened *opened)
{
	struct ioe_field id;

	IOE_TRY(ioe_login_read_padded(&id, opened->credential.id));
	IOE_TRY(compute_mac(call, opened->mac, PART(call->own, CHECKER), id, opened->credential.C));
	if (!ioe_reveal(ioe_bytes_equal(opened->mac, opened->credential.mac, MAC_SIZE))) {
		return IOE_ERR_CREDENTIAL;
	}
	return ioe_login_take_client(call, id);
}

static int open_and_answer(struct login_call *call, struct opened *opened, uint8_t *F,
			   struct ioe_reader *hello)
{
	const uint8_t *a = PART(call->own, PROVIDER_SECRET).data;
	const uint8_t *C = opened->credential.C;
	const uint8_t *E = ioe_read(hello, CURVE_SIZE);
	const struct ioe_field c1 = ioe_read_field(hello, C1_SIZE);
	const struct ioe_field c2 = ioe_read_rest(hello, IOE_AEAD_TAG_SIZE);
	uint8_t *k = call->secret.hello;

	IOE_TRY(hello->error);
	if (c2.len < LOGIN_TIME_SIZE || c2.len > sizeof(opened->time_and_message)) {
		return IOE_ERR_LENGTH;
	}
	IOE_TRY(ioe_csidh_validate(E, call->progress));
	memcpy(k, call->binding, LOGIN_HASH_SIZE);
	IOE_TRY(mix(call, k, a, E, (struct ioe_field){E, CURVE_SIZE}));
	IOE_TRY(ioe_login_open(call, (uint8_t *)&opened->credential,
			       (struct ioe_field){c1.data, sizeof(opened->credential)}, k,
			       call->binding));
	IOE_TRY(check_credential(call, opened));
	/* The authority did, but any provider can make a MAC, and must not learn another's key. */
	IOE_TRY(ioe_csidh_validate(C, call->progress));

	IOE_TRY(mix(call, k, a, C, c1));
	IOE_TRY(ioe_login_open(call, opened->time_and_message, c2, k, call->binding));
	IOE_TRY(ioe_login_take_message(
		call, opened->time_and_message,
		(struct ioe_field){opened->time_and_message + LOGIN_TIME_SIZE,
				   c2.len - LOGIN_TIME_SIZE}));

	IOE_TRY(act(call, F, call->seed, NULL));
	IOE_TRY(mix(call, call->secret.answer, call->seed, E, (struct ioe_field){0}));
	return mix(call, call->secret.answer, call->seed, C, (struct ioe_field){0});
}

static int answer(struct login_call *call, uint8_t *F, struct ioe_reader *hello)
{
	struct opened opened;
	const int err = open_and_answer(call, &opened, F, hello);

	ioe_wipe(&opened, sizeof(opened));
	return err;
}

static int read_answer(struct login_call *call, const uint8_t *F)
{
	const struct client_secret *secret = (const void *)PART(call->own, CLIENT_SECRET).data;

	IOE_TRY(ioe_csidh_validate(F, call->progress));
	IOE_TRY(mix(call, call->secret.answer, call->seed, F, (struct ioe_field){0}));
	return mix(call, call->secret.answer, secret->c, F, (struct ioe_field){0});
}

const struct login_scheme ioe_cid_scheme = {
	.depth = IOE_CID_STACK_SIZE - 1024,
	.measure = measure,
	.setup = ioe_login_setup_symmetric,
	.make_provider = make_provider,
	.make_client = make_client,
	.issue = issue,
	.write_hello = write_hello,
	.answer = answer,
	.read_answer = read_answer,
};
