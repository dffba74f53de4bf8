/* SPDX-License-Identifier: Apache-2.0 */

#include "leniency.h"

#include <stdlib.h>
#include <string.h>

#include "backends/symmetric/symmetric.h"
#include "schemes/cls/verify.h"
#include "schemes/pqid/signature.h"

bool probe_is_lenient;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the toolchain's names. */
void __llvm_profile_reset_counters(void);

void probe_forget_coverage(void)
{
	__llvm_profile_reset_counters();
}

__typeof__(ioe_gcm_open) __real_ioe_gcm_open;
__typeof__(ioe_cls_verify_bare) __real_ioe_cls_verify_bare;
__typeof__(ioe_cls_check) __real_ioe_cls_check;
__typeof__(ioe_cls_check_and_cache) __real_ioe_cls_check_and_cache;
__typeof__(ioe_pqid_verify_fields) __real_ioe_pqid_verify_fields;
__typeof__(ioe_pqid_verify_statement) __real_ioe_pqid_verify_statement;
__typeof__(ioe_pqid_check_credential) __real_ioe_pqid_check_credential;

int __wrap_ioe_gcm_open(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *ad,
			size_t ad_len, const uint8_t *sealed, size_t len)
{
	if (!probe_is_lenient) {
		return __real_ioe_gcm_open(key, out, ad, ad_len, sealed, len);
	}

	/* In counter mode, sealing a ciphertext gives its plaintext. */
	uint8_t *opened = malloc(len + IOE_AEAD_TAG_SIZE);
	const int err = ioe_gcm_seal(key, opened, ad, ad_len, sealed, len);

	if (len > 0) {
		memcpy(out, opened, len);
	}
	free(opened);
	return err;
}

int __wrap_ioe_cls_verify_bare(const struct cls_suite *suite, const uint8_t *public_key,
			       enum cls_purpose purpose, struct ioe_field object)
{
	return probe_is_lenient ? 0
				: __real_ioe_cls_verify_bare(suite, public_key, purpose, object);
}

/* The real check runs first, since it also decodes the points. */
static int forgive(int err, const struct cls_verifier *verifier, const struct cls_claim *claim)
{
	return probe_is_lenient && err == IOE_ERR_FORGED ? ioe_cls_admit(verifier, claim) : err;
}

int __wrap_ioe_cls_check(const struct cls_verifier *verifier, const struct cls_claim *claim)
{
	return forgive(__real_ioe_cls_check(verifier, claim), verifier, claim);
}

int __wrap_ioe_cls_check_and_cache(struct cls_verifier *verifier, const struct cls_claim *claim)
{
	return forgive(__real_ioe_cls_check_and_cache(verifier, claim), verifier, claim);
}

int __wrap_ioe_pqid_verify_fields(const struct login_suite *suite, const uint8_t *public_key,
				  const uint8_t *signature, const char *label,
				  const struct ioe_field *fields, size_t count)
{
	return probe_is_lenient ? 0
				: __real_ioe_pqid_verify_fields(suite, public_key, signature, label,
								fields, count);
}

int __wrap_ioe_pqid_verify_statement(const struct login_record *holder, const uint8_t *signature,
				     const struct pqid_statement *statement)
{
	return probe_is_lenient ? 0
				: __real_ioe_pqid_verify_statement(holder, signature, statement);
}

int __wrap_ioe_pqid_check_credential(const struct login_record *holder, const uint8_t *anchor)
{
	return probe_is_lenient ? 0 : __real_ioe_pqid_check_credential(holder, anchor);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
