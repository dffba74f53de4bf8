/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Sums of multiples of public points, in Jacobian coordinates and variable time. All terms
 * share one run of doublings, and the generator's comb joins in for the last few.
 */

#include <string.h>

#include <ioe/error.h>

#include "backends/curve/native/p256.h"

#define WINDOW        4U
#define ODD_MULTIPLES (1U << (WINDOW - 2))
#define DIGITS        (8U * P256_SIZE + 1)

struct recoded_term {
	/* P, 3P, 5P, 7P */
	struct p256_projective multiples[ODD_MULTIPLES];
	/* Non-adjacent form: each digit is 0 or odd, and below 2^(WINDOW - 1) in size. */
	int8_t digits[DIGITS];
};

static bool is_zero(const p256_element a)
{
	for (size_t i = 0; i < IOE_P256_LIMBS; i++) {
		if (a[i] != 0) {
			return false;
		}
	}
	return true;
}

static void double_point(struct p256_projective *p)
{
	p256_element slope;
	p256_element s;
	p256_element t;

	if (is_zero(p->z)) {
		return;
	}
	/* slope = 3(x - z^2)(x + z^2), since a = -3 */
	ioe_p256_mul(t, p->z, p->z);
	ioe_p256_sub(s, p->x, t);
	ioe_p256_add(t, p->x, t);
	ioe_p256_mul(t, s, t);
	ioe_p256_add(slope, t, t);
	ioe_p256_add(slope, slope, t);

	/* z' = 2yz, s = 4xy^2, t = 8y^4 */
	ioe_p256_add(t, p->y, p->y);
	ioe_p256_mul(p->z, p->z, t);
	ioe_p256_mul(t, t, p->y);
	ioe_p256_add(p->y, t, t);
	ioe_p256_mul(s, p->x, p->y);
	ioe_p256_mul(t, t, p->y);

	ioe_p256_mul(p->x, slope, slope);
	ioe_p256_sub(p->x, p->x, s);
	ioe_p256_sub(p->x, p->x, s);
	ioe_p256_sub(s, s, p->x);
	ioe_p256_mul(p->y, slope, s);
	ioe_p256_sub(p->y, p->y, t);
}

/* (x, y) = (x z^2, y z^3) */
static void scale(p256_element x_out, p256_element y_out, const p256_element x,
		  const p256_element y, const p256_element z)
{
	p256_element power;

	ioe_p256_mul(power, z, z);
	ioe_p256_mul(x_out, x, power);
	ioe_p256_mul(power, power, z);
	ioe_p256_mul(y_out, y, power);
}

/* p += +-(x, y, z), a finite point; z is NULL for an affine one. */
static void add_point(struct p256_projective *p, const p256_element x, const p256_element y,
		      const ioe_limb *z, bool negative)
{
	p256_element run;
	p256_element rise;
	p256_element t;

	if (is_zero(p->z)) {
		memcpy(p->x, x, sizeof(p->x));
		memcpy(p->y, y, sizeof(p->y));
		memcpy(p->z, z != NULL ? z : ioe_p256_field.r, sizeof(p->z));
		if (negative) {
			ioe_p256_negate(p->y, p->y);
		}
		return;
	}

	/* Bring both points to one z. */
	scale(run, rise, x, y, p->z);
	if (z != NULL) {
		scale(p->x, p->y, p->x, p->y, z);
		ioe_p256_mul(p->z, p->z, z);
	}
	if (negative) {
		ioe_p256_negate(rise, rise);
	}
	ioe_p256_sub(run, run, p->x);
	ioe_p256_sub(rise, rise, p->y);
	if (is_zero(run) && is_zero(rise)) {
		double_point(p);
		return;
	}

	/* Opposite points have a run of 0, which makes z 0. */
	ioe_p256_mul(p->z, p->z, run);
	ioe_p256_mul(t, run, run);
	ioe_p256_mul(run, run, t);
	ioe_p256_mul(t, p->x, t);
	ioe_p256_mul(p->x, rise, rise);
	ioe_p256_sub(p->x, p->x, run);
	ioe_p256_sub(p->x, p->x, t);
	ioe_p256_sub(p->x, p->x, t);
	ioe_p256_sub(t, t, p->x);
	ioe_p256_mul(t, t, rise);
	ioe_p256_mul(p->y, p->y, run);
	ioe_p256_sub(p->y, t, p->y);
}

