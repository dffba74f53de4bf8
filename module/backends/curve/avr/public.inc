/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Sums of multiples of public points, in variable time. All terms share one run of doublings, and
 * the generator's comb joins in for the last few.
 *
 * There is no room for a list of digits, so scalars are recoded from the top as the sum goes. Bit
 * i - 1 less bit i is a digit of weight 2^i; three of those make one of 1 or 3 in size, a little
 * further down. One place in four then needs an addition.
 */

#define WINDOW 3U

struct term_state {
	struct affine triple;
	/* The open window's value, and the weight in it of the current place; 0 if none is open. */
	uint8_t size, weight;
	bool negative;
};

/* Places below 0 wrap around, to above the top. */
static uint8_t bit_at(const struct ioe_scalar *k, unsigned int place)
{
	return place < ORDER_BITS ? k->limbs[place / 8] >> place % 8 & 1 : 0;
}

/* For any sum. */
static void add_public(struct work *w, bool negative)
{
	if (negative) {
		negate_if(w->entry.y, 0xff, w->t);
	}
	if (is_zero(w->sum.z)) {
		start_from_entry(w);
		return;
	}
	find_chord(w);
	if (is_zero(w->entry.x) && is_zero(w->entry.y)) {
		double_sum(w);
	} else {
		follow_chord(w);
	}
}

static void add_term(struct work *w, struct term_state *state, const struct ioe_term *term,
		     unsigned int place)
{
	const struct ioe_scalar *k = term->scalar;

	if (state->weight == 0) {
		state->negative = bit_at(k, place);
		if (state->negative == bit_at(k, place - 1)) {
			return;
		}
		state->weight = 1U << (WINDOW - 1);
		state->size =
			2 * bit_at(k, place - 1) + bit_at(k, place - 2) + bit_at(k, place - 3);
		if (state->negative) {
			state->size = state->weight - state->size;
		}
	}
	if (state->size == state->weight) {
		read_entry(w, term->point);
		add_public(w, state->negative);
	} else if (state->size == 3 * state->weight) {
		w->entry = state->triple;
		add_public(w, state->negative);
	}
	state->weight /= 2;
}

static int sum_public(struct ioe_point *out, const struct ioe_scalar *k,
		      const struct ioe_term *terms, size_t count)
{
	struct term_state states[IOE_TERMS_MAX];
	struct ioe_signs signs;
	struct work w;

	for (size_t i = 0; i < count; i++) {
		next_odd_multiple(&w, &states[i].triple, terms[i].point, NULL);
		states[i].weight = 0;
	}
	if (k != NULL) {
		ioe_recode(&ORDER, &signs, k, COMB_TEETH * COMB_SPACING);
	}

	set_small(w.sum.z, 0);
	for (unsigned int place = ORDER_BITS + 1; place-- > 0;) {
		if (!is_zero(w.sum.z)) {
			double_sum(&w);
		}
		for (size_t i = 0; i < count; i++) {
			add_term(&w, &states[i], &terms[i], place);
		}
		if (k != NULL && place < COMB_SPACING) {
			const struct ioe_digit digit =
				ioe_digit_at(&signs, place, COMB_SPACING, COMB_TEETH);

			memcpy_P(&w.entry, &ioe_curve_comb[digit.index], sizeof(w.entry));
			add_public(&w, digit.negative != 0);
		}
	}
	if (is_zero(w.sum.z)) {
		return IOE_ERR_INFINITY;
	}
	normalize_public(&w);
	write_sum(out, &w);
	return 0;
}
