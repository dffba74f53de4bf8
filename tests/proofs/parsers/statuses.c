/* SPDX-License-Identifier: Apache-2.0 */

/* A receiver's status, which decides what piece of a message is read next. */

#include "proof.h"

#include "transport/fragment.h"

static bool is_sound(const struct fragmenter *f)
{
	const uint32_t whole = (uint32_t)f->count * f->piece_size;

	return f->len <= whole && f->len + f->piece_size > whole && f->count > 0 &&
	       f->last_sent < f->count && f->first <= f->count &&
	       (f->count - f->first >= 32 || f->burst >> (f->count - f->first) == 0);
}

void prove_fragment_statuses(void)
{
	const struct ioe_field message = any_input(), status = any_input();
	struct output frame = any_output();
	struct ioe_fragment_pace pace;
	struct fragmenter f;
	uint32_t wait_ms;

	SCRAMBLE(pace);
	SCRAMBLE(f);
	f.message = message.data;
	ASSUME(f.len == message.len && is_sound(&f) && f.len <= BOUND);
	switch (nondet_byte()) {
	case 0:
		REACH(ioe_fragmenter_start((void *)&f, &pace, 0, any_bool(), PARTS(message)) == 0);
		break;
	case 1:
		REACH(ioe_fragmenter_take_status((void *)&f, PARTS(status)) == 0);
		break;
	default:
		REACH(ioe_fragmenter_next((void *)&f, INTO(frame), &wait_ms, nondet_u32()) ==
			      IOE_FRAGMENT_PENDING &&
		      frame.len > 0);
	}
	PROVE(f.len == message.len && is_sound(&f));
}
