/* SPDX-License-Identifier: Apache-2.0 */

/* pqid's registration and login: a signed credential, and two encapsulations. */

#include <string.h>

#include "schemes/login/records.h"
#include "schemes/pqid/signature.h"

#define PLAINTEXT_MAX (IOE_PQID_SIGNATURE_MAX_SIZE - IOE_HEADER_SIZE + IOE_LOGIN_MESSAGE_MAX)

static const struct ioe_pq_kem *kem_of(const struct login_suite *suite)
{
	return suite->parameters[1];
}

static void measure(const struct login_suite *suite, struct login_sizes *size)
{
	const struct ioe_pq_signature *signature = pqid_signature(suite);
	const struct ioe_pq_kem *kem = kem_of(suite);
	uint16_t *part = size->part;

	part[PART_ANCHOR] = part[PART_CHECKER] = part[PART_CLIENT_PUBLIC] =
		signature->public_key_size;
	part[PART_MASTER] = part[PART_CLIENT_SECRET] = signature->secret_key_size;
	part[PART_PROOF] = part[PART_CREDENTIAL] = signature->signature_size;
	part[PART_PROVIDER_PUBLIC] = kem->public_key_size;
	part[PART_PROVIDER_SECRET] = kem->secret_key_size;
	size->unique = kem->ciphertext_size + kem->public_key_size;
	size->share = kem->ciphertext_size;
	size->spared = signature->public_key_size + signature->signature_size - LOGIN_HASH_SIZE;
	size->hello = size->unique + IOE_IDENTITY_MAX_SIZE + signature->public_key_size +
		      2U * signature->signature_size + LOGIN_TIME_SIZE + IOE_AEAD_TAG_SIZE;
}

static int setup(struct login_call *call)
{
	return ioe_pqid_keygen(call, BLANK(call->own, ANCHOR), BLANK(call->own, MASTER));
}

static int kem_keygen(const struct login_call *call, uint8_t *public_key, uint8_t *secret_key)
{
	uint8_t seed[IOE_PQ_SEED_SIZE];
	const int err = ioe_login_draw(call, seed, sizeof(seed), "kem");

	if (err == 0) {
		kem_of(call->suite)->keygen(public_key, secret_key, seed);
	}
	ioe_wipe(seed, sizeof(seed));
	return err;
}

static int encapsulate(const struct login_call *call, uint8_t *ciphertext, uint8_t *secret,
		       const uint8_t *public_key)
{
	uint8_t seed[IOE_PQ_SEED_SIZE];
	int err = ioe_login_draw(call, seed, sizeof(seed), "encapsulate");

	if (err == 0) {
		err = kem_of(call->suite)->encapsulate(ciphertext, secret, public_key, seed);
	}
	ioe_wipe(seed, sizeof(seed));
	return err;
}

/*
 * The client's ephemeral key comes from its seed twice, to publish it and to use it, which spares
 * 2.4 KB in every login under way. Not inlined, so that the key is not on the stack while signing.
 */
__attribute__((noinline)) static int use_ephemeral(struct login_call *call, uint8_t *public_key,
						   const uint8_t *ciphertext)
{
	uint8_t secret_key[IOE_KEM_SECRET_];
	const int err = kem_keygen(call, public_key, secret_key);

	if (err == 0 && ciphertext != NULL) {
		kem_of(call->suite)->decapsulate(call->secret.answer, secret_key, ciphertext);
	}
	ioe_wipe(secret_key, sizeof(secret_key));
	return err;
}

static int make_provider(struct login_call *call)
{
	return kem_keygen(call, BLANK(call->own, PROVIDER_PUBLIC),
			  BLANK(call->own, PROVIDER_SECRET));
}

static int check_provider(const struct login_record *key)
{
	return kem_of(key->suite)
		->check_pair(PART(*key, PROVIDER_PUBLIC).data, PART(*key, PROVIDER_SECRET).data);
}

#define POSSESSED(request)                                                                         \
	"possession", IOE_FIELDS(PART(request, FINGERPRINT), PART(request, ID),                    \
				 PART(request, CLIENT_PUBLIC))

