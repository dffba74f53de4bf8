/* SPDX-License-Identifier: Apache-2.0 */

/* In place of ioe_policy_check_entries() and ioe_policy_next(). An entry may lie anywhere. */

#include "entries.h"

static struct policy policy;
static const uint8_t *checked;
/* The walk that is under way, and how many entries it has found. */
static const struct ioe_field *walk;
static uint8_t found;

struct policy *any_policy(void)
{
	const struct ioe_field storage = any_input();

	SCRAMBLE(policy);
	policy.loaded = IOE_LOADED;
	policy.view.names = NULL;
	policy.storage = (uint8_t *)storage.data;
	policy.capacity = storage.len;
	policy.len = any_up_to(policy.capacity);
	policy.own_len = any_up_to(policy.len);
	return &policy;
}

int any_check(struct ioe_field entries)
{
	READABLE(entries.data, entries.len);
	if (any_bool()) {
		return IOE_ERR_ENCODING;
	}
	checked = entries.data;
	return 0;
}

/* What is left keeps its start, so that the solver has no chain of sums to follow. */
bool any_entry(struct ioe_field *entries, uint8_t kind, struct ioe_field *value)
{
	found = entries == walk ? found : 0;
	walk = entries;
	if (entries->len == 0) {
		return false;
	}
	/* A policy holds only entries that were checked, or that it made itself. */
	REQUIRE(entries->data == checked || __CPROVER_same_object(entries->data, policy.storage));
	READABLE(entries->data, entries->len);

	const size_t len = any_up_to(UINT16_MAX);
	const size_t end = any_up_to(entries->len);

	if (end < POLICY_ENTRY_HEADER_SIZE + len || !suits_its_kind(kind, len) || found == BOUND ||
	    any_bool()) {
		*value = (struct ioe_field){NULL, len};
		entries->len = 0;
		return false;
	}
	found++;
#ifdef ENTRIES_IN_PLACE
	*value = (struct ioe_field){entries->data + (end - len), len};
#else
	*value = (struct ioe_field){any_bytes(POLICY_ENTRY_HEADER_SIZE + len), len};
	value->data += POLICY_ENTRY_HEADER_SIZE;
#endif
	entries->len = any_up_to(entries->len);
	return true;
}
