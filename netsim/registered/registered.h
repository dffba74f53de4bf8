/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A file NAME.c in this folder that defines `ioe_registered` is the scheme NAME. `make bench`
 * measures it on the Cortex-M4, as registered.NAME.*, and `ioe sim` runs it at those costs.
 * It may use the C library and ours. Each call returns 0 on success.
 *
 * A study adds six bytes of sender and counter to the content, and the benchmark's content has up
 * to 4,160 bytes. A scheme with a handshake needs a class in netsim/model/schemes instead.
 */

#ifndef IOE_REGISTERED_H_
#define IOE_REGISTERED_H_

#include <ioe/keys.h>

/* The most that each size below may be. */
#define IOE_REGISTERED_SIZE_MAX 16384

struct ioe_registered {
	/* What a device keeps, what it sends to enrol, and what the gateway then keeps of it. */
	size_t secret_size;
	size_t request_size;
	size_t peer_size;
	/* A message is this much longer than its content. */
	size_t overhead;

	int (*request)(const struct ioe_rng *rng, void *secret, uint8_t *request);
	int (*admit)(void *peer, const uint8_t *request);
	int (*protect)(const struct ioe_rng *rng, uint8_t *message, const void *secret,
		       const uint8_t *content, size_t content_len);
	/* It must fail unless the message is authentic. The caller deals with replays. */
	int (*check)(uint8_t *content, size_t content_len, const void *peer,
		     const uint8_t *message);
};

extern const struct ioe_registered ioe_registered;

#endif /* IOE_REGISTERED_H_ */
