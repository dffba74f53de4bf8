/* SPDX-License-Identifier: Apache-2.0 */

/* What only an authority adds to a bulletin, and a gateway takes out. */

#ifndef IOE_TRANSPORT_ISSUING_H_
#define IOE_TRANSPORT_ISSUING_H_

#include <ioe/transport.h>

#define IOE_TERM_MAX_SIZE (2 * IOE_BULLETIN_ISSUER_MAX_SIZE + IOE_BULLETIN_MAX_OVERHEAD)

/* `key` is a root, which ioe_bulletin_keygen() makes too. All three are of one suite. */
int ioe_bulletin_sign_term(const struct ioe_rng *rng, uint8_t *term, size_t *term_len,
			   const uint8_t *key, size_t key_len, uint32_t number,
			   const uint8_t *issuer, size_t issuer_len, const uint8_t *root,
			   size_t root_len);

/* Encrypts the revoked members of a policy that is to be issued under that number. */
int ioe_bulletin_hide(struct ioe_policy *policy, const uint8_t *receiver_key,
		      size_t receiver_key_len, uint32_t number);

/*
 * The bulletin that a mixed fleet's post-quantum one holds for the other devices: the same number
 * and time, and the entries after a POLICY_CLASSICAL. It verifies nothing.
 */
int ioe_bulletin_classical(uint8_t *classical, size_t *classical_len, const uint8_t *bulletin,
			   size_t bulletin_len);

#endif /* IOE_TRANSPORT_ISSUING_H_ */
