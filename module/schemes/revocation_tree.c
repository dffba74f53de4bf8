/* SPDX-License-Identifier: Apache-2.0 */

/* Everything here is public. A level's odd last hash rises unchanged, as in RFC 6962. */

#include "schemes/revocation_tree.h"

#include <string.h>

#include <ioe/transport.h>

#include "arch/bytes.h"
#include "schemes/checks.h"
#include "schemes/hash.h"

#define HASH       ((size_t)IOE_TREE_HASH_SIZE)
/* The gap, and a bit for each level whose other hash is on the left. */
#define HEAD_SIZE  (IOE_HEADER_SIZE + sizeof(struct ioe_tree_gap) + 4)
#define LEVELS_MAX 20

_Static_assert(IOE_TREE_NAMES_MAX < 1UL << LEVELS_MAX &&
		       IOE_PROOF_MAX_SIZE == HEAD_SIZE + LEVELS_MAX * HASH,
	       "limits");

static const struct ioe_domain domain = {"tree", NULL, IOE_SHA256_SIZE};

int ioe_tree_key(uint8_t key[IOE_TREE_KEY_SIZE], const uint8_t *name, size_t name_len)
{
	uint8_t digest[HASH];

	IOE_TRY(ioe_hash(&domain, digest, "name", IOE_FIELDS({name, name_len})));
	memcpy(key, digest, IOE_TREE_KEY_SIZE);
	return 0;
}

static int hash_gap(uint8_t *out, const struct ioe_tree_gap *gap)
{
	return ioe_hash(&domain, out, "gap", IOE_FIELDS({(const uint8_t *)gap, sizeof(*gap)}));
}

static int hash_pair(uint8_t *out, const uint8_t *left, const uint8_t *right)
{
	return ioe_hash(&domain, out, "node", IOE_FIELDS({left, HASH}, {right, HASH}));
}

static int compare(const uint8_t *a, const uint8_t *b)
{
	return memcmp(a, b, IOE_TREE_KEY_SIZE);
}

static struct ioe_tree_gap gap_at(const struct ioe_tree_name *names, size_t count, size_t index)
{
	struct ioe_tree_gap gap = {0};

	memset(gap.high, 0xff, sizeof(gap.high));
	if (index > 0) {
		gap.low = names[index - 1];
	}
	if (index < count) {
		memcpy(gap.high, names[index].key, sizeof(gap.high));
	}
	return gap;
}

/* That of the gap in which the key lies. */
static size_t index_of(const struct ioe_tree_name *names, size_t count, const uint8_t *key)
{
	size_t low = 0;

	while (low < count) {
		const size_t middle = low + (count - low) / 2;

		if (compare(names[middle].key, key) <= 0) {
			low = middle + 1;
		} else {
			count = middle;
		}
	}
	return low;
}

int ioe_tree_build(struct ioe_tree *tree)
{
	uint8_t *level = tree->hashes;
	size_t width = tree->count + 1;

	if (tree->count > IOE_TREE_NAMES_MAX) {
		return IOE_ERR_LENGTH;
	}
	for (size_t i = 0; i < width; i++) {
		const struct ioe_tree_gap gap = gap_at(tree->names, tree->count, i);

		if (compare(gap.low.key, gap.high) >= 0) {
			return IOE_ERR_ENCODING;
		}
		IOE_TRY(hash_gap(level + i * HASH, &gap));
	}
	for (; width > 1; level += width * HASH, width = (width + 1) / 2) {
		uint8_t *above = level + width * HASH;

		memcpy(above + (width - 1) / 2 * HASH, above - HASH, HASH);
		for (size_t i = 0; i + 1 < width; i += 2) {
			IOE_TRY(hash_pair(above + i / 2 * HASH, level + i * HASH,
					  level + (i + 1) * HASH));
		}
	}
	memcpy(tree->root, level, HASH);
	return 0;
}

int ioe_tree_prove(const struct ioe_tree *tree, uint8_t *proof, size_t *proof_len,
		   const uint8_t key[IOE_TREE_KEY_SIZE])
{
	size_t index = index_of(tree->names, tree->count, key);
	const struct ioe_tree_gap gap = gap_at(tree->names, tree->count, index);
	const uint8_t *level = tree->hashes;
	uint32_t sides = 0;
	size_t count = 0;

	IOE_TRY(ioe_output_check(proof, proof_len, IOE_PROOF_MAX_SIZE));
	for (size_t width = tree->count + 1; width > 1; index /= 2, width = (width + 1) / 2) {
		if ((index ^ 1) < width) {
			sides |= (uint32_t)(index & 1) << count;
			memcpy(proof + HEAD_SIZE + count++ * HASH, level + (index ^ 1) * HASH,
			       HASH);
		}
		level += width * HASH;
	}
	memcpy(ioe_record_start(proof, IOE_TYPE_PROOF, 1), &gap, sizeof(gap));
	ioe_put_be32(proof + HEAD_SIZE - 4, sides);
	*proof_len = HEAD_SIZE + count * HASH;
	return 0;
}

int ioe_tree_follow(uint8_t root[IOE_TREE_HASH_SIZE], struct ioe_tree_gap *gap,
		    struct ioe_field proof)
{
	struct ioe_reader reader;

	ioe_read_start(&reader, IOE_TYPE_PROOF, 1, proof.data, proof.len);

	const uint8_t *shown = ioe_read(&reader, sizeof(*gap));
	uint32_t sides = ioe_read_be32(&reader);
	const struct ioe_field others = ioe_read_rest(&reader, 0);

	IOE_TRY(reader.error);
	if (others.len % HASH != 0 || proof.len > IOE_PROOF_MAX_SIZE) {
		return IOE_ERR_LENGTH;
	}
	memcpy(gap, shown, sizeof(*gap));
	IOE_TRY(hash_gap(root, gap));
	for (const uint8_t *other = others.data; other < others.data + others.len; other += HASH) {
		IOE_TRY((sides & 1) != 0 ? hash_pair(root, other, root)
					 : hash_pair(root, root, other));
		sides >>= 1;
	}
	return sides == 0 ? 0 : IOE_ERR_ENCODING;
}

int ioe_tree_admit(const struct ioe_tree_view *view, struct ioe_field name, uint32_t generation)
{
	struct ioe_tree_gap gap = view->gap;
	uint8_t key[IOE_TREE_KEY_SIZE];

	IOE_TRY(ioe_tree_key(key, name.data, name.len));
	if (view->names != NULL) {
		gap = gap_at(view->names, view->count, index_of(view->names, view->count, key));
	}
	if (compare(key, gap.low.key) < 0 || compare(key, gap.high) >= 0) {
		return IOE_ERR_NO_PROOF;
	}
	return compare(key, gap.low.key) == 0 && generation <= ioe_get_be32(gap.low.generation)
		       ? IOE_ERR_REVOKED
		       : 0;
}
