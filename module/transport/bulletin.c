/* SPDX-License-Identifier: Apache-2.0 */

/* A bulletin is a signature, under a bare key of its own, on a copy of a policy. */

#include "transport/bulletin.h"

#include <string.h>

#include "arch/bytes.h"
#include "schemes/checks.h"
#include "schemes/policy.h"
#include "transport/issuing.h"

/* The root, the root before it, and the bulletin key before this one. */
#define TERM_SIGNERS_MAX 3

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

static int check_order(const struct ioe_policy *policy, uint64_t order)
{
	if ((uint32_t)order == 0 || order < ioe_policy_order(policy)) {
		return IOE_ERR_STALE;
	}
	return order == ioe_policy_order(policy) ? IOE_ERR_REPEATED : 0;
}

static int read_key(struct ioe_field *fields, struct bulletin_suite *suite, enum ioe_type type,
		    struct ioe_field record)
{
	struct ioe_reader reader;

	IOE_TRY(read_header(&reader, suite, type, record));
	*fields = ioe_read_field(&reader, type == IOE_TYPE_BULLETIN_KEY ? suite->secret_size
									: suite->public_size);
	return ioe_read_end(&reader);
}

IOE_SECRET_FRAME static int bulletin_issue(const struct ioe_policy *policy,
					   const struct ioe_rng *rng, uint8_t *bulletin,
					   size_t *bulletin_len, const uint8_t *key, size_t key_len,
					   uint32_t number)
{
	const struct policy *state = (const struct policy *)policy;
	uint8_t numbers[8];
	struct ioe_field entries;
	struct ioe_field secret;
	struct bulletin_suite suite;

	if (!ioe_is_loaded(policy)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(read_key(&secret, &suite, IOE_TYPE_BULLETIN_KEY, (struct ioe_field){key, key_len}));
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

	const int err = suite.sign(&suite, rng, bulletin, signed_len, secret.data);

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

IOE_SECRET_FRAME static int sign_term(const struct ioe_rng *rng, uint8_t *term, size_t *term_len,
				      const struct ioe_field records[3], uint32_t number)
{
	struct bulletin_suite suites[3];
	struct ioe_field keys[3];
	uint8_t number_bytes[4];

	for (size_t i = 0; i < 3; i++) {
		IOE_TRY(read_key(&keys[i], &suites[i],
				 i == 0 ? IOE_TYPE_BULLETIN_KEY : IOE_TYPE_BULLETIN_ISSUER,
				 records[i]));
		if (suites[i].id != suites[0].id) {
			return IOE_ERR_MISMATCH;
		}
	}

	const size_t signed_len = IOE_HEADER_SIZE + sizeof(number_bytes) + 2 * keys[1].len;

	IOE_TRY(ioe_output_check(term, term_len, signed_len + suites[0].signature_size));
	ioe_put_be32(number_bytes, number);
	ioe_record_write(term, IOE_TYPE_TERM, suites[0].id,
			 IOE_FIELDS({number_bytes, sizeof(number_bytes)}, keys[1], keys[2]));
	IOE_TRY(suites[0].sign(&suites[0], rng, term, signed_len, keys[0].data));
	*term_len = signed_len + suites[0].signature_size;
	return 0;
}

int ioe_bulletin_sign_term(const struct ioe_rng *rng, uint8_t *term, size_t *term_len,
			   const uint8_t *key, size_t key_len, uint32_t number,
			   const uint8_t *issuer, size_t issuer_len, const uint8_t *root,
			   size_t root_len)
{
	const struct ioe_field records[] = {{key, key_len}, {issuer, issuer_len}, {root, root_len}};
	const int err = sign_term(rng, term, term_len, records, number);

	return ioe_clear_stack(depth_of(ioe_suite_of(key, key_len, err)), err);
}

struct term {
	/* 0 if the bulletin has none. */
	uint32_t number;
	struct ioe_field issuer, root;
	struct ioe_field record;
	struct bulletin_suite suite;
};

/* It verifies nothing. */
static int read_term(struct term *term, struct ioe_field entries)
{
	struct ioe_reader reader;

	term->number = 0;
	if (ioe_policy_check_entries(entries) != 0 ||
	    !ioe_policy_next(&entries, POLICY_TERM, &term->record)) {
		return 0;
	}
	IOE_TRY(read_header(&reader, &term->suite, IOE_TYPE_TERM, term->record));
	term->number = ioe_read_be32(&reader);
	term->issuer = ioe_read_field(&reader, term->suite.public_size);
	term->root = ioe_read_field(&reader, term->suite.public_size);
	ioe_read(&reader, term->suite.signature_size);
	IOE_TRY(ioe_read_end(&reader));
	return term->number > 0 ? 0 : IOE_ERR_ENCODING;
}

/* While a key rolls over, it signs the term too, for the devices that know no later one. */
static int verify_term(const struct term *term, struct ioe_field entries, struct ioe_field PK)
{
	const size_t signed_len = term->record.len - term->suite.signature_size;
	struct ioe_field copy;

	for (int i = 0; i < TERM_SIGNERS_MAX && ioe_policy_next(&entries, POLICY_TERM, &copy);
	     i++) {
		if (copy.len == term->record.len &&
		    memcmp(copy.data, term->record.data, signed_len) == 0) {
			const int err = term->suite.verify(&term->suite, PK.data, copy);

			if (err == 0 || err == IOE_ERR_BACKEND) {
				return err;
			}
		}
	}
	return IOE_ERR_FORGED;
}

struct parts {
	struct bulletin_suite suite;
	uint32_t number, issued;
	struct ioe_field entries;
	struct term term;
};

/* It verifies nothing. */
static int read_parts(struct parts *parts, struct ioe_field bulletin)
{
	struct ioe_reader reader;

	IOE_TRY(read_header(&reader, &parts->suite, IOE_TYPE_BULLETIN, bulletin));
	parts->number = ioe_read_be32(&reader);
	parts->issued = ioe_read_be32(&reader);
	parts->entries = ioe_read_rest(&reader, parts->suite.signature_size);
	IOE_TRY(reader.error);
	IOE_TRY(ioe_input_check(parts->entries.data, parts->entries.len, IOE_BULLETIN_ENTRIES_MAX));
	return read_term(&parts->term, parts->entries);
}

int ioe_bulletin_apply(struct ioe_policy *policy, const uint8_t *issuer, size_t issuer_len,
		       const uint8_t *bulletin, size_t bulletin_len)
{
	const struct ioe_field whole = {bulletin, bulletin_len};
	struct bulletin_suite suite;
	struct parts offered;
	const struct term *term = &offered.term;
	struct ioe_field PK;

	if (!ioe_is_loaded(policy)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(read_key(&PK, &suite, IOE_TYPE_BULLETIN_ISSUER,
			 (struct ioe_field){issuer, issuer_len}));
	IOE_TRY(read_parts(&offered, whole));
	if (offered.suite.id != suite.id || (term->number > 0 && term->suite.id != suite.id)) {
		return IOE_ERR_MISMATCH;
	}

	const uint64_t order = (uint64_t)term->number << 32 | offered.number;

	/* A flooded bulletin arrives many times, so the number comes before the signature. */
	IOE_TRY(check_order(policy, order));
	if (term->number > 0 && !ioe_fields_equal(term->issuer, PK)) {
		IOE_TRY(verify_term(term, offered.entries, PK));
		PK = term->issuer;
	} else if (ioe_policy_has_retired(policy, IOE_KEY_ISSUER, suite.id, PK)) {
		return IOE_ERR_REVOKED;
	}
	IOE_TRY(suite.verify(&suite, PK.data, whole));
	return ioe_policy_replace(policy, order, offered.issued, offered.entries);
}

static int read_term_in_force(struct term *term, const struct ioe_policy *policy)
{
	struct ioe_field entries;

	IOE_TRY(ioe_policy_entries(policy, &entries));
	IOE_TRY(read_term(term, entries));
	return term->number > 0 ? 0 : IOE_ERR_NOT_FOUND;
}

static int write_issuer(uint8_t *issuer, size_t *issuer_len, const struct term *term,
			const struct ioe_field *key)
{
	IOE_TRY(ioe_output_check(issuer, issuer_len, IOE_FRAME_SIZE + key->len));
	*issuer_len = ioe_record_write(issuer, IOE_TYPE_BULLETIN_ISSUER, term->suite.id, key, 1);
	return 0;
}

int ioe_bulletin_signer(uint8_t *issuer, size_t *issuer_len, struct ioe_field bulletin)
{
	struct parts parts;

	IOE_TRY(read_parts(&parts, bulletin));
	IOE_TRY(parts.term.number > 0 ? 0 : IOE_ERR_NOT_FOUND);
	return write_issuer(issuer, issuer_len, &parts.term, &parts.term.issuer);
}

int ioe_bulletin_root(const struct ioe_policy *policy, uint8_t *root, size_t *root_len)
{
	struct term term;

	IOE_TRY(read_term_in_force(&term, policy));
	return write_issuer(root, root_len, &term, &term.root);
}

void ioe_bulletin_follow_term(const struct ioe_policy *policy, uint8_t *issuer, size_t issuer_len,
			      struct ioe_field bulletin)
{
	struct parts offered;
	struct term term;

	if (read_term_in_force(&term, policy) != 0 ||
	    issuer_len != IOE_FRAME_SIZE + term.root.len ||
	    issuer[IOE_HEADER_SIZE - 1] != term.suite.id) {
		return;
	}

	const bool is_same = read_parts(&offered, bulletin) == 0 && offered.term.number > 0 &&
			     ioe_fields_equal(offered.term.record, term.record);

	ioe_record_write(issuer, IOE_TYPE_BULLETIN_ISSUER, term.suite.id,
			 is_same ? &term.issuer : &term.root, 1);
}

int ioe_bulletin_classical(uint8_t *classical, size_t *classical_len, const uint8_t *bulletin,
			   size_t bulletin_len)
{
	struct ioe_field signature;
	struct parts both;

	IOE_TRY(read_parts(&both, (struct ioe_field){bulletin, bulletin_len}));
	IOE_TRY(ioe_policy_check_entries(both.entries));
	if (!ioe_policy_next(&both.entries, POLICY_CLASSICAL, &signature) || signature.len == 0) {
		return IOE_ERR_NOT_FOUND;
	}

	const struct ioe_field numbers = {bulletin + IOE_HEADER_SIZE, 8};
	const size_t size = IOE_HEADER_SIZE + numbers.len + both.entries.len + signature.len - 1;

	IOE_TRY(ioe_output_check(classical, classical_len, size));
	*classical_len = ioe_record_write(
		classical, IOE_TYPE_BULLETIN, signature.data[0],
		IOE_FIELDS(numbers, both.entries, {signature.data + 1, signature.len - 1}));
	return 0;
}

int ioe_bulletin_number(const struct ioe_policy *policy, uint32_t *number)
{
	if (!ioe_is_loaded(policy) || number == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	*number = ((const struct policy *)policy)->bulletin_number;
	return 0;
}
