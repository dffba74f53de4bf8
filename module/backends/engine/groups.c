/* SPDX-License-Identifier: Apache-2.0 */

/* G1 and G2. A coordinate has `parts` elements of Fp, the real one first. */

#include "backends/engine/bls12_381.h"
#include "backends/pairing/flags.h"
#include "backends/symmetric/symmetric.h"

#define UNIFORM_SIZE 64U
#define WHOLE_BITS   ((size_t)8 * IOE_PAIRING_SCALAR_SIZE)
/* 129, in whole words. */
#define SHORT_BITS   160

/* G2's commands are in the order of G1's. */
#define COMMAND(name, parts)                                                                       \
	(ENGINE_DO_G1_##name + (uint32_t)((parts)-1) * (ENGINE_DO_G2_ADD - ENGINE_DO_G1_ADD))

static void negate_y_if(ioe_fp *point, size_t parts, ioe_limb mask)
{
	static const ioe_fp zero;
	ioe_fp negated;

	for (size_t i = parts; i < 2 * parts; i++) {
		ioe_mod_sub(negated, zero, point[i], &ioe_fp381_field);
		ioe_mp_copy_if(point[i], negated, mask, IOE_FP381_LIMBS);
	}
}

/* For a plain y, of which the imaginary part decides unless it is 0. */
static ioe_limb is_larger_root(const ioe_fp *y, size_t parts)
{
	ioe_limb larger = 0;
	ioe_fp negated;

	for (size_t i = 0; i < parts; i++) {
		ioe_mp_sub(negated, ioe_fp381_field.m, y[i], IOE_FP381_LIMBS);
		larger &= ioe_mp_is_zero(y[i], IOE_FP381_LIMBS);
		larger |= ioe_mp_is_less(negated, y[i], IOE_FP381_LIMBS);
	}
	return larger;
}

static int encode(uint8_t *out, struct value point)
{
	const size_t parts = point.count / 3;
	ioe_fp xy[4];

	IOE_TRY(finish(begin_with(point, NO_VALUE, NO_VALUE), COMMAND(ENCODE, parts), xy,
		       ENGINE_ROW_P, 2 * parts));
	for (size_t i = 0; i < parts; i++) {
		ioe_mp_to_bytes(out + i * FP_SIZE, FP_SIZE, xy[parts - 1 - i]);
	}
	/* The order is odd, so no finite point has a y of 0. */
	out[0] |= point_flags(ioe_mp_is_zero((ioe_limb *)(xy + parts), parts * IOE_FP381_LIMBS),
			      is_larger_root(xy + parts, parts));
	ioe_wipe(xy, sizeof(xy));
	return 0;
}

static int read_x(ioe_fp *x, const uint8_t *in, size_t parts)
{
	ioe_limb in_range = ~(ioe_limb)0;

	for (size_t i = 0; i < parts; i++) {
		ioe_mp_from_bytes(x[i], IOE_FP381_LIMBS, in + (parts - 1 - i) * FP_SIZE, FP_SIZE);
	}
	x[parts - 1][IOE_FP381_LIMBS - 1] &= ~(ioe_limb)0 >> FLAG_BITS;
	for (size_t i = 0; i < parts; i++) {
		in_range &= ioe_mp_is_less(x[i], ioe_fp381_field.m, IOE_FP381_LIMBS);
	}
	return check_flags(in[0], in_range, ioe_mp_is_zero((ioe_limb *)x, parts * IOE_FP381_LIMBS));
}

static int decode(ioe_fp *out, const uint8_t *in, size_t parts)
{
	ioe_fp y[2];

	IOE_TRY(read_x(out, in, parts));
	IOE_TRY(ioe_engine_begin_in(&ioe_fp381_field));
	ioe_engine_put(ENGINE_ROW_P, out, parts);
	ioe_engine_run(COMMAND(SOLVE_Y, parts));

	const ioe_limb is_on_curve = ioe_engine_has_no_residue();

	ioe_engine_get(ENGINE_ROW_P, out, 3 * parts);
	ioe_engine_get(ENGINE_ROW_Q, y, parts);
	negate_y_if(out, parts, is_larger_root(y, parts) ^ has_flag(in[0], FLAG_LARGER_Y));
	ioe_wipe(y, sizeof(y));
	ioe_engine_run(COMMAND(CHECK, parts));

	const ioe_limb is_in_subgroup = ioe_engine_has_no_residue();

	IOE_TRY(ioe_engine_end());
	return !ioe_reveal(is_on_curve)     ? IOE_ERR_OFF_CURVE
	       : ioe_reveal(is_in_subgroup) ? 0
					    : IOE_ERR_SUBGROUP;
}

static void add(void *out, struct value p, struct value q)
{
	(void)finish(begin_with(p, q, NO_VALUE), COMMAND(ADD, p.count / 3), out, ENGINE_ROW_P,
		     p.count);
}

static void multiply(void *out, struct value p, const struct ioe_scalar *k, size_t bits)
{
	const size_t parts = p.count / 3;
	const int err = begin_with(p, NO_VALUE, NO_VALUE);

	if (err == 0) {
		ioe_engine_put_key(0, k->limbs, bits);
	}
	(void)finish(err,
		     bits == SHORT_BITS ? COMMAND(MULTIPLY_SHORT, parts) : COMMAND(MULTIPLY, parts),
		     out, ENGINE_ROW_P, p.count);
}

static inline int hash(void *out, size_t parts, const char *tag, const uint8_t *message, size_t len)
{
	uint8_t uniform[4][UNIFORM_SIZE];
	ioe_fp halves[4][2];

	IOE_TRY(ioe_expand_message((uint8_t *)uniform,
				   (uint8_t)(2 * parts * UNIFORM_SIZE / IOE_SHA256_SIZE), tag,
				   message, len));
	for (size_t i = 0; i < 2 * parts; i++) {
		ioe_mp_from_bytes(halves[i][0], IOE_FP381_LIMBS,
				  uniform[i] + UNIFORM_SIZE - FP_SIZE, FP_SIZE);
		ioe_mp_from_bytes(halves[i][1], IOE_FP381_LIMBS, uniform[i],
				  UNIFORM_SIZE - FP_SIZE);
	}
	return finish(begin_with(NO_VALUE, NO_VALUE, (struct value){halves, 4 * parts}),
		      COMMAND(MAP, parts), out, ENGINE_ROW_P, 3 * parts);
}

#define DEFINE_GROUP(G, parts)                                                                     \
	int ioe_##G##_decode(struct ioe_##G *out, const uint8_t in[(parts)*FP_SIZE])               \
	{                                                                                          \
		return decode((ioe_fp *)out, in, parts);                                           \
	}                                                                                          \
	int ioe_##G##_encode(uint8_t out[(parts)*FP_SIZE], const struct ioe_##G *p)                \
	{                                                                                          \
		return encode(out, VALUE(p));                                                      \
	}                                                                                          \
	void ioe_##G##_add(struct ioe_##G *out, const struct ioe_##G *p, const struct ioe_##G *q)  \
	{                                                                                          \
		add(out, VALUE(p), VALUE(q));                                                      \
	}                                                                                          \
	void ioe_##G##_negate(struct ioe_##G *out, const struct ioe_##G *p)                        \
	{                                                                                          \
		*out = *p;                                                                         \
		negate_y_if((ioe_fp *)out, parts, ~(ioe_limb)0);                                   \
	}                                                                                          \
	void ioe_##G##_mul(struct ioe_##G *out, const struct ioe_##G *p,                           \
			   const struct ioe_scalar *k)                                             \
	{                                                                                          \
		multiply(out, VALUE(p), k, WHOLE_BITS);                                            \
	}                                                                                          \
	void ioe_##G##_mul_short(struct ioe_##G *out, const struct ioe_##G *p,                     \
				 const struct ioe_scalar *k)                                       \
	{                                                                                          \
		multiply(out, VALUE(p), k, SHORT_BITS);                                            \
	}

