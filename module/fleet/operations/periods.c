/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A member's credentials for the periods ahead. After a new group, it goes on with the earlier
 * one's for as long as the bulletin lists that, so that everyone changes at one time.
 */

#include "fleet/operations/handlers.h"
#include "schemes/policy.h"

static bool uses_periods(const struct ioe_device *device)
{
	return HAS_PERIODS && ioe_key_type(device, IOE_HANDLE_MEMBER) == IOE_GSC_MEMBER_KEY &&
	       key_has_place(device, IOE_HANDLE_PERIODS, IOE_GSC_PERIODS) &&
	       key_has_place(device, IOE_HANDLE_EARLIER_PERIODS, IOE_GSC_PERIODS);
}

static int read_span(struct ioe_device *device, struct ioe_gsc_span *span,
		     struct key_record *scratch, ioe_handle key)
{
	IOE_TRY(ioe_key_read(device, scratch, key, IOE_GSC_PERIODS));
	return ioe_gsc_periods_span(span, RECORD(*scratch));
}

int ioe_periods_check_due(struct ioe_device *device, bool *is_due, bool *lacks_keys,
			  struct key_record *scratch, uint32_t expires)
{
	const uint32_t now = ioe_clock_refresh(device);
	struct ioe_gsc_span span;

	if (!uses_periods(device) || ioe_policy_find(&device->policy, POLICY_LISTS).len == 0) {
		return 0;
	}

	const int err = read_span(device, &span, scratch, IOE_HANDLE_PERIODS);

	if (err != 0) {
		*is_due = *lacks_keys = true;
		return own_failure(err);
	}

	/* Before the last begins: gateways are told the id with which a member will expire. */
	const uint64_t last_begins =
		(uint64_t)(span.first + span.count - 1) * IOE_GSC_PERIOD_SECONDS;

	if (ioe_gsc_period_of(now) > span.first &&
	    now + (uint64_t)device->config->renewal_days * 86400 >= last_begins) {
		*is_due = true;
		*lacks_keys |= expires == 0 || expires > last_begins + IOE_GSC_PERIOD_SECONDS;
	}
	return 0;
}

int ioe_periods_install(struct ioe_device *device, struct key_record *scratch,
			struct ioe_bytes periods)
{
	struct ioe_gsc_span old;
	struct ioe_gsc_span new;

	if (!uses_periods(device)) {
		return 0;
	}
	IOE_TRY(ioe_gsc_periods_span(&new, BYTES(periods)));

	const int err = read_span(device, &old, scratch, IOE_HANDLE_PERIODS);

	IOE_TRY(own_failure(err));
	if (err == 0 && memcmp(old.fingerprint, new.fingerprint, sizeof(old.fingerprint)) != 0) {
		IOE_TRY(ioe_key_write(device, IOE_HANDLE_EARLIER_PERIODS,
				      (struct ioe_bytes){RECORD(*scratch)}));
	}
	return ioe_key_write(device, IOE_HANDLE_PERIODS, periods);
}

/* IOE_ERR_NOT_FOUND if the bulletin lists no group, and IOE_ERR_EXPIRED if only others. */
static int check_listed(const struct ioe_device *device, const struct ioe_gsc_span *span)
{
	uint8_t fingerprint[sizeof(span->fingerprint)];
	uint8_t group[IOE_GSC_GROUP_KEY_SIZE];

	for (size_t index = 0;; index++) {
		const int err = ioe_policy_key(&device->policy, group, &(size_t){sizeof(group)},
					       IOE_KEY_GROUP, index);

		IOE_TRY(err == IOE_ERR_NOT_FOUND && index > 0 ? IOE_ERR_EXPIRED : err);
		IOE_TRY(ioe_gsc_fingerprint(fingerprint, group + IOE_HEADER_SIZE));
		if (memcmp(fingerprint, span->fingerprint, sizeof(fingerprint)) == 0) {
			return 0;
		}
	}
}

/* Not inlined, so that its record and the loading do not hold the stack at once. */
__attribute__((noinline)) static int check_usable(struct ioe_device *device, ioe_handle key,
						  uint32_t period)
{
	struct key_record scratch;
	struct ioe_gsc_span span;
	const int err = read_span(device, &span, &scratch, key);

	ioe_wipe(&scratch, sizeof(scratch));
	IOE_TRY(err);
	return period - span.first < span.count ? check_listed(device, &span) : IOE_ERR_EXPIRED;
}

int ioe_periods_load_member(const struct ioe_gsc_member **member, struct job *job, uint64_t epoch)
{
	struct ioe_device *device = job->device;
	const uint32_t period = ioe_gsc_period_of(epoch);

	if (!uses_periods(device) || job->request.key != IOE_HANDLE_MEMBER || period == 0 ||
	    ioe_key_type(device, IOE_HANDLE_PERIODS) == KEY_NONE) {
		return ioe_key_load(device, member, job->request.key, IOE_GSC_MEMBER_KEY);
	}

	int err = check_usable(device, IOE_HANDLE_EARLIER_PERIODS, period);

	IOE_TRY(own_failure(err));
	if (err == 0) {
		return ioe_key_load_period(device, member, IOE_HANDLE_EARLIER_PERIODS, period);
	}
	err = check_usable(device, IOE_HANDLE_PERIODS, period);
	IOE_TRY(err == IOE_ERR_NOT_FOUND ? 0 : err);
	return ioe_key_load_period(device, member, IOE_HANDLE_PERIODS, period);
}
