/* SPDX-License-Identifier: Apache-2.0 */

/* A pqid hello that has only the hash of a public key and a credential that its provider keeps. */

#ifndef IOE_SCHEMES_LOGIN_SHORT_HELLO_H_
#define IOE_SCHEMES_LOGIN_SHORT_HELLO_H_

#include <ioe/login.h>

#include "schemes/policy.h"

/* `certified` is a public key and its credential. What is recalled is verified like any other. */
struct login_clients {
	/* By the name in that ID. IOE_ERR_NOT_FOUND unless it has just `len` bytes. */
	int (*recall)(void *context, struct ioe_field id, uint8_t *certified, size_t len);
	/* For a whole hello that has passed every check. */
	int (*remember)(void *context, const struct policy_peer *client,
			struct ioe_field certified);
	void *context;
};

/* As ioe_login_start(). IOE_ERR_UNSUPPORTED in cid and lpqs. */
int ioe_login_start_short(struct ioe_login *login, const struct ioe_login_context *context,
			  uint8_t *hello, size_t *hello_len, const uint8_t *key, size_t key_len,
			  const uint8_t *provider, size_t provider_len, const uint8_t *ad,
			  size_t ad_len, const uint8_t *message, size_t message_len);

/*
 * As ioe_login_validate(), which it is if `clients` is NULL. Otherwise it takes either hello, and
 * gives IOE_ERR_NOT_FOUND if only the whole one will do.
 */
int ioe_login_validate_among(struct ioe_login *login, const struct ioe_login_context *context,
			     const struct login_clients *clients, struct ioe_login_cache *cache,
			     uint8_t *answer, size_t *answer_len, const uint8_t *key,
			     size_t key_len, const uint8_t *ad, size_t ad_len, const uint8_t *hello,
			     size_t hello_len);

#endif /* IOE_SCHEMES_LOGIN_SHORT_HELLO_H_ */
