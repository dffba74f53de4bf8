/* SPDX-License-Identifier: Apache-2.0 */

/* lpqs: the paper's login, as nearly as it will run. SIDH is broken: this protects nothing. */

#include <string.h>

#include "schemes/lpqs/proof.h"

#define SALT_SIZE            16
#define NONCE_SIZE           16
/* No compressed key is longer than two elements. */
#define TICKET_PLAINTEXT_MAX (IOE_IDENTITY_MAX_SIZE + 2 * IOE_SIDH_ELEMENT_MAX_SIZE)

/* The parts of a client's secret. */
struct client {
	/* G_C is P_B + [scalar]Q_B. */
	uint8_t *scalar;
	uint8_t *key;
	/* The hash of its key, and J, for the provider of the registration. */
	uint8_t *provider;
	uint8_t *J;
};

/* A call's working memory, which is wiped as one. */
struct work {
	uint8_t key[IOE_SIDH_KEY_MAX_SIZE];
	uint8_t element[IOE_SIDH_ELEMENT_MAX_SIZE];
	uint8_t scalar[IOE_SIDH_SCALAR_MAX_SIZE];
	uint8_t sk[LOGIN_HASH_SIZE];
	uint8_t vk[LOGIN_HASH_SIZE];
	uint8_t ticket[TICKET_PLAINTEXT_MAX];
};

#define WITH_WORK(function, call, ...)                                                             \
	struct work work;                                                                          \
	const int result = function(call, &work, __VA_ARGS__);                                     \
                                                                                                   \
	ioe_wipe(&work, sizeof(work));                                                             \
	return result

static struct client client_of(const struct login_call *call)
{
	const struct ioe_sidh *sidh = lpqs_sidh(call->suite);
	uint8_t *scalar = BLANK(call->own, CLIENT_SECRET);
	uint8_t *key = scalar + sidh->scalar_size[IOE_SIDH_THREE];
	uint8_t *provider = key + (size_t)3 * sidh->element_size;

	return (struct client){scalar, key, provider, provider + LOGIN_HASH_SIZE};
}

static void measure(const struct login_suite *suite, struct login_sizes *size)
{
	const struct ioe_sidh *sidh = lpqs_sidh(suite);
	uint16_t *part = size->part;

	part[PART_ANCHOR] = part[PART_MASTER] = part[PART_CHECKER] = size->unique = LOGIN_HASH_SIZE;
	part[PART_PROVIDER_PUBLIC] = sidh->compressed_size[IOE_SIDH_TWO];
	part[PART_PROVIDER_SECRET] = sidh->scalar_size[IOE_SIDH_TWO];
	part[PART_CLIENT_PUBLIC] = sidh->compressed_size[IOE_SIDH_THREE];
	part[PART_CLIENT_SECRET] =
		sidh->scalar_size[IOE_SIDH_THREE] + 4 * sidh->element_size + LOGIN_HASH_SIZE;
	part[PART_CREDENTIAL] =
		SALT_SIZE + IOE_IDENTITY_MAX_SIZE + part[PART_CLIENT_PUBLIC] + IOE_AEAD_TAG_SIZE;
	size->share = sidh->element_size + NONCE_SIZE;
	size->hello = 2 * LOGIN_HASH_SIZE + 1 + part[PART_CREDENTIAL] + LOGIN_TIME_SIZE +
		      LPQS_ROUNDS * (uint32_t)lpqs_image_size(sidh);
}

static int make_provider(struct login_call *call)
{
	const struct ioe_sidh *sidh = lpqs_sidh(call->suite);
	uint8_t *alpha = BLANK(call->own, PROVIDER_SECRET);
	uint8_t key[IOE_SIDH_KEY_MAX_SIZE];

	IOE_TRY(ioe_login_draw(call, alpha, sidh->scalar_size[IOE_SIDH_TWO], "key"));
	IOE_TRY(sidh->keygen(IOE_SIDH_TWO, key, alpha, call->progress));
	return sidh->compress(IOE_SIDH_TWO, BLANK(call->own, PROVIDER_PUBLIC), key, call->progress);
}

static int compute_J(const struct login_call *call, struct work *work, uint8_t *J)
{
	const struct ioe_sidh *sidh = lpqs_sidh(call->suite);

	IOE_TRY(sidh->decompress(IOE_SIDH_TWO, work->key, PART(call->other, PROVIDER_PUBLIC).data,
				 call->progress));
	return sidh->agree(IOE_SIDH_THREE, J, client_of(call).scalar, work->key, call->progress);
}

/* The basis is P_C = P_B + [h]Q_B and Q_C = Q_B, so G_C = P_C + [beta]Q_C has the scalar h + beta.
 */
