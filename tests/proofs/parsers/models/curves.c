/* SPDX-License-Identifier: Apache-2.0 */

/* Scalars, and the curves of cls. Any bytes may decode, and any equation may hold. */

#include "proof.h"

#include "backends/curve/curve.h"

#define SET(out) scramble(out, sizeof(*(out)))
#define USE(in)  READABLE(in, sizeof(*(in)))

int ioe_scalar_decode(const struct ioe_modulus *order, struct ioe_scalar *out, const uint8_t *in)
{
	READABLE(in, ioe_scalar_size(order));
	SET(out);
	return any_result();
}

int ioe_scalar_decode_key(const struct ioe_modulus *order, struct ioe_scalar *out,
			  const uint8_t *in)
{
	return ioe_scalar_decode(order, out, in);
}

void ioe_scalar_encode(const struct ioe_modulus *order, uint8_t *out, const struct ioe_scalar *a)
{
	USE(a);
	scramble(out, ioe_scalar_size(order));
}

void ioe_scalar_from_short(struct ioe_scalar *out, const uint8_t bytes[IOE_SHORT_SCALAR_SIZE])
{
	READABLE(bytes, IOE_SHORT_SCALAR_SIZE);
	SET(out);
}

void ioe_scalar_split_weight(const struct ioe_modulus *order, struct ioe_scalar *w)
{
	USE(order);
	SET(w);
}

void ioe_scalar_negate(const struct ioe_modulus *order, struct ioe_scalar *out,
		       const struct ioe_scalar *a)
{
	USE(a);
	ioe_scalar_split_weight(order, out);
}

void ioe_scalar_add(const struct ioe_modulus *order, struct ioe_scalar *out,
		    const struct ioe_scalar *a, const struct ioe_scalar *b)
{
	USE(b);
	ioe_scalar_negate(order, out, a);
}

void ioe_scalar_mul(const struct ioe_modulus *order, struct ioe_scalar *out,
		    const struct ioe_scalar *a, const struct ioe_scalar *b)
{
	ioe_scalar_add(order, out, a, b);
}

void ioe_scalar_add_product(const struct ioe_modulus *order, struct ioe_scalar *out,
			    const struct ioe_scalar *a, const struct ioe_scalar *b,
			    const struct ioe_scalar *c)
{
	USE(c);
	ioe_scalar_add(order, out, a, b);
}

void ioe_scalar_split(const struct ioe_modulus *order, struct ioe_scalar halves[2],
		      const struct ioe_scalar *k)
{
	ioe_scalar_negate(order, &halves[0], k);
	SET(&halves[1]);
}

int ioe_point_decode(const struct ioe_curve *curve, struct ioe_point *out, const uint8_t *in)
{
	READABLE(in, ioe_point_size(curve));
	SET(out);
	return any_result();
}

void ioe_point_encode(const struct ioe_curve *curve, uint8_t *out, const struct ioe_point *point)
{
	USE(point);
	scramble(out, ioe_point_size(curve));
}

static int mul_base(struct ioe_point *out, const struct ioe_scalar *k)
{
	USE(k);
	SET(out);
	return any_result();
}

static int mul(struct ioe_point *out, const struct ioe_point *point, const struct ioe_scalar *k)
{
	USE(point);
	return mul_base(out, k);
}

static int sum_public(struct ioe_point *out, const struct ioe_scalar *k,
		      const struct ioe_term *terms, size_t count)
{
	READABLE(k, k != NULL ? sizeof(*k) : 0);
	for (size_t i = 0; i < count; i++) {
		USE(terms[i].scalar);
		USE(terms[i].point);
	}
	SET(out);
	return any_result();
}

static int sum_many(struct ioe_point *out, const struct ioe_scalar *k, const struct ioe_term *terms,
		    size_t count, struct ioe_term_scratch *scratch)
{
	scramble(scratch, count * sizeof(*scratch));
	return sum_public(out, k, terms, count);
}

#define CURVE(name, field_bits, order_bits)                                                        \
	const struct ioe_modulus ioe_##name##_field = {.bits = (field_bits)};                      \
	const struct ioe_modulus ioe_##name##_order = {.bits = (order_bits)};                      \
	const struct ioe_curve ioe_curve_##name = {&ioe_##name##_field,                            \
						   &ioe_##name##_order,                            \
						   NULL,                                           \
						   mul_base,                                       \
						   mul,                                            \
						   sum_public,                                     \
						   sum_many}

CURVE(p160, 160, 161);
CURVE(p192, 192, 192);
CURVE(p256, 256, 256);
CURVE(p384, 384, 384);
