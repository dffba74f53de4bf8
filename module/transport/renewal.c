/* SPDX-License-Identifier: Apache-2.0 */

/* When a device needs new keys, and how it asks for them. */

#include <ioe/gsc.h>
#include <ioe/renewal.h>

#include "schemes/cls/enrol.h"
#include "schemes/cls/sign.h"
#include "schemes/cls/verify.h"
#include "schemes/policy.h"

#define GROUP_SIZE (IOE_GSC_GROUP_KEY_SIZE - IOE_FRAME_SIZE)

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
					    size_t *request_len, const uint8_t *authority,
					    size_t authority_len, const uint8_t *pending,
					    size_t pending_len)
{
	const struct cls_signer *state = (const struct cls_signer *)signer;
	uint8_t X[IOE_POINT_MAX_SIZE];
	struct cls_pending next;
	struct ioe_field M;

	if (!ioe_is_loaded(signer)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(read_authority(&M, state->suite, (struct ioe_field){authority, authority_len}));
	IOE_TRY(ioe_cls_read_pending(&next, (struct ioe_field){pending, pending_len}));
	if (next.suite != state->suite || !ioe_fields_equal(next.M, M) ||
	    !ioe_identity_has_name(ioe_kept(&state->id), next.name)) {
		return IOE_ERR_MISMATCH;
	}

	const size_t signed_len = IOE_HEADER_SIZE + cls_signer_size(state) + 2 * M.len;
	const size_t size = signed_len + cls_signature_size(state->suite);

	IOE_TRY(ioe_output_check_apart(
		request, request_len, size,
		IOE_FIELDS({authority, authority_len}, {pending, pending_len})));
	IOE_TRY(public_half(X, &next));
	ioe_record_write(request, IOE_TYPE_RENEWAL_REQUEST, state->suite->id,
			 IOE_FIELDS(CLS_SIGNER_FIELDS(state), M, {X, M.len}));
	IOE_TRY(ioe_cls_sign_object(state, rng, CLS_PURPOSE_RENEWAL, (struct ioe_field){0}, request,
				    signed_len));
	*request_len = size;
	return 0;
}

int ioe_renewal_request(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
			uint8_t *request, size_t *request_len, const uint8_t *authority,
			size_t authority_len, const uint8_t *pending, size_t pending_len)
{
	return ioe_clear_stack(CLS_DEPTH,
			       renewal_request(signer, rng, request, request_len, authority,
					       authority_len, pending, pending_len));
}

int ioe_renewal_verify(const struct ioe_cls_verifier *verifier, struct ioe_identity *device,
		       uint8_t *cls_request, size_t *cls_request_len, const uint8_t *authority,
		       size_t authority_len, const uint8_t *request, size_t request_len)
{
	const struct cls_verifier *state = (const struct cls_verifier *)verifier;
	const struct ioe_field whole = {request, request_len};
	struct ioe_reader reader;
	struct cls_claim claim;
	struct ioe_field M;

	if (!ioe_is_loaded(verifier) || device == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(read_authority(&M, state->suite, (struct ioe_field){authority, authority_len}));
	IOE_TRY(ioe_cls_read_start(state, &reader, IOE_TYPE_RENEWAL_REQUEST, request, request_len));
	ioe_cls_read_signer(state->suite, &reader, &claim);

	const struct ioe_field asked = ioe_read_field(&reader, M.len);
	const struct ioe_field X = ioe_read_field(&reader, M.len);

	ioe_read(&reader, cls_signature_size(state->suite));
	IOE_TRY(ioe_read_end(&reader));

	const struct ioe_field name = {claim.id.data, 1 + ioe_name_of(claim.id).len};

	IOE_TRY(ioe_output_check_apart(cls_request, cls_request_len,
				       IOE_FRAME_SIZE + name.len + X.len, &whole, 1));
	IOE_TRY(ioe_cls_hash_object(state, &claim, CLS_PURPOSE_RENEWAL, (struct ioe_field){0},
				    whole));
	IOE_TRY(ioe_cls_check(state, &claim));
	if (!ioe_fields_equal(asked, M)) {
		return IOE_ERR_STALE;
	}
	ioe_identity_decode(device, claim.id);
	*cls_request_len = ioe_record_write(cls_request, IOE_TYPE_CLS_REQUEST, state->suite->id,
					    IOE_FIELDS(name, X));
	return 0;
}
