/* SPDX-License-Identifier: Apache-2.0 */

/*
 * An epoch's number is the time at which it began, so a gateway whose store is lost never returns
 * to an earlier one, whose readings it would no longer know. Each bulletin begins one, so a
 * reading's epoch shows whether its sender has heard of that bulletin. So does each period.
 */

#include "fleet/gateway/ledger.h"
#include "fleet/operations/handlers.h"

static int find_oldest_to_keep(const struct ioe_ledger *ledger, uint64_t *oldest, uint32_t now)
{
	struct ioe_open_epoch open;

	*oldest = 0;
	/* With the one that begins now. */
	for (uint32_t kept = 2; *oldest == 0; kept++) {
		const int err = ledger->store.epoch_at(kept - 2, &open);

		if (err != 0) {
			return err == IOE_ERR_NOT_FOUND ? 0 : err;
		}
		/* Then all before it have been over for long enough. */
		if (kept == IOE_LEDGER_OPEN_EPOCHS ||
		    (uint64_t)(uint32_t)open.epoch + IOE_LEDGER_OPEN_SECONDS <= now) {
			*oldest = open.epoch;
		}
	}
	return 0;
}

int ioe_ledger_keep_up(struct ioe_ledger *ledger, uint32_t now)
{
	struct ioe_device *device = ledger->device;
	const uint32_t bulletin = ioe_held_bulletin_number(device);
	struct ioe_open_epoch latest = {0};
	struct ioe_identity own;
	uint64_t oldest;

	ioe_clock_set(device, now);
	IOE_TRY(ioe_held_policy_refresh(device));
	IOE_TRY(ioe_key_identity(device, &own, IOE_HANDLE_KEY));

	const uint32_t generation = own.generation;
	const int err = ledger->store.epoch_at(0, &latest);
	const bool is_over = latest.reports >= IOE_LEDGER_EPOCH_REPORTS ||
			     latest.bulletin != bulletin ||
			     ioe_gsc_period_of(latest.epoch) != ioe_gsc_period_of(now);

	IOE_TRY(err == IOE_ERR_NOT_FOUND ? 0 : err);
	IOE_TRY(latest.epoch >> 32 <= generation ? 0 : IOE_ERR_STALE);
	if (err == 0 && latest.epoch >> 32 == generation &&
	    (int64_t)now - (uint32_t)latest.epoch < (is_over ? 1 : IOE_LEDGER_EPOCH_SECONDS)) {
		ledger->epoch = latest.epoch;
		return 0;
	}
	IOE_TRY(find_oldest_to_keep(ledger, &oldest, now));
	IOE_TRY(ledger->store.begin_epoch(IOE_EPOCH(generation, now), bulletin, oldest,
					  IOE_MAX(now, IOE_LEDGER_DEAF_SECONDS) -
						  IOE_LEDGER_DEAF_SECONDS));
	ledger->epoch = IOE_EPOCH(generation, now);
	return 0;
}

int ioe_ledger_announce(struct ioe_ledger *ledger, uint8_t *announcement, size_t *len,
			ioe_handle key, uint32_t form)
{
	return ioe_announce(ledger->device, announcement, len, key, ledger->epoch, form);
}
