/* SPDX-License-Identifier: Apache-2.0 */

/* Whatever a card's flash holds, each record that is chosen from it lies within it. */

#include "proof.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): it chooses in private functions. */
#include "card/memory.c"

void prove_card_memory(void)
{
	const struct ioe_field memory = any_input();
	const struct ioe_card_port port = {.memory = memory.data};
	const struct card_credential *found;
	struct card_entry entry;
	uint32_t is_of_period;

	ASSUME(memory.len == IOE_CARD_MEMORY_SIZE);
	REACH(ioe_card_is_locked(&port));
	ioe_card_read_log(&port, &entry);
	PROVE(place_in_log(nondet_u32()) < ENTRIES);
	found = ioe_card_credential(&port, &is_of_period, nondet_u32());
	PROVE(found == NULL || __CPROVER_r_ok(found, sizeof(*found)));
	REACH(found != NULL);
}
