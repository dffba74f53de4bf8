/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Identity-based key agreement on BLS12-381. An identity is its own public key, so a node needs
 * only its key and the server's name. See keys.h for the conventions, and session.h for the rest
 * of a handshake.
 *
 * The authority computes every key, so it can pose as anyone. It cannot read recorded sessions.
 */

#ifndef IOE_IDKA_H_
#define IOE_IDKA_H_

#include <ioe/session.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A node connects to a server. One key cannot play the other role. */
enum ioe_idka_role {
	/** Begins handshakes. */
	IOE_IDKA_NODE = 1,
	/** Answers them. */
	IOE_IDKA_SERVER = 2,
};

/** The size of the authority's secret. */
#define IOE_IDKA_MASTER_KEY_SIZE 39
/** A size that suffices for a key of either role and any name. */
#define IOE_IDKA_KEY_MAX_SIZE    (103 + IOE_IDENTITY_MAX_SIZE)

/** Stack that any call here, and its handshake, needs on a Cortex-M, apart from the generator's. */
#define IOE_IDKA_STACK_SIZE 18432

/** A loaded node key. Secret: ioe_wipe() it when done. */
struct ioe_idka_node {
	uint64_t opaque[47];
};

/** A loaded server key. Secret: ioe_wipe() it when done. */
struct ioe_idka_server {
	uint64_t opaque[83];
};

/**
 * Creates an authority. It has no public key.
 *
 * @param rng The random generator.
 * @param master_key Receives its secret. Whoever holds that has every identity's key.
 */
int ioe_idka_setup(const struct ioe_rng *rng, uint8_t master_key[IOE_IDKA_MASTER_KEY_SIZE]);

/**
 * Computes an identity's key. The same inputs always give the same key, so replace a stolen one
 * under a new generation.
 *
 * @param key Receives the key, which is secret. Deliver it over a confidential, authenticated
 *        channel.
 * @param key_len The buffer's size on entry, and the length written on success.
 * @param master_key The authority's secret.
 * @param master_key_len Its length in bytes.
 * @param role Which side of a handshake the key is for.
 * @param identity Who is to hold it.
 */
int ioe_idka_extract(uint8_t *key, size_t *key_len, const uint8_t *master_key,
		     size_t master_key_len, enum ioe_idka_role role,
		     const struct ioe_identity *identity);

/**
 * Checks a node's key, and loads it.
 *
 * @param node Receives the loaded key.
 * @param key What ioe_idka_extract() made.
 * @param key_len Its length in bytes.
 * @retval IOE_ERR_TYPE The key is a server's.
 */
int ioe_idka_node_load(struct ioe_idka_node *node, const uint8_t *key, size_t key_len);

/**
 * Checks a server's key, and loads it.
 *
 * @param server Receives the loaded key.
 * @param key What ioe_idka_extract() made.
 * @param key_len Its length in bytes.
 * @retval IOE_ERR_TYPE The key is a node's.
 */
int ioe_idka_server_load(struct ioe_idka_server *server, const uint8_t *key, size_t key_len);

/**
 * Starts a handshake with a server.
 *
 * @param handshake Receives this side's state.
 * @param node This device's key, lent for the handshake's life.
 * @param policy May be NULL. It is lent for the life of the handshake and its session.
 * @param rng The random generator.
 * @param server_name The server's name. It may be in any generation that the policy accepts.
 * @param server_name_len Its length in bytes.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 */
int ioe_idka_connect(struct ioe_handshake *handshake, const struct ioe_idka_node *node,
		     const struct ioe_policy *policy, const struct ioe_rng *rng,
		     const uint8_t *server_name, size_t server_name_len, const uint8_t *ad,
		     size_t ad_len);

/**
 * Prepares to answer one node. The server judges the name in the first message before any costly
 * check, so a refusal of that message does not show that it was authentic.
 *
 * @param handshake Receives this side's state.
 * @param server This device's key, lent for the handshake's life.
 * @param policy May be NULL. It is lent for the life of the handshake and its session.
 * @param rng The random generator.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 */
int ioe_idka_listen(struct ioe_handshake *handshake, const struct ioe_idka_server *server,
		    const struct ioe_policy *policy, const struct ioe_rng *rng, const uint8_t *ad,
		    size_t ad_len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_IDKA_H_ */
