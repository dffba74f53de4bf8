/* SPDX-License-Identifier: Apache-2.0 */

/* A post-quantum request, and the parcel that answers it. */

#include "transport/renewal_pqid.h"

#include <string.h>

#include "arch/bytes.h"
#include "schemes/login/records.h"
#include "schemes/pqid/signature.h"
#include "transport/statement.h"

/* The time, whether it lacks keys, and the length of the cls authority. */
#define NUMBERS_SIZE 6
/* Of an identity, after its name. */
#define TERMS_SIZE   (IOE_IDENTITY_MAX_SIZE - IOE_NAME_MAX - 1)

static const struct ioe_pq_kem *kem_of(const struct login_suite *suite)
{
	return suite->parameters[1];
}

static const struct login_suite *pqid_suite(uint8_t id)
{
	return suite_is_post_quantum(id) ? ioe_login_suite(id) : NULL;
}

static struct ioe_field name_of(const struct ioe_identity *identity)
{
	return (struct ioe_field){identity->name, identity->name_len};
}

/* From the start of a request to its body. */
static size_t signer_size(const struct login_suite *suite, size_t name_len)
{
	return IOE_HEADER_SIZE + 1 + name_len + TERMS_SIZE +
	       pqid_signature(suite)->public_key_size + pqid_signature(suite)->signature_size;
}

static size_t body_size(const struct login_suite *suite, size_t cls_len)
{
	return NUMBERS_SIZE + LOGIN_HASH_SIZE + kem_of(suite)->public_key_size +
	       pqid_signature(suite)->public_key_size + cls_len;
}

size_t ioe_pqid_renewal_size(uint8_t id)
{
	const struct login_suite *suite = pqid_suite(id);

	return suite == NULL ? 0
			     : signer_size(suite, IOE_NAME_MAX) +
				       body_size(suite, IOE_CLS_AUTHORITY_MAX_SIZE +
								IOE_CLS_REQUEST_MAX_SIZE) +
				       pqid_signature(suite)->signature_size;
}

static int digest_order(const struct login_suite *suite, struct ioe_pqid_order *order)
{
	return ioe_hash(&suite->domain, order->digest, "order",
			IOE_FIELDS(name_of(&order->device), order->fingerprint, order->kem_key,
				   order->next_key, order->cls_authority, order->cls_request));
}

/* Leaves the authority in `own`. Under another one, the same seed gives other keys. */
static int resume(struct login_call *call, const struct ioe_pqid_pending *pending)
{
	IOE_TRY(ioe_login_begin(call, IOE_TYPE_LOGIN_AUTHORITY, pending->authority));
	IOE_TRY(login_is_pqid(call->suite) ? 0 : IOE_ERR_TYPE);
	return ioe_hash(call->domain, call->seed, "renewal",
			IOE_FIELDS({pending->seed, IOE_RENEWAL_SEED_SIZE}, name_of(pending->device),
				   PART(call->own, FINGERPRINT), pending->cls_authority));
}

/* With a ciphertext, it also sets the answer's secret. */
IOE_OWN_FRAME static int use_kem_key(struct login_call *call, uint8_t *public_key,
				     const uint8_t *ciphertext)
{
	const struct ioe_pq_kem *kem = kem_of(call->suite);
	uint8_t secret_key[IOE_KEM_SECRET_];
	uint8_t seed[IOE_PQ_SEED_SIZE];
	const int err = ioe_login_draw(call, seed, sizeof(seed), "kem");

	if (err == 0) {
		kem->keygen(public_key, secret_key, seed);
		ioe_declassify(public_key, kem->public_key_size);
	}
	if (err == 0 && ciphertext != NULL) {
		kem->decapsulate(call->secret.answer, secret_key, ciphertext);
	}
	ioe_wipe(secret_key, sizeof(secret_key));
	ioe_wipe(seed, sizeof(seed));
	return err;
}

IOE_OWN_FRAME static int make_next_key(const struct login_call *call, uint8_t *public_key)
{
	uint8_t secret_key[IOE_PQ_SECRET_];
	const int err = ioe_pqid_keygen(call, public_key, secret_key);

	ioe_wipe(secret_key, sizeof(secret_key));
	return err;
}

