/* SPDX-License-Identifier: Apache-2.0 */

/* Puts a device back as it was, so that each input meets the state that its seed met. */

/* NOLINTNEXTLINE(bugprone-suspicious-include): its struct is private. */
#include "port/host/host.c"

#define REGIONS 5

struct region {
	void *start;
	size_t size;
};

struct snapshot {
	struct ioe_host host;
	void *copies[REGIONS];
};

static struct region region_of(const struct ioe_device_config *config, size_t which)
{
	const struct region regions[REGIONS] = {
		{config->policy_entries, config->policy_size},
		{config->bulletin_record, BULLETIN_RECORD_SIZE(config->bulletin_max)},
		{config->channels, config->channel_count * sizeof(struct channel)},
		{config->replay_slots,
		 REPLAY_CACHES * config->replay_slot_count * sizeof(struct ioe_replay_slot)},
		{config->login_slots,
		 LOGIN_CACHES * config->login_slot_count * sizeof(struct ioe_login_slot)},
	};

	return regions[which];
}

static void copy_host(struct ioe_host *to, const struct ioe_host *from)
{
	for (size_t i = 0; i < BUCKETS; i++) {
		while (to->records[i] != NULL) {
			drop(&to->records[i]);
		}
	}
	*to = *from;
	memset(to->records, 0, sizeof(to->records));
	for (size_t i = 0; i < BUCKETS; i++) {
		for (const struct record *each = from->records[i]; each != NULL;
		     each = each->next) {
			(void)ioe_host_put(to, (uint8_t)each->shelf, each->index,
					   IOE_BYTES(each->bytes, each->len));
		}
	}
}

struct snapshot *probe_save(const struct ioe_host *host)
{
	struct snapshot *saved = calloc(1, sizeof(*saved));

	copy_host(&saved->host, host);
	for (size_t i = 0; i < REGIONS; i++) {
		const struct region each = region_of(&host->config, i);

		saved->copies[i] = memcpy(malloc(each.size + 1), each.start, each.size);
	}
	return saved;
}

/* Into the device that it was taken from. */
void probe_restore(struct ioe_host *host, const struct snapshot *saved)
{
	copy_host(host, &saved->host);
	for (size_t i = 0; i < REGIONS; i++) {
		const struct region each = region_of(&host->config, i);

		memcpy(each.start, saved->copies[i], each.size);
	}
}
