/* SPDX-License-Identifier: Apache-2.0 */

/* One frame, in any state that meets an invariant. It holds at the start, and after each step. */

#include "proof.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): its state is private. */
#include "transport/reassembler.c"

#define SLOTS   2
#define SOURCES (SLOTS + 1)

static struct source sources[SOURCES];
static struct {
	struct slot slot;
	uint8_t rest[sizeof(struct ioe_fragment_slot) - sizeof(struct slot)];
} slots[SLOTS];

static bool is_sound(const struct reassembler *r)
{
	size_t owned = 0;
	size_t taken = 0;

	for (size_t i = 0; i < SOURCES; i++) {
		size_t count = 0;

		for (size_t j = 0; j < SLOTS; j++) {
			count += slots[j].slot.source == &sources[i];
		}
		if (count > 1 || count != sources[i].has_slot ||
		    (count > 0 && !sources[i].is_known)) {
			return false;
		}
		owned += count;
	}
	for (size_t j = 0; j < SLOTS; j++) {
		taken += slots[j].slot.source != NULL;
		if (slots[j].slot.len > r->config.message_max) {
			return false;
		}
	}
	return owned == taken;
}

static struct reassembler any_reassembler(void)
{
	const size_t message_max = any_up_to(BOUND);
	const struct reassembler r = {IOE_LOADED,
				      nondet_u32(),
				      nondet_u32(),
				      {(void *)sources, SOURCES, (void *)slots, SLOTS,
				       any_bytes(SLOTS * message_max), message_max, nondet_u32(),
				       nondet_u32()}};

	/* All zeros, as ioe_reassembler_init() leaves them. */
	PROVE(is_sound(&r));
	SCRAMBLE(sources);
	SCRAMBLE(slots);
	for (size_t j = 0; j < SLOTS; j++) {
		slots[j].slot.source = NULL;
		for (size_t i = 0; i < SOURCES; i++) {
			slots[j].slot.source = any_bool() ? &sources[i] : slots[j].slot.source;
		}
	}
	ASSUME(r.config.patience_ms > 0 && is_sound(&r));
	return r;
}

void prove_written_statuses(void)
{
	struct ioe_fragment_status status;
	struct slot slot;

	SCRAMBLE(slot);
	write_status(&status, 0, &slot);
	PROVE(status.len == sizeof(status.bytes));
	REACH(has_piece(&slot, IOE_FRAGMENTS_MAX - 1));
}

/* In place of write_status(). */
void any_status(struct ioe_fragment_status *out, uint16_t id, const struct slot *slot)
{
	(void)id;
	READABLE(slot, slot != NULL ? sizeof(*slot) : 0);
	out->len = sizeof(out->bytes);
}

void prove_fragments(void)
{
	const struct ioe_fragment_origin origin = {(uint16_t)nondet_u32(), any_bool()};
	const struct ioe_field frame = any_input();
	struct reassembler r = any_reassembler();
	struct ioe_fragment_status status;

	if (ioe_reassembler_receive((void *)&r, &status, origin, PARTS(frame), nondet_u32()) == 0) {
		PROVE(status.len <= sizeof(status.bytes));
		REACH(status.len > 0);
	}
	PROVE(is_sound(&r));
}

void prove_reassembled_messages(void)
{
	struct reassembler r = any_reassembler();
	struct output message = any_output();
	struct ioe_fragment_status status;
	struct ioe_fragment_origin origin;

	REACH(ioe_reassembler_take((void *)&r, &status, &origin, INTO(message), nondet_u32()) == 0);
	PROVE(is_sound(&r) && message.len <= message.room);
}
