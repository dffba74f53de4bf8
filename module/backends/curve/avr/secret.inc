/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Multiplication by a secret scalar, in the signed digits of backends/recode.h.
 *
 * The addition is not complete, and need not be. As multiples of the base, the doubled sum is even
 * and a digit is odd, so they are neither equal nor opposite as long as both are well below the
 * order. That holds up to the last digit. There they cannot be opposite, since k is not 0; but
 * for a few k they are equal, and finish() allows for that.
 */

#define SECRET_WINDOW    3U
#define SECRET_MULTIPLES ((uint8_t)(1U << (SECRET_WINDOW - 1)))
#define SECRET_DIGITS    ((ORDER_BITS + SECRET_WINDOW - 1) / SECRET_WINDOW)

/* Adds the last entry and writes the result. */
static void finish(struct ioe_point *out, struct work *w, struct jacobian *spare)
{
	*spare = w->sum;
	add_entry(w);

	const ioe_limb were_equal = is_zero(w->sum.z);

	/* Only the sum can be doubled, so the two change places. */
	for (size_t i = 0; i < sizeof(*spare); i++) {
		const ioe_limb added = ((ioe_limb *)&w->sum)[i];

		((ioe_limb *)&w->sum)[i] = ((ioe_limb *)spare)[i];
		((ioe_limb *)spare)[i] = added;
	}
	double_sum(w);
	ioe_mp_copy_if((ioe_limb *)&w->sum, (ioe_limb *)spare, ~were_equal, sizeof(*spare));

	/* 1/z = z^(p - 2) */
	power(w->t, w->sum.z, &w->entry);
	square_times(w->t, 2);
	ioe_field_mul(w->t, w->t, w->sum.z);
	scale(w->sum.x, w->sum.y, w->t, w->entry.x);
	write_sum(out, w);
}

/* Covers what finish() and its callees leave below the caller: their registers and a product. */
__attribute__((noinline)) static void wipe_stack(void)
{
	uint8_t used[2 * ELEMENT_SIZE + 72];

	ioe_wipe(used, sizeof(used));
}

static int mul_base(struct ioe_point *out, const struct ioe_scalar *k)
{
	struct {
		struct work w;
		union {
			struct ioe_signs signs;
			struct jacobian spare;
		};
	} s;

	ioe_recode(&ORDER, &s.signs, k, COMB_TEETH * COMB_SPACING);
	for (uint8_t offset = COMB_SPACING - 1;; offset--) {
		const struct ioe_digit digit =
			ioe_digit_at(&s.signs, offset, COMB_SPACING, COMB_TEETH);

		for (ioe_limb i = 0; i < COMB_ENTRIES; i++) {
			ioe_mp_copy_flash_if((ioe_limb *)&s.w.entry,
					     (const ioe_limb *)&ioe_curve_comb[i],
					     ioe_mask_if_zero(i ^ digit.index), sizeof(s.w.entry));
		}
		negate_if(s.w.entry.y, digit.negative, s.w.t);
		if (offset == 0) {
			break;
		}
		(offset == COMB_SPACING - 1 ? start_from_entry : add_entry)(&s.w);
		double_sum(&s.w);
	}
	finish(out, &s.w, &s.spare);
	ioe_wipe(&s, sizeof(s));
	wipe_stack();
	return 0;
}

/* The time depends on the point, which must be public. */
static int mul(struct ioe_point *out, const struct ioe_point *point, const struct ioe_scalar *k)
{
	struct {
		struct work w;
		struct ioe_signs signs;
		union {
			/* 3P, 5P and so on. */
			struct affine multiples[SECRET_MULTIPLES - 1];
			struct jacobian spare;
		};
	} s;

	for (size_t i = 0; i + 1 < SECRET_MULTIPLES; i++) {
		next_odd_multiple(&s.w, &s.multiples[i], point, i > 0 ? &s.multiples[i - 1] : NULL);
	}
	ioe_recode(&ORDER, &s.signs, k, SECRET_DIGITS * SECRET_WINDOW);
	for (uint8_t place = SECRET_DIGITS - 1;; place--) {
		const struct ioe_digit digit =
			ioe_digit_at(&s.signs, place * SECRET_WINDOW, 1, SECRET_WINDOW);

		read_entry(&s.w, point);
		for (ioe_limb i = 1; i < SECRET_MULTIPLES; i++) {
			ioe_mp_copy_if((ioe_limb *)&s.w.entry, (ioe_limb *)&s.multiples[i - 1],
				       ioe_mask_if_zero(i ^ digit.index), sizeof(s.w.entry));
		}
		negate_if(s.w.entry.y, digit.negative, s.w.t);
		if (place == 0) {
			break;
		}
		(place == SECRET_DIGITS - 1 ? start_from_entry : add_entry)(&s.w);
		for (uint8_t i = 0; i < SECRET_WINDOW; i++) {
			double_sum(&s.w);
		}
	}
	finish(out, &s.w, &s.spare);
	ioe_wipe(&s, sizeof(s));
	wipe_stack();
	return 0;
}
