/* SPDX-License-Identifier: Apache-2.0 */

/* The frame of every record, and the identities within. */

#include "proof.h"

static bool is_sound(const struct ioe_reader *reader, struct ioe_field input)
{
	return reader->data == input.data && reader->len == input.len &&
	       reader->position <= reader->len;
}

/* Any one step from any state, and so any sequence of steps. */
void prove_records(void)
{
	const struct ioe_field input = any_input();
	struct ioe_field field = {0};
	struct ioe_reader reader;

	(void)ioe_suite_of(PARTS(input), any_result());
	ioe_read_start(&reader, nondet_byte(), nondet_byte(), PARTS(input));
	PROVE(is_sound(&reader, input));
	if (reader.error == 0) {
		reader.position += any_up_to(reader.len - reader.position);
		reader.error = any_result();
	}
	switch (nondet_byte()) {
	case 0:
		field = ioe_read_field(&reader, nondet_size());
		break;
	case 1:
		field = ioe_read_rest(&reader, nondet_size());
		break;
	case 2:
		(void)ioe_read_be32(&reader);
		break;
	case 3:
		(void)ioe_read_be64(&reader);
		break;
	default:
		REACH(ioe_read_end(&reader) == 0);
	}
	PROVE(is_sound(&reader, input));
	if (reader.error == 0) {
		PROVE(field.len == 0 || __CPROVER_r_ok(PARTS(field)));
		REACH(field.len > 0);
	}
}

void prove_checksum(void)
{
	const struct ioe_field input = any_input_up_to(BOUND);

	(void)ioe_checksum(PARTS(input));
	REACH(input.len == BOUND);
}

void prove_identities(void)
{
	const struct ioe_field input = any_input();
	struct ioe_reader reader = {PARTS(input), any_up_to(input.len), 0};
	const struct ioe_field name = ioe_read_name(&reader);
	const struct ioe_field encoded = ioe_read_identity(&reader);
	struct ioe_kept_identity kept;
	struct ioe_identity identity;

	if (reader.error == 0) {
		PROVE(is_name(name, 0) && is_identity(encoded));
		ioe_identity_decode(&identity, encoded);
		ioe_keep(&kept, encoded);
		PROVE(identity.name_len <= IOE_NAME_MAX && is_identity(ioe_kept(&kept)));
		REACH(ioe_identity_has_name(encoded, name) && identity.name_len == IOE_NAME_MAX);
	}
}
