/* SPDX-License-Identifier: Apache-2.0 */

/* The curves of cls. The engine takes constant time whether the scalars are secret or not. */

#include "backends/engine/curve.h"

static size_t size_of(const struct engine_curve *curve)
{
	return (curve->field->bits + 7U) / 8;
}

static int begin(const struct engine_curve *curve)
{
	IOE_TRY(ioe_engine_begin_in(curve->field));
	ioe_engine_write(engine_row(ENGINE_ROW_CURVE), curve->field->r2,
			 engine_words_of(curve->field));
	ioe_engine_put(ENGINE_ROW_CURVE + 1, curve->b, 1);
	ioe_engine_put(ENGINE_ROW_CURVE + 2, curve->exponent, 1);
	return 0;
}

static void put_coordinate(const struct engine_curve *curve, uint32_t row, const uint8_t *bytes)
{
	ioe_limb number[ENGINE_ROW_LIMBS];

	ioe_mp_from_bytes(number, ENGINE_ROW_LIMBS, bytes, size_of(curve));
	ioe_engine_put(ENGINE_ROW_P + row, number, 1);
}

static int solve_y(const struct engine_curve *curve, struct ioe_point *point, bool odd)
{
	ioe_limb y[ENGINE_ROW_LIMBS];

	IOE_TRY(begin(curve));
	put_coordinate(curve, 0, point->x);
	ioe_engine_run(ENGINE_DO_CURVE_SOLVE_Y);
	ioe_engine_get(ENGINE_ROW_P + 1, y, 1);

	const bool is_on_curve = ioe_engine_has_no_residue() != 0;

	IOE_TRY(ioe_engine_end());
	if (!is_on_curve) {
		return IOE_ERR_OFF_CURVE;
	}
	/* With a prime order, no y is 0. */
	if ((y[0] & 1) != odd) {
		ioe_mp_sub(y, curve->field->m, y, curve->field->limbs);
	}
	ioe_mp_to_bytes(point->y, size_of(curve), y);
	return 0;
}

static void put_term(const struct engine_curve *curve, uint32_t place, struct ioe_term term)
{
	put_coordinate(curve, 2 * place, term.point->x);
	put_coordinate(curve, 2 * place + 1, term.point->y);
	ioe_engine_put_key(place, term.scalar->limbs, 32 * engine_words_of(curve->field));
}

static int sum(const struct engine_curve *curve, struct ioe_point *out, const struct ioe_scalar *k,
	       const struct ioe_term *terms, size_t count)
{
	ioe_limb xy[2][ENGINE_ROW_LIMBS];
	uint32_t places = 0;

	IOE_TRY(begin(curve));
	for (; places < count; places++) {
		put_term(curve, places, terms[places]);
	}
	if (k != NULL) {
		put_term(curve, places++, (struct ioe_term){k, &curve->generator});
	}
	ioe_engine_run(ENGINE_DO_CURVE_SUM_1 + places - 1);
	ioe_engine_get(ENGINE_ROW_P, xy, 2);

	const bool is_finite = ioe_reveal(ioe_engine_has_no_residue());
	const int err = ioe_engine_end();

	if (err == 0 && is_finite) {
		ioe_mp_to_bytes(out->x, size_of(curve), xy[0]);
		ioe_mp_to_bytes(out->y, size_of(curve), xy[1]);
	}
	ioe_wipe(xy, sizeof(xy));
	IOE_TRY(err);
	return is_finite ? 0 : IOE_ERR_INFINITY;
}

#define DEFINE_CURVE(name)                                                                         \
	extern const struct engine_curve ioe_##name##_for_engine;                                  \
	static int name##_solve_y(struct ioe_point *point, bool odd)                               \
	{                                                                                          \
		return solve_y(&ioe_##name##_for_engine, point, odd);                              \
	}                                                                                          \
	static int name##_sum(struct ioe_point *out, const struct ioe_scalar *k,                   \
			      const struct ioe_term *terms, size_t count)                          \
	{                                                                                          \
		return sum(&ioe_##name##_for_engine, out, k, terms, count);                        \
	}                                                                                          \
	static int name##_mul_base(struct ioe_point *out, const struct ioe_scalar *k)              \
	{                                                                                          \
		return name##_sum(out, k, NULL, 0);                                                \
	}                                                                                          \
	static int name##_mul(struct ioe_point *out, const struct ioe_point *point,                \
			      const struct ioe_scalar *k)                                          \
	{                                                                                          \
		return name##_sum(out, NULL, &(struct ioe_term){k, point}, 1);                     \
	}                                                                                          \
	const struct ioe_curve ioe_curve_##name = {.field = &ioe_##name##_field,                   \
						   .order = &ioe_##name##_order,                   \
						   .solve_y = name##_solve_y,                      \
						   .mul_base = name##_mul_base,                    \
						   .mul = name##_mul,                              \
						   .sum_public = name##_sum}

#ifdef CONFIG_IOE_CLS_P160
DEFINE_CURVE(p160);
#endif
#ifdef CONFIG_IOE_CLS_P192
DEFINE_CURVE(p192);
#endif
#ifdef CONFIG_IOE_CLS_P256
DEFINE_CURVE(p256);
#endif
#ifdef CONFIG_IOE_CLS_P384
DEFINE_CURVE(p384);
#endif
