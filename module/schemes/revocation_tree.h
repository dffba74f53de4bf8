/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Revoked names that a bulletin has no room for. It holds the root of a hash tree, whose leaves are
 * the gaps between their sorted keys. A proof is one gap, with the hashes above it.
 */

#ifndef IOE_SCHEMES_REVOCATION_TREE_H_
#define IOE_SCHEMES_REVOCATION_TREE_H_

#include <ioe/policy.h>

#include "wire/record.h"

#define IOE_TREE_KEY_SIZE  16
#define IOE_TREE_HASH_SIZE 32
#define IOE_TREE_NAMES_MAX 1000000UL

struct ioe_tree_name {
	uint8_t key[IOE_TREE_KEY_SIZE];
	/* The last that is revoked. */
	uint8_t generation[4];
};

/* No key between these two is revoked. */
struct ioe_tree_gap {
	struct ioe_tree_name low;
	uint8_t high[IOE_TREE_KEY_SIZE];
};

/* A whole tree, at an authority or a gateway. */
struct ioe_tree {
	/* In the order of their keys. */
	const struct ioe_tree_name *names;
	size_t count;
	/* Each level after the one below it. There are at most 2 count + 22 hashes. */
	uint8_t *hashes;
	uint8_t root[IOE_TREE_HASH_SIZE];
};

/* What a verifier knows of a tree: the gap of the latest proof, or else all its names. */
struct ioe_tree_view {
	struct ioe_tree_gap gap;
	const struct ioe_tree_name *names;
	size_t count;
};

int ioe_tree_key(uint8_t key[IOE_TREE_KEY_SIZE], const uint8_t *name, size_t name_len);
/* Sets the hashes and the root. IOE_ERR_ENCODING if the names are out of order. */
int ioe_tree_build(struct ioe_tree *tree);
int ioe_tree_prove(const struct ioe_tree *tree, uint8_t *proof, size_t *proof_len,
		   const uint8_t key[IOE_TREE_KEY_SIZE]);
/* Gives the root to which a proof leads, and its gap. */
int ioe_tree_follow(uint8_t root[IOE_TREE_HASH_SIZE], struct ioe_tree_gap *gap,
		    struct ioe_field proof);
/* IOE_ERR_REVOKED or IOE_ERR_NO_PROOF. */
int ioe_tree_admit(const struct ioe_tree_view *view, struct ioe_field name, uint32_t generation);

#endif /* IOE_SCHEMES_REVOCATION_TREE_H_ */