static unsigned int bit_at(const struct ioe_scalar *k, unsigned int position)
{
	if (position >= 8 * P256_SIZE) {
		return 0;
	}
	return (k->limbs[position / IOE_LIMB_BITS] >> (position % IOE_LIMB_BITS)) & 1;
}

static void recode_scalar(int8_t digits[DIGITS], const struct ioe_scalar *k)
{
	unsigned int carry = 0;

	memset(digits, 0, DIGITS);
	for (unsigned int position = 0; position < DIGITS; position++) {
		unsigned int value = carry;

		if (bit_at(k, position) == carry) {
			continue;
		}
		for (unsigned int i = 0; i < WINDOW; i++) {
			value += bit_at(k, position + i) << i;
		}
		carry = value >> (WINDOW - 1);
		digits[position] = (int8_t)((int)value - (int)(carry << WINDOW));
		position += WINDOW - 1;
	}
}

static void recode_term(struct recoded_term *out, const struct ioe_term *term)
{
	struct p256_projective *multiples = out->multiples;
	struct p256_projective twice;

	recode_scalar(out->digits, term->scalar);
	ioe_p256_from_bytes(twice.x, term->point->x);
	ioe_p256_from_bytes(twice.y, term->point->y);
	memcpy(twice.z, ioe_p256_field.r, sizeof(twice.z));
	multiples[0] = twice;
	double_point(&twice);
	for (size_t i = 1; i < ODD_MULTIPLES; i++) {
		multiples[i] = multiples[i - 1];
		add_point(&multiples[i], twice.x, twice.y, twice.z, false);
	}
}

static void add_digit(struct p256_projective *sum, const struct recoded_term *term,
		      unsigned int position)
{
	const int8_t digit = term->digits[position];

	if (digit != 0) {
		const size_t index = (size_t)(digit < 0 ? -digit : digit) / 2;
		const struct p256_projective *q = &term->multiples[index];

		add_point(sum, q->x, q->y, index == 0 ? NULL : q->z, digit < 0);
	}
}

static void add_comb_column(struct p256_projective *sum, const struct ioe_signs *signs,
			    unsigned int offset)
{
	const struct p256_affine *table = ioe_p256_comb;

	for (unsigned int bit = offset; bit < P256_COMB_BITS; bit += P256_COMB_BLOCK_BITS) {
		struct ioe_digit digit =
			ioe_digit_at(signs, bit, P256_COMB_SPACING, IOE_COMB_TEETH);

		add_point(sum, table[digit.index].x, table[digit.index].y, NULL,
			  digit.negative != 0);
		table += IOE_LOOKUP_ENTRIES;
	}
}

int ioe_p256_sum_public(struct ioe_point *out, const struct ioe_scalar *k,
			const struct ioe_term *terms, size_t count)
{
	struct recoded_term recoded[IOE_TERMS_MAX];
	struct p256_projective sum = {0};
	struct ioe_signs signs;

	for (size_t i = 0; i < count; i++) {
		recode_term(&recoded[i], &terms[i]);
	}
	if (k != NULL) {
		ioe_recode(&ioe_p256_order, &signs, k, P256_COMB_BITS);
	}

	for (unsigned int position = DIGITS; position-- > 0;) {
		double_point(&sum);
		for (size_t i = 0; i < count; i++) {
			add_digit(&sum, &recoded[i], position);
		}
		if (k != NULL && position < P256_COMB_SPACING) {
			add_comb_column(&sum, &signs, position);
		}
	}
	if (is_zero(sum.z)) {
		return IOE_ERR_INFINITY;
	}

	ioe_p256_invert(sum.z, sum.z);
	scale(sum.x, sum.y, sum.x, sum.y, sum.z);
	ioe_p256_to_bytes(out->x, sum.x);
	ioe_p256_to_bytes(out->y, sum.y);
	return 0;
}
