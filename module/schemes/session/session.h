/* SPDX-License-Identifier: Apache-2.0 */

/* How a handshake hands over to a session, and the cipher that both use. */

#ifndef IOE_SCHEMES_SESSION_SESSION_H_
#define IOE_SCHEMES_SESSION_SESSION_H_

#include <ioe/session.h>

#include "backends/symmetric/symmetric.h"
#include "schemes/policy.h"
#include "schemes/window.h"

#ifdef CONFIG_IOE_SESSION_CCM
#define SESSION_CIPHER 2
#define session_seal   ioe_ccm_seal
#define session_open   ioe_ccm_open
#else
#define SESSION_CIPHER 1
#define session_seal   ioe_gcm_seal
#define session_open   ioe_gcm_open
#endif

typedef int session_cipher(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *ad,
			   size_t ad_len, const uint8_t *in, size_t len);

struct session {
	uint32_t loaded;
	uint32_t sent;
	const struct ioe_policy *policy;
	struct ioe_window window;
	struct ioe_aead_key sending, receiving;
	struct policy_peer peer;
};

void ioe_session_start(struct ioe_session *session, const struct ioe_policy *policy,
		       const struct policy_peer *peer, const struct ioe_aead_key *sending,
		       const struct ioe_aead_key *receiving);

#endif /* IOE_SCHEMES_SESSION_SESSION_H_ */