/* In the place that it will have in the request, since a device has no room for a copy. */
static int write_body(struct login_call *call, struct ioe_field *body, uint8_t *request,
		      const size_t *request_len, struct ioe_field key,
		      const struct ioe_pqid_pending *pending,
		      const struct ioe_renewal_details *details)
{
	IOE_TRY(resume(call, pending));
	IOE_TRY(ioe_login_read(&call->other, IOE_TYPE_LOGIN_KEY, key));

	const struct login_suite *suite = call->suite;
	const struct ioe_field name = ioe_name_of(PART(call->other, ID));
	const size_t start = signer_size(suite, name.len);

	if (call->other.suite != suite || !ioe_fields_equal(name, name_of(pending->device))) {
		return IOE_ERR_MISMATCH;
	}
	body->len = body_size(suite, pending->cls_authority.len + pending->cls_request.len);
	IOE_TRY(ioe_output_check_apart(
		request, request_len, start + body->len + pqid_signature(suite)->signature_size,
		IOE_FIELDS(key, pending->authority, pending->cls_authority, pending->cls_request)));

	uint8_t *next = request + start;

	body->data = next;
	ioe_put_be32(next, details->time);
	next[4] = details->lacks_keys;
	next[5] = (uint8_t)pending->cls_authority.len;
	next = ioe_append(next + NUMBERS_SIZE, PART(call->own, FINGERPRINT));
	IOE_TRY(use_kem_key(call, next, NULL));
	next += kem_of(suite)->public_key_size;
	IOE_TRY(make_next_key(call, next));
	next = ioe_append(next + pqid_signature(suite)->public_key_size, pending->cls_authority);
	ioe_append(next, pending->cls_request);
	return 0;
}

IOE_SECRET_FRAME static int write_body_and_wipe(struct ioe_field *body, uint8_t *request,
						const size_t *request_len, struct ioe_field key,
						const struct ioe_pqid_pending *pending,
						const struct ioe_renewal_details *details)
{
	struct login_call call = {0};
	const int err = write_body(&call, body, request, request_len, key, pending, details);

	ioe_wipe(&call, sizeof(call));
	return err;
}

int ioe_pqid_renewal_request(const struct ioe_rng *rng, uint8_t *request, size_t *request_len,
			     const uint8_t *key, size_t key_len,
			     const struct ioe_pqid_pending *pending,
			     const struct ioe_renewal_details *details)
{
	const struct ioe_field own = {key, key_len};
	struct ioe_statement statement = {.type = IOE_TYPE_DATED_RENEWAL_REQUEST,
					  .purpose = CLS_PURPOSE_RENEWAL,
					  .is_body_in_place = true};

	IOE_TRY(ioe_clear_stack(
		PQID_DEPTH,
		write_body_and_wipe(&statement.body, request, request_len, own, pending, details)));
	return ioe_statement_sign_pqid(own, rng, request, request_len, &statement);
}

static int read_order(struct ioe_pqid_order *order, struct cls_claim *claim, struct ioe_field whole)
{
	struct ioe_reader reader;
	const struct login_suite *suite = pqid_suite(
		ioe_read_header(&reader, IOE_TYPE_DATED_RENEWAL_REQUEST, whole.data, whole.len));

	IOE_TRY(reader.error);
	IOE_TRY(suite != NULL ? 0 : IOE_ERR_UNSUPPORTED);

	const struct ioe_pq_signature *signature = pqid_signature(suite);

	claim->id = ioe_read_identity(&reader);
	claim->PK = ioe_read(&reader, signature->public_key_size + signature->signature_size);

	const uint8_t *numbers = ioe_read(&reader, NUMBERS_SIZE);

	IOE_TRY(reader.error);
	order->fingerprint = ioe_read_field(&reader, LOGIN_HASH_SIZE);
	order->kem_key = ioe_read_field(&reader, kem_of(suite)->public_key_size);
	order->next_key = ioe_read_field(&reader, signature->public_key_size);
	order->cls_authority = ioe_read_field(&reader, numbers[5]);
	order->cls_request = ioe_read_rest(&reader, signature->signature_size);
	IOE_TRY(reader.error);
	if ((order->cls_authority.len == 0) != (order->cls_request.len == 0) ||
	    whole.len > IOE_PQID_RENEWAL_MAX_SIZE) {
		return IOE_ERR_LENGTH;
	}
	ioe_identity_decode(&order->device, claim->id);
	order->details = (struct ioe_renewal_details){
		.is_dated = true, .time = ioe_get_be32(numbers), .lacks_keys = numbers[4] != 0};
	return digest_order(suite, order);
}

