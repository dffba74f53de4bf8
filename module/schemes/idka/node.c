/* SPDX-License-Identifier: Apache-2.0 */

/* The node: it sends messages 1 and 3. */

#include "schemes/idka/scheme.h"

struct node {
	uint32_t loaded;
	struct ioe_kept_identity ID_A;
	struct ioe_g1 Q_A, D_A;
};

IOE_ASSERT_FITS(struct node, struct ioe_idka_node);

static int read_node(struct node *node, const uint8_t *key, size_t key_len)
{
	struct ioe_field ID_A;
	const uint8_t *D_A;

	IOE_TRY(ioe_idka_read_key(&ID_A, &D_A, IOE_TYPE_IDKA_NODE_KEY, key, key_len));
	IOE_TRY(ioe_g1_decode(&node->D_A, D_A));
	ioe_keep(&node->ID_A, ID_A);
	return ioe_idka_node_point(&node->Q_A, ID_A);
}

IOE_SECRET_FRAME static int idka_node_load(struct ioe_idka_node *node, const uint8_t *key,
					   size_t key_len)
{
	struct node state = {.loaded = IOE_LOADED};
	int err = node != NULL ? read_node(&state, key, key_len) : IOE_ERR_ARGUMENT;

	if (err == 0) {
		*(struct node *)node = state;
	}
	ioe_wipe(&state, sizeof(state));
	return err;
}

int ioe_idka_node_load(struct ioe_idka_node *node, const uint8_t *key, size_t key_len)
{
	return ioe_clear_stack(G1_DEPTH, idka_node_load(node, key, key_len));
}

/* ID_A, R_A = x Q_A */
static int write_first(struct handshake *handshake)
{
	const struct node *node = handshake->own_key;
	uint8_t bytes[IOE_G1_SIZE];
	struct ioe_g1 R_A;

	IOE_TRY(ioe_g1_encode(bytes, &node->D_A));

	int err = ioe_hash_to_scalar(&ioe_idka_domain, &handshake->secret.ephemeral, "x",
				     IOE_FIELDS({bytes, sizeof(bytes)},
						{handshake->secret.random, IOE_RANDOM_SIZE},
						{handshake->transcript, IOE_SHA256_SIZE},
						ioe_kept(&handshake->peer.id)));

	ioe_wipe(bytes, sizeof(bytes));
	IOE_TRY(err);
	ioe_g1_mul(&R_A, &node->Q_A, &handshake->secret.ephemeral);
	IOE_TRY(ioe_g1_encode(bytes, &R_A));
	ioe_wipe(&R_A, sizeof(R_A));
	ioe_handshake_write(handshake, 0,
			    IOE_FIELDS(ioe_kept(&node->ID_A), {bytes, sizeof(bytes)}));
	return 0;
}

/* Secret. */
struct agreement {
	struct ioe_scalar a;
	struct ioe_g1 left, shared;
	struct ioe_g2 right;
	struct idka_material material;
};

/* (x + a)D_A, R_B + bQ_B and xW. Not inlined, to keep its locals out of the pairing's stack. */
__attribute__((noinline)) static int combine(struct agreement *s, const struct handshake *handshake,
					     const struct idka_exchange *exchange, const uint8_t *W)
{
	const struct node *node = handshake->own_key;
	const struct ioe_scalar *x = &handshake->secret.ephemeral;
	struct ioe_scalar b;
	struct ioe_g2 Q_B;

	IOE_TRY(ioe_g1_decode(&s->shared, W));
	IOE_TRY(ioe_g2_decode(&s->right, exchange->R_B));
	IOE_TRY(ioe_idka_server_point(&Q_B, exchange->ID_B));
	IOE_TRY(ioe_idka_challenges(&s->a, &b, exchange));

	ioe_scalar_add(&ioe_pairing_order, &s->a, x, &s->a);
	ioe_g1_mul(&s->left, &node->D_A, &s->a);
	ioe_g2_mul_short(&Q_B, &Q_B, &b);
	ioe_g2_add(&s->right, &s->right, &Q_B);
	ioe_g1_mul(&s->shared, &s->shared, x);
	return 0;
}

static int agree(struct agreement *s, struct handshake *handshake, struct ioe_reader *message)
{
	struct ioe_reader first = {handshake->output, handshake->output_len, IOE_HEADER_SIZE + 1,
				   0};
	struct idka_exchange exchange;

	exchange.ID_B = ioe_read_identity(message);
	exchange.R_B = ioe_read(message, IOE_G2_SIZE);

	const uint8_t *W = ioe_read(message, IOE_G1_SIZE);
	const uint8_t *tag_B = ioe_read(message, HANDSHAKE_TAG_SIZE);

	IOE_TRY(ioe_read_end(message));
	IOE_TRY(ioe_idka_read_first(&exchange, &first));
	IOE_TRY(ioe_handshake_name_peer(handshake, exchange.ID_B));
	IOE_TRY(combine(s, handshake, &exchange, W));
	IOE_TRY(ioe_handshake_absorb(handshake, message->data, message->len - HANDSHAKE_TAG_SIZE));
	IOE_TRY(ioe_idka_derive(handshake, &s->material, &s->left, &s->right, &s->shared));
	if (!ioe_reveal(ioe_bytes_equal(s->material.tag_B, tag_B, HANDSHAKE_TAG_SIZE))) {
		return IOE_ERR_FORGED;
	}
	IOE_TRY(ioe_policy_admit(handshake->policy, exchange.ID_B));

	handshake->keys = s->material.keys;
	ioe_handshake_write(handshake, 2, IOE_FIELDS({s->material.tag_A, HANDSHAKE_TAG_SIZE}));
	return 0;
}

static int take_second(struct handshake *handshake, struct ioe_reader *message)
{
	struct agreement secrets;
	int err = agree(&secrets, handshake, message);

	ioe_wipe(&secrets, sizeof(secrets));
	return err;
}

IOE_SECRET_FRAME static int idka_connect(struct ioe_handshake *handshake,
					 const struct ioe_idka_node *node,
					 const struct ioe_policy *policy, const struct ioe_rng *rng,
					 const uint8_t *server_name, size_t server_name_len,
					 const uint8_t *ad, size_t ad_len)
{
	static const struct handshake_role role = {
		IOE_TYPE_IDKA_HANDSHAKE_1, {NULL, take_second, NULL}, PAIRING_DEPTH};
	const struct handshake_start start = {
		.role = &role,
		.suite = IDKA_SUITE,
		.own_key = node,
		.policy = policy,
		.rng = rng,
		.ad = {ad, ad_len},
		.peer_name = {server_name, server_name_len},
		.write_first = write_first,
	};

	return ioe_is_loaded(node) ? ioe_handshake_start(handshake, &start) : IOE_ERR_ARGUMENT;
}

int ioe_idka_connect(struct ioe_handshake *handshake, const struct ioe_idka_node *node,
		     const struct ioe_policy *policy, const struct ioe_rng *rng,
		     const uint8_t *server_name, size_t server_name_len, const uint8_t *ad,
		     size_t ad_len)
{
	return ioe_clear_stack(PAIRING_DEPTH,
			       idka_connect(handshake, node, policy, rng, server_name,
					    server_name_len, ad, ad_len));
}
