/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Multiplication by a secret scalar. Digits are odd and cover different bits, so a partial sum can
 * equal an entry or its opposite only by wrapping around the order. That can happen in the last
 * addition alone, as tools/generate/curves.py checks for each comb. So the last takes add_any(), as
 * does the first, which starts from infinity.
 */

struct multiplication {
	struct ioe_signs signs;
	struct jacobian sum;
	struct affine entry;
	struct jacobian special;
	struct temporaries temporaries;
};

static void copy_point_if(struct jacobian *out, const struct jacobian *p, ioe_limb mask)
{
	ioe_mp_copy_if((ioe_limb *)out, (const ioe_limb *)p, mask, (size_t)3 * LIMBS);
}

/* sum += entry, whatever the sum is. */
static void add_any(struct multiplication *m)
{
	const ioe_limb was_infinity = ioe_mp_is_zero(m->sum.z, LIMBS);

	add_distinct(&m->sum, &m->entry, &m->temporaries);

	const ioe_limb was_entry =
		ioe_mp_is_zero(m->sum.z, LIMBS) & ioe_mp_is_zero(m->sum.x, LIMBS) & ~was_infinity;

	from_affine(&m->special, &m->entry);
	copy_point_if(&m->sum, &m->special, was_infinity);
	double_point(&m->special, &m->temporaries);
	copy_point_if(&m->sum, &m->special, was_entry);
}

static void add_entry(struct multiplication *m, ioe_limb negative, bool surely_distinct)
{
	field_negate(m->temporaries.a, m->entry.y);
	ioe_mp_copy_if(m->entry.y, m->temporaries.a, negative, LIMBS);
	if (surely_distinct) {
		add_distinct(&m->sum, &m->entry, &m->temporaries);
	} else {
		add_any(m);
	}
}

/* The kernel copies a fixed width, so its last piece may overlap the one before. */
static void look_up(struct affine *out, const struct affine *table, ioe_limb index)
{
	const size_t stride = sizeof(struct affine) / sizeof(ioe_limb);

	for (size_t done = 0; done < stride; done += IOE_LOOKUP_LIMBS) {
		const size_t at =
			done + IOE_LOOKUP_LIMBS > stride ? stride - IOE_LOOKUP_LIMBS : done;

		ioe_lookup((ioe_limb *)out + at, (const ioe_limb *)table + at, stride, index);
	}
}

static int mul_base(struct ioe_point *out, const struct ioe_scalar *k)
{
	struct multiplication m = {0};
	const unsigned int last = COMB.blocks * COMB.spacing - 1U;
	unsigned int done = 0;

	comb_recode(&m.signs, k);
	for (unsigned int offset = COMB.spacing; offset-- > 0;) {
		for (unsigned int block = 0; block < COMB.blocks; block++, done++) {
			const struct ioe_digit digit = comb_digit(&m.signs, block, offset);

			look_up(&m.entry, comb_block(block), digit.index);
			add_entry(&m, digit.negative, done > 0 && done < last);
		}
		if (offset > 0) {
			double_point(&m.sum, &m.temporaries);
		}
	}
	write_point(out, &m.sum, &m.temporaries);
	ioe_wipe(&m, sizeof(m));
	return 0;
}

#define SECRET_WINDOW    4U
#define SECRET_MULTIPLES (1U << (SECRET_WINDOW - 1))
#define SECRET_BITS      ((ORDER_BITS + SECRET_WINDOW - 1) / SECRET_WINDOW * SECRET_WINDOW)

static int mul(struct ioe_point *out, const struct ioe_point *point, const struct ioe_scalar *k)
{
	struct jacobian multiples[SECRET_MULTIPLES];
	struct multiplication m = {0};
	ioe_limb *z = m.special.z;

	memcpy(z, FIELD.r, sizeof(element));
	append_odd_multiples(multiples, SECRET_MULTIPLES, z, point, &m.temporaries);
	make_affine(multiples, SECRET_MULTIPLES, z, &m.temporaries);

	ioe_recode(&ORDER, &m.signs, k, SECRET_BITS);
	for (unsigned int position = SECRET_BITS; position > 0;) {
		const bool first = position == SECRET_BITS;

		for (unsigned int i = 0; !first && i < SECRET_WINDOW; i++) {
			double_point(&m.sum, &m.temporaries);
		}
		position -= SECRET_WINDOW;

		const struct ioe_digit digit = ioe_digit_at(&m.signs, position, 1, SECRET_WINDOW);

		for (ioe_limb i = 0; i < SECRET_MULTIPLES; i++) {
			ioe_mp_copy_if((ioe_limb *)&m.entry, (const ioe_limb *)&multiples[i],
				       ioe_mask_if_zero(i ^ digit.index), (size_t)2 * LIMBS);
		}
		/* Until the last digit, the sum is of about a sixteenth of the order at most. */
		add_entry(&m, digit.negative, !first && position > 0);
	}
	write_point(out, &m.sum, &m.temporaries);
	ioe_wipe(&m, sizeof(m));
	return 0;
}
