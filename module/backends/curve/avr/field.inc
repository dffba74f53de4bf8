/* SPDX-License-Identifier: Apache-2.0 */

/* What the curve needs of its field beyond the kernels. */

static void copy(element out, const element a)
{
	memcpy(out, a, ELEMENT_SIZE);
}

static void set_small(element out, uint8_t value)
{
	memset(out, 0, ELEMENT_SIZE);
	out[0] = value;
}

static ioe_limb is_zero(const element a)
{
	return ioe_mp_is_zero(a, ELEMENT_SIZE);
}

static void from_bytes(element out, const uint8_t *bytes)
{
	ioe_mp_from_bytes(out, ELEMENT_SIZE, bytes, ELEMENT_SIZE);
}

static void to_bytes(uint8_t *bytes, const element a)
{
	ioe_mp_to_bytes(bytes, ELEMENT_SIZE, a);
}

static void negate_if(element a, ioe_limb mask, element scratch)
{
	set_small(scratch, 0);
	ioe_field_sub(scratch, scratch, a);
	ioe_mp_copy_if(a, scratch, mask, ELEMENT_SIZE);
}

static void square_times(element a, uint8_t times)
{
	while (times-- > 0) {
		ioe_field_square(a, a);
	}
}

/* a^(2^ones - 1), by doubling the run of ones. */
static void power_of_ones(element out, const element a, uint8_t ones, element scratch)
{
	uint8_t shift = 7;

	while (ones >> shift == 0) {
		shift--;
	}
	copy(out, a);
	for (; shift > 0; shift--) {
		copy(scratch, out);
		square_times(out, ones >> shift);
		ioe_field_mul(out, out, scratch);
		if ((ones >> (shift - 1) & 1) != 0) {
			ioe_field_square(out, out);
			ioe_field_mul(out, out, a);
		}
	}
}

/* a^((p - 3) / 4), from which the root and the inverse both follow. The arguments must differ. */
static void power(element out, const element a, struct affine *scratch)
{
	const struct bit_run *run = ioe_curve_exponent;

	power_of_ones(out, a, pgm_read_byte(&run->ones), scratch->x);
	for (;;) {
		square_times(out, pgm_read_byte(&run->zeros));
		run++;

		const uint8_t ones = pgm_read_byte(&run->ones);

		if (ones == 0) {
			return;
		}
		square_times(out, ones);
		power_of_ones(scratch->y, a, ones, scratch->x);
		ioe_field_mul(out, out, scratch->y);
	}
}

/* By binary Euclid, in variable time, for a nonzero `a`, which it overwrites. */
static void invert_public(element out, element a, struct affine *scratch)
{
	/* u = ua * a and v = va * a, throughout. */
	ioe_limb *u = a;
	ioe_limb *ua = scratch->x;
	ioe_limb *v = scratch->y;
	ioe_limb *va = out;

	copy(v, FIELD.m);
	set_small(ua, 1);
	set_small(va, 0);
	do {
		while (u[0] % 2 == 0) {
			ioe_field_halve(u);
			ioe_field_halve(ua);
		}
		if (ioe_mp_is_less(u, v, ELEMENT_SIZE)) {
			ioe_limb *const smaller = u;
			ioe_limb *const its_factor = ua;

			u = v;
			ua = va;
			v = smaller;
			va = its_factor;
		}
		ioe_field_sub(u, u, v);
		ioe_field_sub(ua, ua, va);
	} while (u[0] != 0 || !is_zero(u));
	if (va != out) {
		copy(out, va);
	}
}