int ioe_pqid_renewal_read(struct ioe_pqid_order *order, const uint8_t *request, size_t request_len)
{
	struct cls_claim claim;

	return read_order(order, &claim, (struct ioe_field){request, request_len});
}

int ioe_pqid_renewal_verify(struct ioe_pqid_order *order, const uint8_t *authority,
			    size_t authority_len, const uint8_t *request, size_t request_len)
{
	const struct ioe_field whole = {request, request_len};
	struct ioe_policy lenient;
	const struct ioe_verifier verifier = {.authority = {authority, authority_len},
					      .policy = &lenient};
	struct login_record issuer;
	struct cls_claim claim;

	IOE_TRY(ioe_login_read(&issuer, IOE_TYPE_LOGIN_AUTHORITY, verifier.authority));
	IOE_TRY(read_order(order, &claim, whole));
	IOE_TRY(issuer.suite->id == request[IOE_HEADER_SIZE - 1] ? 0 : IOE_ERR_MISMATCH);
	IOE_TRY(ioe_policy_init(&lenient, NULL, 0));
	IOE_TRY(ioe_policy_set_time(&lenient, 1));
	return ioe_statement_check_pqid(&verifier, &claim, CLS_PURPOSE_RENEWAL,
					(struct ioe_field){0}, whole);
}

struct parcel_work {
	struct login_call call;
	struct ioe_pqid_order order;
	struct ioe_aead_key key;
	uint8_t seed[IOE_PQ_SEED_SIZE];
	/* What to wipe after a failure. */
	size_t written;
	/* The key that opening gives, or the credential that sealing does. */
	struct login_draft draft;
};

/* `head` is all that comes before the encrypted part. */
static int derive_key(struct parcel_work *work, struct ioe_field head)
{
	return ioe_hash_to_bytes(work->call.domain, (uint8_t *)&work->key, sizeof(work->key),
				 "parcel key",
				 IOE_FIELDS({work->call.secret.answer, LOGIN_HASH_SIZE}, head));
}

#define VOUCHED(call, parcel, len)                                                                 \
	"parcel", IOE_FIELDS(PART((call)->own, FINGERPRINT), {parcel, len})