static int make_client(struct login_call *call, uint8_t *proof)
{
	IOE_TRY(ioe_pqid_keygen(call, BLANK(call->own, CLIENT_PUBLIC),
				BLANK(call->own, CLIENT_SECRET)));
	return ioe_pqid_sign_fields(call, proof, PART(call->own, CLIENT_SECRET).data,
				    POSSESSED(call->own));
}

static int issue(struct login_call *call, uint8_t *credential)
{
	const struct login_record *request = &call->other;

	IOE_TRY(ioe_pqid_verify_fields(call->suite, PART(*request, CLIENT_PUBLIC).data,
				       PART(*request, PROOF).data, POSSESSED(*request)));
	return ioe_pqid_sign_fields(call, credential, PART(call->own, MASTER).data,
				    PQID_CERTIFIED(PART(*request, FINGERPRINT),
						   ioe_kept(&call->client),
						   PART(*request, CLIENT_PUBLIC)));
}

static int check_response(struct login_call *call)
{
	return ioe_pqid_check_credential(&call->own, PART(call->other, ANCHOR).data);
}

/* h of the equations, from ct1 and ek_e. */
static int hash_exchange(const struct login_call *call, uint8_t h[LOGIN_HASH_SIZE],
			 const uint8_t *exchange)
{
	return ioe_hash(
		call->domain, h, "exchange",
		IOE_FIELDS({call->binding, LOGIN_HASH_SIZE}, {exchange, call->size.unique}));
}

static int write_hello(struct login_call *call, uint8_t *body, size_t *len)
{
	uint8_t *plaintext = body + call->size.unique;
	uint8_t h[LOGIN_HASH_SIZE];
	const struct pqid_statement statement = {
		"login", call->time, {h, sizeof(h)}, login_message(call)};

	IOE_TRY(encapsulate(call, body, call->secret.hello,
			    PART(call->other, PROVIDER_PUBLIC).data));
	IOE_TRY(use_ephemeral(call, body + call->size.share, NULL));
	IOE_TRY(hash_exchange(call, h, body));

	uint8_t *end = ioe_login_append_padded(plaintext, PART(call->own, ID));

	if (call->is_short) {
		IOE_TRY(ioe_pqid_digest_holder(&call->own, end));
		end += LOGIN_HASH_SIZE;
	} else {
		end = ioe_append(end, PART(call->own, CLIENT_PUBLIC));
		end = ioe_append(end, PART(call->own, CREDENTIAL));
	}
	end = ioe_append(end, (struct ioe_field){call->time, LOGIN_TIME_SIZE});
	IOE_TRY(ioe_pqid_sign_statement(call, end, &statement));
	end = ioe_append(end + pqid_signature(call->suite)->signature_size, login_message(call));
	*len = call->size.hello + call->message_len;
	return ioe_login_seal(call, plaintext, (size_t)(end - plaintext), call->secret.hello, h);
}

/* Puts what the provider has kept in the place of its hash, so that it is a whole hello's. */
IOE_OWN_FRAME static int complete(const struct login_call *call, uint8_t *plaintext, size_t len)
{
	const size_t head = IOE_IDENTITY_MAX_SIZE + LOGIN_HASH_SIZE;
	const uint16_t *size = call->size.part;
	uint8_t *certified = plaintext + IOE_IDENTITY_MAX_SIZE;
	uint8_t named[LOGIN_HASH_SIZE], kept[LOGIN_HASH_SIZE];
	struct login_record holder = call->own;

	IOE_TRY(len >= head ? 0 : IOE_ERR_LENGTH);
	IOE_TRY(ioe_login_read_padded(&PART(holder, ID), plaintext));
	memcpy(named, certified, sizeof(named));
	memmove(plaintext + head + call->size.spared, plaintext + head, len - head);
	IOE_TRY(call->clients->recall(call->clients->context, PART(holder, ID), certified,
				      call->size.spared + LOGIN_HASH_SIZE));
	PART(holder, CLIENT_PUBLIC) = (struct ioe_field){certified, size[PART_CLIENT_PUBLIC]};
	PART(holder, CREDENTIAL) =
		(struct ioe_field){certified + size[PART_CLIENT_PUBLIC], size[PART_CREDENTIAL]};
	IOE_TRY(ioe_pqid_digest_holder(&holder, kept));
	return memcmp(named, kept, sizeof(kept)) == 0 ? 0 : IOE_ERR_NOT_FOUND;
}

