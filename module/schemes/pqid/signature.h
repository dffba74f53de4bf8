/* SPDX-License-Identifier: Apache-2.0 */

/* What a pqid signature, login and bulletin share: signing under a label, and credentials. */

#ifndef IOE_SCHEMES_PQID_SIGNATURE_H_
#define IOE_SCHEMES_PQID_SIGNATURE_H_

#include "backends/pq/pq.h"
#include "schemes/login/scheme.h"

static inline const struct ioe_pq_signature *pqid_signature(const struct login_suite *suite)
{
	return suite->parameters[0];
}

/* Writes a key pair from the call's seed. */
int ioe_pqid_keygen(const struct login_call *call, uint8_t *public_key, uint8_t *secret_key);

/* The label keeps each purpose apart. The call's seed must depend on the secret key. */
int ioe_pqid_sign_fields(const struct login_call *call, uint8_t *signature,
			 const uint8_t *secret_key, const char *label,
			 const struct ioe_field *fields, size_t count);
int ioe_pqid_verify_fields(const struct login_suite *suite, const uint8_t *public_key,
			   const uint8_t *signature, const char *label,
			   const struct ioe_field *fields, size_t count);

#define PQID_CERTIFIED(fingerprint, id, public_key)                                                \
	"credential", IOE_FIELDS(fingerprint, id, public_key)

/* `holder` has an identity, a fingerprint, a client's public key and a credential. */
int ioe_pqid_check_credential(const struct login_record *holder, const uint8_t *anchor);
int ioe_pqid_digest_holder(const struct login_record *holder, uint8_t digest[LOGIN_HASH_SIZE]);

/* Something that a client signs. */
struct pqid_statement {
	const char *label;
	const uint8_t *time;
	struct ioe_field context, message;
};

int ioe_pqid_sign_statement(const struct login_call *call, uint8_t *signature,
			    const struct pqid_statement *statement);
int ioe_pqid_verify_statement(const struct login_record *holder, const uint8_t *signature,
			      const struct pqid_statement *statement);

#endif /* IOE_SCHEMES_PQID_SIGNATURE_H_ */