static int register_client(struct login_call *call, struct work *work, uint8_t *compressed)
{
	const struct ioe_sidh *sidh = lpqs_sidh(call->suite);
	const struct client client = client_of(call);
	const size_t size = sidh->scalar_size[IOE_SIDH_THREE];
	unsigned int carry = 0;

	IOE_TRY(ioe_hash_to_bytes(call->domain, work->scalar, size, "basis", &PART(call->own, ID),
				  1));
	IOE_TRY(ioe_login_draw(call, client.scalar, size, "key"));
	for (size_t i = size; i-- > 0; carry >>= 8) {
		carry += client.scalar[i] + work->scalar[i];
		client.scalar[i] = (uint8_t)carry;
	}
	IOE_TRY(compute_J(call, work, client.J));
	IOE_TRY(ioe_login_hash_provider(call, client.provider));
	IOE_TRY(sidh->keygen(IOE_SIDH_THREE, client.key, client.scalar, call->progress));
	return sidh->compress(IOE_SIDH_THREE, compressed, client.key, call->progress);
}

static int make_client(struct login_call *call, uint8_t *proof)
{
	(void)proof;
	WITH_WORK(register_client, call, BLANK(call->own, CLIENT_PUBLIC));
}

static int hash_salt(const struct login_call *call, uint8_t *hash, const uint8_t *ticket)
{
	return ioe_hash(call->domain, hash, "ticket", IOE_FIELDS({ticket, SALT_SIZE}));
}

static int issue(struct login_call *call, uint8_t *ticket)
{
	const struct ioe_field compressed = PART(call->other, CLIENT_PUBLIC);
	uint8_t key[IOE_SIDH_KEY_MAX_SIZE];
	uint8_t salt[LOGIN_HASH_SIZE];

	IOE_TRY(lpqs_sidh(call->suite)
			->decompress(IOE_SIDH_THREE, key, compressed.data, call->progress));
	IOE_TRY(ioe_login_draw(call, ticket, SALT_SIZE, "salt"));
	IOE_TRY(hash_salt(call, salt, ticket));
	ioe_append(ioe_login_append_padded(ticket + SALT_SIZE, ioe_kept(&call->client)),
		   compressed);
	return ioe_login_seal(call, ticket + SALT_SIZE, IOE_IDENTITY_MAX_SIZE + compressed.len,
			      PART(call->own, MASTER).data, salt);
}

/* Sets vk, and the hello's secret, which is H(sk, vk). */
static int compute_vk(struct login_call *call, struct work *work, const uint8_t *J,
		      const struct lpqs_statement *statement, const uint8_t *s,
		      struct ioe_field responses)
{
	const struct ioe_field sk = {work->sk, sizeof(work->sk)};

	IOE_TRY(ioe_hash(call->domain, work->sk, "sk",
			 IOE_FIELDS({call->time, LOGIN_TIME_SIZE},
				    {J, lpqs_sidh(call->suite)->element_size}, statement->id,
				    statement->compressed_key)));
	IOE_TRY(ioe_hash(call->domain, work->vk, "vk",
			 IOE_FIELDS(sk, {s, LOGIN_HASH_SIZE}, responses)));
	return ioe_hash(call->domain, call->secret.hello, "secret",
			IOE_FIELDS(sk, {work->vk, sizeof(work->vk)}));
}

static int sign(struct login_call *call, struct work *work, uint8_t *s, size_t *len)
{
	const struct client client = client_of(call);
	const struct lpqs_statement statement = {PART(call->own, ID),
						 PART(call->own, CLIENT_PUBLIC), client.key};
	uint8_t *vk = s + LOGIN_HASH_SIZE;
	uint8_t *responses = vk + LOGIN_HASH_SIZE;
	uint8_t provider[LOGIN_HASH_SIZE];
	const uint8_t *J = client.J;

	IOE_TRY(ioe_login_hash_provider(call, provider));
	if (memcmp(provider, client.provider, sizeof(provider)) != 0) {
		IOE_TRY(compute_J(call, work, work->element));
		J = work->element;
	}
	*responses++ = LPQS_ROUNDS;
	responses = ioe_append(responses, PART(call->own, CREDENTIAL));
	responses = ioe_append(responses, (struct ioe_field){call->time, LOGIN_TIME_SIZE});
	IOE_TRY(ioe_lpqs_prove(call, s, responses, &statement, client.scalar));

	const size_t size = ioe_lpqs_responses_size(lpqs_sidh(call->suite), s);

	IOE_TRY(compute_vk(call, work, J, &statement, s, (struct ioe_field){responses, size}));
	memcpy(vk, work->vk, sizeof(work->vk));
	/* The answer needs vk again, and nothing else of the seed. */
	memcpy(call->seed, work->vk, sizeof(work->vk));
	*len = (size_t)(ioe_append(responses + size, login_message(call)) - s);
	return 0;
}

static int write_hello(struct login_call *call, uint8_t *body, size_t *len)
{
	WITH_WORK(sign, call, body, len);
}

