/* SPDX-License-Identifier: Apache-2.0 */

/* A replay cache that may give any answer. The proof `replay_cache` covers the real one. */

#include "proof.h"

#include "transport/replay.h"

int ioe_replay_look_up(const struct ioe_replay_cache *cache, struct replay_ticket *ticket,
		       uint64_t epoch, struct ioe_field source, uint32_t counter)
{
	(void)cache;
	(void)epoch;
	(void)counter;
	READABLE(source.data, source.len);
	WRITABLE(ticket, sizeof(*ticket));
	return any_result();
}

int ioe_replay_commit(struct ioe_replay_cache *cache, const struct replay_ticket *ticket)
{
	(void)cache;
	READABLE(ticket, sizeof(*ticket));
	return any_result();
}
