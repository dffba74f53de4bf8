/* SPDX-License-Identifier: Apache-2.0 */

/* The group law in Jacobian coordinates, without branches, in the room of six elements. */

struct jacobian {
	element x, y, z;
};

struct work {
	struct jacobian sum;
	/* The next point to add. Every operation may overwrite it, and `t`. */
	struct affine entry;
	element t;
};

static void read_entry(struct work *w, const struct ioe_point *point)
{
	from_bytes(w->entry.x, point->x);
	from_bytes(w->entry.y, point->y);
}

static void start_from_entry(struct work *w)
{
	memcpy(&w->sum, &w->entry, sizeof(w->entry));
	set_small(w->sum.z, 1);
}

static void double_sum(struct work *w)
{
	struct jacobian *p = &w->sum;
	ioe_limb *slope = w->entry.x;
	ioe_limb *s = w->t;

	/* slope = 3(x - z^2)(x + z^2), since a = -3 */
	ioe_field_square(s, p->z);
	ioe_field_sub(slope, p->x, s);
	ioe_field_add(s, p->x, s);
	ioe_field_mul(s, slope, s);
	ioe_field_add(slope, s, s);
	ioe_field_add(slope, slope, s);

	/* z' = 2yz, s = 4xy^2, and y becomes 8y^4 */
	ioe_field_add(p->y, p->y, p->y);
	ioe_field_mul(p->z, p->z, p->y);
	ioe_field_square(p->y, p->y);
	ioe_field_mul(s, p->x, p->y);
	ioe_field_square(p->y, p->y);
	ioe_field_halve(p->y);

	ioe_field_square(p->x, slope);
	ioe_field_sub(p->x, p->x, s);
	ioe_field_sub(p->x, p->x, s);
	ioe_field_sub(s, s, p->x);
	ioe_field_mul(s, slope, s);
	ioe_field_sub(p->y, s, p->y);
}

/* (x, y) = (x z^2, y z^3) */
static void scale(element x, element y, const element z, element scratch)
{
	ioe_field_square(scratch, z);
	ioe_field_mul(x, x, scratch);
	ioe_field_mul(scratch, scratch, z);
	ioe_field_mul(y, y, scratch);
}

/* The first half of an addition: the entry becomes the run and the rise from the sum to it. */
static void find_chord(struct work *w)
{
	scale(w->entry.x, w->entry.y, w->sum.z, w->t);
	ioe_field_sub(w->entry.x, w->entry.x, w->sum.x);
	ioe_field_sub(w->entry.y, w->entry.y, w->sum.y);
}

/* The second half. Equal or opposite points have a run of 0, which makes z 0. */
static void follow_chord(struct work *w)
{
	struct jacobian *p = &w->sum;
	ioe_limb *run = w->entry.x;
	const ioe_limb *rise = w->entry.y;
	ioe_limb *t = w->t;

	ioe_field_mul(p->z, p->z, run);
	ioe_field_square(t, run);
	ioe_field_mul(run, run, t);
	ioe_field_mul(t, p->x, t);
	ioe_field_square(p->x, rise);
	ioe_field_sub(p->x, p->x, run);
	ioe_field_sub(p->x, p->x, t);
	ioe_field_sub(p->x, p->x, t);
	ioe_field_sub(t, t, p->x);
	ioe_field_mul(t, t, rise);
	ioe_field_mul(p->y, p->y, run);
	ioe_field_sub(p->y, t, p->y);
}

/* For a finite sum that is not the entry. */
static void add_entry(struct work *w)
{
	find_chord(w);
	follow_chord(w);
}

/* Makes x and y of a finite, public sum affine. z is lost. */
static void normalize_public(struct work *w)
{
	invert_public(w->t, w->sum.z, &w->entry);
	scale(w->sum.x, w->sum.y, w->t, w->entry.x);
}

/* out = last + 2P, where `last` is a small odd multiple of the public P, or NULL for P itself. */
static void next_odd_multiple(struct work *w, struct affine *out, const struct ioe_point *point,
			      const struct affine *last)
{
	read_entry(w, point);
	start_from_entry(w);
	double_sum(w);
	if (last != NULL) {
		w->entry = *last;
	} else {
		read_entry(w, point);
	}
	add_entry(w);
	normalize_public(w);
	memcpy(out, &w->sum, sizeof(*out));
}

static void write_sum(struct ioe_point *out, const struct work *w)
{
	to_bytes(out->x, w->sum.x);
	to_bytes(out->y, w->sum.y);
}
