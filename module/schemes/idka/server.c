/* SPDX-License-Identifier: Apache-2.0 */

/* The server: it answers message 1, and trusts the node only after message 3. */

#include <string.h>

#include "schemes/idka/scheme.h"

struct server {
	uint32_t loaded;
	struct ioe_kept_identity ID_B;
	struct ioe_g2 Q_B, D_B;
};

IOE_ASSERT_FITS(struct server, struct ioe_idka_server);

static int read_server(struct server *server, const uint8_t *key, size_t key_len)
{
	struct ioe_field ID_B;
	const uint8_t *D_B;

	IOE_TRY(ioe_idka_read_key(&ID_B, &D_B, IOE_TYPE_IDKA_SERVER_KEY, key, key_len));
	IOE_TRY(ioe_g2_decode(&server->D_B, D_B));
	ioe_keep(&server->ID_B, ID_B);
	return ioe_idka_server_point(&server->Q_B, ID_B);
}

IOE_SECRET_FRAME static int idka_server_load(struct ioe_idka_server *server, const uint8_t *key,
					     size_t key_len)
{
	struct server state = {.loaded = IOE_LOADED};
	int err = server != NULL ? read_server(&state, key, key_len) : IOE_ERR_ARGUMENT;

	if (err == 0) {
		*(struct server *)server = state;
	}
	ioe_wipe(&state, sizeof(state));
	return err;
}

int ioe_idka_server_load(struct ioe_idka_server *server, const uint8_t *key, size_t key_len)
{
	return ioe_clear_stack(G1_DEPTH, idka_server_load(server, key, key_len));
}

/* Secret. */
struct agreement {
	uint8_t seed[IOE_SHA256_SIZE];
	struct ioe_scalar y, z;
	struct ioe_g1 left, shared;
	struct idka_material material;
};

/* z is independent of y, so the Diffie-Hellman value shares no secret with K. */
static int derive_ephemerals(struct agreement *s, const struct handshake *handshake)
{
	const struct server *server = handshake->own_key;
	const struct ioe_field seed = {s->seed, sizeof(s->seed)};
	uint8_t D_B[IOE_G2_SIZE];

	IOE_TRY(ioe_g2_encode(D_B, &server->D_B));

	int err =
		ioe_hash(&ioe_idka_domain, s->seed, "seed",
			 IOE_FIELDS({D_B, sizeof(D_B)}, {handshake->secret.random, IOE_RANDOM_SIZE},
				    {handshake->transcript, IOE_SHA256_SIZE}));

	ioe_wipe(D_B, sizeof(D_B));
	IOE_TRY(err);
	IOE_TRY(ioe_hash_to_scalar(&ioe_idka_domain, &s->y, "y", &seed, 1));
	return ioe_hash_to_scalar(&ioe_idka_domain, &s->z, "z", &seed, 1);
}

/*
 * Writes ID_B, R_B = yQ_B and W = zQ_A, and finds (y + b)(R_A + aQ_A) and zR_A: the factor y + b
 * costs less on this side of the pairing. Not inlined, to keep its locals out of that one's stack.
 */
__attribute__((noinline)) static int combine(struct agreement *s, struct handshake *handshake,
					     struct idka_exchange *exchange)
{
	const struct server *server = handshake->own_key;
	uint8_t R_B[IOE_G2_SIZE];
	uint8_t W[IOE_G1_SIZE];
	struct ioe_scalar a, b;
	struct ioe_g1 Q_A, R_A;
	struct ioe_g2 multiple;

	IOE_TRY(ioe_g1_decode(&R_A, exchange->R_A));
	IOE_TRY(ioe_idka_node_point(&Q_A, exchange->ID_A));
	IOE_TRY(derive_ephemerals(s, handshake));

