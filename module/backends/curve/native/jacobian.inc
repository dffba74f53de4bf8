#SPDX - License - Identifier : Apache - 2.0

/*
 * Points in Jacobian coordinates: (x, y, z) stands for (x/z^2, y/z^3). Nothing here branches on a
 * coordinate, so secret.inc and public.inc share it.
 */

/* Whoever computes on secrets wipes these. */
struct temporaries {
	element a, b, c;
};

/* (x, y) = (x z^2, y z^3) */
static void scale(element x_out, element y_out, const struct affine *p, const element z,
		  element power)
{
	field_sqr(power, z);
	field_mul(x_out, p->x, power);
	field_mul(power, power, z);
	field_mul(y_out, p->y, power);
}

/* Holds for every point, and multiplies z by the old y. */
static void double_point(struct jacobian *p, struct temporaries *t)
{
	ioe_limb *slope = t->a;
	ioe_limb *s = t->b;

	/* slope = 3(x - z^2)(x + z^2)/2, since a = -3 */
	field_sqr(slope, p->z);
	field_sub(s, p->x, slope);
	field_add(slope, p->x, slope);
	field_mul(s, s, slope);
	field_halve(slope, s);
	field_add(slope, slope, s);

	/* z' = yz, s = xy^2, y = y^4 */
	field_mul(p->z, p->z, p->y);
	field_sqr(p->y, p->y);
	field_mul(s, p->x, p->y);
	field_sqr(p->y, p->y);

	field_sqr(p->x, slope);
	field_sub(p->x, p->x, s);
	field_sub(p->x, p->x, s);
	field_sub(s, s, p->x);
	field_mul(s, slope, s);
	field_sub(p->y, s, p->y);
}

/*
 * p += q, unless p is infinity or q. Both of those give a z of 0, and the second an x of 0 too,
 * which tells it from p = -q. It holds on any curve y^2 = x^3 + ax + b.
 */
static void add_distinct(struct jacobian *p, const struct affine *q, struct temporaries *t)
{
	ioe_limb *run = t->a;
	ioe_limb *rise = t->b;
	ioe_limb *s = t->c;

	scale(run, rise, q, p->z, s);
	field_sub(run, run, p->x);
	field_sub(rise, rise, p->y);

	field_mul(p->z, p->z, run);
	field_sqr(s, run);
	field_mul(run, run, s);
	field_mul(s, p->x, s);
	field_sqr(p->x, rise);
	field_sub(p->x, p->x, run);
	field_sub(p->x, p->x, s);
	field_sub(p->x, p->x, s);
	field_sub(s, s, p->x);
	field_mul(s, s, rise);
	field_mul(p->y, p->y, run);
	field_sub(p->y, s, p->y);
}

static void from_affine(struct jacobian *out, const struct affine *p)
{
	out->xy = *p;
	memcpy(out->z, FIELD.r, sizeof(out->z));
}

/* p must be finite, and is overwritten. */
static void write_point(struct ioe_point *out, struct jacobian *p, struct temporaries *t)
{
	field_invert(p->z, p->z);
	scale(p->x, p->y, &p->xy, p->z, t->a);
	field_to_bytes(out->x, p->x);
	field_to_bytes(out->y, p->y);
}

/*
 * Writes P, 3P, 5P and so on, and moves z along. An entry's own z member is what its true z is
 * times that of the entry before, so that one inversion serves the tables of many points.
 */
static void append_odd_multiples(struct jacobian *entries, size_t count, element z,
				 const struct ioe_point *point, struct temporaries *t)
{
	struct jacobian twice;

	field_from_bytes(twice.x, point->x);
	field_from_bytes(twice.y, point->y);
	scale(twice.x, twice.y, &twice.xy, z, t->a);
	memcpy(twice.z, z, sizeof(twice.z));
	memcpy(entries->z, twice.y, sizeof(entries->z));
	scale(entries->x, entries->y, &twice.xy, entries->z, t->a);
	double_point(&twice, t);

	/* Two points with one z are affine points of another curve. */
	for (struct jacobian *entry = entries + 1; entry < entries + count; entry++) {
		from_affine(entry, &entry[-1].xy);
		add_distinct(entry, &twice.xy, t);
		scale(twice.x, twice.y, &twice.xy, entry->z, t->a);
		field_mul(twice.z, twice.z, entry->z);
	}
	memcpy(z, twice.z, sizeof(twice.z));
}

/* Takes all that append_odd_multiples() wrote, from a z of 1. Overwrites z. */
static void make_affine(struct jacobian *entries, size_t count, element z, struct temporaries *t)
{
	field_invert(z, z);
	while (count-- > 0) {
		struct jacobian *entry = &entries[count];

		scale(entry->x, entry->y, &entry->xy, z, t->a);
		field_mul(z, z, entry->z);
	}
}
