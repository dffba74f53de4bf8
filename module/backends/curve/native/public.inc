/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Sums of multiples of public points, in variable time. All terms share one run of doublings, and
 * the generator's comb joins in for the last few.
 */

/* Odd multiples of each point. A lone term gets the room of two. */
#define TERM_MULTIPLES 4U

/*
 * A scalar is read from the top in signed windows, so that no digit need be stored. With bits b,
 * it is the sum of (b[i - 1] - b[i]) 2^i, and a window starts wherever that term is not 0.
 */
struct cursor {
	/* Of the next digit, or -1 after the last. */
	int16_t position;
	/* The highest term that no window has taken. */
	int16_t unread;
	/* Odd. */
	int8_t digit;
};

static int bit_at(const struct ioe_scalar *k, int position)
{
	const unsigned int i = (unsigned int)position;

	return i < ORDER_BITS ? (int)(k->limbs[i / IOE_LIMB_BITS] >> (i % IOE_LIMB_BITS)) & 1 : 0;
}

static void next_digit(struct cursor *cursor, const struct ioe_scalar *k, size_t multiples)
{
	int position = cursor->unread;
	const int sign = bit_at(k, position);

	while (position >= 0 && bit_at(k, position - 1) == sign) {
		position--;
	}
	if (position < 0) {
		cursor->position = -1;
		return;
	}

	int digit = -sign;

	for (size_t reach = 1; reach <= multiples; reach *= 2) {
		digit = 2 * digit + bit_at(k, --position);
	}
	digit += bit_at(k, position - 1);
	cursor->unread = (int16_t)(position - 1);
	for (; digit % 2 == 0; digit /= 2) {
		position++;
	}
	cursor->position = (int16_t)position;
	cursor->digit = (int8_t)digit;
}

static bool is_zero(const element a)
{
	for (size_t i = 0; i < LIMBS; i++) {
		if (a[i] != 0) {
			return false;
		}
	}
	return true;
}

struct sum {
	struct jacobian point;
	/* Whether the point is the opposite of the sum, which saves copying an entry to negate it.
	 */
	bool negated;
	struct temporaries temporaries;
};

static void add_to_sum(struct sum *sum, const struct affine *q, bool negative)
{
	struct jacobian *p = &sum->point;

	if (sum->negated != negative) {
		field_negate(p->y, p->y);
		sum->negated = negative;
	}
	if (is_zero(p->z)) {
		from_affine(p, q);
		return;
	}
	add_distinct(p, q, &sum->temporaries);
	if (is_zero(p->z) && is_zero(p->x)) {
		from_affine(p, q);
		double_point(p, &sum->temporaries);
	}
}

static void add_comb_column(struct sum *sum, const struct ioe_signs *signs, unsigned int offset)
{
	for (unsigned int block = 0; block < COMB.blocks; block++) {
		const struct ioe_digit digit = comb_digit(signs, block, offset);

		add_to_sum(sum, &comb_block(block)[digit.index], digit.negative != 0);
	}
}

struct tables {
	struct jacobian *entries;
	struct cursor *cursors;
	/* Entries for each term: a power of two. */
	size_t multiples;
};

/* Not inlined, so that its stack is free again while the tables are built and the sum written. */
__attribute__((noinline)) static void add_terms(struct sum *sum, const struct ioe_scalar *k,
						const struct ioe_term *terms, size_t count,
						const struct tables *tables)
{
	struct ioe_signs signs;

	if (k != NULL) {
		comb_recode(&signs, k);
	}
	for (int position = ORDER_BITS; position >= 0; position--) {
		if (!is_zero(sum->point.z)) {
			double_point(&sum->point, &sum->temporaries);
		}
		for (size_t i = 0; i < count; i++) {
			struct cursor *cursor = &tables->cursors[i];

			if (cursor->position == position) {
				const size_t index = (size_t)abs(cursor->digit) / 2;

				add_to_sum(sum, &tables->entries[i * tables->multiples + index].xy,
					   cursor->digit < 0);
				next_digit(cursor, terms[i].scalar, tables->multiples);
			}
		}
		if (k != NULL && position < COMB.spacing) {
			add_comb_column(sum, &signs, (unsigned int)position);
		}
	}
}

static inline int sum_with(struct ioe_point *out, const struct ioe_scalar *k,
			   const struct ioe_term *terms, size_t count, const struct tables *tables)
{
	struct sum sum = {0};
	ioe_limb *z = sum.point.x;

	memcpy(z, FIELD.r, sizeof(element));
	for (size_t i = 0; i < count; i++) {
		append_odd_multiples(&tables->entries[i * tables->multiples], tables->multiples, z,
				     terms[i].point, &sum.temporaries);
		tables->cursors[i].unread = ORDER_BITS;
		next_digit(&tables->cursors[i], terms[i].scalar, tables->multiples);
	}
	make_affine(tables->entries, count * tables->multiples, z, &sum.temporaries);

	add_terms(&sum, k, terms, count, tables);
	if (is_zero(sum.point.z)) {
		return IOE_ERR_INFINITY;
	}
	if (sum.negated) {
		field_negate(sum.point.y, sum.point.y);
	}
	write_point(out, &sum.point, &sum.temporaries);
	return 0;
}

_Static_assert(TERM_MULTIPLES * sizeof(struct jacobian) + sizeof(struct cursor) <=
		       sizeof(struct ioe_term_scratch),
	       "scratch");

static int sum_many(struct ioe_point *out, const struct ioe_scalar *k, const struct ioe_term *terms,
		    size_t count, struct ioe_term_scratch *scratch)
{
	struct jacobian *entries = (struct jacobian *)scratch;
	struct cursor *cursors = (struct cursor *)&entries[count * TERM_MULTIPLES];

	return sum_with(out, k, terms, count, &(struct tables){entries, cursors, TERM_MULTIPLES});
}

static int sum_public(struct ioe_point *out, const struct ioe_scalar *k,
		      const struct ioe_term *terms, size_t count)
{
	struct jacobian entries[IOE_TERMS_MAX * TERM_MULTIPLES];
	struct cursor cursors[IOE_TERMS_MAX];
	const size_t multiples = count == 1 ? 2 * TERM_MULTIPLES : TERM_MULTIPLES;

	return sum_with(out, k, terms, count, &(struct tables){entries, cursors, multiples});
}
