/* SPDX-License-Identifier: Apache-2.0 */

/* Initialising and registering. Each public call ends by sealing or wiping its outputs. */

#include <string.h>

#include "schemes/login/records.h"

#define WRITTEN(draft) ((struct ioe_field){(draft).out, (draft).len})

struct registration {
	struct login_call call;
	struct login_draft secret, public;
	uint8_t identity[IOE_IDENTITY_MAX_SIZE];
};

static int conclude(struct registration *r, int result)
{
	if (r->secret.len > 0) {
		ioe_login_conclude(&r->secret, result);
	}
	if (r->public.len > 0) {
		ioe_declassify(r->public.out, r->public.len);
		ioe_login_conclude(&r->public, result);
	}
	ioe_wipe(r, sizeof(*r));
	return result;
}

/* A public record's buffer is checked before the work, and filled from the secret one after it. */
static void copy_parts(struct login_record *to, const struct login_record *from)
{
	for (unsigned int i = 0; i < PART_COUNT; i++) {
		if (to->part[i].len > 0) {
			ioe_append((uint8_t *)to->part[i].data, from->part[i]);
		}
	}
}

static int setup(struct registration *r, const struct ioe_rng *rng, const struct login_suite *suite)
{
	struct login_call *call = &r->call;

	if (suite == NULL) {
		return IOE_ERR_UNSUPPORTED;
	}
	ioe_login_set_suite(call, suite);
	IOE_TRY(ioe_login_draft(call, &r->secret, IOE_TYPE_LOGIN_MASTER_KEY, &call->own, NULL, 0));
	IOE_TRY(ioe_login_draft(call, &r->public, IOE_TYPE_LOGIN_AUTHORITY, &call->other,
				&WRITTEN(r->secret), 1));
	IOE_TRY(ioe_login_seed(call, rng, "setup", NULL, 0));
	IOE_TRY(suite->scheme->setup(call));
	IOE_TRY(ioe_login_fingerprint(&call->own, BLANK(call->own, FINGERPRINT)));
	copy_parts(&call->other, &call->own);
	return 0;
}

IOE_SECRET_FRAME static int login_setup(const struct ioe_rng *rng, uint8_t *master_key,
					size_t *master_key_len, uint8_t *authority,
					size_t *authority_len, enum ioe_login_suite suite)
{
	struct registration r = {.secret = {master_key, master_key_len, 0},
				 .public = {authority, authority_len, 0}};

	return conclude(&r, setup(&r, rng, ioe_login_suite(suite)));
}

int ioe_login_setup(const struct ioe_rng *rng, uint8_t *master_key, size_t *master_key_len,
		    uint8_t *authority, size_t *authority_len, enum ioe_login_suite suite)
{
	return ioe_clear_stack(
		login_depth(suite, false),
		login_setup(rng, master_key, master_key_len, authority, authority_len, suite));
}

/* Lays out a new key and its public record, for an identity under the authority of `other`. */
static int draft_pair(struct registration *r, struct login_record *public,
		      enum ioe_type secret_type, struct ioe_field input,
		      const struct ioe_identity *identity)
{
	struct login_call *call = &r->call;

	ioe_login_set_suite(call, call->other.suite);
	IOE_TRY(ioe_identity_encode(&PART(call->own, ID), r->identity, identity));
	PART(call->own, FINGERPRINT) = PART(call->other, FINGERPRINT);
	*public = (struct login_record){.part = {PART(call->own, ID)}};
	IOE_TRY(ioe_login_draft(call, &r->secret, secret_type, &call->own, &input, 1));
	return ioe_login_draft(call, &r->public, secret_type + 1, public,
			       IOE_FIELDS(input, WRITTEN(r->secret)));
}

static int make_provider(struct registration *r, const struct ioe_login_context *context,
			 struct ioe_field master_key, const struct ioe_identity *identity)
{
	struct login_call *call = &r->call;
	struct login_record provider;

	IOE_TRY(ioe_login_use_context(call, context));

	int err = ioe_login_read(&call->other, IOE_TYPE_LOGIN_MASTER_KEY, master_key);

