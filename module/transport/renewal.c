/* SPDX-License-Identifier: Apache-2.0 */

/* When a device needs new keys, and how it asks for them. */

#include "transport/renewal.h"

#include <string.h>

#include <ioe/gsc.h>

#include "arch/bytes.h"
#include "schemes/cls/enrol.h"
#include "schemes/cls/sign.h"
#include "schemes/cls/verify.h"
#include "schemes/policy.h"

#define GROUP_SIZE (IOE_GSC_GROUP_KEY_SIZE - IOE_FRAME_SIZE)
/* To an earlier release, this says that it lacks keys. */
#define MOVES_OVER 2

/* Both kinds of key end with the fields of the anchor that they rest on. */
static int check_anchor(bool *is_due, const struct ioe_policy *policy, enum ioe_key_role role,
			enum ioe_type type, struct ioe_reader *key, size_t size)
{
	ioe_read_rest(key, size + IOE_CHECKSUM_SIZE);

	const struct ioe_field own = ioe_read_field(key, size);
	const struct ioe_field listed = ioe_policy_current_key(policy, role, type);

	IOE_TRY(ioe_read_end(key));
	*is_due |= listed.len > 0 && !ioe_fields_equal(listed, own);
	return 0;
}

IOE_SECRET_FRAME static int renewal_is_due(const struct ioe_policy *policy, bool *is_due,
					   uint32_t margin, const uint8_t *key, size_t key_len,
					   const uint8_t *member_key, size_t member_key_len)
{
	const struct cls_suite *suite;
	struct ioe_reader reader;
	struct ioe_field entries;
	bool due = false;

	if (is_due == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_policy_entries(policy, &entries));
	IOE_TRY(ioe_cls_read_header(&reader, &suite, IOE_TYPE_CLS_KEY, key, key_len));

	const struct ioe_field id = ioe_read_identity(&reader);

	IOE_TRY(check_anchor(&due, policy, IOE_KEY_AUTHORITY, IOE_TYPE_CLS_AUTHORITY, &reader,
			     suite->point_size));
	if (member_key_len > 0) {
		ioe_read_start(&reader, IOE_TYPE_GSC_MEMBER_KEY, 1, member_key, member_key_len);
		IOE_TRY(check_anchor(&due, policy, IOE_KEY_GROUP, IOE_TYPE_GSC_GROUP_KEY, &reader,
				     GROUP_SIZE));
	}

	const uint32_t expires = ioe_expiry_of(id);

	*is_due = due || (expires != 0 && (uint64_t)ioe_policy_time(policy) + margin >= expires);
	return 0;
}

int ioe_renewal_is_due(const struct ioe_policy *policy, bool *is_due, uint32_t margin,
		       const uint8_t *key, size_t key_len, const uint8_t *member_key,
		       size_t member_key_len)
{
	return ioe_clear_stack(SESSION_DEPTH, renewal_is_due(policy, is_due, margin, key, key_len,
							     member_key, member_key_len));
}

static int read_authority(struct ioe_field *M, const struct cls_suite *suite,
			  struct ioe_field authority)
{
	struct ioe_reader reader;
	const struct cls_suite *its_suite;

	IOE_TRY(ioe_cls_read_header(&reader, &its_suite, IOE_TYPE_CLS_AUTHORITY, authority.data,
				    authority.len));
	*M = ioe_read_field(&reader, its_suite->point_size);
	IOE_TRY(ioe_read_end(&reader));
	return its_suite == suite ? 0 : IOE_ERR_MISMATCH;
}

static int public_half(uint8_t *X, const struct cls_pending *pending)
{
	struct ioe_scalar x;
	int err = ioe_scalar_decode_key(pending->suite->domain.order, &x, pending->x.data);

	if (err == 0) {
		err = ioe_cls_public_point(pending->suite, X, &x);
	}
	ioe_wipe(&x, sizeof(x));
	return err;
}