IOE_OWN_FRAME static int remember(const struct login_call *call, const uint8_t *plaintext)
{
	const struct ioe_field certified = {plaintext + IOE_IDENTITY_MAX_SIZE,
					    call->size.spared + LOGIN_HASH_SIZE};
	struct policy_peer client = {0};

	ioe_login_peer(&client, &call->own, ioe_kept(&call->client));
	return call->clients->remember(call->clients->context, &client, certified);
}

static int check_login(struct login_call *call, struct ioe_reader *reader,
		       const uint8_t h[LOGIN_HASH_SIZE])
{
	struct login_record holder = call->own;
	struct pqid_statement statement = {"login", NULL, {h, LOGIN_HASH_SIZE}, {0}};
	const uint8_t *padded = ioe_read(reader, IOE_IDENTITY_MAX_SIZE);

	PART(holder, CLIENT_PUBLIC) = ioe_read_field(reader, call->size.part[PART_CLIENT_PUBLIC]);
	PART(holder, CREDENTIAL) = ioe_read_field(reader, call->size.part[PART_CREDENTIAL]);
	statement.time = ioe_read(reader, LOGIN_TIME_SIZE);

	const uint8_t *sigma = ioe_read(reader, pqid_signature(call->suite)->signature_size);

	statement.message = ioe_read_rest(reader, 0);
	IOE_TRY(reader->error);
	IOE_TRY(ioe_login_read_padded(&PART(holder, ID), padded));
	IOE_TRY(ioe_pqid_check_credential(&holder, PART(call->own, CHECKER).data));
	IOE_TRY(ioe_pqid_verify_statement(&holder, sigma, &statement));
	IOE_TRY(ioe_login_take_client(call, PART(holder, ID)));
	return ioe_login_take_message(call, statement.time, statement.message);
}

static int answer(struct login_call *call, uint8_t *share, struct ioe_reader *hello)
{
	const uint8_t *exchange = ioe_read(hello, call->size.unique);
	const struct ioe_field sealed = ioe_read_rest(hello, IOE_AEAD_TAG_SIZE);
	const size_t len = sealed.len + (call->is_short ? call->size.spared : 0);
	uint8_t plaintext[PLAINTEXT_MAX];
	uint8_t h[LOGIN_HASH_SIZE];

	IOE_TRY(hello->error);
	IOE_TRY(ioe_input_check(sealed.data, len, sizeof(plaintext)));
	kem_of(call->suite)
		->decapsulate(call->secret.hello, PART(call->own, PROVIDER_SECRET).data, exchange);
	IOE_TRY(hash_exchange(call, h, exchange));

	int err = ioe_login_open(call, plaintext, sealed, call->secret.hello, h);

	if (err == 0 && call->is_short) {
		err = complete(call, plaintext, sealed.len);
	}
	if (err == 0) {
		err = check_login(call, &(struct ioe_reader){.data = plaintext, .len = len}, h);
	}
	if (err == 0 && !call->is_short && call->clients != NULL) {
		err = remember(call, plaintext);
	}
	ioe_wipe(plaintext, len);
	IOE_TRY(err);
	return encapsulate(call, share, call->secret.answer, exchange + call->size.share);
}

static int read_answer(struct login_call *call, const uint8_t *share)
{
	uint8_t public_key[IOE_KEM_PUBLIC_];

	return use_ephemeral(call, public_key, share);
}

const struct login_scheme ioe_pqid_scheme = {
	.depth = PQID_DEPTH,
	.answering_depth = PLAINTEXT_MAX,
	.measure = measure,
	.setup = setup,
	.make_provider = make_provider,
	.check_provider = check_provider,
	.make_client = make_client,
	.issue = issue,
	.check_response = check_response,
	.write_hello = write_hello,
	.answer = answer,
	.read_answer = read_answer,
};
