/* SPDX-License-Identifier: Apache-2.0 */

/* BLS12-381. Any bytes may decode, and any equation may hold. */

#include "proof.h"

#include "backends/pairing/pairing.h"

#define SET(out) scramble(out, sizeof(*(out)))
#define USE(in)  READABLE(in, sizeof(*(in)))

const struct ioe_modulus ioe_pairing_order = {.bits = 255};
const struct ioe_g1_table ioe_g1_generator_table;

#define GROUP(g, size)                                                                             \
	int ioe_##g##_decode(struct ioe_##g *out, const uint8_t in[size])                          \
	{                                                                                          \
		READABLE(in, size);                                                                \
		SET(out);                                                                          \
		return any_result();                                                               \
	}                                                                                          \
	int ioe_##g##_encode(uint8_t out[size], const struct ioe_##g *p)                           \
	{                                                                                          \
		USE(p);                                                                            \
		scramble(out, size);                                                               \
		return any_result();                                                               \
	}                                                                                          \
	int ioe_##g##_hash(struct ioe_##g *out, const char *tag, const uint8_t *message,           \
			   size_t len)                                                             \
	{                                                                                          \
		USE(tag);                                                                          \
		READABLE(message, len);                                                            \
		SET(out);                                                                          \
		return any_result();                                                               \
	}                                                                                          \
	void ioe_##g##_negate(struct ioe_##g *out, const struct ioe_##g *p)                        \
	{                                                                                          \
		USE(p);                                                                            \
		SET(out);                                                                          \
	}                                                                                          \
	void ioe_##g##_add(struct ioe_##g *out, const struct ioe_##g *p, const struct ioe_##g *q)  \
	{                                                                                          \
		USE(q);                                                                            \
		ioe_##g##_negate(out, p);                                                          \
	}                                                                                          \
	void ioe_##g##_mul(struct ioe_##g *out, const struct ioe_##g *p,                           \
			   const struct ioe_scalar *k)                                             \
	{                                                                                          \
		USE(k);                                                                            \
		ioe_##g##_negate(out, p);                                                          \
	}                                                                                          \
	void ioe_##g##_mul_short(struct ioe_##g *out, const struct ioe_##g *p,                     \
				 const struct ioe_scalar *k)                                       \
	{                                                                                          \
		ioe_##g##_mul(out, p, k);                                                          \
	}

GROUP(g1, IOE_G1_SIZE)
GROUP(g2, IOE_G2_SIZE)

void ioe_g1_mul_sum(struct ioe_g1 *out, const struct ioe_g1 *p, const struct ioe_scalar *k,
		    const struct ioe_g1 *q, const struct ioe_scalar *l)
{
	USE(q);
	USE(l);
	ioe_g1_mul(out, p, k);
}

int ioe_g1_compare(ioe_limb *equal, const struct ioe_g1 *p, const struct ioe_g1 *q)
{
	USE(p);
	USE(q);
	*equal = nondet_u32();
	return any_result();
}

void ioe_g1_table_build(struct ioe_g1_table *table, const struct ioe_g1 *base)
{
	USE(base);
	SET(table);
}

void ioe_g1_table_mul(struct ioe_g1 *out, const struct ioe_g1_table *table,
		      const struct ioe_scalar *k)
{
	USE(table);
	USE(k);
	SET(out);
}

void ioe_pairing(struct ioe_gt *out, const struct ioe_g1 *p, const struct ioe_g2 *q)
{
	USE(p);
	USE(q);
	SET(out);
}

int ioe_gt_encode(uint8_t out[IOE_GT_SIZE], const struct ioe_gt *a)
{
	USE(a);
	scramble(out, IOE_GT_SIZE);
	return any_result();
}

void ioe_pairing_product_start(struct ioe_pairing_product *product, const struct ioe_g1 *p)
{
	USE(p);
	WRITABLE(product, sizeof(*product));
}

void ioe_pairing_product_include(struct ioe_pairing_product *product, const struct ioe_g1 *p,
				 const struct ioe_g2 *q)
{
	USE(q);
	ioe_pairing_product_start(product, p);
}

int ioe_pairing_product_check(struct ioe_pairing_product *product)
{
	WRITABLE(product, sizeof(*product));
	return any_result();
}