static int seal(struct parcel_work *work, const struct ioe_rng *rng, uint8_t *parcel,
		const size_t *parcel_len, const struct ioe_field inputs[3],
		const struct ioe_identity *identity)
{
	const struct ioe_field contents = inputs[2];
	struct login_call *call = &work->call;
	struct ioe_pqid_order *order = &work->order;
	uint8_t encoded[IOE_IDENTITY_MAX_SIZE];
	struct ioe_field id;

	IOE_TRY(ioe_input_check(contents.data, contents.len, IOE_PARCEL_CONTENTS_MAX));
	IOE_TRY(ioe_identity_encode(&id, encoded, identity));
	IOE_TRY(ioe_login_begin(call, IOE_TYPE_LOGIN_MASTER_KEY, inputs[0]));
	IOE_TRY(ioe_pqid_renewal_read(order, inputs[1].data, inputs[1].len));
	if (call->suite->id != inputs[1].data[IOE_HEADER_SIZE - 1] ||
	    !ioe_fields_equal(order->fingerprint, PART(call->own, FINGERPRINT)) ||
	    !ioe_fields_equal(name_of(&order->device), name_of(identity))) {
		return IOE_ERR_MISMATCH;
	}

	const struct ioe_field name = {id.data, id.len - TERMS_SIZE};
	const struct ioe_field digest = {order->digest, sizeof(order->digest)};
	const uint8_t *master = PART(call->own, MASTER).data;
	const size_t signature_size = pqid_signature(call->suite)->signature_size;
	const struct ioe_field head = {parcel, IOE_HEADER_SIZE + name.len + digest.len +
						       kem_of(call->suite)->ciphertext_size};
	const size_t text_len = id.len + signature_size + contents.len;
	const size_t signed_len = head.len + text_len + IOE_AEAD_TAG_SIZE;

	IOE_TRY(ioe_output_check_apart(parcel, parcel_len, signed_len + signature_size, inputs, 3));
	IOE_TRY(ioe_output_check_apart(work->draft.out, work->draft.out_len, signature_size, inputs,
				       3));
	IOE_TRY(ioe_outputs_check(work->draft.out, signature_size, parcel,
				  signed_len + signature_size));
	/* It hashes the contents, so that a stuck generator never gives one key two plaintexts. */
	IOE_TRY(ioe_login_seed(call, rng, "seal parcel",
			       IOE_FIELDS(PART(call->own, MASTER), digest, id, contents)));
	IOE_TRY(ioe_login_draw(call, work->seed, sizeof(work->seed), "encapsulate"));
	work->written = signed_len + signature_size;

	uint8_t *next = ioe_record_start(parcel, IOE_TYPE_PARCEL, call->suite->id);
	uint8_t *text = parcel + head.len;

	next = ioe_append(ioe_append(next, name), digest);
	IOE_TRY(kem_of(call->suite)
			->encapsulate(next, call->secret.answer, order->kem_key.data, work->seed));
	next = ioe_append(text, id);
	IOE_TRY(ioe_pqid_sign_fields(call, next, master,
				     PQID_CERTIFIED(order->fingerprint, id, order->next_key)));
	ioe_declassify(next, signature_size);
	ioe_append(work->draft.out, (struct ioe_field){next, signature_size});
	*work->draft.out_len = signature_size;
	ioe_append(next + signature_size, contents);
	IOE_TRY(derive_key(work, head));
	IOE_TRY(ioe_gcm_seal(&work->key, text, NULL, 0, text, text_len));
	ioe_declassify(parcel, signed_len);
	return ioe_pqid_sign_fields(call, parcel + signed_len, master,
				    VOUCHED(call, parcel, signed_len));
}

IOE_SECRET_FRAME static int seal_and_wipe(const struct ioe_rng *rng, uint8_t *parcel,
					  size_t *parcel_len, struct login_draft credential,
					  const struct ioe_field inputs[3],
					  const struct ioe_identity *identity)
{
	struct parcel_work work = {.draft = credential};
	const int err = seal(&work, rng, parcel, parcel_len, inputs, identity);

	if (err == 0) {
		ioe_declassify(parcel, work.written);
		*parcel_len = work.written;
	} else if (work.written > 0) {
		ioe_wipe(parcel, work.written);
	}
	ioe_wipe(&work, sizeof(work));
	return err;
}

int ioe_pqid_parcel_seal(const struct ioe_rng *rng, uint8_t *parcel, size_t *parcel_len,
			 uint8_t *credential, size_t *credential_len, const uint8_t *master_key,
			 size_t master_key_len, const uint8_t *request, size_t request_len,
			 const struct ioe_identity *identity, const uint8_t *contents,
			 size_t contents_len)
{
	const struct ioe_field inputs[] = {
		{master_key, master_key_len}, {request, request_len}, {contents, contents_len}};

	return ioe_clear_stack(PQID_DEPTH,
			       seal_and_wipe(rng, parcel, parcel_len,
					     (struct login_draft){credential, credential_len, 0},
					     inputs, identity));
}

/* Leaves the reader at the contents, and the next public key in the order. */
static int make_key(struct parcel_work *work, struct ioe_reader *text, struct ioe_field parcel)
{
	struct login_call *call = &work->call;
	struct login_record *key = &call->other;

	PART(*key, FINGERPRINT) = PART(call->own, FINGERPRINT);
	PART(*key, ID) = ioe_read_identity(text);
	PART(*key, CREDENTIAL) = ioe_read_field(text, pqid_signature(call->suite)->signature_size);
	IOE_TRY(text->error);
	if (!ioe_fields_equal(ioe_name_of(PART(*key, ID)), name_of(&work->order.device))) {
		return IOE_ERR_MISMATCH;
	}
	IOE_TRY(ioe_login_draft(
		call, &work->draft, IOE_TYPE_LOGIN_KEY, key,
		IOE_FIELDS(parcel, {text->data, text->len}, PART(call->own, ANCHOR))));
	work->order.next_key = PART(*key, CLIENT_PUBLIC);
	return ioe_pqid_keygen(call, BLANK(*key, CLIENT_PUBLIC), BLANK(*key, CLIENT_SECRET));
}

