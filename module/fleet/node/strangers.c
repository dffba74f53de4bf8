/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Work that no authentic message has paid for is a debt, which time pays off. Costly and cheap work
 * have a debt each, so that junk handshakes under a sensor's address do not shut its readings out.
 */

#include "fleet/node/parts.h"

/* So one address takes at most a quarter of the node's time. */
#define WAIT_PER_WORK     4
#define STANDARD_BURST_MS 8000

static size_t place_of(const struct node *node, ioe_address address, bool is_costly)
{
	size_t place = 0;

	while (place < DEBTORS_MAX && (node->debtors[place].address != address ||
				       node->debtors[place].is_costly != is_costly)) {
		place++;
	}
	return place;
}

int ioe_strangers_admit(const struct node *node, ioe_address address, bool is_costly)
{
	const uint32_t burst = node->pace->stranger != 0 ? node->pace->stranger : STANDARD_BURST_MS;
	const size_t place = place_of(node, address, is_costly);

	return place < DEBTORS_MAX && node->debtors[place].paid_at - node_now(node) >= burst
		       ? IOE_ERR_BUSY
		       : 0;
}

void ioe_strangers_charge(struct node *node, ioe_address address, bool is_costly, uint32_t work_ms)
{
	struct debtor *debtor = node->debtors + place_of(node, address, is_costly);

	if (debtor == node->debtors + DEBTORS_MAX) {
		debtor = node->debtors;
		for (struct debtor *each = debtor; each < node->debtors + DEBTORS_MAX; each++) {
			debtor = each->paid_at < debtor->paid_at ? each : debtor;
		}
		*debtor = (struct debtor){0, address, is_costly};
	}

	const int64_t now = node_now(node);

	debtor->paid_at = IOE_MAX(debtor->paid_at, now) + (int64_t)WAIT_PER_WORK * work_ms;
}

void ioe_strangers_forgive(struct node *node, ioe_address address)
{
	const size_t place = place_of(node, address, true);

	if (place < DEBTORS_MAX) {
		node->debtors[place].paid_at = 0;
	}
}