/* w, which is e([k]U, V) for the key `paired`; and the answer's secret, from j_V. */
static int compute_answer(struct login_call *call, struct work *work, uint8_t *w,
			  const uint8_t *paired, const uint8_t *key)
{
	const struct ioe_sidh *sidh = lpqs_sidh(call->suite);
	const size_t size = sidh->scalar_size[IOE_SIDH_TWO];

	IOE_TRY(ioe_hash_to_bytes(call->domain, work->scalar, size, "v",
				  IOE_FIELDS({call->secret.hello, LOGIN_HASH_SIZE})));
	IOE_TRY(sidh->agree(IOE_SIDH_TWO, work->element, work->scalar, key, call->progress));
	IOE_TRY(ioe_hash(call->domain, call->secret.answer, "j",
			 IOE_FIELDS({work->element, sidh->element_size})));
	IOE_TRY(ioe_hash_to_bytes(call->domain, work->scalar, size, "k",
				  IOE_FIELDS({work->vk, sizeof(work->vk)})));
	work->scalar[size - 1] |= 1;
	return sidh->pair(w, work->scalar, paired, call->progress);
}

static int open_ticket(struct login_call *call, struct work *work, struct lpqs_statement *statement,
		       const uint8_t *ticket)
{
	const size_t key_size = call->size.part[PART_CLIENT_PUBLIC];
	uint8_t salt[LOGIN_HASH_SIZE];

	IOE_TRY(hash_salt(call, salt, ticket));

	const int err = ioe_login_open(
		call, work->ticket,
		(struct ioe_field){ticket + SALT_SIZE, IOE_IDENTITY_MAX_SIZE + key_size},
		PART(call->own, CHECKER).data, salt);

	IOE_TRY(err == IOE_ERR_FORGED ? IOE_ERR_CREDENTIAL : err);
	IOE_TRY(ioe_login_read_padded(&statement->id, work->ticket));
	IOE_TRY(ioe_login_take_client(call, statement->id));
	statement->compressed_key =
		(struct ioe_field){work->ticket + IOE_IDENTITY_MAX_SIZE, key_size};
	statement->key = work->key;
	return lpqs_sidh(call->suite)
		->decompress(IOE_SIDH_THREE, work->key, statement->compressed_key.data,
			     call->progress);
}

static int validate(struct login_call *call, struct work *work, uint8_t *share,
		    struct ioe_reader *hello)
{
	const struct ioe_sidh *sidh = lpqs_sidh(call->suite);
	const uint8_t *s = ioe_read(hello, LOGIN_HASH_SIZE);
	const uint8_t *vk = ioe_read(hello, LOGIN_HASH_SIZE);
	const uint8_t *rounds = ioe_read(hello, 1);
	struct lpqs_statement statement;

	IOE_TRY(hello->error);
	if (*rounds != LPQS_ROUNDS) {
		return IOE_ERR_MISMATCH;
	}

	const uint8_t *ticket = ioe_read(hello, call->size.part[PART_CREDENTIAL]);
	const uint8_t *time = ioe_read(hello, LOGIN_TIME_SIZE);
	const struct ioe_field responses = ioe_read_field(hello, ioe_lpqs_responses_size(sidh, s));
	const struct ioe_field message = ioe_read_rest(hello, 0);

	IOE_TRY(hello->error);
	IOE_TRY(ioe_login_take_message(call, time, message));
	IOE_TRY(open_ticket(call, work, &statement, ticket));
	IOE_TRY(sidh->agree(IOE_SIDH_TWO, work->element, PART(call->own, PROVIDER_SECRET).data,
			    work->key, call->progress));
	/* Before the rounds, which cost a hundred times more. */
	IOE_TRY(compute_vk(call, work, work->element, &statement, s, responses));
	if (!ioe_reveal(ioe_bytes_equal(vk, work->vk, sizeof(work->vk)))) {
		return IOE_ERR_FORGED;
	}
	IOE_TRY(ioe_lpqs_check(call, s, responses.data, &statement));
	/* Without a nonce, a replay to a provider that lost its cache would repeat a session's
	 * keys. */
	IOE_TRY(ioe_login_draw(call, share + sidh->element_size, NONCE_SIZE, "nonce"));
	return compute_answer(call, work, share, NULL, work->key);
}

static int answer(struct login_call *call, uint8_t *share, struct ioe_reader *hello)
{
	WITH_WORK(validate, call, share, hello);
}

static int check_answer(struct login_call *call, struct work *work, const uint8_t *w)
{
	const uint8_t *key = client_of(call).key;
	uint8_t expected[IOE_SIDH_ELEMENT_MAX_SIZE];

	memcpy(work->vk, call->seed, sizeof(work->vk));
	IOE_TRY(compute_answer(call, work, expected, key, key));
	return ioe_reveal(ioe_bytes_equal(w, expected, lpqs_sidh(call->suite)->element_size))
		       ? 0
		       : IOE_ERR_IMPOSTOR;
}

static int read_answer(struct login_call *call, const uint8_t *share)
{
	WITH_WORK(check_answer, call, share);
}

const struct login_scheme ioe_lpqs_scheme = {
	.binds_identity = true,
	.depth = IOE_LPQS_STACK_SIZE - 1024,
	.measure = measure,
	.setup = ioe_login_setup_symmetric,
	.make_provider = make_provider,
	.make_client = make_client,
	.issue = issue,
	.write_hello = write_hello,
	.answer = answer,
	.read_answer = read_answer,
};
