/* SPDX-License-Identifier: Apache-2.0 */

/* The seam between the schemes and prime-order Weierstrass curves. */

#ifndef IOE_BACKENDS_CURVE_CURVE_H_
#define IOE_BACKENDS_CURVE_CURVE_H_

#include "backends/scalar.h"

#define IOE_COORDINATE_MAX_SIZE IOE_SCALAR_MAX_SIZE
#define IOE_POINT_MAX_SIZE      (1 + IOE_COORDINATE_MAX_SIZE)
#define IOE_TERMS_MAX           2

/* On the curve and never infinity. Big-endian, so that it means the same to every backend. */
struct ioe_point {
	uint8_t x[IOE_COORDINATE_MAX_SIZE];
	uint8_t y[IOE_COORDINATE_MAX_SIZE];
};

struct ioe_term {
	const struct ioe_scalar *scalar;
	const struct ioe_point *point;
};

/* Room for one term of a long sum: four projective points, and a place in its scalar. */
struct ioe_term_scratch {
	uint64_t words[12 * IOE_COORDINATE_MAX_SIZE / 8 + 1];
};

/* Any operation may also fail with IOE_ERR_BACKEND. */
struct ioe_curve {
	const struct ioe_modulus *field;
	const struct ioe_modulus *order;
	/* Finds y of the given parity for a public x below p, or IOE_ERR_OFF_CURVE. */
	int (*solve_y)(struct ioe_point *point, bool odd);
	/* kG for a secret, nonzero k. */
	int (*mul_base)(struct ioe_point *out, const struct ioe_scalar *k);
	/* The same for any point. out may be that point. */
	int (*mul)(struct ioe_point *out, const struct ioe_point *point,
		   const struct ioe_scalar *k);
	/*
	 * kG plus up to IOE_TERMS_MAX terms, or IOE_ERR_INFINITY. All must be public. k may be
	 * NULL. out may be a term's point, and is written on success only.
	 */
	int (*sum_public)(struct ioe_point *out, const struct ioe_scalar *k,
			  const struct ioe_term *terms, size_t count);
	/* The same for any number of terms. NULL where a long sum would save no time. */
	int (*sum_many)(struct ioe_point *out, const struct ioe_scalar *k,
			const struct ioe_term *terms, size_t count,
			struct ioe_term_scratch *scratch);
};

/* The moduli are generated, and each curve comes from the backend that the build selects. */
#define IOE_DECLARE_CURVE(name)                                                                    \
	extern const struct ioe_modulus ioe_##name##_field, ioe_##name##_order;                    \
	extern const struct ioe_curve ioe_curve_##name

IOE_DECLARE_CURVE(p160);
IOE_DECLARE_CURVE(p192);
IOE_DECLARE_CURVE(p256);
IOE_DECLARE_CURVE(p384);

static inline size_t ioe_coordinate_size(const struct ioe_curve *curve)
{
	return (curve->field->bits + 7U) / 8;
}

/* Points travel in SEC 1 compressed form. */
static inline size_t ioe_point_size(const struct ioe_curve *curve)
{
	return 1 + ioe_coordinate_size(curve);
}

int ioe_point_decode(const struct ioe_curve *curve, struct ioe_point *out, const uint8_t *in);
int ioe_point_decode_negated(const struct ioe_curve *curve, struct ioe_point *out,
			     const uint8_t *in);
void ioe_point_encode(const struct ioe_curve *curve, uint8_t *out, const struct ioe_point *point);

#endif /* IOE_BACKENDS_CURVE_CURVE_H_ */
