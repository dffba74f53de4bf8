/* SPDX-License-Identifier: Apache-2.0 */

/* A BLS signature on each reading, under a key that the gateway keeps. Copy this to add a scheme.
 */

#include <string.h>

#include <ioe/bls.h>

#include "registered.h"

static int request(const struct ioe_rng *rng, void *secret, uint8_t *public_key)
{
	const int err = ioe_bls_keygen(rng, secret);

	return err != 0 ? err : ioe_bls_public_key(public_key, secret, IOE_BLS_SECRET_KEY_SIZE);
}

static int admit(void *peer, const uint8_t *public_key)
{
	return ioe_bls_peer_load(peer, IOE_BLS_BASIC, public_key, IOE_BLS_PUBLIC_KEY_SIZE, NULL, 0);
}

static int protect(const struct ioe_rng *rng, uint8_t *message, const void *secret,
		   const uint8_t *content, size_t content_len)
{
	(void)rng;
	memcpy(message + IOE_BLS_SIGNATURE_SIZE, content, content_len);
	return ioe_bls_sign(message, IOE_BLS_BASIC, secret, IOE_BLS_SECRET_KEY_SIZE, content,
			    content_len);
}

static int check(uint8_t *content, size_t content_len, const void *peer, const uint8_t *message)
{
	memcpy(content, message + IOE_BLS_SIGNATURE_SIZE, content_len);
	return ioe_bls_verify(peer, message, IOE_BLS_SIGNATURE_SIZE, content, content_len);
}

const struct ioe_registered ioe_registered = {
	.secret_size = IOE_BLS_SECRET_KEY_SIZE,
	.request_size = IOE_BLS_PUBLIC_KEY_SIZE,
	.peer_size = sizeof(struct ioe_bls_peer),
	.overhead = IOE_BLS_SIGNATURE_SIZE,
	.request = request,
	.admit = admit,
	.protect = protect,
	.check = check,
};