	if (err == IOE_ERR_TYPE) {
		err = ioe_login_read(&call->other, IOE_TYPE_LOGIN_AUTHORITY, master_key);
	}
	IOE_TRY(err);
	PART(call->own, CHECKER) =
		call->other.part[login_is_pqid(call->other.suite) ? PART_ANCHOR : PART_MASTER];
	if (PART(call->own, CHECKER).len == 0) {
		return IOE_ERR_TYPE;
	}
	IOE_TRY(draft_pair(r, &provider, IOE_TYPE_LOGIN_PROVIDER_KEY, master_key, identity));
	IOE_TRY(ioe_login_seed(call, context->rng, "provider", call->own.part, 2));
	IOE_TRY(call->suite->scheme->make_provider(call));
	ioe_declassify(PART(call->own, PROVIDER_PUBLIC).data, PART(call->own, PROVIDER_PUBLIC).len);
	copy_parts(&provider, &call->own);
	return 0;
}

IOE_SECRET_FRAME static int login_provider_keygen(const struct ioe_login_context *context,
						  uint8_t *key, size_t *key_len, uint8_t *provider,
						  size_t *provider_len, const uint8_t *master_key,
						  size_t master_key_len,
						  const struct ioe_identity *identity)
{
	struct registration r = {.secret = {key, key_len, 0},
				 .public = {provider, provider_len, 0}};

	return conclude(&r,
			make_provider(&r, context, (struct ioe_field){master_key, master_key_len},
				      identity));
}

int ioe_login_provider_keygen(const struct ioe_login_context *context, uint8_t *key,
			      size_t *key_len, uint8_t *provider, size_t *provider_len,
			      const uint8_t *master_key, size_t master_key_len,
			      const struct ioe_identity *identity)
{
	return login_clear_stack(master_key, master_key_len,
				 login_provider_keygen(context, key, key_len, provider,
						       provider_len, master_key, master_key_len,
						       identity));
}

static int make_client(struct registration *r, const struct ioe_login_context *context,
		       struct ioe_field provider, const struct ioe_identity *identity)
{
	struct login_call *call = &r->call;
	struct login_record request;

	IOE_TRY(ioe_login_use_context(call, context));
	IOE_TRY(ioe_login_read(&call->other, IOE_TYPE_LOGIN_PROVIDER, provider));
	IOE_TRY(draft_pair(r, &request, IOE_TYPE_LOGIN_PENDING, provider, identity));
	IOE_TRY(ioe_login_seed(call, context->rng, "client", call->own.part, 2));
	IOE_TRY(call->suite->scheme->make_client(call, BLANK(request, PROOF)));
	ioe_declassify(PART(call->own, CLIENT_PUBLIC).data, PART(call->own, CLIENT_PUBLIC).len);
	copy_parts(&request, &call->own);
	return 0;
}

IOE_SECRET_FRAME static int login_request(const struct ioe_login_context *context, uint8_t *pending,
					  size_t *pending_len, uint8_t *request,
					  size_t *request_len, const uint8_t *provider,
					  size_t provider_len, const struct ioe_identity *identity)
{
	struct registration r = {.secret = {pending, pending_len, 0},
				 .public = {request, request_len, 0}};

	return conclude(
		&r, make_client(&r, context, (struct ioe_field){provider, provider_len}, identity));
}

int ioe_login_request(const struct ioe_login_context *context, uint8_t *pending,
		      size_t *pending_len, uint8_t *request, size_t *request_len,
		      const uint8_t *provider, size_t provider_len,
		      const struct ioe_identity *identity)
{
	return login_clear_stack(provider, provider_len,
				 login_request(context, pending, pending_len, request, request_len,
					       provider, provider_len, identity));
}

static int check_identity(const struct login_call *call, struct ioe_field asked,
			  struct ioe_field given)
{
	const bool fits = call->suite->scheme->binds_identity
				  ? ioe_fields_equal(asked, given)
				  : ioe_fields_equal(ioe_name_of(asked), ioe_name_of(given));

	return fits ? 0 : IOE_ERR_MISMATCH;
}

static int digest_client(const struct login_call *call, uint8_t *digest,
			 const struct login_record *record)
{
	return ioe_hash(call->domain, digest, "request", &PART(*record, CLIENT_PUBLIC), 1);
}

