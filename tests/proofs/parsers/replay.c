/* SPDX-License-Identifier: Apache-2.0 */

/* A replay cache, as it comes back from the store, and then a reading's epoch and counter. */

#include "proof.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): its state is private. */
#include "transport/replay.c"

void prove_replay_cache(void)
{
	struct ioe_replay_slot slots[BOUND];
	struct replay_ticket ticket;
	struct cache cache = {0};

	SCRAMBLE(slots);
	REACH(ioe_replay_load((void *)&cache, slots, BOUND, NULL) == 0 &&
	      ioe_replay_look_up((void *)&cache, &ticket, nondet_u64(), any_input(),
				 nondet_u32()) == 0 &&
	      ioe_replay_commit((void *)&cache, &ticket) == 0);
}