static int unseal(struct parcel_work *work, uint8_t *contents, size_t *contents_len,
		  const struct ioe_pqid_pending *pending, struct ioe_field parcel)
{
	struct login_call *call = &work->call;
	uint8_t kem_key[IOE_KEM_PUBLIC_];
	struct ioe_reader reader;

	IOE_TRY(resume(call, pending));
	ioe_read_start(&reader, IOE_TYPE_PARCEL, call->suite->id, parcel.data, parcel.len);

	const size_t signature_size = pqid_signature(call->suite)->signature_size;
	const struct ioe_field name = ioe_read_name(&reader);
	const uint8_t *digest = ioe_read(&reader, IOE_ORDER_DIGEST_SIZE);
	const uint8_t *ciphertext = ioe_read(&reader, kem_of(call->suite)->ciphertext_size);
	const struct ioe_field head = {parcel.data, reader.position};
	const struct ioe_field c = ioe_read_rest(&reader, IOE_AEAD_TAG_SIZE + signature_size);
	const size_t signed_len = parcel.len - signature_size;

	IOE_TRY(reader.error);
	IOE_TRY(ioe_fields_equal(ioe_name_of(name), name_of(pending->device)) ? 0
									      : IOE_ERR_MISMATCH);
	IOE_TRY(ioe_output_check_apart(contents, contents_len, c.len,
				       IOE_FIELDS(parcel, pending->authority)));
	IOE_TRY(ioe_pqid_verify_fields(call->suite, PART(call->own, ANCHOR).data,
				       parcel.data + signed_len,
				       VOUCHED(call, parcel.data, signed_len)));
	IOE_TRY(use_kem_key(call, kem_key, ciphertext));
	IOE_TRY(derive_key(work, head));
	work->written = c.len;
	IOE_TRY(ioe_gcm_open(&work->key, contents, NULL, 0, c.data, c.len));
	/* The identity and the credential are public. */
	if (c.len >= name.len + TERMS_SIZE + signature_size) {
		ioe_declassify(contents, name.len + TERMS_SIZE + signature_size);
	}
	reader = (struct ioe_reader){.data = contents, .len = c.len};
	work->order = (struct ioe_pqid_order){
		.device = *pending->device,
		.fingerprint = PART(call->own, FINGERPRINT),
		.kem_key = {kem_key, kem_of(call->suite)->public_key_size},
		.cls_authority = pending->cls_authority,
		.cls_request = pending->cls_request,
	};
	IOE_TRY(make_key(work, &reader, parcel));
	IOE_TRY(digest_order(call->suite, &work->order));
	IOE_TRY(memcmp(digest, work->order.digest, IOE_ORDER_DIGEST_SIZE) == 0 ? 0
									       : IOE_ERR_FORGED);
	/* A key that does not work could never ask for another. */
	IOE_TRY(ioe_pqid_check_credential(&call->other, PART(call->own, ANCHOR).data));
	*contents_len = c.len - reader.position;
	memmove(contents, contents + reader.position, *contents_len);
	ioe_wipe(contents + *contents_len, reader.position);
	return 0;
}

IOE_SECRET_FRAME static int unseal_and_wipe(uint8_t *key, size_t *key_len, uint8_t *contents,
					    size_t *contents_len,
					    const struct ioe_pqid_pending *pending,
					    struct ioe_field parcel)
{
	struct parcel_work work = {.draft = {key, key_len, 0}};
	const int err = unseal(&work, contents, contents_len, pending, parcel);

	ioe_login_conclude(&work.draft, err);
	if (err != 0 && work.written > 0) {
		ioe_wipe(contents, work.written);
	}
	ioe_wipe(&work, sizeof(work));
	return err;
}

int ioe_pqid_parcel_open(uint8_t *key, size_t *key_len, uint8_t *contents, size_t *contents_len,
			 const struct ioe_pqid_pending *pending, const uint8_t *parcel,
			 size_t parcel_len)
{
	return ioe_clear_stack(PQID_DEPTH,
			       unseal_and_wipe(key, key_len, contents, contents_len, pending,
					       (struct ioe_field){parcel, parcel_len}));
}
