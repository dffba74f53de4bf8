/* SPDX-License-Identifier: Apache-2.0 */

/* A node fetches its proof when a peer first needs it, and again after each new tree. */

#include <ioe/transport.h>

#include "fleet/node/parts.h"
#include "schemes/revocation_tree.h"

/* A header, and the proof's length. */
#define HEAD_SIZE (IOE_HEADER_SIZE + 2)
#define ASK_MS    10000

_Static_assert(!HAS_PROOFS || HEAD_SIZE + IOE_PROOF_MAX_SIZE + IOE_HANDSHAKE_MESSAGE_MAX_SIZE <=
				      8 * IOE_NODE_PROOF_WORDS_,
	       "IOE_NODE_PROOF_WORDS_");

static size_t length_in(const uint8_t *envelope)
{
	return ioe_get_be16(envelope + IOE_HEADER_SIZE);
}

static int make_query(const struct node *node, uint8_t *query, size_t *len)
{
	*len = IOE_HEADER_SIZE + sizeof(struct ioe_question);
	return ioe_service_request_annex(node->service, node->keys->key, query, len);
}

static int find_own(struct node *node, struct ioe_bytes *proof)
{
	const uint32_t tree = node->config->is_gateway ? 0 : node_status(node).tree;
	uint8_t query[IOE_HEADER_SIZE + sizeof(struct ioe_question)];
	size_t len;

	*proof = IOE_NO_BYTES;
	if (tree == 0) {
		return 0;
	}
	if (!HAS_PROOFS) {
		return IOE_ERR_UNSUPPORTED;
	}
	if (node->proof.tree == tree) {
		*proof = IOE_BYTES(node->proof.envelope + HEAD_SIZE,
				   length_in(node->proof.envelope));
		return 0;
	}
	if (node_now(node) >= node->proof.may_ask_at) {
		node->proof.may_ask_at = node_now(node) + ASK_MS;
		IOE_TRY(make_query(node, query, &len));
		IOE_TRY(IOE_MIN(
			node_send(node, IOE_LANE_UPKEEP, IOE_TO_GATEWAY, IOE_BYTES(query, len)),
			0));
	}
	return IOE_ERR_NO_PROOF;
}

int ioe_node_proof(struct ioe_node *node, struct ioe_bytes *proof)
{
	if (proof == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	return node_of(node) != NULL ? find_own(node_of(node), proof) : IOE_ERR_STATE;
}

int64_t ioe_proof_ask_again(struct node *node)
{
	struct ioe_bytes proof;

	(void)find_own(node, &proof);
	return node->proof.may_ask_at > node_now(node) ? node->proof.may_ask_at : NEVER;
}

int ioe_proof_attach(struct node *node, struct ioe_bytes *message, ioe_address peer)
{
	ioe_address gateway = IOE_TO_GATEWAY;
	struct ioe_bytes proof;

	/* A gateway has the whole list. */
	if (!HAS_PROOFS || (node_resolve(node, &gateway) == 0 && gateway == peer)) {
		return 0;
	}
	IOE_TRY(find_own(node, &proof));
	/* This one names nobody. It waits all the same, so that the third need not. */
	if (proof.len > 0 && message->data[0] != IOE_TYPE_CLS_HANDSHAKE_1) {
		memcpy(node->proof.envelope + HEAD_SIZE + proof.len, BYTES(*message));
		*message = IOE_BYTES(node->proof.envelope, HEAD_SIZE + proof.len + message->len);
	}
	return 0;
}

int ioe_proof_take(struct node *node, struct ioe_bytes proof)
{
	const uint32_t tree = node_status(node).tree;

	if (!HAS_PROOFS || tree == node->proof.tree) {
		return IOE_ERR_REPEATED;
	}
	IOE_TRY(ioe_service_apply_annex(node->service, proof));

	uint8_t query[IOE_HEADER_SIZE + sizeof(struct ioe_question)];
	size_t len;

	IOE_TRY(make_query(node, query, &len));

	const uint8_t *key = ((const struct ioe_question *)(query + IOE_HEADER_SIZE))->subject;
	const struct ioe_tree_gap *gap = (const void *)(proof.data + IOE_HEADER_SIZE);

	if (memcmp(key, gap->low.key, IOE_TREE_KEY_SIZE) < 0 ||
	    memcmp(key, gap->high, IOE_TREE_KEY_SIZE) >= 0) {
		return IOE_ERR_MISMATCH;
	}
	ioe_put_be16(ioe_record_start(node->proof.envelope, IOE_TYPE_MESSAGE_WITH_PROOF, 1),
		     (uint16_t)proof.len);
	memcpy(node->proof.envelope + HEAD_SIZE, BYTES(proof));
	node->proof.tree = tree;
	ioe_sessions_resume(node);
	return 0;
}

static bool is_handshake(uint8_t type)
{
	return (type >= IOE_TYPE_CLS_HANDSHAKE_1 && type <= IOE_TYPE_CLS_HANDSHAKE_3) ||
	       (type >= IOE_TYPE_IDKA_HANDSHAKE_1 && type <= IOE_TYPE_IDKA_HANDSHAKE_3);
}

int ioe_proof_detach(struct ioe_bytes *proof, struct ioe_bytes *message)
{
	struct ioe_reader reader;

	ioe_read_start(&reader, IOE_TYPE_MESSAGE_WITH_PROOF, 1, BYTES(*message));
	if (ioe_read(&reader, 2) == NULL || length_in(message->data) >= message->len - HEAD_SIZE) {
		return IOE_ERR_LENGTH;
	}
	*proof = IOE_BYTES(message->data + HEAD_SIZE, length_in(message->data));
	*message = IOE_BYTES(proof->data + proof->len, message->len - HEAD_SIZE - proof->len);
	return is_handshake(message->data[0]) || message->data[0] == IOE_TYPE_COMMAND
		       ? 0
		       : IOE_ERR_TYPE;
}
