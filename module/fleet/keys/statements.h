/* SPDX-License-Identifier: Apache-2.0 */

/* Signing and verifying in a party's name, with a handle of cls or of pqid. */

#ifndef IOE_FLEET_KEYS_STATEMENTS_H_
#define IOE_FLEET_KEYS_STATEMENTS_H_

#include "fleet/keys/keys.h"
#include "fleet/keys/post_quantum.h"

/* These two take IOE_HANDLE_KEY for the login key, where that is what signs. */
int ioe_key_identity(struct ioe_device *device, struct ioe_identity *identity, ioe_handle key);
/* With pqid, only in the slow lane. */
int ioe_key_sign(struct ioe_device *device, ioe_handle key, uint8_t *out, size_t *out_len,
		 const struct ioe_statement *statement);

/* As ioe_key_load_anchor(). After the current login authority comes the one before it. */
int ioe_key_load_verifier(struct ioe_verifier *verifier, struct job *job, uint32_t key);

#endif /* IOE_FLEET_KEYS_STATEMENTS_H_ */