static int issue(struct registration *r, const struct ioe_login_context *context,
		 struct ioe_field master_key, struct ioe_field request,
		 const struct ioe_identity *identity)
{
	struct login_call *call = &r->call;

	IOE_TRY(ioe_login_use_context(call, context));
	IOE_TRY(ioe_login_begin(call, IOE_TYPE_LOGIN_MASTER_KEY, master_key));
	IOE_TRY(ioe_login_read_other(call, IOE_TYPE_LOGIN_REQUEST, request));

	struct login_record response = call->own;

	IOE_TRY(ioe_identity_encode(&PART(response, ID), r->identity, identity));
	IOE_TRY(check_identity(call, PART(call->other, ID), PART(response, ID)));
	ioe_keep(&call->client, PART(response, ID));
	IOE_TRY(ioe_login_draft(call, &r->public, IOE_TYPE_LOGIN_RESPONSE, &response,
				IOE_FIELDS(master_key, request)));
	IOE_TRY(digest_client(call, BLANK(response, DIGEST), &call->other));
	IOE_TRY(ioe_login_seed(
		call, context->rng, "issue",
		IOE_FIELDS(PART(call->own, MASTER), PART(response, ID), PART(response, DIGEST))));
	return call->suite->scheme->issue(call, BLANK(response, CREDENTIAL));
}

IOE_SECRET_FRAME static int login_issue(const struct ioe_login_context *context, uint8_t *response,
					size_t *response_len, const uint8_t *master_key,
					size_t master_key_len, const uint8_t *request,
					size_t request_len, const struct ioe_identity *identity)
{
	struct registration r = {.public = {response, response_len, 0}};

	return conclude(&r, issue(&r, context, (struct ioe_field){master_key, master_key_len},
				  (struct ioe_field){request, request_len}, identity));
}

int ioe_login_issue(const struct ioe_login_context *context, uint8_t *response,
		    size_t *response_len, const uint8_t *master_key, size_t master_key_len,
		    const uint8_t *request, size_t request_len, const struct ioe_identity *identity)
{
	return login_clear_stack(master_key, master_key_len,
				 login_issue(context, response, response_len, master_key,
					     master_key_len, request, request_len, identity));
}

static int accept_response(struct registration *r, struct ioe_field pending,
			   struct ioe_field response)
{
	struct login_call *call = &r->call;
	uint8_t digest[LOGIN_HASH_SIZE];

	IOE_TRY(ioe_login_begin(call, IOE_TYPE_LOGIN_PENDING, pending));
	IOE_TRY(ioe_login_read_other(call, IOE_TYPE_LOGIN_RESPONSE, response));
	IOE_TRY(check_identity(call, PART(call->own, ID), PART(call->other, ID)));
	IOE_TRY(digest_client(call, digest, &call->own));
	if (memcmp(digest, PART(call->other, DIGEST).data, sizeof(digest)) != 0) {
		return IOE_ERR_MISMATCH;
	}
	PART(call->own, ID) = PART(call->other, ID);
	PART(call->own, CREDENTIAL) = PART(call->other, CREDENTIAL);
	if (call->suite->scheme->check_response != NULL) {
		IOE_TRY(call->suite->scheme->check_response(call));
	}
	return ioe_login_draft(call, &r->secret, IOE_TYPE_LOGIN_KEY, &call->own,
			       IOE_FIELDS(pending, response));
}

IOE_SECRET_FRAME static int login_accept(uint8_t *key, size_t *key_len, const uint8_t *pending,
					 size_t pending_len, const uint8_t *response,
					 size_t response_len)
{
	struct registration r = {.secret = {key, key_len, 0}};

	return conclude(&r, accept_response(&r, (struct ioe_field){pending, pending_len},
					    (struct ioe_field){response, response_len}));
}

int ioe_login_accept(uint8_t *key, size_t *key_len, const uint8_t *pending, size_t pending_len,
		     const uint8_t *response, size_t response_len)
{
	return login_clear_stack(
		pending, pending_len,
		login_accept(key, key_len, pending, pending_len, response, response_len));
}
