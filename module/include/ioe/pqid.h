/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Post-quantum signatures by name, with the keys of login.h. The credential travels in the
 * signature, so a verifier needs only the authority. They need IOE_PQID_STACK_SIZE.
 */

#ifndef IOE_PQID_H_
#define IOE_PQID_H_

#include <ioe/login.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Signs a message.
 *
 * @param rng The random generator.
 * @param signature Receives at most IOE_PQID_SIGNATURE_MAX_SIZE bytes. It must not overlap an
 *        input.
 * @param signature_len The buffer's size on entry, and the length written on success.
 * @param key The signer's key, from ioe_login_accept().
 * @param key_len Its length in bytes.
 * @param time The signer's own word on when it signed, as a Unix time, or 0.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param message The message.
 * @param message_len Its length in bytes.
 */
int ioe_pqid_sign(const struct ioe_rng *rng, uint8_t *signature, size_t *signature_len,
		  const uint8_t *key, size_t key_len, uint32_t time, const uint8_t *ad,
		  size_t ad_len, const uint8_t *message, size_t message_len);

/**
 * Verifies a signature, and says who made it.
 *
 * @param policy Says who is revoked or has expired, and may be NULL.
 * @param signer Receives who signed. Check that this name and these rights may send this message.
 * @param time Receives the time that the signer gave.
 * @param authority The authority's public record.
 * @param authority_len Its length in bytes.
 * @param signature The signature.
 * @param signature_len Its length in bytes.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param message The message.
 * @param message_len Its length in bytes.
 * @retval IOE_ERR_CREDENTIAL The credential is not this authority's, or was altered.
 * @retval IOE_ERR_FORGED The credential's key did not sign this.
 * @return Also the errors of ioe_policy_check(), for the signer.
 */
int ioe_pqid_verify(const struct ioe_policy *policy, struct ioe_identity *signer, uint32_t *time,
		    const uint8_t *authority, size_t authority_len, const uint8_t *signature,
		    size_t signature_len, const uint8_t *ad, size_t ad_len, const uint8_t *message,
		    size_t message_len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_PQID_H_ */