IOE_SECRET_FRAME static int renewal_request(const struct ioe_cls_signer *signer,
					    const struct ioe_rng *rng, uint8_t *request,
					    size_t *request_len, struct ioe_field authority,
					    struct ioe_field pending,
					    const struct ioe_renewal_details *details)
{
	const struct cls_signer *state = (const struct cls_signer *)signer;
	const struct ioe_field login = details->login_request;
	uint8_t numbers[5] = {[4] = details->moves_over ? MOVES_OVER : details->lacks_keys};
	const struct ioe_field date = {numbers, details->is_dated ? sizeof(numbers) : 0};
	uint8_t X[IOE_POINT_MAX_SIZE];
	struct cls_pending next;
	struct ioe_field M;

	if (!ioe_is_loaded(signer)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(read_authority(&M, state->suite, authority));
	IOE_TRY(ioe_cls_read_pending(&next, pending));
	if (next.suite != state->suite || !ioe_fields_equal(next.M, M) ||
	    !ioe_identity_has_name(ioe_kept(&state->id), next.name)) {
		return IOE_ERR_MISMATCH;
	}

	const size_t head_len = IOE_HEADER_SIZE + cls_signer_size(state) + 2 * M.len + date.len;
	const size_t size = head_len + login.len + cls_signature_size(state->suite);

	IOE_TRY(ioe_output_check_apart(request, request_len, size, IOE_FIELDS(authority, pending)));
	IOE_TRY(public_half(X, &next));
	if (login.len > 0) {
		memmove(request + head_len, login.data, login.len);
	}
	ioe_put_be32(numbers, details->time);
	ioe_record_write(
		request,
		details->is_dated ? IOE_TYPE_DATED_RENEWAL_REQUEST : IOE_TYPE_RENEWAL_REQUEST,
		state->suite->id, IOE_FIELDS(CLS_SIGNER_FIELDS(state), M, {X, M.len}, date));
	IOE_TRY(ioe_cls_sign_object(state, rng, CLS_PURPOSE_RENEWAL, (struct ioe_field){0}, request,
				    head_len + login.len));
	*request_len = size;
	return 0;
}

int ioe_renewal_request_with(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
			     uint8_t *request, size_t *request_len, struct ioe_field authority,
			     struct ioe_field pending, const struct ioe_renewal_details *details)
{
	return ioe_clear_stack(CLS_DEPTH, renewal_request(signer, rng, request, request_len,
							  authority, pending, details));
}

int ioe_renewal_request(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
			uint8_t *request, size_t *request_len, const uint8_t *authority,
			size_t authority_len, const uint8_t *pending, size_t pending_len)
{
	return ioe_renewal_request_with(
		signer, rng, request, request_len, (struct ioe_field){authority, authority_len},
		(struct ioe_field){pending, pending_len}, &(struct ioe_renewal_details){0});
}

struct request {
	const struct cls_suite *suite;
	struct cls_claim claim;
	struct ioe_field M, X;
	struct ioe_renewal_details details;
};

static int parse(struct request *request, struct ioe_field whole)
{
	const bool is_dated = whole.data != NULL && whole.len > 0 &&
			      whole.data[0] == IOE_TYPE_DATED_RENEWAL_REQUEST;
	struct ioe_reader reader;

	IOE_TRY(ioe_cls_read_header(&reader, &request->suite,
				    is_dated ? IOE_TYPE_DATED_RENEWAL_REQUEST
					     : IOE_TYPE_RENEWAL_REQUEST,
				    whole.data, whole.len));
	ioe_cls_read_signer(request->suite, &reader, &request->claim);
	request->M = ioe_read_field(&reader, request->suite->point_size);
	request->X = ioe_read_field(&reader, request->suite->point_size);

	const uint8_t *date = ioe_read(&reader, is_dated ? 5 : 0);
	const struct ioe_field login = ioe_read_rest(&reader, cls_signature_size(request->suite));

	IOE_TRY(reader.error);
	if (login.len > 0 && !is_dated) {
		return IOE_ERR_LENGTH;
	}
	request->details = (struct ioe_renewal_details){is_dated, is_dated ? ioe_get_be32(date) : 0,
							is_dated && date[4] != 0,
							is_dated && date[4] == MOVES_OVER, login};
	return 0;
}

int ioe_renewal_read(struct ioe_renewal_details *details, const uint8_t *request, size_t len)
{
	struct request parsed;

	IOE_TRY(parse(&parsed, (struct ioe_field){request, len}));
	*details = parsed.details;
	return 0;
}

int ioe_renewal_verify(const struct ioe_cls_verifier *verifier, struct ioe_identity *device,
		       uint8_t *cls_request, size_t *cls_request_len, const uint8_t *authority,
		       size_t authority_len, const uint8_t *request, size_t request_len)
{
	const struct cls_verifier *state = (const struct cls_verifier *)verifier;
	const struct ioe_field whole = {request, request_len};
	struct request asked;
	struct ioe_field M;

	if (!ioe_is_loaded(verifier) || device == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(read_authority(&M, state->suite, (struct ioe_field){authority, authority_len}));
	IOE_TRY(parse(&asked, whole));
	if (asked.suite != state->suite) {
		return IOE_ERR_MISMATCH;
	}

	const struct ioe_field name = {asked.claim.id.data, 1 + ioe_name_of(asked.claim.id).len};

	IOE_TRY(ioe_output_check_apart(cls_request, cls_request_len,
				       IOE_FRAME_SIZE + name.len + asked.X.len, &whole, 1));
	IOE_TRY(ioe_cls_hash_object(state, &asked.claim, CLS_PURPOSE_RENEWAL, (struct ioe_field){0},
				    whole));
	IOE_TRY(ioe_cls_check(state, &asked.claim));
	if (!ioe_fields_equal(asked.M, M)) {
		return IOE_ERR_STALE;
	}
	ioe_identity_decode(device, asked.claim.id);
	*cls_request_len = ioe_record_write(cls_request, IOE_TYPE_CLS_REQUEST, state->suite->id,
					    IOE_FIELDS(name, asked.X));
	return 0;
}
