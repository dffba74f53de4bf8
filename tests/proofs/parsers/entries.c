/* SPDX-License-Identifier: Apache-2.0 */

/* Entries that pass the check can be walked, and each that is found is as its model says. */

#include "entries.h"

#include "arch/bytes.h"

void prove_entries(void)
{
	const struct ioe_field entries = any_input();
	const uint8_t kind = nondet_byte();
	struct ioe_field rest = entries, value;
	size_t at = 0;

	for (size_t i = 0; i < BOUND && at + POLICY_ENTRY_HEADER_SIZE <= entries.len; i++) {
		at += POLICY_ENTRY_HEADER_SIZE + ioe_get_be16(entries.data + at + 1);
	}
	/* It need not be well formed, and a part of one more may follow. */
	ASSUME(at + POLICY_ENTRY_HEADER_SIZE > entries.len);
	if (ioe_policy_check_entries(entries) == 0 && ioe_policy_next(&rest, kind, &value)) {
		PROVE(suits_its_kind(kind, value.len) && __CPROVER_r_ok(PARTS(value)));
		PROVE(value.data >= entries.data + POLICY_ENTRY_HEADER_SIZE);
		PROVE(rest.data == value.data + value.len &&
		      rest.data + rest.len == entries.data + entries.len);
		REACH(kind == POLICY_TREE && value.data > entries.data + POLICY_ENTRY_HEADER_SIZE);
	}
}
