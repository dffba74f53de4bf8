/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The final exponentiation, on RELIC's Fp12. Its 320 squarings are ours, and reduce each
 * coordinate once. Bounds on wide values are in units of p^2, where pR is 9.8 and R^2 is 96.
 */

#include "backends/pairing/relic/field.h"
#include "backends/pairing/relic/pairing_steps.h"
#include "backends/pairing/relic/port.h"

#include <relic_fpx_low.h>

/* Three times the square of a + b s in Fp4, where s^2 = 1 + i. */
struct fp4_square {
	/* a^2 + (1 + i)b^2, from -6 to 18 */
	dv2_t even;
	/* 2ab, from 0 to 12 */
	dv2_t odd;
};

/* The parts of 3a^2 are the products of left and right. They are linear in a, and below 3p. */
struct factors {
	ioe_fp2 left, right;
};

static void square_thrice(dv2_t out, struct factors *f, const ioe_fp2 a)
{
	ioe_add384(f->left[0], a[0], a[1]);
	ioe_add384(f->left[1], a[0], a[0]);
	ioe_fp_sub(f->right[0], a[0], a[1]);
	ioe_add_multiple384(f->right[0], f->right[0], f->right[0], 2);
	ioe_add_multiple384(f->right[1], a[1], a[1], 2);
	ioe_mul384(out[0], f->left[0], f->right[0]);
	ioe_mul384(out[1], f->left[1], f->right[1]);
}

static void square_in_fp4(struct fp4_square *out, const ioe_fp2 a, const ioe_fp2 b)
{
	struct factors of_a, of_b;
	dv2_t bb;

	square_thrice(out->even, &of_a, a);
	square_thrice(bb, &of_b, b);
	for (size_t i = 0; i < 2; i++) {
		/* 2ab = (a + b)^2 - (a^2 + b^2) */
		ioe_add384(of_a.left[i], of_a.left[i], of_b.left[i]);
		ioe_add384(of_a.right[i], of_a.right[i], of_b.right[i]);
		ioe_mul384(out->odd[i], of_a.left[i], of_a.right[i]);
		ioe_add768(out->even[i], out->even[i], bb[i]);
		ioe_sub768(out->odd[i], out->odd[i], out->even[i]);
	}
	ioe_sub768(out->even[0], out->even[0], bb[1]);
	ioe_add768(out->even[1], out->even[1], bb[0]);
}

/* g = wide + 2g, for a wide value that is not negative. */
static void add_twice(ioe_fp g, const ioe_fp_wide wide)
{
	ioe_add_multiple384(g, wide + IOE_FP381_LIMBS, g, 2);
	ioe_fp381_reduce(g, wide, g);
}

/* g = even - 2g. Taking g from 2p also lifts `even` above 0. */
static void finish_even(ioe_fp2 g, dv2_t even)
{
	for (size_t i = 0; i < 2; i++) {
		ioe_sub384(g[i], ioe_fp_twice_p, g[i]);
		add_twice(g[i], even[i]);
	}
}

/* g = odd + 2g */
static void finish_odd(ioe_fp2 g, dv2_t odd)
{
	add_twice(g[0], odd[0]);
	add_twice(g[1], odd[1]);
}

/* Karabina's squaring, of four coordinates from which fp12_back_cyc_sim() finds the other two. */
static void square_compressed(fp12_t a)
{
	struct fp4_square first, second;

	square_in_fp4(&first, a[1][0], a[0][2]);
	square_in_fp4(&second, a[0][1], a[1][2]);
	finish_even(a[0][1], first.even);
	finish_odd(a[1][2], first.odd);
	finish_even(a[0][2], second.even);

	/* Times 1 + i, the real part goes down to -12: p, added twice, lifts it. */
	fp2_nord_low(first.odd, second.odd);
	ioe_add384(a[1][0][0], a[1][0][0], ioe_fp381_field.m);
	finish_odd(a[1][0], first.odd);
}

/* Granger and Scott's. Like Karabina's, it holds only in the cyclotomic subgroup. */
static void square(fp12_t a)
{
	struct fp4_square rest;

	square_compressed(a);
	square_in_fp4(&rest, a[0][0], a[1][1]);
	finish_even(a[0][0], rest.even);
	finish_odd(a[1][1], rest.odd);
}

/* a = a^(2^bits - 1). In this subgroup, the conjugate is the inverse. */
static void raise_to_ones(fp12_t a, fp12_t scratch, unsigned int bits)
{
	fp12_inv_cyc(scratch, a);
	while (bits-- > 0) {
		square(a);
	}
	fp12_mul(a, a, scratch);
}

/* -z = 2^16 + 2^48 + 2^57 (2^3 - 1)(2^4 - 1) */
static void raise_to_z(fp12_t out, const fp12_t a)
{
	static const uint8_t squarings[] = {16, 48 - 16, 57 - 48};
	fp12_t powers[3];

	for (size_t i = 0; i < 3; i++) {
		fp12_copy(powers[i], i > 0 ? powers[i - 1] : a);
		for (uint8_t done = 0; done < squarings[i]; done++) {
			square_compressed(powers[i]);
		}
	}
	fp12_back_cyc_sim(powers, powers, 3);
	raise_to_ones(powers[2], out, 3);
	raise_to_ones(powers[2], out, 4);
	fp12_mul(out, powers[0], powers[1]);
	fp12_mul(out, out, powers[2]);
	fp12_inv_cyc(out, out);
}

/* Hayashida, Hayasaka and Teruya: 3(p^4 - p^2 + 1)/r = (z - 1)^2 (z + p)(z^2 + p^2 - 1) + 3 */
void ioe_final_exponentiation(struct ioe_gt *value)
{
	fp6_t *f = value->tower;
	fp12_t a, b;

	fp12_conv_cyc(f, f);

	fp12_copy(a, f);
	for (int i = 0; i < 2; i++) {
		raise_to_z(b, a);
		fp12_inv_cyc(a, a);
		fp12_mul(a, a, b);
	}
	raise_to_z(b, a);
	fp12_frb(a, a, 1);
	fp12_mul(a, a, b);

	fp12_copy(b, f);
	square(b);
	fp12_mul(f, f, b);
	fp12_frb(b, a, 2);
	fp12_mul(f, f, b);
	fp12_inv_cyc(b, a);
	fp12_mul(f, f, b);
	raise_to_z(a, a);
	raise_to_z(a, a);
	fp12_mul(f, f, a);
}
