/* SPDX-License-Identifier: Apache-2.0 */

/* A bulletin is a signature, under a bare key of its own, on a copy of a policy. */

#include "transport/bulletin.h"

#include "arch/bytes.h"
#include "schemes/checks.h"
#include "schemes/policy.h"

static int find_suite(struct bulletin_suite *suite, unsigned int id)
{
#ifdef CONFIG_IOE_CLS
	if (ioe_bulletin_cls_suite(suite, id)) {
		return 0;
	}
#endif
#ifdef CONFIG_IOE_PQID
	if (ioe_bulletin_pqid_suite(suite, id)) {
		return 0;
	}
#endif
	return IOE_ERR_UNSUPPORTED;
}

static size_t depth_of(unsigned int id)
{
	struct bulletin_suite suite;

	return find_suite(&suite, id) == 0 ? suite.depth : SESSION_DEPTH;
}

static int read_header(struct ioe_reader *reader, struct bulletin_suite *suite, enum ioe_type type,
		       struct ioe_field record)
{
	const uint8_t id = ioe_read_header(reader, type, record.data, record.len);

	IOE_TRY(reader->error);
	return find_suite(suite, id);
}

IOE_SECRET_FRAME static int bulletin_keygen(const struct ioe_rng *rng, uint8_t *key,
					    size_t *key_len, uint8_t *issuer, size_t *issuer_len,
					    unsigned int suite)
{
	struct bulletin_suite found;

	IOE_TRY(find_suite(&found, suite));
	return found.keygen(&found, rng, key, key_len, issuer, issuer_len);
}

int ioe_bulletin_keygen(const struct ioe_rng *rng, uint8_t *key, size_t *key_len, uint8_t *issuer,
			size_t *issuer_len, unsigned int suite)
{
	return ioe_clear_stack(depth_of(suite),
			       bulletin_keygen(rng, key, key_len, issuer, issuer_len, suite));
}

static int check_number(const struct policy *policy, uint32_t number)
{
	if (number > policy->bulletin_number) {
		return 0;
	}
	return number == policy->bulletin_number && number > 0 ? IOE_ERR_REPEATED : IOE_ERR_STALE;
}

IOE_SECRET_FRAME static int bulletin_issue(const struct ioe_policy *policy,
					   const struct ioe_rng *rng, uint8_t *bulletin,
					   size_t *bulletin_len, const uint8_t *key, size_t key_len,
					   uint32_t number)
{
	const struct policy *state = (const struct policy *)policy;
	uint8_t numbers[8];
	struct ioe_field entries;
	struct bulletin_suite suite;
	struct ioe_reader reader;

	if (!ioe_is_loaded(policy)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(read_header(&reader, &suite, IOE_TYPE_BULLETIN_KEY,
			    (struct ioe_field){key, key_len}));

	const uint8_t *secret = ioe_read(&reader, suite.secret_size);

	IOE_TRY(ioe_read_end(&reader));
	/* Its entries could be neither dropped nor told from the authority's own. */
	if (number == 0 || state->bulletin_number != 0) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_policy_entries(policy, &entries));
	IOE_TRY(ioe_input_check(entries.data, entries.len, IOE_BULLETIN_ENTRIES_MAX));
	if (state->now == 0) {
		return IOE_ERR_NO_TIME;
	}

	const size_t signed_len = IOE_HEADER_SIZE + sizeof(numbers) + entries.len;
	const size_t size = signed_len + suite.signature_size;

	IOE_TRY(ioe_output_check_apart(bulletin, bulletin_len, size,
				       IOE_FIELDS({key, key_len}, entries)));
	ioe_put_be32(numbers, number);
	ioe_put_be32(numbers + 4, state->now);
	ioe_record_write(bulletin, IOE_TYPE_BULLETIN, suite.id,
			 IOE_FIELDS({numbers, sizeof(numbers)}, entries));

	const int err = suite.sign(&suite, rng, bulletin, signed_len, secret);

	if (err == 0) {
		*bulletin_len = size;
	} else {
		ioe_wipe(bulletin, size);
	}
	return err;
}

int ioe_bulletin_issue(const struct ioe_policy *policy, const struct ioe_rng *rng,
		       uint8_t *bulletin, size_t *bulletin_len, const uint8_t *key, size_t key_len,
		       uint32_t number)
{
	const int err = bulletin_issue(policy, rng, bulletin, bulletin_len, key, key_len, number);

	return ioe_clear_stack(depth_of(ioe_suite_of(key, key_len, err)), err);
}

int ioe_bulletin_apply(struct ioe_policy *policy, const uint8_t *issuer, size_t issuer_len,
		       const uint8_t *bulletin, size_t bulletin_len)
{
	const struct ioe_field whole = {bulletin, bulletin_len};
	struct bulletin_suite suite;
	struct bulletin_suite signed_in;
	struct ioe_reader reader;

	if (!ioe_is_loaded(policy)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(read_header(&reader, &suite, IOE_TYPE_BULLETIN_ISSUER,
			    (struct ioe_field){issuer, issuer_len}));

	const struct ioe_field PK = ioe_read_field(&reader, suite.public_size);

	IOE_TRY(ioe_read_end(&reader));
	IOE_TRY(read_header(&reader, &signed_in, IOE_TYPE_BULLETIN, whole));

	const uint32_t number = ioe_read_be32(&reader);
	const uint32_t issued = ioe_read_be32(&reader);
	const struct ioe_field entries = ioe_read_rest(&reader, signed_in.signature_size);

	IOE_TRY(reader.error);
	IOE_TRY(ioe_input_check(entries.data, entries.len, IOE_BULLETIN_ENTRIES_MAX));
	if (signed_in.id != suite.id) {
		return IOE_ERR_MISMATCH;
	}
	/* A flooded bulletin arrives many times, so the number comes before the signature. */
	IOE_TRY(check_number((const struct policy *)policy, number));
	if (ioe_policy_has_retired(policy, IOE_KEY_ISSUER, suite.id, PK)) {
		return IOE_ERR_REVOKED;
	}
	IOE_TRY(suite.verify(&suite, PK.data, whole));
	return ioe_policy_replace(policy, number, issued, entries);
}

int ioe_bulletin_number(const struct ioe_policy *policy, uint32_t *number)
{
	if (!ioe_is_loaded(policy) || number == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	*number = ((const struct policy *)policy)->bulletin_number;
	return 0;
}