	ioe_g2_mul(&multiple, &server->Q_B, &s->y);
	IOE_TRY(ioe_g2_encode(R_B, &multiple));
	ioe_wipe(&multiple, sizeof(multiple));
	ioe_g1_mul(&s->shared, &Q_A, &s->z);
	IOE_TRY(ioe_g1_encode(W, &s->shared));
	exchange->ID_B = ioe_kept(&server->ID_B);
	exchange->R_B = ioe_handshake_write(
				handshake, 1,
				IOE_FIELDS(exchange->ID_B, {R_B, sizeof(R_B)}, {W, sizeof(W)})) -
			sizeof(W) - sizeof(R_B);
	IOE_TRY(ioe_idka_challenges(&a, &b, exchange));

	ioe_g1_mul_short(&s->left, &Q_A, &a);
	ioe_g1_add(&s->left, &s->left, &R_A);
	ioe_scalar_add(&ioe_pairing_order, &s->y, &s->y, &b);
	ioe_g1_mul(&s->left, &s->left, &s->y);
	ioe_g1_mul(&s->shared, &R_A, &s->z);
	return 0;
}

static int agree(struct agreement *s, struct handshake *handshake, struct ioe_reader *message)
{
	const struct server *server = handshake->own_key;
	struct idka_exchange exchange;

	IOE_TRY(ioe_idka_read_first(&exchange, message));
	/* Only a claim so far, but refusing it now saves the work. */
	IOE_TRY(ioe_policy_admit(handshake->policy, exchange.ID_A));
	IOE_TRY(ioe_handshake_name_peer(handshake, exchange.ID_A));
	IOE_TRY(combine(s, handshake, &exchange));
	IOE_TRY(ioe_handshake_absorb(handshake, handshake->output, handshake->output_len));
	IOE_TRY(ioe_idka_derive(handshake, &s->material, &s->left, &server->D_B, &s->shared));

	uint8_t *tag_B = handshake->output + handshake->output_len;

	memcpy(tag_B, s->material.tag_B, HANDSHAKE_TAG_SIZE);
	ioe_declassify(tag_B, HANDSHAKE_TAG_SIZE);
	handshake->output_len += HANDSHAKE_TAG_SIZE;
	handshake->keys = s->material.keys;
	ioe_wipe(&handshake->secret, sizeof(handshake->secret));
	memcpy(handshake->secret.retained, s->material.tag_A, HANDSHAKE_TAG_SIZE);
	return 0;
}

static int take_first(struct handshake *handshake, struct ioe_reader *message)
{
	struct agreement secrets;
	int err = agree(&secrets, handshake, message);

	ioe_wipe(&secrets, sizeof(secrets));
	return err;
}

static int take_third(struct handshake *handshake, struct ioe_reader *message)
{
	const uint8_t *tag_A = ioe_read(message, HANDSHAKE_TAG_SIZE);

	IOE_TRY(ioe_read_end(message));
	if (!ioe_reveal(ioe_bytes_equal(handshake->secret.retained, tag_A, HANDSHAKE_TAG_SIZE))) {
		return IOE_ERR_FORGED;
	}
	return ioe_policy_admit(handshake->policy, ioe_kept(&handshake->peer.id));
}

IOE_SECRET_FRAME static int idka_listen(struct ioe_handshake *handshake,
					const struct ioe_idka_server *server,
					const struct ioe_policy *policy, const struct ioe_rng *rng,
					const uint8_t *ad, size_t ad_len)
{
	static const struct handshake_role role = {
		IOE_TYPE_IDKA_HANDSHAKE_1, {take_first, NULL, take_third}, PAIRING_DEPTH};
	const struct handshake_start start = {
		.role = &role,
		.suite = IDKA_SUITE,
		.own_key = server,
		.policy = policy,
		.rng = rng,
		.ad = {ad, ad_len},
	};

	return ioe_is_loaded(server) ? ioe_handshake_start(handshake, &start) : IOE_ERR_ARGUMENT;
}

int ioe_idka_listen(struct ioe_handshake *handshake, const struct ioe_idka_server *server,
		    const struct ioe_policy *policy, const struct ioe_rng *rng, const uint8_t *ad,
		    size_t ad_len)
{
	return ioe_clear_stack(G1_DEPTH, idka_listen(handshake, server, policy, rng, ad, ad_len));
}
