/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Signcryption in steps, in this order. Each has a frame of its own, and none needs two receivers
 * at once, so that a card can take them too.
 */

#ifndef IOE_SCHEMES_GSC_SENDING_H_
#define IOE_SCHEMES_GSC_SENDING_H_

#include "schemes/gsc/scheme.h"

/* Secret. The caller sets the first three. */
struct gsc_sending {
	/* Of sk. Without a table, `sk` must be as ioe_g1_decode() gave it. */
	const struct ioe_g1_table *table;
	const struct ioe_g1 *sk;
	/* Gives r, K and the proof's nonces, which no other proof may ever have. */
	uint8_t seed[IOE_SHA256_SIZE];
	struct ioe_scalar r;
	/* With several receivers, only the first IOE_AES_KEY_SIZE bytes. */
	uint8_t K[IOE_SHA256_SIZE];
};

/* Returns its length. `epoch` is NULL, except in a reading. */
size_t ioe_gsc_write_header(uint8_t *message, const uint64_t *epoch, size_t receivers);

/* g' = g^r */
int ioe_gsc_send_begin(struct gsc_sending *s, uint8_t gr[IOE_G1_SIZE]);

/* Adds a slot to the `done` that are there. With one receiver, `slots` is NULL. */
int ioe_gsc_send_to(struct gsc_sending *s, struct gsc_slot *slots, size_t done,
		    const uint8_t gr[IOE_G1_SIZE], const struct ioe_g1 *point,
		    const uint8_t pk_w[IOE_G1_SIZE]);

/* Writes c and com. The proof must have g'. `c` may be the plaintext. */
int ioe_gsc_send_encrypt(const struct gsc_sending *s, struct gsc_proof *proof, uint8_t *c,
			 bool has_slots, struct ioe_field ad, struct ioe_field plaintext);

/* A = sk^r, B = A^(-id), and in the place of what answers them, t1 = A^rho1 and t2 = g^rho2 */
int ioe_gsc_send_commit(const struct gsc_sending *s, struct gsc_proof *proof,
			const struct ioe_scalar *id);

/* e, s1 = rho1 + e id, s2 = rho2 - e r. `parts` has this same proof. */
int ioe_gsc_send_respond(const struct gsc_sending *s, struct gsc_proof *proof,
			 const struct ioe_scalar *id, const uint8_t P[IOE_G2_SIZE],
			 const struct gsc_parts *parts, struct ioe_field ad);

#endif /* IOE_SCHEMES_GSC_SENDING_H_ */