DEFINE_GROUP(g1, 1)
DEFINE_GROUP(g2, 2)

#if defined(CONFIG_IOE_BLS) || defined(CONFIG_IOE_IDKA)
int ioe_g1_hash(struct ioe_g1 *out, const char *tag, const uint8_t *message, size_t len)
{
	return hash(out, 1, tag, message, len);
}

int ioe_g2_hash(struct ioe_g2 *out, const char *tag, const uint8_t *message, size_t len)
{
	return hash(out, 2, tag, message, len);
}
#endif

int ioe_g1_compare(ioe_limb *equal, const struct ioe_g1 *p, const struct ioe_g1 *q)
{
	IOE_TRY(begin_with(VALUE(p), VALUE(q), NO_VALUE));
	ioe_engine_run(ENGINE_DO_G1_COMPARE);
	*equal = ioe_engine_has_no_residue();
	return ioe_engine_end();
}

void ioe_g1_mul_sum(struct ioe_g1 *out, const struct ioe_g1 *p, const struct ioe_scalar *k,
		    const struct ioe_g1 *q, const struct ioe_scalar *l)
{
	const int err = begin_with(VALUE(p), VALUE(q), NO_VALUE);

	if (err == 0) {
		ioe_engine_put_key(0, k->limbs, WHOLE_BITS);
		ioe_engine_put_key(1, l->limbs, WHOLE_BITS);
	}
	(void)finish(err, ENGINE_DO_G1_MULTIPLY_SUM, out, ENGINE_ROW_P, 3);
}

void ioe_g1_table_build(struct ioe_g1_table *table, const struct ioe_g1 *base)
{
	table->base = *base;
}

void ioe_g1_table_mul(struct ioe_g1 *out, const struct ioe_g1_table *table,
		      const struct ioe_scalar *k)
{
	ioe_g1_mul(out, &table->base, k);
}
